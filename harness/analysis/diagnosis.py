"""Naming a submission's bug, when it fails as one known fault does and as no other.

Building and running the whole catalogue would cost far more than grading. So the submission first meets each fault's
witness, which rules most faults out; the rest are tried on a few of its failures, and only then on every case.
Where no fault gives the very same outputs, one may give equivalent ones, if the problem allows several right outputs.
Failing that, the faults whose outputs depend on harmless details of a program may still match nearly.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.grading.schedule import Batch, Grader, Record
from harness.judging.compare import compare
from harness.model.problem import Comparison, Fault, Rules
from harness.model.results import CaseResult, Diagnosis
from harness.model.roles import Role
from harness.model.suite import Case
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.suite.answers import AnswerCases, CaseToAnswer
from harness.support.blob import Blob, digest_of
from harness.support.builtin import code_fingerprint
from harness.support.progress import Stages
from harness.support.store import Unsaved, recall_or_compute
from harness.support.text import as_bytes, tidy_case

Behaviour = dict[str, CaseResult]
"""By case name."""

TELLING = (Verdict.WA, Verdict.RE)
"""Verdicts that come of a program's logic. Running out of time or memory depends as much on its language."""
_SILENT = (Verdict.TLE, Verdict.MLE, Verdict.SKIPPED)
COSTLY = frozenset({Verdict.TLE, Verdict.MLE, Verdict.OLE})
_FAILURES_TRIED_FIRST = 3
_LEAST_SHARED_FAILURES = 10
"""For a match that is not exact. A share of fewer could be chance."""


class Agreement(NamedTuple):
    """How a submission's results compare with a fault's."""

    failures: int
    """Cases that the submission or the fault fails."""
    shared: int
    """Those that both fail in the same way."""
    same_verdicts: bool
    equivalent: bool
    """They have the same verdicts, and wrong outputs that the problem's checker or comparison treats alike."""


Suspects = dict[Program, list[Fault]]
Test = Callable[[Fault, Agreement], bool]


def diagnose(
    grader: Grader, faults: Sequence[Fault], ran: Sequence[Case], graded: Mapping[Program, Behaviour], stages: Stages
) -> dict[Program, Diagnosis]:
    """Returns the known fault of each program that behaves as exactly one does, on the cases in `ran`."""
    faults = [fault for fault in faults if not fault.sanitizer_only]
    if not faults:
        return {}
    setting = digest_of(faults, [(case.name, case.key) for case in ran])
    tables = {}
    for program, behaviour in graded.items():
        outcomes = digest_of([(result.verdict.value, result.output_digest) for result in behaviour.values()])
        tables[program] = grader.table(Diagnosis | None, f"diagnosis {setting} {outcomes}", program)

    def compute(programs: list[Program]) -> list[Diagnosis | Unsaved[Diagnosis | None] | None]:
        found, undecided = _diagnose_afresh(grader, faults, ran, {each: graded[each] for each in programs}, stages)
        return [Unsaved(found.get(program)) if undecided else found.get(program) for program in programs]

    return {program: diagnosis for program, diagnosis in recall_or_compute(tables, compute).items() if diagnosis}


def witness_cases(grader: Grader, faults: Sequence[Fault]) -> dict[str, Case]:
    """Returns each fault's witness as a case, by the fault's name. Witnesses that are illegal here are left out."""
    rules = grader.rules
    inputs = {
        fault.name: Blob.of(tidy_case(as_bytes(fault.witness), keep_spacing=not rules.free_spacing).data)
        for fault in faults
        if fault.witness is not None and Role.SOLVE in rules.tools
    }

    def answer_all() -> dict[str, str]:
        units = (
            AnswerCases(rules, (CaseToAnswer(f"the witness of {name}", text),), False) for name, text in inputs.items()
        )
        answered = zip(inputs, grader.executor.map(units), strict=True)
        return {name: each.answer.text() for name, (each,) in answered if each.answer}

    table = grader.store.table(dict[str, str], "witnesses", code_fingerprint(), rules, inputs)
    answers = table.recall_or_compute(answer_all)
    return {name: Case(f"witness:{name}", inputs[name], Blob.of(answer.encode())) for name, answer in answers.items()}


def _diagnose_afresh(
    grader: Grader, faults: Sequence[Fault], ran: Sequence[Case], graded: Mapping[Program, Behaviour], stages: Stages
) -> tuple[dict[Program, Diagnosis], bool]:
    """The diagnoses, and whether a judge error had a part in them."""
    undecided = False
    varied = Role.CHECK in grader.rules.tools or grader.rules.comparison != Comparison()

    def observe(batches: Mapping[Program, Batch]) -> dict[Program, Behaviour]:
        nonlocal undecided
        with stages("Diagnosing", sum(len(batch.cases) for batch in batches.values()), "cases") as advance:
            behaviours = {}
            for record in grader.run(
                [(program, [batch]) for program, batch in batches.items()], advance, keep_details=varied
            ):
                undecided |= record.halted or bool(record.built and record.built.failure is Verdict.JE)
                behaviours[record.program] = _behaviour(record)
        return behaviours

    witnesses = witness_cases(grader, faults)
    probes = sorted(witnesses.values(), key=lambda case: case.input.size)
    seen = observe(dict.fromkeys(graded, Batch(tuple(probes), COSTLY)))
    behaviours = {program: graded[program] | seen[program] for program in graded}
    cases = sorted([*probes, *ran], key=lambda case: case.input.size)

    def matching(suspects: Suspects, *tests: tuple[int | None, Test]) -> Suspects:
        for most, test in tests:
            evidence = {program: _evidence(behaviours[program], cases, most) for program in suspects}
            of_faults = observe(_batches_for(suspects, evidence))
            suspects = {
                program: [
                    fault
                    for fault in listed
                    if test(
                        fault, _compare(grader.rules, behaviours[program], of_faults[fault.program], evidence[program])
                    )
                ]
                for program, listed in suspects.items()
            }
        return suspects

    possible = {
        program: [fault for fault in faults if _may_have(behaviour, witnesses.get(fault.name))]
        for program, behaviour in behaviours.items()
    }
    found = matching(possible, (_FAILURES_TRIED_FIRST, _same), (None, _same))
    if varied and (unmatched := {program: possible[program] for program, listed in found.items() if not listed}):
        # The grades keep few excerpts of output. These results are recalled, not run again.
        detailed = observe(
            {program: Batch(tuple(_evidence(behaviours[program], cases, None))) for program in unmatched}
        )
        behaviours |= {program: behaviours[program] | detailed[program] for program in unmatched}
        found |= matching(unmatched, (_FAILURES_TRIED_FIRST, _same_verdicts), (None, _equivalent))
    varying = [fault for fault in faults if fault.likeness < 1]
    unmatched = {program: varying for program, listed in found.items() if not listed}
    found |= matching(unmatched, (_LEAST_SHARED_FAILURES, _shares_half), (None, _like_enough))
    single = {program: left[0] for program, left in found.items() if len(left) == 1}
    return {program: Diagnosis(fault.name, fault.hint) for program, fault in single.items()}, undecided


