"""Test data from an input description: random and styled inputs, mutations, enumeration and the default suite.

Each function here raises `DescriptionError` if no input can be made.
"""

from typing import TYPE_CHECKING

from harness.inputs.description import Description
from harness.inputs.generation.catalogue import Catalogue
from harness.inputs.generation.enumeration import inputs_between, listing
from harness.inputs.generation.generator import generator_for
from harness.inputs.generation.mutation import mutated
from harness.inputs.splitting import has_separable_tests
from harness.model.roles import Space

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_STRATEGY_SIZES = (0.0, 0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4)


def random_input(description: Description, seed: int, size: float) -> str:
    """Returns a legal input. `size` runs from 0, tiny, to 1, the bounds."""
    return generator_for(description).random(seed, size)


def random_cases(description: Description, seed: int, size: float, count: int) -> list[str]:
    """Returns that many legal inputs, each of one test where the tests can be taken alone."""
    generator, one_test = generator_for(description), has_separable_tests(description)
    return [generator.random(f"{seed}/{number}", size, one_test) for number in range(count)]


def styled_input(description: Description, style: str, seed: int) -> str | None:
    """Returns an input in the style that a case's name gives, such as `tree-path-max`, or None if none is found."""
    generator = generator_for(description)
    return generator.styled(Catalogue(generator).named(style), seed)


def mutate(description: Description, text: str, seed: int) -> str:
    """Returns a legal input near the given one."""
    return mutated(generator_for(description), text, seed)


def space(description: Description) -> Space:
    """Returns how many inputs `enumerate_inputs` lists, what they are, and whether they are all the legal ones."""
    found = listing(generator_for(description))
    return {"count": found.count, "noun": found.noun, "whole": found.whole}


def enumerate_inputs(description: Description, start: int, stop: int) -> list[str]:
    """Returns a slice of the inputs that `space` counts. The smallest come first."""
    return inputs_between(generator_for(description), start, stop)


def strategy(description: Description) -> "SearchStrategy[str]":
    """Returns a Hypothesis strategy of legal inputs, which shrinks towards the smallest."""
    from hypothesis import strategies  # Slow to import.

    generator = generator_for(description)
    seeds, sizes = strategies.integers(0, 2**32), strategies.sampled_from(_STRATEGY_SIZES)
    drawn = strategies.builds(lambda size, seed: random_cases(description, seed, size, 1)[0], sizes, seeds)
    return strategies.sampled_from(listing(generator, 600).listed) | drawn
