"""Batches that waste no time on padding."""

import random
from collections.abc import Iterable, Iterator
from functools import lru_cache

from spacy.training import Example

from ..models import bundle
from ..notation.formulas import find_formulas
from ..notation.mentions import find_mentions
from ..words import sentences


@lru_cache(maxsize=200_000)
def _pieces(text: str) -> int:
    """How many wordpieces the bundled encoder reads. Other encoders read about as many."""
    formulas = list(find_formulas(text))
    found = sentences(text, formulas, find_mentions(text, formulas))
    return sum(len(window.ids) for words in found for window in bundle.splitter().windows(words))


def batch_similar(examples: Iterable[Example], size: int) -> Iterator[list[Example]]:
    """Batches of about `size` wordpieces, in random order, each of one task and of similar lengths."""
    sized = [("terms" in eg.reference.spans, _pieces(eg.reference.text), eg) for eg in examples]
    batches: list[list[Example]] = []
    total, last_task = 0.0, None
    for task, pieces, example in sorted(sized, key=lambda item: (item[0], item[1] * random.uniform(0.98, 1.02))):
        if task != last_task or total + pieces > size:
            batches.append([])
            total, last_task = 0, task
        batches[-1].append(example)
        total += pieces
    random.shuffle(batches)
    yield from batches
