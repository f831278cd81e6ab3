"""Results to standard output; progress, warnings and errors to standard error."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ..errors import DefxError
from ..writers.cells import visible


class Terminal:
    def __init__(self) -> None:
        self.failures: list[str] = []
        self._bar: Any = None

    @contextmanager
    def progress(self, files: int) -> Iterator[None]:
        if files > 1 and sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(total=files, unit="file", leave=False, dynamic_ncols=True)
        try:
            yield
        finally:
            if self._bar is not None:
                self._bar.close()

    def advance(self) -> None:
        if self._bar is not None and not self._bar.update():
            self._bar.refresh()

    def _clear(self) -> None:
        if self._bar is not None:
            self._bar.clear()

    def say(self, message: str) -> None:
        self._clear()
        with suppress(BrokenPipeError):
            print(visible(message), file=sys.stderr, flush=True)

    def warn(self, message: str) -> None:
        self.say(f"warning: {message}")

    def fail(self, message: str) -> None:
        self.failures.append(message)
        self.say(f"error: {message}")

    def write(self, chunks: Iterable[bytes]) -> None:
        for chunk in chunks:
            if sys.stdout.isatty():
                self._clear()
            try:
                sys.stdout.buffer.write(chunk)
                sys.stdout.buffer.flush()
            except OSError as error:
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again at exit
                if isinstance(error, BrokenPipeError):
                    raise  # typer ends quietly
                raise DefxError(f"standard output cannot be written: {error.strerror}") from error
