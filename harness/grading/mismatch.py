"""Finding where a failed run first went wrong."""

import io
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from harness.errors import JudgeError
from harness.judging.compare import matches
from harness.judging.functions import calls_in, first_wrong_call
from harness.judging.long_outputs import count_tokens
from harness.judging.solution import without_prompts
from harness.judging.tools import Tools
from harness.model.problem import Comparison, Rules
from harness.model.results import Mismatch
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.text import as_text, excerpt

_SEARCHED_BYTES = 1 << 18
_LOOSELY_COMPARED_BYTES = 1 << 15
_BY_LINES = ("line-tokens", "lines", "exact")
_TOLERANCES = ("1e-6", "1e-4", "0.01")
_AGREEING_BYTES_SHOWN = 1000


def locate(
    tools: Tools,
    verdict: Verdict,
    input: bytes,
    answer: bytes,
    output: bytes,
    program: Program | None = None,
    agreed: tuple[int, int] = (0, 0),
) -> Mismatch:
    """Returns excerpts of the input, the answer and the output, from where the last two first differ.

    `agreed` is the judgement's, and spares comparing those lines again.
    """
    mismatch = _excerpts(tools, verdict, input, answer, output, agreed)
    is_compared = verdict is Verdict.WA and tools.rules.mode.has_output and not tools.has(Role.CHECK)
    if is_compared and len(answer) + len(output) < _LOOSELY_COMPARED_BYTES:
        return replace(mismatch, near_miss=_near_miss(tools.rules, input, answer, output, program))
    return mismatch


def _near_miss(rules: Rules, input: bytes, answer: bytes, output: bytes, program: Program | None) -> str:
    """Returns a note that names the least change of the comparison that would accept the output, or an empty text."""
    strict = rules.comparison

    def passes(output: bytes = output, **changes: Any) -> bool:
        looser = replace(strict, **changes)
        if rules.function:
            return first_wrong_call(input, answer, output, looser) is None
        return matches(answer, output, looser)

    def note(difference: str, setting: str, flag: str = "") -> str:
        key, _, value = setting.partition(": ")
        foreign = rules.remedies.comparison.get(key, "").format(value)
        ways = ", or ".join(
            filter(None, (foreign if rules.remedies.is_foreign else f"`{setting}` under `comparison`", flag))
        )
        return f"{difference}; the problem would accept that with {ways}" if ways else difference

    if strict.mode == "exact" and passes(mode="lines"):
        return note("the output differs only in blanks at the ends of lines", "mode: lines", "--compare lines")
    if (strict.mode in _BY_LINES or strict.space_sensitive) and passes(mode="tokens", space_sensitive=False):
        setting = ("space_sensitive: false", "") if strict.mode == "tokens" else ("mode: tokens", "--compare tokens")
        return note("the output differs only in spacing or line breaks", *setting)
    if strict.case_sensitive and passes(case_sensitive=False):
        return note("the output differs only in capital letters", "case_sensitive: false")
    for tolerance in _TOLERANCES if b"." in answer + output else ():
        if passes(absolute_tolerance=float(tolerance)):
            difference = f"the numbers differ only in how they are written or rounded, by at most {tolerance}"
            return note(difference, f"absolute_tolerance: {tolerance}", f"--tolerance {tolerance}")
    if rules.function:
        return ""
    by_numbers = strict.mode != "numbers" and bool(re.search(rb"\d", answer))
    unprompted = [] if strict.ignore_prompts or not program else [without_prompts(rules, program, output)]
    if unprompted and unprompted[0] != output and passes(unprompted[0]):
        return note("the output is right apart from its prompts", "ignore_prompts: true", "--ignore-prompts")
    if by_numbers and passes(mode="numbers"):
        return note("the numbers are right, but not the text around them", "mode: numbers", "--compare numbers")
    if by_numbers and unprompted and passes(unprompted[0], mode="numbers"):
        return note(
            "the numbers are right, but not the prompts and words",
            "mode: numbers, ignore_prompts: true",
            "--compare numbers --ignore-prompts",
        )
    return ""


