"""Whether the words around a symbol may define it. This catches what the model misses, so it errs towards yes."""

import re

WINDOW = 200

# Words after which a symbol is only being used. Any other word may be its name, as in "the density ρ".
_NO_NAME = set(
    "a an the this that these those its their our each every any all both no of in on at to for by with from into "
    "over under above below between about against upon via per than through without within near versus vs and or "
    "nor but if when while whenever since because although though unless until once as so then thus hence therefore "
    "however also only not now here next first again moreover furthermore whereas whether how why which is are was "
    "were be use uses used vary varies varied set sets choose chose take takes took get gets obtain obtains give "
    "gives yield yields find finds found need needs require requires exceed exceeds reach reaches equals times plus "
    "minus increase increases decrease decreases reduce reduces raise raises lowers affect affects determine "
    "determines compute computes calculate calculates measure measured estimate fix fixed keep keeps tune see shows "
    "have has assume small smaller large larger high higher low lower using varying increasing decreasing raising "
    "lowering reducing doubling changing substituting inserting taking assuming choosing".split()
)
_LAST_WORD = re.compile(r"([^\W\d_]+)['’]?[\s,:(\[（、，\"“—–-]*$")
_VERB = re.compile(r"\b[Ww]e (?:(?:then|now|also|can|will|first) )?\w+\s*$")
_OPENING = re.compile(r"(?:^|[.!?]\s+)(?:In|At|By|As|Under|On) [^,.$]{1,30},\s*$")
_LIST_ITEM = re.compile(r"[^\S\n]+[^\W\d_][^\n.$。]{2,60}(?:\n|$)")
_INTRODUCES = re.compile(
    r"(?:\b(?:where|let|call(?:ed)?|in which|say|namely|i\.e\.|e\.g\.|such as|some|for (?:all|any|each|every))[,:]?"
    r"|\b(?:where|here|let)\b[^.]*(?:[,;]|\band)|\ban? (?:\w+ )?(?!function|value|\w+e?ase)\w+ of"
    r"|\b(?:denot|defin|represent|writ|introduc|label|designat|indicat|symboli[sz]|refer|express|know|index|describ"
    r"|characteri[sz]|quantif|parametr|parameteri)\w*(?:[^.$]{0,60}\b(?:by|as|with))?|\b(?:given|measured) (?:by|as)"
    r"|\b[Tt]he [^.,$]{3,60} (?:is|are|be)|[(\[（]|\)[,:]?"
    r"|ここ[でに][、，]?|ただし[、，]?|[一-龥ァ-ー][、，]?)[\s‘“]*$",
    re.IGNORECASE,
)
_GIVES_VALUE = re.compile(
    r"(?:\b(?:with|and|here,?|of|is|are|as|by|(?:set|equal|fixed) (?:to|at))|\$\$[,.]?)\s*$", re.IGNORECASE
)
_NO_MEANING = (
    r"(?:not|too|very|so|then|small|large|high|low|less|more|greater|zero|positive|negative|known|unknown|shown|kept"
    r"|held|set|important|(?:small|larg|high|low)er|(?!defined|called|termed|named|related|speed)[a-z]+ed)\b"
)
_EXPLAINS = re.compile(
    rf"\s*(?:[(\[（][^()\[\]]{{1,30}}[)\]）]\s*)?(?:,?\s*(?:which|that|here|now|respectively),?\s)?\s*"
    rf"(?:(?:is|are|was|were|be|being)\s(?!{_NO_MEANING})|(?:\w+\s)?(?:denot|represent|stand|refer|indicat|describ|mean"
    r"|correspond|signif|designat|defin|specif|characteri|quantif|account|measur|express)|as\s(?:the|an?)\b"
    r"|(?:the|an?|its)\s|,\s(?:the|an?)\s[^.,$]{1,60}[,.$]|[:：](?!\s*(?:\$\$|\\\[))|[=…\t]|[-–—]|\.\.\.|(?:th|st|nd)\b|[(（][^\W\d_]{4}"
    r"|[はをも](?!用い|使|代入)|と[すしお置書表呼]|で[表示あ]|が[^。．]{1,30}(?:である|を表)|[一-龥ァ-ー])"
)
_NAMED_AFTER = re.compile(
    r"\s(?:[a-z]+\s)?(?:ax[ie]s|direction|plane|coordinate|component|phase|matri|vector|tensor|function|factor|number"
    r"|parameter|coefficient|constant|term|operator|norm|model|method|distribution|test|space|point|particle|ray)"
)
_COUNTS = re.compile(r"\s(?:[a-z]+\s)?[a-z]{2,}[^\Wsiu]s\b")
_ATTRIBUTE = re.compile(
    r"[ ~-](?!(?:can|could|may|might|must|shall|should|will|would|had|did|do|being|been|after|before|along|across|where"
    r"|during|throughout|around|alone|itself|\w+(?:[^\Wsiu]s|ed|ly))\b)([a-z]{3,})\b"
)


def is_attribute(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` qualifies the noun after it, as in "α particle" or "a 2D mesh"."""
    noun = _ATTRIBUTE.match(text, end)
    lone = len(re.findall(r"\\?[^\W_]+", text[start:end])) == 1
    article = re.search(r"\b[Aa]n?\s$", text[max(0, start - 4) : start])
    return bool(noun and noun[1] not in _NO_NAME and (lone or article))


def _follows_name(before: str, after: str) -> bool:
    word = _LAST_WORD.search(before[-40:])
    if not word or _VERB.search(before) or (_OPENING.search(before) and not after.startswith(",")):
        return False
    return word[1].isascii() and word[1].lower() not in _NO_NAME and not word[1].endswith("ly")


def may_define(text: str, start: int, end: int, *, valued: bool, count: bool) -> bool:
    """`text[start:end]` is a symbol or a series. `valued`: it is given a value. `count`: it may count things."""
    before, after = text[max(0, start - WINDOW) : start], text[end : end + WINDOW]
    if re.search(r"(?:^|\n)[-*•\s]*$", before) and _LIST_ITEM.match(after):
        return True
    before, after = re.sub(r"[~\n]", " ", re.split(r"\n\s*\n", before)[-1]), re.sub(r"[~\n]", " ", after)
    if (
        _follows_name(before, after)
        or _INTRODUCES.search(before)
        or _EXPLAINS.match(after)
        or _NAMED_AFTER.match(after)
    ):
        return True
    return bool((valued and _GIVES_VALUE.search(before)) or (count and _COUNTS.match(after)))
