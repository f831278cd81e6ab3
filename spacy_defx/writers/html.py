"""One self-contained page: the texts, a glossary and the term tree."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.resources import files
from itertools import chain, islice
from typing import Any

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from ..glossary.term_tree import Node, TermTree, walk
from ..result import Result
from .cells import counted, visible, where
from .html_math import symbol_html
from .html_text import Text, entry_name


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


class _Page:
    """Streams the texts, and keeps only what the side panel, which comes last, shows of them."""

    def __init__(self) -> None:
        self.tree = TermTree()
        self.glossaries: list[dict[str, Any]] = []
        self.first_use: dict[str, str] = {}
        self.node_ids: dict[str, str] = {}

    def documents(self, results: Iterable[Result]) -> Iterator[dict[str, Any]]:
        for number, result in enumerate(results):
            name = f"d{number}"
            self.tree.add(result)
            for index, term in enumerate(result.terms):
                self.first_use.setdefault(term["text"], f"{name}-t{index}")
            about = {"name": name, "title": result.id, "lang": result.lang}
            self.glossaries.append(about | {"entries": list(_entries(result, name))})
            yield about | {"paragraphs": map(Markup, Text(result, name).paragraphs())}

    def terms(self) -> list[Node]:
        roots = self.tree.roots()
        for number, (node, _) in enumerate(walk(roots)):
            self.node_ids |= dict.fromkeys(node["spellings"], f"t{number}")
        return roots


def _entries(result: Result, document: str) -> Iterator[dict[str, Any]]:
    """The defined symbols first."""
    for number, symbol in sorted(enumerate(result.symbols), key=lambda item: not item[1]["definitions"]):
        definitions = [
            definition
            | {"name": entry_name(document, number, rank), "where": where(result, definition)}
            | {"terms": dict.fromkeys(result.terms[index]["text"] for index in definition["terms"])}
            for rank, definition in enumerate(symbol["definitions"])
        ]
        yield {
            "name": entry_name(document, number, None),
            "html": Markup(symbol_html(symbol["symbol"])),
            "spellings": f"{symbol['display']} {symbol['symbol']}",
            "where": where(result, symbol["mentions"][0]),
            "mentions": len(symbol["mentions"]),
            "definitions": definitions,
        }


def _printable(value: Any) -> Any:
    return visible(value) if type(value) is str else value


def write(results: Iterable[Result]) -> Iterator[str]:
    results = iter(results)
    first = list(islice(results, 2))
    script = _asset("page.js")
    environment = Environment(autoescape=True, finalize=_printable, trim_blocks=True, undefined=StrictUndefined)
    page = _Page()
    stream = environment.from_string(_asset("page.html")).stream(
        page=page,
        documents=page.documents(chain(first, results)),
        title=first[0].id + " and others" * (len(first) > 1) if first else "No documents",
        lang=first[0].lang if first else "en",
        style=Markup(_asset("page.css")),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        counted=counted,
    )
    stream.enable_buffering(200)
    yield from stream
