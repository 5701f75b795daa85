"""The mutation operators: each yields the mistakes that a person might make at one kind of node."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from harness.analysis.mutants.source import Change, Source, ancestors, field, name_in, parent_type, quoted, replaced
from harness.programs.syntax import descendants, text_of

_OPERATORS = {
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
    "//": ("/",),
    "&": ("|",),
    "|": ("&", "^"),
    "^": ("|",),
    "<<": (">>",),
    ">>": ("<<",),
    "&&": ("||",),
    "||": ("&&",),
    "and": ("or",),
    "or": ("and",),
    "in": ("not in",),
    "not in": ("in",),
    "+=": ("-=", "="),
    "-=": ("+=",),
    "*=": ("=",),
    "|=": ("=", "^="),
    "&=": ("|=",),
    "^=": ("|=",),
    "++": ("--",),
    "--": ("++",),
}
_CONFUSED_PAIRS = (
    ("min", "max"),
    ("fmin", "fmax"),
    ("min_element", "max_element"),
    ("lower_bound", "upper_bound"),
    ("bisect_left", "bisect_right"),
    ("floor", "ceil"),
    ("any", "all"),
    ("pollFirst", "pollLast"),
    ("floorKey", "lowerKey"),
    ("ceilingKey", "higherKey"),
)
_CONFUSED_CALLS = dict(_CONFUSED_PAIRS) | {b: a for a, b in _CONFUSED_PAIRS} | {"popleft": "pop"}
_FORGOTTEN_FUNCTIONS = {"abs", "fabs", "llabs", "labs", "sorted", "reversed", "set", "tolower", "toupper", "floorMod"}
_FORGOTTEN_METHODS = {"lower", "upper", "toLowerCase", "toUpperCase", "copy", "clone"}
_OPPOSITES = {"true": "false", "false": "true", "True": "False", "False": "True"}
_LOOPS = {"for_statement", "while_statement", "do_statement", "for_range_loop", "enhanced_for_statement"}
_TEXTS = {"string_literal", "string", "raw_string_literal", "concatenated_string", "list", "tuple"}
_NUMBERS = {"number_literal", "integer", "float", "decimal_integer_literal", "decimal_floating_point_literal"}
_INTEGER = re.compile(r"(0|-?[1-9][0-9]{0,17})([uUlL]*)")
_READS_INPUT = re.compile(r"\b(scanf|cin|getline|fgets|gets|input|readline|readLine|stdin|next[A-Z]\w*)\b")
_NUMERIC_TYPE = re.compile(r"((un)?signed ?|long ?|int|short|double|float|u?int\d+_t|size_t)+")
_EXTREME = re.compile(r"(?i)inf|_(MAX|MIN)\b|(MAX|MIN)_VALUE|maxsize|numeric_limits|0x[37]f|1e\d|10 ?\*\*|\d{7}")


def changes_at(source: Source, node: Node) -> Iterator[Change]:
    for operator in _OPERATORS_BY_NODE.get(node.type, ()):
        yield from operator(source, node)


def _other_operator(source: Source, node: Node) -> Iterator[Change]:
    """`<` for `<=`, `+` for `-`, and the like."""
    if not _is_arithmetic(source, node):
        return
    for operator in node.children:
        if not operator.is_named:
            yield from (replaced(operator, other) for other in _OPERATORS.get(operator.type, ()))


def _is_arithmetic(source: Source, node: Node) -> bool:
    """False for a stream, joined text, a pointer's offset, and a template that was parsed as `a < b > c`."""
    top = node
    while top.parent and top.parent.type == node.type and _family(top.parent) == _family(node):
        top = top.parent
    first, operands = top, []
    while first.type == node.type and _family(first) == _family(node) and (left := field(first, "left")):
        operands += first.children_by_field_name("right")
        first = left
    operands.append(first)
    if _family(node) == "order":
        return len(operands) <= 2
    if _family(node) == "shift" and source.language == "cpp":
        is_number = first.type in _NUMBERS or first.type in ("parenthesized_expression", "cast_expression")
        is_number |= bool(_NUMERIC_TYPE.search(source.type_of(first)))
        return is_number and parent_type(top) != "expression_statement"
    if _family(node) in ("sum", "*", "%", "+="):
        return not any(_is_text_or_pointer(source, operand) for operand in operands)
    # Nothing can step back along a hash table.
    return not (node.type == "update_expression" and re.search("auto|iterator", source.type_of(node)))


