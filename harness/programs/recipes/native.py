"""C and C++, with GCC or Clang."""

import os
import re
import shutil
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from harness.errors import JudgeError
from harness.programs import headers, store
from harness.programs.builder import OUTPUT, SCRATCH, Builder, Compiled, first_that_builds
from harness.programs.languages import C_FAMILY, LANGUAGES, language_of
from harness.programs.lexing import code_only, without_comments
from harness.programs.probing import MissingToolchain, Toolchain, ask, existing, own_libraries, without_python
from harness.programs.program import Program
from harness.programs.recipes import native_support
from harness.programs.references import mentioned
from harness.programs.tracing import native as tracing
from harness.running.facts import Command
from harness.running.runner import Runner
from harness.support.blob import digest_of

BINARY = "main"
_CALLBACKS = f"{SCRATCH}/tracing.o"
_HELPERS = ("cc1", "cc1plus", "collect2", "lto-wrapper", "as", "ld")
_LIBRARIES = ("libc.a", "libm.a", "libstdc++.a", "libgcc.a", "crt1.o", "libc.so", "libstdc++.so")
# An old glibc's static threads crash unless the whole library is linked.
_STATIC = ("-static", "-s", "-Wl,--whole-archive", "-lpthread", "-Wl,--no-whole-archive")
_OVER_2_GIB = "relocation truncated to fit: R_X86_64"
# New compilers refuse what old textbooks teach and older ones only warned of. These flags undo that.
_CLANG_ERRORS = """implicit-int implicit-function-declaration int-conversion incompatible-pointer-types
    incompatible-function-pointer-types return-type return-mismatch"""
_LENIENCE = (  # The compiler, its first version that needs the flags, the languages, and the flags.
    ("gcc", 14, ("c",), ("-fpermissive",)),
    ("gcc", 15, ("cpp",), ("-Wno-template-body",)),
    ("gcc", 15, ("c", "cpp"), ("-fzero-init-padding-bits=unions",)),
    ("clang", 0, ("c", "cpp"), ("-Wno-unknown-warning-option",)),
    ("clang", 0, ("c",), tuple(f"-Wno-error={name}" for name in _CLANG_ERRORS.split())),
    ("clang", 0, ("cpp",), ("-Wno-c++11-narrowing", "-Wno-reserved-user-defined-literal")),
)
# From GCC 13, <string> and <iostream> no longer bring in <cstdint>.
_NEEDS_CSTDINT = re.compile(r"is defined in header '<cstdint>'|unknown type name 'u?int\w+_t'")
_GETS = '#ifdef __cplusplus\nextern "C"\n#endif\nchar *gets(char *);\n'
_MOST_HEADER_ROUNDS = 4
"""One missing header can hide the lack of another."""
_EVERYTHING = "bits/stdc++.h"
_STARTS_WITH_EVERYTHING = re.compile(r"\s*#\s*include\s*<bits/stdc\+\+\.h>")


def locate(tool: str) -> Toolchain:
    report = ask(tool, "-v", with_stderr=True)
    if real := re.search(r"(?m)^COLLECT_GCC=(.+)", report):
        tool = shutil.which(real[1]) or tool
    version = re.search(r"(?m)^.*\b(?:gcc|clang) version .*", report)
    if not version:
        raise MissingToolchain(f"{tool} is neither GCC nor Clang")
    helpers = {name: shutil.which(ask(tool, f"-print-prog-name={name}")) for name in _HELPERS}
    programs = [Path(path) for path in (tool, *helpers.values()) if path]
    answers = {name: Path(ask(tool, f"-print-file-name={name}")) for name in _LIBRARIES}
    libraries = {name: path.resolve() for name, path in answers.items() if path.is_absolute()}
    folders = _library_folders(libraries.values())
    folders |= {Path(path).parent for name in ("cc1", "cc1plus") if (path := helpers[name])}
    if "clang" in version[0]:
        folders |= _clang_places(tool, report)
    language = "c++" if "++" in Path(tool).name else "c"
    search = ask(tool, "-E", "-v", "-x", language, os.devnull, with_stderr=True)
    includes = re.findall(r"(?m)^ (/.*)$", search.partition("<...> search starts here")[2].partition("End of")[0])
    needed_for_static = {"libc.a", "libm.a"} | ({"libstdc++.a"} if language == "c++" else set())
    runtime = [library for path in programs for library in own_libraries(path)]
    return Toolchain(
        path=tool,
        version=version[0].strip(),
        readable=existing(runtime),
        compiler_readable=existing([*programs, *includes, *_for_linking(folders)]),
        details={
            "PATH": os.pathsep.join(dict.fromkeys(str(path.parent) for path in programs)),
            "linking": "static" if sys.platform == "linux" and needed_for_static <= set(libraries) else "dynamic",
            "everything": next(
                (f"{place}/{_EVERYTHING}" for place in includes if Path(place, _EVERYTHING).is_file()), ""
            ),
        },
    )


