"""Writes a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from secrets import token_hex

from .errors import DefxError

UNFINISHED = ".defx-*.tmp"  # what a killed process can leave next to its output


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """Replace `path` once every chunk is on disk, making its folder if need be. After a failure it is as it was.

    A symbolic link is written through, and a device or a pipe is written to directly.
    """
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as stream:
                stream.writelines(chunks)
        else:
            _replace(Path(os.path.realpath(path)), chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DefxError(f"{path}: cannot be written: {error.strerror or error}") from error


def _replace(path: Path, chunks: Iterable[bytes]) -> None:
    if not path.parent.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(UNFINISHED.replace("*", token_hex(8)))
    try:
        with temporary.open("xb") as file:
            if path.exists():
                shutil.copymode(path, temporary)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except BaseException:
        if temporary.exists():
            temporary.unlink()
        raise
