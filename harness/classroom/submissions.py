"""Reading the submissions at the paths that the user named: files, folders and the downloads of a whole class."""

import codecs
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TypeVar

from harness.classroom.lms import HandIn, Uploads, gather, has_lms_names, is_download
from harness.classroom.matching import Directory, Matching
from harness.errors import InputError
from harness.intake import limits
from harness.intake.assemble import assemble
from harness.intake.entries import Entry, archive_entries, by_top_name, file_entry, folder_entries, inside, is_archive
from harness.intake.read import named_program, require_present
from harness.model.submission import Submission
from harness.programs.references import mentioned, provided
from harness.support.files import MIB
from harness.support.text import did_you_mean

Work = TypeVar("Work", Submission, HandIn)


def read_submissions(
    paths: Iterable[Path], single: bool = False, zip_encoding: str | None = None, named: str | None = None
) -> list[Submission]:
    """Returns the submissions at these paths, those that cannot be graded too, each with its reason.

    A folder or archive is a class, unless `single` makes it one submission. Where a submission has several programs,
    the one whose file fits the pattern `named` counts.
    """
    _require_encoding(zip_encoding)
    paths = [require_present(path) for path in paths]
    uploads = {} if single else _spread_download(paths)
    found = [(row, row.name) for row in submissions_of(gather(uploads), zip_encoding, named)]
    for path in paths:
        if path.name in uploads:
            continue
        if single or not (path.is_dir() or is_archive(path.name)):
            found.append((_named_submission(path, zip_encoding, named), str(path)))
        else:
            with open_class(path, zip_encoding) as hand_ins:
                found += [(row, f"{path}/{row.id}") for row in submissions_of(hand_ins, zip_encoding, named)]
    return _with_unique_ids(found)


def find_submission(submissions: Sequence[Submission], wanted: str, matching: Matching | None = None) -> Submission:
    """Returns the submission with this id, or else the only one with this name in the download or the gradebook."""
    directory = Directory[Submission]()
    for each in submissions:
        directory.add_submission(each, each)
    by_id = {each.id: each for each in submissions}
    for person, each in matching.pairs if matching else ():
        directory.add_person(by_id[each.id], person)
    found = directory.find(wanted)
    if len(found) > 1:
        raise InputError(f"several submissions are called {wanted}; give an id: {', '.join(each.id for each in found)}")
    if not found:
        raise InputError(f"no submission has the id {wanted}; {did_you_mean(wanted, by_id)}")
    return found[0]


@contextmanager
def open_class(path: Path, zip_encoding: str | None = None) -> Iterator[list[HandIn]]:
    """Gathers the files of a class's folder or zip by student. They can be read until the block ends."""
    with ExitStack() as open_files:
        if path.is_dir():
            entries = folder_entries(path)
        else:
            try:
                file = open_files.enter_context(path.open("rb"))
            except OSError as error:
                raise InputError(f"cannot read {path}: {error.strerror}") from error
            entries = archive_entries(file, str(path), limits.FILES_A_CLASS, zip_encoding)
        if not entries:
            raise InputError(f"{path} holds no submissions")
        strays = by_top_name(entry for entry in entries if entry.escapes and len(entry.parts) == 1)
        uploads = by_top_name(entry for entry in entries if entry.parts[0] not in strays)
        yield gather({**(_without_wrappers(uploads, zip_encoding, path.is_dir()) if uploads else {}), **strays})


@contextmanager
def open_hand_ins(paths: Iterable[Path], single: bool, zip_encoding: str | None) -> Iterator[list[HandIn]]:
    """Gathers the files at these paths by student, as `read_submissions` does, but makes no programs of them."""
    _require_encoding(zip_encoding)
    paths = [require_present(path) for path in paths]
    uploads = {} if single else _spread_download(paths)
    found = [(hand_in, hand_in.name) for hand_in in gather(uploads)]
    with ExitStack() as classes:
        for path in (path for path in paths if path.name not in uploads):
            if single or not (path.is_dir() or is_archive(path.name)):
                name = file_entry(path.resolve() if path.name in ("", "..") else path).name
                entries = folder_entries(path) if path.is_dir() else [file_entry(path)]
                found.append((HandIn(name, name, entries), str(path)))
            else:
                hand_ins = classes.enter_context(open_class(path, zip_encoding))
                found += [(hand_in, f"{path}/{hand_in.id}") for hand_in in hand_ins]
        yield _with_unique_ids(found)


def _require_encoding(encoding: str | None) -> None:
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding; try gbk, big5, shift_jis or utf-8") from None


def _spread_download(paths: list[Path]) -> Uploads:
    """Returns the arguments that are one download's files, as the shell gives them for `download/*`."""
    loose = [path for path in paths if has_lms_names([path.name])]
    if not has_lms_names([path.name for path in paths]) or len({path.name for path in loose}) < len(loose):
        return {}
    uploads = {path.name: _upload(path) for path in loose}
    return uploads if is_download(uploads) else {}


