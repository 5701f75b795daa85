"""Reading the submissions at the paths that the user named."""

import codecs
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from harness.classroom.classes import open_class
from harness.classroom.lms import HandIn, Uploads, gather, has_lms_names, is_download
from harness.errors import InputError
from harness.intake import limits
from harness.intake.assemble import assemble
from harness.intake.entries import Entry, file_entry, folder_entries
from harness.intake.read import named_program, require_present
from harness.intake.unpacking import is_zip
from harness.model.submission import Submission
from harness.support.files import MIB


def read_submissions(paths: Iterable[Path], single: bool = False, zip_encoding: str | None = None) -> list[Submission]:
    """A folder or zip is a class, unless `single`. What cannot be graded comes back with its reason."""
    _require_encoding(zip_encoding)
    paths = [require_present(path) for path in paths]
    uploads = {} if single else _spread_download(paths)
    found = [(row, row.name) for row in _from_hand_ins(gather(uploads), zip_encoding)]
    for path in paths:
        if path.name in uploads:
            continue
        if single or not (path.is_dir() or is_zip(path.name)):
            found.append((_named_submission(path, zip_encoding), str(path)))
        else:
            found += [(row, f"{path}/{row.id}") for row in _read_class(path, zip_encoding)]
    return _with_unique_ids(found)


def _require_encoding(encoding: str | None) -> None:
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding; try gbk, big5, shift_jis or utf-8") from None


def _spread_download(paths: list[Path]) -> Uploads:
    """The arguments that are one download's files, as the shell gives them for `download/*`."""
    loose = [path for path in paths if has_lms_names([path.name])]
    if not has_lms_names([path.name for path in paths]) or len({path.name for path in loose}) < len(loose):
        return {}
    uploads = {path.name: _upload(path) for path in loose}
    return uploads if is_download(uploads) else {}


def _upload(path: Path) -> list[Entry]:
    if not path.is_dir():
        return [file_entry(path)]
    return [entry.at(path.name, *entry.parts) for entry in folder_entries(path)]


def _read_class(path: Path, zip_encoding: str | None) -> list[Submission]:
    try:
        with ExitStack() as open_files:
            return _from_hand_ins(gather(open_class(path, zip_encoding, open_files)), zip_encoding)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _from_hand_ins(hand_ins: list[HandIn], zip_encoding: str | None) -> list[Submission]:
    namesakes = Counter(hand_in.name for hand_in in hand_ins)
    submissions, source_bytes = [], 0
    for hand_in in sorted(hand_ins, key=lambda hand_in: (hand_in.name.casefold(), hand_in.id)):
        shared = namesakes[hand_in.name] > 1
        private = (f"another student has the same name; this one's id is {hand_in.id}",) if shared else ()
        program, reason, notes = None, "", [*hand_in.notes, *private]
        try:
            program, repairs = assemble(hand_in.entries, zip_encoding)
            notes += repairs
            source_bytes += sum(blob.size for _, blob in program.files)
        except InputError as error:
            reason = str(error)
        if source_bytes > limits.SOURCE_BYTES_A_CLASS:
            raise InputError(
                f"the class holds more than the limit of {limits.SOURCE_BYTES_A_CLASS // MIB} MiB of source"
            )
        submissions.append(
            Submission(hand_in.id, hand_in.name, program, reason, tuple(notes), hand_in.late, hand_in.student, private)
        )
    return submissions


def _named_submission(path: Path, zip_encoding: str | None) -> Submission:
    name = file_entry(path.resolve() if path.name in ("", "..") else path).name
    try:
        program, notes = named_program(path, zip_encoding, follow_links=False)
    except InputError as error:
        return Submission(name, name, None, str(error))
    return Submission(name, name, program, notes=tuple(notes))


def _with_unique_ids(found: list[tuple[Submission, str]]) -> list[Submission]:
    """Each comes with a longer id, for use if its own is not unique."""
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
