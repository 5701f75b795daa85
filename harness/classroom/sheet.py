"""Rows of cells, from a file as any spreadsheet may have saved it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError
from harness.support.files import MIB, read_limited
from harness.support.text import ENCODING_TITLES, SHEET_ENCODINGS, encoding_of, unwrap

LARGEST_FILE = 16 * MIB
_DELIMITERS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_NOT_TEXT = {
    b"PK\x03\x04": "an .xlsx or .ods workbook, or a zip",
    b"\xd0\xcf\x11\xe0": "an .xls workbook",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
}


@dataclass(frozen=True, slots=True)
class Row:
    """The cells of one row, and the line of the file on which it starts."""

    line: int
    cells: tuple[str, ...]

    def __getitem__(self, column: int) -> str:
        """Returns a cell without the blanks around it. Spreadsheets leave out empty cells at a row's end."""
        return self.cells[column].strip() if column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class Sheet:
    """The text of a CSV file whose delimiter is not known yet."""

    text: str
    guessed_encoding: str | None

    def delimiters(self) -> str:
        """Returns the delimiters to try: the one that Excel's `sep=` line names, or else each likely one."""
        declared = _SEPARATOR_LINE.match(self.text)
        return declared[1] if declared else _DELIMITERS

    def rows(self, delimiter: str, *, strict: bool) -> Iterator[Row]:
        """Yields the rows that are not blank. With `strict`, raises ValueError at a broken quotation."""
        # Moodle puts whole online texts in a cell.
        csv.field_size_limit(max(csv.field_size_limit(), LARGEST_FILE))
        spaced = f'{delimiter} "' in self.text and f'{delimiter}"' not in self.text
        reader = csv.reader(io.StringIO(self.text), delimiter=delimiter, strict=strict, skipinitialspace=spaced)
        line = 1
        try:
            for cells in reader:
                if any(cell.strip() for cell in cells):
                    yield Row(line, tuple(cells))
                line = reader.line_num + 1
        except csv.Error as error:
            raise ValueError(f"line {line}: a quotation mark is out of place or never closed ({error})") from error


def read_sheet(path: Path) -> Sheet:
    """Decodes a CSV file. Raises InputError for a workbook, or anything else that is not text."""
    raw = read_limited(path, LARGEST_FILE)
    kind = next((kind for mark, kind in _NOT_TEXT.items() if raw.startswith(mark)), None)
    data = unwrap(raw).data.rstrip(b"\0\x1a")
    if data.lstrip().startswith(b"<"):
        kind = "a web page or XML"
    if kind or b"\0" in data:
        raise InputError(f'{path} is {kind or "not text"}; give the CSV as downloaded, or save it as "CSV UTF-8"')
    if not data.strip():
        raise InputError(f"{path} is empty")
    encoding = encoding_of(data, SHEET_ENCODINGS)
    return Sheet(data.decode(encoding, errors="replace"), ENCODING_TITLES.get(encoding))
