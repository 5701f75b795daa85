"""The generic cuts cope with the usual shapes of input, knowing only whether a text is legal and fails."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.inputs.cuts import cuts, spans


def smallest(text, read, fails):
    def keeps(candidate):
        try:
            return fails(read([line.split(" ") for line in candidate.splitlines()]))
        except (AssertionError, ValueError, IndexError):
            return False

    assert keeps(text)
    while (smaller := next(filter(keeps, cuts(text)), None)) is not None:
        text = smaller
    return text


def numbers(rows):
    return [list(map(int, row)) for row in rows]


def array(rows):
    (count,), items = numbers(rows)
    assert count == len(items)
    return items


def one_line(rows):
    ((count, *items),) = numbers(rows)
    assert count == len(items)
    return items


def one_a_line(rows):
    (count,), *items = numbers(rows)
    assert count == len(items)
    return [item for (item,) in items]


def two_arrays(rows):
    (count,), first, second = numbers(rows)
    assert count == len(first) == len(second)
    return second


def array_then_queries(rows):
    (count, queries), items, *asked = numbers(rows)
    assert count == len(items) and queries == len(asked) and all(1 <= low <= high <= count for low, high in asked)
    return [item for low, high in asked for item in items[low - 1 : high]]


def many_arrays(rows):
    (count,) = map(int, rows[0])
    assert len(rows) == 1 + 2 * count
    return [item for start in range(1, len(rows), 2) for item in array(rows[start : start + 2])]


def graph(rows):
    (vertices, count), *edges = numbers(rows)
    assert count == len(edges) and all(1 <= a < b <= vertices for a, b, _ in edges)
    return [weight for *_, weight in edges]


def many_graphs(rows):
    (count,), rest, weights = map(int, rows[0]), rows[1:], []
    for _ in range(count):
        length = 1 + int(rest[0][1])
        weights += graph(rest[:length])
        rest = rest[length:]
    assert not rest
    return weights


def matrix(rows):
    (side,), *table = numbers(rows)
    assert side == len(table) and all(len(row) == side for row in table)
    return [item for row in table for item in row]


@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [
        (array, "6\n5 1 8 912345 3 4\n", "1\n70\n"),
        (one_line, "5 1 2 300 4 5\n", "1 70\n"),
        (one_a_line, "5\n1\n2\n300\n4\n5\n", "1\n70\n"),
        (two_arrays, "4\n1 2 3 4\n5 600 7 8\n", "1\n0\n70\n"),
        (array_then_queries, "4 3\n1 200 3 4\n1 1\n1 3\n4 4\n", "1 1\n70\n1 1\n"),
        (many_arrays, "3\n2\n1 2\n3\n4 500 6\n1\n7\n", "1\n1\n70\n"),
        (graph, "9 4\n1 2 3\n4 9 500\n2 3 1\n7 8 2\n", "2 1\n1 2 70\n"),
        (many_graphs, "3\n3 1\n1 2 3\n5 3\n1 2 1\n2 5 99\n3 4 1\n4 2\n1 2 1\n2 3 1\n", "1\n2 1\n1 2 70\n"),
        (matrix, "3\n1 2 3\n4 500 6\n7 8 9\n", "1\n70\n"),
    ],
)
def test_a_counted_shape_is_cut_to_its_one_large_number(read, text, expected):
    assert smallest(text, read, lambda items: max(items) >= 70) == expected


def test_a_string_is_cut_with_its_length():
    def string(rows):
        (length,), (word,) = rows
        assert int(length) == len(word)
        return word

    assert smallest("8\n01001101\n", string, lambda word: "11" in word) == "2\n11\n"
    assert smallest("8\nabracada\n", string, lambda word: "rc" in word.replace("a", "")) == "2\nrc\n"


def test_a_grid_loses_rows_and_columns():
    def grid(rows):
        (height, width), lines = map(int, rows[0]), [line for (line,) in rows[1:]]
        assert height == len(lines) and all(len(line) == width for line in lines)
        return lines

    assert smallest("3 4\n....\n.##.\n....\n", grid, lambda lines: any("##" in line for line in lines)) == "1 2\n##\n"


def test_signs_and_decimals_get_plainer():
    assert (
        smallest("-512 3.14159\n", lambda rows: list(map(float, rows[0])), lambda v: v[0] < -9 < 3 <= v[1]) == "-10 3\n"
    )


@given(st.text("0129-. \nab²", min_size=1, max_size=24))
def test_cutting_any_text_ends(start):
    def weight(text):
        return len(text), text

    text = start.removesuffix("\n") + "\n"
    assert all(weight(cut) < weight(text) for cut in cuts(text))


@given(st.integers(0, 60))
def test_spans_go_from_the_whole_to_each_item(length):
    found = list(spans(length))
    assert found[:1] == [(0, length)][:length]
    assert {(start, start + 1) for start in range(length)} <= set(found)
