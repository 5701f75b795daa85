import json
import random
import re

import pytest

from benchmarks.similarity.disguises import LEVELS, disguised, tasks
from harness.analysis.similarity import scoring
from harness.analysis.similarity.compare import rank_pairs
from harness.analysis.similarity.features import features_of
from harness.analysis.similarity.starter import read_starter
from harness.programs.languages import LANGUAGES, language_of
from harness.programs.program import Program
from harness.support.blob import Blob
from tests.harness.adding import make_problem

MARKS = tasks()["marks.py"]
# Each copy has other names, a comment, a mirrored comparison, another spelling of a step, and dead code.
COPIES = {
    "a.c": (
        'int main() { int n, s = 0; scanf("%d", &n); for (int i = 0; i < n; i++) s += i * 3; printf("%d", s); }',
        "int spare(int z) { return z * z; }\nint main() { int t; /* mine */ int junk = 4; int r = 0;"
        'scanf("%d", &t); int k = 0; while (t > k) { r = r + 3 * k; ++k; junk++; }'
        'if (0) puts("x"); printf("%d", r); }',
    ),
    "a.cpp": (
        "int main() { int n; std::cin >> n; std::vector<int> v(n); for (auto &x : v) if (x < n) x++; }",
        "#include <map>\nusing namespace std;\nint main() { int m; cin >> m; vector<int> w(m); // mine\n"
        "long junk = 3; for (auto &y : w) { if (m > y) { y += 1; } } }",
    ),
    "a.java": (
        "class A { public static void main(String[] a) { Scanner s = new Scanner(System.in); int n = s.nextInt();"
        "for (int i = 0; i < n; i++) System.out.println(i); } }",
        "class B { static int spare() { return 1; } static void main(String[] b) { /* mine */ int m; final Scanner t ="
        "new Scanner(System.in); m = t.nextInt(); int j = 0; while (m > j) { System.out.println(j); j += 1; } } }",
    ),
    "a.py": (
        'def f(a):\n    return a * 2\nn = int(input())\nwhile n < 9:\n    n += f(n)\nprint(f"is {n}")\n',
        'def spare():\n    print(1)\ndef g(b):\n    """Mine."""\n    return 2 * b\nm = int(input())  # mine\njunk = 0\n'
        'while 9 > m:\n    m = m + g(m)\nfor k in [1, 2]:\n    junk += k\nprint(f"is {m}")\n',
    ),
    "a.rs": (
        'fn main() { let mut n = 1; stdin(); while n < 9 { n += 2; } println!("{}", n); }',
        "fn spare() { f(); }\nfn main() { let junk = 5; let mut m = 1; stdin(); // mine\n"
        'while 9 > m { m = m + 2; } println!("{}", m); }',
    ),
    "a.go": (
        "package main\nfunc main() { n := 0; fmt.Scan(&n); for i := 0; i < n; i++ { fmt.Println(i) } }",
        "package main\nfunc spare() { f() }\nfunc main() { m := 0; junk := 1; _ = junk; fmt.Scan(&m) // mine\n"
        "j := 0; for m > j { fmt.Println(j); j += 1 } }",
    ),
    "a.js": (
        "const n = fs.readFileSync(0); for (let i = 0; i < n; i++) console.log(i * 2);",
        "function spare() { f(); }\nlet m = fs.readFileSync(0), junk = 7; // mine\n"
        "var j = 0; while (m > j) { console.log(2 * j); j += 1; }",
    ),
}


def program(name, source):
    return Program(language_of(name), ((name, Blob.of(source.encode())),), name)


def scores(name, sources, least=0, **more):
    programs = {str(number): program(name, source) for number, source in enumerate(sources)}
    return {(int(pair.a), int(pair.b)): pair.score for pair in rank_pairs(programs, least, **more)}


@pytest.mark.parametrize("name", COPIES)
def test_disguises_change_no_feature_but_an_edit_does(name):
    original, copy = COPIES[name]
    assert features_of(program(name, copy)) == features_of(program(name, original))
    assert features_of(program(name, original.replace(" < ", " != "))) != features_of(program(name, original))


@pytest.mark.parametrize("language", [name for name, row in LANGUAGES.items() if row.extensions])
def test_every_language_can_be_compared(language):
    name = f"a{LANGUAGES[language].extensions[0]}"
    assert scores(name, [*COPIES["a.java"], COPIES["a.java"][0]])[0, 2] > 0


def test_a_language_with_no_grammar_is_compared_by_its_tokens():
    original = "static int Twice(int n) { return n * 2; }\nstatic void Main() { var sum = 0; Write(Twice(sum)); }"
    copy = "static int F(int k) // größer\n{\n return k * 2;\n}\nstatic void Main()\n{ var s = 0;\nWrite(F(s)); }"
    assert features_of(program("a.cs", copy)) == features_of(program("a.cs", original))
    assert features_of(program("a.cs", copy.replace("Write", "Read"))) != features_of(program("a.cs", original))


def test_a_starter_folder_may_hold_a_notebook(write):
    given = write("starter/a.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": "print(1)"}]}))
    assert [starter.source for starter in read_starter(given.parent)] == ["print(1)\n"]


@pytest.mark.parametrize("name", tasks())
def test_a_copy_with_every_disguise_comes_first(name):
    solutions = tasks()[name]
    for number, source in enumerate(solutions):
        found = scores(name, [*solutions, disguised(name, source, len(LEVELS), random.Random(0))])
        assert next(iter(found)) == (number, len(solutions))
        assert len(found) == 21


