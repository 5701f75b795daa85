"""A package's example submissions, and the verdicts that their folders and submissions.yaml demand."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from harness.errors import InputError
from harness.formats.kattis.metadata import Metadata
from harness.formats.kattis.programs import Unsupported, assemble, program_paths, read_files
from harness.formats.kattis.schema import Requirements, SubmissionRule
from harness.formats.tree import BadEntry, Tree
from harness.formats.yaml_file import YamlFile, rule_broken
from harness.model.includes import with_includes
from harness.model.problem import Expectation, GroupPlan, Solution
from harness.model.verdict import Verdict
from harness.programs.program import Files, Program
from harness.support.text import did_you_mean

# The format has four verdicts. Judges file a memory breach under RTE, and a flood under WA or RTE. Most also let
# a flood run on, so that an endless one is a TLE there, whereas we stop it at once.
_VERDICTS = {
    "AC": {Verdict.AC},
    "WA": {Verdict.WA, Verdict.OLE},
    "TLE": {Verdict.TLE, Verdict.OLE},
    "RTE": {Verdict.RE, Verdict.MLE, Verdict.OLE},
}
_ANY = frozenset(Verdict(verdict) for verdicts in _VERDICTS.values() for verdict in verdicts)

# Each folder's permitted verdicts, then its required ones.
_FOLDERS = {
    "accepted": ("AC", None),
    "rejected": (None, "WA TLE RTE"),
    "wrong_answer": ("AC WA", "WA"),
    "time_limit_exceeded": ("AC TLE", "TLE"),
    "run_time_error": ("AC RTE", "RTE"),
    "brute_force": ("AC TLE RTE", "TLE RTE"),
}
_LEGACY_FOLDERS = _FOLDERS | {"time_limit_exceeded": ("AC WA TLE", "TLE"), "run_time_error": (None, "RTE")}
# What `use_for_time_limit` demands of the verdicts.
_ROLES: dict[object, Requirements] = {
    "lower": Requirements.model_construct(permitted=["AC", "WA", "RTE"]),
    "upper": Requirements.model_construct(required=["TLE"]),
}

_DOMJUDGE_TAG = re.compile(r"@EXPECTED_(?:RESULTS|SCORE)@:([^\n]*)", re.I)
_DOMJUDGE_RESULTS = {
    Verdict.AC: ("correct", "accepted"),
    Verdict.WA: ("wrong_answer", "no_output"),
    Verdict.TLE: ("timelimit", "time_limit_exceeded"),
    Verdict.RE: ("run_error", "run_time_error"),
    Verdict.MLE: ("run_error", "run_time_error", "memory_limit_exceeded"),
    Verdict.OLE: ("output_limit", "output_limit_exceeded"),
    Verdict.CE: ("compiler_error", "compile_error"),
}
MAX_WILDCARDS = 6
_PIECE = re.compile(r"\*+|[{},]|[^*{},]+")


@dataclass(frozen=True)
class ExampleSubmission:
    """A solution in submissions/, with its part in inferring the time limit."""

    solution: Solution
    must_fit: tuple[str, ...]
    """Patterns of the cases on which its running time bounds the time limit from below."""


@dataclass(frozen=True)
class _Rule:
    """One entry of submissions.yaml, or the default for a folder such as accepted/."""

    glob: str
    submissions: str
    entry: SubmissionRule
    demands: tuple[tuple[str, Requirements], ...]
    """Each with the pattern of its cases."""


def read_solutions(
    tree: Tree, metadata: Metadata, includes: Mapping[str, Files], groups: tuple[GroupPlan, ...]
) -> list[ExampleSubmission]:
    root = tree.find("submissions")
    folders = [folder for folder in tree.entries(root) if folder.is_dir()]
    paths = {f"{folder.name}/{path.name}": path for folder in folders for path in program_paths(tree, folder)}
    rules = _read_rules(tree, metadata, list(paths), groups)
    labelled = []
    for name, path in paths.items():
        try:
            matching = [rule for rule in rules if re.match(rule.submissions, name)]
            labelled.append(_label(tree, metadata, includes, name, path, matching))
        except (Unsupported, BadEntry) as reason:
            tree.warn(path, f"this solution is left out: {reason}")
    return labelled


def _read_rules(tree: Tree, metadata: Metadata, names: list[str], groups: tuple[GroupPlan, ...]) -> list[_Rule]:
    path = tree.find("submissions/submissions.yaml")
    yaml = YamlFile(tree.root, None, None)
    try:
        yaml = tree.yaml(path) if path else yaml
    except InputError as error:
        tree.warnings.append(f"{error}; the file is ignored")
    stated = _stated_rules(yaml)
    entries = {
        folder: SubmissionRule.model_construct(
            permitted=permitted and permitted.split(), required=required and required.split()
        )
        for folder, (permitted, required) in (_LEGACY_FOLDERS if metadata.legacy else _FOLDERS).items()
    }
    for glob, entry in stated.items():
        if glob in entries:
            unstated = {"permitted", "required"} - entry.model_fields_set
            entry = entry.model_copy(update={key: getattr(entries[glob], key) for key in unstated})
        entries[glob] = entry
    rules = [rule for glob, entry in entries.items() if (rule := _rule(yaml, metadata, glob, entry, groups))]
    for rule in rules:
        if path and rule.glob in stated and not any(re.match(rule.submissions, name) for name in names):
            tree.warn(path, f"{rule.glob} matches no submission")
    return rules


def _stated_rules(yaml: YamlFile) -> dict[str, SubmissionRule]:
    """Returns the entries of submissions.yaml. They bear on no verdict, so whatever is amiss is only left out."""
    if not isinstance(yaml.data, dict | None):
        yaml.ignore((), "it should map globs of submissions to their rules")
        return {}
    return {
        str(glob): SubmissionRule.model_validate(_sound_keys(yaml, (str(glob),), entry, SubmissionRule))
        for glob, entry in (yaml.data or {}).items()
        if entry is not None
    }


def _sound_keys(yaml: YamlFile, location: tuple[str, ...], entry: object, shape: type[Requirements]) -> dict[str, Any]:
    if not isinstance(entry, dict):
        yaml.ignore(location, "it should be a mapping of keys to values")
        return {}
    sound = {}
    for key, value in ((str(key), value) for key, value in entry.items()):
        if key in shape.model_fields:
            try:
                shape.model_validate({key: value})
                sound[key] = value
            except ValidationError as invalid:
                yaml.ignore((*location, key), rule_broken(shape, invalid.errors()[0]))
        elif shape is SubmissionRule and isinstance(value, dict):
            sound[key] = _sound_keys(yaml, (*location, key), value, Requirements)
        else:
            yaml.ignore((*location, key), f"unknown key; {did_you_mean(key, shape.model_fields)}")
    return sound


def _rule(
    yaml: YamlFile, metadata: Metadata, glob: str, entry: SubmissionRule, groups: tuple[GroupPlan, ...]
) -> _Rule | None:
    try:
        submissions, demands = pattern_of(glob), []
    except ValueError as error:
        yaml.ignore((glob,), str(error))
        return None
    for scope, demand in {"": entry, **(entry.model_extra or {})}.items():
        try:
            pattern = pattern_of(scope) if scope else ""
            _require_some_case(pattern, groups)
        except ValueError as error:
            yaml.ignore((glob, scope), str(error))
            continue
        if demand.score is not None and (fault := _score_fault(pattern, metadata, groups)):
            yaml.ignore((glob, scope, "score"), fault)
            demand = demand.model_copy(update={"score": None})
        demands.append((pattern, demand))
    return _Rule(glob, submissions, entry, tuple(demands))


def _require_some_case(pattern: str, groups: tuple[GroupPlan, ...]) -> None:
    names = ("sample", *(f"{group.rules.name}/{case.name}" for group in groups for case in group.stored))
    if not any(re.match(pattern, name) for name in names):
        raise ValueError("this is neither a known key nor a glob that matches a case")


def _score_fault(pattern: str, metadata: Metadata, groups: tuple[GroupPlan, ...]) -> str | None:
    if not metadata.scoring:
        return "only a scoring problem has a `score`"
    if not any(re.match(pattern, group.rules.name) for group in groups):
        return f"a `score` must be that of a group: {', '.join(group.rules.name for group in groups)}"
    return None


def _label(
    tree: Tree, metadata: Metadata, includes: Mapping[str, Files], name: str, path: Path, rules: list[_Rule]
) -> ExampleSubmission:
    code = next((rule.entry.language for rule in reversed(rules) if rule.entry.language), None)
    entry = next((rule.entry.entrypoint for rule in reversed(rules) if rule.entry.entrypoint), None)
    program = with_includes(assemble(read_files(tree, path), code, entry), includes)
    demands = [demand for rule in rules for demand in rule.demands]
    implied = [
        (pattern, _ROLES[each.use_for_time_limit]) for pattern, each in demands if each.use_for_time_limit in _ROLES
    ]
    parts = [_expectation(pattern, demand) for pattern, demand in (*demands, *implied) if _is_binding(demand)]
    folder = path.parent.name
    expectation = _combine(parts) if parts else _expectation_by_name(folder, program, metadata)
    must_fit = _must_fit(demands) if folder == "accepted" or not metadata.legacy else ()
    return ExampleSubmission(Solution(name, program, expectation), must_fit)


def _is_binding(demand: Requirements) -> bool:
    return bool(demand.permitted or demand.required or demand.message) or demand.score is not None


def _must_fit(demands: list[tuple[str, Requirements]]) -> tuple[str, ...]:
    """Returns patterns of the cases on which a solution must finish within the time limit.

    `use_for_time_limit: false` lifts its own rule's bound, or every rule's where its own sets none.
    """
    lifted = any(not pattern and each.use_for_time_limit is False and not each.permitted for pattern, each in demands)
    patterns = (
        pattern
        for pattern, each in demands
        if each.use_for_time_limit == "lower"
        or (each.permitted and "TLE" not in each.permitted and each.use_for_time_limit is not False and not lifted)
    )
    return tuple(dict.fromkeys(patterns))


def _expectation(pattern: str, demand: Requirements) -> Expectation:
    permitted, required = (
        frozenset(verdict for word in words for verdict in _VERDICTS[word]) if words else _ANY
        for words in (demand.permitted, demand.required)
    )
    score = (demand.score, demand.score) if isinstance(demand.score, int | float) else demand.score
    return Expectation(permitted, required, pattern, score, message=demand.message)


def _combine(parts: list[Expectation]) -> Expectation:
    """Returns several expectations as one. What holds for all cases comes first, as it tells if it is accepted."""
    first, *rest = parts if not parts[0].cases else [Expectation(_ANY, _ANY), *parts]
    permitted = first.permitted.intersection(*(part.permitted for part in rest if not part.cases))
    return replace(first, permitted=permitted, required=first.required & permitted, also=tuple(rest))


def _expectation_by_name(folder: str, program: Program, metadata: Metadata) -> Expectation:
    """Returns what a folder's name or a DOMjudge tag demands, where no rule covers the folder."""
    if folder == "partially_accepted" and metadata.scoring:
        return Expectation(_ANY, _ANY, partial=True)
    tags = (tag for _, blob in program.files for tag in _DOMJUDGE_TAG.findall(blob.text()))
    words = re.findall(r"\w+", next(tags, folder).lower().replace("-", "_"))
    overall = frozenset(verdict for verdict, names in _DOMJUDGE_RESULTS.items() if set(names) & set(words))
    if not overall:
        close = difflib.get_close_matches(folder.lower(), [*_FOLDERS, "partially_accepted"], n=1, cutoff=0.8)
        guess = f"; did you mean {close[0]}?" if close and close != [folder] else ""
        raise Unsupported(f"nothing says what the folder {folder} demands{guess}")
    return Expectation(_ANY | overall, _ANY | overall, overall=overall)


def pattern_of(glob: str) -> str:
    """Returns a regular expression for a glob and all paths below it. Raises ValueError for an illegal glob."""
    if "**" in glob or "[" in glob:
        raise ValueError("a glob may use * and {a,b}, but not ** or [...]")
    # Each further wildcard multiplies the time that a failing match can take.
    if any(part.count("*") > MAX_WILDCARDS for part in glob.split("/")) or glob.count("{") > MAX_WILDCARDS:
        raise ValueError(f"a glob may hold at most {MAX_WILDCARDS} of * and of {{a,b}}")
    pieces, depth = [], 0
    for piece in _PIECE.findall(glob.rstrip("/")):
        depth += {"{": 1, "}": -1}.get(piece, 0)
        if depth < 0:
            break
        special = {"*": "[^/]*", "{": "(?:", "}": ")", ",": "|" if depth else ","}
        pieces.append(special.get(piece) or re.escape(piece.strip() if depth else piece))
    if depth:
        raise ValueError("the braces of this glob do not pair up")
    return "".join(pieces) + "(?:/|$)"
