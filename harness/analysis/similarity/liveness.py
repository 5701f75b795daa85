"""Leaving out dead code: variables that nothing reads, functions that nothing calls, and loops around nothing else."""

import re
from collections import defaultdict
from itertools import pairwise

from harness.analysis.similarity.statements import OWN_NAME, Statement

_CALLED_BY_THE_LANGUAGE = re.compile(r"\$(main|init|run|compareTo|compare|toString|equals|hashCode|cmp|__\w+__|)")
_READS_INPUT = {"scanf", "cin", "getchar", "fgets", "input", "stdin", "Stdin", "Scanner", "BufferedReader", "Scan"}
_READS_INPUT |= {"readFileSync"}


def live_statements(statements: list[Statement]) -> list[Statement]:
    """Returns the statements that can bear on what the program does."""
    functions = [each for each in statements if each.tokens[0] == "function"]
    live = _reached(statements, [each for each in functions if _CALLED_BY_THE_LANGUAGE.fullmatch(each.defines)])
    if not any(_READS_INPUT.intersection(each.tokens) for each in live):
        # It may be an exercise in which the teacher's code calls the functions.
        live = _reached(statements, functions)
    return [each for each in statements if each in live] or statements


def _reached(statements: list[Statement], entries: list[Statement]) -> set[Statement]:
    """Follows uses back from each statement that has an effect. Names are taken to be global, which errs on keeping."""
    effects: defaultdict[Statement | None, list[Statement]] = defaultdict(list)
    definitions: defaultdict[str, list[Statement]] = defaultdict(list)
    # Setting a C++ reference sets something else.
    references = {name for each in statements for before, name in pairwise(each.tokens) if before == "&"}
    for statement in statements:
        definitions[statement.defines].append(statement)
        if statement.has_effect or (statement.tokens[0] == "set" and statement.defines in references):
            effects[statement.function].append(statement)
    live: set[Statement] = set()
    in_uncalled: defaultdict[Statement, list[Statement]] = defaultdict(list)
    waiting = [*entries, *effects[None]]
    while waiting:
        statement = waiting.pop()
        if statement in live:
            continue
        if statement.function and statement.function not in live:
            in_uncalled[statement.function].append(statement)
            continue
        live.add(statement)
        waiting += [*effects.pop(statement, ()), *in_uncalled.pop(statement, ())]
        if statement.parent:
            waiting.append(statement.parent)
        for token in statement.tokens:
            if token.startswith(OWN_NAME):
                waiting += definitions.pop(token, ())
    return live
