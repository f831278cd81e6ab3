import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.train import train

from spacy_defx.cli import run
from spacy_defx.training import datasets, paper_splits
from spacy_defx.training.convert import write_split
from spacy_defx.training.evaluate import evaluate_symbols

ROOT = Path(__file__).parents[2]
OWN = {"id": "1", "text": "Here $q$ is the heat flux.", "symbols": [{"mentions": [[6, 7]], "definitions": [[16, 25]]}]}


def test_project_run_all_without_the_public_corpora(tmp_path, tiny_encoder):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copytree(ROOT / "assets", tmp_path / "assets", ignore=shutil.ignore_patterns("public"))
    srsly.write_jsonl(tmp_path / "own.jsonl", [OWN])
    settings = {"encoder": tiny_encoder(), "corpus": "own.jsonl", "limit": 30, "vocabulary": 30000}
    settings |= dict.fromkeys(["stage1_steps", "stage2_steps", "stage3_steps"], 3) | dict.fromkeys(
        ["stage1_eval", "stage2_eval"], 2
    )
    command = [sys.executable, "-m", "spacy", "project", "run", "all", str(tmp_path)]
    command += [f"--vars.{name}={value}" for name, value in settings.items()]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Your corpus: 1 passages" in done.stdout and "spacy project run fetch" in done.stdout
    assert list(tmp_path.glob("packages/*/dist/*.whl"))
    doc = spacy.load(tmp_path / "packages/en_defx-0.1.0/en_defx/en_defx-0.1.0")(OWN["text"])
    assert [span.text for span in doc.spans["symbols"]] == ["q"] and "terms" in doc.spans


def test_the_papers_configs_with_a_tiny_model_of_its_architecture(tmp_path, tiny_encoder):
    deberta = tiny_encoder("deberta-v2", relative_attention=True, position_buckets=256, pos_att_type=["p2c", "c2p"])
    write_split(corpus := tmp_path / "corpus.spacy", [OWN, {"text": "cutting speed", "terms": [[0, 13], [0, 7]]}])
    common = {"paths.train": str(corpus), "paths.dev": str(corpus), "training.eval_frequency": 2}
    for name, start in [
        ("stage1", {"paths.encoder": deberta}),
        ("stage2", {"paths.start": str(tmp_path / "stage1/model-best")}),
        ("terms", {"paths.encoder": tiny_encoder()}),
    ]:
        train(ROOT / f"configs/paper/{name}.cfg", tmp_path / name, overrides=common | start)
    nlp = spacy.load(tmp_path / "stage2/model-best")
    assert nlp.meta["performance"]["defs_likelihood"] > 0
    assert nlp.get_pipe("transformer").model.tokenizer.tokenize("[target]") == ["[target]"]
    assert [entry["symbol"] for entry in nlp(OWN["text"])._.glossary] == ["q"]
    assert spacy.load(tmp_path / "terms/model-best").get_pipe("nested_terms").labels == ("TERM",)


@pytest.mark.parametrize("seed", range(3))
def test_the_papers_split_keeps_papers_apart(seed):
    records = [
        {"doc": f"{field}{n}", "field": field}
        for field, size in zip("abcde", [7, 8, 9, 10, 11], strict=True)
        for n in range(size)
    ]
    splits = paper_splits.by_paper(records * 2, seed)
    assert [len({r["doc"] for r in splits[name]}) for name in ("train", "dev", "test")] == [26, 5, 14]


def test_no_source_is_in_two_splits():
    labels = [label for path in ROOT.glob("assets/labels/*.jsonl") for label in srsly.read_jsonl(path)]
    assert len({(label["file"], label["doc"]) for label in labels}) == len(
        {(x["file"], x["doc"], x["split"]) for x in labels}
    )
    assert len({label["doc"] for label in labels}) == len({(label["doc"], label["split"]) for label in labels})
    assert not any("text" in label for label in labels)
    assert not any("split" in record for record in datasets.written(ROOT / "assets"))


def test_training_on_from_the_bundled_weights(tmp_path, bundled):
    """The user's convention leaves out the of-phrase."""
    records = []
    for name in ["density", "viscosity", "pressure", "velocity"]:
        for thing in ["gas", "liquid", "mixture"]:
            symbol = {"mentions": [[6, 7]], "definitions": [[16, 16 + len(name)]]}
            records.append({"id": name + thing, "text": f"Here $x$ is the {name} of the {thing}.", "symbols": [symbol]})
    srsly.write_jsonl(tmp_path / "own.jsonl", records[1:])
    assert run(["train", str(tmp_path / "own.jsonl"), "--output", str(tmp_path / "model"), "--epochs", "12"]) == 0
    before, after = (
        evaluate_symbols(nlp, records[:1])["defs_full_acc"] for nlp in (bundled(), spacy.load(tmp_path / "model"))
    )
    assert (before, after) == (0, 100)
