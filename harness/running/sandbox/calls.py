"""Which system calls a confined program may make.

The shared filter is installed once, in the launcher, and so must let the launcher start programs. It does that for
calls that carry a random password, which a program loses with the rest of its memory at exec. A warm copy has no
exec and a compiler needs children, so each of those has a launcher and a filter of its own kind.
"""

import errno
import fcntl
import mmap
import os
import signal
import socket
import termios
from collections.abc import Iterable, Iterator
from enum import IntEnum

from harness.running.facts import PHYSICAL_MEMORY
from harness.running.sandbox.bpf import ALLOW, ASK_LAUNCHER, Rule, Test, fail


class Kind(IntEnum):
    """What a launcher starts. Each kind has its own seccomp filter."""

    PROGRAM = 0
    COMPILER = 1
    WARM = 2
    REWINDER = 3
    SCRIPT = 4
    """A problem's script, and the submission that it talks to."""
    REMOVER = 5
    """A program that may delete and rename its files, and its partner in a dialogue, which Landlock keeps from it."""


UNLISTED = fail(errno.ENOSYS)
"""As if the kernel were too old for the call, which makes libraries fall back on a listed one."""
_DENY = fail(errno.EPERM)
_OWN_PID = 0x7FFFFFFE
"""The launcher writes each program's process id in place of this."""

_HARMLESS = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3 pipe pipe2
    sendfile copy_file_range ftruncate fsync fdatasync fadvise64 getdents getdents64 getcwd chdir fchdir umask
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat readlink readlinkat
    brk munmap mremap mprotect madvise mincore msync membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall
    kill tkill tgkill pause alarm setitimer getitimer nanosleep clock_nanosleep
    time times gettimeofday clock_gettime clock_getres getrusage getrlimit getrandom uname sysinfo
    getpid gettid getppid getpgid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups getpriority
    sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd eventfd2
"""
# Of no use to a program, which has neither a socket nor a child, and can only tighten its own confinement.
_FOR_THE_LAUNCHER = "recvmsg wait4 pidfd_open landlock_restrict_self"
_FOR_CHANGING_USERS = "setgroups setresgid setresuid setfsgid setfsuid"
# Landlock keeps these inside the workspace.
_FOR_REMOVING = "unlink unlinkat rename renameat"
_FOR_SPAWNING = "execve fork vfork waitid creat mkdir mkdirat rmdir renameat2 flock"
# Landlock does not see these, so they reach any file of the user's.
_FOR_MODES_AND_TIMES = "chmod fchmod fchmodat utimensat"
# Unlisted calls fail too, but these are the ones that people try, and "not permitted" explains more.
_REFUSED = """
    execve fork vfork clone socket socketpair setsid setpgid ptrace prlimit64 prctl fcntl mkdir mkdirat rmdir
    unlink unlinkat rename renameat truncate chmod fchmod fchmodat chown fchown fchownat utimensat
