"""A maze and its route as SVG."""

from __future__ import annotations

import math
from collections.abc import Sequence

from reference import svg
from reference.maze import rules, symbols
from reference.maze.case import START, WALL, Cell, Maze
from reference.maze.story import Leg, Story, name_cell, name_event, tell
from reference.maze.symbols import CELL
from reference.svg import MUTED, RULE, WHITE, Panel, element, label, moved
from reference.wording import counted

MOST_CASES = 20
PREFERRED_SIDE = 900
SMALLEST_SCALE, LARGEST_SCALE = 0.42, 1.25
LEGIBLE_SCALE, LARGEST_ZOOM = 0.8, 1.6
"""Below that scale, signs are drawn larger than their cell would make them."""
RULER = 26
LEAST_TEXT_WIDTH = 420


def draw(mazes: Sequence[Maze]) -> str:
    if not mazes:
        raise ValueError("line 1: the input is empty, but must hold at least one case")
    stories = [tell(maze) for maze in mazes[:MOST_CASES]]
    several = len(mazes) > 1
    headings = [f"Case {n}, {story.heading}" if several else story.heading for n, story in enumerate(stories, 1)]
    panels = [_case(heading, story) for heading, story in zip(headings, stories)]
    if len(mazes) > MOST_CASES:
        panels.append(svg.text_panel([f"Not drawn: {counted(len(mazes) - MOST_CASES, 'more case')}."], 14, MUTED))
    description = " ".join(f"{heading}. {' '.join(_caption(story))}" for heading, story in zip(headings, stories))
    return svg.document(f"{len(mazes)} mazes" if several else headings[0], description, svg.stacked(panels, 32))


def _case(heading: str, story: Story) -> Panel:
    grid = _grid(story)
    width = max(grid.width, LEAST_TEXT_WIDTH)
    caption = svg.paragraphs(_caption(story), width)
    return svg.stacked([svg.text_panel([heading], 16, bold=True), grid, _legend(story, width), caption], 10)


def _caption(story: Story) -> list[str]:
    if not story.legs:
        return [story.dead_end]
    return [f"Time {leg.arrival}: {name_event(leg)} at {name_cell(leg.cells[-1])}." for leg in story.legs]


def _legend(story: Story, width: float) -> Panel:
    maze = story.maze
    doors = sorted({barrier.colour for barrier in maze.barriers} - {WALL})
    signs = [("wall", symbols.walls("M-15 0H15"))]
    if doors:
        signs.append(("door", symbols.door_leaf(doors[0], 38, upright=False) + symbols.door_plate(doors[0])))
    if maze.keys:
        signs.append(("key", symbols.key(min(key.colour for key in maze.keys))))
    if story.legs:
        signs.append(("route", symbols.trail("M-17 0H10", 3.5) + symbols.arrowhead(12, 0, 1, 0, 7)))
    else:
        signs.append(("within reach", _reached_mark()))
    entries = [
        Panel(40 + svg.text_width(name, 13), 24, _scaled(16, 12, 0.8, sign) + label(38, 12, name, 13, anchor="start"))
        for name, sign in signs
    ]
    return svg.flowed(entries, width, 14)


def _grid(story: Story) -> Panel:
    maze = story.maze
    scale = min(LARGEST_SCALE, max(SMALLEST_SCALE, PREFERRED_SIDE / CELL / max(maze.rows, maze.columns)))
    side = CELL * scale
    size = 12 if side > 30 else 10
    rulers = [label(RULER + (y - 0.5) * side, 8, str(y), size, MUTED) for y in range(1, maze.columns + 1)]
    rulers += [label(RULER - 8, 22 + (x - 0.5) * side, str(x), size, MUTED, "end") for x in range(1, maze.rows + 1)]
    zoom = min(LARGEST_ZOOM, max(1, LEGIBLE_SCALE / scale))
    layers = (
        _floor(story) + _walls(maze) + _route(story.legs, zoom) + _doors(maze, zoom) + _keys(maze, zoom) + _ends(maze)
    )
    body = "".join(rulers) + _scaled(RULER, 22, scale, layers)
    return Panel(RULER + maze.columns * side + 4, 22 + maze.rows * side + 4, body)


def _centre(cell: tuple[float, float]) -> tuple[float, float]:
    return (cell[1] - 0.5) * CELL, (cell[0] - 0.5) * CELL


def _scaled(x: float, y: float, scale: float, body: str) -> str:
    return element("g", body, transform=f"translate({svg.number(x)} {svg.number(y)}) scale({scale:.4g})")


def _tile(cell: Cell, fill: str) -> str:
    return element("rect", x=(cell[1] - 1) * CELL, y=(cell[0] - 1) * CELL, width=CELL, height=CELL, fill=fill)


def _reached_mark() -> str:
    tile = element("rect", x=-14, y=-14, width=28, height=28, fill=symbols.REACHED, stroke=RULE)
    return tile + element("circle", r=3, fill=symbols.ROUTE)


