"""The types of output options, and the check that no output replaces a user's file.

An option declares what it writes, as in `type=JSON_REPORT`. Every other path argument counts as an input. The command
group runs `check_outputs` before any command, so a command has nothing to call.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from harness.errors import InputError
from harness.support.files import MIB, is_stream, require_writable

Recogniser = Callable[[bytes, Mapping[str, Any]], object]
"""Given the start of an existing file and the command's arguments, true if the file is an earlier output."""

_JSON_KEYS = (
    ("suite_hash", "submissions"),  # grade
    ("students", "max_score", "problems"),  # grade, of an assignment
    ("contest", "problems"),  # grade, of a contest
    ("cases_tried", "failures"),  # fuzz, shrink and stress
    ("suite_hash", "caught"),  # strength
    ("pairs",),  # similar
)
_BUILTIN_DRAWING = rb'<svg [^>]* role="img" font-family="system-ui, Helvetica, Arial, sans-serif"><title>'


class Output(click.Path):
    """A path that a command writes: a folder, unless a subclass says otherwise."""

    def __init__(self) -> None:
        super().__init__(path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(os.fsdecode(value))
        # `missing/../marks.csv` looks new, until writing has made the folder `missing`.
        return _real(path) if ".." in path.parts and not os.path.lexists(path) else path

    def check(self, flag: str, path: Path, inputs: Mapping[Path, str], arguments: Mapping[str, Any]) -> None:
        """Raises InputError if the path cannot be written, or if writing it would lose something."""
        require_writable(path, folder=True)


class OutputFile(Output):
    """A file that may replace only an empty file, or an earlier output of its own kind."""

    def __init__(self, kind: str, suffix: str, recognises: Recogniser) -> None:
        super().__init__()
        self.name = "file"
        self.kind, self.suffix, self.recognises = kind, suffix, recognises

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value) not in ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"):
            return super().convert(value, param, ctx)
        # The report has stdout to itself: what the command prints goes to stderr.
        if ctx and not ctx.resilient_parsing:
            ctx.with_resource(redirect_stdout(sys.stderr))
        return Path("/dev/stdout")

    def check(self, flag: str, path: Path, inputs: Mapping[Path, str], arguments: Mapping[str, Any]) -> None:
        require_writable(path)
        for source, role in inputs.items():
            if path.is_file() and _identity(path) == _identity(source):
                raise InputError(f"{flag} would overwrite {path}, which is {role}")
        if path.exists() and not is_stream(path) and not self._is_replaceable(path, inputs, arguments):
            raise InputError(
                f"{flag} would overwrite {path}, which is not {self.kind} from this harness; "
                f"give {flag} a new name, or remove that file first"
            )

    def _is_replaceable(self, path: Path, inputs: Mapping[Path, str], arguments: Mapping[str, Any]) -> bool:
        if not path.is_file() or not os.access(path, os.R_OK):
            return False
        with path.open("rb") as file:
            if start := file.read(MIB):
                return bool(self.recognises(start, arguments))
        # An empty file is what `mktemp` leaves. Inside an input folder it may be a student's source or an answer.
        return path.suffix.lower() == self.suffix or not any(_lies_in(path, source) for source in inputs)


class OutputPackage(Output):
    """A file or a folder that an export replaces whole. The export itself knows its earlier output."""

    def check(self, flag: str, path: Path, inputs: Mapping[Path, str], arguments: Mapping[str, Any]) -> None:
        for source, role in inputs.items():
            if _lies_in(source, path):
                raise InputError(f"{flag} would overwrite {source}, which is {role}; choose another path")


def _matching(pattern: bytes) -> Recogniser:
    return lambda start, _: re.match(pattern, start.removeprefix(b"\xef\xbb\xbf"), re.DOTALL)


def _is_json_report(start: bytes, _: Mapping[str, Any]) -> bool:
    has_keys = any(all(f'"{key}":'.encode() in start for key in keys) for keys in _JSON_KEYS)
    return has_keys and bool(re.match(rb'\s*\{\s*"format":\s*\d+,', start))


