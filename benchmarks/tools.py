"""The maze's own functions as a user's tools, which run confined, beside the same functions built in."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

ROOT = Path(__file__).parent.parent
SOLUTIONS = ROOT / "cases" / "maze" / "solutions"
ROUNDS, SECONDS = 3, 10
TARGET = 1.5


def fuzz(problem: Path | str, program: str, seed: int, report: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "harness", "fuzz", problem, SOLUTIONS / program, "--json", report, "-j", "1"]
    done = subprocess.run([*command, "--seed", str(seed), "--seconds", str(SECONDS)], capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    result: dict[str, float] = json.loads(report.read_text())
    return result


def search_cost(problem: Path | str, seed: int, report: Path) -> float:
    result = fuzz(problem, "accepted/search.c", seed, report)
    return 1000 * result["seconds"] / result["cases_tried"]


def shrink_cost(problem: Path | str, seed: int, report: Path) -> float:
    return 1000 * fuzz(problem, "wrong_answer/nearest_key.c", seed, report)["seconds"]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("HARNESS_CACHE", f"{scratch}/cache")
        copy, report = Path(scratch, "copy"), Path(scratch, "report.json")
        shutil.copytree(ROOT / "cases" / "maze", copy)
        for package in ("reference", "generators"):
            shutil.copytree(ROOT / package, copy / package)
        for name, cost in (("One case of a search", search_cost), ("Finding and shrinking a failure", shrink_cost)):
            # The first round builds the programs.
            pairs = [(cost("maze", seed, report), cost(copy, seed, report)) for seed in range(ROUNDS + 1)][1:]
            ratio = statistics.median(user / builtin for builtin, user in pairs)
            rows.append((name, *map(statistics.median, zip(*pairs, strict=True)), ratio, TARGET))
    print(tabulate(rows, ("Milliseconds", "Built in", "A user's", "Ratio", "Target"), "github", floatfmt=".3g"))


if __name__ == "__main__":
    main()
