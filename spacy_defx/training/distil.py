"""A teacher's answers on the English text that nobody has labelled, as lessons for the bundled model."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import srsly
from spacy.language import Language

from ..extract import extract_records
from ..notation.formulas import find_formulas
from ..notation.mentions import find_mentions
from ..readers import find_documents, read_source
from ..words import sentences
from . import datasets
from .datasets import Record

SURE = 0.6  # a symbol whose answer scores less is left out
MARKINGS = [" $x$"] * 3 + [", $x$,", " ($x$)"]
_PHRASE_END = re.compile(
    r"(?<= )[a-z]{3,}(?=[,.]| (?:is|are|was|were|can|has|and|of|in|at|for|to|with|from|that|which) )"
)


def _fingerprint(text: str) -> str:
    return "".join(re.findall(r"(?<![\\\w])[a-z]{4,}", re.sub(r"\$[^$]*\$|\\\(.*?\\\)", "", text)))


def _training_texts(assets: Path) -> Iterator[str]:
    """Only sources of the training split, so that no model sees a held-out one, even unlabelled."""
    labels: list[Record] = list(srsly.read_jsonl(assets / "labels/symbols_en.jsonl"))  # type: ignore[arg-type]
    for name in sorted({label["doc"] for label in labels if label["split"] == "train"}):
        folder = assets / "public/documents" / name
        for path in find_documents(folder) if folder.is_dir() else ():
            if path.suffix in (".tex", ".md", ".rst"):
                yield read_source(path, root=folder).text


def _sentences(texts: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each sentence of prose, and whether it has a symbol."""
    for text in texts:
        formulas = list(find_formulas(text))
        for words in sentences(text, formulas, find_mentions(text, formulas)):
            sentence = text[words[0].start : words[-1].end]
            if len(words) < 70 and len(_fingerprint(sentence)) > 25:
                yield sentence, any(word.text == "X" for word in words)


def _with_symbol(sentence: str, nouns: set[str], choose: random.Random) -> Iterator[str]:
    """Most sentences have no symbol. Put one after a noun that often ends a definition."""
    if ends := [match.end() for match in _PHRASE_END.finditer(sentence) if match[0] in nouns and "$" not in sentence]:
        end = choose.choice(ends)
        marking = choose.choice(MARKINGS)
        yield sentence[:end] + (marking.rstrip(",") if sentence[end] in ",." else marking) + sentence[end:]


def unlabelled(assets: Path, inserted: int) -> list[str]:
    """The sentences with symbols that have no labels, and `inserted` others that are given a symbol."""
    labelled = [r for r in datasets.labelled(assets, "symbols_en") if r["split"] == "train"]
    seen = {_fingerprint(s["text"]) for record in labelled for s in datasets.split_sentences(record)}
    ends = Counter(r["text"][a:b].split()[-1] for r in labelled for s in r["symbols"] for a, b in s["definitions"])
    nouns, choose = {noun for noun, count in ends.items() if count > 2}, random.Random(0)
    real: list[str] = []
    made: list[str] = []
    for sentence, has_symbol in _sentences(_training_texts(assets)):
        if (fingerprint := _fingerprint(sentence)) not in seen:
            seen.add(fingerprint)
            real += [sentence] * has_symbol
            made += () if has_symbol else _with_symbol(sentence, nouns, choose)
    return real + choose.sample(made, min(inserted, len(made)))


def answer(teacher: Language, texts: list[str]) -> Iterator[Record]:
    for result in extract_records(teacher, ({"id": str(i), "text": text} for i, text in enumerate(texts))):
        symbols = [
            {
                "mentions": [[mention["start"], mention["end"]] for mention in symbol["mentions"]],
                "definitions": [[best["start"], best["end"]] for best in symbol["definitions"][:1]],
            }
            for symbol in result.symbols
            if all(best["score"] >= SURE for best in symbol["definitions"][:1])
        ]
        yield {"text": result.text, "symbols": symbols}
