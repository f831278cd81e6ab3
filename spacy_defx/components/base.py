"""What the components share: where their weights come from, how they run, and how they are saved."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from spacy.language import Language
from spacy.pipeline import Sentencizer, TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy_transformers import Transformer
from thinc.api import Model, Optimizer

from ..errors import DefxError
from ..models import bundle
from ..models.encoder import Encoder
from ..models.engines import Engine, choose_engine
from ..models.network import Job
from ..models.pieces import Splitter

FORMAT = 2
RUNTIMES = ("auto", "torch")
JOBS_AT_ONCE = 256
T = TypeVar("T")


class EncoderPipe(TrainablePipe):
    """A head on a transformer. With the bundled encoder, weights are read only when they are first needed."""

    factory: str

    def __init__(self, nlp: Language, name: str, model: Model, runtime: str, scorer: Callable | None) -> None:
        if runtime not in RUNTIMES:
            raise DefxError(f"{name}: runtime must be one of {', '.join(RUNTIMES)}, not {runtime!r}")
        self.vocab, self.model, self.name, self.scorer = nlp.vocab, model, name, scorer
        self.nlp, self.runtime = nlp, runtime
        self.cfg: dict[str, Any] = {"format": FORMAT}
        if self.awaits_bundle:
            self.cfg |= bundle.settings(self.factory)["cfg"]

    @property
    def shim(self) -> Any:
        return self.model.shims[0]

    @property
    def encoder(self) -> Encoder:
        return Encoder(self.model, self.nlp, self.name)

    @property
    def awaits_bundle(self) -> bool:
        return self.shim.head is None and bundle.fits(self.model, self.factory)

    @property
    def may_split_tokens(self) -> bool:
        """Other components' output depends on the tokens, so beside them the tokens stay as they are."""
        return all(isinstance(pipe, EncoderPipe | Transformer | Sentencizer) for _, pipe in self.nlp.pipeline)

    def load_bundle(self) -> None:
        if self.awaits_bundle:
            bundle.load_head(self.shim, self.factory)
        bundle.load_encoder(self.model, self.nlp, self.name)

    def build_head(self, **sizes: int) -> Encoder:
        """A new head, unless the bundled one has these sizes."""
        self.load_bundle()
        encoder = self.encoder
        if encoder.listener is None:
            encoder.layer.initialize()
        kept = bundle.fits(self.model, self.factory) and sizes.items() <= self.shim.sizes.items()
        if not kept:
            self.shim.build(hidden=encoder.module.config.hidden_size, **sizes)
        return encoder

    def trained_encoder(self) -> Encoder:
        self.load_bundle()
        encoder = self.encoder
        if self.shim.head is None:
            raise DefxError(f"{self.name} is not trained: call nlp.initialize() or load a trained pipeline")
        return encoder

    def engine(self, docs: list[Doc]) -> Engine:
        fast = self.runtime == "auto" and self.model.ops.device_type == "cpu"
        if fast and self.awaits_bundle:
            return bundle.engine(self.factory)
        encoder = self.trained_encoder()
        encoder.check(docs)
        return choose_engine(self.model, encoder, fast)

    @staticmethod
    def run(engine: Engine, work: Iterable[tuple[Job, T]]) -> Iterator[tuple[Job, T, np.ndarray]]:
        """Each job with its output, a bounded number at a time."""
        work = iter(work)
        for first in work:
            lazily, chunk = tee(chain([first], islice(work, JOBS_AT_ONCE - 1)))  # the engine starts on the first job
            outputs = engine.run(job for job, _ in lazily)
            for (job, context), output in zip(chunk, outputs, strict=True):
                yield job, context, output

    def lessons(self, splitter: Splitter, reference: Doc) -> Iterator[tuple[Job, Any]]:
        """Each job for a labelled Doc, with its gold answers."""
        raise NotImplementedError

    def loss(self, outputs: Sequence[np.ndarray], golds: Sequence[Any]) -> tuple[float, list[np.ndarray]]:
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        validate_examples(examples, f"{type(self).__name__}.update")
        encoder = self.trained_encoder()
        lessons = [lesson for example in examples for lesson in self.lessons(encoder.splitter, example.reference)]
        if lessons:
            jobs, golds = zip(*lessons, strict=True)
            outputs, backprop = self.model.begin_update((encoder, jobs))
            loss, gradients = self.loss(outputs, golds)
            backprop(gradients)
            losses[self.name] += loss
        encoder.release()
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self.load_bundle()  # a saved pipeline holds its own weights, whatever a later release bundles
        return bytes(super().to_bytes(exclude=exclude))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.load_bundle()
        super().to_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        super().from_bytes(bytes_data, exclude=exclude)
        return self._check_format()

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        super().from_disk(Path(path), exclude=exclude)
        return self._check_format()

    def _check_format(self) -> Self:
        if self.cfg["format"] > FORMAT:
            raise DefxError(f"{self.name} was saved in format {self.cfg['format']}: upgrade spacy-defx to load it")
        self.cfg["format"] = FORMAT
        return self
