"""What one more case costs through the installed command, beside a bare launch and two other tools.

A cost is the difference between a large and a small suite, divided by the extra cases, so start-up and building cancel
out. Each time is the least of several rounds, taken in turn. The program is dynamically linked C++ that reads a Flip
Game board and prints "Impossible", and every case is a different board with that answer.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

from tabulate import tabulate

from benchmarks import peers
from harness.formats.load import load_problem
from harness.running.sampling import sample_group
from harness.support.files import MIB
from reference.flip.tools import fast_solve

HARNESS = Path(sys.executable).with_name("harness")
ROUNDS = 4
SMALL, MEDIUM, LARGE = 20, 220, 2020
ANSWER = "Impossible\n"
SOLUTION = r"""
#include <ctime>
#include <iostream>
int main() {
    for (std::string row; std::cin >> row;) continue;
    while (std::clock() < WORK) continue;
    std::cout << "Impossible\n";
}
"""
FLOOD = (
    "import os\nfor _ in range(100): os.write(2, bytes(1 << 20))\nfor _ in range(1000): os.write(1, bytes(1 << 20))\n"
)
PACKAGE = {
    "problem.yaml": "problem_format_version: 2025-09\nname: Flip\nuuid: UUID\nlimits: {time_limit: 2}\n",
    "statement/problem.en.tex": "\\problemname{Flip}\n",
    "submissions/accepted/quick.cpp": SOLUTION.replace("WORK", "0"),
}

Judge = Callable[[int], object]
"""Judges the suite with this many cases."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brief", action="store_true", help="compare `grade -j 1` with a bare launch, and no more")
    brief = parser.parse_args().brief
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["HARNESS_CACHE"] = str(folder / "cache")
        write_suites(folder)
        quick, slow = compile_solution(folder, microseconds=0), compile_solution(folder, microseconds=10_000)
        basic: list[tuple[Judge, int]] = [
            (lambda size: run_bare(folder, size, quick), LARGE),
            (lambda size: grade(folder, size, quick, jobs=1), LARGE),
        ]
        if brief:
            bare, one = costs(*basic)
            print(f"One more case: bare {bare * 1000:.2f} ms, graded {one * 1000:.2f} ms, ratio {one / bare:.2f}")
            return
        bare, one, two, slow_one, slow_two, oj, bapctools = costs(
            *basic,
            (lambda size: grade(folder, size, quick, jobs=2), LARGE),
            (lambda size: grade(folder, size, slow, jobs=1), MEDIUM),
            (lambda size: grade(folder, size, slow, jobs=2), MEDIUM),
            (lambda size: run([*peers.oj(), "test", "-c", quick, "-d", suite(folder, size)]), MEDIUM),
            (lambda size: run([*peers.bapctools(), "run", "-G", "-B", "-j", "0"], folder / f"flip{size}"), MEDIUM),
        )
        flood = flood_memory(folder)
    start_up = min(seconds(run, [HARNESS, "--help"]) for _ in range(10))
    rows = [
        ("One more case: bare `subprocess.run`", f"{bare * 1000:.2f} ms", "1.00", ""),
        ("One more case: `harness grade -j 1`, sandboxed", f"{one * 1000:.2f} ms", f"{one / bare:.2f}", "at most 1.15"),
        ("One more case: online-judge-tools", f"{oj * 1000:.2f} ms", f"{oj / bare:.2f}", ""),
        ("One more case: BAPCtools", f"{bapctools * 1000:.2f} ms", f"{bapctools / bare:.2f}", ""),
        (
            "Throughput of `-j 2` over `-j 1`: trivial cases",
            f"{1 / two:.0f} a second",
            f"{one / two:.2f}",
            "at least 1.7",
        ),
        ("The same, cases of 10 ms", f"{1 / slow_two:.0f} a second", f"{slow_one / slow_two:.2f}", "at least 1.7"),
        ("`harness --help`", f"{start_up * 1000:.0f} ms", "", "under 150 ms"),
        ("The harness and its worker during an output flood", f"{flood:.0f} MiB", "", "under 150 MiB"),
    ]
    print(tabulate(rows, ("Measure", "Value", "Ratio", "Target"), tablefmt="github", disable_numparse=True))


def suite(folder: Path, size: int) -> Path:
    return folder / f"cases{size}"


def write_suites(folder: Path) -> None:
    """Each as a plain folder, and again as the problem package that BAPCtools needs."""
    parameters = load_problem("flip").rules.parameters
    cells = map("".join, itertools.product("bw", repeat=16))
    boards = ("".join(f"{board[start : start + 4]}\n" for start in range(0, 16, 4)) for board in cells)
    impossible = list(itertools.islice((text for text in boards if fast_solve(text, parameters) == ANSWER), LARGE))
    for size in (SMALL, MEDIUM, LARGE):
        package = folder / f"flip{size}"
        for cases, extension in ((suite(folder, size), "out"), (package / "data" / "secret", "ans")):
            cases.mkdir(parents=True)
            for number, board in enumerate(impossible[:size]):
                (cases / f"{number:04}.in").write_text(board)
                (cases / f"{number:04}.{extension}").write_text(ANSWER)
        for name, content in PACKAGE.items():
            (package / name).parent.mkdir(parents=True, exist_ok=True)
            (package / name).write_text(content.replace("UUID", str(uuid.uuid4())))


def compile_solution(folder: Path, microseconds: int) -> Path:
    binary = folder / f"solution{microseconds}"
    command = ["g++", "-O2", f"-DWORK={microseconds}", "-x", "c++", "-", "-o", str(binary)]
    subprocess.run(command, input=SOLUTION, text=True, check=True)
    return binary


def costs(*entrants: tuple[Judge, int]) -> list[float]:
    """Seconds for one more case, for each judge and the size of its larger suite."""
    rounds = [[(seconds(judge, SMALL), seconds(judge, size)) for judge, size in entrants] for _ in range(ROUNDS)]
    return [
        (min(large for _, large in times) - min(small for small, _ in times)) / (size - SMALL)
        for times, (_, size) in zip(zip(*rounds, strict=True), entrants, strict=True)
    ]


def seconds(action: Callable[..., object], argument: object) -> float:
    start = time.perf_counter()
    action(argument)
    return time.perf_counter() - start


def run(command: Sequence[str | Path], folder: Path | None = None) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")


def run_bare(folder: Path, size: int, binary: Path) -> None:
    for case in suite(folder, size).glob("*.in"):
        with case.open("rb") as stdin:
            subprocess.run([binary], stdin=stdin, stdout=subprocess.PIPE, check=True)


def grading_command(folder: Path, size: int, program: Path, jobs: int) -> list[str | Path]:
    options = ("--no-cache", "--shrink-seconds", "0", "-j", str(jobs))
    return [HARNESS, "grade", "flip", program, "--cases", suite(folder, size), *options]


def grade(folder: Path, size: int, program: Path, jobs: int) -> None:
    run(grading_command(folder, size, program, jobs))


def flood_memory(folder: Path) -> float:
    """The largest sum of resident sizes in the harness's process group, sampled every 5 ms."""
    (folder / "flood.py").write_text(FLOOD)
    command = grading_command(folder, SMALL, folder / "flood.py", jobs=1)
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, process_group=0) as harness:
        while harness.poll() is None:
            peak = max(peak, sample_group(harness.pid).resident_bytes)
            time.sleep(0.005)
        if "OLE" not in (report := harness.communicate()[0]):
            sys.exit(f"the flood was not judged OLE:\n{report}")
    return peak / MIB


if __name__ == "__main__":
    main()
