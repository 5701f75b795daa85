"""Reading DMOJ's init.yml."""
# ruff: noqa: F811

import pytest

from harness.errors import InputError
from harness.formats.dmoj import batches
from tests.harness.formats.listed import (  # noqa: F401
    ECHO,
    echo_cases,
    executor,
    groups,
    judged,
    load,
    scores,
    wrong_on,
    zipped,
)

ONE_CASE = "test_cases: [{in: a.in, out: a.out, points: 10}]\n"
AC, WA = ("AC", 1), ("WA", 0)


@pytest.mark.verify
def test_points_and_a_tolerance_from_the_command_line(harness, write):
    write("p/init.yml", "checker: {name: floats, args: {precision: 4}}\npoints: 10\ntest_cases:\n- {in: a, out: b}")
    write("p/a", "3\n"), write("p/b", "0.333333\n"), write("a.py", "print(1 / int(input()))")
    done = harness("grade", "p", "a.py")
    assert "out of 10" in done.stdout and "1 AC" in done.stdout and "--time-limit" in done.stderr


def test_batches_dependencies_inherited_keys_and_cases_worth_nothing(load, scores):
    init = """
points: 5
pretest_test_cases: [{in: a.in, out: a.out, points: 9}]
test_cases:
- {in: b.in, out: b.out}
- {in: c.in, out: c.out}
- {points: 30, out: d.out, batched: [{in: d.in}, {in: e.in, out: e.out}]}
- {points: 60, dependencies: [1], batched: [{in: f.in, out: f.out}]}
"""
    problem = load({"init.yml": init, **echo_cases(*"abcdef")})
    expected = [("AC", 100), ("WA", 0), ("WA", 95), ("WA", 10), ("WA", 40)]
    assert scores(problem, ECHO, *map(wrong_on, (1, 2, 5, 6))) == expected


@pytest.mark.parametrize(
    ("names", "settings", "expected"),
    [
        (["p.10", "p.2", "p.1"], "", [("cases", 3, "sum", 3)]),
        (["p.2.1", "p.1.2", "p.1.1"], "points: 7", [("batch1", 7, "all", 2), ("batch2", 7, "all", 1)]),
        (["1", "2"], "test_cases: {case_points: [3, 4]}", [("cases-1", 3, "sum", 1), ("cases-2", 4, "sum", 1)]),
        (
            ["x-a", "x-b"],
            r"test_cases: {input_format: '(?P<batch>x)-(?P<case>.)\.in', output_format: '(?P<batch>x)-(?P<case>.)\.o'}",
            [("batch1", 1, "all", 2)],
        ),
    ],
)
def test_patterns_find_the_cases_in_an_archive(load, write, names, settings, expected):
    zipped(write("p/data.zip", ""), echo_cases(*names))
    problem = load({"init.yml": f"archive: data.zip\n{settings}"})
    assert groups(problem) == expected
    assert all(case.input == case.answer for group in problem.groups for case in group.stored)


def test_a_pattern_that_never_finishes_is_stopped(load, write, monkeypatch):
    monkeypatch.setattr(batches, "_MATCHING_SECONDS", 0.05)
    zipped(write("p/data.zip", ""), echo_cases("a" * 60))
    with pytest.raises(InputError, match="input_format: takes more than the limit"):
        load({"init.yml": "archive: data.zip\ntest_cases: {input_format: '(a+)+b'}"})


