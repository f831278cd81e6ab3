"""Give each symbol its own reading of "$T_i$ and $T_o$ are the inlet and outlet temperatures"."""

import re
from collections.abc import Iterator

from ..notation.spelling import clean_prose
from .findings import Definition, Findings
from .phrases import PREPOSITIONS, singular
from .unit_phrases import without_units

_BETWEEN_SYMBOLS = re.compile(r"(?:[\s$,、，~と・]|\\[(),; ]|and|および|及び|\[[^\]]{1,20}\]|\([^)]{1,20}\))+")
_CONJUNCTION = re.compile(r",? and (?:the )?|, (?:the )?")
_JAPANESE_CONJUNCTION = re.compile(r"\s?(?:[、，,・と]|および|及び)\s?")
_MODIFIER = re.compile(r"(?:al|ic|ive|ar|ed|ant|ent|mum|let|ward|ner|per|wer)$")


def _series(found: Findings) -> Iterator[list[Definition]]:
    run: list[Definition] = []
    for definition in sorted(found.definitions, key=lambda d: d.mention):
        gap = found.text[run[-1].mention.end : definition.mention.start] if run else ""
        if run and not (len(gap) < 40 and _BETWEEN_SYMBOLS.fullmatch(gap)):
            yield run
            run = []
        run.append(definition)
    if run:
        yield run


def _in_singular(words: list[str]) -> str:
    head = next((i for i, word in enumerate(words) if word in PREPOSITIONS and i), len(words)) - 1
    return " ".join(singular(word) if i == head else word for i, word in enumerate(words))


def _is_plural(word: str) -> bool:
    return singular(word) != word


def _english(whole: str, series: list[Definition]) -> list[str]:
    """What the phrases of all the symbols cover is shared: "the [rates of] A and B", "A and B [rates of flow]"."""
    parts = [part.split() for part in _CONJUNCTION.split(whole)]
    if len(parts) != len(series) or not all(parts):
        return []
    first, *middle, last = parts
    shares_start, shares_end = series[0].start == series[-1].start, series[0].end == series[-1].end
    links = [i + 1 for i, word in enumerate(first[:-1]) if word in PREPOSITIONS or word == "the"]
    before = first[: max(links)] if links and shares_start else []
    links = [i for i, word in enumerate(last) if i and (word in PREPOSITIONS or word.endswith("ing") and i > 1)]
    after = last[min(links) :] if links and shares_end else []
    first, last = first[len(before) :], last[: len(last) - len(after)]
    modifier = _is_plural(last[-1]) and not _is_plural(first[-1]) or _MODIFIER.search(first[-1])
    if shares_end and len(last) > 1 and (modifier or not after):
        own = min(len(last) - 1, len(middle[0]) if middle else 1 if shares_start and not before else len(first))
        last, after = last[:own], [*last[own:-1], singular(last[-1]), *after]
    if shares_start and not before and len(first) > len(last):
        before, first = first[: -len(last)], first[-len(last) :]
    return [_in_singular(before + conjunct + after) for conjunct in (first, *middle, last)]


def _japanese(whole: str, series: list[Definition]) -> list[str]:
    parts = _JAPANESE_CONJUNCTION.split(whole)
    if len(parts) != len(series):
        return []
    before = parts[0][: parts[0].rfind("の") + 1] if series[0].start == series[-1].start else ""
    after = "".join(parts[-1].partition("の")[1:]) if series[0].end == series[-1].end else ""
    if before.endswith(after[:1]) and before and after:  # each conjunct is a whole phrase
        return parts
    conjuncts = [parts[0].removeprefix(before), *parts[1:-1], parts[-1].removesuffix(after)]
    return [before + conjunct + after for conjunct in conjuncts] if before or after else []


def with_readings(found: Findings) -> Iterator[Definition]:
    for series in _series(found):
        readings = []
        start, end = min(d.start for d in series), max(d.end for d in series)
        if len(series) > 1 and max(d.start for d in series) < min(d.end for d in series):
            whole = without_units(clean_prose(found.text[start:end]))
            readings = (_japanese if re.search("[ぁ-ヿ一-鿿]", whole) else _english)(whole, series)
        shared_unit = series[-1].unit if readings else None
        readings = readings or [without_units(clean_prose(found.text[d.start : d.end])) for d in series]
        for definition, reading in zip(series, readings, strict=True):
            yield definition._replace(reading=reading, unit=definition.unit or shared_unit)
