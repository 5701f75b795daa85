"""Which of one student's files are for which problem of an assignment."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import PurePosixPath

from harness.classroom.lms import Attempt, HandIn
from harness.errors import InputError
from harness.intake import limits
from harness.intake.assemble import COPY_SUFFIX, HEADERS, assemble, has_main, source_name
from harness.intake.entries import Entry, archive_stem, is_archive, unpack, without_wrappers
from harness.intake.notebooks import code_of, files_written
from harness.programs.languages import C_FAMILY, extension_of, language_of
from harness.programs.program import Program
from harness.programs.references import mentioned, provided
from harness.support.text import excerpt, unwrap

_LAST_COPY_SUFFIX = re.compile(r"(?:-\d{1,3}| ?\(\d{1,3}\))(?=\.[^.]+\Z|\Z)")
_PAPERWORK = re.compile(r"(?:readme|licen[cs]e|makefile|cmakelists)(?:\.(?:md|txt))?", re.IGNORECASE)
# A C function's definition at the start of a line, or a Go declaration.
_DEFINITION = re.compile(
    r"(?m)^(?:(?:func|type|var|const) +(\w+)|(?!static\b)\w[^\n;(){}]{0,200}?\b(\w+) ?\([^;(){}]{0,500}\)\s{0,50}\{)"
)


@dataclass(frozen=True, slots=True)
class Wanted:
    """The files to take for one problem."""

    patterns: Sequence[str]
    chosen: Sequence[str] = ()
    """The teacher's choice for this student, in place of the patterns."""
    attempt: int | None = None
    """Later attempts do not count. They are numbered from 1."""


@dataclass(frozen=True, slots=True)
class Work:
    """One student's program for one problem, or the reason why their files make none."""

    program: Program | None
    invalid_reason: str = ""
    files: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(slots=True)
class Sorted:
    """One student's files by problem."""

    work: dict[str, Work] = field(default_factory=dict)
    """By the problem's name. A problem with no file is left out."""
    strays: list[str] = field(default_factory=list)
    """The files that match no problem, and that no program uses."""
    newer_strays: list[str] = field(default_factory=list)
    """Those of them that are code, and from a later attempt than some program that counted."""
    time: datetime | None = None
    """Of the latest attempt that counted."""


@dataclass(eq=False)
class _File:
    """A file of one attempt, and the problems that it may be for."""

    entry: Entry
    attempt: int
    owners: list[str] = field(default_factory=list)
    by_folder: bool = False
    is_chosen: bool = False
    is_passed_over: bool = False
    """It fits only problems for which the teacher chose other files."""

    @cached_property
    def plain_name(self) -> str:
        """Its last name, without what an LMS, a browser or Notepad added."""
        return COPY_SUFFIX.sub("", source_name(self.entry.parts[-1]))

    @cached_property
    def code_name(self) -> str:
        """Its plain name, but that of a script for a notebook."""
        return re.sub(r"(?i)\.ipynb\Z", ".py", self.plain_name)

    @cached_property
    def language(self) -> str | None:
        """C and C++ count as one, with their headers."""
        language = language_of(self.code_name)
        return "c" if language in C_FAMILY or extension_of(self.plain_name) in HEADERS else language

    @cached_property
    def text(self) -> str:
        if self.code_name != self.plain_name and self.entry.size <= limits.ARCHIVE_BYTES:
            name, content = self.entry.name, self.entry.read()
            return "".join([*files_written(name, content).values(), code_of(name, content)])
        is_readable = self.language and self.entry.size <= limits.SOURCE_BYTES
        return unwrap(self.entry.read()).data.decode(errors="replace") if is_readable else ""

    @cached_property
    def known_as(self) -> set[str]:
        """The words by which other files would ask for it."""
        names = (self.entry.name, str(PurePosixPath(self.entry.name).with_name(self.plain_name)))
        text = self.text if self.language == "java" else ""
        words = {word for name in names for word in provided(name, text)}
        if self.language == "c":
            return {word.casefold() for word in words}
        return words

    @cached_property
    def offers(self) -> set[str]:
        """The words for which another problem's program would take it. Every problem asks, so they are kept."""
        return _offers(self)

    @property
    def is_placed(self) -> bool:
        return bool(self.owners) or self.is_passed_over

    @property
    def package(self) -> tuple[int, tuple[str, ...]]:
        """The attempt and the zips that it came in."""
        return self.attempt, tuple(filter(is_archive, self.entry.parts))


