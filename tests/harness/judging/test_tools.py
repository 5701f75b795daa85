import pytest

from harness.errors import InputError, JudgeError
from harness.formats.load import load_problem
from harness.judging.tools import Tools
from harness.model.problem import Family
from tests.harness.adding import SETTINGS, TOOLS, make_problem


def tools_of(write, machine, *arguments, **options):
    return Tools(load_problem(str(make_problem(write, *arguments, **options))).rules, machine)


def test_a_users_functions_get_the_parameters(write, machine):
    tools = tools_of(write, machine)
    assert tools.solve("2 3\n") == "5\n"
    assert tools.rejections(["2 3\n", "2 1001\n"]) == [None, "line 1: 1001 is above 1000"]


def test_a_function_may_print_and_import_its_neighbours(write, machine):
    write("add/generators/words.py", "ANSWER = 'five'")
    code = "from generators.words import ANSWER\ndef solve(text, params):\n    print('debug')\n    return ANSWER"
    assert tools_of(write, machine, tools=TOOLS + code).solve("2 3\n") == "five\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "tools.py:solve failed: tools.py, line 2: ZeroDivisionError"),
        ("return 5", "tools.py:solve returned 5, but it should be a valid string"),
        ("import time; time.sleep(20)", "took more than 0.9 s, mostly asleep or waiting, which is `limits.tool_time`"),
        ("import os; os._exit(0)", "ended its process"),
        ("return (", "tools.py:solve failed: tools.py, line 2: SyntaxError"),
        ("pass\nsolver = solve\ndel solve", "there is no such function; did you mean solver?"),
    ],
)
def test_a_failing_function_is_a_judge_error(write, machine, body, message):
    settings = SETTINGS.replace("time: 1,", "time: 1, tool_time: 0.3,")
    tools = tools_of(write, machine, settings, tools=f"def solve(text, params):\n    {body}\n")
    with pytest.raises(JudgeError) as failure:
        tools.solve("2 3\n")
    assert message in str(failure.value)


def test_a_function_cannot_write_outside_its_sandbox(write, machine, tmp_path):
    code = f"def solve(text, params):\n    open({str(tmp_path / 'escaped')!r}, 'w')"
    with pytest.raises(JudgeError, match="PermissionError"):
        tools_of(write, machine, tools=code).solve("")
    assert not (tmp_path / "escaped").exists()


def test_a_generator_program_gets_its_seed_last(write, machine):
    write("add/echo.py", "import sys; print(*sys.argv[1:])")
    generator = "{program: echo.py, args: ['--most={most}']}"
    settings = f"{SETTINGS}  - {{name: made, points: 1, families: [{{name: echo, generator: {generator}}}]}}"
    problem = load_problem(str(make_problem(write, settings)))
    family = Family("echo", problem.groups[-1].families[0].generator, args={"rows": 3})
    assert Tools(problem.rules, machine).generate(family, 77) == "--most=1000 rows=3 77\n"


def test_the_first_accepted_solution_is_the_default_solver(write, machine, needs):
    needs("gcc")
    tools = tools_of(write, machine, "format: 1")
    assert tools.solve("20 22\n") == "42\n"
    with pytest.raises(InputError, match="--explain needs the tool `explain`, which add lacks"):
        tools.require("explain", "--explain")


def test_a_validator_program_keeps_to_the_tool_time(write, machine):
    write("add/slow.py", "import time; time.sleep(5)")
    settings = SETTINGS.replace("time: 1,", "time: 1, tool_time: 0.3,").replace("tools.py:validate", "slow.py")
    with pytest.raises(JudgeError, match=r"did not finish within 0\.3 s"):
        tools_of(write, machine, settings).rejection("2 3\n")
