"""Score a pipeline on test records, exactly as `defx extract` answers them."""

from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.training import Example

from ..components.scorers import score_definitions, score_terms
from ..corpus.docs import record_to_doc
from ..extract import extract_records
from ..result import Result
from .datasets import Record

SURE = 0.9


def _bounds(item: dict[str, Any]) -> list[int]:
    return [item["start"], item["end"]]


def _examples(records: list[Record], results: list[Result], min_score: float = 0) -> list[Example]:
    """Each symbol's answer is its first definition."""
    blank, examples = spacy.blank("en"), []
    for record, result in zip(records, results, strict=True):
        symbols = [
            {
                "mentions": list(map(_bounds, symbol["mentions"])),
                "definitions": [_bounds(d) for d in symbol["definitions"][:1] if d["score"] > min_score],
            }
            for symbol in result.symbols
        ]
        answers = {
            "text": record["text"],
            "symbols": symbols,
            "terms": [[*_bounds(t), t["label"]] for t in result.terms],
        }
        examples.append(Example(record_to_doc(blank, answers), record_to_doc(blank, record)))
    return examples


def _percent(scores: dict[str, Any]) -> dict[str, float]:
    return {name: round(100 * value, 1) for name, value in scores.items() if isinstance(value, float)}


def score_known(nlp: Language, records: list[Record]) -> dict[str, float]:
    """The paper's setting: the symbols are given."""
    return _percent(score_definitions(_examples(records, list(extract_records(nlp, records)))))


def evaluate_symbols(nlp: Language, records: list[Record]) -> dict[str, float]:
    known = list(extract_records(nlp, records))
    detected = list(extract_records(nlp, ({"id": r["id"], "text": r["text"]} for r in records)))
    with_units = [r | {"symbols": [s for s in r["symbols"] if s.get("unit")]} for r in records]
    scores = score_definitions(_examples(records, known))
    scores["end_to_end_full_acc"] = score_definitions(_examples(records, detected))["defs_full_acc"]
    scores["sure_full_p"] = score_definitions(_examples(records, known, min_score=SURE))["defs_full_p"]
    return {"symbols": sum(len(record["symbols"]) for record in records)} | _percent(scores) | _units(with_units, known)


def _units(records: list[Record], results: list[Result]) -> dict[str, float]:
    found = [
        any(
            entry["definitions"] and entry["definitions"][0]["unit"]
            for entry in result.symbols
            if symbol["mentions"][0] in map(_bounds, entry["mentions"])
        )
        for record, result in zip(records, results, strict=True)
        for symbol in record["symbols"]
    ]
    return _percent({"units_found": sum(found) / len(found)}) if found else {}


def evaluate_terms(nlp: Language, records: list[Record]) -> dict[str, float]:
    scores = score_terms(_examples(records, list(extract_records(nlp, records))), spans_key="terms")
    return {"sentences": len(records)} | _percent(scores)


def evaluate(nlp: Language, folder: Path) -> dict[str, dict[str, float]]:
    sets: dict[str, Any] = {path.stem: list(srsly.read_jsonl(path)) for path in sorted(folder.glob("*.jsonl"))}
    return {
        name: (evaluate_terms if "terms" in records[0] else evaluate_symbols)(nlp, records)
        for name, records in sets.items()
        if records
    }
