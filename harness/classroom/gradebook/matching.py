"""Pairs submissions with a sheet's rows: by id, and by name only where no id can and nobody shares it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from harness.classroom.gradebook.layout import Layout, folded, participant_id
from harness.classroom.gradebook.sheet import Row
from harness.model.results import SubmissionResult
from harness.model.submission import Submission
from harness.reports import wording

# 4821 after a spreadsheet: 4821.0, "4,821", 4.821,00, '4821 or ="4821".
_RESPELT_NUMBER = re.compile(r"""(?:'|=")?(\d{1,18}|\d{1,3}(?:[,.'\s]\d{3}){1,5})(?:[.,]0{1,2})?"?""")
_EXTENSION = re.compile(r"\.(c|cc|cpp|cxx|c\+\+|java|py|rs|go|js|zip|pdf|docx?|txt)$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Person:
    row: Row
    name: str
    id: str
    """As the system's zip has it. Empty when the sheet has none."""
    name_keys: frozenset[str]
    id_keys: frozenset[str]
    team: str

    def __str__(self) -> str:
        label = f"{self.name} ({self.id})" if self.name and self.id else self.name or self.id or min(self.id_keys)
        return f"{label}, line {self.row.line}"


@dataclass(slots=True)
class Matching:
    pairs: list[tuple[Person, SubmissionResult]] = field(default_factory=list)
    by_name: int = 0
    unmatched: list[str] = field(default_factory=list)


def restored_id(cell: str) -> str:
    found = _RESPELT_NUMBER.fullmatch(cell)
    return re.sub(r"\D", "", found[1]) if found else cell


def _id_key(identifier: str) -> str:
    """A spreadsheet drops leading zeros, and no system minds the case of a user name."""
    return (identifier.lstrip("0") or "0") if identifier.isdigit() else identifier.casefold()


def person_in(row: Row, layout: Layout) -> Person | None:
    cell = "" if layout.id is None else row[layout.id]
    identifier = participant_id(cell) if layout.lms == "moodle" else restored_id(cell)
    name = " ".join(filter(None, (row[column] for column in layout.names)))
    parts = [row[column] for column in layout.names] if len(layout.names) > 1 else _halves(name)
    name_keys = frozenset(filter(None, (folded("".join(parts)), folded("".join(reversed(parts))))))
    id_keys = frozenset(_id_key(restored_id(row[column])) for column in layout.other_ids if row[column])
    team = folded(row[layout.teams[0]]) if layout.teams else ""
    return Person(row, name, identifier, name_keys, id_keys, team) if identifier or name or id_keys else None


def _halves(name: str) -> list[str]:
    return name.split(",", 1) if "," in name else name.rsplit(" ", 1)


def match(people: Sequence[Person], submissions: Sequence[SubmissionResult], lms: str | None) -> Matching:
    index: defaultdict[tuple[str, str], list[Person]] = defaultdict(list)
    for person in people:
        for key in _keys_of(person):
            index[key].append(person)
    claims = [(graded, _candidates(graded.submission, index, lms)) for graded in submissions]
    owned = {person for graded, found in claims if _is_known(graded.submission, found, lms) for person in found}
    claimed = Counter(
        person
        for graded, found in claims
        for person in found
        if person not in owned or _is_known(graded.submission, found, lms)
    )
    matching = Matching()
    for graded, found in claims:
        known = _is_known(graded.submission, found, lms)
        if obstacle := _obstacle(found, claimed, known=known, taken=not known and not owned.isdisjoint(found)):
            score = "no score" if graded.score is None else f"score {wording.points(graded.score)}"
            matching.unmatched.append(f"{wording.who(graded)}, {score}: {obstacle}")
        else:
            matching.pairs += [(person, graded) for person in found]
            matching.by_name += not known and found[0].id_keys.isdisjoint(_file_ids(graded.submission))
    paired = {person for person, _ in matching.pairs}
    for person in people:
        if person not in paired:
            reason = "no submission is surely theirs" if claimed[person] else "no submission"
            matching.unmatched.append(f"{person}: {reason}, so the cell is unchanged")
    return matching


def names_differ(person: Person, submission: Submission) -> bool:
    """Of a pair that an id brought together. A zip may add a group or a login to the name."""
    theirs = folded(submission.name)
    if not submission.student or not person.name_keys or theirs in (folded(submission.student.id), person.team):
        return False
    return not any(key in theirs or theirs in key for key in person.name_keys)


def _keys_of(person: Person) -> Iterable[tuple[str, str]]:
    if person.id:
        yield "id", _id_key(person.id)
    if person.id and person.team:
        yield "team", person.team
    yield from (("name", key) for key in person.name_keys)
    yield from (("other id", key) for key in person.id_keys)


def _candidates(submission: Submission, index: dict[tuple[str, str], list[Person]], lms: str | None) -> list[Person]:
    namesakes = index.get(("name", folded(_own_name(submission))), [])
    if submission.student and submission.student.lms == lms:
        # Moodle gives a team's work the group's number, which may be some participant's as well.
        if not namesakes and (team := index.get(("team", folded(submission.name)))):
            return team
        if same_id := index.get(("id", _id_key(submission.student.id))):
            # The user names 007 and 7 are two people's, if the sheet has both.
            return [person for person in same_id if person.id == submission.student.id] or same_id
        # A row with another id is somebody else, whatever the name.
        return [] if all(person.id for person in namesakes) else namesakes
    by_id = [person for key in _file_ids(submission) for person in index.get(("other id", key), [])]
    return list(dict.fromkeys(by_id + namesakes))


def _own_name(submission: Submission) -> str:
    """Outside an LMS a submission is named by its file, less the extension."""
    return submission.name if submission.student else _EXTENSION.sub("", submission.name.rpartition("/")[2])


def _file_ids(submission: Submission) -> list[str]:
    """A file may be named by a student number or a login. Another system's id is neither."""
    return [] if submission.student else [_id_key(_own_name(submission))]


def _is_known(submission: Submission, found: Sequence[Person], lms: str | None) -> bool:
    """Whether the rows were found by the id that the zip and the sheet share."""
    student = submission.student
    return bool(student and student.lms == lms and found) and all(person.id for person in found)


def _obstacle(found: Sequence[Person], claimed: Counter[Person], *, known: bool, taken: bool) -> str | None:
    if not found:
        return "not in the gradebook"
    if len(found) > 1 and not known:
        return f"could be any of lines {', '.join(str(person.row.line) for person in found[:10])}, so none was filled"
    if disputed := found if taken else [person for person in found if claimed[person] > 1]:
        return f"another submission fits line {disputed[0].row.line} too, so this one was not entered"
    return None
