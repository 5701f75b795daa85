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


def draft(**groups):
    return current(**groups) | {"problem.yaml": "problem_format_version: 2023-07-draft\ntype: scoring"}


NESTED = {
    **{
        path: text
        for path, text in draft(b="max_score: 60\nscore_aggregation: sum").items()
        if "secret/b/1" not in path and "secret/b/2" not in path
    },
    **cases("secret/b/x/1", "secret/b/x/2", "secret/b/y/1"),
    "data/secret/b/x/test_group.yaml": "max_score: 10",
    "data/secret/b/y/test_group.yaml": "require_pass: [secret/a, secret/b/x]",
}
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
        (current("score_aggregation: min", "max_score: 40\nscore_aggregation: sum"), "AC AC WA AC AC", 20),
        (current("max_score: unbounded", "score_aggregation: sum"), "AC =500 =0.5 AC AC", 560.5),
        (draft(a="", b="scoring: {score: 30}"), "AC AC AC WA AC", 70),
        (draft(a="", b="") | cases("secret/c", "secret/d"), "AC AC AC WA AC AC WA", 50),
        (NESTED, "AC AC AC AC AC WA", 50),
        (NESTED, "AC AC AC AC WA AC", 40),
        (NESTED, "AC WA AC AC AC AC", 10),
        (legacy("range: 0 100", own_scores=True), "AC =10 =20 =30 =5", 65),
        (legacy(own_scores=True), "AC =1000 =20 =30 WA", 1050),
        (legacy(a="reject_score: -5"), "AC WA WA AC AC", 0),
        (legacy(root="grader_flags: min\non_reject: continue"), "AC AC AC AC AC", 1),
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
        (current(a=""), "secret/a: max_score: this group needs a number"),
        (current(a="max_score: 50"), "add up to 110 points"),
        (current(a="max_score: 40\nrequire_pass: secret/b"), "line 2: require_pass: secret/b is not an earlier group"),
        (current() | cases("secret/loose"), "both groups"),
        (legacy("accept_score: 0"), "no case can earn any points"),
    ],
)
def test_scoring_that_cannot_be_matched_is_refused(load, files, message):
    with pytest.raises(InputError, match=message):
        load(files)


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        (legacy(root=""), "samples score nothing here"),
        (legacy(own_scores=True), "has no maximum"),
        (
            current() | {"problem.yaml": CURRENT},
            "`max_score` is ignored, since problem.yaml does not say `type: scoring`",
        ),
        (current(b="max_score: 60\naccept_score: 5"), "`accept_score` is ignored"),
        (legacy(a="grader_flags: minn"), "did you mean min"),
        (current(a="max_score: 10"), "add up to 70 points, not 100"),
    ],
)
def test_points_that_will_not_be_given_are_pointed_out(load, files, warning):
    assert warning in load(files).warnings[0]


def default_grader(folder, outcomes):
    """The legacy rules, stated directly: (accepted, score) of a folder, given as its settings and its parts."""
    settings, parts = folder
    results = [
        default_grader(part, outcomes)
        if isinstance(part, tuple)
        else (outcomes[part], settings["accept_score" if outcomes[part] else "reject_score"])
        for part in parts
    ]
    if settings["on_reject"] == "break":
        stop = next((index + 1 for index, (accepted, _) in enumerate(results) if not accepted), None)
        results = results[:stop]
    verdicts, scores = zip(*results, strict=True)
    accepted = {"first_error": all(verdicts), "accept_if_any_accepted": any(verdicts), "always_accept": True}
    mode, verdict_mode = settings["grader_flags"].split()
    return accepted[verdict_mode], {"sum": sum, "min": min, "max": max, "avg": statistics.mean}[mode](scores)


def random_folder(dice, name, files):
    settings = {
        "on_reject": dice.choice(["break", "continue"]),
        "accept_score": dice.randint(1, 9),
        "reject_score": dice.choice([0, 0, 0, 0.5]),
        "grader_flags": dice.choice(["sum", "sum", "sum", "min", "min", "avg", "max"])
        + dice.choice([" first_error", " first_error", " accept_if_any_accepted", " always_accept"]),
    }
    files[f"data/{name}/testdata.yaml"] = str(settings)
    parts = [f"{name}/{letter}" for letter in "abc"[: dice.randint(1, 3)]]
    nesting = dice.choice([1, 1, 0.5, 0]) if name.count("/") < 2 else 0
    parts = [random_folder(dice, part, files) if dice.random() < nesting else part for part in parts]
    files |= cases(*(part for part in parts if isinstance(part, str)))
    return settings, parts


@pytest.mark.parametrize("kind", ["scoring", "pass-fail"])
def test_any_tree_scores_as_under_the_default_grader(package, kind):
    dice, with_trees = random.Random(1), 0
    for number in range(60 if kind == "scoring" else 20):
        files = {"problem.yaml": f"type: {kind}"}
        secret = random_folder(dice, "secret", files)
        problem = load_problem(str(package(files, f"p{number}")))
        with_trees += bool(problem.rules.score_trees)
        names = [f"{group.rules.name}/{case.name}" for group in problem.groups for case in group.stored]
        for chance in (1, 0.9, 0.9, 0.8, 0.8, 0.5, 0.5, 0.2):
            outcomes = {name: dice.random() < chance for name in names}
            accepted, score = default_grader(secret, outcomes)
            result = marked(problem, " ".join("AC" if outcomes[name] else "WA" for name in names))
            assert result.score == pytest.approx(score if kind == "scoring" else 100 * accepted, abs=1e-3)
            assert kind == "scoring" or (result.verdict == "AC") == accepted
    assert 5 < with_trees < number


@pytest.mark.parametrize(("on_reject", "verdict"), [("break", "RE"), ("continue", "WA")])
def test_an_ignored_sample_gives_no_verdict(load, on_reject, verdict):
    result = marked(load(legacy(root=f"on_reject: {on_reject}\ngrader_flags: ignore_sample")), "RE AC AC WA AC")
    assert (result.verdict, result.first_failure.verdict) == (verdict, verdict)


@pytest.mark.parametrize(("on_reject", "score"), [("break", 0), ("continue", 4)])
def test_a_failed_sample_stops_a_legacy_package_only_under_break(load, on_reject, score):
    problem = load(legacy(root=f"on_reject: {on_reject}\ngrader_flags: ignore_sample"))
    assert marked(problem, "WA AC AC AC AC").score == score
