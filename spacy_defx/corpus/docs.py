"""Corpus records as the reference Docs that `spacy train` reads, and back."""

from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..components.tokens import make_spans, split_tokens
from ..errors import DefxError
from .records import Record, Report

_NAMES = "defx.record"  # the key in `Doc.user_data` for a record's id, document and language


def record_to_doc(nlp: Language, record: Record) -> Doc:
    """A span group is present only if the record is labelled for it. A definition's label names its symbol."""
    text = record["text"]
    groups: dict[str, list[tuple[int, int, str]]] = {}
    if "symbols" in record:
        groups |= {"symbols": [], "definitions": []}
        names: set[str] = set()
        for symbol in record["symbols"]:
            name = symbol.get("symbol") or text[slice(*symbol["mentions"][0])]
            while name in names:
                name += "'"
            names.add(name)
            groups["symbols"] += [(start, end, name) for start, end in symbol["mentions"]]
            groups["definitions"] += [(start, end, name) for start, end in symbol.get("definitions", ())]
            if unit := symbol.get("unit"):
                groups.setdefault("units", []).append((unit[0], unit[1], name))
    if "terms" in record:
        groups["terms"] = [(term[0], term[1], term[2] if len(term) > 2 else "TERM") for term in record["terms"]]
    doc = nlp.tokenizer(text)  # spaCy's limit on length is meant for its parser
    doc.user_data[_NAMES] = {key: record[key] for key in ("id", "doc", "lang") if key in record}
    split_tokens(doc, text, (edge for places in groups.values() for place in places for edge in place[:2]))
    for key, places in groups.items():
        doc.spans[key] = make_spans(doc, sorted(places))
    return doc


def _symbols(doc: Doc, text: str, report: Report) -> list[Record]:
    symbols: dict[str, Record] = {}
    for span in doc.spans.get("symbols", ()):
        name = span.label_ or text[span.start_char : span.end_char]
        symbol = symbols.setdefault(name, {"symbol": name, "mentions": [], "definitions": []})
        symbol["mentions"].append([span.start_char, span.end_char])
    for key in ("definitions", "units"):
        for span in doc.spans.get(key, ()):
            place = [span.start_char, span.end_char]
            if span.label_ not in symbols:
                report(f"the label {span.label_!r} at {place} in {key} names no symbol")
            elif key == "units":
                symbols[span.label_]["unit"] = place
            else:
                symbols[span.label_][key].append(place)
    return list(symbols.values())


def doc_to_record(doc: Doc, name: str, report: Report) -> Record:
    """`name` is the id of a Doc that has none. `report` hears of each span that cannot be kept."""
    record: Record = {"id": name, **doc.user_data.get(_NAMES, {}), "text": doc.text}
    symbols = _symbols(doc, record["text"], report)
    if "symbols" in doc.spans:
        record["symbols"] = symbols
    if "terms" in doc.spans:
        record["terms"] = [[span.start_char, span.end_char, span.label_ or "TERM"] for span in doc.spans["terms"]]
    return record


def pack_docs(docs: Iterable[Doc]) -> bytes:
    """The content of a `.spacy` file."""
    return DocBin(attrs=["ORTH"], store_user_data=True, docs=docs).to_bytes()


def docs_bytes(nlp: Language, records: Iterable[Record]) -> bytes:
    return pack_docs(record_to_doc(nlp, record) for record in records)


def read_docs(path: Path) -> list[Doc]:
    try:
        return list(DocBin().from_disk(path).get_docs(Vocab()))
    except OSError as error:
        raise DefxError(f"{path}: cannot be read: {error.strerror}") from error
    except Exception as error:  # spaCy does not check the content, so a damaged file can raise anything
        raise DefxError(f"{path}: not a .spacy file, or a damaged one") from error
