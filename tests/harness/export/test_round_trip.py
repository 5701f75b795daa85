"""An export, read back as a problem, judges as the original does."""

import pytest

from harness.errors import InputError
from harness.export.formats import FORMATS
from harness.grading.grade import grade, own_submissions, with_labels_checked
from harness.judging.tools import Tools
from tests.harness.export.helpers import GROUPS, doubler, marks, with_checker, with_interactor
from tests.seeds import MORE

PROGRAMS = [
    doubler(),
    doubler("n == 100"),
    doubler("n == 3"),
    doubler("n == 11"),
    doubler("n == 1", 'printf("is 2")'),
    doubler("1", "abort()"),
]
KATTIS = ["kattis", "kattis-2025"]


def outcomes(source, executor, programs=PROGRAMS):
    return [(verdict, score) for verdict, score, _ in marks(source, executor, programs)]


@pytest.mark.parametrize(("format", "name"), [("kattis", "twice.zip"), ("kattis-2025", "twice")])
def test_verdicts_scores_limits_and_labels(twice, exported, load, executor, format, name):
    source = twice()
    path, notes = exported(source, format, name)
    back = load(path)
    expected = [("AC", 100), ("WA", 50), ("WA", 30), ("WA", 90), ("WA", 100), ("RE", 0)]
    assert outcomes(source, executor) == expected
    if format == "kattis":
        assert "fails only a sample is accepted" in notes
        expected[4] = ("AC", 100)
    assert outcomes(back, executor) == expected
    assert (back.rules.limits, back.rules.comparison) == (source.rules.limits, source.rules.comparison)
    assert back.problem.warnings == ()
    graded = grade(back.problem, back.suite, own_submissions(back.problem), executor)
    assert [each.as_labelled for each in with_labels_checked(graded, back.problem.solutions).submissions] == [True] * 3
    assert Tools(back.rules, back.machine).rejection("1001\n") == "line 1: not a number within the bounds"


@pytest.mark.parametrize(
    ("format", "name", "options"),
    [("dmoj", "twice.zip", {}), ("hydro", "twice", {}), ("domjudge", "twice.zip", {"scoring": True})],
)
def test_other_judges_formats_keep_scores_and_limits(twice, exported, load, executor, format, name, options):
    source = twice(groups=[*GROUPS[:2], GROUPS[2] | {"points": 10}, GROUPS[3] | {"points": 60}])
    back = load(exported(source, format, name, **options)[0])
    on_sample = "AC" if format == "domjudge" else "WA"
    expected = [("AC", 100), ("WA", 33.3333), ("WA", 11.1111), ("WA", 96.2963), (on_sample, 100), ("RE", 0)]
    assert outcomes(back, executor) == expected
    assert (back.rules.limits.time_seconds, back.rules.limits.memory_mib, back.problem.warnings) == (1.5, 200, ())
    assert [case.input for case in back.samples] == [case.input for case in source.samples]


@pytest.mark.parametrize("format", ["dmoj", "hydro"])
@pytest.mark.parametrize("kind", ["function", "testlib-cpp", "kattis-c", "interactive", "tolerance"])
@pytest.mark.verify
def test_other_judges_formats_keep_checkers_and_interactors(twice, exported, load, executor, format, kind):
    special = {"interactive": with_interactor(), "tolerance": {"comparison": {"absolute_tolerance": 0.5}}}
    # A kattis checker's partial credit is AC, and so would count as passing a required group.
    source = twice(**special.get(kind) or with_checker(kind), groups=GROUPS[:3] if kind == "kattis-c" else GROUPS)
    if (format, kind) == ("dmoj", "kattis-c"):
        with pytest.raises(InputError, match="feedback folder"):
            exported(source, format)
        return
    back = load(exported(source, format, "twice.zip")[0])
    programs = [doubler("n == 11"), doubler("n == 3", 'printf("half")'), doubler("n == 10", 'printf("Is 20.4")')]
    before, after = ([score for _, score in outcomes(each, executor, programs)] for each in (source, back))
    assert before == after and 0 < min(after) < 100


def test_a_solution_that_fails_only_a_sample_has_no_scored_label(twice, exported, load):
    path, notes = exported(twice(files={"solutions/wrong_answer/sample.c": doubler("n == 1")}), "kattis")
    assert "they are left out: wrong_answer/sample.c" in "".join(notes)
    assert len(load(path).problem.solutions) == 3


@pytest.mark.parametrize("format", KATTIS)
def test_pass_fail_keeps_every_case_s_verdict(twice, exported, load, executor, format):
    source = twice(comparison={"case_sensitive": False, "relative_tolerance": 0.96})
    back = load(exported(source, format, scoring=False)[0])
    before, after = (
        [(verdict, cases) for verdict, _, cases in marks(each, executor, PROGRAMS)] for each in (source, back)
    )
    assert before == after
    assert [verdict for verdict, _ in after] == ["AC", "WA", "AC", "AC", "AC", "RE"]


def test_zip_keeps_verdicts_and_the_scores_of_cases_that_share_equally(twice, exported, load, executor):
    source = twice(groups=[GROUPS[2]])
    back = load(exported(source, "zip", "twice.zip")[0])
    assert marks(back, executor, PROGRAMS) == marks(source, executor, PROGRAMS)
    assert outcomes(back, executor)[3] == ("WA", 66.6667)


