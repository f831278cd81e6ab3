"""Find the unit that goes with a definition: in brackets, after "in", or on a value."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ..notation.atoms import parse
from ..notation.formulas import PARAGRAPH_BREAK
from ..notation.mentions import Mention
from ..notation.siunitx import CALL
from ..notation.spelling import clean_prose, to_unicode
from ..notation.units import DIMENSIONLESS, UNIT, is_unit, plain
from .findings import Definition, Findings

_REACH = 160  # characters read after a symbol or a phrase
_FAR = 700  # characters within which another mention, or "all in", can give the unit
_NUMBER = r"[-+]?\d(?:\d|[.,]\d)*+(?:\s?[eE][-+]?\d+|\s?[×x·⋅*]\s?10\s?\^?[-+]?\d+|[-+^]\d+)?"
_VALUE = rf"(?:{_NUMBER}(?:\s?(?:±|\+/?-|--?|to|and|,|[~〜])\s?{_NUMBER}){{0,5}}|\([-+\d][-+\d.,×±^\s]{{0,50}}\))"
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
_BRACKET = r"\((?P<round>(?:[^()]|\([^()]*\))+)\)|[\[〔【](?P<square>[^\[\]〔〕【】]+)[\]〕】]"
_BRACKETED = re.compile(
    r"\*{0,2}(?:,?\s?respectively)?\)?(?P<stop>\s?[.。])?\s?[,:;]?\s?"
    rf"(?:{_BRACKET}|(?:(?<=[,;]\s)|(?<=[,;]))(?P<closing>[^()]+)\))"
)
_LEAD = re.compile(rf"{_IN}|{_LINKS}{_VALUE}\s?|[^\s=]{{1,12}}\s?[=≈]\s?{_VALUE}\s?|[^,\s]{{1,20}}[,;]\s(?=\S\S)")
_DIMENSION = r"(?:(?i:length|mass|volume|area|time|energy|force|temperature|moles?)|[MLTΘ])(?:\^?-?\d)?"
_DIMENSIONS = re.compile(rf"(?=.*[/\d]|[Ll]ength$){_DIMENSION}(?:[/\s·⋅]?{_DIMENSION}){{0,4}}|fraction")
_QUALIFIED = re.compile(rf"{UNIT.pattern}|{_DIMENSION}\b|kgH")
_OF_SUBSTANCE = re.compile(r"(?!in |mole)[a-z]{2,}(?: [a-z]+){1,2}")  # "mm liquid"
_SUBSTANCE = r"(?:\s?(?:[A-Z][A-Za-z]?_?\d?\s?){1,3}(?=[/\s])\s?/?" + UNIT.pattern + r"(?<=\d|[a-z]))?"
_UNIT = rf"(?P<unit>{UNIT.pattern}{_SUBSTANCE})"
_END = r"(?=\s?[.,;:)(\]。、]|\s?$|\s(?:and|is|are|at|for|of|which|with|[A-Z][a-z]+)\b|\s?[ぁ-ん])"
_RUNNING = [
    re.compile(rf"\)?,?\s?\(?{_IN}\[?{_UNIT}{_END}"),
    re.compile(rf"\)?,?\s?\(?(?:{_IN})?(?!in\s)(?=(?:[^\s,]*\s){{0,2}}[^\s,]*(?:/|-\d)){_UNIT}(?<=\S\S)"),
    re.compile(rf"\)?\s?\(?{_IN}(?P<unit>{_DIMENSION}(?:/{_DIMENSION}){{1,3}})"),
    re.compile(rf"\)?{_LINKS}{_VALUE}\s?[\[(]?(?!in\s){_UNIT}"),
    re.compile(rf"\)?,?\s?{_CLAUSE}{_LINKS}{_VALUE}\s?(?!in\s){_UNIT}"),
    re.compile(rf",\s{_UNIT}(?=\s?[.;]|\s?$|(?<=\w\w),\sand\s)"),
]
_FOR_ALL = re.compile(
    rf"(?:[(,]\s?(?:all|both)|\.\s(?:All|Both))\s{_IN}{_UNIT}{_END}"
    rf"|(?:いずれも|すべて|ともに)[^(。]{{0,30}}\(単位[は:]\s?(?P<japanese>{UNIT.pattern})"
)
_SQUARE = re.compile(r"[\s~]?\$?[\[［〔]")
_OPENER = re.compile(r"\s[(\[]|[（［〔]|\sin\s")
_SYMBOL_IN_BRACKETS = re.compile(r"\s?\(\$[A-Z][^/^$]{0,8}\$")
_NEXT_ENTRY = r"\n[ \t]*(?:[-*•]\s|\$[^$\n]{1,40}\$\s?(?:[:=]|is\s|the\s))"
_BREAK = re.compile(rf"{PARAGRAPH_BREAK.pattern}|{_NEXT_ENTRY}|\\item\b|\\\\|\$\$|\\\[|\\begin\b")
_SENTENCE_END = re.compile(r"[.;]\s|[。．]|\n\s*\n|\n[ \t]*[-*•]\s|\\item\b")
_IN_SERIES = re.compile(r"(?:[\s$]|\\[ ()])*+(?:(?P<comma>[,、，])|and|or|と|および)(?:[\s$]|\\[ ()]|and)*+")
_CONJUNCT = re.compile(
    r"(?:,|,?\s+and|,?\s+or)\s(?:(?!\b(?:is|are|which|where)\b)[^()\[\].;$]){1,90}?(?=\s[(\[]|,\sin\s)"
)
# What stands between a symbol and a bracketed unit or a value in its own formula
_RIGHT_SIDE = re.compile(r"^[=≈][^\[]*(?=\[[^\]]*\](?:$|\s?=))|^[=≈<>≤≥][^,;]*(?==\s?\d)")
_MACRO = re.compile(r"\\([A-Za-z]+)(?=\{(?![A-Z]?\}))")
_SPACE_IN_MATH = re.compile(r"(?<![\\A-Za-z])([A-Za-z]{1,4})\s+(?=[A-Za-z])")
_UNIT_MACRO = re.compile(r"\\u(cdot|kg|[pP]a|[KJNW])(?![A-Za-z])")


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


def _leading_unit(tail: str) -> str | None:
    spelling = plain(tail)
    if bracket := _BRACKETED.match(spelling):
        unit = _in_bracket(tail[slice(*bracket.span(bracket.lastgroup or 0))].strip())
        if unit and not (bracket["stop"] and bracket["round"] and len(unit) == 1):  # ". (A) Next" is an enumeration
            return unit
        if bracket["round"] and not bracket["stop"] and (unit := _leading_unit(tail[bracket.end() :].lstrip())):
            return unit
    match = next(filter(None, (pattern.match(spelling) for pattern in _RUNNING)), None)
    return _balanced(tail[slice(*match.span("unit"))]) if match else None


def _as_font(macro: re.Match[str]) -> str:
    known = CALL.match(macro.string, macro.start()) or macro[1].endswith("script") or macro[1].startswith("cite")
    return macro[0] if known or [atom.kind for atom in parse(macro[0] + "{}")] != ["m"] else r"\mathrm"


def _without_own_macros(tex: str) -> str:
    r"""An unknown macro around text is taken for a font. In the company of `\ukg` or `\ucdot`, `\um` is a metre."""
    if _UNIT_MACRO.search(tex):
        tex = re.sub(r"\\u(kg|[pP]a|mol|[msKJNW])(?![A-Za-z])", r"{\1}", tex.replace(r"\ucdot", r"\cdot"))
    return _MACRO.sub(_as_font, _SPACE_IN_MATH.sub(r"\1~", tex.replace("{pa}", "{Pa}")))


def _after(found: Findings, offset: int, reach: int = _REACH) -> str:
    """The readable text that follows an offset, which may lie inside a formula."""
    rest = ""
    if (formula := found.formula_at(offset - 1)) and formula.display:
        return ""
    if formula and offset < formula.end:
        rest, offset = found.text[offset : min(formula.right, offset + 2 * reach)], formula.end
        rest = to_unicode(_without_own_macros(rest)) if parse(rest) else ""
        if re.fullmatch(r",\s?[A-Z]", rest):  # the next symbol of a list
            return ""
        rest = _RIGHT_SIDE.sub("", rest)
    stop = offset + reach
    if last := found.formula_at(stop):
        stop = last.start if last.display else min(last.end, stop + reach)
    prose = _without_own_macros(_BREAK.split(found.text[offset:stop])[0])
    gap = " " if prose.startswith((" ", "\n", "\r", "~", "\\")) else ""
    return re.sub(" (?=[²³⁻])", "", rest + gap + clean_prose(prose)).strip()


def _near(found: Findings, start: int, end: int) -> list[Mention]:
    return found.mentions[bisect_left(found.mentions, (start,)) : bisect_left(found.mentions, (end,))]


def _is_series(text: str, first: Mention, second: Mention) -> bool:
    """A comma may also end a clause, so it joins only symbols with one letter."""
    gap = _IN_SERIES.fullmatch(text, first.end, second.start)
    return bool(gap and (not gap["comma"] or first.key[0] == second.key[0]))


def _places(found: Findings, definition: Definition) -> Iterator[int]:
    """The offsets at which the unit may follow, the likeliest first."""
    text, mention = found.text, definition.mention
    if not 0 <= mention.start - definition.end <= 4:  # in "the temperature (T)", the bracket holds the symbol
        yield definition.end
    yield mention.end
    if (formula := found.formula_at(mention.start)) and _SQUARE.match(text, formula.end):
        yield formula.end
    yield from (match.start() for match in _OPENER.finditer(text, definition.start, definition.end))
    before, last = _near(found, mention.start - 60, mention.start), mention
    for following in _near(found, mention.end, mention.end + _REACH):
        if not _is_series(text, last, following):
            break
        last = following
        yield last.end
    listed = last != mention or (before and _is_series(text, before[-1], mention))
    if listed and mention.end <= definition.start and (conjunct := _CONJUNCT.match(text, definition.end)):
        yield conjunct.end()  # "a and b are the inner radius and the outer radius (m)"
    start, end = (min(mention.start, definition.start) - _FAR, max(mention.end, definition.end) + _FAR)
    others = [other for other in _near(found, start, end) if other.key == mention.key and other != mention]
    for other in sorted(others, key=lambda other: abs(other.start - mention.start))[:4]:
        if not PARAGRAPH_BREAK.search(text, *sorted((other.start, mention.start))):
            yield other.end


def _shared_unit(found: Findings, definition: Definition) -> str | None:
    """A unit that the sentence gives once for several symbols: "(all in kg/s)"."""
    offset = max(definition.end, definition.mention.end)
    stop = _SENTENCE_END.search(found.text, offset, offset + _FAR)
    end = stop.start() if stop else offset + _FAR
    if not re.search(r"(?i:all|both)\s+in\s|単位", found.text[offset : end + 12]):
        return None
    tail = _after(found, offset, end - offset + 40)
    match = _FOR_ALL.search(plain(tail))
    return _balanced(tail[slice(*match.span(match.lastgroup or 0))]) if match else None


def _is_anothers(found: Findings, definition: Definition, offset: int) -> bool:
    """In "$W_k$ is the molar mass of species $k$ (kg/mol)", the unit is not the index's."""
    return definition.mention.key in ("i", "j", "k", "n") and any(
        other.start < offset <= other.end and other.mention.key != definition.mention.key for other in found.definitions
    )


def find_unit(found: Findings, definition: Definition) -> str | None:
    """After the phrase or the symbol, inside the phrase, at the end of a list, or at a mention nearby."""
    for offset in _places(found, definition):
        unit = None if _SYMBOL_IN_BRACKETS.match(found.text, offset) else _leading_unit(_after(found, offset))
        if unit and not re.fullmatch(r"[A-KN-Z]\+?\d", unit) and not _is_anothers(found, definition, offset):
            return unit
    return _shared_unit(found, definition)


def without_units(phrase: str) -> str:
    return re.sub(r"\s[(\[]([^()\[\]]{2,30})[)\]]", lambda match: "" if unit_of(match[1]) else match[0], phrase)
