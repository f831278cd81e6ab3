"""Turns a file into text, or says in one line why it cannot."""

import codecs
import re
from pathlib import Path

from ..errors import DefxError

MAX_BYTES = 50_000_000

_ADVICE = "if it is a text file, name its encoding with --encoding (such as cp1252, shift_jis or utf-16)"
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_DECLARATION = re.compile(rb"""<(?:\?xml\s[^<>]*encoding|meta\s[^<>]*charset)\s*=\s*["']?([\w.:-]+)""", re.I)
# Pages under these labels use the characters that Windows added, and browsers read them so.
_SUPERSETS = {"iso-8859-1": "cp1252", "shift_jis": "cp932", "windows-31j": "cp932", "x-sjis": "cp932"}


def _read_bytes(path: Path) -> bytes:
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


def _decode(data: bytes, path: Path, encoding: str, advice: str) -> str:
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
    return _decode(_read_bytes(path), path, encoding, _ADVICE)


def read_markup(path: Path, encoding: str = "utf-8") -> str:
    """As `read_text`, for XML and HTML: `encoding` applies only if the file does not declare its own."""
    data = _read_bytes(path)
    declared = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if not declared and (match := _DECLARATION.search(data, 0, 4096)):
        declared = match[1].decode().lower()
    if not declared:
        return _decode(data, path, encoding, _ADVICE)
    advice = "correct the file's own declaration, or remove it and use --encoding"
    return _decode(data, path, _SUPERSETS.get(declared, declared), advice)
