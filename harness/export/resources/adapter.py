#!/usr/bin/env python3
"""An adapter written by judge-harness. The problem's own code is in the call at the end of this file.

Judges' sandboxes allow no second process, so that code runs in this one, imported from memory.
"""

from __future__ import annotations

import contextlib
import importlib.util
import io
import json
import os
import re
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple


class Judgement(NamedTuple):
    accepted: bool
    fraction: float
    message: str


class Importer:
    def __init__(self, sources: dict[str, str], folders: list[str]) -> None:
        self.sources = sources
        self.folders = folders

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        for stem in (folder + name.replace(".", "/") for folder in self.folders):
            is_package = any(path.startswith(stem + "/") for path in self.sources)
            if is_package or stem + ".py" in self.sources:
                origin = stem + ("/__init__.py" if is_package else ".py")
                return ModuleSpec(name, self, origin=origin, is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self.run(str(module.__spec__ and module.__spec__.origin), module)

    def run(self, path: str, module: ModuleType) -> None:
        module.__file__ = path
        exec(compile(self.sources.get(path, ""), path, "exec", dont_inherit=True), vars(module))


def as_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def ask_function(function: Any, role: str, arguments: list[str], parameters: Any) -> Judgement:
    with contextlib.redirect_stdout(sys.stderr):
        if role == "check":
            input, output, answer = (as_text(Path(path).read_bytes()) for path in arguments)
            reply = function(input, answer, output, parameters)
            if isinstance(reply, bool):
                return Judgement(reply, float(reply), "")
            return Judgement({"AC": True, "WA": False}[reply[0]], float(reply[1]), reply[2])
        try:
            legal = function(as_text(sys.stdin.buffer.read()), parameters) is not False
        except (ValueError, AssertionError) as error:
            return Judgement(False, 0, str(error))
        return Judgement(legal, float(legal), "")


def run_program(importer: Importer, entry: str, arguments: list[str], translate: Callable[[int, str], int]) -> int:
    """Runs a Python program in this process, and returns the exit status that the judge expects.

    `translate` turns its exit status, and what it wrote to stderr, into the judge's status.
    """
    captured = io.BytesIO()
    stderr = io.TextIOWrapper(captured, "utf-8", "backslashreplace", write_through=True)
    module = sys.modules["__main__"] = ModuleType("__main__")
    sys.argv = [entry, *arguments]
    status: object = 0
    real_exit = os._exit

    def exit_at_once(status: int) -> None:
        sys.stderr = sys.__stderr__
        real_exit(or_failure(lambda: translate(status, as_text(captured.getvalue()))))

    os._exit = exit_at_once  # type: ignore[assignment]
    with contextlib.redirect_stderr(stderr):
        try:
            importer.run(entry, module)
        except SystemExit as ending:
            status = ending.code or 0
    for value in list(vars(module).values()):
        if isinstance(value, io.IOBase) and not value.closed and value.writable():
            value.flush()
    said = as_text(captured.getvalue())
    return translate(status, said) if isinstance(status, int) else translate(1, said + str(status))


def read_judgement(convention: str, status: int, said: str, feedback: Path) -> Judgement:
    if convention == "kattis" and status in (42, 43):
        message, multiplier = feedback / "judgemessage.txt", feedback / "score_multiplier.txt"
        fraction = float(multiplier.read_text()) if status == 42 and multiplier.exists() else float(status == 42)
        return Judgement(status == 42, fraction, as_text(message.read_bytes()) if message.exists() else said)
    if convention == "testlib":
        percent, points = re.search(r"partially correct \((\d+)\)", said), re.search(r"^points (\S+)", said, re.M)
        if status in (1, 7) and (ratio := re.search(r"^partial (\d+)/(\d+)$", said, re.M)):
            return Judgement(int(ratio[1]) == int(ratio[2]), int(ratio[1]) / int(ratio[2]), said)
        if percent and status in (int(percent[1]), int(percent[1]) + 50):
            return Judgement(int(percent[1]) == 100, int(percent[1]) / 100, said)
        if points and status == 7:
            fraction = float(points[1]) / (100 if float(points[1]) > 1 else 1)
            return Judgement(fraction == 1, fraction, said)
    if status in {"kattis": (), "testlib": (0, 1, 2, 4, 5, 8), "plain": (0, 1)}[convention]:
        return Judgement(status == 0, float(status == 0), said)
    raise RuntimeError(f"the program exited with status {status}: {said}")


def tell(judgement: Judgement, call: dict[str, Any], feedback: Path) -> int:
    accepted, fraction, message = judgement
    message = message.encode("utf-8", "backslashreplace").decode("ascii", "backslashreplace")
    if not 0 <= fraction <= 1:
        raise RuntimeError(f"{fraction} is not a fraction from 0 to 1")
    if call["role"] == "validate":
        sys.stderr.write(message and message + "\n")
        return (42 if accepted else 43) if call["caller"] == "kattis" else (0 if accepted else 3)
    if call["caller"] == "kattis":
        (feedback / "judgemessage.txt").write_text(message + "\n")
        for score in (feedback / "score.txt", feedback / "score_multiplier.txt"):
            if not call["multiplier"] and score.exists():
                score.write_text("")
        if call["multiplier"] and fraction < 1 and (accepted or fraction > 0):
            (feedback / "score_multiplier.txt").write_text(f"{fraction:.9f}\n")
            return 42
        return 42 if accepted else 43
    if fraction in (0, 1):
        sys.stderr.write(f"{'ok' if fraction else 'wrong answer'} {message}\n")
        return 0 if fraction else 1
    dmoj = call["caller"] == "dmoj"
    sys.stderr.write(f"partial {fraction * 1e6:.0f}/1000000\n" if dmoj else f"points {fraction:.9f} {message}\n")
    return 7


def serve(call: dict[str, Any], importer: Importer, entry: str, function: str | None, parameters: Any) -> int:
    role = call["role"]
    arguments = [sys.argv[word] if isinstance(word, int) else word for word in call["arguments"]]
    feedback = Path(sys.argv[3] if call["caller"] == "kattis" and role in ("check", "interact") else "feedback")
    if function is not None:
        tool = getattr(importlib.import_module(entry), function)
        if role != "solve":
            return tell(ask_function(tool, role, arguments, parameters), call, feedback)
        with contextlib.redirect_stdout(sys.stderr):
            answer = tool(as_text(sys.stdin.buffer.read()), parameters)
        answer += "\n" if answer and not answer.endswith("\n") else ""
        sys.stdout.buffer.write(answer.encode("utf-8", "surrogateescape"))
        return 0
    if call["stdin"]:
        os.dup2(os.open(sys.argv[call["stdin"]], os.O_RDONLY), 0)
    if call["convention"] == "kattis" and role != "validate":
        feedback.mkdir(exist_ok=True)

    def translate(status: int, said: str) -> int:
        if role == "validate":
            legal = status == (42 if call["convention"] == "kattis" else 0)
            return tell(Judgement(legal, float(legal), said), call, feedback)
        return tell(read_judgement(call["convention"], status, said, feedback), call, feedback)

    return run_program(importer, entry, arguments, translate)


def or_failure(work: Callable[[], int]) -> int:
    try:
        return work()
    except (Exception, SystemExit):
        sys.stderr.write("FAIL " + traceback.format_exc())
        return 3


def main(settings: str, sources: dict[str, str]) -> None:
    given = json.loads(settings)
    importer = Importer(sources, given["folders"])
    sys.meta_path.insert(0, importer)
    sys.exit(or_failure(lambda: serve(given["call"], importer, given["entry"], given["function"], given["parameters"])))
