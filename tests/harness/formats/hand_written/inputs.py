"""Making inputs: generators for the test data, then the tools with which `harness fuzz` searches and shrinks.

Take all randomness from the seed, so that the same seed gives the same data.
"""

from collections.abc import Iterator
from random import Random

from rules import Params, parse, unparse


def mixed(seed: int, params: Params, days: int = 0, top: int = 0) -> str:
    """A family's `args` arrive as keywords. Without them, this one goes to the bounds."""
    top = top or params["max_profit"]
    return unparse(draw(Random(seed), days or params["max_days"], -top, top))


def best_at_an_end(seed: int, params: Params, first: bool) -> str:
    random = Random(seed)
    profits = draw(random, 3, 10, 20) + draw(random, 6, -9, -1)
    return unparse(profits if first else profits[::-1])


def only_losses(seed: int, params: Params, days: int) -> str:
    return unparse(draw(Random(seed), days, -50, -1))


def worst_day(seed: int, params: Params) -> str:
    return unparse([-params["max_profit"]])


def all_gains(seed: int, params: Params) -> str:
    return unparse([params["max_profit"]] * params["max_days"])


def random_cases(seed: int, size: float, count: int, params: Params) -> list[str]:
    """`size` runs from 0 to 1. Each batch leans one way, since evenly mixed inputs seldom meet a corner."""
    random = Random(seed)
    most_days = min(params["max_days"], 4 + round(1000 * size**3))
    top = min(params["max_profit"], random.choice([3, 100, params["max_profit"]]))
    low, high = random.choice([(-top, top), (-top, top), (-top, -1), (0, top)])
    return [unparse(draw(random, random.randint(1, most_days), low, high)) for _ in range(count)]


def mutate(text: str, seed: int, params: Params) -> str:
    random, profits = Random(seed), parse(text)
    day = random.randrange(len(profits))
    profits[day] = random.choice([0, -profits[day], params["max_profit"], -params["max_profit"]])
    return unparse(profits)


def reduce(text: str, params: Params) -> Iterator[str]:
    """Smaller inputs, the biggest cuts first. The harness keeps one that still fails, and asks again."""
    profits = parse(text)
    for pieces in (2, 4, 8, 32):
        length = max(1, len(profits) // pieces)
        for start in range(0, len(profits), length):
            if rest := profits[:start] + profits[start + length :]:
                yield unparse(rest)
    for day, profit in enumerate(profits if len(profits) <= 32 else []):
        for smaller in (0, int(profit / 1000), int(profit / 2)):
            if smaller != profit:
                yield unparse([*profits[:day], smaller, *profits[day + 1 :]])


def draw(random: Random, days: int, low: int, high: int) -> list[int]:
    return [random.randint(low, high) for _ in range(days)]
