"""A guess at how an input's lines are arranged, and the test of such a guess against a sample."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

Slot = tuple[int, int]
"""A single field: the number of its step, and its place on the line."""
Scope = Mapping[Slot, int]
MOST_SINGLES = 8
"""A line with more fields than this is an array, and holds no counts."""


class Sample:
    """One input's lines, with single blanks between words."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.widths = [line.count(" ") + 1 if line else 0 for line in lines]


class Count(NamedTuple):
    """A number of lines or fields: the product of some fields, times `factor`, plus `offset`."""

    slots: tuple[Slot, ...] = ()
    offset: int = 0
    factor: int = 1

    def of(self, scope: Scope) -> int:
        """Returns the count, or a negative number if a field is no count here."""
        product = self.factor if self.slots else 0
        for slot in self.slots:
            if slot not in scope:
                return -1
            product *= scope[slot]
        return product + self.offset


class Until(NamedTuple):
    """Lines up to this closing one, or with None up to the end."""

    closing: str | None = None


class Step(NamedTuple):
    """A line, or a repeated line. It has `singles` fields and then perhaps an array, unless `form` says otherwise."""

    singles: int = 0
    array: Count | None = None
    form: str = "fields"
    """Or `text` for any words; `tagged` where the first word says how many follow; `triangle` for 1, 2, 3... fields."""
    times: Count | Until | None = None


class Layout(NamedTuple):
    """Steps, of which those from `loop_start` on are repeated together if there is a `loop`."""

    steps: tuple[Step, ...]
    loop: Count | Until | None = None
    loop_start: int = 0


class Span(NamedTuple):
    """The lines that one step takes in one pass, and the counts known once it has."""

    sample: Sample
    start: int
    stop: int
    scope: Scope

    def lines(self, most: int | None = None) -> list[str]:
        return self.sample.lines[self.start : self.stop if most is None else min(self.stop, self.start + most)]


class Cursor(NamedTuple):
    sample: Sample
    line: int
    scope: Scope


def is_count(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 19 and (word[0] != "0" or word == "0")


def counts_on(line: str, number: int, singles: int) -> dict[Slot, int]:
    words = line.split(" ", singles)[:singles] if singles <= MOST_SINGLES else []
    return {(number, place): int(word) for place, word in enumerate(words) if is_count(word)}


def advance(step: Step, number: int, at: Cursor) -> tuple[Span, Cursor] | None:
    """Returns what step `number` takes from here and where that leaves off, or None if it does not fit."""
    sample, start, scope = at
    size, closed = len(sample.lines), 0
    if step.times is None:
        stop = start + 1
    elif isinstance(step.times, Count):
        stop = start + step.times.of(scope)
    elif step.times.closing is None:
        stop = size
    else:
        try:
            stop, closed = sample.lines.index(step.times.closing, start), 1
        except ValueError:
            return None
    is_own = bool(step.array and any(slot[0] == number for slot in step.array.slots))
    width = step.singles + (step.array.of(scope) if step.array and not is_own else 0)
    if step.times is None and step.form == "fields" and width == 0 and sample.widths[start : start + 1] != [0]:
        # A tidied file has lost its empty lines.
        return (Span(sample, start, start, scope), at) if step.array or start == size else None
    if not start <= stop <= size or width < step.singles or not _fits(step, number, sample, start, stop, width, is_own):
        return None
    if step.times is None and step.singles:
        scope = {**scope, **counts_on(sample.lines[start], number, step.singles)}
    return Span(sample, start, stop, scope), Cursor(sample, stop + closed, scope)


def _fits(step: Step, number: int, sample: Sample, start: int, stop: int, width: int, is_own: bool) -> bool:
    if step.form == "text" or start == stop:
        return True
    if step.form == "triangle":
        return all(sample.widths[row] == row - start + 1 for row in range(start, stop))
    if step.form == "tagged":
        first = ((sample.lines[row].partition(" ")[0], sample.widths[row]) for row in range(start, stop))
        return are_tags(islice(first, 200))
    if is_own and step.array:
        return all(
            0 <= step.array.of(counts_on(sample.lines[row], number, step.singles)) == sample.widths[row] - step.singles
            for row in range(start, stop)
        )
    return sample.widths[start] == width and sample.widths[start:stop].count(width) == stop - start


def are_tags(lines: Iterable[tuple[str, int]]) -> bool:
    """Returns whether lines, given as first word and width, have few first words, each with one short width."""
    kinds = set(lines)
    return len(kinds) == len(dict(kinds)) <= 10 and all(0 < width <= MOST_SINGLES for _, width in kinds)


class Reading(NamedTuple):
    """What a layout makes of some samples."""

    spans: list[list[Span]]
    """For each step."""
    passes: list[int]
    """For each sample, the passes through the loop."""


def lay_out(layout: Layout, samples: Iterable[Sample], most_passes: int | None = None) -> Reading | Sample:
    """Returns the reading, or the first sample that does not fit. Passes after `most_passes` are taken on trust."""
    reading = Reading([[] for _ in layout.steps], [])
    for sample in samples:
        if not _lay_out(layout, sample, reading, most_passes):
            return sample
    return reading


def _lay_out(layout: Layout, sample: Sample, reading: Reading, most_passes: int | None) -> bool:
    def run(numbers: range, at: Cursor) -> Cursor | None:
        for number in numbers:
            if not (taken := advance(layout.steps[number], number, at)):
                return None
            reading.spans[number].append(taken[0])
            at = taken[1]
        return at

    loop, end, passes = layout.loop, len(sample.lines), 0
    if not (at := run(range(len(layout.steps) if loop is None else layout.loop_start), Cursor(sample, 0, {}))):
        return False
    if loop is None:
        return at.line == end
    if isinstance(loop, Until) and loop.closing is not None:
        if at.line >= end or sample.lines[-1] != loop.closing:
            return False
        end -= 1
    while at.line < end and passes != most_passes:
        if isinstance(loop, Until) and sample.lines[at.line] == loop.closing:
            return False
        after = run(range(layout.loop_start, len(layout.steps)), at)
        if not after or not at.line < after.line <= end:
            return False
        at, passes = Cursor(sample, after.line, at.scope), passes + 1
    reading.passes.append(passes)
    return isinstance(loop, Until) or (passes == loop.of(at.scope) if at.line == end else passes < loop.of(at.scope))


def slots_counting(layout: Layout) -> Iterator[Slot]:
    """Yields the fields that count lines or other fields."""
    for count in (layout.loop, *(part for step in layout.steps for part in (step.times, step.array))):
        if isinstance(count, Count):
            yield from count.slots
