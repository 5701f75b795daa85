"""Nothing outlives its run or the harness."""

import os
import signal
from contextlib import closing, suppress
from pathlib import Path

import pytest

from harness.errors import JudgeError
from harness.running.facts import Command, Job, Limits
from tests.harness.running.helpers import LIMITS, Agent, eventually, is_alive, shell, stat_of

# A worker that holds copies of all the agent's descriptors, and outlives it until the test closes its stdin.
FORK_ON_SIGNAL = """
import os, select, signal
def fork(*_):
    if not os.fork():
        poll = select.poll(); poll.register(0, 0); poll.poll(60000)
        os._exit(0)
signal.signal(signal.SIGUSR1, fork)
"""


def lingering(stage, act, workspace=None, limits=LIMITS):
    command = Command((str(stage / "attempt"), act), workspace=workspace)
    return Job(command, limits, outputs=("pid",))


def find_pid(agent, place):
    def look():
        folders = [folder for top in {agent.cache / "runs", agent.runs, place} for folder, _, _ in os.walk(top)]
        files = filter(Path.exists, (Path(folder, "pid") for folder in folders))
        with suppress(FileNotFoundError):  # A run that is repeated makes the file anew.
            return next((pid for file in files if (pid := int(file.read_text() or 0)) and is_alive(pid)), None)

    pid = eventually(look)
    assert pid
    assert eventually(lambda: stat_of(agent.process.pid)[0] == "S")  # It has finished starting the program.
    return pid


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT], ids=["kill-9", "ctrl-c"])
@pytest.mark.parametrize(
    ("runner", "act"), [("sandbox", "linger"), ("sandbox", "linger-in-child"), ("portable", "linger-in-child")]
)
def test_programs_end_with_the_harness(stage, user, place, runner, act, number):
    with closing(Agent(stage, user)) as agent:
        agent.send(runner, lingering(stage, act, None if act == "linger" else place))
        pid = find_pid(agent, place)
        parent = int(stat_of(pid)[1])
        os.killpg(agent.process.pid, number)
        assert eventually(lambda: not is_alive(pid) and not is_alive(parent), seconds=10)


@pytest.mark.parametrize("runner", ["sandbox", "portable"])
def test_a_forked_worker_does_not_keep_the_programs_of_its_parent_alive(stage, user, place, runner):
    with closing(Agent(stage, user, FORK_ON_SIGNAL)) as agent:
        agent.send(runner, lingering(stage, "linger"))
        pid = find_pid(agent, place)
        children = Path(f"/proc/{agent.process.pid}/task/{agent.process.pid}/children")
        before = len(children.read_text().split())
        agent.process.send_signal(signal.SIGUSR1)
        assert eventually(lambda: len(children.read_text().split()) > before)
        agent.process.kill()
        assert eventually(lambda: not is_alive(pid), seconds=10)


@pytest.mark.parametrize("runner", ["sandbox", "portable"])
def test_ctrl_c_does_not_reach_the_program(stage, user, place, runner):
    """A worker leaves Ctrl-C to the harness. Had the program felt it, its verdict would be RE."""
    with closing(Agent(stage, user, "import signal; signal.signal(signal.SIGINT, lambda *_: None)")) as agent:
        agent.send(runner, lingering(stage, "linger"))
        pid = find_pid(agent, place)
        os.killpg(agent.process.pid, signal.SIGINT)
        os.kill(pid, signal.SIGUSR2)
        assert agent.receive().signal == signal.SIGUSR2


@pytest.mark.parametrize("runner", ["sandbox", "portable"])
def test_a_program_that_is_killed_from_outside_is_run_again(stage, agent, place, runner):
    agent.send(runner, lingering(stage, "linger"))
    os.kill(first := find_pid(agent, place), signal.SIGKILL)
    assert eventually(lambda: not is_alive(first), seconds=10)
    os.kill(find_pid(agent, place), signal.SIGUSR2)
    assert agent.receive().signal == signal.SIGUSR2


@pytest.mark.parametrize("act", ["linger", "linger-in-child"])
def test_a_killed_launcher_takes_its_programs_along_and_is_replaced(stage, agent, place, act):
    agent.send("sandbox", lingering(stage, act, None if act == "linger" else place))
    for _ in range(3):  # The run is tried so often before the harness gives up.
        pid = find_pid(agent, place)
        os.kill(os.getpgid(pid), signal.SIGKILL)
        assert eventually(lambda pid=pid: not is_alive(pid), seconds=10)
    error = agent.receive()
    assert isinstance(error, JudgeError)
    assert "launcher died" in str(error)
    assert agent.run("sandbox", shell("echo again")).stdout == b"again\n"


@pytest.mark.parametrize(
    ("runner", "act"), [("sandbox", "leave-child"), ("sandbox", "leave-daemon"), ("portable", "leave-child")]
)
def test_children_end_with_the_run(stage, agent, place, runner, act):
    run = agent.run(runner, lingering(stage, act, place))
    assert run.exit_code == 0
    assert eventually(lambda: not is_alive(int(run.outputs["pid"])), seconds=10)


def test_a_daemon_does_escape_without_the_sandbox(stage, agent, place):
    pid = int(agent.run("portable", lingering(stage, "leave-daemon", place)).outputs["pid"])
    assert is_alive(pid)
    os.kill(pid, signal.SIGKILL)


def test_a_compiler_that_is_stopped_leaves_no_child(stage, agent, place):
    run = agent.run("sandbox", lingering(stage, "linger-in-child", place, Limits(0.2, 64)))
    assert run.stopped_for == "time"
    assert not is_alive(int(run.outputs["pid"]))


def test_a_runner_inherited_through_fork_leaves_the_parents_alone(runner):
    assert runner.run(shell("echo before")).stdout == b"before\n"
    if (child := os.fork()) == 0:
        try:
            output = runner.run(shell("echo child")).stdout
            runner.close()
            os._exit(output != b"child\n")
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert runner.run(shell("echo after > scratch.txt && echo after")).stdout == b"after\n"
