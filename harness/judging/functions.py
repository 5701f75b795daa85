"""Judging a Python function. An input has one call's arguments on each line, and an output one result on each."""

import ast
import math
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from harness.errors import JudgeError
from harness.judging.compare import within_tolerance
from harness.model.problem import Comparison
from harness.model.verdict import ACCEPTED, Judgement, Verdict
from harness.programs.program import Program
from harness.running.facts import Run
from harness.support.blob import Blob
from harness.support.text import printable

DEFAULT_TOLERANCE = 1e-9
"""For floats, where the problem states none: two right functions may add in different orders."""
_DRIVER = "_harness_function_driver.py"
_FAILURE = b"\n!"
"""Starts the line on which the driver says why it gave up."""
_BAD_INPUT = b"\n?"
_SHOWN = 200
_LONGEST_PARSED = 4 << 20
_UNREADABLE = object()


@lru_cache(maxsize=128)
def with_driver(program: Program) -> Program:
    """Returns the program with function_driver.py as its entry."""
    driver = Blob.of(Path(__file__).with_name("function_driver.py").read_bytes())
    return replace(program, files=tuple(sorted((*program.files, (_DRIVER, driver)))), entry=_DRIVER)


def calls_in(input: bytes) -> list[bytes]:
    """Returns each call's arguments. An empty input is one call without any."""
    return [line.strip() for line in input.split(b"\n") if line.strip()] or [b""]


def describe_crash(function: str, input: bytes, run: Run) -> str:
    """Returns what the driver said of a failed run, such as `median([]) raised IndexError`, or an empty text."""
    if not run.exit_code:
        return ""
    if (b"\n" + run.stdout).startswith(_BAD_INPUT) and (bad := [c for c in calls_in(input) if not _is_call(c)]):
        raise JudgeError(f"the input line {_shown(bad[0])} is not the arguments of {function} as Python literals")
    results, _, reason = (b"\n" + run.stdout).partition(_FAILURE)
    calls = calls_in(input)[results.count(b"\n") :]
    if reason.startswith(b"raised") and calls:
        return f"{function}({_shown(calls[0])}) {_shown(reason)}"
    return _shown(reason)


def compare_results(function: str, input: bytes, answer: bytes, output: bytes, comparison: Comparison) -> Judgement:
    """Returns AC, or WA with the first call whose result is wrong."""
    wrong = first_wrong_call(input, answer, output, comparison)
    if wrong is None:
        return ACCEPTED
    _, call, wanted, given = wrong
    outcome = f"gave {_shown(given)}" if given else "never returned"
    return Judgement(Verdict.WA, message=f"{function}({_shown(call)}) {outcome}, expected {_shown(wanted)}")


def first_wrong_call(
    input: bytes, answer: bytes, output: bytes, comparison: Comparison
) -> tuple[int, bytes, bytes, bytes] | None:
    """Returns the index, arguments, expected result and given result of the first call that went wrong, or None."""
    if answer == output:
        return None
    if comparison.absolute_tolerance is None and comparison.relative_tolerance is None:
        comparison = replace(
            comparison, absolute_tolerance=DEFAULT_TOLERANCE**1.5, relative_tolerance=DEFAULT_TOLERANCE
        )
    calls, expected, actual = calls_in(input), calls_in(answer), calls_in(output)
    if len(calls) != len(expected):
        raise JudgeError(f"the input has {len(calls)} calls, but the answer has {len(expected)} lines of results")
    for index, (call, wanted, given) in enumerate(zip_longest(calls, expected, actual[: len(calls)], fillvalue=b"")):
        if wanted == given:
            continue
        if (value := _value_of(wanted)) is _UNREADABLE and b"<" not in wanted and len(wanted) < _SHOWN:
            raise JudgeError(f"the answer {_shown(wanted)} is not a Python literal; a text needs its quotes")
        if value is _UNREADABLE or not _same(value, _value_of(given), comparison):
            return index, call, wanted, given
    return None


def _same(wanted: Any, given: Any, comparison: Comparison) -> bool:
    """Compares as `==` does, except that floats get the tolerance and True is not 1."""
    if {type(wanted), type(given)} in ({float}, {int, float}):
        if wanted == given or all(isinstance(number, float) and math.isnan(number) for number in (wanted, given)):
            return True
        if comparison.relative_tolerance is DEFAULT_TOLERANCE and type(wanted) is int and round(given, 0) != wanted:
            return False  # A large whole number that lost its last digits in a float.
        return within_tolerance(repr(wanted).encode(), repr(given).encode(), comparison)
    if type(wanted) is not type(given):
        return False
    if isinstance(wanted, list | tuple):
        return len(wanted) == len(given) and all(_same(a, b, comparison) for a, b in zip(wanted, given, strict=True))
    if isinstance(wanted, dict):
        keys = _same(set(wanted), set(given), comparison)
        return keys and all(_same(wanted[key], given[key], comparison) for key in wanted)
    if isinstance(wanted, set):
        equals = {each: each for each in given}
        return bool(wanted == given) and all(_same(each, equals[each], comparison) for each in wanted)
    if isinstance(wanted, str) and not comparison.case_sensitive:
        return bool(wanted.casefold() == given.casefold())
    return bool(wanted == given)


class _SpecialFloats(ast.NodeTransformer):
    """Lets `inf` and `nan`, as Python prints them, stand in a literal."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(float(node.id)) if node.id in ("inf", "nan") else node


def _value_of(literal: bytes) -> Any:
    if len(literal) > _LONGEST_PARSED:
        return _UNREADABLE
    try:
        tree = ast.parse(literal, mode="eval")
        return ast.literal_eval(_SpecialFloats().visit(tree) if b"inf" in literal or b"nan" in literal else tree)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return _UNREADABLE


def _is_call(line: bytes) -> bool:
    # The driver is a script for another interpreter, but its reader of arguments runs nothing.
    from harness.judging.function_driver import arguments_of

    try:
        arguments_of(line.decode(errors="replace"))
    except ValueError:
        return False
    return True


def _shown(text: bytes) -> str:
    cut = text.strip()[: 4 * _SHOWN].decode(errors="replace")
    return printable(cut[:_SHOWN], one_line=True) + "..." * (len(cut) > _SHOWN)
