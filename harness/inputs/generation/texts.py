"""Texts that match a pattern, in the styles that trouble string algorithms."""

import itertools
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce

from harness.inputs.description import evaluate
from harness.inputs.description.errors import Undefined
from harness.inputs.description.expressions import Binary, Call, Constant, Expression
from harness.inputs.description.syntax import Chain, Either, Letters, Pattern
from harness.inputs.description.values import Pass
from harness.inputs.generation.dice import Dice
from harness.inputs.generation.numbers import Context

MANY = 10**18
"""Stands for any number of texts that is too large to matter."""
_LOOSE_BLANK = re.compile(r"^ | $| (?= )")


@dataclass(frozen=True)
class Form:
    """A pattern whose counts are known. It is a run of `letters`, or else made of `items`."""

    shortest: int
    longest: int
    letters: str = ""
    items: tuple["Form", ...] = ()
    is_choice: bool = False
    times: tuple[int, int] | None = None
    """How often its one item may repeat."""


def form_of(pattern: Pattern, scope: Pass) -> Form:
    """Returns the pattern with its counts evaluated, or raises `Undefined`."""
    if isinstance(pattern, Letters):
        return Form(1, 1, pattern.letters)
    if isinstance(pattern, Either):
        items = tuple(form_of(option, scope) for option in pattern.options)
        return Form(min(i.shortest for i in items), max(i.longest for i in items), items=items, is_choice=True)
    if isinstance(pattern, Chain):
        items = tuple(form_of(item, scope) for item in pattern.items)
        whole = Form(sum(item.shortest for item in items), sum(item.longest for item in items), items=items)
        return items[0] if len(items) == 1 else whole
    item, low, high = form_of(pattern.item, scope), evaluate(pattern.low, scope), evaluate(pattern.high, scope)
    if not 0 <= low <= high:
        raise Undefined("a pattern's counts leave no text")
    if item.letters and item.shortest == item.longest == 1:
        return Form(low, high, item.letters)
    return Form(low * item.shortest, high * item.longest, items=(item,), times=(low, high))


def length_bound(pattern: Pattern, most: bool) -> Expression:
    """Returns the expression for a pattern's least or greatest length."""
    if isinstance(pattern, Letters):
        return Constant(1)
    if isinstance(pattern, Either):
        lengths = tuple(length_bound(option, most) for option in pattern.options)
        return Call("max" if most else "min", (*lengths, lengths[0]))
    if isinstance(pattern, Chain):
        lengths = tuple(length_bound(item, most) for item in pattern.items)
        fixed = sum(int(length.value) for length in lengths if isinstance(length, Constant))
        terms: list[Expression] = [length for length in lengths if not isinstance(length, Constant)]
        terms += [Constant(fixed)] if fixed or not terms else []
        return reduce(lambda left, right: Binary("+", left, right), terms)
    each, times = length_bound(pattern.item, most), pattern.high if most else pattern.low
    return times if each == Constant(1) else Binary("*", times, each)


def count_texts(form: Form) -> int:
    """Returns how many texts match, or more if some match in two ways, and at most `MANY`."""
    if form.letters or form.times:
        base = len(form.letters) or count_texts(form.items[0])
        low, high = form.times or (form.shortest, form.longest)
        if base == 1:
            return high - low + 1
        return MANY if high > 60 else min(MANY, sum(base**times for times in range(low, high + 1)))
    counts = [count_texts(item) for item in form.items]
    return min(MANY, sum(counts) if form.is_choice else math.prod(counts))


def all_texts(form: Form, most_letters: int = 200, extra_length: int = MANY) -> Iterator[str]:
    """Yields the matching texts, short ones early, with each run held to some letters and a little more length."""
    if form.letters:
        letters = plain_first(form.letters)[:most_letters]
        for length in range(form.shortest, min(form.longest, form.shortest + extra_length) + 1):
            yield from map("".join, itertools.product(letters, repeat=length))
    elif form.is_choice:
        for item in form.items:
            yield from all_texts(item, most_letters, extra_length)
    else:
        low, high = form.times or (1, 1)
        pools = [list(itertools.islice(all_texts(item, most_letters, extra_length), 100_001)) for item in form.items]
        for times in range(low, min(high, low + extra_length) + 1):
            yield from map("".join, itertools.product(*pools, repeat=times))