def _same(_: Fault, agreement: Agreement) -> bool:
    return agreement.shared == agreement.failures


def _same_verdicts(_: Fault, agreement: Agreement) -> bool:
    return agreement.same_verdicts


def _equivalent(_: Fault, agreement: Agreement) -> bool:
    return agreement.equivalent


def _shares_half(_: Fault, agreement: Agreement) -> bool:
    return 2 * agreement.shared >= _LEAST_SHARED_FAILURES


def _like_enough(fault: Fault, agreement: Agreement) -> bool:
    return agreement.shared >= max(_LEAST_SHARED_FAILURES, fault.likeness * agreement.failures)


def _compare(rules: Rules, ours: Behaviour, theirs: Behaviour, cases: list[Case]) -> Agreement:
    pairs = [(ours[case.name], theirs.get(case.name)) for case in cases]
    differing = sum(not _alike(*pair) for pair in pairs)
    shared = sum(pair[0].verdict is not Verdict.AC and _alike(*pair) for pair in pairs)
    matched = [(one, other) for one, other in pairs if other and one.verdict is other.verdict]
    same_verdicts = len(matched) == len(pairs)
    return Agreement(shared + differing, shared, same_verdicts, same_verdicts and _wrong_alike(rules, matched))


def _wrong_alike(rules: Rules, pairs: list[tuple[CaseResult, CaseResult]]) -> bool:
    """Whether two programs with the same verdicts have wrong outputs that differ only as right ones may."""
    wrong = [(ours, theirs) for ours, theirs in pairs if ours.verdict is Verdict.WA]
    if not all(ours.output_digest for ours, _ in wrong):
        return False
    if Role.CHECK not in rules.tools:
        return all(_alike(*pair) or _compare_equal(rules.comparison, *pair) for pair in wrong)
    # A checker's messages tell how each output is wrong, unless it always says the same.
    uniform = len({result.message for pair in wrong for result in pair}) == 1
    if uniform and min(len(wrong), len(pairs) - len(wrong)) >= _LEAST_SHARED_FAILURES:
        return True
    alike = sum(_alike(ours, theirs) or (not uniform and ours.message == theirs.message) for ours, theirs in wrong)
    return 2 * alike >= len(wrong)


def _compare_equal(comparison: Comparison, ours: CaseResult, theirs: CaseResult) -> bool:
    """Judges by the excerpts around each output's first mistake, since whole outputs are not kept."""
    if not ours.mismatch or not theirs.mismatch or ours.mismatch.position != theirs.mismatch.position:
        return False
    return compare(as_bytes(theirs.mismatch.actual), as_bytes(ours.mismatch.actual), comparison).verdict is Verdict.AC


def _batches_for(suspects: Suspects, evidence: Mapping[Program, list[Case]]) -> dict[Program, Batch]:
    """What each suspected fault must run, for all the submissions together."""
    wanted: dict[Program, dict[str, Case]] = {}
    for program, faults in suspects.items():
        for fault in faults:
            wanted.setdefault(fault.program, {}).update({case.name: case for case in evidence[program]})
    return {program: Batch(tuple(named.values())) for program, named in wanted.items()}


def _behaviour(record: Record) -> Behaviour:
    return {result.name: replace(result, stderr="") for result in record.results(record.batches[0])}


def _may_have(behaviour: Behaviour, witness: Case | None) -> bool:
    return witness is None or behaviour[witness.name].verdict is not Verdict.AC


def _evidence(behaviour: Behaviour, cases: list[Case], most: int | None) -> list[Case]:
    """The cases that say something of the program's logic; or only its `most` smallest failures."""
    if most:
        return [case for case in cases if behaviour[case.name].verdict in TELLING][:most]
    return [case for case in cases if behaviour[case.name].verdict not in _SILENT]


def _alike(ours: CaseResult, theirs: CaseResult | None) -> bool:
    if theirs is None or ours.verdict is not theirs.verdict:
        return False
    # What a crashing program got out before it died depends on its buffering.
    if ours.verdict is not Verdict.WA:
        return True
    # An interactive run leaves no output, and failing the same cases is too little to name a bug by.
    return bool(ours.output_digest) and ours.output_digest == theirs.output_digest
