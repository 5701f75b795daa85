"""Reads and replaces all the values of one field as a flat list, however deep the field lies."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from harness.inputs.description import Pass, Passes
from harness.inputs.description.syntax import Block, Field, Line, OneOf, Repeat

Path = tuple[tuple[str, int], ...]
"""The way to one pass: the key of each block entered, and the pass taken through it."""


def column(values: Pass, name: str) -> list[Any]:
    """Returns every value of a field, in the order of the input."""
    found: list[Any] = []
    _collect({key: [value] for key, value in values.items()}, name, found)
    return found


def _is_plain(cells: Sequence[Any]) -> bool:
    return set(map(type, cells)).isdisjoint((list, type(None)))


def _collect(columns: Mapping[str, list[Any]], name: str, found: list[Any]) -> None:
    for key, cells in columns.items():
        if key == name and _is_plain(cells):
            found += cells
        elif key == name:
            for cell in cells:
                if cell is not None:
                    found += cell if isinstance(cell, list) else [cell]
        elif key.startswith("#"):
            for cell in cells:
                if isinstance(cell, Passes):
                    _collect(cell.columns, name, found)


def with_columns(values: Pass, changed: Mapping[str, Sequence[Any]]) -> Pass:
    """Returns a copy in which these fields have these values. Each list is as long as the field's `column`."""
    sources = {name: iter(cells) for name, cells in changed.items()}
    return {key: cells[0] for key, cells in _refilled({k: [v] for k, v in values.items()}, sources).items()}


def _refilled(columns: Mapping[str, list[Any]], sources: Mapping[str, Iterator[Any]]) -> dict[str, list[Any]]:
    result = dict(columns)
    for key, cells in columns.items():
        if (source := sources.get(key)) is None:
            if key.startswith("#"):
                result[key] = [
                    Passes(cell.count, _refilled(cell.columns, sources)) if isinstance(cell, Passes) else cell
                    for cell in cells
                ]
        elif _is_plain(cells):
            result[key] = list(islice(source, len(cells)))
        else:
            result[key] = [
                list(islice(source, len(cell))) if isinstance(cell, list) else None if cell is None else next(source)
                for cell in cells
            ]
    return result


def taken(block: Block, values: Mapping[str, Any]) -> Iterator[Line | Repeat | Block]:
    """Yields what one pass goes through. Each block, the branches taken included, comes after its statements."""
    for statement in block.statements:
        if isinstance(statement, OneOf):
            yield from taken(statement.branches[values[statement.key]], values)
        else:
            yield statement
    yield block


def fields_of(line: Line) -> list[Field]:
    return [item for item in line.fields if isinstance(item, Field)]


def is_flat(block: Block) -> bool:
    """Returns whether a pass holds single values only, so that the block can be worked on a column at a time."""
    return not any(
        isinstance(statement, Repeat) or (isinstance(statement, Line) and any(f.count for f in fields_of(statement)))
        for statement in block.own()
    )


def rows_by_field(
    block: Block, passes: Passes, rows: Sequence[int] | None = None
) -> Iterator[tuple[Field, Sequence[int]]]:
    """Yields each of a block's own fields with the passes that hold it: all, but for a line of `one of`."""
    rows = range(passes.count) if rows is None else rows
    for statement in block.statements:
        if isinstance(statement, Line):
            yield from ((item, rows) for item in fields_of(statement))
        elif isinstance(statement, OneOf):
            chosen = passes.columns[statement.key]
            for number, branch in enumerate(statement.branches):
                yield from rows_by_field(branch, passes, [row for row in rows if chosen[row] == number])


def paths_through(values: Pass, keys: Sequence[str]) -> Iterator[Path]:
    """Yields the way to every pass through the last of these nested blocks."""
    if not keys:
        yield ()
    elif passes := values[keys[0]]:
        for row in range(passes.count):
            yield from (((keys[0], row), *rest) for rest in paths_through(passes[row], keys[1:]))


def pass_at(values: Pass, path: Path) -> tuple[Pass, Pass]:
    """Returns one pass, and its scope: that pass with all those around it."""
    scope = dict(values)
    for key, row in path:
        values = values[key][row]
        scope.update(values)
    return values, scope


def with_pass(values: Pass, path: Path, new: Pass) -> Pass:
    """Returns a copy with one pass replaced."""
    if not path:
        return new
    key, row = path[0]
    passes = values[key]
    inner = with_pass(passes[row], path[1:], new)
    columns = {name: [*cells[:row], inner[name], *cells[row + 1 :]] for name, cells in passes.columns.items()}
    return {**values, key: Passes(passes.count, columns)}
