"""The shipped maze problems: their known faults, their solutions and the strength of their suites."""

import json
import subprocess
from functools import cache

import pytest

from generators.maze.slips import SLIPS
from reference.maze.case import parse
from reference.maze.tools import effort, fast_solve, validate
from tests.generators.maze.helpers import PROBLEMS, made, parameters, problem
from tests.seeds import seeds

GROUP_OF_SLIP = {
    "start-is-goal-missed": "one-cell",
    "start-keys-ignored": "start-keys",
    "start-keys-only-on-return": "start-keys",
    "last-key-a-cell": "stacked-keys",
    "keys-toggled": "stacked-keys",
    "last-record-wins": "repeated-edges",
    "first-record-wins": "repeated-edges",
    "any-one-door-is-enough": "repeated-edges",
    "one-door-opens-the-edge": "repeated-edges",
    "reversed-ends-misplaced": "reversed-ends",
    "colour-10-overflows": "colour-10",
    "stale-keys": "many-cases",
    "stale-barriers": "many-cases",
    "stale-visited": "many-cases",
}
MODELLED = {
    "start-keys-ignored": "start-keys-ignored",
    "start-keys-only-on-return": "start-keys-on-return",
    "last-key-a-cell": "last-key-a-cell",
    "keys-toggled": "keys-toggled",
    "last-record-wins": "last-record-wins",
    "first-record-wins": "first-record-wins",
    "colour-10-overflows": "key-10-spills",
}

REPEATED_EDGES = {
    "last-record-wins",
    "first-record-wins",
    "last-door-wins",
    "first-door-wins",
    "door-replaces-wall",
    "door-hides-wall",
    "doors-added",
    "doors-toggled",
    "any-one-door-is-enough",
    "one-door-opens-the-edge",
}
SEVERAL_CASES = {
    "first-case-only",
    "stale-barriers",
    "stale-walls",
    "stale-doors",
    "stale-keys",
    "stale-visited",
    "stale-queue",
    "stale-answer",
    "best-answer-kept",
    "border-keys-stale",
    "answers-run-together",
}
LARGER_BOUNDS = {
    "records-cut-at-150",
    "last-record-slot-missing",
    "last-key-slot-missing",
    "table-for-a-small-grid",
    "cell-number-uses-10",
    "queue-too-small",
}
INAPPLICABLE = {
    "maze": set(),
    "maze-hdu5094": {"no-way-prints-minus-1", *REPEATED_EDGES},
    "maze-p4011": {"no-way-prints-minus-1", *REPEATED_EDGES, *SEVERAL_CASES, *LARGER_BOUNDS},
}


def faults_of(name):
    return {fault.name: fault for fault in problem(name).faults}


@cache
def answer(name, text):
    return fast_solve(text, parameters(name)).split()


@pytest.fixture(scope="module")
def output(needs, tmp_path_factory):
    """`output(fault, text)`: the tokens that the fault's program prints, or None if it crashes."""
    needs("gcc")
    folder = tmp_path_factory.mktemp("faults")
    built = {}

    def run(fault, text, flags=("-O1",)):
        if (key := (fault.program.source, flags)) not in built:
            built[key] = folder / str(len(built))
            command = ["gcc", "-w", *flags, "-x", "c", "-", "-o", built[key]]
            subprocess.run(command, input=fault.program.source, text=True, check=True)
        done = subprocess.run([built[key]], input=text, capture_output=True, text=True, timeout=120)
        return None if done.returncode else done.stdout.split()

    return run


def is_light(file):
    return not file.family.startswith(("most-states", "longest-queue", "sealed"))


def test_the_catalogue_is_large_and_each_fault_has_its_own_hint():
    faults = problem("maze").faults
    assert len(faults) >= 45
    assert len({fault.hint for fault in faults}) == len({fault.program for fault in faults}) == len(faults)


@pytest.mark.parametrize("name", faults_of("maze"))
@pytest.mark.verify
def test_each_witness_is_legal_and_exposes_its_fault(output, name):
    fault = faults_of("maze")[name]
    validate(fault.witness, parameters("maze"))
    assert (output(fault, fault.witness) == answer("maze", fault.witness)) == fault.sanitizer_only
    if fault.sanitizer_only:
        assert output(fault, fault.witness, ("-fsanitize=bounds", "-fsanitize-undefined-trap-on-error")) is None


@pytest.mark.parametrize(("name", "group"), GROUP_OF_SLIP.items())
@pytest.mark.verify
def test_one_slip_loses_its_own_group_and_large_only(output, name, group):
    fault = faults_of("maze")[name]
    files = filter(is_light, made("maze", 0))
    assert {file.group for file in files if output(fault, file.text) != answer("maze", file.text)} == {group, "large"}


@pytest.mark.parametrize(("name", "slip"), MODELLED.items())
@pytest.mark.verify
def test_the_generators_model_of_a_slip_answers_as_the_program_does(output, name, slip):
    for file in made("maze", 0):
        if file.group == GROUP_OF_SLIP[name]:
            time = SLIPS[slip](*parse(file.text))
            expected = parameters("maze")["no_way"] if time is None else str(time)
            assert output(faults_of("maze")[name], file.text) == expected.split()


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_statement_gives_the_variants_bounds(machine, name):
    from harness.judging.statement import render_statement
    from harness.judging.tools import Tools

    text = render_statement(problem(name), Tools(problem(name).rules, machine)).content.text()
    assert "{{" not in text
    assert f"K ≤ {parameters(name)['max_records']} " in text
    assert f"`{parameters(name)['no_way']}`" in text


@pytest.mark.verify
@pytest.mark.parametrize("name", PROBLEMS)
def test_the_solutions_get_their_labels(harness, needs, name):
    needs("gcc", "g++", "java")
    harness("grade", name, "--shrink-seconds", 0)


@pytest.mark.verify
def test_a_textbook_python_search_loses_only_large(harness, tmp_path):
    (solution,) = (each for each in problem("maze").solutions if each.name.endswith("sets_and_tuples.py"))
    (tmp_path / "search.py").write_text(solution.program.source)
    harness("grade", "maze", "search.py", "--json", "result.json", status=1)
    (graded,) = json.loads((tmp_path / "result.json").read_text())["submissions"]
    assert {case["name"].split("/")[0] for case in graded["cases"] if case["verdict"] != "AC"} == {"large"}


@pytest.mark.verify
@pytest.mark.parametrize("seed", seeds(10))
@pytest.mark.parametrize("name", PROBLEMS)
def test_two_cases_catch_every_fault_that_a_legal_input_exposes(harness, output, tmp_path, name, seed):
    harness("generate", name, "--seed", seed, "-o", "suite")
    cases = [(path.read_text(), path.with_suffix(".ans").read_text()) for path in tmp_path.glob("suite/*/*.in")]
    cases.sort(key=lambda case: (effort(case[0], parameters(name)) > 1_000_000, -len(case[0])))
    weak = []
    for fault in problem(name).faults:
        if not fault.sanitizer_only and fault.name not in INAPPLICABLE[name]:
            catches = (text for text, expected in cases if output(fault, text) != expected.split())
            if not (next(catches, None) and next(catches, None)):
                weak.append(fault.name)
    assert weak == []
