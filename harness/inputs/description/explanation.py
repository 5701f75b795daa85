"""Says in words why the reader refused an input. The reader itself only finds where, so that it can be fast."""

from __future__ import annotations

import contextlib
import decimal
import operator
from typing import Any

from . import functions
from .errors import InputError, Undefined
from .evaluation import Place, arguments_of, evaluate, trace
from .expressions import Call, Constant, Expression, Index, Name, as_written, gathered, operands, show, spread_names
from .matching import counts_in, matches, run_of
from .spelling import misspelling, number
from .syntax import Block, Condition, Counted, Field, Letters, Line, Literal, OneOf, Repeat, Texts, Times, Until
from .values import Pass, quote, shorten
from .writing import lines_of

MAX_EMPTY_PASSES = 250_000


class _Refusal(Exception):
    """What is wrong with the line at hand."""


def explain(piece: Line | Repeat | OneOf, lines: list[str], index: int, scope: Pass, passes: int) -> InputError:
    """Returns the error for a statement that could not be read at `lines[index]`, after `passes` of a block."""
    try:
        if isinstance(piece, Repeat):
            _check_count(piece, index == len(lines), scope, passes)
        elif index >= len(lines):
            raise _Refusal(f"the input ends before `{shorten(piece.source.text, 60)}`")
        elif isinstance(piece, OneOf):
            starts = ", ".join(f"`{_start(branch)}`" for branch in piece.branches)
            raise _Refusal(f"{quote(lines[index])} starts with none of {starts}")
        else:
            _check_line(piece, lines[index], scope)
    except _Refusal as refusal:
        return InputError(str(refusal), index + 1)
    return InputError(f"this does not fit `{shorten(piece.source.text, 60)}`", index + 1)


def _start(branch: Block) -> str:
    line = branch.statements[0]
    return line.fields[0].source.text if isinstance(line, Line) and line.fields else '""'


def _value(expression: Expression, scope: Pass) -> Any:
    try:
        return evaluate(expression, scope)
    except Undefined as error:
        raise _Refusal(f"{show(expression)} has no value: {error}") from None


def _bound(expression: Expression, scope: Pass) -> str:
    value = quote(_value(expression, scope))
    return value if isinstance(expression, Constant) else f"{show(expression)} = {value}"


def _size(count: Counted, scope: Pass, what: str) -> int:
    size = _value(count.last, scope) - _value(count.first, scope) + 1
    if size < 0 or not isinstance(size, int):
        raise _Refusal(f"`{what}` has the count {quote(size)}, which no input can meet")
    return size


def _check_count(repeat: Repeat, at_end: bool, scope: Pass, passes: int) -> None:
    count, what = repeat.count, repeat.source.text
    if isinstance(count, Until):
        if at_end and count.closing is not None:
            raise _Refusal(f"the input ends without the closing line {quote(count.closing)}")
        if passes < _value(count.low, scope):
            raise _Refusal(f"`{what}` ends after {passes}, below its lower bound {_bound(count.low, scope)}")
        if passes >= _value(count.high, scope):
            raise _Refusal(f"`{what}` goes on past its upper bound {_bound(count.high, scope)}")
    else:
        _size(count, scope, what)
    raise _Refusal(f"`{what}` passes the limit of {MAX_EMPTY_PASSES:,} passes that read no line")


def _check_line(line: Line, text: str, scope: Pass) -> None:
    words, at = text.split(" ") if text else [], 0
    if "\r" in text or "\t" in text:
        raise _Refusal(f"{quote(text)} holds a {'tab' if chr(9) in text else 'carriage return'}")
    for item in line.fields:
        if isinstance(item, Literal):
            wanted = item.text.split(" ")
            if words[at : at + len(wanted)] != wanted:
                raise _Refusal(f"expected {quote(item.text)}, but found {quote(' '.join(words[at:]))}")
            at += len(wanted)
        elif item.count:
            at += _check_array(item, item.count, words[at:], scope)
        elif isinstance(item.kind, Texts) and item is line.fields[-1]:
            scope[item.name] = _check_value(item, as_written(item.name), " ".join(words[at:]), scope)
            at = len(words) if scope[item.name] else at
        elif at < len(words):
            scope[item.name], at = _check_value(item, as_written(item.name), words[at], scope), at + 1
        else:
            raise _Refusal(
                f"{as_written(item.name)} is missing: the line is {quote(text)}, and should be `{line.source.text}`"
            )
    if rest := words[at:]:
        if not any(rest):
            raise _Refusal("the line ends with a blank")
        last = line.fields[-1] if line.fields else None
        count = f", which has {len(scope[last.name])} values" if isinstance(last, Field) and last.count else ""
        place = f"after `{last.source.text}`{count}" if last else "where the line should be empty"
        raise _Refusal(f"unexpected {quote(' '.join(rest))} {place}")


