"""The experiment of Inaguma et al. on our Japanese corpus: do inner labels help to find the outermost terms?"""

import spacy
import typer
from common import ASSETS, load_config, ours, table, train
from spacy.training import Example

from spacy_defx.components.scorers import outermost, score_terms
from spacy_defx.corpus.docs import record_to_doc
from spacy_defx.training import datasets

LENGTHS = ["1", "2", "3", "4", "5+"]


def main(encoder: str = "training/encoder", steps: int = 150) -> None:
    real = datasets.labelled(ASSETS, "terms_ja")
    written = [record for record in datasets.written(ASSETS) if "terms" in record]
    nested = [record for record in real if record["split"] == "train"] + written
    outer = [r | {"terms": sorted(outermost({(a, b, "TERM") for a, b in r["terms"]}))} for r in nested]
    japanese = spacy.blank("ja")  # lengths count its tokens
    references = [record_to_doc(japanese, record) for record in real if record["split"] == "test"]
    rows = []
    for head, labels, records in [
        ("ConvolutionTerms", "inner and outer", nested),
        ("ConvolutionTerms", "outer only", outer),
        ("BoundaryTerms", "inner and outer", nested),
    ]:
        nlp = train(load_config(encoder, steps, "nested_terms", ours("nested_terms", head)), records)
        predicted = nlp.pipe(reference.text for reference in references)
        scores = score_terms(map(Example, predicted, references), spans_key="terms")
        by_length = [100 * scores["terms_per_length"].get(length, {"f": 0.0})["f"] for length in LENGTHS]
        rows.append([head, labels, 100 * scores["terms_outer_f"], *by_length])
    table(["Head", "Trained on", "outer F1", *(f"length {length}" for length in LENGTHS)], rows)


if __name__ == "__main__":
    typer.run(main)
