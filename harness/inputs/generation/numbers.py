"""Styles of whole numbers: one at a time, and as a column."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from harness.inputs.generation.dice import Dice

_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
_LARGEST_PRIME = 10**19
_HASH_TABLE_SIZES = (107897, 126271, 172933, 1 << 16)
"""Multiples of these collide in common hash tables: libstdc++'s bucket counts, and a power of two."""


@dataclass
class Context:
    """What a style may draw on: chance, the right solution's constants, and the values of this test so far."""

    dice: Dice
    constants: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    earlier: list[list[int]] = field(default_factory=list)
    earlier_texts: list[list[str]] = field(default_factory=list)


def number(style: str, context: Context, low: int, high: int) -> int:
    """Returns one number of a style in `NUMBERS`. Where the style has none in the range, any other stands in."""
    if low == high:
        return low
    draw = NUMBERS[style]
    for _ in range(3):
        if low <= (value := draw(context, low, high)) <= high:
            return value
    return context.dice.skewed(low, high)


def column(style: str, context: Context, count: int, low: int, high: int) -> list[int]:
    """Returns that many numbers of a style in `NUMBERS` or `COLUMNS`."""
    if low == high or not count:
        return [low] * count
    if style in COLUMNS:
        return COLUMNS[style](context, count, low, high)
    pool = [number(style, context, low, high) for _ in range(min(count, 40 if style == "primes" else 2000))]
    return pool + context.dice.picks(pool, count - len(pool))


def _near_zero(low: int, high: int, reach: int) -> tuple[int, int]:
    centre = min(max(0, low), high)
    return max(low, centre - reach), min(high, centre + reach)


