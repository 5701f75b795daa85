"""A tiny problem, "double the number", and tools for it in each language and convention."""

import zipfile
from pathlib import Path

import yaml

from harness.grading.grade import grade
from harness.model.submission import Submission
from harness.programs.program import Program
from harness.support.blob import Blob

CASES = {"samples/a": 1, "low/a": 2, "low/b": 3, "each/a": 10, "each/b": 11, "each/c": 12, "high/a": 100}
GROUPS = [
    {"name": "samples", "sample": True, "files": "samples"},
    {"name": "low", "points": 20, "files": "low"},
    {"name": "each", "points": 30, "files": "each", "aggregate": "sum"},
    {"name": "high", "points": 50, "files": "high", "requires": ["low"]},
]
CREDITS = {"author": ["Ann One"], "source": "Tiny Cup", "license": "cc by-sa", "rights_owner": "Tiny Club"}
STATEMENT = (
    "# Twice\n\nDouble 1 ≤ N ≤ {{most}} <b>now</b>.\n\n## Input\n\nOne `N`.\n\n## Output\n\nThe word Is and $2N$.\n"
)

RULES = """
from bounds import within

def validate(text, params):
    if not text[:-1].isdigit() or text != f"{int(text)}\\n" or not within(int(text), params):
        raise ValueError("line 1: not a number within the bounds")

def solve(text, params):
    return f"Is {2 * int(text)}"

def check(text, answer, output, params):
    if "half" in output:
        return ("WA", 0.5, "half right")
    return 1 / ("crash" not in output) > 0 and output.split()[-1:] == answer.split()[-1:]
"""
BOUNDS = 'def within(number, params):\n    """\'\'\' and \\\\ survive."""\n    return 1 <= number <= params["most"]\n'

# Each accepts an output whose last word is the answer's, gives half marks for "half", and fails on "crash".
_C_READER = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static char *last(FILE *file) {
    char *word = (char *)calloc(99, 1);
    while (fscanf(file, "%98s", word) == 1) {}
    return word;
}
"""
CHECKERS = {
    "function": ("rules.py:check", {}),
    "plain-c": (
        {"program": "check.c", "args": ["{most}"]},
        {
            "reader.h": "#pragma once" + _C_READER,
            "check.c": """#include "reader.h"
#include "reader.h"
int main(int count, char *words[])
{
    char *given = last(fopen(words[2], "r"));
    fputs("chatter\\n", stderr);
    if (count != 5 || strcmp(words[4], "1000") || !strcmp(given, "crash")) return 9;
    if (strcmp(given, last(fopen(words[3], "r")))) return 1;
}""",
        },
    ),
    "testlib-cpp": (
        {"program": "check.cpp", "convention": "testlib"},
        {
            "check.cpp": _C_READER
            + """static void quit(int status, const char *text) { fputs(text, stderr); exit(status); }
int main(int argc, const char **argv) {
    char *given = last(fopen(argv[2], "r"));
    if (!strcmp(given, "crash")) quit(3, "FAIL oh");
    if (!strcmp(given, "half")) quit(7, "points 0.5 half");
    if (!strcmp(given, "nothing")) quit(0, "partially correct (0) no");
    if (strcmp(given, last(fopen(argv[3], "r")))) quit(1, "wrong answer no");
    quit(0, "ok fine");
}"""
        },
    ),
    "testlib-python": (
        {"program": "check.py", "convention": "testlib"},
        {
            "check.py": """import sys
given, right = (open(path).read().split()[-1] for path in sys.argv[2:4])
1 / (given != "crash")
status, text = {right: (0, "ok"), "half": (7, "points 0.5"), "nothing": (0, "partially correct (0)")}.get(
    given, (1, "wrong answer"))
print(text, file=sys.stderr)
sys.exit(status)
"""
        },
    ),
    "kattis-c": (
        {"program": "check.c", "convention": "kattis"},
        {
            "check.c": _C_READER
            + """int main(int argc, char **argv) {
    char *given = last(stdin), path[999];
    sprintf(path, "%sscore_multiplier.txt", argv[3]);
    if (!strcmp(given, "crash")) return 0;
    if (!strcmp(given, "half")) return fputs("0.5", fopen(path, "w")), 42;
    return strcmp(given, last(fopen(argv[2], "r"))) ? 43 : 42;
}"""
        },
    ),
    "kattis-python": (
        {"program": "check.py", "convention": "kattis"},
        {
            "check.py": """import sys
given = sys.stdin.read().split()[-1]
1 / (given != "crash")
if given == "half":
    score = open(sys.argv[3] + "score_multiplier.txt", "w")
    score.write("0.5")
sys.exit(42 if given in ("half", open(sys.argv[2]).read().split()[-1]) else 43)
"""
        },
    ),
}
INTERACTOR = (
    {"program": "talk.c", "convention": "testlib"},
    {
        "talk.c": """#include <stdio.h>
int main(int argc, char **argv) {
    int number, reply = 0;
    fscanf(fopen(argv[1], "r"), "%d", &number);
    printf("%d\\n", number);
    fflush(stdout);
    scanf("%*s %d", &reply);
    while (reply == 2 * number && getchar() != EOF) continue; /* BAPCtools warns otherwise. */
    fputs(reply == 2 * number ? "ok" : "wrong answer", stderr);
    return reply != 2 * number;
}"""
    },
)


def doubler(wrong_when="0", then='printf("Is 7\\n")'):
    return (
        '#include <stdio.h>\n#include <stdlib.h>\nint main() { int n; if (scanf("%d", &n) != 1) return 1;\n'
        f'if ({wrong_when}) {then}; else printf("Is %d\\n", 2 * n); }}\n'
    )


def write_problem(folder, files=None, tools=None, **settings):
    tools = {"validate": "rules.py:validate"} | (tools or {})
    base = {"format": 1, "title": "Twice", "limits": {"time": 1.5, "memory": 200}, "parameters": {"most": 1000}}
    contents = {
        "problem.yaml": yaml.safe_dump(base | {"groups": GROUPS, "tools": tools} | settings),
        "statement.md": STATEMENT,
        "rules.py": RULES,
        "bounds.py": BOUNDS,
        "solutions/accepted/right.c": doubler(),
        "solutions/wrong_answer/high.c": doubler("n == 100"),
        "solutions/run_time_error/always.c": doubler("1", "abort()"),
    }
    for name, number in CASES.items():
        contents |= {f"{name}.in": f"{number}\n", f"{name}.ans": f"Is {2 * number}\n"}
    for name, content in (contents | (files or {})).items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def with_checker(kind):
    tool, files = CHECKERS[kind]
    return {"tools": {"check": tool}, "files": files}


def with_interactor():
    return {"tools": {"interact": INTERACTOR[0]}, "files": INTERACTOR[1]}


def marks(source, executor, programs):
    """Each C program's verdict, score and cases' verdicts."""
    submissions = [
        Submission(str(number), "", Program("c", (("a.c", Blob.of(text.encode())),), "a.c"))
        for number, text in enumerate(programs)
    ]
    result = grade(source.problem, source.suite, submissions, executor, max_score=100)
    return [(each.verdict, each.score, [case.verdict for case in each.cases]) for each in result.submissions]


def contents(path: Path):
    if path.is_dir():
        return {file.relative_to(path).as_posix(): file.read_bytes() for file in path.rglob("*") if file.is_file()}
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def read_yaml(path):
    return yaml.safe_load(path.read_text())
