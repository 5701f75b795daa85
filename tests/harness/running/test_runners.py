"""What both runners promise beyond verdicts."""

import os
import signal
import subprocess
import sys
import tracemalloc
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from harness.errors import JudgeError
from harness.running import sampling
from harness.running.facts import STDERR_HALF, Command, Job, Limits
from harness.running.folder import MOST_FILES, WorkFolder
from tests.harness.running.helpers import LIMITS, build, eventually, shell, verdict_of

BRIEF = Limits(0.2, 64)


def test_files_go_in_and_outputs_come_back_for_one_run_only(runner):
    script = "read a < data/in; echo $a > feedback/message.txt"
    job = shell(script, files={"data/in": b"hello\n"}, outputs=("feedback/message.txt", "feedback/score.txt"))
    assert runner.run(job).outputs == {"feedback/message.txt": b"hello\n"}
    assert runner.run(shell("echo *")).stdout == b"*\n"


@pytest.mark.parametrize(
    ("count", "width", "breach"),
    [(MOST_FILES, 1, None), (MOST_FILES + 1, 1, "output"), (3, 1000, None), (5, 1000, "output")],
)
def test_a_program_makes_files_within_the_limits(runner, count, width, breach):
    script = f"i=0; while [ $i -lt {count} ]; do printf %{width}s x > f$i; i=$((i + 1)); done"
    run = runner.run(shell(script, Limits(20, 64, output_mib=1 / 1024)))
    assert (run.stopped_for, run.stderr) == (breach, b"")
    assert runner.run(shell("echo *")).stdout == b"*\n"


def test_a_given_file_is_not_the_programs_output(runner):
    job = shell("", Limits(20, 64, output_mib=1), files={"output.txt": bytes(2 << 20)})
    assert runner.run(job).stopped_for is None


def test_nothing_passes_from_run_to_run(runner):
    assert runner.run(shell("echo note > scratch.txt; read a < scratch.txt; echo $a >&2")).stderr == b"note\n"
    run = runner.run(shell("[ -e scratch.txt ] && a=kept; read b; echo [$a$b]"))
    assert (run.stdout, run.stderr) == (b"[]\n", b"")


@pytest.mark.parametrize("name", ["../escape", "/tmp/escape"])
def test_a_file_outside_the_folder_is_refused(runner, name):
    with pytest.raises(JudgeError, match="leads out of the working folder"):
        runner.run(shell("", files={name: b""}))


def test_a_missing_program_is_the_judges_fault(runner, tmp_path):
    with pytest.raises(JudgeError, match=f"cannot start {tmp_path}/absent"):
        runner.run(Job(Command((f"{tmp_path}/absent",)), LIMITS))
    assert runner.run(shell("exit 127")).exit_code == 127


def test_a_program_made_anew_at_the_same_path_runs(runner, tmp_path):
    for word in ("one", "two"):
        (tmp_path / word).write_text(f"echo {word}")
        script = (tmp_path / word).replace(tmp_path / "script")
        run = runner.run(Job(Command(("/bin/sh", str(script)), readable=(script,)), LIMITS))
        assert run.stdout.decode().strip() == word


def test_arguments_and_bytes_arrive_unchanged(runner):
    everything = bytes(range(256)) * 4000
    assert runner.run(Job(Command(("/bin/cat",)), LIMITS, everything)).stdout == everything
    words = ("", "a b", "$HOME", "迷宫", "\udcff")
    run = runner.run(Job(Command(("/usr/bin/printf", "%s|", *words)), LIMITS))
    assert run.stdout == os.fsencode("|".join(words) + "|")


@pytest.mark.parametrize(("size", "breach"), [(1 << 20, None), ((1 << 20) + 1, "output")])
def test_the_output_limit_is_exact(runner, size, breach):
    run = runner.run(Job(Command(("/bin/cat",)), Limits(20, 64, output_mib=1), b"x" * size))
    assert run.stopped_for == breach


