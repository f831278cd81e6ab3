"""Cut a text into the words and sentences that the models read.

The models do not use spaCy's tokens: the stock tokenizers split math badly and join the parts of Japanese compounds.
A word here is a run of letters, a number, a punctuation mark, one Japanese character, or a stretch of math.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from .notation.atoms import macro_text, parse
from .notation.formulas import PARAGRAPH_BREAK, Formula
from .notation.items import RELATIONS, certainty
from .notation.mentions import Mention
from .notation.spelling import to_unicode


class Kind(IntEnum):
    LOWER = 0
    CAPITAL = 1
    NUMBER = 2
    MARK = 3
    HIRAGANA = 4
    KATAKANA = 5
    KANJI = 6
    SYMBOL = 7
    EXPRESSION = 8
    MATH = 9
    DISPLAY = 10


class Word(NamedTuple):
    """`text` is what the encoder reads in place of `start:end`. Only a symbol has a `letter`."""

    start: int
    end: int
    text: str
    kind: Kind
    spaced: bool
    letter: str = ""


_CJK = "\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_MARKS = "\u0300-\u036f\u3099\u309a\uff9e\uff9f\ufe00-\ufe0f"
_LEXEME = re.compile(
    rf"""(?P<gap>[\s~]+)
    | (?P<silent>[{{}}$\u00ad\u200b-\u200f\u2060\ufeff\0-\x08]
        | \\(?:cite[a-z]*|label|index)\*?(?:\[[^\]]{{0,80}}\])*\{{[^{{}}]*\}})
    | (?P<reference>\\[a-zC]*ref\{{[^{{}}]*\}})
    | (?P<stop>\\(?:begin|end)\{{[^{{}}]*\}}|\\(?:item|par|(?:sub)*section|paragraph)\b\*?)
    | \\(?P<macro>[A-Za-z]{{1,30}}|.)
    | (?:[^\W\d_{_CJK}]|[\u0300-\u036f]|\u00ad(?=\w)){{1,30}} | \d{{1,20}}(?:\.\d{{1,20}})? | .[{_MARKS}]{{0,4}}""",
    re.VERBOSE | re.DOTALL,
)
_ABBREVIATIONS = set("eq eqs eqn eqns fig figs ref refs sec sect tab no al vs cf approx resp e g i dr mr ch".split())
_BULLET = re.compile(r"[-*•]\s|・")
_BREAK = Word(0, 0, "", Kind.MARK, False)
_JAPANESE = (Kind.HIRAGANA, Kind.KATAKANA, Kind.KANJI)


@lru_cache(maxsize=65536)
def _classify(text: str) -> tuple[str, Kind]:
    text = unicodedata.normalize("NFKC", text.replace("\u00ad", "").encode(errors="replace").decode()).strip() or "?"
    first = text[0]
    if re.match(f"[{_CJK}]", first) and first != "・":
        return text, Kind.HIRAGANA if "ぁ" <= first <= "ゟ" else Kind.KATAKANA if "ァ" <= first <= "ヿ" else Kind.KANJI
    if first.isalpha():
        return text, Kind.CAPITAL if first.isupper() else Kind.LOWER
    return text, Kind.NUMBER if first.isdigit() else Kind.MARK


def spelled(tex: str) -> str:
    """The Unicode form of a symbol's text, which may include its formula's delimiters."""
    return to_unicode(tex.removeprefix(r"\(").removesuffix(r"\)"))


@lru_cache(maxsize=8192)
def _placeholder(tex: str, spaced: bool) -> tuple[str, Kind, bool, str]:
    """A symbol's letter is its first, with "_" if there is more: a bare $k$ is often an index, and $k_B$ is not."""
    spelling = spelled(tex)
    letter = next(filter(str.isalpha, unicodedata.normalize("NFKD", spelling)), "?")
    text, kind = ("Z", Kind.EXPRESSION) if certainty(parse(tex)) is False else ("X", Kind.SYMBOL)
    return text, kind, spaced, letter if letter == spelling else letter + "_"


def _summary(tex: str, display: bool) -> str:
    """What the encoder reads for math that is no symbol: its Unicode form if that is short and simple."""
    text = to_unicode(tex) if parse(tex) else ""
    simple = len(text) <= 2 or (not display and len(text) <= 14 and not re.search("_[A-Za-z]|[Α-κν-ω]", text))
    return text if simple else f"{text[0]} Z" if text[0] in RELATIONS else "Z = Z" if display else "Z"


