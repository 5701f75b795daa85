"""Polygon packages. Their tools are small programs that speak as testlib does."""

import json
import shutil

import pytest

from harness import Counterexample, check_solver
from harness.errors import InputError
from harness.formats.load import load_problem
from harness.grading.grade import meets
from harness.model.problem import GroupRules
from harness.model.results import CaseResult, GroupResult, SubmissionResult
from harness.model.submission import Submission
from harness.model.verdict import Verdict

RIGHT = "print(2 * int(input()))\n"
CHECKER = """import sys
output, answer = (open(name).read().split() for name in sys.argv[-2:])
sys.stderr.write("ok same" if output == answer else "wrong answer they differ")
sys.exit(output != answer)
"""
VALIDATOR = """import sys
most = 9 if sys.argv[1:] == ["--testset", "tests", "--group", "small"] else 1000
if int(input()) > most:
    sys.stderr.write(f"FAIL n is above {most}")
    sys.exit(3)
"""
FILES = {
    "tests/01": "1\n",
    "files/check.py": CHECKER,
    "files/val.py": VALIDATOR,
    "files/gen.py": "import sys\nprint(sum(map(int, ' '.join(sys.argv[1:]).split())))\n",
    "files/gen.exe": b"MZ\0\0",
    "solutions/right.py": RIGHT,
}
SAMPLE = '<test method="manual" sample="true"/>'


def source(path):
    kind = {"py": "python.3", "c": "c.gcc", "py2": "python.2", "pas": "pas.fpc", "java": "java11"}[path.split(".")[-1]]
    return f'<source path="{path}" type="{kind}"/><binary path="{path}.exe" type="exe.win32"/>'


def solution(tag, name, extra=""):
    return f'<solution tag="{tag}">{source(f"solutions/{name}")}{extra}</solution>'


def generated(*lines, **attributes):
    more = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in attributes.items())
    return "".join(f'<test cmd="{line}" method="generated"{more}/>' for line in lines)


def group(name, policy, *dependencies):
    needs = "".join(f'<dependency group="{each}"/>' for each in dependencies)
    return f'<group name="{name}" points-policy="{policy}"><dependencies>{needs}</dependencies></group>'


def wrong_on(*numbers):
    return f"n = int(input())\nprint(2 * n + (n in {numbers}))\n"


@pytest.fixture
def package(write, tmp_path):
    """Writes a standard package `p`, in which the answer is twice the input."""

    def make(tests=None, files=(), groups="", judging="", resources="", assets="", solutions="", main="right.py"):
        tests = tests or SAMPLE + generated("gen 5", "gen &quot;10 20&quot; 30")
        files = FILES | dict(files)
        executables = (name for name in files if name.startswith("files/gen") and not name.endswith(".exe"))
        descriptor = f"""<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="3" short-name="twice">
<names><name language="russian" value="Дважды"/><name language="english" value="Twice"/></names>
<statements><statement language="english" path="statements/english/problem.tex" type="application/x-tex"/></statements>
<judging {judging}><testset name="tests">
<time-limit>1500</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>{tests}</tests><groups>{groups}</groups>
</testset></judging>
<files><resources>{resources}</resources>
<executables>{"".join(f"<executable>{source(name)}</executable>" for name in executables)}</executables></files>
<assets><checker type="testlib">{source("files/check.py")}</checker>{assets}
<validators><validator>{source("files/val.py")}</validator></validators>
<solutions>{solutions}{solution("main", main)}</solutions></assets>
</problem>"""
        for name, content in (files | {"problem.xml": descriptor}).items():
            write(f"p/{name}", content)
        return tmp_path / "p"

    return make


def edit(folder, old, new):
    text = (folder / "problem.xml").read_text()
    assert old in text
    (folder / "problem.xml").write_text(text.replace(old, new))


def cases_in(folder):
    return {
        path.relative_to(folder).as_posix()[:-3]: (path.read_text(), path.with_suffix(".ans").read_text())
        for path in folder.rglob("*.in")
    }


def scores(graded):
    return {name: each["score"] for name, each in graded.items()}