def sort_files(hand_in: HandIn, wanted: Mapping[str, Wanted], zip_encoding: str | None) -> Sorted:
    """Makes a program for each problem from the latest attempt that has code for it, with the helpers that it uses.

    Raises ValueError if the teacher chose an attempt or a file that is not there.
    """
    attempts = hand_in.attempts or [Attempt(None, hand_in.entries)]
    for each in wanted.values():
        if each.attempt and each.attempt > len(attempts):
            listed = "; ".join(f"{number}: {attempt.time}" for number, attempt in enumerate(hand_in.attempts, 1))
            raise ValueError(f"there is no attempt {each.attempt}; the download has {listed or 'only one'}")
    files, unopened = _open(attempts, zip_encoding)
    _find_owners(files, wanted)
    result, used, taken_from = Sorted(), set(), []
    for name, each in wanted.items():
        allowed = [file for file in files if file.attempt < (each.attempt or len(attempts))]
        own = _latest([file for file in allowed if name in file.owners])
        if each.chosen and not own:
            names = excerpt(", ".join(file.entry.name for file in allowed), 300)
            raise ValueError(f"no file is called {' or '.join(each.chosen)}; they handed in {names or 'nothing'}")
        # The work may be inside whatever could not be opened since.
        code_at = max((file.attempt for file in own if file.language), default=-1)
        blocking = [at for at in unopened if code_at < at < (each.attempt or len(attempts))]
        if blocking:
            result.work[name] = Work(None, unopened[max(blocking)])
        elif own:
            result.work[name], taken = _work(own, allowed, attempts, zip_encoding)
            used.update(taken)
            taken_from.append(own[0].attempt)
    last = max((each.attempt or len(attempts)) - 1 for each in wanted.values())
    result.time = attempts[max((file.attempt for file in used), default=last)].time
    # The work for a problem with no file may be in any attempt, under another name.
    counted = {last, *(file.attempt for file in used)} if len(result.work) == len(wanted) else set(range(last + 1))
    strays = [
        file
        for file in files
        if file.attempt in counted and not (file.is_placed or file in used or _PAPERWORK.fullmatch(file.plain_name))
    ]
    oldest = min(taken_from, default=last)
    result.strays = list(dict.fromkeys(_names(strays)))
    result.newer_strays = [file.entry.name for file in strays if file.language and file.attempt > oldest]
    return result


def problems_named_by(name: str, patterns: Mapping[str, Sequence[str]]) -> list[str]:
    """Returns the problems that a file or folder of this name would be for."""
    return _matching((), [*_spellings(name), f"{archive_stem(name)}."], patterns)


def _open(attempts: Sequence[Attempt], zip_encoding: str | None) -> tuple[list[_File], dict[int, str]]:
    """Returns every attempt's files, and for some attempts why not all of theirs could be seen."""
    files, unopened = [], {}
    for at, attempt in enumerate(attempts):
        try:
            entries = unpack(attempt.entries, zip_encoding, whole_paths=True)
        except InputError as error:
            entries, unopened[at] = [], str(error)
        files += [_File(entry, at) for entry in entries]
    return files, unopened


