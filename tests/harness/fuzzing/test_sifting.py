"""Searches on rewound runs find what ordinary launches find, and nothing else."""

from contextlib import closing
from itertools import islice

import pytest

from harness.formats.load import load_problem
from harness.fuzzing.batch import TryBatch
from harness.fuzzing.plan import random_plan
from harness.fuzzing.probe import Probe
from harness.fuzzing.target import Target
from harness.inputs.streams import Input
from harness.work.machine import Machine
from tests.harness.fuzzing.helpers import AMPLE, batch_of, program

DOUBLING = """
#include <stdio.h>
#include <sys/auxv.h>
#define REWOUND !getauxval(AT_SYSINFO_EHDR)
int main(void) { int n; scanf("%%d", &n); %s; printf("%%d\\n", 2 * n); }
"""
CASES = [f"{n}\n" for n in range(1, 301)]


@pytest.fixture
def machine():
    """Its own, since a runner remembers which programs it may rewind."""
    with closing(Machine(sandbox=True)) as opened:
        if not opened.runner.can_rewind:
            pytest.skip("rewinding needs Landlock and x86-64")
        yield opened


def doubling(write, quirk=""):
    write("p/solutions/accepted/a.c", DOUBLING % quirk)
    return load_problem(str(write("p/problem.yaml", "format: 1\ninput: 'n: 1..1000'\n").parent))


def tried(machine, problem, fault, batch=None):
    target = Target("b", program(DOUBLING % fault, "b.c"))
    return TryBatch(problem.rules, (target,), batch or batch_of(*CASES), AMPLE).run(machine)


@pytest.mark.parametrize(("fault", "verdict"), [("n += n >= 150", "WA"), ("if (n >= 150) __builtin_trap()", "RE")])
def test_the_first_failing_case_is_found_among_sifted_ones(machine, write, fault, verdict):
    result = tried(machine, doubling(write), fault)
    assert (result.failures[0].input, result.failures[0].verdict, result.tried) == ("150\n", verdict, 150)


@pytest.mark.parametrize("is_the_solver", [False, True])
def test_a_failure_that_no_launch_shows_is_none(machine, write, is_the_solver):
    quirk = "n += REWOUND && n == 150"
    result = tried(machine, doubling(write, quirk * is_the_solver), quirk * (not is_the_solver))
    assert (result.failures, result.inconclusive, result.tried) == ({}, {}, len(CASES))


def test_a_failure_that_rewinding_hides_is_found_by_a_comparison(machine, write):
    assert tried(machine, doubling(write), "n += !REWOUND && n > 50").failures[0].verdict == "WA"


def test_a_trace_does_not_tell_a_rewound_run_from_a_launch(machine, write):
    """Otherwise a guided search would depend on what its worker had run before, and a seed would not repeat it."""
    probe = Probe(machine, doubling(write).rules, Target("b", program(DOUBLING % "", "b.c")))
    runs = [probe.run(Input("7\n"), 10) for _ in range(20)]
    assert {outcome.rewound for outcome, _ in runs} == {False, True}
    assert all(trace == runs[0][1] and trace.steps for _, trace in runs)


def test_cases_in_bulk_are_left_out_where_each_would_be_a_launch(machine, write):
    problem = doubling(write)
    bulk = next(batch for batch in islice(random_plan(problem.rules, problem.groups, 1), 100) if batch.bulk)
    assert tried(machine, problem, "", bulk).tried > 50
    python = Target("b", program("print(2 * int(input()))", "b.py"))
    assert TryBatch(problem.rules, (python,), bulk, AMPLE).run(machine).tried == 0


def test_a_quick_run_gets_the_arguments_of_its_case(machine, write):
    source = '#include <stdio.h>\nint main(int count, char **words) { puts(count > 1 ? words[1] : "none"); }'
    tester = Target("b", program(source, "b.c")).tester(machine, doubling(write).rules)
    outcomes = [tester.run(Input("7\n", answer="none\n", args=(str(n),)), 10, quick=True) for n in range(20)]
    assert [(each.verdict, each.stdout) for each in outcomes] == [("WA", b"%d\n" % n) for n in range(20)]
