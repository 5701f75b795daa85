"""Makes a process, and all that it starts, see what Linux 4.14 in a container has: `python old_kernel.py COMMAND...`.

A seccomp filter fails every newer system call and flag, Landlock's among them, and only Docker's capabilities stay.
"""

import ctypes
import errno
import os
import struct
import sys

# The first call added after 4.14, and the numbers of seccomp and fcntl.
MACHINES = {"x86_64": (333, 317, 72), "aarch64": (292, 277, 25)}
DOCKER_CAPABILITIES = 0xA80425FB
LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY, RETURN = 0x20, 0x15, 0x35, 0x45, 0x06


def pretend():
    first_new, seccomp, fcntl = MACHINES[os.uname().machine]
    allow, refuse = (RETURN, 0, 0, 0x7FFF0000), (RETURN, 0, 0, 0x50000 | errno.EINVAL)
    number, second, third = (LOAD, 0, 0, 0), (LOAD, 0, 0, 24), (LOAD, 0, 0, 32)
    code = [
        *(number, (IF_AT_LEAST, 0, 1, first_new), (RETURN, 0, 0, 0x50000 | errno.ENOSYS)),
        # Of seccomp's flags there were only TSYNC and LOG.
        *((IF_EQUAL, 0, 4, seccomp), second, (IF_AT_LEAST, 0, 1, 4), refuse, allow),
        # F_ADD_SEALS did not know F_SEAL_FUTURE_WRITE.
        *((IF_EQUAL, 0, 5, fcntl), second, (IF_EQUAL, 0, 3, 1033), third, (IF_ANY, 0, 1, 16), refuse, allow),
    ]
    libc = ctypes.CDLL(None)
    program = ctypes.create_string_buffer(b"".join(struct.pack("=HBBI", *step) for step in code))
    assert libc.prctl(38, 1, 0, 0, 0) == 0  # No new privileges.
    assert libc.syscall(seccomp, 1, 0, struct.pack("HP", len(code), ctypes.addressof(program))) == 0
    for capability in range(64):
        if not DOCKER_CAPABILITIES >> capability & 1:
            libc.prctl(24, capability, 0, 0, 0)  # Out of the bounding set, and so gone at the next exec.


if __name__ == "__main__":
    pretend()
    os.execvp(sys.argv[1], sys.argv[1:])
