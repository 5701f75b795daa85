import pytest

from harness.errors import InputError, JudgeError
from harness.formats.load import load_problem
from harness.inputs.streams import draw_input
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


def test_one_interpreter_serves_many_calls_and_is_replaced_after_a_crash(write, machine):
    code = """
import dataclasses, enum, functools, os, re, typing
from random import randint
WORD, TABLE = re.compile("a"), {n: [n] for n in range(9)}
Colour = enum.Enum("Colour", "red")
@dataclasses.dataclass
class Point:
    x: typing.Optional[int] = 0
@functools.cache
def double(n): return 2 * n
def solve(text, params):
    if text == "crash": os._exit(0)
    return str(double(Point(os.getpid()).x) + randint(0, 0))
"""
    tools = tools_of(write, machine, tools=code)
    assert len({tools.solve("") for _ in range(5)}) == 1
    before = tools.solve("")
    with pytest.raises(JudgeError, match="ended its process"):
        tools.solve("crash")
    assert before != tools.solve("") == tools.solve("")


def test_an_import_inside_a_function_keeps_the_interpreter_but_no_state(write, machine):
    write("add/helpers/__init__.py", "")
    write("add/helpers/counter.py", "calls = []\n")
    code = """
import os, helpers
def solve(text, params):
    from helpers import counter
    counter.calls.append(text)
    return f"{os.getpid()} {len(counter.calls)}"
"""
    tools = tools_of(write, machine, tools=code)
    (answer,) = {tools.solve("") for _ in range(4)}
    assert answer.split()[1] == "1"


@pytest.mark.parametrize(
    ("state", "use"),
    [
        ("n = 0", "globals().update(n=n + 1) or n"),
        ("seen = {'a': [[]]}", "seen['a'][0].append(1) or len(seen['a'][0])"),
        ("def f(memo=[]): memo.append(1); return len(memo)", "f()"),
        ("class C: n = 0", "setattr(C, 'n', C.n + 1) or C.n"),
        ("class C: pass\nc = C(); c.n = 0", "setattr(c, 'n', c.n + 1) or c.n"),
        ("import functools\n@functools.cache\ndef f(): return []", "f().append(1) or len(f())"),
        ("import itertools; step = itertools.count().__next__", "step()"),
        ("import random; dice = random.Random(1)", "dice.random()"),
        ("import random; random.seed(1)", "random.random()"),
        ("b = bytearray(1)", "b.__setitem__(0, b[0] + 1) or b[0]"),
        ("import decimal; c = decimal.getcontext", "setattr(c(), 'prec', c().prec + 1) or c().prec"),
        ("", "__import__('late').seen.append(1) or len(__import__('late').seen)"),
    ],
)
@pytest.mark.verify
def test_a_call_never_sees_what_an_earlier_one_did(write, machine, state, use):
    write("add/late.py", "seen = []")
    tools = tools_of(write, machine, tools=f"{state}\ndef solve(text, params): return str({use})")
    assert len({tools.solve("") for _ in range(3)}) == 1


@pytest.mark.verify
def test_the_time_limit_is_for_each_request(write, machine):
    code = "import os, time\ndef solve(text, params): time.sleep(float(text)); return str(os.getpid())"
    tools = tools_of(write, machine, SETTINGS.replace("time: 1,", "time: 1, tool_time: 0.2,"), tools=code)
    assert all(tools.solve("0.2") for _ in range(6))
    with pytest.raises(JudgeError, match="took more than"):
        tools.solve("20")
    assert tools.solve("0")


@pytest.mark.parametrize("count", [0, 32, 300])
def test_every_reduction_arrives_once_and_in_order(write, machine, count):
    settings = SETTINGS.replace("tools:\n", "tools:\n  reduce: tools.py:reduce\n")
    tools = tools_of(write, machine, settings, tools="def reduce(text, params): return map(str, range(int(text)))")
    assert list(tools.reduce(str(count))) == [str(number) for number in range(count)]


def test_a_generator_that_reads_the_clock_on_import_is_noticed(write, machine):
    tools = tools_of(
        write, machine, tools="import time\nNOW = time.time_ns()\ndef solve(seed, params): return str(NOW)"
    )
    family = Family("clock", tools.rules.tools["solve"])
    with pytest.raises(JudgeError, match="not repeatable"):
        draw_input(tools, family, 1, twice=True, fresh=False)
