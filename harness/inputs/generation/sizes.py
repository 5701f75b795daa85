"""Chooses counts and lengths so that an input fits the room that it is given."""

import math

from harness.inputs.description.errors import Undefined
from harness.inputs.description.values import Pass
from harness.inputs.generation.dice import Dice
from harness.inputs.generation.plan import Body, Cell, Choice, Loop

SIZES = (
    "least",
    "tiny",
    "any",
    "uniform",
    "skewed",
    "most",
    "near-most",
    "root",
    "like-earlier",
    "double-earlier",
    "power",
)
_TINY = 4


def cost(body: Body, sizes: Pass) -> int:
    """Returns about how many bytes a pass through the body takes with these sizes."""
    total = 0
    for node in body.nodes:
        if isinstance(node, Choice):
            total += 2 + sum(cost(branch, sizes) for branch in node.branches) // len(node.branches)
        elif isinstance(node, Loop):
            try:
                count = max(0, node.count(sizes))
            except (Undefined, KeyError):
                count = 1
            total += count * max(1, cost(node.inner, sizes) + (0 if node.is_array or _is_flat(node) else 30))
        elif isinstance(node, Cell) and node.pattern:
            try:
                low, high = node.bounds(sizes)
            except KeyError:
                low, high = node.least, node.most
            total += 4 + max(low, min(high, 5))
        elif isinstance(node, Cell):
            total += node.width
    return total


def _is_flat(loop: Loop) -> bool:
    """Whether its passes are drawn column by column, which takes far less time than one by one."""
    return not loop.is_tests and not any(cell.is_size for cell in loop.inner.cells)


def extreme_cost(root: Body, most: bool) -> int:
    """Returns the cost with every size at its least, or at its most as far as bounds alone allow."""
    return cost(root, {cell.key: cell.most if most else cell.least for cell in root.cells if cell.is_size})


def affordable(cell: Cell, scope: Pass, low: int, high: int, room: int, mode: str, modes: dict[str, str]) -> int:
    """Returns the greatest size up to `high` for which its pass fits the room, with like sizes after it."""
    body = cell.loops[-1].inner if cell.loops else cell.body.bodies[0]
    later = [other for other in body.cells if other.is_size and other.order > cell.order]
    sizes = dict(scope)
    # A bound such as a capacity of 1e9 takes no room, and says nothing of how many items there should be.
    is_count = cell.is_size or cell.most <= 10**6

    def fits(size: int) -> bool:
        sizes[cell.key] = size
        for other in later:
            is_alike = (other.loops == cell.loops or mode == "root") and modes.get(other.key) not in ("least", "tiny")
            try:
                least, most = other.bounds(sizes)
            except KeyError:
                least, most = other.least, other.most
            sizes[other.key] = max(least, min(most, size if is_alike and is_count else least + 2))
        return cost(body, sizes) <= room

    if fits(high):
        return high
    if not fits(low):
        return low if is_count else high
    high = min(high, max(low, 0) + room) if not fits(min(high, max(low, 0) + room)) else high
    while low + 1 < high:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


def size(dice: Dice, mode: str, low: int, high: int, earlier: int) -> int:
    """Returns a size of a mode in `SIZES`. `earlier` is the size drawn before it."""
    match mode:
        case "least":
            return low
        case "most":
            return high
        case "tiny":
            return dice.between(low, min(high, max(low, 1) + _TINY))
        case "uniform":
            return dice.between(low, high)
        case "skewed":
            return dice.skewed(low, high)
        case "near-most":
            wanted = high - 1
        case "root":
            wanted = math.isqrt(2 * max(0, high))
        case "like-earlier":
            wanted = earlier + dice.pick((-1, -1, 0))
        case "double-earlier":
            wanted = 2 * earlier
        case "power":
            wanted = (1 << max(0, (high - 1).bit_length() - 1)) + dice.pick((0, 0, 1))
        case _:
            wanted = max(dice.between(low, high), dice.between(low, high) if dice.chance(0.5) else low)
    return min(max(wanted, low), high)
