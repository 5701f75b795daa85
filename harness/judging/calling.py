"""The kinds of tool, and how each is called. Our own functions run in this process; users' code runs confined."""

import json
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from harness.errors import JudgeError
from harness.judging.conventions import (
    ANSWER,
    FEEDBACK,
    INPUT,
    OUTPUT,
    read_judgement,
    read_rejection,
    source_arguments,
)
from harness.judging.other_conventions import OTHER_CONVENTIONS
from harness.model.problem import Convention, Host, Points, Rules, Tool
from harness.model.verdict import ACCEPTED, Judgement, Verdict, decide
from harness.programs.program import Files, Program
from harness.running.facts import Job, Limits
from harness.support.blob import Blob
from harness.support.builtin import import_function
from harness.support.text import as_bytes, as_text, excerpt, fill_in

T = TypeVar("T")
Calls = Sequence[Sequence[Any]]

MOST_ITEMS_YIELDED = 20_000
_FIRST_PAGE = 32
_DRIVER = "_harness_tool_driver.py"


@dataclass(frozen=True, slots=True)
class Reply:
    """What one call of a function returned or raised."""

    value: Any = None
    failure: str | None = None
    """The exception that the function raised, with its place."""
    objection: str | None = None
    """Its message alone, if it was the kind by which a function rejects its arguments."""


class FunctionTool(Tool):
    """A Python function, which gets the problem's parameters after its other arguments."""

    @abstractmethod
    def replies(self, host: Host, rules: Rules, calls: Calls, keywords: Mapping[str, Any]) -> list[Reply]:
        """Calls the function once for each list of arguments."""

    def call(self, host: Host, rules: Rules, calls: Calls, returns: type[T]) -> list[T]:
        return [cast(T, self.value_of(reply, returns)) for reply in self.replies(host, rules, calls, {})]

    def rejections(self, host: Host, rules: Rules, calls: Calls) -> list[str | None]:
        return [self._rejection(reply) for reply in self.replies(host, rules, calls, {})]

    def generate(self, host: Host, rules: Rules, seed: int, args: Mapping[str, Any], fresh: bool) -> str | None:
        text: str | None = self.value_of(self.replies(host, rules, [(seed,)], args)[0], str | None)
        return text

    def check(
        self, host: Host, rules: Rules, input: bytes, answer: bytes, output: bytes, args: tuple[str, ...]
    ) -> Judgement:
        texts = [data.decode(errors="surrogateescape") for data in (input, answer, output)]
        match reply := self.call(host, rules, [texts], object)[0]:
            case True:
                return ACCEPTED
            case False:
                return Judgement(Verdict.WA, message="the checker rejected the output")
            case ["AC" | "WA" as verdict, int() | float() as fraction, str(message)] if 0 <= fraction <= 1:
                return Judgement(Verdict(verdict), float(fraction), excerpt(message))
        raise JudgeError(
            f"the checker returned {excerpt(repr(reply), 200)}; "
            'it must return True, False or ("AC" or "WA", a fraction from 0 to 1, a message)'
        )

    def texts(self, host: Host, rules: Rules, arguments: Sequence[Any]) -> Iterable[str]:
        """Returns the texts that one call yields. Few are made ahead, since the caller often wants only the first."""
        return self.call(host, rules, [arguments], list[str])[0]

    def value_of(self, reply: Reply, returns: Any) -> Any:
        """Returns the reply's value, which must have the type `returns`."""
        if reply.failure is not None:
            raise JudgeError(f"{self.name} failed: {excerpt(reply.failure)}")
        if not self.in_process:
            try:
                _adapter(returns).validate_python(reply.value, strict=True)
            except ValidationError as error:
                complaint = error.errors()[0]["msg"].replace("Input", "it")
                raise JudgeError(f"{self.name} returned {excerpt(repr(reply.value), 80)}, but {complaint}") from error
        return reply.value

    def _rejection(self, reply: Reply) -> str | None:
        if reply.objection is not None:
            return reply.objection or f"{self.name} raised ValueError"
        return f"{self.name} returned False" if self.value_of(reply, bool | None) is False else None


class InProcessTool(FunctionTool):
    """A function of our own. A subclass is a frozen dataclass that supplies `name` and `load`."""

    in_process: ClassVar[bool] = True

    @abstractmethod
    def load(self) -> Callable[..., Any]:
        """Returns the function. It rejects its arguments by raising ValueError."""

    def replies(self, host: Host, rules: Rules, calls: Calls, keywords: Mapping[str, Any]) -> list[Reply]:
        function, replies = self.load(), []
        for arguments in calls:
            try:
                replies.append(Reply(function(*arguments, rules.parameters, **keywords)))
            except Exception as error:
                objection = str(error) if isinstance(error, ValueError) else None
                replies.append(Reply(failure=f"{type(error).__name__}: {error}", objection=objection))
        return replies


