"""What is added after scoring to explain failures: likely causes, small inputs that show them, and shared bugs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from harness.analysis.bugs import Suspect, gather
from harness.analysis.diagnosis import TELLING, diagnose
from harness.analysis.endings import ending_note
from harness.analysis.explanation import Explanation
from harness.analysis.resemblance import resemblances
from harness.errors import HarnessError
from harness.grading.schedule import Grader
from harness.model.includes import as_judged
from harness.model.problem import Problem
from harness.model.results import CaseResult, Diagnosis, GradeResult, SubmissionResult
from harness.model.roles import Role
from harness.model.suite import Case, Suite
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.blob import digest_of
from harness.support.builtin import code_fingerprint
from harness.support.progress import Stages, unseen
from harness.support.store import Store, Unsaved, recall_or_compute
from harness.work.executor import Executor

_FAILURES = (*TELLING, Verdict.TLE, Verdict.MLE, Verdict.OLE)
_MOST_WARNINGS = 3


def with_insight(
    result: GradeResult,
    problem: Problem,
    suite: Suite,
    executor: Executor,
    *,
    shrink_seconds: float,
    use_cache: bool = True,
    stages: Stages = unseen,
) -> GradeResult:
    """Returns the result with each failure explained as far as it can be. No verdict or score changes.

    Give the whole `suite` even if only some groups were graded, so that no secret case is shown as a counterexample.
    """
    programs = {
        each.submission.id: as_judged(each.submission.program, problem.rules)
        for each in result.submissions
        if each.submission.program and each.score is not None and any(case.verdict in _FAILURES for case in each.cases)
    }
    failed = {programs[each.submission.id]: each for each in result.submissions if each.submission.id in programs}
    if not failed:
        return result
    cases = {case.name: case for case in suite.cases}
    graded = [cases[case.name] for case in next(iter(failed.values())).cases]
    diagnoses: dict[Program, Diagnosis] = {}
    explanations = {program: Explanation() for program in failed}
    groups: list[list[Suspect]] = []
    warnings = list(result.warnings)
    with Store(recall=use_cache) as store:
        grader = Grader(problem.rules, executor, store)
        behaviours = {
            program: {case.name: case for case in each.cases}
            for program, each in failed.items()
            if any(case.verdict in TELLING for case in each.cases)
        }
        with warning_on_error("diagnoses", warnings):
            diagnoses = diagnose(grader, problem.faults, graded, behaviours, stages) if behaviours else {}
        if shrink_seconds:
            starts = {program: _smallest_failure(each, cases) for program, each in failed.items()}
            with warning_on_error("counterexamples", warnings):
                explanations = _explain_all(grader, problem, suite, starts, shrink_seconds, stages)
                warnings += list(dict.fromkeys(filter(None, map(_trouble, explanations.values()))))[:_MOST_WARNINGS]
        with warning_on_error("hints from known faults", warnings):
            examples = {key: found for key in behaviours if (found := explanations[key].counterexample)}
            unnamed = {key: (behaviours[key], found) for key, found in examples.items() if key not in diagnoses}
            for program, like in resemblances(grader, problem.faults, graded, unnamed).items():
                explanations[program].notes.append(f"it may have the known fault {like.name}: {like.hint}")
        with warning_on_error("shared bugs", warnings):
            suspects = (Suspect(key, each.cases, explanations[key], diagnoses.get(key)) for key, each in failed.items())
            groups = gather(grader, suspects, stages)
    bugs = _numbered(groups, programs)

    def explained(each: SubmissionResult) -> SubmissionResult:
        if not (program := programs.get(each.submission.id)):
            return each
        found, first = explanations[program], each.first_failure
        endings = [found.ending or "", (first and ending_note(program, first)) or ""]
        if found.ending and first and first.verdict is Verdict.RE:
            del endings[1]  # The counterexample's run says the same, from the whole of its stderr.
        return replace(
            each,
            notes=tuple(dict.fromkeys(filter(None, [*each.notes, *endings, *found.notes]))),
            diagnosis=(diagnoses[program],) if program in diagnoses else (),
            counterexample=found.counterexample,
            fails_when=found.fails_when,
            bug=bugs.get(program),
        )

    return replace(result, submissions=tuple(map(explained, result.submissions)), warnings=tuple(warnings))


@contextmanager
def warning_on_error(what: str, warnings: list[str]) -> Iterator[None]:
    """Turns an error into a warning, so that the marks are not lost for want of an explanation."""
    try:
        yield
    except (HarnessError, OSError) as error:
        warnings.append(f"the marks stand, but there are no {what}: {error}")


def _explain_all(
    grader: Grader,
    problem: Problem,
    suite: Suite,
    starts: Mapping[Program, tuple[Case, Verdict]],
    seconds: float,
    stages: Stages,
) -> dict[Program, Explanation]:
    purpose = f"explanation {seconds} {suite.digest} {digest_of(problem.groups)}"
    tables = {key: grader.table(Explanation, f"{purpose} {case.key}", key) for key, (case, _) in starts.items()}

    def explain(programs: list[Program]) -> Iterator[Explanation | Unsaved[Explanation]]:
        # Imported here to keep fuzzing off the path of a cached `grade`.
        from harness.analysis.explain import DrawProbes, ExplainFailure
        from harness.analysis.probes import Probe
        from harness.analysis.setting import setting_for

        with stages("Explaining", len(programs), "programs") as advance:
            setting = setting_for(problem, suite, grader.executor.machine, seconds)
            # Kept, so that a late submission is compared with the others on the same inputs.
            table = grader.store.table(tuple[Probe, ...], purpose, code_fingerprint(), grader.rules)
            probes = ()
            if Role.RANDOM_CASES in setting.rules.tools:
                probes = table.recall_or_compute(lambda: grader.executor.submit(DrawProbes(setting)).result())
            for found in grader.executor.map(ExplainFailure(setting, probes, each, *starts[each]) for each in programs):
                advance(1)
                yield Unsaved(found) if _trouble(found) else found

    return recall_or_compute(tables, explain)


def _trouble(found: Explanation) -> str | None:
    if found.counterexample and found.counterexample.tool_error:
        return f"a tool failed while a counterexample was being shrunk: {found.counterexample.tool_error}"
    missing = "a hint" if found.counterexample else "a counterexample"
    return f"the marks stand, but {missing} is missing: {found.error}" if found.error else None


def _numbered(groups: list[list[Suspect]], programs: Mapping[str, Program]) -> dict[Program, int]:
    """Numbers the bugs that several submissions share, the commonest first. Submissions may have one program."""
    authors = Counter(programs.values())
    sized = [(sum(authors[member.program] for member in group), group) for group in groups]
    shared = sorted((entry for entry in sized if entry[0] > 1), key=lambda entry: -entry[0])
    return {member.program: number for number, (_, group) in enumerate(shared, 1) for member in group}


def _smallest_failure(result: SubmissionResult, cases: dict[str, Case]) -> tuple[Case, Verdict]:
    """Returns the smallest failing case. Wrong answers and crashes come first, then those with the overall verdict."""

    def rank(case: CaseResult) -> tuple[bool, bool, int]:
        return case.verdict not in TELLING, case.verdict is not result.verdict, cases[case.name].input.size

    chosen = min((case for case in result.cases if case.verdict in _FAILURES), key=rank)
    return cases[chosen.name], chosen.verdict
