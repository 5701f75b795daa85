"""Choosing the one checker or interactor that a judge is given, and refusing what it could not express."""

import re
import zlib
from collections.abc import Collection
from dataclasses import replace

from harness.export.adapters import NOUNS, Caller, adapt, one_file
from harness.export.package import Export, Package, UnfitError, resource
from harness.judging.calling import ProgramTool
from harness.judging.compare import with_flags
from harness.model.problem import Comparison, Rules, Tool
from harness.model.roles import Role
from harness.programs.languages import C_FAMILY
from harness.programs.program import Program

_COMPARER = "compare"


def own_checker(rules: Rules) -> tuple[Role, Tool] | None:
    """Returns the problem's checker or interactor with its role, or None if outputs are simply compared."""
    if rules.further_checkers:
        names = ", ".join(tool.name for tool in (rules.tools[Role.CHECK], *rules.further_checkers))
        raise UnfitError(f"it has several checkers ({names}), and this format has room for one")
    if Role.INTERACT in rules.tools and Role.CHECK in rules.tools:
        raise UnfitError("it has both an interactor and a checker, and this format has room for one of them")
    return next(((role, rules.tools[role]) for role in (Role.INTERACT, Role.CHECK) if role in rules.tools), None)


def with_shared_args(export: Export, role: Role, tool: Tool) -> Tool:
    """The tool with the cases' own arguments added, where it would be given them."""
    if not isinstance(tool, ProgramTool) or (role is Role.INTERACT and tool.convention != "kattis"):
        return tool
    return replace(tool, args=(*tool.args, *_shared_args(export)))


def comparison_of(export: Export) -> Comparison:
    return with_flags(export.rules.comparison, _shared_args(export))


def is_exact(export: Export) -> bool:
    """Whether tokens must be equal byte for byte. Where no answer has a letter, ignoring case changes nothing."""
    comparison = comparison_of(export)
    if comparison.absolute_tolerance is not None or comparison.relative_tolerance is not None:
        return False
    lettered = (re.search(rb"[A-Za-z]", case.answer.read()) for case in export.suite.cases)
    return not comparison.space_sensitive and (comparison.case_sensitive or not any(lettered))


def exported_checker(export: Export) -> tuple[Role, Tool]:
    """Returns the problem's checker or interactor, or else a checker that applies its comparison rule."""
    if found := own_checker(export.rules):
        return found[0], with_shared_args(export, *found)
    return Role.CHECK, comparing_checker(comparison_of(export))


def refuse_kattis_features(export: Export) -> None:
    if export.rules.includes:
        raise UnfitError("its include/ files, which join every submission, have no place in this format")
    refuse_checker_scores(export)


def checker_sets_scores(export: Export) -> bool:
    return any(group.rules.checker_scores in ("required", "averaged") for group in export.suite.groups)


def refuse_checker_scores(export: Export) -> None:
    if checker_sets_scores(export):
        raise UnfitError("its checker sets the scores (`custom score`), which only kattis and gradescope can hold")


def with_mode_as_checker(export: Export, own_modes: Collection[str]) -> Export:
    """Returns the export with a checker for a comparison by lines, unless it is one that the judge does itself."""
    rules = export.rules
    if rules.comparison.mode == "tokens" or own_checker(rules):
        return export
    if rules.comparison.mode in own_modes and is_exact(export):
        return export
    rules = replace(rules, tools={**rules.tools, Role.CHECK: comparing_checker(comparison_of(export))})
    return replace(export, problem=replace(export.problem, rules=rules))


def comparing_checker(comparison: Comparison, choice: str = "") -> ProgramTool:
    """Returns compare.cpp under a rule. `choice` is the cases of a `switch` that gives some files another rule."""
    settings = f"#define USUAL_RULE {_rule(comparison)}\n" + (choice and f"#define OTHER_RULES {choice}\n")
    return ProgramTool(one_file(_COMPARER, "cpp", f"{settings}\n{resource('compare.cpp')}"), "testlib")


