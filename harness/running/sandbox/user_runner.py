"""The sandbox for root where there is no Landlock: each run has a user id of its own, private folders and seccomp.

Such a user cannot enter the cache, nor a home folder that may hold a language's runtime. So what a command may read
there is mirrored, by hard links where possible, in a folder that only this run can enter, and the command's paths are
rewritten to match.
"""

import os
import re
import shutil
import stat
import tempfile
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.errors import JudgeError
from harness.running.facts import Command, Job, Run
from harness.running.folder import WorkFolder
from harness.running.sandbox.runner import Box, SandboxRunner
from harness.running.sandbox.users import Lease, barrier_to
from harness.support.files import cache_folder

_OPEN_TO_ALL = ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock")
"""Where any user can make files. What a run leaves there is removed."""


class _Mirror:
    """Some files and folders, each at its own absolute path below a private folder."""

    def __init__(self, paths: Iterable[Path], barriers: Iterable[Path]) -> None:
        self.folder = WorkFolder(_parent_folder())
        self.moves = {str(barrier): f"{self.folder.path}{barrier}" for barrier in barriers}
        self._paths = sorted(paths)

    def fill(self, moves: Mapping[str, str]) -> None:
        """`moves` is for the targets of links, which may lie in another mirror."""
        for path in self._paths:
            self._copy(path, moves)
            # The loader asks for libz.so.1, which is a link to the real file.
            for alias in path.parent.glob(f"{path.name.partition('.')[0]}.so*") if ".so" in path.suffixes else ():
                if alias.is_symlink():
                    self._copy(alias, moves)

    def place_of(self, path: Path) -> Path:
        """Returns where a path lies in the mirror, and makes the folders above it."""
        place = self.folder.path
        for part in path.parts[1:-1]:
            if not (place := place / part).exists():
                place.mkdir()
                place.chmod(0o755)
        return place / path.name

    def _copy(self, path: Path, moves: Mapping[str, str]) -> None:
        if not os.path.lexists(place := self.place_of(path)):
            _mirror(str(path), str(place), moves)


def _mirror(source: str, target: str, moves: Mapping[str, str]) -> None:
    # ruff: noqa: PTH101, PTH102, PTH115, PTH208, PTH211 (a runtime has thousands of files, and a Path is slow)
    mode = os.lstat(source).st_mode
    if stat.S_ISLNK(mode):
        os.symlink(_moved(os.readlink(source), moves), target)
    elif stat.S_ISDIR(mode):
        os.mkdir(target)
        os.chmod(target, 0o755)
        for name in os.listdir(source):
            _mirror(f"{source}/{name}", f"{target}/{name}", moves)
    elif stat.S_ISREG(mode):
        wanted = 0o755 if mode & stat.S_IXUSR else 0o644
        with suppress(OSError):
            if mode & 0o7 == wanted & 0o7:
                return os.link(source, target)
        shutil.copyfile(source, target)
        os.chmod(target, wanted)
    return None


def _moved(text: str, moves: Mapping[str, str]) -> str:
    """Returns a text with each path that starts with a key of `moves` rewritten."""
    if not moves:
        return text
    starts = "|".join(map(re.escape, sorted(moves, key=len, reverse=True)))
    return re.sub(rf"(?:(?<![\w./-])|(?<=^-[A-Z]))(?:{starts})(?![\w.-])", lambda found: moves[found[0]], text)


class _Runtime(_Mirror):
    """The hidden files of one toolchain, which the runs that use it reach through a group of their own."""

    def __init__(self, hidden: Mapping[Path, Path]) -> None:
        super().__init__(hidden, hidden.values())
        self.group = Lease()
        self.fill(self.moves)
        os.chown(self.folder.path, 0, self.group.id)
        self.folder.path.chmod(0o750)
        libraries = {str(path.parent) for path in hidden if ".so" in path.suffixes}
        self.library_path = [_moved(folder, self.moves) for folder in sorted(libraries)]

    def close(self) -> None:
        self.folder.close()
        self.group.close()


