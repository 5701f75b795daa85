"""Reading with a size limit, writing without half-written files, and the cache's place."""

import errno
import os
import secrets
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from harness.errors import InputError

MIB = 1 << 20


def cache_root() -> Path:
    """The cache's folder, which may not exist yet."""
    if chosen := os.environ.get("HARNESS_CACHE"):
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (Path's raises for an unknown user.)
    import platformdirs

    return platformdirs.user_cache_path("judge-harness")


def cache_folder(*parts: str) -> Path:
    """A folder of the cache, made if need be. Private, because it holds answers and students' builds."""
    root = cache_root()
    folder = root.joinpath(*parts)
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cache_error(folder, "it is not a folder" if error.errno == errno.EEXIST else error.strerror) from error
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        raise cache_error(folder, "it is read-only, or another user's")
    return folder


def cache_error(path: Path, cause: str | None) -> InputError:
    return InputError(f"cannot use the cache {path}: {cause}; make it writable, or set HARNESS_CACHE elsewhere")


def read_limited(path: Path | None, limit: int) -> bytes:
    """Returns the content of a file, or of stdin for None. Raises InputError past `limit` bytes."""
    try:
        with path.open("rb") if path else open(0, "rb", closefd=False) as file:
            status = os.fstat(file.fileno())
            # Pipes and devices have no size; a known size spares allocating the whole limit.
            size = status.st_size if stat.S_ISREG(status.st_mode) else limit
            data = file.read(size + 1) if size <= limit else None
    except OSError as error:
        raise InputError(f"cannot read {path or 'stdin'}: {error.strerror}") from error
    if data is None or len(data) > limit:
        raise InputError(f"{path or 'stdin'} is larger than the limit of {limit / MIB:g} MiB")
    return data


def write_atomically(path: Path, content: bytes | str) -> None:
    """Writes a file so that readers see the old content or the new, never a part."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if is_stream(path):
            with suppress(BrokenPipeError), path.open("ab") as stream:
                stream.write(data)
            return
        target = path.resolve() if path.is_symlink() else path
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{secrets.token_hex(8)}.partial")
        try:
            partial.write_bytes(data)
            with suppress(OSError):  # Marks that were kept private stay so.
                partial.chmod(stat.S_IMODE(target.stat().st_mode))
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def require_writable(path: Path, *, folder: bool = False) -> None:
    """Raises InputError if the path cannot be written, so that a command can refuse before its work."""
    try:
        if path.exists() and path.is_dir() != folder:
            raise OSError(errno.EEXIST, "it is not a folder" if folder else "it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if is_stream(path):
            return
        with suppress(FileNotFoundError):
            path.stat()  # A loop of links, or a file in place of a folder.
        target = path.resolve()
        nearest = next(place for place in (target, *target.parents) if place.is_dir())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def is_stream(path: Path) -> bool:
    """Whether the path is a stream, such as /dev/stdout or a named pipe, which a rename would replace."""
    return path.is_char_device() or path.is_fifo() or str(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
