"""Validators for some of `DESCRIPTIONS`, which share no code with the description's reader."""

import graphlib
import re


def numbers(line, count, low, high):
    assert re.fullmatch(r"((0|-?[1-9]\d*)( (0|-?[1-9]\d*))*)?", line)
    values = list(map(int, line.split()))
    assert len(values) == count and all(low <= value <= high for value in values)
    return values


def edges(lines, n, m, weighted=False):
    found = [numbers(next(lines), 2 + weighted, 1, 10**9)[:2] for _ in range(m)]
    assert all(max(edge) <= n for edge in found)
    return found


def is_connected(n, links):
    beside, reached = {}, {1}
    for u, v in links:
        beside.setdefault(u, []).append(v)
        beside.setdefault(v, []).append(u)
    waiting = [1]
    while waiting:
        fresh = set(beside.get(waiting.pop(), ())) - reached
        reached |= fresh
        waiting += fresh
    return len(reached) == n


def queries(lines):
    total_n = total_q = 0
    for _ in range(numbers(next(lines), 1, 1, 10000)[0]):
        n, q = numbers(next(lines), 2, 1, 200000)
        assert n >= 2
        numbers(next(lines), n, -(10**9), 10**9)
        assert is_connected(n, edges(lines, n, n - 1))
        for _ in range(q):
            kind, a, b = numbers(next(lines), 3, -(10**9), 10**9)
            assert 1 <= a <= n and (kind == 1 or (kind == 2 and a <= b <= n))
        total_n, total_q = total_n + n, total_q + q
    assert max(total_n, total_q) <= 200000


def path(lines):
    (n,) = numbers(next(lines), 1, 1, 200000)
    assert sorted(edges(lines, n, n - 1)) == [[u, u + 1] for u in range(1, n)]


def graph(lines):
    n, m = numbers(next(lines), 2, 0, 200000)
    assert 1 <= n <= 100000
    return n, edges(lines, n, m, weighted=True)


def connected(lines):
    n, links = graph(lines)
    assert is_connected(n, links) and all(u != v for u, v in links)
    assert len({frozenset(link) for link in links}) == len(links)


def dag(lines):
    _, links = graph(lines)
    before = {}
    for u, v in links:
        assert u != v and u not in before.setdefault(v, set())
        before[v].add(u)
    graphlib.TopologicalSorter(before).prepare()


def permutation(lines):
    (n,) = numbers(next(lines), 1, 1, 200000)
    assert sorted(numbers(next(lines), n, 1, n)) == list(range(1, n + 1))


def exact_sum(lines):
    n, total = numbers(next(lines), 2, 1, 10**9)
    assert n <= 100000 and sum(numbers(next(lines), n, 1, 10**6)) == total


def labyrinth(lines):
    n, m = numbers(next(lines), 2, 1, 500)
    rows = [next(lines) for _ in range(n)]
    assert {len(row) for row in rows} == {m} and sorted("".join(rows).replace(".", "").replace("#", "")) == ["E", "S"]


def words(lines):
    found = [next(lines) for _ in range(numbers(next(lines), 1, 1, 100000)[0])]
    assert len(set(found)) == len(found) and sum(map(len, found)) <= 200000
    assert all(re.fullmatch("[a-z]+", word) for word in found)


def closing(lines):
    while (line := next(lines)) != "0 0":
        numbers(line, 2, 0, 3)


VALIDATORS = {
    check.__name__.replace("_", "-"): check
    for check in (queries, path, connected, dag, permutation, exact_sum, labyrinth, words, closing)
}


def validate(name, text):
    lines = iter(text.removesuffix("\n").split("\n"))
    VALIDATORS[name](lines)
    assert text.endswith("\n") and next(lines, None) is None