def test_a_standard_package_makes_the_tests_of_the_full_one_whatever_the_seed(package, harness, write, tmp_path):
    folder = package()
    before = sorted(folder.rglob("*"))
    harness("generate", "p", "-o", "standard", "--seed", 7, "-j", 1)
    assert sorted(folder.rglob("*")) == before
    expected = {"samples/01": ("1\n", "2\n"), "tests/02": ("5\n", "10\n"), "tests/03": ("60\n", "120\n")}
    assert cases_in(tmp_path / "standard") == expected

    for name, (input, answer) in expected.items():
        write(f"p/tests/{name[-2:]}", input.replace("\n", "\r\n"))
        write(f"p/tests/{name[-2:]}.a", answer.replace("\n", "\r\n"))
    for name in ("files/gen.py", "solutions/right.py"):
        (folder / name).unlink()
    harness("generate", shutil.make_archive(tmp_path / "twice-3$windows", "zip", folder), "-o", "full", "-j", 1)
    assert cases_in(tmp_path / "full") == expected


def test_name_limits_and_statement(package):
    sections = {"legend": "Double $n$.\r\n", "input": "One number.", "tutorial": "A spoiler."}
    folder = package(files={f"statement-sections/english/{name}.tex": text for name, text in sections.items()})
    problem = load_problem(str(folder))
    assert (problem.name, problem.title, problem.warnings) == ("twice", "Twice", ())
    assert (problem.rules.limits.time_seconds, problem.rules.limits.memory_mib) == (1.5, 256)
    assert problem.statement.content.text() == "Double $n$.\n\n\\section*{Input}\n\nOne number.\n"


def test_without_points_every_test_must_pass(package, marks):
    package()
    graded = marks({"right.py": RIGHT, "sample.py": wrong_on(1), "last.py": wrong_on(60)})
    assert scores(graded) == {"right": 100, "sample": 0, "last": 0}


def test_a_generator_of_several_tests_runs_once_and_is_cached(package, harness, tmp_path):
    generator = "import os\nn = os.urandom(1)[0] + 256 * (os.getpid() % 3)\n"
    generator += "for i, name in enumerate(['2', '03', '9']):\n    open(name, 'w').write(f'{n + i}\\r\\n')\nprint(1)\n"
    package(SAMPLE + generated("gens", from_file=2) + generated("gens", from_file=3), {"files/gens.py": generator})
    for seed in (1, 2):
        harness("generate", "p", "-o", f"out{seed}", "--seed", seed, "-j", 1)
    cases = cases_in(tmp_path / "out1")
    assert cases["tests/03"][0] == f"{int(cases['tests/02'][0]) + 1}\n"
    assert cases_in(tmp_path / "out2") == cases


@pytest.mark.parametrize(
    ("tests", "generator", "message"),
    [
        (generated("gen 1"), "raise SystemExit('no luck')", "the generator `gen.py 1` failed"),
        (generated("gen 1", from_file=2), "print(5)", "wrote nothing to the file 2 for tests/02"),
        (generated("gen 10", group="small"), FILES["files/gen.py"], "tests/02: n is above 9"),
    ],
)
def test_a_bad_generator_is_named(package, harness, tests, generator, message):
    package(SAMPLE + tests, {"files/gen.py": generator})
    done = harness("generate", "p", "-o", "out", "-j", 1, status=None)
    assert done.returncode in (2, 3)
    assert message in done.stderr


def test_commands_that_need_no_suite_see_the_generated_tests(package, harness, write):
    folder = package()
    write("wrong.py", wrong_on(60))
    assert "3 of 3 cases valid" in harness("validate", "p", "-j", 1).stdout
    assert "121" in harness("fuzz", "p", "wrong.py", "--seconds", 20, "--shrink-seconds", 0, "-j", 1, status=1).stdout
    with pytest.raises(Counterexample, match="60"):
        check_solver(folder, lambda text: f"{2 * int(text) + (int(text) == 60)}\n")


def test_points_policies_and_dependencies(package, marks):
    tests = '<test method="manual" sample="true" group="small" points="0"/>'
    tests += generated("gen 50", "gen 60", group="large", points=25)
    tests += generated("gen 2", group="small", points=20) + generated("gen 3", group="small", points=0)
    tests += generated("gen 20", "gen 21", group="each", points=4) + generated("gen 22", group="each", points=22)
    groups = group("large", "complete-group", "each") + group("each", "each-test", "small")
    package(tests, groups=groups + group("small", "complete-group"))
    graded = marks({f"{n}.py": wrong_on(n) for n in (0, 1, 3, 20, 22, 60)})
    assert scores(graded) == {"0": 100, "1": 0, "3": 0, "20": 46, "22": 28, "60": 50}
    assert [(each["name"], each["max_score"], each["public"]) for each in graded["0"]["groups"]] == [
        ("small-samples", 0, True),
        ("small", 20, False),
        ("each-06-07", 8, False),
        ("each-08", 22, False),
        ("large", 50, False),
    ]


