import random
from dataclasses import replace

import pytest

from harness.formats.load import load_problem
from harness.grading import mismatch
from harness.judging import compare, long_outputs
from harness.judging.tools import Tools
from harness.model.problem import Comparison
from harness.model.verdict import Verdict

WORDS = b"1 22 1.0 1.00 1.05 -3 1,000 1e3 1E3 .5 1.2.3 x-1 yes YES . * \x1b[0m \xe2\x88\x924 \xff".split()
GAPS = [b" "] * 6 + [b"\n"] * 6 + [b"  ", b"\t", b" \n", b"\r\n", b"\n\n", b"\r\r\n", b"\n ", b"\r", b"\v"]


def near_copies(rng):
    """An answer, and an output with other spacing or up to two other pieces."""
    words = rng.sample(WORDS, rng.randint(1, 6))
    pieces = [rng.choice(each) for _ in range(rng.randint(0, 30)) for each in (words, GAPS)]
    answer = b"".join(pieces)
    for _ in range(rng.randint(0, 2) if pieces else 0):
        pieces[rng.randrange(len(pieces))] = rng.choice([*WORDS, *GAPS, b""])
    output = b"".join(pieces[: rng.choice([None, None, None, rng.randint(0, 60)])])
    for old, new in rng.sample(
        [(b"\n", b" \n"), (b"\n", b"\r\n"), (b" ", b"  "), (b"1.0", b"1.00"), (b"yes", b"YES")], rng.randint(0, 2)
    ):
        output = output.replace(old, new)
    return (answer, output) if rng.random() < 0.7 else (output, answer)


def some_comparison(rng, mode):
    return Comparison(rng.random() < 0.6, rng.random() < 0.3, rng.choice([None, 0.1]), mode=mode)


@pytest.mark.parametrize("mode", ["tokens", "line-tokens", "lines", "exact", "numbers"])
def test_passing_over_what_agrees_changes_no_message_and_no_excerpt(mode, machine, monkeypatch):
    rng, rules = random.Random(mode), replace(load_problem("flip").rules, tools={})
    trials = [(*near_copies(rng), some_comparison(rng, mode)) for _ in range(800)]
    monkeypatch.setattr(mismatch, "_AGREEING_BYTES_SHOWN", 0)
    monkeypatch.setattr(mismatch, "_LOOSELY_COMPARED_BYTES", 0)

    def report(answer, output, comparison):
        judgement = compare.compare(answer, output, comparison)
        assert compare.matches(answer, output, comparison) == (judgement.verdict is Verdict.AC)
        tools = Tools(replace(rules, comparison=comparison), machine)
        return judgement, mismatch.locate(tools, Verdict.WA, b"", answer, output, agreed=judgement.agreed)

    plain = [report(*trial) for trial in trials]
    for module in (compare, long_outputs):
        monkeypatch.setattr(module, "STRETCH", 9)
    quick = [report(*trial) for trial in trials]
    assert quick == plain
    assert not any(any(judgement.agreed) for judgement, _ in plain)
    assert sum(any(judgement.agreed) for judgement, _ in quick) > 100


def test_the_place_of_a_late_difference_counts_all_that_was_passed_over():
    answer = b"1.5 x 7\n" * 20_000
    output = (answer[:-2] + b"8\n").replace(b"\n", b" \r\n")
    messages = [compare.compare(answer, output, Comparison(mode=mode)).message for mode in ("tokens", "numbers")]
    assert messages == [
        'line 20000, token 60000: expected "7", got "8"',
        'line 20000, number 40000: expected "7", got "8"',
    ]
