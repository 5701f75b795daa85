"""A description prepared for drawing: its fields and blocks, with each condition attached where it can be met."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from harness.inputs.description import evaluator
from harness.inputs.description.errors import Undefined
from harness.inputs.description.expressions import Call, Constant, Expression, names_in
from harness.inputs.description.syntax import Decimals, Field, Pattern, Source, Texts
from harness.inputs.description.values import Pass
from harness.inputs.generation.domain import Domain
from harness.inputs.generation.narrowing import Narrower, Span
from harness.inputs.generation.texts import Form, all_texts, count_texts, form_of

Evaluator = Callable[[Pass], Any]
_MOST_WORDS = 64


class Stuck(Exception):
    """A condition or a range cannot be met after what has been drawn. Drawing `names` again may help."""

    def __init__(self, source: Source, names: frozenset[str]) -> None:
        self.source, self.names = source, names


@dataclass(eq=False)
class Rule:
    """What a condition asks of one field, given the fields before it."""

    source: Source
    needs: frozenset[str]
    optional: tuple[str, ...]
    """Names from a `one of`. Where one has no value, the rule asks nothing."""
    narrower: Narrower | None
    test: Evaluator | None
    """Set where this field is the condition's last."""

    def holds(self, scope: Pass) -> bool:
        return self.test is None or self._is_idle(scope) or bool(self.test(scope))

    def narrow(self, domain: Domain, scope: Pass) -> Domain:
        return domain if self.narrower is None or self._is_idle(scope) else self.narrower(domain, scope)

    def _is_idle(self, scope: Pass) -> bool:
        return bool(self.optional) and any(scope.get(name) is None for name in self.optional)


@dataclass(eq=False)
class Check:
    """A condition on many values, which is tested once the last of them is drawn."""

    source: Source
    names: frozenset[str]
    test: Evaluator
    mend: Callable[[Pass], None] | None = None


@dataclass(eq=False)
class Goal:
    """A function of the language's table, to be met by construction while `loop` is drawn."""

    function: str
    source: Source
    names: frozenset[str]
    loop: "Loop"
    cells: tuple["Cell", ...] = ()
    """Its arguments, if each is one whole field."""
    is_falling: bool = False
    """For `sorted(-a)` and `increasing(-a)`, whose field is `a`."""
    arguments: tuple[Evaluator, ...] = ()
    """Its arguments at one item, or for `count` the value to count, or for `any` and `sum` the whole call."""
    totals: Callable[[Pass], Domain] | None = None
    """The sums or counts that would do."""
    vertices: Callable[[Pass], tuple[int, int]] | None = None
    """The first vertex and their number."""
    forced: dict["Cell", list[Rule]] = field(default_factory=dict)
    """For `any`: the rules that make one item meet it."""
    share: str = ""
    """For a sum that is shared out pass by pass: the prefix of the names that hold one pass's bounds."""
    each: Callable[[Pass], Span] | None = None
    """For such a sum: the least and the most that a pass can add."""


@dataclass(eq=False, kw_only=True)
class Node:
    """A field, an array or a block. A plain one only holds the checks of a body that has no field."""

    key: str
    source: Source
    order: int
    body: "Body"
    """The one that it stands in."""
    checks: list[Check] = field(default_factory=list)

    @cached_property
    def loops(self) -> tuple["Loop", ...]:
        return self.body.loops


@dataclass(eq=False)
class Body:
    """The nodes of the whole input, of a loop's pass, or of one branch."""

    owner: "Loop | Choice | None"
    keys: tuple[str, ...]
    nodes: list[Node] = field(default_factory=list)

    @cached_property
    def bodies(self) -> tuple["Body", ...]:
        """This one and those around it, the outermost first."""
        return (*self.owner.body.bodies, self) if self.owner else (self,)

    @cached_property
    def loops(self) -> tuple["Loop", ...]:
        return tuple(body.owner for body in self.bodies if isinstance(body.owner, Loop))

    def walk(self) -> Iterator[Node]:
        for node in self.nodes:
            yield node
            for inner in (node.inner,) if isinstance(node, Loop) else node.branches if isinstance(node, Choice) else ():
                yield from inner.walk()

    @cached_property
    def cells(self) -> tuple["Cell", ...]:
        """The fields at every depth."""
        return tuple(node for node in self.walk() if isinstance(node, Cell))


@dataclass(eq=False, kw_only=True)
class Choice(Node):
    """A `one of`."""

    branches: list[Body] = field(default_factory=list)


@dataclass(eq=False, kw_only=True)
class Loop(Node):
    """A `repeat`, a `tests` block or an array. Where the input holds no count, a hidden field before it does."""

    size: Expression
    first: Expression
    position: str | None
    is_array: bool = False
    is_tests: bool = False
    inner: Body = field(init=False)
    goals: list[Goal] = field(default_factory=list)
    beside: dict[str, Expression] = field(default_factory=dict)
    """Earlier columns of the same length that its rules read item by item, by the names that they have there."""

    behind: dict[str, tuple[str, int]] = field(default_factory=dict)
    """Its own earlier items that its rules read, likewise: the field, and how many passes back."""

    @cached_property
    def varying(self) -> frozenset[str]:
        """The names whose values differ from pass to pass."""
        names = {node.key for node in self.inner.walk()} | {self.position or ""} | {*self.beside, *self.behind}
        names |= {node.position or "" for node in self.inner.walk() if isinstance(node, Loop)}
        return frozenset(names | {goal.share + end for goal in self.goals if goal.share for end in "<>"})

    @cached_property
    def count(self) -> Evaluator:
        return evaluator(self.size)

    @cached_property
    def start(self) -> Evaluator:
        return evaluator(self.first)


