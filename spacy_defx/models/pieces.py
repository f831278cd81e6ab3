"""Turn sentences into windows of wordpieces. No text is ever cut off: a long sentence becomes several windows."""

import string
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from ..words import Kind, Word

MAX_WORDS = 192
MAX_PIECES = 128  # training has few longer sentences, and answers at later positions are unreliable
MARGIN = 40  # words of context on each side of a cut
SHAPES = len(Kind) * 8
HASHES = 4096
_ALPHABET = string.ascii_letters + "".join(map(chr, range(ord("Α"), ord("ω") + 1)))
_LETTERS = {letter: i for i, letter in enumerate(["", *_ALPHABET, *(letter + "_" for letter in _ALPHABET)])}
LETTERS = len(_LETTERS)
TARGET = "[target]"


@dataclass
class Window:
    """The words of one encoder pass. Those in `core` are this window's to answer for; the rest are context."""

    words: list[Word]
    core: range
    ids: np.ndarray
    features: np.ndarray  # for each word: its first piece, its last piece, its shape, its hash and its letter


@lru_cache(maxsize=65536)
def _hash(text: str) -> int:
    return zlib.crc32(text.lower().encode()) % HASHES


class Splitter:
    def __init__(self, tokenizer: Tokenizer, max_pieces: int = MAX_PIECES) -> None:
        self.tokenizer = tokenizer
        self.max_pieces = max_pieces
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a literal "[SEP]" in a paper is text

    def encode(self, words: list[Word], core: range) -> Window:
        lengths = np.array([(word.spaced and i > 0, len(word.text)) for i, word in enumerate(words)])
        ends = lengths.sum(1).cumsum()
        starts = ends - lengths[:, 1]
        encoding = self.tokenizer.encode("".join(" " * word.spaced + word.text for word in words)[words[0].spaced :])
        real = np.flatnonzero(np.array(encoding.special_tokens_mask) == 0)
        real = real if len(real) else np.zeros(1, dtype=int)
        offsets = np.array(encoding.offsets)[real]
        first = np.searchsorted(offsets[:, 1], starts, "right").clip(max=len(real) - 1)
        last = np.maximum(np.searchsorted(offsets[:, 0], ends, "left") - 1, first)
        inside = 2 * (offsets[first, 0] < starts - lengths[:, 0]) + (offsets[last, 1] > ends)
        shapes = np.array([word.kind for word in words]) * 8 + 4 * lengths[:, 0] + inside
        hashes, letters = [_hash(word.text) for word in words], [_LETTERS.get(word.letter, 0) for word in words]
        features = np.stack([real[first], real[last], shapes, hashes, letters], 1)
        return Window(words, core, np.array(encoding.ids, dtype=np.int64), features.astype(np.int64))

    def windows(self, words: list[Word]) -> Iterator[Window]:
        todo = [range(len(words))]
        while todo:
            core = todo.pop()
            margin = min(MARGIN, len(core) - 1)
            start, stop = max(0, core.start - margin), min(len(words), core.stop + margin)
            if stop - start <= MAX_WORDS:
                window = self.encode(words[start:stop], range(core.start - start, core.stop - start))
                if len(window.ids) <= self.max_pieces or len(core) == 1:
                    yield window
                    continue
            todo += [core[len(core) // 2 :], core[: len(core) // 2]]