def _check_array(item: Field, count: Counted, words: list[str], scope: Pass) -> int:
    size, first = _size(count, scope, item.source.text), _value(count.first, scope)
    values = []
    for position, word in enumerate(words[:size], first):
        if count.position:
            scope[count.position] = position
        values.append(_check_value(item, f"{as_written(item.name)}[{position}]", word, scope))
    if len(values) < size:
        raise _Refusal(
            f"{as_written(item.name)} has {len(values)} values, but `{item.source.text}` needs {quote(size)}"
        )
    scope[item.name] = values
    return size


def _check_value(item: Field, label: str, word: str, scope: Pass) -> Any:
    if isinstance(item.kind, Texts):
        _check_text(item, item.kind, label, word, scope)
        return word
    value = number(item.kind, word)
    if value is None:
        blank = f"there is an extra blank before {label}; single blanks part the fields"
        raise _Refusal(f"{label} is {quote(word)}, but {misspelling(item.kind, word)}" if word else blank)
    if value < _value(item.kind.low, scope):
        raise _Refusal(f"{label} is {quote(value)}, below its lower bound {_bound(item.kind.low, scope)}")
    if value > _value(item.kind.high, scope):
        raise _Refusal(f"{label} is {quote(value)}, above its upper bound {_bound(item.kind.high, scope)}")
    return value


def _check_text(item: Field, kind: Texts, label: str, word: str, scope: Pass) -> None:
    pattern = kind.pattern
    counts = dict.fromkeys(_bound(count, scope) for count in counts_in(pattern) if not isinstance(count, Constant))
    try:
        if matches(pattern, word, scope):
            return
    except Undefined as error:
        raise _Refusal(f"{label} is {quote(word)}: {error}") from None
    reason = f" with {', '.join(counts)}" if counts else ""
    if isinstance(pattern, Times) and isinstance(pattern.item, Letters):
        good = run_of(pattern.item.letters).match(word).end()  # type: ignore[union-attr]
        reason += f": character {good + 1} is {word[good]!r}" if good < len(word) else f": its length is {len(word)}"
    written = item.source.text.partition(":")[2].strip()
    raise _Refusal(f"{label} is {quote(word)}, which does not match {written}{reason}")


def explain_condition(condition: Condition, block: Block, end: int, scope: Pass) -> InputError:
    """Returns the error for a condition that fails for the pass through `block` that ends with line `end`."""
    with decimal.localcontext(functions.EXACT):
        place, reason = _failure(condition.expression, scope)
    start = end - len(lines_of(block, scope)) + 1
    offset = _offset(block, scope, place) if place else None
    message = f"`{shorten(condition.source.text, 100)}` does not hold"
    return InputError(f"{message}: {reason}" if reason else message, max(start + (offset or 0), 1))


def _mentioned(expression: Expression) -> list[Expression]:
    """Returns the parts of a condition whose values explain it."""
    if isinstance(expression, (Name, Index, Call)):
        is_truth = isinstance(expression, Call) and expression.function in ("any", "all")
        return [] if is_truth else [expression]
    return list(dict.fromkeys(part for operand in operands(expression) for part in _mentioned(operand)))


