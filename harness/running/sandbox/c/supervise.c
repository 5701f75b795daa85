/* Watching one program, or a submission and its interactor, until they have ended. */
#include "launcher.h"

#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { LET_IT_CONTINUE = 1 /* SECCOMP_USER_NOTIF_FLAG_CONTINUE, which older headers lack. */ };

/* The launcher leads its process group, so this ends every descendant with it. */
_Noreturn void quit(void) {
    kill(-getpid(), SIGKILL);
    _exit(1);
}

void release(int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

static void read_stderr(struct program *program) {
    static char chunk[STDERR_HALF];
    ssize_t length = read(program->stderr_pipe[0], chunk, sizeof chunk);
    if (length <= 0) return;
    program->report.stderr_bytes += length;
    char *kept = program->report.messages;
    int64_t dropped = most(0, program->messages_length + length - 2 * STDERR_HALF);
    program->messages_length -= dropped;
    if (dropped) memmove(kept + STDERR_HALF, kept + STDERR_HALF + dropped, program->messages_length - STDERR_HALF);
    memcpy(kept + program->messages_length, chunk, length);
    program->messages_length += length;
    explicit_bzero(chunk, length);
}

/* The filter asks before each new thread, and tells of each allocation that is larger than the machine. */
static void answer_filter(struct program *programs, int count) {
    struct seccomp_notif call = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) < 0) return;
    struct seccomp_notif_resp answer = {.id = call.id, .flags = LET_IT_CONTINUE};
    if (call.data.nr == SYS_mmap) {
        bool by_interactor = count == 2 && programs[1].pid && syscall(SYS_tgkill, programs[1].pid, call.pid, 0) == 0;
        programs[by_interactor].report.refused_allocation = true;
    } else if (thread_count(call.pid) >= policy.max_threads) {
        answer = (struct seccomp_notif_resp){.id = call.id, .error = -EAGAIN};
    }
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}

/* This only stops a flood early. The harness, which knows what the folder held, makes the exact check afterwards. */
static bool overfills_folder(struct program *program) {
    struct usage now = {0};
    if (may_spawn(program)) return false;
    add_folder(program->descriptors[FOLDER], ".", &now);
    if (program->given.files < 0) program->given = now;
    return now.files - program->given.files > MOST_FILES || now.bytes - program->given.bytes > program->job.disk;
}

static enum breach breach_of(struct program *program, struct sample sample, int64_t wall) {
    struct job *job = &program->job;
    struct stat output = {0};
    fstat(program->descriptors[STDOUT], &output);
    if (sample.memory > job->memory || sample.threads > 2 * policy.max_threads) return MEMORY;
    if (output.st_size > job->output || sample.written > job->disk || overfills_folder(program)) return OUTPUT;
    int64_t idle = least(program->report.idle, most(0, wall - sample.cpu));
    return sample.cpu + idle > job->time || wall > job->backstop ? TIME : NO_BREACH;
}

static int64_t cpu_used(struct program *programs, int count) {
    int64_t total = 0;
    clockid_t clock;
    for (int i = 0; i < count; i++)
        if (programs[i].pid && clock_getcpuclockid(programs[i].pid, &clock) == 0) total += microseconds(clock);
    return total;
}

/* Nobody is running. That counts against whoever is not waiting for the other; a deadlock, against the first. */
static void charge_idle_time(struct program *programs, struct sample *samples, int count, int64_t elapsed) {
    bool someone_sleeps = false;
    for (int i = count - 1; i >= 0; i--) {
        bool sleeps = programs[i].pid && !samples[i].listening;
        bool is_first_alive = i == 0 || !programs[0].pid;
        if (sleeps || (programs[i].pid && is_first_alive && !someone_sleeps)) programs[i].report.idle += elapsed;
        someone_sleeps |= sleeps;
    }
    /* Our copies of the pipes keep each side from seeing the other end before we do. In a deadlock they may be why. */
    if (count < 2 || someone_sleeps) return;
    release(&programs[0].descriptors[STDOUT]);
    release(&programs[1].descriptors[STDOUT]);
    release(&programs[1].descriptors[STDIN]);
}

static bool is_ready(int descriptor, short event) { return poll(&(struct pollfd){descriptor, event, 0}, 1, 0) > 0; }

