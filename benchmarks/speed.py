"""Time the product against its baselines, side by side, on a real document in each language. Use an idle machine."""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import spacy
import torch
import typer
from common import LISTENER, load_config, ours
from spacy.language import Language
from spacy.training import Example
from transformers import DebertaV2Config, DebertaV2Model

from spacy_defx import writers
from spacy_defx.corpus.docs import record_to_doc
from spacy_defx.extract import load_pipeline
from spacy_defx.glossary.entries import doc_result
from spacy_defx.models import bundle
from spacy_defx.models.network import head_inputs, mixed_precision
from spacy_defx.notation.formulas import find_formulas
from spacy_defx.notation.mentions import find_mentions
from spacy_defx.readers import read_source
from spacy_defx.training import datasets
from spacy_defx.training.batching import batch_similar
from spacy_defx.words import sentences

Rows = Iterator[tuple[str, str, str]]
PARAGRAPH = "Here $q$ is the heat flux through the wall (W/m2), and $T$ is the wall temperature."
DEFX = [sys.executable, "-m", "spacy_defx"]


def seconds(work: Callable[[], Any], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*arguments: Any) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    # A fresh parent, because a child's peak counts the memory of the process that forked it.
    probe = "import subprocess as s, sys, time, resource as r; t = time.perf_counter(); "
    probe += "s.run(sys.argv[1:], check=True, stdout=s.DEVNULL); "
    probe += "print(time.perf_counter() - t, r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    elapsed, memory = subprocess.check_output([sys.executable, "-c", probe, *map(str, arguments)]).split()
    return float(elapsed), float(memory)


def pipeline(lang: str, *factories: str) -> Language:
    nlp = spacy.blank(lang)
    for factory in factories:
        nlp.add_pipe(factory)
    nlp(PARAGRAPH)
    return nlp


def against_the_recipe(text: str) -> Rows:
    """The recipe is timed on a random sample of its passes, in batches of 8 in reading order."""
    formulas = list(find_formulas(text))
    mentions = find_mentions(text, formulas)
    lengths = []
    for words in sentences(text, formulas, mentions):
        keys = {m.key for m in mentions if m.certain and words[0].start <= m.start < words[-1].end}
        lengths += [len(bundle.splitter().encode(words, range(0)).ids)] * len(keys)
    batches = [lengths[start : start + 8] for start in range(0, len(lengths), 8)]
    sample = random.Random(0).sample(batches, min(10, len(batches)))
    shape = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16, "intermediate_size": 4096}
    attention = {"relative_attention": True, "position_buckets": 256, "pos_att_type": ["p2c", "c2p"]}
    config = {**shape, **attention, "share_att_key": True, "norm_rel_ebd": "layer_norm", "position_biased_input": False}
    model = DebertaV2Model(DebertaV2Config.from_dict(config | {"vocab_size": 1000})).eval()
    with torch.inference_mode():
        model(torch.ones(1, 8, dtype=torch.long))
        spent = seconds(lambda: [model(torch.ones(len(batch), max(batch), dtype=torch.long)) for batch in sample])
    nlp = pipeline("en", "symbol_definer")
    theirs, mine = sum(map(len, sample)) / spent, len(lengths) / seconds(lambda: nlp(text), 2)
    yield "symbols a second", f"{mine:.0f} against the paper's recipe's {theirs:.2f}", f"{mine / theirs:.0f}×"


def against_spancat(lang: str, text: str, encoder: str) -> Rows:
    texts = text[: 40_000 if lang == "en" else 15_000].split("\n\n")
    stock = spacy.blank(lang)
    stock.add_pipe("transformer", config={"model": {"name": encoder}})
    model = {"@architectures": "spacy.SpanCategorizer.v1", "tok2vec": LISTENER}
    suggester = {"@misc": "spacy.ngram_range_suggester.v1", "min_size": 1, "max_size": 6}
    spancat: Any = stock.add_pipe("spancat", config={"model": model, "suggester": suggester, "threshold": 1.0})
    spancat.add_label("TERM")
    stock.initialize()
    stock(PARAGRAPH)
    nlp = pipeline(lang, "nested_terms")
    words = sum(len(stock.make_doc(text)) for text in texts)
    theirs, mine = (words / seconds(lambda n=n: list(n.pipe(texts)), 2) for n in (stock, nlp))  # type: ignore[misc]
    yield (
        f"`nested_terms`, words a second, {lang}",
        f"{mine:.0f} against spancat's {theirs:.0f}",
        f"{mine / theirs:.1f}×",
    )


def start_up(folder: Path) -> Rows:
    (short := folder / "short.txt").write_text(PARAGRAPH)
    blank = "import spacy; spacy.blank('en')"
    # Hiding our entry points stands for an environment without this package.
    hidden = "import catalogue as c; e = c.Registry._get_entry_points; "
    hidden += "c.Registry._get_entry_points = lambda s: [p for p in e(s) if 'spacy_defx' not in p.value]; "
    python = [[sys.executable, "-c", code] for code in (blank, hidden + blank, "pass")]
    commands: list[list[Any]] = [*python, [*DEFX, "extract", short], [*DEFX, "--help"]]
    rounds = [[command(*arguments)[0] for arguments in commands] for _ in range(4)]
    with_us, without, nothing, extract, usage = map(min, zip(*rounds, strict=True))
    yield "`defx extract`, one paragraph", f"{extract:.1f} s against {with_us:.1f} s", f"{extract / with_us:.2f}×"
    yield "`defx --help`", "more than `python -c pass`", f"{usage - nothing:.2f} s"
    yield '`spacy.blank("en")`', f"{with_us:.2f} s against {without:.2f} s", f"{with_us / without:.2f}×"


