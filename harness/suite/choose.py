"""Opening the suite that a command runs on: the problem's own, or a folder of cases.

A suite is kept between runs as an index in the store, with each generated input or answer in a file named by its hash.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

from harness.errors import InputError
from harness.formats.course import without_model_prompts
from harness.formats.stored import by_subfolder, equal_share_groups, read_stored_cases
from harness.model.problem import GroupPlan, GroupRules, Problem, StoredCase
from harness.model.suite import Case, Group, Suite
from harness.suite.assemble import assemble
from harness.suite.commands import with_commands_run
from harness.suite.manifest import MANIFEST, Manifest, read_manifest
from harness.support.blob import Blob
from harness.support.blob_files import keep_blob, recall_blob
from harness.support.builtin import code_fingerprint
from harness.support.output_folder import locked
from harness.support.progress import Stages, unseen
from harness.support.store import Store
from harness.support.text import count_of, did_you_mean
from harness.work.executor import Executor

# name, input's hash, answer's hash, checker arguments, family, seed, answered by
_Row = tuple[str, str, str, tuple[str, ...], str | None, int | None, str]


def open_suite(
    problem: Problem, executor: Executor, seed: int = 0, cases: Path | None = None, *, stages: Stages = unseen
) -> Suite:
    """Returns the problem's suite for a seed, or the suite of the cases in a folder."""
    if cases is None:
        return _cached_suite(problem, seed, executor, stages)
    warnings: list[str] = []
    with locked(cases, reading=True):
        stored = read_stored_cases(cases, problem.rules.free_spacing, warnings=warnings)
        manifest = read_manifest(cases)
    if not manifest:
        stored = without_model_prompts(problem.rules, stored)
    if not stored:
        raise InputError(f"{cases} holds no cases: expected NAME.in with NAME.ans or NAME.out")
    if unanswered := [case.origin for case in stored if case.answer is None]:
        if not problem.rules.can_judge_new_inputs:
            raise InputError(f"{unanswered[0]} has no .ans or .out beside it")
        warnings.append(f"no .ans or .out for {_some(unanswered)}: the problem's solver answers")
    if manifest:
        # The cases of a subtask must still meet its `where`.
        validators = {plan.rules.name: plan.validators for plan in problem.groups if manifest.problem == problem.name}
        listed = _listed_groups(cases, manifest, stored)
        groups = tuple(replace(plan, validators=validators.get(plan.rules.name)) for plan in listed)
        warnings += _mismatch_warnings(problem, manifest, stored)
    else:
        groups = equal_share_groups(stored)
    suite = _cached_suite(replace(problem, groups=groups), 0, executor, stages)
    return replace(suite, seed=manifest.seed if manifest else None, warnings=(*warnings, *suite.warnings))


def only_groups(suite: Suite, names: tuple[str, ...]) -> Suite:
    """Returns the suite with only the named groups and those that they require."""
    known = [group.rules.name for group in suite.groups]
    for name in names:
        if name not in known:
            raise InputError(f"there is no group {name}; {did_you_mean(name, known)}")
    wanted = set(names or known)
    for group in reversed(suite.groups):
        if group.rules.name in wanted:
            wanted.update(group.rules.requires)
    return replace(suite, groups=tuple(group for group in suite.groups if group.rules.name in wanted))


