"""The papers' metrics, for `spacy train` and `spacy evaluate`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example

Place = tuple[int, int, str]


def _places(doc: Doc, key: str) -> list[Place]:
    return [(span.start_char, span.end_char, span.label_) for span in doc.spans.get(key, ())]


def _shared(a: Place, b: Place) -> float:
    return max(0, min(a[1], b[1]) - max(a[0], b[0])) / max(1, max(a[1], b[1]) - min(a[0], b[0]))


def _phrase(text: str, place: Place) -> str:
    return re.sub(r"(?i)^\s*(?:the|an?)\s+|[\s${}]", "", text[place[0] : place[1]])


def _name(span: Span) -> str:
    return span.label_ or span.text


def score_definitions(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """A symbol's answer is its best-scoring definition, and is right if it matches any gold one."""
    n = Counter[str]()
    for example in examples:
        reference, predicted, text = example.reference, example.predicted, example.reference.text
        symbols = defaultdict(list)
        for span, place in zip(reference.spans.get("symbols", ()), _places(reference, "symbols"), strict=True):
            symbols[_name(span)].append(place)
        group = predicted.spans.get("definitions")
        scores = group.attrs.get("scores", [1.0] * len(group)) if group else []
        ranked = sorted(zip(scores, _places(predicted, "definitions"), strict=True))
        best = {place[2]: place for _, place in ranked}
        found = [(s.start_char, s.end_char, _name(s)) for s in predicted.spans.get("symbols", ())]
        for name, mentions in symbols.items():
            gold = [place for place in _places(reference, "definitions") if place[2] == name]
            fit, match = max(((_shared(m, p), p[2]) for m in mentions for p in found), default=(0, ""))
            answer = best.get(match) if fit else None
            n.update(items=1, gold=bool(gold), answers=bool(answer), silent=not gold and not answer)
            if answer:
                n["full"] += any(_phrase(text, answer) == _phrase(text, place) for place in gold)
                n["partial"] += any(_shared(answer, place) for place in gold)
    result: dict[str, float | None] = {}
    for rule in ("full", "partial"):
        prf = PRFScore(tp=n[rule], fp=n["answers"] - n[rule], fn=n["gold"] - n[rule])
        figures = {"acc": (n[rule] + n["silent"]) / max(n["items"], 1), **prf.to_dict()}
        result |= {f"defs_{rule}_{name}": value if n["items"] else None for name, value in figures.items()}
    return result


def outermost(spans: set[Place]) -> set[Place]:
    return {s for s in spans if not any(o[0] <= s[0] and s[1] <= o[1] and o[:2] != s[:2] for o in spans)}


def _length(doc: Doc, place: Place) -> str:
    span = doc.char_span(place[0], place[1], alignment_mode="expand")
    return "5+" if span is None or len(span) > 4 else str(len(span))


def score_terms(examples: Iterable[Example], *, spans_key: str, **_: Any) -> dict[str, Any]:
    """F1 of all, inner and outermost terms, and of the outermost by their length in the reference's tokens."""
    layers: dict[str, PRFScore] = defaultdict(PRFScore)
    by_length: dict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        if spans_key not in example.reference.spans:
            continue
        gold = {(start, end, label or "TERM") for start, end, label in _places(example.reference, spans_key)}
        found = set(_places(example.predicted, spans_key))
        outer_gold, outer_found = outermost(gold), outermost(found)
        layers[""].score_set(found, gold)
        layers["_outer"].score_set(outer_found, outer_gold)
        layers["_inner"].score_set(found - outer_found, gold - outer_gold)
        for place in outer_gold | outer_found:
            by_length[_length(example.reference, place)].score_set(outer_found & {place}, outer_gold & {place})
    result: dict[str, Any] = {
        f"terms{layer}_{name}": value if layers else None
        for layer in ("", "_outer", "_inner")
        for name, value in layers.get(layer, PRFScore()).to_dict().items()
    }
    return result | {"terms_per_length": {length: prf.to_dict() for length, prf in sorted(by_length.items())}}
