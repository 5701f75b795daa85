"""Rust, with rustc alone: the standard library and the program's own modules."""

import re
import shutil
from pathlib import Path

from harness.programs.builder import OUTPUT, SCRATCH, Builder, Compiled, first_that_builds
from harness.programs.probing import MissingToolchain, Toolchain, ask, existing, own_libraries
from harness.programs.program import Program
from harness.programs.recipes import native, native_support
from harness.running.facts import Command

_FIRST_VERSION_WITH = {"--edition=2024": (1, 85)}
_STATIC_LIBC = "-Bstatic,--start-group,-lpthread,-lc,-lgcc,-lgcc_eh,--end-group"


def locate(tool: str) -> Toolchain:
    sysroot = Path(ask(tool, "--print", "sysroot"))
    real = sysroot / "bin" / "rustc" if (sysroot / "bin" / "rustc").is_file() else Path(tool)
    if not (linker_name := shutil.which("gcc") or shutil.which("cc") or shutil.which("clang")):
        raise MissingToolchain("rustc links with a C compiler, and gcc was not found")
    linker = native.locate(linker_name)
    library = Path(ask(str(real), "--print", "target-libdir"))
    own = [real, sysroot / "lib" / "rustlib", library, *own_libraries(real)]
    return Toolchain(
        path=str(real),
        version=ask(str(real), "--version"),
        compiler_readable=existing([*own, *linker.readable, *linker.compiler_readable]),
        details={**linker.details, "linker": linker.path, "sysroot": str(sysroot)},
    )


def compile(builder: Builder) -> Compiled:
    details = builder.toolchain.details
    flags = [*builder.flags, f"--sysroot={details['sysroot']}", f"-Clinker={details['linker']}"]
    if details["linking"] == "static":
        flags.append("-Ctarget-feature=+crt-static")
    if native_support.needs_own_stack(builder.program):
        # The linker is a C compiler, so it can be handed a source. That comes after the libraries that rustc names.
        source = builder.write(f"{SCRATCH}/stack.c", native_support.STACK_SOURCE)
        libraries = _STATIC_LIBC if details["linking"] == "static" else "-lpthread,-lc"
        flags += [f"-Clink-arg={source}", f"-Clink-arg=-Wl,--wrap=main,{libraries}"]
    version = tuple(map(int, re.findall(r"\d+", builder.toolchain.version)[:2]))
    dialects = [row for row in builder.dialects if version >= _FIRST_VERSION_WITH.get("".join(row), ())]
    environment = [("PATH", details["PATH"]), ("ONLINE_JUDGE", "1")]
    ending = (builder.entry, "-o", f"{OUTPUT}/{native.BINARY}")
    return first_that_builds(
        dialects,
        lambda dialect: builder.run(builder.toolchain.path, *flags, *dialect, *ending, environment=environment),
    )


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    return Command(
        (str(folder / native.BINARY),), readable=(folder,), own_stack=native_support.needs_own_stack(program)
    )
