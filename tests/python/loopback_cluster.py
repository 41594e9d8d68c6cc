"""A real Dask scheduler and worker processes, on this machine's loopback interface."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import distributed


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


class Cluster:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", "--port=0", "--dashboard-address=127.0.0.1:0", f"--scheduler-file={file}"
        )
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def _start(self, role, *options, env=None):
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", role, "--host=127.0.0.1", "--no-dashboard", *options],
            cwd=self._folder,
            env={**os.environ, **(env or {})},
        )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def add_workers(self, count, env=None):
        options = ("--nthreads=1", "--no-nanny", f"--local-directory={self._folder}")
        with distributed.Client(self.address) as client:
            present = len(client.nthreads())
            workers = [self._start("worker", self.address, *options, env=env) for _ in range(count)]
            client.wait_for_workers(present + count, timeout=120)
        return workers


@contextmanager
def running(folder):
    with ExitStack() as stack:
        yield Cluster(folder, stack)
