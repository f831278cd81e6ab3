"""Symbols that are never defined, or are defined too late."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..definitions.phrases import content_words, is_vague
from ..result import Result
from .layout import Layout
from .uses import MAX_OPERANDS, Use, find_uses

POSSIBLE = 0.2  # a definition with this score keeps a symbol from being reported
LIKELY = 0.5  # and one with this score is quoted as the symbol's late definition
_POINTS_AHEAD = re.compile(
    r"\b(?:defined|given|described|explained|introduced|listed|discussed)\s(?:\w+\s)?(?:below|later|in (?:the )?"
    r"(?:next|following|sec|tab|app|chap))|後述",
    re.IGNORECASE,
)


class _Explanation(NamedTuple):
    use: Use
    definition: dict[str, Any] | None = None  # None if only the wording or an equation suggests one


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
                yield from (_Explanation(use, definition if is_own and use is inside[0] else None) for use in inside)


def _is_variant(use: Use, other: Use, labels: set[str]) -> bool:
    """Of two symbols with one letter, whether the other's definition will do: not so for k_B, given k_f."""
    return not other.label or len(use.label) != 1 or use.label in labels or use.label in other.label


def _late_definition(use: Use, explanations: list[_Explanation], layout: Layout) -> dict[str, Any] | None:
    first = min(explanation.use.start for explanation in explanations)
    if not layout.paragraphs_between(use.start, first) or _POINTS_AHEAD.search(layout.paragraph(use.start)):
        return None
    if any(layout.is_nomenclature(explanation.use.start) for explanation in explanations):
        return None
    own = [d for other, d in explanations if d and other.display == use.display and d["score"] >= LIKELY]
    definition = min((d for d in own if not is_vague(d["text"])), key=lambda d: d["start"], default=None)
    named = definition and set(content_words(definition["text"])) <= set(content_words(layout.paragraph(use.start)))
    return None if named else definition


def find_missing(result: Result, layout: Layout) -> Iterator[tuple[Use, dict[str, Any] | None]]:
    """The first use of each such symbol, with its late definition if it has one."""
    uses = find_uses(result, layout)
    by_letter = defaultdict(list)
    for explanation in _explanations(result, layout, uses):
        by_letter[explanation.use.letter].append(explanation)
    labels = {explanation.use.label for explanations in by_letter.values() for explanation in explanations}
    seen: dict[str, list[Use]] = defaultdict(list)
    for use in uses:
        if not use.counts or layout.is_aside(use.start):
            continue
        if any(use.label == other.label or _is_variant(use, other, labels) for other in seen[use.letter]):
            continue
        explanations = [e for e in by_letter[use.letter] if _is_variant(use, e.use, labels)]
        if not explanations:
            yield use, None
        elif layout.is_heading(use.start):
            continue
        elif definition := _late_definition(use, explanations, layout):
            yield use, definition
        seen[use.letter].append(use)
