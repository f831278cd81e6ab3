"""The `nested_terms` component."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.training import Example
from thinc.api import Model

from ..errors import DefxError
from ..models.network import Job
from ..models.pieces import MARGIN, Splitter, Window
from ..notation.formulas import find_formulas, formula_at
from ..notation.mentions import find_mentions
from ..words import Kind, Word, covering, sentences
from .base import EncoderPipe
from .tokens import make_spans, split_tokens

logger = logging.getLogger("spacy")
DEFAULT_LABEL = "TERM"


class Term(NamedTuple):
    start: int
    end: int
    label: str
    score: float


class _Prose:
    """A bare Latin symbol is no term, but it stays a word, because it may be part of one: "T cell", "V belt"."""

    def __init__(self, text: str) -> None:
        self.text, self.formulas = text, list(find_formulas(text))
        mentions = find_mentions(text, self.formulas)
        latin = (mention for mention in mentions if re.fullmatch("[A-Za-z0-9]+", text[mention.start : mention.end]))
        self.letters = {mention[:2] for mention in latin if not formula_at(self.formulas, mention.start)}
        self.mentions = [mention for mention in mentions if mention[:2] not in self.letters]

    def sentences(self) -> Iterator[list[Word]]:
        for words in sentences(self.text, self.formulas, self.mentions):
            if any(word.kind < Kind.SYMBOL and word.kind not in (Kind.NUMBER, Kind.MARK) for word in words):
                yield words

    def jobs(self, splitter: Splitter) -> Iterator[Job]:
        for words in self.sentences():
            for window in splitter.windows(words):
                yield Job(window, np.zeros((1, len(window.words)), dtype=np.int64))


def _allowed(window: Window, max_length: int) -> np.ndarray:
    """(start, length - 1): the spans that start in the window's core and hold no math."""
    barriers = np.array([i for i, word in enumerate(window.words) if word.kind >= Kind.SYMBOL] + [len(window.words)])
    starts = np.arange(len(window.words))
    room = (barriers[np.searchsorted(barriers, starts)] - starts) * (starts >= window.core.start)
    return np.arange(max_length)[None] < (room * (starts < window.core.stop))[:, None]


def _exact(words: Sequence[Word], start: int, end: int) -> range | None:
    """The words of a gold span, if it is made of whole words and holds no math."""
    span = covering(words, start, end)
    whole = span and (words[span[0]].start, words[span[-1]].end) == (start, end)
    return span if whole and all(words[i].kind < Kind.SYMBOL for i in span) else None


def _nest(candidates: list[Term], outermost_only: bool) -> list[Term]:
    """The best-scoring terms that do not cross, with each outer term before those inside it."""
    kept: list[Term] = []
    for term in sorted(candidates, key=lambda t: -t.score):
        if not any(a < term.start < b < term.end or term.start < a < term.end < b for a, b, _, _ in kept):
            kept.append(term)
    kept.sort(key=lambda t: (t.start, -t.end))
    reach = np.maximum.accumulate([0, *(term.end for term in kept)])
    return [term for term, end in zip(kept, reach, strict=False) if not outermost_only or term.end > end]


def _parents(terms: list[Term]) -> list[int | None]:
    parents: list[int | None] = []
    around: list[int] = []
    for index, term in enumerate(terms):
        while around and terms[around[-1]].end < term.end:
            around.pop()
        parents.append(around[-1] if around else None)
        around.append(index)
    return parents


def _clusters(candidates: list[Term]) -> Iterator[list[Term]]:
    cluster: list[Term] = []
    reach = 0
    for term in sorted(candidates):
        if cluster and term.start >= reach:
            yield cluster
            cluster = []
        cluster.append(term)
        reach = max(reach, term.end)
    yield cluster


