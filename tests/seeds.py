"""Marks for a test that repeats on many seeds, or on a problem's variants."""

import pytest

MORE = [pytest.mark.verify, pytest.mark.more_seeds]


def seeds(count):
    """Seed 0, and the rest of `count` seeds for `make verify` alone."""
    return [0, *(pytest.param(seed, marks=MORE) for seed in range(1, count))]
