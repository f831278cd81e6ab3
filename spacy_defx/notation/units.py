"""Recognise physical units in readable text."""

import re
import unicodedata
from functools import lru_cache

_PREFIXED = "m|g|s|A|K|mol|mole|Hz|N|Pa|J|W|Wh|Ah|C|V|F|Ω|S|Wb|T|H|L|l|eV|bar|cal|rad|t|M|P|Nm|Bq|Gy|ohm|VA|var"
_OTHERS = (
    r"deg(?:rees?|\.)? ?(?:C|F|Celsius|Kelvin)|"
    "[°ᵒº] ?[CFKR]|\\^o ?[CF]|°|[℃℉㎜㎝㎞㎡㎥㎏]|%|‰|Å|h|hrs?|min|sec|d|y(?:rs?)?|atm|psi[ag]?|bar[ag]|[tT]orr|mmHg"
    "|rpm|rev|deg|degC|ppm[v]?|ppb|ft|in|lb[fm]?"
    "|Btu|BTU|hp|dB|sr|gal|gpm|cfs|mph|kgf|amu|Da|barns?|cc|ha|wt|vol|USD|dyn|erg|mK|m[sK]|kgK|gC|gN"
    "|EUR|JPY|[€£¥]|cmHg|[cm]mH2 ?O|molK|ksi|kip|[kM]?pc|AU|[kMG]yr|dBm|[kMG]?bps|[kMG]B|mGal|Oe|phr"
    "|tonnes?|weeks?|months?|bits?|pixels?|パーミル|円"
    "|(?i:(?:cubic |square )?(?:kilo|milli|centi|micro|nano|mega)?"
    "(?:met(?:er|re)|second|gram|joule|watt|pascal|volt|newton|mole|lit(?:er|re)|amp(?:ere)?|angstrom|debye)s?)"
    "|p\\.u\\.|permil|K[gm]|[kM]Wkm|[kM]?Wm(?=-)|electron ?volts?|millibars?|parts? per [mb]illion"
    "|Ohms?|[Cc]oulombs?|bytes?|dynes?|cP"
    "|(?:minute|hour|day|year|degree|radian|ohm|[kK]elvin)s?|[Cc]elsius|feet|foot|inch(?:es)?|percent|hertz"
    "|秒|分|時間|度|日|年|人|台|回|個"
)
_POWER = r"\^\([-+]?\d(?:[./]\d\d?)?\)|\s?\^[-+]?(?:\d(?:[./]\d\d?)?|n\b)\^?|[-+]?\d(?:\.\d)?(?!\d|\.\d)"
_PREFIX = r"[TGMkhdcmunp]|f(?=[msF])|μ\s?"
_ONE = rf"(?:{_OTHERS}|(?:{_PREFIX})?(?:{_PREFIXED}))(?![A-Za-z_])(?:{_POWER})?"
_JOINT = r"(?:\s?[/·⋅・*×]\s?|[.-]|\s(?:per\s)?|(?<=\d)|(?=√))"
_COUNT = r"(?:1|[#$]|atoms|molecules|particles|cells|counts|photons|cycles)\s?/\s?"
UNIT = re.compile(
    rf"(?:{_COUNT})?√?\(?{_ONE}(?:(?:\)(?:{_POWER})?)?{_JOINT}√?\({{0,2}}{_ONE}){{0,7}}(?:\)(?:{_POWER})?)?"
)
DIMENSIONLESS = re.compile(r"[-–—]{1,2}|(?:dimension|unit)less|non-?dimensional|無次元", re.IGNORECASE)


@lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    normal = (
        unicodedata.normalize("NFKC", character).replace("∘", "°").replace("∕", "/").replace("−", "-").replace("–", "-")
    )
    return normal if len(normal) == 1 and character != "ℓ" else character


def plain(text: str) -> str:
    """The spelling that `UNIT` matches, character for character."""
    return "".join(map(_plain_character, text))


def is_unit(text: str) -> bool:
    return len(text) < 60 and bool(UNIT.fullmatch(plain(text)))
