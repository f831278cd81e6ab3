"""Spreads jobs over processes. Each holds one job at a time, so a death costs one known job and not the pool."""

import math
import multiprocessing
import os
import signal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from threading import Thread

from .extractor import SetupError
from .jobs import Job
from .worker import Outcome, Worker

ATTEMPTS = 3


def usable_cores() -> int:
    """The cores that this process may run on, within its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _serve(worker: Worker, connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    Thread(target=_die_with_parent, daemon=True).start()
    worker.use_one_core()
    with suppress(EOFError, ConnectionError):
        while True:
            try:
                connection.send(worker(connection.recv()))
            except SetupError as error:
                connection.send(error)


class _Process:
    def __init__(self, worker: Worker) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(worker, theirs), daemon=True)
        self.process.start()
        theirs.close()

    def give(self, job: Job, attempt: int = 1) -> None:
        self.job, self.attempt = job, attempt
        with suppress(ConnectionError):  # `take` will notice
            self.connection.send(job)

    def take(self) -> Outcome | None:
        """None if the process has died."""
        try:
            answer: Outcome | SetupError = self.connection.recv()
        except (EOFError, OSError):
            return None
        if isinstance(answer, SetupError):
            raise answer
        return answer

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


def in_processes(worker: Worker, jobs: Iterable[Job], size: int) -> Iterator[Outcome]:
    """Outcomes as they arrive. A process is started when there is a job for it."""
    jobs = iter(jobs)
    busy: dict[object, _Process] = {}

    def start(job: Job, attempt: int = 1) -> None:
        process = _Process(worker)
        busy[process.connection] = process
        process.give(job, attempt)

    try:
        while True:
            while len(busy) < size and (job := next(jobs, None)):
                start(job)
            if not busy:
                return
            process = busy[wait([each.connection for each in busy.values()])[0]]
            outcome = process.take()
            if outcome and (job := next(jobs, None)):
                process.give(job)
            else:
                busy.pop(process.connection).stop()
            if outcome is None and process.attempt < ATTEMPTS:
                start(process.job, process.attempt + 1)
            else:
                yield outcome or Outcome.lost(process.job)
    finally:
        for process in busy.values():
            process.stop()
