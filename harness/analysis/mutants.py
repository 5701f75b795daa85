"""Wrong programs made by machine: each is an accepted solution with one small change."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from harness.programs.lexing import code_only, line_at
from harness.programs.program import Program

LANGUAGES = ("c", "cpp", "python")

_SWAPS = {
    "<": ("<=", ">"),
    "<=": ("<", "=="),
    ">": (">=", "<"),
    ">=": (">", "=="),
    "==": ("!=",),
    "!=": ("==",),
    "+": ("-",),
    "-": ("+",),
    "*": ("+",),
    "/": ("*",),
    "//": ("%",),
    "%": ("*",),
    "&": ("|",),
    "|": ("&", "^"),
    "^": ("|",),
    "<<": (">>",),
    ">>": ("<<",),
    "&&": ("||",),
    "||": ("&&",),
    "+=": ("-=", "="),
    "-=": ("+=",),
    "|=": ("=", "^=", "+="),
    "&=": ("|=",),
    "^=": ("|=",),
    "++": ("--",),
    "--": ("++",),
    "!": ("",),
    "~": ("",),
    "and": ("or",),
    "or": ("and",),
    "not": ("",),
    "min": ("max",),
    "max": ("min",),
    "any": ("all",),
    "all": ("any",),
    "true": ("false",),
    "false": ("true",),
    "True": ("False",),
    "False": ("True",),
    "break": ("continue",),
    "continue": ("break",),
    "popleft": ("pop",),
}
_TOKEN = re.compile(r"[\w.]*\d\.\d*|\w+|<<=|>>=|->|\*\*|//|&&|\|\||\+\+|--|<<|>>|[-+*/%&|^<>=!]=?|~")
# Brackets of templates and includes, pointers and references, and stream operators: changing one only wastes a build.
_NOT_OPERATORS = re.compile(
    r"^[ \t]*#[ \t]*include.*|\b(?:vector|pair|queue|deque|array|map|set|tuple)<[\w:<>, ]*>|\b(?:cin|cout)\s*(?:<<|>>)"
    r"|\b(?:char|int|void|auto)\s*[*&]|(?<=[(,] )&|(?<=[(,])&",
    re.MULTILINE,
)
_ARRAY_DECLARATION = re.compile(
    r"^[ \t]*(?:(?:static|const|unsigned|struct)[ \t]+)*(?!return\b|else\b)(?P<type>long long|\w+)[ \t]+\w+\[[^;=]*",
    re.MULTILINE,
)
_NARROWER = {"long long": "int", "int": "short", "short": "char"}
# A whole statement that declares nothing: it starts with a name that no other name follows, or with a jump.
_C_STATEMENT = re.compile(
    r"(?:(?<=[;{})])|(?<=\belse))\s*+(?P<statement>(?:(?:return|break|continue)\b|(?!else\b)\w++(?![ \t]*+[\w<:*&]))"
    r"(?:[^;{}()]|\((?:[^;()]|\((?:[^;()]|\([^;()]*\))*\))*\))*+);"
)


@dataclass(frozen=True, slots=True)
class Mutant:
    name: str
    """Its line and its change."""
    program: Program


@dataclass(frozen=True, slots=True)
class _Edit:
    start: int
    stop: int
    text: str


def mutants_of(program: Program) -> list[Mutant]:
    source = program.source
    code = code_only(program.language, source)
    if program.language == "python":
        edits = [*_token_edits(code), *_dropped_python_statements(source)]
    else:
        operators = _NOT_OPERATORS.sub(lambda found: " " * len(found[0]), code)
        edits = [*_token_edits(operators), *_array_edits(code), *_dropped_c_statements(code)]
    mutants: dict[str, Mutant] = {}
    for edit in sorted(edits, key=lambda edit: edit.start):
        changed = source[: edit.start] + edit.text + source[edit.stop :]
        if changed != source:
            mutants.setdefault(changed, Mutant(_describe(source, edit), program.with_source(changed)))
    return list(mutants.values())


def _describe(source: str, edit: _Edit) -> str:
    column = edit.start - source.rfind("\n", 0, edit.start)
    old = " ".join(source[edit.start : edit.stop].split())
    change = f"drop `{old[:60]}`" if edit.text in ("", "pass") else f"`{old}` to `{edit.text}`"
    return f"{line_at(source, edit.start)}:{column} {change}"


def _token_edits(code: str) -> Iterator[_Edit]:
    for token in _TOKEN.finditer(code):
        replacements = _SWAPS.get(token[0], ())
        if re.fullmatch("0|[1-9][0-9]{0,17}", token[0]):
            number = int(token[0])
            nearby = [number + 1, number - 1, *([number // 2] if number >= 8 else [])]
            replacements = tuple(str(other) if other >= 0 else f"({other})" for other in nearby)
        yield from (_Edit(*token.span(), text) for text in replacements)


def _array_edits(code: str) -> Iterator[_Edit]:
    for declaration in _ARRAY_DECLARATION.finditer(code):
        if narrower := _NARROWER.get(declaration["type"]):
            yield _Edit(*declaration.span("type"), narrower)
        for size in re.compile(r"(?<=\[)[^][]+(?=\])").finditer(code, *declaration.span()):
            yield from (_Edit(*size.span(), f"({size[0]}) {change}") for change in ("- 1", "/ 2"))


def _dropped_c_statements(code: str) -> Iterator[_Edit]:
    position = 0
    while found := _C_STATEMENT.search(code, position):
        start = found.start("statement")
        in_parentheses = code.count("(", 0, start) > code.count(")", 0, start)
        in_function = code.count("{", 0, start) > code.count("}", 0, start)
        if in_function and not in_parentheses:
            yield _Edit(*found.span("statement"), "")
        position = start + 1


def _dropped_python_statements(source: str) -> Iterator[_Edit]:
    lines = source.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def position(line: int, byte: int) -> int:
        return starts[line - 1] + len(lines[line - 1].encode()[:byte].decode())

    for node in ast.walk(ast.parse(source)):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        simple = isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return | ast.Break | ast.Continue)
        if simple and not is_docstring and isinstance(node, ast.stmt) and node.end_lineno and node.end_col_offset:
            yield _Edit(position(node.lineno, node.col_offset), position(node.end_lineno, node.end_col_offset), "pass")
