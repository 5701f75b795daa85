"""What a C or C++ build needs so that ASan and UBSan work in a program that cannot read /proc."""

import sys

COMPILE_FLAGS = (
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
    # The first raises false alarms in the C++ library. The second needs a pipe, which a confined program is denied.
    "-fno-sanitize=object-size,vptr",
)
LINK_FLAGS = ("-pthread", "-Wl,--wrap=main") if sys.platform == "linux" else ("-pthread",)

# The options are linked in because ASan reads its environment through /proc. It learns there too where the first
# thread's stack is, and without that an exception leaves false alarms behind, so `main` runs in a second thread.
SUPPORT_SOURCE = """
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
