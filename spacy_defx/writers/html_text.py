"""A document's text as HTML: math typeset, symbols linked, and definitions and terms drawn by displaCy."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from itertools import pairwise
from typing import Any, NamedTuple

from spacy.displacy.render import SpanRenderer

from ..notation.formulas import PARAGRAPH_BREAK, Formula, find_formulas
from ..notation.spelling import symbol_key
from ..result import Result
from .cells import visible
from .html_math import anchor, formula_html, symbol_html
from .layout import Box, lay_out

_DEFINES = "<b>def</b>"  # displaCy sorts equal spans by label, and a term's starts with <span>
_TEMPLATE = {
    "span": '<span class="token" style="height:{total_height}px">{text}{span_slices}{span_starts}</span>',
    "slice": '<span class="bar" style="top:{top_offset}px;background:{bg}"></span>',
    "start": '<span class="start" style="top:{top_offset}px;--color:{bg}">{label}{kb_link}</span>',
}
# displaCy's tokens do not break across lines, so a long span is cut into words, and Japanese every few characters.
_TOKEN_END = re.compile(r"\s+|[\u3000-\u9fff]{4}(?![\u3099\u309a])")
_SLOT = re.compile("\0([0-9]+)\0")


class _Span(NamedTuple):
    start: int
    end: int
    name: str  # the id that leads here
    options: dict[str, str]


class _Mention(NamedTuple):
    start: int
    end: int
    target: str


@lru_cache(maxsize=64)
def _renderer(labels: frozenset[str]) -> SpanRenderer:
    colors = dict.fromkeys(labels, "var(--term)") | {_DEFINES: "var(--definition)"}
    offsets = {"top_offset": 28, "span_label_offset": 8, "top_offset_step": 9}
    return SpanRenderer({"template": _TEMPLATE, "colors": colors, **offsets})


def entry_name(document: str, symbol: int, definition: int | None) -> str:
    """The id of a glossary entry, or of one of its definitions."""
    return f"{document}-s{symbol}" + ("" if definition is None else f"-{definition}")


def _prose(text: str) -> str:
    lines = (escape(visible(line)) for line in text.replace("\\$", "$").replace("\t", "\u2003").splitlines())
    return "\n".join(lines) + "\n" * text.endswith(("\n", "\r"))


class Text:
    """`name` starts every id: `{name}-t{index}` is a term, and `at-` before an entry's name is its defining phrase."""

    def __init__(self, result: Result, name: str) -> None:
        self.text = result.text
        self.spans: list[_Span] = []
        self.by_key: dict[str, list[_Mention]] = {}
        for number, symbol in enumerate(result.symbols):
            self.by_key.setdefault(symbol_key(symbol["symbol"]), []).extend(
                _Mention(mention["start"], mention["end"], entry_name(name, number, mention["definition"]))
                for mention in symbol["mentions"]
            )
            for rank, definition in enumerate(symbol["definitions"]):
                entry = entry_name(name, number, rank)
                options = {"label": _DEFINES, "kb_id": symbol_html(symbol["symbol"]), "kb_url": f"#{entry}"}
                self.spans.append(_Span(definition["start"], definition["end"], f"at-{entry}", options))
        for index, term in enumerate(result.terms):
            label = f"<span>{'' if term['label'] == 'TERM' else escape(visible(term['label']))}</span>"
            self.spans.append(_Span(term["start"], term["end"], f"{name}-t{index}", {"label": label}))
        self.mentions = sorted(mention for mentions in self.by_key.values() for mention in mentions)
        self.units = self._units()
        self.spans = sorted((self._widened(span) for span in self.spans), key=lambda span: span.start)
        self.renderer = _renderer(frozenset(span.options["label"] for span in self.spans))

    def _units(self) -> list[tuple[int, int, Formula | _Mention]]:
        """The stretches that are drawn whole: formulas, and the symbols that are not inside one."""
        units: list[tuple[int, int, Formula | _Mention]] = []
        items: list[Formula | _Mention] = [*self.mentions, *find_formulas(self.text)]
        for item in sorted(items, key=lambda item: (item.start, -item.end)):
            if not units or item.start >= units[-1][1]:
                units.append((item.start, item.end, item))
            elif item.end > units[-1][1]:  # as in U$_\text{mf}$, where the symbol holds a formula's start
                units[-1] = (units[-1][0], item.end, units[-1][2])
        return units

    def _around(self, offset: int) -> tuple[int, int]:
        """The unit that a cut at `offset` would split, or else an empty stretch there."""
        index = bisect_left(self.units, offset, key=lambda unit: unit[0]) - 1
        return self.units[index][:2] if index >= 0 and offset < self.units[index][1] else (offset, offset)

    def _widened(self, span: _Span) -> _Span:
        return span._replace(start=self._around(span.start)[0], end=self._around(span.end)[1])

    def _link(self, box: Box, formula: Formula) -> str | None:
        index = bisect_left(self.mentions, box.end, key=lambda mention: mention.start) - 1
        if index >= 0 and self.mentions[index].end > box.start:
            inside_part = box.parts and self.mentions[index].start > box.start
            return None if inside_part else self.mentions[index].target
        # Of an equation's symbols, only the subject is a mention. The others follow their nearest mention.
        if formula.display and box.kind == "l":
            mentions = self.by_key.get(symbol_key(self.text[box.start : box.end]), [])
            index = bisect_left(mentions, box.start, key=lambda mention: mention.start)
            near = mentions[max(0, index - 1) : index + 1]
            return min(near, key=lambda m: max(formula.start - m.end, m.start - formula.end)).target if near else None
        return None

    def _unit(self, start: int, end: int, item: Formula | _Mention) -> str:
        if isinstance(item, _Mention):
            return anchor(item.target, symbol_html(self.text[start:end]))
        boxes = lay_out(self.text[item.left : item.right], item.left)
        return formula_html(boxes, lambda box: self._link(box, item), item.display) + _prose(self.text[item.end : end])

    def _stretch(self, start: int, end: int) -> str:
        pieces = []
        first, last = (bisect_left(self.units, edge, key=lambda unit: unit[0]) for edge in (start, end))
        for unit in self.units[first:last]:
            pieces += [_prose(self.text[start : unit[0]]), self._unit(*unit)]
            start = unit[1]
        return "".join(pieces) + _prose(self.text[start:end])

    def _draw(self, spans: list[_Span], end: int) -> str:
        """displaCy escapes its tokens, so it is given numbered slots, which are then filled with their HTML."""
        cuts = {self._around(gap.end())[1] for gap in _TOKEN_END.finditer(self.text, spans[0].start, end)}
        edges = sorted(cuts.union(*(span[:2] for span in spans)))
        tokens = [self._stretch(*pair).replace("\n", " ") for pair in pairwise(edges)]
        drawn: list[dict[str, Any]] = []
        for span in spans:
            first = bisect_left(edges, span.start)
            tokens[first] = f'<a id="{span.name}"></a>{tokens[first]}'
            drawn.append(span.options | {"start_token": first, "end_token": bisect_right(edges, span.end) - 1})
        html = self.renderer.render_spans([f"\0{index}\0" for index in range(len(tokens))], drawn, None)
        return _SLOT.sub(lambda slot: tokens[int(slot[1])], html.strip())

    def _clusters(self) -> Iterator[tuple[list[_Span], int]]:
        """Spans that overlap, and where they end. displaCy costs tokens times spans, so it draws one at a time."""
        cluster: list[_Span] = []
        end = 0
        for span in self.spans:
            if cluster and span.start >= end:
                yield cluster, end
                cluster = []
            if span.start < span.end:
                cluster.append(span)
                end = max(end, span.end)
        yield cluster, end

    def paragraphs(self) -> Iterator[str]:
        pieces: list[str] = []
        position = 0
        for spans, end in [*(cluster for cluster in self._clusters() if cluster[0]), ([], len(self.text))]:
            start = spans[0].start if spans else end
            for gap in PARAGRAPH_BREAK.finditer(self.text, position, start):
                if self._around(gap.start())[1] == gap.start() and self._around(gap.end())[0] == gap.end():
                    yield "".join([*pieces, self._stretch(position, gap.start())])
                    pieces, position = [], gap.end()
            pieces += [self._stretch(position, start), self._draw(spans, end) if spans else ""]
            position = end
        yield "".join(pieces)
