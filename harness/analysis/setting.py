"""What explaining any failure on a problem needs, worked out once for a whole class."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from harness.errors import InputError, JudgeError
from harness.inputs.derived import validators_with, with_description
from harness.inputs.streams import require_inputs
from harness.judging.tools import Tools
from harness.model.problem import GroupPlan, Problem, Rules, StoredCase
from harness.model.roles import Role
from harness.model.suite import Case, Suite
from harness.support.blob import Blob
from harness.support.text import as_bytes, as_text
from harness.work.machine import Machine

_MOST_BYTES_INFERRED_FROM = 2_000_000


@dataclass(frozen=True, slots=True)
class Setting:
    """A problem's means of making new inputs, and the inputs that students may not see."""

    own_rules: Rules
    rules: Rules
    """With an inferred description, if the problem states none and one fits its cases."""
    groups: tuple[GroupPlan, ...]
    """Without their stored cases."""
    secrets: frozenset[str]
    """The digests of the secret cases, and of each test in them."""
    seconds: float
    """For each step of an explanation."""

    @property
    def inferred(self) -> bool:
        return self.rules.description is not None and self.own_rules.description is None

    def within(self, case: Case) -> "Setting":
        """Returns the setting with the `where` of the case's group, so that shrinking stays in its subtask."""
        name = case.name.partition("/")[0]
        narrowed = next((group.description for group in self.groups if group.rules.name == name), None)
        if narrowed is None:
            return self
        rules = replace(self.own_rules, validators=validators_with(self.own_rules, narrowed))
        return replace(self, own_rules=rules, rules=rules)


def setting_for(problem: Problem, suite: Suite, machine: Machine, seconds: float) -> Setting:
    rules = rules_for_new_inputs(problem.rules, suite.cases)
    tools = Tools(rules, machine)
    texts = (as_text(case.input.read()) for case in secret_cases(suite))
    secrets = frozenset(digest for text in texts for digest in digests_of_whole_and_parts(tools, text))
    groups = tuple(replace(group, stored=()) for group in problem.groups)
    return Setting(problem.rules, rules, groups, secrets, seconds)


def rules_for_new_inputs(rules: Rules, cases: Sequence[Case | StoredCase], *more: Blob) -> Rules:
    """Returns the rules with a description inferred from the smaller inputs, where they lack one and could use it."""
    if rules.description or has_extras(cases) or not (rules.mode.needs_answer and Role.SOLVE in rules.tools):
        return rules
    from harness.inputs.inference import infer  # Slow to import, and seldom needed.

    texts, room = [], _MOST_BYTES_INFERRED_FROM
    for blob in sorted([*(case.input for case in cases), *more], key=lambda blob: blob.size):
        if (room := room - blob.size) >= 0:
            texts.append(as_text(blob.read()))
    with suppress(InputError):
        guessed = with_description(rules, infer(texts))
        require_inputs(guessed)
        return guessed
    return rules


def has_extras(cases: Sequence[Case | StoredCase]) -> bool:
    """Whether a case has its own arguments or files. A new input would lack them, and could fail a right program."""
    return any(case.checker_args or case.files or case.args for case in cases)


def secret_cases(suite: Suite) -> list[Case]:
    return [case for group in suite.groups if not group.rules.public for case in group.cases]


def digests_of_whole_and_parts(tools: Tools, text: str) -> set[str]:
    """Returns digests of the input and of each test in it, as they are and with their blanks tidied."""
    texts = {text}
    with suppress(JudgeError):
        if tools.has(Role.SPLIT):
            texts.update(tools.join_each([[part] for part in tools.split(text)]))
    texts |= {" ".join(each.split()) for each in texts}
    return {Blob.of(as_bytes(each)).digest for each in texts}
