import json
import random
import subprocess
import sys
import time

import pytest

from spacy_defx.batch.receipts import software_digest


def results(files):
    return {name: content for name, content in files.items() if not name.startswith(".defx/")}


def corpus(*ids):
    return "".join(json.dumps({"id": name, "text": "Here $q$ is the heat flux."}) + "\n" for name in ids)


@pytest.fixture
def update(defx):
    """Bring a folder up to date, and return the summary."""
    return lambda *options, output="out": defx("extract", "in", "-o", output, "--workers", "1", *options).errors[-1]


@pytest.fixture
def small_parts(monkeypatch):
    for module in ("jobs", "worker"):
        monkeypatch.setattr(f"spacy_defx.batch.{module}.PART_SIZE", 2)


def test_results_mirror_the_inputs_and_equal_those_on_standard_output(defx, write, contents, small_parts):
    write("one/a.md"), write("two/a.md"), write("two/a.txt"), write("two/c.jsonl", corpus("x", "y", "z"))
    assert defx("extract", "one", "two", "-o", "out", "--workers", "1") == (0, "", ["out: 5 written, 0 up to date"])
    files = dict(sorted(results(contents("out")).items()))
    names = ["one/a.md", "two/a.md", "two/a.txt", "two/c.jsonl-00001", "two/c.jsonl-00002"]
    assert list(files) == [f"{name}.jsonl" for name in names]
    assert b"".join(files.values()).decode() == defx("extract", "one", "two", "--format", "jsonl").out


def test_only_what_is_missing_or_changed_is_redone(update, write, tmp_path, monkeypatch):
    write("in/main.tex", r"\documentclass{article}\begin{document}\input{part}\input{later}\end{document}")
    write("in/part.tex"), write("in/a.txt")
    assert update() == "out: 2 written, 0 up to date"
    write("in/a.txt")
    assert update() == "out: 0 written, 2 up to date"
    changes = [
        lambda: write("in/part.tex", "Other words."),
        lambda: write("in/later.tex"),
        lambda: write("out/a.txt.jsonl", "damaged"),
        (tmp_path / "out/a.txt.jsonl").unlink,
    ]
    for change in changes:
        change()
        assert update() == "out: 1 written, 1 up to date"
    assert update("--only", "symbols") == "out: 2 written, 0 up to date"
    monkeypatch.setattr("spacy_defx.batch.receipts.version", lambda _: "99")
    assert update("--only", "symbols") == "out: 2 written, 0 up to date"


def test_a_model_is_known_by_its_content(write):
    folder = str(write("model/meta.json", "{}").parent)
    digests = [write("model/part/weights", content) and software_digest(folder) for content in "aba"]
    assert digests[0] == digests[2] != digests[1]


def test_failures_are_recorded_and_earlier_results_kept(update, write, contents):
    write("in/a.txt"), write("in/b.txt")
    update()
    before = contents("out")
    write("in/a.txt", b"\xff")
    assert update() == "out: 0 written, 1 up to date, 1 failed (see failures.log)"
    after = contents("out")
    assert after.pop("failures.log").startswith(b"in/a.txt: not utf-8")
    assert after == before
    write("in/a.txt")
    update()
    assert contents("out") == before


def test_output_folders_are_not_read(update, defx, write):
    write("in/a.txt")
    update("--format", "html", output="in/out")
    assert update(output="in/out") == "in/out: 1 written, 0 up to date"
    status, out, (warning,) = defx("extract", "in", "--format", "jsonl")
    assert (status, len(out.splitlines()), "in/out: passed over" in warning) == (0, 1, True)


def test_brat_ids_neither_escape_nor_collide_and_corrections_stay(update, write, contents):
    ids = ["../../up", "/top", "same", "same", "SAME", "", "..", "\U00020bb7" * 300]
    write("in/c.jsonl", corpus(*ids))
    assert update("--format", "brat") == "out: 1 written, 0 up to date"
    notes = [name for name in contents(".") if name.endswith(".ann")]
    assert [name.rpartition("/")[0] for name in notes] == ["out"] * len(ids)
    assert "annotation.conf" in contents("out")
    write(notes[0], "corrected")
    assert update("--format", "brat") == "out: 0 written, 1 up to date"


@pytest.mark.parametrize("format", ["jsonl", "brat"])
def test_after_any_edits_a_folder_equals_a_fresh_run(update, write, contents, small_parts, format):
    chance = random.Random(7)
    for step in range(6):
        write("in/c.jsonl", corpus(*chance.choices("abc", k=chance.randint(1, 7))))
        write("in/a.txt", chance.choice(["A wall.", "Here $q$ is the heat flux."]))
        update("--format", format)
        update("--format", format, output=f"fresh{step}")
        assert contents("out") == contents(f"fresh{step}")


def test_a_killed_run_resumes_to_the_same_results(update, write, contents, tmp_path):
    for number in range(40):
        write(f"in/{number}.txt", f"Wall {number} loses heat, where $q$ is the heat flux.")
    run = subprocess.Popen([sys.executable, "-m", "spacy_defx", "extract", "in", "-o", "out", "--workers", "2"])
    while run.poll() is None and len(list(tmp_path.glob("out/*.jsonl"))) < 5:
        time.sleep(0.005)
    run.kill()
    assert run.wait() != 0
    write("out/.defx-0123.tmp", "half a result")
    assert ", 0 up to date" not in update()
    update(output="fresh")
    assert contents("out") == contents("fresh")


# Every new Python process runs this. The first one to write a result dies before the file has its name.
DIES_WRITING = """
import os

def fsync(descriptor, fsync=os.fsync):
    try:
        os.mkdir("died")
    except FileExistsError:
        return fsync(descriptor)
    os._exit(1)

os.fsync = fsync
"""


def test_a_worker_that_dies_while_writing_leaves_nothing_behind(defx, update, write, contents, tmp_path, monkeypatch):
    write("in/a.txt"), write("in/deep/b.txt")
    monkeypatch.setenv("PYTHONPATH", str(write("site/sitecustomize.py", DIES_WRITING).parent))
    assert defx("extract", "in", "-o", "out", "--workers", "2") == (0, "", ["out: 2 written, 0 up to date"])
    assert (tmp_path / "died").exists()
    update(output="fresh")
    assert contents("out") == contents("fresh")
