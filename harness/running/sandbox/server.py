"""A confined program that stays alive, and answers each request on its stdin with one reply on its stdout."""

import os
import select
import time
from collections.abc import Callable

from harness.running.folder import WorkFolder
from harness.running.sandbox.launcher import Launcher

_CHUNK_BYTES = 1 << 16


def is_line(reply: bytearray) -> bool:
    return reply.endswith(b"\n")


class Server:
    """The harness's end of such a program. It has a launcher and a folder of its own, so other runs go on beside it."""

    def __init__(self, launcher: Launcher, folder: WorkFolder, requests: int, replies: int) -> None:
        self._launcher, self._folder, self._requests, self._replies = launcher, folder, requests, replies
        os.set_blocking(requests, False)
        self._writable, self._readable = select.poll(), select.poll()
        self._writable.register(requests, select.POLLOUT)
        self._readable.register(replies, select.POLLIN)

    def ask(
        self, request: bytes, seconds: float, most_bytes: int, is_whole: Callable[[bytearray], bool]
    ) -> bytes | None:
        """Returns its reply, or None if it ends, is late or says too much. After None it must be closed."""
        deadline = time.monotonic() + seconds

        def ready(poll: select.poll) -> bool:
            left = deadline - time.monotonic()
            return left > 0 and bool(poll.poll(min(left, 86_400) * 1000))

        unsent, reply = memoryview(request), bytearray()
        try:
            while unsent := unsent[os.write(self._requests, unsent) :]:
                if not ready(self._writable):
                    return None
        except OSError:
            return None
        while not is_whole(reply):
            if len(reply) > most_bytes or not ready(self._readable):
                return None
            if not (chunk := os.read(self._replies, _CHUNK_BYTES)):
                return None
            reply += chunk
        return bytes(reply)

    def close(self) -> None:
        os.close(self._requests)
        os.close(self._replies)
        self._launcher.close()
        self._folder.close()
