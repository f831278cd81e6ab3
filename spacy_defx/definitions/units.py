"""Find the unit that goes with a definition, at the places where authors put it."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ..notation.atoms import parse
from ..notation.formulas import PARAGRAPH_BREAK
from ..notation.mentions import Mention
from ..notation.siunitx import CALL
from ..notation.spelling import clean_prose, to_unicode
from .findings import Definition, Findings
from .unit_phrases import leading_unit, unit_for_all

_REACH = 160  # characters read after a symbol or a phrase
_FAR = 700  # characters within which another mention, or "all in", can give the unit
_NAME = re.compile(r"[A-KN-Z]\+?\d|\w+0|[𝐀-𝚣ℂℋ-ℒℕℙ-ℝℤℬℭℰ-ℳ]")  # "T1", "psi0" and a styled letter only look like units
_INDICES = ("i", "j", "k", "l", "n")
_EQUALS = re.compile(r"\$?\s*=")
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
_RIGHT_SIDE = re.compile(r"^[=≈][^\[]*(?=\[[^\]]*\](?:$|\s?=))|^[=≈<>≤≥][^,;]*(?=[=≈]\s?\d)")
_MACRO = re.compile(r"\\([A-Za-z]+)(?=\{(?![A-Z]?\}))")
_SWITCH = re.compile(r"(?<=\$)\\([A-Za-z]+)\s+(?=\d|\^\\circ|\\sim)")
_SPACE_IN_MATH = re.compile(r"(?<![\\A-Za-z])([A-Za-z]{1,4})\s+(?=[A-Za-z])")


def _is_unknown(macro: re.Match[str]) -> bool:
    known = CALL.match(macro.string, macro.start()) or macro[1].endswith("script") or macro[1].startswith("cite")
    return not known and [atom.kind for atom in parse(f"\\{macro[1]}{{}}")] == ["m"]


def _without_own_macros(tex: str) -> str:
    """An unknown macro around text, or at the start of a value, is taken for a font."""
    tex = _SWITCH.sub(lambda macro: "" if _is_unknown(macro) else macro[0], tex)
    return _MACRO.sub(lambda macro: r"\mathrm" if _is_unknown(macro) else macro[0], _SPACE_IN_MATH.sub(r"\1~", tex))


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
    offset = max(definition.end, definition.mention.end)
    stop = _SENTENCE_END.search(found.text, offset, offset + _FAR)
    end = stop.start() if stop else offset + _FAR
    if not re.search(r"(?i:all|both)\s+in\s|単位", found.text[offset : end + 12]):
        return None
    return unit_for_all(_after(found, offset, end - offset + 40))


def _is_anothers(found: Findings, definition: Definition, offset: int) -> bool:
    """In "$W_k$ is the molar mass of species $k$ (kg/mol)", the unit is not the index's. In "$f$ is the effect of
    the depth $h$ (m) on growth", it is the depth's."""
    key = definition.mention.key
    if offset < definition.end - 1 and any(
        other.key != key and other.key not in _INDICES and other.start >= definition.start and other.end >= offset - 2
        for other in _near(found, offset - 60, offset)
    ):
        return True
    return key in _INDICES and any(
        other.start < offset <= other.end and other.mention.key != key for other in found.definitions
    )


def _is_symbol(found: Findings, offset: int, unit: str) -> bool:
    """In "$(x, y)$", "the edges in $W$", "in $C(x)$" and "($T = 5$)", what looks like a unit is a symbol."""
    if len(unit) > 1:
        return False
    following = next((m for m in _near(found, offset, offset + 12) if m.key.partition("(")[0] == unit), None)
    if not following or unit in re.findall("[A-Za-z]+", found.text[offset : following.start]):
        return False
    if following.key != unit or _EQUALS.match(found.text, following.end):
        return True
    repeated = sum(other.key == following.key for other in _near(found, offset - _FAR, offset + _FAR)) > 1
    return repeated or found.formula_at(following.start) == found.formula_at(offset - 1) is not None


def find_unit(found: Findings, definition: Definition) -> str | None:
    """After the phrase or the symbol, inside the phrase, at the end of a list, or at a mention nearby."""
    for offset in _places(found, definition):
        unit = None if _SYMBOL_IN_BRACKETS.match(found.text, offset) else leading_unit(_after(found, offset))
        if not unit or _NAME.fullmatch(unit) or _is_symbol(found, offset, unit):
            continue
        if not _is_anothers(found, definition, offset):
            return unit
    return _shared_unit(found, definition)
