"""A language that the user has added in languages.toml, built and started by the commands given there."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from harness.programs.builder import OUTPUT, Builder, Compiled
from harness.programs.languages import LANGUAGES
from harness.programs.probing import MissingToolchain, Toolchain, existing, own_libraries
from harness.programs.program import Program
from harness.programs.recipes import native
from harness.running.facts import Command
from harness.support.blob import digest_of

_PLACE = re.compile(r"\{(source|program|folder)\}")
# Compilers are often shell scripts, and call the assembler, the linker and other common programs.
_SYSTEM_PROGRAMS = ("/bin", "/usr/bin")
_HOLDERS = ("lib", "share", "lib/*-linux-*")


def locate(tool: str) -> Toolchain:
    building = [*_SYSTEM_PROGRAMS]
    with suppress(MissingToolchain):
        building += native.locate(shutil.which("gcc") or "cc").compiler_readable
    real = Path(tool).resolve()
    # No one option asks every tool for its version, so the file stands for it.
    version = f"{real} ({digest_of(real.stat().st_size, real.stat().st_mtime_ns)[:8]})"
    return Toolchain(tool, version, _files_of(tool), compiler_readable=existing(building))


def compile(builder: Builder) -> Compiled:
    row = builder.language
    for name, content in builder.files.items():
        builder.write(f"{OUTPUT}/{name}", content)
    if not row.compile_command:
        return Compiled(True, start=builder.entry)
    _, *arguments = _filled(row.compile_command, builder.entry, Path(OUTPUT))
    path = os.pathsep.join([str(Path(builder.toolchain.path).parent), *_SYSTEM_PROGRAMS])
    environment = (("PATH", path), ("HOME", str(builder.folder)), ("LC_ALL", "C.UTF-8"))
    readable = map(Path, existing(row.readable))
    return builder.run(
        builder.toolchain.path, *arguments, readable=readable, environment=environment, start=builder.entry
    )


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    row = LANGUAGES[program.language]
    name, *arguments = _filled(row.run_command, str(folder / start), folder)
    if not (tool := shutil.which(name)):
        raise MissingToolchain(
            f"{row.title} cannot be judged: there is no {name} to run; see its commands in languages.toml"
        )
    runtime = toolchain.readable if Path(tool).is_relative_to(folder) else _files_of(tool)
    return Command((tool, *arguments), readable=(folder, *map(Path, (*runtime, *existing(row.readable)))))


def _filled(words: tuple[str, ...], source: str, folder: Path) -> Iterator[str]:
    values = {"source": source, "program": str(folder / native.BINARY), "folder": str(folder)}
    return (_PLACE.sub(lambda place: values[place[1]], word) for word in words)


def _files_of(tool: str) -> tuple[str, ...]:
    """Returns a tool with the folders and settings that bear its name, such as /usr/share/perl and /etc/fpc.cfg."""
    real = Path(tool).resolve()
    name = re.sub(r"[-\d.]+\Z", "", Path(tool).name)
    prefixes = {Path(tool).parent.resolve().parent, real.parent.parent}
    places = [path for prefix in prefixes for part in _HOLDERS for path in prefix.glob(f"{part}/{name}*")]
    named = [path for path in places if re.fullmatch(rf"{re.escape(name)}(?:-base|[-\d.]*)", path.name)]
    return existing([real, *own_libraries(real), *named, Path("/etc", name), Path("/etc", f"{name}.cfg")])
