"""Telling a setter how to make saved cases part of a problem."""

from pathlib import Path

from harness.formats import native
from harness.formats.extra_cases import line_to_add
from harness.formats.load import load_problem
from harness.model.remedies import FOREIGN, Remedies
from harness.support.builtin import builtin_problems


def how_to_adopt(spec: str, folder: Path, saved: Path) -> str:
    """Returns the step that adds `folder`, which holds the case `saved`, to the problem that `spec` names."""
    home = native.locate(spec, Path())
    if spec in builtin_problems():
        line, _ = line_to_add(folder, folder.resolve().name)
        settings = folder.resolve().parent / "problem.yaml"
        return f"To use the new cases, make {settings} with these lines:\nformat: 1\nextends: {spec}\n{line}"
    if not home.is_dir():
        return f"To use the new cases, unpack {home}, and copy the files in {folder} to its secret cases."
    problem = load_problem(spec)
    stored = (case for group in problem.groups for case in group.stored)
    if any(case.origin and Path(case.origin).resolve() == saved.resolve() for case in stored):
        return f"The new cases in {folder} are part of the problem already."
    if not native.recognises(home):
        secret = home / "data/secret"
        if not secret.is_dir() and problem.rules.remedies not in (Remedies(), FOREIGN):
            return f"To use the new cases in {folder}, {problem.rules.remedies.add_cases}."
        place = secret if secret.is_dir() else f"the other cases of {home}"
        return f"To use the new cases, copy the files in {folder} to {place}."
    # A problem may be a stranger's, so it reads nothing outside its own folder.
    is_inside = home.resolve() in folder.resolve().parents
    relative = folder.resolve().relative_to(home.resolve()).as_posix() if is_inside else _free_name(home, folder)
    line, replaces = line_to_add(home, relative)
    move = (
        ""
        if is_inside
        else f"move {'the found-* files' if folder.samefile(home) else folder} to {home / relative} and "
    )
    step = (
        f"change the `extra_cases` of {home / 'problem.yaml'} to"
        if replaces
        else f"add this line to {home / 'problem.yaml'}"
    )
    return f"To use the new cases, {move}{step}:\n{line}"


def _free_name(home: Path, folder: Path) -> str:
    name = folder.resolve().name
    while (home / name).exists():
        name += "-2"
    return name