class _UserBox(Box):
    """A program's mirror, which is handed to a new user for each run."""

    def __init__(self, folder: WorkFolder, command: Command, built: list[Path], runtime: _Runtime) -> None:
        # The launcher is always sent a descriptor for a ruleset, though it uses none here.
        super().__init__(folder, os.open(os.devnull, os.O_RDONLY), command)
        cache = cache_folder()
        self._mirror = _Mirror(built, filter(None, (cache.resolve(), command.workspace)))
        self._runtime = runtime
        self._moves = runtime.moves | self._mirror.moves
        self._moves[str(cache)] = self._moves[str(cache.resolve())]
        self._mirror.fill(self._moves)
        self._user: Lease | None = None
        self._workspace: tuple[Path, Path] | None = None
        self._started = 0.0

    def enter(self, job: Job, streams: tuple[int, int]) -> Job:
        job = replace(job, command=self._rewritten(job.command))
        self._user = Lease()
        self.ids = (self._user.id, self._runtime.group.id)
        self._started = time.time() - 1  # File times lag the clock.
        for stream in streams:
            os.fchmod(stream, 0o666)  # So that /dev/stdin opens. No other user has a way to it.
        self.folder.prepare(job)
        _give(job.command.workspace or self.folder.path, self._user.id)
        os.fchown(self._mirror.folder.descriptor, self._user.id, 0)
        os.fchmod(self._mirror.folder.descriptor, 0o100)
        return job

    def leave(self, job: Job, run: Run) -> Run:
        self._take_back()
        stdout, stderr = run.stdout, run.stderr
        for mirror in (self._mirror, self._runtime):
            stderr = stderr.replace(bytes(mirror.folder.path), b"")
            stdout = stdout.replace(bytes(mirror.folder.path), b"") if job.command.workspace else stdout
        return replace(run, stdout=stdout, stderr=stderr)

    def close(self) -> None:
        if self._mirror.folder.is_ours:
            self._take_back()
        self._mirror.folder.close()
        super().close()

    def _rewritten(self, command: Command) -> Command:
        tool, environment = Path(command.argv[0]), dict(command.environment)
        argv = list(command.argv)
        if barrier_to(real := tool.resolve()) or barrier_to(tool.parent.resolve()):
            argv[0] = str(real)
            if tool != real and (tool.parent.parent / "pyvenv.cfg").exists():
                # A virtual environment's link, and its record of the real Python, both lead past a barrier.
                environment |= {"PYTHONEXECUTABLE": str(tool), "PYTHONHOME": str(real.parent.parent)}
        environment = {name: _moved(value, self._moves) for name, value in environment.items()}
        if self._runtime.library_path:
            folders = (*self._runtime.library_path, environment.get("LD_LIBRARY_PATH"))
            environment["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
        workspace = command.workspace and self._mirror.place_of(command.workspace)
        if command.workspace and workspace:
            shutil.move(command.workspace, workspace)
            self._workspace = (workspace, command.workspace)
        words = tuple(_moved(word, self._moves) for word in argv)
        return replace(command, argv=words, environment=tuple(environment.items()), workspace=workspace)

    def _take_back(self) -> None:
        if self._workspace:
            (here, home), self._workspace = self._workspace, None
            _give(here, 0)
            shutil.move(here, home)
        if not self._user:
            return
        for folder in (self.folder, self._mirror.folder):
            os.chown(folder.path, 0, 0)
            folder.path.chmod(0o700)
        _remove_strays(self._user.id, self._started)
        self._user.close()
        self._user = None


class UserRunner(SandboxRunner):
    """Runs programs as unprivileged users under seccomp. It needs root, and Linux 4.14 or later."""

    def __init__(self) -> None:
        super().__init__(landlock_version=0)
        self._runtimes: dict[frozenset[tuple[Path, int, int]], _Runtime] = {}

    def ask(self, job: Job, line: bytes) -> None:
        return None  # No program is kept alive, since its user would outlast one run.

    def close(self) -> None:
        super().close()
        while self._runtimes:
            self._runtimes.popitem()[1].close()

    def _new_folder(self) -> WorkFolder:
        return WorkFolder(_parent_folder())

    def _new_box(self, job: Job, folder: WorkFolder) -> Box:
        command, cache = job.command, cache_folder().resolve()
        paths = {path.resolve() for path in (Path(command.argv[0]), *command.readable) if path.exists()}
        built = [path for path in paths if path.is_relative_to(cache)]
        hidden = {path: barrier for path in paths.difference(built) if (barrier := barrier_to(path))}
        key = frozenset((path, path.stat().st_ino, path.stat().st_mtime_ns) for path in hidden)
        if key not in self._runtimes:
            self._runtimes[key] = _Runtime(hidden)
        return _UserBox(folder, command, built, self._runtimes[key])


def _parent_folder() -> Path:
    """Returns the folder of all the mirrors and working folders: anyone may pass through it, but only root list it."""
    places = (Path(name).resolve() for name in (tempfile.gettempdir(), "/tmp", "/var/tmp"))
    if not (reachable := next((place for place in places if place.is_dir() and not barrier_to(place)), None)):
        raise JudgeError("there is no temporary folder that other users may enter; set TMPDIR to one")
    folder = reachable / "judge-harness-runs"
    folder.mkdir(mode=0o711, exist_ok=True)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid:
        raise JudgeError(f"{folder} is not a folder of root's; remove it")
    folder.chmod(0o711)
    return folder


def _give(top: Path, user: int) -> None:
    os.chown(top, user, 0)
    for folder, folders, files in os.walk(top):
        for name in (*folders, *files):
            os.lchown(f"{folder}/{name}", user, 0)


def _remove_strays(user: int, since: float) -> None:
    """Removes what this user has made since then in the folders that are open to all."""
    folders = filter(Path.is_dir, map(Path, {*_OPEN_TO_ALL, tempfile.gettempdir()}))
    for entry in (entry for folder in folders if folder.stat().st_ctime >= since for entry in folder.iterdir()):
        with suppress(OSError):
            status = entry.lstat()
            if status.st_uid != user or status.st_ctime < since:
                continue
            if stat.S_ISDIR(status.st_mode):
                shutil.rmtree(entry)
            else:
                entry.unlink()
