"""Naming a submission's bug, when it fails exactly as one known fault does and as no other.

Building and running the whole catalogue would cost far more than grading. So the submission first meets each fault's
witness, which rules most faults out; the rest are tried on a few of its failures, and only then on every case.
"""

from collections.abc import Mapping, Sequence

from harness.grading.record import Batch
from harness.grading.results import CaseResult, Diagnosis
from harness.grading.schedule import Judging
from harness.grading.witnesses import witness_cases
from harness.judging.verdict import Verdict
from harness.problem.model import Fault
from harness.programs.program import Program
from harness.suite.model import Case
from harness.support.progress import Stages

Behaviour = dict[str, CaseResult]
"""By case name."""

TELLING = (Verdict.WA, Verdict.RE)
"""Verdicts that come of a program's logic. Running out of time or memory depends as much on its language."""
_SILENT = (Verdict.TLE, Verdict.MLE, Verdict.SKIPPED)
_COSTLY = frozenset({Verdict.TLE, Verdict.MLE, Verdict.OLE})
_FAILURES_TRIED_FIRST = 3


def diagnose(
    judging: Judging, faults: Sequence[Fault], ran: Sequence[Case], graded: Mapping[Program, Behaviour], stages: Stages
) -> dict[Program, Diagnosis]:
    faults = [fault for fault in faults if not fault.sanitizer_only]
    if not faults or not graded:
        return {}
    witnesses = witness_cases(judging, faults)
    probes = sorted(witnesses.values(), key=lambda case: case.input.size)
    seen = _observe(judging, dict.fromkeys(graded, Batch(tuple(probes), _COSTLY)), stages)
    behaviours = {program: graded[program] | seen[program] for program in graded}
    suspects = {
        program: [fault for fault in faults if _may_have(behaviour, witnesses.get(fault.name))]
        for program, behaviour in behaviours.items()
    }
    cases = sorted([*probes, *ran], key=lambda case: case.input.size)
    for most in (_FAILURES_TRIED_FIRST, None):
        wanted: dict[Program, dict[str, Case]] = {}
        for program, behaviour in behaviours.items():
            evidence = {case.name: case for case in _evidence(behaviour, cases, most)}
            for fault in suspects[program]:
                wanted.setdefault(fault.program, {}).update(evidence)
        batches = {program: Batch(tuple(named.values())) for program, named in wanted.items()}
        of_faults = _observe(judging, batches, stages)
        for program, behaviour in behaviours.items():
            names = [case.name for case in _evidence(behaviour, cases, most)]
            suspects[program] = [
                fault
                for fault in suspects[program]
                if all(_alike(behaviour[name], of_faults[fault.program].get(name)) for name in names)
            ]
    return {program: Diagnosis(left[0].name, left[0].hint) for program, left in suspects.items() if len(left) == 1}


def _observe(judging: Judging, batches: Mapping[Program, Batch], stages: Stages) -> dict[Program, Behaviour]:
    with stages("Diagnosing", sum(len(batch.cases) for batch in batches.values()), "cases") as advance:
        return {
            record.program: {
                result.name: CaseResult(result.name, result.verdict, output_digest=result.output_digest)
                for result in record.results(record.batches[0])
            }
            for record in judging.run([(program, [batch]) for program, batch in batches.items()], advance)
        }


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
