"""The folders under data/: their cases, and the settings that each one inherits."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.errors import InputError, JudgeError
from harness.formats.kattis.generators import Listed, read_listed
from harness.formats.kattis.metadata import Metadata
from harness.formats.kattis.programs import Validators
from harness.formats.kattis.schema import CaseFile, GroupFile
from harness.formats.stored import DATA_FOLDER, MAX_CASE_BYTES, MAX_DATA_FILES, read_case_file
from harness.formats.tree import Tree
from harness.formats.yaml_file import YamlFile
from harness.judging.calling import ProgramTool
from harness.judging.compare import with_flags
from harness.model.problem import Comparison, StoredCase
from harness.programs.program import Files
from harness.support.blob import Blob
from harness.support.files import read_limited
from harness.support.text import count_of, unwrap

DEFAULT_COMPARISON = Comparison(case_sensitive=False)

_SETTINGS = ("test_group.yaml", "testdata.yaml")
_NOT_INHERITED = (
    "max_score",
    "score_aggregation",
    "require_pass",
    "scoring",
    "static_validation_score",
    "static_validator_args",
)
_NOT_JUDGED = (
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "invalid_outputs",
    "invalid_answer",
    "valid_output",
    "valid_outputs",
    "bad",
)
_INPUT_ENDINGS = (".in", ".in.statement", ".in.download", ".interaction")
_ONLY_SHOWN = ("sample/statement", "sample/download")
"""The 2023-07 drafts keep samples for the reader there. They need not be valid."""


@dataclass
class Folder:
    """A folder under data/, with its cases, its subfolders and the settings that it inherits."""

    path: Path
    name: str
    """Below data/, such as secret/group1."""
    settings: GroupFile
    yaml: YamlFile | None
    """Its own settings file."""
    items: list["Folder | StoredCase"] = field(default_factory=list)
    """In running order. A case has its whole name, such as secret/group1/03."""
    full_feedback: bool = True
    """Solvers may see every case in it."""

    @property
    def folders(self) -> list["Folder"]:
        return [item for item in self.items if isinstance(item, Folder)]

    @property
    def own_cases(self) -> list[StoredCase]:
        return [item for item in self.items if isinstance(item, StoredCase)]

    def cases(self) -> Iterator[StoredCase]:
        for item in self.items:
            yield from item.cases() if isinstance(item, Folder) else [item]

    def walk(self) -> Iterator["Folder"]:
        yield self
        for folder in self.folders:
            yield from folder.walk()

    def members(self) -> tuple[StoredCase, ...]:
        """Cases named as members of a group with this folder's name."""
        return tuple(replace(case, name=case.name[len(self.name) + 1 :]) for case in self.cases())

    def states(self, key: str) -> bool:
        """Whether the key is in the folder's own settings file, and not merely inherited."""
        return bool(self.yaml and key in (self.yaml.data or {}))

    def error(self, key: str, message: str) -> InputError:
        if self.yaml and self.states(key):
            return self.yaml.error((key,), message)
        return InputError(f"{self.path}: {key}: {message}")


def read_data(tree: Tree, metadata: Metadata, validators: Validators) -> Folder:
    listed = read_listed(tree, needs_answers=not metadata.kinds & {"interactive", "multi-pass"})
    path = tree.root / "data" if listed.folders else tree.find("data")
    root = _Reader(tree, metadata, validators, listed).folder(path, GroupFile()) if path else None
    if root and root.path.exists() and all(folder.name != "secret" for folder in root.folders):
        _require_no_lost_secret(tree, root.path)
    if not root or not root.items:
        raise InputError(f"{tree.root} has no test case: a package keeps NAME.in and NAME.ans in data/secret/")
    return root


