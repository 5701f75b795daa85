"""Just enough SVG for the drawings: no script, style sheet, id or link, so one can stand anywhere in a page."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

INK = "#1f2937"
MUTED = "#5b6472"
PAPER = "#fbfaf7"
WHITE = "#ffffff"
RULE = "#d9dde3"
MARGIN = 20
SMALL_PRINT = 13


class Panel(NamedTuple):
    """A part of a drawing, with its own origin at the top left."""

    width: float
    height: float
    body: str


def element(name: str, content: str = "", **attributes: str | float) -> str:
    """`content` is markup. An attribute's underscores become hyphens."""
    written = "".join(f' {key.replace("_", "-")}="{_value(value)}"' for key, value in attributes.items())
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def label(
    x: float, y: float, text: str, size: float, fill: str = INK, anchor: str = "middle", bold: bool = False
) -> str:
    """Text whose letters are centred on the height `y`."""
    weight = {"font_weight": "700"} if bold else {}
    return element(
        "text", escape(text), x=x, y=y + 0.35 * size, font_size=size, fill=fill, text_anchor=anchor, **weight
    )


def text_width(text: str, size: float) -> float:
    """Generous, since the reader's fonts are unknown."""
    return 0.6 * size * len(text)


def text_panel(lines: Sequence[str], size: float, fill: str = INK, bold: bool = False) -> Panel:
    pitch = 1.5 * size
    body = "".join(label(0, (row + 0.5) * pitch, line, size, fill, "start", bold) for row, line in enumerate(lines))
    return Panel(max(text_width(line, size) for line in lines) * (1.1 if bold else 1), pitch * len(lines), body)


def paragraphs(texts: Sequence[str], width: float) -> Panel:
    """Small print, each text on lines of its own."""
    letters = int(width / text_width("x", SMALL_PRINT))
    return text_panel([line for text in texts for line in textwrap.wrap(text, letters)], SMALL_PRINT, MUTED)


def moved(x: float, y: float, body: str) -> str:
    return element("g", body, transform=f"translate({number(x)} {number(y)})")


def stacked(panels: Sequence[Panel], gap: float) -> Panel:
    parts = []
    top = 0.0
    for panel in panels:
        parts.append(moved(0, top, panel.body))
        top += panel.height + gap
    return Panel(max(panel.width for panel in panels), top - gap, "".join(parts))


def flowed(panels: Sequence[Panel], width: float, gap: float) -> Panel:
    """The panels from left to right, on as many lines as `width` makes necessary."""
    lines = [Panel(-gap, 0, "")]
    for panel in panels:
        if lines[-1].body and lines[-1].width + gap + panel.width > width:
            lines.append(Panel(-gap, 0, ""))
        left = lines[-1].width + gap
        body = lines[-1].body + moved(left, 0, panel.body)
        lines[-1] = Panel(left + panel.width, max(lines[-1].height, panel.height), body)
    return stacked(lines, gap / 2)


def document(title: str, description: str, panel: Panel) -> str:
    """Paints its own background, so that it reads the same on a light page and on a dark one."""
    width, height = round(panel.width) + 2 * MARGIN, round(panel.height) + 2 * MARGIN
    parts = (
        element("title", escape(title)),
        element("desc", escape(description)),
        element("rect", x=0.5, y=0.5, width=width - 1, height=height - 1, rx=10, fill=PAPER, stroke=RULE),
        moved(MARGIN, MARGIN, panel.body),
    )
    root = element(
        "svg",
        "\n".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        font_family="system-ui, Helvetica, Arial, sans-serif",
    )
    return root + "\n"


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _value(value: str | float) -> str:
    return escape(value) if isinstance(value, str) else number(value)
