"""An encoder and a head as one Thinc model, run in PyTorch."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import srsly
import torch
from safetensors.torch import load, save
from thinc.api import Model, PyTorchShim, get_torch_default_device
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from .encoder import Encoder, claim_listener
from .heads import HEADS, Head
from .pieces import Window

BATCH_PIECES = 2048


class Job(NamedTuple):
    """One encoder pass, and a row of distances for each question about it."""

    window: Window
    distances: np.ndarray


class HeadShim(PyTorchShim):
    """Holds a head whose sizes are known only once it has seen its encoder and its data. It saves no pickle."""

    def __init__(self, kind: str, **sizes: int) -> None:
        super().__init__(torch.nn.Module())
        self.kind, self.sizes = kind, sizes

    @property
    def head(self) -> Any:
        """A `Head`, or None before it is built."""
        return self._model["head"] if isinstance(self._model, torch.nn.ModuleDict) else None

    def build(self, **sizes: int) -> None:
        self.sizes = {**self.sizes, **sizes}
        # The prefix "head." lets an optimizer tell these new weights from the pretrained ones.
        self._model = torch.nn.ModuleDict({"head": HEADS[self.kind](**self.sizes)}).to(get_torch_default_device())

    def weights(self) -> bytes:
        return bytes(save(self._model.state_dict()))

    def load(self, sizes: dict[str, int], weights: bytes) -> None:
        if state := load(weights):
            self.build(**sizes)
            # Format 1 has no letters. They start as zeros, which change no answer.
            letters = {name: weight for name, weight in self._model.state_dict().items() if ".letters." in name}
            self._model.load_state_dict(letters | state)

    def to_bytes(self) -> bytes:
        return bytes(srsly.msgpack_dumps({"sizes": json.dumps(self.sizes), "weights": self.weights()}))

    def from_bytes(self, bytes_data: bytes) -> "HeadShim":
        message: Any = srsly.msgpack_loads(bytes_data)
        self.load(json.loads(message["sizes"]), message["weights"])
        return self


def build_network(kind: str, tok2vec: Model, train_embeddings: bool = True, **sizes: int) -> Model:
    claim_listener(tok2vec)
    model: Model = Model(
        f"defx-{kind}",
        forward,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        shims=[HeadShim(kind, **sizes)],
        attrs={"train_embeddings": train_embeddings},
    )
    return model


def head_inputs(jobs: Sequence[Job]) -> dict[str, np.ndarray]:
    return {
        "features": _stack([job.window.features for job in jobs]),
        "lengths": np.array([len(job.window.words) for job in jobs], dtype=np.int64),
        "rows": np.repeat(np.arange(len(jobs), dtype=np.int64), [len(job.distances) for job in jobs]),
        "distances": _stack([row for job in jobs for row in job.distances]),
    }


def _stack(arrays: Sequence[np.ndarray], fill: int = 0) -> np.ndarray:
    stacked = np.full((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), fill, dtype=np.int64)
    for row, array in zip(stacked, arrays, strict=True):
        row[: len(array)] = array
    return stacked


def _batches(jobs: Sequence[Job]) -> Iterator[list[int]]:
    """Indices of jobs of similar length."""
    batch: list[int] = []
    used = 0
    for index in sorted(range(len(jobs)), key=lambda i: len(jobs[i].window.ids)):
        length = len(jobs[index].window.ids)
        if batch and (length * len(batch) - used > 160 or length * len(batch) > BATCH_PIECES):
            yield batch
            batch, used = [], 0
        batch.append(index)
        used += length
    if batch:
        yield batch


@contextmanager
def mixed_precision(device: torch.device) -> Iterator[None]:
    """On a processor that multiplies in bfloat16, the encoder trains in it. Fused attention is slow in that type."""
    if device.type == "cpu" and torch.is_grad_enabled() and torch.cpu.get_capabilities().get("avx512_bf16"):
        with torch.autocast("cpu", torch.bfloat16), sdpa_kernel(SDPBackend.MATH):
            yield
    else:
        yield


def encode(module: Any, jobs: Sequence[Job], grad_factor: float) -> dict[str, Tensor]:
    """A head's arguments for one batch."""
    tensor = partial(torch.as_tensor, device=module.device)
    ids = _stack([job.window.ids for job in jobs], module.config.pad_token_id or 0)
    mask = _stack([np.ones_like(job.window.ids) for job in jobs])
    with torch.set_grad_enabled(grad_factor > 0), mixed_precision(module.device):
        pieces = module(input_ids=tensor(ids), attention_mask=tensor(mask))[0].float()
    if pieces.requires_grad and grad_factor != 1:
        pieces.register_hook(partial(torch.mul, other=grad_factor))
    return {"pieces": pieces} | {name: tensor(array) for name, array in head_inputs(jobs).items()}


def run_head(head: Head, jobs: Sequence[Job], inputs: dict[str, Tensor]) -> list[Tensor]:
    """Each job's output, without padding."""
    answers = head(**inputs).split([len(job.distances) for job in jobs])
    return [answer[(slice(None), *head.crop(len(job.window.words)))] for answer, job in zip(answers, jobs, strict=True)]


def backward(outputs: list[Tensor], gradients: list[np.ndarray]) -> None:
    torch.autograd.backward(outputs, [torch.as_tensor(g).to(o) for o, g in zip(outputs, gradients, strict=True)])


def forward(
    model: Model, inputs: tuple[Encoder, Sequence[Job]], is_train: bool
) -> tuple[list[np.ndarray], Callable[[list[np.ndarray]], None]]:
    encoder, jobs = inputs
    shim: Any = model.shims[0]
    grad_factor = encoder.grad_factor if is_train else 0.0
    module, head = encoder.module.train(grad_factor > 0), shim.head.train(is_train)
    if is_train and not model.attrs["train_embeddings"]:
        module.get_input_embeddings().requires_grad_(False)
    found: dict[int, Tensor] = {}
    with torch.set_grad_enabled(is_train):
        for batch in _batches(jobs):
            some = [jobs[index] for index in batch]
            found.update(zip(batch, run_head(head, some, encode(module, some, grad_factor)), strict=True))
    outputs = [found[index] for index in range(len(jobs))]
    return [output.detach().cpu().numpy() for output in outputs], partial(backward, outputs)
