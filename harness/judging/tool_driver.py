"""Runs confined, beside a copy of a user's Python files, and calls their functions as each line of JSON on stdin asks.

It replies to a line with a line, and imports nothing of the harness. With `--serve` it goes on to further lines, but
only for as long as the user's modules are as their import left them: a call must never see what an earlier one did.
"""

import functools
import gc
import importlib
import io
import itertools
import json
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

HERE = Path(__file__).parent
MOST_OBJECTS_WATCHED = 50_000


def describe(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_relative_to(HERE):
        return f"{Path(error.filename).relative_to(HERE)}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    summary = "".join(traceback.format_exception_only(error)).strip().replace(f"{HERE}/", "")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_relative_to(HERE) and frame.filename != __file__:
            return f"{Path(frame.filename).relative_to(HERE)}, line {frame.lineno}: {summary}"
    return summary


def attempt(function: Callable[..., Any], arguments: list[Any], request: dict[str, Any]) -> str:
    """Returns one call's result as JSON."""
    try:
        value = function(*arguments, **request["keywords"])
        if isinstance(value, Iterator):
            value = list(itertools.islice(value, request["most_items"]))
        return json.dumps({"value": value})
    except (ValueError, AssertionError) as error:
        place = describe(error)
        return json.dumps({"failure": place, "objection": str(error) or place})
    except (Exception, SystemExit) as error:
        return json.dumps({"failure": describe(error)})


def find_function(module_name: str, name: str) -> Callable[..., Any] | str:
    """Returns the function, or why it cannot be had."""
    try:
        members = vars(importlib.import_module(module_name))
    except Exception as error:
        return describe(error)
    if callable(function := members.get(name)):
        return function  # type: ignore[no-any-return]
    from difflib import get_close_matches

    near = get_close_matches(name, [key for key, value in members.items() if callable(value)], 1)
    return "there is no such function" + "".join(f"; did you mean {each}?" for each in near)


def own_modules() -> dict[str, ModuleType]:
    inside = f"{HERE}{os.sep}"
    return {
        name: module
        for name, module in list(sys.modules.items())
        if name != "__main__" and str(getattr(module, "__dict__", {}).get("__file__")).startswith(inside)
    }


def forget(name: str) -> None:
    """Undoes a module's import, so that the next one runs it anew."""
    module, (package, _, child) = sys.modules.pop(name), name.rpartition(".")
    members = getattr(sys.modules.get(package), "__dict__", {})
    if members.get(child) is module:
        del members[child]


class Snapshot:
    """What every object that the user's modules hold refers to, so that any change to them can be noticed."""

    def __init__(self, random: ModuleType, unseeded: object) -> None:
        """`unseeded` is the state of `random` before the modules were imported."""
        self._modules, self._module_count = own_modules(), len(sys.modules)
        self._watched: list[object] = []
        self._caches: list[Any] = []
        self._complete = random.getstate() == unseeded and self._watch(random)
        self._state = self._current() if self._complete else None

    def restore(self) -> bool:
        """Empties the `lru_cache`s, and forgets modules that a call imported. Returns whether all is as it was."""
        for cache in self._caches:
            cache.cache_clear()
        if self._module_count != len(sys.modules):
            for name in sorted(own_modules().keys() - self._modules.keys(), reverse=True):
                forget(name)
            if own_modules() != self._modules:
                return False
            self._module_count = len(sys.modules)
        try:
            return self._complete and self._current() == self._state
        except Exception:  # A new value's own __eq__.
            return False

    def _current(self) -> list[object]:
        decimal = sys.modules.get("decimal")
        precision = decimal and (decimal.getcontext().prec, decimal.getcontext().rounding)
        return [precision, gc.get_referents(*self._watched)]

    def _watch(self, random: ModuleType) -> bool:
        """Returns False if some state cannot be watched: it is too large, or hidden as an array's or iterator's is."""
        shared = (vars(sys.modules["builtins"]), random.seed.__self__)
        loading = [each for module in self._modules.values() for each in (module.__spec__, module.__loader__)]
        seen = set(map(id, (*shared, *loading)))
        waiting: list[object] = [vars(module) for module in self._modules.values()]
        for item in waiting:
            kind = type(item)
            if kind in (str, int, float, bytes, CodeType) or isinstance(item, ModuleType) or id(item) in seen:
                continue
            seen.add(id(item))
            if isinstance(item, type) and item.__module__ not in self._modules:
                continue
            if isinstance(item, FunctionType) and item.__globals__.get("__name__") not in self._modules:
                # A library's function, or its wrapper around one of the user's.
                waiting += item.__closure__ or ()
                continue
            if isinstance(item, functools._lru_cache_wrapper):
                if item.cache_info().currsize and item.__module__ in self._modules:
                    return False
                self._caches.append(item)
                waiting.append(item.__wrapped__)
                continue
            package = kind.__module__.partition(".")[0]
            foreign = package not in sys.stdlib_module_names and kind.__module__ not in self._modules
            if foreign or package == "array" or isinstance(item, Iterator | bytearray | memoryview | random.Random):
                return False
            waiting += gc.get_referents(item)
            if kind not in (tuple, frozenset):
                self._watched += (item, (None,))  # The tuple marks where one object's referents end.
            if len(waiting) > MOST_OBJECTS_WATCHED:
                return False
        return True


def main() -> None:
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # The function's own prints must not mix with the replies.
    sys.stdin = io.TextIOWrapper(io.BytesIO())
    module, *serving = sys.argv[1:]
    del sys.argv[1:]
    sys.path[:0] = [str(HERE), str(HERE.joinpath(*module.split(".")[:-1]))]
    # Only when serving, since a user's file may be called random.py.
    random = importlib.import_module("random") if serving else None
    snapshot, unseeded = None, random and random.getstate()
    for line in requests:
        request = json.loads(line)
        function = find_function(module, request["function"])
        if random and not snapshot:
            snapshot = Snapshot(random, unseeded)
        entries = [
            json.dumps({"failure": function}) if isinstance(function, str) else attempt(function, arguments, request)
            for arguments in request["calls"]
        ]
        replies.write(f"[{','.join(entries)}]\n")
        replies.flush()
        if not (snapshot and snapshot.restore()):
            return


if __name__ == "__main__":
    main()
