"""Legal inputs for a description, in any style."""

from collections import Counter
from dataclasses import replace
from functools import cached_property, lru_cache

from harness.inputs.description import Description, DescriptionError, Pass, allows, write
from harness.inputs.description.syntax import Source
from harness.inputs.generation.dice import Dice
from harness.inputs.generation.drawing import Drawing, OutOfSteps
from harness.inputs.generation.numbers import Context
from harness.inputs.generation.pairs import pairs_of
from harness.inputs.generation.plan import Stuck
from harness.inputs.generation.planning import plan_of
from harness.inputs.generation.sizes import extreme_cost
from harness.inputs.generation.style import MOST_BYTES, Style

MOST_LEAST_BYTES = 60_000_000
"""A description whose least input would take more is refused."""

_SEARCH_STEPS = 1_500_000


class Generator:
    """Draws inputs for one description. `constants` and `words` are those of the right solution's source."""

    def __init__(self, description: Description, constants: tuple[int, ...] = (), words: tuple[str, ...] = ()) -> None:
        self.description, self.constants, self.words = description, constants, words
        self.root = plan_of(description)
        self.pairs = pairs_of(self.root)
        self.least_bytes = extreme_cost(self.root, most=False)
        if self.least_bytes > MOST_LEAST_BYTES:
            raise self._too_large()

    def styled(self, style: Style, seed: object) -> str | None:
        """Returns an input in the style, or None if a few attempts find none. Raises if there is none at all."""
        return self.styled_with_steps(style, seed)[0]

    def styled_with_steps(self, style: Style, seed: object) -> tuple[str | None, int]:
        """Returns what `styled` does, and the steps that it took, which stand for its time on any machine."""
        self.require_possible()
        dice, spent = Dice(f"{seed}/{style.name}"), 0
        room = style.room if style.reach is None else min(style.room, 3000 * (style.reach + 1) ** 2)
        for attempt in range(3):
            steps = 60_000 + 20 * self.least_bytes + 3 * (room if "tests" not in style.choices else style.room)
            text, used = self._attempt(style, dice, steps >> attempt, Counter())
            spent += used
            if text is not None:
                return text, spent
            style = replace(style, room=style.room // 8 + 100)
        return None, spent

    def random(self, seed: object, size: float, one_test: bool = False) -> str:
        """Returns an input in a random style. `size` runs from 0, tiny, to 1, where the bounds can be reached."""
        dice = Dice(seed)
        size = min(max(size, 0.0), 1.0)
        bits = int(size * self._size_bits)
        reach = None if size > 0.95 else dice.between(2, 4) + dice.between(1 << bits >> 1, 1 << bits) - 1
        choices = {"sizes": dice.pick(("any", "any", "most")) if size > 0.3 else "any"}
        if size < 0.3 and dice.chance(0.6 - size):
            choices["values"] = "tiny"
        if one_test:
            choices["tests"] = "one"
        room = MOST_BYTES if reach is None else min(MOST_BYTES, 2000 + 200 * reach)
        return self.styled(Style("random", reach, room, choices), seed) or self.example

    @cached_property
    def _size_bits(self) -> int:
        sizes = [cell.most - cell.least for cell in self.root.cells if cell.is_size or cell.pattern]
        return min(20, max(sizes, default=0).bit_length())

    def require_possible(self) -> None:
        """Raises `DescriptionError` unless some legal input can be made."""
        _ = self.example

    @cached_property
    def example(self) -> str:
        """A small legal input. Raises `DescriptionError`, with the condition that failed most, if none is found."""
        dice, failures = Dice("example"), Counter[Source]()
        for attempt in range(40):
            reach = None if attempt % 10 == 9 else 2 << attempt % 10
            style = Style("example", reach, 100_000 if reach is None else 200 * reach)
            steps = _SEARCH_STEPS // 40 + (20 * self.least_bytes if attempt < 3 else 0)
            if (text := self._attempt(style, dice, steps, failures)[0]) is not None:
                return text
        if not failures:
            raise self._too_large()
        source = max(failures, key=failures.__getitem__)
        raise DescriptionError(
            f"found no input that meets `{source.text}`: either there is none, or it is too large or too rare to "
            "generate. Loosen it, or check it with a `validate` tool and give the cases a generator",
            source.line,
            source.column,
        )

    def _attempt(self, style: Style, dice: Dice, steps: int, failures: Counter[Source]) -> tuple[str | None, int]:
        """Returns an input or None, and the steps used."""
        drawing = Drawing(self.root, self.pairs, style, Context(dice, self.constants, self.words), steps)
        try:
            text = self.legal_text(drawing.draw())
        except (Stuck, OutOfSteps):
            text = None
        failures.update(drawing.failures)
        return text, steps - drawing.steps

    def legal_text(self, values: Pass) -> str | None:
        """Returns the input that holds these values, if the description's own reader accepts it."""
        text = write(self.description, values)
        return text if allows(self.description, text) else None

    def _too_large(self) -> DescriptionError:
        sizes = [cell for cell in self.root.cells if cell.is_size or cell.pattern]
        source = max(sizes or self.root.nodes, key=lambda node: getattr(node, "least", 0)).source
        message = f"`{source.text}` makes every input too large to generate: the limit is {MOST_LEAST_BYTES:,} bytes"
        return DescriptionError(message, source.line, source.column)


@lru_cache(maxsize=64)
def generator_for(description: Description, constants: tuple[int, ...] = (), words: tuple[str, ...] = ()) -> Generator:
    return Generator(description, constants, words)
