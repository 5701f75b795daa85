"""The reader agrees with validators that were written without it, and the pattern matcher with `re`."""

import random
import re
from collections import Counter
from fractions import Fraction

import pytest

from harness.inputs.description import DescriptionError, InputError, matches, parse, read, write
from tests.harness.inputs.test_reading import QUERIES, TWO_TESTS


class Lines:
    def __init__(self, text):
        assert text.endswith("\n") or not text
        self.left = text.split("\n")[:-1]

    def take(self):
        assert self.left
        return self.left.pop(0)

    def integers(self, count):
        line = self.take()
        words = line.split(" ") if line else []
        assert len(words) == count and all(re.fullmatch("0|-?[1-9][0-9]*", word) for word in words)
        return [int(word) for word in words]


def queries(lines):
    (t,) = lines.integers(1)
    assert 1 <= t <= 10000
    total_n = total_q = 0
    for _ in range(t):
        n, q = lines.integers(2)
        total_n, total_q = total_n + n, total_q + q
        assert n >= 2 and q >= 1 and total_n <= 5 and total_q <= 5
        assert all(abs(a) <= 10**9 for a in lines.integers(n))
        edges = [lines.integers(2) for _ in range(n - 1)]
        reached = {1}
        for _ in edges:
            reached |= {end for edge in edges if reached & set(edge) for end in edge}
        assert reached == set(range(1, n + 1))
        for _ in range(q):
            kind, a, b = lines.integers(3)
            assert 1 <= a <= n and ((kind == 1 and abs(b) <= 10**9) or (kind == 2 and a <= b <= n))


MAZE = """
tests 1..2 until end:
  n: 1..50, m: 1..50, p: 0..10
  k: 0..500
  repeat k:
    x1: 1..n, y1: 1..m, x2: 1..n, y2: 1..m, g: 0..p
    where abs(x1 - x2) + abs(y1 - y2) == 1
  s: 0..50
  repeat s:
    x: 1..n, y: 1..m, q: 1..p
"""


def maze(lines):
    count = 0
    while lines.left:
        count += 1
        (n, m, p), (k,) = lines.integers(3), lines.integers(1)
        assert 1 <= n <= 50 and 1 <= m <= 50 and 0 <= p <= 10 and 0 <= k <= 500
        for _ in range(k):
            a, b, c, d, door = lines.integers(5)
            assert (c, d) in ((a + 1, b), (a - 1, b), (a, b + 1), (a, b - 1))
            assert min(a, b, c, d) >= 1 and max(a, c) <= n and max(b, d) <= m and 0 <= door <= p
        (s,) = lines.integers(1)
        assert 0 <= s <= 50
        for _ in range(s):
            x, y, key = lines.integers(3)
            assert 1 <= x <= n and 1 <= y <= m and 1 <= key <= p
    assert count in (1, 2)


GRAPHS = """
repeat 0..3 until "0 0":
  n: 1..4, m: 0..9
  order[n]: 1..n
  repeat m: u: 1..n, v: 1..n
  where distinct(order), simple(u, v), acyclic(u, v), connected(n, u, v)
"""


def graphs(lines):
    for _ in range(4):
        n, m = lines.integers(2)
        if n == m == 0:
            return
        assert 1 <= n <= 4 and 0 <= m <= 9 and sorted(lines.integers(n)) == list(range(1, n + 1))
        edges = [tuple(lines.integers(2)) for _ in range(m)]
        assert len({frozenset(edge) for edge in edges}) == m and all(1 <= end <= n for edge in edges for end in edge)
        paths, reached = set(edges), {1}
        for _ in range(n):
            paths |= {(a, d) for a, b in paths for c, d in paths if b == c}
            reached |= {end for edge in edges if reached & set(edge) for end in edge}
        assert all(a != b for a, b in paths) and len(reached) == n
    raise AssertionError


SHOP = """
n: 0..3
repeat n: price: 0..3 decimals 2, name: /[A-Z][a-z]{0,2}( [a-z]{1,2})?/
where sorted(price), sum(price) <= 4.5, count(name, "a") <= 2
"""


def shop(lines):
    (n,) = lines.integers(1)
    assert 0 <= n <= 3
    found = [
        re.fullmatch(r"([0-3](?:\.[0-9][0-9]?)?) ([A-Z][a-z]{0,2}(?: [a-z][a-z]?)?)", lines.take()) for _ in range(n)
    ]
    assert all(found)
    prices = [Fraction(each[1]) for each in found]
    assert prices == sorted(prices) and max(prices, default=0) <= 3 and sum(prices) <= Fraction(9, 2)
    assert sum(each[2].count("a") for each in found) <= 2


def is_legal(validator, text):
    try:
        validator(lines := Lines(text))
    except AssertionError:
        return False
    return not lines.left


