"""One table of real programs and their verdicts, under both runners. Other judges have had each of these bugs."""

import os
import sys
from contextlib import ExitStack, closing
from typing import NamedTuple

import pytest

from harness.model.verdict import Verdict, is_near_miss
from harness.running.choose import open_runner
from harness.running.facts import Limits
from tests.harness.running.helpers import build, verdict_of

ROOMY = Limits(time_seconds=20, memory_mib=64, output_mib=1)
BRIEF = Limits(time_seconds=0.2, memory_mib=64, output_mib=1)
INSTANT = Limits(time_seconds=0.05, memory_mib=64, output_mib=1)
HEADERS = ("stdio", "stdlib", "string", "signal", "unistd", "time", "pthread", "sys/mman", "sys/resource")


class Row(NamedTuple):
    verdict: str
    file: str
    source: str
    limits: Limits = ROOMY
    portable: str = ""
    """The verdict without the sandbox, where it differs. "any" if it depends on the machine."""


def c(body, before=""):
    includes = "#define _GNU_SOURCE\n" + "".join(f"#include <{header}.h>\n" for header in HEADERS)
    return "a.c", f'{includes}{before}\nint main() {{ {body}; puts("42"); }}'


def java(body, members=""):
    main = f"public static void main(String[] a) throws Exception {{ {body}; System.out.println(42); }}"
    return "Main.java", f"import java.util.*; public class Main {{ {members} {main} }}"


def go(body, imports='"fmt"'):
    return "a.go", f"package main\nimport ({imports})\nfunc main() {{ {body}; fmt.Println(42) }}"


def rust(body):
    return "a.rs", f'fn main() {{ {body}; println!("42"); }}'


TOUCH = "void touch(long n) { volatile char *p = malloc(n); for (long i = 0; i < n; i += 4096) p[i] = 1; }"
BURN = "void *burn(void *s) { while (clock() < (long)s * 1000); return 0; }"
RECURSE = "int down(long n) { volatile char pad[100]; pad[0] = 1; return n ? down(n - 1) + pad[0] : 0; }"
FLOOD = "static char line[4096]; for (int i = 0; i < 25000; i++) write({}, line, sizeof line)"
PING_PONG = """
int there[2], back[2]; char ball;
void *echo(void *_) { while (read(there[0], &ball, 1) > 0) write(back[1], &ball, 1); return 0; }
void *nothing(void *_) { return 0; }"""
BRIEF_WAITS = {
    "threads that take turns": "pthread_t t; pipe(there); pipe(back); pthread_create(&t, 0, echo, 0);"
    "while (clock() < 200000) { write(there[1], &ball, 1); read(back[0], &ball, 1); }",
    "many short threads": "pthread_t t; while (clock() < 150000) pthread_create(&t, 0, nothing, 0), pthread_join(t, 0)",
    "a full stderr": FLOOD.format(2),
}

