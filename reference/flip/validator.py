"""Flip Game's strict validator."""

from __future__ import annotations

from reference.canonical import require_same
from reference.flip.case import format_board, parse, shape_of
from reference.parameters import Params


def validate(text: str, params: Params) -> None:
    require_same(text, format_board(parse(text, shape_of(params))))
