"""What a problem hands down to one that extends it with other parameters."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from harness.judging.calling import ProgramTool
from harness.model.problem import Problem, StoredCase
from harness.model.roles import Role
from harness.programs.program import Program
from harness.support.text import fill_in


def inherit(parent: Problem, parameters: Mapping[str, Any]) -> Problem:
    """Its programs follow the new parameters, and its stored cases await fresh answers."""
    old, new = _as_source(parent.rules.parameters), _as_source({**parent.rules.parameters, **parameters})
    rewrites = {fill_in(template, old): fill_in(template, new) for template in parent.solution_parameters}
    # One pass, and never the start of a longer number, so that no rewrite feeds or clips another.
    pattern = "|".join(re.escape(text) + r"(?!\d)" * text[-1:].isdigit() for text in rewrites)

    def follow(program: Program) -> Program:
        if not rewrites or program.language == "executable":
            return program
        return program.with_source(re.sub(pattern, lambda found: rewrites[found[0]], program.source))

    tools = {
        role: replace(tool, program=follow(tool.program)) if isinstance(tool, ProgramTool) else tool
        for role, tool in parent.rules.tools.items()
    }
    # An interactor's answer files are its private data, which no solver could write again.
    keeps_answers = not parent.rules.mode.needs_answer and Role.SOLVE not in tools

    def inherited(case: StoredCase) -> StoredCase:
        return replace(case, answer=case.answer if keeps_answers else None, inherited=True)

    groups = tuple(replace(group, stored=tuple(map(inherited, group.stored))) for group in parent.groups)
    return replace(
        parent,
        rules=replace(parent.rules, tools=tools),
        groups=groups,
        solutions=tuple(replace(solution, program=follow(solution.program)) for solution in parent.solutions),
        faults=tuple(replace(fault, program=follow(fault.program)) for fault in parent.faults),
    )


def _as_source(parameters: Mapping[str, Any]) -> dict[str, str]:
    """Each value as it stands in source code. JSON's escapes are valid in every supported language."""
    return {
        name: json.dumps(value, ensure_ascii=False)[1:-1] if isinstance(value, str) else json.dumps(value)
        for name, value in parameters.items()
    }
