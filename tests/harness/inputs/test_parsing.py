"""What the parser says of a mistake, and that nothing but its own error ever comes out."""

import random
import re
import time

import pytest

from harness.inputs.description import DescriptionError, InputError, parse, ranges, read, restrict, show
from tests.harness.inputs.test_reading import EXAMPLES, QUERIES, TWO_TESTS, lines

# ▸ marks the place that the error must give.
MISTAKES = [
    ("n ▸1..10", "expected `:` after n"),
    ("n ▸= 1..10", "expected `:` after n"),
    ("n▸, m: 1..10", "each field needs a colon"),
    ("n: 1..10 ▸m: 1..10", "expected `,` between fields"),
    ("n: 1▸...10", "two dots"),
    ("n: 1-10▸", "expected `..`"),
    ("n: 1..▸", "expected a number or a name"),
    ("n: 1..10▸^9", "10**9"),
    ("n: 1..2▸n", "write * to multiply"),
    ("n: 1..100,▸000", "without commas"),
    ("n: ▸int", "give a range"),
    ("n: ▸−5..5", "plain minus"),
    ("n: 1..9, k: 1..n▸/2", "write //"),
    ("n: 1..▸max_m", "did you mean max_n?"),
    ("n: 1..9\na[▸N]: 1..9", "did you mean n?"),
    ("a[▸n]: 1..9\nn: 1..9", "has not been read yet"),
    ("n: 1..9, ▸n: 1..9", "already a field on line 1"),
    ("n: 1..9\nrepeat n: ▸n: 1..9", "already a field on line 1"),
    ("repeat 2: u: 1..9\nrepeat 3: u: 1..9\nwhere distinct(▸u)", "either of the lines 1 and 2"),
    ("x: ▸0.0..1.0", "decimals 2"),
    ("x: 0.0..1.0 ▸decimal 2", "did you mean decimals?"),
    ("a[3▸][3]: 1..9", "for a grid"),
    ("a[3]: 1..9, b[3]: ▸a..9", "use a[i] or max(a)"),
    ("s: /[a-z]▸*/", "* sets no bound"),
    ("s: /[a-z]▸+/", "{1,100}"),
    ("s: /[a-z]▸{1,}/", "no upper bound"),
    ("s: /[a-z]{1,▸k}/", "k is neither"),
    ("s: ▸/[a-z/", "never closed"),
    ("s: /▸(ab/", "never closed"),
    ("s: [a-z]▸{1,5}", "between slashes"),
    ("s: /a▸ b/, n: 1..9", "only a line's last field"),
    ("c: ▸'a'..'z'", "write a pattern"),
    ('▸"ADD, x: 1..9', "never closed"),
    ("n: 1..9\nrepeat n▸\n  x: 1..9", "expected `:` after `repeat n`"),
    ("n: 1..9\nrepeat n:▸\nx: 1..9", "indent its lines"),
    ("n: 1..9; repeat n:▸; x: 1..9", "two or more blanks"),
    ("n: 1..9\n  ▸x: 1..9", "indentation"),
    ("n: 1..9\n▸repaet n:\n  x: 1..9", "did you mean repeat?"),
    ("t: 1..9\n▸test t:\n  x: 1..9", "did you mean tests?"),
    ("▸for i in range(3):\n  x: 1..9", "repeat n:"),
    ("repeat 1..9▸:\n  x: 1..9", "until end"),
    ("repeat 1..9 until end: x: 1..9\n▸y: 1..9", "nothing can follow"),
    ("repeat 2: ▸tests 2: x: 1..9", "only one `tests`"),
    ('one of:\n  "A", x: 1..9\n  ▸"A", y: 1..9', "told apart"),
    ("one of:\n  x: 1..5\n  ▸y: 5..9", "told apart"),
    ('one of:\n  "A", x: 1..9\n  "B", y: 1..▸x', "another line of `one of`"),
    ('one of:\n  "A", x: 1..9\n  "B"\ny: 1..▸x', "if its line is not taken"),
    ("n: 1..9 ▸where n > 1", "a line of its own"),
    ("n: 1..9\n▸n > 1", "starts with `where`"),
    ("n: 1..9\nwhere n ▸= 1", "write =="),
    ("n: 1..9\nwhere n > 1 ▸&& n < 5", "`and`"),
    ("a[3]: 1..9\nwhere ▸unique(a)", "did you mean distinct?"),
    ("a[3]: 1..9\nwhere ▸len(a) < 5", "len takes a text"),
    ("a[3]: 1..9\nwhere ▸tree(a, a)", "write tree(n, u, v)"),
    ("a[3]: 1..9, b[4]: 1..9\nwhere ▸a < b", "different counts"),
    ("s: /a/\nwhere s ▸< 5", "use len(s)"),
    ("repeat 3:\n  x: 1..9\n  where ▸distinct(x)", "after the block"),
    ("n: 1..9\nwhere ▸__import__('os')", "there is no function"),
    ("▸", "empty"),
    ("n: 1..10▸**10**10", "limit of 10,000 digits"),
    ("n: 1..▸1e999999999", "limit of 10,000 digits"),
    ("n: 1..1▸//0", "division by zero"),
    ("▸n: 10..1", "range is empty"),
    ("n: 1..5, ▸m: 6..n", "range is empty"),
    ("▸s: /a{5,2}/", "range is empty"),
    ("▸x: 0.11..0.19 decimals 1", "range is empty"),
    ("n: 1..5\nwhere ▸n > 5", "no input can satisfy `n > 5`: n is within 1..5"),
    ("n: 1..9\nwhere n > 5, ▸n < 3", "`n < 3`: n is within 6..9"),
    ("n: 5..9\na[n]: 2..9\nwhere ▸sum(a) <= 9", "sum(a) is within 10..81"),
    ("n: 4..9, m: 4..9\nwhere ▸n * m < 16", "`n * m < 16`"),
    ("a[6]: 1..5\nwhere ▸distinct(a)", "cannot all differ"),
    ("n: 2..9\na[n]: 1..n - 1\nwhere ▸distinct(a)", "cannot all differ"),
    ("n: 2..9\nrepeat n: u: 1..n, v: 1..n\nwhere ▸tree(n, u, v)", "takes n - 1 edges"),
]


