"""Boards for the fuzzer: random ones, near ones, simpler ones, and all of them."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, zip_longest

from generators.dice import Dice
from generators.flip.survey import boards_by_answer, lone_pieces
from reference.flip import fast
from reference.flip.case import Board, Shape, format_board, parse, shape_of
from reference.parameters import Params


def random_cases(seed: int, size: float, count: int, params: Params) -> list[str]:
    """Boards are made by playing moves, since few uniform ones can be solved. Some then get stray pieces."""
    shape, dice = shape_of(params), Dice(seed)
    most_moves = min(shape.size, 2 + round(size * shape.size))
    stray_chance = dice.pick((0.05, 0.25, 0.5))
    boards = []
    for _ in range(count):
        moves = sum(1 << place for place in dice.sample(range(shape.size), dice.between(0, most_moves)))
        black = dice.pick((0, shape.every_cell)) ^ fast.effect(moves, shape)
        while dice.chance(stray_chance):
            black ^= 1 << dice.between(0, shape.size - 1)
        boards.append(format_board(Board(shape, black)))
    return boards


def mutate(text: str, seed: int, params: Params) -> str:
    shape, black = parse(text, shape_of(params))
    dice = Dice(seed)
    piece = 1 << dice.between(0, shape.size - 1)
    move = fast.effect(piece, shape)
    return format_board(Board(shape, black ^ dice.pick((move, move, piece, shape.every_cell))))


def reduce(text: str, params: Params) -> list[str]:
    """Every board is equally large, so smaller means easier to work out by hand."""
    shape, black = board = parse(text, shape_of(params))
    pieces = [1 << place for place in range(shape.size)]
    moves = [fast.effect(piece, shape) for piece in pieces]
    simplest = {colour ^ change for colour in (0, shape.every_cell) for change in (0, *moves, *pieces)}
    near = {black ^ change for change in (*moves, *pieces, shape.every_cell)}
    now = difficulty(board)
    ranked = sorted((difficulty(Board(shape, other)), other) for other in simplest | near)
    return [format_board(Board(shape, other)) for rank, other in ranked if rank < now]


def difficulty(board: Board) -> tuple[bool, int, int, int]:
    """Solvable boards first, then fewer moves, then fewer odd pieces."""
    answer, blacks = fast.fewest_moves(board), board.black.bit_count()
    return answer is None, answer or 0, min(blacks, board.shape.size - blacks), board.black


def space(params: Params) -> dict[str, int | str | bool]:
    return {"count": 1 << shape_of(params).size, "noun": "boards", "whole": True}


def enumerate_boards(start: int, stop: int, params: Params) -> list[str]:
    shape = shape_of(params)
    return [format_board(Board(shape, black)) for black in _likeliest_failures_first(shape)[start:stop]]


@lru_cache(maxsize=1)
def _likeliest_failures_first(shape: Shape) -> Sequence[int]:
    """The simplest boards, then each answer in turn, so that the mass of impossible ones comes last."""
    by_answer = boards_by_answer(shape)
    first = dict.fromkeys(chain(by_answer[0], by_answer.get(1, ()), lone_pieces(shape)))
    dice = Dice("order")
    turns = zip_longest(*(array("l", dice.shuffled(boards)) for boards in by_answer.values()))
    rest = (black for black in chain.from_iterable(turns) if black is not None and black not in first)
    return array("l", chain(first, rest))
