"""Does one job of a corpus run, unless its result is up to date, and writes it to the output folder."""

import os
import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass, field
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path

from .. import writers
from ..errors import DefxError
from ..result import Result
from ..source import Source
from .extractor import Extractor, Options, contained
from .jobs import PART_SIZE, Job
from .receipts import Receipt, digest, software_digest

TABLE_WIDTH = 120  # of a table in a file


@dataclass
class Outcome:
    """What a worker tells the run about a job. It serves as the job's log."""

    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    written: bool = False
    up_to_date: bool = False
    files_done: int = 0

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def fail(self, message: str) -> None:
        self.failures.append(message)

    def advance(self) -> None:
        self.files_done += 1

    @classmethod
    def lost(cls, job: object) -> "Outcome":
        return cls(failures=[f"{job}: its worker died each time, perhaps for lack of memory"], files_done=1)


def encode(text: str) -> bytes:
    """A file's name need not be Unicode."""
    return text.encode(errors="backslashreplace")


def protect_inputs(output: Path, inputs: Iterable[str | Path]) -> None:
    if output.is_file() and any(Path(path).exists() and output.samefile(path) for path in inputs):
        raise DefxError(f"{output}: is read as input, so it is not overwritten; name another --output")


class Worker:
    def __init__(self, options: Options, output: Path, format: str, threads: int | None = None) -> None:
        self.extractor, self.output, self.format = Extractor(options, threads), output, format

    def use_one_core(self) -> None:
        """For a process among many, before it imports the numerical libraries."""
        for library in ("OMP", "MKL", "OPENBLAS", "BLIS", "RAYON"):
            os.environ[f"{library}_NUM_THREADS"] = "1"
        self.extractor.threads = 1

    @cached_property
    def _settings(self) -> object:
        return [astuple(self.extractor.options), software_digest(self.extractor.options.model)]

    def _receipt(self, job: Job, part: int) -> Receipt:
        return Receipt(self.output, [job.input.name, part, self.format])

    def _files(self, job: Job, results: list[Result]) -> dict[str, bytes]:
        name = job.input.name
        if self.format != "brat":
            name += (f"-{job.part:05}" if job.part else "") + writers.FORMATS[self.format]
            return {name: encode("".join(writers.render(self.format, results, width=TABLE_WIDTH)))}
        files: dict[str, bytes] = {}
        for number, result in enumerate(results, (job.part - 1) * PART_SIZE + 1):
            # The number keeps records apart, whatever their ids.
            stem = f"{name}-{number:06}-" + re.sub(r"[^\w-]", "_", result.id[:40]) if job.part else name
            files |= {stem + suffix: encode(content) for suffix, content in writers.brat_files(result).items()}
        return files

    def _do(self, job: Job, outcome: Outcome) -> None:
        content = self.extractor.read(job, outcome)
        # Only reading tells which files a document includes now, and it takes a fraction of the model's time.
        key = digest([self._settings, vars(content) if isinstance(content, Source) else content])
        receipt = self._receipt(job, job.part)
        if receipt.covers(key):
            outcome.up_to_date = True
        elif results := self.extractor.extract(job, content, outcome):
            files = self._files(job, results)
            for name in files:
                protect_inputs(self.output / name, content.files if isinstance(content, Source) else ())
            receipt.store(None if outcome.failures else key, files)
            outcome.written = True
        if job.part and job.is_last:  # the corpus may have been longer
            later = (self._receipt(job, part) for part in count(job.part + 1))
            for receipt in reversed(list(takewhile(lambda receipt: receipt.files, later))):
                receipt.discard()

    def __call__(self, job: Job) -> Outcome:
        outcome = Outcome(files_done=int(job.is_last))
        with contained(job.input.path, outcome.fail):
            self._do(job, outcome)
        return outcome
