"""Reading a Jupyter notebook as the Python program that its code cells make."""

import json
import re
import textwrap

from harness.errors import InputError
from harness.programs.lexing import code_only
from harness.support.text import as_text, unwrap

_TIMER = re.compile(r"(\s*)%time\s+")
# A command, a command whose output is assigned, or a request for help such as `len?`.
_MAGIC = re.compile(r"(\s*)(?:%|!|\?|(?:pip3?|conda)\s+install\b|\w+\s*=\s*[!%]|[\w.]+\?\??\s*$)")
_SHELL_CELL = re.compile(r"\s*(?:ls|pwd|(?:ls|cd|cat|mkdir) +[\w~/-][\w~/. -]*)\s*")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_WRITES_A_FILE = re.compile(r"""\s*%%(?:write)?file +(-a +|--append +)?["']?(?:\S*/)?(\w[\w.-]*)["']? *\r?\n""")
_FUTURE = re.compile(r"(?m)^from __future__ import [\w, ]+\r?\n")
_HOLD_PYTHON = ("time", "timeit", "capture", "prun", "python", "python3")
"""The cell magics whose cell is Python all the same."""


def code_of(name: str, content: bytes) -> str:
    """Returns the code cells in order, without IPython's own commands. Raises InputError if there is no Python."""
    script = "\n".join(filter(None, map(_as_python, _code_cells(name, content))))
    # Any cell may import from __future__, but a script must do so first.
    return "".join(_FUTURE.findall(script)) + _FUTURE.sub("", script)


def files_written(name: str, content: bytes) -> dict[str, str]:
    """Returns the files that a notebook's `%%writefile` cells make, by their names without any folder."""
    files: dict[str, str] = {}
    for cell in _code_cells(name, content):
        if command := _WRITES_A_FILE.match(cell):
            earlier = files.get(command[2], "") if command[1] else ""
            files[command[2]] = earlier + cell[command.end() :].removesuffix("\n") + "\n"
    return files


def _code_cells(name: str, content: bytes) -> list[str]:
    try:
        notebook = json.loads(as_text(unwrap(content).data))
        language = (notebook.get("metadata", {}).get("kernelspec") or {}).get("language", "python")
        cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is damaged, or is not a Jupyter notebook") from error
    if not str(language).lower().startswith("python"):
        raise InputError(f"{name} is a notebook in another language than Python")
    return cells


def _as_python(cell: str) -> str:
    is_shell = _SHELL_CELL.fullmatch(cell)
    if not cell.strip() or is_shell or ((magic := _CELL_MAGIC.match(cell)) and magic[1] not in _HOLD_PYTHON):
        return ""
    if cell.lstrip("\r\n").startswith((" ", "\t")):
        cell = textwrap.dedent(cell)  # IPython accepts a cell that is indented as a whole.
    lines, depth, continued = [], 0, False
    for line, code in zip(cell.split("\n"), code_only("python", cell).split("\n"), strict=True):
        # Inside brackets or after a backslash, % and != are operators.
        if not depth and not continued:
            # `code` has blanks for a string, so the % after one may seem to start the line.
            if (timer := _TIMER.match(code)) and line.startswith(timer[0]):
                line = timer[1] + line[timer.end() :]
            elif (command := _MAGIC.match(code)) and line.startswith(command[0]):
                line, code = f"{command[1]}{'pass  ' if command[1] else ''}# {line.strip()}", ""
        depth = max(0, depth + sum(map(code.count, "([{")) - sum(map(code.count, ")]}")))
        continued = code.rstrip().endswith("\\")
        lines.append(line)
    return "\n".join(lines).rstrip() + "\n"
