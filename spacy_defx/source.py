"""A document's prose, with a map from every character back to the file that it came from."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple


class Place(NamedTuple):
    """A stretch of a file: code points into the decoded file, line ends untouched. Lines count from 1."""

    file: str
    line: int
    start: int
    end: int


@dataclass
class Source:
    """What a reader makes of a document. Every field is plain data, so that it can travel in `Doc.user_data`.

    `text` is prose without markup. A blank line ends a paragraph, inline math stands in `$…$`, display math in
    `$$…$$`, and a literal dollar sign is `\\$`. A table row, a nomenclature entry or a labelled list item is a
    paragraph of its own, whose cells are separated by tabs.
    """

    name: str
    text: str
    files: dict[str, str]  # each file's name and decoded content
    # (offset in `text`, file, start, end), in order. A segment as long as its origin maps character for character;
    # any part of another one, such as a macro's expansion, maps to the whole origin.
    segments: list[tuple[int, str, int, int]]
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def _starts(self) -> list[int]:
        return [segment[0] for segment in self.segments] + [len(self.text)]

    @cached_property
    def _lines(self) -> dict[str, list[int]]:
        return {name: [m.end() for m in re.finditer(r"\r\n?|\n", text)] for name, text in self.files.items()}

    def _origin(self, offset: int) -> tuple[str, int, int]:
        index = bisect_right(self._starts, offset) - 1
        at, file, start, end = self.segments[index]
        if end - start == self._starts[index + 1] - at:
            return file, start + offset - at, start + offset - at + 1
        return file, start, end

    def place(self, start: int, end: int) -> Place:
        """Where `text[start:end]` was written. A stretch that runs into another file ends with its first file."""
        file, first, last = self._origin(start)
        for offset in range(end - 1, start, -1):
            other, other_start, other_end = self._origin(offset)
            if other == file and other_start >= first:
                last = max(last, other_end)
                break
        return Place(file, bisect_right(self._lines[file], first) + 1, first, last)

    def written(self, start: int, end: int) -> str:
        """`text[start:end]` as it stands in its file."""
        place = self.place(start, end)
        return self.files[place.file][place.start : place.end]


class SourceBuilder:
    """Collects a reader's output piece by piece."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.files: dict[str, str] = {}
        self.warnings: list[str] = []
        self.length = 0
        self._parts: list[str] = []
        self._segments: list[tuple[int, str, int, int]] = []

    def put(self, text: str, file: str, start: int, end: int) -> None:
        """Append `text`, which stands for `files[file][start:end]`."""
        if not text:
            return
        at, last_file, last_start, last_end = self._segments[-1] if self._segments else (0, None, 0, 0)
        adjacent = last_file == file and last_end == start
        if adjacent and len(text) == end - start and self.length - at == last_end - last_start:
            self._segments[-1] = (at, file, last_start, end)
        else:
            self._segments.append((self.length, file, start, end))
        self._parts.append(text)
        self.length += len(text)

    def copy(self, file: str, start: int, end: int) -> None:
        """Append a stretch of a file unchanged."""
        self.put(self.files[file][start:end], file, start, end)

    @property
    def last(self) -> str:
        """The last character so far, or an empty string."""
        return self._parts[-1][-1] if self._parts else ""

    def build(self) -> Source:
        return Source(self.name, "".join(self._parts), self.files, self._segments, self.warnings)
