"""Real programs, as people write them, and what each language's recipe makes of them."""

import shutil
import sys
from pathlib import Path

import pytest

from harness.programs.builder import MESSAGE_LIMIT
from harness.programs.program import Program
from harness.support.blob import Blob
from tests.harness.programs.helpers import output, program_of, run, slow, tools_of

PRINTS_7 = {
    "old C": {
        "a.c": "seven() { return 7; }\n"
        'main() { register i; char s[9]; gets(s); system("pause"); printf("%d", seven()); }'
    },
    "old C++": {
        "a.cpp": "#include <cstdio>\n#include <cstdlib>\n"
        'main() { register int i = 7; char s[9]; gets(s); printf("%d", i); system("pause"); }'
    },
    "globals that std now has": {
        "a.cpp": "#include <cstdio>\n#include <iterator>\nusing namespace std;\nint data = 3, next = 4;\n"
        'int main() { printf("%d", data + next); }'
    },
    "C++20": {
        "a.cpp": "#include <bit>\n#include <cstdio>\nstruct P { unsigned a, b; };\n"
        'int main() { auto [a, b] = P{.a = 15, .b = 3}; printf("%d", std::popcount(a) + b); }'
    },
    "an untouched 900 MB array": {
        "a.c": '#include <stdio.h>\nvolatile char big[900000000];\nint main() { big[9] = 7; printf("%d", big[9]); }'
    },
    "untouched arrays past 2 GiB": {
        "a.c": "#include <stdio.h>\nvolatile char a[1500000000], b[1500000000];\n"
        'int main() { printf("%d", a[1] + b[1] + 7); }'
    },
    "several C files, one of them included": {
        "src/main.c": '#include "util.h"\n#include "four.c"\nint main() { printf("%d", three() + four()); }',
        "src/four.c": "int four() { return 4; }",
        "src/util.c": "int three() { return 3; }",
        "include/util.h": "#include <stdio.h>\nint three();",
    },
    "names that look like options or shell": {
        "-o $(touch x) 张三.C": '#include <stdio.h>\nint main() { printf("%d", seven()); }',
        "@args.c": "int seven() { return 7; }",
    },
    "Java in a package, misnamed, beside a broken draft": {
        "Maze-1.java": "package a.b;\npublic class 迷宫 { static class In { public static void main(String... x) {"
        " System.out.println(Util.seven()); } } }",
        "Util-1.java": "package a.b; public class Util { static int seven() { return 7; } }",
        "Draft.java": "class Draft { nonsense }",
    },
    "Python modules beside a broken draft": {
        "main.py": "from tools.sums import seven\nprint(seven)",
        "tools/__init__.py": "",
        "tools/sums.py": "seven = 7",
        "draft.py": "print 7",
    },
    "Python named after a library module": {"heapq.py": "import heapq\nprint(heapq.nlargest(1, [7, 2])[0])"},
    "Python's common library": {
        "a.py": "import dataclasses, decimal, fractions, hashlib, json, pickle, random, threading\n"
        "@dataclasses.dataclass\nclass P:\n    x: int\nthreading.stack_size(1 << 26)\n"
        "threading.Thread(target=lambda: print(pickle.loads(pickle.dumps(P(7))).x)).start()"
    },
    "Rust modules": {
        "my main.rs": 'mod util;\nfn main() { print!("{}", util::N); }',
        "util.rs": "pub const N: u8 = 7;",
    },
    "Go packages": {
        "main_windows.go": 'package main\nimport (\n\t"fmt"\n\tu "hw/util"\n)\nfunc main() { fmt.Print(u.N + four) }',
        "four.go": "package main\nconst four = 4",
        "util/util.go": 'package util\nimport "math/bits"\nvar N = bits.OnesCount(7)',
    },
    "CommonJS": {"A.JS": 'console.log(require("./util").n);', "util.js": "exports.n = 7;"},
    "an ES module": {"a.js": 'import fs from "node:fs";\nconsole.log(fs.readFileSync(0).length + (await 5));'},
    "a shell script": {"solve": "#!/usr/bin/env sh\necho 7\n"},
}

BROKEN = {
    "my a.c": "int main() {\n  return x;\n}",
    "my a.cpp": "int main() {\n  return x;\n}",
    "My-1.java": "public class Maze {\n  int a = x;\n}",
    "my a.py": "print(1)\nif x\n",
    "my a.rs": "fn main() {\n  x;\n}",
    "my a.go": "package main\nfunc main() { x() }",
    "my a.js": "console.log(1);\nlet let = ;",
}


@pytest.mark.parametrize("title", slow(PRINTS_7, "old C++", "C++20", "Rust modules"))
def test_it_builds_and_runs(machine, needs, title):
    program = program_of(PRINTS_7[title])
    needs(*tools_of(program.language))
    assert output(machine, program, "x\n") == "7"


@pytest.mark.parametrize("name", slow(BROKEN, "my a.cpp", "my a.rs", "my a.go"))
def test_a_compile_error_names_the_students_file_and_line(machine, needs, name):
    program = program_of({name: BROKEN[name]})
    needs(*tools_of(program.language))
    built = machine.build(program)
    assert built.executable is None
    assert f"{name}:2" in built.messages or f'"{name}", line 2' in built.messages
    assert not any(part in built.messages for part in ("builds/", ".out", ".tmp", "_" + name))


