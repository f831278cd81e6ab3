"""Spell text and math for TeX. Every command in the output comes from this file's tables, never from the input."""

import re
import unicodedata
from functools import cache

from pylatexenc.latexencode import unicode_to_latex

from .cells import visible
from .layout import Box, is_word_gap

# The characters whose commands LaTeX and amssymb define. pylatexenc knows more, but those need other packages.
_MATH = set(
    "αβγδεζηθικλμνξπρςστυφχψωϑϕϖϰϱϵΓΔΘΛΞΠΣΥΦΨΩℏℓ℘ℵ∂∇∞∅∀∃∈∉∋∑∏∫∬∮±∓∗∘∙⋅⋆∝∠∣∥‖∧∨∩∪∼≃≅≈≠≡≤≥≪≫≲≳⊂⊃⊆⊇⊕⊖⊗⊙⊤⊥⟨⟩⌈⌉⌊⌋↔↦⇐⇒⇔⇌⋯□△"
)
_MATH_COMMANDS = {"→": r"\to", "←": r"\gets", "↑": r"\uparrow", "↓": r"\downarrow", "×": r"\times", "·": r"\cdot"}
_MATH_COMMANDS |= {"√": r"\surd", "−": "-", "′": r"{}^\prime", "″": r"{}^{\prime\prime}", "∆": r"\Delta", "≔": ":="}
_MATH_COMMANDS |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)) | {"†": r"\dagger", "≦": r"\leqq"}
_MATH_COMMANDS |= {"≧": r"\geqq"}
_ACCENTS = {"\u0300": "grave", "\u0301": "acute", "\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
_ACCENTS |= {"\u0306": "breve", "\u0307": "dot", "\u0308": "ddot", "\u030a": "mathring", "\u030c": "check"}
_ACCENTS |= {"\u0332": "underline", "\u20d7": "vec"}
_FONTS = {"SCRIPT CAPITAL": "mathcal", "DOUBLE-STRUCK CAPITAL": "mathbb", "FRAKTUR": "mathfrak"}
_FONTS |= {"BLACK-LETTER": "mathfrak", "BOLD": "mathbf"}
_ESCAPES = {character: f"\\{character}" for character in "#$%&_{}"} | {"‐": "-", "‑": "-", "\xad": r"\-"}
_ESCAPES |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "`": r"\`{}"}
_ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\textquotedbl{}"}
_AS_IT_IS = re.compile("(?![ĦħĸĿŀŉŦŧ])[ -~À-ž°§£¥€‰–—‘’“”«»…•©®]")
_JAPANESE = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f"
_LETTER = re.compile(f".[{''.join(_ACCENTS)}]{{0,3}}")
_PROSE = re.compile(
    rf"(?P<japanese>[{_JAPANESE}]+)|(?<![A-Za-z0-9_])(?P<base>[A-Za-zΑ-ω])_(?P<sub>[A-Za-z0-9Α-ω]+)(?![A-Za-z0-9_])"
    rf"|(?P<raised>[⁰¹²³⁴-ⁿⁱᵀ]+)|(?P<lowered>[₀-₎ₐ-ₜᵢ-ᵪ]+)|(?P<dash>-(?=-))|{_LETTER.pattern}"
)


@cache
def _math_command(character: str) -> str | None:
    if character in _MATH_COMMANDS:
        return _MATH_COMMANDS[character]
    if character in _MATH:
        return str(unicode_to_latex(character)).removeprefix(r"\ensuremath{").removesuffix("}")
    plain, name = unicodedata.normalize("NFKC", character), unicodedata.name(character, "")
    font = next((font for style, font in _FONTS.items() if style in name), None)
    if font and plain.isascii():
        return rf"\{font}{{{plain}}}"
    return rf"\boldsymbol{{{_math_command(plain)}}}" if font == "mathbf" and plain in _MATH else None


def _math_letter(letter: str) -> str:
    """A character with its accents."""
    base = letter[0]
    if base.isascii() and (base.isalnum() or base in "+-*/=<>()[]|,.;:!?"):
        tex = base
    else:
        tex = _math_command(base) or rf"\text{{{prose(base)}}}"
    for accent in letter[1:]:
        tex = rf"\{_ACCENTS[accent]}{{{tex}}}"
    return tex + " " * bool(re.search(r"\\[A-Za-z]+$", tex))


def _letters(text: str) -> str:
    return "".join(map(_math_letter, _LETTER.findall(visible(text))))


def _prose_piece(match: re.Match[str]) -> str:
    piece, plain = match[0], unicodedata.normalize("NFKC", match[0])
    if match["japanese"]:
        return rf"\japanese{{{piece}}}"
    if match["base"]:
        return f"${_letters(match['base'])}_{{{_letters(match['sub'])}}}$"
    if match["raised"] or match["lowered"]:
        return rf"\text{'super' if match['raised'] else 'sub'}script{{{prose(plain)}}}"
    if match["dash"]:
        return "-{}"
    if len(piece) > 1 or _math_command(piece):
        return f"${_letters(piece).strip()}$"
    if piece in _ESCAPES or _AS_IT_IS.match(piece):
        return _ESCAPES.get(piece, piece)
    if plain != piece:
        return prose(plain.replace("⁄", "/"))
    letter = unicodedata.normalize("NFD", piece)
    return f"${_letters(letter)}$" if letter != piece and _LETTER.fullmatch(letter) else f"[U+{ord(piece):04X}]"


def prose(text: str) -> str:
    """Any text. A character that the standard fonts lack reads as its code, such as [U+263A]."""
    return _PROSE.sub(_prose_piece, unicodedata.normalize("NFC", visible(text)))


def _box(box: Box) -> str:
    if box.parts:
        tex = (r"\frac" if len(box.parts) == 2 else r"\sqrt") + "".join(f"{{{math(part)}}}" for part in box.parts)
    elif box.kind == "s":
        tex = r"\,"
    elif box.kind in "ufm" and box.base[:1].isascii():
        tex = rf"\mathrm{{{_letters(box.base)}}}"
    else:
        tex = {"'": r"\prime ", "": "{}"}.get(box.base) or _letters(box.base)
    if (box.sub or box.sup) and "^" in tex:
        tex = f"{{{tex}}}"
    return tex + "".join(f"{sign}{{{math(script)}}}" for sign, script in (("_", box.sub), ("^", box.sup)) if script)


def math(boxes: list[Box]) -> str:
    """Math without delimiters."""
    tex = "".join(r"\," * (i > 0 and is_word_gap(boxes[i - 1], box)) + _box(box) for i, box in enumerate(boxes))
    return re.sub(r"(?:\\mathrm\{\w+\}){2,}", lambda run: run[0].replace(r"}\mathrm{", ""), tex).strip()
