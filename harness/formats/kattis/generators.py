"""BAPCtools' generators.yaml: the cases that it lists and data/ lacks, named and seeded as by `bt generate`."""

import hashlib
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from yaml import MappingNode, Node, ScalarNode, SequenceNode
from yaml.constructor import SafeConstructor

from harness.errors import InputError
from harness.formats.kattis.programs import (
    Unsupported,
    assemble,
    most_portable,
    program_paths,
    read_files,
    read_includes,
    read_program,
)
from harness.formats.stored import MAX_CASE_BYTES, MAX_DEPTH, MAX_FILES, read_case_file
from harness.formats.tree import Tree
from harness.formats.yaml_file import MAX_BYTES, YamlFile, parse_yaml
from harness.judging.calling import ProgramTool
from harness.model.includes import with_includes
from harness.model.problem import UNMADE, GeneratorCommand, StoredCase
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.files import read_limited
from harness.support.text import as_bytes, count_of, did_you_mean, excerpt, unwrap

PATH = "generators/generators.yaml"
MAX_COUNT = 100
MAX_RETRIES = 1000

_JUDGED = ("sample", "secret")
_SETTINGS_KEYS = ("test_group.yaml", "testdata.yaml")
# `input` and `type` are those of old versions.
_CASE_KEYS = (
    *("generate", "input", "copy", "count", "match", "in", "ans", "out", "yaml", "interaction", "hint", "desc"),
    *("in.statement", "ans.statement", "in.download", "ans.download"),
)
_SHARED_KEYS = ("solution", "random_salt", "retries", "visualizer", "type")
_FOLDER_KEYS = ("data", "include", "generators", "version", "parallel", "gitignore_generated", *_SETTINGS_KEYS)
_SEED = re.compile(r"\{seed(?::[0-9]+)?\}")
_NAME = re.compile(r"\w[\w.-]{0,200}")
_GENERATE_FLAG = "--generate"
_STEM = "testcase"
"""What `{name}` stands for."""

Keys = dict[str, Node]


class _Missing(InputError):
    """A file that a case is made from, and that the package no longer has."""


@dataclass
class Listed:
    """What generators.yaml adds to one folder under data/."""

    settings: YamlFile | None = None
    folders: dict[str, "Listed"] = field(default_factory=dict)
    cases: dict[str, tuple[StoredCase, YamlFile | None]] = field(default_factory=dict)
    """By name, each with its own settings."""

    def below(self, name: str) -> "Listed":
        """Returns what it adds to a folder such as secret/small."""
        listed = self
        for part in PurePosixPath(name).parts:
            listed = listed.folders.get(part) or Listed()
        return listed


def read_listed(tree: Tree, needs_answers: bool) -> Listed:
    """Returns what generators.yaml adds to data/. Where its cases are stored, that is only missing settings."""
    path = tree.find(PATH)
    if path is None:
        return Listed()
    stored = {top: _stored_cases(tree, top, needs_answers) for top in _JUDGED}
    warnings: list[str] = []
    try:
        file = parse_yaml(path, read_limited(path, MAX_BYTES), warnings.append)
        listing = _Listing(file)
    except InputError as error:
        if not stored["secret"]:
            raise
        tree.warn(path, f"not used, so only the stored cases are judged{str(error).removeprefix(str(path))}")
        return Listed()
    listed, maker = Listed(), _Maker(tree, file, needs_answers)
    lost: list[str] = []
    for top in _JUDGED:
        rules = {name: rule for name, rule in listing.cases.items() if name.parts[0] == top and rule.has_input}
        # Old versions of BAPCtools numbered the same cases otherwise.
        if _unnumbered(rules) <= _unnumbered(stored[top]):
            continue
        for name, rule in rules.items():
            if name in stored[top]:
                continue
            try:
                case = maker.case(name, rule)
            except _Missing as missing:
                if not stored["secret"]:
                    raise
                lost.append(f"{name}{str(missing).removeprefix(str(path))}")
            else:
                _folder_at(listed, name.parent).cases[name.name] = case
        if unlisted := sorted(stored[top] - rules.keys()):
            tree.warn(
                path, f"does not list {count_of(len(unlisted), 'stored case')}, first {unlisted[0]}; all are judged"
            )
    if lost:
        tree.warn(path, f"{count_of(len(lost), 'case')} left out, as no tool could make them, first {lost[0]}")
    if makes_cases := bool(listed.folders):
        tree.warnings += [each.replace(str(path), PATH, 1) for each in warnings]
    for name, node in listing.settings.items():
        has_own = tree.find(*(f"data/{name / file_name}" for file_name in _SETTINGS_KEYS))
        if makes_cases or (tree.find(f"data/{name}") and not has_own):
            _folder_at(listed, name).settings = maker.settings(node)
    return listed


