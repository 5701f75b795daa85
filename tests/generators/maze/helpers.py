from collections import Counter
from functools import cache
from importlib import import_module
from typing import NamedTuple

from harness.formats.load import load_problem
from harness.suite.drawing import case_seed
from reference.maze.case import START, parse

PROBLEMS = ("maze", "maze-hdu5094", "maze-p4011")

ODD_BOUNDS = {
    "one cell": {"max_rows": 1, "max_columns": 1},
    "one row": {"max_rows": 1, "max_columns": 7, "max_cases": 3},
    "two columns": {"max_rows": 9, "max_columns": 2, "repeated_edges": False, "max_cases": 1},
    "no colours": {"max_rows": 6, "max_columns": 5, "max_colours": 0, "max_cases": 2},
    "no keys": {"max_rows": 5, "max_columns": 5, "max_keys": 0, "max_cases": 2},
    "no records": {"max_rows": 5, "max_columns": 5, "max_records": 0, "max_cases": 2},
    "short lists": {"max_rows": 8, "max_columns": 12, "max_records": 5, "max_keys": 1, "max_cases": 2},
    "two colours": {"max_rows": 4, "max_columns": 4, "max_colours": 2, "max_records": 9, "max_cases": 4},
    "raised": {"max_rows": 60, "max_columns": 70, "max_colours": 11, "max_records": 900, "max_keys": 80},
}


class Made(NamedTuple):
    group: str
    family: str
    text: str

    @property
    def mazes(self):
        return parse(self.text)


@cache
def problem(name):
    return load_problem(name)


def parameters(name):
    """Of a shipped problem, or of the maze with one of the odd bounds."""
    if name in ODD_BOUNDS:
        return {**parameters("maze"), **ODD_BOUNDS[name]}
    return dict(problem(name).rules.parameters)


@cache
def made(name, seed, most_a_family=None):
    """What each family gives for the seed that the engine would hand it first."""
    params, files = parameters(name), []
    for group in problem("maze").groups:
        for family in group.families:
            generate = getattr(import_module(family.generator.module), family.generator.function)
            for number in range(1, family.count + 1)[:most_a_family]:
                text = generate(case_seed(seed, group.rules.name, family.name, number, 0), params, **family.args)
                if text is not None:
                    files.append(Made(group.rules.name, family.name, text))
    return files


def traps_in(mazes):
    """Each is named as its group is."""
    found = {"many-cases"} if len(mazes) > 1 else set()
    for maze in mazes:
        present = {
            "one-cell": maze.goal == START,
            "start-keys": maze.goal != START and any(key.cell == START for key in maze.keys),
            "stacked-keys": max(Counter(key.cell for key in maze.keys).values(), default=0) > 1,
            "repeated-edges": max(Counter(barrier.edge for barrier in maze.barriers).values(), default=0) > 1,
            "reversed-ends": any(barrier.a > barrier.b for barrier in maze.barriers),
            "colour-10": maze.colours >= 10,
        }
        found |= {trap for trap in present if present[trap]}
    return found