def _failure(expression: Expression, scope: Pass) -> tuple[Place | None, str]:
    """Returns where the first value that breaks a condition lies, and the values there."""
    if isinstance(expression, Call) and expression.function in _FLAWS:
        try:
            index, reason = _FLAWS[expression.function](expression, *arguments_of(expression, scope))
        except Undefined as error:
            return None, str(error)
        places = trace([], gathered(expression), scope)
        return None if index is None else next(step[0] for n, step in enumerate(places) if n == index), reason
    passed, trouble = 0, []
    try:
        for _, result in trace([expression], [expression], scope):
            if not result:
                break
            passed += 1
    except (ArithmeticError, TypeError) as error:
        trouble = [str(error) if isinstance(error, Undefined) else "division by zero"]

    def at_failure(shown: list[Expression]) -> tuple[Any, ...]:
        return next(step for n, step in enumerate(trace(shown, [expression], scope)) if n == passed)

    mentioned, values, place = _mentioned(expression), [], None
    for part in mentioned:
        with contextlib.suppress(ArithmeticError, TypeError, StopIteration):
            values.append(f"{show(part)} is {quote(at_failure([part])[1])}")
    with contextlib.suppress(ArithmeticError, TypeError, StopIteration):
        place = at_failure([])[0]
    if not any(spread_names(expression)):
        place = next(((part.name, {}) for part in reversed(mentioned) if isinstance(part, Name)), None)
    if place and place[0] in place[1]:
        values.append(f"at item {place[1][place[0]] + 1} of the array")
    return place, ", ".join(trouble + values)


def _offset(block: Block, values: Pass, place: Place) -> int | None:
    """Returns how many lines of a pass come before the place, if it lies in that pass."""
    name, offsets = place
    before = 0
    for statement in block.statements:
        inner = None
        if isinstance(statement, Line):
            fields = [item for item in statement.fields if isinstance(item, Field)]
            inner = 0 if any(item.name == name or item.name in offsets for item in fields) else None
        elif isinstance(statement, OneOf):
            inner = _offset(statement.branches[values[statement.key]], values, place)
        elif statement.key in offsets:
            passes, index = values[statement.key], offsets[statement.key]
            before += sum(len(lines_of(statement.body, passes[earlier])) for earlier in range(index))
            inner = _offset(statement.body, passes[index], place) or 0
        if inner is not None:
            return before + inner
        before += len(lines_of(Block((statement,)), values))
    return None


Flaw = tuple["int | None", str]
"""The index of the first value to blame, if one is, and the reason."""


def _repeated(call: Call, *columns: list[Any]) -> Flaw:
    seen = set()
    for index, row in enumerate(zip(*columns)):
        if row in seen:
            return index, f"{' '.join(map(quote, row))} comes twice"
        seen.add(row)
    return None, ""


def _out_of_order(call: Call, values: list[Any]) -> Flaw:
    in_order = operator.le if call.function == "sorted" else operator.lt
    index = next(index for index in range(1, len(values)) if not in_order(values[index - 1], values[index]))
    return index, f"{quote(values[index])} follows {quote(values[index - 1])}"


def _not_simple(call: Call, starts: list[Any], ends: list[Any]) -> Flaw:
    seen = set()
    for index, (a, b) in enumerate(zip(starts, ends)):
        if a == b or (a, b) in seen or (b, a) in seen:
            return index, f"the edge {quote(a)} {quote(b)} {'is a loop' if a == b else 'comes twice'}"
        seen.add((a, b))
    return None, ""


def _not_joined(call: Call, vertices: int, starts: list[int], ends: list[int], first: int) -> Flaw:
    for index, (a, b) in enumerate(zip(starts, ends)):
        if not (first <= a < first + vertices and first <= b < first + vertices):
            return index, f"the edge {quote(a)} {quote(b)} leaves the vertices {first}..{quote(first + vertices - 1)}"
    if len(starts) < vertices - 1 or (call.function == "tree" and len(starts) != vertices - 1) or vertices < 0:
        return None, f"{quote(vertices)} vertices have {len(starts)} edges"
    closing = functions.cycle_edges(vertices, starts, ends, first) or []
    if call.function == "tree":
        return closing[0], f"the edge {starts[closing[0]]} {ends[closing[0]]} closes a cycle"
    return None, f"the graph has {vertices - len(starts) + len(closing)} parts"


_FLAWS: dict[str, Any] = {
    "distinct": _repeated,
    "sorted": _out_of_order,
    "increasing": _out_of_order,
    "simple": _not_simple,
    "tree": _not_joined,
    "connected": _not_joined,
    "acyclic": lambda call, starts, ends: (None, "the edges hold a directed cycle"),
}