def _stored_cases(tree: Tree, top: str, needs_answers: bool) -> set[PurePosixPath]:
    folder = tree.find(f"data/{top}")
    paths = {
        PurePosixPath(path.relative_to(tree.root / "data")) for path in (tree.files_below(folder) if folder else ())
    }
    return {
        path.with_suffix("")
        for path in paths
        if path.suffix == ".in" and (not needs_answers or {path.with_suffix(".ans"), path.with_suffix(".out")} & paths)
    }


def _unnumbered(names: Iterable[PurePosixPath]) -> Counter[str]:
    return Counter(re.sub(r"/\d+(-|$|(?=/))", "/", str(name)) for name in names)


def _folder_at(listed: Listed, name: PurePosixPath) -> Listed:
    for part in name.parts:
        listed = listed.folders.setdefault(part, Listed())
    return listed


# Values are read from YAML's nodes, as the text that was typed: the salts 1.0 and 1.00 give different seeds.
def _error(file: YamlFile, node: Node, message: str) -> InputError:
    return InputError(f"{file.path}, line {node.start_mark.line + 1}: {message}")


def _is_null(node: Node | None) -> bool:
    return node is None or node.tag.endswith(":null")


def _text(file: YamlFile, node: Node | None) -> str:
    if node is None or _is_null(node):
        return ""
    if not isinstance(node, ScalarNode):
        raise _error(file, node, "a text is expected here, not a list or a mapping")
    return str(node.value)


def _keys(file: YamlFile, node: Node | None) -> Keys:
    if node is None or _is_null(node):
        return {}
    if not isinstance(node, MappingNode):
        raise _error(file, node, "a mapping of keys to values is expected here")
    return {_text(file, key): value for key, value in node.value}


def _items(node: Node | None) -> list[Node]:
    """Returns a list's items. A single value is a list of one."""
    if node is None or _is_null(node):
        return []
    return list(node.value) if isinstance(node, SequenceNode) else [node]


@dataclass(frozen=True, slots=True)
class _Rule:
    """How one case is made."""

    node: Node
    keys: Keys
    """Its own, and those that it inherits."""
    count: int | None

    @property
    def has_input(self) -> bool:
        """False for a sample that is only shown. An entry with no keys of its own names a stored case."""
        return _is_null(self.node) or bool(self.keys.keys() & {"generate", "input", "copy", "in"})


