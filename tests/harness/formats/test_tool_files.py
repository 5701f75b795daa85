import pytest

from harness.errors import InputError
from harness.formats.load import load_problem
from harness.judging.tools import Tools
from tests.harness.adding import TOOLS, graded, make_problem, program

HERE = "import importlib, os, pathlib, pkgutil, runpy, sys\nhere = pathlib.Path(__file__).parent\n"
WORD = "WORD = 'found'\n"
# How the tool gets WORD, and the other files that this takes.
WAYS = {
    "transitive": ("from a import WORD", {"a.py": "from b import *", "b.py": WORD}),
    "in a function": ("def f():\n    import a\n    return a.WORD\nWORD = f()", {"a.py": WORD}),
    "package": (
        "from p.q.a import WORD",
        {
            "p/__init__.py": "",
            "p/q/a.py": "from .. import b\nfrom .c import x\nWORD = b.WORD",
            "p/b.py": WORD,
            "p/q/c.py": "x = 1",
        },
    ),
    "star": ("from p import *\nWORD = a.WORD", {"p/__init__.py": "__all__ = ['a']", "p/a.py": WORD}),
    "literal name": ("WORD = importlib.import_module('p.a').WORD", {"p/a.py": WORD}),
    "literal relative name": ("WORD = importlib.import_module('.a', 'p').WORD", {"p/a.py": WORD}),
    "computed name": ("WORD = importlib.import_module(f'p.{chr(97)}').WORD", {"p/a.py": WORD}),
    "computed prefix": ("WORD = __import__('gen_' + chr(97)).WORD", {"gen_a.py": WORD}),
    "name from a list": ("for name in ['a']: WORD = __import__(name).WORD", {"a.py": WORD}),
    "listed package": (
        "from p import WORD",
        {
            "p/__init__.py": HERE
            + "for m in pkgutil.iter_modules(__path__): WORD = importlib.import_module(__name__ + '.' + m.name).WORD",
            "p/a.py": WORD,
        },
    ),
    "sys.path": ("sys.path.append(os.path.join(here, 'lib', 'deep'))\nfrom a import WORD", {"lib/deep/a.py": WORD}),
    "path": ("WORD = runpy.run_path(str(here / 'lib' / 'a.py'))['WORD']", {"lib/a.py": WORD}),
    "windows file": (
        "from a import WORD",
        {"a.py": "\ufeffimport re\r\nre.compile('\\d')\r\nfrom b import WORD\r\n", "b.py": WORD},
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_function_gets_what_it_imports_and_no_more(write, machine, way):
    code, others = WAYS[way]
    for name, source in (others | {"class/ann.py": "", "bob.py": ""}).items():
        write(f"p/{name}", source)
    write("p/t.py", f"{HERE}{code}\ndef solve(text, params): return WORD")
    rules = load_problem(str(write("p/problem.yaml", "tools: {solve: 't.py:solve'}").parent)).rules
    assert set(dict(rules.tools["solve"].files)) == {"t.py", *others}
    assert Tools(rules, machine).solve("") == "found\n"


def test_problem_yaml_can_name_a_module(write, machine):
    write("p/t.py", "def solve(text, params): return __import__(params['kind']).WORD + __import__(chr(98)).WORD")
    for name in "abc":
        write(f"p/{name}.py", WORD)
    settings = "{tools: {solve: 't.py:solve'}, parameters: {kind: a}, tool_files: [b.py]}"
    rules = load_problem(str(write("p/problem.yaml", settings).parent)).rules
    assert set(dict(rules.tools["solve"].files)) == {"t.py", "a.py", "b.py"}
    assert Tools(rules, machine).solve("") == "foundfound\n"


def test_only_imported_files_count_towards_the_limit(write):
    folder = make_problem(write)
    before = load_problem(str(folder)).rules
    for number in range(501):
        write(f"add/many/s{number}.py", "")
    assert load_problem(str(folder)).rules == before
    make_problem(write, tools=TOOLS + "".join(f"import many.s{number}\n" for number in range(501)))
    with pytest.raises(InputError, match="more than the limit of 500 files"):
        load_problem(str(folder))


def test_a_program_gets_only_the_headers_that_it_includes(write):
    for name, source in {
        "a.h": '#include "b.h"',
        "b.h": "",
        "ann.h": "",
        "c.c": "#include <a.h>\nint main(){}",
    }.items():
        write(f"p/{name}", source)
    rules = load_problem(str(write("p/problem.yaml", "tools: {check: c.c}").parent)).rules
    assert set(dict(rules.tools["check"].program.files)) == {"a.h", "b.h", "c.c"}


def test_only_an_edit_to_the_checker_reruns_a_submission(harness, write, tmp_path, needs):
    needs("gcc")
    checker = "def check(text, answer, output, params): return output == answer\n"
    settings = make_problem(write) / "problem.yaml"
    settings.write_text(settings.read_text().replace("tools:\n", "tools:\n  check: checker.py:check\n"))
    write("add/checker.py", checker)
    write("ann.c", program())

    def times():
        (submission,) = graded(harness, tmp_path, "add", "ann.c")["submissions"]
        return [(case["cpu_seconds"], case["wall_seconds"]) for case in submission["cases"]]

    first = times()
    write("add/tools.py", TOOLS + "# The validator, solver and generator are edited.\n")
    write("add/class/late.py", "print(3)")
    assert times() == first
    write("add/checker.py", checker.replace("==", "!="))
    assert graded(harness, tmp_path, "add", "ann.c", "--shrink-seconds", 0, status=1)["submissions"][0]["score"] == 0
