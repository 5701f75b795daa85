"""A page's drawings. Each is untrusted, so it is shown as an image, where SVG can neither run nor fetch."""

import base64
from dataclasses import dataclass

from harness.support.files import MIB

LARGEST_DRAWING = MIB
ALL_DRAWINGS = 8 * MIB


@dataclass(frozen=True, slots=True)
class Picture:
    id: str
    address: str | None
    """None when the page holds it already, under that id."""


class Drawings:
    def __init__(self) -> None:
        self._ids: dict[str, str] = {}
        self._room = ALL_DRAWINGS

    def picture(self, svg: str) -> Picture | None:
        """None when there is no drawing, or no room for it."""
        if svg in self._ids:
            return Picture(self._ids[svg], None)
        data = svg.strip().encode(errors="replace")
        if not data or len(data) > min(LARGEST_DRAWING, self._room):
            return None
        self._room -= len(data)
        self._ids[svg] = f"drawing-{len(self._ids) + 1}"
        return Picture(self._ids[svg], "data:image/svg+xml;base64," + base64.b64encode(data).decode())
