"""A package's problem.xml, and the files that it names."""

import math
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from harness.errors import InputError
from harness.support.files import MIB, read_limited
from harness.support.text import excerpt, unwrap

NAME = "problem.xml"
MAX_BYTES = 16 * MIB


@dataclass
class Descriptor:
    """A parsed problem.xml, with the warnings that reading the package has raised so far."""

    folder: Path
    root: Element
    warnings: list[str] = field(default_factory=list)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.folder / NAME}: {message}")

    def warn(self, message: str) -> None:
        self.warnings.append(f"{NAME}: {message}")

    def file(self, name: str) -> Path | None:
        """Returns the package's file of this name, or None if it is missing. Raises if the name leads outside."""
        path = self.folder / name.replace("\\", "/")
        if not Path(os.path.realpath(path)).is_relative_to(self.folder.resolve()):
            raise self.error(f"{excerpt(name, 200)} is outside the package")
        return path if os.path.isfile(path) else None  # noqa: PTH113 (a Path raises for a name that is too long)

    def number(self, text: str | None, what: str, *, positive: bool = False) -> float:
        try:
            number = float(text or "")
        except ValueError:
            number = math.nan
        if not 0 <= number < 1e15 or (positive and not number):
            found = "is missing" if text is None else f"is {excerpt(text, 40)!r}"
            raise self.error(f"{what} {found}; it must be a number {'above 0' if positive else 'from 0 up'}")
        return number


class _WithoutDoctype(TreeBuilder):
    """Refuses a DOCTYPE, which is where entities that multiply or name other files would be declared."""

    def doctype(self, name: str, pubid: str, system: str) -> None:
        raise ParseError("it has a DOCTYPE, which Polygon never writes")


def is_descriptor(path: Path) -> bool:
    """Whether a problem.xml is Polygon's, even a damaged one. Other systems use the same name."""
    marks = rb"<problem\b[^<>]*\bshort-name\s*=|<input-path-pattern>"
    return path.is_file() and bool(re.search(marks, unwrap(read_limited(path, MAX_BYTES)).data))


def read_descriptor(folder: Path) -> Descriptor:
    descriptor = Descriptor(folder, Element("problem"))
    saved = unwrap(read_limited(descriptor.file(NAME) or folder / NAME, MAX_BYTES))
    parser = XMLParser(target=_WithoutDoctype(), encoding="utf-8" if saved.was_unicode else None)
    try:
        parser.feed(saved.data.lstrip())
        descriptor.root = parser.close()
    except (ParseError, ValueError, LookupError) as error:
        raise descriptor.error(f"cannot be read as XML: {error}") from error
    return descriptor
