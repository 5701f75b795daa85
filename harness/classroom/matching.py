"""Pairs submissions with a sheet's rows: by id, and by name only where no id can and nobody shares it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from harness.classroom.columns import Layout, folded, participant_id
from harness.classroom.sheet import Row
from harness.model.submission import Submission

T = TypeVar("T", bound=Hashable)

# What a spreadsheet may make of the id 4821: 4821.0, "4,821", 4.821,00, '4821 or ="4821".
_RESPELT_NUMBER = re.compile(r"""(?:'|=")?(\d{1,18}|\d{1,3}(?:[,.'\s]\d{3}){1,5})(?:[.,]0{1,2})?"?""")
# Moodle drops these from a group's name to make a folder's, after escaping it for HTML.
_NOT_IN_FOLDER_NAMES = re.compile(r"""(?:amp|quot|lt|gt);|[\s_&<>"`|':\\/?*]""")
_EXTENSION = re.compile(r"\.(c|cc|cpp|cxx|c\+\+|java|py|rs|go|js|zip|pdf|docx?|txt)$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Person:
    """A student's row of a gradebook."""

    row: Row
    name: str
    id: str
    """As the system's zip has it. Empty when the sheet has none."""
    id_cell: str
    name_keys: frozenset[str]
    id_keys: frozenset[str]
    other_id: str = ""
    """The first of the ids that the zip does not use, such as a student number."""

    def __str__(self) -> str:
        label = f"{self.name} ({self.id})" if self.name and self.id else self.name or self.id or self.other_id
        return f"{label}, line {self.row.line}"


@dataclass(slots=True)
class Matching:
    """Which row gets which submission's score, and why each other submission or row was left over."""

    pairs: list[tuple[Person, Submission]] = field(default_factory=list)
    by_name: int = 0
    """How many submissions were matched by name alone."""
    renamed: list[tuple[Person, Submission]] = field(default_factory=list)
    """The pairs whose ids agree but whose names do not."""
    teams: set[str] = field(default_factory=set)
    """The ids of the submissions that are a team's."""
    strays: list[tuple[Submission, str]] = field(default_factory=list)
    """The submissions with no row, each with the reason."""
    absent: list[Person] = field(default_factory=list)
    contested: list[Person] = field(default_factory=list)
    """The rows that some submission fits, but not surely."""
    absence_is_sure: bool = True
    """False if a submission with no row may be that of someone in `absent`."""


def _restored_id(cell: str) -> str:
    found = _RESPELT_NUMBER.fullmatch(cell)
    return re.sub(r"\D", "", found[1]) if found else cell


def id_key(identifier: str) -> str:
    """Returns an id for comparing. A spreadsheet drops leading zeros, and no system minds a user name's case."""
    return (identifier.lstrip("0") or "0") if identifier.isdigit() else identifier.casefold()


def person_in(row: Row, layout: Layout) -> Person | None:
    """Returns the student in a row, or None if it has neither a name nor an id."""
    cell = "" if layout.id is None else row[layout.id]
    identifier = participant_id(cell) if layout.lms == "moodle" else _restored_id(cell)
    name = " ".join(filter(None, (row[column] for column in layout.names)))
    keys = _in_both_orders([row[column] for column in layout.names]) if len(layout.names) > 1 else name_keys(name)
    # Brightspace puts # before an id, so that a spreadsheet keeps it as text.
    others = [_restored_id(row[column].removeprefix("#")) for column in layout.other_ids]
    others = list(filter(None, others))
    if not (identifier or name or others):
        return None
    return Person(row, name, identifier, cell, keys, frozenset(map(id_key, others)), others[0] if others else "")


def name_keys(name: str) -> frozenset[str]:
    """Returns a name for comparing, with the last name first and with it last."""
    return _in_both_orders(_halves(name))


def _in_both_orders(parts: list[str]) -> frozenset[str]:
    return frozenset(filter(None, (folded("".join(parts)), folded("".join(reversed(parts))))))


def _halves(name: str) -> list[str]:
    return name.split(",", 1) if "," in name else name.rsplit(" ", 1)


class Directory(Generic[T]):
    """Finds whom a teacher means by an id or a name. An exact id comes first, then any other id, then a name."""

    def __init__(self) -> None:
        self._index: defaultdict[tuple[str, str], dict[T, None]] = defaultdict(dict)

    def add(self, who: T, kind: str, keys: Iterable[str]) -> None:
        for key in filter(None, keys):
            self._index[kind, key][who] = None

    def add_submission(self, who: T, submission: Submission) -> None:
        self.add(who, "id", [submission.id])
        self.add(who, "other id", map(id_key, [submission.id, *_file_ids(submission)]))
        self.add(who, "name", name_keys(own_name(submission)))
        self.add(who, "file", [submission.name])

    def add_person(self, who: T, person: Person) -> None:
        self.add(who, "id", [person.id])
        self.add(who, "other id", [id_key(person.id), *person.id_keys])
        self.add(who, "name", person.name_keys)

    def find(self, wanted: str) -> list[T]:
        wanted = wanted.strip()
        choices = (
            [("id", wanted)],
            [("other id", id_key(wanted.removeprefix("#")))],
            [("name", folded(wanted)), ("file", wanted)],
            [("name", key) for key in sorted(name_keys(wanted))],
        )
        found = ({who: None for key in keys for who in self._index.get(key, ())} for keys in choices)
        return list(next(filter(None, found), ()))


def match(
    people: Sequence[Person], submissions: Sequence[Submission], layout: Layout, known: Mapping[str, Person]
) -> Matching:
    """Pairs each submission with its row, or with its team's rows. Whatever is in doubt is left unpaired.

    `known` has the rows that the teacher has given, by the submission's id.
    """
    roster = _Roster(people, layout, submissions)
    claims = [
        (each, _Claim([known[each.id]], certain=True) if each.id in known else roster.claim(each))
        for each in submissions
    ]
    owned = {person for _, claim in claims if claim.certain for person in claim.rows}
    claimed = Counter(person for _, claim in claims for person in claim.rows if claim.certain or person not in owned)
    matching = Matching()
    for submission, claim in claims:
        if obstacle := _obstacle(claim, claimed, owned):
            matching.strays.append((submission, obstacle))
            matching.absence_is_sure &= bool(claim.rows) or (roster.shares_ids(submission) and not claim.doubt)
            continue
        matching.pairs += [(person, submission) for person in claim.rows]
        matching.by_name += not claim.certain and claim.rows[0].id_keys.isdisjoint(_file_ids(submission))
        if claim.by_team:
            matching.teams.add(submission.id)
        elif submission.id not in known:
            matching.renamed += [(person, submission) for person in claim.rows if _names_differ(person, submission)]
    paired = {person for person, _ in matching.pairs}
    for person in people:
        if person not in paired:
            (matching.contested if claimed[person] else matching.absent).append(person)
    return matching


@dataclass(frozen=True, slots=True)
class _Claim:
    """The rows that a submission fits."""

    rows: list[Person]
    certain: bool = False
    """They were found by an id or a team that the download and the gradebook share."""
    by_team: bool = False
    doubt: str = ""


class _Roster:
    """A gradebook's students, looked up by id, by name and by Moodle team.

    Moodle names a team's folder with the group's number, which may be some participant's as well. Nothing else tells
    it from a student's folder, so a number is believed only where the names bear it out.
    """

    def __init__(self, people: Sequence[Person], layout: Layout, submissions: Sequence[Submission]) -> None:
        self._layout = layout
        self._index: defaultdict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in people:
            for kind, keys in (("id", [id_key(person.id)]), ("name", person.name_keys), ("other id", person.id_keys)):
                for key in filter(None, keys):
                    self._index[kind, key].append(person)
            if layout.repository is not None:
                self._index["repository", person.row[layout.repository].casefold()].append(person)
        self._repository_prefix = self._commonest_prefix(submissions) if layout.lms == "github" else None
        self._numbers_may_be_groups = False
        if layout.lms == "moodle" and layout.id is not None and layout.grade is not None:
            ours = [each for each in submissions if each.student and each.student.lms == "moodle"]
            strangers = [each for each in ours if not self._is_participant(each)]
            has_teams = self._index_teams(people, {_team_key(each.name) for each in strangers})
            has_room_for_teams = layout.grade - layout.id - len(layout.names) > 2
            self._numbers_may_be_groups = has_teams or (has_room_for_teams and len(strangers) == len(ours))

    def shares_ids(self, submission: Submission) -> bool:
        """Whether the submission and the sheet have ids of one kind."""
        return bool(submission.student and submission.student.lms == self._layout.lms and self._layout.id is not None)

    def _commonest_prefix(self, submissions: Sequence[Submission]) -> str | None:
        """Returns the "hw3-" of repositories such as hw3-octocat. Both it and a login may hold hyphens."""
        names = [own_name(each).casefold() for each in submissions]
        splits = [(name[:at], name[at:]) for name in names for at in range(len(name)) if not at or name[at - 1] == "-"]
        users = Counter(prefix for prefix, _ in splits)
        # A prefix that few of the folders have is the start of someone's login.
        votes = Counter(
            prefix for prefix, login in splits if self._index["id", id_key(login)] and users[prefix] * 2 > len(names)
        )
        return max(votes, key=lambda prefix: (votes[prefix], -len(prefix)), default=None)

    def _repository_owners(self, submission: Submission) -> list[Person]:
        name, prefix = own_name(submission).casefold(), self._repository_prefix
        if self._index["repository", name] or prefix is None or not name.startswith(prefix):
            return self._index["repository", name]
        return self._index["id", id_key(name.removeprefix(prefix))]

    def claim(self, submission: Submission) -> _Claim:
        if self._layout.lms == "github" and (owners := self._repository_owners(submission)):
            return _Claim(owners, certain=True, by_team=len(owners) > 1)
        namesakes = self._index["name", folded(own_name(submission))]
        if not submission.student or not self.shares_ids(submission):
            by_id = [person for key in _file_ids(submission) for person in self._index["other id", key]]
            return _Claim(list(dict.fromkeys(by_id + namesakes)))
        if team := self._index["team", _team_key(submission.name)]:
            return _Claim(team, certain=True, by_team=True)
        if same_id := self._index["id", id_key(submission.student.id)]:
            if self._numbers_may_be_groups and not self._is_participant(submission):
                line = same_id[0].row.line
                return _Claim([], doubt=f"line {line} has its number but another name, and no group has its name")
            # The user names 007 and 7 are two people's, if the sheet has both.
            return _Claim([person for person in same_id if person.id == submission.student.id] or same_id, certain=True)
        # A row with another id is somebody else, whatever the name.
        return _Claim([] if all(person.id for person in namesakes) else namesakes)

    def _is_participant(self, submission: Submission) -> bool:
        """Whether one row has both the submission's number and its name, which is "Participant" in blind marking."""
        assert submission.student
        words = set(map(folded, submission.name.split()))
        return any(
            any(key in folded(submission.name) for key in person.name_keys)
            or _is_blind_name(submission, person)
            or (person.name and words >= set(map(folded, person.name.split())))
            for person in self._index["id", id_key(submission.student.id)]
        )

    def _index_teams(self, people: Sequence[Person], names: set[str]) -> bool:
        """Takes the column that holds the most of these folder names for the teams. Returns whether there is one."""
        layout = self._layout
        columns = [at for at in range(len(layout.header.cells)) if at not in (layout.id, layout.grade, *layout.names)]
        hits = {at: len((names - {""}) & {_team_key(person.row[at]) for person in people}) for at in columns}
        if not any(hits.values()):
            return False
        column = max(hits, key=hits.__getitem__)
        for person in people:
            if team := _team_key(person.row[column]):
                self._index["team", team].append(person)
        return True


def _team_key(name: str) -> str:
    return _NOT_IN_FOLDER_NAMES.sub("", unicodedata.normalize("NFC", name[:300]))


def _is_blind_name(submission: Submission, person: Person) -> bool:
    """Whether the name is the word before the number in the row's "Participant 12"."""
    return folded(submission.name + person.id) == folded(person.id_cell)


def _names_differ(person: Person, submission: Submission) -> bool:
    """Whether a submission's name is not its row's. A download may add a group or a login to the name."""
    theirs = folded(submission.name)
    if not submission.student or not person.name_keys or theirs == folded(submission.student.id):
        return False
    return not _is_blind_name(submission, person) and not any(
        key in theirs or theirs in key for key in person.name_keys
    )


def own_name(submission: Submission) -> str:
    """Returns the name of a submission's author. Outside an LMS that is the file's, less the extension."""
    return submission.name if submission.student else _EXTENSION.sub("", submission.name.rpartition("/")[2])


def _file_ids(submission: Submission) -> list[str]:
    """Returns the file's own name as a possible student number or login, unless an LMS named the file."""
    return [] if submission.student else [id_key(own_name(submission))]


def _obstacle(claim: _Claim, claimed: Counter[Person], owned: set[Person]) -> str | None:
    """Returns why a submission's score cannot be entered, if it cannot."""
    if not claim.rows:
        return claim.doubt or "not in the gradebook"
    if len(claim.rows) > 1 and not claim.certain:
        lines = ", ".join(str(person.row.line) for person in claim.rows[:10])
        return f"could be any of lines {lines}, so none was filled"
    for person in claim.rows:
        if claimed[person] > 1 or (person in owned and not claim.certain):
            return f"another submission fits line {person.row.line} too, so this one was not entered"
    return None
