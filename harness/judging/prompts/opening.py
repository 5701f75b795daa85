"""Removing a program's opening: the prompts and menus with which it starts even when it is given no input."""

import re
from collections.abc import Iterator
from os.path import commonprefix

_MOST_ENDS = 8
_LONGEST = 4000
# The end of a question, of a marked prompt, or of a menu's second or later item.
_END = re.compile(r"[:?>=：？](?:[ \t]*\r?\n| +|\Z|(?=[-\d]))|\x03|(?m:^(?:[^\w\n]*\d\d?[^\w\n]+[^\W\d][^\n]*\n){2,})")
_LETTER = re.compile(r"[^\W\d]")


def without_opening(output: bytes, unfed: bytes) -> Iterator[bytes]:
    """Yields the output without ever more of the start that it shares with `unfed`, the output for no input.

    C goes on after a read fails, so that start may reach into the results. Hence it is cut only where a prompt ends,
    never past a line with no words, and only after the first prompt if the input made no difference.
    """
    most = 1 if unfed.startswith(output) else _MOST_ENDS
    text = output.decode(errors="surrogateescape")
    shared = commonprefix([text[:_LONGEST], unfed.decode(errors="surrogateescape")])  # noqa: RUF071 (no paths)
    for end in list(_END.finditer(shared))[:most]:
        lines, rest = shared[: end.end()].splitlines(keepends=True), text[end.end() :]
        if any(re.search(r"\d", line) and not _LETTER.search(line) for line in lines):
            return
        # A menu comes again, though without the greeting above it.
        blocks = ("".join(lines[start:]) for start in range(len(lines)))
        again = next((block for block in blocks if _LETTER.search(block) and block in rest), "")
        if _END.search(again):
            rest = "".join(part + " " * bool(part[-1:].strip()) for part in rest.split(again))
        yield rest.encode(errors="surrogateescape")