@pytest.mark.parametrize(("marked", "meant"), MISTAKES, ids=[marked.replace("▸", "") for marked, _ in MISTAKES])
def test_a_mistake_gives_its_place_and_what_was_meant(marked, meant):
    before = marked.partition("▸")[0].split("\n")
    with pytest.raises(DescriptionError) as refused:
        parse(marked.replace("▸", ""), {"max_n": 9})
    assert meant in refused.value.message
    assert (refused.value.line, refused.value.column) == (len(before), len(before[-1]) + 1)


@pytest.mark.parametrize(
    "text",
    [
        "t: 1..3; tests t:;  n: 1..5;  a[n]: 1..9; where sum(n) <= 9",
        "t: 1..3;tests t:; n: 1..5; a[n]: 1..9;where sum(n) <= 9;",
        "t: 1..3 # tests; tests t:;    n: 1..5;    a[n]: 1..9; where sum(n) <= 9",
        "\ufeff  t : 1 .. 3\r\n\r\n  tests t :\r\n\t\tn: 1..5\r\n\t\ta[n]: 1..3**2\r\n  where sum(n)<=9  ",
    ],
)
def test_spelling_does_not_change_the_tree(text):
    plain = parse("t: 1..3\ntests t:\n  n: 1..5\n  a[n]: 1..9\nwhere sum(n) <= 9")
    assert repr(parse(text, semicolons=True)) == repr(plain)


@pytest.mark.parametrize("value", [200000, 2e5, "2e5", "200000"])
def test_a_parameter_is_a_number_however_yaml_reads_it(value):
    assert ranges(parse("n: 1..most", {"most": value}))["n"] == (1, 200000)


