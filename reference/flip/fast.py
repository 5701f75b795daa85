"""The fast solver: Flip Game as linear equations over GF(2).

Moves commute and undo themselves, so a solution is a set of cells, and its effect is the XOR of theirs. Elimination
gives one solution; the others differ from it by a set of moves that changes nothing, an element of the kernel.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from reference.flip.case import Board, Shape


class _System(NamedTuple):
    pivots: dict[int, tuple[int, int]]
    """By the length in bits of an effect: that effect, and moves that have it."""
    kernel: list[int]


def fewest_moves(board: Board) -> int | None:
    moves = best_moves(board)
    return None if moves is None else count(moves)


def best_moves(board: Board) -> int | None:
    """A smallest set of cells to choose."""
    to_white, to_black = ways_to_turn(board.black, board.shape), ways_to_turn(~board.black, board.shape)
    return min(to_white + to_black, key=count, default=None)


def ways_to_turn(pieces: int, shape: Shape) -> list[int]:
    """Every set of moves that turns over exactly these pieces."""
    pivots, kernel = _system(shape)
    rest, moves = _eliminate(pieces & shape.every_cell, 0, pivots)
    return [] if rest else [moves ^ idle for idle in kernel]


def effect(moves: int, shape: Shape) -> int:
    """The pieces that a set of moves leaves turned over."""
    first_column = shape.every_cell // ((1 << shape.columns) - 1)
    sideways = (moves & ~first_column) >> 1 ^ (moves << 1) & ~first_column
    return (moves ^ sideways ^ moves << shape.columns ^ moves >> shape.columns) & shape.every_cell


def count(cells: int) -> int:
    return bin(cells).count("1")


@cache
def _system(shape: Shape) -> _System:
    pivots: dict[int, tuple[int, int]] = {}
    kernel = [0]
    for place in range(shape.size):
        rest, moves = _eliminate(effect(1 << place, shape), 1 << place, pivots)
        if rest:
            pivots[rest.bit_length()] = rest, moves
        else:
            kernel += [idle ^ moves for idle in kernel]
    return _System(pivots, kernel)


def _eliminate(pieces: int, moves: int, pivots: dict[int, tuple[int, int]]) -> tuple[int, int]:
    while pivot := pivots.get(pieces.bit_length()):
        pieces ^= pivot[0]
        moves ^= pivot[1]
    return pieces, moves
