"""The statement in each form that a judge reads: Markdown, HTML or LaTeX."""

import html
import re

from harness.export.package import Export, Package
from harness.judging.statement import placeholder_warnings
from harness.model.problem import Statement
from harness.support.blob import Blob

_TITLE = re.compile(r"\A\s*# [^\n]*\n*")
_FIGURE = re.compile(r"!\[[^\]]*\]\((?!\w+:)|<img\b|\\(?:includegraphics|illustration|input)\b")


def exported_statement(export: Export, package: Package) -> Statement:
    """Returns the statement to export. A Markdown one loses its title, since judges show that themselves."""
    statement = export.statement
    if statement is None:
        package.note("The problem has no statement, so the export has only its title.")
        return Statement(Blob.of(b"This problem has no statement.\n"), "md")
    if statement.format == "pdf":
        return statement
    for warning in placeholder_warnings(export.problem, statement):
        package.note(warning[0].upper() + warning[1:])
    text = statement.content.text()
    if _FIGURE.search(text):
        package.note("The statement refers to figures or other files, which are not carried over; add them by hand.")
    return Statement(Blob.of(_TITLE.sub("", text).encode()), "md") if statement.format == "md" else statement


def as_markdown(statement: Statement, package: Package) -> str:
    text = statement.content.text()
    if statement.format in ("md", "html"):
        return text
    return fenced(_source_text(statement, package))


def as_html(statement: Statement, package: Package) -> str:
    from harness.export.markdown import to_html

    if statement.format == "md":
        return to_html(statement.content.text())
    if statement.format == "html":
        return statement.content.text()
    return f"<pre>{html.escape(_source_text(statement, package))}</pre>\n"


def as_latex(statement: Statement, title: str, package: Package) -> str:
    from harness.export.markdown import escape_latex, to_latex

    text = statement.content.text()
    if statement.format != "tex":
        text = to_latex(text if statement.format == "md" else fenced(_source_text(statement, package)))
        if re.search(r"[^\x00-\u024f\u2010-\u2026]", text + title):
            package.note("The statement has characters beyond Latin script; the judge's LaTeX needs a font for them.")
    if "\\problemname" in text.replace("\\problemname{}", ""):
        return text
    title = " ".join(title.split())
    name = escape_latex(title)
    plain = "" if name == title else f"%% plainproblemname: {title}\n"
    return f"{plain}\\problemname{{{name}}}\n" + text.replace("\\problemname{}", "")


def fenced(text: str, label: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{label}\n{text.removesuffix(chr(10))}\n{fence}\n"


def _source_text(statement: Statement, package: Package) -> str:
    if statement.format == "pdf":
        package.note("The statement is a PDF, which this format cannot show; attach it on the judge.")
        return "The statement is a separate PDF."
    if statement.format != "txt":
        package.note(f"This format cannot show a .{statement.format} statement, so it holds the source text.")
    return statement.content.text()
