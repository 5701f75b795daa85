"""Reads and checks an input. Each description is compiled to one Python function that does both."""

from __future__ import annotations

import decimal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

from .calls import Calls, values_of_calls
from .compiler import Compiler, Variable
from .errors import InputError, NoValues
from .explanation import MAX_EMPTY_PASSES, explain, explain_condition
from .expressions import Binary, Constant, names_in
from .functions import EXACT
from .intervals import ranges
from .matching import matcher, run_of
from .spelling import columns, converted, decimal_pattern, int_is_strict, integer, integers, number
from .syntax import (
    Block,
    Condition,
    Counted,
    Decimals,
    Description,
    Field,
    Integers,
    Kind,
    Letters,
    Line,
    Literal,
    OneOf,
    Repeat,
    Texts,
    Times,
)
from .values import Pass, Passes, quote
from .writing import lines_of

Reader = Callable[[str], Pass]
_MANY = 50
"""From this many items, converting them all at once repays its setting up."""


def read(description: Description, text: str) -> Pass:
    """Returns an input's values, or raises `InputError` if the description does not allow it."""
    return reader(description)(text)


def reader(description: Description) -> Reader:
    """Returns `read` for one description, which saves looking it up for each of many small inputs."""
    # Equal descriptions may be spelt differently, and messages quote the spelling.
    return _reader(description, description.text, description.wheres)


def allows(description: Description, text: str) -> bool:
    """Returns whether an input is legal. Saying why not would cost several times as much."""
    try:
        _reader(description, description.text, description.wheres, False)(text)
    except InputError:
        return False
    return True


@lru_cache(maxsize=64)
def _reader(description: Description, text: str, wheres: tuple[str, ...], explains: bool = True) -> Reader:
    read_plain = _ReaderCompiler(description, explains).read
    return partial(_read_calls, description, read_plain) if isinstance(description, Calls) else read_plain


def _read_calls(description: Calls, read_plain: Reader, text: str) -> Pass:
    """Checks a function's arguments by reading them as the plain input that holds the same values."""
    values = values_of_calls(description, text)
    lines = lines_of(description.body, values)
    try:
        checked = read_plain("".join(line + "\n" for line in lines))
    except InputError as error:
        tests, call = description.tests, 1
        if tests:
            ends = accumulate(len(lines_of(tests.body, one)) for one in values[tests.key])
            before = len(
                lines_of(Block(description.body.statements[: description.body.statements.index(tests)]), values)
            )
            call = min(1 + sum(before + end < error.line for end in ends), len(values[tests.key]))
        raise InputError(error.message, max(call, 1)) from None
    if checked != values:
        raise InputError("the lengths of the lists, or the blanks in a text, are not as described", 1)
    return checked


class _Checkpoint(NamedTuple):
    """A statement or a condition that the compiled function may be at when it fails."""

    piece: Line | Repeat | OneOf | Condition
    block: Block
    variables: dict[str, Variable]
    passes: str
    """The variable that counts a block's passes."""


class _Stopped(Exception):
    """Carries the local variables of the compiled function that has met something illegal."""


