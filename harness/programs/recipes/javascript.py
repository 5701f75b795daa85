"""JavaScript on Node.js, as CommonJS or as an ES module. A syntax error is a compile error."""

import json
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from harness.programs.builder import OUTPUT, Builder, Compiled, first_that_builds
from harness.programs.lexing import code_only
from harness.programs.probing import Toolchain, ask, existing, own_libraries
from harness.programs.program import Program
from harness.programs.references import needed_by
from harness.running.facts import Command

# Distributions keep some of Node's built-in modules outside the binary.
_BUILT_IN_MODULES = ("acorn", "acorn-walk", "cjs-module-lexer", "minimatch", "undici")


def locate(tool: str) -> Toolchain:
    path, version = json.loads(ask(tool, "-p", "JSON.stringify([process.execPath, process.version])"))
    built_in = [
        Path(folder, name) for folder in ("/usr/share/nodejs", "/usr/lib/node_modules") for name in _BUILT_IN_MODULES
    ]
    return Toolchain(path, f"Node.js {version}", existing([path, *own_libraries(path), *built_in]))


def compile(builder: Builder) -> Compiled:
    names = {name: name for name in builder.files}
    if PurePosixPath(builder.entry).suffix not in builder.language.extensions:
        names[builder.entry] += ".js"
    for name, copy in names.items():
        builder.write(f"{OUTPUT}/{copy}", builder.files[name])
    needed = needed_by(builder.entry, builder.sources())

    def attempt(dialect: tuple[str, ...]) -> Compiled:
        # This also ends Node's search for a package.json in the folders above.
        builder.write(f"{OUTPUT}/package.json", json.dumps({"type": dialect[0]}))
        for name in needed:
            check = (builder.toolchain.path, "--check", f"{OUTPUT}/{names[name]}")
            if not (compiled := builder.run(*check, environment=builder.language.run_environment)).ok:
                messages = re.sub(r"(?m)^(?:    at .*|Node\.js v.*)\n?", "", compiled.messages)
                return replace(compiled, messages=messages.replace(f"{OUTPUT}/{names[name]}", name))
        return Compiled(True, start=names[builder.entry])

    is_module = re.search(
        r"(?m)^[ \t]*(?:import\s+[\w{*]|export\s)", code_only("javascript", builder.text(builder.entry))
    )
    return first_that_builds([("module",)] if is_module else [("commonjs",), ("module",)], attempt)


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    return Command((toolchain.path, str(folder / start)), readable=(folder, *map(Path, toolchain.readable)))
