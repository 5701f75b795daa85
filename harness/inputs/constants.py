"""The numbers and strings in a solution's source. A wrong program often differs from it just beside one of them."""

import re

from harness.programs import lexing
from harness.programs.program import Program

_MOST = 40
_NUMBER = re.compile(
    r"(?<![\w.])(?:(?P<base>\d{1,3})[uUlL]*\s*(?P<operator>\*\*|<<)\s*(?P<exponent>\d{1,2})\b"
    r"|0[xX](?P<hex>[0-9a-fA-F]{1,16})"
    r"|(?P<digits>\d[\d_']{0,40})(?:\.(?P<fraction>\d{0,20}))?(?:[eE]\+?(?P<zeros>\d{1,2}))?)"
    r"(?:\s*\+\s*(?P<added>\d{1,2})\b(?![.*]))?",
    re.ASCII,
)


def constants_of(program: Program) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """Returns the whole numbers and the short strings of a program's entry file, in the order written."""
    if program.language == "executable":
        return (), ()
    literals: list[str] = []

    def note(literal: str) -> str:
        literals.append(literal.strip("\"'`"))
        return " "

    code = lexing.rewrite(program.language, program.source, comment=lambda _: " ", literal=note)
    numbers = []
    for found in _NUMBER.finditer(code):
        if found["base"]:
            base, exponent = int(found["base"]), int(found["exponent"])
            value = base**exponent if found["operator"] == "**" else base << exponent
        elif found["hex"]:
            value = int(found["hex"], 16)
        else:
            fraction = found["fraction"] or ""
            digits = re.sub(r"\D", "", found["digits"]) + fraction
            value = int(digits) * 10 ** int(found["zeros"] or 0) // 10 ** len(fraction)
        added = int(found["added"] or 0)
        numbers += [value + added] if value >= 10**6 else [value, added] if added else [value]
    words = (word for word in literals if 0 < len(word) <= 20 and word.isascii() and word.isprintable())
    return tuple(dict.fromkeys(numbers))[:_MOST], tuple(dict.fromkeys(words))[:_MOST]
