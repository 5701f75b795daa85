"""The steps that shorten texts and make their letters plainer."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from harness.inputs.description.expressions import Constant, Expression
from harness.inputs.description.syntax import Chain, Either, Letters, Pattern, Texts, Times
from harness.inputs.shrinking.columns import column
from harness.inputs.shrinking.smallest import Effort, Smallest, plainness
from harness.inputs.shrinking.thinning import thin


def cut_texts(smallest: Smallest) -> None:
    """Removes letters: from all texts at the same places, from equal texts together, and from each alone."""
    patterns = {name: found for name, found in _patterns(smallest).items() if not all(map(_has_one_length, found))}
    names = list(patterns)
    for name, found in patterns.items():
        smallest.turn_to(f"values replaced {name}")
        for shortest in map(_shortest, found):
            _rewrite(smallest, [name], lambda _, shortest=shortest: shortest)  # type: ignore[misc]
    if len(texts := _texts(smallest, names)) > 1 and smallest.turn_to("letters of all"):
        thin(
            smallest,
            max(map(len, texts)),
            lambda kept: _rewrite(smallest, names, lambda text: "".join(text[i] for i in kept if i < len(text))),
        )
    for text, times in Counter(_texts(smallest, names)).items():
        if times > 1 and smallest.turn_to("letters of equal texts"):
            _cut_equal(smallest, names, text)
    for name in names:
        for place in range(len(column(smallest.values, name))):
            if not smallest.turn_to(f"letters {name}"):
                break
            _cut_one(smallest, name, place)


def simplify_letters(smallest: Smallest) -> None:
    """Replaces letters by plainer ones: each letter everywhere, then in ever shorter runs, then one by one."""
    patterns = _patterns(smallest)
    alphabets = {name: [part for one in found for part in _alphabets(one)] for name, found in patterns.items()}
    names = list(patterns)
    for name in names:
        for letter in sorted({alphabet[0] for alphabet in alphabets[name]}, key=plainness)[:4]:
            if smallest.turn_to(f"values in runs {name} {letter}"):
                _fill(smallest, name, letter)
    if smallest.effort is Effort.QUICK:
        return
    choices = sorted({c for found in alphabets.values() for one in found for c in _first_few(one)}, key=plainness)
    for old in sorted(set("".join(_texts(smallest, names))), key=plainness):
        for new in choices:
            if plainness(new) >= plainness(old) or not smallest.turn_to("values of letters"):
                break
            swap = str.maketrans(old + new, new + old)
            if _rewrite(smallest, names, lambda text: text.replace(old, new)):  # noqa: B023
                break
            if _rewrite(smallest, names, lambda text: text.translate(swap)):  # noqa: B023
                break
    for name in names if smallest.effort is Effort.THOROUGH and smallest.is_small else ():
        smallest.turn_to(f"values one by one {name}")
        for place in range(len(column(smallest.values, name))):
            _respell(smallest, name, place, [word for one in patterns[name] for word in _words(one)], choices)


def _patterns(smallest: Smallest) -> dict[str, list[Pattern]]:
    found: dict[str, list[Pattern]] = {}
    for item in smallest.description.fields:
        if isinstance(item.kind, Texts):
            found.setdefault(item.name, []).append(item.kind.pattern)
    return found


def _has_one_length(pattern: Pattern) -> bool:
    """Such a text, like a row of a grid, loses letters only as its count goes down."""
    return isinstance(pattern, Times) and isinstance(pattern.item, Letters) and pattern.low == pattern.high


def _alphabets(pattern: Pattern) -> Iterator[list[str]]:
    if isinstance(pattern, Letters):
        yield sorted(pattern.letters, key=plainness)
    elif isinstance(pattern, Times):
        yield from _alphabets(pattern.item)
    else:
        for part in pattern.items if isinstance(pattern, Chain) else pattern.options:
            yield from _alphabets(part)


def _first_few(alphabet: list[str]) -> list[str]:
    return alphabet if len(alphabet) <= 8 else [*alphabet[:3], *(c for c in "0A." if c in alphabet)]


def _constant(count: Expression) -> int:
    return int(count.value) if isinstance(count, Constant) else 1


def _shortest(pattern: Pattern) -> str:
    """Returns the plainest match, taking 1 for a count that varies."""
    if isinstance(pattern, Letters):
        return min(pattern.letters, key=plainness)
    if isinstance(pattern, Times):
        return _shortest(pattern.item) * _constant(pattern.low)
    if isinstance(pattern, Chain):
        return "".join(map(_shortest, pattern.items))
    return min(map(_shortest, pattern.options), key=plainness)


def _words(pattern: Pattern) -> list[str]:
    return sorted(map(_shortest, pattern.options if isinstance(pattern, Either) else [pattern]), key=plainness)


def _texts(smallest: Smallest, names: Sequence[str]) -> list[str]:
    return [cell for name in names for cell in column(smallest.values, name) if isinstance(cell, str)]


def _rewrite(smallest: Smallest, names: Sequence[str], change: Callable[[str], str]) -> bool:
    return smallest.offer_columns(
        {name: [change(c) if isinstance(c, str) else c for c in column(smallest.values, name)] for name in names}
    )


def _text_at(smallest: Smallest, name: str, place: int) -> str:
    cells = column(smallest.values, name)
    return cell if place < len(cells) and isinstance(cell := cells[place], str) else ""


def _put(smallest: Smallest, name: str, place: int, text: str) -> bool:
    cells = column(smallest.values, name)
    if place >= len(cells) or not isinstance(cells[place], str):
        return False
    return smallest.offer_columns({name: [*cells[:place], text, *cells[place + 1 :]]})


def _cut(smallest: Smallest, text: str, replace: Callable[[str, str], bool], least: int) -> None:
    def keep(kept: Sequence[int]) -> bool:
        nonlocal text
        shorter = "".join(map(text.__getitem__, kept))
        if worked := replace(text, shorter):
            text = shorter
        return worked

    thin(smallest, len(text), keep, least)


def _cut_equal(smallest: Smallest, names: Sequence[str], text: str) -> None:
    _cut(smallest, text, lambda old, new: _rewrite(smallest, names, lambda one: new if one == old else one), 1)


def _cut_one(smallest: Smallest, name: str, place: int) -> None:
    least = int(max(0, smallest.ranges[name][0]))
    _cut(smallest, _text_at(smallest, name, place), lambda _, new: _put(smallest, name, place, new), least)


def _fill(smallest: Smallest, name: str, letter: str) -> None:
    """Sets runs of a field's letters to this one. A run may span several texts, such as the rows of a grid."""
    texts = _texts(smallest, [name])
    letters, ends = "".join(texts), [0, *accumulate(map(len, texts))]
    others = {other for other in set(letters) if plainness(other) > plainness(letter)}
    places = [place for place, other in enumerate(letters) if other in others]
    blank = letters.translate(dict.fromkeys(map(ord, others), letter))

    def keep(kept: Sequence[int]) -> bool:
        nonlocal places
        left, new = [places[index] for index in kept], list(blank)
        for place in left:
            new[place] = letters[place]
        pieces = ("".join(new[start:stop]) for start, stop in pairwise(ends))
        if worked := _rewrite(smallest, [name], lambda text: next(pieces, text)):
            places = left
        return worked

    if places:
        thin(smallest, len(places), keep)


def _respell(smallest: Smallest, name: str, place: int, words: Sequence[str], letters: Sequence[str]) -> None:
    text = _text_at(smallest, name, place)
    any(plainness(word) < plainness(text) and _put(smallest, name, place, word) for word in words)
    for at in range(len(text)):
        text = _text_at(smallest, name, place)
        plainer = (letter for letter in letters if plainness(letter) < plainness(text[at : at + 1]))
        any(smallest.is_patient and _put(smallest, name, place, text[:at] + c + text[at + 1 :]) for c in plainer)
