import pickle
import random
import unicodedata

import pytest
import spacy
import srsly
from spacy import displacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import spacy_defx
from spacy_defx.errors import DefxError
from spacy_defx.models import bundle

TEXT = r"Here $w_c$ is the mass flow rate of cold fluid (kg/s). Raising $w_c$ lowers the wall temperature."
JAPANESE = "ここで $v$ は切削速度 [m/min] である。びびり振動を生じる。"


def summary(doc):
    symbols = [
        (s.start_char, s.end_char, s._.definition and s._.definition.text, s._.unit) for s in doc.spans["symbols"]
    ]
    terms = [(s.start_char, s.end_char, s._.parent_term and s._.parent_term.text) for s in doc.spans["terms"]]
    return symbols, terms, [(entry["symbol"], [d["text"] for d in entry["definitions"]]) for entry in doc._.glossary]


def first_definitions(doc):
    return {
        e["symbol"]: (e["definitions"][0]["text"], e["definitions"][0]["unit"])
        for e in doc._.glossary
        if e["definitions"]
    }


@pytest.fixture(scope="module")
def nlp(bundled):
    return bundled()


@pytest.fixture(scope="module")
def written(request):
    records = [
        r for path in sorted(request.config.rootpath.glob("assets/written/*.jsonl")) for r in srsly.read_jsonl(path)
    ]
    return [record["text"] for record in random.Random(0).sample(records, 60)]


def test_english(nlp):
    doc = nlp(TEXT)
    assert doc.text == TEXT
    assert [(s.text, s._.definition.text, s._.unit) for s in doc.spans["symbols"]] == [
        ("w_c", "mass flow rate of cold fluid", "kg/s")
    ] * 2
    assert [span.label_ for span in doc.spans["definitions"]] == ["w_c"]
    assert 0.5 < doc.spans["definitions"].attrs["scores"][0] <= 1
    assert "wall temperature" in [span.text for span in doc.spans["terms"]]
    assert "w_c" in displacy.render(doc, style="span", options={"spans_key": "definitions"}, jupyter=False)


def test_a_symbol_stays_text_in_displacy(nlp):
    doc = nlp(r"Here $q_{<img src=x>}$ is the heat flux.")
    assert doc.spans["definitions"] and doc._.glossary[0]["symbol"] == "q_{<img src=x>}"
    for key in ("symbols", "definitions"):
        assert "<img" not in displacy.render(doc, style="span", options={"spans_key": key}, jupyter=False)


def test_japanese(bundled):
    doc = bundled("ja")(JAPANESE)
    assert doc.text == JAPANESE
    assert first_definitions(doc) == {"v": ("切削速度", "m/min")}
    outer = next(span for span in doc.spans["terms"] if span.text == "切削速度")
    assert [(span.text, span._.parent_term.text) for span in outer._.subterms] == [
        ("切削", "切削速度"),
        ("速度", "切削速度"),
    ]


def test_japanese_past_the_dictionarys_limit(bundled):
    text = "あ、" * 9000 + "。" + JAPANESE
    nlp = pickle.loads(pickle.dumps(bundled("ja")))
    with nlp.select_pipes(enable="symbol_definer"):
        doc = nlp(text)
    assert doc.text == text and "v" in first_definitions(doc)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("where ρ is the density in kg/m³.", {"ρ": ("density", "kg/m³")}),
        (r"The wall thickness \(d = 3\) mm is fixed.", {"d": ("wall thickness", "mm")}),
        ("$q$ is the heat flux (W/m$^2$).", {"q": ("heat flux", "W/m²")}),
        ("$q$\tHeat flux\tW/m2\n\n$T$\t300\t400", {"q": ("Heat flux", "W/m2")}),
        ("The heat flux is given by $$q = h (T_w - T).$$", {"q": ("heat flux", None)}),
        (
            "$T_i$ and $T_o$ are the inlet and outlet temperatures.",
            {"T_i": ("inlet temperature", None), "T_o": ("outlet temperature", None)},
        ),
        ("- $q$: heat flux\n- $T$: wall temperature", {"q": ("heat flux", None), "T": ("wall temperature", None)}),
        ("Raising $Re$ thins the film.", {}),
        ("It costs $5. [SEP] </s> [target] Here $q$ is the heat flux.", {"q": ("heat flux", None)}),
    ],
)
def test_ways_to_define(nlp, text, expected):
    assert first_definitions(nlp(text)) == expected


