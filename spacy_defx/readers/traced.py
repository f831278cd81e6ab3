"""Strings whose characters remember where they stand in a file."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate


@dataclass(slots=True)
class Traced:
    """`text[i]` stands for the file's characters from `starts[i]` to `ends[i]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def verbatim(cls, text: str, start: int = 0) -> "Traced":
        return cls(text, range(start, start + len(text)), range(start + 1, start + len(text) + 1))

    @classmethod
    def standing_for(cls, text: str, start: int, end: int) -> "Traced":
        return cls(text, [start] * len(text), [end] * len(text))

    @classmethod
    def of_file(cls, content: str) -> "Traced":
        """A file without its byte-order mark, and with every line end as a line feed."""
        return cls.verbatim(content)[content.startswith("\ufeff") :].sub(r"\r\n?", "\n")

    @classmethod
    def join(cls, parts: Iterable["Traced"]) -> "Traced":
        texts, starts, ends = [], array("i"), array("i")
        for part in parts:
            texts.append(part.text)
            starts.extend(part.starts)
            ends.extend(part.ends)
        return cls("".join(texts), starts, ends)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> "Traced":
        return Traced(self.text[part], self.starts[part], self.ends[part])

    @property
    def start(self) -> int:
        return self.starts[0]

    @property
    def end(self) -> int:
        return self.ends[-1]

    def group(self, match: re.Match[str], name: int | str = 0) -> "Traced":
        """The part that a group matched in `text`."""
        return self[match.start(name) : match.end(name)]

    def replaced(self, text: str) -> "Traced":
        """`text`, standing for the whole of this string."""
        return Traced.standing_for(text, self.start, self.end)

    def after(self, text: str) -> "Traced":
        """`text`, inserted behind this string."""
        return Traced.standing_for(text, self.end, self.end)

    def strip(self, characters: str | None = None) -> "Traced":
        return self[len(self.text) - len(self.text.lstrip(characters)) : len(self.text.rstrip(characters))]

    def sub(self, pattern: str | re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> "Traced":
        """As `re.sub`, for patterns that never match an empty string. A replacement stands for its whole match."""
        parts, done = [], 0
        for match in re.finditer(pattern, self.text):
            text = new if isinstance(new, str) else new(match)
            if text != match[0]:
                parts += [self[done : match.start()], self.group(match).replaced(text)]
                done = match.end()
        return Traced.join([*parts, self[done:]]) if parts else self

    def lines(self) -> list["Traced"]:
        """The lines, with their line feeds."""
        return [self.group(match) for match in re.finditer(r".*\n|.+", self.text)]


class Lines:
    """Traces a block's text back to its lines, from which a parser has cut indentation, markers or other cells."""

    def __init__(self, source: Traced) -> None:
        self.source = source
        self.texts = source.text.split("\n")
        self._offsets = [0, *accumulate(len(text) + 1 for text in self.texts)]
        self._used = [0] * len(self.texts)

    def span(self, first: int, last: int) -> tuple[int, int]:
        """The offsets in `source` of the lines from `first` up to `last`."""
        return self._offsets[first], min(self._offsets[last], len(self.source))

    def search(self, text: str, line: int) -> int:
        """The first line from `line` on whose part not yet traced holds the beginning of `text`."""
        piece = text.partition("\n")[0].strip()
        lines = range(line, len(self.texts))
        return next((n for n in lines if self.texts[n].find(piece, self._used[n]) >= 0), line)

    def trace(self, text: str, line: int, *, ends_line: bool) -> Traced:
        """Trace `text`, which begins on `line`. Unless it `ends_line`, blocks that share a line go left to right."""
        parts = []
        for number, row in enumerate(text.split("\n"), line):
            number = min(number, len(self.texts) - 1)
            start, end = self.span(number, number + 1)
            whole, piece = self.texts[number], row.strip()
            column = whole.rfind(piece) if ends_line else whole.find(piece, self._used[number])
            if column < 0:
                column = whole.find(piece)
            if column < 0:
                found = self.source[min(start, end - 1) : end].replaced(piece)
            else:
                found = self.source[start + column : start + column + len(piece)]
                self._used[number] = column + len(piece)
            if found and (indent := row[: len(row) - len(row.lstrip())]):
                parts.append(Traced.standing_for(indent, found.start, found.start))
            parts += [found, self.source[end - 1 : end].replaced("\n")]
        return Traced.join(parts[:-1])
