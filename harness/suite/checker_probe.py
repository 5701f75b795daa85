"""Trying a problem's checker on empty and junk outputs, which some student's program will print."""

import re

from harness.judging.checker import check
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.model.suite import Suite
from harness.model.verdict import Verdict
from harness.support.text import excerpt
from harness.work.machine import Machine

_JUNK = b"Enter a number:\n"
_WORDS = "an output of words"
_OUTPUTS = {
    "an empty output": b"",
    _WORDS: _JUNK,
    "a huge negative number": b"-" + b"9" * 30 + b"\n",
    "bytes that are not text": b"\xff\xfe\x00\x80\n",
}


def checker_flaws(machine: Machine, rules: Rules, suite: Suite) -> list[str]:
    """Returns a warning if the checker crashes on junk, and another if it accepts junk."""
    if Role.CHECK not in rules.tools or not rules.mode.has_output:
        return []
    case = min(suite.cases, key=lambda case: case.input.size)
    texts = case.input.read(), case.answer.read()
    judgements = {name: check(machine, rules, *texts, output, case.checker_args) for name, output in _OUTPUTS.items()}
    flaws = [
        f"the checker fails on {name} for {case.name}, so a submission that prints it is JE and gets no mark: "
        + excerpt(_without_traceback(judgement.message), 300)
        for name, judgement in judgements.items()
        if judgement.verdict is Verdict.JE
    ][:1]
    if judgements[_WORDS].verdict is Verdict.AC:
        flaws.append(f"the checker accepts the output {_JUNK.decode().strip()!r} for {case.name}")
    return flaws


def _without_traceback(message: str) -> str:
    return re.sub(r"Traceback \(most recent call last\):\n(?: .*\n)*", "", message)
