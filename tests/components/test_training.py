import numpy as np
import pytest
import spacy
import torch
from spacy.training import Example

from spacy_defx.corpus.docs import record_to_doc
from spacy_defx.errors import DefxError
from spacy_defx.training.optimizer import FusedAdam

LISTENER = {"@architectures": "spacy-transformers.TransformerListener.v1", "pooling": {"@layers": "reduce_mean.v1"}}
SYMBOLS = {
    "text": "Here $q$ is the heat flux, and $T$ rises.",
    "symbols": [{"mentions": [[6, 7]], "definitions": [[16, 25]]}, {"mentions": [[32, 33]]}],
}
TERMS = {
    "text": "The cutting speed of 切削速度 rises.",
    "terms": [[4, 17, "A"], [4, 11, "B"], [21, 25, "A"], [23, 25, "B"]],
}
HEADS = {"OnePassDefiner": "symbol_definer", "TargetDefiner": "symbol_definer"}
HEADS |= {"BoundaryTerms": "nested_terms", "ConvolutionTerms": "nested_terms"}


def examples(nlp, *records):
    return [Example(nlp.make_doc(record["text"]), record_to_doc(nlp, record)) for record in records]


def build(encoder, *heads, embedded=False, tagger=False):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    tok2vec = LISTENER
    if embedded:
        spans = {"@misc": "spacy_defx.first_token.v1"}
        tok2vec = {
            **LISTENER,
            "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
            "name": encoder,
            "get_spans": spans,
        }
        tok2vec["tokenizer_config"] = {}
    else:
        nlp.add_pipe("transformer", config={"model": {"name": encoder}})
    if tagger:
        nlp.add_pipe("tagger", config={"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": LISTENER}}).add_label(
            "N"
        )
        nlp.get_pipe("tagger").add_label("V")
    for head in heads:
        nlp.add_pipe(HEADS[head], config={"model": {"@architectures": f"spacy_defx.{head}.v1", "tok2vec": tok2vec}})
    nlp.initialize(lambda: examples(nlp, SYMBOLS, TERMS))
    return nlp


def overfit(nlp):
    optimizer = FusedAdam(0.01, head_factor=0.3, weight_decay=0.0)
    batch = examples(nlp, SYMBOLS, TERMS)
    for _ in range(80):
        nlp.update(batch, sgd=optimizer)
    return nlp


def assert_learnt(nlp):
    scores = nlp.evaluate(examples(nlp, SYMBOLS, TERMS))
    assert {scores[key] for key in ("defs_full_acc", "terms_f") if key in scores} == {1.0}


def encoder_gradient(nlp, batch, **options):
    module = nlp.get_pipe("transformer").model.transformer
    for layer in [*module.modules(), *(m for _, p in nlp.pipeline for s in p.model.shims for m in s._model.modules())]:
        if isinstance(layer, torch.nn.Dropout):
            layer.p = 0.0
    module.zero_grad()
    nlp.update(batch, sgd=False, **options)
    gradient = module.encoder.layer[0].output.dense.weight.grad
    return np.zeros(1) if gradient is None else gradient.numpy().copy()


@pytest.fixture(scope="module")
def trained(tiny_encoder):
    return overfit(build(tiny_encoder(), "OnePassDefiner", "BoundaryTerms"))


@pytest.mark.parametrize(
    "heads, embedded", [(("ConvolutionTerms", "TargetDefiner"), False), (("OnePassDefiner",), True)]
)
def test_each_head_overfits_and_reloads(tiny_encoder, tmp_path, heads, embedded):
    nlp = overfit(build(tiny_encoder(), *heads, embedded=embedded))
    assert_learnt(nlp)
    nlp.to_disk(tmp_path)
    assert_learnt(spacy.load(tmp_path))


