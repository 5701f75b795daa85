"""Runs a DMOJ problem's Python checker or interactive grader, or one of DMOJ's built-in checkers, without DMOJ.

The harness never imports this file. It adds a call of `main` and runs it confined, as: INPUT OUTPUT ANSWER CALL.
CALL is JSON that names the checker and its arguments. The result is given in the `dmoj` convention.
"""

from __future__ import annotations

import contextlib
import json
import math
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any


class CheckerResult:
    def __init__(self, passed: bool, points: float, feedback: str | None = None, extended_feedback: str | None = None):
        self.passed, self.points, self.feedback, self.extended_feedback = passed, points, feedback, extended_feedback


class WrongAnswer(BaseException):
    pass


def lines_of(text: bytes) -> list[bytes]:
    return [line for line in text.splitlines() if line]


def standard(output: bytes, answer: bytes, **_: Any) -> bool:
    given, right = ([words for line in text.splitlines() if (words := line.split())] for text in (output, answer))
    return given == right


def floats(output: bytes, answer: bytes, precision: int = 6, error_mode: str = "default", **_: Any) -> bool:
    def agree(given: bytes, right: bytes) -> bool:
        try:
            scale = {"absolute": 1, "relative": abs(float(right)), "default": max(1, abs(float(right)))}[error_mode]
            return bool(abs(float(given) - float(right)) <= scale * 10 ** -int(precision))
        except ValueError:
            return given == right

    shapes = [[len(line.split()) for line in lines_of(text)] for text in (output, answer)]
    return shapes[0] == shapes[1] and all(map(agree, output.split(), answer.split()))


def in_any_order(output: bytes, answer: bytes, split_on: str = "lines", **_: Any) -> bool:
    given, right = ({"lines": lines_of(text), "whitespace": text.split()}[split_on] for text in (output, answer))
    return sorted(map(bytes.split, given)) == sorted(map(bytes.split, right))


def easy(output: bytes, answer: bytes, **_: Any) -> bool:
    return sorted(b"".join(output.lower().split())) == sorted(b"".join(answer.lower().split()))


def rstripped(output: bytes, answer: bytes, filter_new_line: bool = False, **_: Any) -> bool:
    given, right = (lines_of(text) if filter_new_line else re.split(b"[\r\n]", text) for text in (output, answer))
    return list(map(bytes.rstrip, given)) == list(map(bytes.rstrip, right))


def linecount(output: bytes, answer: bytes, point_value: float = 1, **_: Any) -> bool | CheckerResult:
    given, right = ([line.strip() for line in lines_of(text)] for text in (output, answer))
    if len(given) > len(right) or not right:
        return given == right
    equal = sum(map(bytes.__eq__, given, right))
    return CheckerResult(equal == len(right), point_value * equal / len(right))


def linematches(output: bytes, answer: bytes, point_value: float = 1, **args: Any) -> bool | CheckerResult:
    given, right, weights = lines_of(output), lines_of(answer), args.get("point_distribution", [1])
    if len(weights) != len(right):
        raise ValueError("point_distribution must have one number for each line of the answer")
    if len(given) != len(right) and args.get("filler_lines_required", True):
        return False
    earned = sum(weights[index] for index, line in enumerate(given[: len(right)]) if line == right[index])
    return CheckerResult(earned > 0, point_value * earned / sum(weights))


BUILT_IN: dict[str, Callable[..., Any]] = {
    "standard": standard,
    "identical": lambda output, answer, **_: output == answer,
    "floats": floats,
    "floatsabs": partial(floats, error_mode="absolute"),
    "floatsrel": partial(floats, error_mode="relative"),
    "sorted": in_any_order,
    "unordered": partial(in_any_order, split_on="whitespace"),
    "easy": easy,
    "rstripped": rstripped,
    "linecount": linecount,
    "linematches": linematches,
}


