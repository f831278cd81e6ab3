"""Lays out pieces of text as paragraphs and rows."""

import re
import unicodedata

from ...source import Source, SourceBuilder
from .tokens import SPACE, TEXT, Token

_JAPANESE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef]{2}")
_WHERE = re.compile(r"[Ww]here\b|ここ[でに]")
_COMBINED = re.compile("(.[\u0300-\u036f\u3099\u309a]+)")


class Flow:
    """The body of a document, or text beside it, such as a footnote or a float."""

    def __init__(self, name: str = "") -> None:
        self.name = name  # of the environment, for a float
        self.tables = 0  # how many are open
        self.cited = False  # whether a citation was dropped since the last text
        self.paragraphs: list[list[Token]] = []
        self.asides: list[list[Token]] = []  # paragraphs that wait for the running one to end
        self._pieces: list[Token] = []
        self._space: Token | None = None
        self._tabs: list[Token] = []
        self._blank = False  # whether a blank line came since the last text
        self.is_row = False  # whether the running paragraph has cells

    def put(self, token: Token) -> None:
        """Append text that has no space at its start."""
        if self._blank:
            follows = self._pieces[-1].text == "$$" and _WHERE.match(token.text)
            if self.is_row or not (follows or token.text == "$$"):
                self.end()
            self._blank = False
        if self.cited and not (token := self._close_gap(token)).text:
            return
        pieces, space = self._pieces, self._space
        if self._tabs:
            pieces += self._tabs
            self._tabs, self.is_row = [], True
        elif pieces and space:
            if space.text == " ":
                pieces.append(space)
            elif not (space.text.strip(" \t~") and _JAPANESE.match(pieces[-1].text[-1] + token.text[0])):
                pieces.append(space.made(SPACE, " "))
        elif pieces and token.text[0] in "$\\" and pieces[-1].text[-1] in "$\\":  # would read as `$$` or `\$`
            pieces.append(token.made(SPACE, " "))
        self._space = None
        if token.text[-1] == " ":
            token, self._space = token.part(0, -1), token.part(len(token.text) - 1)
        pieces.append(token)

    def _close_gap(self, token: Token) -> Token:
        """Remove the space and the brackets that a citation leaves. What remains of `token` is returned."""
        self.cited = False
        pieces = self._pieces
        if token.text[0] not in ".,;:)]。、，．" or self._tabs or not pieces:
            return token
        self._space = None
        if pieces[-1].text[-1] + token.text[0] not in ("()", "[]"):
            return token
        opener = pieces.pop()
        if kept := len(opener.text[:-1].rstrip()):
            pieces.append(opener.part(0, kept))
        elif pieces and pieces[-1].text == " ":
            pieces.pop()
        if spaced := token.text[1:2] == " ":
            self._space = token.part(1, 2)
        return token.part(1 + spaced)

    def extend(self, tokens: list[Token]) -> None:
        """Append the rest of a formula as it is."""
        self._pieces += tokens

    def space(self, token: Token) -> None:
        self._space = self._space or token

    def cell(self, token: Token) -> None:
        if self._blank:
            self.end()
        self._tabs.append(token.made(SPACE, "\t"))

    def blank(self, token: Token) -> None:
        """End the paragraph, unless a display or the "where" of a display comes next."""
        self._blank = bool(self._pieces) and not self._tabs
        self._space = token.made(SPACE, " ")

    def end(self) -> None:
        """End the paragraph, whatever comes next."""
        if self._pieces:
            self.paragraphs.append(self._pieces)
        self.paragraphs += self.asides
        self._pieces, self.asides, self._tabs = [], [], []
        self._space, self._blank, self.is_row = None, False, False

    def attach(self, aside: "Flow") -> None:
        """Place the paragraphs of `aside` after the running one."""
        aside.end()
        (self.asides if self._pieces else self.paragraphs).extend(aside.paragraphs)

    def build(self, builder: SourceBuilder) -> Source:
        self.end()
        for paragraph in self.paragraphs:
            if builder.length:
                builder.put("\n\n", paragraph[0].file, paragraph[0].start, paragraph[0].start)
            run = Token(TEXT, "", paragraph[0].file, 0, 0)  # neighbours that stand in the file as they are
            for token in paragraph:
                if not token.depth and len(token.text) == token.end - token.start:
                    if token.start != run.end or token.file != run.file:
                        _copy(builder, run)
                        run.file, run.start = token.file, token.start
                    run.end = token.end
                else:
                    _copy(builder, run)
                    _replace(builder, token)
            _copy(builder, run)
        return builder.build()


def _copy(builder: SourceBuilder, run: Token) -> None:
    """Write out a run with its accents composed, and empty it."""
    if run.start < run.end:
        text = builder.files[run.file][run.start : run.end]
        for part in [text] if text.isascii() else _COMBINED.split(text):
            composed = unicodedata.normalize("NFC", part) if _COMBINED.fullmatch(part) else part
            builder.put(composed, run.file, run.start, run.start + len(part))
            run.start += len(part)


def _replace(builder: SourceBuilder, token: Token) -> None:
    """Write out text whose every character stands for the token's whole place, even where the lengths agree."""
    cut = 1 if len(token.text) == token.end - token.start else 0
    if cut:
        builder.put(token.text[:cut], token.file, token.start, token.end)
    builder.put(token.text[cut:], token.file, token.start, token.end)
