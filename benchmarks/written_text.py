"""Whether model-written paragraphs and templates help, on top of our labels on real text."""

from collections import defaultdict

import typer
from common import ASSETS, load_config, spread, start_from, table, train

from spacy_defx.notation.formulas import find_formulas
from spacy_defx.notation.spelling import to_unicode
from spacy_defx.training import datasets
from spacy_defx.training.convert import generated_records
from spacy_defx.training.datasets import Record
from spacy_defx.training.evaluate import score_known


def as_pasted(record: Record) -> Record | None:
    """With its math as bare Unicode. None if it has a display equation, or a label on a part of a formula."""
    text, symbols = record["text"], record["symbols"]
    edges = [edge for symbol in symbols for span in symbol["mentions"] + symbol["definitions"] for edge in span]
    moved = dict(zip(edges, edges, strict=True))
    for start, left, right, end, display in reversed(list(find_formulas(text))):
        if display or any(left < edge < right for edge in edges):
            return None
        math = to_unicode(text[left:right])
        text = text[:start] + math + text[end:]
        for edge, at in moved.items():
            moved[edge] = min(at, start) if edge <= left else start + len(math) + max(0, at - end)
    fields = ("mentions", "definitions")
    placed = [{field: [[moved[a], moved[b]] for a, b in symbol[field]] for field in fields} for symbol in symbols]
    return record | {"text": text, "symbols": placed}


def main(seeds: int = 2, steps: int = 800, stage1: str = "training/stage1/model-best") -> None:
    real = [r for name in ("symbols_en", "manuals_en", "symbols_ja") for r in datasets.labelled(ASSETS, name)]
    held = [record for record in real if record["split"] != "train" and record["symbols"]]
    english = [record for record in held if record.get("lang") != "ja"]
    tests = {
        "English": english,
        "English as bare Unicode": list(filter(None, map(as_pasted, english))),
        "Japanese": [record for record in held if record.get("lang") == "ja"],
    }
    lessons = [datasets.with_rejects(record) for record in real if record["split"] == "train"]
    written = [record for record in datasets.written(ASSETS) if "symbols" in record]
    corpora = {
        "real text": lessons,
        "and written paragraphs": lessons + written,
        "and templates too": lessons + written + generated_records(ASSETS),
    }
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for seed in range(seeds):
        for name, records in corpora.items():
            config = start_from(load_config("", steps, "symbol_definer", {}), stage1)
            config["system"]["seed"] = seed
            nlp = train(config, records)
            for test, questions in tests.items():
                scores[name][test].append(score_known(nlp, questions)["defs_full_acc"])
    header = [f"{name}, {sum(len(r['symbols']) for r in records):,} symbols" for name, records in tests.items()]
    table(["Trained on", *header], [[name, *map(spread, runs.values())] for name, runs in scores.items()])


if __name__ == "__main__":
    typer.run(main)