class _ReaderCompiler(Compiler):
    """In the function, `lines[i]` is the next line, and `at` is the number of the current checkpoint."""

    def __init__(self, description: Description, explains: bool) -> None:
        super().__init__()
        self._restoring, self._explains = description.tidied, explains
        self._code: list[str] = []
        self._indent = 2
        self._checkpoints: list[_Checkpoint] = []
        self._long = {name for name, (low, high) in ranges(description).items() if max(-low, high) > 10**4000}
        self.globals.update(
            Passes=Passes, Decimal=decimal.Decimal, Stopped=_Stopped, NoValues=NoValues, long=integer, number=number
        )
        self.globals.update(columns=columns, converted=converted, integers=integers, int_is_strict=int_is_strict)
        self._pass(description.body)
        values = ", ".join(f"{key!r}: {self.variables[key].source}" for key in description.body.keys)
        self._emit(f"return i, {{{values}}}")
        self._run = self.define(
            "def run(text, lines):\n i = at = 0\n end = len(lines)\n integer, scanned = long, False\n"
            f" idle = {MAX_EMPTY_PASSES} + 10 * end\n try:\n" + "\n".join(self._code) + "\n"
            " except (ValueError, IndexError, TypeError, ArithmeticError):\n  raise Stopped(locals()) from None\n"
        )

    def read(self, text: str) -> Pass:
        lines = text.split("\n")
        if unended := lines[-1]:
            lines.append("")
        lines.pop()
        try:
            with decimal.localcontext(EXACT):
                end, values = self._run(text, lines)
        except _Stopped as stopped:
            raise (self._error(stopped.args[0]) if self._explains else InputError("", 0)) from None
        if end < len(lines):
            found = quote(lines[end]) if lines[end] else "an empty line"
            raise InputError(f"expected the end of the input, but found {found}", end + 1)
        if unended:
            raise InputError("the last line has no line break", end)
        result: Pass = values
        return result

    def _error(self, local: dict[str, Any]) -> InputError:
        piece, block, variables, passes = self._checkpoints[local["at"]]
        scope = {key: local[variable.source] for key, variable in variables.items() if variable.source in local}
        if isinstance(piece, Condition):
            return explain_condition(piece, block, local["i"], scope)
        return explain(piece, local["lines"], local["i"], scope, local.get(passes, 0))

    def _emit(self, *lines: str) -> None:
        self._code += [" " * self._indent + line for line in lines]

    @contextmanager
    def _under(self, header: str) -> Iterator[None]:
        self._emit(header)
        self._indent += 1
        yield
        self._indent -= 1

    def _require(self, *tests: str) -> None:
        if tests:
            self._emit(f"if not ({' and '.join(tests)}): raise ValueError")

    def _checkpoint(self, piece: Line | Repeat | OneOf | Condition, block: Block, passes: str = "") -> str:
        self._checkpoints.append(_Checkpoint(piece, block, self.variables, passes))
        return f"at = {len(self._checkpoints) - 1}"

    def _pass(self, block: Block) -> None:
        """Emits one pass through a block, which leaves each of its keys in a variable."""
        self.variables = {**self.variables, **{key: Variable(self.fresh(), self.depth) for key in block.keys}}
        start = len(self._code)
        self._block(block)
        self._code[start:start] = [f"{' ' * self._indent}{cache} = []" for cache in self.caches.pop(self.depth, [])]

    def _block(self, block: Block, split: bool = False) -> None:
        for statement in block.statements:
            if isinstance(statement, Line):
                self._emit(self._checkpoint(statement, block))
                self._line(statement, split and statement is block.statements[0])
            elif isinstance(statement, OneOf):
                self._one_of(statement, block)
            else:
                self._repeat(statement, block)
        for condition in block.conditions:
            self._emit(self._checkpoint(condition, block))
            with self._under("try:"):
                self._require(self.condition(condition.expression))
            self._emit("except NoValues: pass")

    def _repeat(self, repeat: Repeat, block: Block) -> None:
        count, passes, outer = repeat.count, self.fresh(), self.variables
        checkpoint = self._checkpoint(repeat, block, passes)
        columns = {key: self.fresh() for key in repeat.body.keys}
        self._emit(checkpoint, *(f"{column} = []" for column in columns.values()))
        if isinstance(count, Counted):
            first, position = self._size(count, passes), self.fresh()
            if count.position:
                self.variables = {**outer, count.position: Variable(position, self.depth + 1)}
            left = self._table(repeat, passes, position, first, list(columns.values()))
            header = f"for {position} in range({first}, {first} + {left}):"
        else:
            most = self.fresh()
            self._emit(f"{passes} = 0", f"{most} = {self.single(count.high)}")
            left = "end"
            header = f"while {'i < end' if count.closing is None else f'lines[i] != {self.constant(count.closing)}'}:"
        # One scan of the text may show that plain `int` will do, which is faster.
        self._emit(
            f"if {left} >= {_MANY} and not scanned: scanned, integer = True, int if int_is_strict(text) else long"
        )
        with self._under(header):
            if not isinstance(count, Counted):
                self._require(f"{passes} < {most}")
            if self._restoring or all(isinstance(statement, Repeat) for statement in repeat.body.statements):
                self._emit(checkpoint, "idle -= 1")
                self._require("idle > 0")
            self.depth += 1
            self._pass(repeat.body)
            self.depth -= 1
            self._emit(*(f"{column}.append({self.variables[key].source})" for key, column in columns.items()))
            if not isinstance(count, Counted):
                self._emit(checkpoint, f"{passes} += 1")
        self.variables = outer
        if not isinstance(count, Counted):
            self._require(f"{self.single(count.low)} <= {passes} <= {most}")
            self._emit(f"i += {int(count.closing is not None)}")
        listed = ", ".join(f"{key!r}: {column}" for key, column in columns.items())
        self._emit(f"{outer[repeat.key].source} = Passes({passes}, {{{listed}}})")

    def _table(self, repeat: Repeat, passes: str, position: str, first: str, targets: list[str]) -> str:
        """Emits a try at reading a block of one plain line in bulk. Returns the source of how many passes are left.

        If anything is amiss the block is read again line by line, which finds the place.
        """
        line, *others = repeat.body.statements
        if others or not isinstance(line, Line) or not line.fields:
            return passes
        fields = [item for item in line.fields if isinstance(item, Field) and not item.count]
        if len(fields) < len(line.fields) or any(item.name in self._long for item in fields):
            return passes
        left, outer, kinds = self.fresh(), self.variables, self.constant([item.kind for item in fields])
        self.depth += 1
        self.variables = {**outer, **{item.name: Variable(self.fresh(), self.depth) for item in fields}}
        names = [self.variables[item.name].source for item in fields]
        tests = [self._test(item.kind, name) for item, name in zip(fields, names)]
        tests += [self.condition(condition.expression) for condition in repeat.body.conditions]
        self._emit(f"{left} = {passes}")
        with self._under(f"if {passes} >= {_MANY}:"):
            with self._under("try:"):
                self._emit(f"table = columns(lines[i:i + {passes}], {passes}, {kinds})")
                with self._under(f"for {position}, {', '.join(names)} in zip(counting({first}), *table):"):
                    self._emit(*(f"{cache} = []" for cache in self.caches.pop(self.depth, [])))
                    self._require(*tests)
                self._emit(f"{', '.join(targets)}, = table", f"i += {passes}", f"{left} = 0")
            self._emit("except (ValueError, TypeError, ArithmeticError): pass")
        self.depth -= 1
        self.variables = outer
        return left

    def _size(self, count: Counted, target: str) -> str:
        """Emits a count's size into `target`, and returns the source of its first position."""
        first = self.single(count.first)
        self._emit(f"{target} = {self.single(count.last)}" + ("" if count.first == Constant(1) else f" - {first} + 1"))
        self._require(f"{target} >= 0")
        return first

    def _one_of(self, one_of: OneOf, block: Block) -> None:
        self._emit(self._checkpoint(one_of, block), "words = lines[i].split(' ')", "word = words[0]")
        all_keys = dict.fromkeys(key for branch in one_of.branches for key in branch.keys)
        for index, branch in enumerate(one_of.branches):
            line = branch.statements[0]
            assert isinstance(line, Line)
            with self._under(f"{'elif' if index else 'if'} {self._starts(line)}:"):
                absent = "".join(f"{self.variables[key].source} = " for key in all_keys if key not in branch.keys)
                self._emit(f"{self.variables[one_of.key].source} = {index}", *([absent + "None"] if absent else []))
                self._block(branch, split=True)
        self._emit("else: raise ValueError")

    def _starts(self, line: Line) -> str:
        """Returns the source that says whether `words` start as this line does."""
        if not line.fields:
            return "not lines[i]"
        first = line.fields[0]
        if isinstance(first, Literal):
            wanted = first.text.split(" ")
            if len(wanted) == 1:
                return f"word == {self.constant(first.text)}"
            return f"words[:{len(wanted)}] == {self.constant(wanted)}"
        if isinstance(first.kind, Texts):
            return self._test(first.kind, "lines[i]" if len(line.fields) == 1 else "word")
        return f"(x := number({self.constant(first.kind)}, word)) is not None and {self._test(first.kind, 'x')}"

    def _line(self, line: Line, split: bool) -> None:
        if self._restoring and all(isinstance(item, Field) and item.count for item in line.fields):
            # Supply the line if its arrays must be empty and the file has something else there.
            counts = [item.count for item in line.fields if isinstance(item, Field) and item.count]
            own = {item.name for item in line.fields if isinstance(item, Field)}
            sizes = [Binary("<", count.last, count.first) for count in counts]
            empty = " and ".join(self.single(size) for size in sizes if own.isdisjoint(names_in(size))) or "True"
            self._emit(f"if {empty} and (i == end or lines[i]): lines.insert(i, ''); end += 1")
        if not line.fields:
            self._require("not lines[i]")
        elif any(isinstance(item, Field) and item.count for item in line.fields):
            self._line_with_arrays(line, split)
        else:
            self._plain_line(line, split)
        self._emit("i += 1")

    def _plain_line(self, line: Line, split: bool) -> None:
        targets, conversions, tests = [], [], []
        for item in line.fields:
            if isinstance(item, Literal):
                for word in item.text.split(" "):
                    targets.append(self.fresh())
                    if not split or item is not line.fields[0] or len(line.fields) == 1:
                        tests.append(f"{targets[-1]} == {self.constant(word)}")
            else:
                targets.append(variable := self.variables[item.name].source)
                if not isinstance(item.kind, Texts):
                    conversions.append(f"{variable} = {self._conversion(item, variable)}")
                tests.append(self._test(item.kind, variable))
        last = line.fields[-1]
        if len(targets) == 1:
            self._emit(f"{targets[0]} = lines[i]")
        elif not (isinstance(last, Field) and isinstance(last.kind, Texts)):
            words = "words" if split else "lines[i].split(' ')"
            self._emit(f"{', '.join(targets)}, = {words}")
        else:
            self._emit(f"words = lines[i].split(' ', {len(targets) - 1})")
            self._require(f"len(words) < {len(targets)} or words[-1]")
            self._emit(f"if len(words) < {len(targets)}: words.append('')", f"{', '.join(targets)} = words")
        self._emit(*conversions)
        self._require(*tests)

    def _line_with_arrays(self, line: Line, split: bool) -> None:
        only = line.fields[0]
        if len(line.fields) == 1 and isinstance(only, Field) and only.count:
            first = self._size(only.count, "size")
            self._array(only, only.count, first, "lines[i].split(' ') if size or lines[i] else []", "lines[i]")
            return
        if not split:
            self._emit("words = lines[i].split(' ')")
        self._emit("p = 0")
        for item in line.fields:
            if isinstance(item, Literal):
                wanted = item.text.split(" ")
                self._require(f"words[p:p + {len(wanted)}] == {self.constant(wanted)}")
                self._emit(f"p += {len(wanted)}")
            elif item.count:
                part = "words[p:p + size]"
                self._array(item, item.count, self._size(item.count, "size"), part, f"' '.join({part})")
                self._emit("p += size")
            else:
                variable = self.variables[item.name].source
                if isinstance(item.kind, Texts) and item is line.fields[-1]:
                    self._require("not p or words[p:] != ['']")
                    self._emit(f"{variable} = ' '.join(words[p:])", "p = len(words)")
                else:
                    self._emit(f"{variable} = {self._conversion(item, 'words[p]')}", "p += 1")
                self._require(self._test(item.kind, variable))
        self._require("p == len(words) or not lines[i]")

    def _array(self, item: Field, count: Counted, first: str, words: str, text: str) -> None:
        """Emits the reading of `size` values, given the source of their words and of their text."""
        variable, kind = self.variables[item.name].source, item.kind
        if not isinstance(kind, Integers):
            self._emit(f"{variable} = converted({words}, {self.constant(kind)})")
        elif item.name in self._long:
            self._emit(f"{variable} = list(map(long, {words}))")
        else:
            self._emit(f"{variable} = integers({text}, size) if size >= {_MANY} else list(map(integer, {words}))")
        self._require(f"len({variable}) == size")
        outer, position = self.variables, self.fresh()
        if count.position:
            self.variables = {**outer, count.position: Variable(position, self.depth + 1)}
        self.depth += 1
        test = self._test(kind, "x")
        items = f"{position}, x in enumerate({variable}, {first})" if count.position else f"x in {variable}"
        with self._under(f"for {items}:"):
            self._emit(*(f"{cache} = []" for cache in self.caches.pop(self.depth, [])))
            self._require(test)
        self.depth -= 1
        self.variables = outer

    def _conversion(self, item: Field, word: str) -> str:
        if isinstance(item.kind, Decimals):
            spelt = self.constant(decimal_pattern(item.kind.places, item.kind.exactly))
            return f"Decimal({spelt}({word})[0])"  # No match is a TypeError.
        if isinstance(item.kind, Texts):
            return word
        return f"{'long' if item.name in self._long else 'integer'}({word})"

    def _test(self, kind: Kind, value: str) -> str:
        """Returns the source that says whether a value is within its bounds, or matches its pattern."""
        if not isinstance(kind, Texts):
            # A Decimal compares faster with another than with an int.
            low, high = (
                self.constant(decimal.Decimal(end.value))
                if isinstance(kind, Decimals) and isinstance(end, Constant)
                else self.single(end)
                for end in (kind.low, kind.high)
            )
            return f"{low} <= {value} <= {high}"
        pattern = kind.pattern
        counts, match = matcher(pattern)
        if counts and isinstance(pattern, Times) and isinstance(pattern.item, Letters):
            run = self.constant(run_of(pattern.item.letters).fullmatch)
            return f"{self.single(pattern.low)} <= len({value}) <= {self.single(pattern.high)} and {run}({value})"
        return f"{self.constant(match)}({', '.join([value, *map(self.single, counts)])})"
