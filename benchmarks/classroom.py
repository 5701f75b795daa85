"""Grading a class from a Canvas zip with every report: the harness's overhead, a rerun, and a very large class.

Overhead is the CPU time of the whole process tree, less that of the compilers and programs. So starting Python,
intake, the launchers, the cache, comparing and the reports all count against the harness. The suite and each
language's one-time set-up are made beforehand. Linux only.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

ROOT = Path(__file__).resolve().parent.parent
HARNESS = [sys.executable, "-m", "harness"]
SHARES = {".cpp": 20, ".c": 15, ".py": 4, ".java": 1}
"""Of every forty students. Each hands in one of the problem's own solutions, right or wrong, changed by a comment.

Starting a JVM for each case costs so much that more Java would flatter the overhead.
"""
CHEAP_RIGHT = "print(4 if input() == 'bwwb' else 'Impossible')\n"
CHEAP_WRONG = "print(4)\n"
CHEAP_CASES = {"1": ("bwwb\nbbwb\nbwwb\nbwww\n", "4\n"), "2": ("bwbw\nwwww\nbbwb\nbwwb\n", "Impossible\n")}
RERUNS = 3

Source = tuple[str, str]
"""A file's name and text."""
Row = tuple[str, str, str, str]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_mib: float


class Classroom:
    def __init__(self, folder: Path, problem: str, *options: str) -> None:
        self.folder, self.problem, self.options = folder, problem, options
        self.students = 0

    def hand_in(self, sources: list[Source]) -> None:
        """No two programs are ever the same, so that nothing comes from the cache."""
        with zipfile.ZipFile(self.folder / "class.zip", "w") as archive:
            for name, text in sources:
                self.students += 1
                comment = f"{'#' if name.endswith('.py') else '//'} student {self.students}\n"
                archive.writestr(
                    f"student{self.students}_{1000 + self.students}_{90000 + self.students}_{name}", text + comment
                )

    def grade(self, *options: str, command: list[str] = HARNESS, files: bool = True) -> Cost:
        reports = {"--json": "r.json", "--csv": "r.csv", "--junit": "r.xml", "--html": "r.html", "--feedback": "pages"}
        words = [word for flag, name in reports.items() for word in (flag, str(self.folder / name))]
        arguments = ["grade", self.problem, str(self.folder / "class.zip"), *self.options, *options]
        return measure([*command, *arguments, *(words if files else ())], self.folder / "cache")

    def counts(self, key: str) -> str:
        found = Counter(each[key] for each in json.loads((self.folder / "r.json").read_bytes())["submissions"])
        return ", ".join(f"{count} {value}" for value, count in found.most_common())


def measure(command: list[str], cache: Path) -> Cost:
    # An installed harness has its bytecode, so a checkout may keep its own too.
    environment = os.environ | {"HARNESS_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": ""}
    peaks, done = [0.0], threading.Event()
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL)

    def watch() -> None:
        while not done.wait(0.2):
            peaks.append(tree_peak_mib(process.pid))

    threading.Thread(target=watch, daemon=True).start()
    _, status, usage = os.wait4(process.pid, 0)
    done.set()
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(command)} ended with status {process.returncode}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, max(*peaks, usage.ru_maxrss / 1024))


def tree_peak_mib(pid: int) -> float:
    """The sum of each live process's own peak. Pages that they share count several times, so it errs high."""
    total = 0.0
    with suppress(OSError):
        status = Path(f"/proc/{pid}/status").read_text().splitlines()
        total += sum(int(line.split()[1]) / 1024 for line in status if line.startswith("VmHWM"))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(tree_peak_mib(int(child)) for child in children.read_text().split())
    return total


