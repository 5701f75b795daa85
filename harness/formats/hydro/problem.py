"""A Hydro problem as a whole: how it is recognised, its limits, statement and model solutions."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.formats.hydro.programs import CHECKER_TYPES, language_named, read_includes, read_validators, with_judging
from harness.formats.hydro.schema import MEMORY, TIME, ConfigFile, Subtask
from harness.formats.hydro.subtasks import found_cases, plan_groups, read_subtasks
from harness.formats.listed import MAX_PROGRAM_BYTES, Listing, settings_if_any
from harness.formats.native import with_accepted_as
from harness.formats.tree import Tree
from harness.formats.yaml_file import YamlFile
from harness.model.problem import Credits, Expectation, Problem, Rules, Solution, Statement
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.programs.languages import LANGUAGES
from harness.programs.program import Program
from harness.programs.settings import LanguageSettings
from harness.running.facts import Limits
from harness.support.blob import Blob
from harness.support.text import unwrap

_CONFIGS = ("testdata/config.yaml", "testdata/config.yml", "config.yaml", "config.yml")
_BROKEN_CONFIG = r"^checker_type:|^subtasks:[\s\S]*\binput: *\S+\.in\b"
_DEFAULT_LIMITS = Limits(time_seconds=1, memory_mib=256, output_mib=32)
_HARMLESS = ("id", "detail", "subType", "target", "num_processes")
_KEYS = {*ConfigFile.model_fields, *_HARMLESS, "time_limit_rate", "memory_limit_rate", "answers", "manager"}
_OTHER_TYPES = ("submit_answer", "objective", "communication", "remote_judge")
_ACCEPTED = Expectation(frozenset({Verdict.AC}), frozenset({Verdict.AC}))


def recognises(folder: Path) -> bool:
    """Whether the folder is an exported Hydro problem, or the test data of one."""
    if (folder / "problem.yaml").exists():
        is_kattis = (folder / "data").is_dir()
        return not is_kattis and ((folder / "testdata").is_dir() or _config_in(folder) is not None)
    return not (folder / "data/secret").is_dir() and _config_in(folder) is not None


def _config_in(folder: Path) -> Path | None:
    """Returns the config.yaml that is Hydro's. Many tools have a file of that name, so its contents must show it."""
    for path in (folder / name for name in _CONFIGS):
        settings = settings_if_any(path, _BROKEN_CONFIG)
        if _lists_cases(settings) or (settings.get("type") in _OTHER_TYPES and settings.keys() <= _KEYS):
            return path
        if settings and _may_be_config(settings):
            names = _file_names(path.parent)
            inputs = {case.input for _, case in found_cases(names)}
            is_certain = settings.get("checker_type") in CHECKER_TYPES or "interactor" in settings
            # Limits alone prove little, so they must not cost a folder of cases any of its cases.
            everything = {each.relative_to(path.parent).as_posix() for each in path.parent.rglob("*.in")}
            if inputs and (is_certain or inputs >= everything):
                return path
    return None


def _lists_cases(settings: dict[Any, Any]) -> bool:
    subtasks = settings.get("subtasks")
    holders = [each for each in (settings, *(subtasks if isinstance(subtasks, list) else ())) if isinstance(each, dict)]
    cases = [case for each in holders if isinstance(each.get("cases"), list) for case in each["cases"]]
    needs_output = not {"checker_type", "interactor"} & settings.keys()
    return any(
        isinstance(case, dict)
        and re.fullmatch(r"\S+\.(in\d*|txt)", str(case.get("input")), re.I)
        and ("output" in case or not needs_output)
        for case in cases
    )


def _may_be_config(settings: dict[Any, Any]) -> bool:
    if settings.get("checker_type") in CHECKER_TYPES or (
        settings.get("type") == "interactive" and "interactor" in settings
    ):
        return True
    time, memory = TIME.fullmatch(str(settings.get("time"))), MEMORY.fullmatch(str(settings.get("memory")))
    has_own_form = (time and time[3]) or (memory and memory[2]) or settings.get("type") == "default"
    has_own_form = has_own_form or (re.fullmatch(r"\w+", str(settings.get("filename", ""))) and (time or memory))
    return bool(has_own_form) and settings.keys() <= _KEYS


def _file_names(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir() if path.is_file()}


