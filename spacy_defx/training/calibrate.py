"""Make a definition's score its chance of being exactly right."""

from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import DocBin

TEMPERATURES = np.arange(0.8, 4.01, 0.1).round(1).tolist()


def calibrate(nlp: Language, dev: Path) -> float:
    """Choose the temperature with the least log loss on the validation set. It changes no answer."""
    pipe: Any = nlp.get_pipe("symbol_definer")
    answers = list(pipe.answers(DocBin().from_disk(dev).get_docs(nlp.vocab)))

    def log_loss(temperature: float) -> float:
        decoded = ((*pipe.method.decode(logits, temperature), gold) for logits, gold in answers)
        return -sum(np.log(max(score if span in gold else 1 - score, 1e-9)) for span, score, gold in decoded if span)

    pipe.cfg["temperature"] = min([1.0, *TEMPERATURES], key=log_loss)
    return float(pipe.cfg["temperature"])
