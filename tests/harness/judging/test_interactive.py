from contextlib import closing

import pytest

from harness.judging.calling import ProgramTool
from harness.judging.judge import interact
from harness.model.verdict import Verdict
from harness.running.facts import Limits
from harness.work.machine import Machine
from tests.harness.judging.tools import LIMITS, program, rules, tool

SHORT = Limits(time_seconds=0.3, memory_mib=256)
DOUBLER = """
number = int(open(sys.argv[1]).read())
print(number, flush=True)
right = sys.stdin.readline().strip() == str(2 * number)
"""
KATTIS = tool(DOUBLER + "sys.exit(42 if right else 43)", "kattis")
ANSWERS = "print(2 * int(input()), flush=True)\n"


def converse(machine, problem, source, limits=LIMITS, args=()):
    executable = machine.build(program("import os, sys, time\n" + source, name="main.py")).executable
    return interact(machine, problem, executable, b"21\n", b"42\n", limits, args)[0]


@pytest.mark.parametrize(
    ("source", "limits", "verdict"),
    [
        (ANSWERS, LIMITS, "AC"),
        ("input(); print(0)", LIMITS, "WA"),
        ("", LIMITS, "WA"),
        ("input(); print(0, flush=True); input()", LIMITS, "WA"),
        ("input(); print(0, flush=True); sys.stdin.read(); time.sleep(20)", SHORT, "WA"),
        ("sys.exit(1)", LIMITS, "RE"),
        (ANSWERS + "sys.stdin.read(); sys.exit(1)", LIMITS, "RE"),
        (ANSWERS + "time.sleep(20)", SHORT, "TLE"),
        ("time.sleep(20)", SHORT, "TLE"),
        ("import signal; signal.alarm(30); input(); os.read(0, 1)", SHORT, "TLE"),
    ],
)
def test_precedence_of_verdicts(machine, source, limits, verdict):
    assert converse(machine, rules(interact=KATTIS), source, limits).verdict == verdict


@pytest.mark.parametrize(
    ("interactor", "message"),
    [
        ("sys.exit(0)", "status 0"),
        ("os.abort()", "signal 6"),
        ("def (", "does not build"),
        ("time.sleep(20)", "finish"),
    ],
)
@pytest.mark.verify
def test_a_faulty_interactor_outranks_the_submissions_failure(machine, interactor, message):
    judgement = converse(
        machine, rules(interact=tool(interactor, "kattis"), tool_limits=Limits(0.5, 256)), "input()", SHORT
    )
    assert judgement.verdict == Verdict.JE
    assert message in judgement.message


@pytest.mark.parametrize(
    ("ending", "limits", "verdict"),
    [("time.sleep(0.1); os.abort()", LIMITS, "RE"), ("time.sleep(20)", SHORT, "TLE"), ("os.read(0, 1)", SHORT, "TLE")],
)
@pytest.mark.verify
def test_a_quick_interactor_does_not_overtake_a_submission_that_dies_slowly(machine, needs, ending, limits, verdict):
    needs("gcc")
    source = "#include <stdio.h>\nint main() { getchar(); return 43; }"
    problem = rules(interact=ProgramTool(program(source, "c", "quick.c"), "kattis"))
    # The kernel closes a dying program's pipes before it reports the death; a second thread widens that gap.
    threaded = "import threading\nthreading.Thread(target=time.sleep, args=[20], daemon=True).start()\n"
    assert [converse(machine, problem, threaded + ending, limits).verdict for _ in range(3)] == [verdict] * 3


def test_talking_to_a_submission_that_has_gone_is_not_the_interactors_fault(machine):
    talker = tool("sys.stdin.read(); print('x\\n' * 200_000, flush=True); sys.exit(43)", "kattis")
    assert converse(machine, rules(interact=talker), "").verdict == Verdict.WA
    assert converse(machine, rules(interact=talker), "sys.exit(3)").verdict == Verdict.RE


