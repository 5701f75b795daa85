"""Descriptions that between them use the whole language."""

EDGES = "n: 1..2e5\nrepeat n - 1:\n  u: 1..n, v: 1..n\nwhere tree(n, u, v)"
GRAPH = "n: 1..1e5, m: 0..2e5\nrepeat m:\n  u: 1..n, v: 1..n, w: 1..1e9\nwhere "

DESCRIPTIONS = {
    "three": "a[3]: -1000..1000",
    "flip": "repeat 4:\n  row: /[bw]{4}/",
    "array": "n: 1..2e5, k: 1..1e14\na[n]: -1e9..1e9",
    "queries": """t: 1..10000
tests t:
  n: 2..2e5, q: 1..2e5
  a[n]: -1e9..1e9
  repeat n - 1:
    u: 1..n, v: 1..n
  where tree(n, u, v)
  repeat q:
    one of:
      "1", i: 1..n, x: -1e9..1e9
      "2", l: 1..n, r: l..n
where sum(n) <= 2e5, sum(q) <= 2e5""",
    "maze": """tests 1..20 until end:
  n: 1..50, m: 1..50, p: 0..10
  k: 0..500
  repeat k:
    x1: 1..n, y1: 1..m, x2: 1..n, y2: 1..m, g: 0..p
    where abs(x1 - x2) + abs(y1 - y2) == 1
  s: 0..50
  repeat s:
    x: 1..n, y: 1..m, q: 1..p""",
    "tree": EDGES,
    "path": EDGES + ", v == u + 1",
    "star": EDGES + ", u == 1",
    "near-tree": EDGES + ", u < v, v - u <= 3",
    "tree-from-0": "n: 1..1e5\nu[n - 1]: 0..n - 1\nv[n - 1]: 0..n - 1\nwhere tree(n, u, v)",
    "parents": "n: 1..2e5\np[i in 2..n]: 1..i - 1",
    "any-parents": "n: 2..1e4\np[i in 2..n]: 1..n\nwhere tree(n, p, i)",
    "simple": GRAPH + "simple(u, v)",
    "connected": GRAPH + "simple(u, v), connected(n, u, v)",
    "dag": GRAPH + "acyclic(u, v), distinct(u, v)",
    "no-loops": GRAPH + "u != v",
    "ordered": "n: 2..500, m: 1..2e5\nrepeat m:\n  u: 1..n - 1, v: u + 1..n\nwhere distinct(u, v), connected(n, u, v)",
    "edges-first": "m: 0..1000, n: 1..100\nrepeat m: u: 1..n, v: 1..n\nwhere simple(u, v)",
    "permutation": "n: 1..2e5\na[n]: 1..n\nwhere distinct(a)",
    "derangement": "n: 2..1e4\na[i in 1..n]: 1..n\nwhere distinct(a), a[i] != i",
    "increasing": "n: 1..1e5\na[n]: -500..500\nwhere increasing(a), a % 3 == 1",
    "sorted-intervals": "n: 1..1e5\nrepeat n:\n  l: 0..1e9, r: l + 1..1e9\nwhere sorted(l)",
    "both-sorted": "n: 1..1e4\nrepeat n:\n  l: 0..1e9, r: l..1e9\nwhere increasing(l), increasing(r)",
    "points": "n: 1..1e5\nrepeat n:\n  x: -100..100, y: 0..100\nwhere distinct(x, y)",
    "cells": "n: 1..300, m: 1..300, k: 0..1e5\nrepeat k: x: 1..n, y: 1..m\nwhere distinct(x, y)",
    "exact-sum": "n: 1..1e5, s: 1..1e9\na[n]: 1..1e6\nwhere sum(a) == s",
    "distinct-sum": "n: 1..1e5\na[n]: 1..1e6\nwhere distinct(a), sum(a) <= 1e6",
    "even-sum": "n: 1..1e5\na[n]: 1..1e9\nwhere sum(a) % 2 == 0",
    "equal-sums": "n: 1..1e4, m: 1..1e4\na[n]: 1..1000\nb[m]: 1..1000\nwhere sum(a) == sum(b)",
    "within-sum": "n: 1..1e4, k: 1..1e9\na[n]: 1..1000\nwhere k <= sum(a)",
    "side-by-side": "n: 1..1e5\na[n]: 1..1e9\nb[n]: 1..1e9\nwhere a < b",
    "indexed-bound": "n: 1..1e4\na[n]: 0..100\nb[i in 1..n]: 0..a[i]\nwhere sum(b) <= 5000",
    "extremes": "n: 2..1e5\na[n]: 0..1e9\nwhere min(a) == 0, max(a) >= 7, any(a % 10 == 3)",
    "pinned": "n: 2..1e5\na[n]: 0..1e9\nwhere a[1] == 17, a[n] > 1000",
    "counted": "n: 1..1e5\na[n]: 0..5\nwhere count(a, 0) == 1, count(a, 5) <= 2",
    "product": "n: 1..1e6, m: 1..1e6\nrepeat n:\n  a[m]: 0..1\nwhere n * m <= 2e5",
    "grids": "t: 1..1000\ntests t:\n  n: 1..1000, m: 1..1000\n  repeat n: row: /[.#]{m}/\nwhere sum(n * m) <= 1e6",
    "labyrinth": 'n: 1..500, m: 1..500\nrepeat n: row: /[.#SE]{m}/\nwhere count(row, "S") == 1, count(row, "E") == 1',
    "open-corners": 'n: 1..50, m: 1..50\nrepeat n: g: /[.#]{m}/\nwhere g[1][1] == ".", g[n][m] == "."',
    "magic": "n: 1..100\nrepeat n: a[n]: 1..n * n\nwhere distinct(a)",
    "latin-rows": "n: 1..100\nrepeat n:\n  a[n]: 1..n\n  where distinct(a)",
    "lists": "n: 1..2e4\nrepeat n:\n  k: 0..1e5, a[k]: 1..n\nwhere sum(k) <= 1e5",
    "triangle": "n: 1..300\nrepeat i in 1..n:\n  a[i]: 0..99",
    "two-sums": "t: 1..1e4\ntests t:\n  n: 1..1e5, m: 1..1e5\n  a[n]: 1..9\n  b[m]: 1..9\nwhere sum(n) + sum(m) <= 1e5",
    "search": "s: /[a-z]{1,1e6}/\nt: /[a-z]{1,len(s)}/",
    "words": "n: 1..1e5\nrepeat n: s: /[a-z]{1,1e5}/\nwhere sum(len(s)) <= 2e5, distinct(s)",
    "few-words": "n: 1..1000\nw[n]: /[ab]{1,4}/\nwhere increasing(w)",
    "nested-words": "t: 1..100\ntests t:\n  n: 1..1e4\n  repeat n: s: /[ab]{1,50}/\nwhere sum(len(s)) <= 1e5",
    "sentence": "s: /[A-Za-z ,.]{0,100}/",
    "structured": "s: /(0|-?[1-9][0-9]{0,30})([-+*][a-c]{1,3}){0,20}/",
    "brackets": 's: /[()]{2,1e5}/\nwhere count(s, "(") == count(s, ")")',
    "commands": 'q: 1..1e5\nrepeat q:\n  op: /push|pop|top/, x: 1..1e9\nwhere any(op == "top")',
    "set": 'q: 1..1e5\nrepeat q:\n  one of:\n    "add", x: 1..1e9\n    "has", y: 1..1e9\n'
    '    "size"\nwhere distinct(x), any(y > 0)',
    "branches": 'one of:\n  "list", n: 0..100\n    a[n]: 1..9\n    where sorted(a)\n'
    '  "pair", x: 1..9, y: 1..9\n    where x != y',
    "bare-branch": 'n: 0..3, q: 1..999\nrepeat q:\n  one of:\n    "pop"\n      where n > 1\n    "push", x: 1..99',
    "shared-name": 'q: 1..999\nrepeat q:\n  one of:\n    "A", x: 1..9\n    "C", k: 0..3, x[k]: 0..1\nwhere x != 5',
    "closing": 'repeat 0..1000 until "0 0":\n  a: 0..3, b: 0..3',
    "decimals": "n: 1..1e4, c: 0.5..2.5 decimals 1\nx[n]: -100..100 decimals exactly 2\nwhere x != 0, x * c <= 150",
    "shares": "n: 1..100\np[n]: 0..1 decimals 3\nwhere sum(p) == 1",
    "sides": "a: 1..1e9, b: 1..1e9, c: 1..1e9\nwhere a + b > c, a + c > b, b + c > a",
    "split": "n: 3..1e18, a: 1..n, b: 1..n, c: 1..n\nwhere a + b + c == n",
    "right-angle": "a: 1..1000, b: 1..1000, c: 1..1000\nwhere a * a + b * b == c * c",
    "divisor": "n: 1..1e9, d: 1..n\nwhere n % d == 0",
    "date": "y: 1..9999, m: 1..12, d: 1..31\nwhere d <= (28 if m == 2 else 30 if m in (4, 6, 9, 11) else 31)",
    "power": "k: 0..15\na[2**k]: 0..10**30",
    "spread": "n: 1..1e4\na[n]: 1..1e9\nwhere max(a) - min(a) <= 10",
    "disjoint": "n: 1..1e4\nrepeat i in 1..n: l: 0..1e9, r: l..1e9\nwhere i == n or r[i] < l[i + 1]",
    "bipartite": "a: 1..500, b: 1..500, m: 0..1e5\nrepeat m: u: 1..a, v: a + 1..a + b\nwhere simple(u, v)",
    "falling": "n: 1..1e5\na[n]: 1..1e9\nrepeat n: l: 0..1e9, r: l..1e9\nwhere increasing(-a), sorted(-l), sorted(-r)",
    "like-first": "n: 1..1e5\na[n]: 1..1e9\nb[n]: 0..9 decimals 1\nwhere a == a[1], b <= b[n]",
    "one-kind": "q: 1..1e5\nrepeat q:\n  one of:\n    k: 1..1, x: 1..99\n    k: 2..2, y: 1..99\nwhere k == 2",
    "two-trees": EDGES + "\nrepeat n - 1:\n  u: 1..n, v: 1..n\nwhere tree(n, u, v)",
    "short-ranges": "n: 1..1e5, q: 1..1e5\nrepeat q: l: 1..n, r: l..n\nwhere r - l <= 10",
    "two-letters": 's: /[a-z]{1,1e5}/\nwhere count(s, "a") + count(s, "b") == len(s)',
    "neighbours": "n: 1..1e4\na[i in 1..n]: 1..3\nwhere i == 1 or a[i] != a[i - 1]",
}
