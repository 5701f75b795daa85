"""Reading what AddressSanitizer and UndefinedBehaviorSanitizer print."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from harness.errors import InputError
from harness.programs.program import Program

_LANGUAGES = ("c", "cpp")
_HEADLINE = re.compile(r"^.*(?:: runtime error: (?P<undefined>.*)|ERROR: AddressSanitizer: (?P<memory>[\w-]+))", re.M)


@dataclass(frozen=True, slots=True)
class SanitizerReport:
    error: str
    place: str
    """FILE:LINE of the innermost frame in the program's own files, or empty if the report has none."""
    source_line: str

    def __str__(self) -> str:
        return f"{self.place}: {self.error}" if self.place else self.error


def sanitized(programs: list[Program]) -> list[Program]:
    if not any(program.language in _LANGUAGES for program in programs):
        given = " and ".join(dict.fromkeys(program.language for program in programs))
        raise InputError(f"--sanitize needs C or C++ source, not {given}")
    return [replace(program, sanitize=program.language in _LANGUAGES) for program in programs]


def read_report(program: Program, stderr: bytes) -> SanitizerReport | None:
    text = stderr.decode(errors="replace")
    if not program.sanitize or not (headline := _HEADLINE.search(text)):
        return None
    error = headline["undefined"] or f"AddressSanitizer: {headline['memory']}"
    files = {PurePosixPath(path).name: content for path, content in program.files}
    names = "|".join(map(re.escape, files))
    if not (frame := re.search(rf"(?:^|[ /])({names}):(\d+)", text[headline.start() :], re.M)):
        return SanitizerReport(error, "", "")
    number = int(frame[2])
    line = "".join(files[frame[1]].text().split("\n")[number - 1 : number])
    return SanitizerReport(error, f"{frame[1]}:{number}", line.strip())
