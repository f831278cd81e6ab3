"""Run the manual's Python examples and `defx` commands."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import srsly

from spacy_defx.cli import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LABELLED = {
    "id": "1",
    "text": "Here $q$ is the heat flux.",
    "symbols": [{"mentions": [[6, 7]], "definitions": [[16, 25]]}],
}


def examples(page):
    for language, code in re.findall(r"(?ms)^```(python|sh)\n(.*?)^```", page.read_text("utf-8")):
        commands = [line for line in code.splitlines() if line.startswith("defx ") and "--ray" not in line]
        yield from [(language, code)] if language == "python" else [(language, line) for line in commands]


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("examples", "thesis", "papers"):
        shutil.copytree(ROOT / "examples", folder)
    shutil.copy(ROOT / "examples/paper.tex", ".")
    Path("labelled").mkdir()
    for name in ("labelled.jsonl", "labelled/a.jsonl"):
        srsly.write_jsonl(name, [LABELLED])
    names = {}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
        else:
            assert run(shlex.split(code, comments=True)[1:]) in ((0, 1) if " check " in code else (0,)), code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