class _Listing:
    """The cases and group settings in generators.yaml, by their paths below data/."""

    def __init__(self, file: YamlFile) -> None:
        self.cases: dict[PurePosixPath, _Rule] = {}
        self.settings: dict[PurePosixPath, Node] = {}
        self._file = file
        self._paths_of_key: dict[str, list[PurePosixPath]] = {}
        root = _keys(file, file.root)
        self._numbered = 0
        self._width = len(str(self._count_numbered(root)))
        self._add_folder(PurePosixPath(), root, {})

    def _is_case(self, node: Node) -> bool:
        return not isinstance(node, MappingNode) or any(key in _CASE_KEYS for key in _keys(self._file, node))

    def _entries(self, folder: Keys) -> list[tuple[str, Node]]:
        mappings = (_keys(self._file, item) for item in _items(folder.get("data")))
        return [(key, keys[key]) for keys in mappings for key in sorted(keys)]

    def _count_numbered(self, folder: Keys) -> int:
        """Cases in lists are numbered through the whole file, all with the same number of digits."""
        numbered = isinstance(folder.get("data"), SequenceNode)
        return sum(
            numbered * len(self._counts(node)) if self._is_case(node) else self._count_numbered(_keys(self._file, node))
            for _, node in self._entries(folder)
        )

    def _counts(self, case: Node) -> list[int | None]:
        """Returns the values of `{count}`: 1 to N, those of a list, or those of A..=B."""
        node = _keys(self._file, case).get("count") if isinstance(case, MappingNode) else None
        if node is None:
            return [None]
        words, values = [_text(self._file, item) for item in _items(node)], range(0)
        if isinstance(node, SequenceNode):
            if 0 < len(set(words)) == len(words) <= MAX_COUNT and all(re.fullmatch(r"-?\d{1,30}", w) for w in words):
                return list(map(int, words))
        elif found := re.fullmatch(r"(?:(-?\d{1,18})\.\.=)?(-?\d{1,18})", "".join(words)):
            values = range(int(found[1] or 1), int(found[2]) + 1)
        if not 0 < len(values) <= MAX_COUNT:
            raise _error(self._file, node, f"`count` must give 1 to {MAX_COUNT} values, as 5, [2, 7] or 3..=9 does")
        return list(values)

    def _add_folder(self, path: PurePosixPath, folder: Keys, inherited: Keys) -> None:
        inherited = inherited | {key: folder[key] for key in _SHARED_KEYS if key in folder}
        self._remark_on_unknown(folder, _FOLDER_KEYS)
        for key in _SETTINGS_KEYS:
            if not _is_null(folder.get(key)):
                self.settings[path] = folder[key]
        included = [each for node in _items(folder.get("include")) for each in self._included(node)]
        entries, numbered = self._entries(folder), isinstance(folder.get("data"), SequenceNode)
        if not path.parts:
            entries = [(key, node) for key, node in entries if key in _JUDGED]
        folders, width = 0, len(str(sum(not self._is_case(node) for _, node in entries)))
        for key, node in entries:
            if self._is_case(node):
                if not path.parts and not _is_null(node):
                    raise _error(self._file, node, f"{key} must be a folder, with its cases under `data`")
                if path.parts:
                    self._add_cases(path, key, node, numbered, inherited)
                continue
            folders += 1
            child = self._child(path, _numbered_name(folders, width, key) if numbered else key, key, node)
            self._add_folder(child, _keys(self._file, node), inherited)
        for name, rule in included:
            if self.cases.setdefault(path / name, rule) is not rule:
                raise _error(self._file, folder["include"], f"{path} would have two different cases called {name}")
        if len(self.cases) > MAX_FILES:
            raise InputError(f"{self._file.path} lists more than the limit of {MAX_FILES:,} cases")

    def _add_cases(self, folder: PurePosixPath, key: str, node: Node, numbered: bool, inherited: Keys) -> None:
        if isinstance(node, MappingNode):
            keys = _keys(self._file, node)
            self._remark_on_unknown(keys, _CASE_KEYS)
        else:
            text = _text(self._file, node)
            keys = {"copy" if text.endswith(".in") else "generate": node} if text else {}
        counts = self._counts(node)
        values = [count for count in counts if count is not None]
        is_run = values and max(values) - min(values) == len(values) - 1
        padding = max(len(str(value)) for value in values) if is_run else 0
        for count in counts:
            self._numbered += numbered
            name = _numbered_name(self._numbered, self._width, key) if numbered else key
            name = name.removesuffix(".in") + ("" if count is None else f"-{count:0{padding}}")
            self.cases[self._child(folder, name, key, node)] = _Rule(node, inherited | keys, count)

    def _child(self, folder: PurePosixPath, name: str, key: str, node: Node) -> PurePosixPath:
        if not _NAME.fullmatch(name):
            raise _error(self._file, node, f"{excerpt(name, 60)!r} cannot be the name of a case or a folder")
        if len(folder.parts) > MAX_DEPTH or len(self.cases) > MAX_FILES:
            raise _error(self._file, node, f"past the limit of {MAX_DEPTH} nested folders or {MAX_FILES:,} cases")
        self._paths_of_key.setdefault(key, []).append(folder / name)
        return folder / name

    def _included(self, node: Node) -> Iterator[tuple[str, _Rule]]:
        key = _text(self._file, node)
        paths = self._paths_of_key.get(key, [])
        if len(paths) != 1:
            fault = "several cases or folders" if paths else "no earlier case or folder"
            raise _error(self._file, node, f"`include` names {excerpt(key, 60)}, which is the key of {fault}")
        return ((name.name, rule) for name, rule in self.cases.items() if name.is_relative_to(paths[0]))

    def _remark_on_unknown(self, keys: Keys, own: tuple[str, ...]) -> None:
        known = (*own, *_SHARED_KEYS)
        for key in keys:
            if key not in known and self._file.warn:
                self._file.warn(str(_error(self._file, keys[key], f"{key}: ignored: {did_you_mean(key, known)}")))


