"""Symbols written without math delimiters, as in text pasted from a PDF."""

import re
from collections.abc import Iterator

from .items import is_chemical
from .units import is_unit

_GREEK = "Α-Ωα-ωϑϕϖϱϵµ∆ℓℏ\U0001d400-\U0001d7cb"
_LATIN = "A-Za-zＡ-Ｚａ-ｚ"
_MARK = "\u0300-\u036f\u20d7"
_TAIL = rf"[{_MARK}]*(?:_\{{[^{{}}\s]{{1,20}}\}}|_[{_LATIN}{_GREEK}0-9∞]{{1,12}}(?:,[a-z0-9]{{1,3}}\b)?|[₀-₉ₐ-ₜᵢ-ᵪⱼ]+)?[′″*]?"
_CANDIDATE = re.compile(
    rf"(?<![{_LATIN}{_GREEK}À-ɏ{_MARK}0-9_\\'’°/^])(?<![{_LATIN}][.-])"
    rf"(?P<head>[{_GREEK}{_LATIN}ṁẋẏṅṗ][{_MARK}]*[{_GREEK}]?[{_LATIN}]{{0,3}}\d{{0,2}})(?P<tail>{_TAIL})"
    rf"(?![{_LATIN}{_GREEK}À-ɏ{_MARK}0-9_/²³⁻]|['’](?!s\b)[a-z]|\.[a-z]|-[a-z])"
)
_IS_GREEK = re.compile(rf"[{_GREEK}ṁẋẏṅṗ]|.[\u0307\u20d7]")
_NUMBERS = set("Re Pr Nu Sc Sh Gr Ra Pe Da Bi Fo Ma Kn Le St Fr Cp Cv".split())
_WORDS = set(
    "a A I An As At Be By Do He If In Is It No Of On Or So To Up We Eq Dr Mr The Its One Two All Any But For Now Let "
    "How Who Why She Air Oil Gas Ice Fig Ref Use See And Not Our You Yet Nor Eqs Sec Net Key Aim Age Art Law".split()
)
_AFTER_NUMBER = re.compile(r"(?<![A-Za-z_\d])\d[\d.]*\s?$")
_AFTER_LABEL = re.compile(
    r"\b(?:appendix|fig(?:ure|\.)?|table|section|chapter|part|type|class|case|grade|group|vitamin|plan|panel|step|"
    r"option|phase|series|annex|model|sample)\s$|(?:付録|図|表)\s?$",
    re.IGNORECASE,
)
_DEFINED = re.compile(
    r"\s?(?:[(\[][^()\[\]]{1,20}[)\]]\s?)?(?:(?:is|are|be)\s+(?:the|an?|its)\b|(?:denote|represent)s?\b|stands for\b"
    r"|[=＝≈]|[はを](?!じ))"
)
_INTRODUCED = re.compile(r"(?:\b(?:[Ww]here|[Ll]et|[Hh]ere,?|denoted (?:by|as))\s|ここで[、，]?\s?)$")
_NEXT_WORD = re.compile(r"\s*[,;:)(\[、，）]|\.(?!\s*[A-Z]\.)|\s*$|\s(?:is|are|and|of|in|the|to|can|was)\b|\s?[ぁ-ん]")
_IN_SERIES = re.compile(r"(?:,\s?|,?\s(?:and|or)\s|\s?[、，と]\s?)")


def _is_symbol(match: re.Match[str], has_tex: bool) -> bool | None:
    """True if the form or the context says so, None if it is one only in the company of one, else False."""
    text, head, word = match.string, match["head"], match[0]
    before, end = text[max(0, match.start() - 16) : match.start()], match.end()
    bracketed_unit = is_unit(word) and re.search(r"(?:[(\[（]|\bin\s)$", before) and not _DEFINED.match(text, end)
    if _AFTER_NUMBER.search(before) and is_unit(word):
        return False
    if _IS_GREEK.match(head):
        return not (is_unit(word) and len(word) > 1) and not (word == "Ω" and bracketed_unit)
    if re.search(r"[\\{}`^]", before):  # markup, or math whose delimiters are lost
        return False
    if match["tail"].strip("*"):
        subscripts = word.translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789", "_"))
        return (len(head) == 1 or head in _NUMBERS) and not is_chemical(subscripts)
    if bracketed_unit or _AFTER_LABEL.search(before) or is_chemical(word):
        return False
    single = len(head) == 1
    if not (single or re.fullmatch(r"[A-Z][a-z]{1,3}\d?|[A-Za-z]\d{1,2}|[a-z][A-Z]|cp|cv|dp|dt|dx", head)):
        return False
    defined, introduced = _DEFINED.match(text, end), _INTRODUCED.search(before)
    sentence_start = re.search(r"(?:^|[.!?]\s+)$", before)
    if defined and (introduced or single or (not sentence_start and len(head) < 4 and head not in _WORDS)):
        return True
    if head in _WORDS:
        return None if single and _NEXT_WORD.match(text, end) else False
    if head in _NUMBERS and not has_tex:
        return True
    enumerated = re.search(r"(?:^|[\n.:;,]|\d|\band|Fig\S*)\s*\(?$", before) and text[end : end + 1] in (")", ".")
    follows_noun = re.search(r"(?:\b[a-z]{2,},?\s\(?|[ぁ-ん一-龥ァ-ー]\s?)$", before)
    initial = head.isupper() and re.match(r"\.\s?(?:[A-Z]\.|[A-Z][a-z]+(?:,| et| and| \())|[ァ-ー一-龥]", text[end : end + 30])
    if single and not has_tex and follows_noun and not enumerated and not initial:
        return True
    return False if enumerated or initial else None


def find_bare(paragraph: str, has_tex: bool) -> Iterator[tuple[int, int]]:
    """`paragraph` has its math blanked out. Where its author writes TeX, a bare Latin letter needs a clear cue."""
    found = [(match, _is_symbol(match, has_tex)) for match in _CANDIDATE.finditer(paragraph)]
    known = {match[0] for match, verdict in found if verdict}
    for run in (found, found[::-1]):
        for (match, _), (other, verdict) in zip(run, run[1:], strict=False):
            gap = min(match.end(), other.end()), max(match.start(), other.start())
            if match[0] in known and verdict is None and _IN_SERIES.fullmatch(paragraph, *gap):
                known.add(other[0])
    return (match.span() for match, verdict in found if verdict or (verdict is None and match[0] in known))
