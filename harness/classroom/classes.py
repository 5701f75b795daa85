"""Finding the level of a folder or zip at which each name is one submission."""

import io
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath

from harness.classroom.lms import Uploads, is_download
from harness.errors import InputError
from harness.intake import limits
from harness.intake.assemble import assemble
from harness.intake.entries import Entry, by_top_name, folder_entries, inside, zip_entries
from harness.intake.unpacking import is_zip
from harness.programs.references import mentioned, provided


def open_class(path: Path, zip_encoding: str | None, open_files: ExitStack) -> Uploads:
    """The entries can be read until `open_files` is closed."""
    if path.is_dir():
        entries = folder_entries(path)
    else:
        entries = zip_entries(open_files.enter_context(path.open("rb")), str(path), limits.FILES_A_CLASS, zip_encoding)
    if not entries:
        raise InputError(f"{path} holds no submissions")
    strays = by_top_name(entry for entry in entries if entry.escapes and len(entry.parts) == 1)
    uploads = by_top_name(entry for entry in entries if entry.parts[0] not in strays)
    return {**(_unwrapped(uploads, zip_encoding, path.is_dir()) if uploads else {}), **strays}


def _unwrapped(uploads: Uploads, zip_encoding: str | None, on_disk: bool) -> Uploads:
    levels: list[Uploads] = [uploads]
    while len(levels) < 5 and (inner := _only_child(levels[-1], zip_encoding)):
        if is_download(inner):
            return inner
        levels.append(inner)
    # Zipping a folder adds a level. On disk the user has pointed at the level that they mean.
    for level in levels:
        (name, entries), *others = level.items()
        if others or is_zip(name) or (on_disk and not _holds_folders(entries)) or _is_one_program(inside(entries)):
            return level
    return levels[-1]


def _only_child(uploads: Uploads, zip_encoding: str | None) -> Uploads | None:
    if len(uploads) > 1 or is_download(uploads):
        return None
    [(name, entries)] = uploads.items()
    if any(entry.fault and len(entry.parts) == 1 for entry in entries):
        return None
    if is_zip(name) and len(entries) == 1 and not entries[0].is_folder and entries[0].size <= limits.ARCHIVE_BYTES:
        with suppress(InputError):
            return by_top_name(
                zip_entries(io.BytesIO(entries[0].read()), name, limits.FILES_A_SUBMISSION, zip_encoding)
            )
    return by_top_name(inside(entries))


def _holds_folders(entries: list[Entry]) -> bool:
    """Several, with nothing beside them but zips, as a class does and one student's work does not."""
    children = by_top_name(inside(entries))
    return len(children) > 1 and all(is_zip(name) or inside(own) for name, own in children.items())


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
