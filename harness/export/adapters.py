"""Turning a problem's validator, checker or interactor into one source file that another judge can call.

The file starts with an adapter from resources/, which translates the judge's calling convention into the tool's.
It is built and tried here before it is handed over.
"""

import ast
import json
import posixpath
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from harness.export.described import described_validator
from harness.export.package import Export, Package, UnfitError, resource
from harness.formats.listed import is_adapted
from harness.judging.calling import BuiltinFunction, ProgramTool, UserFunction
from harness.judging.checker import check
from harness.judging.other_conventions import ANSWER, INPUT, OTHER_CONVENTIONS, OUTPUT
from harness.judging.tools import Tools
from harness.model.problem import Convention, Tool
from harness.model.roles import Role
from harness.programs.languages import LANGUAGES
from harness.programs.lexing import code_only
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.builtin import INSTALL_ROOT, is_builtin_module
from harness.support.text import as_bytes, as_text, excerpt

Caller = Literal["kattis", "testlib", "dmoj", "hustoj"]
"""`dmoj` is testlib's convention with partial credit as a fraction; `hustoj` puts the answer before the output."""
Argument = str | int
"""A text, or the judge's argument at that position."""

NOUNS = {Role.VALIDATE: "validator", Role.CHECK: "checker", Role.INTERACT: "interactor", Role.SOLVE: "solver"}
_FEEDBACK = "feedback/"
# The conventions whose results an adapter reads as it does another's.
_READ_AS: dict[str, Convention] = {"dmoj": "testlib", "stderr": "testlib", "hustoj": "plain"}
_GIVES_POINTS = re.compile(r"""\bquitp\b|\b_points\b|["']points """)
SUFFIXES = {"c": ".c", "cpp": ".cpp", "python": ".py"}
_LOCAL_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">].*$', re.M)
_PRAGMA_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b.*$", re.M)
_ATTRIBUTE = re.compile(r"\[\[[\w:]+\]\]")
_MAIN = re.compile(r"(?<![\w.:>])main\s*\((?P<parameters>[^()]*)\)[\w\s>-]*\{")
_TYPE_WORDS = ("void", "int", "signed", "int32_t", "std", "char", "const")
_UNITS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C")
# The PyPy of Debian 12 and Ubuntu 24.04, on which the Kattis tools run Python.
_OLDEST_PYTHON = (3, 9)


@dataclass(frozen=True, slots=True)
class Call:
    """How the adapter is to call a tool. The adapters in resources/ read these fields."""

    role: Role
    caller: Caller
    convention: Convention
    arguments: tuple[Argument, ...]
    stdin: int | None
    """The position of the judge's argument whose file the tool reads on stdin."""
    multiplier: bool
    """Partial credit goes to a kattis caller as score_multiplier.txt. Otherwise a tool's own score is blanked."""


def translate(role: Role, caller: Caller, convention: Convention, args: tuple[str, ...], multiplier: bool) -> Call:
    """Returns the call that gives a tool of `convention` the files that the judge passes in its own way."""
    input, output, answer = _files_given(role, caller)
    arguments: tuple[Argument, ...]
    if role in (Role.VALIDATE, Role.SOLVE):
        arguments = args
    elif other := OTHER_CONVENTIONS.get(convention):
        places = {INPUT: input, OUTPUT: output, ANSWER: answer}
        arguments = tuple(places.get(word, word) for word in args or other.command)
        convention = _READ_AS[convention]
    elif convention == "kattis":
        arguments = (input, answer, 3 if caller == "kattis" else _FEEDBACK, *args)
    elif convention == "testlib" and role is Role.CHECK:
        arguments = (*args, input, output, answer)
    else:
        arguments = (input, output, answer, *args)
    stdin = output if role is Role.CHECK and convention == "kattis" and isinstance(output, int) else None
    return Call(role, caller, convention, arguments, stdin, multiplier)


def _files_given(role: Role, caller: Caller) -> tuple[Argument, Argument, Argument]:
    """Returns where the judge passes the input, the output and the answer."""
    if caller == "kattis":
        return 1, "/dev/stdin" if role is Role.CHECK else "/dev/null", 2
    return (1, 3, 2) if caller == "hustoj" else (1, 2, 3)


def one_file(name: str, language: str, text: str) -> Program:
    entry = name + SUFFIXES[language]
    return Program(language, ((entry, Blob.of(as_bytes(text))),), entry, packages=language == "python")


