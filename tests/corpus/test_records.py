import json
import random

import pytest

from spacy_defx.corpus import records
from spacy_defx.corpus.records import read_records
from spacy_defx.errors import DefxError

GOOD = {
    "id": "a",
    "text": "Let q be flux (W).",
    "symbols": [{"symbol": "q", "mentions": [[4, 5]], "definitions": [[9, 13]], "unit": [15, 16]}],
    "terms": [[9, 13], [9, 13, "QUANTITY"]],
    "source": {"page": 3},
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "corpus.jsonl"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        messages = []
        found = list(read_records(path, report=messages.append, **options))
        return found, [message.removeprefix(f"{path}:") for message in messages]

    return read


def test_marks_line_ends_and_blank_lines_change_nothing(read):
    other = {"id": "b", "text": "one\u2028two\x85三"}
    content = f"\ufeff{json.dumps(GOOD)}\r\n\r\n  \n\ufeff{json.dumps(other, ensure_ascii=False)}"
    assert read(content) == ([GOOD, other], [])


def test_nulls_are_absent_and_a_numeric_id_is_a_string(read):
    line = '{"id": 7, "text": "", "lang": null, "terms": null, "symbols": [{"unit": null}]}'
    assert read(line) == ([{"id": "7", "text": "", "symbols": [{"mentions": []}]}], [])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"id": "x", "text": ', "not JSON"),
        ("[1]", "JSON object"),
        ('{"text": "abc"}', 'no "id"'),
        ('{"id": "x"}', 'no "text"'),
        pytest.param("[" * 100_000, "nested deeper", id="very deep"),
        pytest.param('{"id": ' + "9" * 5000 + "}", "not JSON", id="long number"),
        ({"extra": json.loads("[" * 60 + "]" * 60)}, "nested deeper"),
        ({"id": True}, '"id" must be'),
        ({"text": 3}, '"text" must be a string'),
        ({"text": "a\ud800"}, "surrogate"),
        ({"terms": [[0, 1, "\udc00"]]}, "surrogate"),
        ({"terms": {}}, '"terms" must be a list'),
        ({"terms": [[0, 1.0]]}, "whole numbers"),
        ({"terms": [[False, True]]}, "whole numbers"),
        ({"terms": [[2, 1]]}, "does not end after"),
        ({"terms": [[-1, 2]]}, "outside the text"),
        ({"symbols": ["q"]}, "a symbol must be"),
        ({"symbols": [{"mentions": [[0, 4]]}]}, "a mention at [0, 4] is outside"),
        ({"symbols": [{"definitions": [[1, 1]]}]}, "a definition at"),
        ({"symbols": [{"unit": "kg"}]}, "a unit must be"),
    ],
)
def test_a_bad_record_is_reported_and_skipped(read, bad, cause):
    line = bad if isinstance(bad, str) else json.dumps({"id": "x", "text": "abc"} | bad)
    found, (message,) = read(f"\n{line}\n{json.dumps(GOOD)}\n")
    assert found == [GOOD]
    assert message.startswith("2: ") and cause in message


def test_a_long_line_is_skipped_and_later_lines_keep_their_numbers(read, monkeypatch):
    line = json.dumps(GOOD)
    monkeypatch.setattr(records, "MAX_LINE", len(line))
    found, messages = read(f"{line} \n{line * 5}\n{line}\n?")
    assert found == [GOOD]
    assert [message[:9] for message in messages] == ["1: longer", "2: longer", "4: not JS"]


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(read, encoding):
    content = '{"id": "a", "text": "切削"}\n'.encode(encoding)
    with pytest.raises(DefxError, match="corpus.jsonl.*--encoding"):
        read(content)
    assert read(content, encoding=encoding) == ([{"id": "a", "text": "切削"}], [])


def test_unreadable_input_is_named(tmp_path, read):
    with pytest.raises(DefxError, match="unknown encoding"):
        read("", encoding="none")
    for path in (tmp_path, tmp_path / "missing.jsonl"):
        with pytest.raises(DefxError, match=path.name):
            list(read_records(path, report=print))


def test_records_arrive_before_the_rest_is_read(tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_bytes(json.dumps(GOOD).encode() + b"\n" * 1_000_000 + b"\xff")
    assert next(read_records(path, report=print)) == GOOD


def test_every_damaged_line_is_either_read_or_reported(read):
    rng = random.Random(0)
    lines = []
    for _ in range(1000):
        line = list(json.dumps(GOOD))
        line[rng.randrange(len(line))] = rng.choice(['"', "[", "}", "-", "9", ".5", "null", "\\ud800", ""])
        lines.append("".join(line))
    found, messages = read("\n".join(lines))
    assert found and messages and len(found) + len(messages) == len(lines)
    assert all(0 <= term[0] < term[1] <= len(record["text"]) for record in found for term in record.get("terms", ()))
