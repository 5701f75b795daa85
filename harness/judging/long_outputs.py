"""Passing quickly over the part of a long output that agrees with its answer.

Everything here works on whole stretches of bytes, since a step of Python for each line or token would take seconds.
"""

from collections.abc import Callable, Iterator

STRETCH = 1 << 16
WHITESPACE = b" \t\n\r\v\f"
_LONGEST_LINE = 1 << 22
_TOKENS_AS_X = bytes(ord(" " if byte in WHITESPACE else "x") for byte in range(256))
_BLANKS_AS_SPACES = bytes.maketrans(b"\t\r\v\f", b"    ")


def common_length(first: bytes, second: bytes, in_first: int = 0, in_second: int = 0) -> int:
    """Returns for how many bytes the two are the same, from an offset in each."""
    most, view = min(len(first) - in_first, len(second) - in_second), memoryview(second)[in_second:]
    same, step = 0, min(most, STRETCH)
    while step := min(step, most - same):
        if first.startswith(view[same : same + step], in_first + same):
            same += step
        else:
            step //= 2
    return same


def agreeing_lines(answer: bytes, output: bytes, agree: Callable[[bytes, bytes], bool]) -> tuple[int, int]:
    """Returns an offset in each, before which they have equally many lines, and each pair of these agrees.

    `agree` is asked about stretches of equally many whole lines. The offsets may fall a stretch short of the first
    difference, and the last line that is not blank always lies after them.
    """
    answer_end, output_end = (data.rfind(b"\n", 0, text_end(data, len(data))) + 1 for data in (answer, output))
    in_answer = in_output = 0
    while True:
        same = min(common_length(answer, output, in_answer, in_output), answer_end - in_answer, output_end - in_output)
        same = max(answer.rfind(b"\n", in_answer, in_answer + same) + 1 - in_answer, 0)
        in_answer, in_output = in_answer + same, in_output + same
        expected, actual = _whole_lines(answer, in_answer, answer_end), _whole_lines(output, in_output, output_end)
        if not (expected and actual):
            return in_answer, in_output
        surplus = expected.count(b"\n") - actual.count(b"\n")
        expected, actual = _without_last_lines(expected, surplus), _without_last_lines(actual, -surplus)
        if not agree(expected, actual):
            return in_answer, in_output
        in_answer, in_output = in_answer + len(expected), in_output + len(actual)


def identical_tokens(answer: bytes, output: bytes, in_answer: int, in_output: int) -> int:
    """Returns for how many bytes the two are the same from these offsets, up to some whitespace in both."""
    end = in_answer + common_length(answer, output, in_answer, in_output)
    return max(in_answer, *(answer.rfind(space, in_answer, end) for space in WHITESPACE)) - in_answer


def text_end(data: bytes, end: int) -> int:
    """Returns `len(data[:end].rstrip())`, without the copies."""
    while end:
        start = max(end - STRETCH, 0)
        if text := data[start:end].rstrip():
            return start + len(text)
        end = start
    return 0


def stretches_of_words(data: bytes) -> Iterator[bytes]:
    """Yields the data in pieces, each cut just before a space or a line break."""
    start = 0
    while start < len(data):
        end = start + STRETCH
        while end < len(data):
            cuts = [at for space in b" \n" if (at := data.find(space, end, end + STRETCH)) >= 0]
            end = min(cuts, default=end + STRETCH)
            if cuts:
                break
        yield data[start:end]
        start = end


def count_tokens(data: bytes) -> int:
    shapes = (stretch.translate(_TOKENS_AS_X) for stretch in stretches_of_words(data))
    return sum(shape.count(b" x") + shape.startswith(b"x") for shape in shapes)


def without_spare_blanks(lines: bytes) -> bytes:
    """Returns the lines with one space between tokens, and no other blanks."""
    lines = without_trailing_blanks(lines)
    if any(blank in lines for blank in b"\t\r\v\f"):
        lines = lines.translate(_BLANKS_AS_SPACES)
    if b" " not in lines:
        return lines
    while b"  " in lines:
        lines = lines.replace(b"  ", b" ")
    return lines.replace(b"\n ", b"\n").removeprefix(b" ")


def without_trailing_blanks(lines: bytes) -> bytes:
    for blank in (b"\r", b" "):
        if blank in lines:
            lines = lines.replace(blank + b"\n", b"\n")
    if any(bytes([blank]) + b"\n" in lines for blank in b" \t\r\v\f" if blank in lines):
        return b"\n".join(map(bytes.rstrip, lines.split(b"\n")))
    return lines


def _whole_lines(data: bytes, start: int, end: int) -> bytes:
    """Returns about a stretch of lines, or nothing where the next is too long to be worth copying."""
    cut = data.rfind(b"\n", start, min(start + STRETCH, end))
    return data[start : (cut if cut >= 0 else data.find(b"\n", start, min(start + _LONGEST_LINE, end))) + 1]


def _without_last_lines(lines: bytes, count: int) -> bytes:
    return lines.rsplit(b"\n", count + 1)[0] + b"\n" if count > 0 else lines
