"""How each language is found, built and started: one module each."""

from pathlib import Path
from typing import Protocol

from harness.programs.builder import Builder, Compiled
from harness.programs.probing import Toolchain
from harness.programs.program import Program
from harness.programs.recipes import go, java, javascript, native, python, ready, rust
from harness.running.facts import Command


class Recipe(Protocol):
    def locate(self, tool: str) -> Toolchain:
        """From the command on PATH, which may be a shim, to the real tool and what it must read."""

    def compile(self, shop: Builder) -> Compiled:
        """Leaves all that a run needs in the builder's OUTPUT folder."""

    def command(self, program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
        """`folder` holds what `compile` left, and `start` is what it returned."""


RECIPES: dict[str, Recipe] = {
    "c": native,
    "cpp": native,
    "java": java,
    "python": python,
    "rust": rust,
    "go": go,
    "javascript": javascript,
    "executable": ready,
}
