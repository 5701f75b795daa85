"""Runs in a script's own interpreter: `python warm_server.py LIBRARY CHANNEL SCRIPT`.

It compiles the script and imports the standard modules that it names, but runs none of it. Then it hands over to the
launcher's C code, which returns only in forked, confined copies. Each goes on as `python SCRIPT` would.
It imports nothing of the harness, and suits any Python from 3.7.
"""

import _imp
import atexit
import builtins
import ctypes
import gc
import io
import os
import sys
from types import CodeType, ModuleType

# Not pathlib, which would be loaded into every copy.
# ruff: noqa: PTH118, PTH120, PTH123, PTH206

# Importing these reads no input and starts no thread. Only `random` has a state, which each copy seeds anew.
PRELOADABLE = """
    array bisect collections collections.abc contextlib copy dataclasses datetime decimal enum fractions functools
    heapq importlib itertools json math operator pathlib queue random re site statistics string struct threading
    traceback typing
"""
MOST_SOURCE_BYTES = 1 << 18
"""Compiling here is outside any run's limits, so more than this is left to the copies."""
FILES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)


def sources_beside(script: str) -> "list[str]":
    paths = [script]
    for folder, _, names in os.walk(os.path.dirname(script)):
        paths += (os.path.join(folder, name) for name in names if name.endswith(".py"))
    return paths


def precompile(paths: "list[str]") -> "dict[bytes, CodeType]":
    compiled, budget = {}, MOST_SOURCE_BYTES
    for path in paths:
        try:
            with open(path, "rb") as file:
                source = file.read(budget + 1)
            if len(source) <= budget:
                budget -= len(source)
                compiled[source] = compile(source, path, "exec")
        except Exception:
            continue  # The copy that needs this file will meet the same error, and report it.
    return compiled


def reuse_compiled(compiled: "dict[bytes, CodeType]") -> None:
    """Makes `compile` return code that was compiled before the fork, for the importer and starter scripts alike."""
    original = builtins.compile

    def compile(source, filename, mode, flags=0, *more, **options):  # type: ignore[no-untyped-def]
        plain = mode == "exec" and not flags and not more and options.get("optimize", -1) == -1
        if plain and type(source) is bytes and type(filename) is str and source in compiled:
            code = compiled.pop(source)
            _imp._fix_co_filename(code, filename)  # type: ignore[attr-defined]
            return code
        return original(source, filename, mode, flags, *more, **options)

    builtins.compile = compile


def names_in(code: CodeType) -> "set[str]":
    return set(code.co_names).union(*(names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def prepare(script: str) -> None:
    has_script_folder_first = sys.path[0] == os.path.dirname(os.path.realpath(__file__))
    if has_script_folder_first:
        del sys.path[0]
    paths = sources_beside(script)
    compiled = precompile(paths)
    named = set().union(*map(names_in, compiled.values()))
    for module in named.intersection(PRELOADABLE.split()):
        __import__(module)
    root = os.path.dirname(script)
    own_modules = {part for path in paths for part in os.path.relpath(path, root)[: -len(".py")].split(os.sep)}
    if own_modules.intersection(sys.modules) - {"__main__"}:
        sys.exit("a module that is loaded here would hide one of the script's own")
    if has_script_folder_first:
        sys.path.insert(0, os.path.dirname(os.path.realpath(script)))
    reuse_compiled(compiled)
    gc.collect()
    if hasattr(gc, "freeze"):
        gc.freeze()  # A collection in a copy would otherwise write to, and so copy, every page.


def run(script: str) -> int:
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__file__=script, __builtins__=builtins, __cached__=None, __annotations__={})
    try:
        with open(script, "rb") as file:
            code = compile(file.read(), script, "exec")
        exec(code, vars(main))
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        sys.stderr.write(f"{request.code}\n")
        return 1
    except BaseException as error:
        trace = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return 1
    return 0


def flush(streams: "list[object]") -> bool:
    succeeded = True
    for stream in streams:
        try:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()  # type: ignore[attr-defined]
        except Exception:
            succeeded = False
    return succeeded


def open_files() -> "list[object]":
    return [item for item in gc.get_objects() if issubclass(type(item), FILES)]


def finish(status: int, inherited_modules: int) -> None:
    """The steps of Python's own exit, less the slow freeing of what was loaded before the fork."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not flush([sys.stdout]):
        status = 120
    flush([sys.stderr])
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    flush(open_files())  # The collector could close a descriptor before the buffer in front of it.
    for name in ["__main__", *list(sys.modules)[inherited_modules:]]:
        sys.modules.pop(name, None)
    gc.collect()
    flush([*open_files(), sys.stdout, sys.stderr])
    os._exit(status)


def main() -> None:
    _, library, channel, script = sys.argv
    serve = ctypes.CDLL(library).serve
    serve.restype = ctypes.c_char_p
    prepare(script)
    inherited_modules = len(sys.modules)
    arguments = serve(int(channel))
    sys.argv[:] = [script, *os.fsdecode(bytes.fromhex(arguments.decode())).split("\0")[1:]]
    if "random" in sys.modules:
        sys.modules["random"].seed()
    finish(run(script), inherited_modules)


if __name__ == "__main__":
    this_module = sys.modules["__main__"]  # Kept alive when the script takes its name.
    main()
