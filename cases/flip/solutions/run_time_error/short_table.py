"""Its table is one entry short, so the search crashes when it meets the all-black board."""

import sys
from collections import deque

ROWS = 4
COLUMNS = 4
ALL = (1 << ROWS * COLUMNS) - 1


def turned_by(row, column):
    cross = (row, column), (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
    return sum(1 << r * COLUMNS + c for r, c in cross if 0 <= r < ROWS and 0 <= c < COLUMNS)


def search(start):
    turned = [turned_by(row, column) for row in range(ROWS) for column in range(COLUMNS)]
    seen = bytearray(ALL)
    seen[start] = 1
    queue = deque([(start, 0)])
    while queue:
        board, moves = queue.popleft()
        if board in (0, ALL):
            return moves
        for pieces in turned:
            if not seen[board ^ pieces]:
                seen[board ^ pieces] = 1
                queue.append((board ^ pieces, moves + 1))
    return "Impossible"


letters = "".join(sys.stdin.read().split())
print(search(sum(1 << cell for cell, letter in enumerate(letters) if letter == "b")))
