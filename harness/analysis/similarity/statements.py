"""A program as a list of statements in a normal form, which the usual disguises leave unchanged.

The program's own names become one token. All loops become `loop`, with a `for`'s start before it and its step last.
`i++`, `i += 1` and `i = i + 1` agree, as do `a > b` and `b < a`, and `a * b` and `b * a`. A declaration with a value
is an assignment.
"""

import re
from dataclasses import dataclass, field

from harness.analysis.similarity.tree import STRINGS, Node, plain_tree
from harness.programs.languages import LANGUAGES, extension_of
from harness.programs.program import Program

MOST_BYTES = 256 * 1024
"""Of one program's source. The rest is not compared."""
OWN_NAME = "$"
"""Starts the token of a name that the program declares, before the name itself."""
STRING, NUMBER = '"', "#"
"""Start the tokens of literals."""

_LOOPS = {
    *("for_statement", "while_statement", "do_statement", "for_range_loop", "enhanced_for_statement"),
    *("for_in_statement", "for_expression", "while_expression", "loop_expression"),
}
_BRANCHES = {"if_statement", "if_expression", "elif_clause"}
_FUNCTIONS = {
    *("function_definition", "function_declaration", "function_item"),
    *("method_declaration", "method_definition", "constructor_declaration"),
}
_BLOCKS = {
    *("file", "translation_unit", "program", "module", "source_file", "block", "compound_statement", "statement_block"),
    *("statement_list", "class_body", "constructor_body", "declaration_list", "field_declaration_list", "else_clause"),
    *("class_declaration", "class_definition", "namespace_definition", "impl_item", "var_declaration", "ERROR"),
    *("expression_statement", "comma_expression", "sequence_expression", "const_declaration", "decorated_definition"),
    *("preproc_ifdef", "preproc_if", "preproc_else", "switch_block", "switch_body", "try_statement"),
}
_DECLARATIONS = {
    *("declaration", "field_declaration", "local_variable_declaration", "lexical_declaration", "variable_declaration"),
}
_ASSIGNMENTS = {
    *("assignment", "assignment_expression", "assignment_statement", "short_var_declaration", "let_declaration"),
    *("augmented_assignment", "augmented_assignment_expression", "compound_assignment_expr"),
    *("init_declarator", "variable_declarator", "var_spec", "const_spec", "const_item", "preproc_def"),
}
_STEPS = {"update_expression", "inc_statement", "dec_statement"}
_BINARY = {"binary_expression", "binary_operator", "boolean_operator", "comparison_operator"}
_CALLS = {"call", "call_expression", "method_invocation", "macro_invocation"}
_NUMBER_TYPES = re.compile(r"number(_literal)?|integer|float|\w*(integer|int|float|point)_literal")
_JUMPS = {"return", "break", "continue", "throw", "raise"}
_MIRRORED = {">": "<", ">=": "<="}
_COMMUTATIVE = {"+", "*", "==", "===", "!=", "!==", "&&", "||", "and", "or", "&", "|", "^"}
_NEVER = (["false"], ["False"], [f"{NUMBER}0"])


@dataclass(slots=True, eq=False)
class Statement:
    """A simple statement, or the head of a loop, a branch or a function."""

    path: str
    start: int
    last_byte: int
    parent: "Statement | None"
    """The head of the loop, branch or function around it."""
    function: "Statement | None"
    tokens: list[str] = field(default_factory=list)
    defines: str = ""
    """The token of the variable that it sets, or of the function that it heads."""
    has_effect: bool = False
    """It may do more than set `defines`."""


def statements_of(program: Program) -> list[Statement]:
    """Returns the statements of all the program's source files, the entry file's first."""
    language, room = LANGUAGES[program.language], MOST_BYTES
    own_names: set[str] = set()
    trees = {}
    for path, blob in sorted(program.files, key=lambda file: file[0] != program.entry):
        if room and (path == program.entry or extension_of(path) in (*language.extensions, *language.headers)):
            source = blob.text().encode(errors="replace")[:room]
            room -= len(source)
            trees[path] = plain_tree(program.language, source, own_names)
    statements: list[Statement] = []
    for path, tree in trees.items():
        _Normaliser(path, own_names, statements).statement(tree)
    return [statement for statement in statements if statement.tokens]


