import re
from pathlib import Path

import pytest

from spacy_defx.training.templates import generate

FOLDER = Path(__file__).parents[2] / "assets" / "templates"


def labels(record):
    text = record["text"]
    return [(text[slice(*s["mentions"][0])], [text[a:b] for a, b in s["definitions"]]) for s in record["symbols"]]


def table(name):
    return [line.split("\t") for line in (FOLDER / name).read_text(encoding="utf-8").splitlines()[1:] if line]


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_seed_decides_the_records(lang):
    assert generate(FOLDER, lang, 30, 1) == generate(FOLDER, lang, 30, 1) != generate(FOLDER, lang, 30, 2)


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_offsets_slice_to_each_symbol_and_its_own_phrase(lang):
    quantities = {(symbol, phrase) for symbol, phrase, _ in table(f"quantities_{lang}.tsv")}
    phrases = {phrase for _, phrase in quantities}
    shared = {}
    for _, heads, parts in table(f"shared_{lang}.tsv"):
        for base, head in (entry.split("=") for entry in heads.split(";")):
            for sub, part in (entry.split("=") for entry in parts.split(";")):
                shared.setdefault(f"{base}_{sub}", []).append((head, part))
    records = generate(FOLDER, lang, 1000)
    assert len({record["id"] for record in records}) == 1000
    assert 60 < sum("$" not in record["text"] for record in records) < 140
    assert 60 < sum(not record["symbols"][0]["definitions"] for record in records) < 140
    for record in records:
        text, found = record["text"], labels(record)
        assert not re.search(r"[⟦⟧<>|]|%[hlpsu]|  ", text)
        assert len(dict(found)) == len(found) >= 2
        if "$" not in text:
            assert not re.search(r"[\\_^{}]", text)
        for symbol, definitions in found:
            for phrase in definitions:
                assert phrase == phrase.strip() and not phrase.lower().startswith("the ")
                if "$" not in text:
                    assert phrase in phrases or any(head in phrase for rows in shared.values() for head, _ in rows)
                elif (symbol, phrase) not in quantities:
                    assert any(h in phrase and p in phrase for h, p in shared[re.sub("[{}]", "", symbol)])
            assert "$" not in text or f"${symbol}$" in text


@pytest.mark.parametrize(
    ("pattern", "first", "second"),
    [
        ("%l %h", "gas and liquid densities", "liquid densities"),
        ("%h of the %l", "densities of the gas", "densities of the gas and liquid"),
        ("%h of the %l phases", "densities of the gas and liquid phases", "densities of the gas and liquid phases"),
    ],
)
def test_a_label_is_the_shortest_span_with_the_conjunct_and_the_shared_words(tmp_path, pattern, first, second):
    frame = "{symbols shared} are {phrases shared}."
    files = {
        "quantities": "m\tmass\tkg",
        "shared": f"{pattern}\td=densities\tg=gas;l=liquid",
        "frames": "\n".join(f"{kind}\t{frame}" for kind in ("parallel", "shared", "run-on", "used")),
    }
    for name, body in files.items():
        (tmp_path / f"{name}_en.tsv").write_text(f"header\n{body}\n", encoding="utf-8")
    for record in generate(tmp_path, "en", 20):
        assert [definitions for _, definitions in labels(record)] == [[first], [second]]
