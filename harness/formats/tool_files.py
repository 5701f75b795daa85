"""Which of a problem's Python files a function tool needs, found by reading its imports. Nothing is run."""

import ast
import os
import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

from harness.errors import InputError
from harness.programs.program import Files
from harness.support.blob import Blob

MAX_TOOL_FILES = 500

_LOADERS = {"import_module", "__import__", "run_module", "run_path", "spec_from_file_location", "exec", "find_spec"}
_LISTERS = {"iter_modules", "walk_packages", "glob", "rglob", "listdir", "iterdir", "scandir"}
_PATH_LIKE = re.compile(r"[\w./-]{1,200}")


@dataclass(frozen=True, slots=True)
class References:
    """What one Python file says that may lead to another."""

    modules: tuple[str, ...] = ()
    """Imported names. Relative ones start with dots, and some are not modules: `from a import b` gives `a.b`."""
    words: frozenset[str] = frozenset()
    """Its string literals that could be a path or a module's name."""
    prefixes: tuple[str, ...] = ()
    """The fixed starts of the names that it computes and imports, such as `shapes.` in f"shapes.{kind}"."""
    computes_names: bool = False
    lists_folders: bool = False
    extends_path: bool = False


@lru_cache(maxsize=MAX_TOOL_FILES)
def references(source: bytes) -> References:
    """A file that does not parse refers to nothing. Its error is reported when the tool is called."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return References()
    modules, prefixes, words, names, computes_names = [], [], set(), set(), False
    for node in nodes:
        match node:
            case ast.Import(names=aliases):
                modules += [alias.name for alias in aliases]
            case ast.ImportFrom(module=module, names=aliases, level=level):
                modules += ["." * level + ".".join(filter(None, (module, alias.name))) for alias in aliases]
            case ast.Constant(value=str(word)) if _PATH_LIKE.fullmatch(word):
                words.add(word)
            case ast.Attribute(value=ast.Name(id="sys"), attr="path"):
                names.add("sys.path")
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                names.add(name)
                match [*node.args, *(keyword.value for keyword in node.keywords)] if name in _LOADERS else []:
                    case [ast.Constant(value=str(module))]:
                        modules.append(module)
                    case [first, *_]:
                        computes_names = True
                        prefixes += _fixed_start(first)
            case ast.Assign(targets=[ast.Name(id="__all__")], value=ast.List(elts=items) | ast.Tuple(elts=items)):
                modules += [f".{item.value!s}" for item in items if isinstance(item, ast.Constant)]
    extends_path = bool(names & {"sys.path", "addsitedir"}) or "sys.path" in modules
    return References(
        tuple(modules), frozenset(words), tuple(prefixes), computes_names, bool(names & _LISTERS), extends_path
    )


def _fixed_start(node: ast.expr) -> list[str]:
    match node:
        case ast.JoinedStr(values=[start, *_]) | ast.BinOp(left=start) | ast.Call(func=ast.Attribute(value=start)):
            if isinstance(start, ast.Constant) and isinstance(start.value, str):
                return _PATH_LIKE.findall(re.split("[%{]", start.value)[0])[:1]
            return _fixed_start(start)
    return []


class ToolFiles:
    """Collects the files of one tool: those named for it, and all that they import, however indirectly.

    Where a file computes the name that it imports, every module that its strings or `settings` could name is taken.
    Paths are relative to the problem's folder, and `read` refuses any that leads out of it.
    """

    def __init__(self, folder: Path, read: Callable[[Path], Blob], settings: Iterable[str]) -> None:
        self._folder, self._read = folder, read
        self._setting_words = {word for word in settings if _PATH_LIKE.fullmatch(word)}
        self._taken: dict[PurePosixPath, Blob] = {}
        self._roots = {PurePosixPath()}
        self._sought: set[tuple[PurePosixPath, str]] = set()

    def of(self, module: str, named: Iterable[Path]) -> Files:
        # The same import path as tool_driver.py sets up.
        self._roots.add(PurePosixPath(*module.split(".")[:-1]))
        self._import(module, PurePosixPath())
        for file in named:
            self._take(PurePosixPath(os.path.relpath(file, self._folder)))
        # A new root or a new word can give an import that was read earlier its meaning, so repeat until nothing is new.
        size = None
        while size != (size := (len(self._taken), len(self._roots))):
            found = {path: references(blob.read()) for path, blob in self._taken.items() if path.suffix == ".py"}
            words = self._setting_words.union(*(each.words for each in found.values()))
            for path, each in found.items():
                self._follow(path.parent, each, words)
        files = {str(path): blob for path, blob in self._taken.items()}
        # Without an __init__.py, a folder would lose to the installed package of the same name.
        for package in {name.partition("/")[0] for name in files} & {"reference", "generators", "cases"}:
            files.setdefault(f"{package}/__init__.py", Blob.of(b""))
        return tuple(sorted(files.items()))

    def _follow(self, here: PurePosixPath, found: References, all_words: set[str]) -> None:
        for module in found.modules:
            self._import(module, here)
        if found.extends_path:
            self._roots |= {here, *here.parents, *self._named(found.words, here, os.path.isdir)}
        if found.computes_names:
            self._import_computed(here, found, all_words)
        scripts = [word for word in (all_words if found.computes_names else found.words) if word.endswith(".py")]
        folders = self._named(found.words, here, os.path.isdir) if scripts else set()
        for path in self._named(scripts, here, os.path.isfile, folders):
            self._take(path)

    def _import_computed(self, here: PurePosixPath, found: References, words: set[str]) -> None:
        folders = ({here} | self._named(found.words, here, os.path.isdir)) - {PurePosixPath()}
        for word in words:
            for root in self._roots | folders:
                self._import_from(root, word.strip("."))
        for prefix in found.prefixes:
            *package, start = re.split("[./]", prefix.lstrip("."))
            for root in {here} if prefix.startswith(".") else self._roots:
                if start or root.joinpath(*package) != PurePosixPath():
                    self._import_from(root, ".".join(package))
                    self._take_modules(root.joinpath(*package), start)
        for folder in folders if found.lists_folders else ():
            self._take_modules(folder, "")

    def _import(self, module: str, here: PurePosixPath) -> None:
        name = module.lstrip(".")
        level = len(module) - len(name)
        for root in [here, *here.parents][level - 1 : level] if level else self._roots:
            self._import_from(root, name)

    def _import_from(self, root: PurePosixPath, module: str) -> None:
        """Takes the module, and the __init__.py of each package on the way to it."""
        if (root, module) in self._sought:  # Every file names the same few, on every pass.
            return
        self._sought.add((root, module))
        paths = [root / "__init__.py"] if root.name else []
        for part in filter(None, re.split("[./]", module)):
            paths += [root / f"{part}.py", root / part / "__init__.py"]
            root /= part
        for path in paths:
            if os.path.isfile(self._folder / path):  # noqa: PTH113  Path.is_file raises for too long a name.
                self._take(path)

    def _named(
        self,
        words: Iterable[str],
        here: PurePosixPath,
        test: Callable[[Path], bool],
        more: Iterable[PurePosixPath] = (),
    ) -> set[PurePosixPath]:
        """Returns the paths within the problem that the words name, starting from any folder that code may use."""
        starts = {here, *here.parents, *self._roots, *more}
        paths = {PurePosixPath(os.path.normpath(start / word.lstrip("/"))) for start in starts for word in words}
        return {path for path in paths if ".." not in path.parts and test(self._folder / path)}

    def _take_modules(self, folder: PurePosixPath, start: str) -> None:
        """Takes the modules and packages in a folder whose names begin with `start`."""
        for pattern in (f"{start}*.py", f"{start}*/__init__.py"):
            for path in (self._folder / folder).glob(pattern):
                if path.is_file() and not path.name.startswith("."):
                    self._take(PurePosixPath(path.relative_to(self._folder)))

    def _take(self, path: PurePosixPath) -> None:
        if path not in self._taken:
            if len(self._taken) == MAX_TOOL_FILES:
                raise InputError(f"a tool of {self._folder} imports more than the limit of {MAX_TOOL_FILES} files")
            self._taken[path] = self._read(self._folder / path)