"""

_CLONE_THREAD, _CLONE_NAMESPACES = 0x10000, 0x7E020000
_MAP_NORESERVE, _MAP_HUGETLB = 0x4000, 0x40000
_O_TMPFILE = 0o20000000
_PR_SET_PDEATHSIG, _PR_SET_NAME, _PR_GET_NAME, _PR_SET_SYSCALL_USER_DISPATCH = 1, 15, 16, 59
_NOTIFICATION_IOCTLS = (0xC0502100, 0xC0182101)


def shared_rules(kind: Kind, password: int, socket_pairs: bool, own_users: bool = False) -> Iterator[Rule]:
    if own_users and kind is not Kind.COMPILER:
        # Any user may open /dev/zero, and a shared mapping of it is shared memory.
        writable, shared = Test(2, mmap.PROT_WRITE, mmap.PROT_WRITE), Test(3, mmap.MAP_SHARED, mmap.MAP_SHARED)
        yield Rule("mmap", _DENY, (writable, shared))
    yield from _mapping_rules()
    yield from _opening_rules()
    yield from _each(_HARMLESS + _FOR_THE_LAUNCHER, ALLOW)
    yield from _descriptor_rules()
    yield Rule("prlimit64", ALLOW, (Test(0, 0),))
    yield from _each("setrlimit", ALLOW)
    yield from _one_of("prctl", 0, (_PR_SET_NAME, _PR_GET_NAME))
    yield Rule("prctl", ALLOW, (Test(0, _PR_SET_PDEATHSIG), Test(1, signal.SIGKILL)))
    yield Rule("clone", ASK_LAUNCHER, (Test(0, _CLONE_THREAD, _CLONE_THREAD | _CLONE_NAMESPACES),))
    with_password = _with_password(password)
    yield Rule("seccomp", ALLOW, with_password)
    if own_users:
        yield from (Rule(call, ALLOW, with_password) for call in _FOR_CHANGING_USERS.split())
        yield from _each("waitid", ALLOW)
    if kind is Kind.REWINDER:
        # It turns the process's own calls into signals to itself. Those that reach the kernel still meet this filter.
        yield Rule("prctl", ALLOW, (Test(0, _PR_SET_SYSCALL_USER_DISPATCH),))
    if kind in (Kind.PROGRAM, Kind.REWINDER, Kind.REMOVER):
        yield from (Rule(call, ALLOW, with_password) for call in ("clone", "execve"))
    else:
        yield Rule("clone", ALLOW, (Test(0, 0, _CLONE_NAMESPACES),))
        yield from _each("fork", ALLOW)
    if kind in (Kind.REMOVER, Kind.COMPILER, Kind.SCRIPT):
        yield from _each(_FOR_REMOVING, ALLOW)
    if kind in (Kind.COMPILER, Kind.SCRIPT):
        yield from _each(_FOR_SPAWNING, ALLOW)
        # A stranger may have written a script, so its `chmod +x` and `touch` succeed and change nothing.
        yield from _each(_FOR_MODES_AND_TIMES, ALLOW if kind is Kind.COMPILER else fail(0))
    if kind is Kind.COMPILER or socket_pairs:
        # javac, rustc and asyncio use these as pipes. Unlike a datagram pair, they can reach nothing else.
        for connected in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
            yield Rule("socketpair", ALLOW, (Test(0, socket.AF_UNIX), Test(1, connected, 0xF)))
        yield Rule("sendto", ALLOW, (Test(4, 0), Test(4, 0, high_half=True)))  # Only without an address.
        yield from _each("recvfrom getsockname", ALLOW)
    # It can reserve disk beyond the limit on file size. Linkers accept this answer.
    yield Rule("fallocate", fail(errno.EOPNOTSUPP))
    yield from _each(_REFUSED, _DENY)


def own_rules(kind: Kind, signals_are_scoped: bool) -> Iterator[Rule]:
    """Yields the rules that each program adds as it starts. That takes time, so often there are none."""
    if not signals_are_scoped:
        for call in ("kill", "tkill", "tgkill"):
            yield Rule(call, ALLOW, (Test(0, _OWN_PID),))
            yield Rule(call, _DENY)
    if kind is Kind.WARM:
        yield Rule("clone", _DENY, (Test(0, 0, _CLONE_THREAD),))
        yield from _each("fork seccomp", _DENY)


def submission_rules(password: int) -> Iterator[Rule]:
    """Yields the rules that take a script's rights away again from the submission that shares its launcher."""
    yield Rule("execve", ALLOW, _with_password(password))
    yield Rule("clone", _DENY, (Test(0, 0, _CLONE_THREAD),))
    yield from _each(f"{_FOR_SPAWNING} {_FOR_MODES_AND_TIMES}", _DENY)


def _with_password(password: int) -> tuple[Test, Test]:
    return Test(4, password & 0xFFFFFFFF), Test(4, password >> 32, high_half=True)


def call_names() -> list[str]:
    return sorted({rule.call for kind in Kind for rule in shared_rules(kind, 0, socket_pairs=True, own_users=True)})


def _mapping_rules() -> Iterator[Rule]:
    # Resident size need not count either of these.
    shared_anonymous = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS
    yield Rule("mmap", _DENY, (Test(3, shared_anonymous, shared_anonymous),))
    yield Rule("mmap", _DENY, (Test(3, _MAP_HUGETLB, _MAP_HUGETLB),))
    # The kernel will refuse so much, and the crash that follows is then known to be for lack of memory.
    committed = (Test(2, mmap.PROT_WRITE, mmap.PROT_WRITE), Test(3, 0, _MAP_NORESERVE))
    high, low = divmod(PHYSICAL_MEMORY, 1 << 32)
    yield Rule("mmap", ASK_LAUNCHER, (Test(1, high + 1, high_half=True, at_least=True), *committed))
    yield Rule("mmap", ASK_LAUNCHER, (Test(1, high, high_half=True), Test(1, low, at_least=True), *committed))
    yield Rule("mmap", ALLOW)


def _opening_rules() -> Iterator[Rule]:
    for call, flags in (("openat", 2), ("open", 1)):
        # Landlock does not see a nameless file being made.
        yield Rule(call, fail(errno.EOPNOTSUPP), (Test(flags, _O_TMPFILE, _O_TMPFILE),))
        # Before Linux 6.2 it does not see truncation either, unless the file is opened for writing.
        for mode in (os.O_RDONLY, os.O_ACCMODE):
            yield Rule(call, _DENY, (Test(flags, os.O_TRUNC | mode, os.O_TRUNC | os.O_ACCMODE),))
        yield Rule(call, ALLOW)


def _descriptor_rules() -> Iterator[Rule]:
    """Allows the harmless fcntls and ioctls. Others can signal, lock, enlarge pipes or change attributes."""
    yield from _one_of("fcntl", 1, (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD))
    yield from _one_of("fcntl", 1, (fcntl.F_GETFL, fcntl.F_SETFL))
    yield from _one_of("ioctl", 1, (termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX))
    yield from _one_of("ioctl", 1, _NOTIFICATION_IOCTLS)
    yield Rule("ioctl", fail(errno.ENOTTY))


def _each(calls: str, action: int) -> Iterator[Rule]:
    return (Rule(call, action) for call in calls.split())


def _one_of(call: str, argument: int, values: Iterable[int]) -> Iterator[Rule]:
    return (Rule(call, ALLOW, (Test(argument, value),)) for value in values)
