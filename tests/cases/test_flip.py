"""The shipped Flip Game: its known faults, its solutions and the strength of its suite."""

import subprocess
from itertools import islice

import pytest

from harness.formats.load import load_problem
from reference.flip.case import format_board
from reference.flip.tools import fast_solve, validate
from tests.generators.flip.suites import drawn
from tests.seeds import seeds

FAULTS = {fault.name: fault for fault in load_problem("flip").faults}
VISIBLE = [name for name, fault in FAULTS.items() if not fault.sanitizer_only]

# A slip that concerns one trap must leave the other groups' marks alone.
GROUPS_LOST = {
    "white-only": {"finished", "nearer-black"},
    "black-only": {"finished", "nearer-white"},
    "zero-moves-missed": {"finished"},
    "gives-up-too-soon": {"deepest"},
    "sentinel-printed": {"impossible", "one-piece-off"},
}


@pytest.fixture(scope="module")
def passes(needs, tmp_path_factory):
    """`passes(name, text)`: whether that fault's program ends well and prints the right answer."""
    needs("gcc")
    folder = tmp_path_factory.mktemp("faults")

    def run(name, text, flag="-O0"):
        program = folder / (name + flag)
        if not program.exists():
            command = ["gcc", "-w", flag, "-x", "c", "-", "-o", program]
            subprocess.run(command, input=FAULTS[name].program.source, text=True, check=True)
        done = subprocess.run([program], input=text, capture_output=True, text=True, timeout=120)
        return done.returncode == 0 and done.stdout == fast_solve(text, {})

    return run


def test_each_fault_has_its_own_program_and_hint():
    assert (
        len({fault.program for fault in FAULTS.values()}) == len({f.hint for f in FAULTS.values()}) == len(FAULTS) > 30
    )


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.verify
def test_each_witness_is_legal_and_exposes_its_fault(passes, name):
    fault = FAULTS[name]
    validate(fault.witness, {})
    assert not passes(name, fault.witness, "-fsanitize=address" if fault.sanitizer_only else "-O0")


@pytest.mark.parametrize("seed", seeds(10))
@pytest.mark.verify
def test_two_cases_catch_each_fault(passes, seed):
    # A stride reaches every group early, which saves most of the launches.
    boards = [format_board(board) for start in range(7) for _, _, board in drawn(seed=seed)[start::7]]
    for name in VISIBLE:
        assert len(list(islice((text for text in boards if not passes(name, text)), 2))) == 2, name


@pytest.mark.verify
@pytest.mark.parametrize("name", GROUPS_LOST)
def test_one_slip_costs_only_its_groups(passes, name):
    assert {group for group, _, board in drawn(seed=0) if not passes(name, format_board(board))} == GROUPS_LOST[name]


@pytest.mark.verify
@pytest.mark.parametrize(
    "parameters", ["{}", "{rows: 3, columns: 3, no_way: -1}", "{rows: 5, columns: 3, no_way: 'NO'}"]
)
def test_solutions_get_their_labels_and_no_fault_survives(harness, write, needs, parameters):
    needs("gcc", "g++", "javac")
    write("variant/problem.yaml", f"format: 1\nextends: flip\nparameters: {parameters}\n")
    harness("grade", "./variant", "--shrink-seconds", "0")
    harness("strength", "./variant")