def _find_owners(files: Sequence[_File], wanted: Mapping[str, Wanted]) -> None:
    """The teacher's choice decides, then a file's own name, then a folder or zip that has no other problem's file."""
    patterns = {name: each.patterns for name, each in wanted.items()}

    def give(file: _File, owners: list[str]) -> None:
        file.owners = [name for name in owners if not wanted[name].chosen]
        file.is_passed_over = bool(owners) and not file.owners

    for name, each in wanted.items():
        for file in {file for choice in each.chosen for file in _chosen(files, choice)}:
            file.owners.append(name)
            file.is_chosen = True
    named_within: dict[tuple[int, tuple[str, ...]], set[str]] = {}
    for file in files:
        parts = file.entry.parts
        if not file.is_chosen:
            give(file, _matching(parts[:-1], list(_spellings(parts[-1])), patterns))
        for depth in range(1, len(parts) if file.language else 0):
            named_within.setdefault((file.attempt, parts[:depth]), set()).update(file.owners)
    for file in (file for file in files if not file.is_placed):
        parts, suffix = file.entry.parts, extension_of(file.plain_name)
        for depth in reversed(range(1, len(parts))):
            folder = archive_stem(parts[depth - 1])
            owners = _matching(parts[: depth - 1], [each + suffix for each in _spellings(folder)], patterns)
            if owners and named_within.get((file.attempt, parts[:depth]), set()) <= set(owners):
                give(file, owners)
                file.by_folder = True
                break


def _chosen(files: Sequence[_File], choice: str) -> list[_File]:
    """Returns the files with this whole path, or else those in this folder or zip, or else those that it fits."""
    path = choice.removeprefix("./").strip("/")
    whole = [file for file in files if file.entry.name == path]
    inside = [file for file in files if f"/{path}/" in f"/{file.entry.name}"]
    return whole or inside or [file for file in files if _fits(file.entry.parts, choice)]


def _spellings(name: str) -> Iterator[str]:
    """Yields a name, and then what it may have been before each renaming: q1-1-2.py, q1-1.py and q1.py."""
    yield name
    if (plain := source_name(name)) != name:
        yield (name := plain)
    while (shorter := _LAST_COPY_SUFFIX.sub("", name, 1)) != name:
        yield (name := shorter)


def _matching(folders: tuple[str, ...], spellings: list[str], patterns: Mapping[str, Sequence[str]]) -> list[str]:
    """Returns the problems that the first of these spellings to fit any problem fits."""
    for spelling in spellings:
        parts = (*folders, spelling)
        if owners := [name for name, own in patterns.items() if any(_fits(parts, pattern) for pattern in own)]:
            return owners
    return []


@lru_cache(maxsize=1 << 14)  # Most of a class name their files alike.
def _fits(parts: tuple[str, ...], pattern: str) -> bool:
    """Whether a path ends as the pattern says, in either case. A last slash stands for all below that folder."""
    steps = pattern.casefold().removeprefix("./").removesuffix("/").split("/")
    names = [part.casefold() for part in parts]
    ends = range(len(steps), len(names)) if pattern.endswith("/") else [len(names)] * (len(names) >= len(steps))
    return any(all(map(fnmatchcase, names[end - len(steps) : end], steps)) for end in ends)


def _latest(own: list[_File]) -> list[_File]:
    """Returns the files of the latest attempt with code, and of those the ones named for the problem, if any are."""
    at = max(own, key=lambda file: (bool(file.language), file.attempt)).attempt if own else 0
    own = [file for file in own if file.attempt == at]
    named = [file for file in own if not file.by_folder]
    return named if any(language_of(file.code_name) for file in named) else own


def _work(
    own: list[_File], allowed: list[_File], attempts: Sequence[Attempt], zip_encoding: str | None
) -> tuple[Work, list[_File]]:
    """Returns one problem's work, and all the files that it takes."""
    taken, notes = own, []
    if len(attempts) > 1:
        at = own[0].attempt
        notes.append(f"taken from attempt {at + 1} of {len(attempts)}, that of {attempts[at].time}")
    try:
        _require_no_doubt(own)
        taken = _with_helpers(own, allowed)
        home = next((file for file in own if file.language), own[0])
        # A helper that was uploaded apart was written to lie beside the program.
        placed = [
            file.entry
            if file in own or file.package == home.package
            else file.entry.at(*home.entry.parts[:-1], file.entry.parts[-1])
            for file in taken
        ]
        entries = without_wrappers(placed)
        program, repairs = assemble(entries, zip_encoding, starts_in=[entry.name for entry in entries[: len(own)]])
        return Work(program, "", _names(taken), (*notes, *repairs)), taken
    except InputError as error:
        return Work(None, str(error), _names(taken), tuple(notes)), taken


