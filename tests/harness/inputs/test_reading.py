"""What a description accepts, and what it says of an input that it refuses."""

import pickle
import time
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

import pytest

from harness.inputs.description import InputError, Passes, parse, read, restrict, write

QUERIES = """
t: 1..10000
tests t:
  n: 2..max_n, q: 1..max_n
  a[n]: -1e9..1e9
  repeat n - 1:
    u: 1..n, v: 1..n
  where tree(n, u, v)
  repeat q:
    one of:
      "1", i: 1..n, x: -1e9..1e9
      "2", l: 1..n, r: l..n
where sum(n) <= max_n, sum(q) <= max_n
"""
TWO_TESTS = "2\n3 2\n5 -6 7\n1 2\n2 3\n1 3 -9\n2 1 2\n2 1\n0 0\n2 1\n2 2 2\n"
EDGES = "n: 1..9, m: 0..9; repeat m: u: 1..n, v: 1..n; where "
ARRAY = "n: 0..9; a[n]: -9..9; where "
SHARED = 'repeat 2:\n one of:\n  "A", x: 1..9\n  "B", k: 0..3, x[k]: 1..9\n  "C"\n   repeat 2: x: 1..9\nwhere '
GRID = "n: 1..3, m: 1..3; repeat n: row: /[S.#]{m}/; where "


def lines(text):
    return "".join(line + "\n" for line in text.split("|"))


