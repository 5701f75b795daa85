"""Reading a Jupyter notebook as the Python program that its code cells make."""

import json
import re

from harness.errors import InputError
from harness.programs.lexing import code_only
from harness.support.text import as_text, unwrap

_TIMER = re.compile(r"(\s*)%time\s+")
_MAGIC = re.compile(r"(\s*)(?:%|!|\?|(?:pip3?|conda)\s+install\b)")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_HOLD_PYTHON = ("time", "timeit", "capture", "prun", "python", "python3", "writefile")
"""The cell magics whose cell is Python all the same."""


def code_of(name: str, content: bytes) -> str:
    """Returns the code cells in order, without IPython's own commands. Raises InputError if there is no Python."""
    try:
        notebook = json.loads(as_text(unwrap(content).data))
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is damaged, or is not a Jupyter notebook") from error
    if not str(language).lower().startswith("python"):
        raise InputError(f"{name} is a notebook in another language than Python")
    return "\n".join(filter(None, map(_as_python, cells)))


def _as_python(cell: str) -> str:
    if not cell.strip() or ((magic := _CELL_MAGIC.match(cell)) and magic[1] not in _HOLD_PYTHON):
        return ""
    lines, depth, continued = [], 0, False
    for line, code in zip(cell.split("\n"), code_only("python", cell).split("\n"), strict=True):
        # Inside brackets or after a backslash, % and != are operators.
        if not depth and not continued:
            if timer := _TIMER.match(code):
                line = timer[1] + line[timer.end() :]
            elif command := _MAGIC.match(code):
                line, code = f"{command[1]}{'pass  ' if command[1] else ''}# {line.strip()}", ""
        depth = max(0, depth + sum(map(code.count, "([{")) - sum(map(code.count, ")]}")))
        continued = code.rstrip().endswith("\\")
        lines.append(line)
    return "\n".join(lines).rstrip() + "\n"
