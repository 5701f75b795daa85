"""Cases a second: `harness fuzz` against online-judge-tools, and a Python submission warm against started afresh.

Both tools use every core and run the same correct program. online-judge-tools gets a tiny C generator, and that
program again as its reference; it runs unconfined. The harness runs in its sandbox, on its usual mix of sizes. Neither
side's start-up or build is counted. The sides take turns, and each figure is the median of its rounds.

The targets are for one static executable that both tools run. The rows with no target show everyday use: both start
from the same source, which the harness builds itself and an online-judge-tools user builds with `g++ -O2`.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from tabulate import tabulate

from benchmarks import peers
from harness.formats.load import load_problem
from harness.fuzzing.batch import TryBatch
from harness.fuzzing.plan import random_plan
from harness.fuzzing.target import Target
from harness.intake.read import read_program
from harness.running.facts import Job, Run
from harness.support.clock import Clock
from harness.work.choose import usable_cores
from harness.work.machine import Machine

HERE = Path(__file__).resolve().parent
PROGRAMS = {
    "maze": (HERE.parent / "cases/maze/solutions/accepted/search.c", 20),
    "flip": (HERE.parent / "cases/flip/solutions/accepted/first_row.c", 5),
}
BUILDS = {"the same static executable": ("gcc", "-static"), "each tool's usual build": ("g++", "-fpermissive")}
ROUNDS = 3

Rate = Callable[[int], float]
"""Cases a second, for a seed."""


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["HARNESS_CACHE"] = str(folder / "cache")
        for build, command in BUILDS.items():
            generator = compile_with(command, HERE / "fuzz_generator.c", folder / "generator")
            for problem, (source, target) in PROGRAMS.items():
                program = compile_with(command, source, folder / problem)
                same = "-static" in command
                ours = partial(harness_rate, problem, program if same else source, folder / "report.json")
                theirs = partial(oj_rate, f"{generator} {problem}", program)
                rows.append(compare(f"{problem}, {build}", ours, theirs, target if same else None))
        rows.append(
            compare("flip in Python, warm against afresh", *(partial(python_rate, w) for w in (True, False)), 4)
        )
    headers = ["Run", "Cases a second", "The other", "Ratio", "Target", "Met"]
    print(tabulate(rows, headers, "github", floatfmt=("", ",.0f", ",.0f", ".1f")))


def compare(name: str, ours: Rate, theirs: Rate, target: int | None) -> tuple[object, ...]:
    first, second = map(median, zip(*((ours(seed), theirs(seed)) for seed in range(1, ROUNDS + 1)), strict=True))
    return name, first, second, first / second, target, target and ("yes" if first / second >= target else "no")


def compile_with(command: tuple[str, ...], source: Path, target: Path) -> Path:
    subprocess.run([*command, "-O2", "-w", "-o", target, source], check=True)
    return target


def harness_rate(problem: str, program: Path, report: Path, seed: int) -> float:
    """Over the default ten seconds, which is long enough to reach the largest cases."""
    command = [sys.executable, "-m", "harness", "fuzz", problem, program, "--seed", str(seed), "--json", report]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    result = json.loads(report.read_text())
    return result["cases_tried"] / result["seconds"]


def oj_rate(generator: str, program: Path, _seed: int) -> float:
    command = [*peers.oj(), "generate-input", generator, "-j", str(usable_cores())]
    command += ["--hack-expected", str(program), "--hack-actual", str(program)]
    log = program.with_suffix(".log")
    with log.open("wb") as file:
        # It stops only at a difference, so it gets a process group of its own to be ended by.
        peer = subprocess.Popen(command, cwd=program.parent, stdout=file, stderr=file, start_new_session=True)
    try:
        while not attempts(log):
            if peer.poll() is not None:
                raise SystemExit(f"online-judge-tools stopped:\n{log.read_text()}")
            time.sleep(0.1)
        before, clock = attempts(log), Clock()
        time.sleep(4)
        return (attempts(log) - before) / clock.elapsed
    finally:
        if peer.poll() is None:
            os.killpg(peer.pid, signal.SIGKILL)
        peer.wait()


def attempts(log: Path) -> int:
    return log.read_bytes().count(b"-th attempt\n")


def python_rate(warm: bool, seed: int) -> float:
    """The batches of `harness fuzz`, on one worker."""
    problem = load_problem("flip")
    program, _ = read_program(HERE / "fuzz_flip.py")
    with closing(Machine(sandbox=True)) as machine:
        machine.build(program)
        if not warm:
            machine.runner.run = partial(run_afresh, machine.runner.run)
        clock, tried = Clock(3), 0
        for batch in random_plan(problem.rules, problem.groups, seed):
            result = TryBatch(problem.rules, (Target("", program),), batch, clock.left).run(machine)
            if result.failures:
                raise SystemExit(f"the benchmark's program is wrong: {result.failures[0]}")
            tried += result.tried
            if clock.expired:
                break
        return tried / clock.elapsed


def run_afresh(run: Callable[[Job], Run], job: Job) -> Run:
    return run(replace(job, warm=False))


if __name__ == "__main__":
    main()
