"""What a print statement prints, as a template: its literal text, with a mark in place of each value."""

import re
from collections.abc import Callable
from itertools import product
from math import prod

from harness.judging.prompts.statements import split

VALUE, COUNTER = "\ue000", "\ue001"
"""The marks for anything computed, and for a loop's counter. They are characters for private use."""
_MOST_CHOICES = 30

_PRINT = re.compile(
    r"(?:(?:std::|fmt\.|System\.out\.|IO\.|(?:sys|process)\.stdout\.|(?:System\.)?Console\.|console\.|out\.)"
    r"(?P<method>[pP]rint(?:f|ln)?|puts|format|[wW]rite|WriteLine|log)"
    r"|(?P<function>w?print(?:f|f_s|ln)?!?|f?puts|fprintf(?=\s*\(\s*stdout)|putchar|[wW]rite[lL]n))\s*\("
    r"|(?:std::)?w?cout\s*<<"
)
_ENDS_LINE = re.compile(r"(?i:\w*ln!?)|puts|WriteLine|log")
_STRING = re.compile(r'(?P<prefix>[A-Za-z$@]{0,2})(?P<numbers>"\d+"(?: ?[fF]?"\d+")*)(?P<rest>.*)')
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([0-7]{1,3})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "e": "\x1b", "\n": ""}
_PERCENT = re.compile(r"%(?:%|n|[-+#0-9.,*$]*[hlLz]*[diufFeEgGxXscv])")
_BRACES = re.compile(r"\{\{|\}\}|\$?\{([^{}:!]*)[^{}]*\}")
_DOLLAR = re.compile(r"\$\{([^{}]*)\}|\$([A-Za-z_]\w*)")
_SILENT = re.compile(r"stdout|(?:flush|file|sep) ?=.*|")
_MANIPULATOR = re.compile(r"(?:std::)?(?:flush|fixed|left|right|showpoint|set\w+\(.*\))|")
_FORMATTER = re.compile(r"&?(?:String\.[fF]ormat|format!|fmt\.Sprintf) ?\(")

Resolver = Callable[[str], list[str]]
"""Returns the templates that an expression other than a string may stand for."""


class Texts:
    """Turns one program's print statements and prompt arguments into templates."""

    def __init__(self, language: str, strings: list[str]) -> None:
        self._language, self._strings = language, strings

    def printed(self, statement: str, resolve: Resolver) -> list[str] | None:
        """Returns what a statement may print to stdout, or None if it is no such print."""
        call = _PRINT.match(statement)
        if not call or re.search(r"\bstderr\b|\bfile ?= ?(?!sys\.stdout)", statement):
            return None
        name, arguments = call["method"] or call["function"] or "", statement[call.end() :]
        if name == "fputs" and "stdout" not in arguments:
            return None
        ending = ["\n" if _ENDS_LINE.fullmatch(name) or (name, self._language) == ("print", "python") else ""]
        pieces = split(arguments, "," if name else "<<")
        for piece in [piece for piece in pieces if re.match(r"end ?=", piece)]:
            pieces.remove(piece)
            ending = self.of(piece.partition("=")[2].strip(), resolve)
        pieces = [piece for piece in pieces if not (_SILENT if name else _MANIPULATOR).fullmatch(piece)]
        is_format = "printf" in name.lower() or name == "format" or name.endswith("!")
        if pieces and (is_format or (name.startswith("Write") and pieces[1:])):
            return _joined([self.of(pieces[0], resolve, pieces[1:]), ending])
        blank = [" " if name in ("log", "Println") or (self._language == "python" and "sep" not in arguments) else ""]
        parts = [part for piece in pieces for part in (blank, self.of(piece, resolve))]
        return _joined([*parts[1:], ending])

    def of(self, expression: str, resolve: Resolver, values: list[str] | None = None) -> list[str]:
        """Returns the templates of an expression. With `values`, it is a format that they fill."""
        if formatter := _FORMATTER.match(expression):
            first, *rest = split(expression[formatter.end() :], ",")
            return self.of(first, resolve, rest)
        if expression.startswith("(") and split(expression[1:], "(?!)") == [expression[1:-1].strip()]:
            expression = expression[1:-1].strip()
        if not re.search(r'"\d+"', expression) and all(
            each.isdigit() or resolve(each)[0] in (VALUE, COUNTER) for each in split(expression, r"\+")
        ):
            return ["\n"] if expression.endswith("endl") else resolve(expression)
        return _joined([self._piece(piece, resolve, values) for piece in split(expression, r"\+")])

    def _piece(self, piece: str, resolve: Resolver, values: list[str] | None) -> list[str]:
        string = _STRING.fullmatch(piece)
        if not string:
            return resolve(piece)
        written = [self._strings[int(number)] for number in re.findall(r"\d+", string["numbers"])]
        text, rest = "".join(map(_unquoted, written)), string["rest"].strip()
        if repeated := re.fullmatch(r"(?:\* ?|\.repeat\()(\d{1,3})\)?", rest):
            return [text * int(repeated[1])]
        if filler := re.match(r"\.format(?:ted)?\(|% ?\(?", rest):
            values = split(rest[filler.end() :], ",")
        elif rest and not re.fullmatch(r"\.(?:to_string|to_owned|into)\(\)", rest):
            return [VALUE]
        if written[0].startswith("`") or self._language == "kotlin":
            return _filled(text, _DOLLAR, [], resolve)
        if re.search(r"[fF$]", string["prefix"] + string["numbers"]) or (
            values is not None and self._uses_braces(rest)
        ):
            return _filled(text, _BRACES, values or [], resolve)
        return [text] if values is None else _filled(text, _PERCENT, values, resolve)

    def _uses_braces(self, rest: str) -> bool:
        return self._language in ("rust", "csharp") or rest.startswith(".format(")


def _filled(text: str, places: re.Pattern[str], values: list[str], resolve: Resolver) -> list[str]:
    parts, start, unused = [], 0, iter(values)
    for place in places.finditer(text):
        parts.append([text[start : place.start()]])
        start = place.end()
        if place[0] in ("%%", "{{", "}}", "%n"):
            parts.append(["\n" if place[0] == "%n" else place[0][0]])
        else:
            named = "".join(place.groups("")).strip()
            parts.append(resolve(named if named and not named.isdigit() else next(unused, "?")))
    return _joined([*parts, [text[start:]]])


def _joined(parts: list[list[str]]) -> list[str]:
    if prod(map(len, parts)) > _MOST_CHOICES:
        parts = [choices if len(choices) == 1 else [VALUE] for choices in parts]
    return ["".join(choice) for choice in product(*parts)]


def _unquoted(literal: str) -> str:
    literal = literal.lstrip("uULRbr8")
    quotes = 3 if len(literal) >= 6 and literal[:3] in ('"""', "'''") else 1

    def unescaped(escape: re.Match[str]) -> str:
        if escape[4] is not None:
            return _ESCAPED.get(escape[4], escape[4])
        return chr(int(escape[3], 8) if escape[3] else int(escape[1] or escape[2], 16))

    return _ESCAPE.sub(unescaped, literal[quotes:-quotes])
