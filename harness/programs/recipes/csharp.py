"""C#, with Mono's compiler and runtime."""

import shutil
from pathlib import Path

from harness.programs.builder import OUTPUT, SCRATCH, Builder, Compiled
from harness.programs.probing import MissingToolchain, Toolchain, ask, existing, own_libraries
from harness.programs.program import Program
from harness.programs.recipes import native
from harness.running.facts import Command

_ASSEMBLY = "main.exe"
_OPTIONAL_LIBRARIES = ("System.Numerics.dll",)
_STACK_LIBRARY = "stack.so"
# Mono aborts unless it learns where its first thread's stack is, which the C library reads from /proc, or if
# it may not set a thread's priority. This library answers both. It also drops the byte order mark that Mono, unlike
# .NET, prints once a program sets Console.OutputEncoding.
_STACK_SOURCE = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    int (*real)(pthread_t, pthread_attr_t *) = dlsym(RTLD_NEXT, "pthread_getattr_np");
    struct rlimit limit;
    if (!real(thread, attributes)) return 0;
    unsigned long page = getpagesize(), top = getauxval(AT_EXECFN) / page * page;  /* That name lies at the top. */
    if (top < (unsigned long) &limit + page) top += page;
    getrlimit(RLIMIT_STACK, &limit);
    size_t size = limit.rlim_cur - 4 * page;
    pthread_attr_init(attributes);
    return pthread_attr_setstack(attributes, (void *) (top - size), size);
}
int pthread_setschedparam(pthread_t thread, int policy, const struct sched_param *priority) { return 0; }
ssize_t write(int file, const void *bytes, size_t count) {
    if (file <= 2 && count == 3 && !memcmp(bytes, "\\xef\\xbb\\xbf", 3)) return 3;
    return syscall(SYS_write, file, bytes, count);
}
"""


def locate(tool: str) -> Toolchain:
    if not (found := shutil.which("mono", path=Path(tool).parent) or shutil.which("mono")):
        raise MissingToolchain("mono was not found")
    mono = Path(found).resolve()
    prefix = mono.parent.parent
    compiler = prefix / "lib/mono/4.5/mcs.exe"
    if not compiler.is_file():
        raise MissingToolchain(f"{compiler} was not found")
    configuration = Path("/etc") if prefix == Path("/usr") else prefix / "etc"
    c_compiler = native.locate(shutil.which("gcc") or "cc")
    return Toolchain(
        path=str(mono),
        version=ask(str(mono), "--version").partition("\n")[0],
        readable=existing([mono, prefix / "lib/mono", configuration / "mono", *own_libraries(mono)]),
        compiler_readable=(*c_compiler.readable, *c_compiler.compiler_readable),
        details={
            "cc": c_compiler.path,
            "PATH": c_compiler.details["PATH"],
            "compiler": str(compiler),
            "libraries": str(prefix / "lib"),
            "configuration": str(configuration),
        },
    )


def compile(builder: Builder) -> Compiled:
    toolchain = builder.toolchain
    builder.write(source := f"{SCRATCH}/stack.c", _STACK_SOURCE)
    linking = ("-shared", "-fPIC", source, "-o", f"{OUTPUT}/{_STACK_LIBRARY}", "-ldl")
    if not (
        linked := builder.run(toolchain.details["cc"], *linking, environment=[("PATH", toolchain.details["PATH"])])
    ).ok:
        return linked
    compiler = Path(toolchain.details["compiler"])
    references = [f"-r:{name}" for name in _OPTIONAL_LIBRARIES if compiler.with_name(name).exists()]
    arguments = (*builder.flags, *references, f"-out:{OUTPUT}/{_ASSEMBLY}", *builder.sources())
    return builder.run(
        toolchain.path, str(compiler), *arguments, environment=_environment(toolchain, builder.folder / OUTPUT)
    )


def command(program: Program, toolchain: Toolchain, folder: Path, start: str) -> Command:
    readable = (folder, *map(Path, toolchain.readable))
    return Command((toolchain.path, str(folder / _ASSEMBLY)), _environment(toolchain, folder), readable)


def _environment(toolchain: Toolchain, folder: Path) -> tuple[tuple[str, str], ...]:
    # Mono would find its own folders through /proc, and keep counters in shared memory.
    return (
        ("MONO_PATH", f"{toolchain.details['libraries']}/mono/4.5"),
        ("MONO_CFG_DIR", toolchain.details["configuration"]),
        ("MONO_DISABLE_SHARED_AREA", "1"),
        ("LD_PRELOAD", str(folder / _STACK_LIBRARY)),
        ("LC_ALL", "C.UTF-8"),
    )
