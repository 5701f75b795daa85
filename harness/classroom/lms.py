"""Gathering a download's files by student, from the names that Canvas, Moodle, Blackboard and Brightspace give."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from harness.classroom.times import read_time
from harness.errors import InputError
from harness.intake.assemble import may_hold_code
from harness.intake.entries import Entry, inside, is_archive
from harness.model.submission import Student
from harness.programs.languages import language_of
from harness.support.text import unwrap

# Python's \w leaves out combining marks, with which Thai, Indic scripts and a lower-cased İ are written.
_NON_ASCII = r"\x80-\U0010ffff"
# The folder of Moodle's default group has no id.
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(
    rf"(?P<head>[^_]*_.+?)_[A-Za-z{_NON_ASCII}]+_" r"(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
_CANVAS = re.compile(
    # A group may be called team_1, so a short number before two longer ones belongs to the name.
    rf"(?P<name>[\w{_NON_ASCII}-]*?"
    r"(?:_\d\d?(?=_\d{3,}_\d{3,}_))?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<online>(?:text|link)\.html))"
)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<online>(?:text|link)\.html))"
)
# As in "397063-2557369 - Mary Smith - Sep 24, 2024 926 PM", a folder, or the same with " - a.py".
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ ?- (?P<name>.+?) ?- (?P<day>(?:(?! - ).){0,30}?20\d\d(?:(?! - ).){0,20}?) "
    r"(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?P<half>\s?[AaPp]\.?\s?[Mm]\.?)?(?: ?- (?P<file>.+))?"
)
_RECEIPT_NAME = re.compile(r"\A[^:\n]{1,30}: *(?P<name>.*?) \((?P<id>[^()\n]+)\) *$", re.MULTILINE)
_RECEIPT_BYTES = 1 << 20

Uploads = Mapping[str, list[Entry]]
"""The entries under each name at the top of a download."""


@dataclass(frozen=True, slots=True)
class Attempt:
    """The files that were handed in at one time, which is on the download's own clock."""

    time: datetime | None
    entries: list[Entry]


@dataclass(slots=True)
class HandIn:
    """The files that one student or team handed in, before they are made into a program."""

    id: str
    name: str
    entries: list[Entry]
    student: Student | None = None
    late: bool = False
    notes: list[str] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    """The oldest first, where the download tells them apart. `entries` is then one attempt's."""


def gather(uploads: Uploads) -> list[HandIn]:
    """Returns one hand-in for each student of an LMS download, and one for each other name."""
    hand_ins: list[HandIn] = []
    claimed: set[str] = set()
    for recognise, collect in _SYSTEMS:
        matches = recognise([name for name in uploads if name not in claimed])
        hand_ins += collect(matches, uploads)
        claimed.update(match.string for match in matches)
        if matches and collect is _brightspace:
            claimed.add("index.html")  # Its table of contents.
    for name, entries in uploads.items():
        if name not in claimed:
            hand_ins.append(HandIn(name, name, _contents(entries, name)))
    return hand_ins


def has_lms_names(names: Iterable[str]) -> bool:
    candidates = list(names)
    return any(recognise(candidates) for recognise, _ in _SYSTEMS)


def is_download(uploads: Uploads) -> bool:
    """Whether these are the names at the top of an LMS download.

    Canvas's pattern also fits a whole class, as in hw_2024_11_15.zip, so one id's zips and folders prove nothing.
    """
    names = list(uploads)
    if _moodle_names(names) or _blackboard_names(names) or _brightspace_names(names):
        return True
    canvas = _canvas_names(names)
    has_plain_file = any(not is_archive(match.string) and not inside(uploads[match.string]) for match in canvas)
    return has_plain_file or len({match["id"] for match in canvas}) > 1


def _contents(entries: list[Entry], filename: str) -> list[Entry]:
    """Returns what a folder holds, or a file under the name that its author gave it."""
    return inside(entries) + [entry.at(filename) for entry in entries if len(entry.parts) == 1 and not entry.is_folder]


def _grouped(matches: Iterable[re.Match[str]], key: Callable[[re.Match[str]], str]) -> dict[str, list[re.Match[str]]]:
    groups: dict[str, list[re.Match[str]]] = {}
    for match in matches:
        groups.setdefault(key(match), []).append(match)
    return groups


def _moodle_names(names: list[str]) -> list[re.Match[str]]:
    return [match for name in names if "_assignsubmission_" in name and (match := _MOODLE.fullmatch(name))]


def _moodle(matches: list[re.Match[str]], uploads: Uploads) -> Iterable[HandIn]:
    for own in _grouped(matches, lambda match: f"{match['id']} {match['name']}").values():
        entries = _files(own, uploads)
        identifier = own[0]["id"] or own[0]["name"] or own[0].string
        yield HandIn(identifier, own[0]["name"] or identifier, entries, Student("moodle", identifier))


def _blackboard_names(names: list[str]) -> list[re.Match[str]]:
    """Returns the names that are Blackboard's.

    The word "attempt" may be translated, but then most names must fit, as a screenshot's name with its time does too.
    """
    matches = [match for name in names if len(name) < 500 and (match := _BLACKBOARD.fullmatch(name))]
    return matches if len(matches) * 2 > len(names) else [match for match in matches if "_attempt_" in match.string]


