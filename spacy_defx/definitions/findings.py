"""What `symbol_definer` knows about one text."""

from typing import NamedTuple

from ..notation.formulas import Formula, formula_at
from ..notation.mentions import Mention


class Definition(NamedTuple):
    """`start:end` is the defining phrase, given at `mention`. `reading` is the phrase as a person would say it."""

    mention: Mention
    start: int
    end: int
    score: float
    unit: str | None = None
    reading: str = ""


class Findings(NamedTuple):
    text: str
    formulas: list[Formula]
    mentions: list[Mention]
    definitions: list[Definition]

    def formula_at(self, offset: int) -> Formula | None:
        return formula_at(self.formulas, offset)
