"""Small helpers for messages."""

from __future__ import annotations

from collections.abc import Collection


def quoted(value: object, width: int = 40) -> str:
    """A value as a message shows it: short, and with anything that is not plain ASCII spelled out."""
    text = ascii(value[: width + 1] if isinstance(value, str) else value)
    return text if len(text) <= width + 2 else text[:width] + "..."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def numbered(noun: str, numbers: Collection[int]) -> str:
    """Such as "key 3" or "keys 1, 2"."""
    return f"{noun}{'' if len(numbers) == 1 else 's'} {', '.join(map(str, sorted(numbers)))}"