def _is_earlier_drawing(start: bytes, _: Mapping[str, Any]) -> bool:
    from harness.support.store import Store

    if re.match(_BUILTIN_DRAWING, start):
        return True
    with Store() as store:
        return bool(store.table(bool, "drawing", start).load())


FOLDER = Output()
JSON_REPORT = OutputFile("a JSON report", ".json", _is_json_report)
CSV_REPORT = OutputFile(
    "a CSV report",
    ".csv",
    _matching(rb"id,name,(language,late,verdict,)?score,max_score\b|label,problem,result,cases,"),
)
JUNIT_REPORT = OutputFile(
    "a JUnit report",
    ".xml",
    _matching(rb'<\?xml [^>]*>\s*<testsuites name="[^"]*" tests="\d+" failures="\d+" errors="\d+" skipped="\d+">'),
)
# Every page for a teacher begins alike. A student's page has a line before the policy, and so is not replaced.
HTML_REPORT = OutputFile(
    "an HTML report",
    ".html",
    _matching(
        rb'\s*<!DOCTYPE html>\s*<html lang="en">\s*<head>\s*<meta charset="utf-8">\s*'
        rb"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'sha"""
    ),
)
SVG_DRAWING = OutputFile("an SVG drawing", ".svg", _is_earlier_drawing)


def note_drawing(content: bytes) -> None:
    """Remembers a drawing that was written, so that `--svg` may replace it. A problem's own tool may draw anything."""
    from harness.support.store import Store

    with Store() as store:
        store.table(bool, "drawing", content[:MIB]).save({"": True})


def check_outputs(ctx: click.Context, also_read: Mapping[Path, str] | None = None) -> None:
    """Raises InputError unless each of the command's outputs is safe to write and has its path to itself.

    `also_read` has the inputs that no argument names, each with what a message calls it.
    """
    inputs = {**dict(_inputs(ctx)), **(also_read or {})}
    earlier: dict[str, tuple[Path, bool]] = {}
    for param in ctx.command.params:
        if not isinstance(param.type, Output) or (path := ctx.params.get(param.name or "")) is None:
            continue
        flag, is_file = _label(param), isinstance(param.type, OutputFile)
        param.type.check(flag, path, inputs, ctx.params)
        for other_flag, (other, other_is_file) in earlier.items():
            if (is_file and _lies_in(other, path)) or (other_is_file and _lies_in(path, other)):
                raise InputError(f"{flag} would overwrite {path}, which is {other_flag}")
        if path != Path(os.devnull):
            earlier[flag] = path, is_file


def _inputs(ctx: click.Context) -> Iterator[tuple[Path, str]]:
    """Each existing path that the command reads, with what a message calls it."""
    for param in ctx.command.params:
        value = ctx.params.get(param.name or "")
        if value and not isinstance(param.type, Output) and (isinstance(param.type, click.Path) or _is_problem(param)):
            for given in value if isinstance(value, tuple) else [value]:
                if os.path.exists(path := "/dev/stdin" if str(given) == "-" else given):  # noqa: PTH110
                    yield Path(path), f"being read as {_label(param)}"


def _is_problem(param: click.Parameter) -> bool:
    """PROBLEM is text to click, since it may be a built-in name."""
    return param.name == "problem"


def _label(param: click.Parameter) -> str:
    return param.opts[-1] if isinstance(param, click.Option) else param.human_readable_name.strip("[].")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _identity(path: Path) -> object:
    """Equal for all names of one file, even of a file that does not exist yet."""
    try:
        status = path.stat()
    except OSError:
        return str(_real(path)).casefold() if sys.platform == "darwin" else _real(path)
    return status.st_dev, status.st_ino


def _lies_in(path: Path, other: Path) -> bool:
    """Whether `path` is `other`, or is somewhere below it."""
    return _identity(other) in map(_identity, (path, *_real(path).parents))
