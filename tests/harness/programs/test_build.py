"""The build cache, and the line between a compile error and the machine's fault."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from harness.errors import JudgeError
from harness.programs import builder
from harness.programs.build import PRECOMPILE_FROM, build, prepare_batch, prune
from harness.programs.languages import LANGUAGES
from harness.programs.recipes.native import can_use_precompiled_header
from harness.running.choose import open_runner
from harness.running.facts import Limits
from tests.harness.programs.helpers import LIMITS, program_of, slow

SEVEN = program_of({"a.c": '#include <stdio.h>\nint main() { puts("7"); }'})


class Watched:
    """A real runner that records its jobs, and can have each changed on its way."""

    def __init__(self, runner):
        self.runner, self.jobs, self.change = runner, [], lambda job: job

    def run(self, job):
        self.jobs.append(job)
        return self.runner.run(self.change(job))


@pytest.fixture
def runner(tmp_path, monkeypatch, needs):
    needs("gcc")
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    with closing(open_runner(sandbox=False)) as real:
        yield Watched(real)


def prints(built, runner):
    return runner.runner.run(built.executable.job(LIMITS)).stdout


def folder_of(built):
    return Path(built.executable.command.argv[0]).parent


@pytest.mark.parametrize("program", [SEVEN, program_of({"a.py": "if"})])
def test_the_second_build_runs_no_compiler(runner, program):
    first, launches = build(program, runner), len(runner.jobs)
    assert build(program, runner) == first
    assert len(runner.jobs) == launches > 0


def test_builders_at_once_share_one_build(runner):
    def one_builder(_):
        with closing(open_runner(sandbox=False)) as own:
            watched = Watched(own)
            assert prints(build(SEVEN, watched), watched) == b"7\n"
            return len(watched.jobs)

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(one_builder, range(4))) == 1


DAMAGE = {
    "a changed binary": lambda folder: (folder / "main").write_bytes(b"x" * (folder / "main").stat().st_size),
    "no right to execute": lambda folder: (folder / "main").chmod(0o644),
    "a lost folder": shutil.rmtree,
    "a garbled record": lambda folder: (folder.parent / "record.json").write_bytes(b"\xff["),
    "a record of another shape": lambda folder: (folder.parent / "record.json").write_text("[]"),
    "a lost cache": lambda folder: shutil.rmtree(folder.parents[2]),
}


@pytest.mark.parametrize("damage", slow(DAMAGE, "no right to execute", "a lost folder", "a record of another shape"))
def test_a_damaged_build_is_made_again(runner, damage):
    DAMAGE[damage](folder_of(build(SEVEN, runner)))
    assert prints(build(SEVEN, runner), runner) == b"7\n"
    assert len(runner.jobs) == 2


def killed(job):
    return replace(job, command=replace(job.command, argv=("/bin/sh", "-c", "kill -9 $$")))


def writing_to_a_full_device(job):
    return replace(job, command=replace(job.command, argv=(job.command.argv[0], "-S", "a.c", "-o", "/dev/full")))


def without_headers(job):
    return replace(job, command=replace(job.command, argv=(*job.command.argv, "-nostdinc")))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (killed, "killed by signal 9"),
        (writing_to_a_full_device, "No space left on device"),
        (without_headers, "fails even on a correct program"),
    ],
)
def test_the_machines_fault_is_a_judge_error_and_is_not_cached(runner, mishap, message):
    runner.change = mishap
    with pytest.raises(JudgeError, match=message):
        build(SEVEN, runner)
    runner.change = lambda job: job
    assert prints(build(SEVEN, runner), runner) == b"7\n"


def test_a_program_cannot_pass_its_error_off_as_the_machines(runner):
    assert build(program_of({"a.c": "#error No space left on device"}), runner).executable is None


def test_a_compile_that_breaks_its_limit_is_a_compile_error(runner, monkeypatch):
    build(LANGUAGES["c"].self_test_program(), runner)
    monkeypatch.setattr(builder, "COMPILE_LIMITS", Limits(time_seconds=0.2, memory_mib=2048))
    doubling = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(24))
    built = build(program_of({"a.c": f"#define A0\n{doubling}A24\nint main() {{}}"}), runner)
    assert built.executable is None
    assert built.messages.startswith("compiling took more than 0.2 s")
    assert not any("-std=gnu2x" in job.command.argv for job in runner.jobs)


def test_a_path_that_leaves_the_program_is_refused(runner):
    with pytest.raises(JudgeError, match="leaves its folder"):
        build(program_of({"../a.py": "print(7)"}), runner)


def test_pruning_drops_the_least_recently_used_but_nothing_in_use(runner):
    old, recent, in_use = (
        folder_of(build(SEVEN.with_source(f"int main() {{ return {n}; }}"), runner)) for n in range(3)
    )
    for folder, age in ((old, 200), (recent, 100)):
        os.utime(folder.parent, (time.time() - age,) * 2)
    prune(limit=int((old / "main").stat().st_size * 2.5))
    assert [folder.exists() for folder in (old, recent, in_use)] == [False, True, True]
    prune(limit=0)
    assert [folder.exists() for folder in (old, recent, in_use)] == [False, False, True]


def test_a_finished_process_protects_nothing(runner, tmp_path):
    script = (
        "from harness.programs.build import build; from harness.programs.languages import LANGUAGES\n"
        "from harness.running.choose import open_runner\n"
        "print(build(LANGUAGES['executable'].self_test_program(), open_runner(False)).executable.command.argv[-1])"
    )
    built = Path(subprocess.check_output([sys.executable, "-c", script], text=True).strip())
    assert built.exists()
    time.sleep(0.2)
    prune(limit=0)
    assert not built.exists()


def test_a_small_batch_precompiles_nothing(runner, needs):
    needs("g++")
    one = program_of({"a.cpp": "#include <bits/stdc++.h>\nint main() {}"})
    prepare_batch([one] * 20 + [SEVEN] * 20, runner)
    assert runner.jobs == []


@pytest.mark.parametrize(("first", "usable"), [("// mine", True), ("#define NDEBUG", False)])
def test_the_precompiled_header_serves_only_where_it_comes_first(first, usable):
    assert can_use_precompiled_header(program_of({"a.cpp": f"{first}\n#include <bits/stdc++.h>"})) == usable


@pytest.mark.verify
def test_the_precompiled_header_is_used_and_changes_nothing(machine, needs):
    needs("g++")
    runner = Watched(machine.runner)
    body = '\n#include <bits/stdc++.h>\nint main() { std::cout << std::vector{7}[0] << "NAME"; }'
    batch = [
        program_of({"a.cpp": "// mine\n#include <bits/stdc++.h>" + body.replace("NAME", str(number))})
        for number in range(PRECOMPILE_FROM)
    ]
    prepare_batch(batch, runner)
    # -H marks a precompiled header that is in use with "!".
    runner.change = lambda job: replace(job, command=replace(job.command, argv=(*job.command.argv, "-H")))
    built = build(batch[0], runner)
    assert built.messages.startswith("! ")
    assert prints(built, runner) == b"70"
    configured = build(program_of({"a.cpp": "#define NDEBUG" + body}), runner)
    assert configured.messages.startswith(". ")
