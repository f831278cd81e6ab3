"""LaTeX projects as prose.

`tokens` and `stream` read the files, `macros` expands what the tables and handlers of the other modules define,
`prose` and `formulas` interpret the rest, and `flow` lays it out. The limits are the `MAX_` constants of `stream`,
`macros` and `includes`. Definitions hold from where they are made to the end of the document, whatever the braces.
"""

import os
import re
from collections import Counter
from pathlib import Path

from ...errors import DefxError
from ...source import Source
from ..files import read_text
from .includes import Includes
from .prose import Prose

_MAIN = re.compile(r"^[^%\r\n]*\\document(?:class|style)\b(?![^{}]{0,200}\{(?:subfiles|standalone)\})", re.MULTILINE)
_INCLUDES = re.compile(r"\\(?:input|include(?!graphics)|(?:sub)?import|sub(?:file|input|include)|loadgls|InputIf)")
_TITLE_PAGE = 500  # characters that two editions of one document may differ by


def read_latex(path: Path, *, root: Path, encoding: str) -> Source:
    """A LaTeX file, with the files under `root` that it includes."""
    return Prose(Includes(path, root, encoding)).read()


def _shares(path: Path, root: Path, encoding: str) -> Counter[str]:
    """The files that a document reads, each with the number of characters that it gives."""
    try:
        source = read_latex(path, root=root, encoding=encoding)
    except DefxError:
        return Counter()
    shares = Counter(dict.fromkeys(source.files, 0))
    ends = [segment[0] for segment in source.segments[1:]] + [len(source.text)]
    for (start, file, _, _), end in zip(source.segments, ends, strict=False):
        shares[file] += end - start
    return Counter({os.path.realpath(file): size for file, size in shares.items()})


def main_files(paths: list[Path], *, root: Path, encoding: str) -> list[Path]:
    """Those of `paths` to read as documents: the main files, and the fragments that none of them includes.

    Of several editions that include the same chapters and add no more than a title page, one is kept.
    """
    if len(paths) < 2:
        return list(paths)
    real = {path: os.path.realpath(path) for path in paths}
    mains, parents = [], []
    for path in paths:
        try:
            text = read_text(path, encoding)
        except DefxError:
            continue
        if _MAIN.search(text):
            mains.append(path)
        elif _INCLUDES.search(text):
            parents.append(path)
    shares: dict[Path, Counter[str]] = {}
    seen: set[str] = set()
    for path in mains + sorted(parents, key=lambda path: len(path.parts)):
        if real[path] not in seen:
            shares[path] = _shares(path, root, encoding)
            seen.update(shares[path])
    kept: set[Path] = set()
    covered: set[str] = set()
    for path in sorted(paths, key=lambda path: (-len(shares.get(path, ())), -shares.get(path, Counter()).total())):
        sizes = shares.get(path, Counter())
        new = sum(size for file, size in sizes.items() if file not in covered)
        if real[path] not in covered and not (new < _TITLE_PAGE and 10 * new < sizes.total()):
            kept.add(path)
            covered.update(sizes, [real[path]])
    return [path for path in paths if path in kept]
