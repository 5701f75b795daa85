"""Runs the `harness` command in a fork of a process that has already imported it, which saves each test half a second.

A fork is a real process, with its own folder, environment, pipes and exit status. Only start-up is left out.
"""

import atexit
import gc
import importlib
import json
import os
import pkgutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

# Scripts that run elsewhere, and the cluster, whose libraries are slow to load.
_NOT_LOADED = ("__main__", "resources", "template", "driver", "recorder", "server", "cluster")


class ForkServer:
    def __init__(self):
        self._socket, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
        with theirs:
            command = [sys.executable, "-P", __file__, str(theirs.fileno())]
            self._process = subprocess.Popen(command, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL)

    def run(self, arguments, stdin, cwd):
        """Returns what `subprocess.run` would."""
        (their_input, our_input), *outputs = (os.pipe() for _ in range(4))
        theirs = [their_input, *(writing for _, writing in outputs)]
        request = {"arguments": arguments, "cwd": str(cwd), "environment": dict(os.environ)}
        socket.send_fds(self._socket, [json.dumps(request).encode()], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        with ThreadPoolExecutor(4) as threads:
            threads.submit(_write, our_input, stdin)
            stdout, stderr, status = threads.map(_read, (reading for reading, _ in outputs))
        assert status, f"the command died\n{stderr}"
        return subprocess.CompletedProcess(arguments, int(status), stdout, stderr)

    def close(self):
        self._socket.send(b"")
        self._process.wait()
        self._socket.close()


def _write(descriptor, text):
    with suppress(BrokenPipeError), os.fdopen(descriptor, "w") as pipe:
        pipe.write(text)


def _read(descriptor):
    with os.fdopen(descriptor) as pipe:
        return pipe.read()


def _serve(requests):
    import harness

    for module in pkgutil.walk_packages(harness.__path__, "harness."):
        if not any(word in module.name for word in _NOT_LOADED):
            importlib.import_module(module.name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        message, descriptors, _, _ = socket.recv_fds(requests, 1 << 20, 4)
        if not message:
            return
        if not os.fork():
            requests.close()
            _run_command(*descriptors, **json.loads(message))
        for descriptor in descriptors:
            os.close(descriptor)


def _run_command(stdin, stdout, stderr, status, *, arguments, cwd, environment):
    from harness.__main__ import main

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.alarm(1800)
    for number, descriptor in enumerate((stdin, stdout, stderr)):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.set_inheritable(status, False)
    sys.stdin, sys.stdout, sys.stderr = (os.fdopen(n, mode, closefd=False) for n, mode in enumerate("rww"))
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["harness", *arguments]
    try:
        main()
    except SystemExit as ending:
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os.write(status, b"%d" % (ending.code or 0))
        os._exit(0)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
