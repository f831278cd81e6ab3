"""Symbols written without math delimiters, as in text pasted from a PDF."""

import re
from collections.abc import Iterator

from .items import is_chemical, is_element
from .units import is_unit

_GREEK = "Α-Ωα-ωϑϕϖϱϵµ∆ℓℏ\U0001d400-\U0001d7cb"
_LATIN = "A-Za-zＡ-Ｚａ-ｚ"
_MARK = "\u0300-\u036f\u20d7"
_TAIL = rf"[{_MARK}]*(?:_\{{[^{{}}\s]{{1,20}}\}}|"
_TAIL += rf"_[{_LATIN}{_GREEK}0-9∞]{{1,12}}(?:,[a-z0-9]{{1,3}}\b)?|[₀-₉ₐ-ₜᵢ-ᵪⱼ]+)?[′″*]?"
_CANDIDATE = re.compile(
    rf"(?<![{_LATIN}{_GREEK}À-ɏ{_MARK}0-9_\\'’°/^])(?<![{_LATIN}][.-])"
    rf"(?P<head>[{_GREEK}{_LATIN}ṁẋẏṅṗ][{_MARK}]*[{_GREEK}]?[{_LATIN}]{{0,4}}\d{{0,2}}(?:,[a-z]\b|[∞½±])?)"
    rf"(?P<tail>{_TAIL})(?![{_LATIN}{_GREEK}À-ɏ{_MARK}0-9_/²³⁻]|−\d|\+\+|['’](?!s\b)[a-z]|\.[a-z]|-[a-z])"
)
_IS_GREEK = re.compile(rf"[{_GREEK}ṁẋẏṅṗ]|.[{_GREEK}\u0307\u20d7]")
_NUMBERS = set("Re Pr Nu Sc Sh Gr Ra Pe Da Bi Fo Ma Kn Le St Fr Cp Cv".split())
# A letter with its subscript run in, as in Fc, zF, kLa and Tout.
_RUN_IN = re.compile(
    r"[A-Za-z](?:[a-z∞½]|in|out|max|min|ref|eff|abs|app|sat|crit|avg|sp|tot|exp|opt|gen)(?:,[a-z])?|[a-z][A-Z][a-z]?|[a-z]\d"
)
_WORDS = set(
    "a i am an as at be by do go he if in is it me my no of oh ok on or so to up us we eq dr mr ms al et de la le du "
    "ca cf eg ie ex pp vs ph th nd st rd ed co bin din fin gin kin lin pin sin tin win yin bout gout tabs labs cabs "
    "jeff the its one two all any but for now let how who why she air oil gas ice fig ref use see and not our you yet "
    "nor eqs sec net key aim age art law li wu xu yu hu lu el".split()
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
_INITIAL = re.compile(r"\.\s?(?:[A-Z]\.|[A-Z][a-z]+(?:,| et| and| \(| [A-Z]))|[ァ-ー一-龥]")
_IN_SERIES = re.compile(r"(?:,\s?|,?\s(?:and|or)\s|\s?[、，と]\s?)")


def _latin(word: str, before: str, after: str, has_tex: bool) -> bool | None:
    single, common, run_in = len(word) == 1, word.lower() in _WORDS, _RUN_IN.fullmatch(word)
    if not (single or run_in or re.fullmatch(r"[A-Z][a-z]{1,3}\d?|[A-Z]{1,2}\d{0,2}", word)):
        return False
    defined, introduced = _DEFINED.match(after), _INTRODUCED.search(before)
    if defined and (single or (not common and (introduced or run_in))):
        return True
    if common and word != "i":
        return None if single and _NEXT_WORD.match(after) else False
    enumerated = re.search(r"(?:^|[\n.:;,]|\d|\band|Fig\S*)\s*\(?$", before) and after[:1] in (")", ".")
    if single and (enumerated or (word.isupper() and _INITIAL.match(after))):
        return False
    if has_tex or (single and word.isupper() and re.search(r"\b[A-Z]{2,}\s$", before)):  # a name, such as "OS X"
        return None
    if single:
        return (
            bool(
                re.search(r"(?:\b[A-Za-z]{2,},?\s(?:\(\s?)?|[ぁ-ん一-龥ァ-ー]\s?)$", before)
                or after.startswith(" the ")
            )
            or None
        )
    return word in _NUMBERS or bool(run_in and not is_element(word) and not is_unit(word)) or None


def _is_symbol(match: re.Match[str], has_tex: bool) -> bool | None:
    """True if the form or the context says so, None if it is one only in the company of one, else False."""
    text, head, word = match.string, match["head"], match[0]
    if len(word) > 2 and word.isascii() and word.isalpha() and word.islower() and not _RUN_IN.fullmatch(word):
        return False  # by far the commonest candidate: a short word
    before, after = text[max(0, match.start() - 16) : match.start()], text[match.end() : match.end() + 40]
    unit = is_unit(word)
    bracketed_unit = unit and re.search(r"(?:[(\[（]|\bin\s)$", before) and not _DEFINED.match(after)
    if unit and _AFTER_NUMBER.search(before):
        return False
    if _IS_GREEK.match(head):
        return not (unit and len(word) > 1) and not (word == "Ω" and bracketed_unit)
    if re.search(r"[\\{}`^]", before):  # markup, or math whose delimiters are lost
        return False
    if match["tail"].strip("*"):
        subscripts = word.translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789", "_"))
        return (len(head) == 1 or head in _NUMBERS) and not is_chemical(subscripts)
    if bracketed_unit or _AFTER_LABEL.search(before) or is_chemical(word):
        return False
    return _latin(head, before, after, has_tex)


def find_bare(paragraph: str, has_tex: bool) -> Iterator[tuple[int, int]]:
    """`paragraph` has its math blanked out. Where its author writes TeX, a bare Latin letter needs a clear cue."""
    judged = ((match, _is_symbol(match, has_tex)) for match in _CANDIDATE.finditer(paragraph))
    found = [(match, verdict) for match, verdict in judged if verdict is not False]
    known = {match[0] for match, verdict in found if verdict}
    for run in (found, found[::-1]):
        for (match, _), (other, verdict) in zip(run, run[1:], strict=False):
            gap = min(match.end(), other.end()), max(match.start(), other.start())
            if match[0] in known and verdict is None and _IN_SERIES.fullmatch(paragraph, *gap):
                known.add(other[0])
    return (match.span() for match, verdict in found if match[0] in known)
