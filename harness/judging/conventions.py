"""What a validator, checker, interactor or grader says, under the kattis, testlib and plain conventions."""

import math
import re
from collections.abc import Iterable

from harness.errors import JudgeError
from harness.judging import other_conventions
from harness.judging.compare import parse_number
from harness.judging.other_conventions import OTHER_CONVENTIONS
from harness.model.problem import Convention, Points
from harness.model.verdict import Judgement, NextPass, Verdict, describe_ending
from harness.programs.languages import SCRIPTS
from harness.programs.program import Program
from harness.running.facts import Limits, Run
from harness.support.text import excerpt

INPUT, OUTPUT, ANSWER = other_conventions.INPUT, other_conventions.OUTPUT, other_conventions.ANSWER
FEEDBACK = other_conventions.FEEDBACK

# A grader need know only these four codes, but may answer with ours.
_GRADER_CODES = {Verdict.AC: "AC", Verdict.WA: "WA", Verdict.TLE: "TLE", Verdict.RE: "RTE", Verdict.MLE: "RTE"}
_GRADER_VERDICTS = {"RTE": Verdict.RE} | {code: Verdict(code) for code in ("AC", "WA", "TLE", "MLE", "OLE")}

# These runtimes end an uncaught error with status 1 or 2, which a checker also uses to reject.
_CRASH_SIGNS = {
    "python": re.compile(rb"^Traceback \(most recent call last\):", re.M),
    "java": re.compile(rb"^(Exception in thread \"|Error: (Could not find|Main method))", re.M),
    "javascript": re.compile(rb"^(    at .*\bnode:|Node\.js v\d)", re.M),
    "kotlin": re.compile(rb"^Exception in thread \"", re.M),
    "csharp": re.compile(rb"^Unhandled Exception:", re.M),
    "go": re.compile(rb"^goroutine \d+ .*\[running", re.M),
}
_TESTLIB_REPORT = re.compile(
    rb"^(?P<word>ok|wrong answer|wrong output format|unexpected eof|FAIL)\b"
    rb"|^points (?P<points>\S+)|partially correct \((?P<percent>\d{1,9})\)",
    re.M,
)
# The second status of a pair is that of a build with -DEJUDGE.
_TESTLIB_STATUSES = {
    b"ok": (0,),
    b"wrong answer": (1, 5),
    b"wrong output format": (2, 4),
    b"unexpected eof": (8,),
    b"FAIL": (3, 6),
}


def read_rejection(program: Program, convention: Convention, run: Run, limits: Limits) -> str | None:
    """Returns why a validator rejected its input, or None. Many reject by a failed assertion, so a crash counts."""
    if breach := limit_breach(run, limits):
        raise JudgeError(f"the input validator {program.entry} {breach}")
    if run.exit_code == (42 if convention == "kattis" else 0):
        return None
    if run.exit_code == 0:
        return f"{program.entry} exited with status 0, but a kattis validator accepts with 42"
    said = (run.stderr.strip() or run.stdout.strip()).removeprefix(b"FAIL ")
    if _crashed(program, run) and program.language == "python":
        said = b"\n".join(said.splitlines()[-4:])
    return excerpt(said, 1000) or f"{program.entry} {describe_ending(run)}"


def limit_breach(run: Run, limits: Limits) -> str | None:
    if run.stopped_for == "time":
        return f"did not finish within {limits.time_seconds:g} s"
    if run.stopped_for == "memory":
        return f"used more than {limits.memory_mib:g} MiB"
    if run.stopped_for == "output":
        return f"wrote more than {limits.output_mib:g} MiB"
    return None


def read_judgement(
    program: Program, convention: Convention, noun: str, run: Run, limits: Limits, points: Points = "either"
) -> Judgement:
    """What a checker or an interactor decided. Raises JudgeError when it decided nothing."""
    try:
        if breach := limit_breach(run, limits):
            raise JudgeError(breach)
        if run.exit_code is None:
            raise JudgeError(f"was {describe_ending(run)}")
        if other := OTHER_CONVENTIONS.get(convention):
            if _crashed(program, run):
                raise JudgeError("crashed")
            return other.read(run)
        if convention == "testlib":
            return _testlib_judgement(program, run, points)
        return (_kattis_judgement if convention == "kattis" else _plain_judgement)(program, run)
    except JudgeError as error:
        said = run.outputs.get(FEEDBACK + "judgeerror.txt") or run.stderr
        detail = f": {excerpt(said.strip()[-1000:])}" if said.strip() else ""
        raise JudgeError(f"the {noun} {program.entry} {error}{detail}") from error


