"""A parsed solution, what it declares, and changes to its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from harness.programs.syntax import descendants, parse, text_of

_DECLARATIONS = {
    "declaration",
    "field_declaration",
    "parameter_declaration",
    "function_definition",
    "for_range_loop",
    "local_variable_declaration",
    "formal_parameter",
    "method_declaration",
    "enhanced_for_statement",
}
# A change to any of these only breaks the build, or changes nothing that a judge sees.
_LEFT_ALONE = {
    "ERROR",
    "template_argument_list",
    "template_parameter_list",
    "type_arguments",
    "switch_label",
    "static_assert_declaration",
    "assert_statement",
    "annotation",
    "decorator",
    "type",
    "enumerator_list",
}
_SET_UP = re.compile(
    r"[\w:.]*(?<![a-z])"
    r"(sync_with_stdio|tie(?=\((0|NULL|nullptr)\))|setrecursionlimit|stack_size|assert|freopen|close|reserve)\s*\("
)
_LONGEST_QUOTE = 60


class Edit(NamedTuple):
    """New text for a range of bytes."""

    start: int
    stop: int
    text: str


@dataclass(frozen=True, slots=True)
class Change:
    """One mistake, made by edits that do not overlap."""

    position: int
    description: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Declared:
    """A declared variable, field or function."""

    name: str
    type: str
    """With the program's own aliases, such as `ll`, spelt out."""
    is_array: bool
    """Also true of a pointer and a container."""
    declarator: Node

    @property
    def element_type(self) -> str:
        """The type less its `vector<...>` and `[]`."""
        return re.sub(r"^(?:(?:std::)?vector<\s*)+|[\s>\[\]]+$", "", self.type)


class Source:
    """One file in C, C++, Java or Python."""

    def __init__(self, language: str, text: str) -> None:
        self.language = language
        self.data = text.encode()
        self.root = parse(language, self.data)
        self.nodes = list(descendants(self.root, _is_left_alone))
        """Those that a mutant may change."""
        self._aliases = dict(self._type_aliases())
        self.declared = {each.name: each for node in self.nodes for each in self._declared_by(node)}
        """By name. Scopes are ignored, since a short solution seldom gives one name two types."""

    def type_of(self, node: Node) -> str:
        """Returns the declared type of a name, or of the array, field or function that an expression uses."""
        declared = self.declared.get(name_in(node))
        return declared.type if declared else ""

    def spelt_out(self, type_text: str) -> str:
        return " ".join(re.sub(r"\w+", lambda word: self._aliases.get(word[0], word[0]), type_text).split())

    def changed(self, change: Change) -> str:
        data = self.data
        for start, stop, text in sorted(change.edits, reverse=True):
            data = data[:start] + text.encode() + data[stop:]
        return data.decode()

    def place(self, position: int) -> str:
        lines = self.data[:position].decode().split("\n")
        return f"{len(lines)}:{len(lines[-1]) + 1}"

    def _type_aliases(self) -> Iterator[tuple[str, str]]:
        for node in self.nodes:
            if node.type == "type_definition":
                yield text_of(field(node, "declarator")), text_of(field(node, "type"))
            elif node.type in ("alias_declaration", "preproc_def"):
                yield text_of(field(node, "name")), text_of(field(node, "type", "value")).partition("//")[0]

    def _declared_by(self, node: Node) -> Iterator[Declared]:
        if node.type not in _DECLARATIONS:
            return
        type_text = self.spelt_out(text_of(field(node, "type")))
        for declarator in node.children_by_field_name("declarator") or node.children_by_field_name("name"):
            inner, is_array = declarator, bool(re.search(r"[<\[]", type_text))
            while True:
                is_array |= inner.type in ("array_declarator", "pointer_declarator") or bool(field(inner, "dimensions"))
                below = inner.named_children[0] if inner.type == "reference_declarator" else None
                if not (below := below or field(inner, "declarator", "name")):
                    break
                inner = below
            yield Declared(text_of(inner), type_text, is_array, declarator)


def field(node: Node, *names: str) -> Node | None:
    """Returns the child in the first of these fields that the node has. Grammars name the same part differently."""
    return next(filter(None, map(node.child_by_field_name, names)), None)


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)


def parent_type(node: Node) -> str:
    return node.parent.type if node.parent else ""


def name_in(node: Node) -> str:
    """Returns the name that an expression reads, writes or calls: `best` for `best[i][j]`, `max` for `std::max(a)`."""
    while node.type not in ("unary_expression", "pointer_expression") and (
        inner := field(node, "field", "attribute", "name", "function", "array", "argument")
        or (field(node, "value") if node.type == "subscript" else None)
    ):
        node = inner
    return text_of(node) if node.type.endswith("identifier") else ""


def replaced(node: Node, text: str, description: str = "") -> Change:
    """Returns the change that puts `text` in a node's place."""
    description = description or f"{quoted(text_of(node))} to {quoted(text)}"
    return Change(node.start_byte, description, (Edit(node.start_byte, node.end_byte, text),))


def quoted(code: str) -> str:
    line = " ".join(code.split())
    return f"`{line}`" if len(line) <= _LONGEST_QUOTE else f"`{line[:_LONGEST_QUOTE]}...`"


def _is_left_alone(node: Node) -> bool:
    if node.type == "expression_statement":
        return bool(_SET_UP.match(text_of(node)))
    if node.type == "return_statement":
        function = next((each for each in ancestors(node) if each.type.startswith(("function_def", "lambda"))), None)
        in_main = function is not None and re.match(r"main\b", text_of(field(function, "declarator")))
        return bool(in_main and function and node.parent == field(function, "body"))
    if node.type == "comparison_operator":
        return "__name__" in text_of(node)
    return node.type in _LEFT_ALONE and node.parent is not None
