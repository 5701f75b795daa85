"""Checks of the `parameters` in a problem.yaml."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from reference.wording import quoted

Params = Mapping[str, Any]

LONGEST_NO_WAY = 100


def refuse_unknown(params: Params, known: Sequence[str]) -> None:
    for name in params:
        if name not in known:
            close = get_close_matches(str(name), known, n=1, cutoff=0.5)
            advice = f"did you mean '{close[0]}'?" if close else f"the parameters are {', '.join(known)}"
            raise ValueError(f"there is no parameter {quoted(name)}; {advice}")


def check_number(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or not low <= value <= high:
        raise ValueError(f"{name} is {quoted(value)}, but must be a whole number from {low} to {high}")


def check_no_way(value: object) -> None:
    """The text stands between double quotes in the shipped solutions, and is one line of an answer."""
    if isinstance(value, bool):
        raise ValueError(f'no_way is {value}, but must be a text; put it in quotes, as YAML reads a bare "NO" as false')
    if not isinstance(value, (str, int)):
        raise ValueError(f"no_way is {quoted(value)}, but must be a text or a whole number")
    text = str(value)
    if not 1 <= len(text) <= LONGEST_NO_WAY or text != text.strip() or not text.isprintable():
        rule = f"be one line of 1 to {LONGEST_NO_WAY} printable characters, with no blank at either end"
        raise ValueError(f"no_way is {quoted(text)}, but must {rule}")
    if '"' in text or "\\" in text:
        raise ValueError(f"no_way is {quoted(text)}, but must hold no double quote and no backslash")
