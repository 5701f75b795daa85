"""Small problems whose checker or interactor is a few lines of Python."""

from harness.judging.calling import ProgramTool
from harness.model.problem import TOOL_LIMITS, Rules
from harness.programs.program import Program
from harness.running.facts import Limits
from harness.support.blob import Blob

LIMITS = Limits(time_seconds=2, memory_mib=256, output_mib=1)


def program(source, language="python", name="tool.py"):
    return Program(language, ((name, Blob.of(source.encode())),), name)


def tool(source, convention, **more):
    return ProgramTool(program("import os, sys, time\n" + source), convention, **more)


def rules(further_checkers=(), tool_limits=TOOL_LIMITS, **tools):
    return Rules("test", LIMITS, tools=tools, further_checkers=further_checkers, tool_limits=tool_limits)
