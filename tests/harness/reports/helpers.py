"""Results built by hand, for the tests of each report."""

from dataclasses import replace

from harness.model.problem import GroupRules
from harness.model.results import (
    CaseResult,
    Counterexample,
    Diagnosis,
    GradeResult,
    GroupResult,
    Mismatch,
    SubmissionResult,
)
from harness.model.submission import Student, Submission
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.running.facts import Limits
from harness.support.blob import Blob

GROUPS = (GroupRules("samples", 0, public=True, sample=True), GroupRules("small", 40), GroupRules("large", 60))
START_KEYS = Diagnosis("start-keys-ignored", "Pick up the keys on the start cell.")
DRAWING = '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"><rect width="80" height="40"/></svg>'
COUNTEREXAMPLE = Counterexample("2 1 1\n1\n1 1 2 1 1\n1\n1 1 1\n", "1\n", "no way\n", Verdict.WA, "S-1-G", DRAWING)
HOSTILE = "<img src=x onerror=\"document.title='owned'\"></script>\x1b[2J\x07\u202e\x00\udcff]]>&'\r\nend"


def submission(name, *, id=None, lms=None, late=False, source=None):
    program = Program("cpp", (("a.cpp", Blob.of((source or "int main() {}\n").encode(errors="replace"))),), "a.cpp")
    return Submission(id or name, name, program, late=late, student=Student(lms, id) if lms else None)


def graded(name, failing=None, *, groups=GROUPS, case=None, id=None, lms=None, late=False, source=None, **fields):
    """Passes all but the groups that `failing` maps to a verdict. `case` holds fields of each failing case."""
    failing = failing or {}
    results = []
    for rules in groups:
        verdict = failing.get(rules.name, Verdict.AC)
        cases = [CaseResult(f"{rules.name}/case-{n}", Verdict.AC, 1.0, 0.01 * n, 0.02 * n, 3.0 * n) for n in (1, 2)]
        if verdict is not Verdict.AC:
            details = {"message": "token 3 differs", "mismatch": Mismatch("1 1 1\n0\n0\n", "14\n", "12\n", 3)}
            cases[1] = replace(cases[1], verdict=verdict, fraction=0.0, **details | (case or {}))
        score = float(rules.points if verdict is Verdict.AC else 0)
        results.append(GroupResult(rules, verdict, score, float(rules.points), tuple(cases)))
    verdict = next((group.verdict for group in results if group.verdict is not Verdict.AC), Verdict.AC)
    work = submission(name, id=id, lms=lms, late=late, source=source)
    return replace(SubmissionResult(work, verdict, sum(group.score for group in results), tuple(results)), **fields)


def diagnosed(name, **fields):
    fields = {"diagnosis": (START_KEYS,), "counterexample": COUNTEREXAMPLE} | fields
    return graded(name, {"large": Verdict.WA}, **fields)


def invalid(name, **identity):
    work = replace(submission(name, **identity), program=None)
    return SubmissionResult(work, Verdict.INVALID, None, notes=("essay.pdf is a PDF, not a program",))


def uncompiled(name, message="a.cpp: In function 'main':\na.cpp:3:5: error: 'memset' was not declared\n"):
    return SubmissionResult(submission(name), Verdict.CE, 0.0, compiler_message=message)


def hostile():
    """Every text that a student or a problem controls is an attack."""
    return graded(
        HOSTILE,
        {"samples": Verdict.WA},
        id=HOSTILE + "id",
        source=HOSTILE,
        case={"message": HOSTILE, "stderr": HOSTILE, "mismatch": Mismatch(HOSTILE, HOSTILE, HOSTILE + "!")},
        notes=(HOSTILE,),
        compiler_message=HOSTILE,
        diagnosis=(Diagnosis(HOSTILE, HOSTILE),),
        counterexample=Counterexample(
            HOSTILE,
            HOSTILE,
            HOSTILE,
            Verdict.WA,
            HOSTILE,
            DRAWING.replace("<rect", "<script>top.document.title='owned'</script><rect"),
        ),
    )


def result_of(*submissions, groups=GROUPS, **fields):
    result = GradeResult("maze", "Keys and doors", 7, "ab12" * 16, Limits(2.0, 256.0), 100.0, groups, submissions)
    return replace(result, **fields)
