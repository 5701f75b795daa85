"""A package's solutions, and the verdicts that their tags demand."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from xml.etree.ElementTree import Element

from harness.formats.polygon.descriptor import Descriptor
from harness.formats.polygon.programs import Programs, Unusable, path_of
from harness.formats.polygon.testset import Group
from harness.model.includes import with_includes
from harness.model.problem import Expectation, Solution
from harness.model.verdict import Verdict
from harness.support.text import did_you_mean

MAIN_TAG = "main"
_NOT_RUN = "do-not-run"
_AC, _WA, _TLE, _MLE, _RE = (frozenset({Verdict(name)}) for name in ("AC", "WA", "TLE", "MLE", "RE"))
_FAILURES = _WA | _TLE | _MLE | _RE | {Verdict.OLE}
_ANY = _AC | _FAILURES
_SCORE_GAP = 0.01

# The verdicts of which some test must get one. Every other test must be passed.
_TAGS = {
    MAIN_TAG: _AC,
    "accepted": _AC,
    "rejected": _FAILURES,
    "failed": _FAILURES,
    "wrong-answer": _WA,
    "presentation-error": _WA,
    "time-limit-exceeded": _TLE,
    "time-limit-exceeded-or-accepted": _TLE | _AC,
    "time-limit-exceeded-or-memory-limit-exceeded": _TLE | _MLE,
    "memory-limit-exceeded": _MLE,
    "runtime-error": _RE,
}


def read_solutions(
    descriptor: Descriptor, programs: Programs, testset: str, groups: Mapping[str, Group], full_score: float | None
) -> tuple[Solution, ...]:
    """Returns the solutions, the main one first. `full_score` is given where a passed test can still lose points."""
    solutions: dict[str, Solution] = {}
    elements = descriptor.root.findall("assets/solutions/solution")
    for element in sorted(elements, key=lambda each: each.get("tag") != MAIN_TAG):
        tag, path = element.get("tag", ""), path_of(element)
        if tag == _NOT_RUN:
            continue
        try:
            expectation = _expectation(tag)
            if full_score and expectation.required == _FAILURES:
                expectation = Expectation(_ANY, _ANY, score=(0, full_score - _SCORE_GAP))
            expectation = replace(expectation, also=tuple(_extra_expectations(element, testset, groups)))
            program = with_includes(programs.read(element), programs.includes)
        except Unusable as reason:
            descriptor.warn(f"the solution {path} is left out: {reason}")
            continue
        name = f"{tag}/{path.rpartition('/')[2]}"
        solutions[name] = Solution(name, program, expectation)
    return tuple(solutions.values())


def _expectation(tag: str) -> Expectation:
    if tag not in _TAGS:
        raise Unusable(f"its tag {tag!r} is unknown; {did_you_mean(tag, [*_TAGS, _NOT_RUN])}")
    return Expectation(_TAGS[tag] | _AC, _TAGS[tag])


def _extra_expectations(solution: Element, testset: str, groups: Mapping[str, Group]) -> Iterator[Expectation]:
    """Yields what a solution's tags for single groups and testsets demand."""
    for extra in solution.iterfind("extra-tags/extra-tag"):
        tag, name = extra.get("tag", ""), extra.get("group")
        if tag == _NOT_RUN or (extra.get("testset") or testset) != testset:
            continue
        expectation = _expectation(tag)
        if not name:
            yield expectation
        elif name in groups:
            # A group also fails through a group that it depends on.
            names = (name,) if Verdict.AC in expectation.required else (name, *groups[name].dependencies)
            yield replace(expectation, cases=_pattern_of(groups[each] for each in names))


def _pattern_of(groups: Iterable[Group]) -> str:
    return f".*/(?:{'|'.join(test.case.name for group in groups for test in group.tests)})$"
