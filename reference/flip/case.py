"""A board, and its text."""

from __future__ import annotations

from typing import NamedTuple

from reference.parameters import Params, check_no_way, check_number, refuse_unknown
from reference.wording import counted, quoted

MOST_CELLS = 20
DEFAULT_NO_WAY = "Impossible"

Cell = tuple[int, int]
"""(row, column), both counted from 1."""

_TO_DIGITS = str.maketrans("wb", "01")
_TO_LETTERS = str.maketrans("01", "wb")


class Shape(NamedTuple):
    """A set of cells is a number, with a bit for each cell in reading order, the lowest bit first."""

    rows: int = 4
    columns: int = 4

    @property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def every_cell(self) -> int:
        return (1 << self.size) - 1

    def bit(self, cell: Cell) -> int:
        return 1 << (cell[0] - 1) * self.columns + cell[1] - 1

    def cells(self, chosen: int = -1) -> list[Cell]:
        """The cells of a set; by default, all of them."""
        return [(at // self.columns + 1, at % self.columns + 1) for at in range(self.size) if chosen >> at & 1]


class Board(NamedTuple):
    shape: Shape
    black: int
    """The set of cells that show black."""


def shape_of(params: Params) -> Shape:
    return Shape(**{name: params[name] for name in Shape._fields if name in params})


def check_parameters(params: Params) -> None:
    refuse_unknown(params, (*Shape._fields, "no_way"))
    shape = shape_of(params)
    check_number("rows", shape.rows, 1, MOST_CELLS)
    check_number("columns", shape.columns, 1, MOST_CELLS)
    if shape.size > MOST_CELLS:
        raise ValueError(f"rows * columns is {shape.size}, but a board may have at most {MOST_CELLS} cells")
    check_no_way(params.get("no_way", DEFAULT_NO_WAY))


def format_board(board: Board) -> str:
    size, columns = board.shape.size, board.shape.columns
    letters = f"{board.black:0{size}b}"[::-1].translate(_TO_LETTERS)
    return "".join(letters[start : start + columns] + "\n" for start in range(0, size, columns))


def parse(text: str, shape: Shape) -> Board:
    """One board. Blank lines, and blanks around a row, are passed over."""
    rows = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    for number, row in rows[: shape.rows]:
        if stray := row.lstrip("bw"):
            place = len(row) - len(stray) + 1
            raise ValueError(f"line {number}: character {place} is {quoted(stray[0])}, but must be 'b' or 'w'")
        if len(row) != shape.columns:
            found = counted(len(row), "letter")
            raise ValueError(f"line {number}: {quoted(row)} has {found}, but a row must have {shape.columns}")
    if len(rows) < shape.rows:
        number, found = rows[-1][0] + 1 if rows else 1, counted(len(rows), "row")
        raise ValueError(f"line {number}: the input ends after {found}, but a board must have {shape.rows}")
    if len(rows) > shape.rows:
        number, row = rows[shape.rows]
        wanted = counted(shape.rows, "row")
        raise ValueError(f"line {number}: found {quoted(row)}, but a file must end after one board of {wanted}")
    return Board(shape, int("".join(row for _, row in rows)[::-1].translate(_TO_DIGITS), 2))