def _names(files: Sequence[_File]) -> tuple[str, ...]:
    return tuple(file.entry.name for file in files)


def _require_no_doubt(own: list[_File]) -> None:
    sources = [file for file in own if file.language]
    if len(sources) > limits.SOURCE_FILES:
        raise InputError(f"it holds more than the limit of {limits.SOURCE_FILES} source files")
    versions: dict[str, _File] = {}
    for file in sources:
        if len(file.owners) > 1 and not file.is_chosen:
            raise InputError(
                f"{file.entry.name} fits {' and '.join(file.owners)}, so a person must say which it is for"
            )
        # part-1.c and part-2.c may be two parts, so only programs count as versions.
        first = versions.setdefault(file.plain_name.casefold(), file)
        is_package_file = file.by_folder or file.plain_name in ("__init__.py", "mod.rs", "index.js")
        if first.text != file.text and not is_package_file and not _are_parts(first, file):
            names = f"{first.entry.name} and {file.entry.name}"
            raise InputError(f"{names} are two versions, so a person must choose which to grade")


def _are_parts(first: _File, second: _File) -> bool:
    return first.language in ("c", "go") and not (_is_program(first) and _is_program(second))


def _is_program(file: _File) -> bool:
    return bool(language_of(file.code_name)) and has_main(file.code_name, file.text)


def _with_helpers(own: list[_File], allowed: list[_File]) -> list[_File]:
    """Returns a problem's files, and then those that they import, include, call or name, and so on."""
    taken = list(own)
    languages = {file.language for file in own if file.language}
    home = next((file for file in own if file.language), own[0])
    # Of two files that would serve, the nearer wins, then the later, then one that is no other problem's.
    others = sorted(
        (file for file in allowed if file not in own and file.language in (*languages, None)),
        key=lambda file: (_shared_depth(file, home), file.attempt, not file.owners, -len(file.entry.name)),
        reverse=True,
    )
    served = {word for file in own if file.language for word in _offers(file, is_own=True)} if others else set()
    for file in taken if others else ():
        if len(taken) > limits.SOURCE_FILES:
            break
        needs = _needs(file) - served
        for other in others if file.language else ():
            if other not in taken and (offers := other.offers) & needs:
                taken.append(other)
                served |= offers
                needs -= offers
    return taken


def _shared_depth(file: _File, other: _File) -> int:
    pairs = zip(file.entry.parts[:-1], other.entry.parts[:-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _needs(file: _File) -> set[str]:
    """Returns the words that may stand for other files: imports, quoted names, and what the linker must find."""
    words = mentioned(file.code_name, file.text) if file.language else set()
    quoted = {f"data {name}" for name in re.findall(r"""([^"'/\n]{1,100}\.\w{1,8})["']""", file.text)}
    if file.language == "c":
        words = {word.casefold() for word in words}
        words |= {f"body {PurePosixPath(word).stem}" for word in words}
    linked = set(re.findall(r"\w+", file.text)) if file.language in ("c", "go") else set()
    return words | quoted | {f"symbol {word}" for word in linked}


def _offers(file: _File, *, is_own: bool = False) -> set[str]:
    """Returns the words for which `_needs` would take this file."""
    if not file.language:
        return {f"data {file.plain_name}", f"data {file.entry.parts[-1]}"}
    is_linked = file.language in ("c", "go") and language_of(file.code_name) and (is_own or not _is_program(file))
    if not is_linked:
        return file.known_as
    symbols = {f"symbol {first or second}" for first, second in _DEFINITION.findall(file.text)}
    return file.known_as | symbols | {f"body {PurePosixPath(file.plain_name).stem.casefold()}"}
