"""Java. The class that holds `main` may have any name and package."""

import re
from pathlib import Path, PurePosixPath

from harness.programs.builder import OUTPUT, SCRATCH, Builder, Compiled
from harness.programs.probing import MissingToolchain, Toolchain, ask, existing, own_libraries, without_python
from harness.programs.program import Program
from harness.programs.references import needed_by, outline
from harness.running.facts import Command

_JVM_FLAGS = (
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-XX:ActiveProcessorCount=2",
    "-XX:+DisplayVMOutputToStderr",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
)
# The JVM's own warnings go to stdout, where they would be taken for the program's output.
_QUIET = "-Xlog:disable"
COMPILER_JVM_FLAGS = ("-XX:TieredStopAtLevel=1", "-Xss64m", "-Xmx1g")
# The JVM encodes file names, and so class names, as the locale says.
_LOCALE = ("LC_ALL", "C.UTF-8")
_LOCALE_FILES = ("/usr/lib/locale/C.utf8", "/usr/lib/locale/C.UTF-8")


def locate(tool: str) -> Toolchain:
    settings = ask(tool, "-J-XshowSettings:properties", "-version", with_stderr=True)
    properties = dict(re.findall(r"(?m)^ +([\w.]+) = (.*)$", settings))
    if "java.home" not in properties:
        raise MissingToolchain(f"{tool} does not say where its JDK is")
    home = Path(properties["java.home"])
    home = home.parent if home.name == "jre" else home
    # Some conda builds give the whole environment as the JDK's home.
    parts = [*(home / name for name in ("bin", "conf", "jre", "release")), *without_python(home / "lib")]
    # Distributions move the configuration to /etc and leave links to it.
    linked = [path for part in parts if part.name != "bin" for path in part.rglob("*") if path.is_symlink()]
    return Toolchain(
        path=str(home / "bin" / "javac"),
        version=f"{properties.get('java.vm.name')} {properties.get('java.runtime.version')}",
        readable=existing([*parts, *filter(Path.is_file, linked), *own_libraries(tool), *_LOCALE_FILES]),
        details={"home": str(home), "release": properties.get("java.specification.version", "")},
    )


def compile(builder: Builder) -> Compiled:
    sources = builder.sources()
    outlines = {name: outline(text) for name, text in sources.items()}
    copies = {}
    for number, name in enumerate(needed_by(builder.entry, sources)):
        # javac insists that a public class and its file have one name.
        copy = f"{SCRATCH}/{number}/{(outlines[name].public_type or 'Main')[:60]}.java"
        builder.write(copy, builder.files[name])
        copies[copy] = name
    flags = (f"-J{flag}" for flag in (*_jvm_flags(builder.toolchain), *COMPILER_JVM_FLAGS))
    arguments = (*flags, *builder.flags, "-cp", OUTPUT, "-d", OUTPUT, *copies)
    compiled = builder.run(builder.toolchain.path, *arguments, environment=environment(builder.toolchain))
    messages = compiled.messages
    for copy, name in copies.items():
        messages = messages.replace(copy, name)
    entry = outlines[builder.entry]
    if not compiled.ok:
        return Compiled(False, messages)
    if not entry.main_classes and not (builder.folder / OUTPUT / "Main.class").exists():
        return Compiled(False, f"{builder.entry}: error: no class has a method public static void main(String[])")
    candidates = entry.main_classes or ("Main",)
    preferred = (entry.public_type, "Main", PurePosixPath(builder.entry).stem)
    main = next((name for name in preferred if name in candidates), candidates[0])
    return Compiled(True, messages, f"{entry.package}.{main}".lstrip("."))


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    return jvm_command(toolchain, folder, start)


def starter(toolchain: Toolchain) -> tuple[str, ...]:
    """Returns the `java` command, with the flags that every JVM gets."""
    return f"{toolchain.details['home']}/bin/java", *_jvm_flags(toolchain)


def jvm_command(toolchain: Toolchain, folder: Path, main_class: str, *jars: str) -> Command:
    """Returns how to run the classes in a folder."""
    # Without the flag, running out of memory in a second thread would end as a success with no output.
    argv = (*starter(toolchain), "-XX:+ExitOnOutOfMemoryError", "-cp", ":".join((str(folder), *jars)), main_class)
    return Command(argv, environment(toolchain), (folder, *map(Path, toolchain.readable)), socket_pairs=True)


def _jvm_flags(toolchain: Toolchain) -> tuple[str, ...]:
    return _JVM_FLAGS if toolchain.details["release"].startswith("1.") else (*_JVM_FLAGS, _QUIET)


def environment(toolchain: Toolchain) -> tuple[tuple[str, str], ...]:
    # The launcher's own search for its libraries goes through /proc.
    return _LOCALE, ("LD_LIBRARY_PATH", f"{toolchain.details['home']}/lib")
