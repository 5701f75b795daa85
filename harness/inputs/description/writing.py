"""Writes values as an input's text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import compress
from typing import Any

from .calls import Calls, write_calls
from .syntax import Block, Description, Field, Integers, Line, Literal, OneOf, Repeat, Texts, Until
from .values import Pass, Passes, spell


def write(description: Description, values: Pass) -> str:
    """Returns the input that holds these values. Nothing is checked: counts are fields, and are written as given."""
    if isinstance(description, Calls):
        return write_calls(description, values)
    lines = lines_of(description.body, values)
    return "\n".join(lines) + "\n" if lines else ""


def lines_of(block: Block, values: Mapping[str, Any]) -> list[str]:
    """Returns the lines of one pass through a block."""
    lines: list[str] = []
    for statement in block.statements:
        if isinstance(statement, Line):
            lines.append(_line(statement, values))
        elif isinstance(statement, OneOf):
            lines += lines_of(statement.branches[values[statement.key]], values)
        else:
            lines += _passes(statement, values[statement.key])
            if isinstance(statement.count, Until) and statement.count.closing is not None:
                lines.append(statement.count.closing)
    return lines


def _words(item: Field, values: list[Any]) -> list[str]:
    if isinstance(item.kind, Texts):
        return values
    if isinstance(item.kind, Integers):
        try:
            return list(map(str, values))
        except ValueError:  # Over Python's limit of 4,300 digits.
            pass
    return list(map(spell, values))


def _line(line: Line, values: Mapping[str, Any]) -> str:
    words: list[str] = []
    for item in line.fields:
        if isinstance(item, Literal):
            words.append(item.text)
        elif item.count:
            words += _words(item, values[item.name])
        else:
            words.append(spell(values[item.name]))
    # An empty last text leaves no blank behind.
    return " ".join(words[:-1] if words and not words[-1] else words)


def _passes(repeat: Repeat, passes: Passes) -> Iterable[str]:
    first = repeat.body.statements[0]
    if len(repeat.body.statements) == 1 and isinstance(first, Line) and first.fields:
        fields = [item for item in first.fields if isinstance(item, Field) and not item.count]
        if len(fields) == len(first.fields) and (len(fields) == 1 or "" not in passes.columns[fields[-1].name]):
            return map(" ".join, zip(*(_words(item, passes.columns[item.name]) for item in fields)))
    if len(repeat.body.statements) == 1 and isinstance(first, OneOf):
        branches = [_branch_lines(first, number, passes) for number in range(len(first.branches))]
        if all(branch is not None for branch in branches):
            return [next(branches[number]) for number in passes.columns[first.key]]
    return [line for one in passes for line in lines_of(repeat.body, one)]


def _branch_lines(one_of: OneOf, number: int, passes: Passes) -> Iterator[str] | None:
    """Returns the lines of the passes that take a branch, if it is one line of quoted texts and single numbers."""
    line, *others = one_of.branches[number].statements
    if others or not isinstance(line, Line) or not line.fields:
        return None
    taken = [branch == number for branch in passes.columns[one_of.key]]
    columns = []
    for item in line.fields:
        if isinstance(item, Literal):
            columns.append([item.text] * sum(taken))
        elif item.count or isinstance(item.kind, Texts):
            return None
        else:
            columns.append(_words(item, list(compress(passes.columns[item.name], taken))))
    return map(" ".join, zip(*columns))
