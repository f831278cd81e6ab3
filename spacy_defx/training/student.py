"""Train the small model on labels and on a teacher's notes together. Each step takes one batch of each."""

import random
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from torch import Tensor
from torch.nn import functional as F

from ..extract import FACTORIES
from ..files import write_atomically
from ..models.answers import OnePass
from ..models.heads import WordVectors
from ..models.network import Job, backward, encode, run_head
from .batching import by_length
from .teacher import Note
from .unlabelled import fingerprint

BATCH_PIECES = 600
LEARN_RATE = 2e-4
HEAD_FACTOR = 6
WARMUP = 200
VECTOR_WEIGHT = 10.0  # so that the words' vectors and the answers pull about equally
CHECKPOINT_STEPS = 500


def _endless(lessons: Sequence[tuple[str, Job, Any]]) -> Iterator[list[tuple[str, Job, Any]]]:
    """The same batches in every run, so that a resumed one can skip those that are done."""
    choose = random.Random(0)
    while lessons:
        yield from by_length(
            ((lesson[0], len(lesson[1].window.ids), lesson) for lesson in lessons), BATCH_PIECES, choose
        )


def _answer_gradient(logits: np.ndarray, answers: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Of the cross-entropy with the teacher's chances."""
    gradient = OnePass.probabilities(logits)
    gradient.flat[answers] -= chances / chances.sum()
    return gradient


def _whitening(notes: Sequence[Note]) -> tuple[np.ndarray, np.ndarray]:
    """A mean and a matrix that even out the vectors' variance. Without them, four directions have nearly all of it."""
    sample = np.concatenate([note["vectors"] for note in notes[:3000]]).astype(np.float32)
    variances, directions = np.linalg.eigh(np.cov(sample.T))
    scales = (variances + 0.005) ** -0.4
    return sample.mean(0), (directions * scales / np.sqrt(np.mean(variances * scales**2))).astype(np.float32)


class Student:
    def __init__(self, nlp: Language, notes: Sequence[Note]) -> None:
        self.mean, self.whiten = _whitening(notes)
        self.pipes: dict[str, Any] = {name: nlp.get_pipe(name) for name in FACTORIES.values()}
        encoder = self.pipes["symbol_definer"].trained_encoder()
        self.module, self.splitter = encoder.module, encoder.splitter
        self.module.get_input_embeddings().requires_grad_(False)
        # "imitator" predicts the teacher's word vectors from the encoder's. It is not part of the result.
        imitator = WordVectors(self.module.config.hidden_size, len(self.mean)).to(self.module.device)
        self.heads: Any = torch.nn.ModuleDict({name: pipe.shim.head for name, pipe in self.pipes.items()})
        self.heads["imitator"] = imitator
        self.network = torch.nn.ModuleList([self.module, self.heads])

    def from_labels(self, docs: Sequence[Doc]) -> list[tuple[str, Job, Any]]:
        return [
            (name, job, gold)
            for doc in docs
            for name, pipe in self.pipes.items()
            for job, gold in pipe.lessons(self.splitter, doc)
        ]

    def from_notes(self, notes: Sequence[Note], docs: Sequence[Doc]) -> list[tuple[str, Job, Any]]:
        """Where a sentence has labels, the teacher's answers give way to them. One that the two models cut into
        windows differently is left out."""
        labelled = {fingerprint(doc.text) for doc in docs if "symbols" in doc.spans}
        asked = ((note, self.pipes["symbol_definer"].questions(self.splitter, note["text"])) for note in notes)
        return [
            ("symbol_definer", jobs[0], (note, fingerprint(note["text"]) not in labelled))
            for note, jobs in asked
            if [job.distances.shape for job in jobs] == [(len(note["answers"]), len(note["vectors"]))]
        ]

    def learn(self, batch: Sequence[tuple[str, Job, Any]]) -> float:
        names, jobs, golds = zip(*batch, strict=True)
        self.network.train()
        outputs = run_head(self.heads[names[0]], jobs, encode(self.module, jobs, 1.0))
        loss, gradients = self.pipes[names[0]].loss([output.detach().cpu().numpy() for output in outputs], golds)
        backward(outputs, gradients)
        return float(loss)

    def imitate(self, batch: Sequence[tuple[str, Job, Any]]) -> float:
        _, jobs, lessons = zip(*batch, strict=True)
        self.module.eval()  # the notes are seen only about twice, so dropout would only cost time
        inputs = encode(self.module, jobs, 1.0)
        words = self.heads["imitator"].eval()(inputs["pieces"], inputs["features"])
        own = torch.cat([vectors[: len(job.window.words)] for vectors, job in zip(words, jobs, strict=True)])
        theirs = torch.as_tensor(np.concatenate([note["vectors"] for note, _ in lessons]) - self.mean).to(own)
        loss = F.mse_loss(own, theirs @ torch.as_tensor(self.whiten).to(own))
        outputs: list[Tensor] = [loss]
        gradients: list[Any] = [VECTOR_WEIGHT]
        if asked := [index for index, (_, answered) in enumerate(lessons) if answered]:
            logits = run_head(self.heads["symbol_definer"], jobs, inputs)
            for index in asked:
                note, rows = lessons[index][0], logits[index].detach().cpu().numpy()
                outputs.append(logits[index])
                parts = list(map(_answer_gradient, rows, note["answers"], note["chances"]))
                gradients.append(np.stack(parts) / len(inputs["rows"]))
        backward(outputs, gradients)
        return loss.item()


def train_student(
    nlp: Language, docs: Sequence[Doc], notes: Sequence[Note], steps: int, folder: Path, report: Callable[[str], None]
) -> None:
    """Changes `nlp` in place, and goes on from a checkpoint in `folder` if the same run was interrupted."""
    torch.manual_seed(0)
    student = Student(nlp, notes)
    groups = [{"params": student.module.parameters()}, {"params": student.heads.parameters()}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    run = repr((steps, len(docs), len(notes))).encode() + student.pipes["symbol_definer"].shim.weights()
    checkpoint, done = folder / f"checkpoint-{crc32(run + notes[0]['vectors'].tobytes()):08x}.pt", 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        student.network.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    batches = zip(_endless(student.from_labels(docs)), _endless(student.from_notes(notes, docs)), strict=False)
    losses = []
    for step, (labelled, noted) in islice(enumerate(batches, 1), done, steps):
        for group, factor in zip(optimizer.param_groups, (1, HEAD_FACTOR), strict=True):
            group["lr"] = factor * LEARN_RATE * min(step / WARMUP, 1 - (step - 1) / steps)
        optimizer.zero_grad()
        losses.append((student.learn(labelled), student.imitate(noted)))
        torch.nn.utils.clip_grad_norm_(student.network.parameters(), 5.0)
        optimizer.step()
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            torch.save((step, student.network.state_dict(), optimizer.state_dict()), state := BytesIO())
            write_atomically(checkpoint, [state.getvalue()])
            report("step {}: loss {:.3f} on labels, {:.3f} on vectors".format(step, *np.mean(losses, 0)))
            losses = []