# A description, inputs that it accepts, and inputs that it refuses. `|` parts lines.
EXAMPLES = [
    ("n: -5..2e5", ["0", "-5", "200000"], ["200001", "-6", "-0", "+1", "01", "1.0", " 1", "1 ", "", "1|", "1_0", "١"]),
    ("n: 1..1e18", ["1" + "0" * 18], ["1" + "0" * 17 + "1"]),
    ("n: 1..10**5000", ["1" + "0" * 5000], ["1" + "0" * 4999 + "1", "9" * 50000]),
    ("n: 1..2.5e1, m: 1..2.5 * 10", ["25 25"], ["26 1", "1 26"]),
    ("l: 1..9, r: l + 1..9", ["8 9"], ["9 9", "3 3", "1  2"]),
    ("x: -1..1 decimals 2", ["1", "-0.5", "0.50", "1.00", "0"], ["1.01", "0.123", ".5", "1.", "-0.0", "00.1", "nan"]),
    ("x[2]: 0.5..1 decimals exactly 2", ["0.50 1.00"], ["0.5 1.00", "1 1", "0.49 1.00"]),
    ("x: 0..1 decimals 1, y: 0..1 decimals 1; where x + y == 0.3", ["0.1 0.2"], ["0.1 0.3"]),
    ("x: -9..9 decimals 1; where x % 2 == 0.5, x // 2 == -1", ["-1.5"], ["0.5", "-0.5"]),
    ("x: 1e-6..10**-2 decimals 6", ["0.000001", "0.01"], ["0", "0.010001"]),
    ("n: 1..9; s: /[a-z]{1,n}/", ["2|ab", "2|a"], ["2|abc", "2|", "2|aB"]),
    ("t: /[ab]{1,5}/; s: /[ab]{1,len(t)}/", ["ab|ba"], ["ab|bab"]),
    ("a: /.{1,5}/, b: /[^x]{1,5}/", ["a b c", "# ;"], ["a", "a x", "a é", "a b\tc"]),
    ("k: 0..3, s: /[a-z]{k}/", ["0", "1 a"], ["0 ", "1"]),
    ("s: /(ab|c){1,3}d?/ # note", ["abcab", "cd"], ["d", "cccc"]),
    ("s: /[#;\\/]{2}/, \"#;\"", ["#/ #;"], ["#/"]),
    ("n: 0..3; a[n]: 1..9; k: 1..1", ["0||1", "2|1 2|1"], ["0|1", "1||1", "1|1 2|1", "0| |1"]),
    ("k: 0..3, a[k]: 1..9, z: 0..0", ["0 0", "2 1 2 0"], ["0  0", "2 1 0", "1 1 1 0"]),
    ("w[2]: /[a-z]{1,2}/, rest: /.{1,9}/", ["a bc d e"], ["a bc", "abc d e"]),
    ("n: 1..9; p[i in 2..n]: 1..i - 1", ["1|", "3|1 2"], ["3|2 1", "3|1 3"]),
    ("n: 2..9; p[i in 2..n]: 1..9; where p[2] == 7, p > i", ["3|7 4"], ["3|7 3", "3|4 7"]),
    ("a[2]: 1..9; b[i in 1..2]: a[i]..sum(a)", ["2 3|2 5"], ["2 3|2 2", "2 3|6 3"]),
    ('"Case 1:", n: 1..2; ""; "END"', ["Case 1: 2||END"], ["Case 2: 2||END", "Case 1: 2|END", "Case 1: 2||END x"]),
    ("repeat i in 0..2: x: i..i", ["0|1|2"], ["0|1", "1|1|2"]),
    ("n: 0..2; repeat n - 1: x: 1..1", ["1"], ["0"]),
    ("repeat 1..2 until end: x: 1..9", ["1", "1|2"], ["1|2|3", "1|"]),
    ('repeat 0..2 until "0 0": x: 0..9, y: 0..9; z: 1..1', ["0 0|1", "0 1|1 0|0 0|1"], ["1 1", "1 1|1 1|1 1|0 0|1"]),
    ("one of:;  t: 1..2, x: 5..5;  t: 3..3;  s: /[a-z]{2}/", ["2 5", "3", "ab"], ["3 5", "1", "4", "a"]),
    ('one of:;  "A", k: 0..2;    repeat k: x: 1..2;    where k != 1;  ""', ["A 2|1|2", ""], ["A 1|1", "A 2|1"]),
    ('one of:;  "A", k: 1..2;  "B", k: 3..4; a[k]: 0..0', ["A 1|0", "B 3|0 0 0"], ["B 3|0"]),
    (SHARED + "sum(x) == 6", ["A 1|B 2 2 3", "B 0|C|3|3"], ["A 1|B 2 2 2", "B 0|B 0"]),
    (SHARED + "k >= 2, x != 5", ["A 1|A 2", "B 2 1 1|A 1"], ["A 1|B 1 1", "A 1|C|1|5", "A 5|A 1"]),
    (ARRAY + "a > 0", ["0|", "2|1 2"], ["2|1 0"]),
    (ARRAY + "any(a < 0)", ["2|1 -1"], ["0|", "1|1"]),
    (ARRAY + "not a == 0", ["2|1 2"], ["2|1 0"]),
    (ARRAY + "a < 0 or a > 5", ["2|-1 6"], ["2|-1 5"]),
    (ARRAY + "min(a) > 3, max(a) - min(a) <= 1", ["0|", "2|4 5"], ["2|4 6", "1|3"]),
    (ARRAY + "sum(a) // n >= 0", ["1|0"], ["0|", "1|-1"]),
    (ARRAY + "n == 0 or 6 % a == 0", ["0|", "2|2 -3"], ["2|2 0", "1|4"]),
    (ARRAY + "a[2] == 1", ["2|0 1"], ["1|1", "2|1 0"]),
    (ARRAY + "a[n - 1] >= 0", ["2|0 1"], ["1|1"]),
    (ARRAY + "a[a] != a", ["2|2 1"], ["2|1 2", "2|2 3"]),
    (ARRAY + "2 * a <= sum(a)", ["2|1 1"], ["2|1 2"]),
    (ARRAY + "count(a, 0) == 1, sum(abs(a)) <= 3", ["3|0 -1 2"], ["2|0 0", "3|0 -2 2"]),
    (ARRAY + "a in (1, 3), n not in (1,)", ["2|1 3"], ["2|1 2", "1|1"]),
    (ARRAY + "(1 if n < 2 else 2) == a", ["1|1", "2|2 2"], ["2|1 2"]),
    (ARRAY + "max(a, 0) <= min(n, 2) < 3", ["1|-5", "3|2 2 2"], ["1|2"]),
    (ARRAY + "distinct(a)", ["0|", "2|1 2"], ["3|1 2 1"]),
    (ARRAY + "distinct(abs(a))", ["2|1 2"], ["2|1 -1"]),
    (ARRAY + "sorted(a)", ["0|", "3|1 1 2"], ["2|2 1"]),
    (ARRAY + "increasing(a)", ["2|1 2"], ["2|1 1"]),
    ("n: 1..3; a[n]: 1..9; repeat n: b: 1..9; where a < b", ["2|1 5|2|6"], ["2|1 5|6|2"]),
    ("a[2]: 1..9; repeat 2: b: 1..9; c: b[1]..b[2]", ["1 1|2|4|3"], ["1 1|2|4|5"]),
    ("repeat 2:;  k: 1..3;  a[k]: 1..9; where a <= k, a[1] == 1", ["1|1|2|1 2"], ["1|1|2|1 3", "1|1|2|2 1"]),
    ("repeat 2: a[2]: 0..9; where a[1][2] == a[2][1]", ["0 5|5 1"], ["0 5|4 1"]),
    ("where x < y; x: 1..9; y: 1..9", ["1|2"], ["2|2"]),
    ("k: 0..1e18; where 2**k > 0", ["10"], ["1000000000000"]),
    ("n: 0..1e18, m: 0..1; repeat n: repeat m: x: 1..1", ["5 0"], ["1000000000000 0"]),
    (GRID + 'count(row, "S") == 1, row[1][1] != "#"', ["2 2|..|S#"], ["2 2|S.|S#", "1 2|#S"]),
    (GRID + "sum(len(row)) <= 2, distinct(row)", ["2 1|.|#"], ["2 1|.|.", "2 2|..|.#"]),
    (EDGES + "tree(n, u, v)", ["1 0", "3 2|3 1|2 1"], ["2 0", "3 2|1 2|2 1", "2 2|1 2|1 2", "2 1|1 1"]),
    (EDGES + "connected(n, u, v)", ["1 1|1 1", "3 3|1 2|1 2|3 2"], ["3 3|1 2|2 1|3 3"]),
    (EDGES + "acyclic(u, v)", ["3 3|1 2|1 2|2 3"], ["1 1|1 1", "3 3|1 2|2 3|3 1"]),
    (EDGES + "simple(u, v)", ["3 2|1 2|2 3"], ["2 1|1 1", "2 2|1 2|2 1", "2 2|1 2|1 2"]),
    (EDGES + "distinct(u, v)", ["2 2|1 2|2 1"], ["2 2|1 2|1 2"]),
    ("n: 1..9; repeat n - 1: u: 0..n, v: 0..n; where tree(n, u, v)", ["2|1 0"], ["2|1 2"]),
    ("n: 1..9; p[i in 2..n]: 1..n; where tree(n, p, i)", ["3|3 1"], ["3|3 2"]),
]  # fmt: skip