def checker_by_case(export: Export) -> ProgramTool:
    """Returns a checker that knows each case by the checksum of its files, and applies that case's flags."""
    rules: dict[int, Comparison] = {}
    for case in export.suite.cases:
        own = with_flags(export.rules.comparison, case.checker_args)
        if rules.setdefault(zlib.crc32(case.answer.read(), zlib.crc32(case.input.read())), own) != own:
            raise UnfitError(
                f"{case.name} repeats another case with different flags, and this format cannot tell them apart"
            )
    usual = with_flags(export.rules.comparison, export.suite.cases[-1].checker_args)
    others = (f"\\\n    case {key}u: rule = Rule{_rule(own)}; break;" for key, own in rules.items() if own != usual)
    return comparing_checker(usual, " ".join(others))


def _rule(comparison: Comparison) -> str:
    """Returns the comparison as a value of compare.cpp's `Rule`."""
    switches = (comparison.case_sensitive, comparison.space_sensitive or comparison.mode != "tokens")
    tolerances = (comparison.absolute_tolerance, comparison.relative_tolerance)
    fields = [
        comparison.mode.upper().replace("-", "_"),
        *(str(each).lower() for each in switches),
        *(str(-1 if each is None else each) for each in tolerances),
    ]
    return f"{{{', '.join(fields)}}}"


def is_comparing_checker(tool: Tool) -> bool:
    return tool.name == f"{_COMPARER}.cpp" and any(b"#define USUAL_RULE" in each.read() for _, each in tool.sources)


def refuse_feedback_folder(role: Role, tool: Tool, judge: str) -> None:
    if tool.convention == "kattis":
        raise UnfitError(
            f"the {NOUNS[role]} {tool.name} follows the kattis convention and so writes to a feedback folder, "
            f"which {judge} does not provide"
        )


def note_lost_partial_credit(export: Export, tool: Tool, package: Package) -> None:
    if is_comparing_checker(tool):
        return
    if not isinstance(tool, ProgramTool) or tool.convention not in ("plain", "kattis", "hustoj"):
        package.note(f"Partial credit from {tool.name}, if it gives any, is lost: AC gets all marks and WA none.")
    elif may_write(export, tool, "score"):
        package.note(f"If {tool.name} writes a score, this package's judge ignores it or reports a judge error.")


def may_write(export: Export, tool: Tool, feedback_file: str) -> bool:
    """Whether a kattis checker names that file of scores, in a problem where scores count."""
    if tool.convention != "kattis":
        return False
    counted = any(group.rules.points and group.rules.checker_scores != "forbidden" for group in export.suite.groups)
    return counted and any(feedback_file.encode() in content.read() for _, content in tool.sources)


def compiled_checker(export: Export, package: Package, caller: Caller, judge: str) -> Program | None:
    """Returns a C or C++ checker for a judge that takes no other, or None if the judge's comparison will do."""
    if own_checker(export.rules) is None and is_exact(export):
        if export.rules.comparison.mode != "lines":
            package.note(
                f"{judge}'s own comparison is used. It is stricter about whitespace: "
                "it rejects the right tokens if they are spaced or broken into lines differently."
            )
        return None
    role, tool = exported_checker(export)
    if role is Role.INTERACT:
        raise UnfitError(f"the interactor {tool.name} has no place in this format")
    if tool.language not in C_FAMILY:
        raise UnfitError(f"the checker {tool.name} is not C or C++, and {judge} runs no other")
    refuse_feedback_folder(role, tool, judge)
    if caller == "hustoj" and Role.CHECK in export.rules.tools:
        note_lost_partial_credit(export, tool, package)
    return adapt(export, package, tool, role, caller)


def _shared_args(export: Export) -> tuple[str, ...]:
    first, *others = export.suite.cases
    if other := next((case for case in others if case.checker_args != first.checker_args), None):
        raise UnfitError(
            f"{first.name} and {other.name} are checked with different flags, and this format has one rule for all"
        )
    return first.checker_args