def _floor(story: Story) -> str:
    maze = story.maze
    width, height = maze.columns * CELL, maze.rows * CELL
    parts = [element("rect", width=width, height=height, fill=WHITE)]
    if story.reachable:
        corners = [((y - 1) * CELL, (x - 1) * CELL) for x, y in sorted(story.reachable)]
        tiles = "".join(f"M{x} {y}h{CELL}v{CELL}h-{CELL}z" for x, y in corners)
        dots = "".join(f"M{x + CELL // 2} {y + CELL // 2}h0" for x, y in corners)
        parts += [element("path", d=tiles, fill=symbols.REACHED), symbols.trail(dots, 6)]
    parts += [_tile(maze.goal, symbols.GOAL_TINT), _tile(START, symbols.START_TINT)]
    lines = [f"M{x} 0V{height}" for x in range(0, width, CELL)] + [f"M0 {y}H{width}" for y in range(0, height, CELL)]
    return "".join(parts) + element("path", d="".join(lines), stroke=RULE, stroke_width=1.5)


def _walls(maze: Maze) -> str:
    path = [f"M0 0H{maze.columns * CELL}V{maze.rows * CELL}H0V0"]
    for (a, b), colours in rules.colours_by_edge(maze).items():
        if WALL in colours:
            path.append(f"M{(b[1] - 1) * CELL} {(b[0] - 1) * CELL}{'v' if a[0] == b[0] else 'h'}{CELL}")
    return symbols.walls("".join(path))


def _doors(maze: Maze, zoom: float) -> str:
    """The doors on an edge share its length. Where there is a wall too, it shows behind their plates."""
    parts = []
    for (a, b), colours in rules.colours_by_edge(maze).items():
        doors = sorted(colours - {WALL})
        upright = a[0] == b[0]
        x, y = _centre(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2))
        for place, colour in enumerate(doors):
            share = (CELL - 8) / len(doors)
            along = (place - (len(doors) - 1) / 2) * share
            leaf = "" if WALL in colours else symbols.door_leaf(colour, share, upright)
            plate = _scaled(0, 0, min(zoom, share / 21), symbols.door_plate(colour))
            parts.append(moved(x, y + along, leaf + plate) if upright else moved(x + along, y, leaf + plate))
    return "".join(parts)


def _keys(maze: Maze, zoom: float) -> str:
    parts = []
    for cell, colours in rules.keys_by_cell(maze).items():
        x, y = _centre(cell)
        across = math.ceil(math.sqrt(len(colours) / 2))
        down = math.ceil(len(colours) / across)
        scale = min(0.95 * zoom, 1.15 * zoom / across, 1.5 / down)
        for place, colour in enumerate(sorted(colours)):
            left = (place % across - (across - 1) / 2) * 40 * scale
            top = (place // across - (down - 1) / 2) * 24 * scale
            parts.append(_scaled(x + left, y + top, scale, symbols.key(colour)))
    return "".join(parts)


def _ends(maze: Maze) -> str:
    start = label(6, 9, "START", 8, "#14532d", "start", bold=True)
    goal = label(maze.columns * CELL - 6, maze.rows * CELL - 9, "GOAL", 8, "#713f12", "end", bold=True)
    return element("g", start + goal, stroke=WHITE, stroke_width=2, stroke_linejoin="round", paint_order="stroke")


def _lanes(legs: Sequence[Leg]) -> list[int]:
    """A lane for each leg, such that two legs which share a step never share a lane."""
    taken: list[set[frozenset[Cell]]] = []
    lanes = []
    for leg in legs:
        steps = {frozenset(step) for step in zip(leg.cells, leg.cells[1:])}
        lane = next((lane for lane, used in enumerate(taken) if not used & steps), len(taken))
        if lane == len(taken):
            taken.append(set())
        taken[lane] |= steps
        lanes.append(lane)
    return lanes


def _heading(here: Cell, there: Cell) -> tuple[int, int]:
    """How far right and down a step goes."""
    return there[1] - here[1], there[0] - here[0]


def _route(legs: Sequence[Leg], zoom: float) -> str:
    """A lane is shifted along the diagonal, which keeps it apart from the others both across and down."""
    legs = [leg for leg in legs if len(leg.cells) > 1]
    if not legs:
        return ""
    lanes = _lanes(legs)
    pitch = min(13 * zoom, 0.62 * CELL / (max(lanes) + 1))
    points, arrows = [], []
    for leg, lane in zip(legs, lanes):
        shift = (lane - max(lanes) / 2) * pitch
        places = [(x + shift, y + shift) for x, y in map(_centre, leg.cells)]
        points += [f"{svg.number(x)} {svg.number(y)}" for x, y in places]
        for step in range(0, len(places) - 1, 1 if legs[-1].arrival < 60 else 3):
            (x, y), (right, down) = places[step], _heading(leg.cells[step], leg.cells[step + 1])
            # Clear of the edge, where a door's plate would hide it, and of the key that the leg starts on.
            ahead = (0.22 if step else 0.4) * CELL
            arrows.append(
                symbols.arrowhead(x + right * ahead, y + down * ahead, right, down, min(6 * zoom, 0.6 * pitch))
            )
    arrows.append(symbols.arrowhead(*places[-1], *_heading(*legs[-1].cells[-2:]), 8 * zoom))
    return symbols.trail("M" + "L".join(points), min(3.5 * zoom, pitch / 2)) + "".join(arrows)
