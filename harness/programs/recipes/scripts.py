"""A folder with a `build` script, a `run` script or both. They may call a shell, python3, cc and c++."""

import os
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from harness.programs.builder import OUTPUT, Builder, Compiled
from harness.programs.languages import C_FAMILY, LANGUAGES
from harness.programs.probing import MissingToolchain, Toolchain, existing
from harness.programs.program import Program
from harness.programs.recipes import native, python
from harness.programs.recipes.ready import interpreter_of
from harness.running.facts import Command

BUILD, RUN = "build", "run"
_SHELL = "/bin/sh"
_SYSTEM_PROGRAMS = ("/usr/bin", "/bin")


def locate(tool: str) -> Toolchain:
    interpreter, compilers = python.locate(_command_for("python") or sys.executable), []
    for command in filter(None, map(_command_for, C_FAMILY)):
        with suppress(MissingToolchain):
            compilers.append(native.locate(command))
    tools = [interpreter, *compilers]
    folders = dict.fromkeys([*(str(Path(each.path).parent) for each in tools), *_SYSTEM_PROGRAMS])
    return Toolchain(
        _SHELL,
        "; ".join(dict.fromkeys(each.version for each in tools)),
        existing([*_SYSTEM_PROGRAMS, *(path for each in tools for path in each.readable)]),
        interpreter.listable,
        existing(path for each in compilers for path in each.compiler_readable),
        {"PATH": os.pathsep.join(folders), "python": interpreter.path},
    )


def compile(builder: Builder) -> Compiled:
    for name, content in builder.files.items():
        builder.write(f"{OUTPUT}/{name}", content).chmod(0o755)
    if BUILD not in builder.files:
        return Compiled(True, start=builder.entry)
    toolchain, folder = builder.toolchain, builder.folder / OUTPUT
    argv = (_SHELL, "-c", f'cd {OUTPUT} && exec "$@"', BUILD, *_interpreter(folder / BUILD, toolchain), f"./{BUILD}")
    environment = (*_environment(toolchain), ("HOME", str(builder.folder)))
    compiled = builder.run(*argv, environment=environment, start=RUN, script=True)
    if compiled.ok and not (folder / RUN).is_file():
        return replace(compiled, ok=False, messages=f"`{BUILD}` made no file called `{RUN}`\n{compiled.messages}")
    # The sandbox ignores a script's own chmod.
    for path in folder.rglob("*"):
        if not path.is_symlink():
            path.chmod(0o755)
    return compiled


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    interpreter = _interpreter(folder / start, toolchain)
    return Command(
        (*interpreter, str(folder / start)),
        (*_environment(toolchain), ("TMPDIR", ".")),
        (folder, *map(Path, toolchain.readable)),
        tuple(map(Path, toolchain.listable)),
        # What a compiler made needs no other process, and so is confined and timed as any program is.
        script=bool(interpreter),
    )


def _command_for(language: str) -> str | None:
    row = LANGUAGES[language]
    return next(filter(None, map(shutil.which, (os.environ.get(row.variable, ""), *row.tools))), None)


def _environment(toolchain: Toolchain) -> tuple[tuple[str, str], ...]:
    settings = (("PATH", toolchain.details["PATH"]), ("PYTHONDONTWRITEBYTECODE", "1"))
    return (*settings, *LANGUAGES["python"].run_environment)


def _interpreter(file: Path, toolchain: Toolchain) -> tuple[str, ...]:
    """Returns the words that go before a file to start it: none for a binary, and the shell if it names nothing."""
    with file.open("rb") as content:
        start = content.read(256)
    if not (words := interpreter_of(start)):
        return () if b"\0" in start else (_SHELL,)
    name = PurePosixPath(words[0]).name
    if name in ("python", "python3", "pypy3"):
        return (toolchain.details["python"], *words[1:])
    if not (found := shutil.which(name, path=os.pathsep.join(_SYSTEM_PROGRAMS))):
        raise MissingToolchain(f"the script `{file.name}` needs {name}, which is not in /usr/bin or /bin; install it")
    return (found, *words[1:])
