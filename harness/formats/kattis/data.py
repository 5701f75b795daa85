"""The folders under data/: their cases, and the settings that each one inherits."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.errors import InputError, JudgeError
from harness.formats.kattis.metadata import Metadata
from harness.formats.kattis.programs import Validators
from harness.formats.kattis.schema import CaseFile, GroupFile
from harness.formats.stored import MAX_CASE_BYTES, read_case_file
from harness.formats.tree import Tree
from harness.formats.yaml_file import YamlFile
from harness.judging.compare import with_flags
from harness.model.problem import Comparison, StoredCase
from harness.support.blob import Blob
from harness.support.files import read_limited
from harness.support.text import count_of, unwrap

DEFAULT_COMPARISON = Comparison(case_sensitive=False)

_SETTINGS = ("test_group.yaml", "testdata.yaml")
_NOT_INHERITED = ("max_score", "score_aggregation", "require_pass", "scoring")
_NOT_JUDGED = ("invalid_input", "invalid_inputs", "invalid_output", "invalid_answer", "valid_output", "bad")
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
    path = tree.find("data")
    root = _Reader(tree, metadata, validators).folder(path, GroupFile()) if path else None
    if not root or not root.items:
        raise InputError(f"{tree.root} has no test case: a package keeps NAME.in and NAME.ans in data/secret/")
    return root


@dataclass
class _Reader:
    """Reads the folders under data/, handing settings down."""

    tree: Tree
    metadata: Metadata
    validators: Validators

    def folder(self, path: Path, inherited: GroupFile) -> Folder:
        entries = {entry.name: entry for entry in self.tree.entries(path)}
        name = "/".join(path.relative_to(self.tree.root).parts[1:])
        yaml = self._settings_file(entries)
        folder = Folder(path, name, _inherit(inherited, yaml), yaml)
        self._refuse_unsupported(folder)
        for entry in sorted(entries.values(), key=lambda entry: entry.name if entry.is_dir() else entry.stem):
            if not name:
                self._add_top_level(folder, entry)
            elif entry.is_dir():
                if self.metadata.legacy or f"{name}/{entry.name}" not in _ONLY_SHOWN:
                    self._add_folder(folder, entry)
            elif entry.suffix == ".in":
                self._add_case(folder, entry, entries)
        lone = [entry for entry in entries.values() if entry.suffix == ".ans" and f"{entry.stem}.in" not in entries]
        if lone and name:
            raise InputError(f"{lone[0]} has no input: {lone[0].stem}.in is missing")
        for entry in entries.values():
            if name and entry.suffix == ".out" and not any(f"{entry.stem}{end}" in entries for end in _INPUT_ENDINGS):
                self.tree.warn(entry, f"left out, since {entry.stem}.in is missing")
        return folder

    def _settings_file(self, entries: dict[str, Path]) -> YamlFile | None:
        present = [entries[name] for name in _SETTINGS if name in entries]
        if len(present) > 1:
            raise InputError(f"{present[0].parent} holds both {' and '.join(_SETTINGS)}; keep one")
        return self.tree.yaml(present[0]) if present else None

    def _refuse_unsupported(self, folder: Folder) -> None:
        if folder.settings.grading == "custom":
            raise folder.error("grading", "custom graders are not supported")
        if folder.settings.args:
            raise folder.error("args", "command-line arguments for submissions are not supported")
        if folder.settings.static_validation_score is not None:
            raise folder.error("static_validation_score", "static validators are not supported")

    def _add_top_level(self, root: Folder, entry: Path) -> None:
        if entry.name in ("sample", "secret"):
            self._add_folder(root, entry)
        elif entry.suffix == ".in":
            raise InputError(f"{entry} is in no group: cases belong in data/sample/ or data/secret/")
        elif entry.is_dir() and entry.name not in _NOT_JUDGED:
            count = sum(path.suffix == ".in" for path in self.tree.files_below(entry))
            if count:
                self.tree.warn(entry, f"{count_of(count, 'case')} left out: only sample and secret are judged")

    def _add_folder(self, parent: Folder, path: Path) -> None:
        if path.suffix == ".files":
            raise InputError(f"{path}: cases that give files to the submission are not supported")
        child = self.folder(path, parent.settings)
        if child.items:
            parent.items.append(child)
            parent.full_feedback &= child.full_feedback

    def _add_case(self, folder: Folder, path: Path, entries: dict[str, Path]) -> None:
        own = entries.get(f"{path.stem}.yaml")
        yaml = self.tree.yaml(own) if own and own.name not in _SETTINGS else None
        settings = _inherit(folder.settings, yaml, CaseFile) if yaml else folder.settings
        if yaml and settings.args:
            raise yaml.error(("args",), "command-line arguments for submissions are not supported")
        folder.full_feedback &= bool(settings.full_feedback)
        folder.items.append(
            StoredCase(
                f"{folder.name}/{path.stem}",
                read_case_file(path, free_spacing=False),
                self._answer(path, entries.get(f"{path.stem}.ans")),
                self._checker_args(path, settings),
                origin=str(path),
                validators=self.validators.for_input(settings),
            )
        )

    def _answer(self, input: Path, path: Path | None) -> Blob:
        if path is None:
            if "interactive" in self.metadata.kinds:
                return Blob.of(b"")
            raise InputError(f"{input} has no answer: {input.stem}.ans is missing")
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


def _inherit(inherited: GroupFile, yaml: YamlFile | None, shape: type[CaseFile] = GroupFile) -> GroupFile:
    values = {key: getattr(inherited, key) for key in inherited.model_fields_set if key not in _NOT_INHERITED}
    if yaml:
        own = yaml.parse(shape)
        values |= {key: getattr(own, key) for key in own.model_fields_set}
    if draft := values.get("scoring"):
        values |= {"max_score": draft.score, "score_aggregation": draft.aggregation, "require_pass": draft.require_pass}
    return GroupFile.model_construct(**values)


def _require_one_of_each_tolerance(args: tuple[str, ...]) -> None:
    for kind in ("float_absolute_tolerance", "float_relative_tolerance"):
        if args.count(kind) + args.count("float_tolerance") > 1:
            raise JudgeError(f"a tolerance is given twice: {' '.join(args)}")
