"""A syntax tree cut down to what bears on similarity, in plain objects that are quick to walk."""

import re
from dataclasses import dataclass

from harness.programs.lexing import rewrite
from harness.programs.syntax import GRAMMARS, parse

_IGNORED = {
    *("comment", "line_comment", "block_comment", "hash_bang_line", "line_continuation"),
    *("preproc_include", "preproc_call", "import_declaration", "import_statement", "import_from_statement"),
    *("use_declaration", "using_declaration", "package_declaration", "package_clause", "global_statement"),
    *("modifiers", "throws", "storage_class_specifier", "type_qualifier", "access_specifier", "attribute_item"),
    *("visibility_modifier", "mutable_specifier", "pass_statement", "empty_statement", "namespace_identifier", "type"),
    *("(", ")", "{", "}", "]", ",", ";", ":", ".", "::", "\n", "let", "var", "const", "else"),
}
STRINGS = {
    *("string", "string_literal", "raw_string_literal", "interpreted_string_literal"),
    *("char_literal", "character_literal", "rune_literal"),
}
_NAMES_SOMETHING_ELSE = {
    *("method_invocation", "qualified_identifier", "keyword_argument", "scoped_identifier", "scoped_type_identifier"),
    *("template_function", "template_type", "template_method", "qualified_type"),
}
_LISTS_OF_NEW_NAMES = {
    *("parameters", "formal_parameters", "lambda_parameters", "closure_parameters", "inferred_parameters"),
    *("pattern_list", "tuple_pattern", "array_pattern", "structured_binding_declarator", "reference_declarator"),
    *("preproc_params", "as_pattern_target", "typed_parameter"),
}
_BINDS_ITS_LEFT = {"assignment", "for_statement", "for_in_clause", "for_in_statement"}
_DEEPEST = 120
"""Below this depth the tree is flattened, so that it can be walked by recursion."""
_TOKEN = re.compile(
    rb"""(?P<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|(?P<number>\d[\w.]*)|(?P<identifier>[\w\x80-\xff]+)"""
    rb"|(?P<end>[;{}\n])|[^\s(),.\]]"
)
# Without a grammar, a name is taken for the program's own if it is assigned, indexed, listed or declared.
_SEEMS_OWN = re.compile(
    r"(?<![\w.])(\w++)\s*+(?:[-+*/]?=|[,:)]|\[(?!\])|in\b)"
    r"|\b(?:class|def|fun|function|procedure|sub|val|var|void|int|long|bool|double|string)\s++(\w+)"
)


@dataclass(slots=True)
class Node:
    """A node, with its text if it is a leaf. Positions are in bytes."""

    type: str
    field: str | None
    start: int
    stop: int
    text: str
    children: list["Node"]

    def child(self, *fields: str) -> "Node | None":
        return next((child for child in self.children if child.field in fields), None)


def plain_tree(language: str, source: bytes, own_names: set[str]) -> Node:
    """Returns a file's tree without comments, imports and punctuation. What it declares joins `own_names`."""
    if language not in GRAMMARS:
        return _tree_of_lines(language, source, own_names)
    cursor = parse(language, source).walk()
    path = [Node("file", None, 0, len(source), "", [])]
    while True:
        raw = cursor.node
        assert raw
        kind, parent = raw.type, path[min(len(path) - 1, _DEEPEST)]
        if kind not in _IGNORED and not raw.is_missing:
            node = Node(kind, cursor.field_name, raw.start_byte, raw.end_byte, "", [])
            parent.children.append(node)
            is_text = kind in STRINGS and source[node.start] not in b"fF"  # An f-string holds code.
            if not is_text and cursor.goto_first_child():
                path.append(node)
                continue
            node.text = source[node.start : node.stop].decode(errors="replace")
            if kind.endswith("identifier") and _declares(parent, node):
                own_names.add(node.text)
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return path[0]
            path.pop()


def _tree_of_lines(language: str, source: bytes, own_names: set[str]) -> Node:
    """Returns a flat tree for a language with no grammar. A semicolon, a brace or a line break ends a statement."""
    # A comment gives way to as many blanks as it has bytes, so that positions stay.
    code = rewrite(language, source.decode(errors="ignore"), comment=lambda text: " " * len(text.encode()))
    own_names.update(map("".join, _SEEMS_OWN.findall(code)))
    lines: list[list[Node]] = [[]]
    for token in _TOKEN.finditer(code.encode()):
        if token["end"]:
            lines.append([])
        else:
            lines[-1].append(Node(token.lastgroup or "operator", None, *token.span(), token[0].decode(), []))
    statements = [Node("line", None, line[0].start, line[-1].stop, "", line) for line in lines if line]
    return Node("file", None, 0, len(source), "", statements)


def _declares(parent: Node, name: Node) -> bool:
    if name.field == "name":
        return parent.type not in _NAMES_SOMETHING_ELSE
    if parent.type == "expression_list":
        return parent.field == "left"
    return (
        name.field in ("declarator", "pattern", "parameter", "parameters")
        or parent.type in _LISTS_OF_NEW_NAMES
        or (name.field == "left" and parent.type in _BINDS_ITS_LEFT)
        or (name.field == "attribute" and parent.field == "left")
    )