def _upload(path: Path) -> list[Entry]:
    if not path.is_dir():
        return [file_entry(path)]
    return [entry.at(path.name, *entry.parts) for entry in folder_entries(path)]


def submissions_of(
    hand_ins: list[HandIn], zip_encoding: str | None = None, named: str | None = None
) -> list[Submission]:
    """Makes each student's files into a program, or into the reason why they are none. Sorted by name."""
    namesakes = Counter(hand_in.name for hand_in in hand_ins)
    submissions, source_bytes = [], 0
    for hand_in in sorted(hand_ins, key=lambda hand_in: (hand_in.name.casefold(), hand_in.id)):
        shared = namesakes[hand_in.name] > 1
        private = (f"another student has the same name; this one's id is {hand_in.id}",) if shared else ()
        program, reason, notes = None, "", [*hand_in.notes, *private]
        try:
            program, repairs = assemble(hand_in.entries, zip_encoding, named=named)
            notes += repairs
            source_bytes += sum(blob.size for _, blob in program.files)
        except InputError as error:
            reason = str(error)
        require_class_size(source_bytes)
        submissions.append(
            Submission(hand_in.id, hand_in.name, program, reason, tuple(notes), hand_in.late, hand_in.student, private)
        )
    return submissions


def require_class_size(source_bytes: int) -> None:
    if source_bytes > limits.SOURCE_BYTES_A_CLASS:
        raise InputError(f"the class holds more than the limit of {limits.SOURCE_BYTES_A_CLASS // MIB} MiB of source")


def _named_submission(path: Path, zip_encoding: str | None, named: str | None) -> Submission:
    name = file_entry(path.resolve() if path.name in ("", "..") else path).name
    try:
        program, notes = named_program(path, zip_encoding, follow_links=False, named=named)
    except InputError as error:
        return Submission(name, name, None, str(error))
    return Submission(name, name, program, notes=tuple(notes))


def _with_unique_ids(found: list[tuple[Work, str]]) -> list[Work]:
    """Makes the ids unique. Each submission is paired with a longer id, to use if another shares its own."""
    uses = Counter(submission.id for submission, _ in found)
    taken: set[str] = set()
    submissions = []
    for submission, longer in found:
        wanted = identifier = submission.id if uses[submission.id] == 1 else longer
        copy = 1
        while identifier in taken:
            copy += 1
            identifier = f"{wanted}#{copy}"
        taken.add(identifier)
        submissions.append(replace(submission, id=identifier))
    return submissions


def _without_wrappers(uploads: Uploads, zip_encoding: str | None, on_disk: bool) -> Uploads:
    """Goes down through lone folders and zips to the level at which each name is one submission."""
    levels: list[Uploads] = [uploads]
    while len(levels) < 5 and (inner := _only_child(levels[-1], zip_encoding)):
        if is_download(inner):
            return inner
        levels.append(inner)
    # Zipping a folder adds a level. On disk the user has pointed at the level that they mean.
    for level in levels:
        (name, entries), *others = level.items()
        if others or is_archive(name) or (on_disk and not _holds_folders(entries)) or _is_one_program(inside(entries)):
            return level
    return levels[-1]


def _only_child(uploads: Uploads, zip_encoding: str | None) -> Uploads | None:
    if len(uploads) > 1 or is_download(uploads):
        return None
    [(name, entries)] = uploads.items()
    if any(entry.fault and len(entry.parts) == 1 for entry in entries):
        return None
    if is_archive(name) and len(entries) == 1 and not entries[0].is_folder and entries[0].size <= limits.ARCHIVE_BYTES:
        with suppress(InputError):
            return by_top_name(
                archive_entries(io.BytesIO(entries[0].read()), name, limits.FILES_A_SUBMISSION, zip_encoding)
            )
    return by_top_name(inside(entries))


def _holds_folders(entries: list[Entry]) -> bool:
    """Whether a folder holds several folders or zips and nothing else, as a class does."""
    children = by_top_name(inside(entries))
    return len(children) > 1 and all(is_archive(name) or inside(own) for name, own in children.items())


def _is_one_program(entries: list[Entry]) -> bool:
    """Whether a lone folder is a class of one student rather than a wrapper."""
    try:
        program, _ = assemble(entries)
    except InputError:
        return False
    tops = {entry.parts[0] for entry in entries}
    conventional = PurePosixPath(program.entry).stem.lower() in ("main", "__main__", "index", "solution")
    at_top = program.entry in tops or program.entry.startswith("src/") or tops == {"src"}
    uses = mentioned(program.entry, program.source)
    others = {known for name, blob in program.files if name != program.entry for known in provided(name, blob.text())}
    return at_top and (conventional or "src" in tops or bool(uses & others))
