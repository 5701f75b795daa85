"""The callbacks for `-fsanitize-coverage`, which GCC and Clang both call. They are compiled without that flag."""

import sys

FLAGS = ("-O1", "-fsanitize-coverage=trace-pc,trace-cmp")
CLANG_FLAGS = ("-fno-sanitize-link-runtime",)
# A program may spend nearly all its time in these, where no block is counted.
LINK_FLAGS = ("-Wl,--wrap=memset,--wrap=memcpy,--wrap=memmove,--wrap=strlen",) if sys.platform == "linux" else ()

# The limits on features and sites keep a trace within the 32 KiB that are kept of the end of stderr.
SOURCE = r"""
#include <stdint.h>
#include <unistd.h>

enum { SLOTS = 8192, MOST_FEATURES = 3000, MOST_SITES = 1500, BYTES_A_STEP = 16 };
static uint32_t taken[SLOTS], previous;
static uint8_t seen[SLOTS];
static double nearest[SLOTS];
static uint64_t steps;

/* Relative to this file's code, so that it is the same wherever the program is loaded. */
static uint32_t slot(void *caller) {
    return (uint32_t) ((char *) caller - (char *) slot) * 2654435761u >> 19;
}
#define HERE slot(__builtin_return_address(0))

void __sanitizer_cov_trace_pc(void) {
    uint32_t block = HERE;
    taken[block ^ previous]++;
    previous = block >> 1;
    steps++;
}

static void note(uint32_t site, double gap) {
    if (!seen[site] || __builtin_fabs(gap) < __builtin_fabs(nearest[site])) nearest[site] = gap;
    seen[site] |= gap == -1 ? 1 : gap == 0 ? 2 : gap == 1 ? 4 : 8;
}

#define COMPARISON(name, given, read) \
    void __sanitizer_cov_trace_##name(given left, given right) { note(HERE, (read) (left - right)); }
#define INTEGERS(size, given, read) COMPARISON(cmp##size, given, read) COMPARISON(const_cmp##size, given, read)
INTEGERS(1, uint8_t, int)
INTEGERS(2, uint16_t, int)
INTEGERS(4, uint32_t, int32_t)
INTEGERS(8, uint64_t, int64_t)
COMPARISON(cmpf, float, double)
COMPARISON(cmpd, double, double)

/* `cases` holds their number, their width, and then their values. */
void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) {
    uint32_t site = HERE;
    for (uint64_t i = 0; i < cases[0] && i < 16; i++) note((site + i) % SLOTS, (int64_t) (value - cases[2 + i]));
}

#ifdef __linux__
void *__real_memset(void *, int, size_t), *__real_memcpy(void *, const void *, size_t);
void *__real_memmove(void *, const void *, size_t);
size_t __real_strlen(const char *);
static size_t counted(size_t bytes) { return steps += bytes / BYTES_A_STEP, bytes; }
void *__wrap_memset(void *to, int byte, size_t size) { return __real_memset(to, byte, counted(size)); }
void *__wrap_memcpy(void *to, const void *from, size_t size) { return __real_memcpy(to, from, counted(size)); }
void *__wrap_memmove(void *to, const void *from, size_t size) { return __real_memmove(to, from, counted(size)); }
size_t __wrap_strlen(const char *text) { return counted(__real_strlen(text)); }
#endif

/* What the C library copies as it starts depends on how the program was started. */
__attribute__((constructor(101))) static void start(void) { steps = 0; }

__attribute__((destructor)) static void report(void) {
    static uint32_t features[MOST_FEATURES + 4], sites[MOST_SITES];
    static double gaps[MOST_SITES];
    struct { uint64_t steps; uint32_t features, sites; char mark[8]; } end = {steps, 0, 0, "\0traced"};
    for (uint32_t i = 0; i < SLOTS && end.features < MOST_FEATURES; i++) {
        uint32_t count = taken[i];
        if (count) features[end.features++] = i << 8 | (count < 4 ? count : 33 - __builtin_clz(count));
        if (!seen[i]) continue;
        for (int bit = 0; bit < 3; bit++)
            if (seen[i] >> bit & 1) features[end.features++] = i << 8 | (0x80 + bit);
        if (end.sites < MOST_SITES) sites[end.sites] = i, gaps[end.sites++] = nearest[i];
    }
    if (write(2, features, 4 * end.features) < 0 || write(2, sites, 4 * end.sites) < 0) return;
    if (write(2, gaps, 8 * end.sites) < 0 || write(2, &end, sizeof end) < 0) return;
}
"""