@pytest.mark.parametrize(
    ("checker", "outputs"),
    [
        ("standard", {"\n 1   2 \r\n\nb": AC, "1\n2\nb\n": WA, "1 2 b\n": WA, "1 2\nB\n": WA}),
        ("identical", {"1 2\nb\n": AC, "1 2\nb": WA}),
        ("floats", {"1.0000005 2.0000015\nb": AC, "1 2.00001\nb": WA}),
        ("{name: floatsabs, args: {precision: 1}}", {"1.09 2\nb": AC, "1 2.15\nb": WA}),
        ("{name: floatsrel, args: {precision: 1}}", {"1 2.15\nb": AC, "1.15 2\nb": WA}),
        ("sorted", {"b\n1  2": AC, "b\n2 1": WA}),
        ("unordered", {"b 2 1": AC, "b 2": WA}),
        ("easy", {"B21": AC, "b22": WA}),
        ("rstripped", {"1 2 \nb\n": AC, "1  2\nb\n": WA}),
        ("linecount", {" 1 2\nb": AC, "1 2\nc": ("WA", 0.5), "1 2\nb\nc": WA}),
        ("{name: linematches, args: {point_distribution: [1, 3]}}", {"x\nb": ("AC", 0.75), "b": WA}),
    ],
)
def test_built_in_checkers(load, judged, checker, outputs):
    problem = load({"init.yml": f"checker: {checker}\n{ONE_CASE}", "a.in": "1\n", "a.out": "1 2\nb\n"})
    assert judged(problem, *outputs) == list(outputs.values())


def test_a_checker_module_and_a_checker_for_one_case(load, scores):
    module = """
from dmoj.checkers import standard
from dmoj.result import CheckerResult
from dmoj.utils.unicode import utf8text

def check(process_output, judge_output, judge_input, point_value, submission_source, less, **kwargs):
    print("chatter")
    if utf8text(process_output) == "wrong\\n":
        return CheckerResult(True, point_value - less - int(judge_input))
    return standard.check(process_output, judge_output)
"""
    init = """
checker: {name: check.py, args: {less: 3}}
test_cases: [{in: a.in, out: a.out, points: 10}, {in: b.in, out: b.out, points: 20, checker: floats}]
"""
    problem = load({"init.yml": init, "check.py": module, **echo_cases("a", "b")})
    assert scores(problem, ECHO, wrong_on(1), "print(float(input()))") == [("AC", 30), ("AC", 26), ("WA", 20)]


@pytest.mark.parametrize(
    ("settings", "order", "partly"),
    [
        ("type: coci", "ioa", "sys.stderr.write('partial 1/2\\n'); sys.exit(7)"),
        ("type: testlib", "ioa", "sys.stderr.write('points 5\\n'); sys.exit(7)"),
        ("type: peg", "aoi", "print('1\\n2'); sys.exit(1)"),
        ("type: coci, args_format_string: '{output_file} {answer_file}'", "oa", "sys.exit(1)"),
    ],
)
@pytest.mark.verify
def test_bridged_checkers(load, scores, settings, order, partly):
    source = f"""import sys
files = dict(zip({order!r}, (open(name).read() for name in sys.argv[1:]), strict=True))
if files["o"] == "wrong\\n":
    {partly}
sys.exit(files["o"] != files["a"])
"""
    init = f"checker: {{name: bridged, args: {{files: c.py, lang: PY3, {settings}}}}}\n{ONE_CASE}"
    problem = load({"init.yml": init, "c.py": source, "a.in": "1\n", "a.out": "2\n"})
    expected = [("AC", 10), ("WA", 0), ("WA", 0) if partly == "sys.exit(1)" else ("AC", 5)]
    assert scores(problem, "print(2)", ECHO, wrong_on(1)) == expected


INTERACTORS = {
    "interactive: {files: [talk.c], flags: [-DSTEP=1]}": {
        "talk.c": """#include <stdio.h>
#include "read.h"
int main(int count, char **words) {
    int reply = 0;
    printf("%d\\n", number(words[1]));
    return scanf("%d", &reply) != 1 || reply + STEP != number(words[2]) || count != 3;
}""",
        "read.h": 'static int number(char *path) { int n; return fscanf(fopen(path, "r"), "%d", &n) ? n : 0; }',
    },
    "interactive: {files: talk.py, type: testlib}": {
        "talk.py": "import sys\nprint(open(sys.argv[1]).read().strip())\n"
        "sys.exit(sys.stdin.readline().strip() != str(int(open(sys.argv[3]).read()) - 1))"
    },
    "custom_judge: talk.py": {
        "talk.py": """from dmoj.graders.interactive import InteractiveGrader
class Grader(InteractiveGrader):
    def interact(self, case, interactor):
        interactor.writeln(int(case.input_data()))
        return interactor.readint(0, 9) + 1 == int(case.output_data())
"""
    },
}


