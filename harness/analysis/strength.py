"""How strong a suite is: which known faults, wrong solutions and mutants its cases catch."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from harness.analysis.diagnosis import witness_cases
from harness.analysis.harden import PROBE_SECONDS, find_cases
from harness.analysis.mutants import LANGUAGES, Mutant, mutants_of
from harness.analysis.strength_results import Status, Strength, Subject
from harness.errors import InputError, JudgeError
from harness.grading.schedule import Batch, Grader, Record
from harness.grading.scoring import Scorer
from harness.judging.tools import Tools
from harness.model.problem import Expectation, Fault, Problem, Solution
from harness.model.roles import Role
from harness.model.suite import Group, Suite
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.suite.drawing import case_seed
from harness.support.progress import Stages
from harness.support.text import as_text, did_you_mean

_FAILURES = frozenset({Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE})
_SCORE_ROUNDING = 1e-3
_COSTLY = frozenset({Verdict.TLE})


def measure(
    grader: Grader, problem: Problem, suite: Suite, mutated: Solution | None, most_mutants: int, stages: Stages
) -> Strength:
    listed = {fault.program for fault in problem.faults}
    wrong = [each for each in problem.solutions if _must_lose(each.expectation, suite) and each.program not in listed]
    known = [*problem.faults, *(Fault(each.name, "", each.program, None) for each in wrong)]
    # A description has bounds to report on, even with no faults.
    if not known and not mutated and not problem.rules.description:
        raise InputError(
            f"{problem.name} has no known faults to measure with: "
            f"{problem.rules.remedies.add_wrong_solution}, or use --mutate"
        )
    faults = _against_faults(grader, problem, suite, known, stages)
    mutants = _against_mutants(grader, suite, mutated, most_mutants, stages) if mutated else ()
    return Strength(
        problem=problem.name,
        seed=suite.seed,
        suite_hash=suite.digest,
        groups={group.rules.name: tuple(case.name for case in group.cases) for group in suite.groups},
        faults=faults,
        mutated=mutated.name if mutated else None,
        mutants=mutants,
        idle_cases=_idle_cases(suite, (*faults, *mutants)),
        unreached_bounds=_unreached_bounds(Tools(problem.rules, grader.executor.machine), suite),
    )


def solution_to_mutate(problem: Problem, name: str | None) -> Solution:
    """Unless one is named: the one that the catalogue edits, else the quickest kind to build and run."""
    usable = {each.name: each for each in problem.solutions if each.accepted and each.program.language in LANGUAGES}
    if not usable:
        raise InputError(f"--mutate needs an accepted solution in C, C++, Java or Python, and {problem.name} has none")
    included = {path for files in problem.rules.includes.values() for path, _ in files}
    if not (usable := {label: each for label, each in usable.items() if each.program.entry not in included}):
        raise InputError(f"--mutate changes the file that starts a solution, and in {problem.name} that is a driver")
    if name is not None:
        if name not in usable:
            raise InputError(f"{name} is not an accepted C, C++, Java or Python solution; {did_you_mean(name, usable)}")
        return usable[name]
    edited = Counter(fault.program.entry for fault in problem.faults)
    return min(usable.values(), key=lambda each: (-edited[each.program.entry], LANGUAGES.index(each.program.language)))


def _must_lose(expectation: Expectation, suite: Suite) -> bool:
    """Whether a solution's label says that it fails some case or misses some points."""
    for part in (expectation, *expectation.also):
        points = sum(group.rules.points for group in suite.groups if re.match(part.cases, group.rules.name))
        fails = any(verdicts and verdicts <= _FAILURES for verdicts in (part.required, part.permitted, part.overall))
        if fails or part.partial or (part.score and part.score[1] < points - _SCORE_ROUNDING):
            return True
    return False


def _against_faults(
    grader: Grader, problem: Problem, suite: Suite, known: Sequence[Fault], stages: Stages
) -> tuple[Subject, ...]:
    names = {fault.program: fault.name for fault in known if not fault.sanitizer_only}
    batches = [Batch(group.cases, _COSTLY) for group in suite.groups]
    with stages("Known faults", len(names) * len(suite.cases), "cases") as advance:
        listed = {fault.program for fault in problem.faults}
        caught_by: dict[Program, tuple[str, ...] | None] = {}
        for record in grader.run([(program, batches) for program in names], advance):
            program, labelled = record.program, record.program not in listed
            # With a catalogue to measure by, a solution in a language that is not installed must not stop the work.
            if labelled and listed and record.built and record.built.failure:
                caught_by[program] = None
                continue
            caught_by[program] = _catchers(record, names[program], must_build=True)
            if labelled and not caught_by[program]:
                caught_by[program] = _cases_that_cost_points(grader, record, suite.groups)
    subjects = [
        Subject(fault.name, fault.program, Status.SANITIZER_ONLY, hint=fault.hint)
        if fault.sanitizer_only
        else _subject(fault.name, fault.program, caught_by[fault.program], fault.hint)
        for fault in known
    ]
    survivors = [
        fault for fault, each in zip(known, subjects, strict=True) if each.status is Status.SURVIVED and fault.witness
    ]
    witnesses = _exposing_inputs(grader, problem, survivors, stages)
    return tuple(
        each
        if each.name not in witnesses
        else replace(
            each, witness=witnesses[each.name], status=each.status if witnesses[each.name] else Status.INAPPLICABLE
        )
        for each in subjects
    )


