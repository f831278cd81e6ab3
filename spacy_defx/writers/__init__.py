"""Results as a terminal table, JSONL, CSV, a LaTeX nomenclature, an HTML page or brat files."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from ..errors import DefxError
from .brat import BRAT_CONFIG, brat_files

if TYPE_CHECKING:
    from ..result import Result

__all__ = ["BRAT_CONFIG", "FORMATS", "brat_files", "render"]

FORMATS = {"table": ".txt", "jsonl": ".jsonl", "csv": ".csv", "latex": ".tex", "brat": ".ann", "html": ".html"}


def render(format: str, results: Iterable["Result"], *, width: int | None = None) -> Iterator[str]:
    """One output for any number of results, in pieces, to be written as UTF-8 with no newline translation.

    `width` is the table's, by default the terminal's. brat takes several files: see `brat_files`.
    """
    streamed = [name for name in FORMATS if name != "brat"]
    if format not in streamed:
        raise DefxError(f"{format}: the formats that make a single output are {', '.join(streamed)}")
    write = import_module(f".{format}", __name__).write
    return write(results, width) if format == "table" else write(results)
