"""A real scheduler and workers on loopback, each worker with a cache of its own."""

import json
import os
import subprocess
import sys
import time
from contextlib import AbstractContextManager
from pathlib import Path

_DASK = str(Path(sys.executable).with_name("dask"))
_QUIET = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(AbstractContextManager):
    def __init__(self, folder):
        self.folder = folder
        self.workers = []
        file = folder / "scheduler.json"
        self.scheduler = self._start(["scheduler", *_QUIET, "--port", "0", "--scheduler-file", file], "scheduler", {})
        self.address = self._until(lambda: file.exists() and json.loads(file.read_text() or "{}").get("address"))

    def add_workers(self, *environments):
        names = [f"worker-{len(self.workers) + number}" for number in range(len(environments))]
        for name, environment in zip(names, environments, strict=True):
            arguments = ["worker", self.address, *_QUIET, "--nthreads", "1", "--no-nanny"]
            self.workers.append(self._start(arguments, name, environment))
        self._until(lambda: all("Registered to" in (self.folder / name / "log").read_text() for name in names))

    def remove_worker(self):
        worker = self.workers[-1]
        worker.kill()
        worker.wait()

    def __exit__(self, *_):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()

    def _start(self, arguments, name, environment):
        home = self.folder / name
        home.mkdir()
        environment = os.environ | {"HARNESS_CACHE": str(home / "cache"), "TMPDIR": str(home)} | environment
        with (home / "log").open("w") as log:
            return subprocess.Popen([_DASK, *arguments], cwd=home, env=environment, stdout=log, stderr=log)

    def _until(self, condition):
        deadline = time.monotonic() + 120
        while not (value := condition()):
            assert time.monotonic() < deadline, "the cluster did not start"
            time.sleep(0.05)
        return value
