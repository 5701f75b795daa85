"""The slips that families aim at, by name. Each gives the answer of a solution that makes only that slip."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from generators.maze import walkers
from generators.maze.grid import with_barriers, with_keys
from reference.maze.case import START, WALL, Barrier, Key, Maze
from reference.maze.fast import least_time

Slip = Callable[[Maze], int | None]


def _reads_keys(read: Callable[[tuple[Key, ...]], list[Key]]) -> Slip:
    return lambda maze: least_time(with_keys(maze, read(maze.keys)))


def _reads_records(read: Callable[[tuple[Barrier, ...]], list[Barrier]]) -> Slip:
    return lambda maze: least_time(with_barriers(maze, read(maze.barriers)))


def _loses_records(lost: Callable[[Barrier], bool]) -> Slip:
    return _reads_records(lambda records: [record for record in records if not lost(record)])


def _loses_reversed(*, doors: bool, in_a_row: bool) -> Slip:
    return _loses_records(lambda r: r.a > r.b and (r.colour != WALL) == doors and (r.a[0] == r.b[0]) == in_a_row)


def _doors_hide_walls(records: tuple[Barrier, ...]) -> list[Barrier]:
    doorways = {record.edge for record in records if record.colour != WALL}
    return [record for record in records if record.colour != WALL or record.edge not in doorways]


def _toggled(records: tuple[Barrier, ...]) -> list[Barrier]:
    counts = Counter(Barrier(*record.edge, record.colour) for record in records)
    return [record for record, count in counts.items() if count % 2]


def _spares_doors_if_it_can(maze: Maze) -> int | None:
    keyless = least_time(with_keys(maze, ()))
    return least_time(maze) if keyless is None else keyless


SLIPS: dict[str, Slip] = {
    "doors-ignored": _loses_records(lambda record: record.colour != WALL),
    "walls-ignored": _loses_records(lambda record: record.colour == WALL),
    "keys-ignored": _reads_keys(lambda keys: []),
    "colours-up-to-s": _reads_keys(lambda keys: [key for key in keys if key.colour <= len(keys)]),
    "never-up": walkers.NeverGoesUp.least_time,
    "never-left": walkers.NeverGoesLeft.least_time,
    "barriers-open-upwards": walkers.PassesBarriersGoingUp.least_time,
    "barriers-open-leftwards": walkers.PassesBarriersGoingLeft.least_time,
    "start-keys-ignored": _reads_keys(lambda keys: [key for key in keys if key.cell != START]),
    "start-keys-on-return": walkers.StartsEmptyHanded.least_time,
    "first-key-a-cell": _reads_keys(lambda keys: list({key.cell: key for key in reversed(keys)}.values())),
    "last-key-a-cell": _reads_keys(lambda keys: list({key.cell: key for key in keys}.values())),
    "keys-toggled": _reads_keys(lambda keys: [key for key, count in Counter(keys).items() if count % 2]),
    "partly-held-stack-skipped": walkers.SkipsPartlyHeldStacks.least_time,
    "first-key-a-colour": _reads_keys(lambda keys: list({key.colour: key for key in reversed(keys)}.values())),
    "last-key-a-colour": _reads_keys(lambda keys: list({key.colour: key for key in keys}.values())),
    "first-record-wins": _reads_records(lambda records: list({r.edge: r for r in reversed(records)}.values())),
    "last-record-wins": _reads_records(lambda records: list({r.edge: r for r in records}.values())),
    "doors-hide-walls": _reads_records(_doors_hide_walls),
    "records-toggled": _reads_records(_toggled),
    "reversed-wall-in-row": _loses_reversed(doors=False, in_a_row=True),
    "reversed-wall-in-column": _loses_reversed(doors=False, in_a_row=False),
    "reversed-door-in-row": _loses_reversed(doors=True, in_a_row=True),
    "reversed-door-in-column": _loses_reversed(doors=True, in_a_row=False),
    "key-10-ignored": _reads_keys(lambda keys: [key for key in keys if key.colour < 10]),
    "door-10-ignored": _loses_records(lambda record: record.colour >= 10),
    "key-10-spills": walkers.SpillsIntoNextCell.least_time,
    "key-through-door": walkers.ReachesThroughDoors.least_time,
    "keys-spent": walkers.SpendsKeys.least_time,
    "visited-by-key-count": walkers.MarksKeyCount.least_time,
    "visited-by-colour-sum": walkers.MarksColourSum.least_time,
    "visited-by-any-key": walkers.TrustsKeysSeenBefore.least_time,
    "nearest-key-first": walkers.TakesNearestKey.least_time,
    "doors-as-last-resort": _spares_doors_if_it_can,
}
