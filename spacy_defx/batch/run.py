"""A corpus run: one result file a job, in a folder, resumed where an earlier run stopped."""

import os
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from .. import writers
from ..errors import DefxError
from ..files import UNFINISHED, write_atomically
from ..writers.cells import visible
from .extractor import Options
from .jobs import Input, Job, Log, make_jobs
from .processes import in_processes, usable_cores
from .receipts import FOLDER
from .worker import Outcome, Worker, encode

FAILURES = "failures.log"
FEW_JOBS = 4  # are done sooner by threads than by processes that each load the model


def _protect_inputs(inputs: list[Input], output: Path, format: str) -> None:
    """Refuse if an input stands where the result of another would go: `paper.md.html` beside `paper.md`."""
    targets = {os.path.realpath(output / item.name) for item in inputs}
    suffixes = "|".join(map(re.escape, (".txt", ".ann") if format == "brat" else [writers.FORMATS[format]]))
    for item in inputs:
        match = re.fullmatch(rf"(.*?)(?:-\d{{5,}}(?:-[\w-]*)?)?(?:{suffixes})", os.path.realpath(item.path), re.S)
        if match and match[1] in targets:
            raise DefxError(f"{item.path}: is an input, and a result would overwrite it; name another --output")


def _remove_unfinished(inputs: list[Input], output: Path) -> None:
    folders = {(output / item.name).parent for item in inputs}
    for folder in folders | {output, output / FOLDER, *(output / FOLDER).iterdir()}:
        for leftover in folder.glob(UNFINISHED):
            leftover.unlink(missing_ok=True)


def _prepare(inputs: list[Input], output: Path, format: str) -> None:
    try:
        (output / FOLDER).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DefxError(f"{output}: cannot be the output folder: {error.strerror}") from error
    _remove_unfinished(inputs, output)
    if format == "brat":
        for name, content in writers.BRAT_CONFIG.items():
            if not (output / name).exists():
                write_atomically(output / name, [encode(content)])


def _locally(worker: Worker, jobs: Iterator[Job], workers: int | None) -> Iterator[Outcome]:
    first = list(islice(jobs, FEW_JOBS + 1))
    cores = workers or usable_cores()
    threads_will_do = len(first) <= FEW_JOBS or worker.extractor.options.gpu
    if cores == 1 or len(first) == 1 or (threads_will_do and not workers):
        worker.extractor.threads = workers
        return map(worker, chain(first, jobs))
    return in_processes(worker, chain(first, jobs), cores)


def run_corpus(
    inputs: list[Input],
    output: Path,
    format: str,
    options: Options,
    log: Log,
    *,
    workers: int | None = None,
    ray: str | None = None,
) -> str:
    """Bring `output` up to date, and return a summary."""
    _protect_inputs(inputs, output, format)
    _prepare(inputs, output, format)
    worker, jobs = Worker(options, output, format), make_jobs(inputs, options.encoding, log)
    if ray:
        from .cluster import on_cluster

        outcomes = on_cluster(worker, jobs, len(inputs), ray, workers)
    else:
        outcomes = _locally(worker, jobs, workers)
    written = up_to_date = 0
    for outcome in outcomes:
        for warning in outcome.warnings:
            log.warn(warning)
        for failure in outcome.failures:
            log.fail(failure)
        if outcome.files_done:
            log.advance()
        written += outcome.written
        up_to_date += outcome.up_to_date
    _remove_unfinished(inputs, output)  # a worker may have died while it wrote
    summary = f"{output}: {written:,} written, {up_to_date:,} up to date"
    if not log.failures:
        (output / FAILURES).unlink(missing_ok=True)
        return summary
    write_atomically(output / FAILURES, (encode(visible(line) + "\n") for line in sorted(log.failures)))
    return f"{summary}, {len(log.failures):,} failed (see {FAILURES})"
