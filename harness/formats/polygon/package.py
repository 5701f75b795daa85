"""The reader of Polygon packages, standard or full."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import Element

from harness.formats.polygon import testset as testsets
from harness.formats.polygon.descriptor import NAME, Descriptor, is_descriptor, read_descriptor
from harness.formats.polygon.programs import Programs, Unusable, path_of
from harness.formats.polygon.solutions import MAIN_TAG, read_solutions
from harness.formats.polygon.testset import Test
from harness.formats.schema import MAX_MEMORY_MIB, MAX_SECONDS
from harness.formats.stock_checkers import STOCK_CHECKERS
from harness.formats.stored import MAX_CASE_BYTES
from harness.judging.calling import ProgramTool
from harness.judging.interactor_log import InteractorLog
from harness.model.problem import Comparison, Points, Problem, Rules, Solution, Statement, Tool
from harness.model.remedies import Remedies
from harness.model.roles import Role
from harness.programs.lexing import code_only
from harness.programs.program import Program
from harness.running.facts import Limits
from harness.support.blob import Blob
from harness.support.files import MIB, read_limited
from harness.support.text import excerpt, unwrap

_MAX_STATEMENT_BYTES = 64 * MIB
_STATEMENT_TYPES: dict[str, Literal["tex", "html", "pdf"]] = {
    "text/html": "html",
    "application/x-tex": "tex",
    "application/pdf": "pdf",
}
_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")
_UNBOUNDED_POINTS = 100
"""What a test is taken to be worth where only the checker gives points."""
_REMEDIES = Remedies(
    add_solution="tag a solution as `main`",
    add_wrong_solution="add a solution tagged `wrong-answer`",
    add_validator="choose a validator on Polygon, or list one under <validators> in problem.xml",
    add_cases="add them as manual tests on Polygon, and download the package again",
    state_time_limit="set <time-limit> in problem.xml",
    tool_time=None,
    is_foreign=True,
)


def recognises(folder: Path) -> bool:
    return is_descriptor(folder / NAME)


def read(folder: Path) -> Problem:
    descriptor = read_descriptor(folder)
    programs, testset = Programs(descriptor), testsets.main_testset(descriptor)
    name, testset_name = folder.resolve().name, testset.get("name", testsets.MAIN)
    if re.fullmatch(r"[\w-]{1,100}", short_name := descriptor.root.get("short-name", "")):
        name = short_name
    rules = _rules(descriptor, programs, name, testset)
    validators = _validators(descriptor, programs)
    tests = [
        _with_arguments(test, testset_name, validators, rules.tools.get(Role.CHECK))
        for test in testsets.read_tests(descriptor, testset, programs)
    ]
    # Any other input is validated as the last test is, since the last group is as a rule the least constrained.
    rules = replace(rules, validators=tests[-1].case.validators or ())

    gives_points = any(isinstance(tool, ProgramTool) and tool.points == "absolute" for tool in rules.tools.values())
    groups = testsets.read_groups(descriptor, testset, tests)
    has_points = any(group.points for group in groups.values())
    if gives_points and not has_points:
        descriptor.warn(f"only the checker gives points, so each test is taken to be worth up to {_UNBOUNDED_POINTS}")
        groups = testsets.read_groups(descriptor, testset, [replace(test, points=_UNBOUNDED_POINTS) for test in tests])
    plans = testsets.scored_plans(groups) if has_points or gives_points else testsets.pass_fail_plans(tests)
    full_score = sum(plan.rules.points for plan in plans) if gives_points else None
    solutions = read_solutions(descriptor, programs, testset_name, groups, full_score)
    rules = _with_solver(descriptor, rules, solutions, tests)
    names = _english_first(descriptor.root.findall("names/name"))
    title = (names[0].get("value") if names else None) or name
    statement = _statement(descriptor)
    return Problem(name, title, rules, plans, solutions, statement=statement, warnings=tuple(descriptor.warnings))


def _rules(descriptor: Descriptor, programs: Programs, name: str, testset: Element) -> Rules:
    judging = descriptor.root.findall("judging")[0]
    if (runs := judging.get("run-count", "1")) != "1":
        raise descriptor.error(f"`run-count` is {excerpt(runs, 40)}, but running a solution twice is not supported")
    limits = Limits(
        descriptor.number(testset.findtext("time-limit"), "<time-limit>", positive=True) / 1000,
        descriptor.number(testset.findtext("memory-limit"), "<memory-limit>", positive=True) / MIB,
        MAX_CASE_BYTES // MIB,
    )
    if limits.time_seconds > MAX_SECONDS or limits.memory_mib > MAX_MEMORY_MIB:
        raise descriptor.error(f"<time-limit> is at most {MAX_SECONDS} s, and <memory-limit> {MAX_MEMORY_MIB:,} MiB")
    percent = judging.get("treat-points-from-checker-as-percent") == "true"
    tools: dict[Role, Tool] = {}
    comparison = Comparison()
    for role, noun in ((Role.INTERACT, "interactor"), (Role.CHECK, "checker")):
        if (element := descriptor.root.find(f"assets/{noun}")) is None:
            continue
        try:
            tools[role] = _judge(programs, element, "percent" if percent else "absolute")
        except Unusable as reason:
            standard = re.fullmatch(r"std::(\w+)\.cpp", element.get("name", ""))
            if not standard or standard[1] not in STOCK_CHECKERS or Role.INTERACT in tools:
                raise descriptor.error(f"the {noun} {path_of(element)} cannot be used: {reason}") from reason
            descriptor.warn(f"the checker {standard[0]} is replaced by a comparison of tokens like it: {reason}")
            comparison = STOCK_CHECKERS[standard[1]]
    if not tools and descriptor.root.find("assets/checker") is None:
        descriptor.warn("there is no <checker>, so outputs are compared token by token")
    rules = Rules(name, limits, tools=tools, comparison=comparison, includes=programs.includes, remedies=_REMEDIES)
    if Role.INTERACT in tools:
        return rules
    input_file, output_file = (_file_name(descriptor, judging, key) for key in ("input-file", "output-file"))
    return replace(rules, input_file=input_file, output_file=output_file)


def _file_name(descriptor: Descriptor, judging: Element, key: str) -> str | None:
    name = judging.get(key, "").strip()
    if name in ("", "stdin", "stdout"):
        return None
    if not re.fullmatch(r"\w[\w.+ -]{0,99}", name):
        raise descriptor.error(f"`{key}` is {excerpt(name, 40)!r}, not a file's name")
    return name


def _testlib_tool(programs: Programs, element: Element) -> ProgramTool:
    program = programs.read(element)
    if re.search(r'#\s*include\s*"testlib\.h"', program.source) and "testlib.h" not in dict(program.files):
        raise Unusable("testlib.h is missing from the package's <resources>")
    return ProgramTool(program, "testlib")


def _judge(programs: Programs, element: Element, points: Points) -> ProgramTool:
    """Returns a checker or an interactor. `points` is set only if it gives any, since most exports cannot keep it."""
    tool = _testlib_tool(programs, element)
    return replace(tool, points=points) if _gives_points(tool.program) else tool


def _gives_points(program: Program) -> bool:
    """Whether a program calls testlib's quitp, or without testlib says "points" and exits with 7 as that does."""
    text = "\n".join(blob.text() for name, blob in program.files if name != "testlib.h")
    code = code_only(program.language, text)
    if "testlib.h" in dict(program.files):
        return bool(re.search(r"\bquitp\s*\(|\bquitf?\s*\(\s*_points\b", code))
    return bool(re.search(r"""["']points\b""", text) and re.search(r"(?:return|exit|=)\W*7\b", code))


