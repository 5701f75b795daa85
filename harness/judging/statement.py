"""A statement with its problem's parameters filled in."""

import re
from dataclasses import replace

from harness.judging.tools import Tools
from harness.model.problem import Problem, Statement
from harness.support.blob import Blob
from harness.support.text import did_you_mean

# Not LaTeX's own double braces, which follow a command, a script or another argument.
_LEFT_OVER = re.compile(r"(?<![\w^}])\{\{ *([^\W\d]\w+) *\}\}")


def render_statement(problem: Problem, tools: Tools) -> Statement | None:
    statement = problem.statement
    if statement is None or statement.format == "pdf":
        return statement
    values = {**problem.rules.parameters, **tools.phrases()}
    text = re.sub(r"\{\{ *(\w+) *\}\}", lambda found: str(values.get(found[1], found[0])), statement.content.text())
    return replace(statement, content=Blob.of(text.encode()))


def placeholder_warnings(problem: Problem, rendered: Statement | None) -> list[str]:
    parameters = problem.rules.parameters
    names = _LEFT_OVER.findall(rendered.content.text()) if rendered and rendered.format != "pdf" else []
    return [
        f"the statement has {{{{{name}}}}}, which is no parameter"
        + (f"; {did_you_mean(name, parameters)}" if parameters else "")
        for name in dict.fromkeys(names)
    ]
