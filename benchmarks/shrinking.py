"""How small, and how quickly, described inputs of 200,000 items shrink: `python -m benchmarks.shrinking [NAME...]`.

The faults are predicates in this process, so the times are the shrinker's own. Each is also given as a multiple of the
time that it takes to read and write the starting input once. Exits 1 if a result is larger than the least.
"""

import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from harness.inputs.description import parse, read, write
from harness.inputs.shrinking import shrink

SIZE = 200_000
ARRAY = "n: 1..2e5; a[n]: -1e9..1e9"
TREE = "n: 1..2e5; repeat n - 1: u: 1..n, v: 1..n; where tree(n, u, v)"
QUERIES = 'n: 1..2e5, q: 1..2e5\na[n]: 0..1e9\nrepeat q:\n one of:\n  "1", i: 1..n, x: 0..1e9\n  "2", l: 1..n, r: l..n'


class Trial(NamedTuple):
    name: str
    description: str
    make: Callable[[], str]
    fails: Callable[[list[str]], bool]
    least_words: int


def _spell(*lines: Iterable[object]) -> str:
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def _trials() -> Iterator[Trial]:
    rng = random.Random(1)

    def array(*planted: int) -> str:
        values = [rng.randint(-1000, 1000) for _ in range(SIZE)]
        for place, value in enumerate(planted):
            values[11 + place * (SIZE - 99) // max(1, len(planted) - 1)] = value
        return _spell([SIZE], values)

    def tree(reach: int) -> str:
        labels = rng.sample(range(1, SIZE + 1), SIZE)
        return _spell([SIZE], *((labels[i], labels[rng.randrange(max(0, i - reach), i)]) for i in range(1, SIZE)))

    def queries() -> str:
        lines = [[2, *sorted(rng.randint(1, SIZE) for _ in "lr")] for _ in range(SIZE)]
        lines[SIZE // 3] = [1, SIZE // 2, 7]
        return _spell([SIZE, SIZE], (rng.randint(0, 10**9) for _ in range(SIZE)), *lines)

    def asks_after_update(words: list[str]) -> bool:
        start = 2 + int(words[0])
        kinds = words[start::3]
        at = start + 3 * kinds.index("1") if "1" in kinds else len(words)
        return any(int(words[i + 1]) < int(words[at + 1]) < int(words[i + 2]) for i in range(at + 3, len(words), 3))

    def graph() -> str:
        edges = {(rng.randint(1, SIZE // 2), rng.randint(SIZE // 2 + 1, SIZE), rng.randint(1, 99)) for _ in range(SIZE)}
        lines = sorted(edges)
        lines[5], lines[-5] = (1, 777, 10**9), (777, SIZE, 10**9)
        return _spell([SIZE, len(lines)], *lines)

    def has_long_route(words: list[str]) -> bool:
        heavy = [(words[i - 2], words[i - 1]) for i in range(4, len(words), 3) if len(words[i]) > 8]
        return any(a == "1" != b == c != d == words[0] for a, b in heavy for c, d in heavy)

    def grid() -> str:
        rows = [rng.choices(".#", k=450) for _ in range(450)]
        rows[9][400], rows[430][17] = "S", "T"
        return _spell([450, 450], *(["".join(row)] for row in rows))

    def tests() -> str:
        cases = [[[20], [rng.randint(0, 99) for _ in range(20)]] for _ in range(10_000)]
        cases[100][1][3], cases[9000][1][9] = 123456, 654321
        return _spell([10_000], *(line for case in cases for line in case))

    yield Trial("two-far-apart", ARRAY, lambda: array(55555, 77777), lambda w: "55555" in w and "77777" in w, 3)
    yield Trial("sum-of-three", ARRAY, lambda: array(*[9 * 10**8] * 3), lambda w: sum(map(int, w[1:])) >= 2**31, 4)
    yield Trial("tree-degree", TREE, lambda: tree(SIZE), lambda w: max(Counter(w[1:]).values(), default=0) > 3, 9)
    yield Trial(
        "permutation",
        "n: 1..2e5; p[n]: 1..n; where distinct(p)",
        lambda: _spell([SIZE], [SIZE // 2, *range(1, SIZE // 2), *range(SIZE // 2 + 1, SIZE + 1)]),
        lambda w: int(w[1]) > 2,
        4,
    )
    yield Trial("queries", QUERIES, queries, asks_after_update, 11)
    yield Trial("graph", "n: 1..2e5, m: 0..2e5; repeat m: u: 1..n, v: 1..n, w: 1..1e9", graph, has_long_route, 8)
    yield Trial(
        "grid",
        "n: 1..500, m: 1..500; repeat n: row: /[.#ST]{m}/",
        grid,
        lambda w: all(any(letter in row for row in w) for letter in "ST"),
        4,
    )
    yield Trial(
        "text",
        "s: /[a-z]{1,200000}/",
        lambda: "x" + "".join(rng.choices("abcdefg", k=SIZE - 2)) + "y\n",
        lambda w: "x" in w[0] and "y" in w[0],
        1,
    )
    yield Trial(
        "tests",
        "t: 1..1e4\ntests t:\n n: 1..2e5\n a[n]: 0..1e9",
        tests,
        lambda w: "123456" in w and "654321" in w,
        5,
    )
    yield Trial("only-large", ARRAY, array, lambda w: len(w) > 2**16 + 1, 2**16 + 2)
    yield Trial("only-large-tree", TREE, lambda: tree(1), lambda w: int(w[0]) > 10_000, 20_001)


def main() -> int:
    missed = 0
    print(f"{'fault':16} {'words':>7} {'least':>7} {'runs':>5} {'CPU s':>6} {'readings':>8}")
    for trial in _trials():
        if sys.argv[1:] and trial.name not in sys.argv:
            continue
        description, text = parse(trial.description, semicolons="\n" not in trial.description), trial.make()
        costs: list[float] = []

        def fails(candidate: str, trial: Trial = trial, costs: list[float] = costs) -> bool:
            before = time.process_time()
            failed = trial.fails(candidate.split())
            costs.append(time.process_time() - before)
            return failed

        start = time.process_time()
        write(description, read(description, text))
        reading = time.process_time() - start
        words = len(shrink(description, text, fails).split())
        seconds = time.process_time() - start - reading - sum(costs)
        print(f"{trial.name:16} {words:7} {trial.least_words:7} {len(costs):5} {seconds:6.2f} {seconds / reading:8.0f}")
        missed += words > trial.least_words
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