def read(folder: Path) -> Problem:
    tree, name = Tree(folder), folder.resolve().name
    exported = tree.find("problem.yaml") and tree.find("testdata")
    config = tree.find(*_CONFIGS[:2]) if exported else _config_in(folder)
    config = config and tree.find(tree.name_of(config))
    file = tree.yaml(config) if config else YamlFile(folder / _CONFIGS[0], None, None)
    if not file.path.parent.resolve().is_relative_to(folder.resolve()):
        raise file.error([], "lies outside the problem, by way of a link")
    listing, settings = Listing(tree, file, [file.path.parent, folder]), file.parse(ConfigFile)
    if settings.type not in ("default", "interactive"):
        raise file.error(["type"], f"Hydro problems of the type {settings.type} are not supported")
    if settings.multi_pass > 1:
        raise file.error(["multi_pass"], "Hydro problems of several passes are not supported")
    subtasks = read_subtasks(listing, settings, _file_names(file.path.parent))
    listing.warn_of_unknown([settings, *subtasks, *(case for each in subtasks for case in each.cases)], _HARMLESS)
    rules = with_judging(listing, settings, _rules(listing, name, settings, subtasks))
    groups, trees = plan_groups(listing, settings, subtasks)
    rules = replace(rules, score_trees={each.name: each for each in trees})
    if trees and rules.tools:
        listing.warn("in a subtask of the type max, a case that is only partly right earns nothing here")
    if rules.validators:  # Hydro validates only the inputs that users send in, never its own cases.
        groups = tuple(
            replace(each, stored=tuple(replace(case, validators=()) for case in each.stored)) for each in groups
        )
    about = tree.yaml(path).data if (path := tree.find("problem.yaml")) else None
    about = about if isinstance(about, dict) else {}
    title = str(about.get("title") or about.get("name") or name)
    problem = Problem(name, title, rules, groups, _solutions(tree), statement=_statement(tree))
    problem = replace(problem, origin=str(about.get("source") or ""), credits=_credits(about))
    problem = replace(problem, warnings=tuple(dict.fromkeys(tree.warnings)))
    return with_accepted_as(Role.SOLVE, problem) if rules.mode.needs_answer else problem


def _rules(listing: Listing, name: str, settings: ConfigFile, subtasks: list[Subtask]) -> Rules:
    limits = []
    for key, default, unit in (
        ("time", _DEFAULT_LIMITS.time_seconds, "s"),
        ("memory", _DEFAULT_LIMITS.memory_mib, "MiB"),
    ):
        given = {
            getattr(case, key) or getattr(subtask, key) or getattr(settings, key) or default
            for subtask in subtasks
            for case in subtask.cases
        }
        if len(given) > 1:
            listing.warn(
                f"the cases' {key} limits go from {min(given):g} to {max(given):g} {unit}; the largest applies to all, "
                "so a submission may pass here and fail on Hydro"
            )
        limits.append(max(given))
    languages = tuple(dict.fromkeys(filter(None, map(language_named, settings.langs))))
    rules = Rules(
        name,
        Limits(limits[0], limits[1], _DEFAULT_LIMITS.output_mib),
        validators=read_validators(listing, settings),
        includes=read_includes(listing, settings),
        language_settings=LanguageSettings(languages),
    )
    if settings.filename and settings.type == "default":
        return replace(rules, input_file=f"{settings.filename}.in", output_file=f"{settings.filename}.out")
    return rules


def _solutions(tree: Tree) -> tuple[Solution, ...]:
    """Returns the model solutions in std/."""
    solutions, folder = [], tree.find("std")
    for path in tree.entries(folder if folder and folder.is_dir() else None):
        if path.is_file() and (language := language_named(path.name.partition(".")[2])):
            entry = ("Main" if language == "java" else path.stem) + LANGUAGES[language].extensions[0]
            program = Program(language, ((entry, Blob.of(unwrap(tree.read(path, MAX_PROGRAM_BYTES)).data)),), entry)
            solutions.append(Solution(f"accepted/{path.name}", program, _ACCEPTED))
    return tuple(solutions)


def _statement(tree: Tree) -> Statement | None:
    path = tree.find("problem.md", "problem_en.md", *sorted(each.name for each in tree.root.glob("problem_*.md")))
    return Statement(Blob.of(unwrap(tree.read(path, MAX_PROGRAM_BYTES)).data), "md") if path else None


def _credits(about: dict[Any, Any]) -> Credits:
    """Returns what our export wrote into problem.yaml. Hydro has no such keys."""
    author, *others = (str(about.get(key) or "") for key in ("author", "license", "rights_owner", "source_url"))
    return Credits((author,) if author else (), *others)
