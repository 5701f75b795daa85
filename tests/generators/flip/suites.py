"""The default suite's boards, drawn by the engine."""

from functools import cache

from harness.formats.load import load_problem
from harness.suite.drawing import draw_inputs
from harness.work.choose import open_executor
from reference.flip.case import parse, shape_of


@cache
def drawn(problem="flip", seed=0):
    """(group, family, board) for each generated case."""
    loaded = load_problem(str(problem))
    with open_executor(1, sandbox=False) as executor:
        cases, warnings = draw_inputs(loaded, seed, executor, lambda _: None)
    assert not warnings
    return [(case.group, case.family, parse(case.input.text(), shape_of(loaded.rules.parameters))) for case in cases]
