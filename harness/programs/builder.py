"""Running compilers, confined to a build's folder, and telling compile errors from the machine's faults."""

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, replace
from pathlib import Path, PurePosixPath

from harness.errors import JudgeError
from harness.programs.languages import LANGUAGES, language_of
from harness.programs.probing import Toolchain
from harness.programs.program import Program
from harness.programs.settings import flags_matching
from harness.running.facts import Command, Job, Limits, Run
from harness.running.runner import OUTSIDE_SIGNALS, Runner

COMPILE_LIMITS = Limits(time_seconds=30, memory_mib=2048, output_mib=256)
MESSAGE_LIMIT = 8000
OUTPUT = ".out"
"""The folder, inside the builder's, whose content is kept."""
SCRATCH = ".tmp"

_MACHINE_FAULT = re.compile(
    r"no space left on device|disk quota exceeded|input/output error|read-only file system|too many open files"
    r"|resource temporarily unavailable|(?:killed|terminated|interrupt|hangup) signal terminated program"
    r"|terminated with signal (?:9|15)\b|unable to execute command: (?:killed|terminated)|signal: (?:9|15), sig"
    r"|cannot execute '|error while loading shared libraries|error occurred during initialization of",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Compiled:
    """The outcome of a compiler's run, as the build cache keeps it."""

    ok: bool
    messages: str = ""
    start: str = ""
    """What the recipe needs to remember in order to start the program."""
    hopeless: bool = False
    """No other dialect is worth trying."""
    note: str = ""
    """What was supplied so that it builds, for the program's author."""


class Builder:
    """One build in progress: the program's files in a folder, where a recipe runs its compiler."""

    def __init__(self, program: Program, toolchain: Toolchain, runner: Runner, folder: Path) -> None:
        self.program = program
        self.language = LANGUAGES[program.language]
        self.flags = (*self.language.compile_flags, *flags_matching(self.language.allowed_flags, program))
        """The language's own, and then the problem's."""
        self.toolchain = toolchain
        self.runner = runner
        self.folder = folder
        self.entry = safe_name(program.entry)
        self.files = {safe_name(name): blob.read() for name, blob in program.files}
        for name in (OUTPUT, SCRATCH):
            (folder / name).mkdir()
        for name, content in self.files.items():
            self.write(name, content)

    @property
    def dialects(self) -> tuple[tuple[str, ...], ...]:
        """The language's dialects, or no choice if the problem's flags have made it."""
        chosen = any(flag.startswith(("-std=", "-ansi", "--edition=")) for flag in self.program.options.flags)
        return ((),) if chosen else self.language.dialects

    def text(self, name: str) -> str:
        return self.files[name].decode(errors="replace")

    def sources(self) -> dict[str, str]:
        """The text of each file in the program's language, by name."""
        names = [name for name in self.files if name == self.entry or language_of(name) == self.language.name]
        return {name: self.text(name) for name in names}

    def write(self, name: str, content: bytes | str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(
        self,
        *argv: str,
        readable: Iterable[Path] = (),
        environment: Iterable[tuple[str, str]] = (),
        start: str = "",
        script: bool = False,
    ) -> Compiled:
        toolchain = self.toolchain
        command = Command(
            argv,
            tuple({"LC_ALL": "C", "TMPDIR": str(self.folder / SCRATCH), **dict(environment)}.items()),
            (*map(Path, toolchain.readable + toolchain.compiler_readable), *readable),
            tuple(map(Path, toolchain.listable)),
            workspace=self.folder,
            script=script,
        )
        limits = replace(COMPILE_LIMITS, time_seconds=COMPILE_LIMITS.time_seconds * self.language.compile_time_factor)
        if least := self.program.options.limits:
            limits = Limits(*map(max, astuple(limits), astuple(least)))
        run = self.runner.run(Job(command, limits))
        # The machine may have slept, a disk stalled, or one of the compiler's processes been killed.
        if (run.stopped_for == "time" and run.idle_seconds > run.cpu_seconds) or self._machine_fault(run):
            run = self.runner.run(Job(command, limits))
        if fault := self._machine_fault(run):
            raise JudgeError(f"the {self.language.title} compiler failed through no fault of the program: {fault}")
        messages = self._messages(run)
        if breach := _breach(run, limits):
            return Compiled(False, f"{breach}\n{messages}", hopeless=True)
        if run.exit_code != 0:
            messages = messages or "the compiler failed without a message"
        return Compiled(run.exit_code == 0, messages, start)

    def _messages(self, run: Run) -> str:
        return (run.stdout[: 1 << 16] + run.stderr).decode(errors="replace").replace(f"{self.folder}/", "")

    def _machine_fault(self, run: Run) -> str | None:
        """Why the compiler failed, if the machine is to blame."""
        if run.exit_code == 0 or run.stopped_for:
            return None
        if (number := run.signal or (run.exit_code or 0) - 128) in OUTSIDE_SIGNALS:
            return f"it was killed by signal {number}"
        messages = self._messages(run)
        for sign in {match[0] for match in _MACHINE_FAULT.finditer(messages)}:
            # Compilers quote the source, which may hold the same words.
            if not any(sign in name or sign in self.text(name) for name in self.files):
                return next(line for line in messages.splitlines() if sign in line).strip()
        return None


def first_that_builds(dialects: Iterable[tuple[str, ...]], attempt: Callable[[tuple[str, ...]], Compiled]) -> Compiled:
    """Returns the first dialect's build that succeeds, or else the failure with the fewest errors."""
    failures = []
    for dialect in dialects:
        compiled = attempt(dialect)
        if compiled.ok:
            return compiled
        failures.append(compiled)
        if compiled.hopeless:
            break
    return min(failures, key=lambda failure: len(re.findall(r"\berror\b[:\[]", failure.messages)))


def safe_name(name: str) -> str:
    """Returns a path that no tool takes for an option or an argument file, and that is not one of the builder's."""
    encoding = sys.getfilesystemencoding()
    parts = PurePosixPath(name.encode(encoding, "backslashreplace").decode(encoding)).parts
    if not parts or parts[0] == "/" or ".." in parts:
        raise JudgeError(f"a program holds the path {name!r}, which leaves its folder")
    return "/".join("_" + part if part.startswith(("-", "@", ".")) else part for part in parts)


def capped(messages: str) -> str:
    messages = messages.strip("\n")
    if len(messages) <= MESSAGE_LIMIT:
        return messages
    # A flood of warnings must not push out the first error.
    first_error = re.search(r"(?m)^.*\berror\b[:\[]", messages)
    if first_error and first_error.start() > MESSAGE_LIMIT // 2:
        messages = "[earlier messages left out]\n" + messages[first_error.start() :]
    return messages[:MESSAGE_LIMIT] + "\n[further messages left out]" * (len(messages) > MESSAGE_LIMIT)


def _breach(run: Run, limits: Limits) -> str | None:
    if run.stopped_for == "memory":
        return f"compiling took more than {limits.memory_mib:g} MiB of memory"
    if run.stopped_for == "time":
        return f"compiling took more than {limits.time_seconds:g} s"
    if run.stopped_for == "output":
        return f"compiling wrote more than {limits.output_mib:g} MiB"
    return None
