"""The maze as the engine sees it: text in, text out."""

from __future__ import annotations

from collections.abc import Iterable

from reference.maze import fast, plain, rules
from reference.maze.case import Maze, format_mazes, parse
from reference.maze.limits import DEFAULT_NO_WAY, check_parameters, limits_of
from reference.maze.validator import validate
from reference.parameters import Params

__all__ = [
    "bounds",
    "check_parameters",
    "draw",
    "effort",
    "explain",
    "fast_solve",
    "join",
    "replay",
    "solve",
    "split",
    "validate",
]


def solve(text: str, params: Params) -> str:
    return _answer(map(plain.least_time, parse(text)), params)


def fast_solve(text: str, params: Params) -> str:
    return _answer(map(fast.least_time, parse(text)), params)


def replay(text: str, params: Params) -> str:
    return _answer(map(_replayed_time, parse(text)), params)


def effort(text: str, params: Params) -> int:
    """At least the number of states that the plain search visits."""
    return sum(map(fast.count_states, parse(text)))


def split(text: str, params: Params) -> list[str]:
    return [format_mazes([maze]) for maze in parse(text)]


def join(cases: Iterable[str], params: Params) -> str:
    return "".join(case if case.endswith("\n") else case + "\n" for case in cases)


def bounds(text: str, params: Params) -> dict[str, bool]:
    limits = limits_of(params)
    mazes = parse(text)
    # Without colours there are no keys, and without repeats no more records than edges.
    most_keys = limits.max_keys if limits.max_colours else 0
    edges = 2 * limits.max_rows * limits.max_columns - limits.max_rows - limits.max_columns
    most_records = limits.max_records if limits.repeated_edges and edges else min(limits.max_records, edges)
    ranges = {
        "N": ((1, limits.max_rows), {maze.rows for maze in mazes}),
        "M": ((1, limits.max_columns), {maze.columns for maze in mazes}),
        "P": ((0, limits.max_colours), {maze.colours for maze in mazes}),
        "K": ((0, most_records), {len(maze.barriers) for maze in mazes}),
        "S": ((0, most_keys), {len(maze.keys) for maze in mazes}),
        "g": ((0, limits.max_colours) if most_records else (), {b.colour for maze in mazes for b in maze.barriers}),
        "q": ((1, limits.max_colours) if most_keys else (), {key.colour for maze in mazes for key in maze.keys}),
        "cases": ((1, limits.max_cases), {len(mazes)}),
    }
    return {f"{name} = {end}": end in values for name, (ends, values) in ranges.items() for end in ends}


def explain(text: str, params: Params) -> str:
    from reference.maze.explain import explain

    return explain(parse(text))


def draw(text: str, params: Params) -> str:
    from reference.maze.draw import draw

    return draw(parse(text))


def _replayed_time(maze: Maze) -> int | None:
    route = fast.shortest_route(maze)
    if route is not None:
        rules.check_route(maze, route)
        return len(route) - 1
    if maze.goal in rules.reachable_cells(maze):
        raise ValueError("the fast solver finds no way, but the goal can be reached")
    return None


def _answer(times: Iterable[int | None], params: Params) -> str:
    no_way = params.get("no_way", DEFAULT_NO_WAY)
    return "".join(f"{no_way if time is None else time}\n" for time in times)
