"""The templates, set up so that every value is shown as text and nothing but our own script can run."""

import base64
import hashlib
from dataclasses import dataclass
from functools import cache
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.reports import overview, wording
from harness.support.text import count_of


@dataclass(frozen=True, slots=True)
class Asset:
    """A style sheet or script to go inline, with the hash by which the page's policy allows it."""

    text: Markup
    hash: str


@cache
def asset(*names: str) -> Asset:
    folder = resources.files("harness.reports.pages") / "templates"
    text = "".join((folder / name).read_text(encoding="utf-8") for name in names)
    return Asset(Markup(text), "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())


def render_page(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("harness.reports.pages"),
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
