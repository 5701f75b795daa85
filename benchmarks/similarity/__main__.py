"""Ranking disguised copies above independent solutions, beside copydetect; then time and memory for large classes.

Run `pip install copydetect`, then `python -m benchmarks.similarity`.
"""

import importlib.util
import os
import random
import subprocess
import sys
import tempfile
from itertools import combinations
from pathlib import Path

from tabulate import tabulate

from benchmarks.similarity.disguises import LEVELS, disguised, tasks
from harness.analysis.mutants import mutants_of
from harness.analysis.similarity.compare import rank_pairs
from harness.intake.read import read_program
from harness.programs.languages import language_of
from harness.programs.program import Program
from harness.support.blob import Blob

HARNESS = Path(sys.executable).with_name("harness")


def ours(name: str, sources: list[str], folder: Path) -> dict[tuple[int, int], float]:
    programs = {str(n): Program(language_of(name), ((name, Blob.of(s.encode())),), name) for n, s in enumerate(sources)}
    return {(int(pair.a), int(pair.b)): pair.score for pair in rank_pairs(programs, 0)}


def copydetect(noise: int):
    """Its score is the mean of the two files' shares. A `noise` of 25 characters is its default."""
    from copydetect import CodeFingerprint, compare_files

    def scores(name: str, sources: list[str], folder: Path) -> dict[tuple[int, int], float]:
        prints = []
        for source in sources:
            (folder / name).write_text(source)
            prints.append(CodeFingerprint(str(folder / name), noise, 1))
        return {(a, b): sum(compare_files(prints[a], prints[b])[1]) / 2 for a, b in combinations(range(len(prints)), 2)}

    return scores


def ranking_quality(tool, level: int, folder: Path) -> float:
    """Returns how often a copy and its original outrank two independent solutions, in classes with one copy each."""
    wins = []
    for name, solutions in tasks().items():
        for original, source in enumerate(solutions):
            scores = tool(name, [*solutions, disguised(name, source, level, random.Random(original))], folder)
            copy = scores[original, len(solutions)]
            others = [scores[pair] for pair in combinations(range(len(solutions)), 2)]
            wins += [(copy > other) + (copy == other) / 2 for other in others]
    return sum(wins) / len(wins)


def large_class(folder: Path, size: int) -> list[str]:
    """Returns the CPU time and peak memory for a class of distinct variants of the shipped solutions."""
    paths = [path for path in Path("cases").glob("*/solutions/*/*") if path.suffix in (".c", ".cpp", ".py", ".java")]
    variants = [mutant.program for path in sorted(paths) for mutant in mutants_of(read_program(path)[0])]
    dice = random.Random(0)
    (folder := folder / str(size)).mkdir()
    for number in range(size):
        program = dice.choice(variants)
        source = disguised(program.entry, program.source, 1, dice)
        (folder / f"s{number}{Path(program.entry).suffix}").write_text(source)
    run = subprocess.Popen(
        [HARNESS, "similar", folder, "--json", f"{folder}.json", "--html", f"{folder}.html"], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(run.pid, 0)
    assert status == 0
    return [str(size), f"{usage.ru_utime + usage.ru_stime:.1f} s", f"{usage.ru_maxrss // 1024} MiB"]


def main() -> None:
    tools = {"harness": ours}
    if importlib.util.find_spec("copydetect"):
        tools |= {"copydetect": copydetect(25), "copydetect, noise 10": copydetect(10)}
    else:
        print("copydetect is not installed, so its columns are left out")
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            [f"+ {name}", *(ranking_quality(tool, level, Path(scratch)) for tool in tools.values())]
            for level, name in enumerate(LEVELS, 1)
        ]
        print(tabulate(rows, ["Disguise", *tools], "github", floatfmt=".2f"), flush=True)
        sizes = [int(size) for size in sys.argv[1:]] or [200, 2000]
        print(
            tabulate([large_class(Path(scratch), size) for size in sizes], ["Submissions", "CPU", "Memory"], "github")
        )


if __name__ == "__main__":
    main()
