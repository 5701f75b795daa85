"""Draws the graphs, trees and grids in a described input: as text for a terminal, and as SVG for a page."""

from harness.inputs.drawing.figures import has_figures
from harness.inputs.drawing.svg import draw
from harness.inputs.drawing.text import explain

__all__ = ["draw", "explain", "has_figures"]
