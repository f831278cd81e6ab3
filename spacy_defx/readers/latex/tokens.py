"""Cuts LaTeX into tokens that remember where they were written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

TEXT, COMMAND, OPEN, CLOSE, PAR, SPACE, DOLLAR, PARAMETER, SPECIAL = range(1, 10)  # the groups of `_TOKEN`
_ENVIRONMENT, _URL, _COMMENT = range(10, 13)
PRIMITIVE = 13  # a command in its standard meaning, whatever the user has defined since
END = 14  # the end of a file or of a list of tokens: no argument reaches past it

_PLAIN = r"[^\\{}$&#%~`'\s\ufeff-]"
_NEWLINE = r"(?:\r\n|\r(?!\n)|\n)"
_LINK = r"(?:url|href)\{(?!#)[^{}\r\n]*\}"
_NAME = r"(?:begin|end) ?\{[\w*@:-]+\}"
_CODE = r"(?:verb\*?|Verb|lstinline(?:\[[^\]\r\n]{0,200}\])?|mintinline\{\w+\})"
_VERBATIM = rf"{_CODE}(?:\{{[^{{}}#\r\n]*\}}|(?P<mark>[^\w\s{{}}\[*\\])[^\r\n]{{0,1000}}?(?P=mark))"
_TOKEN = re.compile(
    rf"((?! )(?:{_PLAIN}+|-(?!-)| (?={_PLAIN})){{1,200}})"
    rf"|(\\(?!{_NAME}|{_LINK}|{_CODE}[^\w\s}}\\])(?:[A-Za-z@]+|[^\r\n])?)"
    r"|(\{)|(\})"
    rf"|([^\S\r\n]*{_NEWLINE}[^\S\r\n]*{_NEWLINE}\s*)"
    r"|(\s+)|(\$)|(#{1,8}[1-9])|(---?|``?|''?|[&~#])"
    rf"|(\\{_NAME})|(\\{_LINK})"
    rf"|(%[^\r\n]*(?:{_NEWLINE}[ \t]*(?![ \t\r\n]))?|\ufeff|\\{_VERBATIM}|\\{_CODE})"
)


@dataclass(slots=True)
class Token:
    """`text` stands for `start:end` of `file`. `\\begin{name}` is one command, and a run of words is one token."""

    kind: int
    text: str
    file: str
    start: int
    end: int
    depth: int = 0  # how many macros were expanded to make it

    def made(self, kind: int, text: str) -> "Token":
        """A token that stands for the same stretch of the file."""
        return Token(kind, text, self.file, self.start, self.end, self.depth + 1)

    def stamp(self, tokens: Iterable["Token"]) -> list["Token"]:
        """Copies of `tokens` that stand for the same stretch of the file."""
        return [Token(t.kind, t.text, self.file, self.start, self.end, self.depth + 1) for t in tokens]

    def part(self, start: int, end: int | None = None) -> "Token":
        """The token for `text[start:end]`."""
        text = self.text[start:end]
        kind = SPACE if text == " " else self.kind
        if self.depth:
            return Token(kind, text, self.file, self.start, self.end, self.depth)
        return Token(kind, text, self.file, self.start + start, self.start + start + len(text))

    def braced(self, tokens: list["Token"]) -> list["Token"]:
        """`tokens` in braces that stand for the same stretch of the file."""
        return [self.made(OPEN, "{"), *tokens, self.made(CLOSE, "}")]


def lex(text: str, file: str = "", position: int = 0) -> Iterator[Token]:
    """The tokens of `text` from `position` on, without comments and inline code."""
    for match in _TOKEN.finditer(text, position):
        kind = match.lastindex or _COMMENT
        start, end = match.span()
        if kind < _ENVIRONMENT:
            yield Token(kind, match[0], file, start, end)
        elif kind == _ENVIRONMENT:
            yield Token(COMMAND, match[0].replace(" ", ""), file, start, end)
        elif kind == _URL:
            brace = text.index("{", start)
            yield Token(COMMAND, text[start:brace], file, start, brace)
            yield Token(OPEN, "{", file, brace, brace + 1)
            written = text[brace + 1 : end - 1]
            if address := re.sub(r"[\s\\]", "", written).replace("$", "%24"):
                yield Token(TEXT, address, file, brace + 1, end - 1, int(address != written))
            yield Token(CLOSE, "}", file, end - 1, end)


def spelled(tokens: Iterable[Token]) -> str:
    """`tokens` as LaTeX on one line."""
    return " ".join("".join(token.text for token in tokens).split())


def names(words: str, form: str = "\\%s") -> list[str]:
    """The commands that a list of words names."""
    return [form % word for word in words.split()]
