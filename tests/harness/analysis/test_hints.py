"""Conditions, shared bugs, notes and challenges, on a stranger's problem with no catalogue."""

import json

import pytest

from harness.analysis.conditions.clauses import ANSWER, clauses_true_of
from harness.analysis.conditions.columns import columns_of
from harness.analysis.conditions.columns import tests_of as values_of
from harness.inputs.description import DescriptionError, InputError, parse, read, restrict
from harness.inputs.generation import random_cases
from tests.harness.adding import graded
from tests.harness.work.dask_cluster import Cluster

AMPLE = ("--shrink-seconds", 60)
DESCRIPTION = "input: |\n  n: 1..1000\n  a[n]: -1e9..1e9\n"
GROUPS = "groups: [{name: secret, points: 100, files: cases}]\n"
CASES = [[-1], [5], [-7, -3, -9], [1, 2, 3], [4, 4, 1], [0, -2], [9, 1, 8, 2], [-5, -6], [3, -1, 7, 0, 2]]


def largest(start="a[0]", then="", declarations=""):
    """C that prints the largest of the numbers."""
    return f"""#include <stdio.h>
int a[1000];
int main(void) {{
    int n; {declarations}
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    long long best = {start};
    for (int i = 0; i < n; i++) if (a[i] > best) best = a[i];
    {then}
    printf("%lld\\n", best);
}}
"""


def make_problem(write, description=DESCRIPTION, cases=CASES):
    write("max/problem.yaml", f"format: 1\nlimits: {{time: 1}}\n{description}{GROUPS}")
    write("max/solutions/accepted/max.c", largest())
    for number, case in enumerate(cases):
        write(f"max/cases/{number}.in", text_of(case))


def text_of(case):
    return f"{len(case)}\n{' '.join(map(str, case))}\n"


def by_id(result):
    return {each["id"]: each for each in result["submissions"]}


@pytest.fixture(autouse=True)
def _compiler(needs):
    needs("gcc")


