"""One sheet of symbols and terms."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..glossary.term_tree import TermTree, walk
from ..result import Result
from .cells import visible

HEADER = "document,kind,name,latex,definition,unit,count,head,links,label,score,file,line,start,end"
COLUMNS = HEADER.split(",")
_FORMULA = re.compile(r"\s*[-=+@－＝＋＠].")


def _cell(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return value
    text = visible(value)
    return f"'{text}" if _FORMULA.match(text) else text


def _rows(result: Result) -> Iterator[dict[str, Any]]:
    for symbol in result.record["symbols"]:
        row = {"kind": "symbol", "name": symbol["display"], "latex": symbol["symbol"], "count": len(symbol["mentions"])}
        for definition in symbol["definitions"]:
            yield definition | row | {"definition": definition["text"]}
        if not symbol["definitions"]:
            yield symbol["mentions"][0] | row
    first = {term["text"]: term for term in reversed(result.record["terms"])}
    for node, head in walk(TermTree([result]).roots()):
        row = {"kind": "term", "name": node["text"], "count": node["count"], "links": "; ".join(node["links"])}
        yield first[node["text"]] | row | {"head": head and head["text"]}


def _lines(rows: Iterable[Iterable[Any]]) -> str:
    # Text is always quoted, so that it stays one cell where a spreadsheet also splits at semicolons.
    csv.writer(sheet := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return sheet.getvalue()


def write(results: Iterable[Result]) -> Iterator[str]:
    yield f"\ufeff{HEADER}\r\n"
    for result in results:
        rows = (row | {"document": result.id} for row in _rows(result))
        yield _lines([_cell(row.get(column)) for column in COLUMNS] for row in rows)
