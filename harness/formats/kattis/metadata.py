"""What problem.yaml and DOMjudge's files say about a package as a whole."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from harness.errors import InputError
from harness.formats.kattis.schema import MAX_OUTPUT_MIB, LimitsSection, PackageFile
from harness.formats.schema import MAX_SECONDS, ProblemFile
from harness.formats.tree import Tree
from harness.formats.yaml_file import YamlFile, rule_broken
from harness.judging.compare import parse_number
from harness.model.problem import TOOL_LIMITS
from harness.programs.builder import COMPILE_LIMITS
from harness.running.facts import Limits
from harness.support.files import MIB
from harness.support.text import did_you_mean, excerpt, unwrap

DOMJUDGE_INI = "domjudge-problem.ini"

_INI_LINE = re.compile(r"""(?m)^[ \t]*([\w-]+)[ \t]*=[ \t]*("[^"\n]*"|'[^'\n]*'|[^;\n]*)""")
_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09")
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer")
_VALIDATIONS = ("default", "custom", "score", "scoring", "interactive", "multi-pass", "multipass")
_MINOR_LIMITS = (
    *("code", "compilation_time", "compilation_memory"),
    *("validation_time", "validation_memory", "validation_output"),
)


@dataclass(frozen=True)
class Metadata:
    """The settings of a whole package, from problem.yaml and DOMjudge's files together."""

    file: PackageFile
    limits: LimitsSection
    kinds: frozenset[str]
    """The words of `type` and `validation` together."""
    title: str | None
    time_limit: float | None

    @property
    def legacy(self) -> bool:
        return self.file.problem_format_version.startswith("legacy")

    @property
    def scoring(self) -> bool:
        return "scoring" in self.kinds

    @property
    def passes(self) -> int:
        return max(self.limits.validation_passes or 2, 2) if "multi-pass" in self.kinds else 1

    @property
    def time_multiplier(self) -> float:
        stated = self.limits.time_multipliers and self.limits.time_multipliers.ac_to_time_limit
        return stated or self.limits.time_multiplier or (5 if self.legacy else 2)

    @property
    def tool_limits(self) -> Limits:
        return replace(
            TOOL_LIMITS,
            time_seconds=self.limits.validation_time or TOOL_LIMITS.time_seconds,
            memory_mib=self.limits.validation_memory or TOOL_LIMITS.memory_mib,
            output_mib=self.limits.validation_output or TOOL_LIMITS.output_mib,
        )

    @property
    def compile_limits(self) -> Limits | None:
        stated = Limits(self.limits.compilation_time or 0, self.limits.compilation_memory or 0)
        is_more = stated.time_seconds > COMPILE_LIMITS.time_seconds or stated.memory_mib > COMPILE_LIMITS.memory_mib
        return stated if is_more else None

    @property
    def constants(self) -> dict[str, str]:
        values = {}
        for name, value in (self.file.constants or {}).items():
            for variant, text in (value if isinstance(value, dict) else {"value": value}).items():
                values[f"{name}.{variant}"] = text
                if variant == "value":
                    values[name] = text
        return values

    @property
    def group_settings(self) -> dict[str, Any]:
        """What the oldest packages say under `grading`, as keys of testdata.yaml. It overrides every group's own."""
        grading = self.file.grading.model_dump() if self.file.grading else {}
        grading["on_reject"] = {"first_error": "break", "grade": "continue"}.get(grading.get("on_reject") or "")
        keys = ("accept_score", "reject_score", "range", "on_reject")
        return {key: grading[key] for key in keys if grading.get(key) not in (None, [])}

    @property
    def origin(self) -> str:
        sources = self.file.source if isinstance(self.file.source, list) else [self.file.source]
        names = (source.get("name") if isinstance(source, dict) else source for source in sources)
        return ", ".join(str(name) for name in names if name)


def read_metadata(tree: Tree, yaml: YamlFile | None) -> Metadata:
    yaml = yaml or YamlFile(tree.root / "problem.yaml", None, None)
    file = _parse(tree, _with_usable_limits(yaml))
    ini = _read_ini(tree)
    limits = file.limits or LimitsSection()
    names = file.name if isinstance(file.name, dict) else {"en": file.name}
    title = str(names.get("en") or next(iter(names.values()), None) or ini.get("name") or "") or None
    metadata = Metadata(file, limits, _kinds(yaml, file), title, _time_limit(tree, limits, ini))
    _refuse_unsupported(tree, yaml, metadata, ini)
    _warn_of_untidy(yaml, metadata)
    return metadata


def _with_usable_limits(yaml: YamlFile) -> YamlFile:
    """Returns the file without a faulty limit on the code's size or on a tool, which other judges pass over."""
    limits = yaml.data.get("limits") if isinstance(yaml.data, dict) else None
    if not isinstance(limits, dict):
        return yaml
    usable = dict(limits)
    if isinstance(output := limits.get("output"), int | float) and output > MAX_OUTPUT_MIB:
        yaml.remark(("limits", "output"), f"lowered to the most that is supported, {MAX_OUTPUT_MIB} MiB")
        usable["output"] = MAX_OUTPUT_MIB
    for key in filter(limits.__contains__, _MINOR_LIMITS):
        try:
            LimitsSection.model_validate({key: limits[key]})
        except ValidationError as invalid:
            yaml.ignore(("limits", key), rule_broken(LimitsSection, invalid.errors()[0]))
            del usable[key]
    return replace(yaml, data={**yaml.data, "limits": usable})


