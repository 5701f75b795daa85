/* The launcher starts confined programs and watches them. It holds no policy: the harness sends that.
 * Times are in microseconds and sizes in bytes. The three messages are mirrored in launcher.py. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Older headers lack these. They are the same on every architecture. */
enum { PIDFD_OPEN = 434, CLOSE_RANGE = 436, LANDLOCK_RESTRICT_SELF = 446 };

/* The first two are explained in facts.py, and the third in folder.py. */
enum { STDERR_HALF = 32 << 10, GRACE = 1000000, MOST_FILES = 256, OWN_PID = 0x7ffffffe };
enum kind { PROGRAM, COMPILER, WARM, REWINDER, SCRIPT, REMOVER };
enum breach { NO_BREACH, TIME, MEMORY, OUTPUT };
enum descriptor { STDIN, STDOUT, FOLDER, RULESET, DESCRIPTORS };

/* The first message. */
struct policy {
    int64_t kind;
    int64_t own_users; /* Each run has a user of its own, in place of Landlock. Nothing newer than Linux 4.14 is used. */
    int64_t harness, max_threads, max_files;
    uint64_t password; /* As a fifth argument, it unlocks the calls that only the launcher may make. */
    int64_t shared_length, own_length, submission_length;
    /* The shared filter, the one that each program adds, and the one that a submission adds beside a script. */
    struct sock_filter filters[1024];
};

/* Comes with one of each `enum descriptor`. */
struct job {
    int64_t user, group; /* With `policy.own_users`. */
    int64_t patience; /* If not zero, the next job is its interactor, which may spend this long on answering it. */
    int64_t time, backstop, memory, output, disk, stack, argc, envc;
    char words[128 << 10]; /* The arguments, then the environment, each ending in a zero. */
};

/* The answer to each message. */
struct report {
    int64_t error, status, cpu, wall, idle, peak, breach, refused_allocation, ended_first, cut_off_after, stderr_bytes;
    char messages[2 * STDERR_HALF]; /* The start and the end of stderr. */
};

struct usage {
    int64_t files, bytes;
};

struct program {
    int descriptors[DESCRIPTORS], stderr_pipe[2], pidfd;
    pid_t pid; /* Zero once it has ended. */
    int64_t started;
    struct usage given; /* Of its folder, when first looked at. `files` is negative until then. */
    size_t messages_length;
    struct report report;
    struct job job;
};

struct sample {
    int64_t cpu, memory, written, threads;
    bool busy;      /* Some thread is running, or waiting for a core or the disk. */
    bool listening; /* Some thread is blocked on a pipe. */
};

extern struct policy policy;
extern int channel, harness_pidfd, listener;
extern int child_signals; /* With `policy.own_users`, a signalfd for SIGCHLD stands in for each program's pidfd. */

/* Whether it may start processes. Only a submission has patience, so a script's partner may not. */
static inline bool may_spawn(const struct program *program) {
    return policy.kind == COMPILER || (policy.kind == SCRIPT && !program->job.patience);
}

/* confine.c */
int confine_launcher(void);
bool start(struct program *program, bool is_interactor);
void open_files_as(int64_t user, int64_t group);
int64_t take_start_error(void);
int exec_interpreter(int ruleset, int64_t stack, char **argv);

/* observe.c */
int64_t microseconds(clockid_t clock);
int64_t thread_count(pid_t pid);
void add_folder(int parent, const char *name, struct usage *usage);
struct sample sample_of(const struct program *program, pid_t partner);
void for_each_descendant(void (*visit)(pid_t, struct sample *), struct sample *sample, pid_t spared);

/* supervise.c */
void supervise(struct program *programs, int count);
void release(int *descriptor);
_Noreturn void quit(void);
