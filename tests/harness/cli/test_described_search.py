"""fuzz, stress, shrink and crosscheck on inputs from a description, written or inferred."""

import json

import pytest

import harness as api

SUMS = """\
format: 1
limits: {time: 5}
input: |
  t: 1..50
  tests t:
    n: 1..300
    a[n]: 0..9
  where sum(n) <= 300
"""
# Two lines of output for each test. It stops on a file that the description forbids.
RIGHT = """\
tests, size = int(input()), 0
assert tests <= 50
for _ in range(tests):
    size += int(input())
    a = list(map(int, input().split()))
    assert size <= 300
    print(sum(a))
    print(max(a))
"""
EVEN = "import sys\nsys.exit(int(input()) % 2)\n"
DOUBLE = "print(2 * int(input()))\n"


@pytest.fixture
def search(harness, tmp_path):
    def run(*arguments, status, seconds=300):
        more = () if arguments[0] == "shrink" else ("--seed", 1, "--seconds", seconds)
        done = harness(*arguments, *more, "--json", "out.json", "--shrink-seconds", 300, status=status)
        return json.loads((tmp_path / "out.json").read_text()) | {"stdout": done.stdout}

    return run


@pytest.fixture
def sums(write):
    write("sums/problem.yaml", SUMS)
    write("sums/solutions/accepted/right.py", RIGHT)


@pytest.fixture
def evens(write):
    write("evens/problem.yaml", "format: 1\ninput: 'x: 1..20'\ntools: {validate: even.py}\n")
    write("evens/even.py", EVEN)
    write("evens/solutions/accepted/right.py", DOUBLE)
    write("odd_wrong.py", "x = int(input())\nprint(0 if x % 2 else 2 * x)\n")


@pytest.mark.verify
def test_a_fault_that_needs_two_tests_is_found(search, sums, write):
    write("keeps.py", "a = []\n" + RIGHT.replace("a = list", "a += list"))
    lines = search("fuzz", "./sums", "keeps.py", status=1)["failures"][0]["input"].split()
    assert lines == ["2", "1", "1", "1", "0"]


@pytest.mark.verify
def test_a_fault_at_the_largest_size_is_found(search, sums, write):
    write("short.py", RIGHT.replace("print(sum(a))", "print(sum(a) + (len(a) == 300))"))
    found = search("fuzz", "./sums", "short.py", status=1)
    assert found["failures"][0]["input"].split()[:2] == ["1", "300"] and not found["notes"]


def test_an_exhaustive_run_counts_only_what_the_validator_passes(search, evens):
    found = search("fuzz", "./evens", "odd_wrong.py", "--exhaustive", status=0)
    assert found["complete"] and found["cases_tried"] == found["space"]["count"] == 10


def test_a_whole_space_of_several_tests_is_run_file_by_file(search, write):
    write("p/problem.yaml", "format: 1\ninput: |\n  t: 1..2\n  tests t:\n    x: 0..1\n")
    write("p/solutions/accepted/a.py", "for _ in range(int(input())): print(input())\n")
    found = search("fuzz", "./p", "p/solutions/accepted/a.py", "--exhaustive", status=0)
    assert found["complete"] and found["cases_tried"] == 6


@pytest.mark.verify
def test_the_validator_filters_crosscheck_and_check_solver(harness, evens, write, tmp_path):
    write("evens/solutions/accepted/z.py", (tmp_path / "odd_wrong.py").read_text())
    assert "agree on 10 of the 20 legal inputs" in harness("crosscheck", "./evens").stdout
    api.check_solver(tmp_path / "evens", lambda text: f"{0 if int(text) % 2 else 2 * int(text)}", examples=10)
    with pytest.raises(api.Counterexample) as raised:
        api.check_solver(tmp_path / "evens", lambda text: "4")
    assert raised.value.input == "4\n"


def test_stress_takes_a_description_and_a_checker(search, write):
    write("first.py", "input()\na = list(map(int, input().split()))\nprint(a.index(max(a)))\n")
    write("late.py", "input()\na = list(map(int, input().split()))\nprint(len(a) - 1)\n")
    write(
        "check.py",
        "import sys\ngiven, ours, answer = (open(name).read().split() for name in sys.argv[1:])\n"
        "sys.exit(given[1 + int(ours[0])] != given[1 + int(answer[0])])\n",
    )
    arguments = "stress", "late.py", "first.py", "--input", "n: 1..4; a[n]: 0..3"
    assert search(*arguments, status=1)["failures"][0]["input"] == "2\n0 0\n"
    assert search(*arguments, "--checker", "check.py", status=1)["failures"][0]["input"] == "2\n1 0\n"