def compile(builder: Builder) -> Compiled:
    if builder.program.options.traced:
        source = str(builder.write(f"{SCRATCH}/tracing-support", tracing.SOURCE))
        if not (callbacks := _run(builder, ("-O2", "-fPIC", "-x", "c", "-c", source, "-o", _CALLBACKS))).ok:
            return callbacks
    compiled = _compile(builder, ())
    if not builder.program.options.supply_headers:
        return compiled
    # C builds a call of an undeclared function, but wrongly if it returns no int, so its warnings count too.
    language, latest, supplied = builder.language.name, compiled, set[str]()
    for _ in range(_MOST_HEADER_ROUNDS):
        if not (wanted := headers.called_for(latest.messages, language) - supplied):
            break
        supplied |= wanted
        names = sorted(headers.spelling(header, language) for header in supplied)
        latest = _compile(builder, tuple(word for name in names for word in ("-include", name)))
        if latest.ok:
            listed = ", ".join(f"#include <{name}>" for name in names)
            compiled = replace(latest, note=f"{builder.program.entry}: supplied the missing {listed}")
    # A failed try may have removed the binary of the one before it.
    return _compile(builder, ()) if compiled.ok and not latest.ok else compiled


def _compile(builder: Builder, more_flags: tuple[str, ...]) -> Compiled:
    arguments = [*more_flags, *_arguments(builder)]
    is_new = _is_at_least(builder.toolchain, "gcc", 13) or _is_at_least(builder.toolchain, "clang", 16)
    has_new_library = is_new and builder.language.name == "cpp"

    def attempt(dialect: tuple[str, ...]) -> Compiled:
        header = _precompiled_header(builder) if dialect == builder.language.dialects[0] else None
        compiled = _run(builder, (*dialect, *arguments), header)
        if not compiled.ok and _OVER_2_GIB in compiled.messages:
            compiled = _run(builder, (*dialect, "-mcmodel=medium", *(word for word in arguments if word != "-static")))
        if not compiled.ok and has_new_library and _NEEDS_CSTDINT.search(compiled.messages):
            compiled = _run(builder, (*dialect, "-include", "cstdint", *arguments))
        return replace(compiled, hopeless=compiled.hopeless or "fatal error: " in compiled.messages)

    compiled = first_that_builds(_dialects(builder), attempt)
    return replace(compiled, messages=re.sub(rf"{SCRATCH}/\S+\.o: ", "", compiled.messages))


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    readable = (folder, *map(Path, toolchain.readable))
    return Command((str(folder / BINARY),), readable=readable, own_stack=native_support.needs_own_stack(program))


def can_use_precompiled_header(program: Program) -> bool:
    """Whether the source starts with bits/stdc++.h, so that nothing can have changed what the header means."""
    has_own_flags = program.sanitize or program.options.flags or program.options.traced
    if program.language != "cpp" or has_own_flags or len(program.files) > 1:
        return False
    return bool(_STARTS_WITH_EVERYTHING.match(without_comments("cpp", program.source)))


def precompile_header(toolchain: Toolchain, runner: Runner) -> None:
    if not (original := toolchain.details["everything"]) or "clang" in toolchain.version:
        return
    program = Program("cpp", (), "all.h")

    def make(folder: Path) -> Compiled:
        builder = Builder(program, toolchain, runner, folder)
        # GCC falls back on the header beside the precompiled one, as it does for a second #include.
        header = builder.write(f"{OUTPUT}/{_EVERYTHING}", f"#include_next <{_EVERYTHING}>\n")
        flags = (*_flags(builder), *builder.language.dialects[0])
        compiled = _run(builder, (*flags, "-x", "c++-header", original, "-o", f"{header}.gch"))
        if not compiled.ok:
            raise JudgeError(f"cannot precompile {_EVERYTHING}: {compiled.messages}")
        return compiled

    store.obtain(_header_key(toolchain), make)


def _library_folders(libraries: Iterable[Path]) -> set[Path]:
    """Returns the folders that hold these libraries, or the whole sysroot for a compiler with one, such as conda's."""
    return {next((root for root in path.parents if root.name == "sysroot"), path.parent) for path in libraries}


