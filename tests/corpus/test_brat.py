import random

import pytest

from spacy_defx.corpus.convert import load_labelled
from spacy_defx.result import Result
from spacy_defx.writers.brat import brat_files

TEXT = "Notation\nHere x_i is the feed rate (mm/s).\nA high x_{i} wears the\ncutting tool.\n"


def entity(name, label, quote, text=TEXT):
    start = text.index(quote)
    return f"{name}\t{label} {start} {start + len(quote)}\t{quote}"


def quoted(record, spans):
    return [record["text"][span[0] : span[1]] for span in spans]


@pytest.fixture
def load(tmp_path):
    def load(lines, text=TEXT):
        (tmp_path / "a.txt").write_bytes(text.encode())
        (tmp_path / "a.ann").write_bytes("\n".join(lines).encode())
        messages = []
        (record,) = load_labelled([tmp_path], report=messages.append)
        return record, [message.removeprefix(f"{tmp_path / 'a.ann'}:") for message in messages]

    return load


def test_terms_keep_their_labels_and_other_annotations_are_no_fault(load):
    terms = [entity("T1", "QUANTITY", "feed rate"), entity("T2", "two words", "feed"), entity("T3", "A", " tool")]
    record, messages = load([*terms, "R1\tPart Arg1:T2 Arg2:T1", "A1\tSure T1", "#1\tAnnotatorNotes T1\tso\u2028so"])
    assert quoted(record, record["terms"]) == ["feed", "feed rate", "tool"]
    assert [term[2] for term in record["terms"]] == ["two words", "QUANTITY", "A"]
    assert "symbols" not in record and not messages


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize("links", [("T3 Arg2:T1", "T4 Arg2:T1"), ("T2 Arg2:T3", "T4 Arg2:T3")])
def test_relations_give_a_symbol_its_definition_and_unit(load, case, links):
    quotes = [("Symbol", "x_i"), ("Symbol", "x_{i}"), ("Definition", "feed rate"), ("Unit", "mm/s")]
    lines = [f"R{number}\tAny Arg1:{link}" for number, link in enumerate(links)]
    record, messages = load(lines + [entity(f"T{n}", case(label), quote) for n, (label, quote) in enumerate(quotes, 1)])
    (symbol,) = record["symbols"]
    assert quoted(record, symbol["mentions"]) == ["x_i", "x_{i}"]
    assert quoted(record, [*symbol["definitions"], symbol["unit"]]) == ["feed rate", "mm/s"]
    assert "terms" not in record and not messages


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T2\tA 0 8;14 17\tNotation x_i", "discontinuous"),
        ("T2\tA 1 9\tNotation", "wrong offsets"),
        ("T2\tA 8 0\tNotation", "wrong offsets"),
        ("T2\tA 74 999\ttool.", "wrong offsets"),
        (entity("T1", "A", "tool"), "duplicate id"),
        ("T2\tA zero eight\tNotation", "not a brat annotation"),
        (entity("T2", "Definition", "feed rate"), "linked to no Symbol"),
        ("R1\tDefines Arg1:T9 Arg2:T1", "a relation must link"),
    ],
)
def test_a_loss_is_reported_with_its_line(load, line, cause):
    record, (message,) = load([entity("T1", "Symbol", "x_i"), "", line])
    assert message.startswith("3: ") and cause in message
    assert record["symbols"] == [{"symbol": "x_i", "mentions": [[14, 17]], "definitions": []}]
    assert "terms" not in record


@pytest.mark.parametrize("counted", [True, False])
@pytest.mark.parametrize(("mark", "end"), [("\ufeff", "\n"), ("", "\r\n"), ("\ufeff", "\r\n")])
def test_offsets_may_or_may_not_count_marks_and_carriage_returns(load, counted, mark, end):
    text = mark + TEXT.replace("\n", end)
    quotes = ["Notation", "feed rate", "cutting tool"]
    lines = [entity(f"T{n}", "A", quote, text if counted else TEXT) + end[:-1] for n, quote in enumerate(quotes)]
    record, messages = load([mark + lines[0], *lines[1:]], text)
    assert quoted(record, record["terms"]) == quotes
    assert record["text"].startswith("Notation") and not messages


def test_a_missing_text_is_reported(tmp_path, load):
    (tmp_path / "b.ann").write_text("")
    assert load([])[1] == [f"{tmp_path / 'b.ann'}:1: its text, b.txt, is missing"]


def test_what_extract_writes_reads_back(load):
    rng = random.Random(0)
    for _ in range(50):
        text, places = "", []
        for word in ["q", "z", *rng.choices(["flux", "切削", "𝛼é", "wall"], k=8)]:
            places.append([len(text), len(text) + len(word)])
            text += word + rng.choice([" ", "", "\n", "\r\n", "\t", "\u2028", " \n "])
        phrase, outer = [places[2][0], places[4][1]], [places[4][0], places[9][1]]
        q, z, definition = ({"start": start, "end": end} for start, end in (*places[:2], phrase))
        definition |= {"text": "flux", "unit": None, "mention": 0, "score": 1.0, "terms": []}
        symbols = [
            {"symbol": "q", "display": "q", "mentions": [q | {"definition": 0}], "definitions": [definition]},
            {"symbol": "z", "display": "z", "mentions": [z | {"definition": None}], "definitions": []},
        ]
        terms = [{"start": start, "end": end, "label": "TERM"} for start, end in (outer, places[6])]
        files = brat_files(Result("a", "en", text, symbols, terms))
        record, messages = load([files[".ann"]], files[".txt"])
        assert record["text"] == text and not messages
        assert record["terms"] == [[*outer, "TERM"], [*places[6], "TERM"]]
        assert record["symbols"] == [
            {"symbol": "q", "mentions": [places[0]], "definitions": [phrase]},
            {"symbol": "z", "mentions": [places[1]], "definitions": []},
        ]
