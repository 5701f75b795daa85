"""The last step of a validator: the text must be, byte for byte, what the formatter writes."""

from __future__ import annotations

from itertools import zip_longest

from reference.wording import quoted


def require_same(text: str, canonical: str) -> None:
    if text == canonical:
        return
    if text + "\n" == canonical:
        last = canonical.count("\n")
        raise ValueError(f"line {last}: the last line must end with a line break")
    for number, (found, wanted) in enumerate(zip_longest(text.split("\n"), canonical.split("\n")), 1):
        if found is not None and not found.strip() and (found != wanted or text.count("\n") >= number):
            raise ValueError(f"line {number}: the line is blank, but there must be no blank lines")
        if found != wanted:
            raise ValueError(f"line {number}: found {quoted(found)}, but it must be written as {quoted(wanted)}")