@pytest.mark.parametrize("settings", INTERACTORS)
@pytest.mark.verify
def test_interactors_need_not_flush(load, scores, needs, settings):
    needs("gcc")
    problem = load({"init.yml": f"{settings}\n{ONE_CASE}", "a.in": "1\n", "a.out": "2\n", **INTERACTORS[settings]})
    assert scores(problem, ECHO, wrong_on(1), "print(5)") == [("AC", 10), ("WA", 0), ("WA", 0)]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("g.py", "import sys\nn = sys.argv[1] if sys.argv[1:] else input()\nprint(n)\nprint(n, file=sys.stderr)"),
        (
            "g.c",
            "#include <stdio.h>\nint main(int count, char **words) { char line[9];\n"
            "char *n = count > 1 ? words[1] : fgets(line, 9, stdin); fputs(n, stdout); fputs(n, stderr); }",
        ),
    ],
)
@pytest.mark.verify
def test_a_generator_prints_the_input_and_writes_the_answer_to_stderr(load, scores, needs, name, source):
    needs("gcc")
    cases = "[{generator_args: [7]}, {generator_in: a.in, points: 2}, {generator_in: b.in, points: 4}]"
    problem = load({"init.yml": f"generator: {name}\ntest_cases: {cases}", name: source, **echo_cases("a", "b")})
    assert scores(problem, ECHO, wrong_on(7), wrong_on(2)) == [("AC", 7), ("WA", 6), ("WA", 3)]


def test_files_limits_and_untidy_keys(load):
    settings = "file_io: {input: A.INP, output: A.OUT}\nsite_limits: {time: 3, memory: 64}\ncolour: red\nchecker:\n"
    problem = load({"init.yml": settings + "binary_data: yes\n" + ONE_CASE, "a.in": "1\r\n", "a.out": "1"})
    rules = problem.rules
    assert (rules.input_file, rules.output_file, rules.limits.time_seconds) == ("A.INP", "A.OUT", 3)
    assert problem.groups[0].stored[0].input.read() == b"1\r\n"
    assert problem.warnings == ("init.yml: not used: colour",)


@pytest.mark.parametrize(
    ("init", "message"),
    [
        ("signature_grader: {entry: a.c, header: a.h}\n" + ONE_CASE, "line 1: signature_grader"),
        ("generator: golf.py\ntest_cases: [{in: a.in, generator_args: [1]}]", "has both `in` and"),
        ("checker: flots\n" + ONE_CASE, "did you mean floats"),
        ("checker: golf.py\n" + ONE_CASE, "golf.py uses DMOJ's submission_source"),
        ("custom_judge: grader.py\n" + ONE_CASE, "InteractiveGrader"),
        ("checker: {name: bridged, args: {files: a.in, lang: HASK}}\n" + ONE_CASE, "language HASK"),
        ("checker: {name: bridged}\n" + ONE_CASE, "files: field required"),
        ("test_cases+: '[]'", "Python code"),
        ("test_cases: [{in: ../outside.in}]", "no file '../outside.in' inside"),
        ("test_cases: [{in: link/outside.in}]", "no file 'link/outside.in' inside"),
        ("test_cases: [{batched: [{in: a.in}], dependencies: [1]}]", "earlier batches"),
        ("test_cases: [{in: a.in, points: -1}]", r"test_cases\[0\].points"),
        ("archive: lost.zip", "no file 'lost.zip'"),
        ("test_cases:\n- {in: a.in", "init.yml, line"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(load, write, tmp_path, init, message):
    write("outside.in", "1\n")
    write("p/golf.py", "def check(a, b, **more): return len(more['submission_source']) < 9")
    (tmp_path / "p/link").symlink_to(tmp_path)
    with pytest.raises(InputError, match=message):
        load({"init.yml": init, "grader.py": "class Grader: pass", **echo_cases("a")})
