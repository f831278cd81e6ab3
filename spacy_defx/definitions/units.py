"""Find the unit that goes with a definition: in brackets, after "in", or on a value."""

import re

from ..notation.formulas import PARAGRAPH_BREAK
from ..notation.spelling import clean_prose, to_unicode
from ..notation.units import DIMENSIONLESS, UNIT, is_unit, plain
from .findings import Definition, Findings

_REACH = 100
_NUMBER = r"[-+]?\d[\d.,]*(?:\s?[eE][-+]?\d+|\s?[×x·⋅*]\s?10\^?[-+]?\d+|[-+^]\d+)?(?:\s?(?:±|–|-|to)\s?\d[\d.]*)?"
_IN = r"(?:\(?which\s|and\s)?(?:(?:is|all)\s)?(?:(?:expressed|measured|given)\s)?"
_IN += r"(?:in\sunits\sof|(?:with|has)\s(?:the\s)?units?\s(?:of\s)?|units?(?:\sof|:)?|in)\s?"
_IS = r"(?:[=≈≃~∼:≡<>≤≥]|(?:of|is|was|equal\sto|taken\sas|set\sto)\s(?:about\s)?|[はを])"
_BRACKETED = re.compile(
    r"(?:,?\s?respectively)?[,:;]?\s?(?:\((?P<round>(?:[^()]|\([^()]*\))+)\)|\[(?P<square>[^\[\]]+)\]|(?<=[,;])\s(?P<closing>[^()]+)\))"
)
_LEAD = re.compile(rf"\s?(?:{_IN}|[^,\s]{{1,20}}[,;]\s|(?:\S+\s?)?{_IS}?\s?{_NUMBER}\s?)")
_QUALIFIED = re.compile(rf"{UNIT.pattern}|(?i:length|mass|volume|time|energy|force|moles?|kg)\b")
_OPENER = re.compile(r"\s[(\[]")
_SYMBOL_IN_BRACKETS = re.compile(r"\s?\(\$[A-Z][^/^$]{0,8}\$")
_RUNNING = [
    re.compile(rf"\)?,?\s?\(?{_IN}(?P<unit>{UNIT.pattern})(?=\s?[.,;:)(]|\s?$|\s(?:and|is|at|for|of)\b)"),
    re.compile(rf"\)?,?\s?\(?(?:{_IN})?(?P<unit>(?=[^\s,]*\s?[^\s,]*(?:/|-\d)){UNIT.pattern})(?<=\S\S)"),
    re.compile(rf"\)?,?\s?(?:which\s)?{_IS}?\s?{_NUMBER}\s?[\[(]?(?!in\s)(?P<unit>{UNIT.pattern})"),
    re.compile(rf",\s(?P<unit>{UNIT.pattern})(?=\s?[.;)]|\s?$)"),
]


def _balanced(unit: str) -> str:
    return unit[:-1] if unit.endswith(")") and unit.count(")") > unit.count("(") else unit


def unit_of(text: str) -> str | None:
    """The unit, if that is all that a bracket or a table cell holds."""
    text = text.strip()
    if DIMENSIONLESS.fullmatch(plain(text)) or is_unit(text):
        return text
    lead = _LEAD.match(plain(text))
    return text[lead.end() :] if lead and is_unit(text[lead.end() :]) else None


def _leading_unit(tail: str) -> str | None:
    spelling = plain(tail)
    if bracket := _BRACKETED.match(spelling):
        inner = tail[slice(*bracket.span(bracket.lastgroup or 0))].strip()
        inner = inner.partition(", ")[0] if is_unit(inner.partition(", ")[0]) and inner[1:2] != "," else inner
        # A qualified unit, such as "kg dry air/s" or "mol CO₂ m⁻²", starts with a unit and divides by another.
        qualified = len(inner) < 40 and _QUALIFIED.match(plain(inner)) and re.search("[/⁻]", inner) and "," not in inner
        if unit := unit_of(inner) or (inner if qualified else None):
            return unit
    match = next(filter(None, (pattern.match(spelling) for pattern in _RUNNING)), None)
    return _balanced(tail[slice(*match.span("unit"))]) if match else None


def _after(found: Findings, offset: int) -> str:
    """The readable text that follows an offset, which may lie inside a formula."""
    rest = ""
    if (formula := found.formula_at(offset - 1)) and formula.display:
        return ""
    if formula:
        rest, offset = to_unicode(found.text[offset : formula.right]), formula.end
    stop = offset + _REACH
    if last := found.formula_at(stop):
        stop = last.start if last.display else last.end
    return f"{rest} {clean_prose(PARAGRAPH_BREAK.split(found.text[offset:stop])[0])}".strip()


def find_unit(found: Findings, definition: Definition) -> str | None:
    """After the phrase, after the symbol, or inside the phrase: "the mass flux (kg/s) of the vapour"."""
    mention = definition.mention
    offsets = [definition.end, mention.end]
    if 0 <= mention.start - definition.end <= 4:  # in "the temperature (T)", the bracket holds the symbol
        offsets = [mention.end]
    offsets += [match.start() for match in _OPENER.finditer(found.text, definition.start, definition.end)]
    offsets = [offset for offset in offsets if not _SYMBOL_IN_BRACKETS.match(found.text, offset)]
    return next(filter(None, (_leading_unit(_after(found, offset)) for offset in offsets)), None)


def without_units(phrase: str) -> str:
    return re.sub(r"\s[(\[]([^()\[\]]{2,30})[)\]]", lambda match: "" if unit_of(match[1]) else match[0], phrase)
