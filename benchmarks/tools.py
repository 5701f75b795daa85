"""The maze's own functions as a user's tools, which run confined, beside the same functions built in.

Times are by the clock, on one worker. Each row is the median over its seeds, and the two problems take turns.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from tabulate import tabulate

from harness.formats.load import load_problem
from harness.fuzzing.plan import random_plan
from harness.fuzzing.search import Search
from harness.fuzzing.shrink import Shrinker
from harness.fuzzing.target import Target
from harness.intake.read import read_program
from harness.support.clock import Clock
from harness.work.machine import Machine

ROOT = Path(__file__).parent.parent
RIGHT, WRONG = (ROOT / "cases/maze/solutions" / name for name in ("accepted/search.c", "wrong_answer/nearest_key.c"))
SEARCH_SECONDS = 5


def search_of(problem: str, source: Path, seed: int) -> Search:
    loaded, target = load_problem(problem), Target("", read_program(source)[0])
    return Search(
        loaded.rules, (target,), 0, plan=partial(random_plan, loaded.rules, loaded.groups, seed), shrinks=False
    )


def one_case(problem: str, seed: int) -> float:
    with closing(Machine(sandbox=True)) as machine:
        result = replace(search_of(problem, RIGHT, seed), seconds=SEARCH_SECONDS).run(machine)
    return result.seconds / result.cases_tried


def shrinking(problem: str, seed: int) -> float:
    """The search that finds the failure has started the tools' interpreters."""
    search = search_of(problem, WRONG, seed)
    with closing(Machine(sandbox=True)) as machine:
        found, stopwatch = search.run(machine).failures[0], Clock()
        Shrinker(search.targets[0].tester(machine, search.rules), 60).shrink(found)
        return stopwatch.elapsed


def whole_command(problem: str, seed: int) -> float:
    command, stopwatch = [sys.executable, "-m", "harness", "fuzz", problem, WRONG, "-j", "1"], Clock()
    done = subprocess.run([*command, "--seed", str(seed)], capture_output=True, text=True)
    if done.returncode != 1:
        sys.exit(done.stdout + done.stderr)
    return stopwatch.elapsed


ROWS: dict[str, tuple[Callable[[str, int], float], int]] = {
    "One case of a search": (one_case, 2),
    "Shrinking a failure": (shrinking, 7),
    "`harness fuzz` finding and shrinking it": (whole_command, 3),
}


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("HARNESS_CACHE", f"{scratch}/cache")
        copy = Path(scratch, "copy")
        shutil.copytree(ROOT / "cases" / "maze", copy)
        for package in ("reference", "generators"):
            shutil.copytree(ROOT / package, copy / package)
        whole_command(str(copy), 0)  # Builds the programs.
        for name, (seconds, seeds) in ROWS.items():
            pairs = [[1000 * seconds(problem, seed + 1) for problem in ("maze", str(copy))] for seed in range(seeds)]
            ratio = statistics.median(user / builtin for builtin, user in pairs)
            rows.append((name, *map(statistics.median, zip(*pairs, strict=True)), ratio))
    print(tabulate(rows, ("Milliseconds", "Built in", "A user's", "Ratio"), "github", floatfmt=".4g"))


if __name__ == "__main__":
    main()
