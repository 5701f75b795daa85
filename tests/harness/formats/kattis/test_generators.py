"""BAPCtools' generators.yaml. The names and seeds expected here are those that `bt generate` gives."""

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem

FILES = {
    "problem.yaml": "name: Twice\n",
    "submissions/accepted/right.py": "print(2 * int(input()))\n",
    "generators/say.py": "import sys\nprint(sys.argv[1])\n",
}


@pytest.fixture
def package(write, tmp_path):
    def make(listing, files=()):
        for name, content in (FILES | {"generators/generators.yaml": listing} | dict(files)).items():
            write(f"p/{name}", content)
        return tmp_path / "p"

    return make


def arguments(folder):
    groups = load_problem(str(folder)).groups
    cases = {f"{group.rules.name}/{case.name}": case for group in groups for case in group.stored}
    return {name: case.command and " ".join(case.command.args) for name, case in cases.items()}


def test_names_seeds_and_includes(package):
    listing = """
random_salt: pepper
data:
  secret:
    data:
      - small:
          data:
            - "": say.py {seed}
            - again: say.py {seed:2}
            - run: {generate: "say.py {count} {name}", count: 8..=10}
      - large:
          random_salt: "1.0"
          include: [small, one]
          data:
            - many: {generate: "say.py {seed}", count: 2}
            - odd: {generate: "say.py {count} 'a b'", count: [7, 11]}
  sample:
    data:
      - one: say.py 1
  invalid_input:
    data:
      low: {in: "-1"}
"""
    small = {"02": "545176384", "03-again": "1989842868"}
    small |= {"04-run-08": "8 testcase", "05-run-09": "9 testcase", "06-run-10": "10 testcase"}
    large = {"07-many-1": "316217813", "08-many-2": "699695511", "09-odd-7": "7 a b", "10-odd-11": "11 a b"}
    assert list(arguments(package(listing)).items()) == [
        ("sample/01-one", "1"),
        *((f"secret/1-small/{name}", args) for name, args in small.items()),
        *((f"secret/2-large/{name}", args) for name, args in ({"01-one": "1"} | small | large).items()),
    ]


def test_a_package_may_list_only_samples_and_have_no_data_folder(package):
    assert arguments(package("data: {sample: {data: {a: say.py 1}}}")) == {"sample/a": "1"}


def test_a_validator_that_serves_as_a_generator_is_told_to_generate(package):
    files = {
        "input_validators/v/v.cpp": '#include "validation.h"\nint main(int c, char** v) { InputValidator in(c, v); }',
        "input_validators/v/validation.h": 'auto generate_binary_substring = "generators";',
    }
    folder = package("data: {secret: {data: {a: linked 7 -n max, b: linked --generate 8}}}", files)
    (folder / "generators/linked").symlink_to("../input_validators/v")
    assert arguments(folder) == {"secret/a": "--generate 7 -n max", "secret/b": "--generate 8"}


def test_every_way_to_make_a_case(package, harness, tmp_path):
    listing = """
solution: /submissions/accepted/right.py
generators: {parts: [first.py, lib/shared.py]}
data:
  secret:
    data:
      typed: {in: 010, ans: twenty}
      copied: {copy: manual/one}
      old: manual/two.in
      files: files.py {name}
      parts: parts
      retried: {generate: "fussy.py {seed}", retries: 5}
      other: {generate: say.py 7, solution: /generators/thrice.py}
      stored: say.py 8
      unanswered: say.py 9
"""
    files = {
        "generators/manual/one.in": "1\r\n",
        "generators/manual/one.ans": "two\n",
        "generators/manual/two.in": "2\n",
        "generators/files.py": "import sys\nfor end in ('.in', '.ans'): open(sys.argv[1] + end, 'w').write('3\\n')",
        "generators/first.py": "from shared import N\nprint(N)\n",
        "generators/lib/shared.py": "N = 4\n",
        "generators/fussy.py": "import sys\nassert int(sys.argv[1]) % 5 == 0\nprint(5)\n",
        "generators/thrice.py": "print(3 * int(input()))\n",
        "data/secret/stored.in": "80\n",
        "data/secret/stored.ans": "160\n",
        "data/secret/unanswered.in": "90\n",
    }
    folder = package(listing, files)
    before = sorted(folder.rglob("*"))
    done = harness("generate", "p", "-o", "out", "--seed", 3, "-j", 1)
    assert "warning" not in done.stderr
    assert sorted(folder.rglob("*")) == before
    made = {
        path.stem: path.read_bytes() + path.with_suffix(".ans").read_bytes()
        for path in tmp_path.glob("out/secret/*.in")
    }
    assert made == {
        "typed": b"010\ntwenty\n",
        "copied": b"1\ntwo\n",
        "old": b"2\n4\n",
        "files": b"3\n3\n",
        "parts": b"4\n8\n",
        "retried": b"5\n10\n",
        "other": b"7\n21\n",
        "stored": b"80\n160\n",
        "unanswered": b"90\n180\n",
    }