class _Normaliser:
    """Adds one file's statements to a list."""

    def __init__(self, path: str, own_names: set[str], statements: list[Statement]) -> None:
        self._path, self._own_names, self._statements = path, own_names, statements
        self._parent: Statement | None = None
        self._function: Statement | None = None
        self._current = Statement(path, 0, 0, None, None)

    def statement(self, node: Node | None) -> None:
        if node is None or not node.children:
            return
        if node.type in _BLOCKS:
            self._block(node)
        elif node.type in _DECLARATIONS:
            self._declaration(node)
        elif node.type in _FUNCTIONS:
            self._function_definition(node)
        elif node.type in _LOOPS:
            self._loop(node)
        elif node.type in _BRANCHES:
            self._branch(node)
        elif node.type not in STRINGS:
            statement = self._begin(node)
            statement.tokens = self._tokens(node)
            target = statement.tokens[1:3] if node.type in _ASSIGNMENTS or node.type in _STEPS else []
            if target[1:] == ["="] and target[0].startswith(OWN_NAME):
                statement.defines = target[0]
            else:
                statement.has_effect = True

    def _begin(self, node: Node, body: Node | None = None) -> Statement:
        before_body = [child.stop for child in node.children if body and child.stop <= body.start]
        last_byte = max(before_body, default=node.stop) - 1
        self._current = Statement(self._path, node.start, last_byte, self._parent, self._function)
        self._statements.append(self._current)
        return self._current

    def _block(self, node: Node) -> None:
        for child in node.children:
            self.statement(child)
            if child.type.removesuffix("_statement") in _JUMPS and node.type != "ERROR":
                break  # The rest cannot run.

    def _within(self, head: Statement, *parts: Node | None) -> None:
        outer, self._parent = self._parent, head
        for part in parts:
            self.statement(part)
        self._parent = outer

    def _declaration(self, node: Node) -> None:
        """Each variable gives a statement for its type, and another for its value."""
        kind = node.child("type")
        if kind and kind.child("body"):
            self.statement(kind.child("body"))
            kind = None
        for declarator in node.children:
            if declarator.field != "declarator" and declarator.type != "variable_declarator":
                continue
            has_value = declarator.child("value")
            target = declarator.child("declarator", "name") if declarator.type in _ASSIGNMENTS else declarator
            if kind and target:
                statement = self._begin(node)
                statement.tokens = ["declare", *self._tokens(kind), *(named := self._tokens(target))]
                statement.defines = next((token for token in named if token.startswith(OWN_NAME)), "")
            if has_value:
                self.statement(declarator)

    def _function_definition(self, node: Node) -> None:
        body = node.child("body")
        head, name = self._begin(node, body), node
        while inner := name.child("name", "declarator"):
            name = inner
        head.tokens = ["function", *(t for child in node.children if child is not body for t in self._tokens(child))]
        head.defines = OWN_NAME + name.text
        outer, self._function = self._function, head
        self._within(head, body)
        self._function = outer

    def _loop(self, node: Node) -> None:
        body = node.child("body")
        clauses = next((child for child in node.children if child.type == "for_clause"), node)
        starts = [child for child in clauses.children if child.field in ("init", "initializer")]
        steps = [child for child in clauses.children if child.field in ("update", "increment")]
        for start in starts:
            self.statement(start)
        others = {id(part) for part in (body, *starts, *steps)}
        head = self._begin(node, body)
        rest = [
            child for child in clauses.children if id(child) not in others and child.type not in ("for", "while", "do")
        ]
        condition = [token for child in rest for token in self._tokens(child)]
        if condition not in _NEVER or node.type == "do_statement":
            head.tokens = ["loop", *condition]
            self._within(head, body, *steps)

    def _branch(self, node: Node) -> None:
        body, condition = node.child("consequence"), node.child("condition")
        others = [child for child in node.children if child.field == "alternative"]
        self.statement(node.child("initializer"))
        head = self._begin(node, body)
        tokens = self._tokens(condition) if condition else []
        if tokens in _NEVER:
            for other in others:
                self.statement(other)
        else:
            head.tokens = ["if", *tokens]
            self._within(head, body, *others)

    def _tokens(self, node: Node) -> list[str]:
        """Returns an expression's tokens. Statements inside it, as in a lambda, are added by themselves."""
        kind = node.type
        if not node.children:
            return [self._leaf(node)] if node.text else []
        if kind in _BINARY and len(node.children) == 3:
            return self._binary(self._tokens(node.children[0]), node.children[1].type, self._tokens(node.children[2]))
        if kind in _ASSIGNMENTS or kind in _STEPS:
            return self._assignment(node)
        if node.field == "body" and kind in _BLOCKS:
            current = self._current
            self._within(current, node)
            self._current = current
            return []
        tokens: list[str] = []
        for child in node.children:
            if child.type.endswith("_statement") and child.field != "condition":
                current = self._current
                self._within(current, child)
                self._current = current
            else:
                tokens += self._tokens(child)
        if kind in _CALLS:
            self._current.has_effect = True
            tokens.append("()")
        return tokens

    def _leaf(self, node: Node) -> str:
        if node.type.endswith("identifier"):
            return OWN_NAME + node.text if node.text in self._own_names else node.text
        if node.type in STRINGS:
            return STRING + node.text.strip("\"'`")
        if node.type == "string_content":
            return STRING + node.text
        return NUMBER + node.text if _NUMBER_TYPES.fullmatch(node.type) else node.text.strip()

    @staticmethod
    def _binary(left: list[str], operator: str, right: list[str]) -> list[str]:
        if operator in _MIRRORED:
            return [*right, _MIRRORED[operator], *left]
        if operator in _COMMUTATIVE and _order(right) < _order(left):
            left, right = right, left
        return [*left, operator, *right]

    def _assignment(self, node: Node) -> list[str]:
        operators = [child.type for child in node.children if child.type.endswith("=") or child.type in ("++", "--")]
        operator = operators[0] if operators else "="
        if node.type in _STEPS:
            target, value = (
                [t for child in node.children if child.type != operator for t in self._tokens(child)],
                ["#1"],
            )
        else:
            left, right = node.child("left", "name", "declarator", "pattern"), node.child("right", "value")
            target, value = self._tokens(left) if left else [], self._tokens(right) if right else []
        if operator not in ("=", ":="):
            value = self._binary(target, operator[:-1], value)
        return ["set", *target, "=", *value]


def _order(tokens: list[str]) -> tuple[int, list[str]]:
    """Sorts operands in a way that no name affects."""
    return len(tokens), [OWN_NAME if token.startswith(OWN_NAME) else token for token in tokens[:8]]
