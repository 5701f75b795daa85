"""Formats that are recognised but not read: CMS and Library Checker. The error says how to grade their cases."""

import os
import shlex
import tomllib
from contextlib import suppress
from pathlib import Path

from harness.errors import InputError
from harness.formats.listed import TESTLIB, settings_if_any
from harness.formats.yaml_file import MAX_BYTES
from harness.model.problem import Problem
from harness.support.files import read_limited
from harness.support.text import unwrap

_CMS_KEYS = {"n_input", "infile", "outfile", "token_mode", "public_testcases", "score_type", "primary_language"}
_CMS_PARTS = ("input", "gen/GEN")


def recognises(folder: Path) -> bool:
    return _is_cms(folder) or _library_checker_settings(folder) is not None


def read(folder: Path) -> Problem:
    raise InputError(_cms_advice(folder) if _is_cms(folder) else _library_checker_advice(folder))


def _is_cms(folder: Path) -> bool:
    settings = settings_if_any(folder / "task.yaml", r"^n_input:")
    has_parts = any((folder / name).exists() for name in _CMS_PARTS)
    return bool(_CMS_KEYS & settings.keys()) or (has_parts and bool({"time_limit", "timeout"} & settings.keys()))


def _library_checker_settings(folder: Path) -> dict[str, object] | None:
    with suppress(InputError, ValueError, RecursionError):
        if (folder / "info.toml").is_file():
            settings = tomllib.loads(unwrap(read_limited(folder / "info.toml", MAX_BYTES)).data.decode())
            return settings if "timelimit" in settings or ("tests" in settings and (folder / "gen").is_dir()) else None
    return None


def _cms_advice(folder: Path) -> str:
    settings = settings_if_any(folder / "task.yaml", r"^n_input:")
    time, memory = (
        settings.get("time_limit", settings.get("timeout")),
        settings.get("memory_limit", settings.get("memlimit")),
    )
    # Unless task.yaml says otherwise, a submission reads input.txt and writes output.txt.
    files = {key: settings.get(name, f"{key}.txt") for key, name in (("input", "infile"), ("output", "outfile"))}
    named = ", ".join(f"{key}: {name}" for key, name in files.items() if name)
    lines = [f"{folder} is a CMS task (task.yaml), and that format is not read."]
    if not (folder / "input").is_dir() or not (folder / "output").is_dir():
        lines.append("It has no input/ and output/ yet: make them first, with cmsMake or task-maker.")
    lines += _steps(folder, ["input", "output"], [], [_limits(time, memory), f"files: {{{named}}}" if named else ""])
    lines.append("The cases then share 100 points equally, without its subtasks.")
    if own := [name for name in ("check", "cor") if (folder / name).is_dir()] + [
        f"sol/{path.name}" for pattern in ("grader.*", "stub.*") for path in sorted(folder.glob(f"sol/{pattern}"))
    ]:
        lines.append(f"Tokens are compared, and these are not used, so a right solution may fail: {', '.join(own)}.")
    return "\n".join(lines)


def _library_checker_advice(folder: Path) -> str:
    settings = _library_checker_settings(folder) or {}
    lines = [f"{folder} is a Library Checker problem (info.toml), and that format is not read."]
    if not (folder / "in").is_dir() or not (folder / "out").is_dir():
        lines.append(f"It has no in/ and out/ yet: make them first, with ./generate.py -p {folder.resolve().name}")
    has_checker = (folder / "checker.cpp").is_file()
    headers = [f"../../common/{TESTLIB}"] if not (folder / TESTLIB).is_file() else [TESTLIB]
    if has_checker and b"params.h" in read_limited(folder / "checker.cpp", 16 * MAX_BYTES):
        headers.append("params.h")
    uses_testlib = has_checker and TESTLIB.encode() in read_limited(folder / "checker.cpp", 16 * MAX_BYTES)
    copied = ["checker.cpp", *headers[not uses_testlib :]] if has_checker else []
    checker = "tools: {check: {program: checker.cpp, convention: testlib}}" if has_checker else ""
    return "\n".join(
        [*lines, *_steps(folder, ["in", "out"], copied, [_limits(settings.get("timelimit"), 1024), checker])]
    )


def _limits(time: object, memory: object) -> str:
    given = [f"{key}: {value}" for key, value in (("time", time), ("memory", memory)) if isinstance(value, int | float)]
    return f"limits: {{{', '.join(given)}}}" if given else ""


def _steps(folder: Path, case_folders: list[str], tools: list[str], settings: list[str]) -> list[str]:
    """Returns the commands that make a problem of our own from the folder's cases, and grade on it."""
    new = f"./{folder.resolve().name}-cases"
    while os.path.lexists(new):
        new += "-new"
    copies = [(case_folders, f"{new}/cases"), (tools, new)]
    commands = [
        shlex.join(["mkdir", "-p", f"{new}/cases"]),
        *(shlex.join(["cp", "-R", *(str(folder / name) for name in names), place]) for names, place in copies if names),
        shlex.join(["printf", r"%s\n", "format: 1", *filter(None, settings)])
        + f" > {shlex.quote(new + '/problem.yaml')}",
        f"harness grade {shlex.quote(new)} SOLUTION",
    ]
    return ["To grade its cases, copy them into a problem of their own:", *(f"    {each}" for each in commands)]