def adapt(
    export: Export, package: Package, tool: Tool, role: Role, caller: Caller, *, multiplier: bool = False
) -> Program:
    """Returns the tool as one source file for this kind of judge. Raises UnfitError if that cannot work."""
    language, noun = tool.language, NOUNS[role]
    if language not in SUFFIXES:
        raise UnfitError(
            f"the {noun} {tool.name} ({LANGUAGES[language].title}) follows another calling convention "
            "than this judge's, and only C, C++ and Python can be adapted"
        )
    convention, args = tool.convention, tool.own_args(export.rules)
    if convention in OTHER_CONVENTIONS and convention not in _READ_AS:
        raise UnfitError(f"the {noun} {tool.name} follows the {convention} convention, which cannot be adapted")
    if convention == "dmoj" and any(
        _GIVES_POINTS.search(each.text()) for name, each in tool.sources if name != "testlib.h"
    ):
        raise UnfitError(f"the {noun} {tool.name} gives a share of each case's own points, which cannot be adapted")
    if isinstance(tool, ProgramTool) and language != "python" and is_adapted(tool.program):
        raise UnfitError(f"an earlier export has adapted the {noun} {tool.name} already; export the original problem")
    if isinstance(tool, ProgramTool) and any(flag.startswith("-D") for flag in tool.program.options.flags):
        raise UnfitError(f"the {noun} {tool.name} is built with -D flags, which this format cannot pass")
    call = translate(role, caller, convention, args, multiplier)
    if not isinstance(tool, ProgramTool) or language == "python":
        text = _adapted_python(tool, call, export.rules.parameters, package)
    elif convention == caller and not args and _needs_no_adapter(tool, call):
        text = _flattened(tool.program)
    else:
        text = _adapted_c(tool.program, call)
    program = one_file(noun, language, text)
    require_building(export, program, f"the {noun} {tool.name}")
    if complaint := _failure_on_first_case(export, tool, program, role, caller):
        raise UnfitError(f"the {noun} {tool.name} does not work as one file on its own: {excerpt(complaint, 600)}")
    return program


def _needs_no_adapter(tool: ProgramTool, call: Call) -> bool:
    """Whether a tool in the judge's own convention also reports as the judge needs."""
    if call.role is Role.VALIDATE:
        return True
    if call.caller == "kattis":
        return call.multiplier
    # Hydro reads only the words on stderr, and takes nothing but `ok ` for acceptance.
    return any(b'"ok ' in content.read() for _, content in tool.sources)


def shared_validators(export: Export, package: Package) -> list[Tool]:
    """Returns the validators to export. Where cases have their own arguments, those that accept every case."""
    tools = export.rules.validators
    builtin = tuple(tool for tool in tools if tool.in_process and not tool.description)
    if builtin and not any(plan.where for plan in export.problem.groups):
        tools = tuple(tool for tool in tools if not tool.description)  # It says the same, and Hydro takes only one.
    validators = [described_validator(export, tool.description) if tool.description else tool for tool in tools]
    if all(case.validators is None for group in export.problem.groups for case in group.stored):
        return validators
    package.note("Validator arguments that differ between groups are not carried over.")
    inputs = [as_text(case.input.read()) for case in export.suite.cases]
    alone = {tool: Tools(replace(export.rules, validators=(tool,)), export.machine) for tool in validators}
    return [tool for tool in validators if not any(map(alone[tool].rejection, inputs))]


def require_building(export: Export, program: Program, what: str) -> None:
    build = export.machine.build(program)
    if build.executable is None:
        raise UnfitError(f"{what} does not build as the one file {program.entry}:\n{excerpt(build.messages, 600)}")


def _failure_on_first_case(export: Export, tool: Tool, program: Program, role: Role, caller: Caller) -> str | None:
    """Tries the adapted tool, which shows up a data file or an import that was left behind."""
    adapted = ProgramTool(program, "kattis" if caller == "kattis" else "testlib")
    case = export.suite.cases[0]
    input, answer = case.input.read(), case.answer.read()
    if role is Role.VALIDATE:
        return adapted.rejections(export.machine, export.rules, [(as_text(input),)])[0]
    # An adapted kattis checker makes its own feedback folder, which our sandbox forbids.
    if role is not Role.CHECK or tool.convention == "kattis":
        return None
    before, after = (
        check(
            export.machine,
            replace(export.rules, tools={Role.CHECK: checker}, further_checkers=()),
            input,
            answer,
            answer,
        )
        for checker in (tool, adapted)
    )
    return after.message or after.verdict if before.fraction == 1 and after.fraction != 1 else None


