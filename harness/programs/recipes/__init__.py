"""How each language is found, built and started: one module each."""

from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from harness.programs.builder import Builder, Compiled
from harness.programs.languages import LANGUAGES
from harness.programs.probing import Toolchain
from harness.programs.program import Program
from harness.running.facts import Command


class Recipe(Protocol):
    """The three functions that each module of this package has."""

    def locate(self, tool: str) -> Toolchain:
        """Returns the real tool behind a command on PATH, which may be a shim, and what it must read."""

    def compile(self, builder: Builder) -> Compiled:
        """Builds the program, and leaves all that a run needs in the builder's OUTPUT folder."""

    def command(self, program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
        """Returns how to start a build. `folder` holds what `compile` left, and `start` is what it returned."""


RECIPES = {name: cast(Recipe, import_module(f"{__name__}.{row.recipe}")) for name, row in LANGUAGES.items()}
