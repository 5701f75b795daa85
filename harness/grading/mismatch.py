"""Finding where a failed run first went wrong."""

import io
import re
from contextlib import suppress

from harness.errors import JudgeError
from harness.judging.compare import compare
from harness.judging.tools import Tools
from harness.model.problem import Comparison
from harness.model.results import Mismatch
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.support.text import as_text, excerpt

_SEARCHED_BYTES = 1 << 18
_AGREEING_BYTES_SHOWN = 1000


def locate(tools: Tools, verdict: Verdict, input: bytes, answer: bytes, output: bytes) -> Mismatch:
    """Returns excerpts of the input, the answer and the output, from where the last two first differ."""
    if not tools.rules.mode.has_output:
        # The answer file is the interactor's own, and the dialogue is not kept.
        return Mismatch(excerpt(input), "", "")
    if verdict is not Verdict.WA:
        # A program that died may have lost buffered output, so what it printed points at no case.
        return Mismatch(excerpt(input), excerpt(answer), excerpt(output))
    surplus = _holds_answer_among_more(answer, output)
    if not surplus and tools.has(Role.SPLIT) and not tools.has(Role.CHECK):
        with suppress(JudgeError):  # The verdict is settled, and a failing `split` must not undo it.
            cases, answers = tools.split(as_text(input)), answer.splitlines()
            if len(cases) == len(answers) > 1 and (wrong := _first_wrong_line(tools, answers, output)):
                index, actual = wrong
                return Mismatch(excerpt(cases[index]), excerpt(answers[index]), excerpt(actual), index + 1)
    if not tools.has(Role.CHECK):
        answer, output = _from_first_difference(answer, output, tools.rules.comparison)
    return Mismatch(excerpt(input), excerpt(answer), excerpt(output), surplus=surplus)


def _from_first_difference(answer: bytes, output: bytes, comparison: Comparison) -> tuple[bytes, bytes]:
    """Returns the answer and the output without a long start on which the two agree."""
    in_answer = in_output = 0
    for expected, actual in zip(io.BytesIO(answer), io.BytesIO(output), strict=False):
        if compare(expected, actual, comparison).verdict is not Verdict.AC:
            break
        in_answer, in_output = in_answer + len(expected), in_output + len(actual)
    if max(in_answer, in_output) <= _AGREEING_BYTES_SHOWN:
        return answer, output
    return b"...\n" + answer[in_answer:], b"...\n" + output[in_output:]


def _first_wrong_line(tools: Tools, answers: list[bytes], output: bytes) -> tuple[int, bytes] | None:
    """Counts tokens, not lines, because the output's line breaks need not be the answer's."""
    tokens = re.finditer(rb"\S+", output)
    for index, answer in enumerate(answers):
        taken = [token for _, token in zip(answer.split(), tokens, strict=False)]
        if compare(b" ".join(answer.split()), b" ".join(t[0] for t in taken), tools.rules.comparison).fraction < 1:
            rest = output[taken[0].start() :] if taken else b""
            return index, rest.partition(b"\n")[0].rstrip()
    return None


def _holds_answer_among_more(answer: bytes, output: bytes) -> bool:
    if len(output) > _SEARCHED_BYTES:
        output = output[: _SEARCHED_BYTES // 2] + b"\n" + output[-_SEARCHED_BYTES // 2 :]
    wanted, printed = answer[:_SEARCHED_BYTES].split(), output.split()
    remaining = iter(printed)
    return 0 < len(wanted) < len(printed) and all(token in remaining for token in wanted)
