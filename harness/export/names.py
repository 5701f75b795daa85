"""File names that every judge takes, and that sort in suite order."""

import re
from collections.abc import Iterable, Sequence

from harness.model.suite import Case, Group

_LONGEST = 80


def plain_name(name: str) -> str:
    """Only ASCII letters, digits, `_` and `-`. It is empty if the name had none of the first three."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", name)[:_LONGEST].strip("-")


def numbered(names: Sequence[str]) -> list[str]:
    width = len(str(len(names)))
    return [f"{number:0{width}}-{plain_name(name)}".rstrip("-") for number, name in enumerate(names, 1)]


def named_groups(groups: Sequence[Group]) -> list[tuple[str, Group]]:
    return list(zip(numbered([group.rules.name for group in groups]), groups, strict=True))


def named_cases(cases: Sequence[Case]) -> list[tuple[str, Case]]:
    return list(zip(numbered([case.name.rpartition("/")[2] for case in cases]), cases, strict=True))


def listed(names: Iterable[str], most: int = 6) -> str:
    """For a message."""
    everything = list(names)
    rest = f" and {len(everything) - most} more" if len(everything) > most else ""
    return ", ".join(everything[:most]) + rest
