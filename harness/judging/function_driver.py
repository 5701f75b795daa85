"""Runs beside a submission, confined: `python function_driver.py FUNCTION ENTRY`.

It calls the function once for each line of stdin, and writes each result as a literal on a line of its own. What the
submission prints goes nowhere. If it gives up, its last line is `!` and the reason, or `?` for an illegal input.
It imports nothing of the harness, and suits any Python from 3.8.
"""

from __future__ import annotations

import ast
import io
import numbers
import os
import sys
from collections.abc import Iterator, Mapping, MappingView, Set
from types import ModuleType

# Not pathlib or typing, which would slow every run.
# ruff: noqa: PTH100, PTH118, PTH119, PTH120, PTH122, PTH123


class ReadsInput(BaseException):
    """Raised when a file reads input while it is loaded. `except Exception` in a retry loop does not catch it."""


class NoInput(io.StringIO):
    """Stands for stdin while a file is loaded."""

    def read(self, size: object = -1) -> str:
        raise ReadsInput

    readline = read  # type: ignore[assignment]


def arguments_of(line: str) -> tuple[list[object], dict[str, object]]:
    """Returns the arguments in a line such as `[1, 2], k=3`. Raises ValueError unless all are literals."""
    try:
        call = ast.parse(f"f({line}\n)", mode="eval").body
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
            raise ValueError(line)
        keywords = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
        return [ast.literal_eval(each) for each in call.args], keywords
    except (SyntaxError, TypeError, RecursionError, MemoryError) as error:
        raise ValueError(line) from error


def literal(value: object) -> str:
    """Returns a value as a literal. Subclasses count as their built-in type, so their `repr` and `==` play no part."""
    if value is None or isinstance(value, bool):
        return repr(value)
    for kind in (int, float, complex, str, bytes):
        if isinstance(value, kind):
            return kind.__repr__(value)
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (Iterator, MappingView, range)) or type(value).__name__ == "deque":
        return literal(list(value))  # type: ignore[call-overload]
    if isinstance(value, Set):
        return "{" + ", ".join(sorted(map(literal, value))) + "}" if value else "set()"
    if hasattr(value, "tolist"):  # The arrays and numbers of numpy.
        return literal(value.tolist())
    if isinstance(value, numbers.Number):  # A Fraction or a Decimal.
        return repr(float(value))  # type: ignore[arg-type]
    own = vars(value) if hasattr(value, "__dict__") else None
    return f"<{type(value).__name__} {repr(str(value)) if own is None else literal(dict(sorted(own.items())))}>"


def file_with(function: str, folder: str, entry: str) -> str:
    """Returns the path of the file that defines the function: the entry, unless only another does."""
    found = (os.path.join(place, name) for place, _, names in os.walk(folder) for name in names)
    others = sorted(path for path in found if path.endswith(".py") and path != os.path.abspath(__file__))
    for path in (os.path.join(folder, entry), *others):
        with open(path, "rb") as file:
            source = file.read()
        try:
            if any(isinstance(each, ast.FunctionDef) and each.name == function for each in ast.parse(source).body):
                return path
        except (SyntaxError, ValueError):
            continue
    return os.path.join(folder, entry)


def asks_until_answered(statement: ast.stmt) -> bool:
    """Whether it is a loop that calls `input` under a bare `except`, which would catch ReadsInput for ever."""
    parts = list(ast.walk(statement)) if isinstance(statement, ast.While) else []
    catches_all = any(isinstance(each, ast.ExceptHandler) and each.type is None for each in parts)
    return catches_all and any(isinstance(each, ast.Name) and each.id == "input" for each in parts)


def load(path: str, function: str) -> ModuleType:
    """Runs a file as an imported module, one statement at a time.

    A beginner's file often tries the function out with no `__main__` guard. So a statement that reads input, exits
    or fails is passed over. Such a failure is raised after all if the function is missing, or if it was an import.
    """
    module = ModuleType("submission")
    module.__file__ = path
    name = os.path.splitext(os.path.basename(path))[0]
    sys.modules[module.__name__] = module
    with open(path, "rb") as file:
        statements = ast.parse(file.read()).body
    failures, flags = [], 0
    for statement in statements:
        code = compile(ast.Module([statement], []), f"{name}.py", "exec", flags, dont_inherit=True)
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            flags |= code.co_flags & sys.modules["__future__"].annotations.compiler_flag
        if asks_until_answered(statement):
            continue
        try:
            exec(code, vars(module))
        except (ReadsInput, SystemExit):
            continue
        except (ImportError, MemoryError):
            raise
        except Exception as error:
            failures.append(error)
    if failures and not hasattr(module, function):
        raise failures[0]
    return module


def described(error: BaseException) -> str:
    """Prints the traceback without this file's frames, and returns the error in one line."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    sys.excepthook(type(error), error.with_traceback(trace), trace)
    return " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")


def call_all(function: str, entry: str, lines: list[str]) -> Iterator[str]:
    """Yields the lines of the output."""
    try:
        calls = [arguments_of(line) for line in lines]
    except ValueError:
        yield "?"
        return
    folder = os.path.dirname(os.path.abspath(__file__))
    path = file_with(function, folder, entry)
    # Last, so that a file called statistics.py can still import the library's module of that name.
    sys.path[:] = [*(place for place in sys.path if place != folder), os.path.dirname(path), folder]
    sys.argv[:], sys.stdin = [path], NoInput()
    try:
        called = getattr(load(path, function), function, None)
    except (Exception, ReadsInput) as error:
        yield f"!loading {os.path.basename(path)} raised {described(error)}"
        return
    if not callable(called):
        yield f"!there is no function called {function}"
        return
    sys.stdin = io.StringIO()
    for arguments, keywords in calls:
        try:
            result = literal(called(*arguments, **keywords))
        except (Exception, SystemExit) as error:
            yield f"!raised {described(error)}"
            return
        yield result


def main() -> None:
    function, entry = sys.argv[1:]
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)  # Or writing out factorial(2000) would count as the function's own error.
    lines = [line for line in sys.stdin.buffer.read().decode(errors="replace").split("\n") if line.strip()] or [""]
    with open(os.dup(1), "w", encoding="utf-8", errors="backslashreplace") as results:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        for line in call_all(function, entry, lines):
            results.write(line + "\n")
            if line.startswith(("!", "?")):
                sys.exit(1)


if __name__ == "__main__":
    main()
