"""Batches that waste no time on padding."""

import random
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from spacy.training import Example

from ..models import bundle
from ..notation.formulas import find_formulas
from ..notation.mentions import find_mentions
from ..words import sentences

T = TypeVar("T")


@lru_cache(maxsize=200_000)
def _pieces(text: str) -> int:
    """How many wordpieces the bundled encoder reads. Other encoders read about as many."""
    formulas = list(find_formulas(text))
    found = sentences(text, formulas, find_mentions(text, formulas))
    return sum(len(window.ids) for words in found for window in bundle.splitter().windows(words))


def by_length(sized: Iterable[tuple[Any, int, T]], size: int, choose: Any = random) -> list[list[T]]:
    """From (task, wordpieces, item): batches of about `size` wordpieces in random order, each of one task and of
    similar lengths."""
    batches: list[list[T]] = []
    total, last_task = 0, None
    for task, pieces, item in sorted(sized, key=lambda entry: (entry[0], entry[1] * choose.uniform(0.98, 1.02))):
        if task != last_task or total + pieces > size:
            batches.append([])
            total, last_task = 0, task
        batches[-1].append(item)
        total += pieces
    choose.shuffle(batches)
    return batches


def batch_similar(examples: Iterable[Example], size: int) -> Iterator[list[Example]]:
    yield from by_length((("terms" in eg.reference.spans, _pieces(eg.reference.text), eg) for eg in examples), size)
