"""Go, with its compiler and linker called directly.

`go build` would put each student's code into a cache that the next build can read. Here the shared cache only ever
sees the standard library, and a submission's build may read just the packages that it imports.
"""

import hashlib
import json
import os
import re
import shutil
from collections import defaultdict
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

from harness.errors import JudgeError
from harness.programs.builder import OUTPUT, SCRATCH, Builder, Compiled
from harness.programs.languages import language_of
from harness.programs.lexing import without_comments
from harness.programs.probing import MissingToolchain, Toolchain, ask, existing
from harness.programs.program import Program
from harness.programs.recipes.native import BINARY
from harness.running.facts import Command
from harness.support.files import cache_folder

_OFFLINE = {"GOENV": "off", "GOTOOLCHAIN": "local", "GOPROXY": "off", "GO111MODULE": "off", "CGO_ENABLED": "0"}
_IMPORTS = re.compile(r'\bimport\s*+(?:\([^()]*\)|[\w.]*\s*"[^"\n]*")')
_CONFIGURATION = f"{SCRATCH}/importcfg"


def locate(tool: str) -> Toolchain:
    settings = json.loads(ask(tool, "env", "-json", "GOROOT", "GOTOOLDIR"))
    root, tools = Path(settings["GOROOT"]), Path(settings["GOTOOLDIR"])
    real = root / "bin" / "go" if (root / "bin" / "go").is_file() else Path(tool)
    return Toolchain(
        path=str(real),
        version=ask(str(real), "version"),
        compiler_readable=existing([tools / "compile", tools / "link"]),
        details={"root": str(root), "tools": str(tools)},
    )


def compile(builder: Builder) -> Compiled:
    packages: dict[str, list[str]] = defaultdict(list)
    for name in builder.files:
        if name == builder.entry or (language_of(name) == "go" and not name.endswith("_test.go")):
            packages[str(PurePosixPath(name).parent)].append(name)
    imports = {
        folder: {path for name in names for path in _imports(builder, name)} for folder, names in packages.items()
    }
    everything = set().union(*imports.values())
    standard = _standard_packages(builder.toolchain, everything)
    own = {path: folder for path in sorted(everything - set(standard)) if (folder := _own_package(path, packages))}
    # Copies, since a path inside this file would lead a compiler that runs as another user into the cache.
    for number, (path, archive) in enumerate(standard.items()):
        standard[path] = f"{SCRATCH}/standard-{number}.a"
        shutil.copyfile(archive, builder.folder / standard[path])
    main = str(PurePosixPath(builder.entry).parent)
    folders = {"main": main, **own}
    archives = {path: f"{SCRATCH}/{number}.a" for number, path in enumerate(folders)}
    builder.write(
        _CONFIGURATION, "".join(f"packagefile {path}={file}\n" for path, file in (standard | archives).items())
    )
    graph = {path: imports[folder] & set(own) for path, folder in folders.items()}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        return Compiled(False, f"import cycle not allowed: {' imports '.join(error.args[1])}")

    def run(tool: str, *arguments: str) -> Compiled:
        argv = (f"{builder.toolchain.details['tools']}/{tool}", "-importcfg", _CONFIGURATION, *arguments)
        compiled = builder.run(*argv, environment=[("GOMAXPROCS", "2")])
        messages = compiled.messages.replace(f"{argv[0]}: {archives['main']}", builder.entry)
        return replace(
            compiled, messages=re.sub(r"\(open : no such .*", "(only the standard library is there)", messages)
        )

    flags = (*builder.flags, "-trimpath", f"{builder.folder}=>")
    for path in order:
        if not (compiled := run("compile", *flags, f"-p={path}", "-o", archives[path], *packages[folders[path]])).ok:
            return compiled
    return run("link", "-s", "-w", "-buildmode=exe", "-o", f"{OUTPUT}/{BINARY}", archives["main"])


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    return Command((str(folder / BINARY),), readable=(folder,))


def _imports(builder: Builder, name: str) -> list[str]:
    declarations = _IMPORTS.findall(without_comments("go", builder.text(name)))
    return [path for declaration in declarations for path in re.findall(r'"(\w[\w./-]{0,200})"', declaration)]


def _own_package(path: str, packages: dict[str, list[str]]) -> str | None:
    """Returns the submission's folder that an import path names, if any.

    An import path is the module's name, whatever that is, followed by the package's folder.
    """
    return max((folder for folder in packages if f"/{path}".endswith(f"/{folder}")), key=len, default=None)


def _standard_packages(toolchain: Toolchain, imports: set[str]) -> dict[str, str]:
    """Compiled archives by import path."""
    source = Path(toolchain.details["root"], "src")
    # The sources of Go's own tools lie there too, and would take minutes to compile.
    candidates = (path for path in imports if "." not in path and not path.startswith("cmd/"))
    wanted = sorted(path for path in candidates if any((source / path).glob("*.go")))
    archives = _export(toolchain, wanted)
    if damaged := [archive for archive in map(Path, archives.values()) if _is_damaged(archive)]:
        for archive in damaged:
            archive.unlink(missing_ok=True)
        archives = _export(toolchain, wanted)
    return archives


def _export(toolchain: Toolchain, packages: list[str]) -> dict[str, str]:
    """Compiles standard packages, and returns their archives by import path.

    Go is given only names from its own source tree, so it needs no confining.
    """
    cache = cache_folder("go")
    places = {"GOROOT": toolchain.details["root"], "GOCACHE": str(cache), "GOPATH": str(cache / "none")}
    listing = ("list", "-export", "-deps", "-f", "{{if .Export}}{{.ImportPath}}={{.Export}}{{end}}", "runtime")
    try:
        lines = ask(toolchain.path, *listing, *packages, environment={**_OFFLINE, **places, "PATH": os.defpath})
    except MissingToolchain as error:
        raise JudgeError(f"cannot prepare Go's standard library in {cache}: {error}") from error
    return dict(line.split("=", 1) for line in lines.splitlines() if line)


def _is_damaged(archive: Path) -> bool:
    """Whether an archive in Go's cache differs from the hash in its name. Go itself checks only the size."""
    return archive.name.endswith("-d") and hashlib.sha256(archive.read_bytes()).hexdigest() != archive.name[:-2]