def test_a_flood_costs_the_harness_no_memory(runner, machine):
    source = (
        "import os\nfor _ in range(20): os.write(2, bytes(1 << 20))\nfor _ in range(40): os.write(1, bytes(1 << 20))"
    )
    job = build(machine, "a.py", source).job(Limits(20, 64, output_mib=16))
    tracemalloc.start()
    try:
        assert runner.run(job).stopped_for == "output"
        assert tracemalloc.get_traced_memory()[1] < 8 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("count", [10, 12000, 100000])
def test_stderr_keeps_its_start_and_its_end(runner, machine, count):
    job = build(machine, "a.py", "import sys\nsys.stderr.write(sys.stdin.read())").job
    text = "".join(f"{number}\n" for number in range(count)).encode()
    kept = text if len(text) <= 2 * STDERR_HALF else text[:STDERR_HALF] + text[-STDERR_HALF:]
    assert runner.run(job(LIMITS, text)).stderr == kept


def test_many_runs_leak_no_descriptors(runner):
    def count_after(runs):
        for number in runs:
            assert (
                runner.run(Job(Command(("/bin/true",), readable=(Path(f"/absent/{number}"),)), LIMITS)).exit_code == 0
            )
            runner.connect(shell(""), shell(""))
        return len(list(Path("/proc/self/fd").iterdir()))

    assert count_after(range(15)) >= count_after(range(15, 25))


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("a.c", '#include <time.h>\n#include <stdio.h>\nint main() { while (clock() < 60000); puts("42"); }'),
        pytest.param(
            "Main.java",
            "class Main { public static void main(String[] a) { System.out.println(42); } }",
            marks=pytest.mark.verify,
        ),
    ],
    ids=["c", "java"],
)
def test_a_program_starved_of_cpu_is_not_too_slow(runner, machine, needs, file, source):
    needs("javac" if file == "Main.java" else "gcc")
    job = build(machine, file, source).job(Limits(0.3 if file == "Main.java" else 0.15, 256))
    cores = os.sched_getaffinity(0)
    with ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        for _ in range(8):
            spin = ["/bin/sh", "-c", "ulimit -t 10; while :; do :; done"]
            spinner = stack.enter_context(subprocess.Popen(spin, start_new_session=True))
            stack.callback(spinner.kill)
        run = stack.enter_context(closing(type(runner)())).run(job)
    assert run.wall_seconds > 2 * run.cpu_seconds
    assert run.idle_seconds < 0.1
    assert verdict_of(run, job) == "AC"


def compiler(script, workspace, limits):
    return Job(
        Command(
            ("/bin/sh", "-c", script), (("PATH", "/usr/bin:/bin"),), (Path("/usr/bin"), Path("/bin")), (), workspace
        ),
        limits,
    )


def test_a_compilers_children_share_one_memory_limit(runner, tmp_path):
    child = "(dd if=/dev/urandom bs=20M count=1 iflag=fullblock | sleep 20) & "
    assert runner.run(compiler(child * 5 + "wait", tmp_path, Limits(10, 64))).stopped_for == "memory"


def test_a_compilers_children_share_one_time_limit(runner, tmp_path):
    run = runner.run(
        compiler("for n in $(seq 100); do head -c 20M /dev/urandom | cksum; done", tmp_path, Limits(0.2, 64, 999))
    )
    assert run.stopped_for == "time"


def test_a_compiler_cannot_fill_the_disk_with_small_files(sandbox, portable, tmp_path):
    job = compiler("for n in $(seq 100); do head -c 500K /dev/urandom > $n; done", tmp_path, Limits(20, 64, 1))
    assert sandbox.run(job).stopped_for == "output"
    assert portable.run(job).exit_code == 0


def test_an_abandoned_folder_is_removed_and_one_in_use_is_kept():
    with closing(WorkFolder()) as used:
        abandoned = used.path.with_name("abandoned")
        abandoned.mkdir()
        for folder in (used.path, abandoned):
            os.utime(folder, (0, 0))
        WorkFolder().close()
        assert used.path.exists()
        assert not abandoned.exists()


