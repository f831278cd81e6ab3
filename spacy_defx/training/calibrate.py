"""Make a definition's score its chance of being exactly right, and choose when to give none."""

from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from ..corpus.docs import read_docs

TEMPERATURES = np.arange(0.8, 4.01, 0.1).round(1).tolist()
LEAST_CHANCES = (0.2, 0.3, 0.4, 0.5)
TOLERANCE = 0.005


def calibrate(nlp: Language, dev: Path) -> dict[str, float]:
    """On the validation set: the lowest threshold that costs next to no accuracy, so that few definitions are missed,
    and then the temperature with the least log loss."""
    pipe: Any = nlp.get_pipe("symbol_definer")
    answers = list(pipe.answers(read_docs(dev)))

    def decoded(temperature: float, least_chance: float) -> list[tuple[Any, float, Any]]:
        return [(*pipe.method.decode(logits, temperature, least_chance), gold) for logits, gold in answers]

    def right(least_chance: float) -> int:
        return sum(span in gold if span else not gold for span, _, gold in decoded(1.0, least_chance))

    def log_loss(temperature: float) -> float:
        chances = [score if span in gold else 1 - score for span, score, gold in decoded(temperature, least) if span]
        return -float(np.log(np.maximum(chances, 1e-9)).sum())

    counts = {least: right(least) for least in LEAST_CHANCES}
    least = min(least for least in counts if counts[least] >= max(counts.values()) - TOLERANCE * len(answers))
    fitted = {"least_chance": least, "temperature": min([1.0, *TEMPERATURES], key=log_loss)}
    pipe.cfg |= fitted
    return fitted
