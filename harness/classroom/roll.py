"""Who is in a class, from the download, the gradebook and the assignment's entries, and what each handed in."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from harness.classroom.assignment import Assignment, Decisions, ProblemDecisions
from harness.classroom.gradebook import Gradebook
from harness.classroom.lms import HandIn
from harness.classroom.matching import Directory, Matching, Person
from harness.classroom.problem_files import Sorted, Wanted, problems_named_by, sort_files
from harness.classroom.submissions import require_class_size
from harness.errors import InputError
from harness.model.submission import Student, Submission
from harness.support.text import did_you_mean, excerpt


@dataclass(eq=False, slots=True)
class Member:
    """One student of the class."""

    submission: Submission
    """Who they are. It has no program."""
    hand_in: HandIn | None = None
    person: Person | None = None
    decisions: Decisions = field(default_factory=Decisions)
    entry: str = ""
    """The key under which the assignment has their decisions."""
    files: Sorted = field(default_factory=Sorted)
    may_have_handed_in: str = ""
    """Why someone with no hand-in cannot be taken for absent."""

    def __str__(self) -> str:
        name, identifier = self.submission.shown_name, self.submission.id
        return name if name == identifier else f"{name} ({identifier})"

    def decided(self, problem: str) -> ProblemDecisions:
        return self.decisions.problems.get(problem) or _NOTHING_DECIDED


_NOTHING_DECIDED = ProblemDecisions()


@dataclass(frozen=True, slots=True)
class Roll:
    """The students to mark, and how the whole download matched the gradebook, if there is one."""

    members: list[Member]
    matching: Matching | None


def call_roll(
    assignment: Assignment,
    hand_ins: Sequence[HandIn],
    gradebook: Gradebook | None,
    only: str | None = None,
    zip_encoding: str | None = None,
) -> Roll:
    """Returns the class with its files sorted by problem. Raises InputError for an entry that fits nobody, or two."""
    _require_students(assignment, hand_ins)
    submissions = [Submission(each.id, each.name, None, late=each.late, student=each.student) for each in hand_ins]
    matching = None
    if gradebook:
        matching = gradebook.match(submissions, _known_rows(assignment, submissions, gradebook))
    members, teams = _members(hand_ins, submissions, matching, gradebook)
    directory = _directory(members)
    members += _apply_entries(assignment, members, directory, teams, has_gradebook=bool(gradebook))
    if only is not None:
        found = _find(only, directory, teams)
        if not found or (len(found) > 1 and found not in teams.values()):
            raise InputError(f"--only {only}: {_misfit(only, found, members)}")
        members = found
    source_bytes = 0
    for member in members:
        if member.hand_in:
            member.files = _sorted_files(assignment, member, member.hand_in, zip_encoding)
            programs = (work.program for work in member.files.work.values() if work.program)
            source_bytes += sum(blob.size for program in programs for _, blob in program.files)
            require_class_size(source_bytes)
    members.sort(key=lambda member: (member.submission.shown_name.casefold(), member.submission.id))
    return Roll(members, matching)


def _require_students(assignment: Assignment, hand_ins: Sequence[HandIn]) -> None:
    """Refuses a class whose "students" are named like the problems, each of whom would get a part of the marks."""
    patterns = {part.name: part.patterns for part in assignment.parts}
    named = {each.id: problems_named_by(each.id, patterns) for each in hand_ins if not each.student}
    examples = {owners[0]: name for name, owners in named.items() if len(owners) == 1}
    if len(examples) > 1 and sum(map(bool, named.values())) * 2 >= len(hand_ins):
        first, second, *_ = examples.values()
        raise InputError(
            f"{first} and {second} are named like problems, but would be taken for students. "
            "Give each student a folder; for one student's folder or zip, add --single"
        )


def _known_rows(assignment: Assignment, submissions: Sequence[Submission], gradebook: Gradebook) -> dict[str, Person]:
    """Returns the rows that entries name with `gradebook_id`, by the submission's id."""
    links = {key: each.gradebook_id for key, each in assignment.settings.students.items() if each.gradebook_id}
    rows, work = Directory[Person](), Directory[str]()
    for person in gradebook.people if links else ():
        rows.add_person(person, person)
    for submission in submissions if links else ():
        work.add_submission(submission.id, submission)
    known = {}
    for key, wanted in links.items():
        people, ids = rows.find(wanted), work.find(key)
        if len(people) != 1 or len(ids) != 1:
            count, what = (len(ids), f"submissions fit {key}") if len(ids) != 1 else (len(people), f"rows fit {wanted}")
            raise assignment.file.error(["students", key, "gradebook_id"], f"{count} {what}, where one must")
        known[ids[0]] = people[0]
    return known


