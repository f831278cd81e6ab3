"""The extension attributes. All are getters over `doc.spans`, so they survive every way of saving a Doc."""

from bisect import bisect_left
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup

_SOURCES: WeakKeyDictionary[Doc, Any] = WeakKeyDictionary()


def _in_force(span: Span) -> int | None:
    group = span.doc.spans.get("definitions")
    entries = group.attrs.get("in_force", ()) if group else ()
    bounds = (span.start_char, span.end_char)
    at = bisect_left(entries, bounds, key=lambda entry: tuple(entry[:2]))
    return entries[at][2] if at < len(entries) and tuple(entries[at][:2]) == bounds else None


def definition(span: Span) -> Span | None:
    index = _in_force(span)
    return None if index is None else span.doc.spans["definitions"][index]


def unit(span: Span) -> str | None:
    index = _in_force(span)
    return None if index is None else span.doc.spans["definitions"].attrs["units"][index]


def _as_term(span: Span) -> tuple[SpanGroup, int] | None:
    for group in span.doc.spans.values():
        if "parents" in group.attrs:
            at = bisect_left(group, (span.start_char, -span.end_char), key=lambda s: (s.start_char, -s.end_char))
            if at < len(group) and (group[at].start_char, group[at].end_char) == (span.start_char, span.end_char):
                return group, at
    return None


def parent_term(span: Span) -> Span | None:
    if found := _as_term(span):
        group, index = found
        if (parent := group.attrs["parents"][index]) is not None:
            return group[parent]
    return None


def subterms(span: Span) -> list[Span]:
    if not (found := _as_term(span)):
        return []
    group, index = found
    inside = range(index + 1, bisect_left(group, span.end_char, key=lambda s: s.start_char))
    return [group[i] for i in inside if group.attrs["parents"][i] == index]


def place(span: Span) -> Any:
    """Where a span was written, in a Doc made by `spacy_defx.read`."""
    from .source import Source

    doc = span.doc
    if "defx.source" not in doc.user_data:
        return None
    if doc not in _SOURCES:
        _SOURCES[doc] = Source(**doc.user_data["defx.source"])
    return _SOURCES[doc].place(span.start_char, span.end_char)


def glossary(doc: Doc) -> list[dict[str, Any]]:
    from .glossary.entries import doc_result

    return list(doc_result(doc).record["symbols"])


def install() -> None:
    for getter in (definition, unit, parent_term, subterms, place):
        Span.set_extension(getter.__name__, getter=getter, force=True)
    Doc.set_extension("glossary", getter=glossary, force=True)
