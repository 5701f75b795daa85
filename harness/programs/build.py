"""Building a program into an `Executable`, through the build cache."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.errors import JudgeError
from harness.programs import languages, store
from harness.programs.builder import Builder, Compiled, capped
from harness.programs.languages import C_FAMILY, LANGUAGES, Language
from harness.programs.probing import MissingToolchain, Toolchain
from harness.programs.program import Files, Program
from harness.programs.recipes import RECIPES, native, python
from harness.programs.settings import flags_matching
from harness.programs.store import prune
from harness.programs.toolchains import find_toolchain, recipe_digest
from harness.running.facts import Command, Job, Limits
from harness.running.runner import Runner, inherited_limits
from harness.support.blob import digest_of
from harness.support.text import excerpt

__all__ = ["Build", "Executable", "build", "prepare_batch", "prune"]

PRECOMPILE_FROM = 6
"""Precompiling bits/stdc++.h costs about as much as it saves on this many builds."""
_LARGEST_STACK_MIB = 1024
"""The most that a JVM accepts."""


@dataclass(frozen=True, slots=True)
class Executable:
    """A built program, from which the job for each run is made."""

    language: Language
    command: Command
    """Without the language's run flags and environment, which depend on the limits."""
    sanitized: bool = False
    data: Files = ()
    program: Program | None = field(default=None, repr=False, compare=False)
    """What it was built from."""
    _starts: dict[Limits, tuple[Command, Limits]] = field(default_factory=dict, init=False, repr=False, compare=False)

    def limits(self, limits: Limits) -> Limits:
        """The problem's limits, with what this language is allowed on top."""
        if start := self._starts.get(limits):
            return start[1]
        seconds = limits.time_seconds * self.language.time_factor
        memory = limits.memory_mib + self.language.memory_allowance_mib
        if self.sanitized:
            seconds *= languages.SANITIZER_TIME_FACTOR
            memory = memory * languages.SANITIZER_MEMORY_FACTOR + languages.SANITIZER_ALLOWANCE_MIB
        return replace(limits, time_seconds=seconds, memory_mib=memory)

    def job(
        self,
        limits: Limits,
        stdin: bytes = b"",
        *,
        args: Iterable[str] = (),
        files: Mapping[str, bytes] | None = None,
        outputs: Iterable[str] = (),
        warm: bool = False,
    ) -> Job:
        command, allowed = self._starts.get(limits) or self._start(limits)
        if args := tuple(args):
            command = replace(command, argv=(*command.argv, *args))
        files = {**{name: blob.read() for name, blob in self.data}, **(files or {})}
        forks, rewinds = warm and self.language.starts_warm, warm and self.language.recipe in ("native", "ready")
        return Job(command, allowed, stdin, files, tuple(outputs), forks, may_rewind=rewinds)

    def _start(self, limits: Limits) -> tuple[Command, Limits]:
        """Returns the full command and limits. The last are kept, since one run after another asks for the same."""
        language, (tool, *rest) = self.language, self.command.argv
        memory = max(math.ceil(limits.memory_mib), 16)
        sizes = {"heap": memory + language.heap_extra_mib, "stack": min(memory, _LARGEST_STACK_MIB)}
        flags = (flag.format_map(sizes) for flag in language.run_flags)
        variables = ((name, value.format_map(sizes)) for name, value in language.run_environment)
        command = replace(
            self.command,
            argv=(tool, *flags, *rest),
            environment=(("ONLINE_JUDGE", "1"), *variables, *self.command.environment),
        )
        self._starts.clear()
        return self._starts.setdefault(limits, (command, self.limits(limits)))


@dataclass(frozen=True, slots=True)
class Build:
    """The outcome of building a program."""

    executable: Executable | None
    """None for a compile error."""
    messages: str
    """The compiler's errors, or its warnings."""
    notes: tuple[str, ...] = ()
    """What was supplied so that it builds."""


def build(program: Program, runner: Runner) -> Build:
    """Builds a program, or recalls its build. Raises JudgeError, and caches nothing, when the machine is at fault."""
    recipe, toolchain = RECIPES[program.language], _toolchain_for(program)
    compiled, folder = _compile(program, toolchain, runner)
    if not compiled.ok:
        _require_working_toolchain(program, toolchain, runner)
        return Build(None, compiled.messages)
    command = recipe.command(program, toolchain, folder, compiled.start)
    language, (tool, *arguments) = LANGUAGES[program.language], command.argv
    command = replace(command, argv=(tool, *flags_matching(language.allowed_run_flags, program), *arguments))
    sanitized = program.sanitize and program.language in C_FAMILY
    notes = (compiled.note,) if compiled.note else ()
    return Build(Executable(language, command, sanitized, program.data, program), compiled.messages, notes)


def prepare_batch(programs: Iterable[Program], runner: Runner) -> None:
    """Precompiles bits/stdc++.h when enough of the programs that are not yet built include it."""
    # This only saves time. Whatever is wrong will be reported by the builds themselves.
    with suppress(JudgeError):
        waiting: set[str] = set()
        for program in filter(native.can_use_precompiled_header, programs):
            toolchain = find_toolchain(program.language)
            if not store.contains(key := _key(program, toolchain, runner)):
                waiting.add(key)
            if len(waiting) == PRECOMPILE_FROM:
                native.precompile_header(toolchain, runner)
                return


def _compile(program: Program, toolchain: Toolchain, runner: Runner) -> tuple[Compiled, Path]:
    def make(folder: Path) -> Compiled:
        compiled = RECIPES[program.language].compile(Builder(program, toolchain, runner, folder))
        return replace(compiled, messages=capped(compiled.messages))

    return store.obtain(_key(program, toolchain, runner), make)


def _require_working_toolchain(program: Program, toolchain: Toolchain, runner: Runner) -> None:
    """Raises JudgeError unless a correct program builds, so that a broken compiler is never a student's CE."""
    language = LANGUAGES[program.language]
    if not language.self_test:
        return
    # Whether the self-test earns a warning says nothing of the compiler.
    flags = tuple(flag for flag in program.options.flags if flag not in ("-Werror", "-Dwarnings", "-warnaserror"))
    options = replace(program.options, flags=flags)
    correct = replace(
        language.self_test_program(), sanitize=program.sanitize, packages=program.packages, options=options
    )
    compiled, _ = _compile(correct, toolchain, runner)
    if compiled.ok:
        return
    for unjudged in (program, correct):
        store.discard(_key(unjudged, toolchain, runner))
    missing = "the ASan and UBSan libraries" if program.sanitize else language.install
    cure = f"check the problem's flags ({' '.join(flags)})" if flags else f"install {missing}"
    raise MissingToolchain(
        f"{language.title} cannot be judged: {toolchain.path} fails even on a correct program"
        f" ({excerpt(compiled.messages, 300)}); {cure}"
    )


def _toolchain_for(program: Program) -> Toolchain:
    return (
        python.own_toolchain()
        if program.packages and program.language == "python"
        else find_toolchain(program.language, program.options.python_packages)
    )


def _key(program: Program, toolchain: Toolchain, runner: Runner) -> str:
    recipe = (toolchain, LANGUAGES[program.language], recipe_digest())
    # An unconfined compiler may have included what a confined one may not, so runners share no builds.
    return digest_of(program, *recipe, type(runner).__name__, inherited_limits())[:32]
