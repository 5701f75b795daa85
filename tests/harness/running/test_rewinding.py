"""A rewound run must be told from a launch by nothing but its speed, and anything unusual must be left to a launch."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from harness.running.choose import open_runner
from harness.running.facts import Limits
from tests.harness.running.helpers import LIMITS, build, eventually, is_alive, verdict_of

# The first letter of the input says what to do. Each state that a run could leave behind is printed and then changed.
SOURCE = r"""
#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
int seven = 7, zero, constructed;
char sparse[100 << 20];
__thread int own;
__attribute__((constructor)) void construct(void) { constructed++; }
void goodbye(void) { puts("goodbye"); }
__attribute__((noinline, optimize("O0"))) int deep(void) { char far[1 << 20]; return far[0]++; }
int main(int argc, char **argv) {
    char *early = malloc(100), *volatile nowhere = 0;
    int letter = getchar();
    volatile char *heap = sbrk(1 << 20), *mapped = realloc(malloc(1 << 20), 4 << 20);
    printf("%c %d %d %d %d %d ", letter, seven++, zero++, constructed++, own++, sparse[50 << 20]++);
    printf("%d %d %d %d %d ", early[50]++, heap[999999]++, mapped[3 << 20]++, deep(), rand());
    printf("%d %d %s\n", fegetround(), !fopen("input.txt", "r"), argv[argc - 1] + (argc == 1) * strlen(argv[0]));
    fputs("noted", stderr);
    fesetround(FE_UPWARD);
    atexit(goodbye);
    switch (letter) {
    case 'b': _exit(0); /* Its buffer is never written. */
    case 'c': fclose(stdout); break;
    case 'S': *nowhere = 1;
    case 'A': abort();
    case 'X': return 3;
    case 'T': for (volatile long i = 0; i < 20000000000; i++) continue; break;
    case 'Z': sleep(5); break;
    case 'O': for (int i = 0; i < 100000; i++) puts("0123456789"); break;
    case 'M': memset(sparse, 1, sizeof sparse); return sparse[zero] - 1;
    case 'F': fputs("kept", fopen("input.txt", "w")); break;
    case 'I': signal(SIGSEGV, SIG_IGN); break;
    case 'K': printf("%d", fork() < 0); break;
    case 'P': printf("%p", &letter); break;
    }
}
"""


@pytest.fixture(scope="module")
def program(machine, needs):
    needs("gcc")
    return build(machine, "a.c", SOURCE)


@pytest.fixture
def runner():
    with closing(open_runner(sandbox=True)) as opened:
        if not opened.can_rewind:
            pytest.skip("rewinding needs Landlock and x86-64")
        yield opened


def warmed(runner, job):
    """Returns the job, once its runs are being rewound."""
    assert any(runner.run(replace(job, stdin=b"a")).rewound for _ in range(30))
    return job


def facts(run):
    return run.exit_code, run.signal, run.stdout, run.stderr


@pytest.mark.parametrize("arguments", [(), ("1",)], ids=["saved at the first read", "saved before main"])
def test_no_state_passes_from_one_run_to_the_next(runner, program, arguments):
    job = warmed(runner, program.job(LIMITS, args=arguments, warm=True))
    inputs = [b"a", b"b and more than it reads", b"c", b"", b"a"]
    launched = [facts(runner.run(program.job(LIMITS, text, args=arguments))) for text in inputs]
    assert launched[0][2].startswith(b"a 7 0 1 0 0 0 0 0 0 ")
    assert [facts(run) for run in runner.rewound_runs(job, inputs * 3)] == launched * 3


def test_each_run_gets_its_own_arguments(runner, program):
    warmed(runner, program.job(LIMITS, args=["1"], warm=True))
    for word in ("22", "a longer word", "3"):
        run = runner.run(program.job(LIMITS, b"a", args=[word], warm=True))
        assert run.rewound
        assert run.stdout.endswith(f" {word}\ngoodbye\n".encode())


@pytest.mark.parametrize(
    ("letter", "verdict"),
    {
        "S": "RE",
        "A": "RE",
        "X": "RE",
        "T": "TLE",
        "Z": "TLE",
        "O": "OLE",
        "M": "MLE",
        "F": "WA",
        "I": "WA",
        "K": "WA",
    }.items(),
)
def test_anything_unusual_is_left_to_a_launch_and_leaves_no_trace(runner, program, letter, verdict):
    limits = Limits(0.1 if verdict == "TLE" else 20, 64, output_mib=0.25)
    job = warmed(runner, program.job(limits, b"a", warm=True))
    before = runner.run(job)
    assert len(runner.rewound_runs(job, [b"a", letter.encode(), b"a"])) <= 1
    run = runner.run(replace(job, stdin=letter.encode()))
    assert (verdict_of(run, job), run.rewound) == (verdict, False)
    assert facts(runner.run(warmed(runner, job))) == facts(before)


def test_a_difference_from_a_launch_ends_the_rewinding(runner, program):
    job = warmed(runner, program.job(LIMITS, b"a", warm=True))
    assert runner.run(job).rewound and runner.run(job).rewound and runner.recheck()
    assert runner.run(replace(job, stdin=b"P")).rewound
    assert not runner.recheck()
    assert not any(runner.run(job).rewound for _ in range(12))


def test_some_runs_are_compared_with_a_launch_unasked(runner, program):
    job = warmed(runner, program.job(LIMITS, b"a", warm=True))
    assert sum(len(runner.rewound_runs(job, [b"P"] * 50)) for _ in range(8)) < 200
    assert not runner.run(job).rewound


def test_only_a_job_that_allows_it_is_rewound(runner, program):
    warmed(runner, program.job(LIMITS, warm=True))
    assert not runner.run(program.job(LIMITS, b"a")).rewound
    assert not runner.run(program.job(LIMITS, b"a", files={"input.txt": b""}, warm=True)).rewound


def test_a_program_that_cannot_be_rewound_is_launched(runner, machine):
    script = machine.build(replace(build(machine, "a.c", SOURCE).program, language="executable").with_source(SHELL))
    runs = [runner.run(script.executable.job(LIMITS, b"42\n", warm=True)) for _ in range(12)]
    assert {(run.stdout, run.rewound) for run in runs} == {(b"42\n", False)}


SHELL = "#!/bin/sh\nread a\necho $a\n"


def test_closing_leaves_no_process(runner, program):
    def descendants(pid):
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
        return {*children, *(further for child in children for further in descendants(child))}

    others = descendants("self")
    warmed(runner, program.job(LIMITS, warm=True))
    started = descendants("self") - others
    assert "rewinder\n" in {Path(f"/proc/{pid}/comm").read_text() for pid in started}
    runner.close()
    assert eventually(lambda: not any(map(is_alive, started)))
