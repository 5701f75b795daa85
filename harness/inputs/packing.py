"""How many cases a problem's input file holds."""

import sys
from contextlib import suppress

from harness.errors import InputError
from harness.inputs.splitting import most_tests
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.support.text import excerpt


def has_cases(rules: Rules) -> bool:
    return Role.SPLIT in rules.tools and Role.JOIN in rules.tools


def cases_a_file(rules: Rules) -> int:
    """Returns the most cases that a legal file may hold."""
    if not has_cases(rules):
        return 1
    if described := rules.tools[Role.JOIN].description:
        return min(most_tests(described), sys.maxsize)
    given = rules.parameters.get("max_cases", sys.maxsize)
    with suppress(TypeError, ValueError, OverflowError):
        if int(given) >= 1:
            return min(int(given), sys.maxsize)
    raise InputError(
        f"the parameter `max_cases` of {rules.problem} is {'empty' if given is None else excerpt(repr(given), 40)}, "
        "but must be a whole number from 1 up: the most cases that `join` may put in a file. Leave it out for no limit"
    )
