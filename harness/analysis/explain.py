"""Explains one failure: a counterexample that its author may see, when the program fails, and the line to blame."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from harness.analysis.conditions.search import ConditionSearch, Learnt
from harness.analysis.counterexample import MAX_CHARACTERS, TINY_CHARACTERS, Finder, for_reports
from harness.analysis.endings import ending_note
from harness.analysis.explanation import Explanation
from harness.analysis.probes import Answerer, Probe, Prober
from harness.analysis.sanitizers import line_notes
from harness.analysis.setting import Setting, has_extras, rules_for_new_inputs
from harness.errors import HarnessError
from harness.fuzzing.growth import growth_of
from harness.fuzzing.results import FuzzResult
from harness.fuzzing.target import Target, input_of
from harness.grading.advice import advice
from harness.grading.mismatch import locate
from harness.inputs.derived import with_description
from harness.inputs.description import parse
from harness.inputs.packing import cases_a_file
from harness.inputs.streams import Input
from harness.judging.tools import Tools
from harness.model.problem import Problem, Rules
from harness.model.results import CaseResult, Counterexample
from harness.model.suite import Case
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.clock import Clock
from harness.support.text import as_bytes, as_text
from harness.work.machine import Machine

_WRONG = (Verdict.WA, Verdict.RE)
_LONGEST_HANG = 2000
"""A timeout on a longer case is put down to slowness, which shrinking would only hide."""
_MOST_TESTS_TRIED_ALONE = 6
_KEPT_INPUTS, _LONGEST_KEPT = 20, 2000
_UNSTEADY = "it does not fail on every run: look for uninitialised memory, or a use of the clock or of random numbers"
_CARRIED_OVER = "each test of the counterexample passes alone, so something is carried over from one test to the next"
_GUESSED = "the counterexample follows a format inferred from the cases, so check it against the statement"


@dataclass(frozen=True, slots=True)
class DrawProbes:
    """The unit of work that makes the random inputs which every failed program is tried on."""

    setting: Setting

    def run(self, machine: Machine) -> tuple[Probe, ...]:
        with suppress(HarnessError):
            return Answerer(machine, self.setting.rules).random_probes(self.setting.seconds)
        return ()


@dataclass(frozen=True, slots=True)
class ExplainFailure:
    """The unit of work that explains one program's failure on one case."""

    setting: Setting
    probes: tuple[Probe, ...]
    program: Program
    case: Case
    verdict: Verdict

    def run(self, machine: Machine) -> Explanation:
        case, rules = self.case, self.setting.own_rules
        start = Input(as_text(case.input.read()), answer=as_text(case.answer.read()))
        start = start._replace(checker_args=case.checker_args, files=case.files, args=case.args)
        result, found = Explanation(), None
        can_vary = rules.can_judge_new_inputs and not has_extras([case])
        if can_vary and (self.verdict in _WRONG or case.input.size <= _LONGEST_HANG):
            with _noting_errors(result):
                found = self._counterexample(machine, start, result)
        with _noting_errors(result):
            if self.verdict in _WRONG:
                result.notes += line_notes(machine, rules, self.program, *([input_of(found)] if found else []), start)
            elif self.verdict is Verdict.TLE:
                growth = growth_of(machine, self.setting.rules, self.program, self.setting.seconds)
                result.notes += (
                    [growth.sentence] if growth and (growth.exponent is None or growth.exponent > 0.25) else []
                )
        if found:
            if found.verdict is Verdict.RE:
                result.ending = ending_note(self.program, _as_case_result(found))
            result.counterexample = for_reports(Tools(self.setting.rules, machine), found)
            result.notes += [*found.notes, *[_UNSTEADY] * (not found.repeats)]
            if self.setting.inferred and not (rules.validators or found.secret or found.input == start.text):
                result.notes.append(_GUESSED)
        return result

    def _counterexample(self, machine: Machine, start: Input, result: Explanation) -> Counterexample | None:
        """Returns a counterexample, and adds to `result` what varying it shows."""
        setting, target = self.setting, Target("", self.program)
        finder = Finder(machine, setting, target)
        found = replace(finder, setting=setting.within(self.case)).shrunk(start)
        if found is None or found.verdict not in _WRONG:
            return found
        tool_error = found.tool_error
        with _noting_errors(result):
            prober = Prober(machine, setting.rules, target, found.seconds)
            if len(found.input) > MAX_CHARACTERS or (found.secret and len(found.input) > _LONGEST_KEPT):
                found = finder.fresh() or found
            learnt = _learn(prober, found, self.probes, setting.inferred, setting.seconds)
            if found.secret:
                # A mutation of a long secret case is most of it, so only inputs drawn afresh may stand in for one.
                drawn = [probe for probe in self.probes if prober.results.get(probe)]
                others = prober.failures if len(found.input) <= TINY_CHARACTERS else drawn
                stand_in = finder.first_open(prober, learnt.meeting) or finder.first_open(prober, others)
                found = stand_in or (finder.fresh() if len(found.input) <= _LONGEST_KEPT else None) or found
            result.notes += _carried_over(prober, found)
            if learnt.condition:
                is_secret = all(finder.is_secret(probe.text) for probe in learnt.meeting)
                result.fails_when = replace(learnt.condition, secret=is_secret)
            result.meeting = [(each.text, each.answer) for each in learnt.meeting if len(each.text) <= _LONGEST_KEPT]
            del result.meeting[_KEPT_INPUTS:]
            result.probes = [prober.results.get(probe) for probe in self.probes]
        return replace(found, tool_error=tool_error or found.tool_error)


