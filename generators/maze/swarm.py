"""Random mazes for fuzzing. A batch turns on only some features, so that each is often tried undisturbed."""

from __future__ import annotations

from dataclasses import dataclass, replace

from generators.dice import Dice
from generators.maze.changes import CHANGES, Change, changed, inserted
from generators.maze.extremes import pendulum, spots_near, vault
from generators.maze.grid import cells, edges
from generators.maze.puzzle import puzzle
from reference.maze.case import WALL, Barrier, Key, Maze
from reference.maze.limits import Limits

RELATIVES = 5
"""Changing a maze costs far less than making one, so each new one is followed by so many changed ones."""


@dataclass(frozen=True)
class Features:
    changes: tuple[Change, ...]
    high_colours: bool
    chained: float
    gaps: float


def random_mazes(seed: int, size: float, count: int, limits: Limits) -> list[Maze]:
    dice = Dice(seed)
    features = Features(
        changes=tuple(change for change in CHANGES if dice.chance(0.5)) or CHANGES,
        high_colours=dice.chance(0.5),
        chained=dice.pick((0.0, 0.7, 1.0)),
        gaps=dice.pick((0.0, 0.0, 0.1, 0.3)),
    )
    scaled = _scaled(limits, min(max(size, 0.0), 1.0))
    mazes: list[Maze] = []
    while len(mazes) < count:
        # The most states take long to solve, so a batch has one such maze at most.
        if not mazes and size > 0.5 and dice.chance(0.5):
            mazes.append(_crowded(dice, scaled, features))
        first = maze = _fresh(dice, scaled, features)
        mazes.append(maze)
        for _ in range(min(RELATIVES if size < 0.5 else 1, count - len(mazes))):
            maze = changed(dice, maze if dice.chance(0.5) else first, limits, features.changes)
            mazes.append(maze)
    return mazes[:count]


def _scaled(limits: Limits, size: float) -> Limits:
    """Bounds that grow slowly at first, since most faults show in a few cells. Any colour may always be used."""

    def grown(least: int, most: int, pace: float) -> int:
        return min(most, least + round((most - least) * pace))

    return limits._replace(
        max_rows=grown(3, limits.max_rows, size * size),
        max_columns=grown(3, limits.max_columns, size * size),
        max_records=grown(12, limits.max_records, size),
        max_keys=grown(3, limits.max_keys, size),
    )


def _fresh(dice: Dice, limits: Limits, features: Features) -> Maze:
    rows, columns = _side(dice, limits.max_rows), _side(dice, limits.max_columns)
    palette = _palette(dice, limits, features, dice.chance(0.3))
    if rows * columns > 16 and dice.chance(0.2):
        bare = Maze(rows, columns, max(palette, default=0))
        maze = bare if dice.chance(0.2) else pendulum(dice, limits, rows, columns, palette)
    else:
        maze = puzzle(dice, limits, rows, columns, palette, chained=features.chained, gaps=features.gaps)
    if rows * columns == 1 and palette and limits.max_keys and dice.chance(0.5):
        return replace(maze, keys=(Key((1, 1), palette[0]),))
    return _filled(dice, maze, limits) if rows * columns > 16 and dice.chance(0.25) else maze


def _side(dice: Dice, most: int) -> int:
    if dice.chance(0.06):
        return 1
    return most if dice.chance(0.4) else dice.between(min(2, most), most)


def _palette(dice: Dice, limits: Limits, features: Features, whole: bool) -> list[int]:
    most = min(limits.max_colours, limits.max_keys)
    if most == 0 or dice.chance(0.03):
        return []
    count = most if whole else dice.between(1, most)
    if not features.high_colours:
        return dice.shuffled(range(1, count + 1))
    palette = dice.sample(range(1, limits.max_colours + 1), count)
    if limits.max_colours not in palette and dice.chance(0.5):
        palette[0] = limits.max_colours
    return palette


def _crowded(dice: Dice, limits: Limits, features: Features) -> Maze:
    rows, columns = limits.max_rows, limits.max_columns
    palette = _palette(dice, limits, features, whole=True)
    centre = dice.pick(((1, 1), (rows // 2, columns // 2)))
    return vault(dice, limits, rows, columns, palette, spots_near(dice, rows, columns, centre, len(palette)))


def _filled(dice: Dice, maze: Maze, limits: Limits) -> Maze:
    """With both lists as long as allowed. What is added comes first, so that the last lines still matter."""
    listed = {barrier.edge for barrier in maze.barriers}
    barriers = maze.barriers
    room = limits.max_records - len(barriers)
    if limits.repeated_edges and barriers:
        barriers = (*(dice.pick(barriers) for _ in range(room)), *barriers)
    else:
        free = [edge for edge in edges(maze.rows, maze.columns) if edge not in listed]
        colours = [key.colour for key in maze.keys] or [WALL]
        barriers = (
            *(Barrier(*edge, dice.pick(colours)) for edge in dice.sample(free, min(room, len(free)))),
            *barriers,
        )
    keys = maze.keys
    if keys:
        spares = [dice.pick(keys) for _ in range(limits.max_keys - len(keys) - 1)]
        keys = (*spares, *keys)
        if len(keys) < limits.max_keys:
            keys = inserted(dice, keys, Key(dice.pick(cells(maze.rows, maze.columns)), dice.pick(keys).colour))
    return replace(maze, barriers=barriers, keys=keys)
