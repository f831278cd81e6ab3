"""Every call into spacy-transformers' half-internal parts.

Our components read text in which symbols are replaced, and a stock listener only serves the batch's own Docs. So the
listener names the upstream transformer, and we run that transformer's PyTorch module on our own windows. Gradients
add up in its parameters with those of any other listener, and spaCy's training loop applies them once.
"""

from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy_transformers import Transformer
from spacy_transformers.data_classes import HFObjects, TransformerData
from spacy_transformers.layers import TransformerListener, TransformerModel
from thinc.api import Model
from tokenizers import Tokenizer
from transformers.utils import ModelOutput

from ..errors import DefxError
from .pieces import MAX_PIECES, TARGET, Splitter

_SPLITTERS: WeakKeyDictionary[Any, Splitter] = WeakKeyDictionary()


def first_token(docs: Iterable[Doc]) -> list[list[Span]]:
    """A span getter that spares the `transformer` pipe its own pass, which our components do not read."""
    docs = list(docs)
    first = next((doc for doc in docs if len(doc)), None)
    return [[doc[:1]] if doc is first else [] for doc in docs]


def _find(model: Model, kind: type) -> Any:
    return next((node for node in model.walk() if isinstance(node, kind)), None)


def find_transformer(model: Model) -> Any:
    return _find(model, TransformerModel)


class Encoder:
    """The transformer under a component's model, whether embedded or upstream."""

    def __init__(self, model: Model, nlp: Language, name: str) -> None:
        self.model, self.name = model, name
        self.listener = _find(model, TransformerListener)
        self.upstream: Any = None
        if self.listener is None:
            self.layer = find_transformer(model)
        else:
            pipes = [pipe for _, pipe in nlp.components if isinstance(pipe, Transformer)]
            self.upstream = next((p for p in pipes if self.listener.upstream_name in ("*", p.name)), None)
            self.layer = self.upstream and self.upstream.model
        if self.layer is None:
            raise DefxError(f"{name} has no transformer: add a `transformer` pipe before it, or embed one in its model")

    @property
    def module(self) -> Any:
        if self.layer.transformer is None:
            raise DefxError(
                f"{self.name}'s transformer has no weights: call nlp.initialize() or load a trained pipeline"
            )
        return self.layer.transformer

    @property
    def splitter(self) -> Splitter:
        module, tokenizer = self.module, self.layer.tokenizer
        if module not in _SPLITTERS:
            if len(tokenizer) <= len(tokenizer.all_special_tokens):
                raise DefxError(f"{self.layer.attrs['name']} has no tokenizer files")
            copy = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
            _SPLITTERS[module] = Splitter(copy, min(module.config.max_position_embeddings - 2, MAX_PIECES))
        return _SPLITTERS[module]

    def fill(self, tokenizer: Any, module: Any) -> None:
        self.layer.attrs["set_transformer"](self.layer, HFObjects(tokenizer, module, b""))

    def add_target_token(self) -> None:
        tokenizer = self.layer.tokenizer
        if tokenizer.add_tokens([TARGET], special_tokens=True) and len(tokenizer) > self.module.config.vocab_size:
            self.module.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        _SPLITTERS.pop(self.module, None)

    def check(self, docs: list[Doc]) -> None:
        """A listener whose transformer did not run belongs to another pipeline, or its transformer is disabled."""
        if self.listener is not None and any(len(doc) and doc._.trf_data is None for doc in docs):
            raise DefxError(
                f"{self.name} listens to a transformer that did not run: add or enable the `transformer` pipe, "
                "or embed it with nlp.replace_listeners"
            )

    @property
    def grad_factor(self) -> float:
        """Zero under a frozen transformer, which hands its listeners no batch."""
        if self.listener is not None and self.listener._batch_id is None:
            return 0.0
        return float(next((n.attrs["grad_factor"] for n in self.model.walk() if "grad_factor" in n.attrs), 1.0))

    def release(self) -> None:
        """End the batch. Only the last listener starts the backward pass for the others, so it may never skip one."""
        if self.listener is None or self.listener._batch_id is None:
            return
        others = [listener for listener in self.upstream.listeners if not listener.attrs.get("defx")]
        if others and self.layer.attrs["get_spans"] is first_token:
            raise DefxError("spacy_defx.first_token.v1 leaves other listeners nothing to read: use strided_spans")
        if others and self.listener is self.upstream.listeners[-1]:
            self.listener.backprop_and_clear([_zeros_like(data) for data in self.listener._outputs])
        self.listener.receive(None, None, None)


def claim_listener(tok2vec: Model) -> None:
    if listener := _find(tok2vec, TransformerListener):
        listener.attrs["defx"] = True


def _zeros_like(data: TransformerData) -> TransformerData:
    output = ModelOutput(last_hidden_state=data.model_output["last_hidden_state"] * 0)
    return TransformerData(data.wordpieces, output, data.align)


def empty_transformer(name: str) -> Model:
    return TransformerModel(name, first_token)
