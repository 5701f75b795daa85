"""Shapes for a pair of columns: trees, graphs and intervals. Vertices and positions count from 0 here."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, cycle, islice

from harness.inputs.generation.dice import Dice

Edge = tuple[int, int]

TREES: dict[str, Callable[[Dice, int, int], int]] = {
    "path": lambda dice, vertex, n: vertex - 1,
    "star": lambda dice, vertex, n: 0,
    "random": lambda dice, vertex, n: dice.between(0, vertex - 1),
    "caterpillar": lambda dice, vertex, n: vertex - 1 if vertex <= n // 2 else dice.between(0, n // 2),
    "binary": lambda dice, vertex, n: (vertex - 1) // 2,
    "broom": lambda dice, vertex, n: min(vertex - 1, n // 2),
    "deep": lambda dice, vertex, n: dice.between(max(0, vertex - 3), vertex - 1),
    "spider": lambda dice, vertex, n: max(0, vertex - max(2, math.isqrt(n))),
    "two-arms": lambda dice, vertex, n: max(0, vertex - 2),
}
"""The parent of each vertex after the first."""

GRAPHS = (
    "random",
    "path",
    "cycle",
    "star",
    "grid",
    "dense",
    "two-parts",
    "bottleneck",
    "repeated",
    "tree",
    "layers",
    "fan",
)
LABELS = ("kept", "shuffled", "reversed", "reordered")
"""Labels and order as built; both at random; both backwards; or only the order and directions at random."""
INTERVALS = ("random", "whole", "single", "nested", "touching", "short", "long", "prefixes", "suffixes", "equal")


@dataclass(frozen=True)
class Needs:
    """What the conditions ask of a graph."""

    connected: bool = False
    acyclic: bool = False
    no_loops: bool = False
    no_repeats: bool = False
    directed: bool = False
    """Whether an edge and its reverse are different edges."""


def tree(dice: Dice, shape: str, n: int) -> list[Edge]:
    parent = TREES[shape]
    return [(parent(dice, vertex, n), vertex) for vertex in range(1, n)]


def graph(dice: Dice, shape: str, n: int, m: int, needs: Needs) -> list[Edge]:
    """Returns `m` edges, or fewer if no such graph exists. The shape comes first, and is filled up with more."""
    base = _skeleton(dice, shape, n, m)
    if needs.connected:
        spanning = shape in ("path", "cycle", "star", "tree", "bottleneck") or (shape in TREES and shape != "random")
        base = base if spanning else chain(tree(dice, "random" if shape == "random" else "deep", n), base)
    edges = islice(chain(base, _filling(dice, shape, n, m)), 4 * m + 20)
    if needs.no_repeats or needs.no_loops:
        edges = islice(chain(edges, _all_edges(dice, n, needs.no_repeats)), 12 * m + 100)
    if needs.no_loops:
        edges = (edge for edge in edges if edge[0] != edge[1])  # type: ignore[assignment]
    found = list(islice(_unrepeated(edges, needs.directed and not needs.acyclic) if needs.no_repeats else edges, m))
    return [(u, v) if u < v else (v, u) for u, v in found] if needs.acyclic else found


def bipartite(dice: Dice, shape: str, left: int, right: int, m: int) -> list[Edge]:
    """Returns `m` different edges between two sides that are each numbered from 0, or all that there are."""
    m = min(m, left * right)
    if shape == "star":
        return [divmod(rank, right) for rank in range(m)]
    if shape == "dense":
        width = min(right, max(math.isqrt(m), -(-m // left)))
        return [divmod(rank, width) for rank in range(m)]
    if shape in ("path", "cycle", "layers"):  # A band along the diagonal, which has long alternating paths.
        return [(rank % left, (rank % left + rank // left) % right) for rank in range(m)]
    return [divmod(rank, right) for rank in dice.different(m, 0, left * right - 1)]


def relabelled(dice: Dice, edges: list[Edge], labels: str, n: int, total: int, keep_direction: bool) -> list[Edge]:
    """Returns the edges under other labels and in another order. The `n` vertices are spread over `total` labels."""
    if labels == "reversed":
        return [(total - 1 - u, total - 1 - v) for u, v in reversed(edges)]
    if labels == "shuffled":
        names = dice.different(n, 0, total - 1)
        edges = [(names[u], names[v]) for u, v in edges]
    elif n < total and dice.chance(0.5):
        # Many problems ask about the way from the first vertex to the last.
        edges = [(total - 1 if u == n - 1 else u, total - 1 if v == n - 1 else v) for u, v in edges]
    if labels == "kept":
        return edges
    fraction = dice.fraction
    return dice.shuffled(edges if keep_direction else [(u, v) if fraction() < 0.5 else (v, u) for u, v in edges])


def _skeleton(dice: Dice, shape: str, n: int, m: int) -> Iterator[Edge]:
    if shape in TREES and shape != "random":
        yield from tree(dice, shape, n)
    elif shape == "tree":
        yield from tree(dice, dice.pick(tuple(TREES)), n)
    elif shape == "cycle":
        yield from ((vertex, (vertex + 1) % n) for vertex in range(n))
    elif shape == "grid":
        width = dice.pick((math.isqrt(n), min(n, 2), min(n, 10)))
        for vertex in range(1, n):
            if vertex % width:
                yield vertex - 1, vertex
            if vertex >= width:
                yield vertex - width, vertex
    elif shape == "fan":
        for vertex in range(1, n - 1):
            yield from ((vertex - 1, vertex), (vertex, n - 1))
    elif shape == "dense":
        yield from ((u, v) for v in range(n) for u in range(v))
    elif shape == "layers":
        # Two vertices to a layer, each joined to both of the next: the number of routes doubles at every step.
        yield from ((u, v) for v in range(1, n) for u in range(max(0, (v - 1) // 2 * 2 - 1), (v - 1) // 2 * 2 + 1))
    elif shape in ("two-parts", "bottleneck"):
        half = n // 2
        if shape == "bottleneck" and half:
            yield half - 1, half
        for vertex in range(1, n):
            if vertex != half:
                yield dice.between(0 if vertex < half else half, vertex - 1), vertex


def _filling(dice: Dice, shape: str, n: int, m: int) -> Iterator[Edge]:
    """Yields more edges without end, of a kind that leaves the shape as it is."""
    if shape == "repeated":
        pool = [(dice.between(0, n - 1), dice.between(0, n - 1)) for _ in range(m // 3 + 1)]
        pool += [(v, u) for u, v in pool[::2]] + [(pool[0][0], pool[0][0])]
        while True:
            yield dice.pick(pool)
    fraction, half = dice.fraction, n // 2
    while True:
        u = int(fraction() * n)
        if shape in ("two-parts", "bottleneck"):
            yield u, int(fraction() * half) if u < half else half + int(fraction() * (n - half))
        elif shape in ("path", "cycle", "grid", "layers", "deep"):
            yield u, max(0, u - 1 - int(fraction() * (3 + 2 * m // n)))
        else:
            yield u, int(fraction() * n)


def _all_edges(dice: Dice, n: int, once: bool) -> Iterator[Edge]:
    order = dice.shuffled(range(n))
    edges = ((order[u], order[(u + step) % n]) for step in range(1, n + 1) for u in range(n))
    yield from edges if once else cycle(edges)


def _unrepeated(edges: Iterator[Edge], directed: bool) -> Iterator[Edge]:
    seen: set[Edge] = set()
    for u, v in edges:
        if (key := (u, v) if directed or u < v else (v, u)) not in seen:
            seen.add(key)
            yield u, v


def intervals(dice: Dice, shape: str, n: int, m: int) -> list[Edge]:
    """Returns `m` intervals within `n` positions, each with its lesser end first."""
    last, starts = n - 1, dice.several(m, 0, n - 1)
    match shape:
        case "whole":
            return [(0, last)] * m
        case "single":
            return [(start, start) for start in starts]
        case "nested":
            step = max(1, n // (2 * m + 1))
            return [(depth := index * step % ((n + 1) // 2), last - depth) for index in range(m)]
        case "touching":
            ends, gap = sorted([*starts, dice.between(0, last)]), dice.between(0, 1)
            return [(min(ends[index] + gap, ends[index + 1]), ends[index + 1]) for index in range(m)]
        case "short":
            lengths = dice.several(m, 0, max(2, 2 * n // (m + 1)))
            return [(start, min(last, start + length)) for start, length in zip(starts, lengths, strict=True)]
        case "long":
            return list(zip(dice.several(m, 0, n // 10), dice.several(m, last - n // 10, last), strict=True))
        case "prefixes":
            return [(0, end) for end in starts]
        case "suffixes":
            return [(start, last) for start in starts]
        case "equal":
            return dice.picks(intervals(dice, "random", n, 2), m)
    return [(a, b) if a < b else (b, a) for a, b in zip(starts, dice.several(m, 0, last), strict=True)]