def _members(
    hand_ins: Sequence[HandIn], submissions: Sequence[Submission], matching: Matching | None, book: Gradebook | None
) -> tuple[list[Member], dict[str, list[Member]]]:
    """Returns everyone in the download or the gradebook, and each team's members by its name."""
    people: dict[str, list[Person]] = {}
    for person, submission in matching.pairs if matching else ():
        people.setdefault(submission.id, []).append(person)
    members: list[Member] = []
    teams: dict[str, list[Member]] = {}
    for hand_in, submission in zip(hand_ins, submissions, strict=True):
        rows = people.get(submission.id, [])
        if matching and (submission.id in matching.teams or len(rows) > 1):
            shared = replace(submission, notes=(f"handed in by {submission.name}",))
            teams[submission.name] = [Member(_named_after(person, shared), hand_in, person) for person in rows]
            members += teams[submission.name]
        else:
            named = replace(submission, full_name=rows[0].name) if rows else submission
            members.append(Member(named, hand_in, rows[0] if rows else None))
    if matching and book:
        members += _without_work(matching, book)
    taken: set[str] = set()
    for member in members:
        while member.submission.id in taken:
            line = member.person.row.line if member.person else len(taken)
            member.submission = replace(member.submission, id=f"{member.submission.id}#{line}")
        taken.add(member.submission.id)
    return members, teams


def _named_after(person: Person, submission: Submission) -> Submission:
    identifier = person.id or person.other_id or person.name
    student = submission.student and Student(submission.student.lms, identifier)
    return replace(submission, id=identifier, name=person.name or identifier, student=student)


def _without_work(matching: Matching, gradebook: Gradebook) -> Iterator[Member]:
    is_sure = matching.absence_is_sure and bool(matching.pairs)
    contested = set(matching.contested)
    for person in (*matching.absent, *matching.contested):
        doubt = (
            "" if is_sure and person not in contested else "a submission that was not matched to a row may be theirs"
        )
        if gradebook.timing(person).submitted:
            doubt = "the gradebook has a time for their work, but the download has no files"
        yield Member(_named_after(person, Submission("", "", None)), None, person, may_have_handed_in=doubt)


def _directory(members: Sequence[Member]) -> Directory[Member]:
    directory = Directory[Member]()
    # GitHub Classroom's folders are the assignment's name, a hyphen and a login.
    ids = [member.hand_in.id for member in members if member.hand_in and not member.hand_in.student]
    prefix = "".join(os.path.commonprefix(ids).rpartition("-")[:2])  # noqa: RUF071
    for member in members:
        directory.add_submission(member, member.submission)
        if member.person:
            directory.add_person(member, member.person)
        if prefix and member.submission.id.startswith(prefix):
            directory.add(member, "other id", [member.submission.id.removeprefix(prefix).casefold()])
    return directory


def _find(key: str, directory: Directory[Member], teams: dict[str, list[Member]]) -> list[Member]:
    return directory.find(key) or teams.get(key, [])


def _apply_entries(
    assignment: Assignment,
    members: Sequence[Member],
    directory: Directory[Member],
    teams: dict[str, list[Member]],
    *,
    has_gradebook: bool,
) -> list[Member]:
    """Gives each member their entry, on top of their team's. Returns the absentees whom only an entry names."""
    file, absentees = assignment.file, []
    keys: dict[Member, str] = {}
    entries = assignment.settings.students
    for key in sorted(entries, key=lambda key: key not in teams):
        decisions, found = entries[key], _find(key, directory, teams)
        is_team = bool(found) and found is teams.get(key)
        if not found and decisions.absent and not has_gradebook:
            found = [Member(Submission(key, key, None))]
            directory.add_submission(found[0], found[0].submission)
            absentees += found
        if len(found) != 1 and not is_team:
            advice = ". For someone who handed in nothing, give --gradebook, or add `absent: true`"
            raise file.error(
                ["students", key], _misfit(key, found, members) + advice * (not found and not has_gradebook)
            )
        for member in found:
            if not is_team and keys.setdefault(member, key) != key:
                raise file.error(["students", key], f"{member} has an entry already, as {keys[member]}")
            if decisions.absent and member.hand_in:
                raise file.error(["students", key, "absent"], f"{member} has work in the download")
            member.decisions, member.entry = _merged(member.decisions, decisions), key
    return absentees


def _merged(team: Decisions, own: Decisions) -> Decisions:
    changes = {name: getattr(own, name) for name in own.model_fields_set}
    timing = {"days_late": None} if own.due or own.submitted else {}
    return team.model_copy(update=timing | changes | {"problems": team.problems | own.problems})


def _misfit(key: str, found: Sequence[Member], members: Sequence[Member]) -> str:
    if found:
        return f"this fits {excerpt(' and '.join(map(str, found)), 300)}; give an id that is one student's alone"
    known = dict.fromkeys(name for each in members for name in (each.submission.id, each.submission.shown_name))
    return f"no student has this id or name; {did_you_mean(key, known)}"


def _sorted_files(assignment: Assignment, member: Member, hand_in: HandIn, zip_encoding: str | None) -> Sorted:
    wanted = {}
    for part in assignment.parts:
        own = member.decided(part.name)
        wanted[part.name] = Wanted(
            part.patterns, own.file or member.decisions.file, own.attempt or member.decisions.attempt
        )
    try:
        return sort_files(hand_in, wanted, zip_encoding)
    except ValueError as error:
        raise assignment.file.error(["students", member.entry], f"{member}: {error}") from error
