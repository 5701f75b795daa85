"""A Python function or program, with every module of the problem that it imports, as one file."""

import ast
import json
import posixpath
import sys
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from harness.export.adapting.calls import Call
from harness.export.package import Package, UnfitError, resource
from harness.judging.calling import BuiltinFunction, ProgramTool, UserFunction
from harness.model.problem import Tool
from harness.support.blob import Blob
from harness.support.builtin import INSTALL_ROOT, is_builtin_module
from harness.support.text import as_text

# The PyPy of Debian 12 and Ubuntu 24.04, on which the Kattis tools run Python.
_OLDEST_PYTHON = (3, 9)


def adapted(tool: Tool, call: Call, parameters: Mapping[str, Any], package: Package) -> str:
    if isinstance(tool, ProgramTool):
        entry, function, files = tool.program.entry, None, dict(tool.program.files)
        module = entry.removesuffix(".py").replace("/", ".")
    elif isinstance(tool, BuiltinFunction | UserFunction):
        entry, function, files = tool.module, tool.function, dict(tool.files if isinstance(tool, UserFunction) else ())
        module = entry
    else:
        raise UnfitError(f"{tool.name} has no source code to export")
    folders = list(dict.fromkeys(["", posixpath.join(*module.split(".")[:-1], "")]))
    modules = _Modules(files, folders)
    if function is None:
        modules.take(entry, "")
    else:
        modules.need(module)
    _note_demands(tool.name, modules, package)
    settings = {
        "call": asdict(call),
        "entry": entry,
        "function": function,
        "folders": folders,
        "parameters": dict(parameters) if function else None,
    }
    sources = "".join(f"    {path!r}: {_literal(text)},\n" for path, text in sorted(modules.sources.items()))
    return f"{resource('adapter.py')}\n\nmain({_literal(json.dumps(settings, indent=2))}, {{\n{sources}}})\n"


class _Modules:
    """Follows import statements through the problem's files and the built-in packages."""

    def __init__(self, files: Mapping[str, Blob], folders: list[str]) -> None:
        self._files = files
        self._folders = folders
        self.sources: dict[str, str] = {}
        self.outside: set[str] = set()

    def need(self, module: str) -> None:
        parts = module.split(".")
        found = [self._find(".".join(parts[:length])) for length in range(1, len(parts) + 1)]
        if not any(found):
            self.outside.add(parts[0])

    def take(self, path: str, package: str) -> None:
        if path not in self.sources:
            content = self._files[path].read() if path in self._files else (INSTALL_ROOT / path).read_bytes()
            self.sources[path] = as_text(content).removeprefix("\ufeff")
            for module in _imports(self.sources[path], package):
                self.need(module)

    def _find(self, module: str) -> bool:
        stem = module.replace(".", "/")
        for path, package in ((f"{stem}/__init__.py", module), (f"{stem}.py", module.rpartition(".")[0])):
            own = next((folder + path for folder in self._folders if folder + path in self._files), None)
            if own or (is_builtin_module(module) and (INSTALL_ROOT / path).is_file()):
                self.take(own or path, package)
                return True
        return False


def _imports(source: str, package: str) -> Iterator[str]:
    """Some of the names are not modules: `from a import b` gives `a.b`."""
    for node in ast.walk(_parse(source) or ast.Module([], [])):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = package.split(".")[: package.count(".") + 2 - node.level] if node.level else []
            yield from (".".join(filter(None, (*parents, node.module, alias.name))) for alias in node.names)


def _parse(source: str, version: tuple[int, int] | None = None) -> ast.Module | None:
    try:
        return ast.parse(source, feature_version=version)
    except (SyntaxError, ValueError):
        return None


def _note_demands(name: str, modules: _Modules, package: Package) -> None:
    if foreign := sorted(modules.outside - sys.stdlib_module_names):
        package.note(f"{name} imports {', '.join(foreign)}, which the judge's Python must have.")
    if not all(_parse(source, _OLDEST_PYTHON) for source in modules.sources.values()):
        package.note(f"{name} uses syntax that is newer than Python 3.9, which many judges run.")


def _literal(text: str) -> str:
    """Line for line where that is safe, so that a setter can still read the code."""
    if not text.replace("\n", "").replace("\t", "").isprintable():
        return ascii(text)
    return "'''\\\n" + text.replace("\\", "\\\\").replace("'", "\\'") + "'''"
