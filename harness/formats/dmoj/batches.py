"""The cases and batches of a DMOJ problem, and the groups that score as they do."""

import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import PurePosixPath

from harness.errors import InputError
from harness.formats.dmoj.programs import ANSWER_FILE, answering_to_file, read_program
from harness.formats.dmoj.schema import Entry, Generator, InitFile, Patterns
from harness.formats.listed import Listing, distinct, group_of
from harness.formats.stored import LOOSE_GROUP
from harness.formats.tree import Tree
from harness.formats.yaml_file import Location
from harness.model.problem import UNMADE, GeneratorCommand, GroupPlan, StoredCase

# DMOJ's defaults: the last number in a name is the case's, and one that stands apart before it is the batch's.
_NUMBERS = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$"
_DEFAULT_PATTERNS = {"input_format": rf"(?=.*\.in|in){_NUMBERS}", "output_format": rf"(?=.*\.out|out){_NUMBERS}"}
_MATCHING_SECONDS = 5

Position = tuple[bool, int, str]
"""A batch's or a case's place in the order: words come before numbers."""


@dataclass(frozen=True)
class ListedCase:
    """A case with every key that it inherits."""

    stored: StoredCase
    entry: Entry
    location: Location


@dataclass(frozen=True)
class Batch:
    """One item of `test_cases`: a batch, or a case that stands alone."""

    number: int
    """Among the batches, from 1. It is 0 for a case that stands alone."""
    points: float
    dependencies: tuple[int, ...]
    cases: tuple[ListedCase, ...]

    @property
    def folder(self) -> str:
        """The name of the folder that holds all its inputs, if there is one. As a group's name, it is never `..`."""
        folders = {PurePosixPath(case.entry.input or "").parent.name.lstrip(".") for case in self.cases}
        return folders.pop() if len(folders) == 1 else ""


def read_batches(listing: Listing, settings: InitFile) -> list[Batch]:
    """Returns the pretests, which earn nothing, and then the other cases."""
    _refuse_code(listing, settings, ())
    tests = settings.test_cases if isinstance(settings.test_cases, list) else _matched(listing, settings.test_cases)
    batches: list[Batch] = []
    count = 0
    for key, entries in (("pretest_test_cases", settings.pretest_test_cases), ("test_cases", tests)):
        for index, given in enumerate(entries):
            place = (key, index)
            entry = _inheriting(listing, given, settings, place)
            if given.batched is None:
                number, dependencies, cases = 0, [], [_case(listing, entry, place)]
            else:
                number = count = count + 1
                dependencies, cases = entry.dependencies, list(_members(listing, given.batched, entry, place))
            if not all(1 <= earlier < number for earlier in dependencies):
                raise listing.file.error((*place, "dependencies"), "should be numbers of earlier batches, from 1")
            if not cases:
                listing.warn(f"batch {number} has no cases, and is left out")
                continue
            points = {case.entry.points if key == "test_cases" else 0 for case in cases}
            if len(points) > 1:
                listing.warn(f"the cases of batch {number} differ in their points; it is worth the least of them")
            batches.append(Batch(number, min(points), tuple(dependencies), tuple(cases)))
    if not batches:
        raise listing.file.error(["test_cases"], "no case was found")
    return batches


def plan_groups(batches: list[Batch]) -> tuple[GroupPlan, ...]:
    """Returns a group for each batch, and one for each run of cases that score alone and alike."""
    needed_by: dict[int, list[int]] = {}
    for batch in batches:
        for number in batch.dependencies:
            needed_by.setdefault(number, []).append(batch.number)

    def kind(batch: Batch) -> object:
        if batch.number and (len(batch.cases) > 1 or not batch.folder):
            return batch.number
        return bool(batch.number), batch.points, batch.folder, batch.dependencies, needed_by.get(batch.number)

    runs = [list(run) for _, run in groupby(batches, kind)]
    has_folders = len({batch.folder for batch in batches}) > 1
    names = distinct(
        [(has_folders and run[0].folder) or (f"batch{run[0].number}" if run[0].number else LOOSE_GROUP) for run in runs]
    )
    name_of = {batch.number: name for name, run in zip(names, runs, strict=True) for batch in run}
    groups = []
    gate: list[str] = []  # DMOJ judges nothing after a failed case that is worth no points.
    for name, run in zip(names, runs, strict=True):
        requires = [*gate, *(name_of[number] for number in run[0].dependencies if number in name_of)]
        cases = [case.stored for batch in run for case in batch.cases]
        is_whole = len(run) == 1 and run[0].number
        groups.append(group_of(name, _total(run), "all" if is_whole else "sum", cases, requires))
        gate = gate if run[0].points else [name]
    return tuple(groups)


def _total(run: list[Batch]) -> float:
    """Returns the points of equal batches. Three times 33.333333 is meant to be 100."""
    total = run[0].points * len(run)
    return round(total, 2) if round(total, 2) and abs(total - round(total, 2)) <= 5e-7 * len(run) else total


