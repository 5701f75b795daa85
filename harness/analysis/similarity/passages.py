"""The passages that two programs share, as lines to show side by side."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from harness.analysis.similarity.features import shape_of
from harness.analysis.similarity.liveness import live_statements
from harness.analysis.similarity.results import Excerpt, Line, Pair, SideBySide
from harness.analysis.similarity.statements import Statement, statements_of
from harness.programs.program import Program

_FEWEST_TOKENS = 6
_MOST_STATEMENTS = 600
_MOST_LINES, _LONGEST_LINE = 300, 240
_CONTEXT_LINES = 3


def side_by_side(pair: Pair, left: Program, right: Program, starters: Sequence[Program]) -> SideBySide:
    given = {tuple(statement.tokens) for starter in starters for statement in statements_of(starter)}
    ours, theirs = (
        [
            each
            for each in live_statements(statements_of(program))
            if each.tokens[0] != "declare" and tuple(each.tokens) not in given
        ][:_MOST_STATEMENTS]
        for program in (left, right)
    )
    left_marks: dict[Statement, int] = {}
    right_marks: dict[Statement, int] = {}
    for number, (a, b, length) in enumerate(sorted(_tiles(ours, theirs)), 1):
        left_marks |= dict.fromkeys(ours[a : a + length], number)
        right_marks |= dict.fromkeys(theirs[b : b + length], number)
    return SideBySide(pair, tuple(_excerpts(left, left_marks)), tuple(_excerpts(right, right_marks)))


def _tiles(ours: list[Statement], theirs: list[Statement]) -> Iterator[tuple[int, int, int]]:
    """Yields runs of statements of the same shapes as (our start, their start, length), the longest first."""
    places = defaultdict(list)
    for b, statement in enumerate(theirs):
        places[shape_of(statement)].append(b)
    runs: dict[tuple[int, int], int] = {}
    for a in reversed(range(len(ours))):
        for b in places[shape_of(ours[a])]:
            runs[a, b] = 1 + runs.get((a + 1, b + 1), 0)
    ours_free, theirs_free = set(range(len(ours))), set(range(len(theirs)))
    for (a, b), longest in sorted(runs.items(), key=lambda run: (-run[1], run[0])):
        length = next((n for n in range(longest) if a + n not in ours_free or b + n not in theirs_free), longest)
        if sum(len(statement.tokens) for statement in ours[a : a + length]) >= _FEWEST_TOKENS:
            ours_free -= set(range(a, a + length))
            theirs_free -= set(range(b, b + length))
            yield a, b, length


def _excerpts(program: Program, marks: Mapping[Statement, int]) -> Iterator[Excerpt]:
    room = _MOST_LINES
    for path in dict.fromkeys(statement.path for statement in marks) or [program.entry]:
        lines = dict(program.files)[path].text().rstrip().split("\n")
        ends = list(accumulate(len(line.encode(errors="replace")) + 1 for line in lines))
        matches = {
            line: number
            for statement, number in marks.items()
            if statement.path == path
            for line in range(bisect_right(ends, statement.start), bisect_right(ends, statement.last_byte) + 1)
        }
        near = {line + step for line in matches for step in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)}
        shown = [line for line in range(len(lines)) if line in near or not matches][:room]
        if shown:
            yield Excerpt(path, tuple(Line(n + 1, lines[n][:_LONGEST_LINE], matches.get(n, 0)) for n in shown))
        room -= len(shown)
