"""How a judge calls a program, translated into how the problem's tool expects to be called."""

from dataclasses import dataclass
from typing import Literal

from harness.model.problem import Convention

ExportedRole = Literal["validate", "check", "interact", "solve"]
Caller = Literal["kattis", "testlib", "dmoj", "hustoj"]
"""`dmoj` is testlib's convention with partial credit as a fraction; `hustoj` puts the answer before the output."""
Argument = str | int
"""A text, or the judge's argument at that position."""

NOUNS = {"validate": "validator", "check": "checker", "interact": "interactor", "solve": "solver"}
_FEEDBACK = "feedback/"


@dataclass(frozen=True, slots=True)
class Call:
    """The adapters in resources/ read these fields."""

    role: ExportedRole
    caller: Caller
    convention: Convention
    arguments: tuple[Argument, ...]
    stdin: int | None
    """The position of the judge's argument whose file the tool reads on stdin."""
    multiplier: bool
    """Partial credit goes to a kattis caller as score_multiplier.txt."""


def translate(
    role: ExportedRole, caller: Caller, convention: Convention, args: tuple[str, ...], multiplier: bool
) -> Call:
    input, output, answer = _files_given(role, caller)
    arguments: tuple[Argument, ...]
    if role in ("validate", "solve"):
        arguments = args
    elif convention == "kattis":
        arguments = (input, answer, 3 if caller == "kattis" else _FEEDBACK, *args)
    elif convention == "testlib" and role == "check":
        arguments = (*args, input, output, answer)
    else:
        arguments = (input, output, answer, *args)
    stdin = output if role == "check" and convention == "kattis" and isinstance(output, int) else None
    return Call(role, caller, convention, arguments, stdin, multiplier)


def _files_given(role: ExportedRole, caller: Caller) -> tuple[Argument, Argument, Argument]:
    if caller == "kattis":
        return 1, "/dev/stdin" if role == "check" else "/dev/null", 2
    return (1, 3, 2) if caller == "hustoj" else (1, 2, 3)
