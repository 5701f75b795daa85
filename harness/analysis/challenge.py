"""Fuzzes the submissions that passed the tests, to find those that are wrong all the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.analysis.bugs import as_case
from harness.analysis.counterexample import MAX_CHARACTERS
from harness.analysis.insight import warning_on_error
from harness.analysis.setting import has_extras, rules_for_new_inputs
from harness.errors import HarnessError, InputError
from harness.fuzzing.plan import is_endless, random_plan
from harness.fuzzing.results import save
from harness.fuzzing.search import Search
from harness.fuzzing.target import Target
from harness.grading.schedule import Batch, Grader
from harness.model.includes import as_judged
from harness.model.problem import GroupPlan, Problem, Rules
from harness.model.results import CaseResult, Counterexample, GradeResult, SubmissionResult
from harness.model.suite import Suite
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.blob import digest_of
from harness.support.progress import Stages, unseen
from harness.support.store import Store, Unsaved, recall_or_compute
from harness.support.text import excerpt
from harness.work.executor import Executor
from harness.work.machine import Machine

_MOST_SHARED_CASES = 100
"""Every accepted program runs on these, so their number is bounded."""
_MOST_WARNINGS = 3


@dataclass(frozen=True, slots=True)
class Challenge:
    """The unit of work that fuzzes one accepted program."""

    rules: Rules
    groups: tuple[GroupPlan, ...]
    inferred: bool
    seconds: float
    shrink_seconds: float
    program: Program

    def run(self, machine: Machine) -> Counterexample | HarnessError | None:
        # A seed for each program, so that a class searches more inputs than one program has time for.
        plan = partial(random_plan, self.rules, self.groups, int(self.program.digest[:7], 16))
        search = Search(self.rules, (Target("", self.program),), self.shrink_seconds, plan=plan, seconds=self.seconds)
        try:
            found = replace(search, inferred=self.inferred).counterexample(machine)
        except HarnessError as error:
            return error
        if not (found and found.answered):
            return None
        return replace(found, actual=excerpt(found.actual), stderr="", notes=())


def with_challenges(
    result: GradeResult,
    problem: Problem,
    suite: Suite,
    executor: Executor,
    folder: Path,
    *,
    seconds: float,
    shrink_seconds: float,
    use_cache: bool = True,
    stages: Stages = unseen,
) -> GradeResult:
    """Returns the result with a `challenge` for each accepted submission that fails a new input, and saves those."""
    programs = {
        each.submission.id: as_judged(each.submission.program, problem.rules)
        for each in result.submissions
        if each.submission.program and each.verdict is Verdict.AC
    }
    accepted, warnings = list(dict.fromkeys(programs.values())), list(result.warnings)
    broken: dict[Program, Counterexample] = {}
    saved_in = ""
    with Store(recall=use_cache) as store, warning_on_error("challenges", warnings):
        grader = Grader(problem.rules, executor, store)
        own = _search(grader, problem, suite, accepted, (seconds, shrink_seconds), folder, warnings, stages)
        # What the failed submissions get wrong is worth a try too. Only a whole input will do.
        known = [found for each in result.submissions if (found := each.counterexample) and _is_whole(found)]
        broken = own | _try_on_all(grader, accepted, [*own.values(), *known], stages)
        for found in {found.input: found for found in broken.values()}.values():
            save(found, folder)
        saved_in = str(folder)
        if broken and not problem.rules.validators:
            warnings.append(
                "the problem does not say which inputs are legal: check each new case against the statement"
            )

    def challenged(each: SubmissionResult) -> SubmissionResult:
        found = broken.get(programs[each.submission.id]) if each.submission.id in programs else None
        return replace(each, challenge=_shown(found)) if found else each

    return replace(
        result,
        submissions=tuple(map(challenged, result.submissions)),
        warnings=tuple(warnings),
        challenge_folder=saved_in,
        adoption=problem.rules.remedies.add_cases,
    )


def _search(
    grader: Grader,
    problem: Problem,
    suite: Suite,
    programs: Sequence[Program],
    budget: tuple[float, float],
    folder: Path,
    warnings: list[str],
    stages: Stages,
) -> dict[Program, Counterexample]:
    """Fuzzes each program. A finding is saved at once, so that Ctrl-C does not lose it."""
    purpose = f"challenge {budget} {suite.digest} {digest_of(problem.groups)}"
    tables = {program: grader.table(Counterexample | None, purpose, program) for program in programs}
    errors: dict[str, None] = {}

    def search(missing: list[Program]) -> Iterator[Counterexample | Unsaved[Counterexample | None] | None]:
        can_make_inputs = is_endless(problem.rules, problem.groups)
        if not can_make_inputs and has_extras(suite.cases):
            raise InputError(f"{problem.name}'s cases have their own arguments or files, which new ones would lack")
        rules = problem.rules if can_make_inputs else rules_for_new_inputs(problem.rules, suite.cases)
        if not is_endless(rules, problem.groups):
            lack = (
                "cases whose layout can be inferred"
                if rules.remedies.is_foreign
                else "an `input` description or a generator"
            )
            lack = lack if rules.can_judge_new_inputs else f"an accepted solution: {rules.remedies.add_solution}"
            raise InputError(f"to make new cases, {problem.name} needs {lack}")
        groups = tuple(replace(group, stored=()) for group in problem.groups)
        units = (Challenge(rules, groups, not can_make_inputs, *budget, program) for program in missing)
        with stages("Challenging", len(missing), "programs") as advance:
            for outcome in grader.executor.map(units):
                advance(1)
                if isinstance(outcome, HarnessError):
                    errors[f"the marks stand, but a challenge is missing: {outcome}"] = None
                    yield Unsaved(None)
                else:
                    if outcome:
                        save(outcome, folder)
                    yield outcome

    found = {program: each for program, each in recall_or_compute(tables, search).items() if each}
    warnings += list(errors)[:_MOST_WARNINGS]
    for each in found.values():
        save(each, folder)
    return found


def _try_on_all(
    grader: Grader, programs: Sequence[Program], findings: Sequence[Counterexample], stages: Stages
) -> dict[Program, Counterexample]:
    """Returns, for each program, the shortest of the findings that it fails."""
    distinct = list({found.input: found for found in findings}.values())[:_MOST_SHARED_CASES]
    distinct.sort(key=lambda found: (len(found.input), found.input))
    cases = tuple(as_case(found.input, found.expected) for found in distinct)
    failing = frozenset(Verdict) - {Verdict.AC, Verdict.JE, Verdict.SKIPPED}
    broken = {}
    with stages("Trying the findings", len(programs) * len(cases), "cases") as advance:
        for record in grader.run([(program, [Batch(cases, failing)]) for program in programs if cases], advance):
            for found, ran in zip(distinct, record.results(record.batches[0], public=True), strict=True):
                if ran.verdict in failing:
                    broken[record.program] = _as_run(found, ran)
    return broken


def _as_run(found: Counterexample, ran: CaseResult) -> Counterexample:
    """Returns the finding with another program's output. That is kept only as an excerpt, which may start later."""
    is_whole = ran.mismatch and not ran.mismatch.position and not ran.mismatch.actual.startswith("...\n")
    actual = ran.mismatch.actual if ran.mismatch else ""
    shown = actual if is_whole or not actual or actual.startswith("...") else f"...\n{actual}"
    return Counterexample(found.input, found.expected, shown, ran.verdict, found.explanation, found.svg)


def _is_whole(found: Counterexample) -> bool:
    return len(found.expected) <= MAX_CHARACTERS and "\ufffd" not in found.input + found.expected and not found.secret


def _shown(found: Counterexample) -> Counterexample:
    return replace(found, input=excerpt(found.input, MAX_CHARACTERS), expected=excerpt(found.expected, MAX_CHARACTERS))
