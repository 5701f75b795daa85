"""The boards of a shape, sorted by what makes each one a test."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from generators.dice import Dice
from reference.flip import fast, plain
from reference.flip.case import Board, Shape

SURVEYED_PER_ANSWER = 2000
"""More than any answer has on 4x4, so the survey of that shape is complete."""


class Solved(NamedTuple):
    black: int
    answer: int
    to_white: list[int]
    """Each set of `answer` moves that leaves the board white."""
    to_black: list[int]

    @property
    def nearer(self) -> str:
        if self.to_white and self.to_black:
            return "either"
        return "white" if self.to_white else "black"


@lru_cache(maxsize=2)
def boards_by_answer(shape: Shape) -> dict[int | None, Sequence[int]]:
    found: defaultdict[int | None, array[int]] = defaultdict(lambda: array("l"))
    for black, answer in enumerate(plain.distances(shape)):
        found[answer].append(black)
    return dict(found)


def deepest_answer(shape: Shape) -> int:
    return max(answer for answer in boards_by_answer(shape) if answer is not None)


@lru_cache(maxsize=2)
def solved_boards(shape: Shape) -> list[Solved]:
    """The boards that need at least one move, or a fair sample for each answer where there are too many."""
    dice = Dice("survey")
    survey = []
    for answer in range(1, deepest_answer(shape) + 1):
        boards = boards_by_answer(shape)[answer]
        for black in dice.sample(boards, min(len(boards), SURVEYED_PER_ANSWER)):
            to_white, to_black = (
                [moves for moves in fast.ways_to_turn(pieces, shape) if moves.bit_count() == answer]
                for pieces in (black, ~black)
            )
            survey.append(Solved(black, answer, to_white, to_black))
    return survey


def is_impossible(black: int, shape: Shape) -> bool:
    return fast.fewest_moves(Board(shape, black)) is None


def lone_pieces(shape: Shape) -> list[int]:
    """Each board with one piece unlike all the others."""
    return [colour ^ 1 << place for place in range(shape.size) for colour in (0, shape.every_cell)]
