"""What each command does. Each returns its exit status."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from typer import BadParameter, Exit

from .. import writers
from ..batch.cluster import check_cluster
from ..batch.extractor import Extractor, Options
from ..batch.jobs import Input, find_inputs, make_jobs
from ..batch.run import run_corpus
from ..batch.worker import TABLE_WIDTH, encode, protect_inputs
from ..files import write_atomically
from ..readers import is_document, manual_of
from ..result import Result
from ..writers.cells import visible
from .destination import choose_destination
from .terminal import Terminal


def _existing(names: list[str], terminal: Terminal) -> list[Path]:
    for name in names:
        try:
            os.stat(name)  # noqa: PTH116 (`Path` reads an empty name as the current folder)
        except OSError as error:
            terminal.fail(f"{name}: {error.strerror}")
    if terminal.failures:
        raise Exit(2)
    return list(map(Path, names))


def _rendered(format: str, results: Iterator[Result], width: int | None) -> Iterator[bytes]:
    first = next(results, None)
    if first is None:  # every input failed: leave the output as it is
        raise Exit(1)
    yield from map(encode, writers.render(format, chain([first], results), width=width))


def _guarded(results: Iterable[Result], output: Path) -> Iterator[Result]:
    """Which files a document includes is known only once it is read."""
    for result in results:
        protect_inputs(output, result.source.files if result.source else ())
        yield result


def extract(
    names: list[str],
    root: Path | None,
    options: Options,
    *,
    format: str | None,
    output: str | None,
    workers: int | None,
    ray: str | None,
) -> int:
    terminal = Terminal()
    paths = _existing(names, terminal)
    format, file, folder = choose_destination(paths, format, output)
    if ray is not None:
        if folder is None:
            raise BadParameter("a cluster writes to a folder, so it needs --output DIR/", param_hint="--ray")
        ray = check_cluster(ray)
    inputs = find_inputs(paths, root=root, encoding=options.encoding, log=terminal, output=folder)
    if not inputs:
        return 1
    with terminal.progress(len(inputs)):
        results = Extractor(options, workers).results(make_jobs(inputs, options.encoding, terminal), terminal)
        if folder:
            terminal.say(run_corpus(inputs, folder, format, options, terminal, workers=workers, ray=ray))
        elif file:
            protect_inputs(file, (item.path for item in inputs))
            if is_document(file):  # it may be a part or another edition of a LaTeX project, which are not listed
                protect_inputs(file, (found for path in paths for found in path.rglob(f"*{file.suffix}")))
            write_atomically(file, _rendered(format, _guarded(results, file), TABLE_WIDTH))
        else:
            terminal.write(_rendered(format, results, None))
    return int(bool(terminal.failures))


def _works(inputs: list[Input], extractor: Extractor, terminal: Terminal) -> Iterator[list[Result]]:
    """Each document or record alone, and at the end the pages of each manual together."""
    manuals: dict[Path, list[Result]] = defaultdict(list)
    for item in inputs:
        for result in extractor.results(make_jobs([item], extractor.options.encoding, terminal), terminal):
            if folder := manual_of(item.path, item.root):
                manuals[folder].append(result)
            else:
                yield [result]
    yield from manuals.values()


def check(names: list[str], root: Path | None, options: Options) -> int:
    terminal, found = Terminal(), 0
    inputs = find_inputs(_existing(names, terminal), root=root, encoding=options.encoding, log=terminal)
    with terminal.progress(len(inputs)):
        for pages in _works(inputs, Extractor(options), terminal):
            from ..check import find_problems

            problems = find_problems(*pages)
            terminal.write(encode(visible(str(problem)) + "\n") for problem in problems)
            found += len(problems)
    return int(bool(found or terminal.failures))


def convert(names: list[str], output: Path, lang: str | None, encoding: str) -> int:
    terminal = Terminal()
    paths = _existing(names, terminal)
    from ..corpus.convert import convert

    summary = convert(paths, output, lang=lang, encoding=encoding, report=terminal.warn)
    terminal.write([encode(visible(summary) + "\n")])
    return 0


def train(names: list[str], output: Path, lang: str, encoding: str, epochs: int) -> int:
    terminal = Terminal()
    paths = _existing(names, terminal)
    from ..corpus.convert import load_labelled
    from ..training.finetune import finetune

    summary = finetune(load_labelled(paths, encoding=encoding, report=terminal.warn), output, lang, epochs)
    terminal.write([encode(visible(summary) + "\n")])
    return 0
