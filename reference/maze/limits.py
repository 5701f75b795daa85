"""The bounds of the statement, which a variant may change, and how far it may change them."""

from __future__ import annotations

from typing import NamedTuple


class Limits(NamedTuple):
    max_rows: int = 50
    max_columns: int = 50
    max_colours: int = 10
    max_records: int = 500
    max_keys: int = 50
    max_cases: int = 20
    repeated_edges: bool = True


CEILINGS = Limits(max_rows=200, max_columns=200, max_colours=16, max_records=10_000, max_keys=1_000, max_cases=1_000)
