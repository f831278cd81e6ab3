import csv
import io
import json
import re

import pytest
from rich.cells import cell_len

from spacy_defx.errors import DefxError
from spacy_defx.source import Source
from spacy_defx.writers import BRAT_CONFIG, FORMATS, brat_files, render

STREAMED = [name for name in FORMATS if name != "brat"]


def output(format, *results, **options):
    return "".join(render(format, results, **options))


def sheet(*results):
    return list(csv.DictReader(io.StringIO(output("csv", *results).encode().decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("format", STREAMED)
def test_no_control_character_is_written(format, jumbled, make):
    text = output(format, *jumbled, make("")) + output(format)
    assert not re.search("[\0-\t\v\f\x0e-\x1f\x7f-\x9f\u2028\u202e\ud800-\udfff]", text)


@pytest.mark.parametrize("format", STREAMED)
def test_output_starts_before_the_input_ends(format, english):
    results = iter([english] * 100)
    assert any("flux" in piece for piece in render(format, results))
    assert list(results)


def test_an_unknown_format_is_refused():
    with pytest.raises(DefxError, match="pdf"):
        render("pdf", [])


def test_jsonl_is_the_record_with_its_tree(japanese, jumbled):
    records = [json.loads(line) for line in output("jsonl", japanese, *jumbled).splitlines()]
    assert [node["text"] for node in records[0]["term_tree"]] == ["速度", "切削", "摩耗"]
    for record, result in zip(records, [japanese, *jumbled], strict=True):
        assert record == result.record | {"term_tree": record["term_tree"]}


def test_table(english, japanese):
    english.source = Source("a.tex", english.text, {"a.tex": english.text}, [(0, "a.tex", 0, len(english.text))])
    table = output("table", english, japanese, width=80)
    assert re.search(r"^q +heat flux +W/m² +line 1\n +electric charge +C +line 5$", table, re.MULTILINE)
    assert "No definition found: ξ" in table
    assert "across 2 documents" in table
    assert "速度 (2)\n└─ 切削速度 (2)  → 切削\n" in table


def test_table_marks_a_doubtful_definition(english):
    english.symbols[0]["definitions"][1]["score"] = 0.3
    assert re.findall(r"(\w+) \(\?\)", output("table", english, width=80)) == ["charge"]


@pytest.mark.parametrize("width", [8, 20, 49, 50, 51, 80])
def test_table_wraps_and_loses_nothing(make, jumbled, width):
    phrase = "熱" * 70 + " " + "Z" * 90
    table = output("table", make(f"$x$ {phrase}", {"x": [(phrase, "秒" * 20)]}, ["熱" * 70]), *jumbled[:8], width=width)
    assert max(map(cell_len, table.splitlines())) <= width
    assert [table.count(character) for character in "熱Z秒"] == [140, 90, 20]


def test_table_says_how_many_terms_it_leaves_out(make):
    terms = [f"<{number}>" for number in range(100)]
    assert "88 more terms in the html" in output("table", make(" ".join(terms), terms=terms), width=80)


def test_csv(english, japanese):
    assert output("csv").startswith("\ufeff")
    rows = sheet(english, japanese)
    symbols = [(row["name"], row["definition"], row["unit"]) for row in rows if row["kind"] == "symbol"]
    assert symbols[1:] == [("q", "electric charge", "C"), ("v_c", "cutting speed", ""), ("ξ", "", ""), symbols[-1]]
    term = next(row for row in rows if row["name"] == "切削速度")
    assert (term["document"], term["count"], term["head"], term["links"]) == ("旋削", "2", "速度", "切削")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1"])
def test_csv_cells_are_never_formulas(make, text):
    [row] = sheet(make(f"$x$ {text}", {"x": [(text, "-")]}, name=text))
    assert (row["document"], row["definition"], row["unit"]) == (f"'{text}", f"'{text}", "-")


def test_brat_relates_a_definition_across_a_line_break(make):
    files = brat_files(make("$q$ is the heat\r\nflux", {"q": [("heat\r\nflux", None)]}, ["flux"], label="my label"))
    assert files[".ann"].splitlines()[:4] == [
        "T1\tSYMBOL 1 2\tq",
        "T2\tDEFINITION 11 15;17 21\theat flux",
        "T3\tmy_label 17 21\tflux",
        "R1\tDefines Arg1:T2 Arg2:T1\t",
    ]
    assert "Defines\tArg1:DEFINITION, Arg2:SYMBOL" in BRAT_CONFIG["annotation.conf"]


def test_brat_offsets_slice_the_text(jumbled):
    for result in jumbled:
        files = {suffix: content.encode().decode() for suffix, content in brat_files(result).items()}
        lines = [line.split("\t") for line in files[".ann"].splitlines()]
        for name, fields, text in lines:
            if name[0] == "T":
                pairs = (map(int, pair.split()) for pair in fields.split(" ", 1)[1].split(";"))
                assert " ".join(files[".txt"][start:end] for start, end in pairs) == text
            else:
                assert set(re.findall(r"T\d+", fields)) <= {line[0] for line in lines}
