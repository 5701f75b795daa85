"""Notes that name the likely cause of a failure. They quote the source and the compiler, never a case or an output."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from harness.intake.repair import ODD_SPACES
from harness.model.problem import Rules
from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.programs.headers import HEADER_OF
from harness.programs.languages import C_FAMILY, language_of
from harness.programs.lexing import code_only, line_at, preprocessed, without_comments
from harness.programs.program import Program

_MOST_NOTES = 5
_WINDOWS_HEADERS = ("conio.h", "windows.h", "stdafx.h", "pch.h", "tchar.h", "io.h")
_WINDOWS_NAMES = {"__int64": "long long", "scanf_s": "scanf", "printf_s": "printf", "gets_s": "fgets"}

_DIAGNOSTIC = re.compile(r"(?m)^(?P<file>[^\n:]+):(?P<line>\d+):\d+: (?P<kind>(?:fatal )?error|warning): (?P<text>.*)")
_UNDECLARED = re.compile(
    r"'(\w+)' (?:was not declared|undeclared|does not name a type|is not a member of 'std')"
    r"|(?:undeclared identifier|unknown type name|no template named) '(\w+)'"
)
_NOT_FOUND = re.compile(r"(.+): No such file or directory|'(.+)' file not found")
_NO_RETURN = re.compile(r"(?:no return statement|control reaches end|non-void function does not return).*")
_FREOPEN = re.compile(r'\bfreopen\s*\(\s*"(?!/dev/)[^"\n]*"\s*,\s*"[^"\n]*"\s*,\s*(stdin|stdout)\s*\)')
_REDIRECTIONS = {
    "python": re.compile(r"""(?m)^sys\.(stdin|stdout)\s*=\s*open\(\s*["'](?!/dev/)"""),
    "java": re.compile(r'\bSystem\.set(In|Out)\s*\([^;"]{0,200}\bnew File\w*\s*\(\s*"(?!/dev/)'),
}
_NO_PROCESSES = re.compile(r"Cannot fork|\b(?:fork|exec): .*(?:not permitted|unavailable)")
_REFUSAL = re.compile(
    r"(?i)not permitted|permission ?(?:denied|error)|AccessDenied|\bE(?:PERM|ACCES|NOSYS)\b|not implemented"
    r"|no usable temporary directory"
)
# What the sandbox refuses, and the names by which programs in any language ask for it.
_REFUSED = {
    "starting a process; use threads, or one process": re.compile(
        r"\b(?:multiprocessing|subprocess|ProcessPoolExecutor|ProcessBuilder|child_process|Command::new|exec\.Command)\b"
        r"|\b(?:v?fork|popen|posix_spawnp?|exec[lv]p?e?|getRuntime\(\)\.exec)(?=\s*\()"
        r'|\bsystem(?=\s*\((?!\s*"(?i:pause|cls|clear|color|title|chcp|mode)))'
    ),
    "sockets and the network": re.compile(
        r"\b(?:socket|socketpair|(?:Server|Datagram)?Socket|urlopen|create_connection|createServer|net\.\w+)(?=\s*\()"
        r"|\b(?:TcpStream|TcpListener|UdpSocket|start_server)\b"
    ),
    "making folders, deleting or renaming files, and writing outside the working folder": re.compile(
        r"\b(?:tempfile|mk[sd]temp\w*|tmpnam|[cC]reateTemp\w*|[mM]kdir\w*|makedirs|shm_open|unlink\w*)\b"
        r"|\bos\.(?:[rR]emove|[rR]ename|replace)\b|\bFiles\.(?:delete|move)|(?<![\w.])(?:remove|rename)(?=\s*\(\s*\")"
        r"""|\b(?:f?open|ofstream\s*\w*|FileWriter|PrintWriter)(?=\s*\(\s*["'](?:/(?!dev/)|\.\./))"""
    ),
}
_WINDOWS_FORMAT = re.compile(r"%[-+ #0-9.*]{0,20}I(64|32)([diouxX])")
_NAMED_LOCALE = re.compile(r'\b(?:setlocale\s*\(\s*\w+\s*,|locale\s*\w*\s*\()\s*"(?!C"|C\.|POSIX")[^"\n]+"')
_PYTHON_2_NAMES = {"raw_input": "input", "xrange": "range"}


