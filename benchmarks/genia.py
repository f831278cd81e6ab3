"""`nested_terms` against spaCy's `spancat` on GENIA, with one encoder, optimizer, batch size and number of steps.

Both thresholds, and the length of spancat's n-grams, are chosen on abstracts held out of the training file.
"""

from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
import typer
from common import LISTENER, load_config, ours, table, train
from spacy.language import Language
from spacy.training import Example

from spacy_defx.components.scorers import score_terms
from spacy_defx.corpus.docs import record_to_doc
from spacy_defx.training.convert import hold_out
from spacy_defx.training.datasets import Record

THRESHOLDS = [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6]


def spancat(longest: int) -> dict[str, Any]:
    return {
        "factory": "spancat",
        "spans_key": "terms",
        "threshold": THRESHOLDS[0],
        "suggester": {"@misc": "spacy.ngram_range_suggester.v1", "min_size": 1, "max_size": longest},
        "model": {
            "@architectures": "spacy.SpanCategorizer.v1",
            "tok2vec": LISTENER,
            "reducer": {"@layers": "spacy.mean_max_reducer.v1", "hidden_size": 128},
            "scorer": {"@layers": "spacy.LinearLogistic.v1"},
        },
    }


def scores_by_threshold(nlp: Language, records: list[Record]) -> list[dict[str, Any]]:
    """Both get the reference's tokens, so that spancat can reach every gold span."""
    blank = spacy.blank("en")
    references = [record_to_doc(blank, record) for record in records]
    inputs = (spacy.tokens.Doc(nlp.vocab, [t.text for t in r], [bool(t.whitespace_) for t in r]) for r in references)
    docs = list(nlp.pipe(inputs, batch_size=32))
    found = [list(zip(doc.spans["terms"], doc.spans["terms"].attrs["scores"], strict=True)) for doc in docs]
    results = []
    for threshold in THRESHOLDS:
        for doc, spans in zip(docs, found, strict=True):
            doc.spans["terms"] = [span for span, score in spans if score >= threshold]
        results.append(score_terms(map(Example, docs, references), spans_key="terms"))
    return results


def main(training: Path, test: Path, encoder: str = "sentence-transformers/all-MiniLM-L6-v2", steps: int = 500) -> None:
    read: Any = srsly.read_jsonl
    lessons, tuning = hold_out(list(read(training)))
    blank = spacy.blank("en")
    docs = [record_to_doc(blank, record) for record in tuning]
    lengths = [len(span) for doc in docs for span in doc.spans["terms"]]
    longest = int(np.percentile(lengths, 99))
    rows = []
    for name, component in [
        ("nested_terms", ours("nested_terms", "BoundaryTerms") | {"threshold": THRESHOLDS[0]}),
        (f"spancat, 1 to {longest} tokens", spancat(longest)),
        ("nested_terms, the paper's head", ours("nested_terms", "ConvolutionTerms") | {"threshold": THRESHOLDS[0]}),
    ]:
        config = load_config(encoder, steps, "terms", component)
        config["corpora"]["train"]["gold_preproc"] = True
        if component["factory"] == "spancat":
            spans = {"@span_getters": "spacy-transformers.doc_spans.v1"}
            config["components"]["transformer"]["model"]["get_spans"] = spans
        nlp = train(config, lessons)
        best = int(np.argmax([scores["terms_f"] for scores in scores_by_threshold(nlp, tuning[:400])]))
        scores = scores_by_threshold(nlp, list(read(test)))[best]
        rows.append(
            [name, str(THRESHOLDS[best]), *(100 * scores[f"terms_{key}"] for key in ("p", "r", "f", "inner_f"))]
        )
    table(["Component", "Threshold", "P", "R", "F1", "inner F1"], rows)


if __name__ == "__main__":
    typer.run(main)
