"""Flip Game's specification: a breadth-first search over boards.

A move undoes itself, so the way from a board to one colour is as long as the way back. One search outwards from the
two finished boards therefore answers every board of a shape.
"""

from __future__ import annotations

from collections import deque
from functools import lru_cache

from reference.flip.case import Board, Cell, Shape


def fewest_moves(board: Board) -> int | None:
    """The fewest moves that leave one colour, or None if no moves do."""
    return distances(board.shape)[board.black]


@lru_cache(maxsize=4)
def distances(shape: Shape) -> list[int | None]:
    """The answer for each set of black cells."""
    moves = [turned_by(cell, shape) for cell in shape.cells()]
    all_white, all_black = 0, shape.every_cell
    distance: list[int | None] = [None] * 2**shape.size
    distance[all_white] = distance[all_black] = 0
    queue = deque([(all_white, 0), (all_black, 0)])
    while queue:
        black, moves_made = queue.popleft()
        for move in moves:
            if distance[black ^ move] is None:
                distance[black ^ move] = moves_made + 1
                queue.append((black ^ move, moves_made + 1))
    return distance


def turned_by(chosen: Cell, shape: Shape) -> int:
    """The chosen piece, and those that share an edge with it."""
    row, column = chosen
    return sum(shape.bit((x, y)) for x, y in shape.cells() if abs(x - row) + abs(y - column) <= 1)
