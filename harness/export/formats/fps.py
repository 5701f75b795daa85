"""Free Problem Set XML, in the form that both HUSTOJ and QDUOJ import."""

import html
import math
import re

from harness.export.checkers import compiled_checker, refuse_kattis_features
from harness.export.credits import credit_line
from harness.export.groups import note_lost_scoring
from harness.export.package import Export, Package, UnfitError, plain_name
from harness.export.solutions import accepted_files
from harness.export.statement import as_html, exported_statement
from harness.model.problem import Credits
from harness.support.blob import Blob
from harness.support.text import as_text

OWN_MODES = ("lines", "line-tokens")
_LANGUAGES = {"c": "C", "cpp": "C++", "java": "Java", "python": "Python", "go": "Go", "javascript": "JavaScript"}
_MOST_SOLUTIONS = 5
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SECTION = re.compile(r"<h\d>(Input|Output)(?: [Ff]ormat)?</h\d>\n")


def build(export: Export) -> Package:
    refuse_kattis_features(export)
    package = Package()
    problem, limits = export.problem, export.rules.limits
    elements = [
        _element("title", problem.title, "the title"),
        f'<time_limit unit="ms">{export.milliseconds}</time_limit>',
        f'<memory_limit unit="mb">{math.ceil(limits.memory_mib)}</memory_limit>',
        *(_element(tag, text, "the statement") for tag, text in _sections(export, package).items()),
        *_cases(export, package),
        *_credits(export),
        _element("source", problem.origin, "the origin"),
    ]
    for solution in accepted_files(export, package, _LANGUAGES, _MOST_SOLUTIONS):
        language = _LANGUAGES[solution.program.language]
        elements.append(_element("solution", solution.program.source, solution.name, f' language="{language}"'))
    if checker := compiled_checker(export, package, "hustoj", "HUSTOJ"):
        elements.append(_element("spj", checker.source, "the checker", f' language="{_LANGUAGES[checker.language]}"'))
        package.note("Compile the special judge on HUSTOJ after the import. QDUOJ cannot use it: it passes no answer.")
    note_lost_scoring(export.suite.groups, package)
    package.note("There is no room for the output limit or a validator.")
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<fps version="1.2">', '<generator name="judge-harness"/>']
    document = "\n".join([*lines, "<item>", *elements, "</item>", "</fps>", ""])
    package.add(f"{plain_name(problem.name) or 'problem'}.xml", document)
    return package


def _sections(export: Export, package: Package) -> dict[str, str]:
    """Judges put their own headings over the input and output sections."""
    description, *rest = _SECTION.split(as_html(exported_statement(export, package), package))
    sections = {"description": description, "input": "", "output": ""}
    for heading, text in zip(rest[::2], rest[1::2], strict=True):
        sections[heading.lower()] += text
    # QDUOJ refuses an empty section.
    return {tag: text or "<p>See the statement.</p>" for tag, text in sections.items()}


def _credits(export: Export) -> list[str]:
    """Returns the hint, which is the only place for more credits than the source."""
    line = credit_line(export.problem) if export.problem.credits != Credits() else ""
    return [_element("hint", f"<p>{html.escape(line)}</p>", "the credits")] if line else []


def _cases(export: Export, package: Package) -> list[str]:
    """Returns the XML elements of the samples and the tests.

    HUSTOJ shows only the first sample, and QDUOJ judges none; so the samples are tests as well.
    """
    elements = []
    for case in export.samples:
        elements += [_data("sample_input", case.input, case.name), _data("sample_output", case.answer, case.name)]
    if not export.samples:
        package.note("The problem has no sample, which QDUOJ demands.")
    cases = export.suite.cases
    for number, case in enumerate(cases, 1):
        name = f' name="test{number:0{len(str(len(cases)))}}"'
        elements += [
            _data("test_input", case.input, case.name, name),
            _data("test_output", case.answer, case.name, name),
        ]
    return elements


def _data(tag: str, content: Blob, case: str, attributes: str = "") -> str:
    return _element(tag, as_text(content.read()), f"the case {case}", attributes)


def _element(tag: str, text: str, what: str, attributes: str = "") -> str:
    if found := _NOT_IN_XML.search(text):
        raise UnfitError(f"{what} holds {found[0].encode(errors='surrogateescape')!r}, which XML cannot carry")
    # A parser would turn a bare CR into LF.
    escaped = text.replace("]]>", "]]]]><![CDATA[>").replace("\r", "]]>&#13;<![CDATA[")
    return f"<{tag}{attributes}><![CDATA[{escaped}]]></{tag}>"
