"""The one program that decides a case on a judge that takes one checker for all cases."""

import re
from dataclasses import replace
from typing import Literal

from harness.export.adapting.calls import NOUNS, Caller
from harness.export.adapting.tools import adapt, language_of, one_file
from harness.export.package import Package, Source, UnfitError, resource
from harness.judging.calling import ProgramTool
from harness.judging.compare import with_flags
from harness.model.problem import Comparison, Rules, Tool
from harness.model.roles import Role
from harness.programs.program import Program

Decider = Literal["check", "interact"]


def decider(rules: Rules) -> tuple[Decider, Tool] | None:
    """None where outputs are compared with answers."""
    if rules.further_checkers:
        names = ", ".join(tool.name for tool in (rules.tools[Role.CHECK], *rules.further_checkers))
        raise UnfitError(f"it has several checkers ({names}), and this format has room for one")
    if Role.INTERACT in rules.tools and Role.CHECK in rules.tools:
        raise UnfitError("it has both an interactor and a checker, and this format has room for one of them")
    roles: tuple[Decider, ...] = ("interact", "check")
    return next(((role, rules.tools[Role(role)]) for role in roles if Role(role) in rules.tools), None)


def with_shared_args(source: Source, role: Decider, tool: Tool) -> Tool:
    """The tool with the cases' own arguments added, where it would be given them."""
    if not isinstance(tool, ProgramTool) or (role == "interact" and tool.convention != "kattis"):
        return tool
    return replace(tool, args=(*tool.args, *_shared_args(source)))


def comparison_of(source: Source) -> Comparison:
    return with_flags(source.rules.comparison, _shared_args(source))


def is_exact(source: Source) -> bool:
    """Tokens must be equal byte for byte. Where no answer has a letter, ignoring case changes nothing."""
    comparison = comparison_of(source)
    if comparison.absolute_tolerance is not None or comparison.relative_tolerance is not None:
        return False
    lettered = (re.search(rb"[A-Za-z]", case.answer.read()) for case in source.suite.cases)
    return not comparison.space_sensitive and (comparison.case_sensitive or not any(lettered))


def deciding_tool(source: Source) -> tuple[Decider, Tool]:
    """The problem's own, or one that applies its comparison rule."""
    if found := decider(source.rules):
        return found[0], with_shared_args(source, *found)
    return "check", comparing_checker(comparison_of(source))


def refuse_kattis_features(source: Source) -> None:
    if source.rules.includes:
        raise UnfitError("its include/ files, which join every submission, have no place in this format")
    refuse_checker_scores(source)


def checker_sets_scores(source: Source) -> bool:
    return any(group.rules.checker_scores in ("required", "averaged") for group in source.suite.groups)


def refuse_checker_scores(source: Source) -> None:
    if checker_sets_scores(source):
        raise UnfitError("its checker sets the scores (`custom score`), which only kattis and gradescope can hold")


def comparing_checker(comparison: Comparison) -> ProgramTool:
    switches = {"CASE_SENSITIVE": comparison.case_sensitive, "SPACE_SENSITIVE": comparison.space_sensitive}
    tolerances = {"ABSOLUTE": comparison.absolute_tolerance, "RELATIVE": comparison.relative_tolerance}
    lines = [f"const bool {name} = {str(value).lower()};" for name, value in switches.items()]
    for name, tolerance in tolerances.items():
        lines.append(f"const double {name}_TOLERANCE = {-1 if tolerance is None else tolerance};")
    return ProgramTool(one_file("compare", "cpp", "\n".join([*lines, "", resource("compare.cpp")])), "testlib")


def refuse_feedback_folder(role: Decider, tool: Tool, judge: str) -> None:
    if isinstance(tool, ProgramTool) and tool.convention == "kattis":
        raise UnfitError(
            f"the {NOUNS[role]} {tool.name} follows the kattis convention and so writes to a feedback folder, "
            f"which {judge} does not provide"
        )


def note_lost_partial_credit(source: Source, tool: Tool, package: Package) -> None:
    if not isinstance(tool, ProgramTool) or tool.convention == "testlib":
        package.note(f"Partial credit from {tool.name}, if it gives any, is lost: AC gets all marks and WA none.")
    elif may_write(source, tool, "score"):
        package.note(f"If {tool.name} writes a score, this package's judge ignores it or reports a judge error.")


def may_write(source: Source, tool: Tool, feedback_file: str) -> bool:
    """Whether a kattis checker names that file of scores, in a problem where scores count."""
    if not isinstance(tool, ProgramTool) or tool.convention != "kattis":
        return False
    counted = any(group.rules.points and group.rules.checker_scores != "forbidden" for group in source.suite.groups)
    return counted and any(feedback_file.encode() in content.read() for _, content in tool.program.files)


def native_checker(source: Source, package: Package, caller: Caller, judge: str) -> Program | None:
    """For a judge that takes only C or C++, and where a checker costs the setter extra steps: none if it can be."""
    if decider(source.rules) is None and is_exact(source):
        package.note(
            f"{judge}'s own comparison is used. It is stricter about whitespace: "
            "it rejects the right tokens if they are spaced or broken into lines differently."
        )
        return None
    role, tool = deciding_tool(source)
    if role == "interact":
        raise UnfitError(f"the interactor {tool.name} has no place in this format")
    if language_of(tool) not in ("c", "cpp"):
        raise UnfitError(f"the checker {tool.name} is not C or C++, and {judge} runs no other")
    refuse_feedback_folder(role, tool, judge)
    if caller == "hustoj" and Role.CHECK in source.rules.tools:
        note_lost_partial_credit(source, tool, package)
    return adapt(source, package, tool, role, caller)


def _shared_args(source: Source) -> tuple[str, ...]:
    first, *others = source.suite.cases
    if other := next((case for case in others if case.checker_args != first.checker_args), None):
        raise UnfitError(
            f"{first.name} and {other.name} are checked with different flags, and this format has one rule for all"
        )
    return first.checker_args
