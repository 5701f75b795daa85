"""Generate judge test data, grade submissions and fuzz solvers. The names below are the whole public API."""

from typing import TYPE_CHECKING

from harness.errors import HarnessError, InputError, JudgeError
from harness.version import VERSION as __version__

if TYPE_CHECKING:
    from harness.api import Counterexample, check_solver

__all__ = ["Counterexample", "HarnessError", "InputError", "JudgeError", "__version__", "check_solver"]


def __getattr__(name: str) -> object:
    """Imports the API on first use, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from harness import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
