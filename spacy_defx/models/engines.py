"""Run a network for prediction: in ONNX Runtime where that is possible, and otherwise in PyTorch."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol
from weakref import WeakKeyDictionary

import numpy as np
import torch
from thinc.api import Model

from .encoder import Encoder
from .network import Job, head_inputs
from .pieces import Splitter

_SESSIONS: WeakKeyDictionary[torch.nn.Module, Any] = WeakKeyDictionary()


class Engine(Protocol):
    splitter: Splitter

    def run(self, jobs: Iterable[Job]) -> list[np.ndarray]: ...


class TorchEngine:
    def __init__(self, model: Model, encoder: Encoder) -> None:
        self.model, self.encoder, self.splitter = model, encoder, encoder.splitter

    def run(self, jobs: Iterable[Job]) -> list[np.ndarray]:
        return list(self.model.predict((self.encoder, list(jobs))))


class OnnxEngine:
    """One window a call: nothing is padded, and no answer depends on the rest of the batch."""

    def __init__(self, splitter: Splitter, encoder: Any, head: Any) -> None:
        self.splitter, self.encoder, self.head = splitter, encoder, head
        self.names = [argument.name for argument in head.get_inputs()]

    def _run(self, job: Job) -> np.ndarray:
        inputs = head_inputs([job]) | {"pieces": self.encoder.run(None, {"ids": job.window.ids[None]})[0]}
        return np.asarray(self.head.run(None, {name: inputs[name] for name in self.names})[0])

    def run(self, jobs: Iterable[Job]) -> list[np.ndarray]:
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:  # no thread outlives the call, so forking is safe
            return list(pool.map(self._run, jobs))


def open_session(graph: bytes | str) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _in_training(module: torch.nn.Module) -> bool:
    return any(parameter.grad is not None for parameter in module.parameters())


def choose_engine(model: Model, encoder: Encoder, fast: bool) -> Engine:
    """Weights that have been trained in this process may change again, so they are never exported."""
    shim: Any = model.shims[0]
    module, head = encoder.module, shim.head
    if not fast or _in_training(head) or _in_training(module):
        return TorchEngine(model, encoder)
    if module not in _SESSIONS or head not in _SESSIONS:
        from .export import export_encoder, export_head

        if module not in _SESSIONS:
            _SESSIONS[module] = open_session(export_encoder(module))
        _SESSIONS[head] = open_session(export_head(head, module.config.hidden_size))
    return OnnxEngine(encoder.splitter, _SESSIONS[module], _SESSIONS[head])
