import subprocess
import sys

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem
from harness.judging.calling import BuiltinFunction, UserFunction
from tests.harness.adding import SETTINGS, TOOLS, make_problem

LAUGHS = "format: 1\nparameters:\n  a0: &a0 [x, x]\n" + "".join(
    f"  a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9)
)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("format: 1\nlimts: {time: 1}", "line 2: limts: unknown key; did you mean limits?"),
        ("format: 1\nlimits:\n  time: fast", "line 3: limits.time: 'fast' should be a valid number"),
        ("format: 1\nlimits:\n  time: -1", "line 3: limits.time: -1 should be greater than 0"),
        ("format: 1\nlimits: {memory: 1.0e-300}", "line 2: limits.memory: 1e-300 should be at least 1e-09"),
        ("groups: [{name: a, points: 1.0e+308}]", "groups[0].points: 1e+308 should be 0, or from 1e-09 to 1e+12"),
        ("groups: [{name: a, points: 1.0e-320}]", "groups[0].points: 1e-320 should be 0, or from"),
        (f"parameters: {{a: &a {'x' * 10_000}, b: [{'*a, ' * 500}]}}", "limit of 4,000,000 characters"),
        (f"parameters: {{a: &a [{{{'k' * 999}: 1}}], b: [{'*a, ' * 5000}]}}", "limit of 4,000,000 characters"),
        ("parameters: {a: !!int 1" + ":1" * 999 + "}", "longer than the limit of 100 digits"),
        ("format: 1\nlimits: {time: .nan}", "line 2: limits.time: nan should be a finite number"),
        ("format: 1\nlimits: 3", "line 2: limits: 3 should be a mapping"),
        ("format: 2", "line 1: format: 2 is not a format that this release reads"),
        ("format: 1\ntitle: a\ntitle: b", "line 3: 'title: b': the key title was already given on line 2"),
        ("format: 1\nlimits:\n\ttime: 1", "line 3: 'time: 1': YAML is indented with spaces, not tabs"),
        ("format: 1\ngroups: [a,\ntitle: {", "line "),
        ("format: 1\ntitle: !!python/object/apply:os.getpid []", "line 2: "),
        ("format: 1\nparameters: {a: " + "[" * 99 + "]" * 99 + "}", "nested deeper than the limit of 32"),
        (LAUGHS, "more than the limit of 100,000 values"),
        ("format: 1\nparameters: &a {b: *a}", "more than the limit of 100,000 values"),
        ("- 1", "line 1: [1] should be a mapping"),
        ("format: 1\ntools:\n  slove: tools.py:solve", "line 3: tools.slove: unknown role; did you mean solve?"),
        ("format: 1\ntools:\n  solve: gone.py:solve", "line 3: tools.solve: gone.py does not exist"),
        ("format: 1\ntools:\n  solve: ../x.c", "line 3: tools.solve: ../x.c lies outside the problem's folder"),
        ("format: 1\ntools:\n  split: tools.py:solve", "line 3: tools.split: needs the tool join as well"),
        ("format: 1\ngroups:\n- points: 1", "line 3: groups[0]: the key name is required"),
        ("format: 1\ngroups:\n- name: ../up", "line 3: groups[0].name: '../up' should be up to 80 letters"),
        ("format: 1\ngroups:\n- name: a", "line 3: groups[0]: has no cases"),
        ("format: 1\ngroups:\n- {name: a, files: big, requires: [b]}", "b is not an earlier group"),
        ("format: 1\ngroups:\n- {name: a, files: big, pionts: 1}", "did you mean points?"),
        ("extends: maez", "line 1: extends: 'maez' is neither a built-in problem nor a path; did you mean maze?"),
        ("extends: .", "extends itself"),
        ("extends: maze\nparameters:\n  max_row: 3", "line 3: parameters.max_row: maze has no such parameter"),
        ("extends: flip\nparameters:\n  rows: 9", "line 3: parameters.rows: "),
        ("format: 1\ntitle: 迷宫".encode("gbk"), "line 2: byte 0xc3 is not UTF-8"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_settings_name_the_file_the_line_and_the_rule(write, settings, message):
    folder = make_problem(write, settings)
    with pytest.raises(InputError) as refusal:
        load_problem(str(folder))
    assert str(refusal.value).startswith(f"{folder}/problem.yaml, line ")
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    "saved",
    [
        SETTINGS.replace("\n", "\r\n"),
        SETTINGS.encode("utf-8-sig"),
        SETTINGS.encode("utf-16"),
        SETTINGS.replace("  ", "\xa0\xa0"),
    ],
    ids=["crlf", "bom", "utf-16", "pasted"],
)
def test_settings_as_editors_save_them(write, saved):
    assert load_problem(str(make_problem(write))) == load_problem(str(make_problem(write, saved)))


def test_words_that_old_yaml_would_convert_stay_text(write):
    folder = make_problem(write, "format: 1\nparameters: {a: NO, b: 010, c: 2026-01-01, d: -1, e: true}")
    assert load_problem(str(folder)).rules.parameters == {"a": "NO", "b": "010", "c": "2026-01-01", "d": -1, "e": True}


def test_loading_runs_nothing(write, tmp_path):
    folder = make_problem(write, tools=f"open({str(tmp_path / 'ran')!r}, 'w')\n{TOOLS}")
    assert isinstance(load_problem(str(folder)).rules.tools["solve"], UserFunction)
    assert not (tmp_path / "ran").exists()