def plain_first(letters: str) -> str:
    """Returns the letters with those first that are easiest to read."""
    return "".join(sorted(letters, key=lambda letter: (not letter.islower(), not letter.isalnum(), letter == " ")))


def text(style: str, context: Context, form: Form, length: int) -> str:
    """Returns a matching text of that length, or as near to it as a quick choice gets."""
    drawn = _text(style, context, form, length)
    if not is_tidy(drawn) and form.letters.strip():
        return _LOOSE_BLANK.sub(lambda _: context.dice.pick(form.letters.strip()), drawn)
    return drawn


def is_tidy(drawn: str) -> bool:
    """Whether a text would outlast the tidying of a case file."""
    return " " not in drawn or not _LOOSE_BLANK.search(drawn)


def _text(style: str, context: Context, form: Form, length: int) -> str:
    dice = context.dice
    if form.letters:
        if length == 1 or len(form.letters) == 1:
            one = form.letters[0] if style == "first-letter" else form.letters[-1] if style == "last-letter" else None
            return (one or dice.pick(form.letters)) * length
        return TEXTS[style](context, form.letters, length) if length else ""
    if form.is_choice:
        fitting = [item for item in form.items if item.shortest <= length <= item.longest]
        items = [dice.pick(fitting or form.items)]
    elif form.times:
        (low, high), item = form.times, form.items[0]
        fewest = min(high, max(low, -(-length // max(1, item.longest))))
        items = [item] * dice.between(fewest, max(fewest, min(high, length // max(1, item.shortest))))
    else:
        items = list(form.items)
    spare = length - sum(item.shortest for item in items)
    room, pieces = sum(item.longest - item.shortest for item in items), []
    for left, item in zip(range(len(items), 0, -1), items, strict=True):
        room -= item.longest - item.shortest
        most = max(0, min(item.longest - item.shortest, spare))
        least = min(most, max(0, spare - room))
        extra = dice.between(least, max(least, min(most, 2 * spare // left + 1)))
        pieces.append(_text(style, context, item, item.shortest + extra))
        spare -= len(pieces[-1]) - item.shortest
    return "".join(pieces)


def _random(dice: Dice, letters: str, length: int) -> str:
    return "".join(dice.picks(letters + " " * (len(letters) // 4) if " " in letters else letters, length))


def _some(dice: Dice, letters: str, count: int) -> str:
    """Returns a few of the letters: most often the same few, so that separate texts have some in common."""
    chosen = plain_first(letters)[:count] if dice.chance(0.7) else "".join(dice.shuffled(letters)[:count])
    return chosen + " " if " " in letters and dice.chance(0.5) else chosen


def _few_letters(context: Context, letters: str, length: int) -> str:
    return _random(context.dice, _some(context.dice, letters, context.dice.between(2, 3)), length)


def _periodic(context: Context, letters: str, length: int) -> str:
    dice = context.dice
    period = _some(dice, letters, 2) if dice.chance(0.4) else _few_letters(context, letters, dice.between(2, 5))
    return (period * (length // len(period) + 1))[:length]


def _palindrome(context: Context, letters: str, length: int) -> str:
    half = TEXTS[context.dice.pick(("random", "few-letters"))](context, letters, (length + 1) // 2)
    return half + half[: length // 2][::-1]


def _changed(dice: Dice, original: str, letters: str) -> str:
    """Returns the text with another letter at its start, middle or end."""
    last = len(original) - 1
    place = dice.pick((0, last // 2, last, last, dice.between(0, last)))
    return original[:place] + dice.pick(letters.replace(original[place], "")) + original[place + 1 :]


def _runs(context: Context, letters: str, length: int) -> str:
    dice, pieces, total = context.dice, [], 0
    pool, longest = _some(dice, letters, 3), dice.pick((3, 12, length // 2 + 1))
    while total < length:
        pieces.append(dice.pick(pool) * dice.between(1, longest))
        total += len(pieces[-1])
    return "".join(pieces)[:length]


def _self_similar(context: Context, letters: str, length: int) -> str:
    """Returns a Fibonacci word, rich in borders, or a Thue-Morse word, which defeats hashes modulo 2**64."""
    word, other = list(_some(context.dice, letters, 2))[:2]
    fibonacci = context.dice.chance(0.5)
    while len(word) < length:
        word, other = word + other, word if fibonacci else other + word
    return word[:length]


def _balanced(context: Context, letters: str, length: int) -> str:
    """Returns matched brackets. Without brackets among the letters, the first two stand in."""
    dice = context.dice
    pairs = [pair for pair in ("()", "[]", "{}", "<>") if pair[0] in letters and pair[1] in letters] or [letters[:2]]
    opening, written = dice.pick((0.5, 0.5, 0.2, 1.0)), []
    waiting: list[str] = []
    for left in range(length, 0, -1):
        if not waiting or (len(waiting) + 1 < left and dice.chance(opening)):
            pair = dice.pick(pairs)
            written.append(pair[0])
            waiting.append(pair[1])
        else:
            written.append(waiting.pop())
    if dice.chance(0.3):
        one, other = dice.several(2, 0, length - 1)
        written[one], written[other] = written[other], written[one]
    return "".join(written)


def _class_ends(context: Context, letters: str, length: int) -> str:
    """Returns letters from the ends of their ranges, such as `a`, `z`, `A` and `9`, and their neighbours."""
    ends = "".join(letter for letter in letters if letter in "azAZ09@[`{/: ") + letters[0] + letters[-1]
    return "".join(context.dice.picks(ends, length))


def _one_class(context: Context, letters: str, length: int) -> str:
    classes = ["".join(filter(test, letters)) for test in (str.islower, str.isupper, str.isdigit, str.isalpha)]
    return _random(context.dice, context.dice.pick([found for found in classes if found] or [letters]), length)


def _with_words(context: Context, letters: str, length: int) -> str:
    """Returns a text made of the right solution's own strings and parts of them."""
    dice, allowed = context.dice, set(letters)
    words = [word for word in context.words if allowed.issuperset(word)]
    if not words:
        return _few_letters(context, letters, length)
    pieces = (word if dice.chance(0.5) else dice.pick(word + dice.pick(letters)) for word in dice.picks(words, length))
    return "".join(pieces)[:length]


def _related(context: Context, letters: str, length: int) -> str:
    """Returns part of an earlier text, perhaps reversed, shuffled or with one letter changed."""
    dice = context.dice
    source = dice.pick(dice.pick(context.earlier_texts[-6:])) if context.earlier_texts else ""
    if not source:
        return _few_letters(context, letters, length)
    spare = max(0, len(source) - length)
    start = dice.pick((0, spare, dice.between(0, spare))) if spare or dice.chance(0.7) else dice.between(0, len(source))
    part = (
        (source * (length // len(source) + 2))[start : start + length] if not spare else source[start : start + length]
    )
    if not set(letters).issuperset(part):
        part = "".join(letter if letter in letters else dice.pick(letters) for letter in part)
    way = dice.between(0, 7)
    return (
        _changed(dice, part, letters)
        if way < 2
        else part[::-1]
        if way == 2
        else "".join(dice.shuffled(part))
        if way == 3
        else part
    )


TEXTS: dict[str, Callable[[Context, str, int], str]] = {
    "random": lambda context, letters, length: _random(context.dice, letters, length),
    "first-letter": lambda context, letters, length: (letters.lstrip() or letters)[0] * length,
    "last-letter": lambda context, letters, length: letters[-1] * length,
    "one-letter": lambda context, letters, length: _some(context.dice, letters, 1)[0] * length,
    "few-letters": _few_letters,
    "periodic": _periodic,
    "palindrome": _palindrome,
    "near-palindrome": lambda context, letters, length: _changed(
        context.dice, _palindrome(context, letters, length), letters
    ),
    "odd-letter": lambda context, letters, length: _changed(context.dice, plain_first(letters)[0] * length, letters),
    "in-order": lambda context, letters, length: "".join(
        sorted(_random(context.dice, letters, length), reverse=context.dice.chance(0.4))
    ),
    "all-different": lambda context, letters, length: (
        "".join(context.dice.shuffled(letters)) * (length // len(letters) + 1)
    )[:length],
    "long-runs": _runs,
    "self-similar": _self_similar,
    "balanced": _balanced,
    "class-ends": _class_ends,
    "one-class": _one_class,
    "words": _with_words,
    "related": _related,
}
"""Each gets at least two letters and a length of at least one."""
