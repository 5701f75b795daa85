"""A problem zip for DOMjudge, which reads only a part of the legacy Kattis format."""

import html
import json
import math
import re
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from harness.errors import JudgeError
from harness.export.adapters import NOUNS, SUFFIXES, adapt
from harness.export.checkers import (
    checker_by_case,
    checker_sets_scores,
    comparison_of,
    may_write,
    note_lost_partial_credit,
    own_checker,
    with_shared_args,
)
from harness.export.credits import credit_line
from harness.export.groups import note_lost_stops, note_public_groups, tidy_number, with_required_cases
from harness.export.kattis import (
    SAMPLE,
    SECRET,
    add_cases,
    add_submissions,
    data_folders,
    default_validator_flags,
    identity,
    is_scored,
    note_ignored_samples,
    standard_label,
)
from harness.export.package import Export, Package, UnfitError, named_cases
from harness.export.statement import as_html, exported_statement
from harness.judging.calling import ProgramTool
from harness.judging.judge import judge
from harness.model.problem import TOOL_LIMITS, Solution
from harness.model.roles import Role
from harness.model.suite import Group
from harness.model.verdict import Verdict
from harness.programs.languages import language_of
from harness.programs.program import Program

# DOMjudge has no verdict for memory: a program that runs out of it crashes.
_LABELS = {
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
_BUILT_BY_ENDING = (".c", ".cpp", ".cc", ".java", ".py")
_SCRIPT_SECONDS = 30


def build(export: Export) -> Package:
    if export.rules.includes:
        raise UnfitError("its include/ files, which join every submission, have no place in this format")
    package = Package()
    scored = is_scored(export, package, "--scoring keeps them, for a DOMjudge that has scoring problems.")
    limits = export.rules.limits
    settings = identity(export, package, legacy=True) | {
        "type": "scoring" if scored else None,
        "limits": {"memory": math.ceil(limits.memory_mib), "output": math.ceil(limits.output_mib)},
        **_add_validation(export, package, scored),
    }
    package.add_yaml("problem.yaml", settings)
    # PHP gives quotes, `$` and `\` meanings of their own. The name in problem.yaml has the last word.
    name = " ".join(re.sub(r"[\"$\\\0]", "", export.problem.title).split())
    package.add("domjudge-problem.ini", f'name = "{name}"\ntimelimit = {tidy_number(limits.time_seconds)}\n')
    _add_statement(export, package)
    (_add_scored_cases if scored else _add_cases)(export, package)
    _add_solutions(export, package)
    note_public_groups(export.suite.groups, package)
    if export.rules.validators:
        package.note("DOMjudge runs no input validator, so none is included.")
    return package


def _add_validation(export: Export, package: Package, scored: bool) -> dict[str, Any]:
    """Adds any checker or interactor, and returns the keys that say how output is judged."""
    if (found := own_checker(export.rules)) is None:
        if len({case.checker_args for case in export.suite.cases}) == 1:
            flags = " ".join(default_validator_flags(comparison_of(export)))
            return {"validation": "default", "validator_flags": flags or None}
        package.note("DOMjudge has one set of flags for all cases, so a checker applies each case's own.")
        _add_validator(package, adapt(export, package, checker_by_case(export), Role.CHECK, "kattis"))
        return {"validation": "custom"}
    role, given = found[0], with_shared_args(export, *found)
    args = list(given.own_args(export.rules))
    # An interactor gets no flags, and a checker's are split on blanks.
    takes_args = not args or (role is Role.CHECK and " ".join(args).split() == args)
    keeps_scores = scored and given.convention == "kattis"
    # In a pass-fail problem, a score is a judge error when the package is read back. The adapter blanks it.
    drops_scores = not scored and may_write(export, given, "score") and given.language in SUFFIXES
    is_fit = given.convention == "kattis" and takes_args and not drops_scores
    if is_fit and isinstance(given, ProgramTool) and _builds(given.program):
        _add_validator(package, given.program)
    else:
        _add_validator(package, adapt(export, package, given, role, "kattis", multiplier=keeps_scores))
        args = []
    if not drops_scores and not (scored and checker_sets_scores(export)):
        note_lost_partial_credit(export, given, package)
    if (seconds := export.rules.tool_limits.time_seconds) > max(_SCRIPT_SECONDS, TOOL_LIMITS.time_seconds):
        package.note(f"The {NOUNS[role]} may need {seconds:g} s, but DOMjudge's script_timelimit is 30 by default.")
    # DOMjudge matches these words exactly, so `score` must not follow them.
    validation = "custom interactive" if role is Role.INTERACT else "custom"
    return {"validation": validation, "validator_flags": " ".join(args) or None}


def _builds(program: Program) -> bool:
    """Whether DOMjudge can build it as it is. It drops folders, and without a script builds just one source file."""
    names = [name for name, _ in program.files]
    sources = [name for name in names if language_of(name)]
    has_one_source = len(sources) == 1 and sources[0].endswith(_BUILT_BY_ENDING)
    return not any("/" in name for name in names) and (has_one_source or bool({"build", "run"} & set(names)))


def _add_validator(package: Package, program: Program) -> None:
    for name, content in program.files:
        package.add(f"output_validators/checker/{name}", content, executable=name in ("build", "run"))


def _add_statement(export: Export, package: Package) -> None:
    statement = exported_statement(export, package)
    if statement.format in ("pdf", "txt"):
        package.add(f"problem.{statement.format}", statement.content)
        return
    title = html.escape(export.problem.title)
    parts = [f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{title}</title>\n<h1>{title}</h1>']
    parts = [] if "<html" in statement.content.text().lower() else parts
    parts.append(as_html(statement, package))
    if statement.format != "html":
        for number, case in enumerate(export.samples if export.rules.mode.reads_input else (), 1):
            for heading, content in (("input", case.input), ("output", case.answer)):
                parts.append(f"<h2>Sample {heading} {number}</h2>\n<pre>{html.escape(content.text())}</pre>")
    if credits := credit_line(export.problem):
        parts.append(f"<hr>\n<p>{html.escape(credits)}</p>")
    package.add("problem.html", "\n".join(parts) + "\n")


def _add_cases(export: Export, package: Package) -> None:
    """Adds the secret cases as one list, with each group's name in front of its cases' names."""
    for folder, group in data_folders(export.suite.groups).items():
        for name, case in named_cases(group.cases):
            package.add_case(f"{folder}{'/' if folder == SAMPLE else '-'}{name}", case, ".ans")


def _add_scored_cases(export: Export, package: Package) -> None:
    """Adds the groups. DOMjudge gives `accept_score` for a whole folder, so a case that scores alone gets its own."""
    package.note("A DOMjudge without scoring problems refuses this package; export again without --scoring for it.")
    note_ignored_samples(export, package)
    note_lost_stops(export.suite.groups, package)
    folders = data_folders(with_required_cases(export.suite.groups, package))
    total = sum(group.rules.points for group in folders.values())
    _add_group_file(package, "data", total, "sum ignore_sample")
    _add_group_file(package, SECRET, total, "sum")
    for folder, group in folders.items():
        rules, each = group.rules, group.rules.points / len(group.cases)
        if rules.aggregate == "all" or not rules.points:
            _add_group_file(package, folder, rules.points, "min", accept_score=tidy_number(rules.points))
            add_cases(package, folder, group)
        elif rules.checker_scores in ("required", "averaged"):
            _add_group_file(package, folder, rules.points, "sum" if rules.checker_scores == "required" else "avg")
            add_cases(package, folder, group)
        else:
            _add_group_file(package, folder, rules.points, "sum")
            for name, case in named_cases(group.cases):
                _add_group_file(package, f"{folder}/{name}", each, "min", accept_score=tidy_number(each))
                add_cases(package, f"{folder}/{name}", Group(rules, (case,)))


def _add_group_file(package: Package, folder: str, points: float, flags: str, **more: float) -> None:
    settings = {"on_reject": "continue", "grader_flags": flags, "range": f"0 {tidy_number(points)}"}
    package.add_yaml(f"{folder}/testdata.yaml", settings | more)


def _add_solutions(export: Export, package: Package) -> None:
    placed = add_submissions(replace(export, all_solutions=True), package, partial(_label, export))
    entries = {}
    for path in list(package.files):
        parts = PurePosixPath(path).parts
        if parts[0] == "submissions" and len(parts) > 3:
            # DOMjudge finds a solution of several files by its folder's own entry in the zip.
            package.folders.add(folder := "/".join(parts[:3]) + "/")
            if len(parts) > 4:
                package.note(f"DOMjudge drops the subfolders of {folder}, so that solution may not build there.")
            if parts[3] == "main.py":
                entries[folder] = {"entry_point": "main.py"}
    if entries:
        package.add("submissions.json", json.dumps(entries, indent=2) + "\n")
    if placed:
        package.note("DOMjudge submits the solutions only if you import into a contest, as a user who has a team.")


def _label(export: Export, solution: Solution) -> str | None:
    """Returns a solution's folder. DOMjudge expects the first failure to be the folder's, so a doubtful one is run."""
    label = standard_label(solution)
    if solution.accepted or (
        label and len({_LABELS.get(each) for each in solution.expectation.permitted} - {None}) == 1
    ):
        return label
    try:
        executable = export.machine.build(solution.program).executable
    except JudgeError:
        executable = None
    if executable is None:
        return label
    for group in data_folders(export.suite.groups).values():
        for case in group.cases:
            input, answer = case.input.read(), case.answer.read()
            judged = judge(export.machine, export.rules, executable, input, answer, checker_args=case.checker_args)
            if judged.judgement.verdict is not Verdict.AC:
                return _LABELS.get(judged.judgement.verdict)
    return label
