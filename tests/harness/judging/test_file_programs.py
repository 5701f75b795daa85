import json

import pytest

SUM = "a, b = map(int, open('input.txt').read().split())\nprint(a + b, file=open('output.txt', 'w'))\n"
TOTAL = "def total(x):\n    return sum(x)\n"


def verdicts(graded):
    return {name: each["verdict"] for name, each in graded.items()}


def test_named_files_stand_for_the_streams(write, marks):
    write("p/problem.yaml", "format: 1\nfiles: {input: numbers.txt, output: sum.txt}\n")
    right = SUM.replace("input", "numbers").replace("output", "sum")
    write("p/solutions/accepted/model.py", right)
    write("p/cases/1.in", "1 2\n")
    graded = marks(
        {
            "chatty.py": right + "print('done')\nopen('notes.txt', 'x').write('mine')\n",
            "appends/a.py": right.replace("'w'", "'a'"),
            "appends/sum.txt": "9\n",
            "appends/numbers.txt": "4 5\n",
            "leftover/a.py": "open('numbers.txt').read() or open('sum.txt')\n",
            "leftover/sum.txt": "3\n",
            "prints.py": "print(sum(map(int, open('numbers.txt').read().split())))\n",
            "swaps.py": "import sys\nsys.stdin = open('numbers.txt')\nsys.stdout = open('sum.txt', 'w')\nprint(0)\n",
        }
    )
    assert verdicts(graded) == {"chatty": "AC", "appends": "AC", "leftover": "WA", "prints": "WA", "swaps": "WA"}
    assert "nothing was written to sum.txt" in str(graded["prints"])
    assert "writes its output to the file sum.txt" in str(graded["prints"]["notes"])
    assert "remove" not in str(graded["swaps"]["notes"])


@pytest.fixture
def rates(write):
    """Each case multiplies by its own rate, and adds the problem's fee."""
    model = "print(int(input()) * int(open('rate.txt').read()) + int(open('data/fee.txt').read()))\n"
    write("p/problem.yaml", "format: 1\n")
    write("p/solutions/accepted/model.py", model)
    write("p/include/default/data/fee.txt", "1")
    for name, rate in (("samples/a", 2), ("cases/b", 3), ("cases/c", 5)):
        write(f"p/{name}.in", "10\n")
        write(f"p/{name}.files/rate.txt", str(rate))
    write("p/cases/c.files/not-a-case.in", "")
    return model


def test_the_problems_data_files_win(rates, marks):
    own = {"own/a.py": rates + "open('mine.csv')", "own/rate.txt": "7", "own/data/fee.txt": "7", "own/mine.csv": ""}
    stale = {"stale/a.py": "import os\nassert not os.path.exists('input.txt')\n" + rates, "stale/input.txt": "1"}
    graded = marks(own | stale | {"three.py": "print(31)"})
    assert {name: each["score"] for name, each in graded.items()} == {"own": 100, "stale": 100, "three": 50}


@pytest.mark.verify
def test_data_files_go_with_their_cases(rates, harness, write, tmp_path):
    harness("generate", "./p", "-o", "data")
    assert (tmp_path / "data/cases/c.files/rate.txt").read_text() == "5"
    assert (tmp_path / "data/cases/c.ans").read_text() == "51\n"
    harness("grade", "./p", "--cases", "data")
    write("wrong.py", rates.replace("*", "+"))
    harness("fuzz", "./p", "wrong.py", "--save", "found", "-j", 1, status=1)
    assert [path.read_text() for path in tmp_path.glob("found/*.files/rate.txt")] in (["2"], ["3"], ["5"])
    assert "cases with data files" in harness("export", "./p", "--format", "kattis", "-o", "k", status=2).stderr


def test_the_kit_holds_only_what_is_public(rates, harness, write, tmp_path):
    write("p/statement.md", "Multiply.\n")
    write("p/problem.yaml", "format: 1\ncomparison: {mode: numbers, ignore_prompts: true}\nlanguages: [python]\n")
    assert "1 case." in harness("export", "./p", "--format", "kit", "-o", "kit").stdout
    kit = tmp_path / "kit"
    assert sorted(path.relative_to(kit).as_posix() for path in kit.rglob("*") if path.is_file()) == [
        *("README.md", "cases/samples/1-a.ans", "cases/samples/1-a.files/rate.txt", "cases/samples/1-a.in"),
        *("include/default/data/fee.txt", "problem.yaml", "statement.md"),
    ]
    harness("grade", ".", write("mine.py", rates.replace("input()", "input('Number 1: ')")), cwd=kit)
    harness("grade", ".", write("wrong.py", "print(31)"), cwd=kit, status=1)


@pytest.mark.parametrize("tool", ["check.py:check", "checker.py"])
@pytest.mark.verify
def test_the_kit_keeps_a_checker(harness, write, tool):
    write("p/problem.yaml", f"format: 1\ntools: {{check: {json.dumps(tool)}}}\n")
    write("p/check.py", "def check(input, answer, output, parameters):\n    return int(output) % 2 == 0\n")
    write("p/checker.py", "import sys\nsys.exit(int(open(sys.argv[2]).read()) % 2)\n")
    write("p/samples/a.in", "1\n")
    write("p/samples/a.ans", "2\n")
    assert "gives no solution away" in harness("export", "./p", "--format", "kit", "-o", "kit.zip").stdout
    harness("grade", "kit.zip", write("four.py", "print(4)"))
    harness("grade", "kit.zip", write("five.py", "print(5)"), status=1)


