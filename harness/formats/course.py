"""The settings of our own format that change how a solution is run: `files`, `function` and the include/ folder."""

from dataclasses import replace

from harness.errors import InputError
from harness.formats.schema import ProblemFile
from harness.formats.tree import Tree
from harness.formats.yaml_file import YamlFile
from harness.judging.calling import ProgramTool
from harness.judging.solution import without_prompts
from harness.model.includes import is_source
from harness.model.problem import CompareMode, Problem, Rules, StoredCase
from harness.model.roles import Role
from harness.programs.languages import LANGUAGES
from harness.programs.program import Files
from harness.support.blob import Blob
from harness.support.files import MIB
from harness.support.text import did_you_mean, unwrap

MAX_INCLUDED_BYTES = 64 * MIB
_KATTIS_NAMES = {"python3": "python"}


def with_course_settings(rules: Rules, file: YamlFile, settings: ProblemFile) -> Rules:
    """Returns the rules with these settings in place of any inherited ones. Refuses those that cannot go together."""
    if "files" in settings.model_fields_set:
        named = settings.files
        rules = replace(rules, input_file=named.input if named else None, output_file=named.output if named else None)
    if "function" in settings.model_fields_set:
        rules = replace(rules, function=settings.function and settings.function.partition("(")[0])
    rules = replace(rules, includes=_read_includes(Tree(file.path.parent)) or rules.includes)

    has_files = rules.input_file or rules.output_file
    if not rules.mode.has_output and (has_files or rules.function or rules.comparison.ignore_prompts):
        key = "files" if has_files else "function" if rules.function else "comparison"
        raise file.error([key], "does not suit an interactive problem, whose programs talk to the interactor")
    if rules.function and has_files:
        raise file.error(["files"], "does not go with `function`, which takes arguments and returns a value")
    if rules.function and rules.comparison.mode != "tokens":
        raise file.error(["comparison"], "takes no `mode` with `function`, whose results are compared as values")
    return rules


def with_comparison(
    problem: Problem, mode: CompareMode | None, tolerance: float | None, ignore_prompts: bool
) -> Problem:
    """Returns the problem with the comparison that the command line asks for. `tolerance` is absolute or relative."""
    rules, comparison = problem.rules, problem.rules.comparison
    is_compared = rules.mode.has_output and Role.CHECK not in rules.tools
    if ((mode or tolerance is not None) and not is_compared) or (ignore_prompts and not rules.mode.has_output):
        raise InputError(f"{problem.name} judges by a program of its own, so its comparison cannot be changed")
    if mode and rules.function:
        raise InputError(f"--compare does not suit {problem.name}, whose function's results are compared as values")
    if mode:
        is_exact = mode == "exact"
        comparison = replace(
            comparison, mode=mode, case_sensitive=comparison.case_sensitive or is_exact, space_sensitive=False
        )
    if tolerance is not None:
        comparison = replace(comparison, absolute_tolerance=tolerance, relative_tolerance=tolerance)
    rules = replace(rules, comparison=replace(comparison, ignore_prompts=comparison.ignore_prompts or ignore_prompts))
    if rules.comparison.ignore_prompts == comparison.ignore_prompts:
        return replace(problem, rules=rules)
    groups = (replace(plan, stored=without_model_prompts(rules, plan.stored)) for plan in problem.groups)
    return replace(problem, rules=rules, groups=tuple(groups))


def without_model_prompts(rules: Rules, cases: tuple[StoredCase, ...]) -> tuple[StoredCase, ...]:
    """Returns the cases without the model solution's prompts in their answers, if the problem ignores prompts."""
    solver = rules.tools.get(Role.SOLVE)
    if not rules.comparison.ignore_prompts or not isinstance(solver, ProgramTool):
        return cases
    return tuple(
        replace(case, answer=case.answer and Blob.of(without_prompts(rules, solver.program, case.answer.read())))
        for case in cases
    )


def _read_includes(tree: Tree) -> dict[str, Files]:
    """Returns the files that join each submission, by language: those in include/default/ and the language's own."""
    top = tree.root / "include"
    folders: dict[str, dict[str, Blob]] = {}
    # A folder of this name may also hold the headers of the problem's own tools, which are no concern here.
    for folder in tree.entries(tree.find("include")) if top.is_dir() else ():
        language = _KATTIS_NAMES.get(folder.name, folder.name)
        if folder.is_dir() and language in (*LANGUAGES, "default"):
            for path in tree.files_below(folder):
                content = tree.read(path, MAX_INCLUDED_BYTES)
                blob = Blob.of(unwrap(content).data if is_source(path.name) else content)
                folders.setdefault(language, {})[path.relative_to(folder).as_posix()] = blob
        elif folder.is_dir() and folder.name.lower().startswith(("py", "c+", "js", "java")):
            raise InputError(f"{folder} names no language; {did_you_mean(folder.name, [*LANGUAGES, 'default'])}")
    merged = {language: folders.get("default", {}) | folders.get(language, {}) for language in LANGUAGES}
    return {language: tuple(sorted(files.items())) for language, files in merged.items() if files}
