"""Run a pipeline on documents and corpus records."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from .components.tokens import make_spans, split_tokens
from .errors import DefxError
from .glossary.entries import doc_result
from .readers import read_source
from .result import Result
from .source import Source

FACTORIES = {"symbols": "symbol_definer", "terms": "nested_terms"}
RECORDS_AT_ONCE = 64


def _pipes(nlp: Language, factory: str) -> list[Any]:
    return [pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory == factory]


def load_pipeline(model: str | None = None, only: str | None = None) -> Language:
    """The bundled components, or a user's pipeline. `only` is "symbols" or "terms"."""
    wanted = [factory for task, factory in FACTORIES.items() if only in (None, task)]
    if model is None:
        nlp = spacy.blank("xx")
        nlp.tokenizer = Tokenizer(nlp.vocab)  # the components do not read tokens, so the fastest tokenizer will do
        for factory in wanted:
            nlp.add_pipe(factory)
        return nlp
    try:
        nlp = spacy.load(model)
    except OSError as error:
        raise DefxError(f"{model}: neither an installed pipeline nor a pipeline's folder") from error
    if not any(_pipes(nlp, factory) for factory in wanted):
        raise DefxError(f"{model}: this pipeline has no {' or '.join(wanted)}")
    for factory in set(FACTORIES.values()) - set(wanted):
        for pipe in _pipes(nlp, factory):
            nlp.disable_pipe(pipe.name)
    return nlp


def _process(nlp: Language, source: Source) -> Doc:
    doc = nlp.tokenizer(source.text)  # spaCy's limit on length is meant for its parser
    doc.user_data["defx.source"] = {field.name: getattr(source, field.name) for field in fields(source)}
    return nlp(doc)


def read(nlp: Language, path: str | Path, *, root: str | Path | None = None, encoding: str = "utf-8") -> Doc:
    """A file, or a folder with one document, as a processed Doc, whose spans have a `_.place`."""
    return _process(nlp, read_source(Path(path), root=Path(root) if root else None, encoding=encoding))


def extract_source(nlp: Language, source: Source, lang: str | None = None) -> Result:
    with nlp.memory_zone():
        return doc_result(_process(nlp, source), source.name, lang)


def _record_doc(nlp: Language, record: dict[str, Any]) -> Doc:
    doc = nlp.tokenizer(record["text"])
    if mentions := sorted((a, b, "") for symbol in record.get("symbols", ()) for a, b in symbol.get("mentions", ())):
        split_tokens(doc, record["text"], (edge for mention in mentions for edge in mention[:2]))
        doc.spans["symbols"] = make_spans(doc, mentions)
    return doc


def extract_records(nlp: Language, records: Iterable[dict[str, Any]], lang: str | None = None) -> Iterator[Result]:
    """A record's `symbols[].mentions`, if it has any, are its symbols. Its labels are ignored."""
    for batch in spacy.util.minibatch(records, RECORDS_AT_ONCE):
        with nlp.memory_zone():
            docs = nlp.pipe(_record_doc(nlp, record) for record in batch)
            results = [
                doc_result(doc, record["id"], lang or record.get("lang"))
                for doc, record in zip(docs, batch, strict=True)
            ]
        yield from results
