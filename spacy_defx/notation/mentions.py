"""Every mention of a symbol in a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .atoms import parse
from .bare import find_bare
from .formulas import Formula, paragraphs
from .items import find_items, find_subject, is_chemical
from .spelling import clean_prose, symbol_key, to_unicode
from .units import is_unit

_OUTSIDE_BASE = re.compile(r"(?<![A-Za-z\\])[A-Za-zΑ-ω]{1,2}$")
_AFTER_NUMBER = re.compile(r"\d\$?(?:[ ~\u00a0]|\\[, ])?$")


class Mention(NamedTuple):
    """An uncertain mention, such as a ratio or an equation's left side, counts only if the text defines it."""

    start: int
    end: int
    key: str
    certain: bool = True


def _with_outside_base(text: str, formula: Formula) -> Iterator[tuple[int, int, bool]]:
    r"""`U$_\text{mf}$` is a symbol; `CO$_2$` and `m$^2$` are not."""
    base = _OUTSIDE_BASE.search(text, max(0, formula.start - 3), formula.start)
    if base and text[formula.left] == "_" and not text[formula.end : formula.end + 1].isupper():
        whole = to_unicode(text[base.start() : formula.end])
        if not is_chemical(whole) and not re.fullmatch(r"[HNO]_[23]|[A-Z]\w_\d", whole):
            yield base.start(), formula.end, True


def _is_script(text: str, formula: Formula) -> bool:
    r"""Whether a formula opens with a script on the word before it, as `m$^2 s$` does and `$^t\sigma$` does not."""
    if not text.startswith(("_", "^", "{}_", "{}^"), formula.left):
        return False
    glued = re.fullmatch(r"[A-Za-z\dΑ-ω]", text[max(0, formula.start - 1) : formula.start])
    return bool(glued) or not any(atom.kind in "lum" for atom in parse(text[formula.left : formula.right])[1:2])


def _in_formula(text: str, formula: Formula) -> Iterator[tuple[int, int, bool]]:
    body = text[formula.left : formula.right]
    if formula.display:
        if subject := find_subject(body):
            yield formula.left + subject[0], formula.left + subject[1], False
    elif _is_script(text, formula):
        yield from _with_outside_base(text, formula)
    else:
        counted = _AFTER_NUMBER.search(text, max(0, formula.start - 4), formula.start)
        prefix = body.strip() == r"\mu" and re.match(r"[mgsLlAWFM]\b|mol", text[formula.end : formula.end + 4])
        if not prefix and not (counted and is_unit(clean_prose(text[formula.start : formula.end]))):
            for start, end, certain in find_items(body):
                yield formula.left + start, formula.left + end, certain


def find_mentions(text: str, formulas: list[Formula]) -> list[Mention]:
    """In order, and without overlaps."""
    found = [item for formula in formulas for item in _in_formula(text, formula)]
    parts, position = [], 0
    for formula in formulas:
        glued = text[formula.left] in "_^"  # the letter before `$^2$` is not a symbol of its own
        parts += [text[position : formula.start], ("_" if glued else "\0") + "\0" * (formula.end - formula.start - 1)]
        position = formula.end
    prose = "".join(parts) + text[position:]
    for left, right in paragraphs(prose):
        paragraph = prose[left:right]
        found += [(left + start, left + end, True) for start, end in find_bare(paragraph, "\0" in paragraph)]
    mentions: list[Mention] = []
    for start, end, certain in sorted(found):
        if not mentions or start >= mentions[-1].end:
            mentions.append(Mention(start, end, symbol_key(text[start:end]), certain))
    return mentions
