"""The heads, in plain PyTorch. They share one signature, so that one piece of code runs, batches and exports them.

`pieces` is the encoder's output (window, piece, width), `features` comes from `Window`, and `lengths` counts each
window's words. Each question has a `rows` entry, the index of its window, and `distances`: for each word, the
bucketed distance to the nearest mention of the target symbol. Term heads answer one question a window.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .pieces import HASHES, LETTERS, SHAPES

DISTANCES = 41
AT_TARGET = DISTANCES // 2


def _pick(vectors: Tensor, indices: Tensor) -> Tensor:
    return vectors.gather(1, indices[..., None].expand(-1, -1, vectors.shape[2]))


def _present(features: Tensor, lengths: Tensor) -> Tensor:
    return (torch.arange(features.shape[1], device=lengths.device)[None] < lengths[:, None])[..., None]


class WordVectors(nn.Module):
    """A word is its first and last piece. Its shape and hash tell apart the characters inside one Japanese piece."""

    def __init__(self, hidden: int, width: int) -> None:
        super().__init__()
        self.shapes = nn.Embedding(SHAPES, 32)
        self.hashes = nn.Embedding(HASHES, 32)
        nn.init.normal_(self.hashes.weight, std=0.1)
        self.dropout = nn.Dropout(0.1)
        self.project = nn.Linear(2 * hidden + 64, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, pieces: Tensor, features: Tensor) -> Tensor:
        first, last, shapes, hashes, _ = features.unbind(2)
        parts = [_pick(pieces, first), _pick(pieces, last), self.shapes(shapes), self.hashes(hashes)]
        return self.norm(self.project(self.dropout(torch.cat(parts, 2))))


class Context(nn.Module):
    """A residual BiLSTM layer. Two plain LSTMs are faster than a packed one, and ignore padding just as well."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(width, width // 2, batch_first=True)
        self.back = nn.LSTM(width, width // 2, batch_first=True)
        self.norm = nn.LayerNorm(width)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        mirror = (lengths[:, None] - 1 - torch.arange(words.shape[1], device=words.device)[None]).clamp(min=0)
        states = torch.cat([self.ahead(words)[0], _pick(self.back(_pick(words, mirror))[0], mirror)], 2)
        return self.norm(words + 3 * states)


class Head(nn.Module):
    def crop(self, words: int) -> tuple[slice, ...]:
        """The part of a question's output that is not padding."""
        return (slice(words),)


class OnePassHead(Head):
    """Scores every span as the target's definition: (question, 1 + start, end), where [0, 0] is "not defined"."""

    def __init__(self, hidden: int, width: int) -> None:
        super().__init__()
        self.words = WordVectors(hidden, width)
        self.letters = nn.Embedding(LETTERS, width, padding_idx=0)
        nn.init.zeros_(self.letters.weight)
        self.distances = nn.Embedding(DISTANCES, width)
        nn.init.normal_(self.distances.weight, std=0.3)
        self.target = nn.Linear(width, width)
        self.layers = nn.ModuleList([Context(width), Context(width)])
        self.edges = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, 2 * 33))
        self.undefined = nn.Sequential(nn.Linear(width, 64), nn.GELU(), nn.Linear(64, 1))

    def forward(self, pieces: Tensor, features: Tensor, lengths: Tensor, rows: Tensor, distances: Tensor) -> Tensor:
        words = (self.words(pieces, features) + self.letters(features[..., 4]))[rows]
        share = (distances == AT_TARGET).float()[..., None]
        share = share / share.sum(1, keepdim=True)
        words = words + self.distances(distances) + self.target((words * share).sum(1, keepdim=True))
        for layer in self.layers:
            words = layer(words, lengths[rows])
        edges = self.edges(words)
        starts, ends = edges[..., :33], edges[..., 33:].transpose(1, 2)
        spans = starts[..., :1] + ends[:, :1] + starts[..., 1:] @ ends[:, 1:] / 8
        undefined = self.undefined((words * share).sum(1, keepdim=True))
        return torch.cat([undefined.expand(-1, -1, spans.shape[2]), spans], 1)

    def crop(self, words: int) -> tuple[slice, ...]:
        return slice(words + 1), slice(words)


