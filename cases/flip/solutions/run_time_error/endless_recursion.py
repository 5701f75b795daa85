"""Keeps no record of the boards that it has seen, so it makes and unmakes the first move until the stack ends."""

import sys

ROWS = 4
COLUMNS = 4
CELLS = [(row, column) for row in range(ROWS) for column in range(COLUMNS)]


def fewest(black):
    if len(black) in (0, len(CELLS)):
        return 0
    best = len(CELLS)
    for row, column in CELLS:
        turned = {(r, c) for r, c in CELLS if abs(r - row) + abs(c - column) <= 1}
        best = min(best, 1 + fewest(black ^ turned))
    return best


lines = sys.stdin.read().split()
print(fewest({(row, column) for row, column in CELLS if lines[row][column] == "b"}))
