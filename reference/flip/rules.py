"""Checking an answer by the rules, with nothing borrowed from either solver."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

from reference.flip.case import Board, Cell, format_board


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
    rows = format_board(board).split()
    letters = rows if len(rows[0]) <= len(rows) else ["".join(column) for column in zip(*rows)]
    lines = [int(line.replace("b", "1").replace("w", "0"), 2) for line in letters]
    whole_line = (1 << len(letters[0])) - 1
    for goal, first_moves in product((0, whole_line), range(whole_line + 1)):
        earlier, moves = 0, first_moves
        for line in lines:
            wrong = (line ^ earlier ^ moves ^ moves << 1 ^ moves >> 1 ^ goal) & whole_line
            earlier, moves = moves, wrong
        if not wrong:
            return True
    return False
