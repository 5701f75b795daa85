"""The tools of a function problem with no input description. They know only that each line holds Python literals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from harness.judging.calling import InProcessTool
from harness.judging.function_driver import arguments_of, literal
from harness.model.problem import Rules
from harness.model.roles import Role

_SHORT = 16
"""In a list this short, a cut is tried at every place."""


@dataclass(frozen=True)
class LiteralTool(InProcessTool):
    """One role, for inputs that are calls."""

    role: Role

    @property
    def name(self) -> str:
        return f"the function's `{self.role}`"

    def load(self) -> Callable[..., Any]:
        return _FUNCTIONS[self.role]


def with_literal_tools(rules: Rules) -> Rules:
    """Returns the rules with these tools in the roles that nothing else fills, or without them if they do not apply."""
    tools = {role: tool for role, tool in rules.tools.items() if not isinstance(tool, LiteralTool)}
    validators = tuple(tool for tool in rules.validators if not isinstance(tool, LiteralTool))
    if rules.function and not rules.description:
        tools = {role: LiteralTool(role) for role in (Role.SPLIT, Role.JOIN, Role.REDUCE)} | tools
        validators = (LiteralTool(Role.VALIDATE), *validators)
    return replace(rules, tools=tools, validators=validators)


def _validate(text: str, parameters: object) -> None:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            arguments_of(line)
        except ValueError:
            raise ValueError(f"line {number}: expected a call's arguments as literals, such as [2, 1], 'a'") from None


def _split(text: str, parameters: object) -> list[str]:
    return [line + "\n" for line in text.split("\n") if line.strip()] or [text]


def _reduce(text: str, parameters: object) -> Iterator[str]:
    """Yields the call with one argument made smaller."""
    arguments, keywords = arguments_of(text)
    names = ["" for _ in arguments] + [f"{name}=" for name in keywords]
    for values in _with_one_smaller([*arguments, *keywords.values()]):
        yield ", ".join(name + literal(value) for name, value in zip(names, values, strict=True)) + "\n"


def _with_one_smaller(items: list[Any]) -> Iterator[list[Any]]:
    for index, item in enumerate(items):
        yield from ([*items[:index], smaller, *items[index + 1 :]] for smaller in _smaller(item))


def _smaller(value: Any) -> Iterator[Any]:
    """Nothing says what is legal, so it never empties a list or a text, or changes a number's sign or type."""
    if isinstance(value, list | str):
        size = len(value) // 2
        while size:
            for start in range(0, len(value), size if len(value) > _SHORT else 1):
                yield value[:start] + value[start + size :]  # type: ignore[operator]
            size //= 2
    if isinstance(value, list | tuple):
        yield from map(type(value), _with_one_smaller(list(value)))
    elif isinstance(value, dict):
        yield from ({key: item for key, item in value.items() if key != gone} for gone in value if len(value) > 1)
        yield from (dict(zip(value, items, strict=True)) for items in _with_one_smaller(list(value.values())))
    elif type(value) is int and abs(value) > 1:
        sign = 1 if value > 0 else -1
        yield from dict.fromkeys((sign, sign * (abs(value) // 2), value - sign))


_FUNCTIONS: dict[Role, Callable[..., Any]] = {
    Role.VALIDATE: _validate,
    Role.SPLIT: _split,
    Role.JOIN: lambda texts, parameters: "".join(texts),
    Role.REDUCE: _reduce,
}
