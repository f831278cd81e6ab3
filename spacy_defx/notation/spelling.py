"""When two spellings are one symbol, and how TeX reads as Unicode."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from .atoms import Atom, macro_text, parse, render
from .formulas import find_formulas
from .siunitx import CALL, call_text

_BARE_SUBSCRIPT = re.compile(r"([^\W_]{1,3})_([^\W_]{2,}(?:,[^\W_]+)*)|([Α-λν-ω])([A-Za-z0-9]+)|([A-Za-z])(\d+)")
_MARKUP = re.compile(
    r"~?\\(?:cite[a-z]*|label|index)\*?(?:\[[^\]]*\])*\{[^{}]*\}|\\(?:[a-zC]*ref)\{([^{}]*)\}|\\([A-Za-z]+|.)|[{}~]"
)
_TEXT_SCRIPT = re.compile(r"\\text(?:(super)|sub)script\s?(\{[^{}$]*\})")
_JAPANESE_GAP = re.compile(r"(?<=[\u3000-\u9fff，．])\s*\n\s*(?=[\u3000-\u9fff])")


def _atoms(tex: str) -> tuple[Atom, ...]:
    """Outside TeX, `T_in`, `ρs` and `T0` have subscripts."""
    if (bare := _BARE_SUBSCRIPT.fullmatch(tex)) and tex[0] not in "Δδ":
        tex = "{}_{{{}}}".format(*filter(None, bare.groups()))
    return parse(tex)


def _canonical(atoms: Iterable[Atom]) -> str:
    return "".join(
        atom.base
        + (f"_{{{_canonical(atom.sub)}}}" if atom.sub else "")
        + (f"^{{{_canonical(atom.sup)}}}" if atom.sup else "")
        for atom in atoms
        if atom.kind != "s"
    )


@lru_cache(maxsize=8192)
def symbol_key(tex: str) -> str:
    r"""Equal for spellings of one symbol, such as `x_i`, `x_{i}` and `xᵢ`; different for `x`, `X` and `\mathbf{x}`."""
    return _canonical(_atoms(tex)) or tex


@lru_cache(maxsize=8192)
def to_unicode(tex: str) -> str:
    """Math, without its delimiters, as one line of Unicode."""
    spelt = CALL.sub(lambda call: r"\ \mathrm{{{}}}".format(call_text(call).replace(" ", r"\ ")), tex)
    return render(_atoms(spelt)) or tex.strip()


def _markup_text(match: re.Match[str]) -> str:
    if match[2]:
        wraps = match.string.startswith("{", match.end()) and not match.string.startswith("{}", match.end())
        return "" if wraps else macro_text(match[2]) or match[2]
    return match[1] or " " * (match[0] == "~")


def _math_text(tex: str) -> str:
    math = to_unicode(tex)
    return math[1:].translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")) if re.fullmatch(r"_\d+", math) else math


def _prose_text(text: str) -> str:
    text = _TEXT_SCRIPT.sub(lambda match: _math_text(("^" if match[1] else "_") + match[2]), CALL.sub(call_text, text))
    return _MARKUP.sub(_markup_text, text)


def clean_prose(text: str) -> str:
    """A phrase without markup: math as Unicode, and white space collapsed."""
    parts, position = [], 0
    text = CALL.sub(lambda call: call[0].replace("$", ""), text)
    for formula in find_formulas(text):
        parts += [_prose_text(text[position : formula.start]), _math_text(text[formula.left : formula.right])]
        position = formula.end
    parts.append(_prose_text(re.sub(r"(?<!\\)\$(?!\d)", "", text[position:])))
    return unicodedata.normalize("NFC", " ".join(_JAPANESE_GAP.sub("", "".join(parts)).split()))
