"""Flags and small sources that are added to a C or C++ build: for sanitizers, a large stack and `tmpfile`."""

import platform
import sys

from harness.programs.program import Program
from harness.running.runner import inherited_limits

SANITIZER_FLAGS = (
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
    # The first raises false alarms in the C++ library. The second needs a pipe, which a confined program is denied.
    "-fno-sanitize=object-size,vptr",
)
SANITIZER_LINK_FLAGS = ("-pthread", "-Wl,--wrap=main") if sys.platform == "linux" else ("-pthread",)

# The options are linked in because ASan reads its environment through /proc. It learns there too where the first
# thread's stack is, and without that an exception leaves false alarms behind, so `main` runs in a second thread.
SANITIZER_SOURCE = """
#include <pthread.h>
#include <stdlib.h>
#ifdef __cplusplus
extern "C" {
#endif
const char *__asan_default_options(void) {
    return "detect_leaks=0:color=never:quarantine_size_mb=64:print_legend=0:handle_abort=1:handle_sigill=1";
}
const char *__ubsan_default_options(void) { return "color=never:print_stacktrace=1"; }
#ifdef __linux__
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
extern char **environ;
int __real_main(int, char **, char **);
static int count;
UNCHECKED static void *run_main(void *arguments) { exit(__real_main(count, (char **) arguments, environ)); }
UNCHECKED int __wrap_main(int argc, char **argv) {
    pthread_t thread;
    count = argc;
    if (pthread_create(&thread, 0, run_main, argv)) run_main(argv);
    return pthread_join(thread, 0);
}
#endif
#ifdef __cplusplus
}
#endif
"""

# Under a hard `ulimit -s` the kernel's stack cannot grow, so `main` moves to a mapping. A second thread would do too,
# but would make the C library lock each stream, and `getchar` several times slower.
STACK_SOURCE = """
#define _GNU_SOURCE 1
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
int real_main(int, char **, char **) __asm__("__real_main");
int wrap_main(int, char **) __asm__("__wrap_main");
static int count;
static char **arguments;
static void run_main(void) { exit(real_main(count, arguments, environ)); }
int wrap_main(int argc, char **argv) {
    static ucontext_t context;
    pthread_attr_t threads;
    const char *mebibytes = getenv("STACK_MIB");
    size_t guard = 1 << 20, size = (size_t) (mebibytes ? atoi(mebibytes) : 256) << 20;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    char *stack = (char *) mmap(0, guard + size, PROT_READ | PROT_WRITE, flags, -1, 0);
    count = argc, arguments = argv;
    if (stack == MAP_FAILED || mprotect(stack, guard, PROT_NONE) || getcontext(&context)) run_main();
    pthread_attr_init(&threads);
    pthread_attr_setstacksize(&threads, size);
    pthread_setattr_default_np(&threads);
    context.uc_stack.ss_sp = stack + guard;
    context.uc_stack.ss_size = size;
    makecontext(&context, run_main, 0);
    return setcontext(&context);
}
"""

# A confined program can make no file, so this one is in memory, where only the part that is written counts.
TMPFILE_SOURCE = """
#include <stdio.h>
__attribute__((weak)) FILE *file_in_memory(void) __asm__("tmpfile");
FILE *file_in_memory(void) { return fmemopen(0, 256 << 20, "w+"); }
"""


def needs_own_stack(program: Program) -> bool:
    """Whether a hard `ulimit -s` would bind the program, and STACK_SOURCE can free it."""
    return "-s" in inherited_limits() and not program.sanitize and platform.libc_ver()[0] == "glibc"