TABLE = {
    # Memory
    "memory within the limit": Row("AC", *c("touch(50 << 20)", TOUCH)),
    "memory over the limit": Row("MLE", *c("touch(400 << 20)", TOUCH)),
    "memory just over the limit": Row("MLE", *c("touch(66 << 20)", TOUCH), portable="any"),
    "an untouched 900 MB array": Row("AC", *c("big[5] = 1", "volatile char big[900000000];")),
    "a sparsely touched array, where the kernel would use huge pages": Row(
        "AC",
        *c(
            "madvise((void *)big, sizeof big, MADV_HUGEPAGE); for (int i = 0; i < 100; i++) big[i << 22] = 1",
            "_Alignas(4096) volatile char big[400 << 20];",
        ),
        portable="any",
    ),
    "one allocation larger than the machine": Row("MLE", *c("touch(1L << 45)", TOUCH), portable="RE"),
    "a refused allocation that is survived": Row("AC", *c("void *volatile p = malloc(1L << 45)")),
    "memory in page tables alone": Row(
        "MLE",
        *c(
            "volatile char *p = mmap(0, 1L << 36, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);"
            "madvise((void *)p, 1L << 36, MADV_NOHUGEPAGE); for (long i = 0; i < 1L << 36; i += 2 << 20) p[i];"
            "usleep(300000)"
        ),
        portable="AC",
    ),
    "memory after the first thread has ended": Row(
        "MLE",
        *c(
            "pthread_t t; pthread_create(&t, 0, eat, 0); pthread_exit(0)",
            TOUCH + "void *eat(void *_) { touch(200 << 20); sleep(30); return 0; }",
        ),
    ),
    "C++ memory": Row("MLE", "a.cpp", "#include <vector>\nint main() { return std::vector<int>(1e8, 1)[7]; }"),
    "C++ bad_alloc": Row("MLE", "a.cpp", "int main() { char *volatile p = new char[1L << 45]; }"),
    "Python memory": Row("MLE", "a.py", "a = [1] * 50_000_000\nprint(42)"),
    "Python MemoryError": Row("MLE", "a.py", "a = [1] * 10**13\nprint(42)"),
    "Java memory": Row(
        "MLE", *java("List<int[]> l = new ArrayList<>(); while (l.size() < 400) l.add(new int[1 << 18])")
    ),
    "Go memory": Row("MLE", *go("a := make([]byte, 400<<20); for i := range a { a[i] = 1 }")),
    "Rust memory": Row("MLE", *rust("std::hint::black_box(vec![1u8; 400 << 20])")),
    "JavaScript memory": Row("MLE", "a.js", "a = []; while (a.length < 400) a.push(Array(1 << 17).fill(1.5))"),
    # The stack
    "deep recursion": Row("AC", *c("down(300000)", RECURSE)),
    "endless recursion": Row("MLE", *c("down(-1)", RECURSE), portable="any"),
    "raising its own stack limit": Row(
        "AC",
        *c("struct rlimit l; getrlimit(RLIMIT_STACK, &l); l.rlim_cur *= 2; if (setrlimit(RLIMIT_STACK, &l)) abort()"),
    ),
    # Time
    "an endless loop": Row("TLE", *c("burn((void *)20000)", BURN), INSTANT),
    "a slow answer inside the grace period": Row("TLE", *c("burn((void *)210)", BURN), BRIEF),
    "an answer in time": Row("AC", *c("burn((void *)150)", BURN), BRIEF),
    "sleeping, then answering": Row("TLE", *c("usleep(400000)"), INSTANT),
    "sleeping in short naps": Row("TLE", *c("for (int i = 0; i < 1000; i++) usleep(1000)"), INSTANT),
    "a short nap": Row("AC", *c("usleep(50000)")),
    "stopping itself": Row("TLE", *c("raise(SIGSTOP)"), INSTANT),
    "closing its streams and sleeping": Row("TLE", *c("close(0); close(1); close(2); sleep(20)"), INSTANT),
    "threads' time adds up": Row(
        "TLE", *c("pthread_t t; pthread_create(&t, 0, burn, (void *)400); burn((void *)400)", BURN), BRIEF
    ),
    # Output
    "an output flood": Row("OLE", *c(FLOOD.format(1))),
    "a flood that ignores its signals": Row(
        "OLE", *c("signal(SIGXFSZ, SIG_IGN); signal(SIGPIPE, SIG_IGN);" + FLOOD.format(1) + "; sleep(30)")
    ),
    "a Python flood": Row("OLE", "a.py", "for _ in range(100_000): print('x' * 1000)"),
    "a Java flood": Row("OLE", *java('for (int i = 0; i < 100000; i++) System.out.println("x".repeat(1000))')),
    "a flood into a file": Row(
        "OLE", *c('signal(SIGXFSZ, SIG_IGN); int f = fileno(fopen("tmp.txt", "w"));' + FLOOD.format("f"))
    ),
    "100 MB of unread stderr": Row("AC", *c(FLOOD.format(2))),
    "output that is not UTF-8": Row("WA", *c(r'puts("\xff\xfe")')),
    # Endings
    "a crash": Row("RE", *c("*(volatile int *)0 = 1")),
    "abort after the answer": Row("RE", *c('puts("42"); fflush(stdout); abort()')),
    "a status after the answer": Row("RE", *c('puts("42"); exit(3)')),
    # Habits
    "system(pause)": Row("AC", *c('system("pause")')),
    "freopen of a missing file": Row("AC", *c('if (freopen("input.txt", "r", stdin)) abort()')),
    "standard streams by name": Row(
        "AC",
        *c(
            'if (!fopen("/dev/stdin", "r") || !fopen("/dev/stderr", "w")) abort();'
            'if (!freopen("/dev/stdout", "w", stdout)) abort()'
        ),
    ),
    "null and random devices": Row("AC", *c('if (!fopen("/dev/null", "w") || !fopen("/dev/urandom", "r")) abort()')),
    "mapping stdin": Row(
        "AC",
        *c(
            "if (*(char *)mmap(0, 3, PROT_READ, MAP_SHARED, 0, 0) != '4') abort();"
            "*(char *)mmap(0, 3, PROT_READ | PROT_WRITE, MAP_PRIVATE, 0, 0) = 0"
        ),
    ),
    "stdin's size from fstat": Row("AC", "a.py", "import os\nprint(os.read(0, os.fstat(0).st_size).decode())"),
    "Python's library": Row(
        "AC", "a.py", "import asyncio, datetime, decimal, hashlib, random, sqlite3, statistics, zlib\nprint(42)"
    ),
    "Java's library and threads": Row(
        "AC",
        *java(
            'java.nio.file.Files.readAllBytes(java.nio.file.Path.of("/dev/stdin"));'
            "UUID.randomUUID(); new Date().toString();"
            'String.format("%.2f", 1.0); java.util.stream.IntStream.range(0, 99).parallel().sum();'
            'Thread t = new Thread(null, () -> {}, "", 1 << 28); t.start(); t.join()'
        ),
    ),
    "Go's scheduler": Row(
        "AC", *go("c := make(chan int); go func() { runtime.GC(); c <- 1 }(); <-c", '"fmt"; "runtime"')
    ),
    "Rust's threads": Row("AC", *rust("std::thread::spawn(|| std::collections::HashSet::from([1])).join().unwrap()")),
    "Node's readline": Row("AC", "a.js", 'require("readline").createInterface(process.stdin).on("line", console.log)'),
}


