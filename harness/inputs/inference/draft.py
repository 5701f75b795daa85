"""Writes the description for a layout: names its fields, and gives them the bounds and conditions that samples show."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, count

from harness.inputs.description import functions
from harness.inputs.inference import evidence
from harness.inputs.inference.evidence import SURE, spell
from harness.inputs.inference.layout import (
    MOST_SINGLES,
    Count,
    Layout,
    Reading,
    Scope,
    Slot,
    Span,
    Step,
    Until,
    slots_counting,
)

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,39}")
_DECIMAL = re.compile(r"(?!-0(\.0*)?$)-?(0|[1-9][0-9]{0,30})(\.[0-9]{1,18})?")


@dataclass
class _Column:
    """One field's words: a list for each pass, with the counts known in that pass."""

    words: list[list[str]]
    scopes: list[Scope]

    @cached_property
    def flat(self) -> list[str]:
        return list(chain.from_iterable(self.words))

    @cached_property
    def numbers(self) -> list[list[int]] | None:
        if not all(map(_INTEGER.fullmatch, set(self.flat))):
            return None
        return [list(map(int, one)) for one in self.words]

    @cached_property
    def extremes(self) -> list[tuple[int, int, int, Scope]]:
        """The least, the most and how many, for each pass that has any."""
        pairs = zip(self.numbers or (), self.scopes, strict=False)
        return [(min(one), max(one), len(one), scope) for one, scope in pairs if one]


