"""A processed Doc as glossary entries: one for each symbol, with its definitions folded and ranked."""

import math
import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import islice
from typing import Any

from spacy.tokens import Doc, SpanGroup

from ..definitions.phrases import content_words, head_word, is_vague
from ..notation.spelling import clean_prose, symbol_key, to_unicode
from ..result import Result
from ..source import Source

Entry = dict[str, Any]
MAX_VOTERS = 100  # only a symbol's first definitions weigh on the ranking, which keeps it linear


def guess_language(text: str) -> str:
    """Japanese if there is a Japanese character for every ten Latin letters: math is written in Latin letters too."""
    return "ja" if 10 * len(re.findall("[ぁ-ヿ一-鿿]", text)) > len(re.findall("[A-Za-z]", text)) else "en"


def _terms(text: str, group: SpanGroup) -> list[Entry]:
    return [
        {
            "text": clean_prose(text[span.start_char : span.end_char]),
            "label": span.label_,
            "score": round(score, 3),
            "start": span.start_char,
            "end": span.end_char,
            "parent": parent,
        }
        for span, score, parent in zip(group, group.attrs["scores"], group.attrs["parents"], strict=True)
    ]


def _merit(words: set[str], repeats: list[Entry], everything: list[tuple[set[str], Entry]], name: str) -> float:
    """A phrase ranks high if it is sure, agrees with the symbol's other phrases, and has a word that the symbol
    abbreviates. It ranks low if it is vague, rambles, or is the head of a sure longer one, as "density" is of
    "density of the solid"."""
    letters = tuple(re.findall("^[a-z]+", name.lower()))
    abbreviated = any(word.startswith(letters) for word in words)
    support = sum(other["score"] * len(words & theirs) / max(1, len(words | theirs)) for theirs, other in everything)
    longer = (other["text"] for theirs, other in everything if words < theirs and other["score"] > 0.6)
    general = len(words) == 1 and any(head_word(phrase) in words for phrase in longer)
    return (
        max(repeat["score"] for repeat in repeats)
        + 0.5 * math.log(max(1, support))
        + 0.3 * abbreviated
        - 0.4 * general
        - 0.8 * is_vague(repeats[0]["text"])
        - 0.03 * max(0, len(words) - 5)
    )


def _fold(definitions: dict[int, Entry], name: str, uses: Counter[int]) -> tuple[list[Entry], dict[int, int]]:
    """The distinct definitions, best first, and each original's place among them. `uses` counts the mentions at which
    each is in force."""
    groups = defaultdict(list)
    for index, definition in definitions.items():
        groups[content_words(definition["text"])].append(index)
    voters = [(set(content_words(entry["text"])), entry) for entry in islice(definitions.values(), MAX_VOTERS)]
    total = uses.total()

    def rank(words: tuple[str, ...]) -> float:
        merit = _merit(set(words), [definitions[index] for index in groups[words]], voters, name)
        return merit + 0.3 * sum(uses[index] for index in groups[words]) / total

    folded: list[Entry] = []
    places: dict[int, int] = {}
    for words in sorted(groups, key=rank, reverse=True):
        repeats = [definitions[index] for index in groups[words]]
        unit = next(filter(None, (repeat["unit"] for repeat in repeats)), None)
        places |= dict.fromkeys(groups[words], len(folded))
        folded.append(repeats[0] | {"unit": unit, "score": max(repeat["score"] for repeat in repeats)})
    return folded, places


def _symbols(text: str, group: SpanGroup, terms: list[Entry]) -> list[Entry]:
    attrs = group.attrs
    mentions: dict[str, list[Entry]] = defaultdict(list)
    owners = []
    for start, end, index in attrs["in_force"]:
        key = symbol_key(text[start:end])
        owners.append((key, len(mentions[key])))
        mentions[key].append({"start": start, "end": end, "definition": index})
    term_starts = [term["start"] for term in terms]
    definitions: dict[str, dict[int, Entry]] = defaultdict(dict)
    for index, span in enumerate(group):
        (key, number), start, end = owners[attrs["given_at"][index]], span.start_char, span.end_char
        inside = range(bisect_left(term_starts, start), bisect_left(term_starts, end))
        definitions[key][index] = {
            "text": attrs["readings"][index],
            "unit": attrs["units"][index],
            "score": round(attrs["scores"][index], 3),
            "start": start,
            "end": end,
            "terms": [i for i in inside if terms[i]["end"] <= end],
            "mention": number,
        }
    entries = []
    for key, found in mentions.items():
        spelling = text[found[0]["start"] : found[0]["end"]]
        uses = Counter(mention["definition"] for mention in found)
        folded, places = _fold(definitions[key], unicodedata.normalize("NFKD", key), uses)
        resolved = [mention | {"definition": places.get(mention["definition"])} for mention in found]
        entries.append(
            {"symbol": spelling, "display": to_unicode(spelling), "mentions": resolved, "definitions": folded}
        )
    return entries


def doc_result(doc: Doc, name: str = "", lang: str | None = None) -> Result:
    text = doc.text
    source = Source(**doc.user_data["defx.source"]) if "defx.source" in doc.user_data else None
    terms = next((_terms(text, group) for group in doc.spans.values() if "parents" in group.attrs), [])
    group = doc.spans.get("definitions")
    symbols = _symbols(text, group, terms) if group is not None and "in_force" in group.attrs else []
    return Result(name, lang or guess_language(text), text, symbols, terms, source)
