import json
import os
import subprocess
import sys

import pytest

from spacy_defx.result import Result
from spacy_defx.writers import FORMATS


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_help_and_refusals_import_neither_spacy_nor_torch(write, tmp_path):
    write("paper.pdf")
    script = """
import sys
from spacy_defx.cli import run
statuses = [run(arguments.split()) for arguments in ("--help", "extract -h", "extract gone.tex", "extract paper.pdf")]
print(statuses, sorted({"spacy", "torch", "thinc", "ray"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[0, 0, 2, 1] []"
    assert "|".join(FORMATS) in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("extract", "PATH"),
        ("extract a.txt gone.tex", "gone.tex"),
        ("check gone.tex", "gone.tex"),
        ("convert gone --output out.spacy", "gone"),
        ("extract a.txt --format pdf", "--format"),
        ("extract a.txt --lang fr", "--lang"),
        ("extract a.txt --workers 0", "--workers"),
        ("extract a.txt --encoding rot13", "--encoding"),
        ("extract a.txt --root gone", "--root"),
        ("extract a.txt --format brat", "--output DIR"),
        ("extract a.txt --output out.ann", "--output DIR"),
        ("extract a.txt --ray auto", "--output DIR"),
        ("extract a.txt --ray local --output out/", "--ray"),
        ("extract a.txt --output a.txt", "not overwritten"),
        ("extract a.txt --output a.txt/", "not a folder"),
        ("extract a.txt --output a.txt/out.csv", "cannot be written"),
        ("extract . --output .", "also an input"),
        ("extract a.txt a.txt.jsonl --output .", "would overwrite"),
        ("extract empty", "no document"),
        ("extract a.txt.jsonl", "no record"),
    ],
)
def test_a_wrong_call_gets_one_line_and_changes_nothing(defx, write, contents, no_model, arguments, cause):
    write("a.txt"), write("a.txt.jsonl", ""), write("empty/picture.png")
    before = contents(".")
    status, out, (line,) = defx(*arguments.split())
    assert (bool(status), out, contents(".")) == (True, "", before)
    assert cause in line


def test_without_ray_the_install_command_is_given(defx, write, monkeypatch):
    write("a.txt")
    monkeypatch.setitem(sys.modules, "ray", None)
    (line,) = defx("extract", "a.txt", "--ray", "auto", "--output", "out/").errors
    assert "pip install 'ray[data]'" in line


def test_a_missing_model_or_gpu_ends_the_run_in_one_line(defx, write, monkeypatch):
    write("a.txt"), write("b.txt")
    monkeypatch.setattr("thinc.util.has_gpu", False)
    for options in (["--model", "no_such_model"], ["--gpu"]):
        status, out, (line,) = defx("extract", "a.txt", "b.txt", *options)
        assert (status, out) == (1, "")
        assert options[-1] in line


def test_the_default_is_a_table(defx, write):
    write("a.txt")
    status, out, errors = defx("extract", "a.txt")
    assert (status, errors) == (0, [])
    assert any("q" in line and "heat flux" in line for line in out.splitlines())


def test_options_reach_the_result(defx, write):
    write("a.txt", "ここで $q$ は熱流束である。".encode("shift_jis"))
    out = defx("extract", "a.txt", "-f", "jsonl", "--only", "symbols", "--lang", "en", "--encoding", "shift_jis").out
    (record,) = records(out)
    assert (record["lang"], record["symbols"][0]["symbol"], record["terms"]) == ("en", "q", [])


def test_bad_files_and_records_get_a_line_each_and_the_rest_is_done(defx, write):
    write("in/a.txt", b"\xff\xfe"), write("in/b\x1b[2J\n.pdf"), write("in/d.md")
    write("in/c.jsonl", '{"id": "one", "text": "A wall."}\n{"id": "two"}\n{"id": "three", "text": ""}\n')
    status, out, errors = defx("extract", "in", "in/d.md", "--format", "jsonl")
    assert (status, [record["id"] for record in records(out)]) == (1, ["one", "three", "in/d.md"])
    assert [line.split(": ")[1] for line in errors] == ["in/a.txt", r"in/b\x1b[2J\n.pdf", "in/c.jsonl:2"]


def test_an_unforeseen_error_costs_only_its_record(defx, write, monkeypatch):
    write("c.jsonl", '{"id": "one", "text": ""}\n{"id": "two", "text": "A wall."}\n')
    monkeypatch.setattr(
        "spacy_defx.extract.extract_records",
        lambda nlp, batch, lang: [Result(each["id"], {"A wall.": "en"}[each["text"]], "", [], []) for each in batch],
    )
    status, out, errors = defx("extract", "c.jsonl", "--format", "jsonl")
    assert (status, records(out)[0]["id"], errors) == (1, "two", ["error: c.jsonl: record one: KeyError: ''"])


def test_reading_stays_in_the_folder_unless_root_widens_it(defx, write, tmp_path):
    write("in/sub/main.tex", r"\input{../../shared}"), write("shared.tex")
    (tmp_path / "in/link.jsonl").symlink_to(write("c.jsonl", '{"id": "one", "text": ""}'))
    status, out, errors = defx("extract", "in", "--format", "jsonl")
    assert (status, [record["symbols"] for record in records(out)]) == (1, [[]])
    assert ["outside" in line for line in errors] == [True, True]
    status, out, errors = defx("extract", "in", "--format", "jsonl", "--root", ".")
    assert (status, errors, records(out)[1]["symbols"][0]["mentions"][0]["file"]) == (0, [], "shared.tex")


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"brat", "table"}))
def test_the_extension_picks_the_format(defx, write, contents, format):
    write("in/a.txt")
    assert defx("extract", "in", "--output", f"out/all{FORMATS[format]}") == (0, "", [])
    assert list(contents("out").values()) == [defx("extract", "in", "--format", format).out.encode()]


def test_a_failed_run_keeps_the_earlier_output(defx, write, contents, no_model):
    write("a.txt", b"\xff"), write("out/all.csv", "earlier")
    assert defx("extract", "a.txt", "--output", "out/all.csv").status == 1
    assert contents("out") == {"all.csv": b"earlier"}


@pytest.mark.parametrize("path", ["in", "in/main.tex"])
def test_an_included_file_is_not_overwritten(defx, write, contents, path):
    write("in/main.tex", r"\documentclass{article}\begin{document}\input{part}\end{document}"), write("in/part.tex")
    before = contents("in")
    status, _, (line,) = defx("extract", path, "--output", "in/part.tex")
    assert (status, "not overwritten" in line, contents("in")) == (1, True, before)


def test_a_terminal_gets_a_progress_bar(defx, write, monkeypatch, no_model):
    write("in/a.pdf"), write("in/b.pdf")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert any("1/2" in line for line in defx("extract", "in").errors)


def test_a_closed_pipe_is_quiet(write):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "spacy_defx", "extract", write("a.txt"), "--only", "symbols"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_check_fails_on_findings_only(defx, write):
    write("good.txt", "Here $q$ is the heat flux.\n")
    write("bad.txt", "Here $q$ is the heat flux.\n\nThen $$q = 2 z$$ holds.\n")
    assert defx("check", "good.txt") == (0, "", [])
    status, out, _ = defx("check", "bad.txt")
    assert (status, out.startswith("bad.txt:3: ")) == (1, True)


def test_check_takes_the_pages_of_a_manual_together_and_other_documents_alone(defx, write):
    for folder in ("manual", "notes"):
        write(f"in/{folder}/model.md", "Here $w$ is the wall thickness.\n")
        write(f"in/{folder}/use/loss.rst", "The loss depends on :math:`w`. It also depends on :math:`b`.\n")
    write("in/manual/index.rst", "Contents\n")
    write("in/manual/paper.txt", "The loss depends on $w$.\n")
    write("index.md", "Outside the folder that is checked.\n")
    assert [line.split(" is used")[0] for line in defx("check", "in").out.splitlines()] == [
        "in/manual/paper.txt:1: w",
        "in/notes/use/loss.rst:1: w",
        "in/notes/use/loss.rst:1: b",
        "in/manual/use/loss.rst:1: b",
    ]


def test_convert_writes_the_good_records_and_reports_the_bad(defx, write, contents):
    write("c.jsonl", '{"id": "one", "text": "heat flux", "terms": [[0, 9]]}\n[]\n')
    status, out, (line,) = defx("convert", "c.jsonl", "--output", "out/train.spacy")
    assert (status, "c.jsonl:2" in line, "train.spacy" in out, list(contents("out"))) == (
        0,
        True,
        True,
        ["train.spacy"],
    )
