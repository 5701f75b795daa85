import itertools
import random
import statistics

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem
from tests.harness.formats.kattis.parts import ACCEPTS, CURRENT, cases
from tests.harness.formats.kattis.results import marked

FIVE = cases("sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2")


def current(secret="", a="max_score: 40", b="max_score: 60"):
    settings = {f"data/secret/{path}test_group.yaml": text for path, text in {"": secret, "a/": a, "b/": b}.items()}
    return FIVE | settings | {"problem.yaml": CURRENT + "type: scoring"}


def legacy(secret="on_reject: continue", a="", b="", root="grader_flags: ignore_sample", own_scores=False):
    texts = {"": root, "secret/": secret, "secret/a/": a, "secret/b/": b}
    files = FIVE | {f"data/{path}testdata.yaml": text for path, text in texts.items()}
    if own_scores:
        return files | {"problem.yaml": "type: scoring\nvalidation: custom score", "output_validators/a.py": ACCEPTS}
    return files | {"problem.yaml": "type: scoring"}


SUMMED = current(a="max_score: 40\nscore_aggregation: sum", b="max_score: 60\nscore_aggregation: min")
OWN = legacy(a="range: 0 40", b="range: 0 60\ngrader_flags: avg", own_scores=True)


@pytest.mark.parametrize(
    ("files", "outcomes", "score"),
    [
        (FIVE | {"problem.yaml": CURRENT}, "AC AC AC AC AC", 100),
        (FIVE | {"problem.yaml": CURRENT}, "AC AC AC AC WA", 0),
        (FIVE | {"problem.yaml": CURRENT}, "WA AC AC AC AC", 0),
        (FIVE | {"problem.yaml": CURRENT + "type: scoring"}, "WA AC AC TLE AC", 75),
        (current(), "WA AC WA AC AC", 60),
        (current(b="max_score: 60\nrequire_pass: secret/a"), "AC AC WA AC AC", 0),
        (
            current(a="max_score: 40\nrequire_pass: sample", b="max_score: 60\nrequire_pass: [secret/a]"),
            "WA AC AC AC AC",
            0,
        ),
        (current(secret="require_pass: sample"), "WA AC AC AC AC", 0),
        (current(secret="score_aggregation: min"), "AC AC AC AC AC", 40),
        (current(secret="score_aggregation: pass-fail", a="", b=""), "AC AC AC AC WA", 0),
        (current(secret="max_score: unbounded", a="max_score: 400"), "AC AC AC WA AC", 400),
        (current(a="scoring: {score: 30, aggregation: min}", b="scoring: {score: 70}"), "AC AC AC WA AC", 30),
        (SUMMED, "AC AC WA AC AC", 80),
        (SUMMED, "=999 =5 *0.5 =45 *0.5", 45),
        (SUMMED, "AC =20.00001 AC AC AC", 100),
        (OWN, "AC =30 =1 =60 =30", 76),
        (legacy("range: 0 100\naccept_score: 25", own_scores=True), "AC =25 =25 =25 =5", 80),
        (legacy(a="range: 0 40\ngrader_flags: min", b="range: 0 60", own_scores=True), "AC =99 =7 WA =5", 12),
    ],
)
def test_scores(load, files, outcomes, score):
    assert marked(load(files), outcomes).score == score


