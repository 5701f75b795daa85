"""The time to find each fault in benchmarks/needles: `python -m benchmarks.needles [NAME...] [--seeds N]`.

A wrong answer is sought by `fuzz`, and a slow solution by `fuzz --slow`, on two workers. The seconds are those of the
search, which include the traced builds. Exits 1 if a fault is not found within 30 s.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tabulate import tabulate

HARNESS = Path(sys.executable).with_name("harness")
NEEDLES = Path(__file__).with_name("needles")
SECONDS = 30


def hunt(problem: Path, program: Path, seed: int) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        options = ["--seed", str(seed), "--seconds", str(SECONDS), "--shrink-seconds", "0", "-j", "2"]
        options += ["--slow"] * (program.parent.name == "time_limit_exceeded")
        done = subprocess.run([HARNESS, "fuzz", problem, program, *options, "--json", report], capture_output=True)
        if done.returncode not in (0, 1):
            sys.exit(done.stderr.decode())
        return json.loads(report.read_text())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=sorted(path.parent.name for path in NEEDLES.glob("*/problem.yaml")))
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    rows, missed = [], 0
    for name in arguments.names:
        for program in sorted((NEEDLES / name).glob("solutions/[!a]*/*")):
            reports = [hunt(NEEDLES / name, program, seed) for seed in range(1, arguments.seeds + 1)]
            found = [report for report in reports if report["failures"]]
            missed += len(reports) - len(found)
            seconds = [report["seconds"] for report in found]
            cases = [report["cases_tried"] for report in found]
            figures = [statistics.median(seconds), max(seconds), statistics.median(cases)] if found else [None] * 3
            growths = dict.fromkeys(report["growth"] for report in found if report["growth"])
            rows.append([f"{name}/{program.name}", f"{len(found)} of {len(reports)}", *figures, ", ".join(growths)])
    print(tabulate(rows, ["fault", "found", "median s", "worst s", "median cases", "growth"], floatfmt=".1f"))
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
