"""A C or C++ program as one file, with or without the adapter in front."""

import posixpath
import re

from harness.export.adapting.calls import NOUNS, Argument, Call
from harness.export.package import UnfitError, resource
from harness.programs.lexing import code_only
from harness.programs.program import Program
from harness.support.text import as_bytes, as_text

_LOCAL_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">].*$', re.M)
_PRAGMA_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b.*$", re.M)
_ATTRIBUTE = re.compile(r"\[\[[\w:]+\]\]")
_MAIN = re.compile(r"(?<![\w.:>])main\s*\((?P<parameters>[^()]*)\)[\w\s>-]*\{")
_TYPE_WORDS = ("void", "int", "signed", "int32_t", "std", "char", "const")
_UNITS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C")


def flattened(program: Program) -> str:
    """Each of the program's own headers stands where it is first included, and its other units follow."""
    files = dict(program.files)
    used: set[str] = set()

    def expand(path: str) -> str:
        if path in used:
            return ""
        used.add(path)

        def include(line: re.Match[str]) -> str:
            places = (posixpath.normpath(posixpath.join(posixpath.dirname(path), line[1])), line[1])
            return next((expand(place) for place in places if place in files), line[0])

        return _LOCAL_INCLUDE.sub(include, _PRAGMA_ONCE.sub("", as_text(files[path].read())))

    units = [program.entry, *(path for path in files if path.endswith(_UNITS))]
    return "\n".join(filter(None, map(expand, units)))


def adapted(program: Program, call: Call) -> str:
    settings = {
        "ROLE": _literal(call.role),
        "CALLER": _literal(call.caller),
        "CONVENTION": _literal(call.convention),
        "ARGUMENTS": " ".join(f"{_literal(argument)}," for argument in call.arguments),
        "STDIN": call.stdin or 0,
        "MULTIPLIER": int(call.multiplier),
    }
    defines = "".join(f"#define HARNESS_{name} {value}".rstrip() + "\n" for name, value in settings.items())
    return "\n".join((defines, resource("adapter.c"), _taking_arguments(program, call)))


def _taking_arguments(program: Program, call: Call) -> str:
    """Left with the judge's own arguments, a checker could take the answer for the output and accept anything."""
    source = flattened(program)
    mains = list(_MAIN.finditer(_ATTRIBUTE.sub(lambda found: " " * len(found[0]), code_only("cpp", source))))
    if call.arguments and not mains:
        raise UnfitError(
            f"the {NOUNS[call.role]} {program.entry} has no plain `int main(int argc, char **argv) {{`, "
            "so its arguments cannot be put in this judge's order"
        )
    for main in reversed(mains):
        takes = ""
        for macro, parameter in zip(("COUNT", "VALUES"), main["parameters"].split(","), strict=False):
            names = [word for word in re.findall(r"[A-Za-z_]\w*", parameter) if word not in _TYPE_WORDS]
            takes += f" HARNESS_TAKE_{macro}({names[-1]})" if names else ""
        source = source[: main.end()] + takes + source[main.end() :]
    return source


def _literal(argument: Argument) -> str:
    if isinstance(argument, int):
        return f"argv[{argument}]"
    escaped = re.sub(rb"[^\w /.=+-]", lambda byte: b"\\%03o" % byte[0][0], as_bytes(argument))
    return f'"{escaped.decode()}"'