def _exposing_inputs(grader: Grader, problem: Problem, faults: list[Fault], stages: Stages) -> dict[str, str | None]:
    """Returns a legal input that exposes each fault, or None.

    A variant may forbid a fault's witness and still allow the fault, so a short search follows.
    """
    cases = witness_cases(grader, faults)
    tried = [fault for fault in faults if fault.name in cases]
    records = grader.run([(fault.program, [Batch((cases[fault.name],))]) for fault in tried])
    exposed = {record.program for record in records if _catchers(record, "a known fault", must_build=True)}
    inputs = {fault.name: as_text(cases[fault.name].input.read()) for fault in tried if fault.program in exposed}
    doubtful = [Subject(fault.name, fault.program, Status.SURVIVED) for fault in faults if fault.name not in inputs]
    findings = find_cases(grader, problem, doubtful, PROBE_SECONDS, stages)
    return inputs | {each.name: found.input if found else None for each, found in zip(doubtful, findings, strict=True)}


def _against_mutants(
    grader: Grader, suite: Suite, solution: Solution, most: int, stages: Stages
) -> tuple[Subject, ...]:
    # Small cases first: most mutants die on one, and one catch is enough.
    batch = Batch(tuple(sorted(suite.cases, key=lambda case: case.input.size)), _FAILURES)
    for record in grader.run([(solution.program, [batch])]):
        if failed := _catchers(record, solution.name, must_build=True):
            raise JudgeError(
                f"{solution.name} is labelled accepted but fails {failed[0]}, so its mutants prove nothing"
            )
    mutants = _spread(mutants_of(solution.program), most)
    names = {mutant.program: mutant.name for mutant in mutants}
    with stages("Mutants", len(mutants) * len(batch.cases), "cases") as advance:
        records = grader.run([(program, [batch]) for program in names], advance)
        caught_by = {record.program: _catchers(record, names[record.program], must_build=False) for record in records}
    return tuple(_subject(mutant.name, mutant.program, caught_by[mutant.program]) for mutant in mutants)


def _spread(mutants: list[Mutant], most: int) -> list[Mutant]:
    """Returns a random sample, the same on every run."""
    chosen = set(sorted(mutants, key=lambda mutant: case_seed(mutant.name))[:most])
    return [mutant for mutant in mutants if mutant in chosen]


def _catchers(record: Record, name: str, *, must_build: bool) -> tuple[str, ...] | None:
    """The cases that the program fails, or None if it does not build."""
    assert record.built
    if record.built.failure is Verdict.JE or (record.built.failure and must_build):
        raise JudgeError(f"{name} does not build:\n{record.built.messages}")
    if record.built.failure:
        return None
    results = [result for batch in record.batches for result in record.results(batch)]
    for result in results:
        if result.verdict is Verdict.JE:
            raise JudgeError(f"while {name} ran on {result.name}: {result.message}")
    return tuple(result.name for result in results if result.verdict in _FAILURES)


def _cases_that_cost_points(grader: Grader, record: Record, groups: Sequence[Group]) -> tuple[str, ...]:
    """Returns the cases that a checker accepts, but with less than their full score."""
    results = [(group.rules, record.results(batch)) for group, batch in zip(groups, record.batches, strict=True)]
    scored, _ = Scorer(grader.rules, grader.executor).score(record.program, results, max_score=100)
    names: list[str] = []
    for group in (group for group in scored if group.points < group.rules.points):
        # A grader does not say which cases it took points for.
        blames_all = group.rules.name in grader.rules.score_trees and all(case.fraction == 1 for case in group.cases)
        names += (case.name for case in group.cases if case.fraction < 1 or blames_all)
    return tuple(names)


def _subject(name: str, program: Program, caught_by: tuple[str, ...] | None, hint: str = "") -> Subject:
    status = Status.NOT_BUILT if caught_by is None else Status.CAUGHT if caught_by else Status.SURVIVED
    return Subject(name, program, status, caught_by or (), hint)


def _idle_cases(suite: Suite, subjects: Iterable[Subject]) -> tuple[str, ...]:
    """Takes cases away one by one, the least useful and the largest first."""
    catchers = [set(subject.caught_by) for subject in subjects if subject.caught_by]
    usefulness = Counter(name for names in catchers for name in names)
    scoring = [case for group in suite.groups if not group.rules.sample for case in group.cases]
    idle = set()
    for case in sorted(scoring, key=lambda case: (usefulness[case.name], -case.input.size)):
        if all(len(names) > 2 for names in catchers if case.name in names):
            idle.add(case.name)
            for names in catchers:
                names.discard(case.name)
    return tuple(case.name for case in scoring if case.name in idle)


def _unreached_bounds(tools: Tools, suite: Suite) -> tuple[str, ...] | None:
    if not tools.has(Role.BOUNDS):
        return None
    reports = tools.bounds([as_text(case.input.read()) for case in suite.cases])
    labels = dict.fromkeys(label for report in reports for label in report)
    return tuple(label for label in labels if not any(report.get(label) for report in reports))
