"""Mazes for the solvers' tests, and a walker of the tests' own."""

from itertools import pairwise

from benchmarks.solver_mazes import HARDER, MIX, Builder
from generators.dice import Dice
from reference.maze.case import Barrier, Key, Maze, parse

KINDS = MIX | HARDER
SAMPLE = (
    "4 4 9 / 9 / 1 2 1 3 2 / 1 2 2 2 0 / 2 1 2 2 0 / 2 1 3 1 0 / 2 3 3 3 0 / 2 4 3 4 1 / 3 2 3 3 0 / 3 3 4 3 0 / "
    "4 3 4 4 0 / 2 / 2 1 2 / 4 2 1"
)


def text(lines):
    return lines.replace(" / ", "\n") + "\n"


def maze(lines):
    (only,) = parse(text(lines))
    return only


def random_maze(seed, side=7, colours=5):
    """Dense in doors and keys, so that most answers depend on both."""
    dice = Dice(seed)
    rows, columns, colours = dice.between(1, side), dice.between(2, side), dice.between(1, colours)
    cells = [(x, y) for x in range(1, rows + 1) for y in range(1, columns + 1)]
    edges = [((x, y), (x + dx, y + dy)) for x, y in cells for dx, dy in ((0, 1), (1, 0))]
    edges = [(a, b) for a, b in edges if b[0] <= rows and b[1] <= columns]
    walls = dice.pick((0, 0.2, 0.5))
    chosen = [dice.pick(edges) for _ in range(dice.between(0, len(edges)))]
    chosen += [edge for edge in edges if edge[1] == (rows, columns)] * dice.between(0, 2)
    barriers = [Barrier(*dice.shuffled(edge), 0 if dice.chance(walls) else dice.between(1, colours)) for edge in chosen]
    keys = [Key(dice.pick(cells), dice.between(1, colours)) for _ in range(dice.between(colours, 3 * colours))]
    return Maze(rows, columns, colours, tuple(barriers), tuple(keys))


def small_maze(kind, seed):
    dice = Dice(seed)
    side = dice.between(7, 11)
    return KINDS[kind](Builder(dice, side, colours=5, records=side * dice.between(2, 7), keys=dice.pick((5, 10, 15))))


def walk(maze, route):
    """Asserts that the route obeys the statement, and gives its time."""
    assert route[0] == (1, 1) and route[-1] == (maze.rows, maze.columns)
    held = set()
    for here, there in pairwise(route):
        held |= {colour for cell, colour in maze.keys if cell == here}
        assert 1 <= there[0] <= maze.rows and 1 <= there[1] <= maze.columns
        assert abs(here[0] - there[0]) + abs(here[1] - there[1]) == 1
        assert {colour for a, b, colour in maze.barriers if (a, b) in ((here, there), (there, here))} <= held
    return len(route) - 1
