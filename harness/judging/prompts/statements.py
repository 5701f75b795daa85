"""A rough tree of a source's statements, for any language with braces or with Python's indentation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.programs.lexing import rewrite

_DEEPEST = 40
_NEEDS_SEMICOLONS = ("c", "cpp", "java", "rust", "csharp")
_MARK = re.compile(r"[()\[\]{};\n]")
_INITIALISER = re.compile(r"(?:=|\]\w*)\s*\Z")
_CONTINUED = re.compile(r"[-+,=\\]\s*\Z")
_PYTHON_HEADER = re.compile(r"(?:if|elif|else|for|while|try|except|finally|with|def|class|match|case)\b")
_BARE_HEADER = re.compile(r"(?:else|do)\b|(?:if|for|foreach|while)\s*(?=\()")
_INNER_INPUT = re.compile(r"""\{[^{}]{0,80}?\binput\(f?(('|")[^'"]*\2)""")
_LABEL = re.compile(r"(?:case\b[^:]*|default\s*):(?!:)")


@dataclass(eq=False)
class Statement:
    """A statement, or the header of a block. Each string in its text is replaced by its number in quotes."""

    text: str
    parent: "Statement | None" = None
    body: list["Statement"] = field(default_factory=list)

    def add(self, text: str) -> "Statement":
        if len(list(self.around())) > _DEEPEST and self.parent:
            return self.parent.add(text)
        self.body.append(child := Statement(" ".join(text.split()), self))
        return child

    def walk(self) -> Iterator["Statement"]:
        """Yields it and everything within it, in the order written."""
        yield self
        for child in self.body:
            yield from child.walk()

    def around(self) -> Iterator["Statement"]:
        """Yields the headers that enclose it, the nearest first."""
        header = self.parent
        while header:
            yield header
            header = header.parent

    def before(self) -> list["Statement"]:
        """Returns the earlier statements of its block, the nearest first."""
        return self.parent.body[: self.parent.body.index(self)][::-1] if self.parent else []


def parse(language: str, source: str, root: Statement, strings: list[str]) -> None:
    """Adds a source's statements to `root`, and its string literals, as written, to `strings`."""

    def numbered(literal: str) -> str:
        strings.append(literal)
        mark = f'"{len(strings) - 1}"'
        # Python may read within a formatted string, as in f"{int(input('n: ')) * 2}".
        return ", ".join([mark, *(f"input({numbered(inner[1])})" for inner in _INNER_INPUT.finditer(literal))])

    code = rewrite(language, source, comment=lambda comment: " ", literal=numbered)
    if language == "python":
        _parse_indented(code, root)
    else:
        code = re.sub(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(.*)", r"\1 = \2;", code)
        _parse_braced(re.sub(r"(?m)^[ \t]*#.*", "", code), root, language not in _NEEDS_SEMICOLONS)


def split(text: str, separators: str) -> list[str]:
    """Splits at a pattern, outside brackets. A closing bracket that was not opened ends the text."""
    pieces: list[str] = []
    depth = start = 0
    for mark in re.finditer(rf"[()\[\]{{}}]|{separators}", text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth < 0:
            return [*pieces, text[start : mark.start()].strip()]
        if depth == 0 and mark[0] not in ")]}":
            pieces.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*pieces, text[start:].strip()]


def _parse_indented(code: str, root: Statement) -> None:
    blocks, line, depth = [(-1, root)], "", 0
    for row in code.expandtabs().split("\n"):
        line += row.removesuffix("\\") + " "
        depth += sum(map(row.count, "([{")) - sum(map(row.count, ")]}"))
        if depth > 0 or row.endswith("\\"):
            continue
        text, indent, line, depth = line.strip(), len(line) - len(line.lstrip()), "", 0
        while text and blocks[-1][0] >= indent:
            blocks.pop()
        if _PYTHON_HEADER.match(text) and len(parts := split(text, ":(?!=)")) > 1:
            blocks.append((indent, blocks[-1][1].add(parts[0])))
            text = ":".join(parts[1:])
        for piece in filter(None, split(text, ";")):
            blocks[-1][1].add(piece)


def _parse_braced(code: str, root: Statement, ends_at_newline: bool) -> None:
    block, depth, start = root, 0, 0
    outer: list[tuple[Statement, int]] = []
    lists = 0  # Open braces that hold values, not statements.
    for mark in _MARK.finditer(code):
        sign, tail = mark[0], code[max(start, mark.start() - 40) : mark.start()]
        if sign in "([" or (sign == "{" and (lists or _INITIALISER.search(tail))):
            depth, lists = depth + 1, lists + (sign == "{")
        elif sign in ")]" or (sign == "}" and lists):
            depth, lists = max(depth - 1, 0), lists - (sign == "}")
        elif sign == "{":
            outer.append((block, 0))
            block, depth, start = _add_braced(block, code[start : mark.start()], opens=True), 0, mark.end()
        elif sign == "}":
            _add_braced(block, code[start : mark.start()])
            (block, depth), start = outer.pop() if outer else (root, 0), mark.end()
        elif not depth:
            text = code[start : mark.start()] if ends_at_newline or sign == ";" else ""
            if sign == ";" and re.match(r"\s*(?:for|if) [^(]", text):  # Go's headers have no parentheses.
                continue
            if sign == ";" or (ends_at_newline and not _CONTINUED.search(tail)):
                _add_braced(block, text)
                start = mark.end()


def _add_braced(block: Statement, text: str, opens: bool = False) -> Statement:
    """Adds a statement. In `if (x) y;`, the `y` goes in a block of its own."""
    text = text.strip()
    if label := _LABEL.match(text):
        block.add(label[0])
        text = text[label.end() :].strip()
    while header := _BARE_HEADER.match(text):
        end = header.end()
        if text[end:].startswith("(") and header[0] not in ("else", "do"):
            end = text.find(")", end + len(split(text[end + 1 :], "(?!)")[0])) + 1
        if not end or not text[end:].strip():
            break
        block, text = block.add(text[:end]), text[end:].strip()
    return block.add(text) if text.strip("), ") or opens else block
