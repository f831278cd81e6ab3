"""The commands that `project.yml` runs."""

import json
import sys
from functools import partial
from pathlib import Path

import spacy
import typer

from ..corpus.convert import load_labelled
from ..corpus.docs import read_docs
from ..errors import DefxError
from ..models import bundle as bundled
from . import datasets, paper_splits
from .average import average as average_weights
from .calibrate import calibrate as fit_scores
from .convert import convert as write_corpora
from .convert import write_split
from .encoder import prepare_encoder
from .evaluate import evaluate as score_folder
from .fetch import fetch as fetch_sources
from .packages import fetch_packages
from .student import train_student
from .teacher import read_notes, write_notes
from .unlabelled import unlabelled

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def _own(corpus: Path) -> list[datasets.Record]:
    empty = corpus.is_dir() and not any(corpus.glob("[!.]*"))
    return [] if empty else load_labelled([corpus], report=lambda line: print(line, file=sys.stderr))


@app.command()
def fetch(assets: Path, origin: str) -> None:
    fetch_sources(assets, origin)


@app.command()
def manuals(assets: Path, index: str = "") -> None:
    fetch_packages(assets, index or None)


@app.command()
def convert(assets: Path, corpus: Path, output: Path, limit: int = 0) -> None:
    write_corpora(assets, output, _own(corpus), limit)


@app.command()
def encoder(name: str, corpus: Path, output: Path, layers: int = 0, vocabulary: int = 0) -> None:
    texts = [doc.text for path in sorted(corpus.glob("stage*/train.spacy")) for doc in read_docs(path)]
    prepare_encoder(name, output, texts, layers, vocabulary)


@app.command()
def distil(teacher: Path, assets: Path, output: Path, limit: int = 0) -> None:
    write_notes(spacy.load(teacher), unlabelled(assets)[: limit or None], output)


@app.command()
def student(start: Path, notes: Path, output: Path, steps: int, corpora: list[Path], gpu_id: int = -1) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = spacy.load(start)
    docs = [doc for path in corpora for doc in read_docs(path)]
    train_student(nlp, docs, read_notes(notes), steps, output, partial(print, flush=True))
    nlp.to_disk(output / "model-last")


@app.command()
def average(first: Path, second: Path, output: Path, share: float = 0.5) -> None:
    average_weights(spacy.load(first), spacy.load(second), share).to_disk(output)


@app.command()
def calibrate(model: Path, dev: Path, output: Path) -> None:
    nlp = spacy.load(model)
    print(fit_scores(nlp, dev))
    nlp.to_disk(output)


@app.command()
def evaluate(model: Path, tests: Path, output: Path) -> None:
    scores = json.dumps(score_folder(spacy.load(model), tests), indent=1)
    print(scores if scores != "{}" else "No test documents: run `spacy project run fetch` to get them.")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(scores + "\n", "utf-8")


@app.command()
def package(model: Path, output: Path) -> None:
    from spacy.cli.package import package as build

    output.mkdir(parents=True, exist_ok=True)
    build(model, output, name="defx", version="0.1.0", create_sdist=False, create_wheel=True, force=True)


@app.command()
def bundle(model: Path, output: Path) -> None:
    nlp = spacy.load(model)
    bundled.write([nlp.get_pipe("symbol_definer"), nlp.get_pipe("nested_terms")], output)


@app.command("paper-splits")
def write_paper_splits(assets: Path, corpus: Path, output: Path, seed: int = 0) -> None:
    symlink, domain = datasets.symlink(assets), _own(corpus) or datasets.labelled(assets, "symbols_en")
    if not symlink:
        raise DefxError("Symlink is missing: run `spacy project run fetch`")
    stages = {"stage1": paper_splits.by_sentence(symlink, seed), "stage2": paper_splits.by_paper(domain, seed)}
    for stage, splits in stages.items():
        for name, records in splits.items():
            path = output / stage / f"{name}.spacy"
            print(f"{path}: {write_split(path, paper_splits.one_symbol_each(records))} symbols")


if __name__ == "__main__":
    try:
        app()
    except DefxError as error:
        sys.exit(str(error))
