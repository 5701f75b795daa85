"""A board and its flips as plain text."""

from __future__ import annotations

import textwrap

from reference.flip.case import Board
from reference.flip.story import Frame, tell

LINE_WIDTH = 80
GAP = "   "


def explain(board: Board) -> str:
    story = tell(board)
    blocks = [_block(frame) for frame in story.frames]
    width = max(len(line) for block in blocks for line in block)
    abreast = max(1, LINE_WIDTH // (width + len(GAP)))
    lines = [story.heading, ""]
    for start in range(0, len(blocks), abreast):
        for parts in zip(*blocks[start : start + abreast]):
            lines.append(GAP.join(part.ljust(width) for part in parts).rstrip())
        lines.append("")
    if len(blocks) > 1:
        lines.append("[ ] marks the piece to choose; its neighbours turn over with it.")
    return "\n".join([*lines, *textwrap.wrap(story.outcome, LINE_WIDTH)]) + "\n"


def _block(frame: Frame) -> list[str]:
    shape, black = frame.board
    rows = [""] * shape.rows
    for cell in shape.cells():
        letter = "b" if black & shape.bit(cell) else "w"
        rows[cell[0] - 1] += f"[{letter}]" if cell == frame.move else f" {letter} "
    return [f" {frame.caption}", *rows]
