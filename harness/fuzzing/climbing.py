"""Climbing towards the shape of input that scores highest at a small size, whichever way the problem makes inputs."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from harness.inputs.description import DescriptionError
from harness.inputs.packing import cases_a_file
from harness.inputs.streams import derive_seed, draw_input, filter_of, is_derived
from harness.judging.tools import Tools
from harness.model.problem import Family
from harness.model.roles import Role

if TYPE_CHECKING:
    from harness.inputs.generation.shapes import Shape, Shapes

FULL_ROOM = 12_000_000
"""The room, in bytes, that stands for the problem's bounds."""

_RANDOM_SHAPES = 12
_MOST_TESTS_JOINED = 100_000
_KEPT = 4


class Scalable(ABC):
    """A kind of input that can be made at several sizes."""

    origin: str

    @abstractmethod
    def text(self, room: int) -> str | None:
        """Returns a legal input of about `room` bytes, as far as it can be steered, or None."""

    @abstractmethod
    def varied(self, seed: int) -> "Scalable":
        """Returns one like it."""

    @property
    def grows_by_value(self) -> bool:
        """Whether more room makes its numbers larger, and not its text longer."""
        return False

    @property
    def shows_late(self) -> bool:
        """Whether it is built to be costly, but may look cheap at a small size."""
        return False


@dataclass(frozen=True)
class _Described(Scalable):
    tools: Tools
    shapes: "Shapes"
    shape: "Shape"

    @property
    def origin(self) -> str:  # type: ignore[override]
        return f"a large input in the style {self.shape.name}"

    @property
    def grows_by_value(self) -> bool:
        return bool(self.shapes.magnitudes)

    @property
    def shows_late(self) -> bool:
        return bool(self.shape.network)

    def text(self, room: int) -> str | None:
        text = self.shapes.draw(self.shape, room)
        return None if text is None or filter_of(self.tools).rejection(text) else text

    def varied(self, seed: int) -> Scalable:
        from harness.inputs.generation.dice import Dice  # As in `described_shapes`.

        dice, shape = Dice(seed), self.shape
        for _ in range(dice.pick((1, 1, 2, 3))):
            shape = self.shapes.varied(shape, dice)
        return replace(self, shape=shape)


@dataclass(frozen=True)
class _Random(Scalable):
    """One seed of a hand-written `random_cases`, and then some steps of `mutate`."""

    tools: Tools
    seed: int
    mutations: tuple[int, ...] = ()
    origin = "a large random input"

    def text(self, room: int) -> str | None:
        cases = self.tools.random_cases(self.seed, min(1.0, math.log(room / 16) / math.log(FULL_ROOM / 16)), 1)
        for seed in self.mutations:
            cases = [self.tools.mutate(case, seed) for case in cases]
        if not cases or self.tools.rejection(cases[0]):
            return None
        most = cases_a_file(self.tools.rules)
        # With no stated limit on the cases in a file, any program could be made to run out of time.
        copies = min(most, room // (len(cases[0]) + 1)) if room >= FULL_ROOM and most <= _MOST_TESTS_JOINED else 1
        while copies > 1 and self.tools.rejection(self.tools.join(cases[:1] * copies)):
            copies //= 2
        return self.tools.join(cases[:1] * copies) if copies > 1 else cases[0]

    def varied(self, seed: int) -> Scalable:
        if self.tools.has(Role.MUTATE) and seed % 2:
            return replace(self, mutations=(*self.mutations, seed))
        return _Random(self.tools, seed)


@dataclass(frozen=True)
class _FromFamily(Scalable):
    """A family's arguments fix its size, so only its seed varies."""

    tools: Tools
    family: Family
    seed: int

    @property
    def origin(self) -> str:  # type: ignore[override]
        return f"the input of family {self.family.name} for seed {self.seed}"

    def text(self, room: int) -> str | None:
        text = draw_input(self.tools, self.family, self.seed, fresh=False)
        return None if text is None or self.tools.rejection(text) else text

    def varied(self, seed: int) -> Scalable:
        return replace(self, seed=seed)


def described_shapes(tools: Tools, seed: int) -> list[Scalable]:
    """Returns the shapes to start from that the input description gives."""
    # A problem with no description need not pay for importing the generator.
    from harness.inputs.generation.generator import generator_for
    from harness.inputs.generation.shapes import Shapes

    if tools.rules.description:
        with suppress(DescriptionError):
            shapes = Shapes(generator_for(tools.rules.description))
            return [_Described(tools, shapes, shape) for shape in shapes.first(seed)]
    return []


def random_shapes(tools: Tools, seed: int) -> list[Scalable]:
    """Returns the shapes to start from that a hand-written `random_cases` gives."""
    if not tools.has(Role.RANDOM_CASES) or is_derived(tools.rules, Role.RANDOM_CASES):
        return []
    return [_Random(tools, derive_seed(seed, number)) for number in range(_RANDOM_SHAPES)]


def family_shapes(tools: Tools, families: Sequence[Family], seed: int) -> list[Scalable]:
    return [_FromFamily(tools, family, derive_seed(seed, family.name)) for family in families]


def climb(
    starts: Sequence[Scalable],
    score: Callable[[str], float],
    room: int,
    steps: int,
    seed: int,
    is_over: Callable[[], bool],
) -> list[Scalable]:
    """Scores the starts and then `steps` variations of the leaders. Returns the best, the best start, and the rest.

    An infinite score cannot be bettered, so it ends the climb.
    """
    leaders: list[tuple[float, Scalable]] = []
    best_start: list[Scalable] = []
    seen: set[int] = set()

    def candidates() -> Iterator[Scalable]:
        yield from starts
        best_start.extend(shape for _, shape in leaders[:1])
        for step in range(steps):
            choice = derive_seed(seed, "climb", step)
            # Half of the steps go on from the best, and some start afresh, so that a flat stretch is crossed.
            pools = (leaders[:1], leaders[:1], leaders, [(0.0, start) for start in starts])
            if pool := pools[step % len(pools)]:
                yield pool[choice % len(pool)][1].varied(choice // len(pool))

    for shape in candidates():
        if is_over() or (leaders and leaders[0][0] == math.inf):
            break
        if (text := shape.text(room)) is not None and hash(text) not in seen:
            seen.add(hash(text))
            leaders = sorted([(score(text), shape), *leaders], key=lambda leader: -leader[0])[:_KEPT]
    ranked = [shape for _, shape in leaders]
    # A variation may win only because the room is small, as fewer rows that are longer do.
    return list({id(shape): shape for shape in (*ranked[:1], *best_start, *ranked[1:])}.values())
