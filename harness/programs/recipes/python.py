"""Python. A submission sees the standard library and the problem's `python_packages`; its tools see all packages."""

import json
import os
import re
import site
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from harness.programs.builder import OUTPUT, Builder, Compiled
from harness.programs.probing import Toolchain, ask, existing, own_libraries
from harness.programs.program import Program
from harness.programs.references import needed_by
from harness.running.facts import Command
from harness.running.runner import inherited_limits

RECURSION_LIMIT = 250_000
_SOURCES = "source"
_PACKAGES = "packages"
_STARTER = "start.py"
_THREAD_STARTER = "start_in_thread.py"
_THREAD_STACK_BYTES = 512 << 20
# Only the first thread may handle signals.
_NEEDS_FIRST_THREAD = re.compile(rb"\b(?:signal|asyncio|main_thread)\b")
# numpy would otherwise start a thread for each core, and their spinning would count as the program's time.
_ONE_THREAD = (("OPENBLAS_NUM_THREADS", "1"), ("OMP_NUM_THREADS", "1"), ("MKL_NUM_THREADS", "1"))

_DESCRIBE = """
import json, os, platform, sys
real = os.path.realpath(getattr(sys, "_base_executable", None) or sys.executable)
print(json.dumps([real, platform.python_implementation() + " " + " ".join(sys.version.split()), sys.path]))
"""
_CHECK_SYNTAX = """
import sys
for name in sys.argv[1:]:
    try:
        compile(open(name, "rb").read(), name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        sys.excepthook(type(error), error.with_traceback(None), None)
        sys.exit(1)
"""
# -S keeps installed packages out of reach but takes exit() away, so this gives it back. Marked prompts are
# for judging/prompts. A recursion limit that the program sets is raised by the starter's own two frames, in a
# function with globals of its own: the starter's would keep the program's objects alive past their finalizers.
_START = """
import os, site, sys
site.setquit()
sys.setrecursionlimit({recursion_limit})
sys.setrecursionlimit = eval("lambda n: apply(n + 2 if 0 < n < 1 << 30 else n)", dict(apply=sys.setrecursionlimit))
path = sys.argv[0] = os.path.join(os.path.dirname(os.path.abspath(__file__)), {sources!a}, {entry!a})
sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(os.path.abspath(__file__))]
sys.path += [os.path.join(os.path.dirname(os.path.abspath(__file__)), name) for name in {packages!a}]
sys.path.insert({position}, os.path.dirname(path))
if os.environ.pop("HARNESS_MARK_PROMPTS", None):
    sys.modules["builtins"].input = lambda prompt="", ask=input: ask(prompt and "\\x02%s\\x03" % (prompt,))
starter = sys.modules["__main__"]
main = sys.modules["__main__"] = type(sys)("__main__")
main.__file__, main.__builtins__ = path, sys.modules["builtins"]
with open(path, "rb") as source:
    code = compile(source.read(), os.path.basename(path), "exec")
try:
    exec(code, main.__dict__)
except Exception as error:
    sys.excepthook(type(error), error.with_traceback(error.__traceback__.tb_next), error.__traceback__)
    sys.exit(1)
"""
# Under a hard `ulimit -s` the first thread's stack cannot grow, but another thread may have one of any size.
_START_IN_THREAD = """
import os, threading
def run(path=os.path.join(os.path.dirname(os.path.abspath(__file__)), {starter!a})):
    try:
        with open(path, "rb") as source:
            exec(compile(source.read(), path, "exec"), dict(__file__=path))
    except BaseException as error:
        endings.append(error)
endings = []
threading.stack_size({stack_bytes})
thread = threading.Thread(target=run)
thread.start()
thread.join()
if endings:
    raise endings[0]
"""


def locate(tool: str) -> Toolchain:
    real, version, search_path = json.loads(ask(tool, "-I", "-S", "-c", _DESCRIBE))
    return _toolchain(real, version, [Path(entry) for entry in search_path])