def _family(node: Node) -> str:
    operator = text_of(field(node, "operator"))
    return {"<": "order", ">": "order", "<<": "shift", ">>": "shift", "+": "sum", "-": "sum"}.get(operator, operator)


def _is_text_or_pointer(source: Source, node: Node) -> bool:
    declared = source.declared.get(name_in(node))
    if node.type in _TEXTS or name_in(node) in ("begin", "end", "substr", "substring", "to_string", "str"):
        return True
    if node.type == "call_expression" and name_in(node).endswith(("_bound", "_element", "find", "unique")):
        return True
    if not declared:
        return False
    if node.type == "identifier" and declared.is_array:
        return True
    is_letter = node.type == "subscript_expression" and not declared.is_array
    return "string" in declared.type.lower() and not is_letter


def _forgotten_operand(source: Source, node: Node) -> Iterator[Change]:
    """Half of a condition, or a modulus, is left out."""
    operator, left, right = text_of(field(node, "operator")), field(node, "left"), field(node, "right")
    if not left or not right:
        return
    if operator in ("&&", "||", "and", "or") or (operator == "%" and left.type not in _TEXTS):
        yield replaced(node, text_of(left), f"drop {quoted(f'{operator} {text_of(right)}')}")
    if operator in ("&&", "||", "and", "or") and not _READS_INPUT.search(text_of(left)):
        yield replaced(node, text_of(right), f"drop {quoted(f'{text_of(left)} {operator}')}")
    # `(a - b + m) % m` without `+ m` goes negative.
    outer = node.parent and node.parent.parent
    if operator == "+" and outer and _family(outer) == "%" and text_of(field(outer, "right")) == text_of(right):
        yield replaced(node, text_of(left), f"drop {quoted(f'+ {text_of(right)}')}")


def _forgotten_sign(source: Source, node: Node) -> Iterator[Change]:
    operator, operand = node.children[0], node.children[-1]
    is_stream_test = source.language == "cpp" and _READS_INPUT.search(text_of(operand))
    if operator.type in ("!", "~", "-", "not") and not is_stream_test and not _is_label(node):
        yield replaced(node, text_of(operand))


