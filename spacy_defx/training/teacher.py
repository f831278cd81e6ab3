"""What a teacher makes of each sentence: a vector for every word, and its chances for every symbol's definition.

Both are given by word, so the teacher's wordpieces need not be the student's.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, TypedDict
from zlib import crc32

import numpy as np
import srsly
import torch
from spacy.language import Language
from spacy.util import minibatch

from ..files import write_atomically
from ..models.answers import OnePass
from ..models.engines import open_session
from ..models.export import export_encoder
from ..models.network import Job, head_inputs, run_head

SHARD = 5000  # sentences a file; an interrupted run goes on after the last whole one
KEPT = 12  # answers a symbol
TEMPERATURE = 1.5  # the teacher's raw chances are too sure


class Note(TypedDict):
    text: str
    vectors: np.ndarray  # (word, width)
    answers: np.ndarray  # (symbol, KEPT): flat indices into the head's output
    chances: np.ndarray  # (symbol, KEPT)


def _notes(encoder: Any, head: Any, batch: Sequence[tuple[str, Job]]) -> list[Note]:
    """The batch's windows are of one length."""
    texts, jobs = zip(*batch, strict=True)
    arrays = head_inputs(jobs) | {"pieces": encoder.run(None, {"ids": np.stack([job.window.ids for job in jobs])})[0]}
    inputs = {name: torch.as_tensor(array) for name, array in arrays.items()}
    with torch.no_grad():
        words, outputs = head.words(inputs["pieces"], inputs["features"]), run_head(head, jobs, inputs)
    notes = []
    for text, job, vectors, output in zip(texts, jobs, words, outputs, strict=True):
        chances = np.stack([OnePass.probabilities(logits / TEMPERATURE).ravel() for logits in output.numpy()])
        answers = np.argsort(-chances)[:, :KEPT]
        notes.append(
            Note(
                text=text,
                vectors=vectors[: len(job.window.words)].half().numpy(),
                answers=answers.astype(np.int32),
                chances=np.take_along_axis(chances, answers, 1).astype(np.float32),
            )
        )
    return notes


def _batches(pipe: Any, texts: Sequence[str]) -> Iterator[list[tuple[str, Job]]]:
    """A sentence that needs several windows is left out: the student might cut it elsewhere."""
    asked = ((text, pipe.questions(pipe.encoder.splitter, text)) for text in texts)
    work = sorted(((text, jobs[0]) for text, jobs in asked if len(jobs) == 1), key=lambda w: len(w[1].window.ids))
    for _, same in groupby(work, key=lambda item: len(item[1].window.ids)):
        yield from minibatch(same, 12)


def write_notes(teacher: Language, texts: Sequence[str], folder: Path) -> None:
    """Files that this teacher has already written for these texts are kept, and any others removed."""
    pipe: Any = teacher.get_pipe("symbol_definer")
    answer = partial(_notes, open_session(export_encoder(pipe.encoder.module)), pipe.shim.head.eval())
    run = crc32(pipe.shim.weights() + "\0".join(texts).encode())
    paths = {start: folder / f"{run:08x}-{start:07}.msgpack" for start in range(0, len(texts), SHARD)}
    for stale in set(folder.glob("*.msgpack")) - set(paths.values()):
        stale.unlink()
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # each batch has a core to itself
    with ThreadPoolExecutor(threads) as pool:
        for start, path in paths.items():
            if not path.exists():
                batches = pool.map(answer, _batches(pipe, texts[start : start + SHARD]))
                write_atomically(path, [srsly.msgpack_dumps([note for batch in batches for note in batch])])
            print(f"{min(start + SHARD, len(texts))} of {len(texts)} sentences", flush=True)
    torch.set_num_threads(threads)


def read_notes(folder: Path) -> list[Note]:
    return [note for path in sorted(folder.glob("*.msgpack")) for note in srsly.read_msgpack(path)]  # type: ignore[attr-defined]
