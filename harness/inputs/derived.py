"""The tools that an input description supplies, for each role that a problem does not fill by hand.

To supply another role, add a line to `_ROLES`.
"""

import importlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from harness.inputs.description import Description, reader
from harness.inputs.drawing import has_figures
from harness.inputs.splitting import has_separable_tests
from harness.judging.calling import InProcessTool
from harness.model.problem import Rules, Tool
from harness.model.roles import Role


class _Supplier(NamedTuple):
    """A function that takes the description and then the role's own arguments, without the parameters.

    It is named, not imported, so that loading a problem pays only for the roles that are used.
    """

    module: str
    """Within `harness.inputs`."""
    function: str
    applies: Callable[[Description], bool] = lambda description: True


_ROLES = {
    Role.SPLIT: _Supplier("splitting", "split", has_separable_tests),
    Role.JOIN: _Supplier("splitting", "join", has_separable_tests),
    Role.RANDOM_CASES: _Supplier("generation", "random_cases"),
    Role.MUTATE: _Supplier("generation", "mutate"),
    Role.SPACE: _Supplier("generation", "space"),
    Role.ENUMERATE: _Supplier("generation", "enumerate_inputs"),
    Role.STRATEGY: _Supplier("generation", "strategy"),
    Role.EXPLAIN: _Supplier("drawing", "explain", has_figures),
    Role.DRAW: _Supplier("drawing", "draw", has_figures),
    Role.BOUNDS: _Supplier("bounds", "bounds_reached"),
}


@dataclass(frozen=True)
class DerivedTool(InProcessTool):
    """One role, filled from a description."""

    role: Role
    source: Description

    @property
    def name(self) -> str:
        return f"the input description's `{self.role}`"

    @property
    def description(self) -> Description:
        return self.source

    def load(self) -> Callable[..., Any]:
        if self.role is Role.VALIDATE:
            read = reader(self.source)
            return lambda text, parameters: read(text) is not None
        module, name, _ = _ROLES[self.role]
        function = getattr(importlib.import_module(f"harness.inputs.{module}"), name)
        return lambda *arguments: function(self.source, *arguments[:-1])


def derived_roles(description: Description) -> list[Role]:
    """Returns the roles that this description can fill, besides `validate`."""
    return [role for role, supplier in _ROLES.items() if supplier.applies(description)]


def validators_with(rules: Rules, description: Description | None) -> tuple[Tool, ...]:
    """Returns the rules' validators, with this description in place of any other."""
    by_hand = tuple(tool for tool in rules.validators if not isinstance(tool, DerivedTool))
    return (DerivedTool(Role.VALIDATE, description), *by_hand) if description else by_hand


def with_description(rules: Rules, description: Description | None, without: Collection[Role] = ()) -> Rules:
    """Returns the rules with this description as their first validator, and in each role that has no other tool."""
    tools = {role: tool for role, tool in rules.tools.items() if not isinstance(tool, DerivedTool)}
    if description:
        for role in derived_roles(description):
            if role not in without:
                tools.setdefault(role, DerivedTool(role, description))
    return replace(rules, tools=tools, validators=validators_with(rules, description))
