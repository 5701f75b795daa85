import pytest

from harness.errors import JudgeError
from harness.judging.calling import ProgramTool, UserFunction
from harness.judging.checker import check
from harness.model.verdict import Judgement, Verdict
from harness.running.facts import Limits
from harness.support.blob import Blob
from tests.harness.judging.tools import program, rules, tool

AC, WA, JE = Verdict.AC, Verdict.WA, Verdict.JE
TIGHT = Limits(time_seconds=0.5, memory_mib=256, output_mib=1)


def ask(machine, checker, *args, further=()):
    return check(machine, rules(further, check=checker), b"question", b"answer", b"output", args)


def scripted(convention):
    """One program for many tests: it runs the code that it is given as the case's input."""
    return tool(
        "def write(name, text): open(sys.argv[3] + name, 'w').write(text)\n"
        "def end(status, text=''): print(text, file=sys.stderr); sys.exit(status)\n"
        "exec(open(sys.argv[1]).read())",
        convention,
    )


def run_script(machine, convention, code, **more):
    return check(machine, rules(check=scripted(convention), **more), code.encode(), b"", b"")


def test_without_a_checker_the_arguments_are_flags(machine):
    assert check(machine, rules(), b"", b"1", b"1.05").verdict == WA
    assert check(machine, rules(), b"", b"1", b"1.05", ("float_tolerance", "0.1")).verdict == AC
    assert check(machine, rules(), b"", b"1", b"1", ("loose",)).verdict == JE


@pytest.mark.parametrize(
    ("convention", "status", "seen"),
    [
        ("kattis", 42, "question answer feedback/ own case <output"),
        ("testlib", 0, "own case question output answer <"),
        ("plain", 0, "question output answer own case <"),
    ],
)
def test_each_convention_has_its_own_command_line(machine, convention, status, seen):
    source = (
        "words = [open(word).read() if os.path.isfile(word) else word for word in sys.argv[1:]]\n"
        f"print(*words, '<' + sys.stdin.read(), file=sys.stderr); sys.exit({status})"
    )
    assert ask(machine, tool(source, convention, args=("own",)), "case") == Judgement(AC, 1, seen)


@pytest.mark.parametrize(
    ("convention", "code", "verdict", "fraction", "message"),
    [
        ("kattis", "end(42)", AC, 1, ""),
        ("kattis", "write('judgemessage.txt', 'too low'); end(43, 'noise')", WA, 0, "too low"),
        ("kattis", "write('score_multiplier.txt', '0.25\\n'); end(42)", AC, 0.25, ""),
        ("kattis", "write('teamimage.svg', '<svg/>'); end(42)", AC, 1, ""),
        ("kattis", "end(0)", JE, 0, "status 0, not 42"),
        ("kattis", "write('judgeerror.txt', 'jury is wrong'); end(1)", JE, 0, "jury is wrong"),
        ("kattis", "write('score_multiplier.txt', '1.5'); end(42)", JE, 0, "'1.5' as score_multiplier.txt"),
        ("kattis", "write('score.txt', 'nan'); end(42)", JE, 0, "'nan' as score.txt"),
        ("kattis", "write('score.txt', '1'); write('score_multiplier.txt', '1'); end(42)", JE, 0, "both"),
        ("kattis", "write('score.txt', '0'); end(43)", WA, 0, ""),
        ("kattis", "write('score.txt', '1'); end(43)", JE, 0, "for an output that it rejected"),
        ("kattis", "write('nextpass.in', '1'); end(42)", JE, 0, "multi-pass"),
        ("testlib", "end(0, 'ok 3 numbers')", AC, 1, "3 numbers"),
        ("testlib", "end(1, 'ok so far\\nwrong answer 2nd differs')", WA, 0, "2nd differs"),
        ("testlib", "end(2, 'wrong output format Expected integer')", WA, 0, "Expected integer"),
        ("testlib", "end(8, 'unexpected eof here')", WA, 0, "eof"),
        ("testlib", "end(5, 'wrong answer as built for ejudge')", WA, 0, "ejudge"),
        ("testlib", "end(1, 'wrong answer got\\npartially correct (100) ')", WA, 0, "got"),
        ("testlib", "end(0, 'partially correct (0) nothing')", WA, 0, "nothing"),
        ("testlib", "end(1, 'partially correct (1) a little')", WA, 0.01, "a little"),
        ("testlib", "end(3, 'partially correct (3) more')", WA, 0.03, "more"),
        ("testlib", "end(100, 'partially correct (100) all')", AC, 1, "all"),
        ("testlib", "end(7, 'points 0.5 half')", WA, 0.5, "half"),
        ("testlib", "end(7, 'points 40')", WA, 0.4, "40"),
        ("testlib", "end(1)", WA, 0, ""),
        ("testlib", "end(7, 'points 250')", JE, 0, "not a number from 0 to 100"),
        ("testlib", "end(7)", JE, 0, "status 7"),
        ("testlib", "end(3, 'FAIL the jury is worse')", JE, 0, "the jury is worse"),
        ("testlib", "end(0, 'wrong answer no')", JE, 0, "contradicts"),
        ("testlib", "1 / 0", JE, 0, "ZeroDivisionError"),
        ("plain", "end(1, 'not sorted')", WA, 0, "not sorted"),
        ("plain", "end(2)", JE, 0, "status 2"),
        ("plain", "1 / 0", JE, 0, "crashed"),
        ("plain", "os.abort()", JE, 0, "killed by signal 6"),
    ],
)
def test_what_an_ending_means(machine, convention, code, verdict, fraction, message):
    judgement = run_script(machine, convention, code)
    assert (judgement.verdict, judgement.fraction) == (verdict, fraction), judgement.message
    assert message in judgement.message


