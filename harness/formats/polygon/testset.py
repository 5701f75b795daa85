"""A <testset>: its tests, and the groups in which they score."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import groupby
from xml.etree.ElementTree import Element

from harness.formats.polygon.descriptor import Descriptor
from harness.formats.polygon.programs import Programs, Unusable
from harness.formats.stored import MAX_CASE_BYTES, MAX_FILES, read_case_file
from harness.model.problem import UNMADE, Aggregate, GeneratorCommand, GroupPlan, GroupRules, StoredCase
from harness.support.blob import Blob
from harness.support.files import read_limited
from harness.support.text import did_you_mean, excerpt, natural_order, unwrap

FULL_SCORE = 100
MAX_GROUPS = 500
MAIN = "tests"
"""The testset on which Polygon judges, and our group for the tests that are in none."""
SAMPLES = "samples"


@dataclass(frozen=True, slots=True)
class Test:
    """A <test>, with its case."""

    case: StoredCase
    group: str
    points: float
    sample: bool


@dataclass(frozen=True, slots=True)
class Group:
    """A <group> that has tests. The tests outside any group make one with no name."""

    tests: tuple[Test, ...]
    complete: bool
    """Its points policy is complete-group, not each-test."""
    points: float
    dependencies: tuple[str, ...]
    """Also those of its dependencies."""


def main_testset(descriptor: Descriptor) -> Element:
    testsets = descriptor.root.findall("judging/testset")
    if not testsets:
        raise descriptor.error("there is no <testset> in <judging>")
    main = next((each for each in testsets if each.get("name") == MAIN), testsets[0])
    if others := [each.get("name", "") for each in testsets if each is not main and each.get("name") != "pretests"]:
        descriptor.warn(f"only the testset {main.get('name')} is judged, not {excerpt(', '.join(others), 200)}")
    return main


def read_tests(descriptor: Descriptor, testset: Element, programs: Programs) -> list[Test]:
    elements = testset.findall("tests/test")
    count = len(elements) or int(descriptor.number(testset.findtext("test-count", "0"), "<test-count>"))
    if not 0 < count <= MAX_FILES:
        raise descriptor.error(f"the testset has {count:,} tests; it needs from 1 to {MAX_FILES:,}")
    if (stated := testset.findtext("test-count", str(count)).strip()) != str(count):
        descriptor.warn(f"<test-count> is {excerpt(stated, 40)}, but {count} tests are listed, and those are judged")
    return [
        Test(
            _case(descriptor, testset, programs, element, number, count),
            element.get("group", ""),
            descriptor.number(element.get("points", "0"), f"`points` of test {number}"),
            element.get("sample") == "true",
        )
        for number, element in enumerate(elements or [Element("test")] * count, 1)
    ]


def _case(
    descriptor: Descriptor, testset: Element, programs: Programs, test: Element, number: int, count: int
) -> StoredCase:
    """Returns a test from its files where the package has them, and otherwise from its command line."""
    name = f"{number:0{max(2, len(str(count)))}}"
    input_name = _path(testset.findtext("input-path-pattern") or "tests/%02d", number)
    if path := descriptor.file(input_name):
        answer = None
        if saved := descriptor.file(_path(testset.findtext("answer-path-pattern") or "tests/%02d.a", number)):
            clean = unwrap(read_limited(saved, MAX_CASE_BYTES))
            answer = Blob.of(clean.data, None if clean.changes else saved.absolute())
        return StoredCase(name, read_case_file(path, free_spacing=False), answer, origin=str(path))
    try:
        generator, *args = _words(test.get("cmd", ""))
    except ValueError as error:
        raise descriptor.error(f"test {number} has no file {input_name}, and no usable `cmd` to make it") from error
    try:
        program = programs.generator(generator)
    except Unusable as reason:
        raise descriptor.error(
            f"test {number} needs the generator {generator}, but {reason}; a full package from Polygon has the tests"
        ) from reason
    # testlib's startTest(7) writes the file 7. Polygon also looks for 07 and 007.
    file = test.get("from-file", str(number))
    if not re.fullmatch(r"\w[\w.-]{0,99}", file):
        raise descriptor.error(f"`from-file` of test {number} is {excerpt(file, 40)!r}, not a file's name")
    command = GeneratorCommand(program, tuple(args), (file, f"0{file}", f"00{file}"), "from-file" not in test.attrib)
    return StoredCase(name, UNMADE, None, command=command)


def _path(pattern: str, number: int) -> str:
    return re.sub(r"%(0?\d?)d", lambda found: f"{number:{found[1]}d}", pattern.strip())


def _words(line: str) -> list[str]:
    """Splits a command line as Windows does: only double quotes group, and a backslash is itself."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.escape, lexer.commenters = True, '"', "", ""
    return list(lexer)