def test_settings_in_the_listing_score_and_judge_the_cases(package, marks):
    listing = """
data:
  secret:
    data:
      exact:
        test_group.yaml: {max_score: 30}
        data: {a: "say.py {{n}}"}
      rough:
        test_group.yaml: {max_score: 70}
        data: {a: {in: "5", yaml: {output_validator_args: [float_tolerance, "0.1"]}}}
"""
    package(listing, {"problem.yaml": "problem_format_version: 2025-09\nname: T\ntype: scoring\nconstants: {n: 4}\n"})
    graded = marks({"near.py": "print(2 * int(input()) + 0.01)", "eight.py": "print(8)"})
    assert {name: each["score"] for name, each in graded.items()} == {"near": 70, "eight": 30}


def test_a_case_is_answered_with_its_own_arguments(package, marks):
    scaling = "import sys\nprint(int(input()) * int([*sys.argv, 1][1]))\n"
    files = {"problem.yaml": "problem_format_version: 2025-09\nname: T\n", "submissions/accepted/right.py": scaling}
    package('data: {secret: {data: {a: {in: "5", yaml: {args: ["3"]}}}}}', files)
    graded = marks({"fifteen.py": "print(15)", "five.py": "print(5)"})
    assert {name: each["verdict"] for name, each in graded.items()} == {"fifteen": "AC", "five": "WA"}


@pytest.mark.parametrize("listing", ["data: {secret: {data: [a: lost.sh 1]}}", "data: [unclosed"])
def test_a_package_whose_cases_are_stored_needs_no_generator(package, listing):
    folder = package(listing, {"data/secret/001-a.in": "1\n", "data/secret/001-a.ans": "2\n"})
    assert arguments(folder) == {"secret/001-a": None}


@pytest.mark.parametrize(
    ("secret", "message"),
    [
        ("data: {a: lost.py}", "line 3: there is no generators/lost.py"),
        ("data: {a: old.py}", "the generator old.py cannot be used: Python 2 is not supported; run `bt generate`"),
        ("data: {a: {copy: lost}}", "secret/a has no input: generators/lost.in is missing"),
        ("data: {a: {copy: ../../a}}", "is outside the package"),
        ("data: {../a: say.py 1}", "'../a' cannot be the name"),
        ("data: {a: {generate: say.py, count: 101}}", "`count` must give 1 to 100 values"),
        ("data: {a: {in: '1', solution: null}}", "no `solution` to make one"),
        ('data: {a: "say.py \'1"}', "is not a command line"),
        ("include: [b]", "`include` names b, which is the key of no earlier case"),
    ],
)
def test_refusals_name_their_cause(package, secret, message):
    folder = package(f"data:\n  secret:\n    {secret}\n", {"generators/old.py": "#!/usr/bin/python2\nprint 1\n"})
    with pytest.raises(InputError) as refusal:
        load_problem(str(folder))
    assert message in str(refusal.value)