def _excerpts(
    tools: Tools, verdict: Verdict, input: bytes, answer: bytes, output: bytes, agreed: tuple[int, int]
) -> Mismatch:
    if not tools.rules.mode.has_output:
        # The answer file is the interactor's own, and the dialogue is not kept.
        return Mismatch(excerpt(input), "", "")
    if verdict is not Verdict.WA:
        # A program that died may have lost buffered output, so what it printed points at no case.
        return Mismatch(excerpt(input), excerpt(answer), excerpt(output))
    by_values = tools.rules.function and not tools.has(Role.CHECK)
    if by_values and (failed := first_wrong_call(input, answer, output, tools.rules.comparison)):
        position = failed[0] + 1 if len(calls_in(input)) > 1 else None
        return Mismatch(excerpt(failed[1]), excerpt(failed[2]), excerpt(failed[3]), position)
    surplus = _holds_answer_among_more(answer, output)
    by_tokens = tools.rules.comparison.mode == "tokens" and not tools.has(Role.CHECK)
    if by_tokens and not surplus and tools.has(Role.SPLIT):
        with suppress(JudgeError):  # The verdict is settled, and a failing `split` must not undo it.
            cases, answers = tools.split(as_text(input)), answer.splitlines()
            if len(cases) == len(answers) > 1 and (wrong := _first_wrong_line(tools, answer, output, agreed)):
                index, actual = wrong
                return Mismatch(excerpt(cases[index]), excerpt(answers[index]), excerpt(actual), index + 1)
    if not tools.has(Role.CHECK):
        answer, output = _from_first_difference(answer, output, tools.rules.comparison, agreed)
    return Mismatch(excerpt(input), excerpt(answer), excerpt(output), surplus=surplus)


def _from_first_difference(
    answer: bytes, output: bytes, comparison: Comparison, agreed: tuple[int, int]
) -> tuple[bytes, bytes]:
    """Returns the answer and the output without a long start on which the two agree."""
    in_answer, in_output = agreed
    expected_lines, actual_lines = io.BytesIO(answer), io.BytesIO(output)
    expected_lines.seek(in_answer)
    actual_lines.seek(in_output)
    for expected, actual in zip(expected_lines, actual_lines, strict=False):
        if not matches(expected, actual, comparison):
            break
        in_answer, in_output = in_answer + len(expected), in_output + len(actual)
    if max(in_answer, in_output) <= _AGREEING_BYTES_SHOWN:
        return answer, output
    return b"...\n" + answer[in_answer:], b"...\n" + output[in_output:]


def _first_wrong_line(tools: Tools, answer: bytes, output: bytes, agreed: tuple[int, int]) -> tuple[int, bytes] | None:
    """Counts tokens, not lines, because the output's line breaks need not be the answer's."""
    in_answer, in_output = agreed
    comparison = replace(tools.rules.comparison, space_sensitive=False)
    for index, line in enumerate(answer[in_answer:].splitlines(), len(answer[:in_answer].splitlines())):
        tokens = re.compile(rb"\s*((?:\S++\s*+){0,%d}+)" % count_tokens(line)).match(output, in_output)
        assert tokens
        if not matches(line, tokens[1], comparison):
            return index, output[tokens.start(1) :].partition(b"\n")[0].rstrip() if tokens[1] else b""
        in_output = tokens.end()
    return None


def _holds_answer_among_more(answer: bytes, output: bytes) -> bool:
    if len(output) > _SEARCHED_BYTES:
        output = output[: _SEARCHED_BYTES // 2] + b"\n" + output[-_SEARCHED_BYTES // 2 :]
    wanted, printed = answer[:_SEARCHED_BYTES].split(), output.split()
    remaining = iter(printed)
    return 0 < len(wanted) < len(printed) and all(token in remaining for token in wanted)