def _members(listing: Listing, members: list[Entry], batch: Entry, location: Location) -> Iterator[ListedCase]:
    for index, member in enumerate(members):
        place = (*location, "batched", index)
        if member.batched is not None:
            raise listing.file.error(place, "a batch cannot hold another batch")
        yield _case(listing, _inheriting(listing, member, batch, place), place)


def _inheriting(listing: Listing, entry: Entry, parent: Entry, location: Location) -> Entry:
    _refuse_code(listing, entry, location)
    keys = Entry.model_fields.keys() - entry.model_fields_set
    return entry.model_copy(update={key: getattr(parent, key) for key in keys})


def _refuse_code(listing: Listing, entry: Entry, location: Location) -> None:
    for key in entry.model_extra or ():
        if key.endswith("+"):
            raise listing.file.error((*location, key), "a key whose value is Python code is not supported")


def _case(listing: Listing, entry: Entry, location: Location) -> ListedCase:
    if entry.symlinks:
        listing.warn("`symlinks` are not made: a submission must use the standard streams")
    stored = listing.case(entry.input, entry.out, location, entry.binary_data)
    if entry.generator and not (entry.input and entry.out):
        stored = replace(
            stored,
            input=stored.input if entry.input else UNMADE,
            answer=stored.answer if entry.out else None,
            command=_command(listing, entry, entry.generator, location),
        )
    return ListedCase(stored, entry, location)


def _command(listing: Listing, entry: Entry, generator: Generator, location: Location) -> GeneratorCommand:
    if entry.input and (entry.generator_args or entry.generator_in):
        raise listing.file.error(location, "has both `in` and what a generator would make its input from; keep one")
    if entry.binary_data:
        raise listing.file.error(location, "`binary_data` from a generator is not supported; save the case as files")
    written = read_program(listing, generator.source, generator.language, generator.flags, ["generator"])
    if (program := written if entry.out else answering_to_file(written)) is None:
        raise listing.file.error(["generator"], "only a generator in C, C++ or Python can write the answers")
    args = tuple(str(each).replace("\0", "") for each in entry.generator_args or generator.args)
    stdin = listing.content(entry.generator_in, location) if entry.generator_in else None
    return GeneratorCommand(program, args, answer_files=(ANSWER_FILE,), stdin=stdin)


def _matched(listing: Listing, patterns: Patterns) -> list[Entry]:
    """Returns the cases and batches that the patterns find in the archive."""
    if len(listing.folders) == 1:
        raise listing.file.error(["test_cases"], "should list the cases, since there is no `archive` to find them in")
    archive = Tree(listing.folders[-1])
    names = [archive.name_of(path) for path in archive.files_below(archive.root)]
    found: dict[Position, dict[Position, dict[str, str]]] = {}
    batched = set()
    for key, part in (("input_format", "in"), ("output_format", "out")):
        for name, numbers in _matches(listing, key, getattr(patterns, key) or _DEFAULT_PATTERNS[key], names).items():
            if numbers.get("case") is None:
                raise listing.file.error(["test_cases", key], f"gives {name} no number: it needs a group (?P<case>...)")
            place = _position(numbers.get("batch") or numbers["case"])
            batched |= {place} if numbers.get("batch") else set()
            files = found.setdefault(place, {}).setdefault(_position(numbers["case"]), {})
            if part in files:
                listing.warn(f"{files[part]} is left out, since {name} has the same number")
            files[part] = name
    if 0 < len(patterns.case_points) < len(found):
        raise listing.file.error(["test_cases", "case_points"], f"should have {len(found)} numbers, one for each found")
    entries = []
    for index, place in enumerate(sorted(found)):
        cases = [files for _, files in sorted(found[place].items())]
        points = {"points": patterns.case_points[index]} if patterns.case_points else {}
        entries.append(Entry.model_validate({**({"batched": cases} if place in batched else cases[0]), **points}))
    return entries


def _matches(listing: Listing, key: str, pattern: str, names: list[str]) -> dict[str, dict[str, str]]:
    slow = listing.file.error(["test_cases", key], f"takes more than the limit of {_MATCHING_SECONDS} s to match")
    try:
        with _time_limit(slow):
            compiled = re.compile(pattern, re.IGNORECASE)
            return {name: match.groupdict() for name in names if (match := compiled.match(name))}
    except (re.error, RecursionError, OverflowError) as error:
        raise listing.file.error(["test_cases", key], f"is no regular expression: {error}") from error


@contextmanager
def _time_limit(error: InputError) -> Iterator[None]:
    """Stops a pattern that backtracks without end. Only the main thread can be interrupted."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        raise error

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _MATCHING_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def _position(text: str) -> Position:
    return (True, int(text), "") if text.isdecimal() else (False, 0, text)