def _nearby_number(source: Source, node: Node) -> Iterator[Change]:
    """A constant is one off, or too small."""
    text = text_of(node)
    if _is_label(node) or _fixes_a_size(node):
        return
    if node.type == "preproc_arg":
        text = text.partition("//")[0].strip()
    if match := _INTEGER.fullmatch(text):
        number, suffix = int(match[1]), match[2]
        is_index = parent_type(node) in ("subscript_argument_list", "subscript_expression", "array_access")
        others = [number + 1] if number + 1 != 1 << 31 else []
        others += [number - 1] if number or not is_index else []
        others += [number // 2] if number >= 8 else []
        yield from (replaced(node, f"{other}{suffix}" if other >= 0 else f"({other}{suffix})") for other in others)
    elif match := re.fullmatch(r"([\d.]+)[eE](-?\d{1,2})", text):
        yield replaced(node, f"{match[1]}e{int(int(match[2]) / 2)}")
    elif re.fullmatch(r"\d+\.\d*", text) and source.language != "python" and float(text).is_integer():
        if parent_type(node) == "binary_expression":  # Such as `sum / 2.0`, which becomes a whole division.
            yield replaced(node, text.partition(".")[0])
    elif re.fullmatch(r"\d*\.\d+", text):
        yield replaced(node, f"{float(text) * 1.01:.6f}")


def _is_label(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "case_statement" and field(node.parent, "value") == node


def _fixes_a_size(node: Node) -> bool:
    """Whether a number is a whole array size, which `_smaller_array` changes."""
    return parent_type(node) == "array_declarator"


def _opposite_truth(source: Source, node: Node) -> Iterator[Change]:
    # Java refuses to build the body of `while (false)`.
    if not (node.parent and parent_type(node.parent) in _LOOPS) and text_of(node) in _OPPOSITES:
        yield replaced(node, _OPPOSITES[text_of(node)])


def _smaller_array(source: Source, node: Node) -> Iterator[Change]:
    size = node.named_children[0] if node.type == "dimensions_expr" else field(node, "size")
    holder = next((each for each in ancestors(node) if each.type != "array_declarator"), node)
    listed = field(holder, "value") if holder.type == "init_declarator" else None
    if not size or holder.type == "parameter_declaration" or (listed and text_of(listed) not in ("{}", "{0}")):
        return
    text = text_of(size)
    if text.isdecimal() and len(text) < 19:
        yield from (replaced(size, str(less)) for less in (int(text) - 1, int(text) // 2) if less > 0)
    else:
        yield from (replaced(size, f"({text}) {less}") for less in ("- 1", "/ 2"))


def _careless_start(source: Source, node: Node) -> Iterator[Change]:
    """A best-so-far starts at 0, or at an "infinity" that real values pass."""
    target, value = field(node, "declarator", "name", "left"), field(node, "value", "right")
    if not target or not value or target.type != "identifier" or value.type.endswith("_list"):
        return
    if source.language != "python" and not _NUMERIC_TYPE.fullmatch(source.type_of(target)):
        return
    text = text_of(value)
    is_extreme = bool(_EXTREME.search(text)) and "[" not in text and len(text) < 40
    if is_extreme or re.fullmatch(r"\w+\[[01]\]", text):
        yield replaced(value, "0")
    if is_extreme:
        sign = "-" if re.search(r"""^-|MIN|::min|lowest|["']-""", text) else ""
        yield from (replaced(value, sign + less) for less in ("1000000000", "1000000") if less != text.lstrip("-"))


def _short_loop(source: Source, node: Node) -> Iterator[Change]:
    """A counting loop misses its last turn."""
    condition = field(node, "condition")
    bound = field(condition, "right") if condition and text_of(field(condition, "operator")) == "<" else None
    if bound and bound.type not in _NUMBERS and not text_of(bound).endswith("+ 1"):
        yield replaced(bound, f"{text_of(bound)} - 1")


def _single_turn(source: Source, node: Node) -> Iterator[Change]:
    """`if` for `while`."""
    jumps = any(each.type in ("break_statement", "continue_statement") for each in descendants(node))
    if not jumps and text_of(field(node, "condition")) != "(true)":
        yield replaced(node.children[0], "if")


def _wrong_call(source: Source, node: Node) -> Iterator[Change]:
    """`min` for `max`, a forgotten `abs`, a `range` that is one short, `==` for `equals`."""
    name, called = name_in(node), field(node, "function", "name")
    listed = field(node, "arguments")
    arguments = listed.named_children if listed and listed.type == "argument_list" else []
    receiver = field(node, "object") or (called and field(called, "object"))
    other = _CONFUSED_CALLS.get(name)
    if called and other and name not in source.declared and _is_available(source, called, other):
        yield replaced([each for each in descendants(called) if text_of(each) == name][-1], other)
    if name in _FORGOTTEN_FUNCTIONS and arguments:
        kept = f"({text_of(arguments[0])})"
        if name == "floorMod":
            kept = f"({kept} % ({text_of(arguments[-1])}))"
        yield replaced(node, f"list{kept}" if name in ("sorted", "reversed", "set") else kept, f"drop `{name}`")
    if name in _FORGOTTEN_METHODS and receiver and not arguments:
        yield replaced(node, text_of(receiver), f"drop `.{name}()`")
    if name == "equals" and receiver and len(arguments) == 1 and source.language == "java":
        yield replaced(node, f"({text_of(receiver)} == {text_of(arguments[0])})", "`equals` to `==`")
    if name == "range" and source.language == "python" and 1 <= len(arguments) <= 2:
        stop = arguments[-1]
        if stop.type not in _NUMBERS and not text_of(stop).endswith("+ 1"):
            yield replaced(stop, f"{text_of(stop)} - 1")
        if len(arguments) == 1:
            yield replaced(stop, f"1, {text_of(stop)}")


def _is_available(source: Source, called: Node, function: str) -> bool:
    """False where the program defines or imports only one of a pair, as with a `max` macro in C."""
    if function in ("any", "all"):
        return source.language == "python"
    is_own = source.language == "c" and function in ("min", "max")
    is_imported = source.language == "python" and called.type == "identifier" and function.startswith(("bis", "f", "c"))
    return not (is_own or is_imported) or function.encode() in source.data


def _dropped_statement(source: Source, node: Node) -> Iterator[Change]:
    """A step is left out. Reading the input is not, as no test data is needed to show that."""
    text, first = text_of(node), node.named_children[0] if node.named_children else node
    if node.has_error or first.type in _TEXTS or _READS_INPUT.search(text) or parent_type(node) == "switch_rule":
        return
    if first.type in ("assignment", "assignment_expression") and _is_first_value(source, first):
        return
    if node.type == "return_statement" and not _is_early_exit(node):
        return
    if node.type == "break_statement" and source.language == "java" and _ends_endless_loop(node):
        return
    if text != ";":
        yield _dropped(source, node)


def _is_first_value(source: Source, assignment: Node) -> bool:
    """Whether a variable may have no value without this assignment, which Java and Python refuse."""
    target = field(assignment, "left")
    if not target or source.language in ("c", "cpp") or target.type in ("subscript", "array_access"):
        return False
    if source.language == "python":
        earlier = source.data[: assignment.start_byte].decode()
        return not all(re.search(rf"\b{name}\b", earlier) for name in re.findall(r"\w+", text_of(target)))
    declared = source.declared.get(name_in(target))
    starts_empty = (
        declared and declared.declarator.type == "variable_declarator" and "=" not in text_of(declared.declarator)
    )
    return bool(starts_empty) or any(each.type == "constructor_declaration" for each in ancestors(assignment))


def _is_early_exit(node: Node) -> bool:
    """Whether a `return` ends a block under an `if` with no `else`, so that the function goes on without it."""
    branch = node.parent.parent if node.parent and node.parent.named_child_count > 1 else None
    return branch is not None and branch.type == "if_statement" and not field(branch, "alternative")


def _ends_endless_loop(node: Node) -> bool:
    """Without such a `break`, Java refuses the code after the loop as unreachable."""
    loop = next((each for each in ancestors(node) if each.type in _LOOPS), None)
    if loop is None or loop.type == "enhanced_for_statement" or node.type != "break_statement":
        return False
    return text_of(field(loop, "condition")) in ("(true)", "")


def _dropped(source: Source, node: Node) -> Change:
    empty = "pass" if source.language == "python" else ";"
    return replaced(node, empty, f"drop {quoted(text_of(node).rstrip(';'))}")


def _other_jump(source: Source, node: Node) -> Iterator[Change]:
    """`break` for `continue`, and the reverse."""
    around = next((each.type for each in ancestors(node) if each.type in _LOOPS or "switch" in each.type), "")
    if around in _LOOPS and not (source.language == "java" and _ends_endless_loop(node)):
        keyword = node.children[0]
        yield replaced(keyword, "continue" if keyword.type == "break" else "break")


def _forgotten_case(source: Source, node: Node) -> Iterator[Change]:
    """A special case is not handled, or a guard is left out."""
    condition = field(node, "condition") or (node.named_children[1] if node.named_child_count == 3 else None)
    if not condition or node.has_error or _READS_INPUT.search(text_of(condition)) or "__name__" in text_of(condition):
        return
    if any(each.type in ("init_statement", "declaration") for each in condition.named_children):
        return
    never, always = {"python": ("False", "True"), "c": ("0", "1")}.get(source.language, ("false", "true"))
    in_brackets = node.type == "if_statement" and source.language != "python"
    shown = quoted(text_of(condition)[1:-1] if in_brackets else text_of(condition))
    for word, value in (("never", never), ("always", always)):
        yield replaced(condition, f"({value})" if in_brackets else value, f"{shown} {word} holds")


Operator = Callable[[Source, Node], Iterator[Change]]
_NODES_BY_OPERATOR: dict[Operator, str] = {
    _other_operator: "binary_expression binary_operator boolean_operator comparison_operator assignment_expression "
    "augmented_assignment update_expression",
    _forgotten_operand: "binary_expression binary_operator boolean_operator",
    _forgotten_sign: "unary_expression unary_operator not_operator",
    _nearby_number: " ".join(["preproc_arg", *_NUMBERS]),
    _opposite_truth: "true false",
    _smaller_array: "array_declarator dimensions_expr",
    _careless_start: "init_declarator variable_declarator assignment assignment_expression",
    _short_loop: "for_statement",
    _single_turn: "while_statement",
    _wrong_call: "call_expression call method_invocation",
    _dropped_statement: "expression_statement return_statement break_statement continue_statement",
    _other_jump: "break_statement continue_statement",
    _forgotten_case: "if_statement elif_clause conditional_expression ternary_expression",
}
_OPERATORS_BY_NODE = {
    kind: [operator for operator, others in _NODES_BY_OPERATOR.items() if kind in others.split()]
    for kinds in _NODES_BY_OPERATOR.values()
    for kind in kinds.split()
}
