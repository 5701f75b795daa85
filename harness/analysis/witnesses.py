"""The known faults' witnesses, as cases."""

from collections.abc import Sequence

from harness.grading.schedule import Grader
from harness.model.problem import Fault
from harness.model.roles import Role
from harness.model.suite import Case
from harness.suite.answers import AnswerCases, CaseToAnswer
from harness.support.blob import Blob
from harness.support.builtin import code_fingerprint
from harness.support.text import as_bytes, tidy_case


def witness_cases(grader: Grader, faults: Sequence[Fault]) -> dict[str, Case]:
    """By fault, leaving out the witnesses that are illegal under these rules."""
    rules = grader.rules
    inputs = {
        fault.name: Blob.of(tidy_case(as_bytes(fault.witness), keep_spacing=not rules.free_spacing).data)
        for fault in faults
        if fault.witness is not None and Role.SOLVE in rules.tools
    }

    def answer_all() -> dict[str, str]:
        units = (
            AnswerCases(rules, (CaseToAnswer(f"the witness of {name}", text),), False) for name, text in inputs.items()
        )
        answered = zip(inputs, grader.executor.map(units), strict=True)
        return {name: each.answer.text() for name, (each,) in answered if each.answer}

    table = grader.store.table(dict[str, str], "witnesses", code_fingerprint(), rules, inputs)
    answers = table.recall_or_compute(answer_all)
    return {name: Case(f"witness:{name}", inputs[name], Blob.of(answer.encode())) for name, answer in answers.items()}
