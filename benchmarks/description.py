"""How fast a description validates, beside a bare `split` and `int` loop, and at ten times the size.

Run with `python -m benchmarks.description`. Times are CPU times, the least of three.
"""

import gc
import random
import time

from tabulate import tabulate

from harness.inputs.description import parse, read

TOKENS_A_SECOND = 2_000_000
MOST_GROWTH = 2
"""How much longer a token may take at ten times the size. Larger inputs fall out of the processor's caches."""


def numbers(dice, count):
    return " ".join(str(dice.randint(-(10**9), 10**9)) for _ in range(count))


def array(dice, n):
    return f"{n}\n{numbers(dice, n)}\n"


def edges(dice, n):
    return f"{n}\n" + "".join(f"{dice.randint(1, vertex - 1)} {vertex}\n" for vertex in range(2, n + 1))


def queries(dice, n):
    def query():
        low = dice.randint(1, n)
        return f"1 {low} {numbers(dice, 1)}\n" if dice.random() < 0.5 else f"2 {low} {dice.randint(low, n)}\n"

    return f"{n}\n" + "".join(query() for _ in range(n))


def tiny_tests(dice, n):
    return f"{n // 20}\n" + "".join(array(dice, dice.randint(1, 5)) for _ in range(n // 20))


def tiny_trees(dice, n):
    return f"{n // 20}\n" + "".join(edges(dice, dice.randint(2, 6)) for _ in range(n // 20))


def words(dice, n):
    return f"{n}\n" + "".join(f"{''.join(dice.choices('01', k=8))} {dice.randint(0, 100)}\n" for _ in range(n))


def points(dice, n):
    return f"{n}\n" + "".join(f"{dice.uniform(1, 99):.2f} {dice.uniform(1, 99):.2f}\n" for _ in range(n))


EDGES = "repeat n - 1: u: 1..n, v: 1..n"
SHAPES = {
    "one array": ("n: 1..2e5; a[n]: -1e9..1e9", array),
    "lines of `u v`": (f"n: 1..2e5; {EDGES}", edges),
    "a tree": (f"n: 1..2e5; {EDGES}; where tree(n, u, v)", edges),
    "a simple graph": (f"n: 1..2e5; {EDGES}; where simple(u, v)", edges),
    "`one of` queries": (
        'n: 1..2e5; repeat n: one of:;  "1", i: 1..n, x: -1e9..1e9;  "2", l: 1..n, r: l..n',
        queries,
    ),
    "10,000 tiny tests": ("t: 1..1e4; tests t:;  n: 1..2e5;  a[n]: -1e9..1e9; where sum(n) <= 2e5", tiny_tests),
    "10,000 tiny trees": (f"t: 1..1e4; tests t:;  n: 1..2e5;  {EDGES};  where tree(n, u, v)", tiny_trees),
    "texts and numbers": ("n: 1..2e5; repeat n: s: /[01]{1,8}/, x: 0..100", words),
    "decimals": ("n: 1..2e5; repeat n: x: 0..100 decimals 2, y: 0..100 decimals 2", points),
}


def bare(text):
    convert = float if "." in text else int
    return [list(map(convert, line.split())) for line in text.split("\n")]


def seconds(function, *arguments):
    times = []
    for _ in range(3):
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def main():
    gc.set_threshold(50_000)  # As the command does.
    rows = []
    for name, (written, make) in SHAPES.items():
        description = parse(written)
        small, large = (make(random.Random(0), size) for size in (20_000, 200_000))
        rate = len(large.split()) / seconds(read, description, large)
        growth = len(small.split()) / seconds(read, description, small) / rate
        bare_rate = len(large.split()) / seconds(bare, large)
        met = rate >= TOKENS_A_SECOND and growth <= MOST_GROWTH
        rows.append((name, rate / 1e6, bare_rate / 1e6, bare_rate / rate, growth, "met" if met else "MISSED"))
    headers = ("Shape", "M tokens/s", "Bare loop", "Time / bare", "Time a token at 10x", "Targets")
    print(tabulate(rows, headers, floatfmt=".2f", tablefmt="github"))


if __name__ == "__main__":
    main()
