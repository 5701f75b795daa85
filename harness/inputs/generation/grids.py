"""Shapes of grids, as open cells (False) and walls (True)."""

from collections.abc import Sequence
from typing import TypeVar

from harness.inputs.generation.dice import Dice

T = TypeVar("T")

GRIDS = ("empty", "full", "winding", "sparse", "cluttered", "dense", "maze", "checkered", "rings", "split", "random")
_WALL_SHARES = {"empty": 0.0, "full": 1.0, "sparse": 0.1, "cluttered": 0.3, "dense": 0.7}
_USUALLY_OPEN = (".", "0", 0)


def grid(dice: Dice, shape: str, height: int, width: int, cells: Sequence[T]) -> list[T]:
    """Returns the cells row by row. One kind of cell is the open one, and the others are walls."""
    if shape == "random" or len(cells) == 1:
        return dice.picks(cells, height * width)
    usual = [cell for cell in cells if cell in _USUALLY_OPEN]
    # The description does not say which cell is the wall, so an intricate shape is sometimes drawn the other way round.
    is_usual = usual and (shape in ("empty", "full") or dice.chance(0.8 if usual[0] == "." else 0.6))
    floor = usual[0] if is_usual else cells[0] if shape in ("empty", "full") else dice.pick(cells)
    others = [cell for cell in cells if cell != floor]
    if dice.chance(0.6):
        others = [cell for cell in others if cell == "#"] or [dice.pick(others)]
    walls = _walls(dice, shape, height, width)
    if shape in ("sparse", "cluttered", "maze", "split") and dice.chance(0.8):
        walls[0] = walls[-1] = False
    return [other if wall else floor for wall, other in zip(walls, dice.picks(others, len(walls)), strict=True)]


def _walls(dice: Dice, shape: str, height: int, width: int) -> list[bool]:
    rows, columns = range(height), range(width)
    if shape in _WALL_SHARES:
        share, fraction = _WALL_SHARES[shape], dice.fraction
        return [fraction() < share for _ in range(height * width)]
    if shape == "checkered":
        return [(row + column) % 2 == 1 for row in rows for column in columns]
    if shape == "rings":
        return [min(r, c, height - 1 - r, width - 1 - c) % 2 == 1 for r in rows for c in columns]
    if shape == "split":
        return [row + column == (height + width) // 2 - 1 for row in rows for column in columns]
    if shape == "maze":
        return _maze(dice, height, width)
    if dice.chance(0.5):
        return [_is_winding_wall(row, column, height, width) for row in rows for column in columns]
    return [_is_winding_wall(column, row, width, height) for row in rows for column in columns]


def _is_winding_wall(row: int, column: int, height: int, width: int) -> bool:
    return row % 2 == 1 and row != height - 1 and column != (width - 1 if row % 4 == 1 else 0)


def _maze(dice: Dice, height: int, width: int) -> list[bool]:
    """Returns corridors dug depth first, so that routes are long and turn in all four directions."""
    walls = [True] * (height * width)
    walls[0], trail = False, [(0, 0)]
    while trail:
        row, column = trail[-1]
        ahead = ((row + 2, column), (row - 2, column), (row, column + 2), (row, column - 2))
        if fresh := [(r, c) for r, c in ahead if 0 <= r < height and 0 <= c < width and walls[r * width + c]]:
            r, c = dice.pick(fresh)
            walls[r * width + c] = walls[(r + row) // 2 * width + (c + column) // 2] = False
            trail.append((r, c))
        else:
            trail.pop()
    walls[max(0, len(walls) - 2)] = False
    return walls
