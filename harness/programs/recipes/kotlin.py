"""Kotlin on the JVM. Its compiler is started directly, without the shell script that usually does so."""

import os
import shutil
from dataclasses import replace
from pathlib import Path, PurePosixPath

from harness.programs.builder import OUTPUT, SCRATCH, Builder, Compiled
from harness.programs.probing import MissingToolchain, Toolchain, existing
from harness.programs.program import Program
from harness.programs.recipes import java
from harness.running.facts import Command

_COMPILER_CLASS = "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"
# Seen from the folder above kotlinc's own: JetBrains's archive, then conda-forge, Homebrew and Debian.
_HOMES = (".", "libexec/kotlin", "libexec", "share/kotlin")
# The compiler's manifest names the last two, but the JVM does not find them through Debian's links.
_COMPILER_JARS = ("kotlin-compiler.jar", "trove4j.jar", "annotations-13.0.jar")
# How a class file spells the name and the type of `static void main(String[])`.
_MAIN_MARKS = (b"\x00\x04main", b"([Ljava/lang/String;)V")


def locate(tool: str) -> Toolchain:
    prefix = Path(tool).resolve().parent.parent
    home = next((prefix / name for name in _HOMES if (prefix / name / "lib/kotlin-compiler.jar").is_file()), None)
    if not home:
        raise MissingToolchain(f"there is no kotlin-compiler.jar near {tool}")
    if not (javac := shutil.which(os.environ.get("HARNESS_JAVAC") or "javac")):
        raise MissingToolchain("Kotlin runs on a JDK, and javac was not found")
    jdk, library = java.locate(javac), home / "lib/kotlin-stdlib.jar"
    return replace(
        jdk,
        version=f"Kotlin {_version(library)} on {jdk.version}",
        readable=(*jdk.readable, *existing([library])),
        compiler_readable=existing([home / "lib", home / "build.txt", *home.glob("lib/*.jar")]),
        details={**jdk.details, "kotlin": str(home), "library": str(library.resolve())},
    )


def compile(builder: Builder) -> Compiled:
    toolchain, home = builder.toolchain, builder.toolchain.details["kotlin"]
    sources = {name: f"{name[:-3]}.kt" for name in builder.sources()}  # The compiler refuses .KT.
    for name, copy in sources.items():
        builder.write(copy, builder.files[name])
    compiled = builder.run(
        *java.starter(toolchain),
        *java.COMPILER_JVM_FLAGS,
        *(f"-Djava.io.tmpdir={builder.folder / SCRATCH}", "-Dkotlin.colors.enabled=false"),
        *("-cp", ":".join(f"{home}/lib/{name}" for name in _COMPILER_JARS), _COMPILER_CLASS, "-kotlin-home", home),
        *(*builder.flags, "-d", OUTPUT, *sources.values()),
        environment=java.environment(toolchain),
    )
    if not compiled.ok:
        return compiled
    if main := _main_class(builder.folder / OUTPUT, PurePosixPath(sources[builder.entry]).name):
        java.share_classes(builder)
        return replace(compiled, start=main)
    return Compiled(False, f"{builder.entry}: error: there is no fun main()")


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    return java.jvm_command(toolchain, folder, start, toolchain.details["library"])


def _version(library: Path) -> str:
    import zipfile  # Slow to import, and a toolchain is located only once.

    try:
        manifest = zipfile.Path(library, "META-INF/MANIFEST.MF").read_text()
    except (zipfile.BadZipFile, KeyError) as error:
        raise MissingToolchain(f"{library} is damaged") from error
    return manifest.partition("Implementation-Version: ")[2].partition("\n")[0].strip()


def _main_class(folder: Path, source: str) -> str | None:
    """Returns a class that has a `main`, if possible one that was compiled from this source file."""
    classes = {path: path.read_bytes() for path in sorted(folder.rglob("*.class"))}
    mains = [path for path, code in classes.items() if all(mark in code for mark in _MAIN_MARKS)]
    best = min(mains, key=lambda path: (source.encode() not in classes[path], "$" in path.name), default=None)
    return ".".join(best.relative_to(folder).with_suffix("").parts) if best else None
