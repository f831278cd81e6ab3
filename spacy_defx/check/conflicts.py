"""Symbols that are given two unrelated meanings."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ..definitions.phrases import content_words, head_word, is_vague
from ..result import Result
from .layout import Layout

Entry = dict[str, Any]

STATED = 0.5  # the score that "k is the rate constant" needs
APPOSED = 0.8  # and "the rate constant k", where the noun more often is no definition
STEM = 5
_STATES = re.compile(
    r"(?:\$|\\\))?\s*(?:[(\[][^()\[\]]{1,20}[)\]]\s*)?"
    r"(?:(?:now\s+|here\s+)?(?:is|be|denotes?|represents?|stands\s+for)\s+(?:now\s+)?(?:the\s+)?|[はを][、，]?\s*)"
)
_PREDICATE = re.compile(r"[a-z]+(?<!e)ed (?:to|by|as|in|from)\b")  # "is required to be positive"
_APPOSES = re.compile(r",?[\s~]*\(?(?:\$|\\\()?")
_LISTS_MORE = re.compile(r"(?:\$|\\\))?(?:,|,?\sand)\s(?:\$|\\\()")
_EQUATED = re.compile(
    r",?\s\(?(?:(?:which|that)\sis\s)?(?:(?:approximated|estimated|given|taken|(?:also\s)?known)\s(?:by|as)"
    r"|equal\sto|(?:also\s)?called|i\.e\.,?|or)\s([^.,;$\n]+)"
)
# Words that say what is done with a quantity, not which one it is.
_ROLES = set(
    "total local mean average initial final current previous next first second last reference actual effective optimal "
    "maximum minimum desired required estimated measured predicted computed following above resulting fixed index "
    "objective data field point state property measure estimate limit target loop step derivative product sum "
    "input output control controlled manipulated decision signal response system model design aforementioned "
    "corresponding respective".split()
)
_SYNONYMS = (
    "velocity speed",
    "length distance size width height depth thickness radius diameter spacing dimension position coordinate location",
    "time duration period interval timestep",
    "strain deformation displacement",
    "force load weight thrust",
    "stress pressure tension traction",
    "density concentration fraction composition amount content",
    "heat thermal temperature",
    "energy enthalpy work hamiltonian potential",
    "flow flux discharge flowrate",
    "area surface section boundary",
    "volume domain region space",
    "angle rotation orientation direction",
    "error accuracy residual deviation difference loss cost",
    "exponent power order degree",
    "stiffness modulus elasticity spring",
    "diffusivity diffusion",
    "速度 速 流速",
)
_CANONICAL = {word: group.split()[0] for group in _SYNONYMS for word in group.split()}


def _stems(phrase: str) -> set[str]:
    words = [word for word in content_words(phrase) if not is_vague(word) and word not in _ROLES]
    stems = {
        stem[:STEM]
        for word in words
        if len(word) > 2 or not word.isascii()
        for stem in (word, _CANONICAL.get(word, word))
    }
    stems |= {(a + b)[:STEM] for a, b in pairwise(content_words(phrase)) if len(a) < STEM}  # "wavenumber"
    return stems | set(re.findall("[一-龥]", "".join(words)))


def is_firm(text: str, symbol: Entry, definition: Entry) -> bool:
    """Whether both the score and the wording say that a phrase defines the symbol."""
    mention = symbol["mentions"][definition["mention"]]
    if _PREDICATE.match(definition["text"]):
        return False
    if _STATES.fullmatch(text, mention["end"], definition["start"]):
        return bool(definition["score"] >= STATED)
    if re.search(r"_[^\W\d]{2}", symbol["display"]):  # a word as subscript fixes the meaning, whatever noun precedes
        return False
    if _LISTS_MORE.match(text, mention["end"]):  # the noun is the role of the whole list
        return False
    determined = re.search(
        r"(?:\b[Tt]he\s+|[^\x00-\x7f])$", text[max(0, definition["start"] - 6) : definition["start"]]
    )
    return bool(
        determined and definition["score"] >= APPOSED and _APPOSES.fullmatch(text, definition["end"], mention["start"])
    )


def _glossed(text: str, definition: Entry) -> str:
    """A definition with what the text goes on to equate it with."""
    equated = _EQUATED.match(text, definition["end"])
    return f"{definition['text']} {equated[1] if equated else ''}"


def _differ(text: str, first: Entry, second: Entry, definitions: list[Entry]) -> bool:
    """Not if the two share a word, a head noun or a unit, or if one definition has words of both."""
    if head_word(first["text"]) == head_word(second["text"]) not in ("", "number", "constant"):
        return False
    one, other = _stems(first["text"]), _stems(second["text"])
    if not one or not other or (first["unit"] and first["unit"] == second["unit"]):
        return False
    bridges = (_stems(_glossed(text, definition)) for definition in definitions if definition["score"] >= STATED)
    return not any(stems & one and stems & other for stems in bridges)


def find_conflicts(result: Result, layout: Layout) -> Iterator[tuple[str, Entry, Entry]]:
    """Each such symbol with two of its definitions, in reading order."""
    for symbol in result.symbols:
        if symbol["display"] in ("i", "j"):
            continue
        firm = [d for d in symbol["definitions"] if is_firm(result.text, symbol, d) and not layout.is_aside(d["start"])]
        firm.sort(key=lambda definition: definition["start"])
        pairs = ((first, second) for index, second in enumerate(firm) for first in firm[:index])
        if pair := next((pair for pair in pairs if _differ(result.text, *pair, symbol["definitions"])), None):
            yield symbol["display"], *pair
