"""The search for slow inputs, the growth that it reports, and what `strength` and `grade` make of slow solutions."""

import json
from pathlib import Path

import pytest

from harness.formats.load import load_problem
from harness.fuzzing.climbing import climb, described_shapes
from harness.fuzzing.growth import Cost, Meter, growth_of
from harness.fuzzing.target import Target
from harness.inputs.description import parse, read
from harness.inputs.generation.dice import Dice
from harness.inputs.generation.generator import generator_for
from harness.inputs.generation.shapes import NETWORKS, Shapes
from harness.judging.tools import Tools
from tests.harness.fuzzing.helpers import AMPLE, program

NEEDLES = Path(__file__).parents[3] / "benchmarks" / "needles"
ARRAY = "n: 1..100000\n  a[n]: 1..1e6"


def counting(work):
    return f"""#include <stdio.h>
#include <string.h>
int a[100000]; volatile long spent;
int main(void) {{
    long n;
    scanf("%ld", &n);
    for (int i = 0; i < n && scanf("%d", a + i) == 1;) i++;
    {work}
    printf("%ld\\n", n);
}}"""


QUADRATIC_IF_SORTED = counting("for (int i = 0; i < n; i++) for (int j = i; j && a[j - 1] <= a[j]; j--) spent++;")


def make(write, description=ARRAY, more=""):
    write("p/solutions/accepted/a.c", counting(""))
    return write("p/problem.yaml", f"format: 1\nlimits: {{time: 0.2}}\ninput: |\n  {description}\n{more}").parent


@pytest.mark.parametrize(
    ("description", "text", "growth"),
    [
        (ARRAY, QUADRATIC_IF_SORTED, "about n^2"),
        ("n: 1..1e18", counting("for (long i = 1; i * i <= n; i++) spent++;"), "about sqrt(n)"),
        ("n: 1..60\n  a[n]: 1..9", counting("for (long i = 0; i < 1L << n; i++) spent++;"), "exponential"),
    ],
    ids=["square", "root", "exponential"],
)
@pytest.mark.verify
def test_growth(machine, write, description, text, growth):
    rules = load_problem(str(make(write, description))).rules
    assert str(growth_of(machine, rules, program(text), AMPLE)) == growth


@pytest.mark.verify
def test_linear_growth_is_given_only_where_it_breaks_the_limit(machine, write):
    rules = load_problem(str(make(write))).rules
    assert growth_of(machine, rules, program(counting("while (n == 77777) spent++;")), AMPLE) is None
    dear = growth_of(machine, rules, program(counting("for (long i = 0; i < n * 50000; i++) spent++;")), AMPLE)
    assert str(dear) == "about n" and "each test or item costs too much" in dear.sentence


@pytest.mark.parametrize("conditions", ["", "; where simple(u, v), connected(n, u, v)"])
def test_shapes_and_their_variations_are_legal_and_fit_the_room(conditions):
    text = "n: 2..1e5, m: 1..2e5; repeat m: u: 1..n, v: 1..n, w: 1..1000" + conditions
    description = parse(text, semicolons=True)
    shapes, dice = Shapes(generator_for(description)), Dice(1)
    drawn = {shape.network: shapes.draw(shape, 2000) for shape in shapes.first(1)}
    assert all(drawn[network] for network in NETWORKS[:2])
    varied = [shapes.draw(shapes.varied(shape, dice), 2000) for shape in shapes.first(1)]
    for text in filter(None, [*drawn.values(), *varied]):
        assert read(description, text) and len(text) < 8000


@pytest.mark.verify
def test_slow_saves_a_case_that_times_out(harness, write, tmp_path):
    problem, slow = make(write), write("slow.c", QUADRATIC_IF_SORTED)
    options = ("--seconds", AMPLE, "--seed", 1, "-j", 1, "--save", "found", "--json", "r.json")
    assert "about n^2" in harness("fuzz", problem, slow, "--slow", *options, status=1).stdout
    report = json.loads((tmp_path / "r.json").read_text())
    assert (report["growth"], report["failures"][0]["verdict"]) == ("about n^2", "TLE")
    assert "TLE" in harness("grade", problem, slow, "--cases", "found", "--shrink-seconds", 0, status=1).stdout


def test_slow_refuses_other_kinds_of_search(harness, write):
    assert "--slow" in harness("fuzz", "flip", write("a.c", ""), "--slow", "--sanitize", status=2).stderr


@pytest.mark.verify
def test_harden_finds_a_case_for_a_slow_solution(harness, write, tmp_path):
    problem = make(write, more="groups:\n  - {name: small, generate: [tiny]}\n")
    write("p/solutions/time_limit_exceeded/slow.c", QUADRATIC_IF_SORTED)
    assert "catches it" in harness("strength", problem, "--harden", "h", "--harden-seconds", AMPLE, status=1).stdout
    (case,) = (tmp_path / "h").glob("*.in")
    assert int(case.read_text().split()[0]) == 100000


@pytest.mark.verify
@pytest.mark.parametrize("name", ["sort-numbers", "distinct-values", "flight-prices", "club-leaders"])
def test_a_climb_finds_a_needles_costly_shape(machine, name):
    problem = load_problem(str(NEEDLES / name))
    right, slow = (Meter(machine, problem.rules, Target("", each.program), Cost.STEPS) for each in problem.solutions)

    def ratio(seed):
        starts = described_shapes(Tools(problem.rules, machine), seed)
        leaders = climb(starts, slow.measure, slow.room, 200 * seed, seed, lambda: False)
        texts = filter(None, (shape.text(3 * slow.room) for shape in leaders))
        return max(slow.measure(text) / right.measure(text) for text in texts)

    assert any(ratio(seed) > 5 for seed in range(5))
