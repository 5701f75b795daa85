/* Confinement. What costs much is put on the launcher once, and inherited; the rest is added at each start. */
#include "launcher.h"

#include <linux/capability.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>

#define TRY(call) do { if ((call) < 0) return -1; } while (0)

static pid_t launcher;
static int64_t *start_error; /* Shared with the child until it runs the program. */

static int set_limit(int resource, rlim_t value) {
    struct rlimit limit;
    TRY(getrlimit(resource, &limit));
    limit.rlim_cur = value < limit.rlim_max ? value : limit.rlim_max;
    /* Contestants raise their own stack limit, and the watch on memory covers it. */
    if (resource != RLIMIT_STACK) limit.rlim_max = limit.rlim_cur;
    return setrlimit(resource, &limit);
}

static int install_filter(struct sock_filter *code, int length, int flags) {
    struct sock_fprog filter = {length, code};
    /* Without SPEC_ALLOW, kernels before 5.16 slow a filtered program, which would falsify its time. */
    int quick = flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    int result = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, quick, &filter, 0, policy.password);
    if (result >= 0 || errno != EINVAL) return result;
    /* Before 4.17 there is neither the flag nor the slowing. */
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter, 0, policy.password);
}

static void replace_constant(struct sock_filter *code, int length, uint16_t operation, uint32_t old, uint32_t new) {
    for (int i = 0; i < length; i++)
        if (code[i].code == operation && code[i].k == old) code[i].k = new;
}

/* Root keeps only the power to ignore file modes, as its Python may lie in a user's home. Landlock still decides. */
static int drop_capabilities(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct held[2], kept[2] = {0};
    TRY(syscall(SYS_capget, &header, held));
    /* The launcher alone has these. A program loses every capability as it becomes its user. */
    int for_users = policy.own_users ? 1 << CAP_SETUID | 1 << CAP_SETGID | 1 << CAP_KILL : 0;
    kept->effective = kept->permitted = held->effective & (1 << CAP_DAC_OVERRIDE | for_users);
    return syscall(SYS_capset, &header, kept);
}

/* Workers ignore Ctrl-C and Python ignores SIGPIPE, and a program would inherit both. */
static void reset_signals(void) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
}

static int watch_children(void) {
    sigset_t ended;
    sigemptyset(&ended);
    sigaddset(&ended, SIGCHLD);
    TRY(sigprocmask(SIG_BLOCK, &ended, NULL));
    return child_signals = signalfd(-1, &ended, SFD_CLOEXEC | SFD_NONBLOCK);
}

/* A container's root may not look into another user's entries in /proc, but may open files as that user. */
void open_files_as(int64_t user, int64_t group) {
    if (!policy.own_users) return;
    syscall(SYS_setfsgid, group, 0, 0, 0, policy.password);
    syscall(SYS_setfsuid, user, 0, 0, 0, policy.password);
}

static int become_user(struct program *program) {
    struct job *job = &program->job;
    sigset_t none;
    sigemptyset(&none);
    TRY(sigprocmask(SIG_SETMASK, &none, NULL));
    umask(077);
    /* This counts all the threads of a user, which are now those of this run. */
    TRY(set_limit(RLIMIT_NPROC, policy.max_threads * (may_spawn(program) ? 2 : 1)));
    TRY(syscall(SYS_setgroups, 0, NULL, 0, 0, policy.password));
    TRY(syscall(SYS_setresgid, job->group, job->group, job->group, 0, policy.password));
    TRY(syscall(SYS_setresuid, job->user, job->user, job->user, 0, policy.password));
    errno = EPERM;
    return geteuid() ? 0 : -1;
}

