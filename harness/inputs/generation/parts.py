"""The cases of each part of the default suite, and how the large ones share the suite's bytes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from harness.inputs.generation.catalogue import Catalogue
from harness.inputs.generation.enumeration import whole_space
from harness.inputs.generation.generator import Generator
from harness.inputs.generation.sizes import extreme_cost
from harness.inputs.generation.style import MOST_BYTES, Style

Named = tuple[str, str]
"""A style's name, and an input in it."""
Filter = Callable[[Sequence[str]], list[bool]]
"""Says which inputs pass the problem's other validators."""

LARGE_BYTES = 23_000_000
"""About what the large inputs of one suite take together. Lines and short numbers count extra, for their time."""

_MOST_WHOLE = 120
_LIGHT_BYTES = 100_000
_LEAST_OTHERS = 7
_BYTES_A_STEP = 3


def small_cases(generator: Generator, part: str, seed: object, passes: Filter) -> list[Named]:
    """Returns different inputs for `tiny`, `edges` or `random`, with some to spare. A tiny space is listed whole."""
    catalogue = Catalogue(generator)
    generator.require_possible()
    if part == "tiny" and (whole := whole_space(generator, _MOST_WHOLE)):
        return [("every", text) for text, is_legal in zip(whole, passes(whole), strict=True) if is_legal]
    styles, wanted = catalogue.small(part), catalogue.quota(part) * 5 // 4
    wanted = max(3, min(wanted, LARGE_BYTES // 8 // max(1, generator.least_bytes)))
    found: dict[str, str] = {}
    waiting, tries, failures = list(enumerate(styles)), 40 * wanted, 0
    while waiting and len(found) < wanted and tries > 0 and failures < 3 * wanted:
        batch, waiting = waiting[: wanted - len(found) + 4], waiting[wanted - len(found) + 4 :]
        drawn = [(style, generator.styled(style, f"{seed}/{number}/{tries}")) for number, style in batch]
        made = [(place, text) for place, (_, text) in zip(batch, drawn, strict=True) if text is not None]
        tries, failures = tries - len(batch), failures + len(batch) - len(made)
        for (place, text), is_legal in zip(made, passes([text for _, text in made]), strict=True):
            if is_legal:
                found.setdefault(text, place[1].name)
            else:
                waiting.append(place)
    return [(name, text) for text, name in found.items()]


def large_case(generator: Generator, style: Style, seed: object, passes: Filter) -> tuple[str | None, int]:
    """Returns an input in the style, or None if none passes, and the steps that the last drawing took."""
    for attempt in range(4):
        text, steps = generator.styled_with_steps(style, f"{seed}/{attempt}")
        if text is None or passes([text])[0]:
            return text, steps
    return None, steps


def is_heavy(generator: Generator) -> bool:
    """Whether its largest inputs need a share of `LARGE_BYTES`."""
    return extreme_cost(generator.root, most=True) > _LIGHT_BYTES


def first_large(generator: Generator, budget: int) -> Style:
    """Returns the style of the first large case. Its size tells how many more there is room for."""
    style = Catalogue(generator).large()[0]
    return replace(style, name=f"{style.name}-max", room=min(MOST_BYTES, max(budget, MOST_BYTES // 2) * 3 // 2))


def other_large(generator: Generator, budget: int, first: str, steps: int) -> list[Style]:
    """Returns the other large styles: at the bounds (`-max`) while the budget lasts, and then smaller (`-large`).

    `first` is the first large input, which took `steps`. Inputs that are slow to draw get less room.
    """
    catalogue = Catalogue(generator)
    styles = catalogue.large()[1 : catalogue.quota("large") + 4]
    size = max(1, len(first), 5 * first.count(" ")) + 12 * first.count("\n")
    weight = max(size, _BYTES_A_STEP * steps)
    left = max(budget - weight, budget // 3)
    if weight * len(styles) <= left:
        return [
            replace(style, name=f"{style.name}-max", room=min(style.room, left // 6 * size // weight))
            for style in styles
        ]
    at_bounds = max(left * 3 // 4 // weight, weight <= left)
    left = max(left - at_bounds * weight, left // 4)
    if not generator.description.wheres and weight <= LARGE_BYTES * 3 // 4:
        # The second style has the greatest values, which at full size is where sums overflow.
        at_bounds = max(at_bounds, 1)
    others = min(max(_LEAST_OTHERS, 6 * left // weight), left // max(1, generator.least_bytes))
    return [
        replace(style, name=f"{style.name}-max", room=min(style.room, 2 * size))
        if number < at_bounds
        else replace(style, name=f"{style.name}-large", room=min(style.room, left // others * size // weight))
        for number, style in enumerate(styles[: at_bounds + others])
    ]
