"""Programs with planted faults, and small problems, for the fuzzer's tests."""

import time
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from harness.formats.load import load_problem
from harness.fuzzing.batch import Batch, TryBatch
from harness.fuzzing.plan import random_plan
from harness.fuzzing.search import Search
from harness.fuzzing.target import Target
from harness.inputs.streams import Input
from harness.programs.program import Program
from harness.support.blob import Blob

PROGRAMS = Path(__file__).with_name("programs")
AMPLE = 600
"""Seconds that no load on the machine uses up."""

builtin = cache(load_problem)


def source(base, *faults):
    """`base` is maze or flip, and each fault is what follows a #define."""
    return "".join(f"#define {fault}\n" for fault in faults) + (PROGRAMS / f"{base}.c").read_text()


def program(text, name="a.c", **fields):
    language = {"c": "c", "py": "python"}[name.rpartition(".")[2]]
    return Program(language, ((name, Blob.of(text.encode())),), name, **fields)


def planted(base, *faults, **fields):
    return program(source(base, *faults), **fields)


def first_batches(machine, problem, solver, count):
    batches = islice(random_plan(problem.rules, problem.groups, 1), count)
    return (TryBatch(problem.rules, (Target("a", solver),), batch, AMPLE).run(machine) for batch in batches)


def shrink(machine, rules, solver, text, seconds=AMPLE, **options):
    return Search(rules, (Target("a", solver),), seconds, Input(text), **options).counterexample(machine)


@dataclass(frozen=True)
class Given:
    """A stream of the given cases."""

    cases: tuple
    delay: float = 0
    single_cases = True

    def inputs(self, tools):
        time.sleep(self.delay)
        return (Input(case, "a test's input") for case in self.cases)


def batch_of(*cases, delay=0):
    return Batch(Given(cases, delay))


SUM = "input()\nprint(sum(map(int, input().split())))\n"
SUM_WITHOUT_BIG = "input()\nprint(sum(x for x in map(int, input().split()) if x < 70))\n"
SUM_GENERATOR = """
import random, sys
random.seed(int(sys.argv[-1]))
count = random.randint(1, 12)
print(count)
print(*(random.randint(1, 99) for _ in range(count)))
"""
SUM_VALIDATOR = """
import sys
(count,), items = (list(map(int, line.split())) for line in sys.stdin)
assert count == len(items) > 0 and all(1 <= item <= 99 for item in items)
"""


def sum_problem(write, *, validator=True, tools="", groups="[{name: all, families: [{name: any, generator: gen.py}]}]"):
    """A count, then that many numbers. It has a solution and a generator, and none of the fuzzing tools."""
    write("sum/solutions/accepted/sum.py", SUM)
    write("sum/gen.py", SUM_GENERATOR)
    write("sum/valid.py", SUM_VALIDATOR)
    listed = ", ".join(filter(None, ("validate: valid.py" if validator else "", tools)))
    return write("sum/problem.yaml", f"format: 1\ntools: {{{listed}}}\ngroups: {groups}\n").parent
