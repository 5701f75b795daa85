"""The roles that a problem's tools can have, and what a function in each role returns."""

from typing import Any

from typing_extensions import TypedDict


class Space(TypedDict):
    count: int
    noun: str
    whole: bool


RETURNS: dict[str, Any] = {
    "validate": None,
    "solve": str,
    "fast_solve": str,
    "effort": int,
    "replay": str,
    "check": Any,
    "interact": None,
    "check_parameters": None,
    "phrases": dict[str, str],
    "split": list[str],
    "join": str,
    "random_cases": list[str],
    "mutate": str,
    "reduce": list[str],
    "space": Space,
    "enumerate": list[str],
    "bounds": dict[str, bool],
    "explain": str,
    "draw": str,
    "strategy": Any,
}
PROGRAM_ROLES = frozenset({"validate", "solve", "fast_solve", "check", "interact", "explain", "draw"})
"""Those that a program can fill. The others need a function."""
