"""The mean of two checkpoints. Between a stage's start and end, a model keeps the strengths of both."""

from typing import Any

import torch
from spacy.language import Language


def _parameters(nlp: Language) -> list[torch.nn.Parameter]:
    pipes: list[Any] = [nlp.get_pipe("symbol_definer"), nlp.get_pipe("nested_terms")]
    modules = [pipes[0].encoder.module, *(pipe.shim.head for pipe in pipes)]
    return [parameter for module in modules for parameter in module.parameters()]


def average(nlp: Language, other: Language, share: float) -> Language:
    """Changes `nlp` in place. `share` is the other's."""
    with torch.no_grad():
        for own, theirs in zip(_parameters(nlp), _parameters(other), strict=True):
            own.lerp_(theirs, share)
    return nlp
