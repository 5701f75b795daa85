"""Flip Game as the engine sees it: text in, text out."""

from __future__ import annotations

from functools import cache

from reference.flip import fast, plain, rules
from reference.flip.case import DEFAULT_NO_WAY, Board, Shape, check_parameters, parse, shape_of
from reference.flip.validator import validate
from reference.parameters import Params
from reference.wording import counted

__all__ = [
    "bounds",
    "check_parameters",
    "draw",
    "effort",
    "explain",
    "fast_solve",
    "phrases",
    "replay",
    "solve",
    "validate",
]


def solve(text: str, params: Params) -> str:
    return _answer(plain.fewest_moves(_board(text, params)), params)


def fast_solve(text: str, params: Params) -> str:
    return _answer(fast.fewest_moves(_board(text, params)), params)


def replay(text: str, params: Params) -> str:
    board = _board(text, params)
    chosen = fast.best_moves(board)
    if chosen is None:
        if rules.can_be_finished(board):
            raise ValueError("the fast solver finds no way, but the board can be finished")
        return _answer(None, params)
    moves = board.shape.cells(chosen)
    if not rules.is_finished(rules.play(board, moves)):
        raise ValueError(f"the fast solver's moves {moves} leave two colours")
    return _answer(len(moves), params)


def effort(text: str, params: Params) -> int:
    """The plain search keeps a table of every board."""
    return 1 << _board(text, params).shape.size


def bounds(text: str, params: Params) -> dict[str, bool]:
    """Every board has the same size, so the extremes are those of the answer that this shape allows."""
    board = _board(text, params)
    answer, answers = fast.fewest_moves(board), _extreme_answers(board.shape)
    reached = {"all white": board.black == 0, "all black": board.black == board.shape.every_cell}
    return reached | {"no way" if end is None else f"answer = {end}": answer == end for end in answers}


def phrases(params: Params) -> dict[str, str]:
    shape = shape_of(params)
    return {
        "pieces": counted(shape.size, "two-sided piece"),
        "lines": counted(shape.rows, "line"),
        "letters": counted(shape.columns, "letter"),
    }


def explain(text: str, params: Params) -> str:
    from reference.flip.explain import explain

    return explain(_board(text, params))


def draw(text: str, params: Params) -> str:
    from reference.flip.draw import draw

    return draw(_board(text, params))


@cache
def _extreme_answers(shape: Shape) -> list[int | None]:
    answers = set(plain.distances(shape))
    deepest = max(answer or 0 for answer in answers)
    return [answer for answer in (1, deepest, None) if answer in answers]


def _board(text: str, params: Params) -> Board:
    return parse(text, shape_of(params))


def _answer(moves: int | None, params: Params) -> str:
    return f"{params.get('no_way', DEFAULT_NO_WAY) if moves is None else moves}\n"
