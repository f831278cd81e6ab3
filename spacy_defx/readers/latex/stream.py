"""The tokens that are still to be read, across included files, and TeX's ways of taking arguments from them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from ...errors import DefxError
from .tokens import CLOSE, COMMAND, END, OPEN, PAR, SPACE, TEXT, Token, lex

MAX_NESTING = 255  # braces within one argument, as in TeX
# Macros and repeated includes may produce this many characters, plus so many for each character of the files.
MAX_EXPANSION = 1_000_000
MAX_EXPANSION_RATIO = 10


class _Frame(NamedTuple):
    file: str
    tokens: Iterator[Token]
    stack: list[Token]


class Stream:
    """A stack of open files, each with the tokens that were put back in front of it."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}
        self.warnings: dict[str, None] = {}  # an ordered set
        self.file = ""
        self.outer: list[_Frame] = []
        self._tokens: Iterator[Token] = iter(())
        self._stack: list[Token] = []  # the next token is the last
        self._end = Token(END, "", "", 0, 0)
        self.last = self._end  # the last token that was taken as an argument
        self._budget = MAX_EXPANSION
        self._unclosed: dict[int, Token] = {}  # braces, by identity, for which the file was searched in vain
        self._lines: dict[str, list[int]] = {}

    def where(self, token: Token) -> str:
        """`file:line` of a token."""
        file = token.file or self.file
        if file not in self._lines:
            self._lines[file] = [match.end() for match in re.finditer(r"\r\n?|\n", self.files[file])]
        return f"{file}:{bisect_right(self._lines[file], token.start) + 1}"

    def warn(self, token: Token, message: str) -> None:
        self.warnings[f"{self.where(token)}: {message}"] = None

    def refuse(self, token: Token, message: str) -> NoReturn:
        raise DefxError(f"{self.where(token)}: {message}")

    def open(self, file: str, text: str) -> None:
        """Read `text` next. `next` stops at its end until `close` is called."""
        self._budget += -len(text) if file in self.files else len(text) * MAX_EXPANSION_RATIO
        self.files[file] = text
        self.outer.append(_Frame(self.file, self._tokens, self._stack))
        self.file, self._tokens, self._stack = file, lex(text, file), []
        self.push([Token(SPACE, "\n", file, 0, 0)])

    def close(self) -> None:
        self.file, self._tokens, self._stack = self.outer.pop()

    def skip_file(self) -> None:
        self._tokens, self._stack = iter(()), []

    def skip_past(self, token: Token, closer: str) -> bool:
        """Pass over raw text from `token`, which was just read from the file, to `closer`. False if there is none."""
        found = self.files[self.file].find(closer, token.end)
        self.skip_file()
        if found >= 0:
            self._tokens = lex(self.files[self.file], self.file, found + len(closer))
        return found >= 0

    @property
    def rereads(self) -> bool:
        """Whether the next token was put back, and so does not come straight from the file."""
        return bool(self._stack)

    def next(self) -> Token:
        return self._stack.pop() if self._stack else next(self._tokens, self._end)

    def back(self, token: Token) -> None:
        self._stack.append(token)

    def push(self, tokens: list[Token]) -> None:
        """Read `tokens` next."""
        if tokens:
            self.afford(tokens[0], size := sum([len(token.text) for token in tokens]))
            self._budget -= size
            self._stack += reversed(tokens)

    def afford(self, token: Token, size: int) -> None:
        """Refuse to go on if `size` more characters would pass the limit on expansion."""
        if size > self._budget:
            self.refuse(token, "macros or includes expand to more text than the limit allows")

    def peek(self) -> Token:
        self._stack.append(token := self.next())
        return token

    def skip_spaces(self) -> list[Token]:
        spaces = []
        while (token := self.next()).kind == SPACE:
            spaces.append(token)
        self._stack.append(token)
        return spaces

    def call(self, command: Token) -> Token:
        """`command`, stretched over the arguments that were taken since."""
        end = max(command.end, self.last.end) if self.last.file == command.file else command.end
        return Token(command.kind, command.text, command.file, command.start, end, command.depth)

    def _cut(self, token: Token, length: int) -> Token:
        """The first characters of `token`. The others are put back."""
        if length < len(token.text):
            if token.text[length] == " " and length + 1 < len(token.text):
                self._stack += [token.part(length + 1), token.part(length, length + 1)]
            else:
                self._stack.append(token.part(length))
            token = token.part(0, length)
        self.last = token
        return token

    def single(self) -> Token:
        """The next command or character that is no space."""
        self.skip_spaces()
        token = self.next()
        if token.kind == END:
            self._stack.append(token)
        return self._cut(token, 1 if token.kind == TEXT else len(token.text))

    def take(self, text: str) -> bool:
        """Take this command or character if it comes next, after any spaces."""
        spaces = self.skip_spaces()
        token = self._stack[-1]
        if token.text == text or (token.kind == TEXT and token.text.startswith(text)):
            self._cut(self._stack.pop(), len(text))
            return True
        self._stack += reversed(spaces)
        return False

    def match(self, pattern: re.Pattern[str]) -> str:
        """Take what `pattern` matches at the start of the next words, after any spaces."""
        spaces = self.skip_spaces()
        token = self._stack[-1]
        if token.kind == TEXT and (found := pattern.match(token.text)):
            return self._cut(self._stack.pop(), found.end()).text
        self._stack += reversed(spaces)
        return ""

    def argument(self, long: bool = False) -> list[Token]:
        """A group without its braces, or one token. Only a `long` group that is closed may hold a blank line."""
        first = self.single()
        if first.kind in (PAR, CLOSE):
            self._stack.append(first)
        if first.kind != OPEN:
            return [] if first.kind in (PAR, CLOSE, END) else [first]
        long = long and id(first) not in self._unclosed
        tokens: list[Token] = []
        opened = [first]
        while (token := self.next()).kind != END and (long or token.kind != PAR):
            if token.kind == OPEN:
                opened.append(token)
                if len(opened) > MAX_NESTING:
                    self.refuse(token, f"braces are nested more than {MAX_NESTING} deep")
            elif token.kind == CLOSE:
                opened.pop()
                if not opened:
                    self.last = token
                    return tokens
            tokens.append(token)
        self._stack.append(token)
        self._unclosed.update((id(brace), brace) for brace in opened)
        self.warn(first, "a brace is not closed; its argument ends with the paragraph")
        cut = next((i for i, token in enumerate(tokens) if token.kind == PAR), len(tokens))
        self._stack += reversed(tokens[cut:])
        return tokens[:cut]

    def until(self, delimiter: str) -> list[Token] | None:
        """All up to a command or character outside braces, which is taken too. None if the paragraph has none."""
        tokens: list[Token] = []
        depth = 0
        while True:
            token = self.next()
            if not depth and token.kind == TEXT and (at := token.text.find(delimiter)) >= 0:
                self._cut(token.part(at), len(delimiter))
                return [*tokens, token.part(0, at)] if at else tokens
            if not depth and delimiter == {SPACE: " ", PAR: "\\par"}.get(token.kind, token.text):
                self.last = token
                return tokens
            tokens.append(token)
            depth += (token.kind == OPEN) - (token.kind == CLOSE)
            if depth < 0 or token.kind in (PAR, END):
                self.push(tokens)
                return None

    def optional(self, opener: str = "[", closer: str = "]") -> list[Token] | None:
        """An argument in brackets, if one comes next."""
        before = self.last
        if not self.take(opener):
            return None
        bracket = self.last
        if (tokens := self.until(closer)) is None:
            self._stack.append(bracket)
            self.last = before
        return tokens

    def command_name(self) -> str:
        """The command that the next argument names, or an empty string."""
        return next((token.text for token in self.argument() if token.kind == COMMAND), "")
