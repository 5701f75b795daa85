"""Starting a problem from the template."""

import shutil
from pathlib import Path

from harness.errors import InputError
from harness.support.files import require_writable

_TEMPLATE = Path(__file__).with_name("template")


def write_template(folder: Path) -> list[str]:
    """The paths written, relative to the folder. On a failure, none is left."""
    require_writable(folder, folder=True)
    if folder.exists() and (entry := next(folder.iterdir(), None)):
        raise InputError(f"{folder} is not empty (it holds {entry.name}); name a new or empty folder")
    paths = [path for path in sorted(_TEMPLATE.rglob("*")) if path.is_file() and "__pycache__" not in path.parts]
    names = [path.relative_to(_TEMPLATE) for path in paths]
    try:
        for path, name in zip(paths, names, strict=True):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            # Not a copy with its mode: an installed file may be read-only.
            (folder / name).write_bytes(path.read_bytes())
    except OSError as error:
        _remove(folder, {name.parts[0] for name in names})
        raise InputError(f"cannot write {folder}: {error.strerror}") from error
    return [name.as_posix() for name in names]


def _remove(folder: Path, names: set[str]) -> None:
    for path in (folder / name for name in names):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
