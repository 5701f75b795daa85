"""What the class page and the students' pages share: templates, assets and drawings.

Every value is shown as text, and no script but our own can run.
"""

import base64
import hashlib
from dataclasses import dataclass
from functools import cache
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.analysis import overview
from harness.reports import wording
from harness.support.files import MIB
from harness.support.text import count_of

LARGEST_DRAWING = MIB
ALL_DRAWINGS = 8 * MIB


@dataclass(frozen=True, slots=True)
class Asset:
    """A style sheet or script to go inline, with the hash by which the page's policy allows it."""

    text: Markup
    hash: str


@cache
def asset(*names: str) -> Asset:
    folder = resources.files("harness.reports") / "templates"
    text = "".join((folder / name).read_text(encoding="utf-8") for name in names)
    return Asset(Markup(text), "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())


def render_page(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("harness.reports"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(asset=asset, MEANINGS=wording.MEANINGS)
    environment.filters.update(
        points=wording.points,
        seconds=wording.seconds,
        mebibytes=wording.mebibytes,
        clipped=wording.clipped,
        place=wording.place,
        count_of=count_of,
        group_of=overview.group_of,
        slowest=overview.slowest,
        peak_memory=overview.peak_memory,
    )
    return environment


def _as_text(value: object) -> object:
    return wording.visible(value) if type(value) is str else value


@dataclass(frozen=True, slots=True)
class Picture:
    """A drawing as an image for a page."""

    id: str
    address: str | None
    """None when the page holds it already, under that id."""


class Drawings:
    """The drawings of one page. Each is untrusted, so it is shown as an image, where SVG can neither run nor fetch."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}
        self._room = ALL_DRAWINGS

    def picture(self, svg: str) -> Picture | None:
        """Returns the image, or None when there is no drawing or no room for it."""
        if svg in self._ids:
            return Picture(self._ids[svg], None)
        data = svg.strip().encode(errors="replace")
        if not data or len(data) > min(LARGEST_DRAWING, self._room):
            return None
        self._room -= len(data)
        self._ids[svg] = f"drawing-{len(self._ids) + 1}"
        return Picture(self._ids[svg], "data:image/svg+xml;base64," + base64.b64encode(data).decode())
