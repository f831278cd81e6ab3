"""Turns a tree into the paragraphs of a `Source`."""

import re
from collections import Counter
from collections.abc import Iterator

from ..source import Source, SourceBuilder
from .formulas import tidy
from .traced import Traced
from .tree import Element, Node
from .variables import with_variables

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
# A formula continues the paragraph before it across these tags, but not across those in `_APART`.
_BLOCKS = {"p", "div", "blockquote", "center", "main", "body", "details", "address", "form", "fieldset", "dl"}
_APART = {"section", "article", "header", "footer", "aside", "figure", "figcaption", "caption", "summary", "hr"}
_APART |= {"ul", "ol", "li", "table", "pre", "float"}

_CITATION = "\0"  # files that hold this character are refused as binary
_CITATIONS = r"\0(?:[ ,;–—−-]{0,5}\0)*"
_CITED = re.compile(rf" ?(?:\[ ?{_CITATIONS} ?\]|[(（] ?{_CITATIONS} ?[)）]|{_CITATIONS})(?P<word>(?=[A-Za-z0-9$]))?")
_JAPANESE = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"
_JAPANESE_BREAK = re.compile(rf"(?<=[{_JAPANESE}])[ ]*\n[ \n]*(?=[{_JAPANESE}])")
_UNSEEN = re.compile(r"[^\S \n]|[\x01-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")
_ENDS_IN_DISPLAY = re.compile(r"\$\$[ ,.，、]{0,3}\Z")
_WHERE = r"(?i:where|here|with|in which)\b|ここで|ここに|ただし|但し|式中"
_CONTINUATION = re.compile(rf"{_WHERE}|[a-z]+[ ,]|[とでをがにはの][^あ]|であ")
_REFERENCES = re.compile(r"[\d. ]*(?:references|bibliography|literature cited|works cited|(?:参考|引用)文献):?", re.I)


class _Writer:
    def __init__(self) -> None:
        self.paragraphs: list[list[Traced]] = []
        self._parts: list[Traced] = []
        self._floats: list[Element] = []
        self._paragraph_depth = 0
        self._continuable = False  # whether the next paragraph may be joined to the last
        self._in_line = False  # within a cell, a term or a heading, where blocks only leave a space
        self._awaiting_definition = False
        self._in_references = False

    def write(self, node: Node) -> None:
        if isinstance(node, Traced):
            self._add(node.sub(_UNSEEN, lambda match: " " if match[0].isspace() else "").sub(r"\$", r"\$"))
        elif node.tag in ("tex", "formula"):
            self._formula(node)
        elif node.tag == "citation":
            self._insert(_CITATION)
        elif node.tag == "br":
            self._insert("\n")
        elif node.tag == "float" and self._paragraph_depth:
            self._floats.append(node)
        elif node.tag in HEADINGS:
            self._heading(node)
        elif node.tag == "tr":
            self._row(node)
        elif node.tag in ("dt", "dd"):
            self._entry(node)
        elif node.tag in _BLOCKS or node.tag in _APART:
            self._block(node)
        elif node.tag != "omitted":
            self._children(node)

    def _children(self, element: Element) -> None:
        for child in with_variables(element.children):
            self.write(child)

    def _add(self, text: Traced) -> None:
        if text.text.strip():
            self._awaiting_definition = False
        elif not (text and self._parts):
            return
        self._parts.append(text)

    def _insert(self, text: str) -> None:
        if self._parts:
            self._parts.append(self._parts[-1].after(text))

    def _formula(self, element: Element) -> None:
        parts = [element] if element.tag == "tex" else element.find("tex")
        bodies = [body for part in parts if (body := tidy(part.content))]
        if not bodies:
            return
        body = Traced.join(piece for body in bodies for piece in (body, body.after(" ")))[:-1]
        opening, closing = (" $$", "$$ ") if element.displayed else ("$", "$")
        # Keep the delimiter apart from a character that would change its meaning.
        if self._parts and self._parts[-1].text[-1] in "$\\":
            self._insert(" ")
        self._add(Traced.standing_for(opening, min(element.start, body.start), body.start))
        self._add(body)
        self._add(Traced.standing_for(closing, body.end, max(element.end, body.end)))

    def _line(self, element: Element) -> None:
        outer, self._in_line = self._in_line, True
        self._children(element)
        self._in_line = outer

    def _block(self, element: Element) -> None:
        self.end_paragraph(apart=element.tag in _APART)
        self._paragraph_depth += element.tag == "p"
        if element.tag != "pre":
            self._children(element)
        self._paragraph_depth -= element.tag == "p"
        self.end_paragraph(apart=element.tag in _APART)
        while self._floats and not self._paragraph_depth:
            floats, self._floats = self._floats, []
            for node in floats:
                self._block(node)
        if element.tag == "section":
            self._in_references = False

    def _heading(self, element: Element) -> None:
        self._awaiting_definition = False
        self.end_paragraph(apart=True)
        title = "".join(child.text for child in element.children if getattr(child, "tag", "") != "omitted")
        self._in_references = not self._in_line and bool(_REFERENCES.fullmatch(title.strip()))
        self._line(element)
        self.end_paragraph(apart=True)

    def _row(self, row: Element) -> None:
        self._awaiting_definition = False
        self.end_paragraph(apart=True)
        cells = [child for child in row.children if isinstance(child, Element) or child.text.strip()]
        if any(row.find("table", *HEADINGS)):  # a table that lays out a page
            for cell in cells:
                self._block(Element("div", children=[cell]))
            return
        for index, cell in enumerate(cells):
            if index:
                at = self._parts[-1].end if self._parts else cell.start
                self._parts.append(Traced.standing_for("\t", at, at))
            self._line(Element("td", children=[cell]))
        self.end_paragraph(apart=True)

    def _entry(self, element: Element) -> None:
        """A term and the first block of its definition make one paragraph."""
        if element.tag == "dd":
            self._children(element)
            self._awaiting_definition = False
            self.end_paragraph(apart=True)
            return
        self._awaiting_definition = False
        if re.fullmatch(rf"(?:{_WHERE})[:,，、]?", element.text.strip()):  # a clause with an indented continuation
            self.end_paragraph(apart=False)
            self._line(element)
            self._insert(" ")
        else:
            self.end_paragraph(apart=True)
            self._line(element)
            self._insert("\t")
        self._awaiting_definition = True

    def end_paragraph(self, *, apart: bool) -> None:
        if self._in_line or self._awaiting_definition:
            self._insert(" ")
            return
        if self._parts and not self._in_references and (text := _collapsed(Traced.join(self._parts))):
            if self._continuable and _continues(self.paragraphs[-1][-1].text, text.text):
                self.paragraphs[-1].append(text)
            else:
                self.paragraphs.append([text])
            self._continuable = True
        self._parts = []
        self._continuable &= not apart


