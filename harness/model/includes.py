"""A problem's included files, which join every submission in their language."""

import math
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from harness.model.problem import Problem, Rules
from harness.programs.languages import C_FAMILY, LANGUAGES, language_of
from harness.programs.lexing import code_only
from harness.programs.program import Files, Program
from harness.programs.references import mentioned, provided

_ENTRY_STEMS = ("__main__", "main", "Main")
_IMPORTING_BY_NAME = ("python", "javascript", "rust")
_COPY = re.compile(r"(?:-\d+| ?\(\d+\))+\Z")


def as_judged(program: Program, rules: Rules) -> Program:
    """Returns a submitted program as it is built: with the problem's included files and its language settings."""
    program = rules.language_settings.applied_to(program)
    if rules.compile_limits:
        program = replace(program, options=replace(program.options, limits=rules.compile_limits))
    return with_includes(program, rules.includes)


def language_refusal(program: Program, problem: Problem) -> str | None:
    """Returns why the problem does not accept this program's language or length. It accepts its own solutions."""
    refusal = problem.rules.language_settings.refusal(program) or _length_refusal(program, problem.rules)
    return None if refusal and any(program.files == own.program.files for own in problem.solutions) else refusal


def _length_refusal(program: Program, rules: Rules) -> str | None:
    kib = sum(blob.size for _, blob in program.files) / 1024
    if rules.source_limit_kib is None or kib <= rules.source_limit_kib or program.language == "executable":
        return None
    return f"its source takes {math.ceil(kib)} KiB, but this problem accepts at most {rules.source_limit_kib:g} KiB"


def with_includes(program: Program, includes: Mapping[str, Files]) -> Program:
    """Returns the program with the problem's included files added.

    Included files replace the submission's own, and a driver among them becomes the entry.
    """
    included = includes.get(program.language)
    if not included:
        return program
    driver = default_entry([name for name, _ in included if language_of(name) == program.language])
    if driver and not set(included) <= set(program.files):
        program = _named_for_driver(program, included, program.options.python_packages)
    files = tuple(sorted((dict(program.files) | dict(included)).items()))
    data = tuple(sorted((dict(program.data) | dict(data_among(files))).items()))
    return replace(program, files=files, entry=driver or program.entry, data=data)


def _named_for_driver(program: Program, included: Files, packages: tuple[str, ...]) -> Program:
    """Returns the program with its files beside the driver, and under the name by which the driver imports one.

    A student's solution.py may arrive as solution-1.py, Solution.py, lab3/solution.py or even main.py.
    """
    home = PurePosixPath(program.entry).parent

    def moved(name: str) -> str:
        return name.removeprefix(f"{home}/")

    files, entry = {moved(name): blob for name, blob in program.files}, moved(program.entry)
    drivers = {name: blob.text() for name, blob in included if is_source(name)}
    wanted = {word for name, text in drivers.items() for word in _imported(program.language, name, text)}
    wanted -= {word for name, text in drivers.items() for word in provided(name, text)}
    wanted -= set(packages)
    present = {word for name, blob in files.items() for word in provided(name, blob.text())}
    for word in sorted(wanted - present):
        key = PurePosixPath(word).stem.casefold()
        alike = [name for name in files if _COPY.sub("", PurePosixPath(name).stem).casefold() == key]
        alike = [
            name for name in alike if is_source(name) and PurePosixPath(word).suffix in ("", PurePosixPath(name).suffix)
        ]
        if not alike and len(wanted) == 1 and not word.endswith(LANGUAGES["cpp"].headers):
            alike = [entry]
        if alike:
            name = word if "." in word else word + LANGUAGES[program.language].extensions[0]
            files[name], entry = files.pop(alike[0]), name if alike[0] == entry else entry
    # A file that is compiled with the driver must not be replaced by it, unless it is a copy with its own `main`.
    is_hidden = entry in drivers and program.language not in _IMPORTING_BY_NAME
    if is_hidden and not re.search(r"\b[mM]ain\s*\(", code_only(program.language, files[entry].text())):
        files[f"submitted_{entry}"] = files.pop(entry)
    return replace(program, files=tuple(sorted(files.items())), entry=entry)


def _imported(language: str, name: str, text: str) -> set[str]:
    """Returns the modules or files that a driver imports by name, without the standard library's."""
    if language == "python":
        modules = re.findall(r"(?m)^[ \t]*(?:from|import)[ \t]+(\w+)", code_only(language, text))
        return set(modules) - sys.stdlib_module_names
    return mentioned(name, text) if language in (*_IMPORTING_BY_NAME, *C_FAMILY) else set()


def default_entry(names: list[str]) -> str | None:
    named = (name for stem in _ENTRY_STEMS for name in sorted(names, key=len) if PurePosixPath(name).stem == stem)
    return next(named, None)


def is_source(name: str) -> bool:
    return bool(language_of(name)) or name.endswith(LANGUAGES["cpp"].headers)


def data_among(files: Files) -> Files:
    return tuple((name, blob) for name, blob in files if not is_source(name))
