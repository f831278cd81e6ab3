"""The prose in a Python package's source archive: its manual, its notebooks and its docstrings."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..notation.formulas import find_formulas
from .passages import HIDDEN, mask, passage

SUFFIXES = (".tex", ".rst", ".md", ".ipynb", ".py")
_PROSE = {
    ".py": re.compile(r'(?s)"""(.*?)"""'),
    ".ipynb": re.compile(r'(?s)"cell_type": "markdown".*?"source": \[\s*"(.*?)"?\n? *\]\n *\}'),
}
_ALL = re.compile(r"(?s)(.+)")
_PARAGRAPH = re.compile(rf"[^\s{HIDDEN}].*(?:\n[ \t{HIDDEN}]*[^\s{HIDDEN}].*)*")
_NOT_PROSE = re.compile(
    r"(?m)^\s*(?:>>>|\.\. |[|+#@]|:[\w -]+:|[\w, *]+ ?: [\w`:~|]|[-=~^]{3})|\\\\[a-z]|\\n\"|```|://"
)


def paragraphs(path: Path) -> Iterator[tuple[int, int, str]]:
    """Each paragraph's offsets in the file, and its text. Display equations are left out."""
    source = path.read_bytes().decode("utf-8", "replace")
    masked = mask(source, path.name)
    for block in _PROSE.get(path.suffix, _ALL).finditer(source):
        prose = list(masked[slice(*block.span(1))])
        for formula in find_formulas("".join(prose)):
            if formula.display:
                prose[formula.start : formula.end] = "\n" * (formula.end - formula.start)
        for match in _PARAGRAPH.finditer("".join(prose)):
            start, end = (block.start(1) + edge for edge in match.span())
            text, _ = passage(masked, start, end)
            if not _NOT_PROSE.search(text):
                yield start, end, text