def stages(path: Path) -> Rows:
    nlp = load_pipeline()
    nlp(PARAGRAPH)
    reading, source = seconds(lambda: read_source(path)), read_source(path)
    start = time.perf_counter()
    doc = nlp(source.text)
    model = time.perf_counter() - start
    doc.user_data["defx.source"] = {name: getattr(source, name) for name in ("name", "text", "files", "segments")}
    glossary = seconds(lambda: doc_result(doc).record)
    result = doc_result(doc)
    writing = {f: seconds(lambda f=f: list(writers.render(f, [result]))) for f in writers.FORMATS if f != "brat"}  # type: ignore[misc]
    writing["brat"] = seconds(lambda: writers.brat_files(result))
    rest = reading + glossary + max(writing.values())
    yield f"both components, {len(source.text):,} characters", f"{model:.1f} s", ""
    yield (
        "reading, glossary and the slowest writer",
        f"{reading:.2f} + {glossary:.2f} + {max(writing.values()):.2f} s",
        f"{rest / model:.2f}×",
    )
    yield "each writer", ", ".join(f"{name} {spent:.2f} s" for name, spent in writing.items()), ""
    texts = source.text[:60_000].split("\n\n")
    nlp = pipeline("en", "symbol_definer", "nested_terms")
    yield "`nlp(one_sentence)`", f"{1000 * seconds(lambda: nlp(PARAGRAPH), 20):.0f} ms", ""
    for processes in (1, 2):
        spent = seconds(lambda n=processes: list(nlp.pipe(texts, batch_size=16, n_process=n)))  # type: ignore[misc]
        yield f"`nlp.pipe`, `n_process={processes}`", f"{sum(map(len, texts)) / spent:,.0f} characters a second", ""


def scale(text: str, folder: Path) -> Rows:
    runs = []
    for copies in (1, 10):
        (path := folder / f"long{copies}.txt").write_text("\n\n".join([text[:110_000]] * copies))
        runs.append(command(*DEFX, "extract", path, "--format", "jsonl"))
    (short, _), (long, memory) = runs
    yield (
        "a document of 1.1M characters against a tenth of it",
        f"{long:.0f} s against {short:.0f} s; peak {memory:.0f} MB",
        f"{long / short:.1f}×",
    )
    paragraphs, peaks = [paragraph[:200] for paragraph in text.split("\n\n")], []
    for count in (100, 1000):
        (documents := folder / f"documents{count}").mkdir()
        for number in range(count):
            (documents / f"{number}.txt").write_text(paragraphs[number % len(paragraphs)])
        peaks.append(command(*DEFX, "extract", documents, "--output", f"{documents}-out/")[1])
    yield (
        "peak memory, 1,000 short documents against 100",
        f"{peaks[1]:.0f} MB against {peaks[0]:.0f} MB",
        f"{peaks[1] / peaks[0]:.2f}×",
    )


def training_step(encoder: str) -> Rows:
    """The plain loop has the same modules, precision and batches, already tokenized, and a trivial loss."""
    config = load_config(encoder, 100, "symbol_definer", ours("symbol_definer", "OnePassDefiner"))
    nlp = spacy.util.load_model_from_config(config.interpolate(), auto_fill=True)
    written = [record for record in datasets.written(Path("assets")) if "symbols" in record]
    docs = [record_to_doc(nlp, sentence) for record in written for sentence in datasets.split_sentences(record)]
    batches = list(batch_similar([Example(doc, doc) for doc in docs], 700))[:8]
    optimizer = nlp.initialize(lambda: batches[0])
    nlp.update(batches[0], sgd=optimizer)
    mine = seconds(lambda: [nlp.update(batch, sgd=optimizer) for batch in batches], 3)
    pipe: Any = nlp.get_pipe("symbol_definer")
    module, head = pipe.encoder.module, pipe.shim.head
    plain = torch.optim.AdamW([p for p in (*module.parameters(), *head.parameters()) if p.requires_grad], fused=True)
    jobs = [[job for eg in batch for job, _ in pipe.lessons(pipe.encoder.splitter, eg.reference)] for batch in batches]
    tensors = [
        (
            torch.nn.utils.rnn.pad_sequence([torch.tensor(job.window.ids) for job in batch], True, -1),
            {name: torch.tensor(array) for name, array in head_inputs(batch).items()},
        )
        for batch in jobs
    ]

    def step(ids: torch.Tensor, inputs: dict[str, torch.Tensor]) -> None:
        with mixed_precision(module.device):
            pieces = module(input_ids=ids.clamp(min=0), attention_mask=ids >= 0)[0].float()
        head(pieces, **inputs).square().mean().backward()
        plain.step()
        plain.zero_grad()

    step(*tensors[0])
    theirs = seconds(lambda: [step(*batch) for batch in tensors], 3)  # type: ignore[func-returns-value]
    yield "a training step", f"{mine / 8:.2f} s against plain PyTorch's {theirs / 8:.2f} s", f"{mine / theirs:.2f}×"


def main(
    english: Path,
    japanese: Path,
    encoder: str = typer.Option("training/encoder", help="What `spacy project run encoder` wrote."),
    only: str = typer.Option("", help="Run only the parts named here, such as 'recipe,terms'."),
) -> None:
    text = read_source(english).text
    with tempfile.TemporaryDirectory() as folder:
        parts = {
            "recipe": against_the_recipe(text),
            "terms-en": against_spancat("en", text, encoder),
            "terms-ja": against_spancat("ja", read_source(japanese).text, encoder),
            "start": start_up(Path(folder)),
            "stages": stages(english),
            "scale": scale(text, Path(folder)),
            "training": training_step(encoder),
        }
        print("| What | Measured | Ratio |\n|---|---|---|")
        for name, rows in parts.items():
            for row in rows if name.startswith(tuple(only.split(","))) else ():
                print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    typer.run(main)
