"""The experiment of Yamamoto, Kato and Kano: Symlink only, domain only, and both, over random splits by paper."""

import random
from collections import defaultdict

import spacy
import typer
from common import ASSETS, load_config, ours, spread, start_from, table, train

from spacy_defx.training import datasets
from spacy_defx.training.evaluate import score_known
from spacy_defx.training.paper_splits import by_paper

METRICS = ["defs_full_acc", "defs_full_f", "defs_partial_acc", "defs_partial_f"]


def sample(records: list[datasets.Record], symbols: int, seed: int) -> list[datasets.Record]:
    share = min(1.0, symbols / sum(len(record["symbols"]) for record in records))
    return random.Random(seed).sample(records, int(share * len(records)))


def main(
    splits: int = 3,
    architecture: str = "OnePassDefiner",
    encoder: str = "training/encoder",
    stage1: str = typer.Option("training/stage1/model-best", help="Trained on Symlink, with this architecture; or ''."),
    symbols: int = typer.Option(1200, help="Symbols to train on, and to test on. The paper trains on about 1,200."),
    steps: int = 100,
) -> None:
    domain = [record for record in datasets.labelled(ASSETS, "symbols_en") if record["symbols"]]
    scores = defaultdict(list)
    for seed in range(splits):
        split = by_paper(domain, seed)
        lessons, test = sample(split["train"], symbols, seed), sample(split["test"], symbols, seed)
        config = load_config(encoder, steps, "symbol_definer", ours("symbol_definer", architecture))
        config["system"]["seed"] = seed
        scores["domain only"].append(score_known(train(config.copy(), lessons), test))
        if stage1:
            scores["Symlink only"].append(score_known(spacy.load(stage1), test))
            scores["Symlink, then domain"].append(score_known(train(start_from(config, stage1), lessons), test))
    rows = [[name, *(spread([run[m] for run in runs]) for m in METRICS)] for name, runs in sorted(scores.items())]
    table(["Trained on", "full Acc", "full F1", "partial Acc", "partial F1"], rows)


if __name__ == "__main__":
    typer.run(main)
