"""Recognise physical units in readable text."""

import re
import unicodedata
from functools import lru_cache

_PREFIXED = "m|g|s|A|K|mol|mole|Hz|N|Pa|J|W|Wh|Ah|C|V|F|Ω|S|Wb|T|H|L|l|eV|bar|cal|rad|t|M|P|Nm|Bq|Gy|ohm"
_OTHERS = (
    "°(?: ?[CFKR])?|[℃℉㎜㎝㎞㎡㎥㎏]|%|‰|Å|h|hrs?|min|sec|d|yr?|atm|psi[ag]?|bar[ag]|[tT]orr|mmHg"
    "|rpm|rev|deg|degC|ppm[v]?|ppb|ft|in|lb[fm]?"
    "|Btu|BTU|hp|dB|sr|gal|gpm|cfs|mph|kgf|amu|Da|barns?|cc|ha|wt|vol|USD|dyn|erg|mK|m[sK]|kgK|gC|gN"
    "|(?i:(?:cubic |square )?(?:kilo|milli|centi|micro|nano|mega)?"
    "(?:met(?:er|re)|second|gram|joule|watt|pascal|volt|newton|mole|lit(?:er|re)|amp(?:ere)?|angstrom|debye)s?)"
    "|Kg|Ohms?|[Cc]oulombs?|bytes?|dynes?|cP|(?:minute|hour|day|year|degree|radian|ohm|[kK]elvin)s?|Celsius|feet|foot|inch(?:es)?|percent|hertz"
    "|秒|分|時間|度|日|年|人|台|回|個"
)
_ONE = rf"(?:{_OTHERS}|[TGMkhdcmμunp]?(?:{_PREFIXED}))(?![A-Za-z])(?:\^?\(?[-+]?\d(?:[./]\d)?(?![\d.])\)?)?"
_JOINT = r"(?:\s?[/·⋅・*.×-]\s?|\s(?:per\s)?|(?<=\d))"
UNIT = re.compile(rf"(?:1\s?/\s?)?\(?{_ONE}(?:\)?{_JOINT}\(?{_ONE}){{0,7}}\)?")
DIMENSIONLESS = re.compile(r"[-–—]{1,2}|(?:dimension|unit)less|non-?dimensional|無次元", re.IGNORECASE)


@lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    normal = unicodedata.normalize("NFKC", character).replace("∘", "°").replace("−", "-")
    return normal if len(normal) == 1 else character


def plain(text: str) -> str:
    """The spelling that `UNIT` matches, character for character."""
    return "".join(map(_plain_character, text))


def is_unit(text: str) -> bool:
    return len(text) < 60 and bool(UNIT.fullmatch(plain(text)))