def _kattis_judgement(program: Program, run: Run) -> Judgement:
    if run.exit_code not in (42, 43):
        raise JudgeError(f"exited with status {run.exit_code}, not 42 (accepted) or 43 (wrong answer)")
    feedback = {path.removeprefix(FEEDBACK): content for path, content in run.outputs.items()}
    message = excerpt((feedback.get("judgemessage.txt") or feedback.get("teammessage.txt") or run.stderr).strip())
    if "nextpass.in" in feedback and run.exit_code == 42:
        kept = {path: content for path, content in run.outputs.items() if path != f"{FEEDBACK}nextpass.in"}
        return Judgement(Verdict.AC, 1.0, message, next_pass=NextPass(feedback["nextpass.in"], kept))
    # Some checkers open their score file first of all, and write to it only when they accept.
    scores = [name for name in ("score.txt", "score_multiplier.txt") if feedback.get(name)]
    if len(scores) > 1:
        raise JudgeError("wrote both score.txt and score_multiplier.txt")
    if run.exit_code == 43:
        if feedback.get("nextpass.in"):
            raise JudgeError("wrote nextpass.in for an output that it rejected")
        # Many older validators write a score of 0 as they reject, which contradicts nothing.
        if scores and parse_number(feedback[scores[0]].strip()) != 0:
            raise JudgeError(f"wrote {scores[0]} for an output that it rejected")
        return Judgement(Verdict.WA, message=message)
    if "score.txt" in scores:
        return Judgement(Verdict.AC, 1.0, message, score=_number(feedback["score.txt"], "score.txt", math.inf))
    if "score_multiplier.txt" in scores:
        return Judgement(Verdict.AC, _number(feedback["score_multiplier.txt"], "score_multiplier.txt", 1), message)
    return Judgement(Verdict.AC, 1.0, message)


def source_arguments(program: Program) -> tuple[str, str]:
    """Returns a program's language and entry point, as a static validator knows them."""
    stem = program.entry.rpartition(".")[0].replace("/", ".")
    classes = {"java": stem, "kotlin": f"{stem[:1].upper()}{stem[1:]}Kt"}
    return {"python": "python3"}.get(program.language, program.language), classes.get(program.language, program.entry)


def grader_input(results: Iterable[tuple[Verdict, float]]) -> str:
    """Returns what a grader reads: a line with the verdict and the score of each case or subgroup."""
    return "".join(f"{_GRADER_CODES.get(verdict, 'WA')} {float(score)!r}\n" for verdict, score in results)


def read_grader_output(name: str, text: str) -> tuple[Verdict, float]:
    """Returns a grader's verdict and score. Raises JudgeError if it gave none."""
    code, _, number = " ".join(text.split()).partition(" ")
    score = parse_number(number.encode())
    if code not in _GRADER_VERDICTS or score is None or not math.isfinite(score):
        raise JudgeError(f"the grader {name} printed {excerpt(text.strip(), 80)!r}, not a result such as 'AC 10'")
    return _GRADER_VERDICTS[code], score


def _testlib_judgement(program: Program, run: Run, meaning: Points) -> Judgement:
    """Returns a testlib checker's judgement, from its message and its exit status together.

    The status alone misleads: `_pc(0)` exits as `_ok` does, and `_pc(1)` as `_wa`.
    """
    reports = list(_TESTLIB_REPORT.finditer(run.stderr))
    report = next((report for report in reports if run.exit_code in _statuses_of(report)), None)
    if report is None:
        if reports:
            raise JudgeError(f"exited with status {run.exit_code}, which contradicts what it wrote")
        return _plain_judgement(program, run, rejections=(1, 2))
    if report["word"] == b"FAIL":
        raise JudgeError("found a fault in itself or in the problem's data")
    message = excerpt(run.stderr[report.start() :].strip())
    if report["points"] and meaning == "absolute":
        return Judgement(Verdict.AC, 1.0, message, score=_number(report["points"], "points", math.inf))
    if report["points"]:
        points = _number(report["points"], "points", 100)
        fraction = points if points <= 1 and meaning == "either" else points / 100
    elif report["percent"]:
        fraction = _number(report["percent"], "_pc", 100) / 100
    else:
        fraction = float(report["word"] == b"ok")
    return Judgement(Verdict.AC if fraction == 1 else Verdict.WA, fraction, message)


def _statuses_of(report: re.Match[bytes]) -> tuple[int, ...]:
    if report["percent"]:
        # A build with -DTESTSYS counts from 50.
        return int(report["percent"]) % 256, (int(report["percent"]) + 50) % 256
    return (7,) if report["points"] else _TESTLIB_STATUSES[report["word"]]


def _plain_judgement(program: Program, run: Run, rejections: tuple[int, ...] = (1,)) -> Judgement:
    message = excerpt(run.stderr.strip() or run.stdout.strip())
    if run.exit_code == 0:
        return Judgement(Verdict.AC, 1.0, message)
    if _crashed(program, run):
        raise JudgeError("crashed")
    if run.exit_code not in rejections:
        raise JudgeError(f"exited with status {run.exit_code}, not 0 (accepted) or 1 (wrong answer)")
    return Judgement(Verdict.WA, message=message)


def _crashed(program: Program, run: Run) -> bool:
    language = program.language
    signs = _CRASH_SIGNS.values() if language in ("executable", SCRIPTS) else filter(None, [_CRASH_SIGNS.get(language)])
    return any(sign.search(run.stderr) for sign in signs)


def _number(text: bytes, name: str, most: float) -> float:
    number = parse_number(text.strip())
    if number is None or not 0 <= number <= most:
        raise JudgeError(f"gave {excerpt(text.strip(), 40)!r} as {name}, not a number from 0 to {most:g}")
    return number
