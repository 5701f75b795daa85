"""Whether an output is right: by comparison with the answer, or by the problem's checkers."""

from harness.errors import JudgeError
from harness.judging.compare import compare, with_flags
from harness.judging.functions import compare_results
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.model.verdict import Judgement, Verdict
from harness.work.machine import Machine


def check(
    machine: Machine, rules: Rules, input: bytes, answer: bytes, output: bytes, checker_args: tuple[str, ...] = ()
) -> Judgement:
    """Returns the judgement of an output. All checkers must accept it, and a checker's own fault is JE."""
    checker = rules.tools.get(Role.CHECK)
    try:
        if checker is None and rules.function:
            return compare_results(rules.function, input, answer, output, rules.comparison)
        if checker is None:
            comparison = with_flags(rules.comparison, checker_args) if checker_args else rules.comparison
            return compare(answer, output, comparison)
        judgements = []
        for tool in (checker, *rules.further_checkers):
            judgements.append(tool.check(machine, rules, input, answer, output, checker_args))
            if judgements[-1].next_pass and rules.passes == 1:
                raise JudgeError(f"the checker {tool.name} asked for another pass, but the problem is not multi-pass")
            if judgements[-1].verdict != Verdict.AC:
                return judgements[-1]
        return min(judgements, key=lambda judgement: (judgement.fraction, judgement.score is None, judgement.score))
    except JudgeError as error:
        return Judgement(Verdict.JE, message=str(error))
