"""The `symbol_definer` component."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.training import Example

from ..definitions import Definition, Findings, in_force, settle
from ..models.answers import LEAST_CHANCE, METHODS, OnePass, PerTarget, WordSpan
from ..models.network import Job
from ..models.pieces import Splitter
from ..notation.formulas import Formula, find_formulas, paragraphs
from ..notation.mentions import Mention, find_mentions
from ..notation.spelling import symbol_key
from ..words import covering, sentences
from .base import EncoderPipe
from .tokens import make_spans, split_tokens

_NO_HTML = str.maketrans('<>&"', "⟨⟩＆″")  # displaCy does not escape labels


def _free_of(items: Iterable[Mention | Formula]) -> Callable[[int, int], bool]:
    """A test of whether `start:end` overlaps none of the items."""
    spans = sorted((item.start, item.end) for item in items)
    reach = np.maximum.accumulate([0, *(end for _, end in spans)])
    return lambda start, end: bool(reach[bisect_left(spans, (end, 0))] <= start)


def _with_unlisted(targets: list[Mention], detected: list[Mention]) -> list[Mention]:
    """The encoder reads every symbol as a placeholder, also those that nobody asks about."""
    is_free = _free_of(targets)
    return targets + [mention for mention in detected if is_free(mention.start, mention.end)]


def _without_plain_paragraphs(text: str, marked: list[Mention | Formula]) -> str:
    """Most paragraphs have neither math nor a symbol. As white space, they cost nothing to read."""
    is_free = _free_of(marked)
    parts, position = [], 0
    for start, end in paragraphs(text):
        if is_free(start, end):
            parts += [text[position:start], " " * (end - start)]
            position = end
    return "".join(parts) + text[position:]


class SymbolDefiner(EncoderPipe):
    factory = "symbol_definer"

    @property
    def method(self) -> type[OnePass] | type[PerTarget]:
        return METHODS[self.shim.kind]

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        self.nlp = nlp or self.nlp
        encoder = self.build_head()
        if self.method is PerTarget:
            encoder.add_target_token()

    def _jobs(
        self, splitter: Splitter, text: str, formulas: list[Formula], detected: list[Mention], targets: list[Mention]
    ) -> Iterator[tuple[Job, list[list[Mention]]]]:
        """Each job, with the mentions that each of its questions is about."""
        starts = [mention.start for mention in targets]
        mentions = _with_unlisted(targets, detected)
        for sentence in sentences(_without_plain_paragraphs(text, [*formulas, *mentions]), formulas, mentions):
            if bisect_left(starts, sentence[0].start) == bisect_left(starts, sentence[-1].end):
                continue
            for window in splitter.windows(sentence):
                words, core = window.words, window.core
                symbols: dict[str, list[Mention]] = {}
                for mention in targets[bisect_left(starts, words[0].start) : bisect_left(starts, words[-1].end)]:
                    if covering(words, mention.start, mention.end):
                        symbols.setdefault(mention.key, []).append(mention)
                indices = {key: [i for m in ms for i in covering(words, m.start, m.end)] for key, ms in symbols.items()}
                asked = [key for key in symbols if any(i in core for i in indices[key])]
                questions = (symbols[key] for key in asked)
                for job in self.method.jobs(splitter, text, window, [indices[k] for k in asked]) if asked else ():
                    yield job, [next(questions) for _ in job.distances]

    def questions(self, splitter: Splitter, text: str) -> list[Job]:
        """The jobs that ask about every symbol that is detected in a text, with the symbols' letters hidden."""
        formulas = list(find_formulas(text))
        detected = find_mentions(text, formulas)
        jobs = [job for job, _ in self._jobs(splitter, text, formulas, detected, detected)]
        for job in jobs:
            job.window.features[:, 4] = 0
        return jobs

    def predict(self, docs: Iterable[Doc]) -> list[Findings]:
        docs = list(docs)
        engine = self.engine(docs)
        calibration = self.cfg.get("temperature", 1.0), self.cfg.get("least_chance", LEAST_CHANCE)
        results, work = [], []
        for doc in docs:
            text = doc.text
            formulas = list(find_formulas(text))
            detected = find_mentions(text, formulas)
            given = [(span.start_char, span.end_char) for span in doc.spans.get("symbols", ())]
            targets = sorted(Mention(start, end, symbol_key(text[start:end])) for start, end in given) or detected
            results.append(Findings(text, formulas, targets, []))
            work.append(self._jobs(engine.splitter, text, formulas, detected, targets))
        jobs = ((job, (found, asked)) for found, each in zip(results, work, strict=True) for job, asked in each)
        for job, (found, asked), output in self.run(engine, jobs):
            for mentions, logits in zip(asked, output, strict=True):
                span, score = self.method.decode(logits, *calibration)
                if span:
                    start, end = job.window.words[span[0]].start, job.window.words[span[1]].end
                    nearest = min(mentions, key=lambda m: max(start - m.end, m.start - end))
                    found.definitions.append(Definition(nearest, start, end, score))
        return [settle(found) for found in results]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Findings]) -> None:
        for doc, found in zip(docs, predictions, strict=True):
            text, _, mentions, definitions = found
            names: dict[str, str] = {}
            for mention in mentions:
                names.setdefault(mention.key, text[mention.start : mention.end].translate(_NO_HTML))
            numbers = {mention[:2]: number for number, mention in enumerate(mentions)}
            symbols = [] if doc.spans.get("symbols") else [(m.start, m.end, names[m.key]) for m in mentions]
            phrases = [(d.start, d.end, names[d.mention.key]) for d in definitions]
            if self.may_split_tokens:
                split_tokens(doc, text, (edge for place in symbols + phrases for edge in place[:2]))
            if not doc.spans.get("symbols"):
                doc.spans["symbols"] = make_spans(doc, symbols)
            attrs = {
                "scores": [d.score for d in definitions],
                "units": [d.unit for d in definitions],
                "readings": [d.reading for d in definitions],
                "given_at": [numbers[d.mention[:2]] for d in definitions],
                "in_force": [[m.start, m.end, index] for m, index in zip(mentions, in_force(found), strict=True)],
            }
            doc.spans["definitions"] = SpanGroup(doc, name="definitions", attrs=attrs, spans=make_spans(doc, phrases))

    def lessons(self, splitter: Splitter, reference: Doc) -> Iterator[tuple[Job, list[list[WordSpan]]]]:
        """In a reference Doc, a definition's label names its symbol: a mention's label, or else its spelling."""
        if not reference.spans.get("symbols"):
            return
        text = reference.text
        formulas = list(find_formulas(text))
        targets = sorted(
            Mention(span.start_char, span.end_char, span.label_ or text[span.start_char : span.end_char])
            for span in reference.spans["symbols"]
        )
        phrases = [(span.start_char, span.end_char, span.label_) for span in reference.spans.get("definitions", ())]
        for job, asked in self._jobs(splitter, text, formulas, find_mentions(text, formulas), targets):
            spans = [(covering(job.window.words, start, end), label) for start, end, label in phrases]
            yield job, [[(w[0], w[-1]) for w, label in spans if w and label == mentions[0].key] for mentions in asked]

    def loss(
        self, outputs: Sequence[np.ndarray], golds: Sequence[list[list[WordSpan]]]
    ) -> tuple[float, list[np.ndarray]]:
        count = sum(map(len, golds))
        total, gradients = 0.0, []
        for output, gold in zip(outputs, golds, strict=True):
            losses, parts = zip(*map(self.method.loss, output, gold), strict=True)
            total += sum(losses)
            gradients.append(np.stack(parts) / count)
        return total / count, gradients

    def answers(self, references: Iterable[Doc]) -> Iterator[tuple[np.ndarray, list[WordSpan]]]:
        """The head's output for each gold symbol in each sentence, with its gold definitions."""
        engine = self.engine([])
        lessons = (lesson for reference in references for lesson in self.lessons(engine.splitter, reference))
        for _, golds, output in self.run(engine, lessons):
            yield from zip(output, golds, strict=True)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """To keep the checkpoint with the least validation loss, give `defs_likelihood` a weight."""
        examples = list(examples)
        scores: dict[str, Any] = super().score(examples, **kwargs)
        if self.nlp.config["training"]["score_weights"].get("defs_likelihood"):
            losses = [self.method.loss(*answer)[0] for answer in self.answers(eg.reference for eg in examples)]
            scores["defs_likelihood"] = float(np.exp(-np.mean(losses or 0)))
        return scores
