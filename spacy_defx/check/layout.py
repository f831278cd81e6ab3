"""Where an offset stands in a document: its line, its paragraph, and whether that is running text."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from ..notation.formulas import find_formulas, formula_at, paragraphs
from ..result import Result

# The readers keep no trace of abstracts and floats, so these are looked up in the files.
_ENVIRONMENT = r"(?:abstract|highlights|(?:wrap|sideways)?(?:figure|table))\*?"
_ELEMENT = r"(?:abstract|fig|figure|figcaption|caption|table-wrap)"
_ASIDE_MARKUP = re.compile(
    rf"\\begin\{{{_ENVIRONMENT}\}}(?:(?!\\(?:begin|end)\{{{_ENVIRONMENT}\}})[\s\S])*+"
    rf"|<{_ELEMENT}[\s>](?:(?!</?{_ELEMENT}[\s>])[\s\S])*+"
    r"|\\(?:abstract|caption|captionof\{\w+\})(?:\[[^\[\]]*\])?\{(?:[^{}]|\{[^{}]*\})*+|!\[.*"
    r"|\.\. figure::.*(?:\n[ \t\r].*|\n(?=\n))*+|(?:```|:::)\{figure\}(?:(?!```|:::)[\s\S])*+"
)
_ASIDE_TEXT = re.compile(
    r"(?:Abstract|ABSTRACT|概要|要旨)(?:\s*[:.：—\n]|$)|(?:Fig(?:ure|\.)|Table|図|表) ?[\d.-]*\d[:.：　](?!\d)"
)
_SENTENCE_END = re.compile(r"(?:[.!?:。．：]\W{0,2}|\$\$|\\\])\s*$")
_LISTED = re.compile(r"[-*•\s]*(?:\$[^$]{1,60}\$|\\\(.{1,60}?\\\)|\S{1,8}(?=\s?[:：]|\s{2}))")
_NOMENCLATURE = re.compile(r"\b(?:nomenclature|notations?|symbols|glossary)\b|記号", re.IGNORECASE)
MAX_HEADING = 80


class Layout:
    def __init__(self, result: Result) -> None:
        self._result = result
        self.formulas = list(find_formulas(result.text))
        spans = list(paragraphs(result.text))
        self._starts = [start for start, _ in spans]
        self._texts = [result.text[start:end] for start, end in spans]
        self._headings = [len(text) < MAX_HEADING and not _SENTENCE_END.search(text) for text in self._texts]

    def _index(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def paragraph(self, offset: int) -> str:
        return self._texts[self._index(offset)]

    def in_formula(self, offset: int) -> bool:
        return formula_at(self.formulas, offset) is not None

    @cached_property
    def _asides(self) -> list[bool]:
        source = self._result.source
        files = source.files if source else {}
        edges = {name: [at for m in _ASIDE_MARKUP.finditer(text) for at in m.span()] for name, text in files.items()}
        asides = []
        for index, (start, text) in enumerate(zip(self._starts, self._texts, strict=True)):
            titled = index > 0 and _ASIDE_TEXT.fullmatch(self._texts[index - 1])
            place = source.place(start, start + 1) if source and text else None
            marked = place and bisect_right(edges[place.file], place.start) % 2
            asides.append(bool(titled or marked or _ASIDE_TEXT.match(text) or "\t" in text.strip()))
        return asides

    def is_aside(self, offset: int) -> bool:
        """Whether an offset is in an abstract, a caption or a table, which a reader meets out of order."""
        return self._asides[self._index(offset)]

    def is_heading(self, offset: int) -> bool:
        return self._headings[self._index(offset)]

    @cached_property
    def _nomenclature(self) -> list[bool]:
        inside, flags = False, []
        for text, heading in zip(self._texts, self._headings, strict=True):
            title = text.strip().partition("\n")[0]
            opens = len(title.split()) <= 5 and not title.endswith((".", "。")) and _NOMENCLATURE.search(title)
            listed = _LISTED.match(text)
            inside = bool(opens or (inside and (listed or not heading)))
            flags.append(bool(opens or (inside and listed) or "\t" in text.strip()))
        return flags

    def is_nomenclature(self, offset: int) -> bool:
        """Whether an offset is in a table's row, or in a list under a heading such as "Nomenclature"."""
        return self._nomenclature[self._index(offset)]

    @cached_property
    def _steps(self) -> list[int]:
        kinds = zip(self._texts, self._headings, self._asides, strict=True)
        return list(accumulate(int(not (heading or aside or _is_item(text))) for text, heading, aside in kinds))

    def paragraphs_between(self, start: int, end: int) -> int:
        """How many paragraphs of running text stand between those of two offsets."""
        first, last = self._index(start), self._index(end)
        return self._steps[last - 1] - self._steps[first] if last > first else 0

    @cached_property
    def _lines(self) -> list[int]:
        return [match.end() for match in re.finditer(r"\r\n?|\n", self._result.text)]

    def locate(self, offset: int) -> tuple[str, int]:
        if source := self._result.source:
            return source.place(offset, offset + 1)[:2]
        return self._result.id, bisect_right(self._lines, offset) + 1

    def refer(self, offset: int, origin: int) -> str:
        """Words that send a reader from `origin` to `offset`."""
        file, line = self.locate(offset)
        return f"on line {line}" if file == self.locate(origin)[0] else f"at {file}:{line}"


def _is_item(paragraph: str) -> bool:
    """An equation, or an item of the list that explains one."""
    return bool(_LISTED.match(paragraph) or re.match(r"\s*(?:\$\$|\\\[|[Ww]here\b|ここ[でに])", paragraph))