def advice(
    program: Program,
    verdict: Verdict,
    compiler_message: str,
    first_failure: CaseResult | None,
    sandboxed: bool = True,
    rules: Rules | None = None,
) -> tuple[str, ...]:
    """Returns the notes for a graded program, the likeliest cause first."""
    if verdict == Verdict.CE:
        notes = [*_compile_errors(program, compiler_message)]
    elif verdict in (Verdict.AC, Verdict.JE, Verdict.INVALID) or first_failure is None:
        notes = []
    else:
        files = {"input": rules.input_file, "output": rules.output_file} if rules else {}
        redirections = islice(_redirections(program, files), _MOST_NOTES)
        unmet = _unmet_requirements(program, rules, first_failure) if rules else ()
        notes = [*unmet, *redirections, *_missing_returns(compiler_message), *_from_the_run(program, first_failure)]
        notes += _windows_habits(program)
        if sandboxed:
            notes += _refusals(program, first_failure)
    return tuple(dict.fromkeys(notes))[:_MOST_NOTES]


def _compile_errors(program: Program, messages: str) -> Iterator[str]:
    if program.language == "python" and re.search(r"Missing parentheses in call to '(print|exec)'", messages):
        yield "this is Python 2 source, but it is judged with Python 3: write print(...) with parentheses"
    if program.language not in C_FAMILY:
        return
    included = {name for _, text in _texts(program) for name in re.findall(r"#\s*include\s*[<\"]([^>\"\n]+)", text)}
    for diagnostic in _DIAGNOSTIC.finditer(messages):
        if diagnostic["kind"] != "warning" and (fix := _fix(diagnostic["text"], program.language, included)):
            yield f"{diagnostic['file']} line {diagnostic['line']}: {fix}"


def _fix(error: str, language: str, included: set[str]) -> str | None:
    """Adds a header to `included` as it suggests it, so that each is suggested once."""
    if match := _NOT_FOUND.fullmatch(error):
        return _header_fix(match[1] or match[2], language)
    if (match := _UNDECLARED.match(error.removeprefix("use of "))) and (header := HEADER_OF.get(match[1] or match[2])):
        spellings = {header, f"c{header.removesuffix('.h')}", "bits/stdc++.h"}
        if included.isdisjoint(spellings) and (language == "cpp" or header.endswith(".h")):
            included.add(header)
            also = f" (or <c{header.removesuffix('.h')}>)" if language == "cpp" and header.endswith(".h") else ""
            return f"{match[1] or match[2]} needs a header; add #include <{header}>{also}"
    if match and (name := match[1] or match[2]) in _WINDOWS_NAMES:
        return f"{name} exists only on Windows; write {_WINDOWS_NAMES[name]}"
    if clash := re.match(r"'[^']*\b([yj][01n])\b[^']*' redeclared as different kind", error):
        return f"{clash[1]} is a function of <math.h> on Linux; rename the variable"
    if re.fullmatch(r"'(::)?main' must return 'int'", error):
        return "write int main, not void main"
    return None


def _header_fix(header: str, language: str) -> str | None:
    if language == "c" and ("." not in header or header.startswith("bits")):
        return f"<{header}> is a C++ header, but the file's name says C; end the name in .cpp"
    if "\\" in header:
        portable = re.sub(r"\\+", "/", header)
        return f"a backslash in <{header}> works only on Windows; write #include <{portable}>"
    if header.lower() in _WINDOWS_HEADERS:
        return f"{header} exists only on Windows; remove the #include and what needs it"
    if header == "iostream.h":
        return "<iostream.h> is no longer provided; write #include <iostream> and using namespace std;"
    return None


def _unmet_requirements(program: Program, rules: Rules, failure: CaseResult) -> Iterator[str]:
    code = "\n".join(text for _, text in _texts(program))
    for name, use in ((rules.input_file, "reads its input from"), (rules.output_file, "writes its output to")):
        if name and code and name not in code:
            yield f"in this problem a program {use} the file {name}, but the source does not name it"
    if rules.function and failure.verdict == Verdict.WA and failure.mismatch and failure.mismatch.actual == "None":
        yield f"{rules.function} returned nothing: give the result with `return`, since what it prints is not looked at"


def _redirections(program: Program, files: Mapping[str, str | None]) -> Iterator[str]:
    """`files` names the file that the problem has in place of standard input or output, if it has one."""
    for name, text in _texts(program):
        if program.language in C_FAMILY:
            live = preprocessed(text)
            pattern, what, cure = _FREOPEN, "freopen", "remove it, or put it between #ifndef ONLINE_JUDGE and #endif"
        elif program.language in _REDIRECTIONS:
            live, pattern, what, cure = text, _REDIRECTIONS[program.language], "this line", "remove it"
        else:
            return
        code = code_only(program.language, live)
        for match in pattern.finditer(live):
            if code[match.start()] != " " and not _is_conditional(code, match.start()):
                stream = "input" if match[1].lower().endswith("in") else "output"
                if files.get(stream):
                    continue
                place = f"{name} line {line_at(live, match.start())}"
                yield f"{place}: {what} swaps standard {stream} for a file, which the judge does not use; {cure}"


