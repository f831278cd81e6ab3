"""Make spans from character offsets that need not fall on token boundaries."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.attrs import IDX, LEMMA, LENGTH, MORPH, NORM, POS, SENT_START, SPACY, TAG
from spacy.tokens import Doc, Span, SpanGroup


def _bounds(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    starts, lengths = doc.to_array([IDX, LENGTH]).astype(np.int64).reshape(-1, 2).T
    return starts, starts + lengths


def make_spans(doc: Doc, places: Sequence[tuple[int, int, str]]) -> list[Span]:
    """Each span covers whole tokens, and keeps the exact offsets in `start_char` and `end_char`."""
    starts, ends = _bounds(doc)
    firsts = np.searchsorted(ends, [place[0] for place in places], "right").tolist()
    stops = np.searchsorted(starts, [place[1] for place in places], "left").tolist()
    spans = []
    for (start, end, label), first, stop in zip(places, firsts, stops, strict=True):
        span = Span(doc, min(first, stop), stop, label)
        span.start_char, span.end_char = start, end
        spans.append(span)
    return spans


def split_tokens(doc: Doc, text: str, cuts: Iterable[int]) -> None:
    """Give the Doc a token boundary at each cut, unless it has annotation that depends on its tokens.

    The retokenizer takes time in proportion to the whole Doc for each split, so the Doc is refilled once instead.
    """
    starts, ends = _bounds(doc)
    offsets = np.unique(np.fromiter(cuts, dtype=np.int64))
    owners = np.searchsorted(starts, offsets, "left") - 1
    offsets = offsets[(owners >= 0) & (offsets < ends[owners])] if len(doc) else offsets[:0]
    if not len(offsets) or doc.tensor.size or doc.has_annotation("DEP") or doc.has_annotation("ENT_IOB"):
        return
    new_starts, new_ends = np.sort(np.append(starts, offsets)), np.sort(np.append(ends, offsets))
    owners = np.searchsorted(starts, new_starts, "right") - 1
    opens, closes = new_starts == starts[owners], new_ends == ends[owners]
    spaces = (doc.to_array(SPACY)[owners].astype(bool) & closes).tolist()
    names = [NORM, LEMMA, *(name for name in (TAG, POS, MORPH, SENT_START) if doc.has_annotation(name))]
    values: Any = doc.to_array(names)[owners]
    values[~(opens & closes), :2] = 0
    if SENT_START in names:
        values[~opens, -1] = np.array(-1).astype(np.uint64)
    groups = {
        key: (group.name, group.attrs, [(s.start_char, s.end_char, s.label_, s.kb_id, s.id) for s in group])
        for key, group in doc.spans.items()
    }
    kept = {
        name: getattr(doc, name) for name in ("cats", "user_hooks", "user_span_hooks", "user_token_hooks", "_context")
    }
    words = [text[start:end] for start, end in zip(new_starts.tolist(), new_ends.tolist(), strict=True)]
    Doc.__init__(doc, doc.vocab, words=words, spaces=spaces, user_data=doc.user_data)
    doc.from_array(names, values)
    for name, value in kept.items():
        setattr(doc, name, value)
    for key, (name, attrs, old) in groups.items():
        spans = make_spans(doc, [entry[:3] for entry in old])
        for span, entry in zip(spans, old, strict=True):
            span.kb_id, span.id = entry[3:]
        doc.spans[key] = SpanGroup(doc, name=name, attrs=attrs, spans=spans)