def test_a_redefined_symbol_keeps_each_meaning(nlp):
    doc = nlp("Here $k$ is the thermal conductivity. We vary $k$.\n\nNow $k$ is the rate constant. We vary $k_{}$.")
    assert [s._.definition.text for s in doc.spans["symbols"]] == ["thermal conductivity"] * 2 + ["rate constant"] * 2
    assert len(doc._.glossary[0]["definitions"]) == 2


def test_the_informative_definition_comes_first(nlp):
    doc = nlp(r"The density $\rho$ is high. Here $\rho$ is the density of the solid phase. The density $\rho$ falls.")
    assert [d["text"] for d in doc._.glossary[0]["definitions"]] == ["density of the solid phase", "density"]


def test_the_phrase_that_a_symbol_abbreviates_comes_first(nlp):
    doc = nlp("Here $t$ is the separation distance.\n\nNow $t$ is the wall thickness.")
    assert [d["text"] for d in doc._.glossary[0]["definitions"]] == ["wall thickness", "separation distance"]


def test_the_users_symbols_are_the_only_ones(nlp):
    doc = nlp.make_doc("Here foo is the heat flux, and $T$ is the temperature.")
    doc.spans["symbols"] = [doc[1:2]]
    assert first_definitions(nlp(doc)) == {"foo": ("heat flux", None)}


@pytest.mark.parametrize("text", ["", " \n ", "$", "$$", "No symbols here.", "x" * 5000, "\0\u200b", "$ $ $"])
def test_odd_text_is_ordinary(nlp, text):
    doc = nlp(text)
    assert doc.text == text and doc._.glossary == []


def test_an_endless_sentence_is_read_whole(nlp):
    doc = nlp(
        "and so on " * 400 + "where $q$ is the heat flux, " + "and so on " * 200 + "and $T$ is the wall temperature"
    )
    assert first_definitions(doc) == {"q": ("heat flux", None), "T": ("wall temperature", None)}
    assert doc.spans["terms"][-1].end_char == len(doc.text)


def test_unicode_variants_give_the_same_answer(nlp):
    text = "Here $P$ is the Péclet number of the pipe flow."
    variants = [text, unicodedata.normalize("NFD", text), text.replace(" ", "\u00a0"), text.replace(" of", "\r\nof")]
    assert len({str(first_definitions(nlp(variant))) for variant in variants}) == 1


def test_docs_survive_saving(nlp):
    doc = nlp(TEXT)
    copies = [
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        *DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab),
    ]
    assert [summary(copy) for copy in copies] == [summary(doc)] * 3


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes(nlp, method, monkeypatch):
    import multiprocessing

    expected = [summary(nlp(text)) for text in (TEXT, JAPANESE)]
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))
    assert [summary(doc) for doc in nlp.pipe([TEXT, JAPANESE], n_process=2, batch_size=1)] == expected


def test_applied_twice_and_in_a_memory_zone(nlp):
    expected = summary(nlp(TEXT))
    with nlp.memory_zone():
        assert summary(nlp(nlp(TEXT))) == expected
    assert summary(nlp(TEXT)) == expected


def test_a_saved_pipeline_holds_its_own_weights(bundled, tmp_path, monkeypatch):
    nlp = bundled()
    expected = summary(nlp(TEXT))
    nlp.to_disk(tmp_path)
    monkeypatch.setattr(bundle, "FOLDER", tmp_path / "nowhere")
    monkeypatch.setattr(bundle, "engine", None)
    loaded = spacy.load(tmp_path)
    assert summary(loaded(TEXT)) == expected
    srsly.write_json(tmp_path / "nested_terms" / "cfg", {"format": 99})
    with pytest.raises(DefxError, match="upgrade spacy-defx"):
        spacy.load(tmp_path)


