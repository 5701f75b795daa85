"""Kinds of input, each with a description and with a generator and a validator that do not use descriptions."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Shape(NamedTuple):
    description: str
    make: Callable
    is_legal: Callable


def rows(text):
    return [[int(word) for word in line.split()] for line in text.split("\n")[:-1]]


def spell(*lines):
    return "".join((line if isinstance(line, str) else " ".join(map(str, line))) + "\n" for line in lines)


def numbers(rng, count, low, high):
    return [rng.randint(low, high) for _ in range(count)]


def within(values, low, high):
    return all(low <= value <= high for value in values)


def connects(n, edges, first=1):
    reached = {first}
    for _ in range(n):
        reached |= {end for edge in edges if reached & set(edge[:2]) for end in edge[:2]}
    return reached == set(range(first, first + n))


def tree_edges(rng, n, first=1):
    labels = rng.sample(range(first, first + n), n)
    edges = [rng.sample([labels[i], labels[rng.randrange(max(0, i - 4), i)]], 2) for i in range(1, n)]
    return rng.sample(edges, len(edges))


def make_trees(rng, n):
    lines = [[3]]
    for _ in range(3):
        lines += [[n], numbers(rng, n, 0, 99), *([*edge, rng.randint(1, 50)] for edge in tree_edges(rng, n))]
    return spell(*lines)


def are_trees(text):
    (t,), *rest = rows(text)
    for _ in range(t):
        (n,), colours, *rest = rest
        edges, rest = rest[: n - 1], rest[n - 1 :]
        if not (len(colours) == n == len(edges) + 1 and connects(n, edges) and within([e[2] for e in edges], 1, 50)):
            return False
    return t >= 1 and not rest


def make_graph(rng, n):
    edges = {frozenset(edge) for edge in tree_edges(rng, n, 0) + [rng.sample(range(n), 2) for _ in range(n)]}
    return spell([n, len(edges), rng.randrange(n)], *sorted(map(sorted, edges)))


def is_graph(text):
    (n, m, start), *edges = rows(text)
    pairs = {frozenset(edge) for edge in edges if edge[0] != edge[1]}
    return n >= 2 and 0 <= start < n and m == len(edges) == len(pairs) and connects(n, edges, 0)


def make_queries(rng, n):
    queries = [
        rng.choice([[1, rng.randint(1, n), rng.randint(-99, 99)], [2, *sorted(numbers(rng, 2, 1, n))]])
        for _ in range(n)
    ]
    return spell([n, n], numbers(rng, n, -99, 99), *queries)


def are_queries(text):
    (n, q), a, *queries = rows(text)
    legal = [1 <= x <= y <= n if kind == 2 else kind == 1 and 1 <= x <= n and abs(y) <= 99 for kind, x, y in queries]
    return len(a) == n >= 1 and len(queries) == q >= 1 and all(legal)


def make_grid(rng, n):
    cells = rng.sample([*rng.choices(".#", k=n * (n + 2) - 1), "S"], n * (n + 2))
    return spell(
        [n, n + 2], *("".join(cells[r * (n + 2) : (r + 1) * (n + 2)]) for r in range(n)), [n, rng.randint(1, n)]
    )


def is_grid(text):
    first, *grid, last = text.splitlines()
    (n, m), (x, y) = rows(first + "\n" + last + "\n")
    fits = len(grid) == n and all(re.fullmatch(f"[.#S]{{{m}}}", row) for row in grid)
    return fits and text.count("S") == 1 and 1 <= x <= n and 1 <= y <= m


def is_sorted_pair(text):
    (n, k), a, b, gaps = rows(text)
    sized = len(a) == n == len(gaps) + 1 and len(b) == 2 * n and 1 <= k <= n
    return sized and a == sorted(set(a)) and b == sorted(b) and within(a + b + gaps, 5, 999)


def are_substrings(text):
    s, q, *rest = text.splitlines()
    spans = rows(spell(*rest))
    fits = len(spans) == int(q) and all(1 <= left <= right <= len(s) for left, right in spans)
    return fits and re.fullmatch("[A-Z][a-z]*", s)


def make_lists(rng, n):
    return spell([n], *([k, *numbers(rng, k, 1, n)] for k in numbers(rng, n, 0, 4)))


def are_lists(text):
    (n,), *lists = rows(text)
    return len(lists) == n >= 1 and all(k == len(rest) and within(rest, 1, n) for k, *rest in lists)


def are_readings(text):
    *lines, last = text.splitlines()
    return last == "end" and all(re.fullmatch(r"[a-z]{2,5} -?(0|[1-9]\d?)\.\d\d", line) for line in lines)


SHAPES = {
    "trees": Shape(
        "t: 1..9\ntests t:\n  n: 1..999\n  c[n]: 0..99\n  repeat n - 1:\n    u: 1..n, v: 1..n, w: 1..50\n"
        "  where tree(n, u, v)",
        make_trees,
        are_trees,
    ),
    "graph": Shape(
        "n: 2..999, m: n - 1..9999, s: 0..n - 1\nrepeat m: u: 0..n - 1, v: 0..n - 1\n"
        "where connected(n, u, v), simple(u, v)",
        make_graph,
        is_graph,
    ),
    "queries": Shape(
        'n: 1..999, q: 1..999\na[n]: -99..99\nrepeat q:\n  one of:\n    "1", i: 1..n, x: -99..99\n'
        '    "2", l: 1..n, r: l..n',
        make_queries,
        are_queries,
    ),
    "permutation": Shape(
        "n: 1..999\np[n]: 1..n\nwhere distinct(p)",
        lambda rng, n: spell([n], rng.sample(range(1, n + 1), n)),
        lambda text: sorted(rows(text)[1]) == list(range(1, rows(text)[0][0] + 1)),
    ),
    "parents": Shape(
        "n: 1..999\np[i in 2..n]: 1..i - 1",
        lambda rng, n: spell([n], [rng.randint(max(1, i - 3), i) for i in range(1, n)]),
        lambda text: len(p := rows(text)[1]) == rows(text)[0][0] - 1 and all(0 < x <= i for i, x in enumerate(p, 1)),
    ),
    "grid": Shape(
        'n: 1..99, m: 1..99\nrepeat n: row: /[.#S]{m}/\nx: 1..n, y: 1..m\nwhere count(row, "S") == 1',
        make_grid,
        is_grid,
    ),
    "sorted": Shape(
        "n: 1..99, k: 1..n\na[n]: 5..999\nb[2 * n]: 5..999\ng[n - 1]: 5..999\nwhere increasing(a), sorted(b)",
        lambda rng, n: spell(
            [n, rng.randint(1, n)],
            sorted(rng.sample(range(5, 999), n)),
            sorted(numbers(rng, 2 * n, 5, 999)),
            numbers(rng, n - 1, 5, 999),
        ),
        is_sorted_pair,
    ),
    "substrings": Shape(
        "s: /[A-Z][a-z]{0,98}/\nq: 0..99\nrepeat q: l: 1..len(s), r: l..len(s)",
        lambda rng, n: spell(
            "".join(rng.choices("abcxyz", k=n)).title(), [n], *(sorted(numbers(rng, 2, 1, n)) for _ in range(n))
        ),
        are_substrings,
    ),
    "lists": Shape("n: 1..99\nrepeat n: k: 0..4, a[k]: 1..n", make_lists, are_lists),
    "triangle": Shape(
        "n: 1..99\nrepeat i in 1..n: a[i]: 0..99",
        lambda rng, n: spell([n], *(numbers(rng, i, 0, 99) for i in range(1, n + 1))),
        lambda text: [len(row) for row in rows(text)[1:]] == list(range(1, rows(text)[0][0] + 1)),
    ),
    "readings": Shape(
        'repeat 0..99 until "end": name: /[a-z]{2,5}/, x: -99..99 decimals exactly 2',
        lambda rng, n: spell(
            *(["".join(rng.choices("abcxyz", k=rng.randint(2, 5))), f"{rng.uniform(1, 99):.2f}"] for _ in range(n)),
            "end",
        ),
        are_readings,
    ),
    "shares": Shape(
        "n: 2..99\na[n]: 0..1000\nwhere sum(a) == 1000, n % 2 == 0",
        lambda rng, n: spell([n], [*(a := numbers(rng, n - 1, 0, 1000 // n)), 1000 - sum(a)]),
        lambda text: sum(a := rows(text)[1]) == 1000 and len(a) == rows(text)[0][0] and len(a) % 2 == 0,
    ),
}
