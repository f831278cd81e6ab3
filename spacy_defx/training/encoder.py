"""Cut a pretrained encoder down to what English and Japanese need."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

_SYMBOLIC = re.compile("▁?[ -~\u00a0-\u017f\u0370-\u03ff\u2000-\u22ff\u3000-\u30ff]?")
_ASCII = re.compile("▁?[!-~]+")


def _is_japanese(piece: str) -> bool:
    body = piece.lstrip("▁")
    return bool(re.fullmatch("[\u3000-\u30ff\u4e00-\u9fff]+", body)) and b"?" not in body.encode("shift_jis", "replace")


def _keep(spec: dict[str, Any], used: set[int], size: int) -> list[int]:
    """Pieces in use, single characters and kana first; then the commonest other English and Japanese ones."""

    def rank(index: int) -> tuple[int, float]:
        piece, score = spec["model"]["vocab"][index]
        japanese = _is_japanese(piece)
        needed = japanese and (len(piece) == 1 or re.search("[ぁ-ヿ]", piece))
        if index in used or needed or _SYMBOLIC.fullmatch(piece):
            return 0, -score
        return 1 if japanese or _ASCII.fullmatch(piece) else 2, -score

    return sorted(sorted(range(len(spec["model"]["vocab"])), key=rank)[:size])


def _trim(tokenizer: Any, model: Any, texts: Iterable[str], size: int) -> Any:
    spec = json.loads(tokenizer.backend_tokenizer.to_str())
    used = {index for ids in tokenizer(list(texts), verbose=False)["input_ids"] for index in ids}
    kept = _keep(spec, used | set(tokenizer.all_special_ids), size)
    renumbered = {old: new for new, old in enumerate(kept)}
    spec["model"]["vocab"] = [spec["model"]["vocab"][index] for index in kept]
    spec["added_tokens"] = [token | {"id": renumbered[token["id"]]} for token in spec["added_tokens"]]
    spec["truncation"] = spec["padding"] = None
    weights = model.get_input_embeddings().weight[kept]
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(weights, freeze=False))
    model.config.vocab_size = len(kept)
    backend = Tokenizer.from_str(json.dumps(spec))
    return PreTrainedTokenizerFast(tokenizer_object=backend, model_max_length=512, **tokenizer.special_tokens_map)


def prepare_encoder(name: str, output: Path, texts: Iterable[str], layers: int, vocabulary: int) -> None:
    """Keep at most the lowest `layers` layers and, of a SentencePiece vocabulary, `vocabulary` pieces. 0 keeps all."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModel.from_pretrained(name, dtype=torch.float32)
    if 0 < layers < model.config.num_hidden_layers:
        model = AutoModel.from_pretrained(name, dtype=torch.float32, num_hidden_layers=layers)
    model.config.attention_probs_dropout_prob = 0.0  # it rules out PyTorch's fused attention on a CPU
    if 0 < vocabulary < len(tokenizer) and type(tokenizer.backend_tokenizer.model).__name__ == "Unigram":
        tokenizer = _trim(tokenizer, model, texts, vocabulary)
    model.save_pretrained(output)
    tokenizer.save_pretrained(output)