@pytest.mark.parametrize(
    ("files", "outcomes", "message"),
    [
        (SUMMED, "AC =21 =0 AC AC", "a score of 21 for a case worth 20"),
        (current(), "AC *0.5 AC AC AC", "a score, but secret/a takes none"),
        (legacy(), "AC =1 AC AC AC", "a score, but secret/a takes none"),
        (OWN, "AC AC =1 =1 =1", "no score.txt"),
        (OWN, "AC =30 =30 =1 =1", "pass the 40 points of secret/a"),
    ],
)
def test_a_score_that_the_group_forbids_is_a_judge_error(load, files, outcomes, message):
    result = marked(load(files), outcomes)
    assert (result.verdict, result.score) == ("JE", None)
    assert message in result.first_failure.message


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (current(a=""), "secret/a: max_score: unbounded scores are not supported"),
        (current(a="max_score: 50"), "add up to 110 points"),
        (current(a="max_score: 40\nrequire_pass: secret/b"), "line 2: require_pass: secret/b is not an earlier group"),
        (current("score_aggregation: min", "max_score: 40\nscore_aggregation: sum"), "not pass-fail is not supported"),
        (current() | cases("secret/loose"), "both groups"),
        (current() | cases("secret/a/x/1") | {"data/secret/a/x/test_group.yaml": ""}, "nested groups are not"),
        (current() | {"problem.yaml": CURRENT}, "needs `type: scoring`"),
        (current(b="accept_score: 5"), "cannot be mixed with legacy scoring"),
        (legacy(a="grader_flags: max"), r"\(max\) is not supported"),
        (legacy(a="grader_flags: minn"), "did you mean min"),
        (legacy(a="reject_score: 1"), "points for a rejected case are not supported"),
        (legacy("range: 0 100", own_scores=True), r"add up to more \(200\)"),
        (legacy(a="grader_flags: always_accept") | {"problem.yaml": "name: A"}, "not supported in a pass-fail problem"),
        (legacy(own_scores=True), "unbounded scores are not supported"),
        (legacy() | cases("secret/loose"), "cases beside subgroups is not supported"),
        (legacy("accept_score: 0"), "no case can earn any points"),
    ],
)
def test_scoring_that_cannot_be_matched_is_refused(load, files, message):
    with pytest.raises(InputError, match=message):
        load(files)


@pytest.mark.parametrize(
    ("files", "warning"),
    [(legacy(root=""), "samples score nothing here"), (current(a="max_score: 10"), "add up to 70 points, not 100")],
)
def test_points_that_will_not_be_given_are_pointed_out(load, files, warning):
    assert warning in load(files).warnings[0]


def default_grader(settings, results):
    """The legacy rules, stated directly: (accepted, score) of a group from those of its parts."""
    if settings["on_reject"] == "break":
        stop = next((index + 1 for index, (accepted, _) in enumerate(results) if not accepted), None)
        results = results[:stop]
    verdicts, scores = zip(*results, strict=True)
    accepted = {"first_error": all(verdicts), "accept_if_any_accepted": any(verdicts), "always_accept": True}
    mode, verdict_mode = settings["grader_flags"].split()
    return accepted[verdict_mode], {"sum": sum, "min": min, "avg": statistics.mean}[mode](scores)


def test_legacy_scoring_is_either_exact_or_refused(package):
    dice, loaded = random.Random(1), 0
    for _ in range(150):
        settings = {
            name: {
                "on_reject": dice.choice(["break", "continue", "continue"]),
                "accept_score": dice.randint(1, 9),
                "grader_flags": dice.choice(["sum", "sum", "min", "avg"])
                + dice.choice([" first_error", " accept_if_any_accepted", " always_accept"]),
            }
            for name in ("secret", "a", "b")
        }
        try:
            problem = load_problem(str(package(legacy(**{name: str(each) for name, each in settings.items()}))))
        except InputError as error:
            assert "not supported" in str(error)
            continue
        loaded += 1
        for passes in itertools.product([True, False], repeat=4):
            groups = [
                default_grader(settings[name], [(each, each * settings[name]["accept_score"]) for each in part])
                for name, part in (("a", passes[:2]), ("b", passes[2:]))
            ]
            outcomes = "AC " + " ".join("AC" if each else "WA" for each in passes)
            assert marked(problem, outcomes).score == pytest.approx(default_grader(settings["secret"], groups)[1])
    assert loaded > 50


@pytest.mark.parametrize(("on_reject", "score"), [("break", 0), ("continue", 4)])
def test_a_failed_sample_stops_a_legacy_package_only_under_break(load, on_reject, score):
    problem = load(legacy(root=f"on_reject: {on_reject}\ngrader_flags: ignore_sample"))
    assert marked(problem, "WA AC AC AC AC").score == score
