"""The bounds of the statement, which a variant may change, and how far it may change them."""

from __future__ import annotations

from typing import NamedTuple

from reference.parameters import Params, check_no_way, check_number, refuse_unknown
from reference.wording import quoted


class Limits(NamedTuple):
    max_rows: int = 50
    max_columns: int = 50
    max_colours: int = 10
    max_records: int = 500
    max_keys: int = 50
    max_cases: int = 20
    repeated_edges: bool = True


CEILINGS = Limits(max_rows=200, max_columns=200, max_colours=16, max_records=10_000, max_keys=1_000, max_cases=1_000)
FLOORS = Limits(max_rows=1, max_columns=1, max_colours=0, max_records=0, max_keys=0, max_cases=1)
MOST_STATES = 100_000_000
"""Of cells times key sets. A textbook search keeps a byte or more for each."""

DEFAULT_NO_WAY = "zhuding gudu yisheng"


def limits_of(params: Params) -> Limits:
    return Limits(**{name: params[name] for name in Limits._fields if name in params})


def check_parameters(params: Params) -> None:
    refuse_unknown(params, (*Limits._fields, "no_way"))
    limits = limits_of(params)
    for name, value in limits._asdict().items():
        if name != "repeated_edges":
            check_number(name, value, getattr(FLOORS, name), getattr(CEILINGS, name))
        elif not isinstance(value, bool):
            raise ValueError(f"{name} is {quoted(value)}, but must be true or false")
    states = limits.max_rows * limits.max_columns * 2**limits.max_colours
    if states > MOST_STATES:
        raise ValueError(f"max_rows * max_columns * 2^max_colours is {states:,}, but must be at most {MOST_STATES:,}")
    check_no_way(params.get("no_way", DEFAULT_NO_WAY))
