"""Finds the line behind a C or C++ program's failure, with sanitizers, warnings and zeroed variables.

The notes quote the compiler and the source. They leave out the values in a sanitizer's report, which may be secret.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from harness.analysis.endings import place_in
from harness.fuzzing.target import Outcome, Target
from harness.inputs.streams import Input
from harness.model.problem import Rules
from harness.model.roles import Role
from harness.model.verdict import Verdict
from harness.programs.languages import C_FAMILY
from harness.programs.program import Program
from harness.programs.syntax import descendants, parse, text_of
from harness.work.machine import Machine

_MOST_WARNINGS, _MOST_VARIABLES, _LONGEST_SOURCE = 3, 4, 200_000
_WARNING_FLAGS = ("-Wall", "-Wempty-body", "-Wno-unused", "-Wno-unused-result", "-Wno-sign-compare")
# With optimisation, GCC 12 still gives an unset variable whichever value suits it.
_ZEROING_FLAGS = ("-O0", "-ftrivial-auto-var-init=zero")
_WARNING = re.compile(r"(?m)^(?P<file>[^\n:]+):(?P<line>\d+):\d+: warning: (?P<text>.*) \[-W(?P<kind>[\w-]+)=?\d?\]$")
# The warnings that usually mean a bug. The rest of -Wall is about style.
_TELLING_WARNINGS = re.compile(
    r"uninitialized|^format$|format-(?:overflow|insufficient|extra)|array-bounds|overflow$|empty-body|sequence-point"
    r"|misleading-indentation|return-local-addr|return-stack-address|sizeof-|div-by-zero|shift-count|^address$"
)
_ERRORS = {
    "signed integer overflow|negation of|cannot be represented": "an integer overflows its type",
    "division by zero": "a division by zero",
    "out of bounds|buffer-(?:over|under)flow|container-overflow": "an index is outside its array",
    "stack-overflow": "the stack overflows, from too deep a recursion or too large a local array",
    "use-after": "memory is used after its life has ended",
    "double-free|bad-free|alloc-dealloc": "memory is freed wrongly",
    "null pointer|misaligned|SEGV": "a bad pointer or index is used",
    "shift": "a shift is negative or too large for its type",
    "without returning a value": "a function ends without its return",
    "variable length array": "an array's length is not positive",
    "not a valid value": "a variable is read before it is given a value",
    "ABRT": "a check fails, such as an assertion or the library's test of an index",
}


def line_notes(machine: Machine, rules: Rules, program: Program, *failing: Input) -> list[str]:
    """Returns notes that name lines, from rerunning the program on inputs that it fails, the smallest first."""
    if program.language not in C_FAMILY:
        return []
    checked = _with_flags(replace(program, sanitize=True), *_WARNING_FLAGS)
    outcomes = (_run_for_report(machine, rules, checked, given) for given in failing)
    report = next((outcome.sanitizer for outcome in outcomes if outcome and outcome.sanitizer), None)
    warnings = list(_warnings(program, machine.build(checked).messages))
    notes = [note for _, note in sorted(warnings, key=lambda warning: not warning[0])][:_MOST_WARNINGS]
    if report:
        error = report.error
        words = next((words for pattern, words in _ERRORS.items() if re.search(pattern, error)), "undefined behaviour")
        place = place_in(program, report.place) or program.entry
        notes.insert(0, f"{place}: {words} (found by a sanitizer, on an input that the program fails)")
    elif not any(is_unset for is_unset, _ in warnings) and (unset := _maybe_unset(program)):
        zeroed = _run(machine, rules, _with_flags(replace(program, sanitize=False), *_ZEROING_FLAGS), failing[0])
        if zeroed and zeroed.verdict is Verdict.AC:
            suspects = ", ".join(unset[:_MOST_VARIABLES])
            cause = "it passes once its local variables start at 0, so one is probably used uninitialised"
            notes.insert(0, f"{cause}: see {suspects}")
    return notes


def _with_flags(program: Program, *flags: str) -> Program:
    return replace(program, options=replace(program.options, flags=(*program.options.flags, *flags)))


def _run(machine: Machine, rules: Rules, program: Program, given: Input) -> Outcome | None:
    """Returns None if this compiler cannot make such a build."""
    if machine.build(program).executable is None:
        return None
    tester = Target("", program).tester(machine, rules)
    return tester.run(given, tester.time_limit)


def _run_for_report(machine: Machine, rules: Rules, program: Program, given: Input) -> Outcome | None:
    """Runs for the sanitizer's report alone, which spares comparing a long output once more."""
    if rules.mode.has_output and Role.CHECK not in rules.tools:
        rules, given = replace(rules, comparison=replace(rules.comparison, mode="tokens")), given._replace(answer="")
    return _run(machine, rules, program, given)


def _warnings(program: Program, messages: str) -> Iterator[tuple[bool, str]]:
    """Yields each telling warning once, with whether it is about an uninitialised variable."""
    own, seen = {PurePosixPath(path).name for path, _ in program.files}, set()
    for found in _WARNING.finditer(messages):
        name, text = PurePosixPath(found["file"]).name, found["text"]
        is_telling = _TELLING_WARNINGS.search(found["kind"]) or "assignment" in text
        if name in own and is_telling and text not in seen:
            seen.add(text)
            is_unset = "uninitialized" in found["kind"]
            # GCC follows the warning with a note that points at the declaration.
            variable = re.match(r"'\w+'", text) if is_unset else None
            declared = variable and re.search(
                rf":(\d+):\d+: note: {variable[0]} (?:was )?declared", messages[found.end() :]
            )
            cure = f"; give it a value where it is declared, on line {declared[1]}" if declared else ""
            if found["kind"] == "misleading-indentation":
                cure = " what the layout suggests; check the braces"
            yield is_unset, f"{name} line {found['line']}: warning: {text.removesuffix('...')}{cure}"


def _maybe_unset(program: Program) -> list[str]:
    """Returns the local variables that are declared with no value, less those that are plainly given one first."""
    source = program.source.encode(errors="replace")[:_LONGEST_SOURCE]
    ranked = []
    for node in descendants(parse(program.language, source)):
        block = node.parent if node.type == "declaration" else None
        if (
            not block
            or block.type != "compound_statement"
            or re.match(r"static\b|(std::)?(string|vector)", text_of(node))
        ):
            continue
        rest = source[node.end_byte : min(block.end_byte, node.end_byte + 5000)].decode(errors="replace")
        for declarator in node.children_by_field_name("declarator"):
            name = re.search(r"\w+", text_of(declarator))
            if name and declarator.type in ("identifier", "array_declarator", "pointer_declarator"):
                use = re.search(rf"(&|>>)?\s*\b{name[0]}\b(?:\[[^\]]*\])*\s*(=(?!=))?", rest)
                is_array = declarator.type == "array_declarator"
                if use and (is_array or not use[1]):
                    place = f"{name[0]} on {program.entry} line {declarator.start_point.row + 1}"
                    ranked.append((bool(use[1] or use[2]), place))
    read_first = [place for is_written, place in ranked if not is_written]
    return read_first or [place for _, place in ranked]
