"""How a DMOJ problem judges output: by a built-in checker, a Python module, or a program of its own."""

import ast
import json
import re
import shlex
import warnings
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from harness.formats.dmoj.batches import Batch, ListedCase
from harness.formats.dmoj.programs import flushing_each_line, read_program
from harness.formats.dmoj.schema import Bridge, Checker, InitFile
from harness.formats.listed import Listing, is_adapted
from harness.formats.yaml_file import Location
from harness.judging.calling import ProgramTool
from harness.judging.conventions import ANSWER, INPUT, OUTPUT
from harness.model.problem import Comparison, Convention, Rules
from harness.model.roles import Role
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.text import did_you_mean, fill_in

_FLOATS = {"floats": "default", "floatsabs": "absolute", "floatsrel": "relative"}
_BUILT_IN = ("standard", "identical", "easy", "sorted", "unordered", "rstripped", "linecount", "linematches", *_FLOATS)
_USUAL_ORDER = (INPUT, OUTPUT, ANSWER)
# For each `type` of program: its convention, a checker's arguments and an interactor's.
_TYPES: dict[str, tuple[Convention, tuple[str, ...], tuple[str, ...]]] = {
    "default": ("dmoj", _USUAL_ORDER, (INPUT, ANSWER)),
    "testlib": ("dmoj", _USUAL_ORDER, _USUAL_ORDER),
    "coci": ("dmoj", _USUAL_ORDER, (INPUT, ANSWER)),
    "peg": ("peg", (ANSWER, OUTPUT, INPUT), (INPUT, ANSWER)),
}
# What runner.py cannot give to a module: arguments of a checker, and attributes of a grader or its interactor.
_ARGUMENTS_NOT_GIVEN = ("submission_source", "submission_language", "execution_time")
_ATTRIBUTES_NOT_GIVEN = ("source", "_current_proc", "process")
_PROVIDED = ("dmoj.result", "dmoj.utils.unicode", "dmoj.checkers", "dmoj.graders.interactive", "dmoj.error")
_RUNNER = "dmoj_checker.py"


def with_judging(listing: Listing, settings: InitFile, rules: Rules, batches: list[Batch]) -> tuple[Rules, list[Batch]]:
    """Returns the rules with their comparison, checker or interactor, and the cases with any arguments for it."""
    cases = [case for batch in batches for case in batch.cases]
    if settings.custom_judge:
        modules = {settings.custom_judge: _interactive_grader(listing, settings.custom_judge)}
        points = {case.entry.points for case in cases}
        if len(points) > 1 and "points" in modules[settings.custom_judge].text():
            listing.warn(f"{settings.custom_judge} is told that each case is worth {max(points):g} points")
        call = json.dumps({"grader": settings.custom_judge, "point_value": max(points)})
        return replace(rules, tools={Role.INTERACT: _runner(modules, call)}), batches
    if settings.interactive:
        tool = _bridged(listing, settings.interactive, Role.INTERACT, ["interactive"])
        return replace(rules, tools={Role.INTERACT: tool}), batches
    first = cases[0].entry.checker
    other = next((case for case in cases if case.entry.checker != first), None)
    if other and any(case.entry.checker.name == "bridged" for case in cases):
        raise listing.file.error(
            (*other.location, "checker"), "a `bridged` checker for only some cases is not supported"
        )
    if first.name == "bridged":
        try:
            bridge = Bridge.model_validate(first.args)
        except ValidationError as error:
            fault = error.errors()[0]
            raise listing.file.error(["checker", "args"], f"{fault['loc'][0]}: {fault['msg'].lower()}") from error
        return replace(rules, tools={Role.CHECK: _bridged(listing, bridge, Role.CHECK, ["checker"])}), batches
    if not other and (comparison := _comparison(listing, first)):
        return replace(rules, comparison=comparison), batches
    return _with_runner(listing, rules, batches)


def _comparison(listing: Listing, checker: Checker) -> Comparison | None:
    """Returns the comparison that does what the checker does, if there is one."""
    if checker.name == "standard":
        return Comparison(mode="line-tokens")
    if checker.name == "identical":
        return Comparison(space_sensitive=True)
    if checker.name in _FLOATS:
        precision, kind = checker.args.get("precision", 6), checker.args.get("error_mode", _FLOATS[checker.name])
        if not re.fullmatch(r"-?\d{1,2}", str(precision)) or kind not in _FLOATS.values():
            raise listing.file.error(
                ["checker", "args"], "takes a whole `precision`, and an `error_mode` of default, absolute or relative"
            )
        tolerance = float(f"1e{-int(precision)}")
        absolute, relative = (None if kind == other else tolerance for other in ("relative", "absolute"))
        return Comparison(mode="line-tokens", absolute_tolerance=absolute, relative_tolerance=relative)
    return Comparison() if listing.find(checker.name) and _splits_only(listing, checker.name) else None


def _splits_only(listing: Listing, name: str) -> bool:
    """Whether a module's one statement compares tokens, as that of our export does. No process is needed for that."""
    source = listing.content(name, ["checker"]).text()
    body = r"def check\(process_output: bytes, judge_output: bytes, [^\n]*\n +return "
    return bool(re.fullmatch(rf'"""[^"]*"""\s*{body}process_output\.split\(\) == judge_output\.split\(\)\s*', source))