@pytest.mark.parametrize(
    ("judging", "points", "expected"),
    [("", 40, 1), ('treat-points-from-checker-as-percent="true"', 40, 0.4), ("", 0, 1)],
)
def test_a_checkers_points_are_the_tests_own_or_a_percentage(package, marks, harness, judging, points, expected):
    checker = "import sys\nsys.stderr.write('points 1')\nsys.exit(7)\n"
    package(f'<test method="manual" points="{points}"/>', {"files/check.py": checker}, judging=judging)
    assert scores(marks({"a.py": RIGHT})) == {"a": expected}
    assert "quitp" in harness("export", "p", "--format", "dmoj", "-o", "out", "-j", 1, status=2).stderr


def test_the_checker_reads_the_interactors_log_against_that_of_the_main_solution(package, marks):
    interactor = "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\nreply = input()\n"
    interactor += "open(sys.argv[2], 'w').write('said ' + reply)\nsys.exit(reply == 'no')\n"
    package(
        SAMPLE + generated("gen 5"),
        {"files/talk.py": interactor},
        assets=f"<interactor>{source('files/talk.py')}</interactor>",
    )
    graded = marks({"right.py": RIGHT, "checked.py": wrong_on(5), "rude.py": "print('no')"})
    assert {name: each["verdict"] for name, each in graded.items()} == {"right": "AC", "checked": "WA", "rude": "WA"}
    assert "they differ" in graded["checked"]["cases"][1]["message"]


def test_file_input_and_output(package, marks):
    filed = "open('twice.out', 'w').write(str(2 * int(open('twice.in').read())))\n"
    package(files={"solutions/right.py": filed}, judging='input-file="twice.in" output-file="twice.out"')
    assert scores(marks({"files.py": filed, "streams.py": RIGHT})) == {"files": 100, "streams": 0}


def test_headers_graders_and_windows_leftovers(package, marks, needs):
    needs("gcc")
    for_solutions = '<stages><stage name="compile"/></stages><assets><asset name="solution"/></assets>'
    generator = '// Привет\r\n#include "big.h"\r\nint main() { printf("%I64d\\n", BIG); }\r\n'
    files = {
        "files/big.h": '#include <stdio.h>\n#include "bigger.h"\n',
        "files/bigger.h": "#define BIG 5000000000LL\n",
        "files/genbig.c": generator.encode("cp1251"),
        "files/val.py": "# Проверка входных данных\r\nint(input())\r\n".encode("cp1251"),
        "files/grader.c": '#include <stdio.h>\nlong twice(long);\nint main() { long n; scanf("%ld", &n); '
        'printf("%ld", twice(n)); }\n',
        "files/grader.py": "from solution import twice\nprint(twice(int(input())))\n",
        "solutions/right.py": "def twice(n):\n    return 2 * n\n",
    }
    resources = '<file path="files/big.h"/><file path="files/bigger.h"/><file path="files/olymp.sty"/>'
    resources += f'<file path="files/grader.c" for-types="c.*">{for_solutions}</file>'
    resources += f'<file path="files/grader.py" for-types="python.*">{for_solutions}</file>'
    package(SAMPLE + generated("genbig"), files, resources=resources)
    graded = marks({"wide.c": "long twice(long n) { return 2 * n; }", "narrow.py": "twice = lambda n: 2 * n % 2**32"})
    assert scores(graded) == {"wide.c": 100, "narrow": 0}


def test_grade_checks_the_tags_also_of_groups(package, harness, tmp_path):
    tags = '<extra-tags><extra-tag group="small" tag="accepted"/><extra-tag group="big" tag="rejected"/></extra-tags>'
    solutions = solution("wrong-answer", "late.py", tags) + solution("wrong-answer", "early.py", tags)
    solutions += solution("do-not-run", "gone.py") + solution("accepted", "old.py2")
    files = {"solutions/late.py": wrong_on(60), "solutions/early.py": wrong_on(5, 60), "solutions/old.py2": "print 1"}
    package(SAMPLE + generated("gen 5", group="small") + generated("gen 60", group="big"), files, solutions=solutions)
    done = harness("grade", "p", "--json", "out.json", "--shrink-seconds", 0, "-j", 1, status=1)
    assert "solutions/old.py2 is left out: Python 2" in done.stderr
    found = {each["id"]: each["as_labelled"] for each in json.loads((tmp_path / "out.json").read_text())["submissions"]}
    assert found == {"main/right.py": True, "wrong-answer/late.py": True, "wrong-answer/early.py": False}


