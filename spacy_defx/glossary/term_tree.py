"""Terms as a hierarchy with counts: each term stands under its head, and is linked to the other terms in it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import TypedDict

from ..definitions.phrases import PREPOSITIONS
from ..result import Result

# A kanji or a hiragana is a word of its own, as compounds of them split anywhere. A run of katakana is one word.
_WORD = re.compile(r"[ァ-ヺー]+|[^\W\u3005-\u9fff]+|[^\s\-‐‑–・]")
_PLURAL_ENDINGS = [("s", ""), ("ies", "y"), ("es", ""), ("es", "is"), ("ices", "ix"), ("ices", "ex"), ("ves", "f")]
_PLURAL_ENDINGS += [("ves", "fe"), ("i", "us"), ("ae", "a"), ("a", "um"), ("a", "on"), ("eeth", "ooth"), ("eet", "oot")]

Words = tuple[str, ...]


class Node(TypedDict):
    """`count` includes the term's occurrences inside longer terms. `links` holds other nodes' `text`."""

    text: str
    count: int
    documents: int
    spellings: list[str]
    links: list[str]
    children: list["Node"]


def _words(text: str) -> Words:
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold())) or (text,)


def _singular(word: str, vocabulary: Container[str]) -> str:
    """Only a singular that some term uses counts, so "gas" and "lens" stay whole."""
    if len(word) > 3 and not word.endswith(("ss", "ics")):
        for plural, singular in _PLURAL_ENDINGS:
            if word.endswith(plural) and (candidate := word.removesuffix(plural) + singular) in vocabulary:
                return candidate
    return word


def _relatives(key: Words, inner: set[Words], known: Container[Words]) -> tuple[Words | None, set[Words]]:
    """A term's head, which is its longest known ending before any preposition, and its other parts."""
    cut = next((i for i in range(1, len(key) - 1) if key[i] in PREPOSITIONS), len(key))
    core = key[:cut]
    endings = [core[i:] for i in range(cut) if core[i:] != key and core[i:] in known]
    # A run of katakana splits only where a term was found inside it.
    endings += [part for part in inner if "".join(core).endswith("".join(part)) and core[-1] != part[-1]]
    head = max(endings, key=lambda part: (len("".join(part)), part), default=None)
    rest = [key[cut + 1 :], core[: -len(head)] if head else ()]
    return head, (inner | {part for part in rest if part in known}) - set(endings)


class TermTree:
    """Counts the terms of any number of documents, without keeping the documents."""

    def __init__(self, results: Iterable[Result] = ()) -> None:
        self._added = 0
        self._counts: Counter[str] = Counter()
        self._documents: defaultdict[str, set[int]] = defaultdict(set)
        self._nested: set[tuple[str, str]] = set()
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        self._added += 1
        for term in result.terms:
            self._counts[term["text"]] += 1
            self._documents[term["text"]].add(self._added)
            if term["parent"] is not None:
                self._nested.add((result.terms[term["parent"]]["text"], term["text"]))

    def _node(self, key: Words, spellings: list[str]) -> Node:
        spellings.sort(key=lambda text: (_words(text) != key, -self._counts[text], text != text.lower(), text))
        return Node(
            text=spellings[0],
            count=sum(self._counts[text] for text in spellings),
            documents=len(set().union(*(self._documents[text] for text in spellings))),
            spellings=spellings,
            links=[],
            children=[],
        )

    def roots(self) -> list[Node]:
        """At every level, the branch with the commonest term comes first."""
        words = {text: _words(text) for text in self._counts}
        vocabulary = {word for term in words.values() for word in term}
        keys = {text: tuple(_singular(word, vocabulary) for word in term) for text, term in words.items()}
        spellings: defaultdict[Words, list[str]] = defaultdict(list)
        inner: defaultdict[Words, set[Words]] = defaultdict(set)
        for text, key in keys.items():
            spellings[key].append(text)
        for outer, part in self._nested:
            if len("".join(keys[part])) < len("".join(keys[outer])):
                inner[keys[outer]].add(keys[part])
        nodes = {key: self._node(key, texts) for key, texts in spellings.items()}
        roots: list[Node] = []
        for key, node in nodes.items():
            head, parts = _relatives(key, inner[key], nodes)
            node["links"] = sorted(nodes[part]["text"] for part in parts)
            (nodes[head]["children"] if head else roots).append(node)
        _sort(roots)
        return roots


def _sort(nodes: list[Node]) -> int:
    """Sort every level, and return the highest count."""
    peaks = {node["text"]: max(node["count"], _sort(node["children"])) for node in nodes}
    nodes.sort(key=lambda node: (-peaks[node["text"]], -len(node["children"]), node["text"]))
    return max(peaks.values(), default=0)


def walk(nodes: list[Node], head: Node | None = None) -> Iterator[tuple[Node, Node | None]]:
    """Every node with its head, each before the nodes under it."""
    for node in nodes:
        yield node, head
        yield from walk(node["children"], node)