def _flattened(program: Program) -> str:
    """Returns a C or C++ program as one file: each header where it is first included, then the other units."""
    files = dict(program.files)
    used: set[str] = set()

    def expand(path: str) -> str:
        if path in used:
            return ""
        used.add(path)

        def include(line: re.Match[str]) -> str:
            places = (posixpath.normpath(posixpath.join(posixpath.dirname(path), line[1])), line[1])
            return next((expand(place) for place in places if place in files), line[0])

        return _LOCAL_INCLUDE.sub(include, _PRAGMA_ONCE.sub("", as_text(files[path].read())))

    units = [program.entry, *(path for path in files if path.endswith(_UNITS))]
    return "\n".join(filter(None, map(expand, units)))


def _adapted_c(program: Program, call: Call) -> str:
    settings = {
        "ROLE": _c_literal(call.role),
        "CALLER": _c_literal(call.caller),
        "CONVENTION": _c_literal(call.convention),
        "ARGUMENTS": " ".join(f"{_c_literal(argument)}," for argument in call.arguments),
        "STDIN": call.stdin or 0,
        "MULTIPLIER": int(call.multiplier),
    }
    defines = "".join(f"#define HARNESS_{name} {value}".rstrip() + "\n" for name, value in settings.items())
    return "\n".join((defines, resource("adapter.c"), _taking_arguments(program, call)))


def _taking_arguments(program: Program, call: Call) -> str:
    """Returns the source with `main` changed to take the adapter's arguments.

    Left with the judge's own arguments, a checker could take the answer for the output and accept anything.
    """
    source = _flattened(program)
    mains = list(_MAIN.finditer(_ATTRIBUTE.sub(lambda found: " " * len(found[0]), code_only("cpp", source))))
    if call.arguments and not mains:
        raise UnfitError(
            f"the {NOUNS[call.role]} {program.entry} has no plain `int main(int argc, char **argv) {{`, "
            "so its arguments cannot be put in this judge's order"
        )
    for main in reversed(mains):
        takes = ""
        for macro, parameter in zip(("COUNT", "VALUES"), main["parameters"].split(","), strict=False):
            names = [word for word in re.findall(r"[A-Za-z_]\w*", parameter) if word not in _TYPE_WORDS]
            takes += f" HARNESS_TAKE_{macro}({names[-1]})" if names else ""
        source = source[: main.end()] + takes + source[main.end() :]
    return source


def _c_literal(argument: Argument) -> str:
    if isinstance(argument, int):
        return f"argv[{argument}]"
    escaped = re.sub(rb"[^\w /.=+-]", lambda byte: b"\\%03o" % byte[0][0], as_bytes(argument))
    return f'"{escaped.decode()}"'


def _adapted_python(tool: Tool, call: Call, parameters: Mapping[str, Any], package: Package) -> str:
    """Returns a Python function or program as one file, with every module of the problem that it imports."""
    if isinstance(tool, ProgramTool):
        entry, function = tool.program.entry, None
        module = entry.removesuffix(".py").replace("/", ".")
    elif isinstance(tool, BuiltinFunction | UserFunction):
        entry, function = tool.module, tool.function
        module = entry
    else:
        raise UnfitError(f"{tool.name} has no source code to export")
    files = dict(tool.sources)
    folders = list(dict.fromkeys(["", posixpath.join(*module.split(".")[:-1], "")]))
    modules = _Modules(files, folders)
    if function is None:
        modules.take(entry, "")
    else:
        modules.need(module)
    _note_demands(tool.name, modules, package)
    settings = {
        "call": asdict(call) | {"role": call.role.value},
        "entry": entry,
        "function": function,
        "folders": folders,
        "parameters": dict(parameters) if function else None,
    }
    sources = "".join(f"    {path!r}: {_python_literal(text)},\n" for path, text in sorted(modules.sources.items()))
    return f"{resource('adapter.py')}\n\nmain({_python_literal(json.dumps(settings, indent=2))}, {{\n{sources}}})\n"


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
    """Yields the names that a source imports. Not all are modules: `from a import b` gives `a.b`."""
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


def _python_literal(text: str) -> str:
    """Returns a string literal, line for line where that is safe, so that a setter can still read the code."""
    if not text.replace("\n", "").replace("\t", "").isprintable():
        return ascii(text)
    return "'''\\\n" + text.replace("\\", "\\\\").replace("'", "\\'") + "'''"
