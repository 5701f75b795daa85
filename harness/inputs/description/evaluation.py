"""Evaluates expressions.

A `scope` is one mapping that merges the current `Pass` of every enclosing block, and their positions.
"""

from __future__ import annotations

import decimal
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from .compiler import Compiler, has_decimals
from .errors import NoValues, Undefined
from .expressions import Call, Expression
from .functions import EXACT

Scope = Mapping[str, Any]
Place = tuple[str, dict[str, int]]
"""Where one value lies: its field's name, and its offset (from 0) in each block or array on the way, by key."""


def _function(compiler: Compiler, source: str, expressions: Sequence[Expression]) -> Callable[[Scope], Any]:
    compiler.globals.update(Undefined=Undefined, exactly=lambda: decimal.localcontext(EXACT))
    caches = "".join(f" {cache} = []\n" for cache in compiler.caches.get(0, []))
    exactly = "with exactly(): " if any(map(has_decimals, expressions)) else ""
    function: Callable[[Scope], Any] = compiler.define(
        f"def run(scope):\n{caches}"
        f" try:\n  {exactly}return {source}\n"
        " except Undefined:\n  raise\n"
        " except ZeroDivisionError:\n  raise Undefined('division by zero') from None\n"
        " except (ArithmeticError, TypeError):\n  raise Undefined('the arithmetic has no exact result') from None\n"
    )
    return function


@lru_cache(maxsize=1024)
def evaluator(expression: Expression) -> Callable[[Scope], Any]:
    """Returns a fast function from a scope to the expression's one value. It may raise `Undefined`."""
    compiler = Compiler()
    return _function(compiler, compiler.single(expression), [expression])


@lru_cache(maxsize=1024)
def checker(expression: Expression) -> Callable[[Scope], bool]:
    """Returns a fast function that says whether a condition holds in a scope, for all its values."""
    compiler = Compiler()
    test = _function(compiler, compiler.condition(expression), [expression])

    def check(scope: Scope) -> bool:
        try:
            return bool(test(scope))
        except Undefined as error:
            return isinstance(error, NoValues)

    return check


@lru_cache(maxsize=1024)
def _lister(expression: Expression) -> Callable[[Scope], Any]:
    compiler = Compiler()
    return _function(compiler, f"list({compiler.values(expression, [expression])})", [expression])


def evaluate(expression: Expression, scope: Scope) -> Any:
    """Returns the expression's one value, or raises `Undefined`."""
    return evaluator(expression)(scope)


def holds(expression: Expression, scope: Scope) -> bool:
    """Returns whether a condition holds for all its values."""
    return checker(expression)(scope)


def each(expression: Expression, scope: Scope) -> list[Any]:
    """Returns all the values of an expression in the order of the input, or raises `Undefined`."""
    values: list[Any] = _lister(expression)(scope)
    return values


def arguments_of(call: Call, scope: Scope) -> list[Any]:
    """Returns what a gathering function is called with."""
    compiler = Compiler()
    return list(_function(compiler, f"[{compiler.arguments(call)}]", [call])(scope))


def trace(shown: Sequence[Expression], beside: Sequence[Expression], scope: Scope) -> Iterator[tuple[Any, ...]]:
    """Yields, for each step of a walk through `beside`, its `Place` and then the values of `shown`."""
    compiler = Compiler()
    generators = [
        f"(({walk.place}, {''.join(compiler.value(one, walk.bound) + ', ' for one in shown)}) {walk.clauses})"
        for walk in compiler.walks(beside, placed=True)
    ]
    steps: Iterator[tuple[Any, ...]] = _function(compiler, f"chain({', '.join(generators)})", [])(scope)
    return steps
