"""Symbols that are never defined, or are defined too late."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..definitions.phrases import content_words, is_vague
from ..result import Result
from .conflicts import is_firm
from .layout import Layout
from .uses import MAX_OPERANDS, Use, find_uses

POSSIBLE = 0.2  # a definition with this score keeps a symbol from being reported
SURE = 0.8  # and a plainly worded one with this score is quoted as the symbol's late definition
FAR = 1500  # characters between a use and a definition that comes too late
NEAR = 500  # characters around a use that may explain it without naming it
_POINTS_AHEAD = re.compile(
    r"\b(?:defined|given|described|explained|introduced|listed|discussed)\s(?:\w+\s)?(?:below|later|in (?:the )?"
    r"(?:next|following|sec|tab|app|chap))|後述",
    re.IGNORECASE,
)

_COLLECTIVE = re.compile(
    r"\b(?:(?:all(?: the)?|other|remaining) (?:terms|symbols|variables|quantities|parameters|coefficients|constants)"
    r"\b[^.]{0,60}\b(?:are|denote|represent)\b|(?:usual|standard|customary) (?:meaning|notation))",
    re.IGNORECASE,
)
_USUAL_NAMES = {
    "μ": "mean|viscosity|friction|chemical potential",
    "σ": "standard deviation|variance|stress|surface tension",
    "ρ": "density",
    "ε": "strain|emissivity|porosity",
    "λ": "wavelength|eigenvalue",
    "τ": "shear stress|time constant",
    "η": "efficiency|viscosity",
    "ν": "viscosity|poisson",
    "ω": "angular (?:frequency|velocity)|vorticity",
    "θ": "angle",
}


class _Explanation(NamedTuple):
    use: Use
    definition: dict[str, Any] | None = None  # None unless it is sure


def _explanations(result: Result, layout: Layout, uses: list[Use]) -> Iterator[_Explanation]:
    yield from (_Explanation(use) for use in uses if use.explains or layout.is_nomenclature(use.start))
    starts = [use.start for use in uses]
    for symbol in result.symbols:
        for definition in (d for d in symbol["definitions"] if d["score"] >= POSSIBLE):
            mention = symbol["mentions"][definition["mention"]]
            inside = uses[bisect_left(starts, mention["start"]) : bisect_left(starts, mention["end"])]
            has_arguments = "(" in symbol["display"][:8] and "/" not in symbol["display"]
            if len(inside) <= MAX_OPERANDS or has_arguments:
                is_own = len(inside) == 1 or has_arguments
                sure = is_own and definition["score"] >= SURE and is_firm(result.text, symbol, definition)
                yield from (_Explanation(use, definition if sure and use is inside[0] else None) for use in inside)


def _is_variant(use: Use, other: Use, labels: set[str]) -> bool:
    """Of two symbols with one letter, whether the other's definition will do: not so for k_B, given k_f."""
    return not other.label or len(use.label) != 1 or use.label in labels or use.label in other.label


def _is_implied(text: str, use: Use) -> bool:
    """Whether the prose nearby has a Greek letter's usual name, or explains the remaining symbols all at once."""
    name = _USUAL_NAMES.get(use.letter)
    named = name and re.search(rf"\b(?:{name})s?\b", text[max(0, use.start - NEAR) : use.start + NEAR], re.IGNORECASE)
    return bool(named or _COLLECTIVE.search(text, use.start, use.start + NEAR))


def _is_out_of_scope(text: str, use: Use, definition: dict[str, Any]) -> bool:
    """Whether a definition belongs to a thing, as in "length of the pipe", that the text near the use is not about."""
    owner = set(content_words(definition["text"].partition(" of the ")[2]))
    return bool(owner) and owner.isdisjoint(content_words(text[max(0, use.start - FAR) : use.start + FAR]))


def _late_definition(text: str, use: Use, explanations: list[_Explanation], layout: Layout) -> dict[str, Any] | None:
    first = min(explanation.use.start for explanation in explanations)
    if first - use.start < FAR or not layout.paragraphs_between(use.start, first):
        return None
    if _POINTS_AHEAD.search(layout.paragraph(use.start)):
        return None
    if any(layout.is_nomenclature(explanation.use.start) for explanation in explanations):
        return None
    own = [d for other, d in explanations if d and other.display == use.display]
    definition = min((d for d in own if not is_vague(d["text"])), key=lambda d: d["start"], default=None)
    named = definition and set(content_words(definition["text"])) <= set(content_words(layout.paragraph(use.start)))
    return None if not definition or named or _is_out_of_scope(text, use, definition) else definition


class Symbols:
    """The symbols that a document, or one page of a manual, uses and explains."""

    def __init__(self, result: Result) -> None:
        self.result, self.layout = result, Layout(result)
        self._uses = find_uses(result, self.layout)
        self._by_letter: dict[str, list[_Explanation]] = defaultdict(list)
        for explanation in _explanations(result, self.layout, self._uses):
            self._by_letter[explanation.use.letter].append(explanation)
        self._labels = {each.use.label for explanations in self._by_letter.values() for each in explanations}

    def explanations(self, use: Use) -> list[_Explanation]:
        return [each for each in self._by_letter[use.letter] if _is_variant(use, each.use, self._labels)]

    def missing(self) -> Iterator[tuple[Use, dict[str, Any] | None]]:
        """The first use of each symbol that is not explained in time, with its late definition if it has one."""
        text, layout = self.result.text, self.layout
        seen: dict[str, list[Use]] = defaultdict(list)
        for use in self._uses:
            if not use.counts or layout.is_aside(use.start):
                continue
            if any(use.label == other.label or _is_variant(use, other, self._labels) for other in seen[use.letter]):
                continue
            if not (explanations := self.explanations(use)):
                if not _is_implied(text, use):
                    yield use, None
            elif layout.is_heading(use.start):
                continue
            elif definition := _late_definition(text, use, explanations, layout):
                yield use, definition
            seen[use.letter].append(use)
