"""Model-written solutions to three small tasks, and copies of them disguised by machine."""

import random
import re
from pathlib import Path

from harness.programs.languages import language_of
from harness.programs.syntax import descendants, parse, text_of

BLOCKS = ("module", "block", "compound_statement")


def tasks() -> dict[str, list[str]]:
    """Returns each task's independent solutions, by a file name such as `primes.java`."""
    return {path.stem: path.read_text().split("=====\n")[1:] for path in sorted(Path(__file__).parent.glob("*.txt"))}


def rewritten(language: str, source: str, rewrite) -> str:
    """Replaces each node for which `rewrite(node, its text with its children rewritten)` gives a text."""
    data = source.encode()

    def text(node) -> str:
        parts, done = [], node.start_byte
        for child in node.children:
            parts += [data[done : child.start_byte].decode(), text(child)]
            done = child.end_byte
        own = "".join(parts) + data[done : node.end_byte].decode()
        return rewrite(node, own) or own

    return text(parse(language, data))


def renamed(language: str, source: str, dice: random.Random) -> str:
    declares = {
        "variable_declarator": "name",
        "formal_parameter": "name",
        "assignment": "left",
        "for_statement": "left",
    }
    names = {
        text_of(name): f"{dice.choice(['my', 'the', 'val'])}{dice.randrange(10**6)}"
        for node in descendants(parse(language, source.encode()))
        for name in node.children_by_field_name(declares.get(node.type, "declarator"))
        if name.type == "identifier" and text_of(name) != "main"
    }
    return rewritten(language, source, lambda node, text: node.type == "identifier" and names.get(text))


def before_statements(language: str, source: str, dice: random.Random, make) -> str:
    def insert(node, text):
        if node.parent and node.parent.type in BLOCKS and node.type.endswith("statement") and dice.random() < 0.4:
            return f"{make()}\n{' ' * (node.start_byte - source.rfind(chr(10), 0, node.start_byte) - 1)}{text}"
        return None

    return rewritten(language, source, insert)


def commented(language: str, source: str, dice: random.Random) -> str:
    return before_statements(language, source, dice, lambda: f"{'#' if language == 'python' else '//'} my own step")


def with_dead_code(language: str, source: str, dice: random.Random) -> str:
    def junk() -> str:
        assignment = f"spare{dice.randrange(10**6)} = {dice.randrange(99)} * {dice.randrange(9)}"
        return assignment if language == "python" else f"int {assignment};"

    return before_statements(language, source, dice, junk)


def reordered(language: str, source: str, dice: random.Random) -> str:
    """Moves each variable that starts at a number to the top of its block."""

    def hoist(node, text):
        if node.type not in BLOCKS or (language == "python" and node.type != "module"):
            return None
        indent = "" if language == "python" else " +int "
        pattern = re.compile(rf"^{indent}\w+ = -?\d+;?\n", re.MULTILINE)
        if node.parent and not node.parent.type.startswith(("method", "function")):
            return None
        moved = [line for line in pattern.findall(text) if len(line) - len(line.lstrip()) <= 8]
        rest = pattern.sub(lambda line: "" if line[0] in moved else line[0], text)
        return "".join(moved) + rest if language == "python" else "{\n" + "".join(moved) + rest[1:]

    return rewritten(language, source, hoist)


def restated(language: str, source: str, dice: random.Random) -> str:
    """Turns `for` into `while`, mirrors comparisons, and spells out `++` and `+=`."""

    def restate(node, text):
        if node.type in ("binary_expression", "comparison_operator") and node.child_count == 3:
            left, operator, right = map(text_of, node.children)
            mirror = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "=="}.get(operator)
            return mirror and f"{right} {mirror} {left}"
        if node.type == "expression_statement":
            return re.sub(r"^(\w+) \+= ", r"\1 = \1 + ", re.sub(r"^(\w+)\+\+", r"\1 += 1", text))
        loop = node.type == "for_statement" and re.fullmatch(r"for \((.*?;) (.*?); (.*?)\) \{(.*)\}", text, re.DOTALL)
        return loop and f"{{ {loop[1]} while ({loop[2]}) {{{loop[4]} {loop[3]}; }} }}"

    return rewritten(language, source, restate)


def reworded(language: str, source: str, dice: random.Random) -> str:
    """Changes the messages, and adds output that a reader would take for debugging."""
    call = {"python": 'print(end="")', "java": "System.out.flush();", "c": "fflush(stdout);"}[language]
    source = re.sub(r'"([A-Z]\w+)', lambda word: f'"The {word[1].lower()}', source)
    return before_statements(language, source, dice, lambda: call)


LEVELS = {
    "comments": commented,
    "names": renamed,
    "moved declarations": reordered,
    "dead code": with_dead_code,
    "loops and operators": restated,
    "messages and extra calls": reworded,
}


def disguised(name: str, source: str, level: int, dice: random.Random) -> str:
    """Returns a copy with the first `level` disguises."""
    for disguise in list(LEVELS.values())[:level]:
        source = disguise(language_of(name), source, dice)
    return source