def test_what_everyone_writes_is_not_listed():
    assert scores("a.py", ["a, b = map(int, input().split())\nprint(a + b)\n"] * 2, 0.8) == {}
    assert scores("a.py", [MARKS[0]] * 30, 0.6) == {}


def test_starter_code_is_not_evidence():
    sources = [MARKS[0] + "print(n // 2)\n", MARKS[0] + "print(sorted(marks))\n"]
    assert scores("a.py", sources)[0, 1] > 0.8
    assert scores("a.py", sources, starters=[program("a.py", MARKS[0])])[0, 1] < 0.3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_starter_code_is_repaired_as_a_submission_is(tmp_path, encoding):
    source = 'print("Größe der Klasse, für alle Schüler")\n' + MARKS[0]
    (tmp_path / "a.py").write_bytes(source.replace("n = ", "n\xa0= ").replace("\n", "\r\n").encode(encoding))
    assert [starter.source for starter in read_starter(tmp_path)] == [source]


def test_only_rare_wrong_outputs_raise_a_score():
    plain = scores("a.py", MARKS)
    outputs = {str(n): [("1", "common"), ("2", f"{n // 2}"), ("3", f"x{min(n, 1) and n}")] for n in range(6)}
    raised = {pair for pair, score in scores("a.py", MARKS, wrong_outputs=outputs).items() if score > plain[pair]}
    assert raised == {(0, 1), (2, 3), (4, 5)}


def test_a_large_class_gets_the_same_scores_from_its_candidates(monkeypatch):
    sources = [*MARKS, *(disguised("a.py", source, 6, random.Random(0)) for source in MARKS)]
    exact = {pair: score for pair, score in scores("a.py", sources).items() if score >= 0.6}
    monkeypatch.setattr(scoring, "_LOOKUPS_A_PROGRAM", 200)
    monkeypatch.setattr(scoring, "_CANDIDATES_A_PROGRAM", 2)
    assert scores("a.py", sources, 0.6) == pytest.approx(exact, abs=2e-4)
    assert len(exact) >= 4


@pytest.mark.parametrize("name", COPIES)
def test_any_text_can_be_compared(name):
    dice = random.Random(0)
    damaged = ["".join(c for c in source if dice.random() > 0.1) for source in COPIES[name] * 10]
    odd = ["", "\0é", "x = " + "f(" * 3000 + ")" * 3000, "x = " + "1 + " * 3000 + "1", "if (a) { " * 500 + "}" * 500]
    assert all(0 <= score <= 1 for score in scores(name, [*damaged, *odd]).values())


def test_the_command_lists_pairs_and_shows_them_as_text(harness, write, tmp_path):
    for number, source in enumerate(MARKS):
        write(f"class/s{number}.py", source)
    write("class/copy.py", disguised("a.py", MARKS[2], 2, random.Random(0)) + "# <script>alert(1)</script>\n")
    write("class/essay.pdf", "%PDF")
    for _ in range(2):
        done = harness("similar", "class", "--json", "out.json", "--html", "out.html")
    assert "essay.pdf is left out" in done.stderr
    assert json.loads((tmp_path / "out.json").read_text()) == {
        "format": 1,
        "pairs": [{"a": "copy.py", "b": "s2.py", "score": 1.0}],
    }
    page = (tmp_path / "out.html").read_text()
    assert '<span data-line="2" data-match="1" class="m1">    size = int(input())' in page
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    harness("similar", "class", "--starter", "class/s2.py", "--least", 0, "--json", "out.json")
    pairs = json.loads((tmp_path / "out.json").read_text())["pairs"]
    assert len(pairs) == 21
    assert pairs[-1]["score"] == 0 == next(p["score"] for p in pairs if (p["a"], p["b"]) == ("copy.py", "s2.py"))


@pytest.mark.verify
def test_graded_classes_count_shared_wrong_outputs(harness, write, tmp_path):
    make_problem(write)
    read = "a, b = map(int, input().split())\n"
    for name, answer in {"ann": "a * 7 - b", "bob": "-(b - 7 * a)", "cy": "a + b", "di": "a - b - 1"}.items():
        write(f"class/{name}.py", f"{read}print({answer})\n")
    harness("similar", "class", "--problem", "add", "--least", 0, "--json", "out.json")
    first, *_ = json.loads((tmp_path / "out.json").read_text())["pairs"]
    assert (first["a"], first["b"]) == ("ann.py", "bob.py")
    assert first["shared_wrong_outputs"] > 2


def test_the_class_page_shows_the_pairs_and_keeps_them_for_a_rerun(harness, write, tmp_path):
    make_problem(write)
    for name, source in {
        "ann": MARKS[0],
        "bob": disguised("a.py", MARKS[0], 4, random.Random(0)),
        "cy": MARKS[1],
    }.items():
        write(f"class/{name}.py", source)
    sections = []
    for _ in range(2):
        harness("grade", "add", "class", "--shrink-seconds", 0, "--html", "class.html", status=1)
        sections.append((tmp_path / "class.html").read_text().partition('id="similar"')[2].partition("</section>")[0])
    assert sections[0] == sections[1]
    assert sections[0].count("<details") == 1
    assert re.search(r'<span class="name" data-number="\d+"><bdi>bob.py', sections[0])
    assert "cy.py" not in sections[0]