def _is_conditional(code: str, position: int) -> bool:
    """Whether the statement or its block follows an `if`, as in `if (fopen(...)) freopen(...)`."""
    before = code[max(position - 500, 0) : position]
    if before.rpartition("\n")[2].lstrip().startswith("#"):
        return True
    *earlier, statement = re.split(r"([;{}])", re.sub(r"(?m)^[ \t]*#.*", "", before))
    marks = list(zip(earlier[::2], earlier[1::2], strict=True))
    head, brace = next(((text, mark) for text, mark in reversed(marks) if mark != ";"), ("", ""))
    return bool(re.search(r"\b(?:if|else)\b", f"{statement} {head if brace == '{' else ''}"))


def _missing_returns(messages: str) -> Iterator[str]:
    for diagnostic in _DIAGNOSTIC.finditer(messages):
        if _NO_RETURN.match(diagnostic["text"]):
            yield (
                f"{diagnostic['file']} line {diagnostic['line']}: warning: {diagnostic['text']}; a function that ends"
                " without its return can crash or misbehave once optimised: add the return, or make it void"
            )


def _from_the_run(program: Program, failure: CaseResult) -> Iterator[str]:
    if failure.verdict == Verdict.WA and failure.mismatch:
        if failure.mismatch.surplus:
            yield "the right answer is there, among other output: print only what the statement asks for"
        if failure.mismatch.near_miss:
            yield failure.mismatch.near_miss
    if program.language == "executable" and failure.verdict == Verdict.RE and _NO_PROCESSES.search(failure.stderr):
        yield "a confined program cannot start another; name the source or the real executable, not a script around it"
    for name, text in _texts(program):
        if failure.verdict == Verdict.WA and (odd := re.search(rf"[A-Za-z][{ODD_SPACES}][A-Za-z]", text)):
            yield f"{name} line {line_at(text, odd.start())}: text in quotes holds a non-breaking or wide space"
        if failure.verdict != Verdict.RE:
            continue
        code = code_only(program.language, text)
        if program.language == "c" and failure.signal is None and re.search(r"\bvoid\s+main\s*\(", code):
            yield f"{name}: void main leaves the exit status to chance; write int main and return 0"
        if program.language == "python":
            yield from _python_crash(code, failure.stderr, program.options.python_packages)


def _windows_habits(program: Program) -> Iterator[str]:
    """What builds without an error here, but works only with the C library of Windows or of another machine."""
    for name, text in _texts(program) if program.language in C_FAMILY else ():
        live = preprocessed(text)
        if found := _WINDOWS_FORMAT.search(live):
            size, kind = found.groups()
            portable = f"%ll{kind}" if size == "64" else f"%{kind}"
            yield f"{name} line {line_at(live, found.start())}: %I{size}{kind} works only on Windows; write {portable}"
        if found := _NAMED_LOCALE.search(live):
            yield f'{name} line {line_at(live, found.start())}: the judge may lack this locale; name "" to get UTF-8'


def _refusals(program: Program, failure: CaseResult) -> Iterator[str]:
    """Names what the sandbox refused. C and C++ fail in silence, but other languages must have reported a refusal."""
    may_be_reported = _REFUSAL.search(failure.stderr) or failure.stderr.endswith("...")  # Or cut from the excerpt.
    if program.language not in C_FAMILY and not may_be_reported:
        return
    for name, text in _texts(program):
        live = preprocessed(text) if program.language in C_FAMILY else text
        code = code_only(program.language, live)
        for what, pattern in _REFUSED.items():
            # JavaScript names its modules in quotes.
            uses = (use for use in pattern.finditer(live) if code[use.start()] != " " or use[0] == "child_process")
            if use := next(uses, None):
                yield f"{name} line {line_at(live, use.start())} uses {use[0]}, but the sandbox refuses {what}"


def _python_crash(code: str, stderr: str, packages: tuple[str, ...]) -> Iterator[str]:
    """Yields notes on the likely cause of a Python program's crash.

    Only names that stand in the source are repeated, because stderr may hold a secret case.
    """
    for old, new in _PYTHON_2_NAMES.items():
        if f"NameError: name '{old}'" in stderr and re.search(rf"\b{old}\b", code):
            yield f"this is Python 2 source, but it is judged with Python 3: write {new} for {old}"
    imported = re.findall(r"(?m)^[ \t]*(?:import|from) +(\w+)", code)
    there = ", ".join(["Python 3's standard library", *packages])
    for module in imported:
        if f"ModuleNotFoundError: No module named '{module}'" in stderr:
            yield f"{module} cannot be imported: only {there} and the submitted files are there"


def _texts(program: Program) -> Iterator[tuple[str, str]]:
    """Each source without its comments."""
    for name, blob in program.files if program.language != "executable" else ():
        if language_of(name) or program.language in C_FAMILY:
            yield name, without_comments(program.language, blob.text())