def _math(text: str, formula: Formula, mentions: Sequence[Mention]) -> Iterator[Word]:
    kind = Kind.DISPLAY if formula.display else Kind.MATH
    edges = [formula.left, *(edge for mention in mentions for edge in mention[:2]), formula.right]
    words = []
    for index, (start, end) in enumerate(zip(edges, edges[1:], strict=False)):
        if index % 2:
            words.append(Word(start, end, *_placeholder(text[start:end], True)))
        elif start < end and (summary := _summary(text[start:end][:60], formula.display)):
            words.append(Word(start, end, summary, kind, summary not in ",.;"))
    stop = re.search(r"\.(?:\s|\\[,;\\]|\\label\{[^{}]*\})*$", text[formula.left : formula.right][-80:])
    if formula.display and stop and words and words[-1].text != ".":
        words.append(Word(formula.right, formula.right, ".", Kind.MARK, False))
    if words:  # the delimiters belong to the outer words, so that a phrase around a formula holds all of it
        words[0] = words[0]._replace(start=min(formula.start, words[0].start), spaced=formula.display)
        words[-1] = words[-1]._replace(end=max(formula.end, words[-1].end))
    return iter(words)


def _prose(text: str, start: int, end: int) -> Iterator[Word | None]:
    """Words, with None for a gap and `_BREAK` where a sentence must end."""
    for match in _LEXEME.finditer(text, start, end):
        group, lexeme = match.lastgroup, match[0]
        if group == "gap":
            new_cell = lexeme[0] == "\t" and "\n" not in lexeme
            new_item = "\n" in lexeme and _BULLET.match(text, match.end())
            yield _BREAK if new_cell or new_item or (len(lexeme) > 1 and PARAGRAPH_BREAK.search(lexeme)) else None
        elif group == "stop":
            yield _BREAK
        elif group == "macro":
            lexeme = "" if text.startswith("{", match.end()) else macro_text(match[group]) or match[group]
            yield Word(*match.span(), *_classify(lexeme), False) if lexeme.strip(" \n\\,;") else None
        elif group != "silent":
            yield Word(match.start(), match.end(), *_classify("1" if group else lexeme), False)


def _disjoint(mentions: Iterable[Mention]) -> list[Mention]:
    """Users' mentions may overlap; the first and longest stands for the rest."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda m: (m.start, -m.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


def _stream(text: str, formulas: Sequence[Formula], mentions: Sequence[Mention]) -> Iterator[Word | None]:
    starts = [mention.start for mention in mentions]
    position = index = 0
    for formula in [*formulas, Formula(len(text), len(text), len(text), len(text), False)]:
        while index < len(mentions) and (mention := mentions[index]).start < formula.left:
            if mention.start >= position:
                yield from _prose(text, position, mention.start)
                yield Word(mention.start, mention.end, *_placeholder(text[mention.start : mention.end], False))
            position, index = max(position, mention.end), index + 1
        inside = mentions[index : bisect_left(starts, formula.right)]
        index += len(inside)
        if position < formula.right:
            yield from _prose(text, position, formula.start)
            rest = formula._replace(start=max(position, formula.start), left=max(position, formula.left))
            yield from _math(text, rest, inside)
        position = max(position, formula.end, *(mention.end for mention in inside))


def _ends_sentence(words: list[Word], following: Word) -> bool:
    last = words[-1]
    if last.text == "。" or (last.text in ".!?" and following.kind in _JAPANESE and last.kind == Kind.MARK):
        return following.text not in ")」』"
    if last.text == "." and len(words) > 1 and words[-2].kind in _JAPANESE:
        return following.text not in ")」』"
    if last.kind == Kind.DISPLAY:
        return following.kind == Kind.CAPITAL and following.text not in ("Where", "With")
    opens = following.kind in (Kind.CAPITAL, Kind.SYMBOL, Kind.EXPRESSION) or following.text in ("where", "*", "-")
    abbreviated = len(words) > 1 and words[-2].text.lower() in _ABBREVIATIONS
    return last.text in (".", "?", "!") and following.spaced and opens and not abbreviated


def sentences(text: str, formulas: Sequence[Formula], mentions: Iterable[Mention]) -> Iterator[list[Word]]:
    """The whole text, in which every mention has become a placeholder."""
    words: list[Word] = []
    gap = False
    for word in _stream(text, formulas, _disjoint(mentions)):
        if word is None:
            gap = True
            continue
        if words and word is not _BREAK:
            last = words[-1]
            math, japanese = word.kind >= Kind.SYMBOL, word.kind in _JAPANESE
            if last.kind in _JAPANESE or (japanese and last.kind >= Kind.SYMBOL) or last.text == "、":
                gap = math  # however the author spaced Japanese or broke its lines
            if (
                gap
                or last.kind == Kind.DISPLAY
                or (math and last.kind in (Kind.LOWER, Kind.SYMBOL) and word.text == "X")
            ):
                word = word._replace(spaced=True)
        if words and (word is _BREAK or _ends_sentence(words, word)):
            yield words
            words = []
        if word is not _BREAK:
            words.append(word)
        gap = False
    if words:
        yield words


def covering(words: Sequence[Word], start: int, end: int) -> range:
    """The indices of the words that overlap `start:end`."""
    return range(bisect_right(words, start, key=lambda w: w.end), bisect_left(words, end, key=lambda w: w.start))
