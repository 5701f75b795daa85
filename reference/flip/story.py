"""A board with its solution, move by move, as the text and the picture both tell it."""

from __future__ import annotations

from typing import NamedTuple

from reference.flip import fast, rules
from reference.flip.case import Board, Cell
from reference.wording import counted


class Frame(NamedTuple):
    caption: str
    board: Board
    move: Cell | None
    """The piece to choose next."""


class Story(NamedTuple):
    heading: str
    frames: list[Frame]
    outcome: str


def tell(board: Board) -> Story:
    size = f"{board.shape.rows} x {board.shape.columns} board"
    chosen = fast.best_moves(board)
    if chosen is None:
        return Story(f"{size}: no way", [Frame("start", board, None)], "No moves leave the board in one colour.")
    moves = board.shape.cells(chosen)
    frames = []
    for number, move in enumerate(moves, 1):
        frames.append(Frame(f"move {number}", board, move))
        board = rules.play(board, [move])
    finish = "all black" if board.black else "all white"
    frames.append(Frame(finish, board, None))
    named = " ".join(f"({row},{column})" for row, column in moves)
    outcome = f"Flip at (row,column) {named} to leave it {finish}." if moves else f"It is {finish} already."
    return Story(f"{size}: {counted(len(moves), 'move')}", frames, outcome)
