"""One input file that a user names, with the means to point at its lines as they were saved."""

import re
from dataclasses import dataclass
from pathlib import Path

from harness.formats.stored import MAX_CASE_BYTES
from harness.support.files import read_limited
from harness.support.text import as_text, tidy_case, unwrap


@dataclass(frozen=True, slots=True)
class SavedInput:
    name: str
    text: str
    """The clean form."""
    changes: tuple[str, ...]
    original: bytes

    def relocated(self, message: str, lines_before: int = 0) -> str:
        """A validator's "line N" counts the clean form's lines, from `lines_before` on; the user needs the file's."""

        def renumber(found: re.Match[str]) -> str:
            number = int(found[1]) + lines_before
            if "blank lines" in self.changes:
                lines = as_text(unwrap(self.original).data).split("\n")
                kept = [index for index, line in enumerate(lines, 1) if line.strip(" \t\xa0\u3000")] or [0]
                number = kept[number - 1] if 0 < number <= len(kept) else kept[-1] + 1
            return f"line {number}"

        return re.sub(r"\bline (\d{1,9})\b", renumber, message)


def read_input(path: Path, free_spacing: bool) -> SavedInput:
    from_stdin = str(path) == "-"
    original = read_limited(None if from_stdin else path, MAX_CASE_BYTES)
    clean = tidy_case(original, keep_spacing=not free_spacing)
    return SavedInput("stdin" if from_stdin else str(path), as_text(clean.data), clean.changes, original)
