"""Everything that spaCy finds through entry points.

Every `Language()` in the user's process imports this module, so each function imports what it needs when called.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model, Optimizer

from . import extensions

extensions.install()

_BUNDLED = {"@architectures": "spacy_defx.BundledEncoder.v1"}


def _lift_length_limit(nlp: Language) -> None:
    if type(nlp.tokenizer).__name__ == "JapaneseTokenizer":
        from .components.japanese import LongJapaneseTokenizer

        nlp.tokenizer.__class__ = LongJapaneseTokenizer


@Language.factory(
    "symbol_definer",
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_defx.OnePassDefiner.v1", "tok2vec": _BUNDLED},
        "runtime": "auto",
        "scorer": {"@scorers": "spacy_defx.definitions_scorer.v1"},
    },
    default_score_weights={
        "defs_full_acc": 1.0,
        "defs_full_f": 0.0,
        "defs_partial_f": 0.0,
        **dict.fromkeys(["defs_full_p", "defs_full_r", "defs_partial_acc", "defs_partial_p", "defs_partial_r"]),
    },
)
def make_symbol_definer(nlp: Language, name: str, model: Model, runtime: str, scorer: Callable | None) -> Any:
    from .components.symbol_definer import SymbolDefiner

    _lift_length_limit(nlp)
    return SymbolDefiner(nlp, name, model, runtime, scorer)


@Language.factory(
    "nested_terms",
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_defx.BoundaryTerms.v1", "tok2vec": _BUNDLED},
        "spans_key": "terms",
        "threshold": 0.5,
        "outermost_only": False,
        "runtime": "auto",
        "scorer": {"@scorers": "spacy_defx.terms_scorer.v1"},
    },
    default_score_weights={"terms_f": 0.5, "terms_outer_f": 0.5, "terms_inner_f": 0.0, "terms_per_length": None},
)
def make_nested_terms(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    threshold: float,
    outermost_only: bool,
    runtime: str,
    scorer: Callable | None,
) -> Any:
    from .components.nested_terms import NestedTerms

    _lift_length_limit(nlp)
    return NestedTerms(
        nlp,
        name,
        model,
        spans_key=spans_key,
        threshold=threshold,
        outermost_only=outermost_only,
        runtime=runtime,
        scorer=scorer and partial(scorer, spans_key=spans_key),
    )


def _network(kind: str, tok2vec: Model, train_embeddings: bool, **sizes: int) -> Model:
    from .models.network import build_network

    return build_network(kind, tok2vec, train_embeddings, **sizes)


@registry.architectures("spacy_defx.OnePassDefiner.v1")
def one_pass_definer(tok2vec: Model, width: int = 192, train_embeddings: bool = True) -> Model:
    return _network("one-pass", tok2vec, train_embeddings, width=width)


@registry.architectures("spacy_defx.TargetDefiner.v1")
def target_definer(tok2vec: Model, train_embeddings: bool = True) -> Model:
    return _network("target", tok2vec, train_embeddings)


@registry.architectures("spacy_defx.BoundaryTerms.v1")
def boundary_terms(tok2vec: Model, width: int = 192, max_length: int = 0, train_embeddings: bool = True) -> Model:
    return _network("boundary", tok2vec, train_embeddings, width=width, max_length=max_length)


@registry.architectures("spacy_defx.ConvolutionTerms.v1")
def convolution_terms(tok2vec: Model, width: int = 128, max_length: int = 0, train_embeddings: bool = True) -> Model:
    return _network("convolution", tok2vec, train_embeddings, width=width, max_length=max_length)


@registry.architectures("spacy_defx.BundledEncoder.v1")
def bundled_encoder() -> Model:
    from .models.bundle import empty_encoder

    return empty_encoder()


@registry.misc("spacy_defx.first_token.v1")
def first_token_spans() -> Callable:
    from .models.encoder import first_token

    return first_token


@registry.scorers("spacy_defx.definitions_scorer.v1")
def definitions_scorer() -> Callable:
    from .components.scorers import score_definitions

    return score_definitions


@registry.scorers("spacy_defx.terms_scorer.v1")
def terms_scorer() -> Callable:
    from .components.scorers import score_terms

    return score_terms


@registry.optimizers("spacy_defx.FusedAdam.v1")
def fused_adam(learn_rate: Any, head_factor: float = 10.0, weight_decay: float = 0.01) -> Optimizer:
    from .training.optimizer import FusedAdam

    return FusedAdam(learn_rate, head_factor, weight_decay)


@registry.batchers("spacy_defx.similar_lengths.v1")
def similar_lengths(size: int) -> Callable[[Iterable[Any]], Iterable[list[Any]]]:
    from .training.batching import batch_similar

    return partial(batch_similar, size=size)
