"""Finds the known fault that a program seems to have, where it has other faults too or prints other wrong answers.

The two must fail each other's small input, and the program must fail most of the small cases that the fault fails.
"""

from collections.abc import Iterator, Mapping, Sequence

from harness.analysis.bugs import as_case
from harness.analysis.diagnosis import COSTLY, TELLING, Behaviour, witness_cases
from harness.grading.schedule import Batch, Grader
from harness.model.problem import Fault
from harness.model.results import Counterexample, Diagnosis
from harness.model.suite import Case
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.blob import digest_of
from harness.support.store import recall_or_compute

_LARGEST_CASE_BYTES = 20_000
_MOST_WITNESSES_FAILED = 6
"""A program that fails more, or more than half of them, resembles every fault and none."""
_LEAST_SHARED, _LEAST_SHARE = 2, 0.8


def resemblances(
    grader: Grader,
    faults: Sequence[Fault],
    ran: Sequence[Case],
    programs: Mapping[Program, tuple[Behaviour, Counterexample]],
) -> dict[Program, Diagnosis]:
    """Returns the likeliest fault of each program that has one, given its results on `ran` and its counterexample."""
    faults = [fault for fault in faults if fault.witness is not None and not fault.sanitizer_only]
    if not (faults and programs):
        return {}
    small = [case for case in ran if case.input.size <= _LARGEST_CASE_BYTES]
    setting = digest_of(faults, [case.key for case in small])
    tables = {
        program: grader.table(Diagnosis | None, f"resemblance {setting} {digest_of(example.input)}", program)
        for program, (_, example) in programs.items()
    }

    def compute(missing: list[Program]) -> Iterator[Diagnosis | None]:
        witnesses = witness_cases(grader, faults)
        probes = sorted(witnesses.values(), key=lambda case: case.input.size)
        examples = {each: as_case(programs[each][1].input, programs[each][1].expected) for each in missing}
        suspects = {}
        for program, keys in _failed(grader, dict.fromkeys(missing, probes)).items():
            listed = [fault for fault in faults if fault.name in witnesses and witnesses[fault.name].key in keys]
            is_telling = len(listed) <= min(_MOST_WITNESSES_FAILED, (len(witnesses) + 1) // 2)
            suspects[program] = listed if is_telling else []
        wanted = {fault.program: list(small) for listed in suspects.values() for fault in listed}
        for program, listed in suspects.items():
            for fault in listed:
                wanted[fault.program].append(examples[program])
        of_faults = _failed(grader, wanted)
        for program in missing:
            likely = [fault for fault in suspects[program] if examples[program].key in of_faults[fault.program]]
            yield _closest(likely, of_faults, small, programs[program][0])

    return {program: found for program, found in recall_or_compute(tables, compute).items() if found}


def _closest(
    faults: Sequence[Fault], of_faults: Mapping[Program, set[str]], cases: Sequence[Case], behaviour: Behaviour
) -> Diagnosis | None:
    """Returns the fault that accounts for most of the program's failures, of those that it has nearly all of."""
    ours = {case.key for case in cases if behaviour[case.name].verdict in TELLING}
    passed = {case.key for case in cases if behaviour[case.name].verdict is Verdict.AC}
    best, best_margin = None, 0
    for fault in faults:
        shared, unshared = len(of_faults[fault.program] & ours), len(of_faults[fault.program] & passed)
        if shared >= max(_LEAST_SHARED, _LEAST_SHARE * (shared + unshared)) and shared - unshared > best_margin:
            best, best_margin = Diagnosis(fault.name, fault.hint), shared - unshared
    return best


def _failed(grader: Grader, wanted: Mapping[Program, Sequence[Case]]) -> dict[Program, set[str]]:
    """Returns the keys of the cases that each program fails."""
    distinct = {program: tuple({case.key: case for case in cases}.values()) for program, cases in wanted.items()}
    return {
        record.program: {key for key, result in record.known.items() if result.verdict in TELLING}
        for record in grader.run([(program, [Batch(cases, COSTLY)]) for program, cases in distinct.items()])
    }
