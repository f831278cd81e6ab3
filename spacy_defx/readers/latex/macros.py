"""Macros, and the loop that expands them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .includes import Includes
from .stream import Stream
from .symbols import MATH_ONLY
from .tokens import CLOSE, COMMAND, DOLLAR, END, OPEN, PARAMETER, PRIMITIVE, SPACE, TEXT, Token, lex, spelled

MAX_MACRO_DEPTH = 100  # macros that call macros
MAX_NAME_DEPTH = 40  # names and units that are made of other names and units

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"


class Parameter(NamedTuple):
    """How one argument is written."""

    kind: str  # "{" mandatory, "+" mandatory and long, "[" optional, "*" a flag, "u" up to a delimiter
    marks: tuple[str, ...] = ()  # the brackets, the flag or the delimiter
    default: list[Token] | None = None


def parameters(spec: str) -> list[Parameter]:
    """Parameters from pylatexenc's notation, such as `*[{`. In addition, `+` is long, and `(` and `<` are brackets."""
    marks = {"[": ("[", "]"), "(": ("(", ")"), "<": ("<", ">"), "*": ("*",)}
    return [Parameter("[" if char in "(<" else char, marks.get(char, ())) for char in spec]


@dataclass
class Macro:
    parameters: list[Parameter]
    body: list[Token]
    prefix: Sequence[str] = ()  # what must follow the name, as in `\def\point(#1,#2)`
    is_alias: bool = False  # whether the body is one command that may take arguments of its own

    @cached_property
    def latex(self) -> str:
        return spelled(self.body)

    @cached_property
    def is_math(self) -> bool:
        return not self.is_alias and is_bare_math(self.body)

    @cached_property
    def base(self) -> Token | None:
        """The parameter that the body starts with, if it gives it a subscript or the like, as in `#1_f`."""
        tokens = [t for t in self.body if t.kind not in (OPEN, CLOSE, SPACE, DOLLAR) and t.text != "\\ensuremath"]
        return tokens[0] if len(tokens) > 1 and tokens[1].text[:1] in "_^'" else None


def is_bare_math(tokens: list[Token]) -> bool:
    """Whether `tokens` make sense only as math, though nothing in them opens math."""
    if any(t.kind == DOLLAR or t.text.startswith(("\\ensuremath", "\\begin", "\\(", "\\[", "\\if")) for t in tokens):
        return False
    tokens = [token for token in tokens if token.kind not in (OPEN, CLOSE, SPACE)]
    if not tokens:
        return False
    return tokens[0].text in MATH_ONLY or (tokens[0].kind == TEXT and tokens[0].text[1:2] in ("_", "^"))


Handler = Callable[["Expander", Token], None]


class Expander:
    """Hands out the tokens that remain once macros, definitions, conditionals and includes have done their work."""

    def __init__(self, includes: Includes, text: Mapping[str, Macro | Handler], math: Mapping[str, Macro | Handler]):
        self.includes = includes
        self.stream: Stream = includes.stream
        self.standard = (text, math)  # the meanings that commands have unless the user defines them
        self.macros: dict[str, Macro] = {}
        self.in_math = False
        self.flags: dict[str, bool] = {}  # what \newif made
        self.open_conditionals = 0
        self.units: dict[str, str] = {}  # what \DeclareSIUnit made
        self.entries: dict[str, dict[str, list[Token]]] = {}  # the glossary's entries, by key and field
        self.listings: set[str] = set()  # the user's verbatim environments
        self._names = 0

    def next(self) -> Token:
        stream, macros, standard = self.stream, self.macros, self.standard[self.in_math]
        while True:
            token = stream.next()
            if token.kind == COMMAND:
                meaning = macros.get(token.text) or standard.get(token.text)
            elif token.kind == PRIMITIVE:
                meaning = standard.get(token.text)
            else:
                return token
            if meaning is None:
                return token
            stream.last = token
            if token.depth > MAX_MACRO_DEPTH:
                stream.warn(token, f"{token.text} calls macros more than {MAX_MACRO_DEPTH} deep; it is left out")
                if token.kind == COMMAND and token.text in macros:
                    macros[token.text] = Macro([], [])
            elif isinstance(meaning, Macro):
                self.expand(token, meaning)
            else:
                meaning(self, token)

    def _argument(self, parameter: Parameter, command: Token) -> list[Token]:
        stream, (kind, marks, default) = self.stream, parameter
        if kind == "*":
            return [command.made(COMMAND, TRUE if stream.take(marks[0]) else FALSE)]
        if kind == "[":
            if (tokens := stream.optional(*marks)) is not None:
                return tokens
            return [command.made(COMMAND, NO_VALUE)] if default is None else default
        if kind == "u":
            tokens = stream.until(marks[0])
            for mark in marks[1:]:
                stream.take(mark)
            return tokens or []
        return stream.argument(long=kind == "+")

    def expand(self, command: Token, macro: Macro) -> None:
        """Replace a call by the macro's body, which stands for the whole call. Arguments keep their own places."""
        for mark in macro.prefix:
            self.stream.take(mark)
        arguments = [self._argument(parameter, command) for parameter in macro.parameters]
        call = self.stream.call(command)
        file, start, end, depth = call.file, call.start, call.end, call.depth + 1
        tokens: list[Token] = []
        for token in macro.body:
            if token.kind != PARAMETER:
                tokens.append(Token(token.kind, token.text, file, start, end, depth))
            elif len(token.text) > 2:  # `##1` belongs to a definition inside the body
                tokens.append(call.made(PARAMETER, token.text[len(token.text) // 2 :]))
            elif (index := int(token.text[1]) - 1) < len(arguments):
                own = token is not macro.base and arguments[index] is not macro.parameters[index].default
                self.stream.afford(call, len(tokens))
                tokens += arguments[index] if own else call.stamp(arguments[index])
        if macro.is_math and not self.in_math and not self._names:
            tokens = [call.made(PRIMITIVE, "\\ensuremath"), *call.braced(tokens)]
        self.stream.push(tokens)

    def expanded(self, tokens: list[Token]) -> list[Token]:
        """`tokens` with all their macros expanded."""
        if all(token.kind not in (COMMAND, PRIMITIVE) for token in tokens):
            return tokens
        if self._names >= MAX_NAME_DEPTH:
            self.stream.refuse(tokens[0], f"names or units are nested more than {MAX_NAME_DEPTH} deep")
        self._names += 1
        files = len(self.stream.outer)
        self.stream.push([*tokens, tokens[0].made(END, "")])
        result = []
        while (token := self.next()).kind != END or len(self.stream.outer) > files:
            if token.kind == END:
                self.stream.close()
            else:
                result.append(token)
        self._names -= 1
        return result

    def name(self, tokens: list[Token] | None) -> str:
        """`tokens` as a key or a file name."""
        return spelled(t for t in self.expanded(tokens or []) if t.kind not in (OPEN, CLOSE)).replace("\\_", "_")


def template(spec: str, body: str = "") -> Macro:
    """A standard command that is written in LaTeX, out of reach of the user's definitions."""
    tokens = [token.made(PRIMITIVE, token.text) if token.kind == COMMAND else token for token in lex(body)]
    return Macro(parameters(spec), tokens)
