"""How many inferred descriptions have the right structure: `python -m benchmarks.inference [--show]`.

Each described problem's draft is inferred from one small input, from three, and from its whole default suite. The maze
and Flip Game use 60 files of their own random cases. A draft is right if its lines, counts and kinds of field are
the written ones.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from harness.errors import InputError
from harness.formats.load import load_problem
from harness.inputs.description import Description, parse, show
from harness.inputs.description.expressions import Call, Constant, names_in
from harness.inputs.description.syntax import Block, Counted, Field, Line, OneOf, Until
from harness.inputs.generation import random_input
from harness.inputs.inference import infer
from harness.judging.tools import Tools
from harness.model.problem import Problem
from harness.model.roles import Role
from harness.suite.choose import open_suite
from harness.work.choose import open_executor
from harness.work.machine import Machine

BUILT_IN = {
    "flip": "repeat 4: row: /[bw]{4}/",
    "maze": "tests 1..99 until end:\n n: 1..50, m: 1..50, p: 0..10\n k: 0..500\n"
    " repeat k: a: 1..n, b: 1..m, c: 1..n, d: 1..m, g: 0..p\n s: 0..50\n repeat s: x: 1..n, y: 1..m, q: 1..p",
}


def structure(description: Description) -> str:
    """Returns the description without its names and bounds, and with no condition but `tree`."""
    numbers = {item.name: number for number, item in enumerate(description.fields)}

    def count(of: Counted | Until) -> str:
        if isinstance(of, Until):
            return f"until {of.closing}"
        return " ".join(f"#{numbers[word]}" if word in names_in(of.last) else word for word in show(of.last).split())

    def field(item: Field) -> str:
        kind = type(item.kind).__name__
        if item.count and isinstance(item.count.last, Constant):
            return " ".join([kind] * int(item.count.last.value))
        return f"{kind}[{count(item.count)}]" if item.count else kind

    def block(body: Block) -> Iterator[str]:
        for statement in body.statements:
            if isinstance(statement, Line):
                yield " ".join(field(item) if isinstance(item, Field) else item.text for item in statement.fields)
            elif isinstance(statement, OneOf):
                yield str(sorted(list(block(branch)) for branch in statement.branches))
            else:
                yield f"{count(statement.count)}: {list(block(statement.body))}"
        calls = (condition.expression for condition in body.conditions)
        yield from ("tree" for call in calls if isinstance(call, Call) and call.function == "tree")

    return str(list(block(description.body)))


def _suite(problem: Problem) -> list[str]:
    with open_executor(None, False, None, can_isolate_here=False) as executor:
        return [case.input.read().decode() for case in open_suite(problem, executor, 0, None).cases]


def _random_files(problem: Problem) -> list[str]:
    with closing(Machine(False)) as machine:
        tools = Tools(problem.rules, machine)
        most = 3 if tools.has(Role.JOIN) else 1
        return [tools.join(tools.random_cases(seed, (seed / 60) ** 2, 1 + seed % most)) for seed in range(60)]


def main() -> int:
    folders = sorted(path.parent for path in (Path(__file__).parent / "problems").glob("*/problem.yaml"))
    names = [name for name in sys.argv[1:] if name != "--show"]
    right = dict.fromkeys(("one", "three", "suite"), 0)
    specs = [spec for spec in [*map(str, folders), *BUILT_IN] if not names or Path(spec).name in names]
    for spec in specs:
        problem = load_problem(spec)
        suite = _random_files(problem) if spec in BUILT_IN else _suite(problem)
        written = parse(BUILT_IN[spec]) if spec in BUILT_IN else problem.rules.description
        assert written is not None
        drawn = suite if spec in BUILT_IN else [random_input(written, seed, seed / 200) for seed in range(60)]
        # A statement's sample is short, but has a few of everything.
        small = sorted(set(drawn), key=lambda text: (abs(len(text.split()) - 20), text))
        row = f"{Path(spec).name:18}"
        for label, texts in zip(right, (small[:1], small[:3], suite), strict=True):
            start = time.process_time()
            try:
                draft = infer(texts)
            except InputError:
                draft = None
            is_right = draft is not None and structure(draft) == structure(written)
            right[label] += is_right
            row += f" {label} {'right' if is_right else 'WRONG'} {time.process_time() - start:5.2f} s"
            if draft and ("--show" in sys.argv and (not is_right or label == "suite")):
                print(f"    {label}: {draft.text!r}" + (f" from {texts[0]!r}" if label == "one" else ""))
        print(f"{row}  {sum(map(len, suite)) / 1e6:5.1f} MB")
    print(", ".join(f"{label}: {count} of {len(specs)}" for label, count in right.items()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
