"""How each kind of tool is called: built-in functions here, everything else confined."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from harness.errors import JudgeError
from harness.model.problem import BuiltinFunction, ProgramTool, Tool, UserFunction
from harness.model.verdict import ACCEPTED, Verdict, decide
from harness.programs.program import Program
from harness.running.facts import Limits
from harness.support.blob import Blob
from harness.support.builtin import import_function
from harness.support.text import excerpt
from harness.work.machine import Machine

_DRIVER = "_harness_tool_driver.py"


@dataclass(frozen=True, slots=True)
class Reply:
    value: Any = None
    failure: str | None = None
    """The exception that the function raised, with its place."""
    objection: str | None = None
    """Its message alone, if it was the kind by which a function rejects its arguments."""


def name_of(tool: Tool) -> str:
    if isinstance(tool, ProgramTool):
        return tool.program.entry
    file = tool.module.replace(".", "/") + ".py"
    return f"{file if isinstance(tool, UserFunction) and file in dict(tool.files) else tool.module}:{tool.function}"


def call_function(
    machine: Machine,
    tool: BuiltinFunction | UserFunction,
    calls: Sequence[Sequence[Any]],
    keywords: Mapping[str, Any],
    limits: Limits,
) -> list[Reply]:
    if isinstance(tool, BuiltinFunction):
        return [_call_here(tool, arguments, keywords) for arguments in calls]
    request = {"module": tool.module, "function": tool.function, "calls": calls, "keywords": dict(keywords)}
    program = Program("python", ((_DRIVER, _driver_source()), *tool.files), _DRIVER, packages=True)
    output = run_program(machine, program, name_of(tool), limits, json.dumps(request).encode())
    try:
        return [Reply(**entry) for entry, _ in zip(json.loads(output), calls, strict=True)]
    except (ValueError, TypeError) as error:
        raise JudgeError(f"{name_of(tool)} ended its process instead of returning") from error


def run_program(
    machine: Machine, program: Program, name: str, limits: Limits, stdin: bytes, args: Sequence[str] = ()
) -> bytes:
    """The output of a tool that must succeed."""
    build = machine.build(program)
    if not build.executable:
        raise JudgeError(f"{name} does not build:\n{build.messages}")
    job = build.executable.job(limits, stdin, args=tuple(args), warm=program.packages)
    run = machine.runner.run(job)
    judgement = decide(run, job.limits, lambda: ACCEPTED)
    if judgement.verdict is not Verdict.AC:
        setting = (
            ", which is `limits.tool_time` times its language's factor" if judgement.verdict is Verdict.TLE else ""
        )
        raise JudgeError(f"{name} failed: {judgement.message}{setting}\n{excerpt(run.stderr)}".strip())
    return run.stdout


def _call_here(tool: BuiltinFunction, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Reply:
    function = import_function(tool.module, tool.function)
    try:
        return Reply(function(*arguments, **keywords))
    except Exception as error:
        objection = str(error) if isinstance(error, ValueError) else None
        return Reply(failure=f"{type(error).__name__}: {error}", objection=objection)


@cache
def _driver_source() -> Blob:
    return Blob.of(Path(__file__).with_name("tool_driver.py").read_bytes())
