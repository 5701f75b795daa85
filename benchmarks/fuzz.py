"""Cases a second: the harness's searches against online-judge-tools. `python -m benchmarks.fuzz [ROW...] [--rounds N]`.

Both tools use every core and run a correct program. online-judge-tools gets static builds of it, which start fastest,
as program and as reference, and a C generator of one tiny case a file; it runs unconfined. The harness gets the source
and runs in its sandbox, for its default ten seconds, on its usual mix of sizes. Neither side's start-up or first build
is counted. The sides take turns, and each figure is the median of its rounds.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tabulate import tabulate

from benchmarks import peers
from harness.running.sandbox import toolkit
from harness.support.clock import Clock
from harness.work.choose import usable_cores

HERE = Path(__file__).resolve().parent
CASES, PROBLEMS, GENERATOR = HERE.parent / "cases", HERE / "fuzz_problems", HERE / "fuzz_generator.c"


class Row(NamedTuple):
    """One comparison."""

    problem: Path | str | None
    """None for `stress`, which gets the same generator as online-judge-tools."""
    source: Path
    kind: str
    """What the generator is to make."""
    target: int | None


ROWS = {
    "one-case": Row(PROBLEMS / "one-case", PROBLEMS / "one-case/solutions/accepted/segment.cpp", "array", 10),
    "tests": Row(PROBLEMS / "tests", PROBLEMS / "tests/solutions/accepted/segment.cpp", "tests", 50),
    "flip": Row("flip", CASES / "flip/solutions/accepted/first_row.c", "flip", 10),
    "maze": Row("maze", CASES / "maze/solutions/accepted/search.c", "maze", 20),
    "stress": Row(None, PROBLEMS / "one-case/solutions/accepted/segment.cpp", "array", None),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(ROWS), help=", ".join(ROWS))
    parser.add_argument("--rounds", type=int, default=1)
    options, table = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["HARNESS_CACHE"] = str(folder / "cache")
        toolkit.rewinder_program()  # A cache builds it once, which is no part of a search.
        generator = compiled(GENERATOR, folder / "generator")
        for name in options.rows:
            row = ROWS[name]
            program = compiled(row.source, folder / name)
            rounds = [
                (harness_rate(row, folder / "report.json", seed), oj_rate(f"{generator} {row.kind}", program))
                for seed in range(1, options.rounds + 1)
            ]
            ours, theirs = map(median, zip(*rounds, strict=True))
            table.append((name, ours, theirs, ours / theirs, row.target))
    headers = ["Cases a second", "harness", "online-judge-tools", "Ratio", "Target"]
    print(tabulate(table, headers, "github", floatfmt=("", ",.0f", ",.0f", ".1f")))


def compiled(source: Path, target: Path) -> Path:
    compiler = "gcc" if source.suffix == ".c" else "g++"
    subprocess.run([compiler, "-static", "-O2", "-w", "-o", target, source], check=True)
    return target


def harness_rate(row: Row, report: Path, seed: int) -> float:
    stress = ["stress", row.source, row.source, "--generator", GENERATOR, "--seconds", "3"]
    command = [sys.executable, "-m", "harness", *(["fuzz", row.problem, row.source] if row.problem else stress)]
    subprocess.run([*command, "--seed", str(seed), "--json", report], check=True, stdout=subprocess.DEVNULL)
    result = json.loads(report.read_text())
    return result["cases_tried"] / result["seconds"]


def oj_rate(generator: str, program: Path) -> float:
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
        time.sleep(2.5)
        return (attempts(log) - before) / clock.elapsed
    finally:
        if peer.poll() is None:
            os.killpg(peer.pid, signal.SIGKILL)
        peer.wait()


def attempts(log: Path) -> int:
    return log.read_bytes().count(b"-th attempt\n")


if __name__ == "__main__":
    main()
