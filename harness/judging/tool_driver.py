"""Runs confined, beside a copy of a user's Python files: calls one function as stdin's JSON asks.

It imports nothing of the harness, and replies with one entry a call.
"""

import importlib
import itertools
import json
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

MOST_ITEMS_YIELDED = 20_000
HERE = Path(__file__).parent


def describe(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_relative_to(HERE):
        return f"{Path(error.filename).relative_to(HERE)}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    summary = "".join(traceback.format_exception_only(error)).strip().replace(f"{HERE}/", "")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_relative_to(HERE) and frame.filename != __file__:
            return f"{Path(frame.filename).relative_to(HERE)}, line {frame.lineno}: {summary}"
    return summary


def attempt(function: Callable[..., Any], arguments: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
    try:
        value = function(*arguments, **keywords)
        if isinstance(value, Iterator):
            value = list(itertools.islice(value, MOST_ITEMS_YIELDED))
        json.dumps(value)
    except (ValueError, AssertionError) as error:
        return {"failure": describe(error), "objection": str(error) or describe(error)}
    except (Exception, SystemExit) as error:
        return {"failure": describe(error)}
    return {"value": value}


def find_function(module_name: str, name: str) -> Callable[..., Any] | str:
    """Or why it cannot be had."""
    try:
        members = vars(importlib.import_module(module_name))
    except Exception as error:
        return describe(error)
    functions: dict[str, Callable[..., Any]] = {key: value for key, value in members.items() if callable(value)}
    if name in functions:
        return functions[name]
    from difflib import get_close_matches

    return "there is no such function" + "".join(
        f"; did you mean {near}?" for near in get_close_matches(name, functions, 1)
    )


def main() -> None:
    request = json.load(sys.stdin)
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # The function's own prints must not mix with the replies.
    sys.path[:0] = [str(HERE), str(HERE.joinpath(*request["module"].split(".")[:-1]))]
    function = find_function(request["module"], request["function"])
    entries = [
        {"failure": function} if isinstance(function, str) else attempt(function, arguments, request["keywords"])
        for arguments in request["calls"]
    ]
    with replies:
        json.dump(entries, replies)


if __name__ == "__main__":
    main()