@dataclass(frozen=True)
class BuiltinFunction(InProcessTool):
    """A function of an installed built-in problem."""

    module: str
    function: str

    @property
    def name(self) -> str:
        return f"{self.module}:{self.function}"

    def load(self) -> Callable[..., Any]:
        return import_function(self.module, self.function)


@dataclass(frozen=True)
class UserFunction(FunctionTool):
    """A function in a user's Python files, called by tool_driver.py in a confined interpreter."""

    module: str
    function: str
    files: Files
    """The problem's files that it imports or may open. `module` is looked for here first."""

    @property
    def name(self) -> str:
        file = self.module.replace(".", "/") + ".py"
        return f"{file if file in dict(self.files) else self.module}:{self.function}"

    @property
    def sources(self) -> Files:
        return self.files

    def replies(self, host: Host, rules: Rules, calls: Calls, keywords: Mapping[str, Any]) -> list[Reply]:
        return self._replies(host, rules, calls, keywords, MOST_ITEMS_YIELDED, fresh=False)

    def generate(self, host: Host, rules: Rules, seed: int, args: Mapping[str, Any], fresh: bool) -> str | None:
        (reply,) = self._replies(host, rules, [(seed,)], args, MOST_ITEMS_YIELDED, fresh)
        text: str | None = self.value_of(reply, str | None)
        return text

    def texts(self, host: Host, rules: Rules, arguments: Sequence[Any]) -> Iterable[str]:
        def first(count: int) -> list[str]:
            texts: list[str] = self.value_of(self._replies(host, rules, [arguments], {}, count, False)[0], list[str])
            return texts

        def in_pages(texts: list[str], count: int) -> Iterator[str]:
            yield from texts
            while len(texts) == count < MOST_ITEMS_YIELDED:
                done, count = count, min(8 * count, MOST_ITEMS_YIELDED)
                yield from (texts := first(count))[done:]

        return in_pages(first(_FIRST_PAGE), _FIRST_PAGE)

    @cached_property
    def _program(self) -> Program:
        return Program("python", ((_DRIVER, _driver_source()), *self.files), _DRIVER, packages=True)

    def _replies(
        self, host: Host, rules: Rules, calls: Calls, keywords: Mapping[str, Any], most_items: int, fresh: bool
    ) -> list[Reply]:
        """Asks an interpreter that is kept alive. If anything goes wrong there, a fresh process has the last word."""
        calls = [(*arguments, rules.parameters) for arguments in calls]
        request = {"function": self.function, "calls": calls, "keywords": dict(keywords), "most_items": most_items}
        line = json.dumps(request).encode() + b"\n"
        if not fresh and (executable := host.build(self._program).executable):
            served = host.runner.ask(executable.job(rules.tool_limits, args=(self.module, "--serve")), line)
            replies = _read_replies(served or b"", len(calls))
            if replies is not None and all(reply.failure is None or reply.objection is not None for reply in replies):
                return replies
        output = run_program(host, self._program, self.name, rules.tool_limits, line, (self.module,))
        if (replies := _read_replies(output, len(calls))) is None:
            raise JudgeError(f"{self.name} ended its process instead of returning")
        return replies


