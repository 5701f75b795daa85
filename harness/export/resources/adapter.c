/* An adapter written by judge-harness. The problem's own program follows it.
 *
 * Judges' sandboxes allow no second process, so it works inside that program: it rearranges the arguments before
 * main, and translates the exit status after it. It needs GCC or Clang, and glibc.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HARNESS_IS(setting, value) (strcmp(HARNESS_##setting, value) == 0)

enum harness_verdict { HARNESS_ACCEPTED, HARNESS_REJECTED, HARNESS_FAILED };

static int harness_argc, harness_stderr, harness_captured;
static char **harness_argv;
static const char *harness_feedback = "feedback";
static char harness_message[1 << 16];

static FILE *harness_open_feedback(const char *name, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", harness_feedback, name);
    return fopen(path, mode);
}

static void harness_blank(const char *name) {
    if (harness_open_feedback(name, "r")) harness_open_feedback(name, "w");
}

static enum harness_verdict harness_read_kattis(int status, double *fraction) {
    FILE *file = harness_open_feedback("judgemessage.txt", "r");
    if (file) harness_message[fread(harness_message, 1, sizeof harness_message - 1, file)] = 0;
    if (status != 42) return status == 43 ? HARNESS_REJECTED : HARNESS_FAILED;
    *fraction = 1;
    file = harness_open_feedback("score_multiplier.txt", "r");
    return !file || fscanf(file, "%lf", fraction) == 1 ? HARNESS_ACCEPTED : HARNESS_FAILED;
}

/* The status alone misleads: _pc(0) exits as _ok does. */
static enum harness_verdict harness_read_testlib(int status, double *fraction) {
    const char *percent = strstr(harness_message, "partially correct (");
    const char *points = strstr(harness_message, "points ");
    const char *ratio = strstr(harness_message, "partial ");
    double whole;
    if (ratio && (status == 7 || status == 1) && sscanf(ratio, "partial %lf/%lf", fraction, &whole) == 2) {
        *fraction /= whole;
    } else if (percent && status != 3 && sscanf(percent, "partially correct (%lf)", fraction) == 1
        && (status == *fraction || status == *fraction + 50)) {
        *fraction /= 100;
    } else if (status == 7 && points && sscanf(points, "points %lf", fraction) == 1) {
        if (*fraction > 1) *fraction /= 100;
    } else if (status == 0 || status == 1 || status == 2 || status == 4 || status == 5 || status == 8) {
        *fraction = status == 0;
    } else {
        return HARNESS_FAILED;
    }
    return *fraction == 1 ? HARNESS_ACCEPTED : HARNESS_REJECTED;
}

static enum harness_verdict harness_read(int status, double *fraction) {
    if (HARNESS_IS(CONVENTION, "kattis")) return harness_read_kattis(status, fraction);
    if (HARNESS_IS(CONVENTION, "testlib")) return harness_read_testlib(status, fraction);
    *fraction = status == 0;
    return status == 0 ? HARNESS_ACCEPTED : status == 1 ? HARNESS_REJECTED : HARNESS_FAILED;
}

static int harness_tell_kattis(enum harness_verdict verdict, double fraction) {
    FILE *file = harness_open_feedback("judgemessage.txt", "w");
    if (file) fputs(harness_message, file);
    if (!HARNESS_MULTIPLIER) harness_blank("score.txt"), harness_blank("score_multiplier.txt");
    if (HARNESS_MULTIPLIER && fraction < 1 && (fraction > 0 || verdict == HARNESS_ACCEPTED)) {
        file = harness_open_feedback("score_multiplier.txt", "w");
        return file && fprintf(file, "%.9f\n", fraction) > 0 ? 42 : 3;
    }
    return verdict == HARNESS_ACCEPTED ? 42 : 43;
}

static int harness_tell(enum harness_verdict verdict, double fraction) {
    if (verdict == HARNESS_FAILED || !(fraction >= 0 && fraction <= 1)) {
        dprintf(harness_stderr, "FAIL %s\n", harness_message);
        return 3;
    }
    if (HARNESS_IS(CALLER, "kattis")) return harness_tell_kattis(verdict, fraction);
    if (HARNESS_IS(CALLER, "hustoj")) return verdict != HARNESS_ACCEPTED;
    if (fraction == 0 || fraction == 1) {
        dprintf(harness_stderr, "%s %s\n", fraction == 1 ? "ok" : "wrong answer", harness_message);
        return fraction == 0;
    }
    if (HARNESS_IS(CALLER, "dmoj")) dprintf(harness_stderr, "partial %.0f/1000000\n", fraction * 1000000);
    else dprintf(harness_stderr, "points %.9f %s\n", fraction, harness_message);
    return 7;
}

static void harness_finish(int status, void *unused) {
    double fraction = 0;
    (void)unused;
    fflush(NULL);
    if (HARNESS_IS(ROLE, "validate")) {
        int legal = status == (HARNESS_IS(CONVENTION, "kattis") ? 42 : 0);
        _Exit(HARNESS_IS(CALLER, "kattis") ? (legal ? 42 : 43) : (legal ? 0 : 3));
    }
    if (read(harness_captured, harness_message, sizeof harness_message - 1) < 0) harness_message[0] = 0;
    enum harness_verdict verdict = harness_read(status, &fraction);
    status = harness_tell(verdict, fraction);
    fflush(NULL);
    _Exit(status);
}

/* Judges read the start of stderr, so the program's own words wait in a pipe until its verdict is known. */
static int harness_capture_stderr(void) {
    int ends[2];
    harness_stderr = dup(2);
    if (pipe2(ends, O_NONBLOCK) != 0) return 0;
    harness_captured = ends[0];
    return dup2(ends[1], 2) == 2;
}

/* The earliest constructor, so that harness_finish runs after the program's own destructors. */
__attribute__((constructor(101))) static void harness_start(int argc, char **argv) {
    int validating = HARNESS_IS(ROLE, "validate");
    if (!validating && (argc < 4 || !harness_capture_stderr())) _Exit(3);
    const char *arguments[] = {argv[0], HARNESS_ARGUMENTS NULL};
    harness_argc = sizeof arguments / sizeof *arguments - 1;
    harness_argv = (char **)memcpy(malloc(sizeof arguments), arguments, sizeof arguments);
    if (!validating && HARNESS_IS(CALLER, "kattis")) harness_feedback = argv[3];
    else if (!validating && HARNESS_IS(CONVENTION, "kattis")) mkdir(harness_feedback, 0700);
    if (HARNESS_STDIN && !freopen(argv[HARNESS_STDIN], "r", stdin)) _Exit(3);
    on_exit(harness_finish, NULL);
}

#define HARNESS_TAKE_COUNT(count) count = harness_argc;
#define HARNESS_TAKE_VALUES(values) values = (__typeof__(values))harness_argv;

/* These exits run no on_exit handler. */
__attribute__((noreturn, unused)) static void harness_exit(int status) {
    harness_finish(status, NULL);
    abort();
}
#ifdef __cplusplus
#include <cstdlib>
namespace std { using ::harness_exit; }
#endif
#define _Exit(status) harness_exit(status)
#define _exit(status) harness_exit(status)
#define quick_exit(status) harness_exit(status)