def test_from_bytes_source_and_replace_listeners(trained, tmp_path):
    assert_learnt(trained)
    copy = spacy.util.load_model_from_config(trained.config).from_bytes(trained.to_bytes())
    assert_learnt(copy)
    whole = spacy.blank("en")
    for name in copy.pipe_names:
        whole.add_pipe(name, source=copy)
    assert_learnt(whole)

    copy = spacy.util.load_model_from_config(trained.config).from_bytes(trained.to_bytes())
    copy.replace_listeners("transformer", "nested_terms", ["model.tok2vec"])
    alone = spacy.blank("en")
    alone.add_pipe("nested_terms", source=copy)
    alone.to_disk(tmp_path)
    assert_learnt(alone)
    assert_learnt(spacy.load(tmp_path))


def test_a_listener_without_its_transformer_is_an_error(trained):
    with trained.select_pipes(disable="transformer"), pytest.raises(DefxError, match="did not run"):
        trained("Here $q$ is the flux.")
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "symbol_definer", config={"model": {"@architectures": "spacy_defx.OnePassDefiner.v1", "tok2vec": LISTENER}}
    )
    with pytest.raises(DefxError, match="no transformer"):
        nlp("Here $q$ is the flux.")


@pytest.mark.parametrize("heads", [("OnePassDefiner", "BoundaryTerms"), ("BoundaryTerms", "OnePassDefiner")])
def test_the_shared_gradient_is_the_sum_of_both_tasks(tiny_encoder, heads):
    nlp = build(tiny_encoder(), *heads)
    symbols, terms, both = (
        encoder_gradient(nlp, examples(nlp, *batch)) for batch in ([SYMBOLS], [TERMS], [SYMBOLS, TERMS])
    )
    assert symbols.any() and terms.any()
    np.testing.assert_allclose(symbols + terms, both, rtol=1e-3, atol=1e-6)


def test_an_earlier_listeners_gradient_is_not_lost(tiny_encoder):
    nlp = build(tiny_encoder(), "OnePassDefiner", tagger=True)
    batch = [Example.from_dict(nlp.make_doc("heat flows"), {"tags": ["N", "V"]})]
    nlp.update(batch)  # the tagger's output layer starts at zero
    assert encoder_gradient(nlp, batch).any()


def test_a_frozen_transformer_gets_no_gradient(tiny_encoder):
    nlp = build(tiny_encoder(), "OnePassDefiner", "BoundaryTerms")
    batch = examples(nlp, SYMBOLS, TERMS)
    assert not encoder_gradient(nlp, batch, exclude=["transformer"], annotates=["transformer", "symbol_definer"]).any()
    assert any(p.grad.any() for p in nlp.get_pipe("nested_terms").shim.head.parameters())


def test_terms_that_cannot_be_learnt_are_reported(tiny_encoder, caplog):
    nlp = build(tiny_encoder(), "BoundaryTerms")
    record = {"text": "a b c d e f cutting", "terms": [[0, 11], [12, 15]]}
    nlp.initialize(lambda: examples(nlp, record))
    assert "of 2 gold terms" in caplog.text and "1 hold math or start or end inside a word" in caplog.text


def test_a_bare_letter_may_be_part_of_a_term(tiny_encoder, caplog):
    nlp = build(tiny_encoder(), "BoundaryTerms")
    record = {"text": "Both human T cells and $x$ rays", "terms": [[11, 18], [23, 31]]}
    nlp.initialize(lambda: examples(nlp, record))
    assert "of 2 gold terms" in caplog.text and "1 hold math" in caplog.text


def test_scorers(trained):
    def pair(gold, predicted):
        return [Example(*(record_to_doc(trained, record) for record in (predicted, gold)))]

    near_miss = SYMBOLS | {"symbols": [{"mentions": [[6, 7]], "definitions": [[21, 25]]}]}
    scores = trained.get_pipe("symbol_definer").score(pair(SYMBOLS, near_miss))
    assert [scores[f"defs_{key}"] for key in ("full_acc", "full_f", "partial_acc", "partial_f")] == [0.5, 0, 1, 1]
    scores = trained.get_pipe("nested_terms").score(pair(TERMS, TERMS | {"terms": TERMS["terms"][:3]}))
    assert (scores["terms_r"], scores["terms_outer_f"], scores["terms_inner_r"]) == (0.75, 1, 0.5)
    assert scores["terms_per_length"]["2"]["f"] == 1