@dataclass(frozen=True)
class ProgramTool(Tool):
    """A program in any supported language, launched once for each call."""

    program: Program
    convention: Convention = "plain"
    args: tuple[str, ...] = ()
    points: Points = "either"
    files: Files = ()
    """Put in its working folder when it validates or judges, without being part of its build."""

    @property
    def name(self) -> str:
        return self.program.entry

    @property
    def language(self) -> str:
        return self.program.language

    @property
    def sources(self) -> Files:
        return self.program.files

    def own_args(self, rules: Rules) -> tuple[str, ...]:
        return tuple(fill_in(arg, rules.parameters) for arg in self.args)

    def call(self, host: Host, rules: Rules, calls: Calls, returns: type[T]) -> list[T]:
        # The loader gives a program only the roles that turn one text into another.
        return [cast(T, self._run(host, rules, text)) for (text,) in calls]

    def rejections(self, host: Host, rules: Rules, calls: Calls) -> list[str | None]:
        found = []
        for (text,) in calls:
            job = self.job(host, "input validator", rules.tool_limits, stdin=as_bytes(text), args=self.own_args(rules))
            found.append(read_rejection(self.program, self.convention, host.runner.run(job), job.limits))
        return found

    def generate(self, host: Host, rules: Rules, seed: int, args: Mapping[str, Any], fresh: bool) -> str | None:
        return self._run(host, rules, "", *(f"{name}={value}" for name, value in args.items()), str(seed))

    def check(
        self, host: Host, rules: Rules, input: bytes, answer: bytes, output: bytes, args: tuple[str, ...]
    ) -> Judgement:
        limits, args = rules.tool_limits, (*self.own_args(rules), *args)
        files = {INPUT: input, ANSWER: answer}
        if self.convention == "kattis":
            args = (INPUT, ANSWER, FEEDBACK, *args)
            job = self.job(host, "checker", limits, stdin=output, args=args, files=files, outputs=(FEEDBACK,))
        elif other := OTHER_CONVENTIONS.get(self.convention):
            args, files = args if self.args else (*other.command, *args), other.placed(files | {OUTPUT: output})
            job = self.job(host, "checker", limits, args=args, files=files, outputs=(FEEDBACK,))
        else:
            # testlib takes options such as --group before the files, and a fourth file name as a report to write.
            paths = (INPUT, OUTPUT, ANSWER)
            args = (*args, *paths) if self.convention == "testlib" else (*paths, *args)
            job = self.job(host, "checker", limits, args=args, files=files | {OUTPUT: output})
        return read_judgement(self.program, self.convention, "checker", host.runner.run(job), job.limits, self.points)

    def check_source(self, host: Host, limits: Limits, program: Program) -> Judgement:
        """Calls it as a static validator, with a submission's files in its working folder."""
        files = {
            name: blob.read() for name, blob in (*program.data, *program.files) if not f"{name}/".startswith(FEEDBACK)
        }
        args = (*source_arguments(program), FEEDBACK, *self.args)
        job = self.job(host, "static validator", limits, args=args, files=files, outputs=(FEEDBACK,))
        return read_judgement(self.program, "kattis", "static validator", host.runner.run(job), job.limits)

    def job(
        self,
        host: Host,
        noun: str,
        limits: Limits,
        *,
        stdin: bytes = b"",
        args: tuple[str, ...] = (),
        files: Mapping[str, bytes] | None = None,
        outputs: tuple[str, ...] = (),
    ) -> Job:
        """Builds it, and returns one run of it as a validator, checker or interactor."""
        built = host.build(self.program)
        if built.executable is None:
            raise JudgeError(f"the {noun} {self.name} does not build:\n{excerpt(built.messages)}")
        # A language's time factor would only make the wait for a hung tool longer.
        limits = replace(limits, time_seconds=limits.time_seconds / built.executable.language.time_factor)
        files = {**{name: blob.read() for name, blob in self.files}, **(files or {})}
        job = built.executable.job(limits, stdin, args=args, files=files, outputs=outputs)
        # A feedback folder is the tool's own, and some make a temporary file there.
        return replace(job, command=replace(job.command, removes_files=True)) if FEEDBACK in outputs else job

    def _run(self, host: Host, rules: Rules, stdin: str, *more_args: str) -> str:
        args = (*self.own_args(rules), *more_args)
        return as_text(run_program(host, self.program, self.name, rules.tool_limits, as_bytes(stdin), args))


def run_program(
    host: Host, program: Program, name: str, limits: Limits, stdin: bytes, args: Sequence[str] = (), warm: bool = False
) -> bytes:
    """Returns the output of a program that must succeed."""
    build = host.build(program)
    if not build.executable:
        raise JudgeError(f"{name} does not build:\n{build.messages}")
    job = build.executable.job(limits, stdin, args=tuple(args), warm=warm or program.packages)
    run = host.runner.run(job)
    judgement = decide(run, job.limits, lambda: ACCEPTED)
    if judgement.verdict is not Verdict.AC:
        setting = (
            ", which is `limits.tool_time` times its language's factor" if judgement.verdict is Verdict.TLE else ""
        )
        raise JudgeError(f"{name} failed: {judgement.message}{setting}\n{excerpt(run.stderr)}".strip())
    return run.stdout


def _read_replies(output: bytes, count: int) -> list[Reply] | None:
    try:
        return [Reply(**entry) for entry, _ in zip(json.loads(output), range(count), strict=True)]
    except (ValueError, TypeError):
        return None


@cache
def _driver_source() -> Blob:
    return Blob.of(Path(__file__).with_name("tool_driver.py").read_bytes())


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
