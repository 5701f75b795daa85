"""Grades the one submission under an autograder root: `python -m harness.export.autograder ROOT yes|no [POINTS]`.

The second argument says whether to run unconfined where there is no sandbox. POINTS is the score for full marks, which
is otherwise the problem's own. Stderr is the staff's log.
"""

import json
import math
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.classroom.grade import grade_class
from harness.classroom.submissions import read_submissions
from harness.errors import InputError
from harness.export.autograder.frozen import thaw
from harness.export.autograder.results import judge_error, results_of
from harness.model.verdict import Verdict
from harness.running.choose import sandbox_obstacle
from harness.support.files import write_atomically
from harness.work.choose import open_executor


def run(root: Path, allow_unconfined: bool, points: float | None) -> dict[str, Any]:
    """Returns the content of results.json."""
    if obstacle := sandbox_obstacle(root / "source", root / "submission", root / "results"):
        _log(f"This machine cannot isolate submissions: {obstacle}. See ALLOW_UNCONFINED in run_autograder.")
        if not allow_unconfined:
            return judge_error("This machine cannot confine programs, so yours was not run.")
    problem, suite = thaw(root / "source")
    submissions = read_submissions([root / "submission"], single=True)
    # One at a time: a container sees all the host's cores, but may use only a share of one.
    with open_executor(1, not obstacle, None) as executor:
        result = grade_class(problem, suite, submissions, executor, max_score=points, use_cache=False)
    (graded,) = result.submissions
    for line in graded.notes:
        _log(line)
    for case in graded.cases:
        if case.verdict is not Verdict.AC:
            _log(f"{case.name}: {case.verdict} {case.message}")
    return results_of(graded, result.max_score, result.sandboxed)


def _points(setting: str) -> float | None:
    """Gradescope's metadata cannot supply this: its `total_points` includes the manually graded questions."""
    if not setting:
        return None
    with suppress(ValueError):
        if 0 < float(setting) < math.inf:
            return float(setting)
    raise InputError(f"AUTOGRADER_POINTS in run_autograder must be a positive number, not {setting!r}")


def _log(line: str) -> None:
    sys.stderr.write(line + "\n")


if __name__ == "__main__":
    # On any exception, the judge error that run_autograder wrote beforehand stands.
    autograder_root = Path(sys.argv[1])
    results = run(autograder_root, allow_unconfined=sys.argv[2] == "yes", points=_points("".join(sys.argv[3:4])))
    write_atomically(autograder_root / "results" / "results.json", json.dumps(results, indent=2) + "\n")