@pytest.mark.parametrize(
    ("tag", "fitting"),
    [
        ("accepted", "AC"),
        ("rejected", "WA, TLE, MLE, RE, WA TLE, TLE MLE"),
        ("failed", "WA, TLE, MLE, RE, WA TLE, TLE MLE"),
        ("wrong-answer", "WA"),
        ("presentation-error", "WA"),
        ("time-limit-exceeded", "TLE"),
        ("time-limit-exceeded-or-accepted", "AC, TLE"),
        ("time-limit-exceeded-or-memory-limit-exceeded", "TLE, MLE, TLE MLE"),
        ("memory-limit-exceeded", "MLE"),
    ],
)
def test_what_each_tag_demands(package, tag, fitting):
    tagged = load_problem(str(package(solutions=solution(tag, "right.py")))).solutions[1]

    def fits(verdicts):
        cases = tuple(CaseResult("tests/01", Verdict(each)) for each in ("AC", *verdicts.split()))
        groups = (GroupResult(GroupRules("tests", 100), cases[1].verdict, 0, 100, cases),)
        return meets(SubmissionResult(Submission("a", "a", None), cases[1].verdict, 0, groups), tagged.expectation)

    assert ", ".join(filter(fits, ("AC", "WA", "TLE", "MLE", "RE", "WA TLE", "TLE MLE"))) == fitting


def test_a_standard_checker_without_its_source_is_replaced(package, marks):
    folder = package()
    edit(folder, "<checker ", '<checker name="std::rcmp4.cpp" ')
    (folder / "files/check.py").unlink()
    graded = marks({f"{error}.py": f"print(2 * int(input()) + {error})" for error in ("1e-5", "1e-3")})
    assert scores(graded) == {"1e-5": 100, "1e-3": 0}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<problem ", '<!DOCTYPE p [<!ENTITY a "b">]><problem ', "has a DOCTYPE"),
        ("</assets>", "", "cannot be read as XML: mismatched tag: line"),
        ("1500", "soon", "<time-limit> is 'soon'"),
        ("1500", "1e14", "<time-limit> is at most 3600 s"),
        ("tests/%02d<", "../%02d<", "../01 is outside the package"),
        ("files/check.py", "/etc/check.py", "/etc/check.py is outside the package"),
        ("files/check.py", "files/lost.py", "the checker files/lost.py cannot be used: the file is missing"),
        ('"gen 5"', '"other 5"', "test 2 needs the generator other, but it is not among the <executables>"),
        ('cmd="gen 5"', "", "test 2 has no file tests/02"),
        ('"gen 5"', '"gen 5" from-file="../x"', "`from-file` of test 2"),
        ("<judging ", '<judging output-file="../x" ', "`output-file` is '../x'"),
        ("<judging ", '<judging run-count="2" ', "`run-count` is 2"),
        ("solutions/right.py", "solutions/lost.py", "no answer file, and the solution solutions/lost.py is left out"),
        ("<groups>", "<groups>" + group("a", "each-test", "b") + group("b", "each-test", "a"), "depend on each other"),
        ("<groups>", "<groups>" + group("a", "each-test", "z"), "the group a depends on z, which is no group"),
    ],
)
def test_refusals_name_their_cause(package, old, new, message):
    edit(folder := package(), old, new)
    with pytest.raises(InputError) as refusal:
        load_problem(str(folder))
    assert message in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_problem_xml_as_an_editor_saves_it(package, encoding):
    folder = package()
    clean = load_problem(str(folder))
    (folder / "problem.xml").write_bytes((folder / "problem.xml").read_text().replace("\n", "\r\n").encode(encoding))
    assert load_problem(str(folder)) == clean


def test_another_systems_problem_xml_leaves_a_folder_of_cases_as_it_is(write, tmp_path):
    for name, text in {"problem.xml": '<problem id="a"/>', "1.in": "1\n", "1.out": "2\n"}.items():
        write(f"p/{name}", text)
    assert [group.rules.name for group in load_problem(str(tmp_path / "p")).groups] == ["cases"]
