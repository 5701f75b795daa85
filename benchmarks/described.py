"""How many faults the default suite of a described problem catches, beside 30 uniform files, and what it costs.

python -m benchmarks.described [--only default|uniform] [--seed N] [--survivors] [PROBLEM...]
"""

import argparse
import os
import resource
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from tabulate import tabulate

from harness.formats.load import load_problem
from harness.grading.schedule import Batch, Grader
from harness.inputs.generation.generator import generator_for
from harness.inputs.generation.style import Style
from harness.model.problem import GroupPlan, GroupRules, Problem, StoredCase
from harness.model.suite import Suite
from harness.model.verdict import Verdict
from harness.suite.assemble import assemble
from harness.support.blob import Blob
from harness.support.progress import unseen
from harness.support.store import Store
from harness.work.choose import open_executor

PROBLEMS = Path(__file__).with_name("problems")
FAILURES = frozenset({Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE})
UNIFORM_FILES = 30
MAZE = """
format: 1
extends: maze
input: |
  tests 1..max_cases until end:
    n: 1..50, m: 1..50, p: 0..10
    k: 0..500
    repeat k:
      x1: 1..n, y1: 1..m, x2: 1..n, y2: 1..m, g: 0..p
      where abs(x1 - x2) + abs(y1 - y2) == 1
    s: 0..50
    repeat s:
      x: 1..n, y: 1..m, q: 1..p
groups: [{name: described}]
"""


def uniform(problem: Problem, seed: int) -> Problem:
    """Returns the problem with files in which every size, value and letter is uniform within its bounds."""
    description = problem.rules.description
    shapes = dict.fromkeys(("tree", "graph", "intervals", "text", "grid"), "random")
    choices = shapes | {"sizes": "uniform", "values": "uniform", "tests": "any", "labels": "shuffled", "mix": "even"}
    style = Style("uniform", choices=choices, fields={item.name: "uniform" for item in description.fields})
    texts = (generator_for(description).styled(style, f"{seed}/{number}") for number in range(UNIFORM_FILES))
    cases = tuple(StoredCase(str(number), Blob.of(text.encode()), None) for number, text in enumerate(texts) if text)
    return replace(problem, groups=(GroupPlan(GroupRules("uniform", 100), cases),))


def survivors(grader: Grader, problem: Problem, suite: Suite) -> list[str]:
    """Returns the faults that pass every case. Small cases run first, and the first failure is enough."""
    batch = Batch(tuple(sorted(suite.cases, key=lambda case: case.input.size)), FAILURES)
    names = {fault.program: fault.name for fault in problem.faults if not fault.sanitizer_only}
    passing = []
    for record in grader.run([(program, [batch]) for program in names]):
        verdicts = {result.verdict for result in record.results(batch)}
        if verdicts & {Verdict.CE, Verdict.JE}:
            raise SystemExit(f"{problem.name}: {names[record.program]} could not be judged")
        if not verdicts & FAILURES:
            passing.append(names[record.program])
    return passing


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def measure(folder: Path, data: str, seed: int, show_survivors: bool) -> list:
    problem = load_problem(str(folder))
    start, start_cpu = time.perf_counter(), cpu_seconds()
    # The workers' CPU time is counted only once they have ended.
    with open_executor(None, sandbox=True) as executor:
        suite = assemble(problem if data == "default" else uniform(problem, seed), seed, executor, unseen)
    seconds, cpu = time.perf_counter() - start, cpu_seconds() - start_cpu
    with open_executor(None, sandbox=True) as executor, Store() as store:
        passing = survivors(Grader(problem.rules, executor, store), problem, suite)
    faults = sum(not fault.sanitizer_only for fault in problem.faults)
    if show_survivors:
        print(f"{folder.name}, {data}: {len(passing)} of {faults} survive", *passing, flush=True)
    megabytes = sum(case.input.size + case.answer.size for case in suite.cases) / 1e6
    return [folder.name, data, len(suite.cases), faults - len(passing), faults, megabytes, seconds, cpu]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*", help="names in benchmarks/problems, or maze; by default all")
    parser.add_argument("--only", choices=("default", "uniform"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--survivors", action="store_true", help="name the faults that were not caught")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("HARNESS_CACHE", str(Path(scratch, "cache")))
        (maze := Path(scratch, "maze")).mkdir()
        (maze / "problem.yaml").write_text(MAZE)
        folders = [*sorted(path.parent for path in PROBLEMS.glob("*/problem.yaml")), maze]
        folders = [folder for name in options.problems for folder in folders if folder.name == name] or folders
        for data in [options.only] if options.only else ["default", "uniform"]:
            rows = [measure(folder, data, options.seed, options.survivors) for folder in folders]
            headers = ["Problem", "Data", "Files", "Caught", "Faults", "MB", "Seconds", "CPU seconds"]
            print(tabulate(rows, headers, "github", floatfmt=".1f"))
            caught, faults = (sum(row[column] for row in rows if row[0] != "maze") for column in (3, 4))
            print(f"\n{data} data, without the maze: {caught} of {faults} faults\n", flush=True)


if __name__ == "__main__":
    main()
