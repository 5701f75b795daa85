"""`grade` and `validate` on a folder or a zip of many problems."""

import csv
import json
import re
import shutil
import zipfile
from xml.etree import ElementTree

import pytest

VALIDATOR = "import sys\nn = int(input())\nprint('too large', file=sys.stderr)\nsys.exit(42 if n < 100 else 43)\n"


@pytest.fixture
def package(write, tmp_path):
    """`package("c/twice")` writes a Kattis package with a right solution and a wrong one."""

    def make(folder, **changes):
        files = {
            "problem.yaml": "name: Twice\n",
            ".timelimit": "5\n",
            "data/secret/1.in": "2\n",
            "data/secret/1.ans": "4\n",
            "data/secret/2.in": "3\n",
            "data/secret/2.ans": "6\n",
            "input_validators/v.py": VALIDATOR,
            "submissions/accepted/ok.py": "print(2 * int(input()))\n",
            "submissions/wrong_answer/square.py": "print(int(input()) ** 2)\n",
        }
        for name, text in (files | changes).items():
            write(f"{folder}/{name}", text)
        return tmp_path / folder

    return make


@pytest.fixture
def contest(package, write, tmp_path):
    """A sound problem of each of two formats, one that cannot be read, and one with a wrong label."""
    package("finals/twice")
    package("finals/broken", **{"problem.yaml": "name: [\n"})
    package("finals/mislabelled", **{"submissions/accepted/plus.py": "print(int(input()) + 2)\n"})
    write("finals/day2/own/problem.yaml", "format: 1\ninput: |\n  n: 1..9\n")
    write("finals/day2/own/solutions/accepted/ok.py", "print(input())\n")
    write("finals/slides/talk.txt", "")
    return tmp_path / "finals"


def zipped(folder, *, wrapped=False):
    """Replaces a folder with its zip."""
    root, base = (folder.parent, folder.name) if wrapped else (folder, ".")
    shutil.make_archive(folder, "zip", root, base)
    shutil.rmtree(folder)
    return folder.with_suffix(".zip")


def results(done):
    """Returns each row's problem and result, in the table's order."""
    table = done.stdout.split("\n\n")[1].splitlines()[2:]
    return [tuple(re.match(r"(.*?)\s+(ok|failed|error|judge error)\b", line).groups()) for line in table]


ALL = [("broken", "error"), ("day2/own", "ok"), ("mislabelled", "failed"), ("twice", "ok")]


def test_every_problem_is_graded_though_one_is_broken(harness, contest, tmp_path):
    reports = ("--json", "r.json", "--csv", "r.csv", "--junit", "r.xml")
    harness("grade", "finals", *reports, status=2)
    done = harness("grade", "finals", *reports, status=2)  # Its own reports may be replaced.
    assert results(done) == ALL
    assert "finals/broken/problem.yaml, line" in done.stdout
    assert "accepted/plus.py got WA on secret/2" in done.stdout
    assert "4 problems: 2 ok, 1 failed, 1 error. 5 of 6 solutions as labelled." in done.stdout
    assert "left out, as no problem of its own was found there: slides" in done.stderr

    report = json.loads((tmp_path / "r.json").read_text())
    assert (report["format"], report["contest"]) == (1, "finals")
    assert [(each["name"], each["result"]) for each in report["problems"]] == ALL
    harness("grade", "finals/twice", "--json", "alone.json")
    alone, graded = json.loads((tmp_path / "alone.json").read_text()), report["problems"][3]["graded"]
    assert graded["suite_hash"] == alone["suite_hash"]
    assert [each["verdict"] for each in graded["submissions"]] == ["AC", "WA"]
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["solutions"], row["as_labelled"]) for row in rows] == [("", ""), ("1", "1"), ("3", "2"), ("2", "2")]
    totals = ElementTree.parse(tmp_path / "r.xml").getroot().attrib
    assert (totals["tests"], totals["failures"], totals["errors"]) == ("7", "1", "1")


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_zip_gives_the_folders_table_in_its_own_name(harness, contest, wrapped):
    zipped(contest, wrapped=wrapped)
    done = harness("grade", "finals.zip", status=2)
    assert results(done) == ALL
    assert f"  finals.zip/{'finals/' * wrapped}broken/problem.yaml, line" in done.stdout


def test_a_zip_of_zips(harness, package, write, tmp_path):
    zipped(package("set/a"))
    zipped(package("set/b", **{"problem.yaml": "name: [\n"}), wrapped=True)
    write("set/c.zip", b"PK\x03\x04 cut short")
    zipped(write("set/slides/talk.txt", "").parent)
    write("set/logos/a.png", "")
    zipped(tmp_path / "set")
    done = harness("grade", "set.zip", status=2)
    assert results(done) == [("a.zip", "ok"), ("b.zip", "error"), ("c.zip", "error")]
    assert "  set.zip/b.zip/b/problem.yaml, line" in done.stdout
    assert "logos, slides.zip" in done.stderr