def test_the_interactor_gets_the_cases_flags_and_the_submission_no_files(machine):
    interactor = tool("sys.exit(42 if sys.argv[4:] == ['hard'] and input() == 'False' else 43)", "kattis")
    source = "print(os.path.exists('case.in') or os.path.exists('case.ans'))"
    assert converse(machine, rules(interact=interactor), source, args=("hard",)).verdict == Verdict.AC


def test_a_testlib_interactor_decides_alone(machine):
    interactor = tool(DOUBLER + "sys.exit(0 if right else 'wrong answer not double')", "testlib")
    assert converse(machine, rules(interact=interactor), ANSWERS).verdict == Verdict.AC
    assert converse(machine, rules(interact=interactor), "print(1)").message == "wrong answer not double"


def test_a_checker_reads_what_a_testlib_interactor_wrote(machine):
    interactor = tool("print(21, flush=True); open(sys.argv[2], 'w').write(input())", "testlib")
    checker = tool("sys.exit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))", "testlib")
    problem = rules(interact=interactor, check=checker)
    assert converse(machine, problem, ANSWERS).verdict == Verdict.AC
    assert converse(machine, problem, "print(41)").verdict == Verdict.WA


@pytest.fixture(params=[True, False], ids=["sandbox", "portable"])
def either_machine(request):
    with closing(Machine(request.param)) as machine:
        yield machine


@pytest.mark.parametrize(("reply", "verdict"), [("0", "WA"), ("42", "RE"), ("end=''", "RE")])
def test_a_wrong_reply_comes_before_the_crash_that_follows_it(either_machine, reply, verdict):
    late = tool("time.sleep(0.2); sys.exit(42 if sys.stdin.readline() == '42\\n' else 43)", "kattis")
    assert converse(either_machine, rules(interact=late), f"print({reply}, flush=True); os._exit(3)").verdict == verdict


@pytest.mark.verify
def test_an_interactor_that_is_slow_to_start_still_judges_the_reply_first(either_machine):
    late = tool("time.sleep(1.5); input(); sys.exit(43)", "kattis")
    assert converse(either_machine, rules(interact=late), "print(0, flush=True); os._exit(3)").verdict == Verdict.WA


@pytest.mark.verify
def test_an_interactor_that_polls_sees_a_crash_in_the_end(either_machine):
    polling = tool("import select; select.select([0], [], []); sys.exit(43)", "kattis")
    assert converse(either_machine, rules(interact=polling), "os._exit(3)").verdict == Verdict.RE


@pytest.mark.verify
@pytest.mark.parametrize("source", ["while True: print('?')", "while True: print('?', flush=True); input()"])
def test_endless_questions_to_a_slow_interactor_are_the_submissions_fault(either_machine, source):
    slow = tool("for line in sys.stdin: time.sleep(0.02); print('no', flush=True)", "kattis")
    problem = rules(interact=slow, tool_limits=Limits(1, 256))
    assert converse(either_machine, problem, source, SHORT).verdict == Verdict.TLE


def slow_interactor(questions, seconds):
    """Takes about five seconds in all, which is more than a runner waits at first."""
    return tool(
        f"for _ in range({questions}): input(); time.sleep({seconds}); print('no', flush=True)\nsys.exit(42)", "kattis"
    )


def asker(questions):
    return f"for _ in range({questions}): print('?', flush=True); input()"


@pytest.mark.verify
def test_an_interactors_slow_replies_are_not_a_right_programs_verdict(either_machine):
    problem = rules(interact=slow_interactor(30, 0.2))
    assert converse(either_machine, problem, asker(30), SHORT).verdict == Verdict.AC


@pytest.mark.verify
def test_a_long_dialogue_is_allowed_if_the_accepted_solution_needs_one(machine):
    model = ProgramTool(program(asker(600), name="main.py"))
    problem = rules(interact=slow_interactor(600, 0.01), known_right=model)
    assert converse(machine, problem, asker(600), SHORT).verdict == Verdict.AC
