"""The result as JUnit XML, for CI systems: a suite for each submission and a test for each case."""

from collections.abc import Iterable, Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from harness.model.results import CaseResult, GradeResult, SubmissionResult
from harness.model.verdict import Verdict
from harness.reports import wording

_TAGS = {Verdict.JE: "error", Verdict.INVALID: "error", Verdict.SKIPPED: "skipped"}
_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def render(result: GradeResult) -> str:
    suites = (suite_of(graded, result.max_score, wording.who(graded)) for graded in result.submissions)
    return document(result.problem, suites)


def document(title: str, suites: Iterable[Element]) -> str:
    # Each suite becomes text at once, since a large class's elements would not fit in memory together.
    totals = dict.fromkeys(("tests", *_COUNTED), 0)
    texts = []
    for suite in suites:
        for name in totals:
            totals[name] += int(suite.attrib[name])
        indent(suite)
        texts.append(tostring(suite, encoding="unicode"))
    root = Element("testsuites", {"name": _legal(title)} | {name: str(n) for name, n in totals.items()})
    opening = tostring(root, encoding="unicode", short_empty_elements=False).removesuffix("</testsuites>")
    return "\n".join(('<?xml version="1.0" encoding="UTF-8"?>', opening, *texts, "</testsuites>\n"))


def suite_of(graded: SubmissionResult, max_score: float, name: str) -> Element:
    facts = {"verdict": graded.verdict, "score": wording.points(graded.score), "max_score": wording.points(max_score)}
    suite = new_suite(name, facts)
    if graded.as_labelled is not None:
        _add_whole(suite, "as labelled", graded, passed=graded.as_labelled)
    else:
        for case in graded.cases:
            _add_case(suite, case)
        if graded.first_failure is None and (graded.verdict is not Verdict.AC or not graded.cases):
            _add_whole(suite, "build", graded, passed=graded.verdict is Verdict.AC)
    return finished(suite, sum(case.wall_seconds or 0 for case in graded.cases), _remarks(graded))


def new_suite(name: str, facts: Mapping[str, str]) -> Element:
    suite = Element("testsuite", name=_legal(name))
    properties = SubElement(suite, "properties")
    for key, value in facts.items():
        SubElement(properties, "property", name=key, value=value)
    return suite


def add_check(suite: Element, name: str, outcome: str, message: str) -> None:
    """Adds a test in which nothing ran. `outcome` is failure, error or skipped, or empty if it passed."""
    test = _add_test(suite, name, 0)
    if outcome:
        SubElement(test, outcome, message=_legal(message))


def finished(suite: Element, seconds: float, remarks: str) -> Element:
    """Returns the suite with its tests counted."""
    suite.set("tests", str(len(suite.findall("testcase"))))
    for attribute, tag in _COUNTED.items():
        suite.set(attribute, str(sum(1 for _ in suite.iter(tag))))
    suite.set("time", f"{seconds:.3f}")
    if remarks:
        SubElement(suite, "system-out").text = _legal(remarks)
    return suite


def _add_case(suite: Element, case: CaseResult) -> None:
    test = _add_test(suite, case.name, case.wall_seconds or 0)
    if case.verdict is Verdict.AC:
        return
    parts = {"": case.message}
    if case.mismatch:
        parts |= {"at: ": wording.place(case), "expected:\n": case.mismatch.expected, "actual:\n": case.mismatch.actual}
    _add_fault(test, case.verdict, _labelled(parts | {"stderr:\n": case.stderr}))


def _add_whole(suite: Element, name: str, graded: SubmissionResult, *, passed: bool) -> None:
    """One test for the submission: it never ran, or it is a problem's own and may be meant to fail."""
    test = _add_test(suite, name, sum(case.wall_seconds or 0 for case in graded.cases))
    if not passed:
        failure = graded.first_failure
        first = f"{wording.place(failure)}: {failure.message}" if failure else ""
        _add_fault(test, graded.verdict, "\n".join(filter(None, (first, graded.compiler_message, *graded.notes))))


def _add_test(suite: Element, name: str, seconds: float) -> Element:
    return SubElement(suite, "testcase", classname=suite.attrib["name"], name=_legal(name), time=f"{seconds:.3f}")


def _add_fault(test: Element, verdict: Verdict, detail: str) -> None:
    fault = SubElement(test, _TAGS.get(verdict, "failure"), message=f"{verdict}: {wording.MEANINGS[verdict]}")
    if verdict is not Verdict.SKIPPED:
        fault.set("type", verdict)
        fault.text = _legal(detail)


def _remarks(graded: SubmissionResult) -> str:
    lines = [f"behaves like: {diagnosis.name}: {diagnosis.hint}" for diagnosis in graded.diagnosis]
    lines += [wording.condition(graded.fails_when)] if graded.fails_when else []
    if found := graded.counterexample:
        parts = {"counterexample:\n": found.input, "expected:\n": found.expected, "actual:\n": found.actual}
        lines.append(_labelled(parts))
    return "\n".join([*lines, *(f"note: {note}" for note in graded.notes)])


def _labelled(parts: dict[str, str]) -> str:
    return "\n".join(label + text.rstrip() for label, text in parts.items() if text.strip())


def _legal(text: str) -> str:
    """Returns the text with every character spelt out that XML 1.0 cannot hold, even as a reference."""
    return wording.visible(text).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")