def _for_linking(folders: Iterable[Path]) -> list[Path]:
    """Returns what the linker may read in these folders. Of one that Python shares, that is only the libraries."""
    suffixes = (".a", ".o", ".so", ".spec")
    return [path for folder in folders for path in without_python(folder) if path == folder or path.suffix in suffixes]


def _clang_places(tool: str, report: str) -> set[Path]:
    """Returns the paths that Clang must read: its configuration, its resources, and the folder of GCC's versions."""
    configurations = re.findall(r"(?m)^Configuration file: (.+)", report)
    borrowed = re.findall(r"(?m)^Selected GCC installation: (.+)/", report)
    return set(map(Path, [*configurations, *borrowed, ask(tool, "-print-resource-dir")]))


def _precompiled_header(builder: Builder) -> Path | None:
    return store.look_up(_header_key(builder.toolchain)) if can_use_precompiled_header(builder.program) else None


def _header_key(toolchain: Toolchain) -> str:
    """Returns the header's cache key. Its prefix names a lock of its own, as a program's is held meanwhile."""
    return "pch" + digest_of(_EVERYTHING, toolchain, LANGUAGES["cpp"])[:29]


def _run(builder: Builder, arguments: tuple[str, ...], header: Path | None = None) -> Compiled:
    argv = (builder.toolchain.path, *(("-I", str(header)) if header else ()), *arguments)
    return builder.run(
        *argv, readable=[header] if header else [], environment=[("PATH", builder.toolchain.details["PATH"])]
    )


def _is_at_least(toolchain: Toolchain, family: str, major: int) -> bool:
    version = re.search(rf"\b{family} version (\d+)", toolchain.version)
    return bool(version and int(version[1]) >= major)


def _flags(builder: Builder) -> list[str]:
    flags: list[str] = []
    for family, major, languages, more in _LENIENCE:
        if builder.language.name in languages and _is_at_least(builder.toolchain, family, major):
            flags += more
    return [*flags, *builder.flags]


def _calls(builder: Builder, function: str) -> bool:
    texts = (text for text in map(builder.text, builder.files) if function in text)
    return any(re.search(rf"\b{function}\s*\(", code_only("cpp", text)) for text in texts)


def _arguments(builder: Builder) -> list[str]:
    flags, units = _flags(builder), _translation_units(builder)
    linking: tuple[str, ...] = _STATIC if builder.toolchain.details["linking"] == "static" else ("-pthread",)
    if builder.program.sanitize:
        flags += [*native_support.SANITIZER_FLAGS, f"-fdebug-prefix-map={builder.folder}=."]
        linking = native_support.SANITIZER_LINK_FLAGS
        units.append(str(builder.write(f"{SCRATCH}/sanitizer-support", native_support.SANITIZER_SOURCE)))
    if builder.program.options.traced:
        flags += [*tracing.FLAGS, *(tracing.CLANG_FLAGS if "clang" in builder.toolchain.version else ())]
        linking = ("-x", "none", _CALLBACKS, *tracing.LINK_FLAGS, *linking)
    if native_support.needs_own_stack(builder.program):
        linking += ("-Wl,--wrap=main",)
        units.append(str(builder.write(f"{SCRATCH}/stack-support", native_support.STACK_SOURCE)))
    if sys.platform == "linux" and _calls(builder, "tmpfile"):
        units.append(str(builder.write(f"{SCRATCH}/tmpfile-support", native_support.TMPFILE_SOURCE)))
    # IDEs put a project's header folders on the search path. Last, so that they hide no standard header.
    for folder in sorted({str(PurePosixPath(name).parent) for name in builder.files if not language_of(name)}):
        flags += ["-idirafter", folder]
    kind = "c++" if builder.language.name == "cpp" else "c"
    return [*flags, "-x", kind, *units, "-o", f"{OUTPUT}/{BINARY}", *linking, "-lm"]


def _dialects(builder: Builder) -> Iterable[tuple[str, ...]]:
    """Returns the flags to try in turn. They declare `gets` where it is used, except in the last try."""
    dialects = builder.dialects
    if not _calls(builder, "gets"):
        return dialects
    declaration = str(builder.write(f"{SCRATCH}/gets.h", _GETS))
    return [*((*dialect, "-include", declaration) for dialect in dialects), dialects[0]]


def _translation_units(builder: Builder) -> list[str]:
    """Every source file but those that another one includes."""
    included = {path for name in builder.files for path in mentioned(name, builder.text(name))}
    others = [name for name in builder.files if language_of(name) in C_FAMILY and name != builder.entry]
    return [builder.entry, *(name for name in others if PurePosixPath(name).name not in included)]
