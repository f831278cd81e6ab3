"""The weights that come with the package: one encoder for both components, and a head for each."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from spacy.language import Language
from thinc.api import Model, get_torch_default_device
from tokenizers import Tokenizer

from .encoder import Encoder, empty_transformer, find_transformer
from .engines import OnnxEngine, open_session
from .pieces import Splitter

FOLDER = Path(__file__).parent.parent / "bundled"
_NAME = "spacy-defx bundled encoder"


def empty_encoder() -> Model:
    return empty_transformer(_NAME)


@cache
def settings(part: str) -> dict[str, Any]:
    return dict(json.loads((FOLDER / "settings.json").read_bytes())[part])


def _is_bundled(model: Model) -> bool:
    layer = find_transformer(model)
    return layer is not None and layer.attrs["name"] == _NAME


def fits(model: Model, factory: str) -> bool:
    """Whether a component's config describes the bundled network. A size of 0 is left open."""
    if not _is_bundled(model):
        return False
    shim: Any = model.shims[0]
    head = settings(factory)
    return shim.kind == head["kind"] and all(size in (0, head["sizes"][name]) for name, size in shim.sizes.items())


@cache
def splitter() -> Splitter:
    return Splitter(Tokenizer.from_file(str(FOLDER / "tokenizer.json")))


@cache
def _session(name: str) -> Any:
    return open_session(str(FOLDER / f"{name}.onnx"))


def engine(factory: str) -> OnnxEngine:
    return OnnxEngine(splitter(), _session("encoder"), _session(factory))


def load_head(shim: Any, factory: str) -> None:
    shim.load(settings(factory)["sizes"], (FOLDER / f"{factory}.safetensors").read_bytes())


def load_encoder(model: Model, nlp: Language, name: str) -> None:
    """Make the bundled encoder a PyTorch module, as training, saving and a GPU need."""
    if not _is_bundled(model) or (encoder := Encoder(model, nlp, name)).layer.transformer is not None:
        return
    from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

    from .export import encoder_weights

    module = AutoModel.from_config(AutoConfig.for_model(**settings("encoder")["config"]))
    # The graph leaves out only what the heads never read, such as the pooler.
    module.load_state_dict(encoder_weights((FOLDER / "encoder.onnx").read_bytes()), strict=False)
    special = settings("encoder")["special_tokens"]
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(FOLDER / "tokenizer.json"), model_max_length=512, **special)
    encoder.fill(tokenizer, module.to(get_torch_default_device()))


def write(pipes: list[Any], folder: Path) -> None:
    """Store trained components that share one transformer."""
    from .export import export_encoder, export_head

    encoder = pipes[0].encoder
    config = {key: value for key, value in encoder.module.config.to_dict().items() if key != "_name_or_path"}
    special = encoder.layer.tokenizer.special_tokens_map
    parts = {"encoder": {"config": config, "special_tokens": special}}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "encoder.onnx").write_bytes(export_encoder(encoder.module))
    encoder.splitter.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    for pipe in pipes:
        parts[pipe.factory] = {"kind": pipe.shim.kind, "sizes": pipe.shim.sizes, "cfg": pipe.cfg}
        (folder / f"{pipe.factory}.onnx").write_bytes(export_head(pipe.shim.head, config["hidden_size"]))
        (folder / f"{pipe.factory}.safetensors").write_bytes(pipe.shim.weights())
    (folder / "settings.json").write_text(json.dumps(parts, indent=1) + "\n", "utf-8")
