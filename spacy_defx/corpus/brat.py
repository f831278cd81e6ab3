"""A brat standoff file and its text as a corpus record."""

import re
from pathlib import Path
from typing import NamedTuple

from ..notation.spelling import symbol_key
from ..readers.files import read_text
from .losses import Losses
from .records import Record

SYMBOL, DEFINITION, UNIT = "Symbol", "Definition", "Unit"  # in upper or lower case; any other type is a term

_BOM = "\ufeff"
_OFFSETS = r"[0-9]{1,15} [0-9]{1,15}"
_ENTITY = re.compile(rf"(T\S*)\t([^\t]+?) ({_OFFSETS}(?:;{_OFFSETS})*)\t(.*)")
_RELATION = re.compile(r"R\S*\t\S+ [^\s:]+:(\S+) [^\s:]+:(\S+)\s*")
_OTHER = re.compile(r"[REAMN#*]\S*\t")
_KINDS = {
    "R": "relations",
    "*": "relations",
    "E": "events",
    "A": "attributes",
    "M": "attributes",
    "N": "normalizations",
    "#": "notes",
}


class _Line(NamedTuple):
    """An entity as the file states it."""

    place: str
    label: str
    fragments: list[tuple[int, ...]]
    quote: str


class _Entity(NamedTuple):
    start: int
    end: int
    label: str
    place: str


def _parse(path: Path, encoding: str, losses: Losses) -> tuple[dict[str, _Line], list[tuple[str, str, str]]]:
    """The entities by id, and each relation's place and arguments."""
    lines: dict[str, _Line] = {}
    relations = []
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path, encoding).removeprefix(_BOM)), 1):
        place = f"{path}:{number}"
        if match := _ENTITY.fullmatch(line):
            if match[1] in lines:
                losses.add("duplicate ids", f"{place}: duplicate id; {lines[match[1]].place} has it already")
            else:
                fragments = [tuple(map(int, fragment.split())) for fragment in match[3].split(";")]
                label = match[2].capitalize() if match[2].capitalize() in (SYMBOL, DEFINITION, UNIT) else match[2]
                lines[match[1]] = _Line(place, label, fragments, match[4])
        elif match := _RELATION.fullmatch(line):
            relations.append((place, match[1], match[2]))
        elif _OTHER.match(line):
            losses.unused[_KINDS[line[0]]] += 1
        elif line.strip():
            losses.add("malformed lines", f"{place}: not a brat annotation")
    return lines, relations


def _fits(line: _Line, text: str) -> bool:
    """Whether the offsets hold the quoted text. White space does not count: a quote cannot hold a line break."""
    quoted = "".join(text[start:end] for start, end in line.fragments)
    inside = all(start < end <= len(text) for start, end in line.fragments)
    return inside and "".join(quoted.split()) == "".join(line.quote.split()) != ""


def _as_counted(content: str, lines: list[_Line]) -> str:
    """brat counts a byte-order mark and the CR of a CRLF, but editors and git add them after the labelling."""
    texts = [text for kept in (content, content.replace("\r\n", "\n")) for text in (kept, kept.removeprefix(_BOM))]
    return max(dict.fromkeys(texts), key=lambda text: sum(_fits(line, text) for line in lines))


def _entities(lines: dict[str, _Line], text: str, losses: Losses) -> dict[str, _Entity]:
    """Offsets point into the text less its byte-order mark. brat splits a span at a line break; we join it again."""
    entities = {}
    firsts: dict[tuple[int, int, str], _Entity] = {}
    shift = int(text.startswith(_BOM))
    for name, line in lines.items():
        fragments = sorted(line.fragments)
        start, end = max(fragments[0][0], shift), max(stop for _, stop in fragments)
        if not _fits(line, text) or not text[start:end].strip():
            losses.add("wrong offsets", f"{line.place}: wrong offsets; they do not hold {line.quote[:60]!r}")
        elif any(text[left[1] : right[0]].strip() for left, right in zip(fragments, fragments[1:], strict=False)):
            losses.add("discontinuous spans", f"{line.place}: discontinuous span {line.quote[:60]!r}")
        else:
            start, end = end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
            span = (start - shift, end - shift, line.label)
            if span in firsts:
                losses.unused["repeated entities"] += 1
            entities[name] = firsts.setdefault(span, _Entity(*span, line.place))
    return entities


def _links(
    entities: dict[str, _Entity], relations: list[tuple[str, str, str]], losses: Losses
) -> dict[_Entity, list[_Entity]]:
    """The symbols of each definition, and the symbols or definitions of each unit, whatever the relation's name."""
    links: dict[_Entity, list[_Entity]] = {e: [] for e in entities.values() if e.label in (DEFINITION, UNIT)}
    for place, *names in relations:
        ends = {entities[name].label: entities[name] for name in names if name in entities}
        if ends.keys() in ({DEFINITION, SYMBOL}, {UNIT, SYMBOL}, {UNIT, DEFINITION}):
            links[ends.pop(UNIT if UNIT in ends else DEFINITION)].extend(ends.values())
        elif ends.keys() & {SYMBOL, DEFINITION, UNIT}:
            cause = f"a relation must link kept entities of two of the types {SYMBOL}, {DEFINITION} and {UNIT}"
            losses.add("wrong relations", f"{place}: {cause}")
        else:
            losses.unused["relations"] += 1
    return links


def _symbols(mentions: list[_Entity], links: dict[_Entity, list[_Entity]], text: str, losses: Losses) -> list[Record]:
    """Mentions that spell one symbol are one symbol."""
    symbols: dict[str, Record] = {}
    owners: dict[_Entity, list[Record]] = {}
    for mention in mentions:
        spelling = text[mention.start : mention.end]
        symbol = symbols.setdefault(symbol_key(spelling), {"symbol": spelling, "mentions": [], "definitions": []})
        symbol["mentions"].append([mention.start, mention.end])
        owners[mention] = [symbol]
    for entity in sorted(links, key=lambda entity: (entity.label == UNIT, entity)):
        span = [entity.start, entity.end]
        owners[entity] = [symbol for target in links[entity] for symbol in owners[target]]
        if not owners[entity]:
            losses.add("unlinked entities", f"{entity.place}: this {entity.label} is linked to no {SYMBOL}")
        for symbol in owners[entity]:
            if entity.label == DEFINITION:
                if span not in symbol["definitions"][-1:]:
                    symbol["definitions"].append(span)
            elif symbol.setdefault("unit", span) != span:
                losses.unused["further units"] += 1
    return list(symbols.values())


def brat_record(annotations: Path, text_file: Path, name: str, encoding: str, losses: Losses) -> Record:
    """The record has `symbols` only if the file has a symbol, and `terms` only if it has a term."""
    lines, relations = _parse(annotations, encoding, losses)
    text = _as_counted(read_text(text_file, encoding), list(lines.values()))
    entities = _entities(lines, text, losses)
    text = text.removeprefix(_BOM)
    record: Record = {"id": name, "doc": name, "text": text}
    distinct = sorted(set(entities.values()))
    mentions = [entity for entity in distinct if entity.label == SYMBOL]
    if symbols := _symbols(mentions, _links(entities, relations, losses), text, losses):
        record["symbols"] = symbols
    if terms := [list(entity[:3]) for entity in distinct if entity.label not in (SYMBOL, DEFINITION, UNIT)]:
        record["terms"] = terms
    return record
