"""Removing the prompts that were found in a program's source from its output."""

import re
from functools import lru_cache

from harness.judging.prompts.finding import Certainty, Line, lines_printed_by
from harness.judging.prompts.texts import COUNTER, VALUE
from harness.programs.program import Program

_MOST_LINES = 300
_LONGEST_OUTPUT = 2 << 20
"""Of a longer output, the rest is left as it is."""
_SHORTEST_DISTINCT = 5
_MARK = "\x02"
_MARKED = re.compile("\x02[^\x02\x03]*\x03")
MARKING = ("HARNESS_MARK_PROMPTS", "1")
"""The variable on which Python's starter (programs/recipes/python.py) puts each of `input`'s prompts between marks."""


def readings(program: Program, output: bytes) -> list[bytes]:
    """Returns the output without its prompts: the likeliest reading, and then those with more or fewer prompts.

    The readings are nested. Each leaves out all that a more cautious one does, so none offers another answer instead.
    """
    text, rest = output[:_LONGEST_OUTPUT].decode(errors="surrogateescape"), output[_LONGEST_OUTPUT:]
    is_marked = can_mark_prompts(program) and _MARK in text
    marked = _MARKED.sub(_collapsed, text) if is_marked else text
    found = [remover.apply(marked).encode(errors="surrogateescape") + rest for remover in _removers(program, is_marked)]
    return list(dict.fromkeys([*found, output.translate(None, b"\x02\x03") if is_marked else output]))


@lru_cache(maxsize=256)
def can_mark_prompts(program: Program) -> bool:
    """Whether a run should mark the prompts of Python's `input`, which finds them however they were built.

    Not if one holds a result too, as `Total 7. Next: ` does: only the source shows where that ends.
    """
    arguments = (line for line in lines_printed_by(program) if line.is_argument)
    return program.language == "python" and all(line.certainty is Certainty.ASKS for line in arguments)


def _collapsed(prompt: re.Match[str]) -> str:
    """Returns one mark in place of a marked prompt, which still ends any line of results that the prompt ended."""
    ends_line = "\n" in prompt[0] and prompt.string[prompt.start() - 1 : prompt.start()] not in ("", "\n", "\x03")
    return "\n" * ends_line + _MARK


@lru_cache(maxsize=256)
def _removers(program: Program, is_marked: bool) -> list["_Remover"]:
    lines = sorted(lines_printed_by(program), key=lambda line: line.certainty)[:_MOST_LINES]
    if is_marked:
        lines = [Line(_MARK, Certainty.ASKS), *(line for line in lines if not line.is_argument)]
    order = (Certainty.INTRODUCES, Certainty.DOUBTFUL, Certainty.UNPLACED, Certainty.PRECEDES, Certainty.ASKS)
    choices = dict.fromkeys(tuple(line for line in lines if line.certainty <= certainty) for certainty in order)
    return [_Remover(prompts, lines) for prompts in choices]


class _Remover:
    """Removes some of the lines that a program prints, as prompts, and keeps the others."""

    def __init__(self, prompts: tuple[Line, ...], everything: list[Line]) -> None:
        self._prompts = sorted(prompts, key=lambda line: -len(line.template))
        templates = [line.template for line in self._prompts]
        answers = [line.template for line in everything if line.template not in templates]
        answers = [each for each in answers if each.strip(f"{VALUE}{COUNTER} \n")]
        patterns = [f"(?P<p{index}>{_prompt_pattern(each)})" for index, each in enumerate(templates)]
        self._at_start = re.compile(f"[ \t]*?(?:{'|'.join(patterns) or '(?!)'})")
        # After a result that did not end its line, only a text that can be nothing else is taken for a prompt.
        distinct = [
            pattern
            for pattern, template in zip(patterns, templates, strict=True)
            if (len(start := _literal_start(template)) >= _SHORTEST_DISTINCT or start == _MARK)
            and not any(
                start in answer and not template.startswith(answer)
                for answer in answers
                if len(answer) > len(template) or template.strip() in answer
            )
        ]
        self._anywhere = re.compile("|".join(distinct) or "(?!)")
        self._answers = [re.compile(_answer_pattern(each)) for each in answers]
        self._answer_starts = tuple(filter(None, map(_literal_start, answers)))

    def apply(self, text: str) -> str:
        if not self._prompts:
            return text
        kept: list[str] = []
        known: dict[str, tuple[str, int]] = {}
        for line in re.findall(r"[^\n]*\n|[^\n]+", text):
            rest, blank_lines = known.get(line) or known.setdefault(line, self._stripped(line))
            while blank_lines and kept and not kept[-1].strip():
                kept.pop()
                blank_lines -= 1
            if rest == line or rest.strip():
                kept.append(rest)
        return "".join(kept)

    def _stripped(self, line: str) -> tuple[str, int]:
        """Returns a line without its prompts, and how many blank lines above it are part of them."""
        pieces, position, blank_lines = [], 0, 0
        while position < len(line):
            found = self._at_start.match(line, position)
            if not found or self._is_answer(line, position, found.end()):
                found = self._anywhere.search(line, position + 1)
            if not found:
                break
            if found.start() == 0:
                blank_lines = self._prompts[int(str(found.lastgroup)[1:])].blank_lines_before
            # The blank stands for the Enter that a person would have typed, which parts one result from the next.
            before = line[position : found.start()]
            pieces.append(
                before + " " * (bool(before) and not before[-1].isspace() and line[found.end() :].strip() != "")
            )
            position = found.end()
        return "".join(pieces) + line[position:], blank_lines

    def _is_answer(self, line: str, start: int, end: int) -> bool:
        """Whether a result starts as a prompt does, as `Name: Ann` after the prompt `Name: `."""
        for answer in () if _MARK in line[start:end] else self._answers:
            found = answer.match(line, start)
            if found and found.end() >= end:
                values = (found.start(group) for group in range(1, answer.groups + 1))
                if not any(self._at_start.match(line, at) or line.startswith(self._answer_starts, at) for at in values):
                    return True
        return False


def _literal_start(template: str) -> str:
    return re.split(f"[{VALUE}{COUNTER}]", template)[0].strip()


def _prompt_pattern(template: str) -> str:
    # With no words around it, a value must not be able to swallow a number.
    value = r"[^\n]{0,80}?" if re.search(r"[^\W\d]", template) else r"[^\n\d]{1,40}?"
    return _pattern(template, value)


def _answer_pattern(template: str) -> str:
    return _pattern(template, r"([^\n]{0,200}?)")


def _pattern(template: str, value: str) -> str:
    """Each value ends at the first place where the next text follows, so that matching never backtracks far."""
    first, *others = (
        re.escape(part).replace(COUNTER, r"\ *\d+").replace("\\\n", r"(?=[ \t\r]*$)")
        for part in re.sub(f"{VALUE}+", VALUE, template).split(VALUE)
    )
    return first + "".join(f"(?>{value}{part})" for part in others)
