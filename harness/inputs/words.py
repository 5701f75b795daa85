"""Changes to an input's numbers and words that know nothing of its format. A validator must pass each result."""

import re
from collections.abc import Sequence
from random import Random

_WORD = re.compile(r"(\S+)")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,39})(?:\.(\d{1,18}))?", re.ASCII)


class Words:
    """An input cut into words. A decimal number counts in units of its last place."""

    def __init__(self, text: str) -> None:
        self._parts = _WORD.split(text)
        self.numbers: dict[int, int] = {}
        """By place."""
        self.texts: dict[int, str] = {}
        """The other words. One of many digits is both."""
        for place in range(1, len(self._parts), 2):
            if is_number := _NUMBER.fullmatch(word := self._parts[place]):
                self.numbers[place] = int(word.replace(".", ""))
            if not is_number or len(word) > 10:
                self.texts[place] = word

    def with_changes(self, changes: dict[int, int] | dict[int, int | str]) -> str:
        """Returns the input with other numbers or words at these places."""
        parts = list(self._parts)
        for place, value in changes.items():
            parts[place] = value if isinstance(value, str) else _spelt(value, len(parts[place].partition(".")[2]))
        return "".join(parts)

    def changed(self, random: Random, constants: Sequence[int]) -> str | None:
        """Returns the input with one number or word changed, or None if it has neither."""
        if self.texts and (not self.numbers or random.random() < 0.7):
            return self._with_other_text(random)
        if not self.numbers:
            return None
        place, other = random.choice(list(self.numbers)), random.choice(list(self.numbers.values()))
        value, constant = self.numbers[place], random.choice([*constants, 2, 10]) or 1
        unit = constant * random.choice((1, 1, 2, 4, 10))
        options = (
            value + random.choice((-1, 1)),
            value + random.randint(-9, 9),
            random.randint(0, 12),
            other + random.choice((-1, 0, 0, 1)),
            constant + random.choice((-1, 0, 0, 1)),
            (value // unit + random.randint(0, 1)) * unit,
            random.choice((value * 2, value // 2, -value)),
        )
        return self.with_changes({place: random.choice(options)})

    def _with_other_text(self, random: Random) -> str:
        """Builds a word from pieces of the input's own words, so that they match each other in part."""
        place, donor = random.choice(list(self.texts)), random.choice(list(self.texts.values()))
        word = self.texts[place]
        at, cut = random.randint(0, len(word)), random.randint(0, len(donor))
        piece = random.choice((donor, donor[:cut], donor[cut:], donor + donor[cut:], donor[:cut] + donor, donor[:1]))
        options = (
            word[:at] + piece + word[at:],
            (word[:at] + piece + word[at + len(piece) :])[: len(word)],
            word + piece,
            piece,
            word[:at] + word[at + random.randint(1, 3) :],
            word[:at] + word[max(0, at - 1) :],
        )
        new = random.choice(options) or word
        changes: dict[int, int | str] = {place: new}
        # An earlier number that equals the old length is likely to be its count.
        if counts := [at for at, value in self.numbers.items() if at < place and value == len(word)]:
            changes[random.choice(counts)] = len(new)
        return self.with_changes(changes)


def _spelt(units: int, places: int) -> str:
    whole, fraction = divmod(abs(units), 10**places)
    return "-" * (units < 0) + (f"{whole}.{fraction:0{places}}" if places else str(whole))
