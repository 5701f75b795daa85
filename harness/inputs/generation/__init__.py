"""Test data from an input description: random and styled inputs, mutations, enumeration and the default suite."""

from harness.inputs.description import Description
from harness.inputs.generation.generator import generator_for


def random_input(description: Description, seed: int, size: float) -> str:
    """Returns a legal input. `size` runs from 0, tiny, to 1, the bounds."""
    return generator_for(description).random(seed, size)


def random_cases(description: Description, seed: int, size: float, count: int) -> list[str]:
    """Returns that many legal inputs, each of one test where the description allows that."""
    generator = generator_for(description)
    return [generator.random(f"{seed}/{number}", size, one_test=True) for number in range(count)]