def test_only_the_projects_own_modules_count_as_built_in(write):
    write("add/reference/maze/tools.py", TOOLS)
    settings = "tools: {solve: 'reference.maze.tools:solve', effort: 'os:getpid', draw: 'reference.flip.tools:draw'}"
    tools = load_problem(str(make_problem(write, settings))).rules.tools
    assert [type(tools[role]) for role in ("solve", "effort", "draw")] == [UserFunction, UserFunction, BuiltinFunction]


def test_a_case_may_not_link_out_of_the_problem(write):
    folder = make_problem(write)
    (folder / "big/9.in").symlink_to(write("private.txt", "1 2\n"))
    with pytest.raises(InputError, match="link that leads out"):
        load_problem(str(folder))


def test_a_faults_edit_must_match_once(write):
    write("add/faults.yaml", "faults:\n- name: a\n  hint: b\n  edits:\n  - {find: sum, replace: x}")
    with pytest.raises(InputError, match=r"faults.yaml, line 5: .*'sum' occurs 2 times in add.c"):
        load_problem(str(make_problem(write)))


def test_a_variant_rewrites_its_inherited_solutions(write):
    variant = write("small/problem.yaml", "extends: flip\nparameters: {rows: 3, no_way: NO}\nlimits: {time: 7}")
    problem = load_problem(str(variant))
    source = next(each.program.source for each in problem.solutions if each.name == "accepted/textbook.py")
    assert "ROWS = 3\nCOLUMNS = 4" in source
    assert 'return "NO"' in source
    assert (problem.name, problem.rules.limits.time_seconds) == ("small", 7)
    assert problem.rules.limits.memory_mib == load_problem("flip").rules.limits.memory_mib


def test_the_command_works_among_files_named_like_its_packages(harness, write, tmp_path):
    for name in ("reference.py", "generators/__init__.py", "cases/__init__.py"):
        write(name, "raise SystemExit('imported')")
    board = "bwwb\nbbwb\nbwwb\nbwww\n"
    assert harness("solve", "flip", stdin=board, env={"PYTHONPATH": str(tmp_path)}).stdout == "4\n"
    module = [sys.executable, "-m", "harness", "solve", "flip"]
    assert subprocess.run(module, input=board, cwd=tmp_path, capture_output=True, text=True).stdout == "4\n"


def test_from_python_a_hiding_file_is_named(write, tmp_path):
    hiding = write("reference.py", "")
    code = "from harness.formats.load import load_problem; load_problem('flip')"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert f"{hiding} hides judge-harness's own `reference` package" in done.stderr


def test_a_variant_keeps_an_interactors_answer_files(write):
    write("guess/ask.py", "print(1)")
    write("guess/cases/1.in", "100\n")
    write("guess/cases/1.ans", "42\n")
    write("guess/problem.yaml", "tools: {interact: ask.py}")
    variant = load_problem(str(write("slower/problem.yaml", "extends: ../guess\nlimits: {time: 5}")))
    assert variant.groups[0].stored[0].answer.text() == "42\n"


@pytest.mark.parametrize("command", [("problems", "add"), ("export", "add", "--format", "dmoj", "-o", "out")])
def test_a_placeholder_that_nothing_fills_is_named(harness, write, command):
    make_problem(write)
    write("add/statement.md", "Up to {{most}} or {{mots}}, in $x^{{ab}} \\frac{{cd}}{2}$.\n")
    done = harness(*command)
    said = done.stdout + done.stderr
    assert "{{mots}}, which is no parameter; did you mean most?" in said
    assert said.count("which is no parameter") == 1


@pytest.mark.parametrize("settings", ["title: Sum\nlimits: {time: 1}", "limits: {time: 1}", "name: sum", "# to do"])
@pytest.mark.parametrize("generated", [False, True])
def test_our_problem_needs_no_format_line(write, tmp_path, settings, generated):
    write("sum/problem.yaml", settings), write("sum/cases/1.in", "2 3\n"), write("sum/cases/1.ans", "5\n")
    if generated:
        write("sum/data/secret/1.in", ""), write("sum/data/manifest.json", "{}")
    assert [group.rules.name for group in load_problem(str(tmp_path / "sum")).groups] == ["cases"]


@pytest.mark.parametrize(
    ("comparison", "warned"),
    [("relative_tolerance: 1", True), ("absolute_tolerance: 1e6", True), ("absolute_tolerance: 0.5", False)],
)
def test_a_huge_tolerance_gets_a_warning(write, comparison, warned):
    folder = write("sum/problem.yaml", f"format: 1\ncomparison: {{{comparison}}}").parent
    assert any("tolerance of" in warning for warning in load_problem(str(folder)).warnings) == warned


@pytest.mark.parametrize("stray", ["2.out", "big/2.OUT", "2.in.txt"])
@pytest.mark.parametrize(("problem", "cases"), [("sum/cases", ()), ("sum", ()), ("sum", ("--cases", "sum/cases"))])
def test_a_case_file_that_is_left_out_is_named(harness, write, stray, problem, cases):
    write("sum/problem.yaml", "format: 1"), write("sum/cases/1.in", "2 3\n"), write("sum/cases/1.ans", "5\n")
    write(f"sum/cases/{stray}", "9\n"), write("sum/cases/a.out", b"\x7fELF\0")
    done = harness("grade", problem, write("add.py", "print(5)"), *cases)
    assert done.stderr.count(f"{stray} is left out:") == 1 and "a.out" not in done.stderr


def test_a_number_in_base_60_that_overflows_is_refused(write):
    folder = write("sum/problem.yaml", "parameters: {a: 1" + ":1" * 999 + ".0}").parent
    with pytest.raises(InputError, match="not valid YAML"):
        load_problem(str(folder))
