"""The style of one input, and the choices that it leaves to chance."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from harness.inputs.generation.dice import Dice
from harness.inputs.generation.graphs import GRAPHS, INTERVALS, LABELS, TREES
from harness.inputs.generation.grids import GRIDS
from harness.inputs.generation.numbers import COLUMNS, NUMBERS
from harness.inputs.generation.plan import Cell
from harness.inputs.generation.texts import TEXTS

MOST_BYTES = 12_000_000
"""About the most that one input takes, even where its bounds allow more."""

MIXES = ("even", "even", "even", "uneven", "one-kind", "in-phases", "in-reverse-phases", "alternating")

_BY_CHANCE = {
    "sizes": ("any",),
    "tests": ("one", "few", "few"),
    "values": ("mixed", "mixed", "mixed", "tiny", "tiny", "modest"),
    "tree": (*TREES, "random", "random"),
    "graph": (*GRAPHS, "random", "random", "random"),
    "labels": (*LABELS, "shuffled", "shuffled"),
    "intervals": (*INTERVALS, *["random"] * 8),
    "pairs": ("graph", "graph", "intervals", "apart", "apart"),
    "text": (*TEXTS, "random", "random", *["few-letters", "related"] * 4),
    "grid": (*GRIDS, "random", "cluttered", "cluttered", "sparse"),
    "mix": MIXES,
}
_ONE = (*NUMBERS, *["uniform", "related", "related", "constants", "magnitudes", "modest"] * 2)
_MANY = (*NUMBERS, *COLUMNS, *["uniform", "uniform", "repeats", "few", "small", "modest", "related"] * 2)
_TINY_ONE = ("small", "small", "modest", "modest", "related", "related", "zero")
_TINY_MANY = ("small", "small", "small", "modest", "modest", "repeats", "repeats", "permutation", "small-negative")
_INDEXES = (*["uniform"] * 12, "least", "most", "extremes", "near-bounds", "few", "rising", "falling", "related")


@dataclass(frozen=True)
class Style:
    """How to draw one input.

    `choices` are by topic, such as `tree: path`, and `fields` by a field's name. The rest is drawn for each test.
    """

    name: str
    reach: int | None = None
    """How far above its least a size may be."""
    room: int = MOST_BYTES
    choices: Mapping[str, str] = field(default_factory=dict)
    fields: Mapping[str, str] = field(default_factory=dict)
    pins: tuple[int, ...] = ()
    """Values for the first numbers of each test that are no sizes."""


class Chooser:
    """The choices for the test being drawn."""

    def __init__(self, style: Style, dice: Dice) -> None:
        self.style, self._dice = style, dice
        self._chosen: dict[object, str] = {}
        self._pins = iter(style.pins)

    def start_test(self) -> None:
        self._chosen.clear()
        self._pins = iter(self.style.pins)

    def pin(self, cell: Cell) -> int | None:
        """Returns the value, in the field's units, that the style sets for its next item."""
        if (named := self.style.fields.get(cell.key, "")).startswith("="):
            return int(named[1:])
        pin = None if cell.is_size or cell.is_extent else next(self._pins, None)
        return None if pin is None else pin * cell.scale

    def topic(self, topic: str, owner: object = None) -> str:
        """Returns the choice for a topic. Where chance makes it, it is made anew for each owner."""
        if (chosen := self.style.choices.get(topic) or self._chosen.get((topic, owner))) is None:
            chosen = self._chosen[topic, owner] = self._dice.pick(_BY_CHANCE[topic])
        return chosen

    def values(self, cell: Cell, many: bool, is_index: bool = False) -> str:
        """Returns a field's style of numbers: a key of `NUMBERS`, or of `COLUMNS` too if there are many."""
        if (chosen := self._chosen.get((cell, many))) is None:
            chosen = self._chosen[cell, many] = self._values(cell, many, is_index)
        return chosen

    def _values(self, cell: Cell, many: bool, is_index: bool) -> str:
        dice, wanted = self._dice, self.style.fields.get(cell.key) or self.topic("values")
        is_named = cell.key in self.style.fields or wanted in ("least", "most")
        if is_index and not is_named:
            chosen = dice.pick(_INDEXES if many else (*_INDEXES[8:16], "middle"))
        elif wanted == "tiny":
            chosen = dice.pick(_TINY_MANY if many else _TINY_ONE)
        elif wanted == "pointed":
            chosen = dice.pick(
                ("constants", "constants", "multiples", "multiples", "related", "near-bounds", "uniform")
            )
        elif wanted == "modest" and not many and cell.key not in self.style.fields:
            chosen = dice.pick(("modest", "hundreds", "related"))
        else:
            chosen = wanted
        if chosen in NUMBERS or (many and chosen in COLUMNS):
            return chosen
        return dice.pick(_MANY if many else _ONE)

    def anything(self) -> str:
        """Returns a style for a field whose own style has led nowhere."""
        return self._dice.pick(
            ("uniform", "uniform", "uniform", "magnitudes", "modest", "small", "related", "least", "most")
        )