def changed(text, dice):
    pieces = re.findall(r"-?\d+|.|\n", text) or [""]
    at = dice.randrange(len(pieces))
    if pieces[at][-1:].isdigit() and dice.random() < 0.8:
        pieces[at] = str(dice.choice((0, 1, 2, 3, int(pieces[at]) + 1, int(pieces[at]) - 1, 10**9, 10**9 + 1)))
    elif dice.random() < 0.7:
        pieces[at : at + dice.randrange(2)] = dice.choice([*" \n0-+.aZ\r", "", ""])
    else:
        rows = text.splitlines(keepends=True)
        at = dice.randrange(len(rows) + 1)
        rows[at : at + dice.randrange(2)] = dice.sample(rows, min(len(rows), dice.randrange(2)))
        return "".join(rows)
    return "".join(pieces)


@pytest.mark.parametrize(
    ("text", "validator", "start"),
    [
        (QUERIES, queries, TWO_TESTS),
        (MAZE, maze, "2 3 2\n2\n1 1 1 2 0\n2 2 1 2 2\n1\n2 3 1\n1 1 0\n0\n0\n"),
        (GRAPHS, graphs, "3 3\n2 1 3\n1 2\n2 3\n1 3\n4 3\n1 2 3 4\n1 2\n3 2\n4 1\n0 0\n"),
        (SHOP, shop, "3\n0.5 Ab\n1.25 Ca a\n2 D\n"),
    ],
    ids=["queries", "maze", "graphs", "shop"],
)
def test_the_reader_agrees_with_a_validator(text, validator, start):
    description, dice, seen = parse(text, {"max_n": 5}), random.Random(0), Counter()
    for _ in range(2000):
        case = changed(start, dice)
        try:
            accepted = write(description, read(description, case)) == case
        except InputError:
            accepted = False
        assert accepted == is_legal(validator, case), case
        seen[accepted] += 1
        start = case if accepted else start
    assert min(seen[True], seen[False]) > 100


def random_pattern(dice, depth):
    if depth == 0:
        return dice.choice(["a", "b", "[ab]", "[^a]", "."])
    a, b, low = random_pattern(dice, depth - 1), random_pattern(dice, dice.randrange(depth)), dice.randrange(3)
    return dice.choice(
        [a + b, f"({a}|{b})", f"({a})?", f"({a}){{{low},n}}", f"({a}){{{low},{low + 2}}}", f"({a}){{n}}"]
    )


def test_patterns_match_as_re_does():
    dice, seen = random.Random(0), Counter()
    for _ in range(300):
        written, n = random_pattern(dice, 3), dice.choice((2, 3))
        pattern = parse(f"n: 2..3, s: /{written}/").fields[1].kind.pattern
        for _ in range(20):
            text = "".join(dice.choices("ab", k=dice.randrange(7)))
            expected = bool(re.fullmatch(written.replace("n", str(n)), text))
            assert matches(pattern, text, {"n": n}) == expected, (written, n, text)
            seen[expected] += 1
    assert min(seen.values()) > 500


def random_expression(dice, depth):
    if depth == 0:
        return dice.choice(["n", "m", "a", "sum(a)", "min(a)", "max(a)", "count(a, 1)", "0", "1", "2", "3", "(-2)"])
    a, b = random_expression(dice, depth - 1), random_expression(dice, dice.randrange(depth))
    sign = dice.choice(["+", "-", "*", "//", "%", "**", "<", "==", "and", "or"])
    return dice.choice([f"({a} {sign} {b})"] * 6 + [f"abs({a})", f"min({a}, {b})", f"any({a})", f"sum({a})", a])


@pytest.mark.verify
def test_no_description_that_an_input_satisfies_is_refused(monkeypatch):
    dice, refused = random.Random(0), 0
    cases = [
        f"{len(a)} {m}\n{' '.join(a)}\n" for a in ["", *"123", "11", "12", "13", "22", "31", "33"] for m in (-2, 0, 1)
    ]
    for _ in range(300):
        sign = dice.choice(["<", "<=", "==", ">", "!="])
        condition = f"{random_expression(dice, dice.randrange(3))} {sign} {random_expression(dice, dice.randrange(2))}"
        text = f"n: {dice.randrange(2)}..2, m: -2..1; a[n]: 1..3; where {condition}"
        try:
            parse(text)
        except DescriptionError as error:
            if "no input can" in error.message:
                refused += 1
                with monkeypatch.context() as patch:
                    patch.setattr("harness.inputs.description.parser.refuse_contradictions", lambda description: None)
                    description = parse(text)
                for case in cases:
                    with pytest.raises(InputError):
                        print(text, read(description, case))
    assert refused > 20
