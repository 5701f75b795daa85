"""Hypothesis strategies of legal mazes."""

from __future__ import annotations

from hypothesis import strategies as st

from generators.maze.grid import Edge, cells, edges, flipped
from generators.maze.swarm import random_mazes
from reference.maze.case import Barrier, Key, Maze
from reference.maze.limits import Limits


def mazes(limits: Limits, size: float = 0.45) -> st.SearchStrategy[Maze]:
    """Mazes drawn line by line, which shrink well, and built ones up to `size`, in which the keys matter."""
    built = st.builds(
        lambda scale, seed: random_mazes(seed, size * scale / 8, 3, limits)[seed % 3],
        st.integers(0, 8),
        st.integers(0, 2**32),
    )
    return st.one_of(_line_by_line(limits), built)


@st.composite
def _line_by_line(draw: st.DrawFn, limits: Limits) -> Maze:
    rows = draw(st.integers(1, min(4, limits.max_rows)))
    columns = draw(st.integers(1, min(4, limits.max_columns)))
    colours = draw(st.integers(0, limits.max_colours) | st.just(limits.max_colours))
    # Few colours at a time, or a key would seldom meet its door.
    palette = draw(st.lists(st.integers(1, colours) | st.just(colours), min_size=1, max_size=3)) if colours else []
    barriers: list[Barrier] = []
    keys: list[Key] = []
    if rows * columns > 1:
        barrier = st.builds(
            _barrier, st.sampled_from(edges(rows, columns)), st.sampled_from([0, *palette]), st.booleans()
        )
        unique_by = None if limits.repeated_edges else lambda barrier: barrier.edge
        barriers = draw(st.lists(barrier, max_size=min(12, limits.max_records), unique_by=unique_by))
    if palette:
        key = st.builds(Key, st.sampled_from(cells(rows, columns)), st.sampled_from(palette))
        keys = draw(st.lists(key, max_size=min(6, limits.max_keys)))
    return Maze(rows, columns, colours, tuple(barriers), tuple(keys))


def _barrier(edge: Edge, colour: int, backwards: bool) -> Barrier:
    barrier = Barrier(*edge, colour)
    return flipped(barrier) if backwards else barrier
