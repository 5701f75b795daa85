"""C and C++, with GCC or Clang."""

import os
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path, PurePosixPath

from harness.errors import JudgeError
from harness.programs import store
from harness.programs.languages import LANGUAGES, language_of
from harness.programs.lexing import code_only, without_comments
from harness.programs.probing import MissingToolchain, Toolchain, ask, existing, own_libraries, without_python
from harness.programs.program import Program
from harness.programs.references import mentioned
from harness.programs.workshop import OUTPUT, SCRATCH, Compiled, Workshop, first_that_builds
from harness.running.facts import Command, Runner
from harness.support.blob import Blob, digest_of

BINARY = "main"
_HELPERS = ("cc1", "cc1plus", "collect2", "lto-wrapper", "as", "ld")
_LIBRARIES = ("libc.a", "libm.a", "libstdc++.a", "libgcc.a", "crt1.o", "libc.so", "libstdc++.so")
# An old glibc's static threads crash unless the whole library is linked.
_STATIC = ("-static", "-s", "-Wl,--whole-archive", "-lpthread", "-Wl,--no-whole-archive")
_SANITIZE = (
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
    # The first raises false alarms in the C++ library. The second needs a pipe, which a confined program is denied.
    "-fno-sanitize=object-size,vptr",
)
# Linked in, because the sanitizers read their environment through /proc, which a confined program cannot.
_SANITIZER_OPTIONS = """
#ifdef __cplusplus
extern "C" {
#endif
const char *__asan_default_options(void) {
    return "detect_leaks=0:color=never:quarantine_size_mb=64:print_legend=0:handle_abort=1:handle_sigill=1";
}
const char *__ubsan_default_options(void) { return "color=never:print_stacktrace=1"; }
#ifdef __cplusplus
}
#endif
"""
_GETS = '#ifdef __cplusplus\nextern "C"\n#endif\nchar *gets(char *);\n'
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
    folders = {path.parent for path in libraries.values()}
    folders |= {Path(path).parent for name in ("cc1", "cc1plus") if (path := helpers[name])}
    language = "c++" if "++" in Path(tool).name else "c"
    search = ask(tool, "-E", "-v", "-x", language, os.devnull, with_stderr=True)
    includes = re.findall(r"(?m)^ (/.*)$", search.partition("<...> search starts here")[2].partition("End of")[0])
    needed_for_static = {"libc.a", "libm.a"} | ({"libstdc++.a"} if language == "c++" else set())
    runtime = [library for path in programs for library in own_libraries(path)]
    return Toolchain(
        path=tool,
        version=version[0].strip(),
        readable=existing(runtime),
        compiler_readable=existing([*programs, *includes, *(p for folder in folders for p in without_python(folder))]),
        details={
            "PATH": os.pathsep.join(dict.fromkeys(str(path.parent) for path in programs)),
            "linking": "static" if sys.platform == "linux" and needed_for_static <= set(libraries) else "dynamic",
            "everything": next(
                (f"{place}/{_EVERYTHING}" for place in includes if Path(place, _EVERYTHING).is_file()), ""
            ),
        },
    )


def compile(shop: Workshop) -> Compiled:
    units = _translation_units(shop)
    flags = [*shop.language.compile_flags]
    linking = [*(_STATIC if shop.toolchain.details["linking"] == "static" else ("-pthread",)), "-lm"]
    if shop.program.sanitize:
        flags += [*_SANITIZE, f"-ffile-prefix-map={shop.folder}=."]
        linking = ["-pthread", "-lm"]
        units.append(str(shop.write(f"{SCRATCH}/sanitizer-options", _SANITIZER_OPTIONS)))
    # IDEs put a project's header folders on the search path. Last, so that they hide no standard header.
    for folder in sorted({str(PurePosixPath(name).parent) for name in shop.files if not language_of(name)}):
        flags += ["-idirafter", folder]
    if any(re.search(r"\bgets\s*\(", code_only("cpp", shop.text(name))) for name in shop.files):
        declaring_gets = ("-include", str(shop.write(f"{SCRATCH}/gets.h", _GETS)))
        dialects = [variant for row in shop.language.dialects for variant in ((*row, *declaring_gets), row)]
    else:
        dialects = list(shop.language.dialects)

    def attempt(dialect: tuple[str, ...]) -> Compiled:
        header = _precompiled_header(shop) if dialect == shop.language.dialects[0] else None
        search = ("-I", str(header)) if header else ()
        kind = "c++" if shop.language.name == "cpp" else "c"
        arguments = (*flags, *dialect, *search, "-x", kind, *units, "-x", "none", "-o", f"{OUTPUT}/{BINARY}", *linking)
        compiled = _run(shop, arguments, [header] if header else [])
        return replace(compiled, hopeless=compiled.hopeless or "fatal error: " in compiled.messages)

    compiled = first_that_builds(dialects, attempt)
    if not compiled.ok and shop.program.sanitize and re.search(r"cannot (find|open) \S*(a|ub)san", compiled.messages):
        raise MissingToolchain("the sanitizers' libraries were not found; install libasan and libubsan")
    return replace(compiled, messages=re.sub(r"\.tmp/\S+\.o: ", "", compiled.messages))


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    dynamic = program.sanitize or toolchain.details.get("linking") == "dynamic"
    return Command((str(folder / BINARY),), readable=(folder, *map(Path, toolchain.readable if dynamic else ())))


def can_use_precompiled_header(program: Program) -> bool:
    """Only as the very first thing in the source, where nothing can have changed what the header means."""
    if program.language != "cpp" or program.sanitize or len(program.files) > 1:
        return False
    return bool(_STARTS_WITH_EVERYTHING.match(without_comments("cpp", program.source)))


def precompile_header(toolchain: Toolchain, runner: Runner) -> None:
    if not (original := toolchain.details["everything"]) or "clang" in toolchain.version:
        return
    # GCC falls back on the header beside the precompiled one, as it does for a second #include.
    forwarding = f"#include_next <{_EVERYTHING}>\n"
    program = Program("cpp", (("all.h", Blob.of(f'#include "{original}"\n'.encode())),), "all.h")

    def make(folder: Path) -> Compiled:
        shop = Workshop(program, toolchain, runner, folder)
        header = shop.write(f"{OUTPUT}/{_EVERYTHING}", forwarding)
        flags = (*shop.language.compile_flags, *shop.language.dialects[0])
        compiled = _run(shop, (*flags, "-x", "c++-header", original, "-o", f"{header}.gch"), [])
        if not compiled.ok:
            raise JudgeError(f"cannot precompile {_EVERYTHING}: {compiled.messages}")
        return compiled

    store.obtain(_header_key(toolchain), make)


def _precompiled_header(shop: Workshop) -> Path | None:
    return store.look_up(_header_key(shop.toolchain)) if can_use_precompiled_header(shop.program) else None


def _header_key(toolchain: Toolchain) -> str:
    return digest_of(_EVERYTHING, toolchain, LANGUAGES["cpp"])[:32]


def _run(shop: Workshop, arguments: tuple[str, ...], readable: list[Path]) -> Compiled:
    environment = [("PATH", shop.toolchain.details["PATH"])]
    return shop.run(shop.toolchain.path, *arguments, readable=readable, environment=environment)


def _translation_units(shop: Workshop) -> list[str]:
    """Every source file but those that another one includes."""
    included = {path for name in shop.files for path in mentioned(name, shop.text(name))}
    others = [name for name in shop.files if language_of(name) in ("c", "cpp") and name != shop.entry]
    return [shop.entry, *(name for name in others if PurePosixPath(name).name not in included)]
