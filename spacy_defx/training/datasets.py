"""The project's corpora as records. Public text is read from `assets/public`, where `fetch` puts it."""

import json
import re
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import srsly

from ..corpus.symlink import symlink_records
from ..errors import DefxError
from ..notation.formulas import find_formulas
from ..notation.mentions import Mention, find_mentions
from ..words import sentences
from .passages import mask, passage

Record = dict[str, Any]
_TOKENIZED = re.compile(r" (?=[,.;:?!)\]]|'s\b|[-/~] )|(?<=[(\[]) |(?<= [-/~]) ")


@cache
def _masked(path: Path) -> str:
    return mask(path.read_bytes().decode("utf-8"), path.name)


def _with_text(label: Record, text: str, source: Path | str) -> Record:
    if zlib.crc32(text.encode()) != label["crc"]:
        raise DefxError(f"{source}: this is not the text that was labelled; fetch it again")
    return label | {"text": text}


def labelled(assets: Path, name: str) -> list[Record]:
    """Our labels on real text, for those files that have been fetched."""
    records = []
    label: Any
    for label in srsly.read_jsonl(assets / "labels" / f"{name}.jsonl"):
        if (path := assets / "public" / label["file"]).exists():
            records.append(_with_text(label, passage(_masked(path), label["start"], label["end"])[0], path))
    return records


def written(assets: Path) -> list[Record]:
    """Model-written text. It never enters a test split."""
    return [record for path in sorted(assets.glob("written/*.jsonl")) for record in srsly.read_jsonl(path)]  # type: ignore[misc]


def symlink(assets: Path) -> list[Record]:
    """Each paragraph once, with the split "test" for the papers of `symlink_held_out.txt`."""
    held_out = set((assets / "symlink_held_out.txt").read_text("utf-8").split())
    records = {}
    for path in sorted(assets.glob("public/symlink/*/*.json")):
        for record in symlink_records(json.loads(path.read_bytes()), lambda message: None):
            records[record["id"]] = record | {"split": "test" if record["doc"] in held_out else "train"}
    return [_in_prose(record) for record in records.values()]


def as_typed(text: str) -> str:
    """Symlink's paragraphs have spaces around their punctuation, which the papers did not have."""
    return _TOKENIZED.sub("", text)


def relabelled(assets: Path, paragraphs: list[Record]) -> list[Record]:
    """Our labels on Symlink's training papers, whose own labels follow another convention."""
    texts = {record["id"]: as_typed(record["text"]) for record in paragraphs if record["split"] == "train"}
    labels: list[Record] = list(srsly.read_jsonl(assets / "symlink_relabelled.jsonl"))  # type: ignore[arg-type]
    return [_with_text(label, texts[label["id"]], "Symlink") for label in labels if label["id"] in texts]


def _in_prose(record: Record) -> Record:
    """Symlink also labels the parts of display equations, which are not our items."""
    displays = [formula for formula in find_formulas(record["text"]) if formula.display]
    symbols = [
        symbol | {"mentions": [m for m in symbol["mentions"] if not any(d.start <= m[0] < d.end for d in displays)]}
        for symbol in record["symbols"]
    ]
    return record | {"symbols": [symbol for symbol in symbols if symbol["mentions"]]}


def with_rejects(record: Record) -> Record:
    """In a fully labelled paragraph, an inline expression that is not listed is an undefined one."""
    text = record["text"]
    formulas = list(find_formulas(text))
    taken = [mention for symbol in record["symbols"] for mention in symbol["mentions"]]
    taken += [(formula.start, formula.end) for formula in formulas if formula.display]
    rejects = [
        {"mentions": [[start, end]]}
        for start, end, _, certain in find_mentions(text, formulas)
        if not certain and not any(a < end and start < b for a, b in taken)
    ]
    return record | {"symbols": record["symbols"] + rejects}


def split_sentences(record: Record) -> Iterator[Record]:
    """One record for each task and sentence, so that a batch can hold sentences of one length."""
    text = record["text"]
    mentions = [Mention(start, end, "") for symbol in record.get("symbols", ()) for start, end in symbol["mentions"]]
    for words in sentences(text, list(find_formulas(text)), mentions):
        start, end = words[0].start, words[-1].end

        def inside(spans: list[Any], start: int = start, end: int = end) -> list[Any]:
            return [[a - start, b - start, *label] for a, b, *label in spans if start <= a and b <= end]

        symbols = [
            {"mentions": inside(symbol["mentions"]), "definitions": inside(symbol.get("definitions", []))}
            for symbol in record.get("symbols", ())
            if inside(symbol["mentions"])
        ]
        if symbols:
            yield {"text": text[start:end], "symbols": symbols}
        if "terms" in record:
            yield {"text": text[start:end], "terms": inside(record["terms"])}
