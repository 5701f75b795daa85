"""Shapes of input that can be drawn at any size, and varied one choice at a time.

A search climbs on shapes at a small size and then draws the best at the bounds. No suite uses them, so they may change.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

from harness.inputs.description import DescriptionError, Pass, Passes, restrict
from harness.inputs.generation.catalogue import Catalogue
from harness.inputs.generation.columns import is_grid
from harness.inputs.generation.dice import Dice
from harness.inputs.generation.drawing import Drawing, OutOfSteps
from harness.inputs.generation.generator import Generator, generator_for
from harness.inputs.generation.graphs import GRAPHS, INTERVALS, LABELS, TREES
from harness.inputs.generation.grids import GRIDS
from harness.inputs.generation.numbers import COLUMNS, NUMBERS, Context
from harness.inputs.generation.pairs import Pair
from harness.inputs.generation.plan import Body, Cell, Choice, Loop, Stuck
from harness.inputs.generation.style import MIXES, MOST_BYTES, Style
from harness.inputs.generation.texts import TEXTS

_EDGES_A_VERTEX = {"shortcuts": 2, "ladder": 2, "two-way-ladder": 3}
NETWORKS = tuple(_EDGES_A_VERTEX)
"""Weighted graphs on which a search that corrects its distances, as SPFA does, corrects each many times."""

_TOPICS = {
    "tree": tuple(TREES),
    "graph": GRAPHS,
    "labels": LABELS,
    "intervals": INTERVALS,
    "grid": GRIDS,
    "text": tuple(TEXTS),
    "mix": (*MIXES, "only-1", "only-2", "only-3"),
    "values": (*NUMBERS, *COLUMNS),
    "tests": ("one", "one", "some", "many"),
}
_ORDERLY = ("rising", "falling", "least", "most", "uniform", "sorted", "reversed", "equal")
_SIZES = ("most", "most", "least", "tiny", "root", "like-earlier", "double-earlier")
_LADDER_ROWS = 6


@dataclass(frozen=True)
class Shape:
    """A style with a seed, and what is done to its values once they are drawn."""

    style: Style
    seed: int
    network: str = ""
    """One of `NETWORKS`, to replace the edges."""
    backwards: bool = False
    """The items of each list are in reverse order."""
    far_apart: bool = True
    """A map's start and goal are at its two ends."""

    @property
    def name(self) -> str:
        fields = [f"{key} {style}" for key, style in self.style.fields.items() if not key.startswith("#")]
        return ", ".join([self.network or self.style.name, *fields, *["backwards"] * self.backwards])


