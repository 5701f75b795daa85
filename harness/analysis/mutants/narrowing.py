"""Mutants whose numbers are too narrow: `int` for `long long`, `short` for `int`, `float` for `double`.

Changing one declaration would upset `scanf`, `std::max` and Java's assignments. So a variable keeps its type, and
each value that is computed for it passes through the narrower one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from harness.analysis.mutants.source import Change, Edit, Source, ancestors, field, name_in, quoted, replaced
from harness.programs.syntax import descendants, text_of

_WIDE = r"(?:(?:un)?signed )?long(?: long)?(?: int)?|u?int64_t|Long"
_NARROWER = {_WIDE: "int", "__int128(?:_t)?": "long long", "(?:long )?double": "float", "int": "short"}
_TYPE_NODES = ("sized_type_specifier", "primitive_type", "integral_type")
_JAVA_READERS = {"nextLong": "nextInt", "parseLong": "parseInt", "Long": "Integer", "mapToLong": "mapToInt"}


def narrowed_types(source: Source) -> Iterator[Change]:
    if source.language != "python":
        yield from _narrow_variables(source)
        yield from _forgotten_widening(source)
        yield from _narrow_program(source)


def _narrow_variables(source: Source) -> Iterator[Change]:
    """One variable, array or function result is too narrow."""
    edits: defaultdict[tuple[str, str, str], list[Edit]] = defaultdict(list)
    for node in source.nodes:
        name, value, operator = _write(node)
        declared = source.declared.get(name)
        if not declared or not value or not _is_computed(source, value):
            continue
        wide = declared.element_type
        narrow = next((narrow for pattern, narrow in _NARROWER.items() if re.fullmatch(pattern, wide)), None)
        target = field(node, "left")
        holds_number = not declared.is_array or (target is not None and text_of(target).endswith("]"))
        # Narrowing every `int` would mostly give right programs, so only tables and running totals are tried.
        if not narrow or not holds_number or wide == "Long" or (wide == "int" and not (declared.is_array or operator)):
            continue
        if not operator:
            edit = Edit(value.start_byte, value.end_byte, f"({narrow})({text_of(value)})")
        elif not re.search(r"\+\+|--", left := text_of(target)):
            edit = Edit(node.start_byte, node.end_byte, f"{left} = ({narrow})({left} {operator} ({text_of(value)}))")
        else:
            continue
        earlier = edits[name, wide, narrow]
        if not earlier or earlier[-1].stop <= edit.start:
            earlier.append(edit)
    for (name, wide, narrow), made in edits.items():
        position = source.declared[name].declarator.start_byte
        yield Change(position, f"`{wide}` to `{narrow}` for `{name}`", tuple(made))


def _write(node: Node) -> tuple[str, Node | None, str]:
    """Returns the name that a node gives a value, that value, and the `+` of a `+=`. A function's name counts."""
    if node.type == "assignment_expression" and (target := field(node, "left")):
        return name_in(target), field(node, "right"), text_of(field(node, "operator"))[:-1]
    if node.type in ("init_declarator", "variable_declarator"):
        return text_of(field(node, "declarator", "name")), field(node, "value"), ""
    if node.type == "return_statement" and node.named_children:
        for around in ancestors(node):
            if around.type in ("function_definition", "method_declaration", "lambda_expression"):
                signature = text_of(field(around, "name", "declarator"))
                return signature.partition("(")[0].strip(), node.named_children[0], ""
    return "", None, ""


def _is_computed(source: Source, value: Node) -> bool:
    """False for a constant, which a person would have chosen to fit, and for an array's contents."""
    is_array = value.type.endswith(("_list", "array_initializer", "creation_expression")) or "vector" in text_of(value)
    is_array |= value.type == "identifier" and getattr(source.declared.get(text_of(value)), "is_array", False)
    return not is_array and any(
        each.type == "identifier" and not text_of(each).isupper() for each in descendants(value)
    )


def _forgotten_widening(source: Source) -> Iterator[Change]:
    """A cast or a `1LL` is left out, or a product of wide numbers is taken in 32 bits."""
    for node in source.nodes:
        value = field(node, "value")
        if node.type == "cast_expression" and value and node.parent and node.parent.type == "binary_expression":
            if re.fullmatch(f"{_WIDE}|(long )?double|__int128", source.spelt_out(text_of(field(node, "type")))):
                yield replaced(node, text_of(value), f"drop `({text_of(field(node, 'type'))})`")
        elif node.type.endswith("_literal") and (match := re.fullmatch(r"(\d{1,9})[uU]?[lL]+", text_of(node))):
            if node.parent and node.parent.type == "binary_expression":
                yield replaced(node, match[1])
        elif node.type == "binary_expression" and text_of(field(node, "operator")) in ("*", "+"):
            types = [_scalar_type(source, side) for side in node.named_children]
            wide = next((each for each in types if re.fullmatch(_WIDE, each) and each != "Long"), None)
            if wide and all(re.fullmatch(f"{_WIDE}|int", each) for each in types):
                yield replaced(node, f"({wide})(int)({text_of(node)})", f"{quoted(text_of(node))} in `int`")


def _scalar_type(source: Source, node: Node) -> str:
    declared = source.declared.get(name_in(node))
    if not declared or (declared.is_array and not text_of(node).endswith("]")):
        return ""
    return declared.element_type


def _narrow_program(source: Source) -> Iterator[Change]:
    """The author never thought of overflow: every 64-bit type is `int`, and is read and printed as one."""
    edits = []
    for node in descendants(source.root, lambda node: node.parent is not None and node.parent.type in _TYPE_NODES):
        text = " ".join(text_of(node).split()) if node.end_byte - node.start_byte < 200 else ""
        if (node.type in _TYPE_NODES or node.type == "preproc_arg") and re.fullmatch(_WIDE, text):
            new = "int"
        elif node.type == "string_content":
            new = re.sub(r"(%[-+0-9]*)(?:ll?|I64)([diu])", r"\1\2", text_of(node))
        elif node.type in ("number_literal", "decimal_integer_literal") and re.fullmatch(r"\d{1,19}[uU]?[lL]*", text):
            number = int(text.rstrip("uUlL"))
            new = text.rstrip("uUlL") if number < 1 << 31 else "1000000000"
        elif node.type.endswith("identifier"):
            readers = _JAVA_READERS if source.language == "java" else {}
            new = readers.get(text) or re.sub(r"^(?:L?LONG|INT64)_(MAX|MIN)$", r"INT_\1", text)
        else:
            continue
        if new != text_of(node):
            edits.append(Edit(node.start_byte, node.end_byte, new))
    if first := next((edit for edit in edits if edit.text == "int"), None):
        wide = source.data[first.start : first.stop].decode().strip()
        yield Change(first.start, f"{quoted(wide)} to `int` everywhere", tuple(edits))