def test_ps_tells_the_same_as_proc(needs):
    """macOS has only ps."""
    needs("ps")
    script = "import sys; a = b'x' * (30 << 20); print(flush=True); sys.stdin.read()"
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-S", "-c", script], stdin=pipe, stdout=pipe, start_new_session=True
    ) as child:
        child.stdout.readline()
        assert eventually(lambda: not sampling.sample_from_ps(child.pid).busy)
        by_ps, by_proc = sampling.sample_from_ps(child.pid), sampling.sample_from_proc(child.pid)
    assert by_ps.resident_bytes == pytest.approx(by_proc.resident_bytes, rel=0.1)
    assert by_ps.resident_bytes > 30 << 20


class TestDialogue:
    def test_each_hears_the_other(self, runner):
        talk = runner.connect(
            shell("read a; echo $((a + 1)); read _"),
            shell("echo 41; read b; echo $b > verdict; exit 42", outputs=("verdict",)),
        )
        assert (talk.interactor.exit_code, talk.interactor.outputs) == (42, {"verdict": b"42\n"})

    @pytest.mark.parametrize("interactor_first", [False, True])
    def test_the_one_that_left_is_seen_to_end_first(self, runner, interactor_first):
        leaves, follows = shell("exit 1"), shell("read _")
        for _ in range(20):
            talk = runner.connect(*((follows, leaves) if interactor_first else (leaves, follows)))
            assert talk.interactor_ended_first == interactor_first

    def test_the_submission_cannot_see_the_interactors_files(self, sandbox):
        interactor = shell('echo "$PWD/answer"; read _', files={"answer": b"42\n"})
        talk = sandbox.connect(shell('read path; read a < "$path"; echo'), interactor)
        assert b"Permission denied" in talk.submission.stderr

    def test_a_deadlock_counts_against_the_submission(self, runner):
        talk = runner.connect(shell("read _", Limits(0.05, 64)), shell("read _", Limits(0.05, 64)))
        assert (talk.submission.stopped_for, talk.interactor.stopped_for) == ("time", None)

    @pytest.mark.parametrize("work", ["time.sleep(0.35)", "while time.process_time() < 0.35: pass"])
    def test_waiting_for_the_interactor_is_free(self, runner, machine, work):
        slow = build(machine, "a.py", f"import time\n{work}\nprint(1)").job(LIMITS)
        talk = runner.connect(shell("read _", BRIEF), slow)
        assert (talk.submission.exit_code, talk.submission.stopped_for) == (0, None)
        assert talk.submission.charged_seconds < 0.2 < talk.submission.wall_seconds

    def test_a_sleeping_submission_is_too_slow(self, runner):
        talk = runner.connect(Job(Command(("/bin/sleep", "20")), Limits(0.05, 64)), shell("read _", BRIEF))
        assert (talk.submission.stopped_for, talk.interactor.stopped_for) == ("time", None)

    def test_a_long_exchange_is_not_idle_time(self, runner):
        asker = shell("n=0; while [ $n -lt 5000 ]; do echo $n; read n; done")
        talk = runner.connect(asker, shell("while read n; do echo $((n + 1)); done"))
        assert talk.submission.exit_code == 0
        assert talk.submission.idle_seconds + talk.interactor.idle_seconds < 0.03

    def test_closing_a_stream_is_seen_by_the_other_side(self, runner):
        talk = runner.connect(shell("while read a; do b=$a; done; echo $b"), shell("echo 7; exec >&-; read c; exit $c"))
        assert talk.interactor.exit_code == 7

    def test_writing_to_someone_who_has_left_ends(self, runner):
        chatter = shell("n=0; while [ $n -lt 200000 ] && echo words; do n=$((n + 1)); done")
        assert runner.connect(chatter, shell("")).submission.signal == signal.SIGPIPE

    def test_an_interactor_may_go_on_writing_to_a_submission_that_has_left(self, runner):
        chatter = shell("n=0; while [ $n -lt 30000 ]; do echo words || exit 1; n=$((n + 1)); done")
        assert runner.connect(shell(""), chatter).interactor.exit_code == 0
