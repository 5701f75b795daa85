"""A program's working folder: the same few empty scratch files for each run, plus the job's own files."""

import fcntl
import os
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path, PurePosixPath

from harness.errors import JudgeError
from harness.running.facts import STDERR_HALF, Job, Limits, output_bytes
from harness.support.files import cache_folder

# No name for input: programs often read such a file instead of stdin if it exists.
SCRATCH_FILES = ("scratch.txt", "tmp.txt", "temp.txt", "debug.txt", "log.txt", "error.txt", "out.txt", "output.txt")


class WorkFolder:
    """A folder in the cache in which programs run, one after another."""

    def __init__(self) -> None:
        self._owner = os.getpid()
        parent = cache_folder("runs")
        _remove_abandoned(parent)
        self.path = Path(tempfile.mkdtemp(dir=parent))
        self.descriptor = os.open(self.path, os.O_RDONLY)
        with suppress(OSError):
            fcntl.flock(self.descriptor, fcntl.LOCK_SH)
        self._scratch = {name: os.open(self.path / name, os.O_RDWR | os.O_CREAT, 0o600) for name in SCRATCH_FILES}

    def prepare(self, job: Job) -> None:
        if job.files or job.outputs:
            for name, content in (dict.fromkeys(job.outputs, b"") | dict(job.files)).items():
                path = self._place_of(job, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)

    def collect(self, job: Job) -> tuple[dict[str, bytes], bool]:
        """The job's outputs, and whether any file broke the output limit. Leaves the folder as new."""
        outputs, flooded = {}, False
        if job.outputs:
            require_room(self.descriptor)
        for name in job.outputs:
            with suppress(OSError), self._place_of(job, name).open("rb") as file:
                content, too_long = read_output(file.fileno(), job.limits)
                flooded |= too_long
                if content:
                    outputs[name] = content
        for name, descriptor in self._scratch.items():
            if size := os.lseek(descriptor, 0, os.SEEK_END):
                flooded |= size > output_bytes(job.limits) and name not in job.files
                os.ftruncate(descriptor, 0)
        if job.files or job.outputs:
            self._remove_extras()
        return outputs, flooded

    def close(self) -> None:
        for descriptor in (self.descriptor, *self._scratch.values()):
            os.close(descriptor)
        if self._owner == os.getpid():
            shutil.rmtree(self.path, ignore_errors=True)

    def _place_of(self, job: Job, name: str) -> Path:
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts:
            raise JudgeError(f"the file name {name!r} leads out of the working folder")
        return (job.command.workspace or self.path) / relative

    def _remove_extras(self) -> None:
        for entry in self.path.iterdir():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry, ignore_errors=True)
            elif entry.name not in SCRATCH_FILES:
                entry.unlink()


def read_output(descriptor: int, limits: Limits) -> tuple[bytes, bool]:
    """A file's content and whether it broke the limit. Of a flood, only the start is worth its memory."""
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