class Interactor:
    """The submission, as a grader talks to it."""

    def __init__(self) -> None:
        self._stream = sys.stdout
        self._rest = b""

    def read(self) -> bytes:
        return self._unless_ended(sys.stdin.buffer.read())

    def readln(self, strip_newline: bool = True) -> bytes:
        line = self._unless_ended(sys.stdin.buffer.readline())
        return line.rstrip() if strip_newline else line

    def readtoken(self, delim: bytes | None = None) -> bytes:
        token, self._rest, *_ = [*(self._rest or self.readln()).split(delim, 1), b"", b""]
        return token

    def readint(self, lo: float = -math.inf, hi: float = math.inf, delim: bytes | None = None) -> Any:
        return self._number(int, lo, hi, delim)

    def readfloat(self, lo: float = -math.inf, hi: float = math.inf, delim: bytes | None = None) -> Any:
        return self._number(float, lo, hi, delim)

    def write(self, value: object) -> None:
        print(value, end="", file=self._stream, flush=True)

    def writeln(self, value: object) -> None:
        self.write(f"{value}\n")

    def close(self) -> None:
        """Does nothing: the submission sees the end of its input when the grader returns."""

    def _number(self, kind: type, lo: float, hi: float, delim: bytes | None) -> Any:
        token = self.readtoken(delim)
        with contextlib.suppress(ValueError):
            if lo <= kind(token) <= hi:
                return kind(token)
        raise WrongAnswer(f"expected a number from {lo} to {hi}, got {token[:20]!r}")

    def _unless_ended(self, data: bytes) -> bytes:
        if not data:
            raise OSError("the submission's output ended")
        return data


def provide_dmoj() -> None:
    """Makes the parts of the `dmoj` package that problems commonly import."""
    contents: dict[str, dict[str, Any]] = {
        "dmoj.error": {"InternalError": RuntimeError},
        "dmoj.result": {"CheckerResult": CheckerResult, "Result": SimpleNamespace},
        "dmoj.graders.interactive": {"InteractiveGrader": object, "Interactor": Interactor, "WrongAnswer": WrongAnswer},
        "dmoj.utils.unicode": {
            "utf8bytes": lambda text: text.encode() if isinstance(text, str) else text,
            "utf8text": lambda text, errors="strict": text.decode(errors=errors) if isinstance(text, bytes) else text,
        },
        **{f"dmoj.checkers.{name}": {"check": check} for name, check in BUILT_IN.items()},
    }
    for name, members in contents.items():
        while name:
            module = sys.modules.setdefault(name, ModuleType(name))
            vars(module).update(members, __path__=[])
            name, _, last = name.rpartition(".")
            members = {last: module}


def ask(call: dict[str, Any], sources: dict[str, str], points: float) -> Any:
    input, answer = Path(sys.argv[1]).read_bytes(), Path(sys.argv[3]).read_bytes()
    case = SimpleNamespace(points=points, input_data=lambda: input, output_data=lambda: answer)
    name, interactor = call.get("grader") or call["checker"], Interactor()
    module = ModuleType("problem_module")
    with contextlib.redirect_stdout(sys.stderr):
        exec(compile(sources.get(name, ""), name, "exec", dont_inherit=True), vars(module))
        if "grader" in call:
            try:
                return module.Grader.__new__(module.Grader).interact(case, interactor)
            except (WrongAnswer, OSError) as rejection:
                return CheckerResult(False, 0, str(rejection))
        check = module.check if name in sources else BUILT_IN[name]
        # A module may name these as parameters. One that reads them is refused when the problem is loaded.
        unknown = dict.fromkeys(("submission_source", "submission_language", "execution_time", "problem_id", "result"))
        facts = {"judge_input": input, "point_value": points, "case": case, **unknown, **call["args"]}
        try:
            return check(Path(sys.argv[2]).read_bytes(), answer, **facts)
        except UnicodeDecodeError:
            return CheckerResult(False, 0, "the output is not UTF-8")


def main(sources: dict[str, str]) -> None:
    provide_dmoj()
    call = json.loads(sys.argv[-1])
    points = call.get("point_value") or 1
    result = ask(call, sources, points)
    if not isinstance(result, CheckerResult):
        result = CheckerResult(bool(result), points if result else 0)
    share = min(max(result.points / points, 0), 1) if call.get("point_value") != 0 else float(result.passed)
    is_partial = share < 1 if result.passed else share > 0 and not call.get("ends_batch")
    sys.stderr.write(f"\npartial {share * 1e9:.0f}/1000000000\n" if is_partial else "")
    sys.stderr.write(result.feedback or result.extended_feedback or "")
    sys.exit((7 if is_partial else 0) if result.passed else 1)
