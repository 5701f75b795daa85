"""A problem's tools by role, whatever kind each one is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from harness.errors import InputError, JudgeError
from harness.judging.calling import Reply, call_function, name_of, run_program
from harness.judging.conventions import own_args, validator_rejection
from harness.model.problem import BuiltinFunction, Family, ProgramTool, Rules, Tool, UserFunction
from harness.model.roles import RETURNS
from harness.support.text import as_bytes, as_text, excerpt
from harness.work.machine import Machine


class Tools:
    def __init__(self, rules: Rules, machine: Machine) -> None:
        self.rules = rules
        self.machine = machine

    def has(self, role: str) -> bool:
        return bool(self.rules.validators) if role == "validate" else role in self.rules.tools

    def require(self, role: str, purpose: str) -> None:
        if not self.has(role):
            other_way = ", or put a solution in solutions/accepted/" if role == "solve" else ""
            raise InputError(
                f"{purpose} needs the tool `{role}`, which {self.rules.problem} lacks: "
                f"name one under `tools` in its problem.yaml{other_way}"
            )

    def call(self, role: str, *arguments: Any) -> Any:
        """The parameters are added as the last argument."""
        return self.call_each(role, [arguments])[0]

    def call_each(self, role: str, calls: Sequence[Sequence[Any]]) -> list[Any]:
        """Many calls for the price of one launch."""
        tool = self.rules.tools[role]
        if isinstance(tool, ProgramTool):
            return [self._run(tool, text) for (text,) in calls]
        return [_value(tool, reply, RETURNS[role]) for reply in self._replies(tool, calls)]

    def rejection(self, text: str) -> str | None:
        """Why the input is illegal, or None. Without a validator nothing is rejected."""
        return self.rejections([text])[0]

    def rejections(self, texts: Sequence[str]) -> list[str | None]:
        found: list[str | None] = [None] * len(texts)
        for tool in self.rules.validators:
            found = [earlier or new for earlier, new in zip(found, self._rejections(tool, texts), strict=True)]
        return found

    def parameter_objection(self) -> str | None:
        tool = self.rules.tools.get("check_parameters")
        if tool is None or isinstance(tool, ProgramTool):
            return None
        return _objection(tool, self._replies(tool, [()])[0])

    def solve(self, text: str, fast: bool = False) -> str:
        """`fast` falls back on the plain solver where there is no other."""
        role = "fast_solve" if fast and self.has("fast_solve") else "solve"
        self.require(role, "answering a case")
        answer: str = self.call(role, text)
        return answer if answer.endswith("\n") or not answer else answer + "\n"

    def is_too_large_for_reference(self, text: str) -> bool:
        return self.too_large_for_reference([text])[0]

    def too_large_for_reference(self, texts: Sequence[str]) -> list[bool]:
        limit = self.rules.reference_effort_limit
        if limit is None or not self.has("effort") or not self.has("fast_solve"):
            return [False] * len(texts)
        return [effort > limit for effort in self.call_each("effort", [(text,) for text in texts])]

    def split(self, text: str) -> list[str]:
        return list(self.call("split", text)) if self.has("split") else [text]

    def try_split(self, text: str) -> list[str] | str:
        """For text that may be malformed: its cases, or why it cannot be split."""
        tool = self.rules.tools.get("split")
        if tool is None or isinstance(tool, ProgramTool):
            return [text]
        (reply,) = self._replies(tool, [(text,)])
        return reply.objection or reply.failure or list(_value(tool, reply, RETURNS["split"]))

    def join(self, texts: Sequence[str]) -> str:
        return str(self.call("join", list(texts))) if self.has("join") else "".join(texts)

    def generate(self, family: Family, seed: int) -> str | None:
        tool = family.generator
        if isinstance(tool, ProgramTool):
            return self._run(tool, "", *(f"{name}={value}" for name, value in family.args.items()), str(seed))
        text: str | None = _value(tool, self._replies(tool, [(seed,)], family.args)[0], str | None)
        return text

    def _rejections(self, tool: Tool, texts: Sequence[str]) -> list[str | None]:
        if isinstance(tool, ProgramTool):
            filled = replace(tool, args=own_args(tool, self.rules))
            return [validator_rejection(self.machine, filled, as_bytes(text), self.rules.tool_limits) for text in texts]
        return [_objection(tool, reply) for reply in self._replies(tool, [(text,) for text in texts])]

    def _replies(
        self,
        tool: BuiltinFunction | UserFunction,
        calls: Sequence[Sequence[Any]],
        keywords: Mapping[str, Any] | None = None,
    ) -> list[Reply]:
        with_parameters = [(*arguments, self.rules.parameters) for arguments in calls]
        return call_function(self.machine, tool, with_parameters, keywords or {}, self.rules.tool_limits)

    def _run(self, tool: ProgramTool, stdin: str, *more_args: str) -> str:
        args = (*own_args(tool, self.rules), *more_args)
        limits = self.rules.tool_limits
        return as_text(run_program(self.machine, tool.program, name_of(tool), limits, as_bytes(stdin), args))


def _objection(tool: BuiltinFunction | UserFunction, reply: Reply) -> str | None:
    if reply.objection is not None:
        return reply.objection or f"{name_of(tool)} raised ValueError"
    return f"{name_of(tool)} returned False" if _value(tool, reply, bool | None) is False else None


def _value(tool: BuiltinFunction | UserFunction, reply: Reply, kind: Any) -> Any:
    if reply.failure is not None:
        raise JudgeError(f"{name_of(tool)} failed: {excerpt(reply.failure)}")
    if isinstance(tool, UserFunction):
        try:
            _adapter(kind).validate_python(reply.value, strict=True)
        except ValidationError as error:
            complaint = error.errors()[0]["msg"].replace("Input", "it")
            raise JudgeError(f"{name_of(tool)} returned {excerpt(repr(reply.value), 80)}, but {complaint}") from error
    return reply.value


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
