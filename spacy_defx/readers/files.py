"""Turns a file into text, or says in one line why it cannot."""

from pathlib import Path

from ..errors import DefxError

MAX_BYTES = 50_000_000


def read_bytes(path: Path) -> bytes:
    """The content of a regular file of at most `MAX_BYTES`."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise DefxError(f"{path}: not a regular file")
        if size > MAX_BYTES:
            raise DefxError(f"{path}: larger than the limit of {MAX_BYTES // 1_000_000} MB; split it")
        return path.read_bytes()
    except OSError as error:
        raise DefxError(f"{path}: cannot be read: {error.strerror}") from error


def decode(data: bytes, path: Path, encoding: str) -> str:
    """`data`, the content of `path`, as text."""
    advice = "if it is a text file, name its encoding with --encoding (such as cp1252, shift_jis or utf-16)"
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise DefxError(f"{path}: unknown encoding {encoding!r}") from error
    except UnicodeError as error:
        raise DefxError(f"{path}: not {encoding} text; {advice}") from error
    if "\0" in text:
        raise DefxError(f"{path}: binary data, not {encoding} text; {advice}")
    return text


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """A file's text with its line ends untouched. A UTF-8 byte-order mark stays, as U+FEFF: readers skip it."""
    return decode(read_bytes(path), path, encoding)
