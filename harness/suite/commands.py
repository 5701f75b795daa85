"""Making the cases that a problem defines by fixed generator command lines. No seed of ours has a part in them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.errors import JudgeError
from harness.model.problem import GeneratorCommand, Problem, StoredCase, UnmadeInput
from harness.model.verdict import ACCEPTED, Verdict, decide
from harness.running.facts import Limits
from harness.support.blob import Blob
from harness.support.blob_files import keep_blob, recall_blob
from harness.support.builtin import code_fingerprint
from harness.support.progress import Stages, unseen
from harness.support.store import Store, recall_or_compute
from harness.support.text import excerpt, tidy_case, unwrap
from harness.work.executor import Executor
from harness.work.machine import Machine

LIMITS = Limits(time_seconds=60, memory_mib=2048, output_mib=256)
_STDOUT = ""
"""Stands for stdout among the names of the files that a generator wrote."""


@dataclass(frozen=True, slots=True)
class RunGenerator:
    """A unit of work that runs one command line, and returns those of its files that are not empty."""

    command: GeneratorCommand
    """With the files of all the cases that it makes."""

    def run(self, machine: Machine) -> dict[str, Blob]:
        command = self.command
        build = machine.build(command.program)
        if not build.executable:
            raise JudgeError(f"the generator {command.program.entry} does not build:\n{excerpt(build.messages)}")
        outputs = (*command.input_files, *command.answer_files)
        for args in (command.args, *command.retries):
            job = build.executable.job(
                LIMITS, command.stdin.read() if command.stdin else b"", args=args, outputs=outputs
            )
            run = machine.runner.run(job)
            judgement = decide(run, job.limits, lambda: ACCEPTED)
            if judgement.verdict is Verdict.AC:
                return {name: Blob.of(data) for name, data in {_STDOUT: run.stdout, **run.outputs}.items() if data}
            if judgement.verdict is not Verdict.RE:
                break
        raise JudgeError(f"the generator `{command}` failed: {judgement.message}\n{excerpt(run.stderr)}".strip())


def with_commands_run(problem: Problem, executor: Executor, stages: Stages = unseen) -> Problem:
    """Returns the problem with every case's input made. A command line runs once, and what it wrote is cached."""
    units: dict[GeneratorCommand, RunGenerator] = {}
    for command in (case.command for group in problem.groups for case in group.stored if case.command):
        known = units.get(line := _line_of(command), RunGenerator(line)).command
        units[line] = RunGenerator(
            replace(
                line,
                input_files=tuple(sorted({*known.input_files, *command.input_files})),
                answer_files=tuple(sorted({*known.answer_files, *command.answer_files})),
            )
        )
    if not units:
        return problem
    written = _cached_runs(units, executor, stages)

    def made(group: str, case: StoredCase) -> StoredCase:
        if not case.command:
            return case
        return _with_files(case, case.command, written[_line_of(case.command)], f"{group}/{case.name}")

    groups = (
        replace(plan, stored=tuple(made(plan.rules.name, case) for case in plan.stored)) for plan in problem.groups
    )
    return replace(problem, groups=tuple(groups))


def _line_of(command: GeneratorCommand) -> GeneratorCommand:
    """Returns what is the same for all the cases that one run makes."""
    return GeneratorCommand(command.program, command.args, retries=command.retries, stdin=command.stdin)


def _cached_runs(
    units: dict[GeneratorCommand, RunGenerator], executor: Executor, stages: Stages
) -> dict[GeneratorCommand, dict[str, Blob]]:
    blobs: dict[str, Blob] = {}

    def run(missing: list[GeneratorCommand]) -> Iterator[dict[str, str]]:
        with stages("Generating", len(missing), "commands") as advance:
            for line, files in zip(missing, executor.map(units[line] for line in missing), strict=True):
                advance(1)
                # As if the files had been stored with the problem, and read from there.
                answers = units[line].command.answer_files
                kept = {name: keep_blob(_clean(blob, name in answers)) for name, blob in files.items()}
                blobs.update({blob.digest: blob for blob in kept.values()})
                yield {name: blob.digest for name, blob in kept.items()}

    def has_all_files(digests: dict[str, str]) -> bool:
        try:
            blobs.update({digest: recall_blob(digest) for digest in digests.values()})
        except LookupError:
            return False
        return True

    with Store() as store:
        fingerprint = code_fingerprint()
        tables = {line: store.table(dict[str, str], "command", fingerprint, unit) for line, unit in units.items()}
        found = recall_or_compute(tables, run, has_all_files)
    return {line: {name: blobs[digest] for name, digest in files.items()} for line, files in found.items()}


def _clean(blob: Blob, is_answer: bool) -> Blob:
    clean = unwrap(blob.read()) if is_answer else tidy_case(blob.read(), keep_spacing=True)
    return Blob.of(clean.data) if clean.changes else blob


def _with_files(case: StoredCase, command: GeneratorCommand, written: dict[str, Blob], name: str) -> StoredCase:
    def first_of(*names: str) -> Blob | None:
        return next((written[each] for each in names if each in written), None)

    input: Blob | None = case.input
    if isinstance(input, UnmadeInput):
        input = first_of(*command.input_files, *([_STDOUT] if command.may_print else []))
    if input is None:
        place = "" if command.may_print else f" to the file {command.input_files[0]}"
        raise JudgeError(f"the generator `{command}` wrote nothing{place} for {name}")
    return replace(case, input=input, answer=case.answer or first_of(*command.answer_files), command=None)
