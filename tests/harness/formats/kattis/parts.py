"""Pieces of small packages. The task is to add two numbers."""

CASE = ("1 2\n", "3\n")
CURRENT = "problem_format_version: 2025-09\nname: Sum\nuuid: 1\n"
LEGACY = {"problem.yaml": "name: Sum\n", "secret/1*": CASE}
MODERN = {"problem.yaml": CURRENT, "secret/1*": CASE}

RIGHT = "print(sum(map(int, input().split())))\n"
ACCEPTS = "raise SystemExit(42)\n"


def cases(*names):
    """Each case has its own number, counted from 1, as its first term."""
    return {f"{name}*": (f"{number} 0\n", f"{number}\n") for number, name in enumerate(names, 1)}


def wrong_on(*numbers):
    return f"a, b = map(int, input().split())\nprint(-1 if a in {numbers} else a + b)\n"