def _blackboard(matches: list[re.Match[str]], uploads: Uploads) -> Iterable[HandIn]:
    students = _grouped(matches, lambda match: match["head"])
    # Both the assignment and the user name may hold underscores. Without a receipt, what all share is the former.
    assignment = "".join(os.path.commonprefix(list(students)).rpartition("_")[:2])  # noqa: RUF071
    for head, own in students.items():
        user = head.removeprefix(assignment) if assignment else head.rpartition("_")[2]
        receipts = (_receipt(uploads[match.string][0]) for match in own if not match["file"])
        name, user = next((found for found in receipts if found and head.endswith(f"_{found[1]}")), (user, user))
        attempts = [
            Attempt(_blackboard_time(time), _files([match for match in same if match["file"]], uploads))
            for time, same in sorted(_grouped(own, lambda match: match["time"]).items())
        ]
        hand_in = _of_attempts(name, Student("blackboard", user), attempts)
        if not hand_in.entries:
            hand_in.notes.append("the attempt has only a receipt, which holds any text that was typed online")
        yield hand_in


def _blackboard_time(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    return None


def _files(matches: list[re.Match[str]], uploads: Uploads) -> list[Entry]:
    return [entry for match in matches for entry in _contents(uploads[match.string], match["file"] or match.string)]


def _of_attempts(name: str, student: Student, attempts: list[Attempt]) -> HandIn:
    """Returns a hand-in in which the latest attempt with source or a zip counts."""
    with_code = [each for each in attempts if any(may_hold_code(entry.name) for entry in each.entries)]
    counted = (with_code or attempts)[-1]
    hand_in = HandIn(student.id, name, counted.entries, student, attempts=attempts)
    if counted is not attempts[-1]:
        hand_in.notes.append(f"the attempt of {counted.time} counted, since no later one has source code")
    elif len(attempts) > 1:
        hand_in.notes.append(f"the latest of {len(attempts)} attempts counted, that of {counted.time}")
    return hand_in


def _brightspace_names(names: list[str]) -> list[re.Match[str]]:
    return [match for name in names if len(name) < 500 and (match := _BRIGHTSPACE.fullmatch(name))]


def _brightspace(matches: list[re.Match[str]], uploads: Uploads) -> Iterable[HandIn]:
    for identifier, own in _grouped(matches, lambda match: match["id"]).items():
        by_time = _grouped(own, _brightspace_time)
        attempts = [Attempt(read_time(time), _files(same, uploads)) for time, same in by_time.items()]
        if len(attempts) > 1 and not all(attempt.time for attempt in attempts):
            fault = f"cannot tell which attempt is the latest ({'; '.join(by_time)}); remove the others"
            attempts = [Attempt(None, [Entry((own[0].string,), fault=fault)])]
        attempts.sort(key=lambda attempt: str(attempt.time))
        yield _of_attempts(own[0]["name"].strip(), Student("brightspace", identifier), attempts)


def _brightspace_time(match: re.Match[str]) -> str:
    """Returns the time with the colon that a file's name cannot hold."""
    half = re.sub(r"[\s.]", "", match["half"] or "")
    return f"{match['day']} {match['hour']}:{match['minute']} {half}".strip()


def _receipt(entry: Entry) -> tuple[str, str] | None:
    with suppress(InputError):
        if entry.size <= _RECEIPT_BYTES and not entry.fault:
            match = _RECEIPT_NAME.match(unwrap(entry.read()[:2000]).data.decode(errors="replace"))
            return (match["name"], match["id"]) if match else None
    return None


def _canvas_names(names: list[str]) -> list[re.Match[str]]:
    """Returns the names that are Canvas's, or none if they look like ordinary ones such as hw_1_2_alice.c."""
    matches = [
        match
        for name in names
        if len(name) < 500 and (match := _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name))
    ]
    files = [match for match in matches if match["file"]]
    attachments = {(match["name"], match["id"], match["attachment"]) for match in files}
    owners = {(match["name"], match["id"]) for match in files}
    shared_attachments = bool(files) and len(attachments) * 2 <= len(files)
    # As in hw_1_20240001_main.c. Canvas's ids are longer, and it renames a file that it has seen before.
    repeats_a_name = len({match["file"] for match in files}) * 2 < len(files)
    one_prefix = len(owners) == 1 and len(files) > 3 and (len(files[0]["id"]) < 3 or repeats_a_name)
    return [] if len(matches) * 2 < len(names) or shared_attachments or one_prefix else matches


def _canvas(matches: list[re.Match[str]], uploads: Uploads) -> Iterable[HandIn]:
    for own in _grouped(matches, lambda match: f"{match['id']} {match['name']}").values():
        own.sort(key=lambda match: int(match["attachment"] or 0))
        counted = _current_attempt(own)
        entries = [entry for match in counted for entry in _contents(uploads[match.string], _filename(match))]
        identifier, name = own[0]["id"], own[0]["name"]
        name = f"{name} {identifier}".strip() if name in ("", "anon") else name
        hand_in = HandIn(identifier, name, entries, Student("canvas", identifier), any(m["late"] for m in counted))
        if len(counted) < len(own):
            earlier = ", ".join(_filename(match) for match in own if match not in counted)
            hand_in.notes.append(f"the late attempt counted, and not the earlier {earlier}")
        yield hand_in


def _current_attempt(own: list[re.Match[str]]) -> list[re.Match[str]]:
    """Returns all of a student's files, since Canvas zips only the current attempt.

    An attempt is late as a whole. So a late program beside punctual files shows that two downloads were merged.
    """
    late = [match for match in own if match["late"]]
    return late if any(language_of(_filename(match)) or is_archive(_filename(match)) for match in late) else own


def _filename(match: re.Match[str]) -> str:
    return match["file"] or match["online"]


_SYSTEMS = (
    (_moodle_names, _moodle),
    (_brightspace_names, _brightspace),
    (_blackboard_names, _blackboard),
    (_canvas_names, _canvas),
)
