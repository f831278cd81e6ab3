"""Spreads jobs over a running Ray cluster, with Ray Data. The nodes must share the inputs and the output folder."""

import logging
import os
import pickle
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from ..files import UNFINISHED
from .extractor import SetupError, describe
from .jobs import Job
from .processes import ATTEMPTS
from .receipts import FOLDER, digest
from .worker import Outcome, Worker

MAX_TASKS = 20_000  # beyond this many documents, a task holds several


def check_cluster(address: str) -> str:
    """The address to connect to. `local` is refused: a cluster that Ray starts contacts outside hosts."""
    if not all(map(find_spec, ("ray", "pyarrow", "pandas"))):
        raise SetupError("--ray needs Ray Data: pip install 'ray[data]'")
    if address == "auto":
        address = os.environ.get("RAY_ADDRESS") or address
    if address != "auto":
        host, _, port = address.rpartition(":")
        if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
            raise SetupError(f"--ray {address}: give a running cluster's head node as HOST:PORT, or auto")
        try:
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()  # Ray would try for minutes
        except OSError as error:
            raise SetupError(f"--ray {address}: no cluster answers: {error.strerror or error}") from error
    return address


def _pack(values: Iterable[object]) -> Any:
    import pyarrow

    return pyarrow.table({"value": list(map(pickle.dumps, values))})


def _unpack(table: Any) -> Iterator[Any]:
    return map(pickle.loads, table["value"].to_pylist())


class _Actor:
    def __init__(self, worker: Worker, folder: Path) -> None:
        self.worker, self.folder = worker, folder
        worker.use_one_core()

    def _attempt(self, job: Job) -> Outcome:
        """Ray repeats a dead worker's task without end, so a tally on disk stops a job that kills its workers."""
        tally = self.worker.output / FOLDER / UNFINISHED.replace("*", digest([job.input.name, job.part]))
        with tally.open("ab", buffering=0) as file:
            file.write(b"|")
            is_lost = file.tell() > ATTEMPTS
        outcome = Outcome.lost(job) if is_lost else self.worker(job)
        tally.unlink(missing_ok=True)
        return outcome

    def _answer(self, job: Job) -> Outcome | SetupError:
        if not self.folder.is_dir() or not (self.folder / self.worker.output / FOLDER).is_dir():
            node = socket.gethostname()
            return SetupError(f"--ray: {node} does not see {self.folder} or {self.worker.output}; use shared folders")
        os.chdir(self.folder)  # results name their files as the user did
        try:
            return self._attempt(job)
        except SetupError as error:
            return error

    def __call__(self, batch: Any) -> Any:
        return _pack(self._answer(job) for job in _unpack(batch))


@contextmanager
def _silenced(descriptor: int) -> Iterator[None]:
    original = os.dup(descriptor)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), descriptor)
    try:
        yield
    finally:
        os.dup2(original, descriptor)
        os.close(original)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    """Ray prints notices and a traceback for each retry, from Python and from C++."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    with _silenced(2):
        import ray.data
    logging.disable()
    try:
        with _silenced(2):
            ray.init(address, log_to_driver=False, configure_logging=False)
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
            yield
    except SetupError:
        raise
    except Exception as error:
        raise SetupError(f"--ray {address}: {describe(error)}") from error
    finally:
        ray.shutdown()
        logging.disable(logging.NOTSET)


def on_cluster(worker: Worker, jobs: Iterator[Job], files: int, address: str, size: int | None) -> Iterator[Outcome]:
    """Outcomes as they arrive. Jobs wait in Ray's object store, which spills to disk."""
    with _connected(address):
        import ray.data

        gpu = worker.extractor.options.gpu
        available = int(ray.cluster_resources().get("GPU" if gpu else "CPU", 0))
        if not available and not size:
            raise SetupError(f"--ray {address}: the cluster has no {'GPU' if gpu else 'CPU'} to work with")
        blocks: list[Any] = []
        while block := list(islice(jobs, files // MAX_TASKS + 1)):
            blocks.append(ray.put(_pack(block)))
        if not blocks:
            return
        size = min(size or available, len(blocks))
        pool = ray.data.ActorPoolStrategy(
            min_size=1, initial_size=max(1, min(size, available)), max_size=size, max_tasks_in_flight_per_actor=1
        )
        answers = ray.data.from_arrow_refs(blocks).map_batches(
            _Actor,
            fn_constructor_args=(worker, Path.cwd()),
            batch_format="pyarrow",
            compute=pool,
            num_cpus=1,
            num_gpus=int(gpu),
        )
        for batch in answers.iter_batches(batch_size=None, batch_format="pyarrow"):
            for answer in _unpack(batch):
                if isinstance(answer, SetupError):
                    raise answer
                yield answer
