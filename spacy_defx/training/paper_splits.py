"""The splits of Yamamoto, Kato and Kano, with one example for each symbol in each sentence."""

import random
from collections import defaultdict
from collections.abc import Iterable

from .datasets import Record, split_sentences

Splits = dict[str, list[Record]]
PROCESSES = 5


def one_symbol_each(records: Iterable[Record]) -> list[Record]:
    sentences = (sentence for record in records for sentence in split_sentences(record))
    return [s | {"symbols": [symbol]} for s in sentences for symbol in s.get("symbols", ())]


def by_sentence(records: list[Record], seed: int) -> Splits:
    """Stage 1: 8:1:1 within each field."""
    fields: Splits = defaultdict(list)
    for record in records:
        fields[record["field"]] += split_sentences(record)
    splits: Splits = {"train": [], "dev": [], "test": []}
    for _, sentences in sorted(fields.items()):
        random.Random(seed).shuffle(sentences)
        tenth = len(sentences) // 10
        splits["test"] += sentences[:tenth]
        splits["dev"] += sentences[tenth : 2 * tenth]
        splits["train"] += sentences[2 * tenth :]
    return splits


def by_paper(records: list[Record], seed: int) -> Splits:
    """Stage 2: of each `field`'s papers, 3 to test (2 in the smallest), 1 to validate, and the rest to train.

    Papers without a `field` are dealt into five at random.
    """
    papers = sorted({record["doc"]: record.get("field") for record in records}.items())
    random.Random(seed).shuffle(papers)
    fields = defaultdict(list)
    for index, (paper, field) in enumerate(papers):
        fields[field or index % PROCESSES].append(paper)
    split_of: dict[str, str] = {}
    for rank, members in enumerate(sorted(fields.values(), key=len)):
        held = ["test"] * (3 if rank else 2) + ["dev"]
        split_of |= dict(zip(members[1:], held, strict=False))  # every field keeps a paper to train on
    return {s: [r for r in records if split_of.get(r["doc"], "train") == s] for s in ("train", "dev", "test")}
