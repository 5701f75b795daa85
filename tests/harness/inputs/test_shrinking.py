"""Shrinking on values offers only legal inputs, and reaches the least failing one."""

import random
import re
import zlib
from collections import Counter
from itertools import combinations, pairwise

import pytest

from harness.inputs.description import parse
from harness.inputs.shrinking import shrink
from tests.harness.inputs.shapes import SHAPES, connects, numbers, rows, spell
from tests.seeds import seeds


def shrunk(description, text, fails):
    assert fails(text)
    return shrink(parse(description, semicolons="\n" not in description), text, fails)


@pytest.mark.parametrize("seed", seeds(3))
@pytest.mark.parametrize("name", SHAPES)
def test_every_candidate_is_legal_and_new(name, seed):
    shape, offered = SHAPES[name], []
    text = shape.make(random.Random(seed), 6)

    def fails(candidate):
        offered.append(candidate)
        return len(offered) < 60 and len(candidate) > len(text) // 3 and zlib.crc32(candidate.encode()) % 3 == 0

    assert shrink(parse(shape.description), text, fails) != text
    assert len(set(offered)) == len(offered) > 2
    assert [candidate for candidate in offered if not shape.is_legal(candidate)] == []


def has_degree_three(text):
    (t,), *rest = rows(text)
    for _ in range(t):
        (n,), _, *rest = rest
        edges, rest = rest[: n - 1], rest[n - 1 :]
        if max(Counter(end for edge in edges for end in edge[:2]).values(), default=0) >= 3:
            return True
    return False


def depth(text):
    depths = [0, 0]
    for parent in rows(text)[1]:
        depths.append(depths[parent] + 1)
    return max(depths)


def asks_after_update(text):
    pairs = combinations(rows(text)[2:], 2)
    return any(one[0] == 1 and other[0] == 2 and other[1] < one[1] < other[2] for one, other in pairs)


def has_wall_block(text):
    grid = text.splitlines()[1:-1]
    return any(a[i : i + 2] == b[i : i + 2] == "##" for a, b in pairwise(grid) for i in range(len(a)))


LEAST = [
    ("trees", has_degree_three, r"1\n4\n0 0 0 0\n(\d \d 1\n){3}"),
    ("graph", lambda text: rows(text)[0][1] >= rows(text)[0][0], r"3 3 0\n(\d \d\n){3}"),
    ("queries", asks_after_update, r"3 2\n0 0 0\n1 2 0\n2 1 3\n"),
    ("permutation", lambda text: any(a > b > c for a, b, c in combinations(rows(text)[1], 3)), r"3\n3 2 1\n"),
    ("parents", lambda text: depth(text) >= 4, r"5\n1 2 3 4\n"),
    ("grid", has_wall_block, r"(2 3|3 2)\n[.#S\n]{8,9}1 1\n"),
    ("sorted", lambda text: rows(text)[1][-1] - rows(text)[1][0] > 100, r"2 1\n5 106\n5 5 5 5\n5\n"),
    ("substrings", lambda text: any(r - left >= 2 for left, r in rows(text.split("\n", 2)[2])), r"Aaa\n1\n1 3\n"),
    ("lists", lambda text: any(len(set(row[1:])) > 1 for row in rows(text)[1:]), r"2\n(0\n2 1 2\n|2 1 2\n0\n)"),
    ("triangle", lambda text: any(max(row[1:-1], default=0) > 50 for row in rows(text)), r"3\n0\n0 0\n0 51 0\n"),
    ("readings", lambda text: any(float(word) > 36.6 for word in text.split()[1::2]), r"aa 36\.61\nend\n"),
    ("shares", lambda text: True, r"2\n(0 1000|1 999)\n"),
]


@pytest.mark.parametrize("seed", seeds(3))
@pytest.mark.parametrize(("name", "fails", "least"), LEAST, ids=[row[0] for row in LEAST])
def test_reaches_the_least_input_of_each_shape(name, fails, least, seed):
    result = shrunk(SHAPES[name].description, SHAPES[name].make(random.Random(seed), 30), fails)
    assert re.fullmatch(least, result), result


ARRAY = "n: 1..2e5; a[n]: -1e9..1e9"


