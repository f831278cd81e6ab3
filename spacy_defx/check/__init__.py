"""The symbols that a document fails to define. A false alarm costs an author more than a miss, so doubt is silence."""

from typing import NamedTuple

from ..result import Result
from .conflicts import find_conflicts
from .missing import Symbols

__all__ = ["Problem", "find_problems"]


class Problem(NamedTuple):
    """`kind` is "undefined", "early" or "conflict". For a corpus record, `file` is its id."""

    file: str
    line: int
    kind: str
    symbol: str
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


def find_problems(result: Result, *more_pages: Result) -> list[Problem]:
    """One problem at most for each page and symbol, in reading order. What one page explains, the others may use."""
    pages = [Symbols(page) for page in (result, *more_pages)]
    return [problem for page in pages for problem in _on_page(page, pages)]


def _on_page(page: Symbols, pages: list[Symbols]) -> list[Problem]:
    layout = page.layout
    found: list[tuple[int, str, str, str]] = []
    for use, later in page.missing():
        if any(other.explanations(use) for other in pages if other is not page):
            continue
        if later is None:
            found.append((use.start, "undefined", use.display, "is used but never defined"))
        else:
            place = layout.refer(later["start"], use.start)
            found.append(
                (use.start, "early", use.display, f'is used before it is defined as "{later["text"]}" {place}')
            )
    reported = {symbol for _, _, symbol, _ in found}
    for symbol, first, second in find_conflicts(page.result, layout):
        if symbol not in reported:
            place = layout.refer(first["start"], second["start"])
            message = f'is defined as "{second["text"]}" here, but as "{first["text"]}" {place}'
            found.append((second["start"], "conflict", symbol, message))
    return [Problem(*layout.locate(at), kind, symbol, f"{symbol} {rest}") for at, kind, symbol, rest in sorted(found)]
