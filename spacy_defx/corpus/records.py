"""Reads the corpus format, one JSON record a line, and checks each record."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..errors import DefxError

Record = dict[str, Any]
Report = Callable[[str], None]

MAX_LINE = 10_000_000  # characters
MAX_DEPTH = 50


def _check_values(value: Any, depth: int) -> None:
    """Later steps must be able to encode and to pickle every field, also those that they only pass on."""
    if isinstance(value, str):
        value.encode()
    elif isinstance(value, list | dict):
        if depth > MAX_DEPTH:
            raise RecursionError
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_values(item, depth + 1)


def _fields(value: Any, name: str, types: dict[str, type]) -> Record:
    """A JSON object, less its nulls."""
    if not isinstance(value, dict):
        raise DefxError(f"{name} must be a JSON object")
    fields = {key: item for key, item in value.items() if item is not None}
    for key, kind in types.items():
        if key in fields and not isinstance(fields[key], kind):
            raise DefxError(f'"{key}" must be a {"string" if kind is str else "list"}')
    return fields


def _check_span(span: Any, name: str, text: str, *, labelled: bool = False) -> None:
    types = list(map(type, span)) if isinstance(span, list) else []
    if types != [int, int] and not (labelled and types == [int, int, str]):
        raise DefxError(f"{name} must be [start, end] in whole numbers" + ", or [start, end, label]" * labelled)
    if span[0] >= span[1]:
        raise DefxError(f"{name} at {span[:2]} does not end after its start")
    if span[0] < 0 or span[1] > len(text):
        raise DefxError(f"{name} at {span[:2]} is outside the text, which has {len(text)} characters")


def _symbol(value: Any, text: str) -> Record:
    symbol = _fields(value, "a symbol", {"symbol": str, "mentions": list, "definitions": list})
    for mention in symbol.setdefault("mentions", []):
        _check_span(mention, "a mention", text)
    for definition in symbol.get("definitions", ()):
        _check_span(definition, "a definition", text)
    if "unit" in symbol:
        _check_span(symbol["unit"], "a unit", text)
    return symbol


def check_record(value: Any) -> Record:
    """The record without its nulls and with its id as a string, or a DefxError that gives the cause."""
    record = _fields(value, "a record", {"text": str, "lang": str, "symbols": list, "terms": list})
    for key in ("id", "text"):
        if key not in record:
            raise DefxError(f'the record has no "{key}"')
    if type(record["id"]) not in (str, int):
        raise DefxError('"id" must be a string or a whole number')
    record["id"] = str(record["id"])
    if "symbols" in record:
        record["symbols"] = [_symbol(symbol, record["text"]) for symbol in record["symbols"]]
    for term in record.get("terms", ()):
        _check_span(term, "a term", record["text"], labelled=True)
    return record


def parse_json(text: str) -> Any:
    """The DefxError gives the cause, and leaves the place to the caller."""
    try:
        value = json.loads(text.removeprefix("\ufeff"))
        _check_values(value, 1)
    except RecursionError as error:
        raise DefxError(f"nested deeper than the limit of {MAX_DEPTH} levels") from error
    except UnicodeError as error:
        raise DefxError("a string holds a lone surrogate, which is not a character") from error
    except ValueError as error:
        raise DefxError(f"not JSON: {str(error).replace('line 1 column', 'column')}") from error
    return value


def _lines(path: Path, encoding: str) -> Iterator[str]:
    """A line past the limit is cut just after it, so that it never fills memory."""
    try:
        path.stat()
        if not path.is_file():
            raise DefxError(f"{path}: not a regular file")
        with path.open(encoding=encoding) as file:
            while line := (rest := file.readline(MAX_LINE + 1)):
                if "\0" in line:
                    raise UnicodeError
                while rest and not rest.endswith("\n"):
                    rest = file.readline(MAX_LINE)
                yield line.removesuffix("\n")
    except OSError as error:
        raise DefxError(f"{path}: cannot be read: {error.strerror}") from error
    except LookupError as error:
        raise DefxError(f"{path}: unknown encoding {encoding!r}") from error
    except UnicodeError as error:
        raise DefxError(f"{path}: not {encoding} text; if it is a corpus, name its encoding with --encoding") from error


def read_records(path: Path, *, encoding: str = "utf-8", report: Report) -> Iterator[Record]:
    """The good records of a `.jsonl` file. `report` hears of each bad one, as `file:line: cause`."""
    for number, line in enumerate(_lines(path, encoding), 1):
        if len(line) > MAX_LINE:
            report(f"{path}:{number}: longer than the limit of {MAX_LINE:,} characters")
        elif line.removeprefix("\ufeff").strip():
            try:
                record = check_record(parse_json(line))
            except DefxError as error:
                report(f"{path}:{number}: {error}")
            else:
                yield record