def _require_no_lost_secret(tree: Tree, data: Path) -> None:
    """Refuses a package that has inputs but no usable secret case, which would be judged on its samples alone."""
    secret = tree.find("data/secret")
    for path in (*tree.entries(data), *(tree.files_below(secret) if secret else ())):
        if path.suffix == ".in":
            is_loose = path.parent == data
            fault = (
                "is in no group: cases belong in data/secret/"
                if is_loose
                else f"has no answer: {path.stem}.ans is missing"
            )
            raise InputError(f"{path} {fault}")


@dataclass
class _Reader:
    """Reads the folders under data/, handing settings down."""

    tree: Tree
    metadata: Metadata
    validators: Validators
    listed: Listed
    """What generators.yaml adds to data/."""

    def folder(self, path: Path, inherited: GroupFile) -> Folder:
        name = "/".join(path.relative_to(self.tree.root).parts[1:])
        listed = self.listed.below(name)
        stored = self.tree.entries(path) if path.exists() else []
        entries = {entry.name: entry for entry in stored if entry.is_dir() or entry.stem not in listed.cases}
        yaml = listed.settings or self._settings_file(entries)
        folder = Folder(path, name, inherit(inherited, yaml).model_copy(update=self.metadata.group_settings), yaml)
        for entry in sorted(entries.values(), key=lambda entry: entry.name if entry.is_dir() else entry.stem):
            if not name:
                self._add_top_level(folder, entry)
            elif entry.is_dir() and entry.suffix == DATA_FOLDER:
                if f"{entry.stem}.in" not in entries:
                    self.tree.warn(entry, f"left out, since {entry.stem}.in is missing")
            elif entry.is_dir():
                if self.metadata.legacy or f"{name}/{entry.name}" not in _ONLY_SHOWN:
                    self._add_folder(folder, entry)
            elif entry.suffix == ".in" and self._is_answered(entry, entries):
                self._add_case(folder, entry, entries)
        for entry in entries.values():
            is_answer = name and entry.suffix in (".ans", ".out")
            if is_answer and not any(f"{entry.stem}{end}" in entries for end in _INPUT_ENDINGS):
                self.tree.warn(entry, f"left out, since {entry.stem}.in is missing")
        self._add_listed(folder, listed, entries)
        return folder

    def _add_listed(self, folder: Folder, listed: Listed, entries: dict[str, Path]) -> None:
        for name in sorted(listed.folders.keys() - entries.keys()):
            self._add_folder(folder, folder.path / name)
        for name, (case, yaml) in listed.cases.items():
            folder.items.append(self._with_settings(folder, folder.path / f"{name}.in", case, yaml))
        if listed.folders or listed.cases:
            folder.items.sort(key=lambda item: item.name)

    def _settings_file(self, entries: dict[str, Path]) -> YamlFile | None:
        present = [entries[name] for name in _SETTINGS if name in entries]
        if len(present) > 1:
            present = present[::-1] if self.metadata.legacy else present
            self.tree.warn(present[1], f"ignored, since {present[0].name} lies beside it")
        return self.tree.yaml(present[0]) if present else None

    def _is_answered(self, input: Path, entries: dict[str, Path]) -> bool:
        """Whether an input has what it needs to be judged. Other judges' tools skip one that has not."""
        if f"{input.stem}.ans" in entries or {"interactive", "multi-pass"} & self.metadata.kinds:
            return True
        if output := entries.get(f"{input.stem}.out"):
            self.tree.warn(output, f"taken as the answer, since {input.stem}.ans is missing")
        else:
            self.tree.warn(input, f"left out, since {input.stem}.ans is missing")
        return bool(output)

    def _add_top_level(self, root: Folder, entry: Path) -> None:
        if entry.name in ("sample", "secret"):
            self._add_folder(root, entry)
        elif entry.suffix == ".in":
            self.tree.warn(entry, "left out: cases belong in data/sample/ or data/secret/")
        elif entry.is_dir() and entry.name not in _NOT_JUDGED:
            count = sum(path.suffix == ".in" for path in self.tree.files_below(entry))
            if count:
                self.tree.warn(entry, f"{count_of(count, 'case')} left out: only sample and secret are judged")

    def _add_folder(self, parent: Folder, path: Path) -> None:
        child = self.folder(path, parent.settings)
        if child.items:
            parent.items.append(child)
            parent.full_feedback &= child.full_feedback
        elif child.settings.static_validation_score is not None:
            raise child.error("static_validation_score", "a group with no test case is not supported; add one to it")

    def _add_case(self, folder: Folder, path: Path, entries: dict[str, Path]) -> None:
        own = entries.get(f"{path.stem}.yaml")
        yaml = self.tree.yaml(own) if own and own.name not in _SETTINGS else None
        answer = self._answer(entries.get(f"{path.stem}.ans") or entries.get(f"{path.stem}.out"))
        input = read_case_file(path, free_spacing=False)
        case = StoredCase(f"{folder.name}/{path.stem}", input, answer, origin=str(path))
        folder.items.append(self._with_settings(folder, path, case, yaml))

    def _with_settings(self, folder: Folder, path: Path, case: StoredCase, yaml: YamlFile | None) -> StoredCase:
        """Returns a stored or generated case with what its folder's settings and its own say."""
        settings = inherit(folder.settings, yaml, CaseFile) if yaml else folder.settings
        files = self._data_files(path.with_suffix(DATA_FOLDER))
        folder.full_feedback &= bool(settings.full_feedback)
        validators, checker_args = self.validators.for_input(settings, files), self._checker_args(path, settings)
        args = tuple(settings.args)
        solver = replace(case.solver, args=args) if isinstance(case.solver, ProgramTool) else case.solver
        return replace(case, checker_args=checker_args, validators=validators, files=files, args=args, solver=solver)

    def _data_files(self, folder: Path) -> Files:
        paths = list(self.tree.files_below(folder)) if folder.is_dir() else []
        if len(paths) > MAX_DATA_FILES:
            raise InputError(f"{folder} holds more than the limit of {MAX_DATA_FILES} files for one case")
        named = sorted((path.relative_to(folder).as_posix(), path.absolute()) for path in paths)
        return tuple((name, Blob.of(read_limited(path, MAX_CASE_BYTES), path)) for name, path in named)

    def _answer(self, path: Path | None) -> Blob:
        if path is None:
            return Blob.of(b"")
        # No final newline is added: with space_change_sensitive its absence is part of the answer.
        clean = unwrap(read_limited(path, MAX_CASE_BYTES))
        return Blob.of(clean.data, None if clean.changes else path.absolute())

    def _checker_args(self, path: Path, settings: GroupFile) -> tuple[str, ...]:
        try:
            args = (*self.metadata.file.validator_flags, *self.validators.output_args(settings))
            if not self.validators.output:
                with_flags(DEFAULT_COMPARISON, args)
                if not self.metadata.legacy:
                    _require_one_of_each_tolerance(args)
        except JudgeError as error:
            raise InputError(f"{path}: in this case's output validator arguments, {error}") from error
        return args


def inherit(inherited: GroupFile, yaml: YamlFile | None, shape: type[CaseFile] = GroupFile) -> GroupFile:
    """Returns the settings of a folder or a case: its own file's, over those that are handed down to it."""
    values = {key: getattr(inherited, key) for key in inherited.model_fields_set if key not in _NOT_INHERITED}
    if yaml:
        own = yaml.parse_leniently(shape)
        values |= {key: getattr(own, key) for key in own.model_fields_set}
    if draft := values.get("scoring"):
        values |= {"max_score": draft.score, "score_aggregation": draft.aggregation, "require_pass": draft.require_pass}
    return GroupFile.model_construct(**values)


def _require_one_of_each_tolerance(args: tuple[str, ...]) -> None:
    for kind in ("float_absolute_tolerance", "float_relative_tolerance"):
        if args.count(kind) + args.count("float_tolerance") > 1:
            raise JudgeError(f"a tolerance is given twice: {' '.join(args)}")