@dataclass(eq=False, kw_only=True)
class Cell(Node):
    """A field. It is drawn as a whole number: a decimal in units of its last place, and a text's length."""

    field: Field
    lows: list[Expression]
    highs: list[Expression]
    least: int = 0
    most: int = 0
    """Whole numbers that it never lies outside."""
    rules: list[Rule]
    goals: list[Goal]
    is_size: bool = False
    """Whether the input's length depends on it."""
    is_extent: bool = False
    """Whether it bounds many later values, as a number of vertices does."""
    is_free: bool = True
    """Whether nothing after it depends on it."""
    equal: Evaluator | None = None
    """The text that a condition says it is."""

    @cached_property
    def pattern(self) -> Pattern | None:
        return self.field.kind.pattern if isinstance(self.field.kind, Texts) else None

    @cached_property
    def scale(self) -> int:
        return int(10**self.field.kind.places) if isinstance(self.field.kind, Decimals) else 1

    @cached_property
    def is_integer(self) -> bool:
        return not isinstance(self.field.kind, Decimals | Texts)

    @cached_property
    def bound_names(self) -> frozenset[str]:
        return frozenset(name for bound in (*self.lows, *self.highs) for name in names_in(bound))

    @cached_property
    def needs(self) -> frozenset[str]:
        return self.bound_names.union(*(rule.needs for rule in self.rules))

    @cached_property
    def is_steady(self) -> bool:
        """Whether its bounds and rules are the same for all the items of its loop."""
        return self._varying.isdisjoint(self.needs)

    @cached_property
    def _varying(self) -> frozenset[str]:
        return self.loops[-1].varying if self.loops else frozenset()

    @cached_property
    def moving(self) -> frozenset[str]:
        """The names in its bounds that differ from one item to the next."""
        return self.bound_names & self._varying

    @cached_property
    def bounds(self) -> Callable[[Pass], tuple[int, int]]:
        return self._compiled(self.lows, self.highs)

    @cached_property
    def _steady_bounds(self) -> Callable[[Pass], tuple[int, int]]:
        lows, highs = ([e for e in side if self._varying.isdisjoint(names_in(e))] for side in (self.lows, self.highs))
        return self._compiled(lows, highs)

    def _compiled(self, lows: list[Expression], highs: list[Expression]) -> Callable[[Pass], tuple[int, int]]:
        low = evaluator(Call("max", (Constant(self.least), *lows, Constant(self.least))))
        high = evaluator(Call("min", (Constant(self.most), *highs, Constant(self.most))))
        scale, is_decimal = self.scale, isinstance(self.field.kind, Decimals)

        def bounds(scope: Pass) -> tuple[int, int]:
            try:
                least, most = low(scope), high(scope)
            except Undefined:
                return 1, 0
            if is_decimal:
                return math.ceil(Fraction(least) * scale), math.floor(Fraction(most) * scale)
            return least, most

        return bounds

    def domain(self, scope: Pass) -> Domain:
        """Returns the values that its bounds and rules leave here."""
        domain = Domain((self.bounds(scope),))
        for rule in self.rules:
            domain = rule.narrow(domain, scope)
        return domain

    def steady_domain(self, scope: Pass) -> Domain:
        """Returns the values left by what is the same for all the items of its loop."""
        domain = Domain((self._steady_bounds(scope),))
        for rule in self.rules:
            if self._varying.isdisjoint(rule.needs):
                domain = rule.narrow(domain, scope)
        return domain

    def value(self, units: int) -> Any:
        """Returns the number that so many units make."""
        kind = self.field.kind
        return kind.value(units) if isinstance(kind, Decimals) else units

    def units(self, value: Any) -> int:
        if isinstance(value, str):
            return len(value)
        return value * self.scale if isinstance(value, int) else int(Fraction(value) * self.scale)

    @cached_property
    def fixed_form(self) -> Form | None:
        """Its pattern, if the counts in it are constants."""
        try:
            return form_of(self.pattern, {}) if self.pattern else None
        except (KeyError, Undefined):
            return None

    def form(self, scope: Pass) -> Form:
        assert self.pattern
        try:
            return self.fixed_form or form_of(self.pattern, scope)
        except Undefined:
            raise Stuck(self.source, self.needs) from None

    @cached_property
    def words(self) -> tuple[str, ...]:
        """All its texts, if it is a choice of a few words such as `/ADD|DEL/`."""
        form = self.fixed_form
        if not form or (form.letters and form.longest > 1) or count_texts(form) > _MOST_WORDS:
            return ()
        return tuple(dict.fromkeys(all_texts(form)))

    @cached_property
    def width(self) -> int:
        """About how many bytes a number takes. Short ones count for more, as they take as long to make and read."""
        digits = max(self.most.bit_length(), self.least.bit_length()) * 3 // 10 + self.scale.bit_length() * 3 // 10
        return max(5, digits + 2) if digits < 12_000 else 20
