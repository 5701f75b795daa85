import json
import subprocess
import sys

import pytest

from tests.harness.fuzzing.helpers import AMPLE, SUM, SUM_GENERATOR, SUM_VALIDATOR, SUM_WITHOUT_BIG


@pytest.fixture
def stress(harness, write):
    for name, text in {
        "a.py": SUM_WITHOUT_BIG,
        "b.py": SUM,
        "gen.py": SUM_GENERATOR,
        "valid.py": SUM_VALIDATOR,
    }.items():
        write(name, text)

    def run(*arguments, status=1):
        options = (
            "--generator",
            "gen.py",
            "--seed",
            1,
            "--seconds",
            AMPLE,
            "--shrink-seconds",
            AMPLE,
            "--json",
            "out.json",
        )
        return harness("stress", *arguments, *options, status=status)

    return run


def failure_in(folder):
    (failure,) = json.loads((folder / "out.json").read_text())["failures"]
    return failure


@pytest.mark.verify
def test_without_a_validator_the_finding_is_the_generators_own_shortest(stress, tmp_path):
    assert "needs --validator" in stress("a.py", "b.py").stdout
    failure = failure_in(tmp_path)
    seed = failure["origin"].split()[-1]
    assert failure["input"] == subprocess.check_output([sys.executable, tmp_path / "gen.py", seed], text=True)
    count, item = failure["input"].split()
    assert (failure["program"], count, failure["expected"], failure["actual"]) == ("a.py", "1", f"{item}\n", "0\n")


@pytest.mark.verify
def test_with_a_validator_it_is_cut_down(stress, tmp_path):
    stress("a.py", "b.py", "--validator", "valid.py")
    assert failure_in(tmp_path)["input"] == "1\n70\n"


@pytest.mark.verify
def test_only_a_difference_beyond_the_tolerance_counts(stress, write, tmp_path):
    write("a.py", SUM_WITHOUT_BIG.replace("print(", "print(1e-9 + ").replace("x < 70", "x < 99"))
    stress("a.py", "b.py", "--tolerance", "1e-6", "--validator", "valid.py")
    assert failure_in(tmp_path)["input"] == "1\n99\n"


@pytest.mark.verify
def test_a_crash_of_the_trusted_program_is_its_own_and_has_no_answer_to_save(stress, write, tmp_path):
    write("b.py", "raise SystemExit(3)\n")
    stress("a.py", "b.py", "--save", "found")
    assert (failure_in(tmp_path)["program"], failure_in(tmp_path)["verdict"]) == ("b.py", "RE")
    assert not (tmp_path / "found").exists()


@pytest.mark.parametrize(
    ("generator", "message"),
    [
        ("print('1\\n5')", "gen.py ignores its seed"),
        ("import os\nprint(1)\nprint(int.from_bytes(os.urandom(8), 'big'))", "gen.py is not repeatable"),
        ("raise SystemExit('oops')", "gen.py, given seed 1, failed: exited with status 1\noops"),
    ],
)
def test_a_bad_generator_is_reported(stress, write, generator, message):
    write("gen.py", generator)
    assert message in stress("a.py", "b.py", status=3).stderr
