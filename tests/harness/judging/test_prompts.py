import re
from pathlib import Path

import pytest

from harness.judging.calling import ProgramTool
from harness.judging.judge import judge
from harness.judging.prompts import readings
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


def beginners():
    text = Path(__file__).with_name("beginners.txt").read_text()
    for task, name, verdict, title, source in re.findall(
        r"(?ms)^=== (\S+) (\S+) (\S+) ([^\n]*)\n(.*?)(?=^===|\Z)", text
    ):
        marks = () if name.endswith(".py") else pytest.mark.verify
        yield pytest.param(task, program_of(name, source), verdict, id=f"{task}-{name}-{title}", marks=marks)


@pytest.mark.parametrize(("task", "program", "wanted"), list(beginners()))
def test_beginners(machine, needs, task, program, wanted):
    needs(LANGUAGES[program.language].tools[0])
    executable = machine.build(program).executable
    judged = [judge(machine, RULES, executable, text.encode(), answer.encode()) for text, answer in CASES[task]]
    failures = [each.judgement for each in judged if each.judgement.verdict != "AC"]
    assert {each.verdict for each in failures} == (set() if wanted == "MODEL" else {wanted}), failures
    for text, answer in CASES[task] if wanted == "MODEL" else ():
        assert answer_of(machine, RULES, ProgramTool(program), text).split() == answer.split()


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