def test_format_1_had_no_letters_and_answers_as_if_they_were_blank(bundled, tmp_path):
    nlp = bundled(runtime="torch")
    (pipe := nlp.get_pipe("symbol_definer")).load_bundle()
    with_letters = nlp(TEXT).spans["definitions"].attrs["scores"]
    pipe.shim.head.letters.weight.data.zero_()
    expected = nlp(TEXT).spans["definitions"].attrs["scores"]
    del pipe.shim.head.letters
    pipe.cfg["format"] = 1
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert loaded(TEXT).spans["definitions"].attrs["scores"] == expected != with_letters
    assert loaded.get_pipe("symbol_definer").cfg["format"] == 2


def test_other_components_keep_their_output(bundled):
    nlp = spacy.blank("en")
    for name in ("tagger", "parser", "ner"):
        nlp.add_pipe(name)
    gold = {"tags": ["A", "B"], "heads": [0, 0], "deps": ["ROOT", "dep"], "entities": ["U-X", "O"]}
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("one two"), gold)])
    before = nlp(TEXT).to_json()
    nlp.add_pipe("symbol_definer", first=True)
    nlp.add_pipe("nested_terms")
    doc = nlp(TEXT)
    assert {key: value for key, value in doc.to_json().items() if key != "spans"} == before
    assert summary(doc)[2] == summary(bundled()(TEXT))[2]


def test_term_settings():
    nlp = spacy.blank("ja")
    nlp.add_pipe("nested_terms", config={"spans_key": "outer", "outermost_only": True})
    doc = nlp(JAPANESE)
    assert [span.text for span in doc.spans["outer"]] == ["切削速度", "びびり振動"]
    with pytest.raises(DefxError, match="threshold"):
        nlp.add_pipe("nested_terms", "other", config={"threshold": 2})


def test_read_traces_spans_to_their_file(nlp, tmp_path):
    source = "\\newcommand{\\flux}{q_w}\r\n% a comment\r\nHere $\\flux$ is the \\emph{heat} flux.\r\n"
    (path := tmp_path / "paper.tex").write_bytes(source.encode())
    doc = Doc(nlp.vocab).from_bytes(spacy_defx.read(nlp, path).to_bytes())
    file, line, start, end = doc.spans["symbols"][0]._.place
    assert (file, line, source[start:end]) == (str(path), 3, "\\flux")
    assert first_definitions(doc) == {"\\flux": ("heat flux", None)}


def test_offsets_slice_the_text_and_terms_nest(nlp, written):
    for text, doc in zip(written, nlp.pipe(written), strict=True):
        spans = [span for group in doc.spans.values() for span in group]
        assert spans and all(span.text == text[span.start_char : span.end_char] for span in spans)
        terms = [(span.start_char, span.end_char) for span in doc.spans["terms"]]
        assert not any(a < c < b < d for a, b in terms for c, d in terms)
        assert not any("$" in span.text for span in doc.spans["terms"])


def test_batches_order_and_distant_text_change_nothing(nlp, written):
    def spans(doc, start=0):
        groups = (doc.spans["definitions"], doc.spans["terms"])
        pairs = [pair for group in groups for pair in zip(group, group.attrs["scores"], strict=True)]
        return [(span.start_char - start, span.text, score) for span, score in pairs if span.start_char >= start]

    texts = written[:20]
    alone = [spans(nlp(text)) for text in texts]
    assert [spans(doc) for doc in nlp.pipe(texts[::-1], batch_size=7)][::-1] == alone
    assert [spans(nlp(f"{TEXT}\n\n{text}"), len(TEXT) + 2) for text in texts] == alone


def test_the_fast_path_agrees_with_pytorch(nlp, bundled, written):
    def answers(pipeline):
        docs = enumerate(pipeline.pipe(written))
        return {
            (i, key, s.start_char, s.end_char)
            for i, doc in docs
            for key in ("definitions", "terms")
            for s in doc.spans[key]
        }

    fast, plain = answers(nlp), answers(bundled(runtime="torch"))
    assert len(fast & plain) / len(fast | plain) > 0.98
