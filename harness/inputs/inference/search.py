"""Searches for the layouts that fit some samples, and ranks them by how little they leave to coincidence.

A layout's cost is in rough bits. Each step and each unexplained constant adds to it, and a field that turns out to
count or bound something takes from it.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from harness.inputs.description.functions import tree
from harness.inputs.inference.layout import (
    MOST_SINGLES,
    Count,
    Cursor,
    Layout,
    Reading,
    Sample,
    Slot,
    Span,
    Step,
    Until,
    advance,
    are_tags,
    is_count,
    lay_out,
    slots_counting,
)

MOST_STEPS = 14
_BEAM, _SLACK, _MOST_ROWS, _MOST_PASSES = 16, 7, 60, 40
_STEP, _UNTIL, _EXPLAINED, _MIXED = 4.0, 4.5, 4.0, 7.0
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_CLOSING = re.compile(r"(0|-1|-9+|0\.0+)( (0|-1))*|[#.*$]|(?i:end|stop|quit|exit|done|eof)")


class _Prefix(NamedTuple):
    steps: tuple[Step, ...]
    cursors: list[Cursor]
    cost: float
    explained: frozenset[Slot]


def ranked_layouts(samples: Sequence[Sample]) -> list[tuple[float, Layout]]:
    """Returns layouts that fit the samples, each with its cost, the most likely first."""
    return _Search(samples).run()


class _Search:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self._samples = samples
        self._found: dict[Layout, float] = {}
        self._best = math.inf
        last = {sample.lines[-1] if sample.lines else "" for sample in samples}
        closing = last.pop()
        likely = _CLOSING.fullmatch(closing) or (len(samples) > 4 and 0 < len(closing) < 12)
        self._untils = [Until(), Until(closing)] if likely and not last else [Until()]

    def run(self) -> list[tuple[float, Layout]]:
        start = _Prefix((), [Cursor(sample, 0, {}) for sample in self._samples], 0, frozenset())
        first = sorted(self._longer(start, in_loop=False), key=lambda prefix: prefix.cost)
        lines = [prefix for prefix in first if prefix.steps[0].times is None][:2]
        second = sorted((p for one in lines[:1] for p in self._longer(one, False)), key=lambda prefix: prefix.cost)
        self._grow(start, [])
        for head in [*lines, start, *second[:2]]:
            loops: list[Count | Until] = [Count((slot,)) for slot in _slots(head.cursors)]
            cursors = [at for at in head.cursors if self._has_more(at)]
            if cursors:
                self._grow(head._replace(cursors=cursors), loops + list(self._untils))
        return sorted(((cost, layout) for layout, cost in self._found.items()), key=lambda pair: pair[0])

    def _has_more(self, at: Cursor) -> bool:
        return at.line < len(at.sample.lines) and at.sample.lines[at.line : at.line + 2] != [self._untils[-1].closing]

    def _grow(self, head: _Prefix, loops: list[Count | Until]) -> None:
        """Tries each way to go on from `head`: as the rest of the file, or as the body of one of the loops."""
        beam = [head]
        while beam and len(beam[0].steps) < MOST_STEPS:
            longer = [one for prefix in beam for one in self._longer(prefix, bool(loops))]
            beam = []
            for prefix in sorted(longer, key=lambda one: one.cost):
                if prefix.cost > self._best + _SLACK:
                    break
                is_whole = all(at.line == len(at.sample.lines) for at in prefix.cursors)
                if not loops and is_whole:
                    self._keep(Layout(prefix.steps), prefix.cost)
                elif len(beam) < _BEAM:
                    body = prefix.steps[len(head.steps) :]
                    for loop in loops if len(body) > 1 or body[0].times else ():
                        self._try_loop(Layout(prefix.steps, loop, len(head.steps)))
                    beam += [] if is_whole else [prefix]

    def _keep(self, layout: Layout, cost: float) -> None:
        self._found[layout], self._best = cost, min(self._best, cost)

    def _try_loop(self, layout: Layout) -> None:
        if not isinstance(reading := lay_out(layout, self._samples, _MOST_PASSES), Reading):
            return
        explained: set[Slot] = set()
        cost = self._count_cost(layout.loop, explained) + 1.5 + 2 * (layout.loop_start > 1)
        cost += 1.5 * (max(reading.passes) < 2)
        # The number of tests seldom counts anything else.
        cost += 6 * sum(slot in explained for slot in slots_counting(layout._replace(loop=None)))
        for number, (step, spans) in enumerate(zip(layout.steps, reading.spans, strict=True)):
            cost += self._cost(step, number, spans, explained)
        self._keep(layout, cost)

    def _longer(self, prefix: _Prefix, in_loop: bool) -> Iterator[_Prefix]:
        number = len(prefix.steps)
        for step in self._steps(prefix.cursors, number, in_loop):
            spans, cursors = [], []
            for at in prefix.cursors:
                if not (taken := advance(step, number, at)):
                    break
                spans.append(taken[0])
                cursors.append(taken[1])
            else:
                explained = set(prefix.explained)
                cost = prefix.cost + self._cost(step, number, spans, explained)
                if cost < math.inf:
                    yield _Prefix((*prefix.steps, step), cursors, cost, frozenset(explained))

    def _steps(self, cursors: list[Cursor], number: int, in_loop: bool) -> Iterator[Step]:
        slots = _slots(cursors)
        counts = [Count((slot,), offset) for offset in (0, -1, 1) for slot in slots]
        counts += [Count((slot,), factor=2) for slot in slots] + [Count(pair) for pair in combinations(slots[-3:], 2)]
        repeats: list[Count | Until | None] = [None, *counts, *self._untils[in_loop:]]
        sample, line, _ = cursors[0]
        ahead = sample.widths[line : line + 31]
        run = next((n for n, width in enumerate(ahead) if width != ahead[0]), len(ahead))
        same = next((n for n in range(1, run) if len(sample.lines[line + n]) != len(sample.lines[line])), run)
        lengths = {run, same, len(sample.lines[line]) if run > 1 else 0, len(sample.lines) - line}
        repeats += [Count(offset=length) for length in sorted(lengths) if 1 < length <= 30]
        for times in repeats:
            starts = [at for at in cursors if at.line < len(at.sample.lines) and self._takes_lines(times, at)]
            if not starts:
                continue
            sample, line, scope = max(starts, key=lambda at: at.sample.widths[at.line])
            width = sample.widths[line]
            yield Step(width, times=times)
            yield from (Step(0, count, times=times) for count in counts if count.of(scope) == width)
            for singles in range(1, min(width, 3) + 1):
                for place in range(singles):
                    yield Step(singles, Count(((number, place),)), times=times)
                yield Step(singles, Count(((number, singles - 1),), factor=2), times=times)
            yield Step(form="text", times=times)
            if times is not None:
                yield Step(form="tagged", times=times)
            if isinstance(times, Count) and width == 1:
                yield Step(form="triangle", times=times)

    @staticmethod
    def _takes_lines(times: Count | Until | None, at: Cursor) -> bool:
        if isinstance(times, Until):
            return at.sample.lines[at.line] != times.closing
        return times is None or 0 < times.of(at.scope) <= len(at.sample.lines) - at.line

    def _count_cost(self, count: Count | Until | None, explained: set[Slot]) -> float:
        if count is None:
            return 0
        if isinstance(count, Until):
            return _UNTIL if count.closing is None else 2.5
        if not count.slots:
            return 3.5 + 0.15 * count.offset / len(self._samples) ** 2
        is_new = not explained.issuperset(count.slots)
        explained.update(count.slots)
        oddness = {0: 0, -1: 1.5, 1: 4}[count.offset] + 4 * (count.factor > 1) + 2 * (len(count.slots) > 1)
        return 1 + oddness - _EXPLAINED * is_new + 0.01 * count.slots[0][1]

    def _cost(self, step: Step, number: int, spans: list[Span], explained: set[Slot]) -> float:
        share = max(4, _MOST_ROWS // max(1, len(spans)))
        spans = [span for span in spans if span.stop > span.start][:_MOST_ROWS]
        rows = [(line.split(" ", 12)[:12], span) for span in spans for line in span.lines(share) if line]
        if not spans or (not rows and (step.times or step.form != "fields" or step.array)):
            return math.inf
        is_chance = _is_width_by_chance(step, explained) and max(len(row) for row, _ in rows) <= 4
        cost = _STEP + self._count_cost(step.times, explained) + self._count_cost(step.array, explained) + 2 * is_chance
        # A 1 or a 2 on a later line fits as a count all too easily.
        counted = [slot for count in (step.times, step.array) if isinstance(count, Count) for slot in count.slots]
        is_matrix = len(set(counted)) == 2 and len({line for line, _ in counted}) == 1
        cost += (
            2.5
            * (not is_matrix)
            * sum(0 < slot[0] < number and len(spans) == 1 and spans[0].scope[slot] < 3 for slot in counted)
        )
        longest = max(span.stop - span.start for span in spans)
        cost += 2.5 * (step.times is not None and longest < 2)
        if not step.times and all(
            len(set(s.sample.widths[s.start - 1 : s.start + 2])) == 1 and s.start > 1 for s in spans
        ):
            cost += 2.5  # Nothing sets this line apart from those around it.
        words = [word for row, _ in rows for word in row]
        numeric = sum(bool(_NUMBER.fullmatch(word)) for word in words) / max(1, len(words))
        widths = {len(row) for row, _ in rows}
        if step.form == "text" and not step.times and max(widths) > 1 and not numeric and not "".join(words).isalnum():
            return cost + 0.3  # Punctuation makes it a sentence.
        if step.form == "text":
            return cost + (1.2 if max(widths) > 2 and numeric < 0.3 else 9 + 4 * math.log2(len(rows)))
        if step.form == "tagged":
            fits = len(widths) > 1 and are_tags((row[0], len(row)) for row, _ in rows)
            tags = {row[0] for row, _ in rows}
            odd = sum(
                bool(_NUMBER.fullmatch(tag)) and not (is_count(tag) and int(tag) <= len(tags) + 1) for tag in tags
            )
            odd += any(len(row) == 1 and is_count(row[0]) for row, _ in rows)  # Such a line is more likely a count.
            # A first line that is wider than all the rest is more likely an array.
            odd += len(rows[0][0]) > max(3, *(len(row) for row, _ in rows[1:]), 0)
            # The number of queries seldom comes before other counts on its line.
            counts = step.times.slots if isinstance(step.times, Count) else ()
            cost += 3 * any(place == 0 and (line, 1) in explained for line, place in counts)
            return cost + 1 + len(tags) / 2 + 6 * odd + 1.5 * all(map(is_count, tags)) if fits else math.inf
        if step.form == "triangle":
            return cost + 1 if longest > 2 else math.inf
        columns = [[row[place] for row, _ in rows] for place in range(min(step.singles, 12))]
        if step.array:
            columns.append([word for row, _ in rows for word in row[step.singles :]])
            # An array that never has more than an item or two is as well explained by single fields.
            cost += {0: 9, 1: 4, 2: 1}.get(max(widths) - step.singles, 0) + 2.5 * bool(step.singles)
            cost += 3 * bool(step.times and step.array.offset)
            # `1 7` is more likely a pair than a list of one.
            cost += 3 * bool(step.times and step.singles and 2 * sum(len(row) == 2 for row, _ in rows) > len(rows))
        if step.singles > (0 if step.array else 3) and not step.times and _is_counted_earlier(number, spans):
            cost += 9  # It is more likely an array, some of whose items look like counts.
        cost += sum(_MIXED for cells in columns if _is_mixed(cells))
        cost += (0, 0, 0.5, 1.3, 2.5)[step.singles] if step.singles < 5 else 4 + (step.singles > MOST_SINGLES)
        return cost - _bounded(step, number, rows, explained) if rows else cost


def _is_width_by_chance(step: Step, explained: set[Slot]) -> bool:
    """Whether a new block's lines would take their width from a field that counts something else.

    Three weighted edges look like a 3 x 3 matrix, but a matrix's size comes first on its line.
    """
    if not (isinstance(step.times, Count) and step.array and step.array.slots) or explained >= set(step.times.slots):
        return False
    return all(slot in explained or (slot in step.times.slots and slot[1] > 0) for slot in step.array.slots)


def _is_counted_earlier(number: int, spans: list[Span]) -> bool:
    """Whether a field of an earlier line gives the width of this whole line."""
    slots = (slot for slot in spans[0].scope if slot[0] < number)
    return any(all(span.scope.get(slot) == span.sample.widths[span.start] for span in spans) for slot in slots)


def _is_mixed(words: list[str]) -> bool:
    return 0.2 < sum(bool(_NUMBER.fullmatch(word)) for word in words) / max(1, len(words)) < 1


def _slots(cursors: list[Cursor]) -> list[Slot]:
    slots = [slot for slot in cursors[0].scope if all(slot in at.scope for at in cursors)]
    return slots if len(slots) <= 8 else slots[:4] + slots[-4:]


def _bounded(step: Step, number: int, rows: list[tuple[list[str], Span]], explained: set[Slot]) -> float:
    """Returns the gain if an earlier field is the length of these texts, or the number of these edges' vertices."""
    first = rows[0][1]
    for slot in (slot for slot in first.scope if slot[0] != number and not step.array):
        if step.singles == 1 and all(len(row[0]) == span.scope.get(slot) for row, span in rows):
            is_clear = any(len(row[0]) > 3 or not is_count(row[0]) for row, _ in rows)
        elif step.times and step.singles in (2, 3, 4) and all(is_count(word) for row, _ in rows for word in row[:2]):
            ends = [(int(word), span.scope.get(slot, 0)) for row, span in rows for word in row[:2]]
            is_clear = all(end <= size for end, size in ends) and any(end >= size - 1 > 0 for end, size in ends)
            if is_clear and step.times == Count((slot,), -1) and explained >= {slot}:
                edges = list(islice(([int(word) for word in row[:2]] for row, span in rows if span is first), 99))
                starts, stops = map(list, zip(*edges, strict=True))
                return 1.2 * tree(first.scope[slot], starts, stops, min(starts + stops))
        else:
            continue
        if is_clear and slot not in explained:
            explained.add(slot)
            # The number of vertices usually comes before that of edges, and the number of rows before their length.
            is_first = isinstance(step.times, Count) and all(slot < other for other in step.times.slots)
            return _EXPLAINED - (0.5 if is_first == (step.singles > 1) else 1)
    return 0
