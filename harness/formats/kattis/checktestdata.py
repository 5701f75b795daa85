"""Input validators in the Checktestdata language, which the checktestdata library runs in the sandbox."""

from pathlib import Path

from harness.errors import JudgeError
from harness.formats.tree import Tree
from harness.judging.calling import Calls, ProgramTool
from harness.model.problem import Host, Rules
from harness.programs.program import Program
from harness.support.blob import Blob
from harness.support.files import MIB
from harness.support.text import unwrap

SUFFIX = ".ctd"

_MALFORMED = "is not valid Checktestdata: "
# The library exits with 1 for an illegal input, and with 2 for any other error: a fault in the script's syntax, or a
# division by zero that an illegal input caused. Converting the script, which reads no input, tells those two apart.
_DRIVER = f"""\
import contextlib, io, os, sys
from checktestdata.pyctd import main

def run(*options):
    sys.argv[1:] = [__file__.removesuffix(".py"), *options]
    with contextlib.redirect_stderr(io.StringIO()) as said:
        try:
            main()
        except SystemExit as ending:
            return ending.code, said.getvalue()
    return 0, ""

status, said = run()
if status == 2 and run("--convert", os.devnull)[0]:
    said = {_MALFORMED!r} + said
sys.stderr.write(said)
sys.exit(43 if status else 42)
"""


class ChecktestdataTool(ProgramTool):
    """A .ctd script, with the Python program that runs it. It takes no arguments."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return self.program.entry.removesuffix(".py")

    def rejections(self, host: Host, rules: Rules, calls: Calls) -> list[str | None]:
        found = super().rejections(host, rules, calls)
        if malformed := next((each for each in found if each and each.startswith(_MALFORMED)), None):
            raise JudgeError(f"the input validator {self.name} {malformed}")
        return [each and f"{self.name}: {each}" for each in found]


def read_checktestdata(tree: Tree, path: Path) -> ProgramTool:
    script, entry = Blob.of(unwrap(tree.read(path, MIB)).data), f"{path.name}.py"
    files = ((path.name, script), (entry, Blob.of(_DRIVER.encode())))
    return ChecktestdataTool(Program("python", files, entry, packages=True), "kattis")
