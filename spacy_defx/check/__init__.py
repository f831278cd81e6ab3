"""The symbols that a document fails to define. A false alarm costs an author more than a miss, so doubt is silence."""

from typing import NamedTuple

from ..result import Result
from .conflicts import find_conflicts
from .layout import Layout
from .missing import find_missing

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


def find_problems(result: Result) -> list[Problem]:
    """One problem at most for each symbol, in reading order."""
    layout = Layout(result)
    found: list[tuple[int, str, str, str]] = []
    for use, later in find_missing(result, layout):
        if later is None:
            found.append((use.start, "undefined", use.display, "is used but never defined"))
        else:
            place = layout.refer(later["start"], use.start)
            found.append(
                (use.start, "early", use.display, f'is used before it is defined as "{later["text"]}" {place}')
            )
    reported = {symbol for _, _, symbol, _ in found}
    for symbol, first, second in find_conflicts(result, layout):
        if symbol not in reported:
            place = layout.refer(first["start"], second["start"])
            message = f'is defined as "{second["text"]}" here, but as "{first["text"]}" {place}'
            found.append((second["start"], "conflict", symbol, message))
    return [Problem(*layout.locate(at), kind, symbol, f"{symbol} {rest}") for at, kind, symbol, rest in sorted(found)]
