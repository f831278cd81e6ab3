"""A plain-text table that fits the terminal."""

import io
import shutil
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ..glossary.term_tree import Node, TermTree, walk
from ..result import Result
from .cells import counted, visible, where

HEADER = ("Symbol", "Definition", "Unit", "Where")
DOUBTFUL = 0.5  # a definition that scores less is marked
NARROWEST_TABLE = 50  # in a narrower window, the symbols are a list
ALL_TERMS_UP_TO = 40
BRANCHES = (12, 4, 2)  # how many terms a larger tree shows at each level
_CONSOLE = Console(file=io.StringIO())


def _wrap(text: str, width: int, first: str = "", rest: str = "") -> list[str]:
    """`first` and `rest` begin the first line and the others, where there is room for them."""
    if width - cell_len(first) < 2:
        first = rest = ""
    lines = Text(visible(text)).wrap(_CONSOLE, max(2, width - cell_len(first)), overflow="fold")
    return [(rest if index else first) + line.plain.rstrip() for index, line in enumerate(lines)]


def _grid(rows: list[tuple[str, ...]], width: int) -> Iterator[str]:
    rows = [HEADER, *rows]
    wanted = [max(cell_len(visible(cell)) for cell in column) for column in zip(*rows, strict=True)]
    widths = [min(wanted[0], width // 6), len(HEADER[1]), min(wanted[2], width // 7), min(wanted[3], width // 4)]
    for column in (1, 3, 0, 2):  # what is left goes to the definitions first
        widths[column] = min(wanted[column], widths[column] + width - 2 * (len(HEADER) - 1) - sum(widths))
    rows.insert(1, tuple("─" * size for size in widths))
    for row in rows:
        cells = [_wrap(cell, size) for cell, size in zip(row, widths, strict=True)]
        for index in range(max(map(len, cells))):
            parts = (cell[index] if index < len(cell) else "" for cell in cells)
            padded = (part + " " * (size - cell_len(part)) for part, size in zip(parts, widths, strict=True))
            yield "  ".join(padded).rstrip()


def _list(rows: list[tuple[str, ...]], width: int) -> Iterator[str]:
    for symbol, definition, unit, place in rows:
        yield from _wrap(symbol, width) if symbol else ()
        yield from _wrap(f"{definition}{f' [{unit}]' if unit else ''} ({place})", width, "  ", "  ")


def _document(result: Result, width: int) -> Iterator[str]:
    rows: list[tuple[str, ...]] = [
        (
            "" if rank else symbol["display"],
            definition["text"] + " (?)" * (definition["score"] < DOUBTFUL),
            definition["unit"] or "",
            where(result, definition),
        )
        for symbol in result.symbols
        for rank, definition in enumerate(symbol["definitions"])
    ]
    undefined = [symbol["display"] for symbol in result.symbols if not symbol["definitions"]]
    found = [f"{counted(len(result.symbols), 'symbol')}, {len(result.symbols) - len(undefined):,} defined"]
    found = found * bool(result.symbols) + [counted(len(result.terms), "term mention")] * bool(result.terms)
    yield from _wrap(f"{result.id}: {'; '.join(found) or 'nothing found'}", width)
    if rows:
        yield ""
        yield from _grid(rows, width) if width >= NARROWEST_TABLE else _list(rows, width)
    if undefined:
        yield ""
        yield from _wrap(f"No definition found: {', '.join(undefined)}", width)


def _branches(nodes: list[Node], limits: tuple[int, ...], stem: str | None = None) -> Iterator[tuple[Node, str, str]]:
    """The nodes to show, each with the beginning of its first line and of its other lines."""
    shown = nodes[: limits[0]] if limits else []
    for node in shown:
        fork, trunk = ("└─ ", "   ") if node is shown[-1] else ("├─ ", "│  ")
        first, rest = ("", "") if stem is None else (stem + fork, stem + trunk)
        yield node, first, rest
        yield from _branches(node["children"], limits[1:], rest)


def _terms(roots: list[Node], documents: int, width: int) -> Iterator[str]:
    total = sum(1 for _ in walk(roots))
    shown = list(_branches(roots, (total,) * total if total <= ALL_TERMS_UP_TO else BRANCHES))
    yield from _wrap("Terms, with counts" + f", across {documents:,} documents" * (documents > 1), width)
    yield ""
    for node, first, rest in shown:
        links = f"  → {', '.join(node['links'])}" if node["links"] else ""
        yield from _wrap(f"{node['text']} ({node['count']:,}){links}", width, first, rest)
    if total > len(shown):
        yield ""
        yield from _wrap(f"{counted(total - len(shown), 'more term')} in the html, csv and jsonl formats.", width)


def write(results: Iterable[Result], width: int | None) -> Iterator[str]:
    width = width or shutil.get_terminal_size((100, 24)).columns
    tree, documents = TermTree(), 0
    for result in results:
        tree.add(result)
        yield "\n" * bool(documents) + "\n".join(_document(result, width)) + "\n"
        documents += 1
    if roots := tree.roots():
        yield "\n" + "\n".join(_terms(roots, documents, width)) + "\n"
