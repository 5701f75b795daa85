"""Programs that are right elsewhere are right here, and those that fail are told why."""

import pytest

from harness.grading.advice import advice
from harness.judging.judge import judge
from harness.model.results import CaseResult
from harness.programs.languages import LANGUAGES
from harness.support.text import excerpt
from tests.harness.judging.tools import rules
from tests.harness.programs.helpers import LIMITS, program_of

THREAD = "import threading\nthreading.Thread(target=lambda: [][1]).start()\n"
slow = pytest.mark.verify


@pytest.fixture
def judged(machine, needs):
    def run(name, source, **options):
        program = program_of({name: source})
        needs(*LANGUAGES[program.language].tools[:1])
        built = machine.build(program)
        assert built.executable, built.messages
        result = judge(machine, rules(), built.executable, "thầu\n".encode(), b"5\n", limits=LIMITS, **options)
        verdict, message = result.judgement.verdict, result.judgement.message
        case = CaseResult("1", verdict, message=message, stderr=excerpt(result.run.stderr))
        return verdict, " ".join([message, *advice(program, verdict, built.messages, case)])

    return run


RIGHT = {
    "wide.c": "#include <locale.h>\n#include <stdio.h>\n#include <wchar.h>\n"
    'int main() { wchar_t s[9]; setlocale(LC_ALL, ""); fgetws(s, 9, stdin); wprintf(L"%d", (int) wcslen(s)); }',
    "digits.py": f"print(len(str(int('9' * 5000) + {'0' * 4400 + '0'} + {'1' * 4400})) - 4996)",
    "loop.py": "import asyncio\nasync def main(): print(await asyncio.to_thread(int, '5'))\nasyncio.run(main())",
    "temporary.c": "#include <stdio.h>\nint main() { int n = 5; FILE *a = tmpfile(), *b = tmpfile();\n"
    'fwrite(&n, 4, 1, a); fputs("77", b); fseek(a, 0, SEEK_END); n = ftell(a) - 4; rewind(a);\n'
    'printf("%d", n + getc(a)); }',
    "textbook.c": 'show(x) { printf("%d", x); return; }\nvoid old(y);\n'
    "void main() { char *p = 5; long *q = p; void (*f)(int) = show; f((int) q); exit(0); return 0; }",
    "keywords.c": "#include <stdio.h>\ntypedef int bool; enum { false, true }; int five();\n"
    'int main() { printf("%d", five(true)); }\nint five(int n) { return n + 4; }',
    "helper.py": THREAD + "print(5)",
}


@pytest.mark.parametrize("name", RIGHT)
def test_accepted(judged, name):
    assert judged(name, RIGHT[name]) == ("AC", "")


@pytest.mark.parametrize("name", ["digits.py", "loop.py"])
def test_accepted_from_a_warm_interpreter(judged, name):
    assert judged(name, RIGHT[name], warm=True) == ("AC", "")


@pytest.mark.parametrize(
    ("name", "source", "verdict", "explanation"),
    [
        ("a.py", THREAD, "RE", "a thread crashed: IndexError: list index out of range"),
        ("a.py", THREAD.replace("[][1]", "[0] * (1 << 60)"), "MLE", "out of memory"),
        pytest.param(
            "A.java",
            "class A { public static void main(String[] a) { new Thread(() -> a[1].trim()).start(); } }",
            *("RE", "a thread crashed: java.lang.ArrayIndexOutOfBounds"),
            marks=slow,
        ),
        pytest.param("a.rs", 'fn main() { std::thread::spawn(|| panic!("oh")).join().ok(); }', "RE", "oh", marks=slow),
        ("a.py", "import multiprocessing\nmultiprocessing.Pool(2)", "RE", "the sandbox refuses starting a process"),
        ("a.py", "import socket\nsocket.socket()", "RE", "line 2 uses socket, but the sandbox refuses sockets"),
        ("a.py", "import os; os.mkdir('mine')", "RE", "the sandbox refuses making folders"),
        ("a.c", '#include <unistd.h>\nint main() { if (!fork()) write(1, "5", 1); }', "WA", "line 2 uses fork"),
        ("a.c", '#include <stdio.h>\nint main() { printf("%I64u", 1LL << 40); }', "WA", "Windows; write %llu"),
    ],
)
def test_explained(judged, name, source, verdict, explanation):
    found, text = judged(name, source)
    assert found == verdict
    assert explanation in text


def test_harmless_habits_get_no_note(judged):
    source = '#ifdef _WIN32\n#define LL "%I64d"\n#endif\nint main() { system("pause"); fopen("log.txt", "w"); }'
    assert judged("a.c", source) == ("WA", 'expected "5", but the output is empty')