@cache
def own_toolchain() -> Toolchain:
    """The interpreter that runs the harness, with everything that is installed for it."""
    library = Path(os.__file__).parent
    standard = [library, *(Path(entry) for entry in sys.path if entry.endswith("lib-dynload"))]
    base = _toolchain(os.path.realpath(sys.executable), sys.version, standard)
    installed = site.getsitepackages()
    # An editable install or a user's own site keeps the project elsewhere.
    project = Path(__file__).parents[3]
    extra = [] if str(project) in installed else [str(project)]
    packages = [marker.parent for marker in project.glob("*/__init__.py")] if extra else []
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return replace(
        base,
        path=sys.executable,
        readable=base.readable + existing([*installed, *packages, *user, Path(sys.prefix, "pyvenv.cfg")]),
        listable=base.listable + existing(extra),
        details={"PYTHONPATH": os.pathsep.join([*extra, *user])},
    )


def compile(builder: Builder) -> Compiled:
    for name, content in builder.files.items():
        builder.write(f"{OUTPUT}/{_SOURCES}/{name}", content)
    sources = builder.sources()
    # A lone file called queue.py must not hide the library's queue from itself.
    position = "len(sys.path)" if len(sources) == 1 else "0"
    options = builder.program.options
    # Only links to the chosen packages are on the search path, so any other is plainly absent.
    for name, place in builder.toolchain.details.items() if options.python_packages else ():
        link = builder.folder / OUTPUT / _PACKAGES / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(place)
    starter = _START.format(
        # The starter's own two frames are not the program's.
        recursion_limit=options.recursion_limit + 2 if options.recursion_limit else RECURSION_LIMIT,
        sources=_SOURCES,
        packages=[_PACKAGES] if options.python_packages else [],
        entry=builder.entry,
        position=position,
    )
    builder.write(f"{OUTPUT}/{_STARTER}", starter)
    if _starts_in_thread(builder.program):
        text = _START_IN_THREAD.format(starter=_STARTER, stack_bytes=_THREAD_STACK_BYTES)
        builder.write(f"{OUTPUT}/{_THREAD_STARTER}", text)
    needed = needed_by(builder.entry, sources)
    real = os.path.realpath(builder.toolchain.path)  # The check needs no virtual environment.
    check = (real, "-I", "-S", "-B", "-Xutf8", "-Xint_max_str_digits=0", "-c", _CHECK_SYNTAX, *needed)
    return builder.run(*check, start=builder.entry)


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    in_thread = _starts_in_thread(program)
    starter = folder / (_THREAD_STARTER if in_thread else _STARTER)
    arguments = (str(folder / _SOURCES / start),) if program.packages else ("-S", str(starter))
    readable = (folder, *map(Path, toolchain.readable))
    return Command(
        (toolchain.path, *arguments),
        _ONE_THREAD if program.options.python_packages else tuple(toolchain.details.items()),
        readable,
        tuple(map(Path, toolchain.listable)),
        socket_pairs=True,
        own_stack=in_thread,
    )


def _starts_in_thread(program: Program) -> bool:
    """Whether a hard `ulimit -s` calls for a thread with a large stack, and the program can run in one."""
    is_bound = inherited_limits().get("-s", _THREAD_STACK_BYTES) < _THREAD_STACK_BYTES and sys.platform == "linux"
    if not is_bound or program.packages or program.options.traced or program.options.recursion_limit:
        return False
    return not any(_NEEDS_FIRST_THREAD.search(blob.read()) for _, blob in program.files)


def _toolchain(real: str, version: str, library: list[Path]) -> Toolchain:
    """Returns a toolchain that may read the standard library, but not the site-packages inside it."""
    folders = [folder for folder in library if folder.is_dir()]
    holders = [folder for folder in folders if any(folder.glob("*-packages"))]
    entries = [entry for folder in holders for entry in folder.iterdir() if not entry.name.endswith("-packages")]
    whole = [path for path in library if path not in holders]
    return Toolchain(real, version, existing([real, *entries, *whole, *own_libraries(real)]), existing(holders))
