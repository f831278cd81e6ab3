"""Go on training from the bundled weights, on a small corpus of the user's."""

from pathlib import Path

import spacy
from spacy.training import Example

from ..corpus.docs import record_to_doc
from ..errors import DefxError
from ..extract import FACTORIES
from .batching import batch_similar
from .datasets import Record, split_sentences
from .optimizer import FusedAdam

BATCH_PIECES = 256
LEARN_RATE = 3e-5


def finetune(records: list[Record], output: Path, lang: str, epochs: int) -> str:
    """A component for which the corpus has no labels keeps its weights. Returns a summary."""
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise DefxError(f"{output}: exists already; name a new folder")
    sentences = [sentence for record in records for sentence in split_sentences(record)]
    trained = [factory for task, factory in FACTORIES.items() if any(sentence.get(task) for sentence in sentences)]
    if not trained:
        raise DefxError("the corpus has no labelled symbols or terms")
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank(lang)
    for factory in FACTORIES.values():
        nlp.add_pipe(factory, config={"model": {"train_embeddings": False}})
    examples = [Example(nlp.make_doc(s["text"]), record_to_doc(nlp, s)) for s in sentences]
    nlp.initialize(lambda: examples)
    optimizer = FusedAdam(LEARN_RATE, head_factor=20, weight_decay=0.0)
    with nlp.select_pipes(enable=trained):
        for _ in range(epochs):
            for batch in batch_similar(examples, BATCH_PIECES):
                nlp.update(batch, sgd=optimizer)
    nlp.to_disk(output)
    return f"{output}: trained {' and '.join(trained)} on {len(sentences)} sentences"
