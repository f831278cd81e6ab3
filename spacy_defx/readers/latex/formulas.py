"""Reads one formula, and leaves it as LaTeX on one line, without `$` and with balanced braces."""

import re
from dataclasses import dataclass

from .commands import BOUNDARIES, DISPLAYS
from .macros import Expander
from .skipping import LENGTH
from .tokens import CLOSE, COMMAND, DOLLAR, END, OPEN, PAR, PRIMITIVE, SPACE, TEXT, Token, names

_BOXES = set(names("text mbox hbox fbox makebox textrm textit textbf textsf texttt textup textsc textnormal emph"))
_CLOSERS = {"\\)", "\\]", "\\end{math}", *(f"\\end{{{name}}}" for name in DISPLAYS)}
_OPENERS = {"\\[", *(f"\\begin{{{name}}}" for name in DISPLAYS)}
_DELIMITER = re.compile(r"(?<!\\)(?:" + "|".join(map(re.escape, _OPENERS | _CLOSERS)) + ")")
_LOOKAHEAD = 5000  # characters in which a display with a blank line must end


@dataclass
class _Group:
    box: str = ""  # the command, such as \text, whose argument this is
    in_math: bool = False  # whether `$` has gone back to math inside the box
    bold: bool = False


class Formula:
    """The tokens of the math that has just been opened."""

    def __init__(self, expander: Expander, opener: Token, display: bool) -> None:
        self.tokens: list[Token] = []
        self.after: list[Token] = []  # footnotes and entries, which belong to the text
        self._expander = expander
        self._stream = expander.stream
        self._opener = opener
        self._display = display
        self._groups: list[_Group] = []
        self._environments = 0
        expander.in_math = True
        self.closer = self._read()  # None if the paragraph ends first
        expander.in_math = False
        if self.closer:
            self.tokens += [self.closer.made(CLOSE, "}")] * sum(not g.in_math or g.bold for g in self._groups)
            self._trim()

    def _read(self) -> Token | None:
        stream, tokens, files = self._stream, self.tokens, len(self._stream.outer)
        while True:
            token = self._expander.next()
            kind = token.kind
            if kind == TEXT:
                self._put(token)
            elif kind == OPEN:
                self._open(token)
            elif kind == CLOSE:
                self._close(token)
            elif kind == SPACE or (kind == PAR and self._goes_on(token)):
                if tokens and tokens[-1].text[-1] != " ":
                    tokens.append(token if token.text == " " else token.made(SPACE, " "))
            elif kind == END and len(stream.outer) > files:
                stream.close()
            elif kind in (PAR, END) or token.text in BOUNDARIES or self._is_foreign(token.text):
                stream.back(token)
                return None
            elif kind == DOLLAR or token.text in ("\\(", "\\)"):
                if not self._switch(token) and (closer := self._dollar(token)):
                    return closer
            elif token.text in _CLOSERS or token.text == "\\@endmath":
                return token
            elif kind in (COMMAND, PRIMITIVE):
                self._command(token)
            else:
                tokens.append(token)

    def _is_foreign(self, command: str) -> bool:
        """Whether a command shows that the formula should have ended."""
        if command.startswith("\\end{") and command not in _CLOSERS:
            self._environments -= 1
            return self._environments < 0
        return command in _OPENERS

    def _goes_on(self, blank: Token) -> bool:
        if not self._display or self._opener.kind == DOLLAR:
            return False
        found = _DELIMITER.search(self._stream.files[blank.file], blank.end, blank.end + _LOOKAHEAD)
        return found is not None and found[0] in _CLOSERS

    def _dollar(self, token: Token) -> Token | None:
        """The closing delimiter, if `token` is or starts it."""
        if not self._display:
            return None if token.text == "\\(" else token
        if token.kind == DOLLAR and self._opener.kind == DOLLAR and self._stream.peek().kind == DOLLAR:
            self._stream.last = self._stream.next()
            return self._stream.call(token)
        return None

    def _put(self, token: Token) -> None:
        last = self.tokens[-1] if self.tokens else token
        if last.kind in (COMMAND, PRIMITIVE) and token.text[0].isalpha() and last.text[-1].isalpha():
            self.tokens.append(last.made(SPACE, " "))
        self.tokens.append(token)

    def _open(self, token: Token) -> None:
        tokens = self.tokens
        if len(tokens) > 1 and tokens[-1].kind == SPACE and tokens[-2].text in _BOXES:
            tokens.pop()
        self._groups.append(_Group(tokens[-1].text if tokens and tokens[-1].text in _BOXES else ""))
        tokens.append(token)

    def _close(self, token: Token) -> None:
        if not self._groups:
            return
        group = self._groups.pop()
        if group.box and not group.in_math:
            self._close_box(token)
        elif not group.in_math or group.bold:
            self.tokens.append(token)

    def _close_box(self, token: Token) -> None:
        """End a box. An empty one leaves nothing."""
        tokens = self.tokens
        start = len(tokens) - 2 - (tokens[-1].kind == SPACE)
        if start >= 0 and tokens[start].text in _BOXES and tokens[start + 1].kind == OPEN:
            del tokens[start:]
        else:
            tokens.append(token)

    def _switch(self, token: Token) -> bool:
        """Take a `$` inside a box: `\\text{if $x$ is}` becomes `\\text{if }x\\text{ is}`. False if there is no box."""
        group = self._groups[-1] if self._groups else _Group()
        if not group.box:
            return any(outer.box for outer in self._groups[-8:])
        if group.in_math:
            self.tokens += [token.made(CLOSE, "}")] * group.bold + [
                token.made(COMMAND, group.box),
                token.made(OPEN, "{"),
            ]
        else:
            self._close_box(token.made(CLOSE, "}"))
            self.tokens += [token.made(COMMAND, "\\boldsymbol"), token.made(OPEN, "{")] * group.bold
        group.in_math = not group.in_math
        return True

    def _command(self, token: Token) -> None:
        stream, name = self._stream, token.text
        group = self._groups[-1] if self._groups else _Group()
        if name == "\\ensuremath":
            body = stream.argument()
            if group.box and not group.in_math:
                body = [token.made(DOLLAR, "$"), *body, stream.last.made(DOLLAR, "$")]
            elif self.tokens and self.tokens[-1].text[-1] in "_^" and len(body) > 1:
                body = stream.call(token).braced(body)
            stream.push(body)
        elif name == "\\@aside":
            self.after += [token, *token.braced(stream.argument(long=True))]
        elif name in ("\\kern", "\\mkern", "\\hskip", "\\mskip"):
            stream.match(LENGTH)
        elif name == "\\boldmath":
            group.bold = group.bold or (bool(group.box) and not group.in_math)
        elif not name[1:].strip():
            self.tokens.append(token.made(COMMAND, "\\ "))
        elif name != "\\@cited" and "$" not in name:
            self._environments += name.startswith("\\begin{")
            self.tokens.append(token)

    def _trim(self) -> None:
        while self.tokens and (self.tokens[-1].kind == SPACE or self.tokens[-1].text in ("\\\\", "\\ ")):
            self.tokens.pop()
