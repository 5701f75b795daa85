"""C#, Kotlin, the languages that a user adds, and Java's quick start."""
# ruff: noqa: E501

import json

import pytest

from harness.analysis.endings import ending_note
from harness.errors import InputError
from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.programs.language_file import read_languages
from harness.running.facts import Limits
from tests.harness.programs.helpers import output, program_of, run

CSHARP = """using System; using System.Linq; using System.Numerics;
class Program {
    static int Depth(int n) { return n == 0 ? 0 : 1 + Depth(n - 1); }
    static void Main() {
        Console.OutputEncoding = System.Text.Encoding.UTF8;
        switch (Console.ReadLine()) {
            case "sum": Console.WriteLine($"é {Helper.Twice(new[] { 20, 1 }.Sum())} {BigInteger.Pow(2, 64)} {1.5}"); break;
            case "deep": Console.WriteLine(Depth(1000000)); break;
            case "hoard": Console.WriteLine(Enumerable.Range(0, 400).Select(_ => new string('x', 1 << 19)).ToList().Count); break;
            case "thread": Console.WriteLine(System.Threading.Tasks.Task.Run(() => 42).Result); break;
            default: Console.WriteLine(System.IO.File.ReadAllText(Console.ReadLine())); break;
        }
    }
}"""


@pytest.mark.verify
def test_csharp(machine, needs, write):
    needs("mcs")
    program = program_of({"a.cs": CSHARP, "b.cs": "class Helper { public static int Twice(int n) => 2 * n; }"})
    assert output(machine, program, "sum") == "é 42 18446744073709551616 1.5"
    assert output(machine, program, "deep") == "1000000"
    assert output(machine, program, "thread") == "42"
    assert run(machine, program, "hoard")[0] == "MLE"
    verdict, facts = run(machine, program, f"read\n{write('1.ans', '42')}")
    assert verdict == "RE" and b"UnauthorizedAccess" in facts.stderr
    crash = CaseResult("", Verdict.RE, stderr=run(machine, program, "read")[1].stderr.decode())
    assert ending_note(program, crash) == "it stopped with the exception ArgumentNullException"
    assert "a.cs(1," in machine.build(program_of({"a.cs": "class A { int }"})).messages


@pytest.mark.verify
def test_kotlin(machine, needs):
    needs("kotlinc", "javac")
    main = "package hw\nfun main() { println(twice(readLine()!!.toInt())) }"
    program = program_of({"my sum-1.kt": main, "util.kt": "package hw\nfun twice(n: Int) = listOf(n, n).sum()"})
    assert output(machine, program, "21") == "42"
    assert run(machine, program, "x")[0] == "RE"


LANGUAGES = """
[pascal]
extensions = [".pas"]
compile = "fpc -O2 -o{program} {source}"

[perl]
extensions = [".pl"]
run = "perl {source}"
"""


@pytest.mark.verify
def test_a_users_own_languages_are_judged_and_confined(harness, write, needs, tmp_path):
    needs("fpc", "perl")
    write("sum/1.in", "20 22\n")
    answer = write("sum/1.ans", "42\n")
    write("class/right.pas", "var a, b: longint; begin read(a, b); writeln(a + b) end.")
    write("class/broken.pas", "begin writeln(a) end.")
    write("class/include.pas", f"begin writeln({{$I {answer}}}) end.")
    write(
        "class/peek.pas", f"var f: text; n: longint; begin assign(f, '{answer}'); reset(f); read(f, n); write(n) end."
    )
    write("class/right.pl", "use List::Util 'sum'; print sum(split ' ', <STDIN>);")
    write("class/peek.pl", f"open F, '{answer}' or die; print <F>;")
    environment = {"HARNESS_LANGUAGES": str(write("languages.toml", LANGUAGES))}
    harness("grade", "sum", "class", "--json", "out.json", "--shrink-seconds", 0, env=environment, status=1)
    rows = json.loads((tmp_path / "out.json").read_text())["submissions"]
    assert {row["id"]: row["verdict"] for row in rows} == {
        "right.pas": "AC",
        "broken.pas": "CE",
        "include.pas": "CE",
        "peek.pas": "RE",
        "right.pl": "AC",
        "peek.pl": "RE",
    }


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[pascal", "not valid TOML"),
        ("format = 2", "reads format 1"),
        ("pascal = 1", "should be a table"),
        ('[c]\nextensions = [".x"]\nrun = "x"', "is built in"),
        ('[x]\nextensions = [".c"]\nrun = "x"', "cannot have the extension .c"),
        ('[x]\nextensions = ".x"\nrun = "x"', "extensions should be a list"),
        ('[x]\nextensions = [".x"]', "needs extensions, and a command"),
        ('[x]\nextensions = [".x"]\ncompile = "x {source}"', "where the executable goes"),
        ('[x]\nextensions = [".x"]\ncompil = "x"', "has no key compil; .*compile"),
        ('[x]\nextensions = [".x"]\nrun = "x"\napt = ["a; b"]', "list of package names"),
    ],
)
def test_a_bad_language_file_says_what_is_wrong(write, text, reason):
    with pytest.raises(InputError, match=reason):
        read_languages(write("languages.toml", text), {"c"}, {".c"})


def test_a_bad_language_file_is_the_users_error(harness, write):
    done = harness("doctor", env={"HARNESS_LANGUAGES": str(write("languages.toml", "["))}, status=2)
    assert "languages.toml is not valid TOML" in done.stderr


JAVA = """public class Main { public static void main(String[] arguments) throws Exception {
    int mode = System.in.read();
    if (mode == 's') Thread.sleep(600);
    if (mode == 'm') java.util.Arrays.fill(new byte[200 << 20], (byte) 1);
    System.out.println(java.lang.management.ManagementFactory.getGarbageCollectorMXBeans().get(0).getName());
} }"""


@pytest.mark.verify
@pytest.mark.parametrize("mode", ["sleep", "memory"])
def test_a_long_or_large_java_run_is_judged_on_the_ordinary_flags(machine, needs, mode):
    needs("javac")
    program = program_of({"Main.java": JAVA + f"// {mode}"})
    assert machine.build(program).executable.command.quick_start
    assert output(machine, program, mode, limits=Limits(10, 210)) == "Copy"