COSTLY_REPEATS = ("a Java flood", "C++ bad_alloc")


def trials():
    """The portable runner treats every language alike, so C and Python stand for the rest outside `make verify`."""
    for name, row in TABLE.items():
        for runner, verdict in (("sandbox", row.verdict), ("portable", row.portable or row.verdict)):
            repeats = name in COSTLY_REPEATS or (runner == "portable" and row.file not in ("a.c", "a.py"))
            if verdict != "any":
                marks = pytest.mark.verify if repeats else ()
                yield pytest.param(row, runner, verdict, id=f"{name}-{runner}", marks=marks)


@pytest.mark.parametrize(("row", "runner", "verdict"), list(trials()), indirect=["runner"])
def test_verdict(row, runner, verdict, machine, needs):
    needs(*{"a.go": ["go"], "a.rs": ["rustc"], "a.js": ["node"], "Main.java": ["javac"]}.get(row.file, ["g++"]))
    job = build(machine, row.file, row.source).job(row.limits, b"42\n")
    run = runner.run(job)
    assert verdict_of(run, job) == verdict, run


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to a core")
@pytest.mark.parametrize("sandbox", [True, False])
def test_naps_count_although_watching_them_takes_their_core(machine, needs, sandbox):
    needs("gcc")
    # As a batch job, it does not displace the watcher when it wakes.
    naps = "sched_setscheduler(0, 3, &(struct sched_param){0}); for (int i = 0; i < 3000; i++) usleep(300)"
    job = build(machine, *c(naps, "#include <sched.h>\n")).job(INSTANT, b"42\n")
    cores = os.sched_getaffinity(0)
    with ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {max(cores)})
        run = stack.enter_context(closing(open_runner(sandbox))).run(job)
    assert verdict_of(run, job) == "TLE", run


def test_a_tiny_program_is_not_charged_for_the_harness(machine, runner):
    ballast = b"x" * (100 << 20)
    run = runner.run(build(machine, *c("")).job(ROOMY))
    assert 0 < run.peak_mib < 4 < len(ballast)
    assert 0 < run.cpu_seconds < 0.1
    assert run.idle_seconds < 0.05


def test_peak_memory_is_what_was_touched(machine, runner):
    run = runner.run(build(machine, *c("touch(40 << 20); usleep(300000)", TOUCH)).job(ROOMY))
    assert 39 < run.peak_mib < 44


def test_reading_a_large_input_is_not_memory(machine, runner):
    job = build(machine, *c("static char b[1 << 16]; while (read(0, b, sizeof b) > 0)")).job(
        Limits(20, 16), bytes(48 << 20)
    )
    assert verdict_of(runner.run(job), job) == Verdict.AC


@pytest.mark.parametrize("body", BRIEF_WAITS.values(), ids=BRIEF_WAITS.keys())
def test_waiting_for_a_thread_or_for_the_runner_is_not_idle(machine, runner, body):
    run = runner.run(build(machine, *c(body, PING_PONG)).job(ROOMY))
    assert run.exit_code == 0
    assert run.idle_seconds < 0.03


@pytest.mark.parametrize(("milliseconds", "near"), [(100, False), (265, True), (20000, False)])
def test_only_a_run_just_over_the_limit_is_a_near_miss(machine, runner, milliseconds, near):
    job = build(machine, *c(f"burn((void *){milliseconds})", BURN)).job(BRIEF)
    assert is_near_miss(runner.run(job), BRIEF) == near


def test_a_sanitizer_names_the_line(machine, sandbox):
    source = "int main(int n, char **_) {\n  int *a = new int[2];\n  return a[n + 1];\n}"
    job = build(machine, "a.cpp", source, sanitize=True).job(ROOMY)
    run = sandbox.run(job)
    assert verdict_of(run, job) == Verdict.RE
    assert b"a.cpp:3" in run.stderr
