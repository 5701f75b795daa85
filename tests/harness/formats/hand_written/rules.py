"""What is true of the problem: which inputs are legal, and what their answers are."""

import re
from itertools import accumulate

Params = dict[str, int]


def parse(text: str) -> list[int]:
    return [int(word) for word in text.split()[1:]]


def unparse(profits: list[int]) -> str:
    return f"{len(profits)}\n{' '.join(map(str, profits))}\n"


def validate(text: str, params: Params) -> None:
    """Be strict, down to the blanks: some contestant's program will rely on each detail of the statement."""
    lines = text.split("\n")
    if len(lines) != 3 or lines[2]:
        raise ValueError("the input must be two lines, each ending in a line break")
    days = whole_number(lines[0], "line 1: N", 1, params["max_days"])
    words = lines[1].split(" ")
    if len(words) != days:
        raise ValueError(f"line 2: N is {days}, but single spaces divide the line into {len(words)}")
    for word in words:
        whole_number(word, "line 2: a profit", -params["max_profit"], params["max_profit"])


def whole_number(word: str, name: str, low: int, high: int) -> int:
    if not re.fullmatch(r"0|-?[1-9][0-9]{0,18}", word) or not low <= int(word) <= high:
        raise ValueError(f"{name} is {word[:20]!r}, but must be a whole number from {low} to {high}")
    return int(word)


def solve(text: str, params: Params) -> str:
    """The specification: it tries every stretch, and is too plain to be wrong."""
    profits = parse(text)
    return f"{max(max(accumulate(profits[start:])) for start in range(len(profits)))}\n"


def fast_solve(text: str, params: Params) -> str:
    """A stretch is the difference of two running totals, so pair each total with the lowest before it."""
    totals = [0, *accumulate(parse(text))]
    lowest = list(accumulate(totals, min))
    return f"{max(totals[day] - lowest[day - 1] for day in range(1, len(totals)))}\n"


def effort(text: str, params: Params) -> int:
    """About how many steps `solve` takes."""
    return int(text.partition("\n")[0]) ** 2 // 2


def bounds(text: str, params: Params) -> dict[str, bool]:
    """The statement's extremes. `harness strength` lists those that no case reaches."""
    profits = parse(text)
    return {
        "N = 1": len(profits) == 1,
        f"N = {params['max_days']}": len(profits) == params["max_days"],
        f"a profit of {params['max_profit']}": params["max_profit"] in profits,
        f"a profit of {-params['max_profit']}": -params["max_profit"] in profits,
    }
