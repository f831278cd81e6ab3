"""What `--output` and `--format` mean together."""

import os
from pathlib import Path
from typing import NamedTuple

from typer import BadParameter

from ..writers import FORMATS

_BY_SUFFIX = {suffix: format for format, suffix in FORMATS.items()}


class Destination(NamedTuple):
    format: str
    file: Path | None = None  # with neither a file nor a folder, standard output
    folder: Path | None = None


def _check_folder(folder: Path, paths: list[Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise BadParameter(f"{folder} is a file, not a folder", param_hint="--output")
    if folder.exists() and any(map(folder.samefile, paths)):
        raise BadParameter(f"{folder} is also an input; name a folder of its own", param_hint="--output")


def choose_destination(paths: list[Path], format: str | None, output: str | None) -> Destination:
    if output == "":
        raise BadParameter("the name is empty", param_hint="--output")
    if output is None or output == "-":
        destination = Destination(format or "table")
    else:
        path = Path(output)
        implied = _BY_SUFFIX.get(path.suffix.lower())
        takes_many = format == "brat" or any(map(Path.is_dir, paths))
        if path.is_dir() or output.endswith(("/", os.sep)) or (takes_many and not implied and not path.exists()):
            _check_folder(path, paths)
            return Destination(format or "jsonl", folder=path)
        destination = Destination(format or implied or "jsonl", file=path)
    if destination.format == "brat":
        raise BadParameter("brat takes several files, so it needs --output DIR/", param_hint="--format")
    return destination