def test_the_error_shown_is_from_the_dialect_that_was_meant(machine, needs):
    needs("g++")
    source = "template <class T> concept Any = true;\nint main() { return typo; }"
    messages = machine.build(program_of({"a.cpp": source})).messages
    assert "typo" in messages
    assert "concept" not in messages


def test_a_flood_of_warnings_is_capped_and_keeps_the_error(machine, needs):
    needs("gcc")
    source = "".join(f"int f{number}() {{ return; }}\n" for number in range(150)) + "int main() { return typo; }"
    messages = machine.build(program_of({"a.c": source})).messages
    assert len(messages) < MESSAGE_LIMIT + 100
    assert "typo" in messages


def test_a_ready_binary_runs(machine, needs):
    needs("echo")
    program = Program("executable", (("echo", Blob.of(Path(shutil.which("echo")).read_bytes())),), "echo")
    assert output(machine, program, args=["7"]) == "7"


def test_a_python_traceback_shows_only_the_students_file(machine):
    verdict, facts = run(machine, program_of({"a.py": "x = 0\nprint(1 / x)\n"}))
    assert verdict == "RE"
    assert facts.stderr.decode().splitlines()[1:3] == ['  File "a.py", line 2, in <module>', "    print(1 / x)"]


@pytest.mark.parametrize("warm", [False, True])
def test_only_a_problems_tools_can_import_installed_packages(machine, warm):
    files = {"a.py": "import reference, yaml\nprint(yaml.safe_load('7'))"}
    assert output(machine, program_of(files, packages=True), warm=warm) == "7"
    assert b"No module named 'reference'" in run(machine, program_of(files), warm=warm)[1].stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs the sandbox")
class TestConfined:
    def test_python_cannot_reach_packages_by_path(self, machine):
        source = (
            f"import site, sys\nsys.path += {sys.path!r} + site.getsitepackages()\n"
            "for name in ('reference.maze.fast', 'yaml.loader', 'pip.__main__'):\n"
            "    try:\n        __import__(name)\n        print(name)\n"
            "    except (ImportError, OSError):\n        pass\n"
        )
        assert output(machine, program_of({"a.py": source})) == ""

    @pytest.mark.parametrize(
        ("name", "source"),
        [
            ("a.c", 'int answer =\n#include "PATH"\n;\nint main() {}'),
            ("b.c", 'asm(".data\\n.incbin \\"PATH\\"\\n.text");\nint main() {}'),
            pytest.param("a.rs", 'fn main() { print!("{}", include_str!("PATH")); }', marks=pytest.mark.verify),
        ],
    )
    def test_a_compiler_cannot_read_an_answer(self, machine, needs, write, name, source):
        program = program_of({name: source.replace("PATH", str(write("1.ans", "31415926\n")))})
        needs(*tools_of(program.language))
        built = machine.build(program)
        assert built.executable is None
        assert "1.ans" in built.messages
        assert "31415926" not in built.messages

    @pytest.mark.parametrize("device", ["zero", pytest.param("urandom", marks=pytest.mark.verify)])
    def test_including_an_endless_device_is_a_compile_error(self, machine, needs, device):
        needs("gcc")
        built = machine.build(program_of({"a.c": f'#include "/dev/{device}"\nint main() {{}}'}))
        assert built.executable is None
        assert "/dev/zero" in built.messages or "compiling took more than" in built.messages


SANITIZED = """#include <stdio.h>
#include <stdlib.h>
int table[4];
int main() {
    int index, step, *leaked = (int *) malloc(16);
    scanf("%d %d", &index, &step);
    *(volatile int *) (leaked + index) = 1;
    printf("%d", 2147483640 + step);
}"""


@pytest.mark.parametrize("name", slow(["my a.c", "my a.cpp"], "my a.cpp"))
@pytest.mark.parametrize(
    ("stdin", "report"), [("3 1", None), ("4 1", "heap-buffer-overflow"), ("0 9", "signed integer overflow")]
)
def test_sanitizers_report_the_line_and_pass_a_leak(machine, needs, name, stdin, report):
    needs("gcc", "g++")
    verdict, facts = run(machine, program_of({name: SANITIZED}, sanitize=True), stdin)
    assert verdict == ("RE" if report else "AC"), facts.stderr
    if report:
        assert report in facts.stderr.decode()
        assert f"{name}:{7 if 'heap' in report else 8}" in facts.stderr.decode()


def test_an_exception_raises_no_false_alarm(machine, needs):
    needs("g++")
    source = """#include <cstdio>
    void down(int n) { volatile char pad[40]; pad[n % 40] = 1; if (!n) throw 7; down(n - 1); pad[0] = 0; }
    __attribute__((noinline)) void wide() { volatile char all[9000]; for (int i = 0; i < 9000; i++) all[i] = 1; }
    int main() { try { down(50); } catch (int n) { wide(); printf("%d", n); } }"""
    _, facts = run(machine, program_of({"a.cpp": source}, sanitize=True))
    assert (facts.stdout, facts.stderr) == (b"7", b"")
