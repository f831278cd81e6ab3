"""Read a unit from clean prose: in brackets, after "in", or on a value."""

import re

from ..notation.units import DIMENSIONLESS, UNIT, is_unit, plain

_NUMBER = r"[-+]?\d(?:\d|[.,]\d|\s\d{3})*+(?:\s?\(\d\d?\))?(?:\s?[eE][-+]?\d+|\s?[×x·⋅*]\s?10\s?\^?[-+]?\d+|[-+^]\d+)?"
_TWO_PI = r"(?:2\s?π\s?[×·⋅]\s?)?"
_VALUE = rf"(?:{_TWO_PI}{_NUMBER}(?:\s?(?:±|\+/?-|--?|to|and|,|[~〜])\s?{_NUMBER}){{0,5}}"
_VALUE += r"|\([-+\d][-+\d.,×±^\s]{0,50}\))"
_IN = r"(?:(?:which|and|is|are|all|both|each|usually|expressed|measured|given|reported|specified)\s){0,4}"
_IN += r"(?:(?:in|with|has|have|having|carries)\s(?:the\s|an?\s|SI\s)?(?:units?|dimensions?)(?:\sof|:)?\s"
_IN += r"|(?:whose\s)?units?(?:\s(?:of|is|are)|:)?\s|in\s"
_IN += r"|[はをで]?(?:表し|あり)?[、,]?\s?(?:その)?単位(?:\s?[はが:]\s?|\s))"
# The words that lead from a quantity to its value. "At", "for", "after" and "in" lead to some other quantity's.
_LINK = (
    r"(?:which|and|is|are|was|were|be|been|has|have|can|may|will|a|an|the|its|of|to|as|with|then|here|only|also|not"
    r"|about|around|approx(?:imately|\.)?|roughly|nearly|typically|usually|(?:on|in)(?=\sthe\s(?:order|range))|order"
    r"|values?|default|constant|nominal|typical|initial|mean|maximum|minimum|equals?|set(?:ting)?|taken|chosen|assumed"
    r"|assigned|found|estimated|measured|computed|calculated|fixed|(?:fixed|held|kept|maintained|set|constant)\sat"
    r"|kept|held|rang(?:es?|ed|ing)|var(?:ies|ied|ying|y)|from|between|within|up|reach(?:es|ed)?|exceed(?:s|ed)?"
    r"|comes|amounts|implemented|initiali[sz]ed(?:\sat)?|as\s(?:much|high|low)|becomes|rose|fell|(?:in|de)creased|constrained|limited|above|below|beyond|less|more|greater|than"
    r"|e\.g\.|i\.e\.)(?![a-z])|[=≈≃≅~∼:≡<>≤≥≲≳,(]|[はをが、約]|およそ"
)
_LINKS = rf"(?:\s?(?:{_LINK})){{0,9}}\s?"
# "… of the washed product was", before a value
_CLAUSE = r"(?:of|in|for|at)\s(?:(?!(?:and|or|when|if|that|which|where|whose)\b)[a-z-]{2,20}\s){1,8}?"
_CLAUSE += r"(?:is|was|are|were|reach(?:es|ed)|equals|rang(?:es|ed))\b"
_OF_THING = r"of(?:\s[A-Za-z-]{1,20}){1,4}?"  # "the mass $M$ of the Earth, in kg"
_BRACKET = r"\((?P<round>(?:[^()]|\([^()]*\))+)\)|[\[〔【](?P<square>[^\[\]〔〕【】]+)[\]〕】]"
_BRACKETED = re.compile(
    r"\*{0,2}(?:,?\s?respectively)?\)?(?P<stop>\s?[.。])?\s?[,:;]?\s?"
    rf"(?:{_BRACKET}|(?:(?<=[,;]\s)|(?<=[,;]))(?P<closing>[^()]+)\))"
)
_LEAD = re.compile(rf"{_IN}|{_LINKS}{_VALUE}[,;]?\s?|[^\s=]{{1,12}}\s?[=≈]\s?{_VALUE}\s?|[^,\s]{{1,20}}[,;]\s(?=\S\S)")
_DIMENSION = r"(?:(?i:length|mass|volume|area|time|energy|force|temperature|moles?)|[MLTΘ])(?:\^?-?\d)?"
_DIMENSIONS = re.compile(rf"(?=.*[/\d]|[Ll]ength$){_DIMENSION}(?:[/\s·⋅]?{_DIMENSION}){{0,4}}|fraction")
_QUALIFIED = re.compile(rf"{UNIT.pattern}|{_DIMENSION}\b|kgH")
_OF_SUBSTANCE = re.compile(r"(?!in |mole)[a-z]{2,}(?: [a-z]+){1,2}")  # "mm liquid"
_SUBSTANCE = r"(?:\s?(?:[A-Z][A-Za-z]?_?\d?\s?){1,3}(?=[/\s])\s?/?" + UNIT.pattern + r"(?<=\d|[a-z]))?"
_UNIT = rf"(?P<unit>{UNIT.pattern}{_SUBSTANCE})"
_END = r"(?=(?<=[a-z]{5})\s|\s?[.,;:)(\]。、]|\s?$|\s(?:and|is|are|at|for|of|which|with|[A-Z][a-z]+)\b|\s?[ぁ-ん])"
_RUNNING = [
    re.compile(rf"\)?,?\s?\(?{_IN}\[?{_UNIT}{_END}"),
    re.compile(rf"\)?,?\s?\(?(?:{_IN})?(?!in\s)(?=(?:[^\s,]*\s){{0,2}}[^\s,]*(?:/|-\d)){_UNIT}(?<=\S\S)"),
    re.compile(rf"\)?\s?\(?{_IN}(?P<unit>{_DIMENSION}(?:/{_DIMENSION}){{1,3}})"),
    re.compile(rf"\)?{_LINKS}{_VALUE}\s?[\[(]?(?!in\s){_UNIT}(?!/\d)"),
    re.compile(rf"\)?,?\s?{_CLAUSE}{_LINKS}{_VALUE}\s?(?!in\s){_UNIT}"),
    re.compile(rf"\)?\s?{_OF_THING},?\s\(?{_IN}{_UNIT}(?<=\S\S){_END}"),
    re.compile(rf",\s{_UNIT}(?=\s?[.;]|\s?$|(?<=\w\w),\sand\s)"),
]
_FOR_ALL = re.compile(
    rf"(?:[(,]\s?(?:all|both)|\.\s(?:All|Both))\s{_IN}{_UNIT}{_END}"
    rf"|(?:いずれも|すべて|ともに)[^(。]{{0,30}}\(単位[は:]\s?(?P<japanese>{UNIT.pattern})"
)


