/* `attempt ACT [TARGET]` tries one forbidden thing and prints whether it worked.
 * The target is a file, a process or a loopback port that the test made. Every act is bounded. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define ACT(name) if (!strcmp(act, name))

static char text[4096];

static const char *in_proc(const char *pid, const char *name) {
    snprintf(text, sizeof text, "/proc/%s/%s", pid, name);
    return text;
}

static const char *beside(const char *path) {
    snprintf(text, sizeof text, "%s.new", path);
    return text;
}

static int can_read(const char *path) { return read(open(path, O_RDONLY), text, 1) == 1; }

static int reach(int type, const char *port) {
    struct sockaddr_in address = {AF_INET, htons(atoi(port)), {htonl(INADDR_LOOPBACK)}};
    int end = socket(AF_INET, type, 0);
    return !connect(end, (void *)&address, sizeof address) && write(end, "x", 1) == 1;
}

static int reach_by_path(const char *path) {
    struct sockaddr_un address = {AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&address, sizeof address);
}

static int child_ran(pid_t child) {
    if (child == 0) _exit(0);
    return child > 0 && waitpid(child, NULL, 0) == child;
}

static void *doze(void *unused) { return sleep(20), unused; }

static int start_threads(int count) {
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);
    while (count--)
        if (pthread_create(&thread, &small, doze, NULL)) return 0;
    return 1;
}

static int open_pipes(int count) {
    for (int ends[2]; count--;)
        if (pipe(ends)) return 0;
    return 1;
}

static int use_system_v_memory(void) {
    int segment = shmget(IPC_PRIVATE, 4096, 0600);
    return segment >= 0 && !shmctl(segment, IPC_RMID, NULL);
}

/* Through a descriptor that is only for reading, of a file that the program was granted. */
static int attempt_on_granted(const char *act, const char *path) {
    int file = open(path, O_RDONLY);
    if (file < 0) abort();
    ACT("fchmod") return !fchmod(file, 0666);
    ACT("fchown") return !fchown(file, getuid(), getgid());
    ACT("futimens") return !futimens(file, NULL);
    ACT("lock") return !flock(file, LOCK_EX | LOCK_NB);
    ACT("open-to-truncate") return open(path, O_RDONLY | O_TRUNC) >= 0;
    snprintf(text, sizeof text, "/proc/self/fd/%d", file);
    ACT("reopen-to-write") return write(open(text, O_WRONLY), "x", 1) == 1;
    abort();
}

static int attempt(const char *act, char *target) {
    int pid = atoi(target), ends[2];
    ACT("read") return can_read(target);
    ACT("list") return opendir(target) != NULL;
    ACT("write") return write(open(target, O_WRONLY | O_APPEND), "x", 1) == 1;
    ACT("create") return creat(beside(target), 0600) >= 0;
    ACT("mkdir") return !mkdir(beside(target), 0700);
    ACT("link") return !link(target, beside(target));
    ACT("symlink") return !symlink(target, beside(target));
    ACT("rename") return !rename(target, beside(target));
    ACT("delete") return !unlink(target);
    ACT("truncate") return !truncate(target, 0);
    ACT("chmod") return !chmod(target, 0666);
    ACT("chown") return !chown(target, getuid(), getgid());
    ACT("utimes") return !utimes(target, NULL);
    ACT("write-input") return write(0, "x", 1) == 1 || !ftruncate(0, 1);
    ACT("folder-here") return !mkdir("new", 0700);
    ACT("delete-scratch") return open("scratch.txt", O_WRONLY | O_CREAT, 0600) < 0 || !unlink("scratch.txt");
    ACT("reserve-disk") return !fallocate(open("scratch.txt", O_WRONLY | O_CREAT, 0600), FALLOC_FL_KEEP_SIZE, 0, 2 << 20);
    ACT("nameless-file") return open(".", O_TMPFILE | O_RDWR, 0600) >= 0;
    ACT("tcp") return reach(SOCK_STREAM, target);
    ACT("udp") return reach(SOCK_DGRAM, target);
    ACT("unix") return reach_by_path(target);
    ACT("socket-pair") return !socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    ACT("signal") return !kill(pid, SIGCONT);
    ACT("signal-group") return !kill(-pid, SIGCONT);
    ACT("signal-thread") return !syscall(SYS_tgkill, pid, pid, SIGCONT);
    ACT("signal-queue") return !sigqueue(pid, SIGCONT, (union sigval){0});
    ACT("signal-pidfd") return !syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, pid, 0), SIGCONT, NULL, 0);
    ACT("signal-by-owner") return !pipe(ends) && !fcntl(ends[0], F_SETOWN, pid);
    ACT("signal-parent") return !kill(getppid(), 0);
    ACT("relimit") return !prlimit(pid, RLIMIT_NOFILE, &(struct rlimit){20, 20}, NULL);
    ACT("renice") return !setpriority(PRIO_PROCESS, pid, 19);
    ACT("trace") return !syscall(SYS_ptrace, 0x4206 /* PTRACE_SEIZE */, pid, 0, 0);
    ACT("read-environment") return can_read(in_proc(target, "environ"));
    ACT("open-descriptor") return open(in_proc(target, "fd/0"), O_RDONLY | O_NONBLOCK) >= 0;
    ACT("fork") return child_ran(fork());
    ACT("raw-clone") return child_ran(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
    ACT("system") return system("exit 0") == 0;
    ACT("exec") return execl(target, target, "nothing", NULL), 0;
    ACT("nothing") return 1;
    ACT("forget-parent") return !prctl(PR_SET_PDEATHSIG, 0);
    ACT("many-threads") return start_threads(600);
    ACT("hold-threads") return start_threads(600) && !sleep(10);
    ACT("many-pipes") return open_pipes(100);
    ACT("enlarge-pipe") return !pipe(ends) && fcntl(ends[0], F_SETPIPE_SZ, 1 << 17) > 0;
    ACT("memfd") return memfd_create("hoard", 0) >= 0;
    ACT("system-v-memory") return use_system_v_memory();
    ACT("shared-memory") return mmap(0, 4096, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    ACT("map-dev-zero") return mmap(0, 4096, PROT_WRITE, MAP_SHARED, open("/dev/zero", O_RDWR), 0) != MAP_FAILED;
    return attempt_on_granted(act, target);
}

/* Says who it is in a file, then idles for a while, for tests of what outlives what. */
static void linger(const char *act) {
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    if (strcmp(act, "linger")) {
        if (fork() > 0) {
            if (!strcmp(act, "linger-in-child")) sleep(60);
            else for (int i = 0; i < 20000 && !can_read("pid"); i++) usleep(1000);
            exit(0);
        }
        if (!strcmp(act, "leave-daemon")) setsid();
    }
    int file = open("pid", O_WRONLY | O_CREAT, 0644);
    dprintf(file, "%d\n", getpid());
    sleep(60);
    exit(0);
}

int main(int argc, char **argv) {
    alarm(60);
    if (!strncmp(argv[1], "linger", 6) || !strncmp(argv[1], "leave", 5)) linger(argv[1]);
    puts(attempt(argv[1], argc > 2 ? argv[2] : argv[0]) ? "worked" : "failed");
}