def read_groups(descriptor: Descriptor, testset: Element, tests: Sequence[Test]) -> dict[str, Group]:
    """Returns the groups by name, in the order of their tests, except that each follows its dependencies."""
    stated = {each.get("name", ""): each for each in testset.iterfind("groups/group")}
    members: dict[str, list[Test]] = {}
    for test in tests:
        members.setdefault(test.group, []).append(test)
    if len(stated | members) > MAX_GROUPS:
        raise descriptor.error(f"there are more groups than the limit of {MAX_GROUPS}")
    needs = {
        name: [each.get("group", "") for each in element.iterfind("dependencies/dependency")]
        for name, element in stated.items()
    }
    for name, needed in needs.items():
        if unknown := next((each for each in needed if each not in stated and each not in members), None):
            advice = did_you_mean(unknown, stated)
            raise descriptor.error(f"the group {name} depends on {unknown}, which is no group; {advice}")
    all_needs: dict[str, set[str]] = {}
    try:
        for name in TopologicalSorter(dict.fromkeys(members, ()) | needs).static_order():
            all_needs[name] = {each for other in needs.get(name, ()) for each in (other, *all_needs[other])}
    except CycleError as error:
        raise descriptor.error(f"these groups depend on each other: {', '.join(error.args[1][1:])}") from error
    groups: dict[str, Group] = {}
    for first in members:
        for name in sorted({first, *all_needs[first]}, key=lambda each: (len(all_needs[each]), natural_order(each))):
            if name in members and name not in groups:
                needed = [each for each in groups if each in all_needs[name]]
                groups[name] = _group(descriptor, stated.get(name, Element("group")), members[name], needed)
    return groups


def _group(descriptor: Descriptor, element: Element, tests: list[Test], dependencies: list[str]) -> Group:
    name, policy = element.get("name"), element.get("points-policy", "each-test")
    if policy not in ("complete-group", "each-test"):
        raise descriptor.error(f"`points-policy` of the group {name} is {policy!r}, not complete-group or each-test")
    points, complete = sum(test.points for test in tests), policy == "complete-group"
    if "points" in element.attrib and (complete or not points):
        stated = descriptor.number(element.get("points"), f"`points` of the group {name}")
        if not points:
            tests = [replace(test, points=stated / len(tests)) for test in tests]
        points = stated or points
    return Group(tuple(tests), complete, points, tuple(dependencies))


def pass_fail_plans(tests: Sequence[Test]) -> tuple[GroupPlan, ...]:
    """Returns the groups of a problem without points, where a solution must pass every test."""
    samples, rest = (tuple(test.case for test in tests if test.sample is wanted) for wanted in (True, False))
    if not rest or not samples:
        return (GroupPlan(GroupRules(MAIN, FULL_SCORE, public=not rest), rest or samples),)
    return (
        GroupPlan(GroupRules(SAMPLES, 0, public=True, sample=True), samples),
        GroupPlan(GroupRules(MAIN, FULL_SCORE, requires=(SAMPLES,)), rest),
    )


def scored_plans(groups: dict[str, Group]) -> tuple[GroupPlan, ...]:
    """Returns our groups for Polygon's, which earn the same points.

    One of ours is public as a whole, and its cases are worth the same. So a group is split where its tests differ.
    """
    plans: dict[str, GroupPlan] = {}
    ours: dict[str, list[str]] = {}
    for name, group in groups.items():
        requires, parts = [each for other in group.dependencies for each in ours[other]], _parts(group)
        ours[name] = []
        for tests in parts:
            sample = tests[0].sample
            own = _part_name(name, tests, parts)
            while own in plans:
                own += "_"
            points = sum(test.points for test in tests)
            if group.complete:
                # Its samples come first and earn nothing, but the rest need them.
                points, requires = group.points if tests is parts[-1] else 0, [*requires, *ours[name]]
            aggregate: Aggregate = "all" if group.complete else "sum"
            rules = GroupRules(own, points, aggregate, sample, sample and not points, tuple(dict.fromkeys(requires)))
            plans[own] = GroupPlan(rules, tuple(test.case for test in tests))
            ours[name].append(own)
    return tuple(plans.values())


def _parts(group: Group) -> list[list[Test]]:
    """Returns a group's tests in runs that are alike, the samples first."""
    tests = sorted(group.tests, key=lambda test: not test.sample)
    return [list(run) for _, run in groupby(tests, lambda test: (test.sample, group.complete or test.points))]


def _part_name(group: str, tests: list[Test], parts: list[list[Test]]) -> str:
    # A name becomes a folder's.
    name = re.sub(r"[^\w-]", "_", group)[:100]
    if tests[0].sample and (not group or not parts[-1][0].sample):
        name = f"{name}-{SAMPLES}".lstrip("-")
    if sum(part[0].sample == tests[0].sample for part in parts) == 1:
        return name or MAIN
    return "-".join((name or MAIN, *dict.fromkeys((tests[0].case.name, tests[-1].case.name))))