def mixed_sources(problem: str, size: int) -> list[Source]:
    solutions = ROOT / "cases" / problem / "solutions"
    paths = sorted([*solutions.glob("accepted/*.*"), *solutions.glob("wrong_answer/*.*")])
    # Interleaved, so that a small class is mixed too.
    slots = sorted((turn / share, suffix) for suffix, share in SHARES.items() for turn in range(share))
    used: Counter[str] = Counter()
    sources = []
    for student in range(size):
        suffix = slots[student % len(slots)][1]
        choices = [path for path in paths if path.suffix == suffix]
        path = choices[used[suffix] % len(choices)]
        used[suffix] += 1
        sources.append((path.name, path.read_text()))
    return sources


def ordinary_class(room: Classroom, size: int) -> list[Row]:
    log = room.folder / "runs.log"
    probe = [sys.executable, "-m", "benchmarks.classroom_probe", str(log)]
    room.hand_in(mixed_sources(room.problem, len(SHARES)))
    room.grade("--group", "samples", command=probe)
    log.unlink()
    room.hand_in(mixed_sources(room.problem, size))
    marking = room.grade(command=probe)
    runs = list(map(float, log.read_text().split()))
    overhead = marking.cpu - sum(runs)
    diagnosis = room.grade("--shrink-seconds", "0")
    shrinking = room.grade()
    rerun = statistics.median(room.grade().wall for _ in range(RERUNS))
    bare = statistics.median(room.grade(files=False).wall for _ in range(RERUNS))
    return [
        fact(f"{size} distinct submissions to {room.problem}", f"{room.counts('language')}; {room.counts('verdict')}"),
        fact("Marking them", f"{marking.wall:.1f} s"),
        fact(f"CPU of compilers and programs, {len(runs):,} runs", f"{sum(runs):.1f} s"),
        fact("CPU of the harness itself", f"{overhead:.1f} s"),
        judged("**Overhead**", 100 * overhead / sum(runs), 10, "%"),
        fact("Again, adding diagnosis", f"{diagnosis.wall:.1f} s"),
        fact("Again, adding counterexamples", f"{shrinking.wall:.1f} s"),
        judged(f"**Unchanged rerun**, median of {RERUNS}", bare, 2, " s"),
        judged("**Unchanged rerun** that writes all five reports", rerun, 2, " s"),
    ]


def large_class(room: Classroom, size: int) -> list[Row]:
    """The least of programs on two cases, so that whatever grows in the harness has nowhere to hide."""
    costs = {}
    for count in (4, size // 4, size):  # The first pays for what is done once.
        room.hand_in([("main.py", CHEAP_RIGHT if student % 4 else CHEAP_WRONG) for student in range(count)])
        costs[count] = room.grade("--shrink-seconds", "0")
    small, large = costs[size // 4], costs[size]
    return [
        fact(f"{size // 4:,} and {size:,} tiny submissions", f"{small.wall:.1f} s and {large.wall:.1f} s"),
        judged(
            "**Time a submission**, larger class over smaller", large.wall / size / (small.wall / (size // 4)), 1.2, ""
        ),
        judged(f"**Peak memory** of all processes at {size:,}", large.peak_mib, 500, " MiB"),
    ]


def fact(what: str, value: str) -> Row:
    return what, value, "", ""


def judged(what: str, value: float, limit: float, unit: str) -> Row:
    return what, f"{value:.3g}{unit}", f"under {limit}{unit}", "yes" if value < limit else "NO"


def write_cheap_cases(folder: Path) -> Path:
    folder.mkdir()
    for name, (board, answer) in CHEAP_CASES.items():
        (folder / f"{name}.in").write_text(board)
        (folder / f"{name}.ans").write_text(answer)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problem", choices=("flip", "maze"), default="flip")
    parser.add_argument("--size", type=int, default=200, help="the mixed class; 0 for none")
    parser.add_argument("--large", type=int, default=2000, help="the large class; 0 for none")
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        if options.size:
            rows += ordinary_class(Classroom(Path(first), options.problem), options.size)
        if options.large:
            cases = write_cheap_cases(Path(second) / "cases")
            rows += large_class(Classroom(Path(second), "flip", "--cases", str(cases)), max(options.large, 4))
    print(tabulate(rows, ["Measure", "Result", "Target", "Met"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
