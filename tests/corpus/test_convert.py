import json
import random
import zlib

import pytest
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_defx.corpus.convert import convert, load_labelled
from spacy_defx.errors import DefxError

PARAGRAPH = {
    "id": "p/1",
    "document": "p",
    "topic": "physics",
    "text": "Let $m$ be the mass .",
    "entity": {
        "T1": {"label": "SYMBOL", "start": 5, "end": 6, "text": "m"},
        "T2": {"label": "PRIMARY", "start": 11, "end": 19, "text": "the mass"},
    },
    "relation": {"R1": {"label": "Direct", "arg0": "T2", "arg1": "T1"}},
}
RECORD = {"id": "r", "text": "tool wear", "terms": [[0, 9, "TERM"], [0, 4, "TERM"]]}


def write(path, *records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def run(paths, output, lang=None):
    messages = []
    return convert(paths, output, lang=lang, encoding="utf-8", report=messages.append), messages


def docs(path):
    return list(DocBin().from_disk(path).get_docs(Vocab()))


def test_a_mixed_folder_converts_and_the_summary_counts_losses(tmp_path):
    write(tmp_path / "言葉 1" / "a.JSONL", RECORD, {"id": "no text"}, {"id": "s", "text": "", "symbols": [{}]})
    write(tmp_path / "b.json", {"p/1": PARAGRAPH, "p/2": {"text": "unlabelled"}})
    write(tmp_path / "settings.json", {"colour": "red"})
    write(tmp_path / ".hidden" / "c.jsonl", RECORD)
    (tmp_path / "d.TXT").write_text("a b c")
    (tmp_path / "d.ANN").write_text("T1\tA 0 1\ta\nT2\tA 0 1;4 5\ta c\nA1\tSure T1\n")
    output = tmp_path / "out.spacy"
    summary, messages = run([tmp_path, tmp_path / "d.TXT"], output)
    assert summary == (
        f"{output}: kept: documents 4, terms 3, symbols 1, definitions 1; "
        "lost: records 2, discontinuous spans 1, files 1, labels 1; not used: attributes 1"
    )
    assert len(messages) == 5
    found = docs(output)
    assert [("symbols" in doc.spans, "terms" in doc.spans) for doc in found[:2]] == [(True, False), (False, True)]
    assert [(span.text, span.label_) for span in found[0].spans["definitions"]] == [("mass", "m")]
    assert run([tmp_path], output)[0] == summary


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_offsets_survive_exactly(tmp_path, lang):
    rng = random.Random(0)
    pieces = ["切削速度", "flux", "$x_i$", " ", "  ", "\r\n", "\u3000", "\xa0", "e\u0301", "𝛼", "…", "。", "ｶﾞ", "\t"]
    records = []
    for number in range(150):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        spans = [sorted(rng.sample(range(len(text) + 1), 2)) for _ in range(7)]
        symbol = {"symbol": "x", "mentions": sorted(spans[:2]), "definitions": [spans[2]], "unit": spans[3]}
        terms = sorted([*span, rng.choice("AB")] for span in spans[4 : rng.randint(4, 7)])
        records.append({"id": str(number), "doc": "d", "lang": lang, "text": text, "symbols": [symbol], "terms": terms})
    run([write(tmp_path / "a.jsonl", *records)], tmp_path / "a.spacy")
    assert load_labelled([tmp_path / "a.spacy"], report=pytest.fail) == records


def test_long_japanese_is_detected_and_inner_terms_get_their_own_tokens(tmp_path):
    text = "旋盤で丸棒を削る。" * 2000 + "工作物"
    end = len(text)
    corpus = write(tmp_path / "a.jsonl", {"id": "a", "text": text, "terms": [[end - 3, end], [end - 3, end - 2]]})
    run([corpus], tmp_path / "a.spacy")
    (doc,) = docs(tmp_path / "a.spacy")
    assert doc.text == text and doc[0].text == "旋盤"
    assert [[token.text for token in span] for span in doc.spans["terms"]][0] == ["工"]


def test_one_enormous_word_converts(tmp_path):
    corpus = write(tmp_path / "a.jsonl", {"id": "a", "text": "(" * 1_100_000, "terms": [[1, 3]]})
    run([corpus], tmp_path / "a.spacy")
    assert load_labelled([tmp_path / "a.spacy"], report=pytest.fail)[0]["terms"] == [[1, 3, "TERM"]]


def test_a_spacy_file_from_elsewhere_is_read(tmp_path):
    doc = Doc(Vocab(), words=["q", "is", "flux"], spaces=[True, True, False])
    doc.spans["symbols"] = [doc[:1]]
    doc.spans["definitions"] = [Span(doc, 2, 3, "q"), Span(doc, 1, 2, "z")]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    messages = []
    (record,) = load_labelled([tmp_path / "a.spacy"], report=messages.append)
    symbols = [{"symbol": "q", "mentions": [[0, 1]], "definitions": [[5, 9]]}]
    assert record == {"id": "a-1", "text": "q is flux", "symbols": symbols}
    assert len(messages) == 1 and "a.spacy: document 1: the label 'z'" in messages[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bad.spacy", b"text", "damaged"),
        ("bad.spacy", zlib.compress(b"\x01"), "damaged"),
        ("bad.jsonl", b"\xff", "--encoding"),
        ("bad.jsonl", b"", "no record"),
        ("bad.json", b"[" * 5000, "no record"),
        ("bad.txt", b"no annotations", "not labelled data"),
        ("bad.ann", None, "no such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_the_earlier_output_stays(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    output = tmp_path / "out.spacy"
    output.write_bytes(b"earlier")
    with pytest.raises(DefxError, match=f"{name}.*{cause}"):
        run([tmp_path / name], output)
    assert output.read_bytes() == b"earlier"


def test_an_input_is_never_overwritten(tmp_path):
    corpus = write(tmp_path / "a.jsonl", RECORD)
    with pytest.raises(DefxError, match="ends in .spacy"):
        run([corpus], corpus)
    with pytest.raises(DefxError, match="also an input"):
        run([corpus, tmp_path / "a.spacy"], tmp_path / "a.spacy")


def test_links_out_of_a_folder_are_not_followed(tmp_path):
    folder = write(tmp_path / "in" / "a.jsonl", RECORD).parent
    outside = write(tmp_path / "out" / "b.jsonl", RECORD | {"id": "outside"})
    (folder / "c.ann").write_text("")
    for name, target in {"b.jsonl": outside, "c.txt": outside, "d": outside.parent}.items():
        (folder / name).symlink_to(target)
    messages = []
    assert load_labelled([folder], report=messages.append) == [RECORD]
    assert ["leads outside" in message for message in messages] == [True] * 3
