"""The default suites beside uniform random data with as many files and cases, on known faults and on mutants."""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

from reference.maze.case import Barrier, Key, Maze, format_mazes, parse

HARNESS = Path(sys.executable).with_name("harness")


def uniform_maze(dice: random.Random) -> Maze:
    """Every number is uniform within the statement's bounds."""
    rows, columns, colours = dice.randint(1, 50), dice.randint(1, 50), dice.randint(0, 10)
    cells = [(row, column) for row in range(1, rows + 1) for column in range(1, columns + 1)]
    edges = [((row, column), (row + 1, column)) for row, column in cells if row < rows]
    edges += [((row, column), (row, column + 1)) for row, column in cells if column < columns]
    barriers = [
        Barrier(*dice.sample(dice.choice(edges), 2), dice.randint(0, colours))
        for _ in range(dice.randint(0, 500) if edges else 0)
    ]
    keys = [Key(dice.choice(cells), dice.randint(1, colours)) for _ in range(dice.randint(0, 50) if colours else 0)]
    return Maze(rows, columns, colours, tuple(barriers), tuple(keys))


def uniform_like(problem: str, text: str, dice: random.Random) -> str:
    if problem == "maze":
        return format_mazes([uniform_maze(dice) for _ in parse(text)])
    return "".join(dice.choice("bw") if letter in "bw" else letter for letter in text)


def score(problem: str, cases: Path) -> list[str]:
    report = cases.with_suffix(".json")
    done = subprocess.run(
        [HARNESS, "strength", problem, "--cases", cases, "--mutate", "--json", report], capture_output=True, text=True
    )
    if done.returncode > 1:
        sys.exit(done.stderr)
    result = json.loads(report.read_text())
    # The catalogue alone: a labelled solution's name is its path.
    faults = [each["status"] for each in result["faults"] if "/" not in each["name"]]
    counted = faults.count("caught") + faults.count("survived")
    return [f"{faults.count('caught')} of {counted}", "{caught} of {counted}".format(**result["mutation"])]


def main() -> None:
    rows = []
    for problem in sys.argv[1:] or ("maze", "flip"):
        with tempfile.TemporaryDirectory() as scratch:
            default, uniform = Path(scratch, "default"), Path(scratch, "uniform")
            subprocess.run([HARNESS, "generate", problem, "-o", default], check=True, capture_output=True)
            uniform.mkdir()
            dice = random.Random(0)
            inputs = sorted(default.rglob("*.in"))
            for number, path in enumerate(inputs):
                (uniform / f"{number}.in").write_text(uniform_like(problem, path.read_text(), dice))
            rows += [[problem, cases.name, len(inputs), *score(problem, cases)] for cases in (default, uniform)]
    print(tabulate(rows, ["Problem", "Data", "Files", "Faults of `faults.yaml` caught", "Mutants caught"], "github"))


if __name__ == "__main__":
    main()
