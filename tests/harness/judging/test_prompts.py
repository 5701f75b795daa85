import re
from dataclasses import replace
from pathlib import Path

import pytest

from harness.judging.calling import ProgramTool
from harness.judging.compare import compare
from harness.judging.judge import judge
from harness.judging.prompts import readings, without_opening
from harness.judging.solution import answer_of
from harness.model.problem import Comparison, Rules
from harness.programs.languages import LANGUAGES, language_of
from harness.programs.program import Program
from harness.running.facts import Limits
from harness.support.blob import Blob

CASES = {
    "sum": [("3\n4\n", "Sum: 7\n"), ("10\n2\n", "Sum: 12\n")],
    "squares": [("2\n3\n5\n0\n", "4\n9\n25\n")],
    "age": [("-1\n-5\n20\n", "Invalid\nInvalid\nAge: 20\n"), ("7\n", "Age: 7\n")],
    "parity": [("3\n", "yes\n"), ("4\n", "no\n")],
    "range": [("3\n8\n", "Max: 8, Min: 3\n")],
}
RULES = Rules("", Limits(1, 256), comparison=Comparison(ignore_prompts=True), tool_limits=Limits(1, 256))


def program_of(name, source):
    return Program(language_of(name), ((name, Blob.of(source.encode())),), name)


def beginners(file="beginners.txt"):
    text = Path(__file__).with_name(file).read_text()
    for task, name, verdict, title, source in re.findall(
        r"(?ms)^=== (\S+) (\S+) (\S+) ([^\n]*)\n(.*?)(?=^===|\Z)", text
    ):
        marks = () if name.endswith(".py") else pytest.mark.verify
        yield pytest.param(task, program_of(name, source), verdict, id=f"{task}-{name}-{title}", marks=marks)


@pytest.mark.parametrize(("task", "program", "wanted"), list(beginners()))
@pytest.mark.verify
def test_beginners(machine, needs, task, program, wanted):
    needs(LANGUAGES[program.language].tools[0])
    executable = machine.build(program).executable
    judged = [judge(machine, RULES, executable, text.encode(), answer.encode()) for text, answer in CASES[task]]
    failures = [each.judgement for each in judged if each.judgement.verdict != "AC"]
    assert {each.verdict for each in failures} == (set() if wanted == "MODEL" else {wanted}), failures
    for text, answer in CASES[task] if wanted == "MODEL" else ():
        assert answer_of(machine, RULES, ProgramTool(program), text).split() == answer.split()


EXERCISES = {
    "average": [("3\n4\n9\n2\n", "5"), ("2\n1\n2\n", "1.5")],
    "totals": [("3\n4\n9\n2\n", "4 13 15")],
    "menu": [("1\n3\n2\n3\n1\n0\n", "10 20 30"), ("0\n", "0")],
    "degrees": [("37\n", "98.6")],
    "evens": [("3\n2\n3\n4\n", "YES NO YES"), ("2\n1\n1\n", "NO NO")],
    "even": [("2\n", "YES"), ("3\n", "NO")],
}


@pytest.mark.verify
@pytest.mark.parametrize(("task", "program", "wanted"), list(beginners("habits.txt")))
def test_habits_of_prompting(machine, needs, task, program, wanted):
    needs(LANGUAGES[program.language].tools[0])
    mode = "tokens" if task.startswith("even") else "numbers"
    rules = replace(RULES, comparison=Comparison(mode=mode, ignore_prompts=True, absolute_tolerance=0.01))
    executable = machine.build(program).executable
    judged = [judge(machine, rules, executable, text.encode(), answer.encode()) for text, answer in EXERCISES[task]]
    assert {each.judgement.verdict for each in judged} - {"AC"} == ({"WA"} if wanted == "WA" else set()), judged
    for text, answer in EXERCISES[task] if wanted == "MODEL" else ():
        made = answer_of(machine, rules, ProgramTool(program), text)
        assert compare(answer.encode(), made.encode(), rules.comparison).verdict == "AC", made


def test_a_result_that_ends_in_a_colon_stays_in_a_models_answer():
    program = program_of("a.py", 'while True:\n    t = int(input())\n    print(t, "so far:")\n')
    assert readings(program, b"4 so far:\n")[0] == b"4 so far:\n"


@pytest.mark.parametrize(
    ("output", "unfed", "wanted"),
    [
        (b"Number 1: Sum: 7\n", b"Number 1: Sum: 0\n", [b"Sum: 7\n", b"7\n"]),
        (b"0\nSum: 7\n", b"0\nSum: 0\n", []),
        (b"Maybe: NO\nOr: YES\n", b"Maybe: NO\nOr: YES\n", [b"NO\nOr: YES\n"]),
        (b"Hi\n1 Add\n2 End\n5\n1 Add\n2 End\n", b"Hi\n1 Add\n2 End\n", [b"5\n"]),
    ],
)
def test_the_opening_ends_where_a_prompt_does(output, unfed, wanted):
    assert list(without_opening(output, unfed)) == wanted


def test_a_prompt_takes_its_own_blank_lines_and_leaves_the_others():
    program = program_of("a.py", 'x = input("\\nFirst: ")\nprint(x)\nprint()\nprint(x)\ny = input("\\nNext:\\n")\n')
    assert readings(program, b"\nFirst: 1\n\n1\n\nNext:\n")[0] == b"1\n\n1\n"


def test_reading_a_file_or_a_random_number_is_no_reason_for_a_prompt():
    source = """class A { void f() {
        Scanner file = new Scanner(new File("a.txt"));
        System.out.println("Report");
        int x = file.nextInt() + random.nextInt(6);
    } }"""
    assert readings(program_of("A.java", source), b"Report\n") == [b"Report\n"]


@pytest.mark.parametrize(
    "source", ["(" * 9000, "{" * 9000, "if (x) " * 900, 'input("' + "{x}a" * 900, "a = a\ninput(a)"]
)
@pytest.mark.parametrize("name", ["a.py", "a.cpp"])
def test_odd_sources_leave_the_output_alone(name, source):
    assert readings(program_of(name, source), b"a" * 5000 + b"\xff\n")[-1] == b"a" * 5000 + b"\xff\n"
