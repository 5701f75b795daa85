"""The signs of a maze's picture. Each is drawn around the origin for a cell of `CELL` units, and carries its number."""

from __future__ import annotations

from reference.svg import INK, WHITE, element, label

CELL = 60
ROUTE = "#2563eb"
REACHED = "#e3edfb"
START_TINT = "#d7f2df"
GOAL_TINT = "#fde9b8"

# Each is dark enough for a white number.
_COLOURS = (
    "#c62828", "#00796b", "#8e24aa", "#c75b00", "#2e7d32", "#c2185b", "#6d4c41", "#00719c",
    "#7a7000", "#4527a0", "#455a64", "#9c4221", "#1b5e20", "#880e4f", "#283593", "#8a5a00",
)  # fmt: skip


def key(colour: int) -> str:
    paint = _COLOURS[colour - 1]
    blade = "M0 0H18M17 0V7M11 0V5"
    return (
        element("path", d=blade, stroke=WHITE, stroke_width=7, stroke_linecap="round", fill="none")
        + element("circle", cx=-7, r=11.5, fill=paint, stroke=WHITE, stroke_width=1.5)
        + element("path", d=blade, stroke=paint, stroke_width=4, stroke_linecap="round", fill="none")
        + label(-7, 0, str(colour), 14 if colour < 10 else 12.5, WHITE, bold=True)
    )


def door_leaf(colour: int, length: float, upright: bool) -> str:
    width, height = (7.0, length) if upright else (length, 7.0)
    return element("rect", x=-width / 2, y=-height / 2, width=width, height=height, fill=_COLOURS[colour - 1])


def door_plate(colour: int) -> str:
    paint = _COLOURS[colour - 1]
    plate = element("rect", x=-10, y=-10, width=20, height=20, rx=3, fill=paint, stroke=WHITE, stroke_width=1.5)
    return plate + label(0, 0, str(colour), 14 if colour < 10 else 12, WHITE, bold=True)


def walls(path: str) -> str:
    return element("path", d=path, stroke=INK, stroke_width=6, stroke_linecap="round", fill="none")


def trail(path: str, width: float) -> str:
    return element(
        "path", d=path, stroke=ROUTE, stroke_width=width, stroke_linecap="round", stroke_linejoin="round", fill="none"
    )


def arrowhead(x: float, y: float, right: int, down: int, size: float) -> str:
    """Points along (`right`, `down`), one of which is 0."""
    tip = (x + size * right, y + size * down)
    wings = [(x - size * (0.7 * right + side * down), y - size * (0.7 * down + side * right)) for side in (-0.85, 0.85)]
    return element("polygon", points=" ".join(f"{px:.1f},{py:.1f}" for px, py in (tip, *wings)), fill=ROUTE)
