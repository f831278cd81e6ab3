"""What the accuracy experiments share. Run them from the repository's root, after `spacy project run convert`."""

import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as train_loop
from thinc.api import Config

from spacy_defx.training.convert import write_split
from spacy_defx.training.datasets import Record

ASSETS = Path("assets")
LISTENER = {"@architectures": "spacy-transformers.TransformerListener.v1", "pooling": {"@layers": "reduce_mean.v1"}}


def load_config(encoder: str, steps: int, name: str, component: dict[str, Any]) -> Config:
    """Stage 1's settings, for a transformer and one other component."""
    config = Config().from_disk("configs/stage1.cfg", interpolate=False)
    config["paths"]["encoder"] = encoder
    config["nlp"]["pipeline"] = ["transformer", name]
    config["components"] = {"transformer": config["components"]["transformer"], name: component}
    config["training"] |= {"max_steps": steps, "eval_frequency": steps + 1}
    config["training"]["optimizer"]["learn_rate"]["warmup_steps"] = max(1, steps // 10)
    return config


def start_from(config: Config, pipeline: str) -> Config:
    config["components"] = {name: {"source": pipeline} for name in config["nlp"]["pipeline"]}
    return config


def ours(factory: str, architecture: str) -> dict[str, Any]:
    model = {"@architectures": f"spacy_defx.{architecture}.v1", "train_embeddings": False, "tok2vec": LISTENER}
    return {"factory": factory, "model": model}


def train(config: Config, records: list[Record]) -> Language:
    """The pipeline after its last step: no checkpoint is chosen."""
    with tempfile.TemporaryDirectory() as folder:
        config["paths"] |= {"train": f"{folder}/train.spacy", "dev": f"{folder}/dev.spacy"}
        write_split(Path(config["paths"]["train"]), records)
        write_split(Path(config["paths"]["dev"]), records[:50], limit=4)
        return train_loop(init_nlp(config), stdout=sys.stderr)[0]


def spread(values: list[float]) -> str:
    return f"{statistics.mean(values):.1f}" + (f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else "")


def table(header: list[str], rows: list[list[Any]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print(
            "| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )
