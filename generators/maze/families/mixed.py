"""The one group in which traps meet: each other, the bounds, and the cases before them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from generators.dice import Dice
from generators.maze import changes
from generators.maze.extremes import pendulum
from generators.maze.families import basics, detours, keys, no_way, records
from generators.maze.families.big import with_full_lists
from generators.maze.families.craft import Family, doors_of, family, small_shape
from generators.maze.grid import colours_used, fits, flipped, recoloured, transposed, with_barriers
from generators.maze.puzzle import puzzle
from reference.maze.case import START, WALL, Barrier, Key, Maze, parse
from reference.maze.limits import Limits

RECIPES: tuple[tuple[Family, dict[str, Any]], ...] = (
    (keys.start_key, {"colours": 2}),
    (keys.stack, {"height": 2, "on_start": True}),
    (basics.one_cell, {"colours": 2, "keys": 2}),
    (keys.stack, {"height": 2}),
    (keys.same_key_again, {"times": 2}),
    (records.several_doors, {"doors": 2}),
    (records.wall_and_door, {"order": "wall door"}),
    (records.wall_and_door, {"order": "door wall"}),
    (records.same_record_again, {"kind": "door", "times": 2}),
    (no_way.key_missing, {"colours": 2}),
    (no_way.key_behind_its_door, {"on_goal": False}),
    (basics.locked, {"colours": 2, "gaps": 0.1}),
    (basics.door_on_the_way, {"heading": "up"}),
    (basics.key_at_the_end, {}),
    (detours.decoys, {"exposes": ()}),
)
TWISTS = (changes.key_to_start, changes.stack_key, changes.repeat_edge, changes.add_key, changes.add_barrier)


@family(attempts=3)
def traps_together(dice: Dice, limits: Limits, only_alone: bool = False) -> list[Maze] | None:
    """A full file of small mazes, each built on one trap and dressed in others.

    With `only_alone` there is a file only where a file holds one case, to make up for the cases lost.
    """
    if only_alone and limits.max_cases > 1:
        return None
    mazes: dict[Maze, None] = {}
    for generate, args in dice.shuffled(RECIPES) + dice.shuffled(RECIPES):
        if len(mazes) < limits.max_cases and (text := generate(dice.between(0, 1 << 48), limits._asdict(), **args)):
            maze = _disguised(dice, limits, parse(text)[0])
            twisted = changes.changed(dice, maze, limits, TWISTS)
            mazes[twisted if dice.chance(0.3) else maze] = None
    return list(mazes)


@family("start-keys-on-return", "first-key-a-cell", "last-key-a-cell", attempts=10)
def stack_on_start(dice: Dice, limits: Limits) -> Maze | None:
    """Three needed keys lie on the start, and the highest colour is among them."""
    text = keys.stack(dice.between(0, 1 << 48), limits._asdict(), height=3, on_start=True)
    if text is None:
        return None
    (maze,) = parse(text)
    return _with_top_colour(limits, maze, dice.pick([key.colour for key in maze.keys if key.cell == START]))


@family("first-record-wins", "last-record-wins", attempts=10)
def doors_back_to_back(dice: Dice, limits: Limits) -> Maze | None:
    """Two doors on one edge list its ends in opposite orders, and one has the highest colour."""
    text = records.several_doors(dice.between(0, 1 << 48), limits._asdict(), doors=2)
    if text is None:
        return None
    (maze,) = parse(text)
    turned = dice.pick(doors_of(maze))
    maze = with_barriers(maze, [flipped(record) if record == turned else record for record in maze.barriers])
    return _with_top_colour(limits, maze, dice.pick(doors_of(maze)).colour)


@family("first-record-wins")
def every_door_stacked(dice: Dice, limits: Limits) -> Maze | None:
    """An edge has a door of every colour. All their keys lie on the start, but for that of the last one listed."""
    if not limits.repeated_edges or not limits.max_colours:
        return None
    last, *others = dice.shuffled(range(1, limits.max_colours + 1))
    maze = puzzle(dice, limits, *small_shape(dice, limits), [last])
    doors = [door._replace(colour=colour) for door in doors_of(maze) for colour in others]
    given = [Key(START, colour) for colour in others]
    return Maze(maze.rows, maze.columns, limits.max_colours, (*doors, *maze.barriers), (*given, *maze.keys))


@family(attempts=20)
def every_bound(dice: Dice, limits: Limits) -> Maze | None:
    """N, M, P, K and S are all at their bounds, and the first and last line of each list matter."""
    palette = dice.shuffled(range(1, limits.max_colours + 1))
    spare = min(palette) if len(palette) > 1 else None
    needed = [colour for colour in palette if colour != spare]
    maze = puzzle(dice, limits, limits.max_rows, limits.max_columns, needed, chained=1.0)
    return with_full_lists(dice, limits, changes.reverse_ends(dice, maze) or maze, spare, dice.pick(("wall", "door")))


@family(attempts=3)
def largest_in_a_row(dice: Dice, limits: Limits) -> list[Maze] | None:
    """A full file of the largest grids. Each holds all keys in the end, so it needs what the one before used."""
    if limits.max_cases < 2:
        return None
    rows, columns = limits.max_rows, limits.max_columns
    mazes = []
    for place in range(min(limits.max_cases, 20)):
        palette = dice.shuffled(range(1, limits.max_colours + 1))
        if place % 7 == 3:
            maze = Maze(rows - dice.between(0, rows // 2), columns, 0)
        elif place % 7 < 2:
            maze = pendulum(dice, limits, rows, columns, palette)
        else:
            maze = puzzle(dice, limits, rows, columns, palette[: dice.between(1, 4)], chained=1.0)
        mazes.append(_disguised(dice, limits, maze))
    return list(dict.fromkeys(mazes))


@family(attempts=1)
def leftovers_at_the_goal(dice: Dice, limits: Limits) -> list[Maze] | None:
    """Pairs of the largest grids. A wall, a door or a key beside the goal, if left behind, changes the second."""
    rows, columns = goal = limits.max_rows, limits.max_columns
    if min(rows, columns) < 2 or limits.max_cases < 2 or not limits.max_colours:
        return None
    left, above = (rows, columns - 1), (rows - 1, columns)
    pairs = []
    for entry, other in (left, above), (above, left):
        colour = dice.between(1, limits.max_colours)
        wall, door = Barrier(other, goal, WALL), Barrier(entry, goal, colour)
        pairs += [
            [Maze(*goal, colour, (wall, door._replace(colour=WALL))), Maze(*goal, 0, (wall,))],
            [Maze(*goal, colour, (wall, door), (Key(entry, colour),)), Maze(*goal, colour, (door, wall))],
            [Maze(*goal, colour, (door,)), Maze(*goal, colour, (wall,))],
        ]
    return list(dict.fromkeys(maze for pair in pairs for maze in pair))[: limits.max_cases]


def _disguised(dice: Dice, limits: Limits, maze: Maze) -> Maze:
    """The same maze to a right solution: other colours, often the highest, ends in any order, perhaps transposed."""
    used = colours_used(maze)
    if used and dice.chance(0.6):
        maze = _with_top_colour(limits, maze, dice.pick(used))
    if dice.chance(0.3):
        maze = replace(maze, colours=dice.between(maze.colours, limits.max_colours))
    maze = changes.reverse_ends(dice, maze) or maze
    return transposed(maze) if dice.chance(0.5) and fits(transposed(maze), limits) else maze


def _with_top_colour(limits: Limits, maze: Maze, colour: int) -> Maze:
    swap = {colour: limits.max_colours, limits.max_colours: colour}
    return recoloured(maze, limits.max_colours, lambda old: swap.get(old, old))
