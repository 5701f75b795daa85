"""Hypothesis strategies for Flip Game."""

from hypothesis import strategies as st

from reference.flip import fast
from reference.flip.case import Board, Shape, format_board, shape_of
from reference.parameters import Params


@st.composite
def boards(draw: st.DrawFn, shape: Shape) -> Board:
    """A finished board, some moves, and perhaps stray pieces; it shrinks towards few of both."""
    cells = st.sets(st.integers(0, shape.size - 1)).map(lambda places: sum(1 << place for place in places))
    black = draw(st.sampled_from((0, shape.every_cell))) ^ fast.effect(draw(cells), shape)
    return Board(shape, black ^ draw(st.just(0) | cells))


def strategy(params: Params) -> st.SearchStrategy[str]:
    return boards(shape_of(params)).map(format_board)
