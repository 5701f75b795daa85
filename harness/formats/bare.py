"""The reader of a bare folder of cases, with no settings at all."""

from pathlib import Path

from harness.errors import InputError
from harness.formats.kattis.data import DEFAULT_COMPARISON
from harness.formats.native import DEFAULT_LIMITS
from harness.formats.stored import equal_share_groups, read_stored_cases
from harness.model.problem import Problem, Rules
from harness.support.output_folder import locked


def read(folder: Path) -> Problem:
    """Returns a problem with default limits, whose cases share 100 points."""
    warnings: list[str] = []
    with locked(folder, reading=True):
        cases = read_stored_cases(folder, free_spacing=False, root=folder, warnings=warnings)
    if not cases:
        raise InputError(f"{folder} is not a problem: it has no problem.yaml, and no NAME.in with NAME.ans or NAME.out")
    for case in cases:
        if case.answer is None:
            raise InputError(f"{case.origin} has no .ans or .out beside it, nor a matching output file")
    if (folder / "manifest.json").exists():
        warnings.append(
            "manifest.json: not used; for its problem's points and limits, give this folder to that problem as --cases"
        )
    name = folder.resolve().name
    rules = Rules(name, DEFAULT_LIMITS, comparison=DEFAULT_COMPARISON)
    return Problem(name, name, rules, equal_share_groups(cases), warnings=tuple(warnings))
