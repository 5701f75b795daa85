"""A Python submission for Flip Game whose own work is negligible: the first row's flips decide all the others."""

import sys


def fewest(board):
    for first in range(16):
        rows, press, moves = [*board, 0], first, 0
        for row in range(4):
            moves += bin(press).count("1")
            rows[row] ^= (press ^ press << 1 ^ press >> 1) & 15
            rows[row + 1] ^= press
            press = rows[row]
        if not press:
            yield moves


black = [int(word.replace("b", "1").replace("w", "0"), 2) for word in sys.stdin.read().split()]
print(min((*fewest(black), *fewest([row ^ 15 for row in black])), default="Impossible"))
