"""Checking an answer by the rules, with nothing borrowed from either solver."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

from reference.flip.case import Board, Cell


def play(board: Board, moves: Iterable[Cell]) -> Board:
    shape, black = board
    for row, column in moves:
        if not (1 <= row <= shape.rows and 1 <= column <= shape.columns):
            raise ValueError(f"the move at {(row, column)} is off the board")
        for x, y in (row, column), (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
            if 1 <= x <= shape.rows and 1 <= y <= shape.columns:
                black ^= shape.bit((x, y))
    return Board(shape, black)


def is_finished(board: Board) -> bool:
    return board.black in (0, board.shape.every_cell)


def can_be_finished(board: Board) -> bool:
    """Once the moves in the first line are chosen, only the move behind a wrong piece can still put it right."""
    shape = board.shape
    rows = [[(x, y) for y in range(1, shape.columns + 1)] for x in range(1, shape.rows + 1)]
    lines = rows if shape.columns <= shape.rows else [list(column) for column in zip(*rows)]
    for goal, *chosen in product((0, shape.every_cell), *[(False, True)] * len(lines[0])):
        state = play(board, [cell for cell, choice in zip(lines[0], chosen) if choice])
        for line, behind in zip(lines, lines[1:]):
            state = play(state, [move for cell, move in zip(line, behind) if (state.black ^ goal) & shape.bit(cell)])
        if state.black == goal:
            return True
    return False
