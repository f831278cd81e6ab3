"""Turns expanded tokens into prose."""

import unicodedata
from collections.abc import Callable

from ...source import Source, SourceBuilder
from . import commands, conditionals, definitions, entries, inputs, units
from .commands import DISPLAYS, ENVIRONMENT_ARGUMENTS, FLOATS, INLINE, SKIPPED, TABLES, VERBATIM
from .flow import Flow
from .formulas import Formula
from .includes import Includes
from .macros import Expander, Handler, Macro, template
from .skipping import drop_line_spacing, drop_unknown, skip_environment
from .stream import MAX_NESTING
from .symbols import ACCENTS, MATH_ONLY, SYMBOLS
from .tokens import COMMAND, DOLLAR, END, PAR, PRIMITIVE, SPACE, SPECIAL, TEXT, Token

_COMMON: dict[str, Macro | Handler] = {
    **commands.COMMON,
    **definitions.HANDLERS,
    **conditionals.HANDLERS,
    **inputs.HANDLERS,
    **units.HANDLERS,
    **entries.HANDLERS,
}
_TEXT = _COMMON | commands.TEXT
_MATH = _COMMON | commands.MATH
_LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”", "`": "‘"}


class Prose:
    """Reads one document."""

    def __init__(self, includes: Includes) -> None:
        self._expander = Expander(includes, _TEXT, _MATH)
        self._stream = includes.stream
        self._name = self._stream.file
        self._flow = Flow()
        self._outer: list[Flow] = []
        self._preamble: Token | None = None  # the \documentclass that waits for its \begin{document}
        self._borrowed = ""  # the main file whose preamble a subfile uses
        self._documents = 0
        self._quoted = False
        self._loose_cells = False  # whether this is a row of a table that is not known by name
        self._actions: dict[str, Callable[[Token], None]] = {
            "\\(": self._math,
            "\\[": lambda token: self._math(token, display=True),
            "\\ensuremath": self._ensure_math,
            "\\\\": self._new_line,
            "\\tabularnewline": self._new_line,
            "\\item": self._item,
            "\\@par": lambda token: self._flow.blank(token),
            "\\@break": lambda token: self._flow.end(),
            "\\@cell": lambda token: self._flow.cell(token),
            "\\@cited": self._cited,
            "\\@endaside": lambda token: self._close_aside(""),
            **dict.fromkeys(ACCENTS, self._accent),
        }

    def read(self) -> Source:
        stream, following = self._stream, self._expander.next
        while stream.outer:
            token = following()
            kind = token.kind
            if kind in (COMMAND, PRIMITIVE):
                self._command(token)
            elif kind == END:
                stream.close()
            elif self._preamble and not self._outer:
                continue
            elif kind == TEXT:
                self._flow.put(token)
            elif kind == SPACE:
                self._flow.space(token)
            elif kind == DOLLAR:
                self._dollar(token)
            elif kind == PAR:
                self._flow.blank(token)
            elif kind == SPECIAL:
                self._special(token)
        if self._preamble:
            stream.warn(self._preamble, "no \\begin{document} follows \\documentclass, so there is no text to read")
        while self._outer:
            self._close_aside(self._flow.name)
        builder = SourceBuilder(self._name)
        builder.files, builder.warnings = stream.files, list(stream.warnings)
        return self._flow.build(builder)

    def _special(self, token: Token) -> None:
        text = token.text
        if text == "~" or (text == "&" and self._flow.tables > 1):
            self._flow.space(token)
        elif text == "&":
            self._loose_cells = not self._flow.tables
            self._flow.cell(token)
        elif text == "'" and self._quoted and not self._stream.peek().text[:1].isalpha():
            self._quoted = False
            self._flow.put(token.made(TEXT, "’"))
        else:
            self._quoted = self._quoted or text == "`"
            self._flow.put(token.made(TEXT, _LIGATURES[text]) if text in _LIGATURES else token)

    def _command(self, token: Token) -> None:
        stream, name = self._stream, token.text
        stream.last = token
        if name in ("\\documentclass", "\\documentstyle"):
            self._document_class(token)
        elif name == "\\endinput":
            stream.skip_file()
        elif name == "\\@aside":
            body = stream.argument(long=True)
            if not stream.file.endswith((".sty", ".cls")) or any(t.text == "\\@cell" for t in body):
                self._open_aside(token, "")
                stream.push([*body, token.made(PRIMITIVE, "\\@endaside")])
        elif name.startswith("\\begin{"):
            self._begin(token, name[7:-1])
        elif self._preamble and not self._outer:
            return
        elif name.startswith("\\end{"):
            self._end(name[5:-1])
        elif action := self._actions.get(name):
            action(token)
        elif not (symbol := SYMBOLS.get(name, name[1:].strip() or " ")).strip(" \xa0\u2009") and symbol:
            self._flow.space(token.made(SPACE, " "))
        elif name in SYMBOLS:
            self._symbol(token, symbol)
        else:
            drop_unknown(stream, token)

    def _symbol(self, token: Token, symbol: str) -> None:
        if symbol.strip():
            self._flow.put(token.made(TEXT, symbol))
        in_word = len(symbol) == 1 and (symbol.isalpha() or symbol == "°") and token.text not in MATH_ONLY
        if in_word and not token.depth:
            self._stream.skip_spaces()

    def _cited(self, token: Token) -> None:
        self._flow.cited = True

    def _accent(self, token: Token) -> None:
        letters = self._stream.argument()
        call = self._stream.call(token)
        if len(letters) > 2:
            self._stream.push(letters)
            return
        if self._stream.last.kind == COMMAND:  # as in `na\"\i ve`
            self._stream.skip_spaces()
        base = "".join(SYMBOLS.get(t.text, "") if t.kind == COMMAND else t.text for t in letters if t.kind <= COMMAND)
        base = base.replace("ı", "i").replace("ȷ", "j").strip()
        if base:
            self._flow.put(call.made(TEXT, unicodedata.normalize("NFC", base + ACCENTS[token.text])))
        elif not token.text[1].isalpha():
            self._flow.put(call.made(TEXT, token.text[1]))

    def _dollar(self, token: Token) -> None:
        display = self._stream.peek().kind == DOLLAR
        self._stream.last = self._stream.next() if display else token
        self._math(self._stream.call(token), display)

    def _ensure_math(self, token: Token) -> None:
        body = self._stream.argument()
        self._stream.push([*body, self._stream.last.made(PRIMITIVE, "\\@endmath")])
        self._math(token)

    def _math(self, opener: Token, display: bool = False) -> None:
        formula, flow = Formula(self._expander, opener, display), self._flow
        delimiter = "$$" if display else "$"
        self._stream.push(formula.after)
        if formula.closer is None and (formula.tokens or opener.kind == DOLLAR):
            self._stream.warn(opener, f"the math that {opener.text} opens is not closed; it is read as text")
            self._stream.push([token for token in formula.tokens if token.text != "\\@endmath"])
            if opener.kind == DOLLAR:
                flow.put(opener.made(TEXT, "\\$"))
        elif formula.closer and formula.tokens:
            if display:
                flow.space(opener.made(SPACE, " "))
            flow.put(_delimiter(opener, delimiter))
            flow.extend([*formula.tokens, _delimiter(formula.closer, delimiter)])
            if display:
                flow.space(formula.closer.made(SPACE, " "))

    def _new_line(self, token: Token) -> None:
        drop_line_spacing(self._stream)
        if self._flow.tables == 1 or (self._loose_cells and self._flow.is_row):
            self._loose_cells = False
            self._flow.end()
        else:
            self._flow.space(token.made(SPACE, "\n"))

    def _item(self, token: Token) -> None:
        self._stream.optional("<", ">")
        label = self._stream.optional()
        if self._flow.tables:
            self._flow.space(token)
            self._stream.push(label or [])
        else:
            self._flow.end()
            self._stream.push([*label, self._stream.last.made(PRIMITIVE, "\\@cell")] if label else [])

    def _open_aside(self, token: Token, name: str) -> None:
        if len(self._outer) >= MAX_NESTING:
            self._stream.refuse(token, f"footnotes and floats are nested more than {MAX_NESTING} deep")
        self._outer.append(self._flow)
        self._flow = Flow(name)

    def _close_aside(self, name: str) -> None:
        """Close the innermost aside of this name, and those that were left open in it."""
        if self._outer and name in (flow.name for flow in (self._flow, *self._outer[1:])):
            while True:
                aside, self._flow = self._flow, self._outer.pop()
                self._flow.attach(aside)
                if aside.name == name:
                    return

    def _document_class(self, token: Token) -> None:
        stream, includes = self._stream, self._expander.includes
        options, name = self._expander.name(stream.optional()), self._expander.name(stream.argument())
        if name != "subfiles":
            includes.load(token, name, ".cls")
        elif not self._documents and not self._preamble and includes.include(token, options, moves=True):
            self._borrowed = stream.file
        self._preamble = token

    def _begin(self, token: Token, name: str) -> None:
        stream = self._stream
        if name == "document" and stream.file == self._borrowed:
            stream.skip_file()
        elif name == "document":
            self._preamble = None
            self._documents += 1
        elif name in VERBATIM or name in SKIPPED or name in self._expander.listings:
            skip_environment(self._expander, token, name)
        elif self._preamble and not self._outer:
            return
        elif name == "math":
            self._math(token)
        else:
            spec = ENVIRONMENT_ARGUMENTS.get(name, "[" if stream.peek().text.startswith("[") or name in FLOATS else "")
            self._expander.expand(token, template(spec))
            if name in DISPLAYS:
                self._math(token, display=True)
            elif name in FLOATS:
                self._open_aside(token, name)
            else:
                self._boundary(token, name)
                self._flow.tables += name in TABLES

    def _end(self, name: str) -> None:
        if name == "document":
            self._documents -= 1
            self._stream.skip_file()
            while self._documents <= 0 and len(self._stream.outer) > 1:
                self._stream.close()
                self._stream.skip_file()
        elif name in FLOATS:
            self._close_aside(name)
        else:
            self._flow.tables -= name in TABLES and self._flow.tables > 0
            self._boundary(self._stream.last, name)

    def _boundary(self, token: Token, name: str) -> None:
        if self._flow.tables or name in INLINE:
            self._flow.space(token)
        elif name in ("center", "flushleft", "minipage") or name in DISPLAYS:  # these often wrap a display
            self._flow.blank(token)
        else:
            self._flow.end()


def _delimiter(token: Token, text: str) -> Token:
    written = token.kind == DOLLAR and token.end - token.start == len(text)
    return Token(TEXT, text, token.file, token.start, token.end, token.depth + (not written))
