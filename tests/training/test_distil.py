import zlib

import numpy as np
import pytest
import spacy
import srsly

from spacy_defx.corpus.docs import record_to_doc
from spacy_defx.training import student
from spacy_defx.training.datasets import as_typed
from spacy_defx.training.teacher import read_notes, write_notes
from spacy_defx.training.unlabelled import unlabelled

LABELLED = (
    "Within this whole chapter $a$ is the wall temperature, $b$ is the gas temperature and $c$ is the oil temperature."
)
NEW = "Throughout these experiments $q$ denotes the heat flux."
PLAIN = "Afterwards the surface temperature was measured with several thermocouples."
HELD_OUT = "Nobody should ever learn from this sentence that $z$ is the height."
SYMBOLS = [
    {"mentions": [[at + 1, at + 2]], "definitions": [[at + 11, LABELLED.index("temperature", at) + 11]]}
    for at in map(LABELLED.index, ["$a$", "$b$", "$c$"])
]


def test_the_teacher_is_asked_only_about_the_training_split(tmp_path):
    labels = []
    for split, paragraphs in {"train": [LABELLED, NEW, PLAIN, NEW], "test": [LABELLED, HELD_OUT]}.items():
        file = f"documents/{split}/a.md"
        (path := tmp_path / "public" / file).parent.mkdir(parents=True)
        path.write_text("\n\n".join(paragraphs))
        place = {"file": file, "start": 0, "end": len(LABELLED), "crc": zlib.crc32(LABELLED.encode())}
        labels.append({"doc": split, "split": split, "symbols": SYMBOLS, **place})
    (tmp_path / "labels").mkdir()
    srsly.write_jsonl(tmp_path / "labels/symbols_en.jsonl", labels)
    (tmp_path / "symlink_held_out.txt").touch()

    inserted, *real = sorted(unlabelled(tmp_path))
    assert real == [NEW, LABELLED] and inserted.startswith("Afterwards") and "$x" in inserted


def test_notes_for_other_texts_are_replaced(tmp_path, bundled):
    (teacher := bundled()).get_pipe("symbol_definer").load_bundle()
    write_notes(teacher, [LABELLED], tmp_path)
    write_notes(teacher, [NEW, PLAIN], tmp_path)
    (note,) = read_notes(tmp_path)
    assert note["text"] == NEW and note["chances"][0, 0] > 0.5


@pytest.fixture
def train(tmp_path, bundled, tiny_encoder, monkeypatch):
    """Trains a tiny, new pipeline on one labelled sentence and the bundled model's notes on another."""
    for name, value in {"LEARN_RATE": 1e-3, "WARMUP": 1, "CHECKPOINT_STEPS": 20}.items():
        monkeypatch.setattr(student, name, value)
    (teacher := bundled()).get_pipe("symbol_definer").load_bundle()
    write_notes(teacher, [NEW], tmp_path / "notes")

    def run(report):
        encoder = tiny_encoder()
        spacy.util.fix_random_seed(0)
        nlp = spacy.blank("en")
        nlp.add_pipe("transformer", config={"model": {"name": encoder}})
        listener = {"@architectures": "spacy-transformers.TransformerListener.v1"}
        for name in ("symbol_definer", "nested_terms"):
            tok2vec = listener | {"pooling": {"@layers": "reduce_mean.v1"}}
            nlp.add_pipe(name, config={"model": {"tok2vec": tok2vec}})
        doc = record_to_doc(nlp, {"text": LABELLED, "symbols": SYMBOLS, "terms": [SYMBOLS[0]["definitions"][0]]})
        nlp.initialize(lambda: [spacy.training.Example(nlp.make_doc(LABELLED), doc)])
        student.train_student(nlp, [doc], read_notes(tmp_path / "notes"), 60, tmp_path, report)
        return nlp

    return run


def test_an_interrupted_student_goes_on_and_learns_from_both(train):
    def interrupt(line):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(interrupt)
    lines = []
    nlp = train(lines.append)
    assert [line.split(":")[0] for line in lines] == ["step 40", "step 60"]
    assert np.diff([float(line.split()[6]) for line in lines]) < 0  # the loss on the teacher's vectors
    noted, labelled = nlp.pipe([NEW, LABELLED])
    assert [span.text for span in noted.spans["definitions"]] == ["heat flux"]
    assert labelled.spans["definitions"][1].text == "gas temperature"


def test_symlinks_spacing_is_undone():
    assert as_typed("The one - photon rate ( $r$ ) , Bob 's $a - b$ .") == "The one-photon rate ($r$), Bob's $a-b$."