static bool has_ended(struct program *program) {
    if (!program->pid) return false;
    if (!policy.own_users) return is_ready(program->pidfd, POLLIN);
    siginfo_t ending = {0};
    return waitid(P_PID, program->pid, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 && ending.si_pid;
}

/* One SIGCHLD may stand for several children, or for one that has only stopped. */
static void sort_out_endings(struct program *programs, int count, struct pollfd *end_event) {
    struct signalfd_siginfo signal;
    while (read(child_signals, &signal, sizeof signal) > 0) continue;
    for (int i = 0; i < count; i++) end_event[i].revents = has_ended(&programs[i]);
    if (getppid() != policy.harness) quit();
}

/* A program looks asleep while it waits for our leave to start a thread, or for us to read its stderr. */
static bool waits_for_launcher(struct program *programs, int count) {
    for (int i = 0; i < count; i++)
        if (programs[i].pid && !is_ready(programs[i].stderr_pipe[1], POLLOUT)) return true;
    return is_ready(listener, POLLIN) || (!programs[0].pid && is_ready(programs[0].descriptors[STDIN], POLLIN));
}

/* How a dialogue stood when it last moved. Times are the interactor's: its CPU time and its sleep. */
static struct { int64_t position, moved_at, moves, answering; } dialogue;

static int unread_bytes(int descriptor) {
    int count = 0;
    ioctl(descriptor, FIONREAD, &count);
    return count;
}

/* Stops a submission that keeps its interactor answering for ever. A long silence is the interactor's own affair. */
static void follow_dialogue(struct program *submission, struct program *interactor) {
    int64_t spent = interactor->report.cpu + interactor->report.idle, silence = spent - dialogue.moved_at;
    if (!submission->pid) {
        if (unread_bytes(interactor->descriptors[STDIN])) dialogue.moved_at = spent;
        else if (silence > GRACE) release(&submission->descriptors[STDOUT]);
        return;
    }
    int64_t position = cpu_used(submission, 1) + unread_bytes(submission->descriptors[STDIN]) -
                       unread_bytes(interactor->descriptors[STDIN]);
    if (position == dialogue.position || submission->report.breach) return;
    dialogue.position = position;
    dialogue.moved_at = spent;
    dialogue.moves++;
    dialogue.answering += least(silence, GRACE);
    if (dialogue.answering <= submission->job.patience) return;
    submission->report.cut_off_after = dialogue.moves;
    submission->report.idle += dialogue.answering;
    submission->report.breach = interactor->report.breach = TIME;
    kill(submission->pid, SIGKILL);
    kill(interactor->pid, SIGKILL);
}

static void inspect(struct program *programs, int count, int64_t now, int64_t elapsed) {
    struct sample samples[2] = {0};
    int64_t cpu_before = cpu_used(programs, count);
    for (int i = 0; i < count; i++) {
        open_files_as(programs[i].job.user, programs[i].job.group);
        if (programs[i].pid) samples[i] = sample_of(&programs[i], i ? programs[0].pid : 0);
        open_files_as(0, 0);
    }
    /* One that has only just ended is reaped first, or the other might see it go and seem to have ended before it. */
    for (int i = 0; i < count; i++)
        if (has_ended(&programs[i])) return;
    /* Threads that take turns can each be seen asleep, but then the CPU clock moves meanwhile. */
    bool asleep = !samples[0].busy && !samples[1].busy && cpu_used(programs, count) == cpu_before;
    asleep &= policy.kind != REWINDER; /* It waits for the harness. */
    if (asleep && !waits_for_launcher(programs, count)) charge_idle_time(programs, samples, count, elapsed);
    for (int i = 0; i < count; i++) {
        struct report *report = &programs[i].report;
        if (!programs[i].pid || report->breach) continue;
        report->peak = most(report->peak, samples[i].memory);
        report->cpu = most(report->cpu, samples[i].cpu);
        report->breach = breach_of(&programs[i], samples[i], now - programs[i].started);
        if (report->breach) kill(programs[i].pid, SIGKILL);
    }
    if (count == 2 && programs[1].pid) follow_dialogue(&programs[0], &programs[1]);
}

/* A rewinder mostly waits. While it uses no CPU, it can break no limit but the backstop. */
static bool is_resting(struct program *program, int64_t now) {
    static int64_t seen;
    if (policy.kind != REWINDER) return false;
    int64_t before = seen;
    seen = cpu_used(program, 1);
    return seen == before && now - program->started < program->job.backstop;
}

static void end_process(pid_t pid, struct sample *ended) {
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
    ended->threads++;
}

/* A program's orphans become our children, and theirs in turn. Looking through /proc is slow, so we ask first. */
static void end_orphans(pid_t partner) {
    struct sample ended;
    do {
        ended.threads = 0;
        if (partner || waitpid(-1, NULL, WNOHANG) >= 0) for_each_descendant(end_process, &ended, partner);
    } while (ended.threads || (!partner && waitpid(-1, NULL, WNOHANG) >= 0));
}

static void reap(struct program *program, pid_t partner) {
    struct report *report = &program->report;
    struct rusage usage;
    int status;
    if (wait4(program->pid, &status, 0, &usage) < 0) quit();
    program->pid = 0;
    report->status = status;
    report->wall = microseconds(CLOCK_MONOTONIC) - program->started;
    int64_t seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
    report->cpu = most(report->cpu, seconds * 1000000 + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    report->idle = least(report->idle, most(0, report->wall - report->cpu));
    report->peak = most(report->peak, usage.ru_maxrss * 1024);
    if (policy.kind == WARM) report->error = take_start_error();
    if (may_spawn(program)) end_orphans(partner);
    while (unread_bytes(program->stderr_pipe[0])) read_stderr(program);
    release(&program->stderr_pipe[0]);
    release(&program->stderr_pipe[1]);
    release(&program->pidfd);
    /* After a crash, the interactor first judges what was said. It sees the end only once it asks for more. */
    if (status && program->job.patience) dialogue.moved_at = program[1].report.cpu + program[1].report.idle;
    else release(&program->descriptors[STDOUT]);
}

/* What is said to a submission that has ended is dropped, as a failed write could crash a sound interactor. */
static void discard_input(struct program *program) {
    static char chunk[STDERR_HALF];
    if (read(program->descriptors[STDIN], chunk, sizeof chunk) == 0) release(&program->descriptors[STDIN]);
}

void supervise(struct program *programs, int count) {
    /* A compiler's sample costs a walk over all of /proc, and its limits are wide. */
    int64_t tick = may_spawn(&programs[0]) ? 50000 : 10000;
    int64_t inspected = microseconds(CLOCK_MONOTONIC), now = inspected;
    memset(&dialogue, 0, sizeof dialogue);
    for (int i = 0; i < count; i++) programs[i].given.files = -1;
    for (int alive = count; alive;) {
        struct pollfd events[8] = {{channel, POLLIN, 0}, {harness_pidfd, POLLIN, 0}, {listener, POLLIN, 0}};
        struct pollfd *stderr_event = events + 3, *end_event = stderr_event + count, *unheard = end_event + count;
        *unheard = (struct pollfd){programs[0].pid ? -1 : programs[0].descriptors[STDIN], POLLIN, 0};
        for (int i = 0; i < count; i++) {
            stderr_event[i] = (struct pollfd){programs[i].stderr_pipe[0], POLLIN, 0};
            end_event[i] = (struct pollfd){programs[i].pidfd, POLLIN, 0};
        }
        poll(events, 4 + 2 * count, (inspected + tick - now + 999) / 1000);
        if (events[0].revents || events[1].revents) quit();
        if (policy.own_users) sort_out_endings(programs, count, end_event);
        if (events[2].revents) answer_filter(programs, count);
        if (unheard->revents) discard_input(&programs[0]);
        for (int i = 0; i < count; i++) {
            if (stderr_event[i].revents) read_stderr(&programs[i]);
            if (!end_event[i].revents) continue;
            /* A submission that we have stopped counts as ended, even if the interactor is quicker to be gone. */
            bool is_going = programs[0].pid && !programs[0].report.breach;
            programs[i].report.ended_first = is_going || programs[0].descriptors[STDOUT] >= 0;
            alive--;
            reap(&programs[i], i ? programs[0].pid : 0);
        }
        now = microseconds(CLOCK_MONOTONIC);
        if (alive && now - inspected >= tick) {
            if (!is_resting(programs, now)) inspect(programs, count, now, now - inspected);
            inspected = now;
        }
    }
    for (int i = 0; i < count; i++)
        for (int j = 0; j < DESCRIPTORS; j++) release(&programs[i].descriptors[j]);
}
