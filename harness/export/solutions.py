"""The problem's labelled solutions, for formats that have room for them."""

from harness.export.adapters import adapt
from harness.export.package import Export, Package, UnfitError, listed
from harness.judging.calling import ProgramTool
from harness.model.problem import Expectation, Solution
from harness.model.roles import Role
from harness.model.verdict import Verdict

_ACCEPTED = Expectation(frozenset({Verdict.AC}), frozenset({Verdict.AC}))


def solutions_of(export: Export, package: Package) -> list[Solution]:
    """Returns the labelled solutions. Where none is accepted, the problem's solver stands in as one."""
    solutions = list(export.problem.solutions)
    solver = export.rules.tools.get(Role.FAST_SOLVE) or export.rules.tools.get(Role.SOLVE)
    if solver is None or any(solution.accepted for solution in solutions):
        return solutions
    if isinstance(solver, ProgramTool):
        program = None if solver.args else solver.program
    else:
        try:
            program = adapt(export, package, solver, Role.SOLVE, "kattis")
        except UnfitError:
            program = None
    return [Solution(f"accepted/{program.entry}", program, _ACCEPTED), *solutions] if program else solutions


def accepted_files(export: Export, package: Package, languages: dict[str, str], most: int) -> list[Solution]:
    """Returns the accepted solutions of one file, for a format that holds no others."""
    solutions = solutions_of(export, package)
    kept = [
        solution
        for solution in solutions
        if solution.accepted and len(solution.program.files) == 1 and solution.program.language in languages
    ][:most]
    if dropped := [solution.name for solution in solutions if solution not in kept]:
        package.note(f"Only accepted solutions of one file go in, at most {most}. Left out: {listed(dropped)}.")
    return kept
