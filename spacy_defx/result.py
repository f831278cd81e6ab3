"""What extraction gives for one document or corpus record: plain data, for the writers."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .notation.spelling import symbol_key
from .source import Source


@dataclass
class Result:
    """`symbols` and `terms` have the output record's form, but their offsets point into `text`.

    A symbol is {symbol, display, mentions, definitions}. A mention is {start, end, definition}, the last being the
    index of the definition in force there, or None. A definition is {text, unit, score, start, end, terms, mention},
    best first; `terms` indexes the terms inside it, and `mention` the mention at which it is given.
    A term is {text, label, score, start, end, parent}, in order, each outer term before those inside it.
    """

    id: str
    lang: str
    text: str
    symbols: list[dict[str, Any]]
    terms: list[dict[str, Any]]
    source: Source | None = None  # None for a corpus record

    def _placed(self, item: dict[str, Any]) -> dict[str, Any]:
        return item | self.source.place(item["start"], item["end"])._asdict() if self.source else item

    def as_written(self, symbol: dict[str, Any]) -> str:
        """A symbol's first spelling, with the author's macros unexpanded.

        MathML has no such spelling, nor has a symbol that is only a part of a macro's expansion.
        """
        for mention in symbol["mentions"][:20] if self.source else ():
            if written := self._spelling(mention["start"], mention["end"]):
                return written
        return str(symbol["symbol"])

    def _spelling(self, start: int, end: int) -> str | None:
        assert self.source
        written, place = self.source.written(start, end).strip(), self.source.place(start, end)
        if symbol_key(written) == symbol_key(self.text[start:end]):
            return written
        before, after = self.text[max(0, start - 8) : start], self.text[end : end + 8]
        neighbours = [start - 1 - len(before) + len(before.rstrip("${ ")), end + len(after) - len(after.lstrip("$} "))]
        others = [self.source.place(at, at + 1) for at in neighbours if 0 <= at < len(self.text)]
        whole = not any(
            other.file == place.file and place.start <= other.start < other.end <= place.end for other in others
        )
        is_tex = "\\" in written and not re.search(r"[<`%\n]", written) and written.count("{") == written.count("}")
        return written if whole and is_tex else None

    @cached_property
    def record(self) -> dict[str, Any]:
        """The output record, whose offsets point into the source."""
        symbols = [
            symbol
            | {"symbol": self.as_written(symbol)}
            | {field: [self._placed(item) for item in symbol[field]] for field in ("mentions", "definitions")}
            for symbol in self.symbols
        ]
        return {"id": self.id, "lang": self.lang, "symbols": symbols, "terms": list(map(self._placed, self.terms))}