@pytest.mark.parametrize(("text", "legal", "illegal"), EXAMPLES, ids=[example[0][-40:] for example in EXAMPLES])
def test_accepts_and_refuses(text, legal, illegal):
    description = parse(text)
    for case in map(lines, legal):
        assert write(description, read(description, case)) == case
    for case in map(lines, illegal):
        with pytest.raises(InputError) as refused:
            read(description, case)
        assert "does not fit" not in str(refused.value) and len(str(refused.value)) < 300
    assert pickle.loads(pickle.dumps(description)) == description and repr(description)


def test_values_are_stored_by_column():
    values = read(parse(QUERIES, {"max_n": 9}), TWO_TESTS)
    first = values["#1"][0]
    assert (values["t"], first["a"], first["#2"]) == (2, [5, -6, 7], Passes(2, {"u": [1, 2], "v": [2, 3]}))
    assert first["#3"][1] == {"#4": 1, "i": None, "x": None, "l": 1, "r": 2}
    assert read(parse("x: 0..1 decimals 2"), "0.50\n") == {"x": Decimal("0.5")}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("5 -6 7", "5 -1000000001 7", "line 3: a[2] is -1000000001, below its lower bound -1000000000"),
        ("2 3\n", "2 4\n", "line 5: v is 4, above its upper bound n = 3"),
        ("2 3\n", "2 1\n", "line 5: `tree(n, u, v)` does not hold: the edge 2 1 closes a cycle"),
        ("2 2 2", "2 2 1", "line 11: r is 1, below its lower bound l = 2"),
        ("2 2 2", "3 2 2", 'line 11: \'3 2 2\' starts with none of `"1"`, `"2"`'),
        ("5 -6 7", "5 -6", "line 3: a has 2 values, but `a[n]: -1e9..1e9` needs 3"),
        ("5 -6 7", "5 -6 07", "line 3: a[3] is '07', but a number may not have a leading zero"),
        ("2 2 2\n", "", "line 11: the input ends before `one of`"),
        ("2 2 2\n", "2 2 2\n7\n", "line 12: expected the end of the input, but found '7'"),
        ("2 2 2\n", "2 2 2", "line 11: the last line has no line break"),
    ],
)
def test_an_error_gives_the_line_field_value_and_bound(old, new, message):
    with pytest.raises(InputError) as refused:
        read(parse(QUERIES, {"max_n": 9}), TWO_TESTS.replace(old, new))
    assert str(refused.value) == message


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("n <= 3, sum(n) <= 3", None),
        ("t <= 2, sum(n) <= 4", "line 1: `sum(n) <= 4` does not hold: sum(n) is 5"),
        ("v == u + 1", "line 10: `v == u + 1` does not hold: v is 1, u is 2"),
        ("a != 7", "line 3: `a != 7` does not hold: a is 7, at item 3 of the array"),
        ("n >= max_n - 6", "line 8: `n >= max_n - 6` does not hold: n is 2"),
        ("x < 0", None),
        ("l < r", "line 11: `l < r` does not hold: l is 2, r is 2"),
        ("any(x < 0)", "line 8: `any(x < 0)` does not hold"),
        ("t > 0, any(x < 0)", None),
    ],
)
def test_a_groups_where_stands_inside_the_tests_unless_it_names_their_count(where, message):
    description = restrict(parse(QUERIES, {"max_n": 9}), where)
    if message is None:
        assert read(description, TWO_TESTS)["t"] == 2
    else:
        with pytest.raises(InputError) as refused:
            read(description, TWO_TESTS)
        assert str(refused.value) == message