@pytest.mark.parametrize("format", KATTIS)
@pytest.mark.parametrize("changes", [*map(with_checker, ["function", "testlib-cpp", "kattis-c"]), with_interactor()])
@pytest.mark.verify
def test_checkers_and_interactors(twice, exported, load, executor, format, changes):
    source = twice(**changes)
    back = load(exported(source, format)[0])
    expected = [("AC", 100), ("WA", 90), ("AC", 100)]
    programs = [PROGRAMS[0], PROGRAMS[3], PROGRAMS[4]]
    assert outcomes(source, executor, programs) == outcomes(back, executor, programs) == expected


def test_partial_credit_is_kept_or_its_loss_is_noted(twice, exported, load, executor):
    source = twice(groups=GROUPS[:3], **with_checker("testlib-cpp"))
    half = [doubler("n == 3 || n == 10", 'printf("half")')]
    path, notes = exported(source, "kattis-2025")
    assert outcomes(load(path), executor, half)[0][1] == outcomes(source, executor, half)[0][1] == 70
    assert "Partial credit" not in notes and "Partial credit" in exported(source, "kattis")[1]


@pytest.mark.parametrize("format", FORMATS)
def test_an_imported_package_exports_again_and_always_to_the_same_bytes(twice, exported, load, format):
    imported = exported(twice(), "kattis")[0]
    first, second = (exported(load(imported), format, "twice.zip")[0].read_bytes() for _ in range(2))
    assert first == second


def test_flags_that_differ_between_groups(twice, exported, load, executor):
    path = exported(twice(), "kattis-2025")[0]
    (path / "data/sample/test_group.yaml").write_text("output_validator_args: []\n")
    source = load(path)
    for format in KATTIS:
        assert outcomes(load(exported(source, format)[0]), executor)[4] == ("AC", 100)
    with pytest.raises(InputError, match="are checked with different flags"):
        exported(source, "hydro")


@pytest.mark.parametrize(("flag", "score"), [("sum", 40), ("avg", 13.3333)])
def test_scores_that_a_legacy_validator_sets(twice, exported, load, executor, flag, score):
    scorer = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('4')\nsys.exit(42)\n"
    path = exported(twice(groups=[GROUPS[2]]), "kattis")[0]
    (path / "problem.yaml").write_text("type: scoring\nvalidation: custom score\n")
    (path / "data/secret/1-each/testdata.yaml").write_text(f"grader_flags: {flag}\non_reject: continue\nrange: 0 30\n")
    (path / "output_validators").mkdir()
    (path / "output_validators/score.py").write_text(scorer)
    source = load(path)
    back = load(exported(source, "kattis")[0])
    assert outcomes(back, executor, PROGRAMS[:1]) == outcomes(source, executor, PROGRAMS[:1]) == [("AC", score)]
    with pytest.raises(InputError, match="its checker sets the scores"):
        exported(source, "hydro")


def test_a_required_group_s_scores_stay_out_of_a_later_minimum(write, exported, load, executor):
    scorer = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write(open(sys.argv[2]).read())\nsys.exit(42)\n"
    write("two/output_validators/score.py", scorer)
    for points in (30, 70):
        write(f"two/data/secret/{points}/testdata.yaml", f"grader_flags: min\nrange: 0 {points}\n")
        write(f"two/data/secret/{points}/1.in", "1\n")
        write(f"two/data/secret/{points}/1.ans", f"{points}\n")
    path, notes = exported(load(write("two/problem.yaml", "type: scoring\nvalidation: custom score").parent), "kattis")
    assert outcomes(load(path), executor, PROGRAMS[:1]) == [("AC", 100)]
    assert "secret/70 scores here even when secret/30 failed" in notes


def test_a_score_that_a_required_group_can_no_longer_take_is_noted(twice, exported):
    assert "If check.c writes a score" in exported(twice(**with_checker("kattis-c")), "kattis-2025")[1]
    assert "writes a score" not in exported(twice(groups=GROUPS[:3], **with_checker("kattis-c")), "kattis-2025")[1]


@pytest.mark.parametrize("format", KATTIS)
def test_a_package_keeps_its_validators_limits(twice, exported, load, format):
    path = exported(twice(), "kattis")[0]
    (path / "problem.yaml").write_text("type: scoring\nlimits: {validation_time: 90, validation_memory: 4096}\n")
    source = load(path)
    assert load(exported(source, format)[0]).rules.tool_limits == source.rules.tool_limits


@pytest.mark.verify
@pytest.mark.parametrize("format", KATTIS)
@pytest.mark.parametrize("name", ["maze", "flip", pytest.param("maze-p4011", marks=MORE)])
def test_built_in_problems(exported, load, executor, format, name):
    source = load(name)
    path, notes = exported(source, format, "package.zip")
    back = load(path)
    submissions = own_submissions(source.problem)
    before, after = (grade(each.problem, each.suite, submissions, executor).submissions for each in (source, back))
    assert [each.verdict for each in after] == [each.verdict for each in before]
    rounding = 2 if "Points are whole numbers" in "".join(notes) else 0.001
    assert [each.score for each in after] == pytest.approx([each.score for each in before], abs=rounding)
