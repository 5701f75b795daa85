"""A package's included files, which join every submission in their language."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from harness.model.problem import Problem, Rules
from harness.programs.languages import LANGUAGES, language_of
from harness.programs.program import Files, Program

_ENTRY_STEMS = ("__main__", "main", "Main")


def as_judged(program: Program, rules: Rules) -> Program:
    """Returns a submitted program as it is built: with the problem's included files and its language settings."""
    return rules.language_settings.applied_to(with_includes(program, rules.includes))


def language_refusal(program: Program, problem: Problem) -> str | None:
    """Returns why the problem does not accept this program's language. Its own solutions may be in any."""
    refusal = problem.rules.language_settings.refusal(program)
    return None if refusal and any(program.files == own.program.files for own in problem.solutions) else refusal


def with_includes(program: Program, includes: Mapping[str, Files]) -> Program:
    """Included files replace the submission's own, and a driver among them becomes the entry."""
    included = includes.get(program.language)
    if not included:
        return program
    driver = default_entry([name for name, _ in included if language_of(name) == program.language])
    files = tuple(sorted((dict(program.files) | dict(included)).items()))
    return replace(program, files=files, entry=driver or program.entry, data=data_among(files))


def default_entry(names: list[str]) -> str | None:
    named = (name for stem in _ENTRY_STEMS for name in sorted(names, key=len) if PurePosixPath(name).stem == stem)
    return next(named, None)


def is_source(name: str) -> bool:
    return bool(language_of(name)) or name.endswith(LANGUAGES["cpp"].headers)


def data_among(files: Files) -> Files:
    return tuple((name, blob) for name, blob in files if not is_source(name))
