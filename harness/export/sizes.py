"""Checking an export against the limits of the judge that it is for. docs/reference/export.md gives their sources."""

import math
import zlib
from dataclasses import dataclass

from harness.export.package import Export, Package
from harness.support.files import MIB

_ZIP_ENTRY_BYTES = 76


@dataclass(frozen=True, slots=True)
class Limit:
    """The most that a judge takes of something."""

    measure: str
    """A key of `_MEASURES`."""
    most: float
    remedy: str
    """Who can raise it and how, or what happens beyond it."""


def _setting(name: str) -> str:
    return f"That is a default, which an admin can raise: {name}"


_MEASURES = {
    "cases": "The number of cases, {:,g}, is",
    "files": "The number of test data files, {:,g}, is",
    "data": "The data, {:,g} MiB unpacked, is",
    "zip": "The zip, about {:,g} MiB, is",
    "case": "The largest case file, {:,g} MiB, is",
    "answer": "The largest answer, {:,g} MiB, is",
    "solution": "The largest solution, {:,g} KiB, is",
    "time": "The time limit, {:,g} s, is",
    "total time": "The time limit of all cases together, {:,g} s, is",
    "memory": "The memory limit, {:,g} MiB, is",
}
_KATTIS = (
    Limit("case", 100, "verifyproblem warns of such a file"),
    Limit("solution", 128, "That is the format's default: raise limits.code in problem.yaml"),
)
_LIMITS = {
    "kattis": ("Kattis", _KATTIS),
    "kattis-2025": ("Kattis", _KATTIS),
    "domjudge": (
        "DOMjudge",
        (
            Limit("zip", 256, _setting("upload_max_filesize and post_max_size of PHP")),
            Limit("solution", 256, _setting("sourcesize_limit")),
        ),
    ),
    "hydro": (
        "Hydro",
        (
            Limit("files", 100, _setting("limit.problem_files_max")),
            Limit("data", 256, _setting("limit.problem_files_max_size")),
            Limit("solution", 128, _setting("limit.codelength")),
            Limit("cases", 100, _setting("testcases_max")),
            Limit("total time", 60, _setting("total_time_limit")),
            Limit("memory", 512, _setting("memoryMax")),
            Limit("answer", 32, _setting("stdio_size")),
        ),
    ),
    "dmoj": (
        "DMOJ",
        (
            Limit("time", 60, _setting("DMOJ_PROBLEM_MAX_TIME_LIMIT")),
            Limit("memory", 1024, _setting("DMOJ_PROBLEM_MAX_MEMORY_LIMIT")),
        ),
    ),
    "luogu": ("Luogu", (Limit("zip", 50, "The site refuses more"), Limit("data", 100, "The site refuses more"))),
    "fps": ("QDUOJ", (Limit("data", 2000, _setting("client_max_body_size of nginx")),)),
    "zip": ("QDUOJ", (Limit("zip", 2000, _setting("client_max_body_size of nginx")),)),
}


def note_excesses(export: Export, format: str, package: Package) -> None:
    """Adds a note for each of the judge's limits that the package passes."""
    judge, limits = _LIMITS.get(format, ("", ()))
    sizes = _sizes(export, package)
    for limit in limits:
        size = sizes[limit.measure]
        if limit.measure == "zip" and size > limit.most:
            size = _packed_mib(package)
        if size > limit.most:
            subject = _MEASURES[limit.measure].format(math.ceil(round(size * 10, 6)) / 10)
            package.note(f"{subject} over {judge}'s limit of {limit.most:,g}. {limit.remedy}.")


def _sizes(export: Export, package: Package) -> dict[str, float]:
    cases, limits = export.suite.cases, export.rules.limits
    solutions: dict[str, int] = {}
    for path, content in package.files.items():
        if path.startswith(("submissions/", "std/")):
            name = "/".join(path.split("/")[:3])
            solutions[name] = solutions.get(name, 0) + content.size
    data = sum(content.size for content in package.files.values())
    return {
        "cases": len(cases),
        "files": sum(path.startswith("testdata/") for path in package.files),
        "data": data / MIB,
        "zip": (data + _zip_overhead(package)) / MIB,  # At most; packing is slow, so it waits until it matters.
        "case": max(max(case.input.size, case.answer.size) for case in cases) / MIB,
        "answer": max(case.answer.size for case in cases) / MIB if export.rules.mode.has_output else 0,
        "solution": max(solutions.values(), default=0) / 1024,
        "time": limits.time_seconds,
        "total time": limits.time_seconds * len(cases),
        "memory": limits.memory_mib,
    }


def _packed_mib(package: Package) -> float:
    packed = {content: len(zlib.compress(content.read())) for content in set(package.files.values())}
    return (sum(packed[content] for content in package.files.values()) + _zip_overhead(package)) / MIB


def _zip_overhead(package: Package) -> int:
    return sum(_ZIP_ENTRY_BYTES + 2 * len(path) for path in package.files)
