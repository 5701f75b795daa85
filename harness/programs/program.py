"""A program as a plain value: the same on every machine, and known by its content."""

from dataclasses import dataclass, replace

from harness.running.facts import Limits
from harness.support.blob import Blob, digest_of

Files = tuple[tuple[str, Blob], ...]
"""Relative POSIX paths with their content, sorted by path."""


@dataclass(frozen=True, slots=True)
class BuildOptions:
    """What a problem changes in how one program is built and run."""

    flags: tuple[str, ...] = ()
    python_packages: tuple[str, ...] = ()
    """Installed packages that it may import."""
    recursion_limit: int | None = None
    supply_headers: bool = False
    """Add the standard headers that it forgot."""
    traced: bool = False
    """Build C and C++ with coverage callbacks. A search sets this, never a problem."""
    limits: Limits | None = None
    """What the compiler gets at least."""


@dataclass(frozen=True, slots=True)
class Program:
    """A program's source files, its language and its entry file."""

    language: str
    """A key of `languages.LANGUAGES`, such as cpp."""
    files: Files
    entry: str
    """The path of the file that holds `main`."""
    sanitize: bool = False
    """Build C and C++ with ASan and UBSan."""
    packages: bool = False
    """For a problem's own Python tools: run on the harness's interpreter, with its installed packages."""
    data: Files = ()
    """Put in the working folder of each run, as a Kattis package's included data files are."""
    options: BuildOptions = BuildOptions()

    @property
    def digest(self) -> str:
        return digest_of(self)

    @property
    def source(self) -> str:
        return dict(self.files)[self.entry].text()

    def with_source(self, source: str) -> "Program":
        """The same program with another text in its entry file."""
        files = dict(self.files) | {self.entry: Blob.of(source.encode())}
        return replace(self, files=tuple(files.items()))