def test_the_zips_in_a_zip_share_its_size_limit(harness, tmp_path):
    with zipfile.ZipFile(tmp_path / "inner.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as inner:
        inner.writestr("data/secret/1.in", bytes(16 << 20))
    with zipfile.ZipFile(tmp_path / "set.zip", "w", zipfile.ZIP_DEFLATED) as outer:
        for number in range(20):
            outer.write(tmp_path / "inner.zip", f"{number}.zip")
    assert "set.zip unpacks to 320 MiB, over the limit" in harness("grade", "set.zip", status=2).stderr


def test_a_link_in_a_zip_reaches_no_problem_outside_it(harness, package, tmp_path):
    private = package("private")
    zipped(package("set/a").parent)
    with zipfile.ZipFile(tmp_path / "set.zip", "a") as archive:
        link = zipfile.ZipInfo("b")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, str(private))
        archive.writestr("problems.yaml", "- {id: a}\n- {id: b}\n")
    assert results(harness("grade", "set.zip")) == [("a", "ok")]


def test_a_linked_problem_is_checked_once(harness, package, tmp_path):
    (package("set/b").parent / "a").symlink_to("b")
    (tmp_path / "set/c").symlink_to(package("elsewhere"))
    assert results(harness("grade", "set")) == [("b", "ok"), ("c", "ok")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("problems.yaml", "\ufeff- {id: zoo, label: A}\r\n- {id: gone, label: B}\r\n- {id: ant, label: C}\r\n"),
        (
            "contest.xml",
            '<contest><problems><problem index="a" url="x/p/zoo"/><problem index="b" url="x/p/gone"/>'
            '<problem index="c" url="x/p/ant"/></problems></contest>',
        ),
    ],
)
def test_the_contests_own_list_gives_the_order_and_letters(harness, package, write, name, text):
    for problem in ("ant", "spare", "zoo"):
        package(f"set/problems/{problem}")
    write(f"set/{name}", text)
    done = harness("validate", "set", status=2)
    expected = [("A problems/zoo", "ok"), ("B gone", "error"), ("C problems/ant", "ok"), ("problems/spare", "ok")]
    assert results(done) == expected
    assert "no folder or zip has that name" in done.stdout

    write(f"set/{name}", "<: [")
    done = harness("validate", "set")
    assert [problem for problem, _ in results(done)] == ["problems/ant", "problems/spare", "problems/zoo"]
    assert f"the list of problems is not used: set/{name}" in done.stderr


def test_a_problem_named_like_a_built_in_one_is_the_contests_own(harness, package, tmp_path):
    package("set/maze")
    assert "2 of 2 solutions as labelled" in harness("grade", ".", cwd=tmp_path / "set").stdout


def test_a_failing_checker_is_one_problems_judge_error(harness, package):
    package("set/a", **{"problem.yaml": "validation: custom\n", "output_validators/v.py": "raise SystemExit(1)\n"})
    package("set/b")
    assert results(harness("grade", "set", status=3)) == [("a", "judge error"), ("b", "ok")]
    package("set/c", **{"problem.yaml": "name: [\n"})
    harness("grade", "set", status=2)


def test_only_gives_one_problems_whole_report(harness, contest, write):
    write("finals/problems.yaml", "- {id: mislabelled, label: M}\n")
    for name in ("m", "mislabelled"):
        said = harness("grade", "finals", "--only", name, "--shrink-seconds", 0, status=1).stdout
        assert "NOT as labelled" in said
        assert "1 problem: 1 failed." in said
    assert "twice" in harness("grade", "finals", "--only", "twize", status=2).stderr


def test_what_needs_one_problem_is_refused(harness, package, write):
    package("set/problems/a")
    assert "--group does not go with a contest" in harness("grade", "set", "--group", "secret", status=2).stderr
    said = harness("grade", "set", write("ok.py", "print(4)\n"), status=2).stderr
    assert "set is not itself a problem, but set/problems/a is" in said


def test_validate_lists_every_invalid_case_of_every_problem(harness, contest, write):
    for name in ("1", "2"):
        write(f"finals/mislabelled/data/secret/{name}.in", "100\n")
    done = harness("validate", "finals", status=2)
    assert results(done) == ALL
    alone = harness("validate", "finals/mislabelled", status=1).stdout
    for said in (done.stdout, alone):
        assert re.findall(r"mislabelled/data/secret/(\d).in: invalid: .*too large", said) == ["1", "2"]
    assert "0 of 2 cases valid" in alone
    assert "2 of 2 cases valid" in harness("validate", "finals/twice").stdout


def test_validate_checks_generated_cases_too(harness, write):
    families = "groups:\n  - {name: all, points: 100, families: [{name: big, generator: big.py}]}\n"
    write("p/problem.yaml", f"format: 1\ninput: |\n  n: 1..9\n{families}")
    write("p/big.py", "print(10)\n")
    write("p/solutions/accepted/ok.py", "print(input())\n")
    assert "made an illegal input for all/big" in harness("validate", "p", status=3).stderr


def test_a_listed_problem_that_is_a_broken_link_is_an_error(harness, package, write, tmp_path):
    package("set/a")
    write("set/problems.yaml", "[{id: a}, {id: b}]")
    (tmp_path / "set/b").symlink_to("../gone")
    assert "no folder or zip has that name" in harness("grade", "set", "--only", "b", status=2).stdout


def test_a_packages_solution_in_a_missing_language_counts_as_left_out(harness, package, tmp_path):
    package("set/a", **{"submissions/accepted/ok.go": "package main\n"})
    harness("grade", "set", "--json", "r.json", env={"HARNESS_GO": "absent"})
    (problem,) = json.loads((tmp_path / "r.json").read_text())["problems"]
    assert (problem["left_out"], len(problem["graded"]["submissions"])) == (1, 2)
