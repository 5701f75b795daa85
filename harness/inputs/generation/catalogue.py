"""The styles of the default suite, version 1: which inputs a description gets, and what they are called.

Stored problems rely on these cases staying as they are. A change to anything in this package that alters them needs a
new version beside this one.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice, product, zip_longest

from harness.inputs.description import DescriptionError
from harness.inputs.description.expressions import names_in
from harness.inputs.generation import graphs, grids, texts
from harness.inputs.generation.columns import is_grid, is_parent
from harness.inputs.generation.generator import Generator
from harness.inputs.generation.plan import Cell, Choice, Loop
from harness.inputs.generation.rewriting import FAR
from harness.inputs.generation.sizes import extreme_cost
from harness.inputs.generation.style import MOST_BYTES, Style

MOST_COUNT = 20_000_000
"""A suite is refused for a description that lets one count go above this."""

_SMALL_ROOM = 4000
_MOST_FULL_TESTS_BYTES = 200_000
_MOST_BESIDE_CONSTANTS = 60
_EDGE_VALUES = (
    *("most", "least", "equal", "negative", "sorted", "reversed", "zero", "few", "outlier", "constants", "related"),
    *("near-bounds", "small-negative", "powers", "primes", "squares", "rising", "falling", "runs", "mountain"),
    *("digits", "multiples", "mirrored", "periodic", "extremes", "positive", "copy", "composite", "heavy"),
)
_LARGE = {
    "tree": ("path", "random", "star", "path", "caterpillar", "binary", "broom", "deep", "two-arms", "spider"),
    "graph": ("random", "path", "fan", "star", "dense", "cycle", "grid", "two-parts", "path", "layers", "bottleneck"),
    "grid": ("empty", "winding", "cluttered", "full", "maze", "random", "checkered", "sparse", "winding", "rings"),
    "intervals": ("random", "whole", "long", "short", "nested", "single", "touching", "prefixes"),
    "text": (
        *("random", "first-letter", "odd-letter", "balanced", "periodic", "last-letter", "few-letters"),
        *("palindrome", "in-order", "self-similar", "related", "long-runs"),
    ),
    "mix": ("even", "in-phases", "even", "only-2", "only-1", "in-reverse-phases", "alternating", "only-3"),
    "values": (
        *("uniform", "most", "rising", "heavy", "reversed", "least", "few", "small", "equal", "primes", "sorted"),
        *("negative", "colliding", "permutation", "near-most", "squares", "powers", "composite", "periodic"),
    ),
}
_LARGE_LABELS = ("kept", "shuffled", "kept", "shuffled", "reversed", "reordered", "shuffled")
_SHAPES = {
    "tree": tuple(graphs.TREES),
    "graph": graphs.GRAPHS,
    "grid": grids.GRIDS,
    "intervals": graphs.INTERVALS,
    "text": tuple(texts.TEXTS),
    "mix": ("only-1", "only-2", "only-3", "only-4", "in-phases", "in-reverse-phases", "alternating"),
}


class Catalogue:
    """The styles that suit one description, for each part of a suite, the most wanted first."""

    def __init__(self, generator: Generator) -> None:
        root = generator.root
        self._constants = generator.constants
        tests = [node for node in root.nodes if isinstance(node, Loop) and node.is_tests]
        self._has_tests = bool(tests)
        counts = {name for loop in tests for name in names_in(loop.size)}
        cells = [cell for cell in root.cells if cell.key not in counts]
        self._sizes = [cell for cell in cells if cell.is_size or cell.is_extent or _has_length(cell)]
        self._numbers = [cell for cell in cells if not cell.pattern and not cell.is_size]
        self._singles = [cell for cell in self._numbers if all(loop.is_tests for loop in cell.loops)]
        found = {topic for pair in generator.pairs.values() for topic in pair.topics}
        found |= {"tree" for cell in cells if is_parent(cell)} | {"grid" for cell in cells if is_grid(cell)}
        found |= {"text" for cell in cells if cell.pattern and not cell.words and not _is_map(cell)}
        found |= {"mix" for node in root.walk() if isinstance(node, Choice) and node.loops}
        # Under a sum bound one huge test is the hardest. Without one, many full tests are, if they are affordable.
        is_summed = any(goal.share for loop in tests for goal in loop.goals)
        is_light = not is_summed and extreme_cost(root, most=True) <= _MOST_FULL_TESTS_BYTES
        self._large_tests = "many" if is_light else "one" if self._sizes else "hundreds"
        self._topics = [topic for topic in _SHAPES if topic in found]
        # The few large cases of a matrix of numbers are better spent on styles of values than on walls.
        has_map = any(
            is_grid(cell) and (_is_map(cell) or (not cell.pattern and cell.most - cell.least < 4)) for cell in cells
        )
        self._large_topics = [topic for topic in self._topics if topic != "grid" or has_map]
        self._edge_counts = [
            name
            for pair in generator.pairs.values()
            if "graph" in pair.topics
            for name in names_in(pair.first.loops[-1].size)
        ]
        self._vertex_counts = [name for pair in generator.pairs.values() for name in names_in(pair.first.highs[0])]
        for loop in (node for node in root.walk() if isinstance(node, Loop)):
            own = [cell for cell in root.cells if names_in(loop.size) == (cell.key,)]
            for cell in (cell for cell in own if not cell.rules and MOST_COUNT < cell.most < FAR):
                if loop.count({cell.key: cell.most}) > MOST_COUNT and not cell.bound_names:
                    message = f"`{cell.source.text}` is too large to generate: the limit on a count is {MOST_COUNT:,}"
                    raise DescriptionError(message, cell.source.line, cell.source.column)

    def quota(self, part: str) -> int:
        """Returns how many cases a part holds, if there are that many different ones."""
        if part == "edges":
            return 36 + len(list(self._beside_constants()))
        return {"tiny": 24, "random": 24, "large": 20}[part]

    def small(self, part: str) -> list[Style]:
        """Returns the styles of `tiny`, `edges` or `random`, with spares for those that repeat an earlier input."""
        styles = {"tiny": self._tiny, "edges": self._edges, "random": self._random}[part]()
        return list(islice(styles, 4 * self.quota(part)))

    def _style(self, name: str, reach: int | None, fields: dict[str, str] | None = None, **choices: str) -> Style:
        return Style(name, reach, _SMALL_ROOM, {"tests": "few"} | choices, fields or {})

    def _tiny(self) -> Iterator[Style]:
        yield self._style("least", 0, sizes="least", values="least", tests="one")
        if not self._sizes:
            count = sum(_fixed_count(cell) for cell in self._numbers)
            for ranks in _orders(min(count, 3)) if count > 1 else ():
                pins = tuple(max(0, self._numbers[0].least) + (2, 5, 9)[rank] for rank in ranks)
                yield replace(self._style("order-" + "".join(str(rank + 1) for rank in ranks), 2), pins=pins)
        for reach, values in zip(cycle((1, 2, 3, 3, 4, 4, 5, 6)), cycle(("tiny", "tiny", "modest", "tiny", "mixed"))):
            yield self._style("small", reach, values=values, tests="few" if reach > 1 else "one")

    def _edges(self) -> Iterator[Style]:
        yield from self._beside_constants()
        kinds = [self._size_edges(), self._field_edges(), *map(self._shapes, self._topics)]
        if self._numbers:
            kinds += [self._value_edges(_EDGE_VALUES[0::2]), self._value_edges(_EDGE_VALUES[1::2])]
        listed = [style for row in zip_longest(*kinds) for style in row if style]
        yield from cycle(listed or [self._style("mixed", 8)])

    def _beside_constants(self) -> Iterator[Style]:
        """Yields styles with single numbers at, below and above the solution's constants, the largest first."""
        cells, styles = self._singles[:6], []
        for step, constant in product((0, -1, 1), sorted(self._constants, reverse=True)):
            inside = [cell for cell in cells if cell.least < constant + (step if cell.scale == 1 else 0) < cell.most]
            pins = {cell.key: f"={constant * cell.scale}" for cell in inside}
            if len(inside) > 1 and step <= 0:
                # A mean or a total meets a threshold when all its parts do, and just misses it when one does not.
                first = inside[0]
                missed = {first.key: f"={constant * first.scale + step}"}
                styles.append(self._style(f"all-{'near' if step else 'at'}-{constant}"[:70], 8, pins | missed))
            for cell in inside:
                units = constant * cell.scale + step
                name = f"{_word(cell)}-is-{cell.value(units)}"[:70]
                # A threshold on one field often shows only while the others would pass.
                is_alone = not self._sizes and len(cells) > 1
                values = {0: "most", -1: "heavy"}.get(step, "mixed") if is_alone else "mixed"
                styles.append(self._style(name, 8, {cell.key: f"={units}"}, values=values))
        yield from styles[: 9 if self._sizes else _MOST_BESIDE_CONSTANTS]

    def _size_edges(self) -> Iterator[Style]:
        for values in ("most", "negative", "mixed", "zero") if self._sizes else ():
            yield self._style(f"least-size-{values}", 0, sizes="least", values=values)
        for cell in self._sizes[:6] if len(self._sizes) > 1 else ():
            yield self._style(f"{_word(cell)}-least", 7, {cell.key: "least"}, sizes="most")

    def _field_edges(self) -> Iterator[Style]:
        for end in ("least", "most", "related", "near-bounds", "zero") if len(self._numbers) > 1 else ():
            for cell in self._numbers[:8]:
                if not (cell.is_extent and end != "most"):
                    yield self._style(f"{_word(cell)}-{end}", 7, {cell.key: end})

    def _value_edges(self, styles: tuple[str, ...]) -> Iterator[Style]:
        for values, reach in zip(styles, cycle((6, 9, 14))):
            name = f"all-{values}" if values in ("most", "least", "equal", "negative", "zero") else f"values-{values}"
            yield self._style(name, reach, values=values, sizes="most" if reach < 9 else "any")

    def _shapes(self, topic: str) -> Iterator[Style]:
        for shape, reach in zip(_SHAPES[topic], cycle((8, 11, 7))):
            sizes = "any" if topic == "text" else "most"
            fields = self._graph_sizes(topic, shape)
            yield self._style(f"{topic}-{shape}", reach, fields, sizes=sizes, **{topic: shape})

    def _graph_sizes(self, topic: str, shape: str, large: bool = False) -> dict[str, str]:
        """Returns the sizes that let a graph have its shape: few edges for a path, few vertices for a dense one."""
        if topic != "graph":
            return {}
        if shape == "dense":
            return dict.fromkeys(self._vertex_counts if large else (), "root")
        sparse = shape in ("path", "cycle", "star", "tree")
        return dict.fromkeys(
            self._edge_counts if sparse or not large else (), "like-earlier" if sparse else "double-earlier"
        )

    def _random(self) -> Iterator[Style]:
        reaches = cycle((8, 10, 12, 16, 20, 30, 10, 50, 14, 100, 300, 1500))
        themes = cycle(("mixed", "modest", "uniform", "tiny", "pointed", "mixed", "repeats"))
        if not self._sizes:
            themes = cycle(("pointed", "uniform", "mixed", "pointed", "modest", "magnitudes"))
        for number, (reach, values) in enumerate(zip(reaches, themes, strict=False)):
            fields = dict.fromkeys(self._edge_counts, "double-earlier") if number % 3 == 1 else {}
            choices = {"values": values, "tests": "some" if reach < 20 else "few"}
            yield Style("random", reach, 40_000, choices, fields)

    def large(self) -> list[Style]:
        """Returns the styles at the bounds. Each has a shape for every topic at once, as there is room for few."""
        styles = []
        for number in range(len(_LARGE["values"])):
            choices = {topic: _LARGE[topic][number % len(_LARGE[topic])] for topic in (*self._large_topics, "values")}
            topic = next(iter(choices))
            name = f"{topic}-{choices[topic]}"
            if self._numbers and choices["values"] in ("most", "least"):
                name = f"{name}-all-{choices['values']}".removeprefix(f"values-{choices['values']}-")
            choices |= {
                "sizes": "most",
                "tests": self._large_tests,
                "labels": _LARGE_LABELS[number % len(_LARGE_LABELS)],
            }
            choices["labels"] = "kept" if choices.get("graph") == "fan" else choices["labels"]
            fields = self._graph_sizes("graph", choices["graph"], large=True) if "graph" in choices else {}
            styles.append(Style(name, None, MOST_BYTES, choices, fields))
        others = list(self._other_large())
        return [*styles[:3], *(style for both in zip_longest(others, styles[3:]) for style in both if style)]

    def _other_large(self) -> Iterator[Style]:
        if self._has_tests:
            yield Style("many-tiny-tests", 4, MOST_BYTES // 8, {"tests": "many"})
            yield Style("large-then-small", None, choices={"tests": "large-first", "sizes": "most"})
        for cell in self._sizes[:4] if len(self._sizes) > 1 else ():
            is_nested = not all(loop.is_tests for loop in cell.loops)
            fields = {other.key: "least" if is_nested else "tiny" for other in self._sizes} | {cell.key: "most"}
            yield Style(f"only-{_word(cell)}", None, choices={"tests": "one", "sizes": "most"}, fields=fields)
        if len(self._sizes) > 1:
            yield Style(
                "even-sizes", None, choices={"tests": "one", "sizes": "most"}, fields={self._sizes[0].key: "root"}
            )
        if self._has_tests:
            yield Style("most-tests", None, choices={"tests": "many", "sizes": "most"})
            yield Style("small-then-large", None, choices={"tests": "large-last", "sizes": "most"})
        if self._sizes:
            yield Style("one-below", None, choices={"tests": "one", "sizes": "near-most"})

    def named(self, name: str) -> Style:
        """Returns the style that a case of this name has, such as `tree-path` or `tree-path-max`."""
        styles = [style for part in ("tiny", "edges", "random") for style in self.small(part)]
        styles += [replace(style, name=f"{style.name}-max") for style in self.large()]
        for style in styles:
            if style.name == name:
                return style
        known = ", ".join(dict.fromkeys(style.name for style in styles))
        raise DescriptionError(f"this description has no style {name}; it has {known}")


def _has_length(cell: Cell) -> bool:
    return cell.pattern is not None and not cell.words and cell.lows[0] != cell.highs[0]


def _is_map(cell: Cell) -> bool:
    """Whether a field is the rows of a grid with few kinds of cell, rather than words of one length."""
    letters = getattr(getattr(cell.pattern, "item", None), "letters", "")
    return is_grid(cell) and 0 < len(letters) <= 6


def _word(cell: Cell) -> str:
    return "count" if cell.key.startswith("#") else cell.key.replace("''", "")[:30]


def _fixed_count(cell: Cell) -> int:
    return 1 if all(loop.is_tests for loop in cell.loops) else 3


def _orders(count: int) -> Iterator[tuple[int, ...]]:
    """Yields every way in which that many numbers can compare, ties included."""
    return (ranks for ranks in product(range(count), repeat=count) if set(ranks) == set(range(max(ranks) + 1)))
