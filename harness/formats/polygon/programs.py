"""A package's programs: each is one source file, with the resource files that it uses."""

import re
from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from harness.errors import InputError
from harness.formats.polygon.descriptor import Descriptor
from harness.intake.repair import repair
from harness.model.includes import data_among, is_source
from harness.programs.languages import C_FAMILY, LANGUAGES, language_of
from harness.programs.program import Files, Program
from harness.support.blob import Blob
from harness.support.files import MIB, read_limited
from harness.support.text import as_bytes, unwrap

MAX_FILE_BYTES = 16 * MIB

# Each language, with one of Polygon's types for it, and a pattern for all of them.
_TYPES = {
    "cpp": ("cpp.g++17", r"cpp\b"),
    "c": ("c.gcc", r"c\."),
    "java": ("java11", r"java\d*$"),
    "python": ("python.3", r"python\.(3|pypy3)"),
    "kotlin": ("kotlin", r"kotlin"),
    "rust": ("rust", r"rust"),
    "go": ("go", r"go\b"),
    "csharp": ("csharp.mono", r"csharp"),
    "javascript": ("js.node", r"(js|javascript|node)\b"),
}
# Polygon builds on Windows, whose name for a 64-bit format means something else to glibc.
_WINDOWS_FORMAT = re.compile(rb"(%[-+0-9*]{0,8})I64(?=[diuxX])")


class Unusable(InputError):
    """A program that is missing, or cannot be run here. The message says why, without naming it."""


def path_of(program: Element) -> str:
    """Returns the path of the source of a <solution>, a <checker> or the like."""
    source = program.find("source")
    return "" if source is None else source.get("path", "").replace("\\", "/")


class Programs:
    """Reads a package's programs. The Windows binaries beside their sources are never used."""

    def __init__(self, descriptor: Descriptor) -> None:
        self._descriptor = descriptor
        self._generators: dict[str, Program] = {}

    def read(self, element: Element) -> Program:
        """Returns the program of a <solution>, a <checker> or the like."""
        source = element.find("source")
        if source is None:
            raise Unusable("it has no <source>")
        name = PurePosixPath(path_of(element)).name
        language = _language(source.get("type", ""), name)
        if language_of(name) != language:
            name += LANGUAGES[language].extensions[0]
        files = {name: self._content(path_of(element), name)}
        texts = [files[name].text()]
        for text in texts:
            for resource, path in self._resources.items():
                if resource not in files and _is_used(resource, language, text):
                    files[resource] = self._content(path, resource)
                    texts += [files[resource].text()] if is_source(resource) else []
        listed = tuple(sorted(files.items()))
        return Program(language, listed, name, data=data_among(listed))

    def generator(self, name: str) -> Program:
        """Returns the executable that a test's command line names."""
        if name not in self._generators:
            for element in self._descriptor.root.iterfind("files/executables/executable"):
                source = PurePosixPath(path_of(element))
                if name.removesuffix(".exe") in (source.stem, source.name):
                    self._generators[name] = self._generator(element)
                    break
            else:
                raise Unusable("it is not among the <executables>")
        return self._generators[name]

    @cached_property
    def includes(self) -> Mapping[str, Files]:
        """By language: the resources that are built with every solution, such as a grader."""
        found: dict[str, dict[str, Blob]] = {}
        for file in self._descriptor.root.iterfind("files/resources/file"):
            if file.find("assets/asset[@name='solution']") is None:
                continue
            path = file.get("path", "")
            for language in _languages_for(file.get("for-types", "")):
                name = PurePosixPath(path).name
                try:
                    content = self._content(path, name)
                except Unusable as reason:
                    raise self._descriptor.error(f"solutions are built with {path}, but {reason}") from reason
                if language == "python" and (file.get("main") == "true" or name == "grader.py"):
                    name = "__main__.py"
                found.setdefault(language, {})[name] = content
        return {language: tuple(sorted(files.items())) for language, files in found.items()}

    @cached_property
    def _resources(self) -> dict[str, str]:
        """The paths of the resources that are there, by file name."""
        paths = (file.get("path", "") for file in self._descriptor.root.iterfind("files/resources/file"))
        return {found.name: path for path in paths if (found := self._descriptor.file(path))}

    def _generator(self, element: Element) -> Program:
        program = self.read(element)
        if (
            program.language in C_FAMILY
            and "testlib.h" not in program.source
            and re.search(r"\brand\(", program.source)
        ):
            self._descriptor.warn(f"{path_of(element)} calls rand(), so it makes other tests here than on Polygon")
        # A generator may import the installed packages, as any problem's own tools may.
        return replace(program, packages=program.language == "python" and "numpy" in program.source)

    def _content(self, path: str, name: str) -> Blob:
        file = self._descriptor.file(path)
        if file is None:
            raise Unusable("the file is missing")
        data, language = read_limited(file, MAX_FILE_BYTES), language_of(name)
        if not is_source(name):
            return Blob.of(data)
        if language is None or language in C_FAMILY:
            # These compilers take any encoding, and a checker's strings must stay in that of its tests.
            return Blob.of(_WINDOWS_FORMAT.sub(rb"\1ll", unwrap(data).data))
        try:
            return Blob.of(as_bytes(repair(name, language, data)[0]))
        except InputError as error:
            raise Unusable(str(error)) from error


def _language(kind: str, name: str) -> str:
    if re.match(r"python\.(2|pypy2)", kind):
        raise Unusable("Python 2 is not supported")
    known = (language for language, (_, pattern) in _TYPES.items() if re.match(pattern, kind))
    if not (language := next(known, language_of(name))):
        raise Unusable(f"{kind or name} is not a supported language")
    return language


def _languages_for(types: str) -> list[str]:
    """Returns the languages that a resource's `for-types` covers, such as `cpp.*;java*`."""
    globs = [glob.strip() for glob in types.split(";")]
    return [
        language
        for language, (example, pattern) in _TYPES.items()
        if any(fnmatchcase(example, glob) or re.match(pattern, glob.rstrip(".*")) for glob in globs)
    ]


def _is_used(resource: str, language: str, text: str) -> bool:
    """Whether a source names a resource: a header or a data file in full, a module or a class by its stem."""
    if language not in C_FAMILY and is_source(resource):
        stem = re.escape(PurePosixPath(resource).stem)
        return language_of(resource) == language and bool(re.search(rf"\b{stem}\b", text))
    return bool(re.search(rf"""["'</]{re.escape(resource)}["'>]""", text))
