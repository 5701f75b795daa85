"""The guided search, on faults that random inputs all but never show."""

from pathlib import Path
from random import Random

import pytest

from harness.formats.load import load_problem
from harness.fuzzing.batch import Batch, TryBatch
from harness.fuzzing.gaps import close_gap
from harness.fuzzing.guided import ExtremeAnswers, Guided
from harness.fuzzing.probe import Probe
from harness.fuzzing.target import Target
from harness.inputs.streams import Input
from harness.inputs.words import Words
from harness.model.verdict import Verdict
from harness.programs.tracing import read_trace
from tests.harness.fuzzing.helpers import AMPLE, program

NEEDLES = Path(__file__).parents[3] / "benchmarks" / "needles"
TOTAL_C = """#include <stdio.h>
int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    puts(7 * a + 3 * b >= 5000011 ? "big" : "small");
}"""
TOTAL_PY = 'a, b = map(int, input().split())\nprint("big" if 0 < 5000011 <= 7 * a + 3 * b else "small")\n'


@pytest.fixture
def total(write):
    write("p/solutions/accepted/a.c", TOTAL_C)
    return load_problem(str(write("p/problem.yaml", "format: 1\ninput: 'a: 1..1e6, b: 1..1e6'\n").parent))


def run(machine, problem, solver, episode):
    return TryBatch(problem.rules, (Target("a", solver),), Batch(episode), AMPLE).run(machine)


@pytest.mark.parametrize("solver", [program(TOTAL_C), program(TOTAL_PY, "a.py")], ids=["c", "python"])
def test_a_trace_gives_the_gap_and_is_repeatable(machine, total, solver):
    probe = Probe(machine, total.rules, Target("a", solver))
    (outcome, trace), (_, again) = (probe.run(Input("100 10\n", answer="small\n"), 10) for _ in range(2))
    assert outcome.verdict is Verdict.AC
    assert trace == again and trace.steps > 0
    assert any(abs(abs(gap) - (5000011 - 730)) <= 1 for gap in trace.gaps.values())


def test_a_traced_python_program_means_the_same(machine, total):
    text = '''"""Doc."""
from __future__ import annotations
calls = []
def f(x):
    calls.append(x)
    return x
class C:
    big = [n for n in range(9) if 2 < n <= 4]
print(1 < f(0) < f(5), calls, C.big, "%d" % 7, 10**400 > 1.5, float("nan") == 1, __doc__)
'''
    probe = Probe(machine, total.rules, Target("a", program(text, "a.py")))
    outcome, trace = probe.run(Input("", answer=""), 10)
    assert trace and outcome.stdout == b"False [0] [3, 4] 7 True False Doc.\n"


@pytest.mark.parametrize("stderr", [b"", b"\0traced\0", b"\xff" * 16 + b"\0traced\0"])
def test_a_broken_trace_is_ignored(stderr):
    assert read_trace(stderr) is None


@pytest.mark.parametrize(
    "gap",
    [
        lambda a, b, c: 97 * a + 89 * b - 40_000,
        lambda a, b, c: a * a * a - 343_000_000,
        lambda a, b, c: a + b + c - 2900,
    ],
    ids=["two numbers", "not linear", "wider than one range"],
)
def test_a_gap_is_closed_by_legal_inputs_in_few_runs(gap):
    runs = []

    def is_legal(text):
        return all(1 <= int(word) <= 1000 for word in text.split())

    def gap_of(text):
        runs.append(text)
        return gap(*map(int, text.split()))

    assert close_gap("5 9 3\n", gap_of, is_legal, Random(1))
    assert len(runs) < 80 and all(map(is_legal, runs)) and 0 in map(gap_of, list(runs))


def test_words_keep_a_decimals_places_and_the_spacing():
    words = Words("2  0.05\nab\n")
    assert words.with_changes({3: words.numbers[3] - 10}) == "2  -0.05\nab\n"


@pytest.mark.parametrize(
    "solver",
    [
        program(TOTAL_C.replace(">=", ">")),
        program(TOTAL_PY.replace("<= 7", "< 7"), "a.py"),
        program("void __sanitizer_cov_trace_pc(void) {}\n" + TOTAL_C.replace(">=", ">")),
    ],
    ids=["c", "python", "will not build traced"],
)
def test_a_cut_off_is_hit_exactly_and_a_seed_repeats_it(machine, total, solver):
    first, second = (run(machine, total, solver, Guided(1, 3000)).failures[0] for _ in range(2))
    a, b = map(int, first.input.split())
    assert 7 * a + 3 * b == 5000011
    assert first == second and first.stderr == ""


def test_a_fault_of_the_traced_build_alone_is_no_failure(machine, total):
    text = "import sys\nif sys.gettrace():\n    print('traced')\n" + TOTAL_PY
    result = run(machine, total, program(text, "a.py"), Guided(1, 30))
    assert result.tried and not result.failures


@pytest.mark.verify
@pytest.mark.parametrize("name", ["bulk-discount", "next-day", "count-matches", "winding-route"])
def test_a_needle_is_found(machine, name):
    problem = load_problem(str(NEEDLES / name))
    episodes = (ExtremeAnswers(seed, 20) if name == "winding-route" else Guided(seed, 4000) for seed in range(1, 9))
    assert any(run(machine, problem, problem.solutions[1].program, episode).failures for episode in episodes)
