"""Notes on how a failed run ended: its exception, its signal or the limit that it met.

A program can write a secret case to stderr, so a note holds only our own words and names from the program's source.
"""

import builtins
import re
import signal
from pathlib import PurePosixPath

from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.programs.program import Program

_SIGNALS = {
    signal.SIGSEGV: "an index out of range, a bad pointer or too deep a recursion",
    signal.SIGBUS: "a bad pointer",
    signal.SIGFPE: "an integer division by zero",
    signal.SIGABRT: "a failed assertion, an uncaught exception or damaged memory",
    signal.SIGILL: "a function that ends without its return",
    signal.SIGTRAP: "a function that ends without its return",
}
_JAVA = """Arithmetic ArrayIndexOutOfBounds ClassCast ConcurrentModification EmptyStack FileNotFound IllegalArgument
    IllegalFormatConversion IllegalState IndexOutOfBounds InputMismatch IO NegativeArraySize NoSuchElement NullPointer
    NumberFormat Runtime StringIndexOutOfBounds UnsupportedOperation"""
_KOTLIN = "KotlinNullPointer TypeCast UninitializedPropertyAccess"
_CSHARP = """Argument ArgumentNull ArgumentOutOfRange DivideByZero Format IndexOutOfRange InvalidCast InvalidOperation
    KeyNotFound NotImplemented NullReference Overflow StackOverflow"""
_CPP = "out_of_range length_error invalid_argument logic_error runtime_error bad_alloc bad_array_new_length"
_EXCEPTIONS = {
    *(name for name, kind in vars(builtins).items() if isinstance(kind, type) and issubclass(kind, BaseException)),
    *(f"{name}Exception" for name in f"{_JAVA} {_KOTLIN} {_CSHARP}".split()),
    *_CPP.split(),
    *("StackOverflowError", "StatisticsError", "RangeError", "Error"),
}
_THROWN = re.compile(
    r"^Exception in thread \"[^\"\n]*\" (?:\w+\.)*(\w+)"
    r"|^terminate called after throwing an instance of '(?:\w+::)*(\w+)"
    r"|terminating (?:due to|with) uncaught exception of type (?:\w+::)*(\w+)"
    r"|^(?:\w+\.)*(\w*(?:Error|Exception|StopIteration))(?::|$)",
    re.MULTILINE,
)
# Rust and Go name no exception.
_PANIC = re.compile(r"panicked at|^panic: |^fatal error: |has overflowed its stack", re.MULTILINE)
_PANICS = {
    "index out of|slice bounds out of": "an index out of range",
    "divide by zero|divisor of zero": "a division by zero",
    "with overflow": "an integer overflow",
    r"unwrap\(\)": "a failed unwrap",
    "nil pointer|nil map": "a nil value",
    "stack overflow|overflowed its stack": "too deep a recursion",
}


def ending_note(program: Program, failure: CaseResult) -> str | None:
    """Returns a note on a run that did not end well, or None for a wrong answer."""
    if failure.verdict in (Verdict.TLE, Verdict.MLE, Verdict.OLE):
        return f"over the limit: it {failure.message}"
    if failure.verdict is not Verdict.RE:
        return None
    stderr = failure.stderr
    place = f" at {found}" if (found := place_in(program, stderr, last=program.language == "python")) else ""
    if thrown := _exception(program, stderr):
        return f"it stopped with the exception {thrown}{place}"
    if _PANIC.search(stderr):
        cause = next((f" on {words}" for pattern, words in _PANICS.items() if re.search(pattern, stderr)), "")
        return f"it panicked{cause}{place}"
    if failure.signal in list(signal.Signals):
        ending = signal.Signals(failure.signal)
        return f"it was killed by {ending.name}" + (f", often from {_SIGNALS[ending]}" if ending in _SIGNALS else "")
    return f"it stopped with an error{place}" if place else "it ended with an exit status other than 0"


def place_in(program: Program, report: str, *, last: bool = False) -> str:
    """Returns the first or last line of the program's own files that a stack trace names, as `a.py line 3`."""
    files = {PurePosixPath(path).name: content for path, content in program.files}
    names = "|".join(map(re.escape, files))
    frames = re.findall(rf"(?:^|[ /(\"])({names})(?::|\", line )(\d{{1,6}})\b", report, re.MULTILINE)
    for name, line in reversed(frames) if last else frames:
        if int(line) <= files[name].read().count(b"\n") + 1:
            return f"{name} line {int(line)}"
    return ""


def _exception(program: Program, stderr: str) -> str | None:
    names = ["".join(groups) for groups in _THROWN.findall(stderr)]
    for name in reversed(names) if program.language == "python" else names:
        if name in _EXCEPTIONS or any(f"class {name}".encode() in content.read() for _, content in program.files):
            return name
    return None
