"""Starting a problem from the template."""

from pathlib import Path

from harness.errors import InputError
from harness.support.folders import files_below
from harness.support.output_folder import contents, replacing

_TEMPLATE = Path(__file__).with_name("template")


def write_template(folder: Path) -> list[str]:
    """Writes the template into a new or empty folder, whole or not at all, and returns the files' names."""
    paths = files_below(_TEMPLATE)
    names = [path.relative_to(_TEMPLATE) for path in paths]
    try:
        with replacing(folder) as staged:
            if present := contents(folder):
                raise InputError(f"{folder} is not empty (it holds {present[0].name}); name a new or empty folder")
            for path, name in zip(paths, names, strict=True):
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
                # Not a copy with its mode: an installed file may be read-only.
                (staged / name).write_bytes(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from error
    return [name.as_posix() for name in names]