def _balanced(unit: str) -> str:
    while unit.count(")") > unit.count("("):
        unit = unit.rpartition(")")[0]
    unit = unit[1:] if unit.startswith("(") and ")" not in unit else unit
    unit = unit.rpartition("(")[0] if unit.count("(") > unit.count(")") else unit
    return re.sub(r"\sin$|(?<=[μµ°]) | (?=\^)|(?<=₂) (?=O)|(?<=\d)\^", "", unit).replace("∘", "°").strip(" /")


def unit_of(text: str) -> str | None:
    """The unit, if that is all that a bracket or a table cell holds."""
    text = text.strip()
    lead = _LEAD.match(plain(text))
    for unit in (text[lead.end() :], text) if lead else (text,):
        if is_unit(unit) or DIMENSIONLESS.fullmatch(plain(unit)) or _DIMENSIONS.fullmatch(plain(unit)):
            return _balanced(unit)
    return None


def _in_bracket(inner: str) -> str | None:
    """A qualified unit, such as "kg dry air/s" or "mol CO₂ m⁻²", starts with a unit and divides by another."""
    first = re.split(r"[,;]\s|\sor\s", inner)[0]
    if unit := unit_of(inner) or (unit_of(first) if inner[1:2] != "," else None):
        return unit
    lead = re.match(_IN, first)
    first = first[lead.end() :] if lead else first
    measure = is_unit(first.partition(" ")[0]) and _OF_SUBSTANCE.fullmatch(first)
    qualified = (measure or re.search(r"[/⁻]|\sper\s", first)) and _QUALIFIED.match(plain(first))
    return _balanced(first) if qualified and len(first) < 40 and "=" not in first else None


def leading_unit(tail: str) -> str | None:
    """The unit that a text starts with or leads straight to."""
    spelling = plain(tail)
    if bracket := _BRACKETED.match(spelling):
        unit = _in_bracket(tail[slice(*bracket.span(bracket.lastgroup or 0))].strip())
        if unit and not (bracket["stop"] and bracket["round"] and len(unit) == 1):  # ". (A) Next" is an enumeration
            return unit
        if bracket["round"] and not bracket["stop"] and (unit := leading_unit(tail[bracket.end() :].lstrip())):
            return unit
    match = next(filter(None, (pattern.match(spelling) for pattern in _RUNNING)), None)
    return _balanced(tail[slice(*match.span("unit"))]) if match else None


def unit_for_all(tail: str) -> str | None:
    """A unit that a sentence gives once for several symbols: "(all in kg/s)"."""
    match = _FOR_ALL.search(plain(tail))
    return _balanced(tail[slice(*match.span(match.lastgroup or 0))]) if match else None


def without_units(phrase: str) -> str:
    return re.sub(r"\s[(\[]([^()\[\]]{2,30})[)\]]", lambda match: "" if unit_of(match[1]) else match[0], phrase)
