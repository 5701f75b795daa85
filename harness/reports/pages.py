"""What the class page and the students' pages share: templates, assets and drawings.

Every value is shown as text, and no script but our own can run.
"""

import base64
import hashlib
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import resources

import jinja2
from jinja2 import BytecodeCache, Environment, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from harness.analysis import overview
from harness.errors import HarnessError
from harness.reports import wording
from harness.support.builtin import code_fingerprint
from harness.support.files import MIB
from harness.support.store import Store
from harness.support.text import count_of

LARGEST_DRAWING = MIB
ALL_DRAWINGS = 8 * MIB
_LEAST_SCALE = 0.75
_SVG_TAG = re.compile(r"<svg\s[^<>]{0,2000}>")
_WIDTH = re.compile(r"""\swidth=["'](\d{1,5})(?:\.\d*)?(?:px|pt)?["']""")
_VIEW_BOX_WIDTH = re.compile(r"""\sviewBox=["'](?:[-\d.]+[\s,]+){2}(\d{1,5})[\s,.]""")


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


class _CompiledTemplates(BytecodeCache):
    """Keeps templates in the store once compiled, since compiling them costs more than rendering a class's pages."""

    def __init__(self) -> None:
        self._table = f"templates {code_fingerprint()} {jinja2.__version__} {sys.version}"
        self._known: dict[str, bytes] = {}
        with suppress(HarnessError), Store() as store:
            self._known = store.read(self._table)

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._known.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(HarnessError), Store() as store:
            store.write(self._table, {bucket.key: bucket.bytecode_to_string()})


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
        bytecode_cache=_CompiledTemplates(),
    )
    environment.globals.update(asset=asset, MEANINGS=wording.MEANINGS, masker=None)
    environment.filters.update(
        points=wording.points,
        seconds=wording.seconds,
        mebibytes=wording.mebibytes,
        clipped=wording.clipped,
        place=wording.place,
        tally=wording.tally,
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
    least_width: int
    """In pixels. With less room it scrolls, so that its text stays legible."""


class Drawings:
    """The drawings of one page. Each is untrusted, so it is shown as an image, where SVG can neither run nor fetch."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}
        self._room = ALL_DRAWINGS

    def picture(self, svg: str) -> Picture | None:
        """Returns the image, or None when there is no drawing or no room for it."""
        if svg in self._ids:
            return Picture(self._ids[svg], None, _least_width(svg))
        data = svg.strip().encode(errors="replace")
        if not data or len(data) > min(LARGEST_DRAWING, self._room):
            return None
        self._room -= len(data)
        self._ids[svg] = f"drawing-{len(self._ids) + 1}"
        address = "data:image/svg+xml;base64," + base64.b64encode(data).decode()
        return Picture(self._ids[svg], address, _least_width(svg))


def _least_width(svg: str) -> int:
    tag = _SVG_TAG.search(svg)
    width = tag and (_WIDTH.search(tag[0]) or _VIEW_BOX_WIDTH.search(tag[0]))
    return round(int(width[1]) * _LEAST_SCALE) if width else 0
