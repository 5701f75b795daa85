"""Judges what samples show about one field's values: their bounds, their letters and their order.

A rule is kept only if it would be under a 1 in 100 chance for samples to obey it by accident. Otherwise a bound is
widened to a round number, so that a draft from one sample still allows something new.
"""

import math
import re
import string
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from harness.inputs.description.functions import never_falling

SURE = math.log(100)
"""Evidence is the negative logarithm of a chance."""
_CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}


def round_up(value: int) -> int:
    """Returns the next of 10, 20, 50, 100 and so on."""
    power: int = 10 ** max(1, len(str(max(1, value))) - 1)
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value)


def _to_two_digits(value: int, up: bool) -> int:
    power: int = 10 ** max(0, len(str(value)) - 2)
    return -(-value // power) * power if up else value // power * power


def _far_end(most: int, ties: int, count: int, span: int) -> int:
    """Returns the bound beyond the greatest magnitude seen, which `ties` of `count` values have."""
    is_natural = most > 30 and (most & (most + 1) == 0 or set(str(most)) == {"9"})
    if ((ties >= 3 or is_natural) and count >= 8) or (most == 1 and span == 1 and count >= 4):
        return most
    rounded = round_up(most)
    is_near = count < 8 or count * (rounded - most) <= SURE * (span + 1)
    return rounded if is_near else _to_two_digits(most, up=True)


def bounds(values: Sequence[int], is_count: bool = False) -> tuple[int, int]:
    """Returns bounds that hold the values, with the signs that they have."""
    least, most, count = min(values), max(values), len(values)
    if least == most and count >= 8:
        return least, most
    if most < 0:
        low, high = bounds([-value for value in values])
        return -high, -low
    high = _far_end(most, values.count(most), count, most - least) if most > 0 or count < 8 else 0
    if least > 100 and (count - 1) * math.log(most / (most - least + 1)) > SURE:  # Close together, as years are.
        margin = (most - least) * 5 // count
        return _to_two_digits(max(1, least - margin), up=False), _to_two_digits(most + margin, up=True)
    if least < 0:
        low = -_far_end(-least, values.count(least), count, most - least)
        return (min(low, -high), max(high, -low)) if count < 20 and low != -1 else (low, high)
    if least <= 1 or (count >= 8 and (values.count(least) >= 3 or (is_count and least <= 3))):
        return least, high
    if not is_count and count * math.log(high / (high - least + 1)) > SURE and count > 2:
        lower = least - (most - least) * 5 // count
        return max(1, _to_two_digits(max(1, lower), up=False)), high
    return 1, high


def spell(number: int) -> str:
    """Returns a bound as a statement would write it: `200`, `2e5`."""
    digits = str(number).rstrip("0")
    zeros = len(str(number)) - len(digits)
    return f"{digits}e{zeros}" if zeros >= 5 and len(digits.lstrip("-")) == 1 else str(number)


def order_of(lists: Sequence[Sequence[int]], is_index: bool = False) -> str | None:
    """Returns `increasing`, `sorted` or `distinct` if every list is so, and not by chance."""
    is_distinct = all(len(set(one)) == len(one) for one in lists)
    # People write 1 2 3 4 5 in a sample without meaning anything by it.
    telling = [
        one for one in lists if len(one) > 8 or (len(one) > 1 and list(one) != list(range(one[0], one[0] + len(one))))
    ]
    if is_distinct:
        spans = ((len(one), max(one) - min(one) + 1) for one in telling)
        repeats = sum(-math.log1p(-i / span) for size, span in spans for i in range(1, min(size, 10**4)))
        is_distinct = repeats > (2.3 if is_index else SURE)
    if all(never_falling(list(one)) for one in lists):
        orders = sum(
            math.lgamma(len(one) + 1) - sum(math.lgamma(n + 1) for n in Counter(one).values()) for one in telling
        )
        if orders > SURE:
            return "increasing" if is_distinct else "sorted"
    return "distinct" if is_distinct else None


def _escaped(text: str, special: str = r"\/.[](){}*+?|^$") -> str:
    return "".join("\\" + letter if letter in special else letter for letter in text)


def letter_class(texts: Sequence[str]) -> str:
    """Returns a class of the letters seen. Where many of a kind are seen, or too few to tell, it has all that kind."""
    joined = "".join(texts)
    seen, head, parts = set(joined) - {" "}, joined[:2000], []
    for name, members in _CLASSES.items():
        if found := sorted(seen.intersection(members)):
            uses = sum(map(head.count, found))
            is_sign = len(found) <= 3 and name != "a-z" and len(seen) <= 6 and bool(seen & set(".#*"))
            is_few = len(found) <= 6 and uses >= max(4, 2.5 * len(found)) and (len(found) < 5 or uses > 40)
            parts.append("".join(found) if is_sign or is_few else name)
            seen -= set(found)
    seen.update(*(pair for pair in ("()", "[]", "{}") if seen.intersection(pair)))
    if len(seen) > 20 and seen <= set(string.punctuation):
        return "[!-~]"
    return "[" + "".join(parts) + _escaped("".join(sorted(seen)), r"\/[]^-") + "]"


def _lengths(low: int, high: int) -> str:
    return "" if low == high == 1 else f"{{{low}}}" if low == high else f"{{{low},{high}}}"


def _length_bounds(lengths: list[int], is_grid: bool = False) -> tuple[int, int]:
    is_fixed = min(lengths) == max(lengths) and (len(lengths) >= (3 if is_grid else 5) or lengths[0] == 1)
    return (lengths[0], lengths[0]) if is_fixed else bounds(lengths, is_count=True)


def word_pattern(words: Sequence[str]) -> str:
    """Returns a pattern that matches all these words and others like them."""
    kinds = set(words)
    if 1 < len(kinds) <= 6 and len(words) >= 4 * len(kinds) and all(1 < len(w) < 12 and w.isalpha() for w in kinds):
        return "|".join(sorted(kinds))
    is_date_or_time = len(words[0]) <= 20 and re.search(r"\d[-:/.]\d", words[0])
    if is_date_or_time and len(shapes := {re.sub("[A-Z]", "A", re.sub("[0-9]", "0", word)) for word in kinds}) == 1:
        places = (
            "[0-9]" if kind == "0" else f"[{''.join(sorted(set(seen)))}]" if kind == "A" else _escaped(kind)
            for kind, *seen in zip(shapes.pop(), *kinds, strict=True)
        )
        runs = ((place, len(list(run))) for place, run in groupby(places))
        return "".join(place + _lengths(size, size) for place, size in runs)
    letters = letter_class(words)
    low, high = _length_bounds(list(map(len, words)), is_grid="-" not in letters)
    if len(words) > 1 and high > 1 and all(re.fullmatch("[A-Z][a-z]+", word) for word in kinds):
        return "[A-Z][a-z]" + _lengths(max(1, low - 1), high - 1)
    return letters + _lengths(low, high)


def line_pattern(lines: Sequence[str]) -> str:
    """Returns a pattern for whole lines of words, whose number nothing gives."""
    words = " ".join(lines).split()
    if all(re.fullmatch(r"-?(0|[1-9][0-9]*)", word) for word in set(words)):
        digits = max(len(word.lstrip("-")) for word in words)
        word = ("-?" if any(w[0] == "-" for w in words) else "") + "[1-9]" + (f"[0-9]{{0,{digits - 1}}}" * (digits > 1))
        word = f"(0|{word})" if "0" in words else word
    else:
        word = letter_class(words) + _lengths(1, round_up(max(map(len, words))))
    pattern = f"{word}( {word}){{0,{round_up(max(line.count(' ') + 1 for line in lines)) - 1}}}"
    return f"({pattern})?" if "" in lines else pattern
