from collections import Counter
from itertools import permutations

import pytest

from generators.dice import Dice


def test_a_seed_gives_the_same_draws_on_every_python():
    dice = Dice(7)
    draws = dice.between(1, 10**6), dice.pick("abcdef"), dice.sample(range(50), 3), dice.shuffled("xyz")
    assert draws == (712438, "f", [47, 15, 40], ["y", "x", "z"])


def test_a_seed_and_its_negative_differ():
    assert Dice(5).between(0, 10**9) != Dice(-5).between(0, 10**9)


def test_every_outcome_is_about_as_likely():
    dice = Dice(0)
    for draw, outcomes in [
        (lambda: dice.between(-1, 1), {-1, 0, 1}),
        (lambda: dice.pick("ab"), {"a", "b"}),
        (lambda: dice.chance(0.5), {False, True}),
        (lambda: tuple(dice.shuffled("abc")), set(permutations("abc"))),
    ]:
        counts = Counter(draw() for _ in range(3000))
        assert set(counts) == outcomes
        assert max(counts.values()) < 1.25 * min(counts.values())


def test_impossible_draws_are_refused():
    with pytest.raises(ValueError, match="no number from 2 to 1"):
        Dice(0).between(2, 1)
    with pytest.raises(ValueError, match="nothing to pick"):
        Dice(0).pick([])
    with pytest.raises(ValueError, match="cannot take 3 of 2"):
        Dice(0).sample("ab", 3)