int confine_launcher(void) {
    launcher = getpid();
    if (!policy.own_users) TRY(harness_pidfd = syscall(PIDFD_OPEN, policy.harness, 0));
    if (getppid() != policy.harness) quit();
    if (policy.kind != WARM) reset_signals();
    if (policy.own_users) TRY(watch_children());
    start_error = mmap(NULL, sizeof *start_error, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (start_error == MAP_FAILED) return -1;
    TRY(fcntl(channel, F_SETFD, FD_CLOEXEC));
    TRY(set_limit(RLIMIT_CORE, 1)); /* Unlike 0, this also stops dumps that are piped to a crash reporter. */
    TRY(set_limit(RLIMIT_NOFILE, policy.max_files));
    /* Where huge pages are the default, touching one byte of an array would count as 2 MiB. */
    TRY(prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0));
    TRY(prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0));
    TRY(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    TRY(drop_capabilities());
    /* A listener can let a call go on only from Linux 5.5, which `own_users` cannot count on. */
    if (!policy.own_users)
        listener = install_filter(policy.filters, policy.shared_length, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    if (listener >= 0) return 0;
    /* A process has one listener at most, and some containers take it. Threads are then counted by sampling. */
    replace_constant(policy.filters, policy.shared_length, BPF_RET, SECCOMP_RET_USER_NOTIF, SECCOMP_RET_ALLOW);
    return install_filter(policy.filters, policy.shared_length, 0);
}

static int confine_program(struct program *program) {
    if (policy.own_users) TRY(become_user(program)); /* First, as it clears the signal below. */
    TRY(prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0));
    if (getppid() != launcher) return -1;
    TRY(dup2(program->descriptors[STDIN], 0));
    TRY(dup2(program->descriptors[STDOUT], 1));
    TRY(dup2(program->stderr_pipe[1], 2));
    TRY(fchdir(program->descriptors[FOLDER]));
    TRY(set_limit(RLIMIT_STACK, program->job.stack));
    TRY(set_limit(RLIMIT_FSIZE, program->job.output + 1)); /* The extra byte is the proof of a breach. */
    if (!policy.own_users) TRY(syscall(LANDLOCK_RESTRICT_SELF, program->descriptors[RULESET], 0));
    if (policy.kind == SCRIPT && !may_spawn(program))
        TRY(install_filter(policy.filters + policy.shared_length + policy.own_length, policy.submission_length, 0));
    if (!policy.own_length) return 0;
    struct sock_filter own[policy.own_length];
    memcpy(own, policy.filters + policy.shared_length, sizeof own);
    replace_constant(own, policy.own_length, BPF_JMP | BPF_JEQ, OWN_PID, getpid());
    return install_filter(own, policy.own_length, 0);
}

static _Noreturn void fail_to_start(void) {
    *start_error = errno;
    _exit(127);
}

static bool ignore_broken_pipe;

static int exec_program(void *argument) {
    struct program *program = argument;
    struct job *job = &program->job;
    static char *words[sizeof job->words + 2];
    char *next = job->words, **word = words;
    for (int i = 0; i < job->argc + job->envc; i++, next += strlen(next) + 1) {
        *word++ = next;
        if (i + 1 == job->argc) *word++ = NULL;
    }
    *word = NULL;
    if (ignore_broken_pipe) signal(SIGPIPE, SIG_IGN);
    if (confine_program(program) == 0) syscall(SYS_execve, words[0], words, words + job->argc + 1, 0, policy.password);
    fail_to_start();
}

/* The child borrows our memory until it execs, as with vfork(), which could not carry the password. */
static pid_t spawn(struct program *program) {
    static _Alignas(16) char stack[64 << 10];
    void *password = (void *)policy.password; /* Twice, as architectures order these two arguments differently. */
    int flags = CLONE_VM | CLONE_VFORK | SIGCHLD;
    return clone(exec_program, stack + sizeof stack, flags, program, NULL, password, password);
}

static pid_t fork_warm_copy(struct program *program) {
    pid_t pid = fork();
    if (pid != 0) return pid;
    if (confine_program(program) < 0 || syscall(CLOSE_RANGE, 3, ~0U, 0) < 0) fail_to_start();
    munmap(start_error, sizeof *start_error);
    return 0;
}

/* True in a warm copy. A failure shows as `report.error` once the program has been supervised. */
bool start(struct program *program, bool is_interactor) {
    ignore_broken_pipe = is_interactor;
    open_files_as(program->job.user, program->job.group); /* So that it can open /dev/stderr. */
    if (pipe2(program->stderr_pipe, O_CLOEXEC) < 0 || fcntl(program->stderr_pipe[0], F_SETFL, O_NONBLOCK) < 0) quit();
    open_files_as(0, 0);
    program->started = microseconds(CLOCK_MONOTONIC);
    program->pid = policy.kind == WARM ? fork_warm_copy(program) : spawn(program);
    if (program->pid == 0) return true;
    if (program->pid < 0) quit();
    program->pidfd = policy.own_users ? fcntl(child_signals, F_DUPFD_CLOEXEC, 3) : syscall(PIDFD_OPEN, program->pid, 0);
    if (program->pidfd < 0) quit();
    /* A warm copy may not have got this far, so for it the error is read when it has ended. */
    if (policy.kind != WARM) program->report.error = take_start_error();
    return false;
}

int64_t take_start_error(void) {
    int64_t error = *start_error;
    *start_error = 0;
    return error;
}

/* The stack limit must be set before exec, which is when the kernel leaves room for the stack. */
int exec_interpreter(int ruleset, int64_t stack, char **argv) {
    reset_signals();
    TRY(set_limit(RLIMIT_STACK, stack));
    TRY(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    TRY(syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0));
    close(ruleset);
    return execv(argv[0], argv);
}