class NestedTerms(EncoderPipe):
    factory = "nested_terms"

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        *,
        spans_key: str,
        threshold: float,
        outermost_only: bool,
        runtime: str,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp, name, model, runtime, scorer)
        if not 0 < threshold < 1:
            raise DefxError(f"{name}: threshold must lie between 0 and 1, not {threshold}")
        self.spans_key, self.threshold, self.outermost_only = spans_key, threshold, outermost_only

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg.get("labels", ()))

    def gold_lengths(self, reference: Doc) -> Iterator[int | None]:
        """Each gold term's length in words, or None where the words cannot represent it."""
        found = list(_Prose(reference.text).sentences())
        for span in reference.spans.get(self.spans_key, ()):
            words = next((w for w in found if w[0].start <= span.start_char < w[-1].end), [])
            exact = _exact(words, span.start_char, span.end_char)
            yield len(exact) if exact else None

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        self.nlp = nlp or self.nlp
        labels, lengths = set(), Counter[int | None]()
        for example in get_examples():
            if example.reference.spans.get(self.spans_key):
                labels |= {span.label_ or DEFAULT_LABEL for span in example.reference.spans[self.spans_key]}
                lengths.update(self.gold_lengths(example.reference))
        if self.awaits_bundle and labels <= set(self.labels):
            self.load_bundle()
        else:
            self.cfg["labels"] = sorted(labels) or [DEFAULT_LABEL]
            longest = min(max(filter(None, lengths), default=8), MARGIN)
            self.build_head(labels=len(self.labels), max_length=self.shim.sizes["max_length"] or longest)
        limit = self.shim.sizes["max_length"]
        too_long = sum(count for length, count in lengths.items() if length and length > limit)
        if too_long or lengths[None]:
            logger.warning(
                f"{self.name}: of {lengths.total()} gold terms, {too_long} are longer than {limit} words, and "
                f"{lengths[None]} hold math or start or end inside a word. These cannot be learnt."
            )

    def predict(self, docs: Iterable[Doc]) -> list[list[Term]]:
        docs = list(docs)
        engine = self.engine(docs)
        candidates: list[list[Term]] = [[] for _ in docs]
        work = (
            (job, (found, prose.letters))
            for prose, found in zip((_Prose(doc.text) for doc in docs), candidates, strict=True)
            for job in prose.jobs(engine.splitter)
        )
        cut_off, labels = np.log(self.threshold / (1 - self.threshold)), self.labels
        for job, (found, letters), (logits,) in self.run(engine, work):
            words, best = job.window.words, logits.max(2)
            for start, extra in np.argwhere((best > cut_off) & _allowed(job.window, best.shape[1])).tolist():
                score = float(1 / (1 + np.exp(-best[start, extra])))
                label = labels[logits[start, extra].argmax()]
                if (place := (words[start].start, words[start + extra].end)) not in letters:
                    found.append(Term(*place, label, score))
        return [
            [t for cluster in _clusters(found) for t in _nest(cluster, self.outermost_only)] for found in candidates
        ]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[list[Term]]) -> None:
        for doc, terms in zip(docs, predictions, strict=True):
            if self.may_split_tokens:
                split_tokens(doc, doc.text, (edge for term in terms for edge in term[:2]))
            attrs = {"scores": [term.score for term in terms], "parents": _parents(terms)}
            spans = make_spans(doc, [term[:3] for term in terms])
            doc.spans[self.spans_key] = SpanGroup(doc, name=self.spans_key, attrs=attrs, spans=spans)

    def lessons(self, splitter: Splitter, reference: Doc) -> Iterator[tuple[Job, tuple[np.ndarray, np.ndarray]]]:
        if self.spans_key not in reference.spans:
            return
        limit = self.shim.sizes["max_length"]
        for job in _Prose(reference.text).jobs(splitter):
            gold = np.zeros((len(job.window.words), limit, len(self.labels)), dtype=np.float32)
            for span in reference.spans[self.spans_key]:
                if (label := span.label_ or DEFAULT_LABEL) not in self.labels:
                    raise DefxError(f"{self.name} was not initialized with the label {label!r}")
                if (words := _exact(job.window.words, span.start_char, span.end_char)) and len(words) <= limit:
                    gold[words[0], len(words) - 1, self.labels.index(label)] = 1
            yield job, (gold, _allowed(job.window, limit)[..., None])

    def loss(
        self, outputs: Sequence[np.ndarray], golds: Sequence[tuple[np.ndarray, np.ndarray]]
    ) -> tuple[float, list[np.ndarray]]:
        """Cross-entropy over all spans, for about five words: the size of one definition's loss."""
        scale = 5 / sum(len(gold) for gold, _ in golds)
        total, gradients = 0.0, []
        for logits, (gold, allowed) in zip(outputs, golds, strict=True):
            softplus = np.logaddexp(0, logits)
            total += float(((softplus - gold * logits) * allowed).sum())
            gradients.append((np.exp(logits - softplus) - gold) * allowed * scale)
        return total * scale, gradients
