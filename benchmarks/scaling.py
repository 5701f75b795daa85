"""Whether time and memory stay linear at ten times the usual size, for descriptions, assignments and similarity.

Each run is a fresh process that first does the same work at a tiny size, so that imports are behind it.
Time is its own CPU time, and memory is how far its resident size then rises. A ratio is the cost of one item at ten
times the size over that at the usual size: 1 is linear, and 10 is quadratic. Linux only.
"""

import argparse
import contextlib
import gc
import io
import multiprocessing
import os
import random
import re
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from benchmarks import description, rerun
from harness.cli.main import run
from harness.inputs.description import parse, read
from harness.inputs.generation import random_input
from harness.inputs.inference import infer

TREE = "n: {0}..{0}; repeat n - 1: u: 1..n, v: 1..n; where tree(n, u, v)"
LEAST_MIB = 2
"""Less than this is mostly the allocator's doing, and gives no ratio."""

Work = Callable[[], object]


def validating(size: int, folder: Path) -> Work:
    return partial(read, parse(TREE.format(size)), description.edges(random.Random(0), size))


def generating(size: int, folder: Path) -> Work:
    return partial(random_input, parse(TREE.format(size)), 0, 1.0)


def inferring(size: int, folder: Path) -> Work:
    dice = random.Random(0)
    return partial(infer, [description.edges(dice, dice.randint(100, 1000)) for _ in range(size)])


def long_description(size: int, folder: Path) -> Work:
    text = "\n".join(f"n{at}: 1..5\na{at}[n{at}]: 0..n{at}" for at in range(size // 2))

    def work() -> None:
        parsed = parse(text)
        for seed in range(100):
            read(parsed, random_input(parsed, seed, 0.5))

    return work


def command(*arguments: object) -> None:
    sys.argv = ["harness", *map(str, arguments)]
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as errors:
        status = run()
    if status not in (0, 1):
        raise SystemExit(errors.getvalue())


def assignment(students: int, problems: int, folder: Path) -> Work:
    """A Canvas download and gradebook, with an entry for every fifth student. Two programs are handed in."""
    rerun.write_problem(folder / "sum", cases=10)
    programs = list(dict.fromkeys(text for _, text in rerun.sources(2)))
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for student in range(students):
            for problem in range(problems):
                name = f"student{student}_{1000 + student}_{90000 + student * problems + problem}_q{problem}.c"
                archive.writestr(name, programs[(student + problem) % len(programs)])
    rows = (f"Student {student},{1000 + student},,,\n" for student in range(students))
    (folder / "book.csv").write_text(f"Student,ID,SIS User ID,Section,HW (7)\nPoints Possible,,,,100\n{''.join(rows)}")
    parts = (f"  - {{problem: ./sum, name: q{at}, points: {100 / problems}}}\n" for at in range(problems))
    entries = (f'  "{1000 + student}": {{comment: Seen.}}\n' for student in range(0, students, 5))
    (folder / "hw.yaml").write_text(f"format: 1\nproblems:\n{''.join(parts)}students:\n{''.join(entries)}")
    reports = [word for kind in ("json", "csv", "junit", "html", "feedback") for word in (f"--{kind}", folder / kind)]
    book = ("--gradebook", folder / "book.csv", "--column", "HW")
    return partial(command, "grade", folder / "hw.yaml", folder / "class.zip", *book, *reports, "--shrink-seconds", 0)


def similarity(submissions: int, lines: int, folder: Path) -> Work:
    """Programs of random statements, of which every twentieth is a copy of the one before."""
    dice, source = random.Random(0), ""
    (folder / "class").mkdir()

    def value(depth: int) -> str:
        if not depth:
            return dice.choice([*"abcd", str(dice.randrange(30)), "len(s)", "s[a]"])
        forms = ("{} + {}", "{} * {}", "({} - {})", "max({}, {})", "{} % {}", "{} // {}")
        return dice.choice(forms).format(value(dice.randrange(depth)), value(depth - 1))

    for number in range(submissions):
        if number % 20 != 1:
            forms = ("a = {}", "b += {}", "print({})", "s.append({})", "if c < {}: d = a", "for c in range({}): d += c")
            statements = (dice.choice(forms).format(value(2)) for _ in range(lines))
            source = "\n".join(["a, b, c, d, *s = map(int, input().split())", *statements, "print(a, b, c, d)\n"])
        (folder / "class" / f"s{number}.py").write_text(source)
    return partial(command, "similar", folder / "class", "--json", folder / "json", "--html", folder / "html")


class Load(NamedTuple):
    name: str
    prepare: Callable[[int, Path], Work]
    tiny: int
    usual: int


LOADS = (
    Load("Description: validating a tree, by vertices", validating, 5, 200_000),
    Load("Description: generating a tree, by vertices", generating, 5, 50_000),
    Load("Description: inferring it, by cases", inferring, 2, 30),
    Load("Description: reading and using it, by fields", long_description, 2, 10),
    Load("Assignment of 3 problems, by students", lambda size, folder: assignment(size, 3, folder), 4, 200),
    Load("Assignment of 100 students, by problems", lambda size, folder: assignment(100, size, folder), 1, 3),
    Load("Similarity of 20 lines, by submissions", lambda size, folder: similarity(size, 20, folder), 3, 200),
    Load("Similarity of 30 submissions, by lines", lambda size, folder: similarity(30, size, folder), 5, 100),
)


def resident_mib(kind: str) -> float:
    return int(re.findall(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure(index: int, size: int, scratch: Path) -> tuple[float, float]:
    """Returns seconds and MiB."""
    load = LOADS[index]
    os.environ["HARNESS_CACHE"] = tempfile.mkdtemp(dir=scratch)  # So that neither size gains from the other's results.
    gc.set_threshold(50_000)  # As the command does.
    load.prepare(load.tiny, Path(tempfile.mkdtemp(dir=scratch)))()
    work = load.prepare(size, Path(tempfile.mkdtemp(dir=scratch)))
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before, started = resident_mib("VmRSS"), time.process_time()
    work()
    return time.process_time() - started, resident_mib("VmHWM") - before


def apart(index: int, size: int, scratch: Path) -> tuple[float, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(measure, index, size, scratch).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="measure only the rows whose names hold this")
    word, rows = parser.parse_args().word, []
    with tempfile.TemporaryDirectory() as scratch:
        for index, load in enumerate(LOADS):
            if word in load.name:
                (seconds, mib), (more_seconds, more_mib) = (
                    apart(index, load.usual * times, Path(scratch)) for times in (1, 10)
                )
                memory = more_mib / mib / 10 if mib >= LEAST_MIB else None
                rows.append(
                    (load.name, load.usual, seconds, more_seconds, more_seconds / seconds / 10, mib, more_mib, memory)
                )
    headers = ("Work", "Usual size", "Seconds", "At ten times", "Ratio", "MiB", "At ten times", "Ratio")
    print(tabulate(rows, headers, "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
