"""Whether an output is right: by comparison, by the problem's function, or by its programs."""

from harness.errors import JudgeError
from harness.judging.compare import compare, with_flags
from harness.judging.conventions import (
    ANSWER,
    FEEDBACK,
    FEEDBACK_FILES,
    INPUT,
    OUTPUT,
    own_args,
    read_judgement,
    tool_job,
)
from harness.model.problem import ProgramTool, Rules
from harness.model.verdict import ACCEPTED, Judgement, Verdict
from harness.support.text import excerpt
from harness.work.machine import Machine


def check(
    machine: Machine, rules: Rules, input: bytes, answer: bytes, output: bytes, checker_args: tuple[str, ...] = ()
) -> Judgement:
    """Any fault of the checker is JE."""
    checker = rules.tools.get("check")
    try:
        if checker is None:
            comparison = with_flags(rules.comparison, checker_args) if checker_args else rules.comparison
            return compare(answer, output, comparison)
        if not isinstance(checker, ProgramTool):
            return _ask_function(machine, rules, input, answer, output)
        judgements = []
        for tool in (checker, *rules.further_checkers):
            judgements.append(_ask_program(machine, rules, tool, input, answer, output, checker_args))
            if judgements[-1].verdict != Verdict.AC:
                return judgements[-1]
        return min(judgements, key=lambda judgement: (judgement.fraction, judgement.score is None, judgement.score))
    except JudgeError as error:
        return Judgement(Verdict.JE, message=str(error))


def _ask_program(
    machine: Machine, rules: Rules, tool: ProgramTool, input: bytes, answer: bytes, output: bytes, args: tuple[str, ...]
) -> Judgement:
    limits, args = rules.tool_limits, (*own_args(tool, rules), *args)
    files = {INPUT: input, ANSWER: answer}
    if tool.convention == "kattis":
        args = (INPUT, ANSWER, FEEDBACK, *args)
        job = tool_job(machine, tool, "checker", limits, stdin=output, args=args, files=files, outputs=FEEDBACK_FILES)
    else:
        # testlib takes options such as --group before the files, and a fourth file name as a report to write.
        paths = (INPUT, OUTPUT, ANSWER)
        args = (*args, *paths) if tool.convention == "testlib" else (*paths, *args)
        job = tool_job(machine, tool, "checker", limits, args=args, files=files | {OUTPUT: output})
    return read_judgement(tool, "checker", machine.runner.run(job), job.limits)


def _ask_function(machine: Machine, rules: Rules, input: bytes, answer: bytes, output: bytes) -> Judgement:
    from harness.judging.tools import Tools

    texts = (data.decode(errors="surrogateescape") for data in (input, answer, output))
    match reply := Tools(rules, machine).call("check", *texts):
        case True:
            return ACCEPTED
        case False:
            return Judgement(Verdict.WA, message="the checker rejected the output")
        case ["AC" | "WA" as verdict, int() | float() as fraction, str(message)] if 0 <= fraction <= 1:
            return Judgement(Verdict(verdict), float(fraction), excerpt(message))
    raise JudgeError(
        f"the checker returned {excerpt(repr(reply), 200)}; "
        'it must return True, False or ("AC" or "WA", a fraction from 0 to 1, a message)'
    )