class Draft:
    """The description of samples that a layout fits. A `loose` one has no conditions, and no bounds that are fields."""

    def __init__(self, layout: Layout, reading: Reading, loose: bool = False) -> None:
        self._layout, self._reading, self._loose = layout, reading, loose
        self._counts = set(slots_counting(layout))
        self._lists: set[Slot] = set()  # The counts of the arrays and texts written so far.
        self._names: dict[Slot, str] = {}
        self._highs: dict[Slot, int] = {}
        self._taken = {"i", "e"}

    def text(self) -> str:
        layout, lines, indent = self._layout, [], ""
        for number, (step, spans) in enumerate(zip(layout.steps, self._reading.spans, strict=True)):
            if layout.loop is not None and number == layout.loop_start:
                word = "tests" if self._has_tests else "repeat"
                lines.append(f"{word} {self._times(layout.loop, self._reading.passes)}:")
                indent = "  "
            lines += [indent + line for line in self._step(step, number, spans)]
        return "\n".join([*lines, *self._totals()]) + "\n"

    @property
    def _has_tests(self) -> bool:
        return (
            self._layout.loop is not None
            and sum(s.singles or 2 for s in self._layout.steps[: self._layout.loop_start]) < 2
        )

    def _totals(self) -> Iterator[str]:
        """Many passes and large counts were not seen together, and would make a huge file."""
        for slot in sorted(self._counts & self._highs.keys()) if self._layout.loop is not None else ():
            if slot[0] >= self._layout.loop_start and self._highs[slot] * max(self._reading.passes) > 10**5:
                totals: dict[object, int] = defaultdict(int)
                for span in self._reading.spans[slot[0]]:
                    totals[span.sample] += span.scope.get(slot, 0)
                if any(totals.values()):
                    most = max(evidence.round_up(max(totals.values())), self._highs[slot])
                    yield f"where sum({self._names[slot]}) <= {spell(most)}"

    def _name(self, choices: str) -> str:
        options = choices.split()
        numbered = (f"{options[0]}{number}" for number in count(2))
        name = next(name for name in chain(options, numbered) if name not in self._taken)
        self._taken.add(name)
        return name

    def _count(self, size: Count) -> str:
        if not size.slots:
            return str(size.offset)
        product = " * ".join([str(size.factor)] * (size.factor > 1) + [self._names[slot] for slot in size.slots])
        return product + {0: "", 1: " + 1", -1: " - 1"}[size.offset]

    def _times(self, times: Count | Until, seen: list[int]) -> str:
        if isinstance(times, Count):
            return self._count(times)
        closing = "end" if times.closing is None else _quoted(times.closing)
        return f"{min(1, *seen)}..{spell(evidence.round_up(max(seen)))} until {closing}"

    def _step(self, step: Step, number: int, spans: list[Span]) -> list[str]:
        where: list[str] = []
        rows = [span.lines() for span in spans]
        scopes = [span.scope for span in spans]
        if step.form == "text":
            lines = [f"{self._name('line text')}: /{evidence.line_pattern(list(chain.from_iterable(rows)))}/"]
        elif step.form == "triangle":
            cells = _Column([" ".join(one).split() for one in rows], scopes)
            lines = [f"{self._name('a b c')}[i]: {self._kind(cells)}"]
        elif tags := self._tags(step, rows, scopes):
            lines = ["one of:", *("  " + self._tagged(tag, step, number, rows, scopes) for tag in tags)]
        else:
            lines = [self._line(step, number, rows, scopes, where) or '""']
        if step.times is not None:
            times = self._times(step.times, list(map(len, rows)))
            lines = [f"repeat {'i in 1..' * (step.form == 'triangle')}{times}:", *("  " + line for line in lines)]
            where += self._area(step, spans)
        return lines + ([f"where {', '.join(where)}"] if where and not self._loose else [])

    def _area(self, step: Step, spans: list[Span]) -> Iterator[str]:
        if isinstance(step.times, Count) and step.times.slots and step.array:
            slots = step.times.slots + step.array.slots
            if all(s in spans[0].scope for s in slots) and math.prod(self._highs[slot] for slot in slots) > 10**6:
                most = max(math.prod(span.scope[slot] for slot in slots) for span in spans)
                yield f"{' * '.join(self._names[slot] for slot in slots)} <= {spell(evidence.round_up(most))}"

    def _tags(self, step: Step, rows: list[list[str]], scopes: list[Scope]) -> list[str]:
        """Returns the first words that tell kinds of line apart, if these lines are commands or queries."""
        if step.times is None or step.array or (step.form != "tagged" and not 1 < step.singles <= 6):
            return []
        tags = sorted({line.partition(" ")[0] for one in rows for line in one})
        if step.form == "tagged":
            return tags
        total = sum(map(len, rows))
        if not 1 < len(tags) <= 6:
            return []
        if not any(map(_DECIMAL.fullmatch, tags)):
            are_names = any(tag.istitle() and tag[1:] for tag in tags)
            return tags if total >= (3 * len(tags) if are_names else len(tags) + 1) else []
        sizes = [scope[slot] for scope in scopes for slot in scope if slot in self._lists]
        is_after_list = bool(sizes) and max(sizes) > len(tags) and not self._is_tree_count(step)
        # With no list before them, as for a union-find, it takes more lines to tell queries from edges.
        is_clear = total > len(tags) if is_after_list else len(tags) == 2 and step.singles == 3 and total >= 7
        return tags if set(tags) <= set("0123") and len(tags) < 4 and is_clear else []

    @staticmethod
    def _is_tree_count(step: Step) -> bool:
        return isinstance(step.times, Count) and len(step.times.slots) == 1 and step.times.offset == -1

    def _own_counts(self, step: Step) -> list[Slot]:
        """Returns the number of edges or queries, which bounds their fields only by chance."""
        slots = step.times.slots if isinstance(step.times, Count) and not self._is_tree_count(step) else ()
        return [slot for slot in slots if slot not in self._lists]

    def _tagged(self, tag: str, step: Step, number: int, rows: list[list[str]], scopes: list[Scope]) -> str:
        rests = [[line[len(tag) + 1 :] for line in one if line == tag or line.startswith(tag + " ")] for one in rows]
        width = max(len(line.split()) for one in rests for line in one[:1])
        fields = self._line(Step(width, form="tagged", times=step.times), number, rests, scopes, [])
        return ", ".join(filter(None, [_quoted(tag), fields]))

    def _line(self, step: Step, number: int, rows: list[list[str]], scopes: list[Scope], where: list[str]) -> str:
        singles, array = step.singles, step.array
        if array and singles:
            split = [[line.split(" ") for line in one] for one in rows]
            cells = [[word for words in one for word in words[:singles]] for one in split]
            items = [[word for words in one for word in words[singles:]] for one in split]
        else:
            cells = items = [" ".join(one).split() for one in rows]
        is_wide = singles > 4 and not array and not any(slot[0] == number for slot in self._counts)
        if is_wide and (singles > MOST_SINGLES or _are_alike(cells, singles, step)):
            singles, array = 0, Count(offset=singles)
        columns = [_Column([one[place::singles] for one in cells], scopes) for place in range(singles)]
        fields = self._pair(step, columns, where) if step.times else []
        for place in range(len(fields), singles):
            fields.append(self._single(step, (number, place), columns[place], where))
        if array:
            fields.append(self._array(step, array, _Column(items, scopes), where))
        return ", ".join(fields)

    def _single(self, step: Step, slot: Slot, column: _Column, where: list[str]) -> str:
        if slot not in self._counts and (text := self._text(column, step.times is not None)):
            name = self._name("row s" if step.times and step.singles == 1 and "," not in text else "s word")
            if step.times and max(map(len, column.words)) * max(map(len, column.flat)) > 10**6:
                letters = max(sum(map(len, words)) for words in column.words)
                where.append(f"sum(len({name})) <= {spell(evidence.round_up(letters))}")
            where += _marks(name, column) if step.times and "," not in text else []
            return f"{name}: {text}"
        if step.times is not None and slot not in self._counts:
            index = self._index(column, step.form == "tagged" and slot[1] == 0, without=self._own_counts(step))
            name = self._name("x y z w" if index or step.singles != 3 or "v" not in self._taken else "w x y z")
            if column.numbers and step.singles == 1 and (order := evidence.order_of(column.numbers)):
                where.append(f"{order}({name})")
            return f"{name}: {self._range(index) if index else self._kind(column)}"
        loop = self._layout.loop
        is_followed = any(later.times or later.array for later in self._layout.steps[slot[0] :]) or loop is not None
        if isinstance(loop, Count) and slot in loop.slots and self._has_tests:
            name = self._name("t")
        elif slot in self._counts or ((is_followed or self._is_length_line(step, slot)) and not slot[1]):
            name = self._name("n m q k p")
        elif is_followed:
            is_grid = any(later.times and later.singles == 1 for later in self._layout.steps[slot[0] + 1 :][:1])
            name = self._name("m k p q" if is_grid else "k m p q x y z")
        else:
            name = self._name("x y z k m p q")
        index = None if slot in self._counts else self._index(column, likely=True)
        self._names[slot] = name
        if column.numbers is None:
            return f"{name}: {self._kind(column)}"
        low, high = evidence.bounds(list(chain.from_iterable(column.numbers)), slot in self._counts)
        self._highs[slot] = high
        return f"{name}: {self._range(index) if index else f'{spell(low)}..{spell(high)}'}"

    def _is_length_line(self, step: Step, slot: Slot) -> bool:
        return step.singles == 1 and slot[0] + 1 < len(self._layout.steps)

    def _array(self, step: Step, size: Count, column: _Column, where: list[str]) -> str:
        name = self._name("a b c d")
        self._lists.update(size.slots)
        if text := self._text(column, is_repeated=True):
            return f"{name}[{self._count(size)}]: {text}"
        lists = column.numbers or []
        may_be_parents = size.offset == -1 and not step.times and not self._loose and sum(map(len, lists)) > 2
        if may_be_parents and all(1 <= parent <= child for one in lists for child, parent in enumerate(one, 1)):
            return f"{name}[i in 2..{self._names[size.slots[0]]}]: 1..i - 1"
        is_whole = bool(lists) and all(
            most - least + 1 == n and least in (0, 1) for least, most, n, _ in column.extremes
        )
        order = evidence.order_of(lists, is_whole) if lists and not step.times else None
        where += [f"{order}({name})"] if order else []
        index = self._index(column, likely=bool(step.singles and step.times) or (is_whole and order == "distinct"))
        return f"{name}[{self._count(size)}]: {self._range(index) if index else self._kind(column)}"

    def _pair(self, step: Step, columns: list[_Column], where: list[str]) -> list[str]:
        """Returns a line's first two fields if they are an edge or an interval."""
        if len(columns) < 2 or step.array or self._loose or not (columns[0].numbers and columns[1].numbers):
            return []
        lists = list(zip(columns[0].numbers, columns[1].numbers, columns[0].scopes, strict=True))
        both = _Column([a + b for a, b in zip(columns[0].words, columns[1].words, strict=True)], columns[0].scopes)
        both.numbers = [starts + ends for starts, ends, _ in lists]  # They are converted already.
        is_ordered = all(all(map(int.__le__, starts, ends)) for starts, ends, _ in lists)
        rising = sum(sum(map(int.__lt__, starts, ends)) for starts, ends, _ in lists) if is_ordered else 0
        index = self._index(both, likely=True, without=self._own_counts(step), any_field=True)
        if not index or self._are_coordinates(columns[:2], index, self._own_counts(step)):
            if rising < 7 or index:
                return []
            left, right, kind = self._name("l"), self._name("r"), self._kind(both)
            return [f"{left}: {kind}", f"{right}: {left}..{kind.partition('..')[2]}"]
        (slot, first), kind = index, self._range(index)
        graphs = [(scope[slot], starts, ends, first) for starts, ends, scope in lists]
        is_tree = self._is_tree_count(step) and all(functions.tree(*graph) for graph in graphs)
        if is_ordered and not is_tree and (slot in self._lists or step.form == "tagged"):
            left, right = self._name("l"), self._name("r")
            return [f"{left}: {kind}", f"{right}: {left}..{kind.partition('..')[2]}"]
        u, v = self._name("u"), self._name("v")
        if is_tree:
            where.append(f"tree({self._names[slot]}, {u}, {v})")
        else:
            where += _graph_conditions(graphs, self._names[slot], u, v, rising)
        return [f"{u}: {kind}", f"{v}: {kind}"]

    def _are_coordinates(self, columns: list[_Column], index: tuple[Slot, int], own: list[Slot]) -> bool:
        proved = (self._index(column, likely=False, without=own) for column in columns)
        return any(other and other[0] != index[0] for other in proved)

    def _index(
        self, column: _Column, likely: bool, without: Sequence[Slot] = (), any_field: bool = False
    ) -> tuple[Slot, int] | None:
        """Returns the field that bounds these numbers, and their least. Where that is `likely`, no proof is needed."""
        extremes = column.extremes
        if self._loose or not extremes or (least := min(low for low, *_ in extremes)) < 0:
            return None
        most, found = max(high for _, high, *_ in extremes), []
        ceiling = evidence.round_up(most)
        for slot in self._highs:
            if slot in without or not all(high <= scope.get(slot, -1) for _, high, _, scope in extremes):
                continue
            sizes = [(max(1, scope[slot]), number) for _, _, number, scope in extremes]
            support = sum(min(number, 50) * math.log(ceiling / size) for size, number in sizes if size < ceiling)
            doubt = sum(number * math.log(size / (most + 1)) for size, number in sizes if size > most)
            is_size = any_field or slot in self._counts or slot in self._lists or slot[1] == 0 < len(self._counts)
            is_test_count = isinstance(self._layout.loop, Count) and slot in self._layout.loop.slots and self._has_tests
            is_proved = support > SURE and (len(extremes) > 1 or support > 2 * SURE)
            if doubt < 2 * SURE + support / 10 and not is_test_count and (is_proved or (likely and is_size)):
                found.append((support - doubt, slot))
        if not found:
            return None
        slot = max(found, key=lambda pair: pair[0])[1]
        if least > 0:
            return slot, 1
        return slot, 0 if all(high < scope[slot] for _, high, _, scope in extremes) else -1

    def _range(self, index: tuple[Slot, int]) -> str:
        return {1: "1..{}", 0: "0..{} - 1", -1: "0..{}"}[index[1]].format(self._names[index[0]])

    def _text(self, column: _Column, is_repeated: bool) -> str | None:
        """Returns the pattern of a field that is no number. Digits are a text too, where a field gives their length."""
        words = column.flat
        is_number = column.numbers is not None or all(map(_DECIMAL.fullmatch, words))
        passes = list(zip(column.words, column.scopes, strict=True))
        for slot in reversed(self._highs) if not self._loose and (not is_number or column.numbers) else ():
            if all(len(word) == scope.get(slot) for one, scope in passes for word in one):
                lengths, letters = set(map(len, words)), set("".join(words))
                is_binary = letters <= set("01") and max(lengths) > (1 if is_repeated and len(words) > 1 else 3)
                if not is_number or ("-" not in letters and (is_binary or len(lengths) > 2 or max(lengths) > 9)):
                    self._lists.add(slot)
                    return f"/{evidence.letter_class(words)}{{{self._names[slot]}}}/"
        return None if is_number else f"/{evidence.word_pattern(words)}/"

    def _kind(self, column: _Column) -> str:
        if column.numbers is not None:
            low, high = evidence.bounds(list(chain.from_iterable(column.numbers)))
            return f"{spell(low)}..{spell(high)}"
        if not all(map(_DECIMAL.fullmatch, column.flat)):
            return f"/{evidence.word_pattern(column.flat)}/"
        places = {len(word.partition(".")[2]) for word in column.flat}
        least, most = min(values := list(map(Decimal, column.flat))), max(values)
        low = 0 if least >= 0 else -evidence.round_up(math.ceil(-least))
        high = 1 if most <= 1 and low == 0 and len(values) > 3 else max(evidence.round_up(math.ceil(most)), -low)
        start = spell(low) if least <= 0 else format(Decimal(1).scaleb(-max(places)), "f")
        return f"{start}..{spell(high)} decimals {'exactly ' * (len(places) == 1)}{max(places)}"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _are_alike(cells: list[list[str]], singles: int, step: Step) -> bool:
    """Returns whether the fields of a wide line are one array, rather than a record with a range for each."""
    words = list(chain.from_iterable(cells))[: 200 * singles]
    if len({bool(_DECIMAL.fullmatch(word)) for word in words}) > 1:
        return False
    if step.times is None or step.times == Count(offset=singles):
        return True
    return isinstance(step.times, Until) and len({max(map(len, words[at::singles])) for at in range(singles)}) == 1


