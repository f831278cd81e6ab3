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
        """A symbol's first spelling, with the author's macros unexpanded. MathML has no such spelling."""
        if self.source is None:
            return str(symbol["symbol"])
        written = self.source.written(symbol["mentions"][0]["start"], symbol["mentions"][0]["end"]).strip()
        is_tex = "\\" in written and not re.search(r"[<`%\n]", written) and written.count("{") == written.count("}")
        return written if is_tex or symbol_key(written) == symbol_key(symbol["symbol"]) else str(symbol["symbol"])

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
