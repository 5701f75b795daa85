"""Moving an input's numbers until the two sides of one comparison in a program meet."""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from harness.inputs.words import Words

_ROUNDS = 8
_PROBED_NUMBERS = 12
_PAIR_REACH = 200
_EXACT_TRIES = 40
_BISECTIONS = 40


def close_gap(
    text: str, gap_of: Callable[[str], float | None], is_legal: Callable[[str], bool], random: Random
) -> bool:
    """Tries legal inputs near `text` until `gap_of` gives 0, and returns whether it did.

    `gap_of` runs the program, and gives None if the comparison was not reached. Each round learns how some numbers
    move the gap, and then moves one or two of them by what that predicts.
    """
    gap, stalled = gap_of(text), 0
    for _ in range(_ROUNDS):
        if not gap or stalled == 2:
            break
        mover = _Mover(text, gap, gap_of, is_legal)
        mover.try_moves(random)
        stalled = stalled + 1 if mover.best_text == text else 0
        text, gap = mover.best_text, mover.best_gap
        if stalled and mover.has_seen_all:
            break
    return gap == 0


class _Mover:
    """One round: the moves from one input, and the best input that they reach."""

    def __init__(
        self, text: str, gap: float, gap_of: Callable[[str], float | None], is_legal: Callable[[str], bool]
    ) -> None:
        self._words, self._gap, self._gap_of, self._is_legal = Words(text), gap, gap_of, is_legal
        self.best_text, self.best_gap = text, gap
        self.has_seen_all = len(self._words.numbers) <= _PROBED_NUMBERS

    def try_moves(self, random: Random) -> None:
        slopes: dict[int, float] = {}
        places = list(self._words.numbers)
        for place in random.sample(places, min(len(places), _PROBED_NUMBERS)):
            if slope := self._slope(place):
                slopes[place] = slope
                if self._gap % slope == 0 and self._is_legal(self._moved({place: round(-self._gap / slope)})):
                    self._try({place: round(-self._gap / slope)})
            if not self.best_gap:
                return
        steps = {place: self._legal_part({}, place, -self._gap / slope) for place, slope in slopes.items()}
        if any(abs(self._gap + step * slopes[place]) <= abs(slopes[place]) for place, step in steps.items()):
            pairs = islice(_exact_pairs(self._gap, slopes), _EXACT_TRIES)
            for moves in islice((moves for moves in pairs if self._is_legal(self._moved(moves))), 3):
                if self._try(moves) == 0:
                    return
        if steps and self.best_gap:
            self._try_all_together(slopes)
            place = min(steps, key=lambda place: abs(self._gap + steps[place] * slopes[place]))
            self._bisect(place, steps[place])

    def _moved(self, moves: dict[int, int]) -> str:
        return self._words.with_changes({place: self._words.numbers[place] + step for place, step in moves.items()})

    def _try(self, moves: dict[int, int]) -> float | None:
        gap = self._gap_of(text := self._moved(moves))
        if gap is not None and abs(gap) < abs(self.best_gap):
            self.best_text, self.best_gap = text, gap
        return gap

    def _slope(self, place: int) -> float:
        """Returns the change in the gap for each unit. A long step shows one that a division rounds away."""
        for size in (1, abs(self._words.numbers[place]) // 4 + 7):
            step = next((step for step in (size, -size) if self._is_legal(self._moved({place: step}))), 0)
            if not step or (gap := self._try({place: step})) is None:
                break
            if gap != self._gap:
                return (gap - self._gap) / step
        return 0

    def _legal_part(self, moves: dict[int, int], place: int, wanted: float) -> int:
        """Returns as much of a step as keeps the input legal, after the other moves."""
        legal, illegal = 0, round(max(-1e40, min(wanted, 1e40)))
        if self._is_legal(self._moved({**moves, place: illegal})):
            return illegal
        for _ in range(_BISECTIONS):
            if (middle := (legal + illegal) // 2) in (legal, illegal):
                break
            legal, illegal = (
                (middle, illegal) if self._is_legal(self._moved({**moves, place: middle})) else (legal, middle)
            )
        return legal

    def _try_all_together(self, slopes: dict[int, float]) -> None:
        """For a gap that is wider than any one number's range."""
        moves: dict[int, int] = {}
        left = self._gap
        for place in sorted(slopes, key=lambda place: -abs(slopes[place])):
            moves[place] = self._legal_part(moves, place, -left / slopes[place])
            left += moves[place] * slopes[place]
        self._try(moves)

    def _bisect(self, place: int, step: int) -> None:
        """Makes the step. If the gap changes its sign, as it may where it is not linear, looks between the two ends."""
        near, far = 0, step
        if not (gap := self._try({place: step})) or gap * self._gap > 0:
            return
        for _ in range(_BISECTIONS if abs(gap) > abs(self._gap) / 100 else 0):
            if (middle := (near + far) // 2) in (near, far) or not (gap := self._try({place: middle})):
                return
            near, far = (middle, far) if gap * self._gap > 0 else (near, middle)


def _exact_pairs(gap: float, slopes: dict[int, float]) -> Iterator[dict[int, int]]:
    """Yields steps for two numbers that would close the gap exactly, the shortest first step first."""
    whole = {place: int(slope) for place, slope in slopes.items() if slope == int(slope)}
    pairs = [
        (a, b)
        for a in whole
        for b in whole
        if abs(whole[a]) > abs(whole[b]) and gap % math.gcd(whole[a], whole[b]) == 0
    ]
    for size in range(1, _PAIR_REACH):
        for first, second in pairs:
            for step in (size, -size):
                if (left := gap + step * whole[first]) % whole[second] == 0:
                    yield {first: step, second: round(-left / whole[second])}
