"""Turns the paths that a user names into jobs: a document each, or a part of a corpus."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ..corpus.records import read_records
from ..errors import DefxError
from ..readers import find_documents, is_corpus, is_inside
from .receipts import FOLDER

PART_SIZE = 256  # records


class Log(Protocol):
    failures: list[str]

    def warn(self, message: str) -> None: ...

    def fail(self, message: str) -> None: ...

    def advance(self) -> None:
        """One more file has been dealt with."""


class Input(NamedTuple):
    path: Path
    root: Path | None  # the folder that reading may not leave
    name: str  # the path from the folder that holds every input


@dataclass(frozen=True)
class Job:
    input: Input
    records: list[dict[str, Any]] | None = None  # None for a document
    part: int = 0  # a corpus's parts count from 1
    is_last: bool = True

    def __str__(self) -> str:
        return f"{self.input.path}" + (f" (part {self.part})" if self.part else "")


def _holds_results(folder: Path, output: Path | None, log: Log) -> bool:
    if output and os.path.realpath(folder) == os.path.realpath(output):
        return True
    if found := os.path.lexists(folder / FOLDER):
        log.warn(f"{folder}: passed over, as the output folder of an earlier run")
    return found


def find_inputs(
    paths: list[Path], *, root: Path | None, encoding: str, log: Log, output: Path | None = None
) -> list[Input]:
    """Each file once, in the order of `paths`. Output folders within a folder are left out."""
    absolute = {path: Path(os.path.normpath(path.absolute())) for path in paths}
    base = os.path.commonpath([full if path.is_dir() else full.parent for path, full in absolute.items()])
    skip = partial(_holds_results, output=output, log=log)
    inputs: dict[str, Input] = {}
    for path in paths:
        limit, files = root, [path]
        if path.is_dir():
            limit = root or path
            files = list(find_documents(path, root=limit, encoding=encoding, skip=skip, report=log.fail))
            if not files:
                log.fail(f"{path}: holds no document")
        for file in files:
            inputs.setdefault(os.path.realpath(file), Input(file, limit, os.path.relpath(file, base)))
    return list(inputs.values())


def _parts(corpus: Input, encoding: str, log: Log) -> Iterator[Job]:
    records, failures = read_records(corpus.path, encoding=encoding, report=log.fail), len(log.failures)
    number, part = 1, list(islice(records, PART_SIZE))
    if not part and len(log.failures) == failures:
        raise DefxError(f"{corpus.path}: holds no record")
    while part:
        following = list(islice(records, PART_SIZE))
        yield Job(corpus, part, number, is_last=not following)
        number, part = number + 1, following


def make_jobs(inputs: Iterable[Input], encoding: str, log: Log) -> Iterator[Job]:
    for item in inputs:
        # `read_source` refuses whatever leads outside the root.
        if not is_corpus(item.path) or (item.root and not is_inside(item.path, item.root)):
            yield Job(item)
            continue
        try:
            yield from _parts(item, encoding, log)
        except DefxError as error:
            log.fail(str(error))
            log.advance()
