"""Finds labelled files in any of the formats that we read, and turns them into records or one `.spacy` file."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ..components.japanese import LongJapaneseTokenizer
from ..errors import DefxError
from ..files import write_atomically
from ..glossary.entries import guess_language
from ..readers.files import read_text
from .brat import brat_record
from .docs import doc_to_record, pack_docs, read_docs, record_to_doc
from .losses import Losses
from .records import Record, Report, check_record, parse_json, read_records
from .symlink import symlink_records

_SUFFIXES = (".ann", ".json", ".jsonl", ".spacy")
_FORMATS = "brat (.ann with .txt), Symlink (.json), our corpus format (.jsonl) or .spacy"
_LONG_WORD = re.compile(r"(?<!\S)\S{200}")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _sibling(path: Path, suffix: str) -> Path | None:
    return next(filter(os.path.isfile, (path.with_suffix(suffix), path.with_suffix(suffix.upper()))), None)


def _under(folder: Path, losses: Losses) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise DefxError(f"{error.filename}: cannot be read: {error.strerror}") from error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(files + folders) if not name.startswith(".")):
            suffix = path.suffix.lower()
            if suffix == ".txt" and not _sibling(path, ".ann"):
                losses.unused[".txt files without .ann"] += 1
            elif suffix in _SUFFIXES or path.is_dir():
                opened = filter(None, (path, _sibling(path, ".txt") if suffix == ".ann" else None))
                if link := next((each for each in opened if not _real(each).is_relative_to(_real(folder))), None):
                    losses.add("files", f"{link}: leads outside {folder}, so it is not read")
                elif not path.is_dir():
                    yield path


def _named(path: Path) -> Path:
    """A brat document may be named by its text."""
    found = _sibling(path, ".ann") if path.suffix.lower() == ".txt" else path
    if not os.path.lexists(path):
        raise DefxError(f"{path}: no such file or folder")
    if found is None or found.suffix.lower() not in _SUFFIXES or not os.path.isfile(found):  # noqa: PTH113
        raise DefxError(f"{path}: not labelled data; use {_FORMATS}")
    return found


def _symlink(path: Path, encoding: str, losses: Losses) -> Iterator[Record]:
    text = read_text(path, encoding)
    try:
        content = parse_json(text)
        if not isinstance(content, dict) or not any(isinstance(p, dict) and "entity" in p for p in content.values()):
            raise DefxError("no paragraph with entities")
    except DefxError as error:
        losses.add("files", f"{path}: not Symlink JSON ({error}); if it is in our corpus format, name it .jsonl")
        return
    for name, paragraph in content.items():
        try:
            (record,) = symlink_records({name: paragraph}, lambda cause: losses.add("labels", f"{path}: {cause}"))
            record = check_record(record)
        except (DefxError, KeyError, TypeError, AttributeError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            losses.add("records", f"{path}: {name}: not a Symlink paragraph: {cause}")
        else:
            losses.unused["relations"] += sum(link["label"] != "Direct" for link in paragraph["relation"].values())
            yield record


def _spacy(path: Path, name: str, losses: Losses) -> Iterator[Record]:
    for number, doc in enumerate(read_docs(path), 1):

        def lose(kind: str, cause: object, number: int = number) -> None:
            losses.add(kind, f"{path}: document {number}: {cause}")

        try:
            yield check_record(doc_to_record(doc, f"{name}-{number}", partial(lose, "labels")))
        except DefxError as error:
            lose("records", error)


def _corpus(path: Path, encoding: str, losses: Losses) -> Iterator[Record]:
    for record in read_records(path, encoding=encoding, report=partial(losses.add, "records")):
        for symbol in [symbol for symbol in record.get("symbols", ()) if not symbol["mentions"]]:
            losses.add("labels", f"{path}: record {record['id']!r}: a symbol has no mentions")
            record["symbols"].remove(symbol)
        yield record


def _read(path: Path, root: Path, encoding: str, losses: Losses) -> Iterator[Record]:
    name = os.fsencode(path.relative_to(root).with_suffix("").as_posix()).decode(errors="replace")
    match path.suffix.lower():
        case ".jsonl":
            yield from _corpus(path, encoding, losses)
        case ".json":
            yield from _symlink(path, encoding, losses)
        case ".spacy":
            yield from _spacy(path, name, losses)
        case ".ann" if text_file := _sibling(path, ".txt"):
            yield brat_record(path, text_file, name, encoding, losses)
        case _:
            losses.add("files", f"{path}:1: its text, {path.with_suffix('.txt').name}, is missing")


def _load(paths: list[Path], encoding: str, losses: Losses, output: Path | None = None) -> list[Record]:
    """A file counts once, however often it is named. An earlier `output` in one of the folders is not an input."""
    records: list[Record] = []
    seen = {_real(output)} if output else set()
    for path in paths:
        is_folder = os.path.isdir(path)  # noqa: PTH112 (`Path.is_dir` raises on some names)
        files = list(_under(path, losses)) if is_folder else [_named(path)]
        if not files:
            raise DefxError(f"{path}: holds no labelled data; use {_FORMATS}")
        for file in files:
            if _real(file) not in seen:
                seen.add(_real(file))
                records += _read(file, path if is_folder else path.parent, encoding, losses)
    if paths and not records:
        raise DefxError(f"{', '.join(map(str, paths))}: no record could be read")
    return records


def load_labelled(paths: list[Path], *, encoding: str = "utf-8", report: Report) -> list[Record]:
    """The records in files and folders of brat, Symlink, corpus and `.spacy` files. `report` hears of each loss."""
    return _load(paths, encoding, Losses(report))


def _tokenizer_name(record: Record) -> str:
    """The English rules take quadratic time on a long run of punctuation, so such a text is split at spaces only."""
    return "ja" if record["lang"] == "ja" else "xx" if _LONG_WORD.search(record["text"]) else "en"


def _blank(name: str) -> Language:
    nlp = spacy.blank(name)
    if name != "en":
        nlp.tokenizer = LongJapaneseTokenizer(nlp.vocab) if name == "ja" else Tokenizer(nlp.vocab)
    return nlp


def _summary(records: list[Record], losses: Losses) -> str:
    symbols = [symbol for record in records for symbol in record.get("symbols", ())]
    kept = Counter(
        documents=len(records),
        terms=sum(len(record.get("terms", ())) for record in records),
        symbols=len(symbols),
        definitions=sum(len(symbol.get("definitions", ())) for symbol in symbols),
    )
    kept["documents without labels"] = sum(not record.keys() & {"symbols", "terms"} for record in records)

    def listed(counts: Counter[str]) -> str:
        return ", ".join(f"{kind} {count:,}" for kind, count in counts.items() if count)

    unused = f"; not used: {listed(losses.unused)}" if losses.unused.total() else ""
    return f"kept: {listed(kept)}; lost: {listed(losses.lost) or 'nothing'}{unused}"


def convert(paths: list[Path], output: Path, *, lang: str | None, encoding: str, report: Report) -> str:
    """Write one `.spacy` file, and return a summary line. Without `lang`, a record's own or its script decides."""
    if output.suffix != ".spacy":
        raise DefxError(f"{output}: spaCy trains only on files whose name ends in .spacy")
    if _real(output) in map(_real, paths):
        raise DefxError(f"{output}: this is also an input; choose another output")
    losses = Losses(report)
    records = _load(paths, encoding, losses, output)
    for record in records:
        record["lang"] = lang or record.get("lang") or guess_language(record["text"])
    blank = cache(_blank)
    write_atomically(output, [pack_docs(record_to_doc(blank(_tokenizer_name(r)), r) for r in records)])
    return f"{output}: {_summary(records, losses)}"
