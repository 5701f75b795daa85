"""Validates an input by the problem's description. With `--group NAME` it checks that group's `where` too."""

from __future__ import annotations

import dataclasses
import json  # noqa: F401 (used by the line that the export adds)
import sys
from typing import Any

from input_description import parse, read, restrict  # type: ignore[import-not-found]

SETTINGS: dict[str, Any] = {}


def validate(text: str, parameters: dict[str, Any]) -> None:
    description = dataclasses.replace(parse(SETTINGS["input"], parameters), tidied=SETTINGS["tidied"])
    if "--group" in sys.argv[:-1] and (where := SETTINGS["where"].get(sys.argv[sys.argv.index("--group") + 1])):
        description = restrict(description, where)
    read(description, text)
