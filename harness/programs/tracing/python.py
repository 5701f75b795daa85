"""A Python program's traced version. The interpreter reports its lines, and its comparisons are rewritten as calls."""

import ast
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from harness.programs.program import Program
from harness.support.blob import Blob

_RECORDER = "_harness_recorder"
_OPERATORS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne"}
_MOST_SOURCE_BYTES = 200_000


def traced_python(program: Program) -> Program | None:
    """Returns None if this interpreter cannot parse the entry file. Nothing of the program is run here."""
    rewriter, files = _Rewriter(), dict(program.files)
    for name, blob in program.files:
        if name.endswith(".py") or name == program.entry:
            with (
                suppress(SyntaxError, ValueError, RecursionError, MemoryError),
                warnings.catch_warnings(action="ignore"),
            ):
                files[name] = blob if blob.size > _MOST_SOURCE_BYTES else rewriter.rewritten(blob)
    if files[program.entry] == dict(program.files)[program.entry]:
        return None
    recorder = str(PurePosixPath(program.entry).with_name(f"{_RECORDER}.py"))
    files[recorder] = Blob.of(Path(__file__).with_name("recorder.py").read_bytes())
    return replace(program, files=tuple(sorted(files.items())))


class _Rewriter(ast.NodeTransformer):
    """Turns `a < b` into `recorder.lt(site, a, b)`, and `a % b` into `recorder.remainder(site, a % b)`."""

    def __init__(self) -> None:
        self._sites = 0

    def rewritten(self, source: Blob) -> Blob:
        module = self.visit(ast.parse(source.read()))
        futures = [at for at, node in enumerate(module.body, 1) if getattr(node, "module", "") == "__future__"]
        start = max(futures, default=int(ast.get_docstring(module) is not None))
        module.body[start:start] = ast.parse(f"import {_RECORDER}; {_RECORDER}.follow()").body
        return Blob.of(ast.unparse(module).encode())

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        # The middle of `a < b < c` is written twice, which only a name or a constant allows.
        can_split = all(isinstance(middle, ast.Name | ast.Constant) for middle in node.comparators[:-1])
        if not can_split or any(type(operator) not in _OPERATORS for operator in node.ops):
            return node
        sides = zip(node.ops, [node.left, *node.comparators], node.comparators, strict=False)
        calls = [self._call(_OPERATORS[type(operator)], left, right) for operator, left, right in sides]
        return calls[0] if len(calls) == 1 else ast.BoolOp(ast.And(), calls)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        """`if year % 400:` compares with zero, though it does not say so."""
        self.generic_visit(node)
        return self._call("remainder", node) if isinstance(node.op, ast.Mod) else node

    def _call(self, function: str, *arguments: ast.expr) -> ast.expr:
        self._sites += 1
        return ast.Call(ast.Attribute(ast.Name(_RECORDER), function), [ast.Constant(self._sites), *arguments], [])
