"""The English sentences that the teacher is asked about."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import srsly

from ..notation.formulas import find_formulas
from ..notation.mentions import find_mentions
from ..readers import find_documents, read_source
from ..words import sentences
from . import datasets, manuals
from .datasets import Record

MAX_WORDS = 70
# How a symbol joins a noun phrase, or takes its place.
MARKINGS = (
    ["{phrase} ${x}$"] * 5 + ["{phrase}, ${x}$,", "{phrase} (${x}$)"] * 2 + ["{phrase} ${x} = 3$", "${x}$", "${x}$"]
)
_NOUN = re.compile(
    r"(?P<lead>\bthe (?:[a-z-]+ )?)?(?<= )(?P<noun>[a-z]{3,})"
    r"(?=[,.]| (?:is|are|was|were|can|has|and|of|in|at|for|to|with|from|that|which|as|by|on|[a-z]+ed) )"
)
_ENGLISH = re.compile(r"\b(?:the|is|are|of|and|with|where)\b")


def fingerprint(text: str) -> str:
    """The same for a sentence in its source and as a reader gives it."""
    return "".join(re.findall(r"(?<![\\\w])[a-z]{4,}", re.sub(r"\$[^$]*\$|\\\(.*?\\\)", "", text)))


def _training_texts(assets: Path) -> Iterator[str]:
    """No model sees a validation or test source, even unlabelled."""
    labels: list[Record] = [label for path in assets.glob("labels/*.jsonl") for label in srsly.read_jsonl(path)]  # type: ignore[misc]
    held_out = {label["doc"] for label in labels if label.get("split", "train") != "train"}
    for folder in sorted([*assets.glob("public/documents/*"), *assets.glob("public/packages/[!.]*")]):
        if folder.name in held_out or folder.name.startswith("ja_"):
            continue
        if folder.parent.name == "packages":
            paths = sorted(path for path in folder.rglob("*") if path.suffix in manuals.SUFFIXES)
            yield from (text for path in paths for _, _, text in manuals.paragraphs(path))
        else:
            yield from (
                read_source(path, root=folder).text for path in find_documents(folder) if path.suffix != ".adoc"
            )
    yield from (record["text"] for record in datasets.symlink(assets) if record["split"] == "train")


def _sentences(texts: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each distinct sentence of English prose, and whether it has a symbol."""
    seen = set()
    for text in texts:
        formulas = list(find_formulas(text))
        for words in sentences(text, formulas, find_mentions(text, formulas)):
            sentence = text[words[0].start : words[-1].end]
            key = fingerprint(sentence)
            if len(words) < MAX_WORDS and len(key) > 20 and key not in seen and _ENGLISH.search(sentence):
                seen.add(key)
                yield sentence, any(word.text == "X" for word in words)


def _with_symbols(sentence: str, nouns: set[str], choose: random.Random) -> str:
    """Most sentences have no symbol. Give them up to three, at nouns that often end a definition."""
    places = [match for match in _NOUN.finditer(sentence) if match["noun"] in nouns and "$" not in sentence]
    chosen = sorted(choose.sample(places, min(len(places), choose.randint(1, 3))), key=re.Match.start, reverse=True)
    for match, letter in zip(chosen, "xyz", strict=False):
        marking = choose.choice([marking for marking in MARKINGS if match["lead"] or "phrase" in marking])
        marked, rest = marking.format(phrase=match[0], x=letter), sentence[match.end() :]
        sentence = sentence[: match.start()] + (marked.rstrip(",") if rest[0] in ",." else marked) + rest
    return sentence if chosen else ""


def unlabelled(assets: Path) -> list[str]:
    """The training sources' sentences, each with its own symbols or with inserted ones, in random order."""
    labelled = [r for r in datasets.labelled(assets, "symbols_en") if r["split"] == "train"]
    ends = Counter(r["text"][a:b].split()[-1] for r in labelled for s in r["symbols"] for a, b in s["definitions"])
    nouns, choose = {noun for noun, count in ends.items() if count > 2}, random.Random(0)
    found = _sentences(_training_texts(assets))
    texts = [sentence if has_symbol else _with_symbols(sentence, nouns, choose) for sentence, has_symbol in found]
    choose.shuffle(texts)
    return list(filter(None, texts))
