"""How each definition head is asked, trained and decoded. Spans are (first word, last word)."""

from dataclasses import replace

import numpy as np

from ..words import Kind, Word, spelled
from .heads import AT_TARGET
from .network import Job
from .pieces import TARGET, Splitter, Window

WordSpan = tuple[int, int]
Answer = tuple[WordSpan | None, float]
LEAST_CHANCE = 0.2  # until it is calibrated: raw probabilities tend to be too sure of "not defined"
_BUCKETS = np.array([*range(1, 13), 14, 17, 21, 26, 32, 40, 52, 70])


def _distances(length: int, targets: list[int]) -> np.ndarray:
    offsets = np.arange(length)[:, None] - np.array(targets)[None]
    nearest = offsets[np.arange(length), np.abs(offsets).argmin(1)]
    return AT_TARGET + np.sign(nearest) * np.searchsorted(_BUCKETS, np.abs(nearest), "right")


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits.astype(np.float64) - logits.max())
    return weights / weights.sum()


def _marginal_loss(probabilities: np.ndarray, gold: np.ndarray) -> tuple[float, np.ndarray]:
    """Any one of the gold answers is right."""
    right = (probabilities + 1e-30) * gold
    return -float(np.log(right.sum())), probabilities - right / right.sum()


class OnePass:
    """Every symbol is a placeholder, and the head picks the target."""

    @staticmethod
    def jobs(splitter: Splitter, text: str, window: Window, targets: list[list[int]]) -> list[Job]:
        return [Job(window, np.stack([_distances(len(window.words), indices) for indices in targets]))]

    @staticmethod
    def probabilities(logits: np.ndarray) -> np.ndarray:
        allowed = np.triu(np.ones(logits.shape, dtype=bool), -1)
        allowed[0, 1:] = False
        return _softmax(np.where(allowed, logits, -np.inf))

    @classmethod
    def decode(cls, logits: np.ndarray, temperature: float, least_chance: float) -> Answer:
        """The best span is the answer if it has a fair chance of overlapping a definition."""
        probabilities = cls.probabilities(logits)
        first, last = map(int, np.unravel_index(probabilities[1:].argmax(), probabilities[1:].shape))
        if probabilities[1 : last + 2, first:].sum() < least_chance:
            return None, float(probabilities[0, 0])
        return (first, last), float(cls.probabilities(logits / temperature)[first + 1, last])

    @classmethod
    def loss(cls, logits: np.ndarray, spans: list[WordSpan]) -> tuple[float, np.ndarray]:
        gold = np.zeros_like(logits)
        for first, last in spans or [(-1, 0)]:
            gold[first + 1, last] = 1
        return _marginal_loss(cls.probabilities(logits), gold)


class PerTarget:
    """The paper's: one copy of the text a symbol, in which it is `[target]` and the others are Unicode."""

    @staticmethod
    def jobs(splitter: Splitter, text: str, window: Window, targets: list[list[int]]) -> list[Job]:
        return [PerTarget._substitute(splitter, text, window, indices) for indices in targets]

    @staticmethod
    def _substitute(splitter: Splitter, text: str, window: Window, indices: list[int]) -> Job:
        def shown(word: Word) -> str:
            is_symbol = word.kind in (Kind.SYMBOL, Kind.EXPRESSION)
            return spelled(text[word.start : word.end])[:30] if is_symbol else word.text

        words = [w._replace(text="X", spaced=True) if i in indices else w._replace(text=shown(w) or "X")
                 for i, w in enumerate(window.words)]  # fmt: skip
        copy = splitter.encode(words, window.core)
        if len(copy.ids) > splitter.max_pieces:  # the other symbols keep their placeholders, so that it fits
            copy = replace(window, ids=window.ids.copy())
        copy.ids[copy.features[indices, 1]] = splitter.tokenizer.token_to_id(TARGET)
        return Job(copy, _distances(len(words), indices)[None])

    @staticmethod
    def decode(logits: np.ndarray, temperature: float, least_chance: float) -> Answer:
        starts, ends = _softmax(logits[:, 0]), _softmax(logits[:, 1])
        sums = np.triu(starts[:, None] + ends[None])
        sums[0, 1:] = 0
        first, last = np.unravel_index(sums.argmax(), sums.shape)
        score = (_softmax(logits[:, 0] / temperature)[first] + _softmax(logits[:, 1] / temperature)[last]) / 2
        return (int(first) - 1, int(last) - 1) if first else None, float(score)

    @staticmethod
    def loss(logits: np.ndarray, spans: list[WordSpan]) -> tuple[float, np.ndarray]:
        gold = np.zeros_like(logits)
        for first, last in spans or [(-1, -1)]:
            gold[first + 1, 0] = gold[last + 1, 1] = 1
        losses, gradients = zip(*(_marginal_loss(_softmax(logits[:, i]), gold[:, i]) for i in (0, 1)), strict=True)
        return sum(losses), np.stack(gradients, 1)


METHODS: dict[str, type[OnePass] | type[PerTarget]] = {"one-pass": OnePass, "target": PerTarget}