def _with_runner(listing: Listing, rules: Rules, batches: list[Batch]) -> tuple[Rules, list[Batch]]:
    """Returns the rules with runner.py as the checker. A case's one argument says what that is to call."""
    modules: dict[str, Blob] = {}
    calls: dict[int, str] = {}
    for batch in batches:
        for case in batch.cases:
            name, place = case.entry.checker.name, (*case.location, "checker")
            if "." in name and name not in modules:
                modules[name] = _module(listing, name, place)[0]
            elif "." not in name and name not in _BUILT_IN:
                raise listing.file.error(place, f"{name} is no checker of DMOJ's; {did_you_mean(name, _BUILT_IN)}")
            calls[id(case)] = _call(case, batch, len(calls), modules[name].text() if name in modules else "")
    if len(set(calls.values())) == 1:
        return replace(rules, tools={Role.CHECK: _runner(modules, *set(calls.values()))}), batches

    def with_call(case: ListedCase) -> ListedCase:
        return replace(case, stored=replace(case.stored, checker_args=(calls[id(case)],)))

    batches = [replace(batch, cases=tuple(map(with_call, batch.cases))) for batch in batches]
    return replace(rules, tools={Role.CHECK: _runner(modules)}), batches


def _call(case: ListedCase, batch: Batch, position: int, source: str) -> str:
    """Returns what runner.py is told of a case. It holds no more than the checker uses, so that cases can share it."""
    checker = case.entry.checker
    facts = {"batch": batch.number, "case_position": position, "binary_data": case.entry.binary_data}
    call = {"checker": checker.name, "args": checker.args | {key: facts[key] for key in facts if key in source}}
    is_scoring = "CheckerResult" in source or checker.name == "linecount"
    points = {"point_value": case.entry.points} if is_scoring or "point_value" in source else {}
    # DMOJ skips the rest of a batch after a failure, and a skipped case earns nothing.
    ending = {"ends_batch": True} if is_scoring and case is not batch.cases[-1] else {}
    return json.dumps({**call, **points, **ending}, default=str)


def _runner(modules: dict[str, Blob], *call: str) -> ProgramTool:
    """Returns runner.py with the problem's modules written into it, so that it is one file wherever it goes."""
    sources = {name: content.text() for name, content in modules.items()}
    text = f"{Path(__file__).with_name('runner.py').read_text(encoding='utf-8')}\n\nmain({sources!a})\n"
    entry = Path(next(iter(modules), _RUNNER)).name
    # Under the module's own name, a checker called random.py would hide the standard library's.
    entry = entry if re.fullmatch(r"(check|interact|grader)\w*\.py", entry) else _RUNNER
    program = Program("python", ((entry, Blob.of(text.encode())),), entry, packages=True)
    return ProgramTool(program, "dmoj", (*_USUAL_ORDER, *call))


def _module(listing: Listing, name: str, location: Location) -> tuple[Blob, ast.Module]:
    """Returns a Python module's source and tree. Refuses one that needs more of DMOJ than runner.py provides."""
    content = listing.content(name, location)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(content.read())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise listing.file.error(location, f"{name} is not Python 3: {error}") from error
    for node in ast.walk(tree):
        match node:
            case ast.ImportFrom(module=str(used)) | ast.alias(name=used) if used.startswith("dmoj."):
                is_missing = not used.startswith(_PROVIDED) or used.startswith("dmoj.checkers.bridged")
            case ast.Name(id=used, ctx=ast.Load()) | ast.Constant(value=str(used)):
                is_missing = used in _ARGUMENTS_NOT_GIVEN
            case ast.Attribute(value=ast.Name(id="self" | "interactor"), attr=used):
                is_missing = used in _ATTRIBUTES_NOT_GIVEN
            case ast.FunctionDef(name="check") if "result" in _parameters(node):
                used, is_missing = "result", True
            case ast.Subscript(value=ast.Name(id="kwargs"), slice=ast.Constant(value="result")):
                used, is_missing = "result", True
            case _:
                continue
        if is_missing:
            raise listing.file.error(location, f"{name} uses DMOJ's {used}, which is not supported")
    return content, tree


def _parameters(function: ast.FunctionDef) -> list[str]:
    return [each.arg for each in (*function.args.args, *function.args.kwonlyargs)]


def _interactive_grader(listing: Listing, name: str) -> Blob:
    content, tree = _module(listing, name, ["custom_judge"])
    methods = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    if "interact" not in methods or methods & {"grade", "check_result", "_launch_process", "_generate_binary"}:
        raise listing.file.error(
            ["custom_judge"], "the only kind that is supported is an InteractiveGrader that defines `interact`"
        )
    return content


def _bridged(listing: Listing, bridge: Bridge, role: Role, location: Location) -> ProgramTool:
    if bridge.type not in _TYPES:
        raise listing.file.error(location, f"the type {bridge.type} is unknown; {did_you_mean(bridge.type, _TYPES)}")
    convention, *orders = _TYPES[bridge.type]
    args = orders[role is Role.INTERACT]
    if bridge.args_format_string:
        files = {"input_file": INPUT, "output_file": OUTPUT, "answer_file": ANSWER}
        try:
            args = tuple(shlex.split(fill_in(bridge.args_format_string.replace("\0", ""), files)))
        except ValueError as error:
            raise listing.file.error(location, f"args_format_string: {error}") from error
    program = read_program(listing, bridge.files, bridge.lang, bridge.flags, location)
    if is_adapted(program):
        convention = "stderr"
    elif role is Role.INTERACT and bridge.unbuffered:
        program = flushing_each_line(program)
    return ProgramTool(program, convention, args)