def explain_findings(
    result: FuzzResult, problem: Problem, targets: Sequence[Target], machine: Machine, seconds: float
) -> FuzzResult:
    """Returns a search's result with the notes and conditions that grading gives. Ctrl-C keeps the failures."""
    failures, rules = dict(result.failures), problem.rules
    if result.inferred:
        rules = with_description(rules, replace(parse(result.inferred), tidied=True))
    try:
        for at, found in result.failures.items():
            if at < len(targets) and isinstance(program := targets[at].code, Program):
                with suppress(HarnessError, OSError):
                    failures[at] = found = _with_notes(found, _advice(machine, rules, program, found))
                    if seconds and found.verdict in _WRONG and found.answered and not result.interrupted:
                        failures[at] = found = _with_notes(found, line_notes(machine, rules, program, input_of(found)))
                        failures[at] = _with_condition(machine, problem, rules, program, found, seconds)
    except KeyboardInterrupt:
        machine.close()  # Its runner may be in the middle of a run.
        return replace(result, failures=failures, interrupted=True)
    return replace(result, failures=failures)


def _advice(machine: Machine, rules: Rules, program: Program, found: Counterexample) -> list[str]:
    built = machine.build(program)
    text, answer, output = map(as_bytes, (found.input, found.expected, found.actual))
    mismatch = locate(Tools(rules, machine), found.verdict, text, answer, output, program)
    failure = replace(_as_case_result(found), mismatch=mismatch)
    notes = [*built.notes, *advice(program, found.verdict, built.messages, failure, machine.sandbox)]
    return notes if found.sanitizer else [*notes, *filter(None, [ending_note(program, failure)])]


def _with_notes(found: Counterexample, notes: Sequence[str]) -> Counterexample:
    return replace(found, notes=(*found.notes, *notes))


def _with_condition(
    machine: Machine, problem: Problem, rules: Rules, program: Program, found: Counterexample, seconds: float
) -> Counterexample:
    if not rules.can_judge_new_inputs or found.checker_args or found.files or found.args:
        return found
    stored = [case for group in problem.groups for case in group.stored]
    rules = rules_for_new_inputs(rules, stored, Blob.of(as_bytes(found.input)))
    prober = Prober(machine, rules, Target("", program), found.seconds)
    probes = prober.random_probes(seconds) if rules.description else ()
    learnt = _learn(prober, found, probes, problem.rules.description is None, seconds)
    return replace(_with_notes(found, _carried_over(prober, found)), fails_when=learnt.condition)


def _learn(prober: Prober, found: Counterexample, probes: Sequence[Probe], inferred: bool, seconds: float) -> Learnt:
    if not (description := prober.rules.description):
        clock = Clock(seconds / 4)
        for probe in probes:
            if not clock.expired:
                prober.fails(probe)
        return Learnt()
    search = ConditionSearch(prober, description, inferred, Clock(seconds * prober.tester.time_factor))
    return search.run(Probe(found.input, found.expected), probes)


def _carried_over(prober: Prober, found: Counterexample) -> list[str]:
    tests = prober.tools.split(found.input) if cases_a_file(prober.rules) > 1 and found.repeats else []
    if not 1 < len(tests) <= _MOST_TESTS_TRIED_ALONE:
        return []
    alone = list(prober.answered(prober.tools.join_each([[test] for test in tests]), Clock()))
    return [_CARRIED_OVER] if len(alone) == len(tests) and all(prober.fails(one) is False for one in alone) else []


def _as_case_result(found: Counterexample) -> CaseResult:
    return CaseResult("", found.verdict, message=found.message, stderr=found.stderr, signal=found.signal)


@contextmanager
def _noting_errors(result: Explanation) -> Iterator[None]:
    """No mark depends on an explanation, so a step that fails is left out."""
    try:
        yield
    except (HarnessError, OSError) as error:
        result.error = result.error or str(error)
