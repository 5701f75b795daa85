/* The conversation with the harness: a policy, then jobs, each answered by a report. */
#include "launcher.h"

#include <poll.h>
#include <stddef.h>
#include <sys/socket.h>

struct policy policy;
int channel, harness_pidfd = -1, listener = -1, child_signals = -1;
static struct program programs[2];

static void receive(struct program *program) {
    /* The end of the channel is not enough, as the harness's forked workers hold copies of it. */
    struct pollfd events[] = {{channel, POLLIN, 0}, {harness_pidfd, POLLIN, 0}};
    while (poll(events, 2, harness_pidfd < 0 ? 250 : -1) <= 0)
        if (getppid() != policy.harness) quit();
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof program->descriptors)];
    struct iovec body = {&program->job, sizeof program->job};
    struct msghdr message = {.msg_iov = &body, .msg_iovlen = 1, .msg_control = control};
    message.msg_controllen = sizeof control;
    if (events[1].revents || recvmsg(channel, &message, MSG_CMSG_CLOEXEC) <= 0 || message.msg_flags & ~MSG_CMSG_CLOEXEC)
        quit();
    memcpy(program->descriptors, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof program->descriptors);
}

static void reply(struct program *program) {
    size_t length = offsetof(struct report, messages) + program->messages_length;
    if (write(channel, &program->report, length) < 0) quit();
    /* A warm copy inherits this memory, and must learn nothing of the run before it. */
    memset(&program->report, 0, length);
    program->messages_length = 0;
}

/* Returns only in a warm copy: this is then a library inside Python, which goes on to run the script.
 * The result is the job's first word. */
const char *serve(int socket) {
    channel = socket;
    if (read(channel, &policy, sizeof policy) <= 0) quit();
    programs->report.error = confine_launcher() < 0 ? errno : 0;
    reply(programs);
    for (;;) {
        receive(&programs[0]);
        int count = programs[0].job.patience ? 2 : 1;
        if (count == 2) receive(&programs[1]);
        for (int i = 0; i < count; i++)
            if (start(&programs[i], i == 1)) return programs[i].job.words;
        supervise(programs, count);
        for (int i = 0; i < count; i++) reply(&programs[i]);
    }
}

/* launcher CHANNEL                     serve jobs
 * launcher RULESET STACK PYTHON ...    become an interpreter, which will load this code and serve
 * launcher                             nothing: a program to try the sandbox with */
int main(int argc, char **argv) {
    if (argc == 2) serve(atoi(argv[1]));
    return argc > 3 ? exec_interpreter(atoi(argv[1]), atoll(argv[2]), argv + 3) : 0;
}
