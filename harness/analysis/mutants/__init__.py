"""Mutants: an accepted solution with one of the small mistakes that people make, placed by its syntax tree."""

from dataclasses import dataclass

from harness.analysis.mutants.narrowing import narrowed_types
from harness.analysis.mutants.operators import changes_at
from harness.analysis.mutants.source import Source
from harness.programs.program import Program

LANGUAGES = ("c", "cpp", "python", "java")
"""The quickest to build and run come first."""


@dataclass(frozen=True, slots=True)
class Mutant:
    """A program with one mistake put in."""

    name: str
    """Its line, its column and its change, such as "12:9 `<` to `<=`"."""
    program: Program


def mutants_of(program: Program) -> list[Mutant]:
    """Returns the distinct mutants of a program's entry file, in source order."""
    source = Source(program.language, program.source)
    changes = [*(change for node in source.nodes for change in changes_at(source, node)), *narrowed_types(source)]
    names: dict[str, str] = {}
    for change in sorted(changes, key=lambda change: change.position):
        names.setdefault(source.changed(change), f"{source.place(change.position)} {change.description}")
    names.pop(program.source, None)
    return [Mutant(name, program.with_source(text)) for text, name in names.items()]
