"""Turning a list of rules about system calls into a seccomp filter. The first rule that matches decides."""

import errno
import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

ALLOW = 0x7FFF0000
ASK_LAUNCHER = 0x7FC00000
ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
INSTRUCTION = struct.Struct("=HBBI")

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16


def fail(error: int) -> int:
    """Returns the action that fails a call. It never kills, as runtimes try forbidden calls and carry on."""
    return 0x00050000 | error


@dataclass(frozen=True, slots=True)
class Test:
    """A condition on half of a system call's argument. The low half is all that the kernel reads of an `int`."""

    argument: int
    value: int
    mask: int = 0xFFFFFFFF
    high_half: bool = False
    at_least: bool = False


@dataclass(frozen=True, slots=True)
class Rule:
    """What to do with a system call whose arguments pass all the tests."""

    call: str
    action: int
    tests: tuple[Test, ...] = ()


def assemble(rules: Iterable[Rule], otherwise: int, numbers: Mapping[str, int], machine: str) -> bytes:
    """Returns the filter's instructions. `numbers` leaves out the calls that this architecture lacks."""
    code = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 1, 0, ARCHITECTURES[machine]),
        (_RETURN, 0, 0, fail(errno.ENOSYS)),
        (_LOAD, 0, 0, _NUMBER),
    ]
    for rule in rules:
        if rule.call in numbers:
            body = [(_RETURN, 0, 0, rule.action)]
            for test in reversed(rule.tests):
                body = [
                    (_LOAD, 0, 0, _ARGUMENTS + 8 * test.argument + 4 * test.high_half),
                    (_AND, 0, 0, test.mask),
                    (_IF_AT_LEAST if test.at_least else _IF_EQUAL, 0, len(body), test.value),
                    *body,
                ]
            if rule.tests:
                body.append((_LOAD, 0, 0, _NUMBER))
            code += [(_IF_EQUAL, 0, len(body), numbers[rule.call]), *body]
    code.append((_RETURN, 0, 0, otherwise))
    return b"".join(INSTRUCTION.pack(*instruction) for instruction in code)
