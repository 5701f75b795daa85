"""Ready executables: native binaries, and scripts with a #! line."""

import os
import platform
import shutil
from pathlib import Path, PurePosixPath

from harness.programs.builder import OUTPUT, Builder, Compiled
from harness.programs.probing import MissingToolchain, Toolchain, existing, own_libraries
from harness.programs.program import Program
from harness.running.facts import Command


def locate(tool: str) -> Toolchain:
    return Toolchain(tool, f"{platform.system()} {platform.machine()}")


def compile(builder: Builder) -> Compiled:
    for name, content in builder.files.items():
        builder.write(f"{OUTPUT}/{name}", content).chmod(0o755)
    return Compiled(True, start=builder.entry)


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    with (folder / start).open("rb") as file:
        words = interpreter_of(file.readline(256))
    if not words:
        return Command((str(folder / start),), readable=(folder,))
    name = PurePosixPath(words[0]).name
    if not (interpreter := shutil.which(words[0]) or shutil.which(name)):
        raise MissingToolchain(f"{program.entry} cannot be judged: {words[0]} was not found; install {name}")
    real = Path(interpreter).resolve()
    # A Python's own folder holds site-packages. Scripts for Python 3 are built as that language instead.
    modules = (
        [] if name.startswith(("python", "pypy")) else [real.parent.parent / part / name for part in ("lib", "share")]
    )
    readable = map(Path, existing([real, *own_libraries(real), *modules]))
    argv = (str(Path(interpreter).absolute()), *words[1:], str(folder / start))
    return Command(argv, (("PATH", os.defpath),), (folder, *readable))


def interpreter_of(content: bytes) -> list[str]:
    """The words of a #! line, without `env`, which a confined program could not use to start another."""
    if not content.startswith(b"#!"):
        return []
    words = os.fsdecode(content[2:256].partition(b"\n")[0].replace(b"\0", b" ")).split()
    if words and PurePosixPath(words[0]).name == "env":
        return words[2:] if words[1:2] == ["-S"] else words[1:]
    return words
