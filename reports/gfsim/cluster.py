"""Evaluates a sweep's jobs on a Dask cluster: job lines in, result lines out, in any order."""

import asyncio
import json
import logging
import os
import queue
import sys
import threading
import time
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import distributed

from gfsim import program
from gfsim.errors import BadInput, Error, Killed

# A task should be long enough to hide Dask's cost for it, and short enough to lose lightly.
_TASK_SECONDS = 1.0
_MOST_JOBS_IN_TASK = 64
_TASKS_PER_THREAD = 2
_POLL_SECONDS = 0.2
_ATTEMPTS = 3

# Dask has no type annotations.
_dask: Any = distributed


class Batch(NamedTuple):
    results: str
    seconds_per_job: float


def _require_version(expected: str) -> None:
    found = program.version()
    if found != expected:
        raise BadInput(f"it has {found!r}, and this sweep needs {expected!r}")


def _failures(jobs: list[str], why: str) -> str:
    return "".join(json.dumps({"id": json.loads(job)["id"], "failure": why}) + "\n" for job in jobs)


def _answers(jobs: list[str], version: str, attempts: int) -> str:
    try:
        # A worker may join at any time, so each task checks for itself.
        _require_version(version)
        finished = program.call("evaluate", stdin="".join(jobs))
        if finished.stdout.count("\n") == len(jobs):
            return finished.stdout
        cause = program.failure(finished)
    except Killed as error:
        cause = error
    if attempts == 1:
        return _failures(jobs, f"{cause}, in the last of {_ATTEMPTS} attempts")
    # One by one, so that a point which ends the program takes no other with it.
    return "".join(_answers([job], version, attempts - 1) for job in jobs)


def _evaluate(jobs: list[str], version: str) -> Batch:
    """Runs on a worker."""
    started = time.monotonic()
    try:
        results = _answers(jobs, version, _ATTEMPTS)
    except Error as error:
        raise _refusal(distributed.get_worker().address, error) from None
    return Batch(results, (time.monotonic() - started) / len(jobs))


def _refusal(worker: str, error: BaseException) -> Error:
    kind = BadInput if isinstance(error, BadInput) else Error
    return kind(f"cannot use the worker at {worker}: {error}")


async def _check_scheduler(address: str) -> None:
    """Asks without a client, since a client of another version may fail even to connect."""
    security = _dask.Security().get_connection_args("client")
    async with _dask.rpc(address, connection_args=security) as scheduler:
        theirs = (await scheduler.versions())["packages"]["distributed"]
    if theirs != _dask.__version__:
        raise Error(
            f"the scheduler at {address} has Dask {theirs}, but {sys.executable} has "
            f"{_dask.__version__}; install the same version everywhere"
        )


def _check_workers(client: Any, version: str) -> None:
    for worker, error in client.run(_require_version, version, on_error="return").items():
        # A worker that has just left is Dask's to replace.
        if error is not None and not isinstance(error, OSError):
            raise _refusal(worker, error)


def _read_jobs(jobs: queue.Queue[str | None]) -> None:
    # Not sys.stdin, whose lock this thread would still hold when Python shuts down.
    with open(0, encoding="utf-8", closefd=False) as lines:
        for line in lines:
            if line.strip():
                jobs.put(line.rstrip("\n") + "\n")
    jobs.put(None)


class _Dispatcher:
    """Keeps every worker thread busy, with no more of the sweep in memory than that takes."""

    def __init__(self, client: Any, version: str) -> None:
        self._client = client
        self._version = version
        self._jobs: queue.Queue[str | None] = queue.Queue(maxsize=16 * _MOST_JOBS_IN_TASK)
        self._more_jobs = True
        self._running: dict[Any, list[str]] = {}
        self._finished: queue.Queue[Any] = queue.Queue()
        self._jobs_in_task = 1
        self._threads: int | None = None

    def run(self) -> None:
        threading.Thread(target=_read_jobs, args=(self._jobs,), daemon=True).start()
        parent = os.getppid()
        while (self._more_jobs or self._running) and os.getppid() == parent:
            capacity = _TASKS_PER_THREAD * max(1, self._count_threads())
            while len(self._running) < capacity and (jobs := self._take_jobs()):
                task = self._client.submit(_evaluate, jobs, self._version, pure=False)
                self._running[task] = jobs
                task.add_done_callback(self._finished.put)
            self._write_results()

    def _count_threads(self) -> int:
        threads: int = sum(self._client.nthreads().values())
        if threads == 0 and self._threads != 0:
            print("gfsim: waiting for workers to join the cluster", file=sys.stderr)
        self._threads = threads
        return threads

    def _take_jobs(self) -> list[str]:
        """The jobs that are at hand: the program may want results before it sends more."""
        jobs: list[str] = []
        while self._more_jobs and len(jobs) < self._jobs_in_task:
            try:
                job = self._jobs.get(block=not (jobs or self._running), timeout=_POLL_SECONDS)
            except queue.Empty:
                break
            if job is None:
                self._more_jobs = False
            else:
                jobs.append(job)
        return jobs

    def _write_results(self) -> None:
        try:
            tasks = [self._finished.get(block=bool(self._running), timeout=_POLL_SECONDS)]
        except queue.Empty:
            return
        tasks += [self._finished.get() for _ in range(self._finished.qsize())]
        for task in tasks:
            sys.stdout.buffer.write(self._results(task, self._running.pop(task)).encode())
        sys.stdout.buffer.flush()

    def _results(self, task: Any, jobs: list[str]) -> str:
        try:
            batch: Batch = task.result()
        except distributed.KilledWorker as error:
            return _failures(jobs, f"{error.allowed_failures + 1} workers died while they had it")
        fitting = int(_TASK_SECONDS / batch.seconds_per_job)
        self._jobs_in_task = max(1, min(fitting, 2 * self._jobs_in_task, _MOST_JOBS_IN_TASK))
        return batch.results


def distribute(address: str) -> None:
    version = program.version()
    # Whatever stops the sweep comes back as an exception, and is reported once.
    logging.disable()
    try:
        asyncio.run(_check_scheduler(address))
        client = _dask.Client(address)
    except (ValueError, TypeError) as error:
        raise BadInput(f"cannot use the scheduler address {address!r}: {error}") from None
    except (OSError, RuntimeError) as error:
        raise Error(f"cannot reach a Dask scheduler at {address}: {error}") from None

    with client:
        try:
            _check_workers(client, version)
            _Dispatcher(client, version).run()
        except BrokenPipeError:
            raise Error("the sweep stopped reading results") from None
        except (OSError, RuntimeError, CancelledError) as error:
            raise Error(f"the cluster at {address} failed: {error}") from None