class TargetHead(Head):
    """The paper's start and end heads: (question, 1 + word, 2), where the first row is `[CLS]`."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.edges = nn.Linear(hidden, 2)

    def forward(self, pieces: Tensor, features: Tensor, lengths: Tensor, rows: Tensor, distances: Tensor) -> Tensor:
        edges = self.edges(pieces)
        return torch.cat([edges[:, :1], edges.gather(1, features[..., :2])], 1)

    def crop(self, words: int) -> tuple[slice, ...]:
        return (slice(words + 1),)


class ConvolutionHead(Head):
    """The paper's term head: (window, start, length - 1, label), from one convolution a length."""

    def __init__(self, hidden: int, width: int, max_length: int, labels: int) -> None:
        super().__init__()
        self.words = WordVectors(hidden, width)
        self.convolutions = nn.ModuleList(nn.Conv1d(width, 32, size) for size in range(1, max_length + 1))
        self.across = nn.Linear(32 * max_length, 32 * max_length)
        self.output = nn.Conv1d(32 * max_length, labels * max_length, 1, groups=max_length)
        nn.init.constant_(self.output.get_parameter("bias"), -4)
        self.labels = labels

    def forward(self, pieces: Tensor, features: Tensor, lengths: Tensor, rows: Tensor, distances: Tensor) -> Tensor:
        words = (self.words(pieces, features) * _present(features, lengths)).transpose(1, 2)
        spans = torch.cat([layer(F.pad(words, (0, size))) for size, layer in enumerate(self.convolutions)], 1)
        spans = F.gelu(self.across(F.gelu(spans).transpose(1, 2))).transpose(1, 2)
        return self.output(spans).transpose(1, 2).reshape(words.shape[0], words.shape[2], -1, self.labels)


class BoundaryHead(Head):
    """Scores a span from its two ends, then lets it see the spans one word longer and shorter. All lengths share
    their weights, so long terms, which are rare, learn from short ones. The output is `ConvolutionHead`'s."""

    def __init__(self, hidden: int, width: int, max_length: int, labels: int) -> None:
        super().__init__()
        self.words = WordVectors(hidden, width)
        self.context = Context(width)
        self.edges = nn.Linear(width, 4 * 48)
        self.sizes = nn.Parameter(torch.randn(max_length, 48) * 0.3)
        self.narrow = nn.Linear(48, 24)
        self.neighbours = nn.Conv2d(24, 24, 3, padding=1)
        self.output = nn.Linear(24, labels)
        nn.init.constant_(self.output.bias, -4)

    def forward(self, pieces: Tensor, features: Tensor, lengths: Tensor, rows: Tensor, distances: Tensor) -> Tensor:
        edges = self.edges(self.context(self.words(pieces, features), lengths))
        positions = torch.arange(edges.shape[1], device=edges.device)
        ends = positions[:, None] + torch.arange(len(self.sizes), device=edges.device)[None]
        start = edges[:, :, None, :96]
        end = F.pad(edges[..., 96:], (0, 0, 0, len(self.sizes))).index_select(1, ends.flatten())
        end = end.reshape(edges.shape[0], edges.shape[1], -1, 96)
        spans = self.narrow(F.gelu(start[..., :48] + end[..., :48] + start[..., 48:] * end[..., 48:] + self.sizes))
        spans = spans * (ends[None] < lengths[:, None, None])[..., None]
        return self.output(F.gelu(spans + self.neighbours(F.relu(spans).permute(0, 3, 1, 2)).permute(0, 2, 3, 1)))


HEADS: dict[str, type[Head]] = {
    "one-pass": OnePassHead,
    "target": TargetHead,
    "convolution": ConvolutionHead,
    "boundary": BoundaryHead,
}