@pytest.mark.parametrize(
    "text",
    [
        "n: 1.." + "(" * 5000 + "1" + ")" * 5000,
        "n: 1.." + "-" * 5000 + "1",
        "n: 1..9; where " + "not " * 5000 + "n",
        "n: 1..9; where " + "n + " * 5000 + "n",
        "n: 1..9; where " + "n ** " * 5000 + "n",
        "n: 1..9; where " + "(1 < " * 30 + "n" + " < 3)" * 30,
        "n: 1.." + "1e9999 * " * 3000 + "1",
        "s: /" + "(" * 5000 + ")" * 5000 + "/",
        "s: /" + "[!-\U0010ffff]" * 3000 + "/",
        "repeat 2: " * 2000 + "x: 1..9",
        "".join(" " * depth + "repeat 2:\n" for depth in range(200)) + " " * 200 + "x: 1..9",
        "".join(f"x{number}: 1..9\n" for number in range(2000)),
        "#" * 10**7,
    ],
    ids=range(13),
)
def test_a_description_past_a_limit_is_refused_quickly(text):
    start = time.process_time()
    with pytest.raises(DescriptionError, match="limit"):
        parse(text)
    assert time.process_time() - start < 5


def test_the_deepest_description_allowed_can_be_read():
    expression = "abs(" * 15 + "sum(x + sum(x + sum(x)))" + " + 1)" * 15
    description = parse("repeat 1: " * 7 + f"x[1]: 1..9; where {expression} > 0")
    assert read(description, "1\n")


def test_a_shown_expression_parses_to_itself():
    for text, _, _ in EXAMPLES:
        description = parse(text)
        for condition in description.body.conditions:
            assert restrict(description, show(condition.expression)).body.conditions[-1] == condition


_PIECE = re.compile(r"\w+|\.\.|\*\*|//|[<>=!]=|\n *|;  +|.")


def mutated(text, pieces, dice):
    kept = _PIECE.findall(text)
    for _ in range(dice.choice((1, 1, 1, 2, 4))):
        at = dice.randrange(len(kept) + 1)
        similar = [piece for piece in kept if at < len(kept) and piece.isalnum() == kept[at].isalnum()]
        kept[at : at + dice.choice((0, 1, 1, 1))] = dice.choice(
            ([], [dice.choice(pieces)], [dice.choice(similar or pieces)])
        )
    return "".join(kept)


@pytest.mark.parametrize(("seed", "rounds"), [(0, 800), pytest.param(1, 3000, marks=pytest.mark.verify)])
def test_only_the_languages_own_errors_come_out(seed, rounds):
    dice = random.Random(seed)
    examples = [(text, [*map(lines, legal + illegal)]) for text, legal, illegal in EXAMPLES if "1e18" not in text]
    examples.append((QUERIES, [TWO_TESTS]))
    pieces = sorted({piece for text, _ in examples + MISTAKES for piece in _PIECE.findall(text)})
    parsed = 0
    for _ in range(rounds):
        text, cases = dice.choice(examples)
        try:
            description = parse(mutated(text, pieces, dice), {"max_n": 9})
        except DescriptionError as error:
            assert error.line >= 1 and error.column >= 1
            continue
        parsed += 1
        for case in cases:
            try:
                read(description, case if dice.random() < 0.7 else mutated(case, pieces, dice))
            except InputError as error:
                assert error.line >= 1 and "does not fit" not in error.message, (description.text, case)
    assert parsed > rounds // 20


def test_blocks_may_reuse_a_name_and_a_where_means_the_block_before_it():
    description = parse(
        "repeat 2: u: 1..9\nwhere increasing(u)\nrepeat 2:\n  u: 0..5, v: u..5\n  where u != 3\nwhere sorted(-u)\n"
        "u: 1..2\na[u]: 7..7"
    )
    read(description, "3 9 4_4 4_5 2 7_7 ".replace(" ", "\n").replace("_", " "))
    for text, message in [
        ("9 3 4_4 4_5 2 7_7 ", "line 2: `increasing(u)` does not hold"),
        ("3 9 2_4 4_5 2 7_7 ", "line 4: `sorted(-u)` does not hold"),
        ("3 9 9_4 4_5 2 7_7 ", "line 3: u is 9, above its upper bound 5"),
        ("3 9 4_4 3_5 2 7_7 ", "line 4: `u != 3` does not hold: u is 3"),
        ("3 9 4_4 4_5 1 7_7 ", "line 6: unexpected '7'"),
    ]:
        with pytest.raises(InputError, match=re.escape(message)):
            read(description, text.replace(" ", "\n").replace("_", " "))