def planted(*items, size=2000):
    values = numbers(random.Random(1), size, -1000, 1000)
    for place, item in enumerate(items):
        values[7 + place * (size - 20) // len(items)] = item
    return spell([size], values)


def items(text):
    return rows(text)[1]


def test_equal_values_go_down_together():
    result = shrunk(
        ARRAY, planted(777777, 777777), lambda text: len(big := [x for x in items(text) if x > 5000]) > len(set(big))
    )
    assert result == "2\n5001 5001\n"


def test_a_sum_that_overflows_ends_just_past_the_limit():
    result = items(shrunk(ARRAY, planted(*[9 * 10**8] * 3), lambda text: sum(items(text)) >= 2**31))
    assert (len(result), sum(result)) == (3, 2**31)


def test_a_sum_is_gathered_into_few_items():
    result = shrunk("n: 1..999; a[n]: 1..100", spell([500], [3] * 500), lambda text: sum(items(text)) >= 1000)
    assert items(result) == [100] * 10


def test_a_pair_goes_down_with_its_sum():
    def fails(text):
        (_, k), a = rows(text)
        return any(x + y == k and 0 < x < y for x, y in combinations(a, 2))

    assert shrunk("n: 1..9, k: 1..1e9; a[n]: 1..1e9", "4 912345\n5 412300 77 500045\n", fails) == "2 3\n1 2\n"


def test_a_fault_that_needs_a_large_input_costs_few_runs():
    runs = []
    result = shrunk(ARRAY, planted(size=6000), lambda text: runs.append(0) or len(items(text)) > 4096)
    assert items(result) == [0] * 4097
    assert len(runs) < 150


def test_a_path_is_contracted_between_its_ends():
    edges = [[i, i + 1] for i in range(1, 60)] + [[5, 9], [40, 20]]

    def fails(text):
        (n, _), *found = rows(text)
        return n > 2 and connects(n, found)

    result = shrunk("n: 1..99, m: 0..99; repeat m: u: 1..n, v: 1..n", spell([60, 61], *edges), fails)
    assert result.startswith("3 2\n")


@pytest.mark.parametrize(
    ("description", "text", "fails", "least"),
    [
        ("s: /[a-z]{1,99}/", "xyzzqwqzzyx\n", lambda t: len(set(t)) > 2 and t[:-1] == t[-2::-1], "aba\n"),
        ("s: /[a-z]{1,99}/; t: /[a-z]{1,99}/", "hello\nhello\n", lambda t: len(set(t.split())) == 1, "a\na\n"),
        ("line: /[ -~]{1,99}/", "Hello, wide World!\n", lambda t: " " in t, "a a\n"),
        ("x: 1..1e18", "123456789123456789\n", lambda t: int(t) ** 2 >= 2**63, "3037000500\n"),
        ("x: 2..1e18", f"{99991**2}\n", lambda t: round(int(t) ** 0.5) ** 2 == int(t), "4\n"),
        ("x: -99..-5 decimals 3", "-77.123\n", lambda t: float(t) % 1 == 0.5 or float(t) < -20, "-21\n"),
        (
            "n: 1..1e18; l: 1..n, r: l..n",
            "999999999999\n5555 77777777\n",
            lambda t: len(set(t.split())) == 3,
            "3\n1 2\n",
        ),
        ("n: 1..1e18; a[min(n, 3)]: 1..n", "999999999999\n5 77777777 5\n", lambda t: "5" in t, "5\n1 1 1\n"),
        (
            'q: 1..9\nrepeat q:\n one of:\n  "A", x: 1..9\n  "B", x: /[a-z]{1,3}/\n'
            '  "C", k: 0..3, x[k]: 0..1 decimals 2',
            "4\nA 7\nC 3 0.25 0.5 1\nB xyz\nA 9\n",
            lambda t: "y" in t and ".5" in t and "A" in t,
            "3\nA 1\nC 1 0.5\nB y\n",
        ),
        ("k: 0..9; a[2**k]: 0..9", "3\n0 1 2 3 4 5 6 7\n", lambda t: "6" in t, "0\n6\n"),
        ("n: 1..9, m: 1..9; a[n * m]: 0..9", "2 3\n1 2 3 4 8 6\n", lambda t: "8" in t, "1 1\n8\n"),
        ("n: 1..9, k: 1..n; a[n]: 0..9", "6 3\n1 1 1 1 1 8\n", lambda t: "8" in t and t[2] == "3", "3 3\n0 0 8\n"),
        ("tests 1..9 until end: a: 0..99, b: a..99", "1 2\n30 47\n5 6\n", lambda t: "47" in t, "0 47\n"),
    ],
)
def test_known_least_inputs(description, text, fails, least):
    assert shrunk(description, text, fails) == least


def test_decimals_that_must_add_up_lose_items():
    text = "40\n" + " ".join(["0.025"] * 40) + "\n"
    assert shrunk("n: 1..99; p[n]: 0..1 decimals 3; where sum(p) == 1", text, lambda text: True) == "1\n1\n"
