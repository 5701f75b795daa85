/* What a running program is doing, read from /proc. A process may end at any moment, and then reads as nothing. */
#include "launcher.h"

#include <dirent.h>
#include <sys/stat.h>

int64_t microseconds(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

/* Of the thread, or of the whole process if `thread` is zero. Valid until the next call. */
static const char *proc_file(pid_t pid, pid_t thread, const char *name) {
    static char text[16 << 10];
    char path[64];
    if (thread) snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, thread, name);
    else snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = 0;
    return text;
}

/* Labels start with a newline, which is escaped in the only field that a program can choose: its name. */
static int64_t field(const char *text, const char *label) {
    const char *place = strstr(text, label);
    return place ? atoll(place + strlen(label)) : 0;
}

int64_t thread_count(pid_t pid) { return field(proc_file(pid, 0, "status"), "\nThreads:"); }

static void add_threads(pid_t pid, struct sample *sample) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *threads = opendir(path);
    if (!threads) return;
    int64_t kibibytes = 0, count = 0;
    for (struct dirent *entry; !(kibibytes && sample->busy) && (entry = readdir(threads));) {
        pid_t thread = atoi(entry->d_name);
        if (!thread) continue;
        const char *status = proc_file(pid, thread, "status");
        if (!count) sample->threads += count = field(status, "\nThreads:");
        if (sample->threads > 2 * policy.max_threads) break;
        /* Any thread will do but an ended one. Page tables can be grown without any resident page. */
        if (!kibibytes) kibibytes = field(status, "\nVmRSS:") + field(status, "\nVmSwap:") + field(status, "\nVmPTE:");
        if (strstr(status, "\nState:\tR") || strstr(status, "\nState:\tD")) sample->busy = true;
        if (!sample->busy && strstr(proc_file(pid, thread, "wchan"), "pipe")) sample->listening = true;
    }
    closedir(threads);
    sample->memory += kibibytes << 10;
}

/* Times and bytes written include those of the children that it has waited for. */
static void add_process(pid_t pid, struct sample *sample) {
    long ticks[4] = {0};
    const char *after_name = strrchr(proc_file(pid, 0, "stat"), ')');
    if (!after_name) return;
    sscanf(after_name, ") %*c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld %ld %ld",
           ticks, ticks + 1, ticks + 2, ticks + 3);
    sample->cpu += (ticks[0] + ticks[1] + ticks[2] + ticks[3]) * 1000000 / sysconf(_SC_CLK_TCK);
    add_threads(pid, sample);
}

static void add_descendant(pid_t pid, struct sample *sample) {
    add_process(pid, sample);
    /* The first count misses writes through a mapping, and the second misses folders in memory. */
    const char *io = proc_file(pid, 0, "io");
    int64_t by_calls = field(io, "\nwchar:"), to_disk = field(io, "\nwrite_bytes:");
    sample->written += by_calls > to_disk ? by_calls : to_disk;
}

/* They are the rest of the launcher's process group, which the filter lets nobody leave. */
void for_each_descendant(void (*visit)(pid_t, struct sample *), struct sample *sample, pid_t spared) {
    DIR *processes = opendir("/proc");
    if (!processes) quit();
    pid_t launcher = getpid();
    for (struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = atoi(entry->d_name);
        if (pid && pid != launcher && pid != spared && getpgid(pid) == launcher) visit(pid, sample);
    }
    closedir(processes);
}

/* A program cannot make folders, so the depth is that of the files that it was given. */
void add_folder(int parent, const char *name, struct usage *usage) {
    DIR *folder = fdopendir(openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder) return;
    for (struct dirent *entry; (entry = readdir(folder));) {
        struct stat file;
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        if (fstatat(dirfd(folder), entry->d_name, &file, AT_SYMLINK_NOFOLLOW) < 0) continue;
        if (S_ISDIR(file.st_mode)) add_folder(dirfd(folder), entry->d_name, usage);
        else usage->files++, usage->bytes += file.st_size;
    }
    closedir(folder);
}

/* `partner` is the other side of a dialogue, or zero. */
struct sample sample_of(const struct program *program, pid_t partner) {
    struct sample sample = {0};
    if (may_spawn(program)) {
        for_each_descendant(add_descendant, &sample, partner);
        return sample;
    }
    add_process(program->pid, &sample);
    /* No look at its folder shows a deleted file that is still open, nor, without Landlock, one in /tmp. */
    bool may_hide_files = policy.own_users || policy.kind == REMOVER || policy.kind == SCRIPT;
    const char *io = may_hide_files ? proc_file(program->pid, 0, "io") : "";
    sample.written = field(io, "\nwrite_bytes:") - field(io, "\ncancelled_write_bytes:");
    sample.written -= MOST_FILES * (64 << 10); /* The count is in whole pages, with the folder's own. */
    return sample;
}