def _parse(tree: Tree, yaml: YamlFile) -> PackageFile:
    may_be_ours = isinstance(yaml.data, dict) and "problem_format_version" not in yaml.data
    may_be_ours = may_be_ours and not tree.find("submissions", "input_validators", "problem_statement", DOMJUDGE_INI)
    try:
        # To drop a key of our own format would be to judge by other rules than its author meant.
        file = (
            yaml.parse(PackageFile) if may_be_ours and _has_our_keys(yaml.data) else yaml.parse_leniently(PackageFile)
        )
    except InputError as error:
        if may_be_ours:
            raise InputError(f"{error} (read as a Kattis package, as it has no line `format: 1`)") from error
        raise
    if file.problem_format_version in _VERSIONS:
        return file
    version = "legacy" if "legacy" in file.problem_format_version.lower() else _VERSIONS[-1]
    yaml.remark(("problem_format_version",), f"{excerpt(file.problem_format_version, 40)!r} is read as {version}")
    return file.model_copy(update={"problem_format_version": version})


def _has_our_keys(data: dict[Any, Any]) -> bool:
    ours = ProblemFile.model_fields.keys() - PackageFile.model_fields.keys() - {"title", "statement"}
    return bool(ours & data.keys()) or (isinstance(data.get("limits"), dict) and "time" in data["limits"])


def _kinds(yaml: YamlFile, file: PackageFile) -> frozenset[str]:
    validation = file.validation
    words = [word for word, on in validation.items() if on] if isinstance(validation, dict) else validation
    for key, given, known in (("type", file.type, _TYPES), ("validation", words, _VALIDATIONS)):
        for word in given:
            if word not in known:
                raise yaml.error((key,), f"{word!r} is unknown; {did_you_mean(word, known)}")
            if word == "submit-answer":
                message = (
                    "submit-answer problems are not supported, since the format does not say how answers are named"
                )
                raise yaml.error((key,), message)
    if {"pass-fail", "scoring"} <= set(file.type):
        raise yaml.error(("type",), "a problem is either pass-fail or scoring")
    return frozenset(word.replace("multipass", "multi-pass") for word in (*file.type, *words))


def _refuse_unsupported(tree: Tree, yaml: YamlFile, metadata: Metadata, ini: dict[str, str]) -> None:
    file = metadata.file
    for key, grading in (("grading", file.grading), ("scoring", file.scoring)):
        if metadata.scoring and grading and grading.objective == "min":
            raise yaml.error(
                (key, "objective"),
                "scores to be minimised are not supported, since a lower mark cannot be a better one",
            )
    for key, default in (("special_run", "run"), ("special_compare", "compare")):
        if ini.get(key) not in (None, "", default) and not tree.find("output_validators", "output_validator"):
            raise InputError(
                f"{tree.root / DOMJUDGE_INI}: {key} = {ini[key]} names a program kept on a DOMjudge server, which is "
                "not supported; put it in output_validators/ and set `validation: custom` in problem.yaml"
            )


def _warn_of_untidy(yaml: YamlFile, metadata: Metadata) -> None:
    for key, successor in (("validation", "type"), ("validator_flags", "output_validator_args")):
        if metadata.file.problem_format_version == "2025-09" and getattr(metadata.file, key):
            yaml.remark((key,), f"used, but this key is the legacy format's; 2025-09 has `{successor}`")


def _read_ini(tree: Tree) -> dict[str, str]:
    settings = _INI_LINE.findall(_text(tree, tree.find(DOMJUDGE_INI)).replace("\xa0", " "))
    return {key.lower(): value[1:-1] if value.startswith(("'", '"')) else value.strip() for key, value in settings}


def _time_limit(tree: Tree, limits: LimitsSection, ini: dict[str, str]) -> float | None:
    """Returns the first limit that problem.yaml, DOMjudge's ini file or .timelimit states."""
    chosen, source = limits.time_limit, "problem.yaml"
    for name, given in ((DOMJUDGE_INI, ini.get("timelimit")), (".timelimit", _text(tree, tree.find(".timelimit")))):
        if not given or not (text := given.strip()):
            continue
        seconds = parse_number(text.partition("#")[0].strip().removesuffix("s").encode())
        if chosen:
            if seconds != chosen:
                tree.warn(tree.root / name, f"its time limit of {excerpt(text, 40)} yields to {chosen:g} s in {source}")
        elif seconds is not None and 0 < seconds <= MAX_SECONDS:
            chosen, source = seconds, name
        else:
            raise InputError(
                f"{tree.root / name}: the time limit {excerpt(text, 40)!r} "
                f"should be a number of seconds above 0 and up to {MAX_SECONDS}, such as 1.5"
            )
    return chosen


def _text(tree: Tree, path: Path | None) -> str:
    return unwrap(tree.read(path, MIB)).data.decode(errors="replace") if path else ""
