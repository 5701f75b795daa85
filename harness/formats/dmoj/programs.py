"""A DMOJ problem's own programs, changed where they rely on how DMOJ connects their streams."""

import re
from dataclasses import replace

from harness.formats.listed import Listing
from harness.formats.yaml_file import Location
from harness.programs.languages import C_FAMILY, LANGUAGES
from harness.programs.program import BuildOptions, Program
from harness.programs.settings import is_allowed_flag
from harness.support.blob import Blob

ANSWER_FILE = "generated-answer"
_LANGUAGES = {
    "cpp": r"(CPP|CLPP|CLANGX)\d*",
    "c": r"(C|CLANG)\d*",
    "python": "PY3|PYPY3",
    "java": r"JAVA\d*",
    "rust": "RUST",
    "go": "GO",
    "kotlin": "KOTLIN",
}
_FLUSHING_C = """#include <stdio.h>
__attribute__((constructor)) static void flush_each_line(void) { setvbuf(stdout, NULL, _IOLBF, 0); }
"""
_FLUSHING_PYTHON = "import sys\nsys.stdout.reconfigure(line_buffering=True)\n"
# An empty file would count as no answer at all, so it gets a line break.
_ANSWERING_C = f"""#include <fcntl.h>
#include <unistd.h>
__attribute__((constructor(101))) static void begin_answer(void) {{
    dup2(open("{ANSWER_FILE}", O_WRONLY | O_CREAT, 0600), 2);
}}
__attribute__((destructor)) static void end_answer(void) {{
    if (lseek(2, 0, SEEK_CUR) == 0 && write(2, "\\n", 1) < 0) _exit(1);
}}
"""
_ANSWERING_PYTHON = f"""import atexit, os, sys
os.dup2(os.open("{ANSWER_FILE}", os.O_WRONLY | os.O_CREAT), 2)
atexit.register(lambda: sys.stderr.flush() or os.lseek(2, 0, os.SEEK_CUR) or os.write(2, b"\\n"))
"""


def read_program(listing: Listing, files: list[str], code: str | None, flags: list[str], location: Location) -> Program:
    """Returns the program made of these files. `code` is DMOJ's name for its language, if it is given."""
    language = next((name for name, codes in _LANGUAGES.items() if re.fullmatch(codes, code or "")), None)
    if code and not language:
        raise listing.file.error(location, f"the language {code} is not supported")
    program = listing.program(files, language, location)
    if refused := [flag for flag in flags if not is_allowed_flag(program.language, flag)]:
        listing.warn(f"{program.entry} is built without the flags {' '.join(refused)}")
    return replace(program, options=BuildOptions(flags=tuple(flag for flag in flags if flag not in refused)))


def flushing_each_line(interactor: Program) -> Program:
    """Returns an interactor that flushes each line. DMOJ gives it a terminal, so it may never flush by itself."""
    return _with_prelude(interactor, _FLUSHING_C, _FLUSHING_PYTHON) or interactor


def answering_to_file(generator: Program) -> Program | None:
    """Returns a generator whose stderr, which is the case's answer, goes to ANSWER_FILE. None in other languages."""
    return _with_prelude(generator, _ANSWERING_C, _ANSWERING_PYTHON)


def _with_prelude(program: Program, c: str, python: str) -> Program | None:
    if program.language in C_FAMILY:
        unit = (f"_prelude{LANGUAGES[program.language].extensions[0]}", Blob.of(c.encode()))
        return replace(program, files=tuple(sorted((*program.files, unit))))
    if program.language == "python":
        return program.with_source(f"{python}exec(compile({program.source!a}, {program.entry!a}, 'exec'))\n")
    return None