@pytest.mark.parametrize(
    "word", ["01", "-0", "+1", "1_0", "1\t", "\x1c1", "١", "-01", "1\r", " 1", "1 ", "", "-", "1-1", "100"]
)
def test_a_long_input_is_read_as_strictly_as_a_short_one(word):
    for text, separator in (
        ("a[301]: -99..99", " "),
        ("repeat 301: a: -99..99", "\n"),
        ("repeat 1..999 until end: a: -99..99", "\n"),
    ):
        for words in ([word] + ["5"] * 300, ["5"] * 300 + [word]):
            with pytest.raises(InputError):
                read(parse(text), separator.join(words) + "\n")


@pytest.mark.parametrize(
    ("line", "legal", "illegal"),
    [
        ("u: 1..i, v: u..99;  where u != 7", "1 2", ["1|2 1 2", "2 1|1 2", "7 7|1 2", "99 99|1 2", "1  2|1 2", "1 2"]),
        ("x: 0..1 decimals 1, k: 0..1, s: /[a ]{0,3}/", "0.5 1 a", ["0.55 1 a|1 1", "1 01 a|1 1", "1 1 |1 1"]),
    ],
)
def test_a_long_block_is_read_as_a_short_one_is(line, legal, illegal):
    description, start = parse(f"repeat i in 1..60:;  {line}"), f"{legal}|" * 58
    whole = lines(f"{start}{legal}|{legal}")
    assert write(description, read(description, whole)) == whole
    for ending in illegal:
        with pytest.raises(InputError, match=r"line (59|60): "):
            read(description, lines(start + ending))


@pytest.mark.parametrize("sign", ["<", "<=", ">", ">=", "==", "!="])
def test_a_line_is_compared_with_an_outer_array_as_with_its_own(sign):
    def accepts(description, case):
        with suppress(InputError):
            return bool(read(description, case))

    for test in (f"a {sign} x", f"x {sign} a", f"any(a {sign} 2 // x)", f"all(x {sign} a)", f"count(a, x) {sign} 1"):
        inner, own = (
            parse(f"n: 0..2; a[n]: 0..2; {rest} where {test}") for rest in ("repeat 1: x: 0..2;  ", "x: 0..2;")
        )
        for case in (lines(f"{len(a)}|{' '.join(a)}|{x}") for a in ("", "1", "11", "02", "21") for x in range(3)):
            assert accepts(inner, case) == accepts(own, case), (test, case)


def test_a_large_graph_is_simple_only_without_loops_and_repeats():
    description = parse("repeat 61: u: -99..99, v: -99..99; where simple(u, v)")
    edges = "".join(f"{u} {-u - 1}\n" for u in range(60))
    assert read(description, edges + "-1 -2\n")
    for last in ("5 5", "5 -6", "-6 5"):
        with pytest.raises(InputError, match=f"line 61: .* the edge {last} "):
            read(description, f"{edges}{last}\n")


def test_restoring_supplies_the_empty_lines_that_tidying_removed():
    description = parse('repeat 3:;  n: 0..2;  a[n]: 0..9; ""; k: 0..0; b[k]: 1..1')
    values = read(replace(description, tidied=True), "0\n1\n0\n0\n0\n")
    assert write(description, values) == "0\n\n1\n0\n0\n\n\n0\n\n"


@pytest.mark.parametrize(
    ("text", "case"),
    [
        ("s: /(a{1,50}){1,50}b/", "a" * 200),
        ("s: /(a|aa){1,100000}b/", "a" * 5000),
        ("s: /(a?){1e18}b/", "a" * 5000),
        ("s: /(a|aa){50000}/", "a" * 6000),
        ("s: /" + ".{0,900}" * 9 + "b/", "a" * 5000),
        ("a[30000]: 0..1; repeat 30000: k: 1..sum(a)", "1 " * 29999 + "1\n" + "5\n" * 29999 + "0"),
        *(
            (f"a[30000]: 0..1; repeat 30000:;  k: 0..1;  where {test}", "1 " * 29999 + "1\n" + "1\n" * 29999 + "0")
            for test in ("k >= a", "any(a == k)", "count(a, k) > 0")
        ),
    ],
    ids=range(9),
)
def test_no_input_takes_quadratic_or_exponential_time(text, case):
    start = time.process_time()
    with pytest.raises(InputError):
        read(parse(text), case + "\n")
    assert time.process_time() - start < 5