def _validators(descriptor: Descriptor, programs: Programs) -> list[ProgramTool]:
    tools = []
    for element in (
        *descriptor.root.findall("assets/validators/validator"),
        *descriptor.root.findall("assets/validator"),
    ):
        try:
            tools.append(_testlib_tool(programs, element))
        except Unusable as reason:
            descriptor.warn(f"the validator {path_of(element)} is left out: {reason}")
    return tools


def _with_arguments(test: Test, testset: str, validators: list[ProgramTool], checker: Tool | None) -> Test:
    """Returns the test with its testset and group as its tools' arguments."""
    args = ("--testset", testset, *(("--group", test.group) if test.group else ()))
    # An old testlib would take them for file names, so a checker gets them only if it asks.
    asks = isinstance(checker, ProgramTool) and re.search(r"\bchecker\.(group|testset)\(", checker.program.source)
    own = tuple(replace(tool, args=args) for tool in validators)
    return replace(test, case=replace(test.case, validators=own, checker_args=args if asks else ()))


def _with_solver(descriptor: Descriptor, rules: Rules, solutions: tuple[Solution, ...], tests: list[Test]) -> Rules:
    """Returns the rules with the main solution as the solver, or failing that another accepted one."""
    if Role.INTERACT in rules.tools and Role.CHECK not in rules.tools:
        return rules
    right = next((solution for solution in solutions if solution.accepted), None)
    unanswered = next((test.case.name for test in tests if test.case.answer is None), None)
    if unanswered and not right:
        main = descriptor.root.find(f"assets/solutions/solution[@tag='{MAIN_TAG}']")
        reason = f"no solution is tagged {MAIN_TAG}"
        if main is not None:
            reason = next(each for each in descriptor.warnings if path_of(main) in each).removeprefix(f"{NAME}: ")
        raise descriptor.error(
            f"test {unanswered} has no answer file, and {reason}; a full package from Polygon has the answers"
        )
    if unanswered and right and not right.name.startswith(f"{MAIN_TAG}/"):
        descriptor.warn(f"no solution tagged {MAIN_TAG} can run, so {right.name} makes the answers")
    if not right:
        return rules
    solver = InteractorLog(right.program) if Role.INTERACT in rules.tools else ProgramTool(right.program)
    return replace(rules, tools={**rules.tools, Role.SOLVE: solver})


def _english_first(elements: list[Element]) -> list[Element]:
    return sorted(elements, key=lambda each: each.get("language") != "english")


def _statement(descriptor: Descriptor) -> Statement | None:
    """Returns the statement, in English if there is one. Its sections are preferred, as they need no style file."""
    listed = _english_first(descriptor.root.findall("statements/statement"))
    for language in dict.fromkeys(each.get("language", "") for each in listed):
        sections = [
            (b"" if name == "legend" else f"\\section*{{{name.title()}}}\n\n".encode()) + _text_of(path).strip()
            for name in _SECTIONS
            if (path := descriptor.file(f"statement-sections/{language}/{name}.tex"))
        ]
        if sections:
            return Statement(Blob.of(b"\n\n".join(sections) + b"\n"), "tex")
        paths = {each.get("type"): each.get("path", "") for each in listed if each.get("language", "") == language}
        for kind, format in _STATEMENT_TYPES.items():
            if path := descriptor.file(paths.get(kind, "")):
                content = read_limited(path, _MAX_STATEMENT_BYTES) if format == "pdf" else _text_of(path)
                return Statement(Blob.of(content), format)
    return None


def _text_of(path: Path) -> bytes:
    return unwrap(read_limited(path, _MAX_STATEMENT_BYTES)).data
