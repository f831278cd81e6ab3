"""SemEval-2022 Task 12 (Symlink) as corpus records. Only symbols and their `Direct` definitions are kept."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ..notation.spelling import symbol_key

_ARTICLE = re.compile(r"(?:the|an?)\s+", re.IGNORECASE)


def _record(paragraph: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    text = paragraph["text"]
    entities = {}
    for name, entity in paragraph["entity"].items():
        if text[entity["start"] : entity["end"]].split() == entity["text"].split() != []:
            entities[name] = entity
        else:
            report(f"{paragraph['id']}: the offsets of {name} do not hold its text")
    symbols: dict[str, dict[str, Any]] = {}
    owners = {}
    for name, entity in sorted(entities.items(), key=lambda item: item[1]["start"]):
        if entity["label"] == "SYMBOL":
            empty = {"symbol": entity["text"], "mentions": [], "definitions": []}
            owners[name] = symbols.setdefault(symbol_key(entity["text"]), empty)
            owners[name]["mentions"].append([entity["start"], entity["end"]])
    for relation in paragraph["relation"].values():
        if relation["label"] != "Direct":
            continue
        if relation["arg0"] not in entities or relation["arg1"] not in owners:
            report(f"{paragraph['id']}: {relation['arg0']} and {relation['arg1']} are not a definition and a symbol")
        else:
            start, end = entities[relation["arg0"]]["start"], entities[relation["arg0"]]["end"]
            article = _ARTICLE.match(text, start, end - 1)
            span = [article.end() if article else start, end]
            if span not in owners[relation["arg1"]]["definitions"]:
                owners[relation["arg1"]]["definitions"].append(span)
    names = {"id": paragraph["id"], "doc": paragraph["document"], "field": paragraph["topic"], "lang": "en"}
    return names | {"text": text, "symbols": list(symbols.values())}


def symlink_records(content: dict[str, Any], report: Callable[[str], None]) -> Iterator[dict[str, Any]]:
    """`content` is one of Symlink's JSON files. `report` hears of each label that cannot be kept."""
    return (_record(paragraph, report) for paragraph in content.values())
