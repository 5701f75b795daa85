import re
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.errors import JudgeError
from harness.export.checkers import comparing_checker
from harness.judging import compare as module
from harness.judging.checker import check
from harness.judging.compare import compare, with_flags
from harness.model.problem import Comparison
from harness.model.verdict import Verdict
from tests.harness.judging.tools import rules

KATTIS = Comparison(case_sensitive=False)


def judgement(answer, output, flags=""):
    return compare(answer, output, with_flags(KATTIS, tuple(flags.split())))


@pytest.mark.parametrize(
    ("answer", "output", "flags", "accepted"),
    [
        (b"1 2\n3\n", b" 1\t2\x0b\x0c3\r\n\n", "", True),
        (b"", b" \n", "", True),
        (b"1 2", b"12", "", False),
        (b"1 2", b"1\xc2\xa02", "", False),
        (b"1 2", b"1\x1c2", "", False),
        (b"1", b"1\0", "", False),
        (b"1", b"1.0", "", False),
        (b"Yes", b"yES", "", True),
        (b"Yes", b"yES", "case_sensitive", False),
        ("É".encode(), "é".encode(), "", False),
        (b"a b\n", b"A B\n", "space_change_sensitive", True),
        (b"a b\n", b"a b", "space_change_sensitive", False),
        (b"a b\n", b" a b\n", "space_change_sensitive", False),
        (b"a b\n", b"a\tb\n", "space_change_sensitive", False),
        (b"a\n", b"a\r\n", "space_change_sensitive", False),
        (b"1 2\n", b"1.0 2.0\n", "space_change_sensitive float_tolerance 0", True),
        (b"100", b"100.5", "float_absolute_tolerance 0.5", True),
        (b"100", b"100.51", "float_absolute_tolerance 0.5", False),
        (b"100", b"150", "float_relative_tolerance 0.5", True),
        (b"100", b"199", "float_relative_tolerance 0.5", False),
        (b"-100", b"-60", "float_relative_tolerance 0.5", True),
        (b"0", b"1e-30", "float_relative_tolerance 0.5", False),
        (b"0 1000", b"0.009 1009", "float_tolerance 1e-2", True),
        (b"0 1000", b"0.5 1001", "float_absolute_tolerance 0.5 float_relative_tolerance 0.01", True),
        (b"12 0.5 1 0", b"12. .5 +1E0 -0", "case_sensitive float_tolerance 0", True),
        (b"16", b"0x10", "float_tolerance 1", False),
        (b"10", b"1_0", "float_tolerance 1", False),
        (b"1", b"1e", "float_tolerance 1", False),
        (b"0", b".", "float_tolerance 1", False),
        (b"1", b"nan", "float_tolerance 1e300", False),
        (b"1e308", b"1e999", "float_tolerance 1e300", False),
        (b"1e999", b"5", "float_tolerance 1", False),
        (b"inf nan x", b"INF NaN X", "float_tolerance 1", True),
        (b"inf", b"infinity", "float_tolerance 1", False),
    ],
)
def test_follows_the_default_validator(answer, output, flags, accepted):
    result = judgement(answer, output, flags)
    assert (result.verdict, result.fraction) == ((Verdict.AC, 1) if accepted else (Verdict.WA, 0))


@pytest.mark.parametrize(
    ("answer", "output", "flags", "message"),
    [
        (b"a\nB\nc\n", b"a\n\nX\nd\n", "", 'line 3, token 2: expected "B", got "X"'),
        (b"1 2", b"1", "", 'expected "2", but the output ends'),
        (b"1", b"\n", "", 'expected "1", but the output is empty'),
        (b"1", b"1 2", "", 'line 1, token 2: expected the end of the output, got "2"'),
        (b"1\n2\n", b"1\n2 \n", "space_change_sensitive", r'line 2: expected "\n", got " \n"'),
        (b"1", b"\x1b[2J\xff", "", r'line 1, token 1: expected "1", got "\x1b[2J\xff"'),
        (b"1", ("a" + "é" * 30).encode(), "", f'line 1, token 1: expected "1", got "a{"é" * 19}..."'),
        (b"7" * 99 + b"1", b"7" * 99 + b"2", "", f'line 1, token 1: expected "...{"7" * 20}1", got "...{"7" * 20}2"'),
    ],
)
def test_message_names_the_first_difference(answer, output, flags, message):
    assert judgement(answer, output, flags).message == message


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("ignore_case", "no flag 'ignore_case'"),
        ("float_tolerance", "float_tolerance must be followed by a number"),
        ("float_tolerance -1", "not '-1'"),
        ("float_relative_tolerance nan", "not 'nan'"),
    ],
)
def test_bad_flags_are_the_problems_fault(flags, message):
    with pytest.raises(JudgeError, match=message):
        judgement(b"", b"", flags)


TEXTS = st.lists(st.sampled_from([b"a", b"A", b"b", b" ", b" ", b"\n"]), max_size=12).map(b"".join)


@given(TEXTS, TEXTS, TEXTS, st.integers(1, 6), st.booleans(), st.booleans())
def test_cutting_into_stretches_changes_nothing(start, answer, output, stretch, case, space):
    answer, output, comparison = start + answer, start.swapcase() + output, Comparison(case, space)
    expected, actual = (
        re.findall(rb"\S+|\s+" if space else rb"\S+", text if case else text.lower()) for text in (answer, output)
    )
    whole = compare(answer, output, comparison)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "STRETCH", stretch)
        assert compare(answer, output, comparison) == whole
    assert (whole.verdict == Verdict.AC) == (expected == actual)


def test_millions_of_tokens_are_never_held_at_once():
    answer, output = b"1 " * (1 << 22), b"1\n" * ((1 << 22) - 1) + b"2\n"
    tracemalloc.start()
    result = compare(answer, output, Comparison())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.message == 'line 4194304, token 4194304: expected "1", got "2"'
    assert peak < len(output) / 2


def test_a_huge_token_that_is_nearly_a_number_is_rejected():
    assert judgement(b"1", b"1" * (1 << 22) + b"x", "float_tolerance 1").verdict == Verdict.WA


@pytest.mark.parametrize(
    ("answer", "edge", "beyond", "tolerance"),
    [
        ("0.100000", "0.100001", "0.10000100000001", {"absolute_tolerance": 1e-6}),
        ("-123456.7", "-123456.8", "-123456.80000000001", {"absolute_tolerance": 0.1}),
        ("0.3", "0.33", "0.3300000000000001", {"relative_tolerance": 0.1}),
        ("1e15", "1.000001e15", "1000001000000001", {"relative_tolerance": 1e-6, "absolute_tolerance": 1e-6}),
    ],
)
@pytest.mark.parametrize("exported", [False, pytest.param(True, marks=pytest.mark.verify)])
def test_an_error_equal_to_the_tolerance_is_accepted(machine, answer, edge, beyond, tolerance, exported):
    comparison = Comparison(**tolerance)
    problem = rules(check=comparing_checker(comparison)) if exported else replace(rules(), comparison=comparison)
    verdicts = [check(machine, problem, b"", answer.encode(), given.encode()).verdict for given in (edge, beyond)]
    assert verdicts == ["AC", "WA"]
