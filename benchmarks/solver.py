"""The fast maze solver against a textbook C++ search at -O2, in CPU time, on mazes at every bound.

Neither side's time includes starting or reading. The C++ fills its table of doors as it reads, whereas the fast solver
is timed making its bit sets. Each maze counts with its best of a few rounds, and the two must agree on every answer.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from benchmarks.solver_mazes import HARDER, MIX, Builder
from generators.dice import Dice
from reference.maze import fast
from reference.maze.case import Maze, format_mazes

MAZES_A_KIND = 12
ROUNDS = 3


class Timing(NamedTuple):
    """Mean seconds a maze."""

    cpp: float
    python: float


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        baseline = Path(folder) / "baseline"
        subprocess.run(["g++", "-O2", "-o", baseline, Path(__file__).with_name("solver_baseline.cpp")], check=True)
        timings = {name: measure(name, make, baseline) for name, make in (MIX | HARDER).items()}
    rows = [row(name, [timing], target=1) for name, timing in timings.items()]
    rows.append(row("**mix of the first four**", [timings[name] for name in MIX], target=3))
    rows.append(row("**mix of all kinds**", list(timings.values()), target=3))
    print(tabulate(rows, ["Kind", "C++ ms", "Fast solver ms", "Times C++", "Target", "Met"], "github", floatfmt=".2f"))


def measure(name: str, make: Callable[[Builder], Maze], baseline: Path) -> Timing:
    mazes = [make(Builder(Dice(f"{name} {number}"))) for number in range(MAZES_A_KIND)]
    cpp, python = [], []
    for _ in range(ROUNDS):
        done = subprocess.run([baseline], input=format_mazes(mazes), capture_output=True, text=True, check=True)
        answers, seconds = zip(*(line.split() for line in done.stdout.splitlines()), strict=True)
        cpp.append(list(map(float, seconds)))
        python.append([time_fast_solver(maze, int(answer)) for maze, answer in zip(mazes, answers, strict=True)])
    return Timing(*(sum(map(min, *rounds)) / len(mazes) for rounds in (cpp, python)))


def time_fast_solver(maze: Maze, expected: int) -> float:
    before = time.process_time()
    answer = fast.least_time(maze)
    seconds = time.process_time() - before
    if (-1 if answer is None else answer) != expected:
        raise SystemExit(f"the fast solver says {answer} and C++ says {expected} for\n{format_mazes([maze])}")
    return seconds


def row(name: str, timings: list[Timing], target: int) -> tuple[str, float, float, float, int, str]:
    cpp, python = (1000 * sum(column) / len(timings) for column in zip(*timings, strict=True))
    return name, cpp, python, cpp / python, target, "yes" if cpp / python >= target else "no"


if __name__ == "__main__":
    main()