def _negatives(low: int, high: int) -> tuple[int, int]:
    return (low, min(high, -1)) if low < 0 else (low, (low + high) // 2)


def _signed(dice: Dice, value: int, low: int, high: int) -> int:
    return -value if low < 0 and (high <= 0 or dice.chance(0.4)) else value


def _magnitude(context: Context, low: int, high: int) -> int:
    centre = min(max(0, low), high)
    if centre == high or (centre > low and context.dice.chance(0.4)):
        return -context.dice.skewed(-centre, -low)
    return context.dice.skewed(centre, high)


def _size(context: Context, low: int, high: int) -> int:
    """Returns the absolute value of a number in the range, often of one at its far end."""
    return max(-low, high) if context.dice.chance(0.3) else abs(_magnitude(context, low, high))


def _beside(dice: Dice, value: int) -> int:
    return value + dice.pick((-1, 0, 0, 1))


def _power(context: Context, low: int, high: int) -> int:
    dice, limit = context.dice, max(1, _size(context, low, high))
    power = 1 << limit.bit_length() - 1 if dice.chance(0.6) else 10 ** ((limit.bit_length() - 1) * 30103 // 100000)
    if dice.chance(0.25):
        power = dice.pick([2**bits for bits in (0, 7, 8, 15, 16, 24, 31, 32, 53, 63) if 2**bits <= max(-low, high) + 1])
    return _signed(dice, _beside(dice, power), low, high)


def _is_prime(value: int) -> bool:
    if any(value % witness == 0 for witness in _WITNESSES):
        return value in _WITNESSES
    twos = ((value - 1) & (1 - value)).bit_length() - 1
    odd = (value - 1) >> twos
    return all(
        pow(witness, odd, value) == 1 or any(pow(witness, odd << k, value) == value - 1 for k in range(twos))
        for witness in _WITNESSES
    )


def _prime_up_to(limit: int) -> int:
    return next((value for value in range(min(limit, _LARGEST_PRIME), 2, -1) if _is_prime(value)), 2)


def _prime(context: Context, low: int, high: int) -> int:
    return _prime_up_to(_size(context, low, high))


def _square(context: Context, low: int, high: int) -> int:
    """Returns a square or its neighbour, a prime's square, or a product of two close primes."""
    dice, root = context.dice, math.isqrt(_size(context, low, high))
    if root >> 20 or dice.chance(0.6):
        return _beside(dice, root * root)
    prime = _prime_up_to(root)
    return prime * (prime if dice.chance(0.7) else _prime_up_to(prime - 1))


def _composite(context: Context, low: int, high: int) -> int:
    limit, value = min(_size(context, low, high), _LARGEST_PRIME), 1
    while (larger := value * context.dice.pick((2, 2, 2, 3, 3, 5, 5, 7, 11, 13))) <= limit:
        value = larger
    return _signed(context.dice, value, low, high)


def _digits(context: Context, low: int, high: int) -> int:
    """Returns a number whose digits repeat, mirror each other, or are mostly zeros and nines."""
    dice = context.dice
    length = len(str(min(_size(context, low, high), 10**60)))
    digits = dice.picks(dice.pick(("0123456789", "0123456789", "09", "01", "0005", dice.pick("123456789"))), length)
    digits[0] = digits[0].replace("0", "1")
    if dice.chance(0.5):
        digits[length - length // 2 :] = digits[: length // 2][::-1]
    elif length > 1 and dice.chance(0.5):
        digits[-1] = "0"
    return _signed(dice, int("".join(digits)), low, high)


def _constant(context: Context, low: int, high: int) -> int:
    dice = context.dice
    near = [value for constant in context.constants for value in (constant, -constant) if low - 1 <= value <= high + 1]
    return _beside(dice, dice.pick(near)) if near else _power(context, low, high)


def _multiple(context: Context, low: int, high: int) -> int:
    dice = context.dice
    factors = [constant for constant in context.constants if 1 < constant <= max(-low, high)] or [2, 3, 5, 10]
    factor = dice.pick(factors)
    return (dice.between(low, high) if dice.chance(0.5) else _magnitude(context, low, high)) // factor * factor


def _related(context: Context, low: int, high: int) -> int:
    """Returns a value at or beside an earlier one, or beside a sum, difference or product of earlier ones."""
    dice = context.dice
    if not context.earlier:
        return _magnitude(context, low, high)
    lists = [values for values in context.earlier[-8:] if len(values) > 1]
    values = dice.pick(lists if lists and dice.chance(0.75) else context.earlier[-8:])
    start = dice.between(0, len(values) - 1)
    one, other, kind = (
        values[start],
        dice.pick(values if len(values) > 1 else dice.pick(context.earlier)),
        dice.fraction(),
    )
    if kind < 0.45:
        found = one if dice.chance(0.7) else dice.pick((values[0], values[-1]))
    elif kind < 0.7:
        found = dice.pick((one + other, one + other, abs(one - other), one * other, 2 * one, one // 2, -one))
    else:
        some = values if len(values) <= 300 else values[start : start + 50]
        stretch = values[start : start + dice.between(1, len(some))]
        found = dice.pick((sum(some), sum(stretch), sum(v for v in some if dice.chance(0.5)), min(some), max(some)))
    return found + dice.pick((-1, 0, 0, 0, 0, 1))


NUMBERS: dict[str, Callable[[Context, int, int], int]] = {
    "uniform": lambda context, low, high: context.dice.between(low, high),
    "least": lambda context, low, high: low,
    "most": lambda context, low, high: high,
    "middle": lambda context, low, high: (low + high + 1) // 2,
    "extremes": lambda context, low, high: context.dice.pick((low, high)),
    "near-least": lambda context, low, high: low + context.dice.between(0, 2),
    "near-most": lambda context, low, high: high - context.dice.between(0, 2),
    "near-bounds": lambda context, low, high: context.dice.pick((low, low + 1, high - 1, high)),
    "heavy": lambda context, low, high: context.dice.between(high - (high - low) // 16, high),
    "small": lambda context, low, high: context.dice.between(*_near_zero(low, high, 3)),
    "modest": lambda context, low, high: context.dice.between(*_near_zero(low, high, 12)),
    "hundreds": lambda context, low, high: context.dice.between(*_near_zero(low, high, 200)),
    "zero": lambda context, low, high: min(max(0, low), high),
    "negative": lambda context, low, high: context.dice.between(*_negatives(low, high)),
    "small-negative": lambda context, low, high: context.dice.between(*_near_zero(*_negatives(low, high), 5)),
    "positive": lambda context, low, high: context.dice.between(min(max(1, low), high), high),
    "magnitudes": _magnitude,
    "powers": _power,
    "primes": _prime,
    "squares": _square,
    "composite": _composite,
    "digits": _digits,
    "constants": _constant,
    "multiples": _multiple,
    "related": _related,
}


def _any(context: Context, count: int, low: int, high: int) -> list[int]:
    """Returns uniform numbers, from the whole range or from a part small enough that some repeat."""
    if context.dice.chance(0.5):
        low, high = _near_zero(low, high, count + 2)
    return context.dice.several(count, low, high)


def _few(context: Context, count: int, low: int, high: int) -> list[int]:
    style = context.dice.pick(("uniform", "magnitudes", "modest", "related"))
    return [number(style, context, low, high) for _ in range(count)]


def _consecutive(context: Context, count: int, low: int, high: int) -> list[int]:
    start = max(low, min(context.dice.pick((0, 1, low, high)), high - count + 1))
    return [start + index % (high - start + 1) for index in range(count)]


def _outlier(context: Context, count: int, low: int, high: int) -> list[int]:
    """Returns like values, and one unlike them at the start, at the end or anywhere."""
    dice = context.dice
    values = column(dice.pick(("equal", "small", "sorted", "least", "most")), context, count, low, high)
    place = dice.pick((0, -1, -1, dice.between(0, count - 1)))
    odd = dice.pick((low, high, values[place] + 1, values[place] - 1, min(values) - 1, max(values) + 1))
    values[place] = min(max(odd, low), high)
    return values


def _mountain(context: Context, count: int, low: int, high: int) -> list[int]:
    values = sorted(_any(context, count, low, high), reverse=context.dice.chance(0.5))
    return values[::2] + values[1::2][::-1]


def _periodic(context: Context, count: int, low: int, high: int) -> list[int]:
    period = [low, high] if context.dice.chance(0.3) else _few(context, context.dice.between(2, 4), low, high)
    return (period * count)[:count]


def _runs(context: Context, count: int, low: int, high: int) -> list[int]:
    values: list[int] = []
    pool = _few(context, 4, low, high)
    while len(values) < count:
        values += [context.dice.pick(pool)] * context.dice.between(1, math.isqrt(count) + 1)
    return values[:count]


def _mirrored(context: Context, count: int, low: int, high: int) -> list[int]:
    half = _any(context, (count + 1) // 2, low, high)
    return half + half[: count // 2][::-1]


def _close(context: Context, count: int, low: int, high: int) -> list[int]:
    centre, reach = context.dice.between(low, high), context.dice.pick((1, 3, count))
    return context.dice.several(count, max(low, centre - reach), min(high, centre + reach))


def _colliding(context: Context, count: int, low: int, high: int) -> list[int]:
    step = context.dice.pick(_HASH_TABLE_SIZES)
    first, last = -(-low // step), high // step
    if first >= last:
        return _any(context, count, low, high)
    return [step * value for value in _consecutive(context, count, first, last)]


def _copy(context: Context, count: int, low: int, high: int) -> list[int]:
    """Returns an earlier column again: as it was, reversed, shuffled or with each value moved by up to one."""
    dice = context.dice
    sources = [values for values in context.earlier[-8:] if len(values) > 1]
    if not sources:
        return _any(context, count, low, high)
    source = dice.pick(sources)
    values = (source * (count // len(source) + 1))[:count]
    way = dice.between(0, 4)
    if way == 0:
        values.reverse()
    elif way == 1:
        values = dice.picks(source, count)
    elif way == 2:
        values = [value + step for value, step in zip(values, dice.several(count, -1, 1), strict=True)]
    return [value if low <= value <= high else low + value % (high - low + 1) for value in values]


COLUMNS: dict[str, Callable[[Context, int, int, int], list[int]]] = {
    "uniform": lambda context, count, low, high: context.dice.several(count, low, high),
    "heavy": lambda context, count, low, high: context.dice.several(count, high - (high - low) // 16, high),
    "negative": lambda context, count, low, high: context.dice.several(count, *_negatives(low, high)),
    "positive": lambda context, count, low, high: context.dice.several(count, min(max(1, low), high), high),
    "repeats": lambda context, count, low, high: context.dice.several(count, *_near_zero(low, high, count // 2 + 1)),
    "equal": lambda context, count, low, high: _few(context, 1, low, high) * count,
    "few": lambda context, count, low, high: context.dice.picks(_few(context, 3, low, high), count),
    "sorted": lambda context, count, low, high: sorted(_any(context, count, low, high)),
    "reversed": lambda context, count, low, high: sorted(_any(context, count, low, high), reverse=True),
    "rising": _consecutive,
    "falling": lambda context, count, low, high: _consecutive(context, count, low, high)[::-1],
    "permutation": lambda context, count, low, high: context.dice.shuffled(_consecutive(context, count, low, high)),
    "outlier": _outlier,
    "mountain": _mountain,
    "periodic": _periodic,
    "runs": _runs,
    "mirrored": _mirrored,
    "close": _close,
    "colliding": _colliding,
    "copy": _copy,
}
