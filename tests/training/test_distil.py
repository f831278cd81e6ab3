import zlib

import srsly

from spacy_defx.training.distil import answer, unlabelled

LABELLED = (
    "Within this whole chapter $a$ is the wall temperature, $b$ is the gas temperature and $c$ is the oil temperature."
)
NEW = "Throughout these experiments $q$ denotes the heat flux."
PLAIN = "Afterwards the surface temperature was measured with several thermocouples."
HELD_OUT = "Nobody should ever learn from this sentence that $z$ is the height."


def test_the_teacher_answers_only_unlabelled_text_of_the_training_split(tmp_path, bundled):
    symbols = [
        {"mentions": [[at + 1, at + 2]], "definitions": [[at + 11, LABELLED.index("temperature", at) + 11]]}
        for at in map(LABELLED.index, ["$a$", "$b$", "$c$"])
    ]
    labels = []
    for split, paragraphs in {"train": [LABELLED, NEW, PLAIN], "test": [LABELLED, HELD_OUT]}.items():
        file = f"documents/{split}/a.md"
        (path := tmp_path / "public" / file).parent.mkdir(parents=True)
        path.write_text("\n\n".join(paragraphs))
        place = {"file": file, "start": 0, "end": len(LABELLED), "crc": zlib.crc32(LABELLED.encode())}
        labels.append({"doc": split, "split": split, "symbols": symbols, **place})
    (tmp_path / "labels").mkdir()
    srsly.write_jsonl(tmp_path / "labels/symbols_en.jsonl", labels)

    texts = unlabelled(tmp_path, inserted=5)
    assert len(texts) == 2 and texts[0] == NEW and "$x$" in texts[1]
    phrases = [r["text"][a:b] for r in answer(bundled(), texts) for s in r["symbols"] for a, b in s["definitions"]]
    assert phrases == ["heat flux", "surface temperature"]
