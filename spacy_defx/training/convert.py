"""Write the `.spacy` files of the training stages, and the test records."""

import random
from collections.abc import Iterable
from pathlib import Path

import spacy
import srsly

from ..corpus.docs import docs_bytes
from . import datasets, templates
from .datasets import Record

REPLAY = 0.6  # the share of Symlink that stays in stage 2, so that other fields are not forgotten
REVIEW = 0.2  # the share of stage 2 that joins the rest of Symlink in the last, short stage
UNDEFINED = 0.15  # the share of Symlink's undefined symbols that are learnt from: many do have a definition
GENERATED = {"en": 1000, "ja": 800}  # sentences from templates
TEST_SETS = ("symbols_en", "manuals_en", "symbols_ja", "terms_en", "terms_ja")


def _of(records: Iterable[Record], split: str) -> list[Record]:
    return [record for record in records if record.get("split", "train") == split]


def _english_symbols(records: Iterable[Record]) -> list[Record]:
    return [record for record in records if "symbols" in record and record.get("lang") != "ja"]


def _fewer_undefined(records: Iterable[Record]) -> list[Record]:
    choose = random.Random(0)
    return [
        r | {"symbols": [s for s in r["symbols"] if s["definitions"] or choose.random() < UNDEFINED]} for r in records
    ]


def generated_records(assets: Path) -> list[Record]:
    return [r for lang, count in GENERATED.items() for r in templates.generate(assets / "templates", lang, count)]


def write_split(path: Path, records: Iterable[Record], limit: int = 0) -> int:
    """Returns the number of sentences, of which a `limit` keeps a random sample."""
    sentences = [sentence for record in records for sentence in datasets.split_sentences(record)]
    if 0 < limit < len(sentences):
        sentences = random.Random(0).sample(sentences, limit)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(docs_bytes(spacy.blank("en"), sentences))
    return len(sentences)


def hold_out(records: list[Record]) -> tuple[list[Record], list[Record]]:
    """A tenth for validation: by document where there are ten or more, and otherwise by record."""
    field = "doc" if len({record.get("doc") for record in records}) >= 10 else "id"
    names = sorted({str(record.get(field)) for record in records})
    held = set(random.Random(0).sample(names, max(1, len(names) // 10)))
    rest = [record for record in records if str(record.get(field)) not in held]
    return rest or records, [record for record in records if str(record.get(field)) in held]


def convert(assets: Path, output: Path, own: list[Record], limit: int) -> None:
    """`own` is the user's corpus, which joins stage 2."""
    real = {name: datasets.labelled(assets, name) for name in (*TEST_SETS, "equations")}
    symlink, written = datasets.symlink(assets), datasets.written(assets)
    print(f"Symlink: {len(symlink)} paragraphs")
    print(f"Our labels on public documents: {sum(map(len, real.values()))} passages")
    print(f"Model-written text: {len(written)} passages")
    print(f"Your corpus: {len(own)} passages")
    if not symlink or not all(records for name, records in real.items() if name != "manuals_en"):
        print("Public corpora are missing. To add them, run `spacy project run fetch`, and then this again.")

    complete = real["symbols_en"] + real["manuals_en"] + datasets.relabelled(assets, symlink) + real["symbols_ja"]
    domain = [datasets.with_rejects(record) for record in complete]
    domain += real["equations"] + real["terms_en"] + real["terms_ja"]
    written, written_dev = (written, []) if _of(domain, "dev") else hold_out(written)
    own, own_dev = hold_out(own) if own else ([], [])
    general = _of(symlink, "train")
    shuffled, replayed = random.Random(0).sample(_fewer_undefined(general), len(general)), int(REPLAY * len(general))
    generated = generated_records(assets)
    stage2 = _of(domain, "train") + written + generated + shuffled[:replayed] + own
    dev = _of(domain, "dev") + written_dev
    splits = {
        "stage1/train": general or [record for record in written if "symbols" in record],
        "stage1/dev": [record for record in dev if "symbols" in record],
        "stage2/train": stage2,
        "stage2/dev": dev + own_dev,
        "stage3/train": shuffled[replayed:] + random.Random(0).sample(stage2, int(REVIEW * len(stage2))),
        "student/symlink": shuffled[replayed:],  # what the student reads besides stage 2
        "teacher/train": _english_symbols(_of(domain, "train") + written + generated[:300] + own),
        "teacher/dev": _english_symbols(dev),
    }
    for name, records in splits.items():
        print(f"{output / name}.spacy: {write_split(output / f'{name}.spacy', records, limit)} sentences")
    (output / "test").mkdir(exist_ok=True)
    for name, records in {**{name: real[name] for name in TEST_SETS}, "symlink": symlink}.items():
        srsly.write_jsonl(output / "test" / f"{name}.jsonl", _of(records, "test")[: limit or None])
