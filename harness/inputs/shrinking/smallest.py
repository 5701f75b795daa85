"""The smallest failing input so far, and the rules for trying another in its place."""

import string
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import Any

from harness.inputs.description import Description, InputError, Pass, Undefined, ranges, reader, write
from harness.inputs.shrinking.columns import with_columns
from harness.inputs.shrinking.fitting import fitted

_PLAINEST_FIRST = string.ascii_lowercase + string.digits + string.ascii_uppercase + "."
_RANKS = {ord(letter): rank for rank, letter in enumerate(dict.fromkeys(_PLAINEST_FIRST + string.punctuation + " "))}
_SMALL = 600
"""Characters. In a larger input, only a step that takes off a fiftieth counts as a gain."""
_VALUE_WORK = 6_000_000
"""The characters that a large input's candidates may take in all when only their values differ. Those help little."""


def plainness(text: str) -> tuple[int, str]:
    """Returns a sort key that puts short texts first, and `a` before `0`, `A` and punctuation."""
    return len(text), text.translate(_RANKS)


class Effort(IntEnum):
    """How hard a round tries. Cheap rounds come first, so that costly ones meet a small input."""

    QUICK = 1
    STEADY = 2
    THOROUGH = 3


class Smallest:
    """Holds the best input. Inputs are ordered by their number of words, then by `plainness`, so shrinking ends."""

    def __init__(
        self, description: Description, text: str, fails: Callable[[str], bool], watch: Callable[[], None]
    ) -> None:
        self.description, self.text, self.ranges = description, text, ranges(description)
        self.values = reader(description)(text)
        self.effort, self.has_gained = Effort.QUICK, False
        self._fails, self._watch, self._read = fails, watch, reader(description)
        self._written = write(description, self.values)
        self._words = _words(self._written)
        self._tried = {hash(self._written)}  # Not the texts, which may be megabytes each.
        self._misses: Counter[str] = Counter()
        self._value_offers = 0
        self._topic, self._is_tidy = "", _is_tidy(text)

    @property
    def is_small(self) -> bool:
        return len(self.text) <= _SMALL

    def start_round(self, effort: Effort) -> None:
        self.effort, self.has_gained = effort, False
        self._misses.clear()

    def turn_to(self, topic: str) -> bool:
        """Names the kind of edit that follows, and returns whether this round still has patience for it."""
        self._topic = topic
        return self.is_patient

    @property
    def is_patient(self) -> bool:
        """Whether the current kind of edit has gained recently enough. The larger the input, the fewer tries."""
        if self.effort is Effort.QUICK:
            patience = 8
        else:
            most = 40 if self.effort is Effort.STEADY else 3000 if self.is_small else 200
            patience = max(8 if self._topic.startswith("values") else 32, min(most, 600_000 // (len(self.text) + 1)))
        return self._misses[self._topic] < patience

    def offer(self, values: Pass, cost: int = 1) -> bool:
        """Returns whether these values, mended if need be, are legal, smaller and fail. If so, they are the best."""
        self._watch()
        self._misses[self._topic] += cost
        if self._topic.startswith("values") and not self.is_small:
            if self._value_offers > max(30, _VALUE_WORK // len(self.text)):
                return False
            self._value_offers += 1
        text = write(self.description, values)
        if hash(text) in self._tried:
            return False
        self._tried.add(hash(text))
        if (legal := self._legal(text)) is None:
            try:
                text = write(self.description, fitted(self.description.body, values, {}))
            except Undefined:
                return False
            if hash(text) in self._tried:
                return False
            self._tried.add(hash(text))
            legal = self._legal(text)
        if legal is None or not self._is_smaller(text) or not self._fails(text):
            return False
        if self.is_small or len(text) <= 0.98 * len(self._written):
            self.has_gained, self._misses[self._topic] = True, 0
        self.values, self.text, self._written, self._words = legal, text, text, _words(text)
        return True

    def offer_columns(self, changed: Mapping[str, Sequence[Any]]) -> bool:
        return self.offer(with_columns(self.values, changed))

    def _legal(self, text: str) -> Pass | None:
        if self._is_tidy and not _is_tidy(text):
            return None  # Saved as a case, it would become another input.
        try:
            return self._read(text)
        except InputError:
            return None

    def _is_smaller(self, text: str) -> bool:
        new, old = (_words(text), len(text)), (self._words, len(self._written))
        return new < old or (new == old and plainness(text) < plainness(self._written))


def _is_tidy(text: str) -> bool:
    return not text.startswith(" ") and not any(blanks in text for blanks in ("  ", " \n", "\n "))


def _words(text: str) -> int:
    return text.count(" ") + text.count("\n")
