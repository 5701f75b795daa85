"""A statement with its problem's parameters filled in."""

import re
from dataclasses import replace

from harness.problem.model import Problem, Statement
from harness.problem.tools import Tools
from harness.support.blob import Blob


def render_statement(problem: Problem, tools: Tools) -> Statement | None:
    statement = problem.statement
    if statement is None or statement.format == "pdf":
        return statement
    values = {**problem.rules.parameters, **(tools.call("phrases") if tools.has("phrases") else {})}
    text = re.sub(r"\{\{ *(\w+) *\}\}", lambda found: str(values.get(found[1], found[0])), statement.content.text())
    return replace(statement, content=Blob.of(text.encode()))
