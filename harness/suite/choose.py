"""The suite that a command runs on: the problem's own, or a folder of cases."""

from dataclasses import replace
from pathlib import Path
from statistics import mean

from harness.errors import InputError
from harness.formats.stored import by_subfolder, equal_share_groups, read_stored_cases
from harness.model.problem import GroupPlan, GroupRules, Problem, StoredCase
from harness.model.suite import Suite
from harness.suite.cached import cached_suite
from harness.suite.manifest import MANIFEST, Manifest, read_manifest
from harness.support.blob import Blob
from harness.support.output_folder import locked
from harness.support.progress import Stages, unseen
from harness.support.text import count_of, did_you_mean
from harness.work.executor import Executor


def open_suite(
    problem: Problem, executor: Executor, seed: int = 0, cases: Path | None = None, *, stages: Stages = unseen
) -> Suite:
    if cases is None:
        return cached_suite(problem, seed, executor, stages)
    warnings: list[str] = []
    with locked(cases, reading=True):
        stored = read_stored_cases(cases, problem.rules.free_spacing, warnings=warnings)
        manifest = read_manifest(cases)
    if not stored:
        raise InputError(f"{cases} holds no cases: expected NAME.in with NAME.ans or NAME.out")
    if unanswered := [case.origin for case in stored if case.answer is None]:
        if not problem.rules.can_judge_new_inputs:
            raise InputError(f"{unanswered[0]} has no .ans or .out beside it")
        warnings.append(f"no .ans or .out for {_some(unanswered)}: the problem's solver answers")
    if manifest:
        groups = _listed_groups(cases, manifest, stored)
        warnings += _departures(problem, manifest, stored)
    else:
        groups = equal_share_groups(stored)
    suite = cached_suite(replace(problem, groups=groups), 0, executor, stages)
    return replace(suite, seed=manifest.seed if manifest else None, warnings=(*warnings, *suite.warnings))


def only_groups(suite: Suite, names: tuple[str, ...]) -> Suite:
    """The named groups and those that they require."""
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
    """In the manifest's order. Added cases join their folder's group, and an added folder is worth an average one."""
    found = {case.name: case for case in stored}
    listed: dict[str, list[StoredCase]] = {}
    for group in manifest.groups:
        listed[group.name] = []
        for entry in group.cases:
            if (case := found.pop(entry.name, None)) is None:
                raise InputError(f"{folder / entry.name}.in is listed in {MANIFEST} but missing")
            name = entry.name.removeprefix(f"{group.name}/")
            answer = _as_written(case.answer, entry.answer_sha256)
            listed[group.name].append(replace(case, name=name, answer=answer, checker_args=entry.checker_args))
    for group_name in sorted(listed, key=len, reverse=True):  # A package's groups lie deeper, as secret/small does.
        for name in [name for name in found if name.startswith(f"{group_name}/")]:
            listed[group_name].append(replace(found.pop(name), name=name.removeprefix(f"{group_name}/")))
    added = by_subfolder(tuple(found.values()))
    plans = [GroupPlan(group.rules, (*listed[group.name], *added.pop(group.name, ()))) for group in manifest.groups]
    points = mean([group.points for group in manifest.groups if group.points] or [100])
    return (*plans, *(GroupPlan(GroupRules(name, points), cases) for name, cases in added.items()))


def _as_written(answer: Blob | None, digest: str | None) -> Blob | None:
    """Reading adds a last newline, which a package's answer may lack on purpose."""
    if answer and answer.digest != digest and (bare := Blob.of(answer.read()[:-1])).digest == digest:
        return bare
    return answer


def _departures(problem: Problem, manifest: Manifest, stored: tuple[StoredCase, ...]) -> list[str]:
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