@pytest.mark.verify
@pytest.mark.parametrize(
    "text",
    [
        "n: 0..5, k: -4..4; a[n]: -3..3",
        "t: 1..3; tests t:;  n: 1..5, m: 0..4;  repeat m: u: 1..n, v: 1..n",
        'repeat 0..4 until "end": x: 0..2 decimals 1',
        's: /[a"B]{1,4}/; t: /[a ]{0,2}a/; repeat 2: row: /[.#]{2}/, y: 1..3',
        'q: 1..3; repeat q:;  one of:;    "A", x: 0..4;    "B", l: 1..3, r: l..3',
    ],
)
def test_each_clause_means_what_its_where_says(text):
    description = parse(text, semicolons=True)
    inputs = random_cases(description, 1, 0.5, 14)
    tests = [values_of(description, each, False)[0] | {ANSWER: []} for each in inputs]
    proposed = (clause for test in tests[:2] for clause in clauses_true_of(test, columns_of(description, False), [3]))
    clauses = {clause.where: clause for clause in proposed if clause.where}
    assert len(clauses) > 20
    for where, clause in list(clauses.items())[:: len(clauses) // 150 + 1]:
        try:
            narrowed = restrict(description, where)
        except DescriptionError as error:
            pytest.fail(f"{where}: {error}")
        for each, test in zip(inputs, tests, strict=True):
            try:
                accepted = read(narrowed, each) is not None
            except InputError:
                accepted = False
            assert accepted == clause.holds(test), (where, each)


def test_a_student_gets_a_condition_and_an_input_that_is_not_secret(harness, write, tmp_path):
    make_problem(write)
    write("class/zero.c", largest("0"))
    (result,) = graded(harness, tmp_path, "max", "class", *AMPLE, "--feedback", "pages", status=1)["submissions"]
    assert (result["fails_when"], result["fails_when_words"]) == ("a < 0", "It fails when all of a are negative.")
    assert not result["counterexample"]["secret"]
    assert result["counterexample"]["input"] not in map(text_of, CASES)
    page = (tmp_path / "pages/zero.c.html").read_text()
    assert "all of a are negative" in page
    assert "An input that your program gets wrong" in page


@pytest.mark.verify
def test_a_class_is_gathered_by_bug_in_any_language_whatever_it_prints(harness, write, tmp_path):
    make_problem(write)
    read_them = "input()\na = list(map(int, input().split()))\n"
    write("class/zero.c", largest("0"))
    write("class/none.py", read_them + "print(max(a) if max(a) >= 0 else 'none')")
    write("class/hangs.c", largest("0", "if (n == 5 && a[2] == 7 && a[0] == 3) for (volatile int i = 1; i;);"))
    write("class/one.c", largest(then="if (n == 1) best++;"))
    write("class/one.py", read_them + "print(max(a[0], a[1], *a))")
    write("class/always.c", largest(then="best++;"))
    found = by_id(graded(harness, tmp_path, "max", "class", *AMPLE, status=1))
    bugs = {name: each["bug"] for name, each in found.items()}
    assert bugs == {"zero.c": 1, "none.py": 1, "hangs.c": 1, "one.c": 2, "one.py": 2, "always.c": None}
    assert found["one.py"]["fails_when"] == "n == 1"
    assert "it stopped with the exception IndexError at one.py line 3" in found["one.py"]["notes"]
    assert found["always.c"]["fails_when_words"] == "It fails on nearly every input."
    shown = harness("grade", "max", "class", *AMPLE, "--html", "class.html", status=1).stdout
    for report in (shown.partition("Shared bugs")[2], (tmp_path / "class.html").read_text().partition('id="bugs"')[2]):
        assert report.index("all of a are negative") < report.index("n = 1")


def test_a_failure_by_chance_gets_no_condition(harness, write, tmp_path):
    make_problem(write, "input: |\n  n: 3..1000\n  a[n]: 1000..1e9\n", [[1000 + at, 2000, 3000] for at in range(8)])
    hashed = (
        "unsigned h = 0; for (int i = 0; i < n; i++) h = (h + a[i]) * 2654435761u, h ^= h >> 15; best += h >> 9 & 1;"
    )
    (result,) = graded(harness, tmp_path, "max", write("a.c", largest(then=hashed)), *AMPLE, status=1)["submissions"]
    assert result["counterexample"]
    assert result["fails_when"] is result["fails_when_words"] is None


def test_a_failure_on_one_secret_input_is_withheld(harness, write, tmp_path):
    write("one/problem.yaml", f"format: 1\ninput: 'n: 1..9999'\n{GROUPS}")
    write("one/solutions/accepted/a.py", "print(input())")
    write("one/cases/1.in", "7351\n")
    write("a.py", "n = input()\nif int(n) * 2 == 14702: raise type('E' + n + 'Error', (Exception,), {})(n)\nprint(n)")
    harness("grade", "one", "a.py", "--shrink-seconds", 0.5, "--feedback", "pages", status=1)
    page = (tmp_path / "pages/a.py.html").read_text()
    assert "7351" not in page
    assert "withheld" in page
    assert "a.py line 2" in page


@pytest.mark.verify
def test_a_problem_with_only_cases_and_a_solution_gives_a_fresh_counterexample(harness, write, tmp_path):
    make_problem(write, "")
    (result,) = graded(harness, tmp_path, "max", write("a.c", largest("0")), *AMPLE, status=1)["submissions"]
    assert not result["counterexample"]["secret"]
    assert result["fails_when"] is None
    assert "are negative (reading the input as: n / a...)" in result["fails_when_words"]


@pytest.mark.verify
@pytest.mark.parametrize(
    ("source", "notes"),
    [
        (
            largest(then="best += 1000 / (n - 1) / 2000 + a[0] % (n - 1) / 9;"),
            ["SIGFPE", "a.c line 9: a division by zero"],
        ),
        (largest(then="volatile int b[2] = {0}; if (n > 2) best += 1 + (b[n] & 1);"), ["a.c line 9: an index"]),
        (largest(then="for (int i = 0; i < n; i++) sum += a[i]; best = sum;", declarations="int sum;"), ["on line 4"]),
        (largest(then="if (n == 999) extra = 1; best += extra;", declarations="int extra;"), ["extra", "line 4"]),
    ],
    ids=["division", "index", "uninitialised sum", "uninitialised with no warning"],
)
def test_the_line_is_named_in_c(harness, write, tmp_path, source, notes):
    make_problem(write)
    result = graded(harness, tmp_path, "max", write("a.c", source), "--shrink-seconds", 0.3, status=1)
    for note in notes:
        assert note in "\n".join(result["submissions"][0]["notes"])


def test_fuzz_gives_the_notes_and_the_condition(harness, write):
    make_problem(write)
    redirected = write("a.c", largest(then='\n#if !ONLINE_JUGDE\nfreopen("o.txt", "w", stdout);\n#endif'))
    shown = harness("fuzz", "max", redirected, "--seed", 1, "--shrink-seconds", 0, status=1).stdout
    assert "a.c line 11: freopen swaps standard output" in shown
    done = harness("fuzz", "max", write("b.c", largest("0")), "--seed", 1, "--json", "-", status=1)
    assert json.loads(done.stdout)["failures"][0]["fails_when"] == "a < 0"


def test_grade_says_when_shrinking_was_cut_short(harness, write, tmp_path):
    make_problem(write, cases=[range(-900, -1)])
    result = graded(harness, tmp_path, "max", write("a.c", largest("0")), "--shrink-seconds", 0.001, status=1)
    assert any("Shrinking ran out of time" in note for note in result["submissions"][0]["notes"])


@pytest.mark.verify
def test_a_slow_program_is_told_the_limit_and_its_growth(harness, write, tmp_path):
    make_problem(write, DESCRIPTION.replace("1000", "200000"), [range(200_000)])
    slow = largest(then="volatile int k = 0; for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) k++;")
    source = write("a.c", slow.replace("1000", "200000"))
    write("max/solutions/accepted/max.c", largest().replace("1000", "200000"))
    notes = " ".join(graded(harness, tmp_path, "max", source, *AMPLE, status=1)["submissions"][0]["notes"])
    assert "more than 1 s" in notes
    assert "about n^2" in notes


def test_no_input_is_made_up_where_cases_bring_their_own_files(harness, write, tmp_path):
    for number in (1, 2, 7):
        write(f"p/cases/{number}.in", f"{number}\n")
        write(f"p/cases/{number}.files/extra.txt", "10\n")
    write("p/problem.yaml", "format: 1\n")
    write(
        "p/solutions/accepted/a.py",
        "import glob\nprint(int(input()) + sum(int(open(f).read()) for f in glob.glob('*.txt')))",
    )
    right = write("right.py", "print(int(input()) + int(open('extra.txt').read()))")
    assert "own arguments or files" in harness("grade", "p", right, "--challenge", 5).stderr
    assert not list(tmp_path.glob("challenge-cases/*.in"))
    assert "data files of their own" in harness("fuzz", "p", right, "--seconds", 60).stdout


def test_a_challenge_finds_accepted_programs_that_are_wrong_and_changes_no_mark(harness, write, tmp_path):
    make_problem(write, cases=[[1, 2, 3], [5]])
    write("class/zero.c", largest("0"))
    write("class/minus-one.c", largest("-1"))
    kept = write("challenge-cases/notes.in", "mine")
    done = harness(
        "grade", "max", "class", "--challenge", 60, "--json", "r.json", "--feedback", "pages", "--html", "c.html"
    )
    found = by_id(json.loads((tmp_path / "r.json").read_text()))
    assert {(each["verdict"], each["score"]) for each in found.values()} == {("AC", 100)}
    saved = {path.read_text(): path.with_suffix(".ans") for path in kept.parent.glob("found-*.in")}
    for each in found.values():
        assert (
            saved[each["challenge"]["input"]].read_text()
            == each["challenge"]["expected"]
            != each["challenge"]["actual"]
        )
    assert kept.read_text() == "mine"
    assert "challenge-cases" in done.stdout
    assert "Passed the tests, but wrong" in (tmp_path / "c.html").read_text()
    assert "gets wrong" not in (tmp_path / "pages/zero.c.html").read_text()


def test_a_challenge_clears_a_right_program_and_saves_nothing_in_a_class(harness, write, tmp_path):
    make_problem(write)
    write("class/right.c", largest("-2e9"))
    assert graded(harness, tmp_path, "max", "class", "--challenge", 0.3)["submissions"][0]["challenge"] is None
    assert not (tmp_path / "challenge-cases").exists()
    assert "give --save" in harness("grade", "../max", ".", "--challenge", 1, cwd=tmp_path / "class", status=2).stderr
    write("challenge-cases", "a file of mine")
    harness("grade", "max", "class", "--challenge", 1, status=2)


@pytest.mark.verify
def test_a_program_that_prints_other_wrong_answers_gets_a_known_faults_hint(harness, write, tmp_path):
    make_problem(write)
    faults = [
        {
            "name": "zero",
            "hint": "Mind negatives.",
            "edits": [{"find": "= a[0]", "replace": "= 0"}],
            "witness": "1\n-4\n",
        },
        {
            "name": "last",
            "hint": "Mind the end.",
            "edits": [{"find": "n; i++) if", "replace": "n - 1; i++) if"}],
            "witness": "2\n1 2\n",
        },
    ]
    write("max/faults.yaml", json.dumps({"faults": faults}))
    write("class/like.c", largest(then="if (best < 0) best = 77;"))
    write("class/always.c", largest(then="best++;"))
    found = by_id(graded(harness, tmp_path, "max", "class", "--shrink-seconds", 0.5, status=1))
    assert "it may have the known fault zero: Mind negatives." in found["like.c"]["notes"]
    assert not any("known fault" in note for note in found["always.c"]["notes"])


@pytest.mark.verify
def test_most_of_a_long_secret_case_is_never_shown(harness, write, tmp_path):
    numbers = list(range(123_456_001, 123_456_041))
    make_problem(write, cases=[numbers])
    source = largest(then="int k = 0; for (int i = 0; i < n; i++) k += a[i] == 123456001 + i; best += k >= 38;")
    result = graded(harness, tmp_path, "max", write("a.c", source), "--shrink-seconds", 1, status=1)
    assert result["submissions"][0]["counterexample"]["secret"]


@pytest.mark.verify
def test_a_cluster_explains_and_challenges(harness, write, tmp_path):
    make_problem(write, cases=[[1, 2, 3], [5]])
    write("class/zero.c", largest("0"))
    write("class/one.c", largest(then="if (n == 1) best++;"))
    (tmp_path / "cluster").mkdir()
    with Cluster(tmp_path / "cluster") as cluster:
        cluster.add_workers({})
        options = (*AMPLE, "--challenge", 60, "--cluster", cluster.address)
        found = by_id(graded(harness, tmp_path, "max", "class", *options, status=1))
    assert found["one.c"]["fails_when"] == "n == 1"
    assert found["zero.c"]["challenge"]["actual"] == "0\n"
