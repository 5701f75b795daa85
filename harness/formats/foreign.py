"""Telling a zip, a Kattis package and a bare folder of cases apart."""

from dataclasses import replace
from pathlib import Path

from harness.errors import InputError
from harness.formats.archive import unpack
from harness.formats.kattis.data import DEFAULT_COMPARISON
from harness.formats.kattis.metadata import DOMJUDGE_INI
from harness.formats.kattis.package import load_package
from harness.formats.load import load_problem
from harness.formats.stored import equal_share_groups, read_stored_cases
from harness.formats.tree import Tree
from harness.formats.yaml_file import YamlFile
from harness.model.problem import Problem, Rules
from harness.running.facts import Limits

BARE_LIMITS = Limits(time_seconds=2, memory_mib=512)

_PACKAGE_FILES = ("problem.yaml", DOMJUDGE_INI)
_PACKAGE_PARTS = (
    *(".timelimit", "submissions", "statement", "problem_statement", "include", "graders"),
    *("input_validators", "input_format_validators", "output_validator", "output_validators"),
    *(f"data/{group}{name}.yaml" for group in ("", "secret/") for name in ("testdata", "test_group")),
)


def load_foreign(path: Path, yaml: YamlFile | None) -> Problem:
    if path.is_file() and path.suffix.lower() in (".zip", ".kpp"):
        return _load_zip(path)
    if not path.is_dir():
        raise InputError(f"{path} is not a problem: name a built-in one such as maze, a folder, a .zip or a .kpp")
    tree = Tree(path)
    if _is_package(tree):
        return load_package(tree, path.resolve().name, yaml)
    return _load_bare(path)


def _is_package(tree: Tree) -> bool:
    """A legacy package may leave out problem.yaml, since all its keys are optional."""
    return bool(tree.find(*_PACKAGE_FILES) or (tree.find("data") and tree.find(*_PACKAGE_PARTS)))


def _load_zip(path: Path) -> Problem:
    top = unpack(path)

    def as_named(text: str) -> str:
        return text.replace(str(top), str(path))

    try:
        problem = load_problem(str(_within_wrappers(top)))
    except InputError as error:
        raise InputError(as_named(str(error))) from error
    groups = tuple(
        replace(group, stored=tuple(replace(case, origin=as_named(case.origin)) for case in group.stored))
        for group in problem.groups
    )
    return replace(problem, groups=groups, warnings=tuple(map(as_named, problem.warnings)))


def _within_wrappers(folder: Path) -> Path:
    tree = Tree(folder)
    if _is_package(tree):
        return folder
    inner = [path for path in tree.entries(folder) if path.is_dir() or path.suffix.lower() == ".in"]
    return _within_wrappers(inner[0]) if len(inner) == 1 and inner[0].is_dir() and not inner[0].is_symlink() else folder


def _load_bare(folder: Path) -> Problem:
    tree = Tree(folder)
    for inner in tree.entries(folder):
        if inner.is_dir() and _is_package(Tree(inner)):
            raise InputError(f"{folder} is not itself a problem, but {inner} is: name one problem's own folder")
    cases = read_stored_cases(folder, free_spacing=False, root=folder)
    if not cases:
        raise InputError(f"{folder} is not a problem: it has no problem.yaml, and no NAME.in with NAME.ans or NAME.out")
    for case in cases:
        if case.answer is None:
            raise InputError(f"{case.origin} has no .ans or .out beside it")
    if manifest := tree.find("manifest.json"):
        tree.warn(
            manifest, "not used; for its problem's points and limits, give this folder to that problem as --cases"
        )
    name = folder.resolve().name
    rules = Rules(name, BARE_LIMITS, comparison=DEFAULT_COMPARISON)
    return Problem(name, name, rules, equal_share_groups(cases), warnings=tuple(tree.warnings))
