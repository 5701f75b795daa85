"""A board and its flips as SVG: one small board a move."""

from __future__ import annotations

from reference import svg
from reference.flip import rules
from reference.flip.case import Board
from reference.flip.story import Frame, tell
from reference.svg import INK, RULE, WHITE, Panel, element, label

CELL = 34
CAPTION = 24
PREFERRED_WIDTH = 800
LEAST_TEXT_WIDTH = 320
FELT = "#dfe7e2"
TURNED = "#fbd98b"
OUTLINE = "#c2410c"
LEGEND = "A number marks the piece to choose, and the outline the pieces that turn over."


def draw(board: Board) -> str:
    story = tell(board)
    frames = svg.flowed([_frame(number, frame) for number, frame in enumerate(story.frames, 1)], PREFERRED_WIDTH, 20)
    caption = [story.outcome, LEGEND] if len(story.frames) > 1 else [story.outcome]
    heading = svg.text_panel([story.heading], 16, bold=True)
    parts = heading, frames, svg.paragraphs(caption, max(frames.width, LEAST_TEXT_WIDTH))
    return svg.document(story.heading, story.outcome, svg.stacked(parts, 10))


def _frame(number: int, frame: Frame) -> Panel:
    shape, black = frame.board
    width, height = shape.columns * CELL, shape.rows * CELL
    parts = [element("rect", x=-3, y=-3, width=width + 6, height=height + 6, rx=7, fill=FELT, stroke=RULE)]
    if frame.move:
        parts.append(_outline(shape.cells(rules.play(Board(shape, 0), [frame.move]).black)))
    for cell in shape.cells():
        x, y = (cell[1] - 0.5) * CELL, (cell[0] - 0.5) * CELL
        is_black = black & shape.bit(cell)
        parts.append(element("circle", cx=x, cy=y, r=12.5, fill=INK if is_black else WHITE, stroke=INK))
        if cell == frame.move:
            parts.append(label(x, y, str(number), 15, WHITE if is_black else INK, bold=True))
    body = label(0, 8, frame.caption, 13, anchor="start") + svg.moved(3, CAPTION, "".join(parts))
    return Panel(max(width + 6, svg.text_width(frame.caption, 13)), CAPTION + height + 3, body)


def _outline(cells: list[tuple[int, int]]) -> str:
    """The squares' own borders are painted over, which leaves the border of their union."""
    squares = "".join(f"M{(y - 1) * CELL} {(x - 1) * CELL}h{CELL}v{CELL}h-{CELL}z" for x, y in cells)
    border = element("path", d=squares, stroke=OUTLINE, stroke_width=4, stroke_linejoin="round", fill="none")
    return border + element("path", d=squares, fill=TURNED)
