"""A tiny problem of a user's own, adding two numbers, with programs that fail it in known ways."""

import json

TOOLS = """
import random

def validate(text, params):
    for number in text.split():
        if not 0 <= int(number) <= params["most"]:
            raise ValueError(f"line 1: {number} is above {params['most']}")
    if len(text.split()) != 2:
        raise ValueError("line 1: expected two numbers")

def solve(text, params):
    return f"{sum(map(int, text.split()))}\\n"

def pair(seed, params, least=0):
    dice = random.Random(seed)
    return f"{dice.randint(least, params['most'])} {dice.randint(least, params['most'])}\\n"

def random_cases(seed, size, count, params):
    return [pair(seed * count + number, params) for number in range(count)]

def bounds(text, params):
    a, b = map(int, text.split())
    return {"a = 0": a == 0, "a = most": a == params["most"]}
"""

SETTINGS = """format: 1
limits: {time: 1, memory: 128}
parameters: {most: 1000}
free_spacing: true
tools:
  validate: tools.py:validate
  solve: tools.py:solve
  random_cases: tools.py:random_cases
  bounds: tools.py:bounds
groups:
  - {name: samples, sample: true, files: samples}
  - {name: small, points: 40, files: small}
  - {name: big, points: 60, aggregate: sum, files: big}
"""

CASES = {
    "samples/1": (1, 2),
    "small/1": (0, 0),
    "small/2": (3, 4),
    "small/10": (5, 6),
    "big/1": (100, 200),
    "big/2": (300, 400),
    "big/3": (500, 600),
}


def program(fault=""):
    """C that runs `fault` between reading `a` and `b` and printing `sum`."""
    return f"""#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {{
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return 1;
    int sum = a + b;
    {fault}
    printf("%d\\n", sum);
    return 0;
}}
"""


def make_problem(write, settings=SETTINGS, tools=TOOLS):
    write("add/tools.py", tools)
    write("add/solutions/accepted/add.c", program())
    for name, (a, b) in CASES.items():
        write(f"add/{name}.in", f"{a} {b}\n")
        write(f"add/{name}.ans", f"{a + b}\n")
    return write("add/problem.yaml", settings).parent


def graded(harness, folder, *arguments, **options):
    """The JSON of one `harness grade`."""
    harness("grade", *arguments, "--json", folder / "result.json", **options)
    return json.loads((folder / "result.json").read_text())


def verdicts(submission):
    return " ".join(case["verdict"] for case in submission["cases"])
