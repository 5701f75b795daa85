"""What a problem says about languages: which it accepts, and how programs in each are built."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from harness.programs.languages import C_FAMILY, LANGUAGES
from harness.programs.program import BuildOptions, Program


@dataclass(frozen=True, slots=True)
class LanguageSettings:
    """The keys of problem.yaml that bear on building a program. Each field has its key's name."""

    languages: tuple[str, ...] = ()
    """Those that submissions may use. Empty for all."""
    flags: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    python_packages: tuple[str, ...] = ()
    recursion_limit: int | None = None
    supply_headers: bool = False

    def applied_to(self, program: Program) -> Program:
        """Returns the program with the options that concern its language."""
        is_python = program.language == "python"
        options = BuildOptions(
            flags=self.flags.get(program.language, ()),
            python_packages=self.python_packages if is_python else (),
            recursion_limit=self.recursion_limit if is_python else None,
            supply_headers=self.supply_headers and program.language in C_FAMILY,
        )
        return program if options == program.options else replace(program, options=options)

    def refusal(self, program: Program) -> str | None:
        """Returns why the program's language is not accepted, or None if it is."""
        if not self.languages or program.language in self.languages:
            return None
        accepted = ", ".join(LANGUAGES[name].title for name in self.languages)
        return f"{program.entry} is {LANGUAGES[program.language].title}, but this problem accepts only {accepted}"


def is_allowed_flag(language: str, flag: str) -> bool:
    """Whether a problem may give this flag. None that is allowed names a file, a plug-in or another program."""
    row = LANGUAGES[language]
    return any(re.fullmatch(pattern, flag, re.ASCII) for pattern in (*row.allowed_flags, *row.allowed_run_flags))


def flags_matching(patterns: tuple[str, ...], program: Program) -> tuple[str, ...]:
    """Returns those of the problem's flags for a program that fit one of the patterns."""
    return tuple(flag for flag in program.options.flags if any(re.fullmatch(each, flag) for each in patterns))