def _listed_groups(folder: Path, manifest: Manifest, stored: tuple[StoredCase, ...]) -> tuple[GroupPlan, ...]:
    """Returns the manifest's groups. An added case joins its folder's; an added folder is worth an average one."""
    found = {case.name: case for case in stored}
    listed: dict[str, list[StoredCase]] = {}
    for group in manifest.groups:
        listed[group.name] = []
        for entry in group.cases:
            if (case := found.pop(entry.name, None)) is None:
                raise InputError(f"{folder / entry.name}.in is listed in {MANIFEST} but missing")
            name = entry.name.removeprefix(f"{group.name}/")
            answer = _as_written(case.answer, entry.answer_sha256)
            listed[group.name].append(
                replace(case, name=name, answer=answer, checker_args=entry.checker_args, args=entry.args)
            )
    for group_name in sorted(listed, key=len, reverse=True):  # A package's groups lie deeper, as secret/small does.
        for name in [name for name in found if name.startswith(f"{group_name}/")]:
            listed[group_name].append(replace(found.pop(name), name=name.removeprefix(f"{group_name}/")))
    added = by_subfolder(tuple(found.values()))
    plans = [GroupPlan(group.rules, (*listed[group.name], *added.pop(group.name, ()))) for group in manifest.groups]
    points = mean([group.points for group in manifest.groups if group.points] or [100])
    return (*plans, *(GroupPlan(GroupRules(name, points), cases) for name, cases in added.items()))


def _as_written(answer: Blob | None, digest: str | None) -> Blob | None:
    """Returns the answer without the last newline that reading added, if the manifest says that it had none."""
    if answer and answer.digest != digest and (bare := Blob.of(answer.read()[:-1])).digest == digest:
        return bare
    return answer


def _mismatch_warnings(problem: Problem, manifest: Manifest, stored: tuple[StoredCase, ...]) -> list[str]:
    hashes = manifest.hashes
    changed = [
        case.name
        for case in stored
        if hashes.get(f"{case.name}.in") != case.input.digest
        or ((answer := _as_written(case.answer, listed := hashes.get(f"{case.name}.ans"))) and answer.digest != listed)
    ]
    warnings = [f"added or changed since {MANIFEST} was written: {_some(changed)}"] if changed else []
    if manifest.problem != problem.name:
        warnings.append(f"these cases were made for {manifest.problem}, not {problem.name}")
    return warnings


def _some(names: list[str]) -> str:
    return names[0] + (f" and {count_of(len(names) - 1, 'other case')}" if names[1:] else "")


@dataclass(frozen=True)
class _Index:
    """A suite as the store keeps it, with hashes in place of contents."""

    groups: list[tuple[GroupRules, list[_Row]]]
    warnings: tuple[str, ...]


def _cached_suite(problem: Problem, seed: int, executor: Executor, stages: Stages) -> Suite:
    problem = with_commands_run(problem, executor, stages)
    blobs = {
        blob.digest: blob
        for plan in problem.groups
        for case in plan.stored
        for blob in (case.input, case.answer)
        if blob
    }

    def make() -> _Index:
        suite = assemble(problem, seed, executor, stages)
        for case in suite.cases:
            blobs.update(
                {blob.digest: keep_blob(blob) for blob in (case.input, case.answer) if blob.digest not in blobs}
            )
        return _Index([(group.rules, [_row(case) for case in group.cases]) for group in suite.groups], suite.warnings)

    def has_all_files(index: _Index) -> bool:
        digests = {digest for _, rows in index.groups for row in rows for digest in row[1:3]}
        try:
            blobs.update({digest: recall_blob(digest) for digest in digests - blobs.keys()})
        except LookupError:
            return False
        return True

    with Store() as store:
        table = store.table(_Index, "suite", code_fingerprint(), problem.rules, problem.groups, seed)
        index = table.recall_or_compute(make, has_all_files)
    stored = {f"{plan.rules.name}/{case.name}": case for plan in problem.groups for case in plan.stored}

    def case_of(row: _Row) -> Case:
        name, input, answer, checker_args, family, case_seed, answered_by = row
        case = Case(name, blobs[input], blobs[answer], checker_args, family, case_seed, answered_by)
        return replace(case, files=own.files, args=own.args) if (own := stored.get(name)) else case

    groups = tuple(Group(rules, tuple(map(case_of, rows))) for rules, rows in index.groups)
    version = next((plan.styled.version for plan in problem.groups if plan.styled), None)
    return Suite(groups, seed, index.warnings, styles=version)


def _row(case: Case) -> _Row:
    return case.name, case.input.digest, case.answer.digest, case.checker_args, case.family, case.seed, case.answered_by