def test_a_driver_finds_the_students_file_under_any_name(write, marks):
    write("p/problem.yaml", "format: 1\n")
    write("p/include/python3/main.py", "import sys\nfrom solution import total\nprint(total(map(int, sys.stdin)))\n")
    write("p/solutions/accepted/model.py", TOTAL)
    write("p/cases/a.in", "1\n2\n")
    names = ("solution-1.py", "Solution.py", "solution (1).py", "main.py", "lab/solution.py")
    files = {f"s{number}/{name}": TOTAL for number, name in enumerate(names)}
    files |= {"s8/solution-2.py": "from util import total\n", "s8/util.py": TOTAL, "wrong.py": "total = max\n"}
    found = verdicts(marks(files))
    assert found.pop("wrong") == "WA"
    assert list(found.values()) == ["AC"] * 6


@pytest.mark.verify
@pytest.mark.parametrize(
    ("tool", "driver", "source", "name", "own"),
    [
        (
            "gcc",
            "c/main.c",
            '#include <stdio.h>\nint f(void);\nint main() { printf("%d", f()); }',
            "main.c",
            "int f(void) { return 3; }",
        ),
        (
            "gcc",
            "c/main.c",
            '#include <stdio.h>\n#include "f.c"\nint main() { printf("%d", f()); }',
            "mine.c",
            "int f(void) { return 3; }",
        ),
        ("node", "javascript/main.js", "console.log(require('./solution').f())", "mine.js", "exports.f = () => 3"),
        (
            "rustc",
            "rust/main.rs",
            'mod solution;\nfn main() { print!("{}", solution::f()); }',
            "a.rs",
            "pub fn f() -> i32 { 3 }",
        ),
        (
            "javac",
            "java/Main.java",
            "public class Main { public static void main(String[] a) { System.out.print(Solution.f()); } }",
            "Solution-1.java",
            "public class Solution { static int f() { return 3; } }",
        ),
    ],
    ids=["linked", "included", "javascript", "rust", "java"],
)
def test_drivers_in_other_languages(needs, harness, write, tool, driver, source, name, own):
    needs(tool)
    write("p/problem.yaml", "format: 1\n")
    write(f"p/include/{driver}", source)
    write("p/cases/a.in", "\n")
    write("p/cases/a.ans", "3\n")
    harness("grade", "./p", write(name, own))


def test_the_model_must_write_the_output_file(harness, write):
    write("p/problem.yaml", "format: 1\nfiles: {output: sum.txt}\n")
    write("p/solutions/accepted/model.py", "print(3)")
    write("p/cases/1.in", "1 2\n")
    assert "model.py does not write sum.txt" in harness("grade", "./p", status=3).stderr


@pytest.mark.verify
@pytest.mark.parametrize(
    ("setting", "model", "opening"),
    [
        (
            "files: {input: input.txt, output: output.txt}",
            SUM,
            'freopen("input.txt", "r", stdin); freopen("output.txt", "w", stdout);',
        ),
        (
            "comparison: {ignore_prompts: true}",
            "print(sum(map(int, input('Give 2: ').split())))",
            'printf("2 numbers? ");',
        ),
    ],
    ids=["files", "prompts"],
)
def test_fuzzing_and_shrinking_a_c_program(needs, harness, write, tmp_path, setting, model, opening):
    needs("gcc")
    write("p/problem.yaml", f"{setting}\ninput: 'a: 0..99, b: 0..99'\n")
    write("p/solutions/accepted/model.py", model)
    body = 'scanf("%d %d", &a, &b); printf("%d", a + b + (a > 40));'
    write("a.c", f"#include <stdio.h>\nint main() {{ int a, b; {opening} {body} }}")
    harness("fuzz", "./p", "a.c", "--seed", 1, "--save", "found", "-j", 1, status=1)
    harness("shrink", "./p", "a.c", write("big.in", "77 88\n"), "--save", "found", status=1)
    assert sorted(path.read_text() for path in (tmp_path / "found").glob("found-*")) == ["41\n", "41 0\n"]


@pytest.mark.verify
def test_the_kit_of_a_new_problem_has_examples_that_are_not_secret(harness, write, tmp_path):
    model = write("twice.py", "print(2 * int(input()))\n")
    harness("new", "p", "--solution", model, "--input", "x: 1..1000000")
    assert "new examples" in (made := harness("export", "./p", "--format", "kit", "-o", "kit")).stdout + made.stderr
    harness("generate", "./p", "-o", "data")
    examples, secret = ({path.read_text() for path in (tmp_path / name).rglob("*.in")} for name in ("kit", "data"))
    assert (len(examples), bool(secret), examples & secret) == (3, True, set())
    harness("grade", "./kit", model)
    harness("grade", "./kit", write("wrong.py", "print(1)"), status=1)