def _continues(before: str, text: str) -> bool:
    return text.startswith("$$") or bool(_ENDS_IN_DISPLAY.search(before[-5:]) and _CONTINUATION.match(text))


def _collapsed(text: Traced) -> Traced:
    text = text.sub(_JAPANESE_BREAK, "").sub(r"[ \n]{2,}|\n", " ")
    if _CITATION in text.text:
        text = text.sub(_CITED, lambda match: "" if match["word"] is None else " ").sub(" {2,}", " ")
    text = text.sub(r" \t ?|\t ", "\t").sub(r"\\(?=\\\$)", "\\ ")
    return text[: len(text.text.rstrip())].strip(" ")


def _put(builder: SourceBuilder, text: Traced) -> None:
    """Append `text` in runs that are either verbatim or stand for one stretch."""
    starts, ends, first = text.starts, text.ends, 0
    verbatim = False
    for index in range(1, len(text)):
        start, end = starts[index], ends[index]
        follows = start == ends[index - 1] and end - start == 1 == start - starts[index - 1]
        if index == first + 1:
            verbatim = follows
        if not (follows if verbatim else start == starts[first] and end == ends[first]):
            builder.put(text.text[first:index], builder.name, starts[first], ends[index - 1])
            first = index
    builder.put(text.text[first:], builder.name, starts[first], text.end)


def to_source(name: str, content: str, root: Element, warnings: list[tuple[int, str]]) -> Source:
    """The prose in `root`, the tree of the file `name`. Each warning comes with its offset in `content`."""
    writer = _Writer()
    writer.write(root)
    writer.write(Element("h1"))  # ends whatever is open
    builder = SourceBuilder(name)
    builder.files[name] = content
    last = None
    for paragraph in writer.paragraphs:
        for index, text in enumerate(paragraph):
            if last:
                _put(builder, last.after(" " if index else "\n\n"))
            _put(builder, text)
            last = text
    builder.warnings += _reports(name, content, warnings)
    return builder.build()


def _reports(name: str, content: str, warnings: list[tuple[int, str]]) -> Iterator[str]:
    """Each message once, with the first line that it applies to."""
    counts = Counter(message for _, message in warnings)
    line, done = 1, 0
    for offset, message in sorted(warnings):
        if count := counts.pop(message, 0):
            line += len(re.findall(r"\r\n?|\n", content[done:offset]))
            done = offset
            yield f"{name}:{line}: {message}" + (f" ({count} times)" if count > 1 else "")
