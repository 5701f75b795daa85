"""A suite: groups of cases, each with its answer."""

from dataclasses import dataclass
from functools import cached_property

from harness.model.problem import GroupRules
from harness.programs.program import Files
from harness.support.blob import Blob, digest_of


@dataclass(frozen=True)
class Case:
    """One input file with its answer."""

    name: str
    """GROUP/NAME, unique in its suite."""
    input: Blob
    answer: Blob
    checker_args: tuple[str, ...] = ()
    family: str | None = None
    seed: int | None = None
    answered_by: str = "file"
    """file, both, reference, fast or fast+replay."""
    files: Files = ()
    """Data files that lie in the working folder of each run on this case."""
    args: tuple[str, ...] = ()
    """The command-line arguments of each run on this case."""

    @cached_property
    def key(self) -> str:
        """Everything of the case that can change a verdict."""
        extras = digest_of(*self.extras)[:24] if self.files or self.args else ""
        return f"{self.input.digest[:24]}{self.answer.digest[:24]}{self.checker_args or ''}{extras}"

    @property
    def extras(self) -> tuple[object, ...]:
        """Its files and arguments, for hashing. A case without them has the hash that it always had."""
        return (*self.files, *self.args)


@dataclass(frozen=True, slots=True)
class Group:
    """Cases that are scored together, such as a subtask."""

    rules: GroupRules
    cases: tuple[Case, ...]


@dataclass(frozen=True, slots=True)
class Suite:
    """All of a problem's cases, in their groups."""

    groups: tuple[Group, ...]
    seed: int | None
    """None for cases that no seed of ours made."""
    warnings: tuple[str, ...] = ()
    disputed: tuple[str, ...] = ()
    """The cases whose stored answer the problem's solver disagrees with."""
    styles: int | None = None
    """The version of the styles, where an input description made some of the cases."""

    @property
    def cases(self) -> list[Case]:
        return [case for group in self.groups for case in group.cases]

    @property
    def digest(self) -> str:
        return digest_of(
            [
                (
                    group.rules,
                    [(case.name, case.input, case.answer, case.checker_args, *case.extras) for case in group.cases],
                )
                for group in self.groups
            ]
        )
