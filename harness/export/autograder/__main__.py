"""Grades the one submission under an autograder root: `python -m harness.export.autograder ROOT yes|no`.

The second argument says whether to run unconfined where there is no sandbox. Stderr is the staff's log.
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

from harness.classroom.submissions import read_submissions
from harness.export.autograder.frozen import thaw
from harness.export.autograder.results import judge_error, results_of
from harness.grading.grade import grade
from harness.model.verdict import Verdict
from harness.running.choose import sandbox_obstacle
from harness.support.files import write_atomically
from harness.work.choose import open_executor


def run(root: Path, allow_unconfined: bool) -> dict[str, Any]:
    if obstacle := sandbox_obstacle():
        _log(f"This machine cannot isolate submissions: {obstacle}. See ALLOW_UNCONFINED in run_autograder.")
        if not allow_unconfined:
            return judge_error("This machine cannot confine programs, so yours was not run.")
    problem, suite = thaw(root / "source")
    submissions = read_submissions([root / "submission"], single=True)
    # One at a time: a container sees all the host's cores, but may use only a share of one.
    with open_executor(1, not obstacle, None) as executor:
        result = grade(problem, suite, submissions, executor, max_score=_assignment_points(root), use_cache=False)
    (graded,) = result.submissions
    for line in graded.notes:
        _log(line)
    for case in graded.cases:
        if case.verdict is not Verdict.AC:
            _log(f"{case.name}: {case.verdict} {case.message}")
    return results_of(graded, result.max_score, result.sandboxed)


def _assignment_points(root: Path) -> float | None:
    try:
        points = float(json.loads((root / "submission_metadata.json").read_bytes())["assignment"]["total_points"])
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return points if 0 < points < math.inf else None


def _log(line: str) -> None:
    sys.stderr.write(line + "\n")


if __name__ == "__main__":
    # On any exception, the judge error that run_autograder wrote beforehand stands.
    autograder_root = Path(sys.argv[1])
    results = run(autograder_root, allow_unconfined=sys.argv[2] == "yes")
    write_atomically(autograder_root / "results" / "results.json", json.dumps(results, indent=2) + "\n")