def test_an_absolute_score_is_passed_on_for_the_group_to_weigh(machine):
    assert run_script(machine, "kattis", "write('score.txt', '12.5'); end(42)").score == 12.5


@pytest.mark.parametrize(
    ("code", "limits", "message"),
    [
        ("time.sleep(20); end(43)", TIGHT, "did not finish within"),
        ("print('x' * 3_000_000); end(43)", Limits(5, 256, 1), "wrote more than 1 MiB"),
        ("held = b'x' * (150 << 20); time.sleep(1); end(43)", Limits(5, 32, 1), "used more than"),
    ],
)
def test_a_checker_past_its_limits_is_a_judge_error(machine, code, limits, message):
    judgement = run_script(machine, "kattis", code, tool_limits=limits)
    assert judgement.verdict == JE
    assert message in judgement.message


def test_a_checker_that_does_not_build_is_a_judge_error(machine):
    judgement = ask(machine, tool("def (", "kattis"))
    assert judgement.verdict == JE
    assert "the checker tool.py does not build" in judgement.message


@pytest.mark.parametrize(
    ("compiler", "language", "name", "source"),
    [
        ("node", "javascript", "a.js", "null.x"),
        ("javac", "java", "A.java", "class A { public static void main(String[] a) { a[9].length(); } }"),
        ("go", "go", "a.go", 'package main\nfunc main() { panic("no") }'),
    ],
)
@pytest.mark.verify
def test_a_runtimes_own_exit_status_is_not_a_rejection(machine, needs, compiler, language, name, source):
    needs(compiler)
    judgement = ask(machine, ProgramTool(program(source, language, name), "testlib"))
    assert judgement.verdict == JE
    assert "crashed" in judgement.message


def test_every_one_of_several_checkers_must_accept(machine):
    yes, no = tool("sys.exit(42)", "kattis"), tool("sys.exit(43)", "kattis")
    assert [ask(machine, a, further=(b,)).verdict for a, b in [(yes, yes), (yes, no), (no, yes)]] == [AC, WA, WA]


def test_a_checker_cannot_read_other_files(machine, write):
    secret = write("secret.txt", "hidden")
    judgement = run_script(machine, "plain", f"end(0, open({str(secret)!r}).read())")
    assert judgement.verdict == JE
    assert "hidden" not in judgement.message


@pytest.mark.parametrize(
    ("reply", "verdict", "fraction", "message"),
    [
        ("answer == 'a' and output == 'o'", AC, 1, ""),
        ("False", WA, 0, "rejected"),
        ("('WA', 0.5, 'half')", WA, 0.5, "half"),
        ("None", JE, 0, "returned None"),
        ("1", JE, 0, "returned 1"),
        ("('AC', 2, '')", JE, 0, "a fraction from 0 to 1"),
        ("('TLE', 0, '')", JE, 0, "TLE"),
        ("1 / 0", JE, 0, "division by zero"),
    ],
)
def test_a_function_as_the_checker(machine, reply, verdict, fraction, message):
    source = Blob.of(b"def check(text, answer, output, params):\n    return eval(text)\n")
    judgement = check(
        machine, rules(check=UserFunction("own", "check", (("own.py", source),))), reply.encode(), b"a", b"o"
    )
    assert (judgement.verdict, judgement.fraction) == (verdict, fraction)
    assert message in judgement.message


@pytest.mark.parametrize(
    ("convention", "code", "rejection"),
    [
        ("kattis", "sys.exit(42 if sys.argv[1:] == ['n=5'] else 43)", None),
        ("kattis", "sys.exit(43)", "tool.py exited with status 43"),
        ("kattis", "pass", "accepts with 42"),
        ("kattis", "assert False, 'n is too large'", "AssertionError: n is too large"),
        ("testlib", "pass", None),
        (
            "testlib",
            "print('FAIL Expected EOLN (stdin, line 1)', file=sys.stderr); sys.exit(3)",
            "EOLN (stdin, line 1)",
        ),
        ("plain", "sys.exit(42)", "status 42"),
    ],
)
def test_input_validators(machine, convention, code, rejection):
    said = tool("exec(input())", convention, args=("n=5",)).rejections(machine, rules(), [(code,)])[0]
    assert said is None if rejection is None else said.endswith(rejection)


def test_an_input_validator_that_hangs_has_not_rejected(machine):
    with pytest.raises(JudgeError, match=r"input validator tool\.py did not finish"):
        tool("time.sleep(20)", "kattis").rejections(machine, rules(tool_limits=TIGHT), [("",)])
