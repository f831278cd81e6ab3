"""Definitions that are table rows: lines whose cells are separated by tabs, as the readers write them."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ..notation.mentions import Mention
from ..notation.spelling import clean_prose
from .findings import Definition, Findings
from .unit_phrases import unit_of
from .units import find_unit

SCORE = 0.85  # a rule has no probability; this one ranks below the model's sure answers
_ROW = re.compile(r"^[^\t\n]*\t[^\n]*", re.MULTILINE)
_CELL = re.compile(r"[^\t\r\n ](?:[^\t\r\n]*[^\t\r\n ])?")
_AROUND_SYMBOLS = re.compile(r"(?:[\s$,:;=]|\\[(),]|and|or|\[[^\]]*\]|\([^)]*\))*")
_PHRASE = re.compile(
    r"(?:[:=–—-]\s*)?(?:is\s+)?(?:(?:[Tt]he|[Aa]n?)\s+)?(?P<phrase>(?:\$[^$]*\$|[^$])+?)"
    r"\s*(?:$|[.。;](?:\s|$)|,\s|[(\[（](?:[^()]|\([^()]*\))*[)\]）]\.?$|[=≡]|\$\s*(?:=|\\equiv))"
)


def _prose_words(cell: str) -> int:
    words = re.findall(r"(?<![\w.\\])[A-Za-z][a-z]{2,}(?![\w\[(])|[ぁ-ヿ一-鿿]{2}", re.sub(r"\$[^$]*\$", "", cell))
    return (
        0
        if unit_of(clean_prose(cell).strip("[]()")) or cell.lower() in ("none", "yes", "true", "false")
        else len(words)
    )


def _row(found: Findings, cells: list[re.Match[str]], mentions: list[Mention]) -> Iterator[Definition]:
    """A row defines the symbols of its one cell that holds nothing else."""
    symbol_cells: list[tuple[re.Match[str], list[Mention]]] = []
    for cell in cells:
        inside = [mention for mention in mentions if cell.start() <= mention.start < cell.end()]
        edges = [cell.start(), *(edge for mention in inside for edge in mention[:2]), cell.end()]
        rest = "".join(found.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        if (
            inside
            and len(rest) < 80
            and _AROUND_SYMBOLS.fullmatch(rest)
            and not (symbol_cells and unit_of(clean_prose(cell[0])))
        ):
            symbol_cells.append((cell, inside))
    if not symbol_cells or (len(symbol_cells) > 1 and symbol_cells[0][0] is not cells[0]) or len(symbol_cells) > 2:
        return
    symbol_cell, symbols = symbol_cells[0]
    others = [cell for cell in cells if cell is not symbol_cell]
    description = max(others, key=lambda cell: min(_prose_words(cell[0]), 2), default=None)
    if description and _prose_words(description[0]) and (match := _PHRASE.match(description[0][:400])):
        start, end = (description.start() + edge for edge in match.span("phrase"))
        units = (unit_of(re.sub(r"^\[(.*)\]$|^\((.*)\)$", r"\1\2", clean_prose(cell[0]))) for cell in others)
        unit = next(filter(None, units), None)
        for mention in symbols:
            definition = Definition(mention._replace(certain=True), start, end, SCORE)
            yield definition._replace(unit=unit or find_unit(found, definition))


def with_tables(found: Findings) -> Findings:
    """The model reads sentences, so where a row defines a symbol, the row's answer replaces the model's."""
    starts = [mention.start for mention in found.mentions]
    listed: list[Definition] = []
    for row in _ROW.finditer(found.text):
        cells = list(_CELL.finditer(found.text, *row.span()))
        mentions = found.mentions[bisect_left(starts, row.start()) : bisect_left(starts, row.end())]
        if 1 < len(cells) <= 8 and len(mentions) < 40:
            listed += _row(found, cells, mentions)
    taken = {definition.mention.start for definition in listed}
    return found._replace(
        mentions=[mention._replace(certain=True) if mention.start in taken else mention for mention in found.mentions],
        definitions=[definition for definition in found.definitions if definition.mention.start not in taken] + listed,
    )
