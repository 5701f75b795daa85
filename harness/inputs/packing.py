"""How many cases a problem's input file holds."""

import sys

from harness.model.problem import Rules
from harness.model.roles import Role


def has_cases(rules: Rules) -> bool:
    return Role.SPLIT in rules.tools and Role.JOIN in rules.tools


def cases_a_file(rules: Rules) -> int:
    """The most that a legal file may hold."""
    return int(rules.parameters.get("max_cases", sys.maxsize)) if has_cases(rules) else 1
