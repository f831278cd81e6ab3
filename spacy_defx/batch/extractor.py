"""Does jobs in this process. The model, and spaCy with it, is loaded when the first good input needs it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..errors import DefxError
from ..readers import read_source
from ..result import Result
from ..source import Source
from .jobs import Job, Log

if TYPE_CHECKING:
    from spacy.language import Language


class SetupError(DefxError):
    """A cause that no job could get past, so it ends the run."""


@dataclass(frozen=True)
class Options:
    model: str | None = None
    only: str | None = None
    lang: str | None = None
    encoding: str = "utf-8"
    gpu: bool = False


def describe(error: BaseException) -> str:
    """Any error in one line."""
    if isinstance(error, DefxError):
        return str(error)
    return f"{type(error).__name__}: {' '.join(str(error).split())}".removesuffix(": ")


@contextmanager
def contained(subject: object, report: Callable[[str], None]) -> Iterator[None]:
    """Report whatever goes wrong with `subject`, and carry on."""
    try:
        yield
    except SetupError:
        raise
    except Exception as error:
        cause = describe(error)
        report(cause if cause.startswith(f"{subject}:") else f"{subject}: {cause}")


class Extractor:
    def __init__(self, options: Options, threads: int | None = None) -> None:
        self.options, self.threads = options, threads

    @cached_property
    def nlp(self) -> "Language":
        import spacy
        import torch

        from ..extract import load_pipeline

        if self.threads:
            torch.set_num_threads(self.threads)
        try:
            if self.options.gpu:
                spacy.require_gpu()
        except (ValueError, RuntimeError) as error:
            raise SetupError(f"--gpu: spaCy cannot use a GPU here ({' '.join(str(error).split())})") from error
        try:
            return load_pipeline(self.options.model, self.options.only)
        except DefxError as error:
            raise SetupError(error) from error
        except Exception as error:
            raise SetupError(f"{self.options.model or 'the model'}: cannot be loaded: {describe(error)}") from error

    def read(self, job: Job, log: Log) -> Source | list[dict[str, Any]]:
        if job.records is not None:
            return job.records
        source = read_source(job.input.path, root=job.input.root, encoding=self.options.encoding)
        for warning in source.warnings:
            log.warn(warning)
        return source

    def extract(self, job: Job, content: Source | list[dict[str, Any]], log: Log) -> list[Result]:
        from ..extract import extract_records, extract_source

        nlp, lang = self.nlp, self.options.lang
        if isinstance(content, Source):
            return [extract_source(nlp, content, lang)]
        try:
            return list(extract_records(nlp, content, lang))
        except Exception:  # find the records at fault, and keep the others
            results: list[Result] = []
            for record in content:
                with contained(f"{job.input.path}: record {record['id']}", log.fail):
                    results += extract_records(nlp, [record], lang)
            return results

    def results(self, jobs: Iterable[Job], log: Log) -> Iterator[Result]:
        for job in jobs:
            results = []
            with contained(job.input.path, log.fail):
                results = self.extract(job, self.read(job, log), log)
            yield from results
            if job.is_last:
                log.advance()
