"""Flip Game's families. Each returns one board, or None where the shape has no board of its kind."""

from collections.abc import Sequence
from functools import lru_cache

from generators.dice import Dice
from generators.flip.survey import Solved, deepest_answer, is_impossible, solved_boards
from reference.flip import fast
from reference.flip.case import Board, Shape, format_board, shape_of
from reference.parameters import Params


def finished(seed: int, params: Params, colour: str) -> str:
    shape = shape_of(params)
    return format_board(Board(shape, _all(colour, shape)))


def one_move(seed: int, params: Params, colour: str, cell: int) -> str | None:
    """A solver answers 1 only if its move at this cell, counted in reading order, turns just the right pieces."""
    shape = shape_of(params)
    if cell > shape.size:
        return None
    board = Board(shape, _all(colour, shape) ^ fast.effect(1 << cell - 1, shape))
    return format_board(board) if fast.fewest_moves(board) == 1 else None


def side_pattern(seed: int, params: Params, colour: str, side: str, pattern: int) -> str | None:
    """Every best solution chooses exactly these cells of one side: a bit for each cell, or -1 for all of them.

    Solvers that try each first row, or each value of the free variables, must not leave this one out.
    """
    shape = shape_of(params)
    cells = side_cells(side, shape)
    if pattern >= 1 << len(cells):
        return None
    chosen = sum(bit for place, bit in enumerate(cells) if pattern >> place & 1)
    return _pick(seed, _by_forced_choice(shape, sum(cells)).get((colour, chosen), []), shape)


def farthest(seed: int, params: Params, colour: str) -> str | None:
    """As many moves as a board can need while one colour is nearer than the other."""
    shape = shape_of(params)
    boards = [board for board in solved_boards(shape) if board.nearer == colour]
    return _pick(seed, [board for board in boards if board.answer == boards[-1].answer], shape)


def either_colour(seed: int, params: Params, answer: int | None = None) -> str | None:
    """A board with this answer, or else with any but the deepest, that has no other trap."""
    shape = shape_of(params)
    boards = [board for board in _below_deepest(shape) if answer in (None, board.answer)]
    return _pick(seed, _without_colour_trap(boards), shape)


def deepest(seed: int, params: Params) -> str | None:
    shape = shape_of(params)
    answer = deepest_answer(shape)
    return _pick(seed, _without_colour_trap([board for board in solved_boards(shape) if board.answer == answer]), shape)


def lone_piece(seed: int, params: Params, cell: int) -> str | None:
    """One colour but for this cell, and impossible: a goal test that overlooks the cell says 0."""
    shape = shape_of(params)
    black = Dice(seed).pick((0, shape.every_cell)) ^ 1 << cell - 1
    return format_board(Board(shape, black)) if cell <= shape.size and is_impossible(black, shape) else None


def near_miss(seed: int, params: Params) -> str | None:
    """Impossible, though one piece away from a board that takes several moves."""
    shape, dice = shape_of(params), Dice(seed)
    boards = [board.black for board in solved_boards(shape) if board.answer > 1]
    if not boards:
        return None
    solvable = dice.pick(boards)
    misses = [solvable ^ 1 << place for place in range(shape.size) if is_impossible(solvable ^ 1 << place, shape)]
    return format_board(Board(shape, dice.pick(misses))) if misses else None


def far_miss(seed: int, params: Params, kind: int) -> str | None:
    """Impossible even with any one piece turned.

    Moves never take a board out of its class. `kind` counts through the classes that hold no lone piece, so that
    this family and that one together visit every class of impossible boards.
    """
    shape = shape_of(params)
    classes = _far_classes(shape)
    if kind > len(classes):
        return None
    scramble = fast.effect(Dice(seed).between(0, shape.every_cell), shape)
    return format_board(Board(shape, classes[kind - 1] ^ scramble))


def impossible(seed: int, params: Params) -> str | None:
    shape, dice = shape_of(params), Dice(seed)
    if not any(is_impossible(1 << place, shape) for place in range(shape.size)):
        return None
    while not is_impossible(black := dice.between(0, shape.every_cell), shape):
        pass
    return format_board(Board(shape, black))


def side_cells(side: str, shape: Shape) -> list[int]:
    axis, line = {"top": (0, 1), "bottom": (0, shape.rows), "left": (1, 1), "right": (1, shape.columns)}[side]
    return [shape.bit(cell) for cell in shape.cells() if cell[axis] == line]


def _all(colour: str, shape: Shape) -> int:
    return {"white": 0, "black": shape.every_cell}[colour]


@lru_cache(maxsize=8)
def _by_forced_choice(shape: Shape, cells: int) -> dict[tuple[str, int], list[Solved]]:
    """By nearer colour and by what every best solution chooses of these cells."""
    boards: dict[tuple[str, int], list[Solved]] = {}
    for board in _below_deepest(shape):
        choices = {moves & cells for moves in board.to_white + board.to_black}
        if len(choices) == 1:
            boards.setdefault((board.nearer, choices.pop()), []).append(board)
    return boards


@lru_cache(maxsize=2)
def _far_classes(shape: Shape) -> list[int]:
    near, far = [0] + [1 << place for place in range(shape.size)], list[int]()
    for pair in (1 << first | 1 << second for first in range(shape.size) for second in range(first)):
        if all(is_impossible(pair ^ known, shape) for known in near + far):
            far.append(pair)
    return far


@lru_cache(maxsize=2)
def _below_deepest(shape: Shape) -> list[Solved]:
    answer = deepest_answer(shape)
    return [board for board in solved_boards(shape) if 1 < board.answer < answer]


def _without_colour_trap(boards: Sequence[Solved]) -> list[Solved]:
    """Those as near to white as to black. Some shapes have none, and then one colour at least is spared."""
    return [board for board in boards if board.nearer == "either"] or [board for board in boards if board.to_white]


def _pick(seed: int, boards: Sequence[Solved], shape: Shape) -> str | None:
    return format_board(Board(shape, Dice(seed).pick(boards).black)) if boards else None
