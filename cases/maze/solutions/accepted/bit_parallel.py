"""Searches with all key sets at once: a cell holds one integer, whose bit h says that it is reached holding set h."""

import sys
from collections import defaultdict


def sets_with(colour, colours):
    """The key sets that include the colour, as bits."""
    run = 1 << colour - 1
    return ((1 << (1 << colours)) - 1) // ((1 << run) + 1) << run


def least_time(rows, columns, colours, records, keys):
    having = [0] + [sets_with(colour, colours) for colour in range(1, colours + 1)]
    exits = {
        (x, y): {
            (a, b): -1
            for a, b in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
            if 1 <= a <= rows and 1 <= b <= columns
        }
        for x in range(1, rows + 1)
        for y in range(1, columns + 1)
    }
    for x1, y1, x2, y2, colour in records:
        exits[x1, y1][x2, y2] &= having[colour]
        exits[x2, y2][x1, y1] &= having[colour]
    keys_on = defaultdict(set)
    for x, y, colour in keys:
        keys_on[x, y].add(colour)

    seen = defaultdict(int)
    arriving = {(1, 1): 1}
    time = 0
    while arriving:
        if (rows, columns) in arriving:
            return time
        leaving = defaultdict(int)
        for cell, sets in arriving.items():
            for colour in keys_on.get(cell, ()):
                sets = sets & having[colour] | (sets & ~having[colour]) << (1 << colour - 1)
            if sets := sets & ~seen[cell]:
                seen[cell] |= sets
                for other, allowed in exits[cell].items():
                    if passing := sets & allowed:
                        leaving[other] |= passing
        arriving = leaving
        time += 1
    return None


numbers = map(int, sys.stdin.read().split())
for rows in numbers:
    columns, colours = next(numbers), next(numbers)
    records = [[next(numbers) for _ in range(5)] for _ in range(next(numbers))]
    keys = [[next(numbers) for _ in range(3)] for _ in range(next(numbers))]
    answer = least_time(rows, columns, colours, records, keys)
    print("zhuding gudu yisheng" if answer is None else answer)