class Shapes:
    """The shapes that suit one description. Raises `DescriptionError` if its bounds are too large to draw."""

    def __init__(self, generator: Generator) -> None:
        self._generator, self._styles = generator, Catalogue(generator).large()
        cells = generator.root.cells
        self._weighted = [(pair, weight) for pair in generator.pairs.values() if (weight := _weight_of(pair))]
        self._topics = [topic for topic in _TOPICS if any(topic in style.choices for style in self._styles)]
        self._topics += ["intervals"] * bool(generator.pairs)
        has_length = any(cell.is_size or (cell.pattern and cell.most > 100) for cell in cells)
        self.magnitudes = [] if has_length else [cell for cell in cells if cell.is_integer and cell.most > 20]
        """If inputs are all of one length, the numbers that grow in its place."""

    def first(self, seed: int) -> list[Shape]:
        """Returns the default suite's large styles, and the networks."""
        shapes = [Shape(style, seed + number) for number, style in enumerate(self._styles)]
        if self._weighted:
            style = self._styles[0]
            # A program may take a vertex's edges in either order, and shortcuts mislead it in only one.
            shapes[1:1] = [Shape(style, seed, NETWORKS[0], True), *(Shape(style, seed, each) for each in NETWORKS)]
        return shapes

    def varied(self, shape: Shape, dice: Dice) -> Shape:
        """Returns the shape with one choice made anew."""
        style, way = shape.style, dice.fraction()
        if way < 0.08:
            return replace(shape, seed=dice.between(0, 2**31))
        if way < 0.16:
            return replace(shape, backwards=not shape.backwards)
        if way < 0.2 and "grid" in self._topics:
            return replace(shape, far_apart=not shape.far_apart)
        if way < 0.4 or not self._generator.root.cells:
            topic = dice.pick(self._topics)
            choice = dice.pick(_TOPICS[topic])
            name = style.name if topic in ("labels", "tests") else f"{topic}-{choice}"
            reach = style.reach if topic != "tests" else None
            return replace(
                shape, style=replace(style, name=name, reach=reach, choices={**style.choices, topic: choice})
            )
        cell, choices = dice.pick(self._generator.root.cells), dict(style.choices)
        fields = dict(style.fields)
        if cell.is_size or cell.is_extent or cell.pattern:
            fields[cell.key] = dice.pick(_SIZES)
        else:
            fields[cell.key] = dice.pick(_ORDERLY if dice.chance(0.7) else _TOPICS["values"])
            for pair in self._generator.pairs.values():
                if cell in (pair.first, pair.second) and not pair.goals:
                    # The two fields follow their own styles only if they are not drawn as one graph.
                    choices = {topic: choice for topic, choice in choices.items() if topic not in pair.topics}
                    for end in (pair.first, pair.second):
                        fields.setdefault(end.key, dice.pick(_ORDERLY))
        return replace(shape, style=replace(style, choices=choices, fields=fields))

    def draw(self, shape: Shape, room: int) -> str | None:
        """Returns a legal input of up to about `room` bytes, or None if the shape gives none."""
        generator = self._capped(room) if self.magnitudes and room < MOST_BYTES else self._generator
        if generator is None:
            return None
        style = replace(shape.style, room=MOST_BYTES if self.magnitudes else room)
        if shape.network:
            style = replace(style, fields={**style.fields, **self._network_sizes(shape.network, room)})
        for attempt in range(2):
            dice = Dice(f"{shape.seed}/{attempt}")
            context = Context(dice, generator.constants, generator.words)
            steps = 60_000 + 20 * generator.least_bytes + 6 * room
            with suppress(Stuck, OutOfSteps):
                values = Drawing(generator.root, generator.pairs, style, context, steps).draw()
                self._rework(shape, dice, self._generator.root, values, {})
                return generator.legal_text(values)
            style = replace(style, room=style.room // 4)
        return None

    def _network_sizes(self, network: str, room: int) -> dict[str, str]:
        """Returns the counts of edges and vertices that fill the room in the proportion that the network needs."""
        pair, cells = self._weighted[0][0], {cell.key: cell for cell in self._generator.root.cells}
        edges = cells.get(getattr(pair.first.loops[-1].size, "name", ""))
        vertices = cells.get(getattr(pair.first.highs[0], "name", ""))
        if not (edges and vertices) or edges is vertices:
            return {}
        count = min(edges.most, room // sum(cell.width for cell in pair.first.body.cells))
        return {edges.key: f"={count}", vertices.key: f"={count // _EDGES_A_VERTEX[network]}"}

    def _capped(self, room: int) -> Generator | None:
        """Returns a generator whose numbers go up to about `room`."""
        caps = ", ".join(f"{cell.key} <= {max(cell.least, 0) + room}" for cell in self.magnitudes)
        try:
            return generator_for(restrict(self._generator.description, caps))
        except DescriptionError:
            return None

    def _rework(self, shape: Shape, dice: Dice, body: Body, values: Pass, outer: Pass) -> None:
        scope = outer | values
        for loop in (node for node in body.nodes if isinstance(node, Loop)):
            held = values[loop.key]
            if loop.is_tests:
                for test in held if shape.network or shape.backwards or "grid" in self._topics else ():
                    self._rework(shape, dice, loop.inner, test, scope)
                continue
            for pair, weight in self._weighted if shape.network else ():
                if pair.first.body is loop.inner:
                    _lay_network(shape.network, dice, pair, weight, held, scope)
            for cell in loop.inner.cells if shape.far_apart and isinstance(held, Passes) else ():
                if cell.pattern and cell.body is loop.inner and is_grid(cell):
                    _move_marks_apart(held.columns[cell.key])
            if shape.backwards and not any(isinstance(node, Choice) for node in loop.inner.nodes):
                for column in held.columns.values() if isinstance(held, Passes) else [held]:
                    column.reverse()


def _move_marks_apart(rows: list[str]) -> None:
    """Moves two letters that occur once each to the first and the last open cell."""
    cells = list("".join(rows))
    counts = Counter(cells)
    marks = [letter for letter, count in counts.items() if count == 1]
    floor = "." if "." in counts else max(counts, key=counts.__getitem__, default="")
    if not 0 < len(marks) <= 2 or floor in marks:
        return
    for mark in marks:
        cells[cells.index(mark)] = floor
    for mark in marks:
        cells[cells.index(floor)] = mark
        cells.reverse()
    whole, width = "".join(cells if len(marks) == 2 else reversed(cells)), len(rows[0])
    rows[:] = [whole[start : start + width] for start in range(0, len(whole), width)]


def _weight_of(pair: Pair) -> Cell | None:
    """Returns the number that follows an edge's two ends on its line."""
    nodes = pair.second.body.nodes
    if "graph" not in pair.topics or pair.first.body is not pair.second.body:
        return None
    weight = next(iter(nodes[nodes.index(pair.second) + 1 :]), None)
    return weight if isinstance(weight, Cell) and weight.is_integer and weight.is_steady else None


def _lay_network(network: str, dice: Dice, pair: Pair, weight: Cell, edges: Passes, scope: Pass) -> None:
    """Replaces the edges, as far as the network has any. Those beyond its own are too dear to be used."""
    first, last = pair.first.steady_domain(scope), pair.second.steady_domain(scope)
    prices = weight.steady_domain(scope)
    if not (first.size and last.size and prices.size):
        return
    total, cheap = last.high - first.low + 1, prices.nearest(1)
    edges_a_vertex = _EDGES_A_VERTEX[network]
    spare = len(edges) - total if "connected" in pair.functions else len(edges) - len(edges) // edges_a_vertex
    used = max(1, min(total, spare // (edges_a_vertex - 1)))
    if network == "shortcuts":
        built = _shortcuts(used, cheap, prices.high)
    else:
        built = _ladder(dice, used, cheap, prices.high, both_ways=edges_a_vertex == 3)
    # A tail keeps the graph connected, and the last vertex far from the first.
    tail = ((vertex - 1, vertex, cheap) for vertex in range(used, total))
    strides = (stride for stride in range(2, total) if stride != _LADDER_ROWS)
    filling = ((start, start + stride, prices.high) for stride in strides for start in range(1, total - stride))
    for row, (start, end, price) in enumerate(islice(chain(built, tail, filling), len(edges))):
        edges.columns[pair.first.key][row], edges.columns[pair.second.key][row] = first.low + start, first.low + end
        edges.columns[weight.key][row] = price


def _shortcuts(vertices: int, cheap: int, dearest: int) -> Iterator[tuple[int, int, int]]:
    """A cheap path, and a dearer edge from its start to each vertex, the farthest first."""
    for vertex in range(min(vertices - 1, dearest // (abs(cheap) + 1)), 1, -1):
        yield 0, vertex, (abs(cheap) + 1) * vertex
    yield from ((vertex - 1, vertex, cheap) for vertex in range(1, vertices))


def _ladder(dice: Dice, vertices: int, cheap: int, dearest: int, both_ways: bool) -> Iterator[tuple[int, int, int]]:
    """A long, narrow grid. Steps across it are cheap, and steps along it cost anything."""
    for vertex in range(1, vertices):
        if vertex % _LADDER_ROWS:
            yield vertex - 1, vertex, cheap
            if both_ways:
                yield vertex, vertex - 1, cheap
        if vertex >= _LADDER_ROWS:
            yield vertex - _LADDER_ROWS, vertex, dice.between(cheap, dearest)