def _numbered_name(number: int, width: int, key: str) -> str:
    return f"{number:0{width}}" + (f"-{key}" if key else "")


def _is_validator(program: Program) -> bool:
    """Whether a generator is an input validator on BAPCtools' validation.h, linked into generators/.

    That library generates if it finds the folder's name in its own path, which a build here lacks. A flag does too.
    """
    headers = (blob.text() for name, blob in program.files if name == "validation.h")
    return any("generate_binary_substring" in text for text in headers) and "InputValidator" in program.source


class _Maker:
    """Turns rules into cases. It reads only the programs that the missing cases need."""

    def __init__(self, tree: Tree, file: YamlFile, needs_answers: bool) -> None:
        self._tree, self._file, self._needs_answers = tree, file, needs_answers
        self._dependencies = _keys(file, _keys(file, file.root).get("generators"))
        self._generators: dict[str, Program] = {}
        self._solvers: dict[str, ProgramTool] = {}

    def case(self, name: PurePosixPath, rule: _Rule) -> tuple[StoredCase, YamlFile | None]:
        """Returns a case with its settings. Texts in the rule replace copied files, which replace generated ones."""
        keys, stem = rule.keys, f"data/{name}"
        if "copy" in keys:
            stem = "generators/" + _text(self._file, keys["copy"]).removesuffix(".in")
        copied = {end: self._find(rule.node, f"{stem}.{end}") for end in ("in", "ans", "yaml")}
        if "copy" not in keys and not copied["in"]:
            copied["ans"] = None  # It may belong to another input.
        input = self._literal(keys.get("in")) or (copied["in"] and read_case_file(copied["in"], free_spacing=False))
        answer = self._literal(keys.get("ans"))
        if copied["ans"] and not answer:
            answer = Blob.of(unwrap(read_limited(copied["ans"], MAX_CASE_BYTES)).data)
        line = keys.get("generate") or keys.get("input")
        command = self._command(line, rule) if line and not (input and answer) else None
        if not input and not command:
            raise _Missing(str(_error(self._file, rule.node, f"{name} has no input: {stem}.in is missing")))
        solver = self._solver(rule) if self._needs_answers and not answer else None
        if self._needs_answers and not (answer or solver or command):
            raise _error(self._file, rule.node, f"{name} has no `ans`, and no `solution` to make one")
        case = StoredCase(str(name), input or UNMADE, answer, command=command, solver=solver)
        if not _is_null(keys.get("yaml")):
            return case, self.settings(keys["yaml"])
        return case, self._tree.yaml(copied["yaml"]) if copied["yaml"] else None

    def settings(self, node: Node) -> YamlFile:
        """Returns the settings of a group or a case, given as a mapping or as the text of their file."""
        if isinstance(node, ScalarNode):
            return parse_yaml(self._file.path, as_bytes(self._filled(node.value)), self._file.warn)
        nodes = [node]
        for each in nodes:
            if isinstance(each, ScalarNode):
                each.value = self._filled(each.value)
            else:
                nodes += each.value if isinstance(each, SequenceNode) else [value for _, value in each.value]

        def warn(message: str) -> None:
            self._tree.warnings.append(message.replace(str(self._file.path), PATH, 1))

        return replace(self._file, data=SafeConstructor().construct_document(node), root=node, warn=warn)

    def _filled(self, text: str) -> str:
        return re.sub(r"\{\{([\w.]+)\}\}", lambda found: self._tree.constants.get(found[1], found[0]), text)

    def _literal(self, node: Node | None) -> Blob | None:
        if _is_null(node):
            return None
        text = _text(self._file, node)
        return Blob.of(as_bytes(text if text.endswith("\n") or not text else text + "\n"))

    def _find(self, node: Node, name: str) -> Path | None:
        parts: list[str] = []
        for part in PurePosixPath(name.lstrip("/")).parts:
            if (part == ".." and not parts) or "\0" in part:
                raise _error(self._file, node, f"{excerpt(name, 200)} is outside the package")
            parts = parts[:-1] if part == ".." else [*parts, part]
        return self._tree.find("/".join(parts))

    def _existing(self, node: Node, name: str) -> Path:
        if (path := self._find(node, name)) is None:
            raise _Missing(str(_error(self._file, node, f"there is no {excerpt(name, 200)}")))
        return path

    def _command(self, node: Node, rule: _Rule) -> GeneratorCommand:
        line = self._filled(_text(self._file, node))
        if rule.count is not None:
            line = line.replace("{count}", str(rule.count))
        try:
            name, *args = shlex.split(line)
        except ValueError as error:
            raise _error(self._file, node, f"{excerpt(line, 60)!r} is not a command line") from error
        program = self._generator(node, name)
        if args and _GENERATE_FLAG not in args and _is_validator(program):
            args.insert(0, _GENERATE_FLAG)
        salt = _text(self._file, rule.keys.get("random_salt"))
        if rule.count not in (None, 1):
            salt += f":{(rule.count or 0) - 1}"
        seed = int(hashlib.sha512(as_bytes(salt + line.strip())).hexdigest(), 16)
        tries = _text(self._file, rule.keys.get("retries")) or "1"
        if not re.fullmatch(r"0*[1-9][0-9]{0,8}", tries):
            raise _error(self._file, rule.keys["retries"], "`retries` must be a whole number above 0")
        first, *retries = (
            tuple(_SEED.sub(str((seed + retry) % 2**31), arg.replace("{name}", _STEM)) for arg in args)
            for retry in range(min(int(tries), MAX_RETRIES) if _SEED.search(line) else 1)
        )
        return GeneratorCommand(
            program, first, (f"{_STEM}.in",), answer_files=(f"{_STEM}.ans",), retries=tuple(retries)
        )

    def _generator(self, node: Node, name: str) -> Program:
        if name not in self._generators:
            try:
                if parts := _items(self._dependencies.get(name)):
                    paths = [self._existing(part, f"generators/{_text(self._file, part)}") for part in parts]
                    files = dict(file for path in paths for file in read_files(self._tree, path))
                    program = assemble(tuple(sorted(files.items())), entry=paths[0].name)
                else:
                    program = read_program(self._tree, self._existing(node, f"generators/{name}"))
            except Unsupported as reason:
                raise self._unusable(node, f"the generator {name}", reason) from reason
            # Generators are written for the setter's own Python, where numpy is as a rule installed.
            uses_numpy = program.language == "python" and any("numpy" in blob.text() for _, blob in program.files)
            self._generators[name] = replace(program, packages=uses_numpy)
        return self._generators[name]

    def _solver(self, rule: _Rule) -> ProgramTool | None:
        """Returns the rule's `solution`, or an accepted one if it names none. `solution: null` asks for none."""
        node = rule.keys.get("solution")
        if node is not None and _is_null(node):
            return None
        name = _text(self._file, node)
        if name not in self._solvers:
            try:
                program = read_program(self._tree, self._existing(node, name)) if node else self._accepted()
            except Unsupported as reason:
                raise self._unusable(node or rule.node, f"the solution {name}", reason) from reason
            if program is None:
                return None
            self._solvers[name] = ProgramTool(with_includes(program, read_includes(self._tree)))
        return self._solvers[name]

    def _accepted(self) -> Program | None:
        programs = []
        for path in program_paths(self._tree, self._tree.find("submissions/accepted")):
            try:
                programs.append(assemble(read_files(self._tree, path)))
            except Unsupported:
                continue
        return most_portable(programs)

    def _unusable(self, node: Node, what: str, reason: Unsupported) -> InputError:
        return _error(self._file, node, f"{what} cannot be used: {reason}; run `bt generate` in the package first")