def test_a_guessed_input_that_the_trusted_program_cannot_take_blames_nobody(search, write):
    write("samples/1.in", "10\n")
    write("samples/2.in", "40\n")
    write("trusted.py", "x = int(input())\nassert x % 2 == 0\nprint(x)\n")
    write("tested.py", "x = int(input())\nprint(x if x % 10 == 0 else -1)\n")
    found = search("stress", "tested.py", "trusted.py", "--samples", "samples", status=1)
    (failure,) = found["failures"]
    assert failure["program"] == "tested.py" and int(failure["input"]) % 2 == 0
    assert found["inferred_description"].strip() in found["stdout"] and "inferred" in found["stdout"]


def test_the_trusted_program_is_blamed_for_a_crash_on_a_written_description(search, write):
    write("a.py", "print(1)\n")
    write("trusted.py", "print(1 + 0 // int(input()))\n")
    (failure,) = search("stress", "a.py", "trusted.py", "--input", "x: 0..3", status=1)["failures"]
    assert (failure["program"], failure["input"]) == ("trusted.py", "0\n")


@pytest.mark.verify
def test_a_brute_force_is_given_only_what_it_can_finish(search, write):
    write("brute.py", "print(sum(1 for _ in range(int(input()))))\n")
    write("fast.py", "n = int(input())\nprint(n + (1000 < n < 100000))\n")
    (failure,) = search("stress", "fast.py", "brute.py", "--input", "n: 1..1e18", status=1)["failures"]
    assert (failure["program"], failure["input"]) == ("fast.py", "1001\n")


@pytest.fixture
def stored_only(write):
    write("p/problem.yaml", "format: 1\ntools: {validate: even.py}\n")
    write("p/even.py", EVEN)
    write("p/solutions/accepted/right.py", DOUBLE)
    write("p/cases/1.in", "10\n")
    write("p/cases/2.in", "50\n")
    write("tens.py", "x = int(input())\nprint(0 if x % 10 else 2 * x)\n")


def test_fuzz_infers_a_description_and_filters_by_the_validator(search, stored_only):
    found = search("fuzz", "./p", "tens.py", status=1)
    assert found["failures"][0]["input"] == "2\n" and found["inferred_description"]


def test_shrink_infers_a_description(search, write):
    write("p/problem.yaml", "format: 1\n")
    write("p/solutions/accepted/right.py", "input()\nprint(max(map(int, input().split())))\n")
    write("p/cases/1.in", "3\n1 2 3\n")
    write("last.py", "input()\nprint(input().split()[-1])\n")
    write("big.in", "6\n5 9 2 8 1 7\n")
    found = search("shrink", "./p", "last.py", "big.in", status=1)
    assert found["failures"][0]["input"].startswith("2\n") and found["inferred_description"]


def test_a_bare_folder_is_fuzzed_against_a_second_program(search, write):
    for number in (10, 50):
        write(f"bare/{number}.in", f"{number}\n")
        write(f"bare/{number}.ans", f"{2 * number}\n")
    write("right.py", DOUBLE)
    write("tens.py", "x = int(input())\nprint(0 if x % 10 else 2 * x)\n")
    assert "--against" in search("fuzz", "bare", "tens.py", status=0)["notes"][0]
    found = search("fuzz", "bare", "tens.py", "--against", "right.py", status=1)
    assert [each["program"] for each in found["failures"]] == ["tens.py"] and found["inferred_description"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "Give one of --input, --samples and --generator"),
        (("--input", "n: 1..3", "--samples", "."), "Give one of"),
        (("--input", "../missing.txt"), "missing.txt: No such file"),
        (("--input", "n: 1..3; a[m]: 1..2"), "--input, line 1, column 12"),
        (("--input", "n: 1..9; where n * n == 2"), "n * n == 2"),
    ],
)
def test_stress_refuses_a_bad_source_of_inputs(harness, write, options, message):
    write("a.py", "print(1)\n")
    assert message in harness("stress", "a.py", "a.py", *options, status=2).stderr


def test_no_input_is_guessed_where_groups_differ_in_their_tolerance(search, write):
    write("p/problem.yaml", "name: Half\n")
    for group, tolerance in (("a", "0.1"), ("b", "0.01")):
        write(f"p/data/secret/{group}/testdata.yaml", f"output_validator_flags: float_tolerance {tolerance}\n")
        write(f"p/data/secret/{group}/1.in", "10\n")
        write(f"p/data/secret/{group}/1.ans", "5\n")
    write("exact.py", "print(int(input()) / 2)\n")
    write("close.py", "print(int(input()) / 2 + 0.001)\n")
    found = search("fuzz", "./p", "close.py", "--against", "exact.py", "--time-limit", 5, status=0)
    assert found["cases_tried"] == 2 and "checker's arguments" in found["notes"][0]