def _marks(name: str, grid: _Column) -> Iterator[str]:
    """Yields the conditions for letters that each grid has just once, such as its start."""
    grids = ["".join(rows) for rows in grid.words]
    if len(letters := set("".join(grids))) <= 8 and max(map(len, grids)) > 5:
        for letter in sorted(letters - set(".#*")):
            if (letter.isupper() or letter == "@" or len(grids) > 3) and all(one.count(letter) == 1 for one in grids):
                yield f"count({name}, {_quoted(letter)}) == 1"


def _graph_conditions(
    graphs: list[tuple[int, list[int], list[int], int]], size: str, u: str, v: str, rising: int
) -> Iterator[str]:
    chances = sum(len(starts) / max(1, n) + (len(starts) / max(1, n)) ** 2 for n, starts, _, _ in graphs)
    has_loop = any(any(map(int.__eq__, starts, ends)) for _, starts, ends, _ in graphs)
    if rising >= 7:
        yield f"{u} {'<=' if has_loop else '<'} {v}"
    elif sum(len(g[1]) > g[0] > 2 for g in graphs) > 2 and all(functions.acyclic(g[1], g[2]) for g in graphs):
        yield f"acyclic({u}, {v})"
    if chances > 3 and all(functions.simple(starts, ends) for _, starts, ends, _ in graphs):
        yield f"simple({u}, {v})"
    elif not has_loop and rising < 7 and any(starts for _, starts, _, _ in graphs):
        yield f"{u} != {v}"
    if sum(n > 2 for n, *_ in graphs) > 3 and all(g[3] >= 0 and functions.connected(*g) for g in graphs):
        yield f"connected({size}, {u}, {v})"
