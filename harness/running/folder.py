"""A program's working folder: it holds the job's own files at the start of a run, and is emptied after it."""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from harness.errors import JudgeError
from harness.running.facts import STDERR_HALF, Job, Limits, output_bytes
from harness.support.files import cache_folder

DISK_FACTOR = 4
"""All the files that one run writes may together be this many times the limit on one."""
MOST_FILES = 256
"""How many files one run may make. The launcher has the same number."""


class WorkFolder:
    """A folder in which programs run, one after another. It lies in `parent`, or else in the cache."""

    def __init__(self, parent: Path | None = None) -> None:
        self._owner = os.getpid()
        parent = parent or cache_folder("runs")
        _remove_abandoned(parent)
        self.path = Path(tempfile.mkdtemp(dir=parent))
        self.descriptor = os.open(self.path, os.O_RDONLY)
        with suppress(OSError):
            fcntl.flock(self.descriptor, fcntl.LOCK_SH)

    @property
    def is_ours(self) -> bool:
        """False in a forked process, whose parent still uses the folder."""
        return self._owner == os.getpid()

    def prepare(self, job: Job) -> None:
        for name in (*job.outputs, *job.files):
            path = self._place_of(job, name)
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            if name in job.files:
                path.write_bytes(job.files[name])

    def collect(self, job: Job) -> tuple[dict[str, bytes], bool, int]:
        """Empties the folder. Returns the job's outputs, whether its files broke a limit, and their size."""
        outputs = {}
        if job.outputs:
            require_room(self.descriptor)
        is_used = bool(os.listdir(self.descriptor))  # noqa: PTH208 (every run pays for this, and a Path is slower)
        flooded, size = self._measure(job) if is_used else (False, 0)
        for name in job.outputs if flooded else self._output_names(job):
            with suppress(OSError), self._place_of(job, name).open("rb") as file:
                content, too_long = read_output(file.fileno(), job.limits)
                flooded |= too_long
                if content or name not in job.outputs:
                    outputs[name] = content
        if is_used:
            self._empty()
        return outputs, flooded, size

    def close(self) -> None:
        os.close(self.descriptor)
        if self.is_ours:
            shutil.rmtree(self.path, ignore_errors=True)

    def _place_of(self, job: Job, name: str) -> Path:
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts:
            raise JudgeError(f"the file name {name!r} leads out of the working folder")
        return (job.command.workspace or self.path) / relative

    def _output_names(self, job: Job) -> Iterator[str]:
        for name in job.outputs:
            yield from (name + path.name for path in self._place_of(job, name).glob("*")) if name[-1] == "/" else [name]

    def _measure(self, job: Job) -> tuple[bool, int]:
        """Returns whether the run's files break a limit, and the size of those that it made or resized."""
        files = (path for path in self.path.rglob("*") if path.is_file())
        sizes = {path.relative_to(self.path).as_posix(): path.stat().st_size for path in files}
        written = [size - len(job.files.get(name, b"")) for name, size in sizes.items()]
        limit = output_bytes(job.limits)
        too_many = len(sizes) > MOST_FILES + len(job.files)
        overfull = too_many or max(written, default=0) > limit or sum(written) > DISK_FACTOR * limit
        return overfull, sum(size for size, growth in zip(sizes.values(), written, strict=True) if growth)

    def _empty(self) -> None:
        for entry in self.path.iterdir():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry, ignore_errors=True)
            else:
                entry.unlink()


def read_output(descriptor: int, limits: Limits) -> tuple[bytes, bool]:
    """Returns a file's content and whether it broke the output limit. If it did, only its start is read."""
    size = os.lseek(descriptor, 0, os.SEEK_END)
    flooded = size > output_bytes(limits)
    return os.pread(descriptor, min(size, STDERR_HALF) if flooded else size, 0), flooded


def require_room(descriptor: int) -> None:
    """Raises JudgeError if the file's disk is full, since what a program wrote there may have been cut short."""
    disk = os.fstatvfs(descriptor)
    if disk.f_blocks and not (disk.f_bavail if os.geteuid() else disk.f_bfree):
        raise JudgeError("the disk that holds the program's output is full; free some space")


def _remove_abandoned(parent: Path) -> None:
    """Removes the folders that a killed harness left. One in use is locked, or so new that it is about to be."""
    for folder in parent.iterdir():
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - 60:
                descriptor = os.open(folder, os.O_RDONLY)
                try:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder)
                finally:
                    os.close(descriptor)
