"""Parse TeX math into atoms: a base with its subscript and superscript, all as Unicode.

pylatexenc supplies every character. Its own parser gives subscripts no structure, and keeps no positions in text.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

MAX_DEPTH = 40  # deeper groups are read as if their braces were not there

_SUBSCRIPTS = "₀-₎ₐ-ₜᵢ-ᵪⱼ"
_SUPERSCRIPTS = "⁰ⁱ¹²³⁴-ⁿᵀ"
_TOKEN = re.compile(
    rf"\\(?:label|tag\*?|color|textcolor|[hv]space\*?|[hv]?phantom|begin\{{array\}})\s*\{{[^{{}}]*\}}"
    rf"|\\(?:begin|end)\s*\{{[^{{}}]*\}}|\\(?:left|right)\.|\\(?:left|right)\s*[<>]|\\[A-Za-z]+|\\.|[{_SUBSCRIPTS}]+|[{_SUPERSCRIPTS}]+"
    r"|\S[\u0300-\u036f\u20d0-\u20ef]*",
    re.DOTALL,
)
_SCRIPT = re.compile(rf"([{_SUBSCRIPTS}])|[{_SUPERSCRIPTS}]")
_SILENT = re.compile(
    r"\\(?:left|right|middle|[bB]igg?[lrm]?|(?:display|text|script|scriptscript)style|(?:no)?limits|nonumber|notag"
    r"|protect|xspace|it|bfseries|!|(?:label|tag|color|textcolor|[hv]space|[hv]?phantom|begin|end)\W.*|(?:left|right)\.)|[$]",
    re.DOTALL,
)
_SPACE = re.compile(r"\\(?:[,;: \n]|q?quad)|[~&]")
_UPRIGHT = set("mathrm text textrm textnormal textup mbox operatorname mathsf textsf mathtt texttt ce si unit".split())
_PLAIN = set(
    "mathit textit emph ensuremath mathnormal mathop mathbin vcenter hbox boxed underbrace overbrace smash num".split()
)
_FONTS = {"mathbf", "mathcal", "mathbb", "mathfrak", "mathscr"}
_SAME_FONT = dict.fromkeys(["bm", "boldsymbol", "textbf", "pmb", "mathbfit", "symbf", "bold"], "mathbf")
_SWITCHES = {"rm": "mathrm", "sf": "mathrm", "bf": "mathbf", "cal": "mathcal"}
_ACCENTS = {
    **dict.fromkeys(["bar", "overline"], "\u0304"),
    **dict.fromkeys(["hat", "widehat"], "\u0302"),
    **dict.fromkeys(["tilde", "widetilde"], "\u0303"),
    **dict.fromkeys(["vec", "overrightarrow"], "\u20d7"),
    **{"dot": "\u0307", "ddot": "\u0308", "check": "\u030c", "breve": "\u0306", "underline": "\u0332"},
}
_FUNCTIONS = set("sin cos tan cot sinh cosh tanh arcsin arccos arctan exp log ln min max lim det arg sup inf".split())
_CHARACTERS = {"\\\\": ";", r"\|": "‖", r"\prime": "'", "′": "'", "″": "''", "µ": "μ", "∆": "Δ", r"\ast": "*", "−": "-"}
_CHARACTERS |= {"–": "-", r"\cdotp": "·"}
_CHARACTERS |= {r"\le": "≤", r"\ge": "≥", r"\ne": "≠", r"\coloneqq": "≔", r"\colon": ":", r"\dots": "…", r"\lt": "<"}
_CHARACTERS |= {r"\gt": ">", r"\epsilon": "ϵ", r"\varepsilon": "ε", r"\degree": "°", r"\varDelta": "Δ"}
_CHARACTERS |= {r"\left<": "⟨", r"\right>": "⟩", r"\langle": "⟨", r"\rangle": "⟩", r"\celsius": "°C"}
_CHARACTERS |= {r"\imath": "i", r"\jmath": "j", r"\upmu": "μ", r"\micro": "μ"}
_CHARACTERS |= {r"\lvert": "|", r"\rvert": "|", r"\vert": "|", r"\lVert": "‖", r"\rVert": "‖", r"\Vert": "‖"}
_FENCES = {"ket": "|⟩", "bra": "⟨|", "braket": "⟨⟩", "abs": "||", "norm": "‖‖"}


@dataclass
class Atom:
    """`kind` is one of l(etter), u(pright letter), m(acro of the author's), f(unction), d(igit), q(uotient),
    s(pace) and o(ther). `start:end` is the atom's place in the TeX. Prescripts hang on an atom with an empty base."""

    base: str
    kind: str
    start: int
    end: int
    sub: tuple["Atom", ...] = ()
    sup: tuple["Atom", ...] = ()


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


@lru_cache(maxsize=4096)
def macro_text(name: str) -> str | None:
    """What a macro without arguments prints, or None if it is unknown."""
    spec = _converter().latex_context.get_macro_spec(name)
    text = spec.simplify_repl if spec else None
    return text if isinstance(text, str) and ("%" not in text or name == "%") else None


@lru_cache(maxsize=4096)
def _in_font(font: str, base: str) -> str:
    if base.isascii():
        return str(_converter().latex_to_text(rf"\{font}{{{base}}}"))
    name = unicodedata.name(base[0], "").replace("GREEK ", "").replace("LETTER ", "").replace("LUNATE ", "")
    try:
        return unicodedata.lookup(f"MATHEMATICAL BOLD {name}") + base[1:] if font == "mathbf" else base
    except KeyError:
        return base


def _character(token: str) -> tuple[str, str]:
    text = _CHARACTERS.get(token.replace(" ", ""), token)
    if text == token and token[0] == "\\" and len(token) > 1:
        name = token[1:]
        if name in _FUNCTIONS:
            return name, "f"
        text = macro_text(name) or macro_text(name.removeprefix("up")) or ""
        if not text:
            return (token, "m") if name.isalpha() else (name, "o")
    elif re.match(r"FULLWIDTH|MATHEMATICAL ITALIC|OHM|KELVIN", unicodedata.name(text[0], "")):
        text = unicodedata.normalize("NFKC", text)
    text = unicodedata.normalize("NFD", text) if text[0].isalpha() and text[0] < "\u2000" else text
    return text, "l" if text[0].isalpha() else "d" if text[0].isdigit() else "o"


class _Parser:
    def __init__(self, tex: str) -> None:
        self.tokens = [match for match in _TOKEN.finditer(tex) if not _SILENT.fullmatch(match[0])][::-1]
        self.end, self.last = 0, ""

    def sequence(self, depth: int) -> list[Atom]:
        atoms: list[Atom] = []
        while self.tokens:
            token = self.tokens[-1][0]
            script = _SCRIPT.match(token)
            if token == "}" and depth:
                break
            if token in ("_", "^", "'") or script:
                start = self.tokens[-1].start()
                if script:
                    argument = _Parser(unicodedata.normalize("NFKC", self.take()[0])).sequence(0)
                else:
                    argument = self.element(depth + 1) if token == "'" else self.element(depth + 1, skip=True)
                if argument and argument[-1].kind == "m" and self.is_at("{") and self.last != "}":
                    argument += self.element(depth + 1)  # the macro's own argument, as in z_\up{surf}
                if not atoms or atoms[-1].base in (",", "(", "=", " "):
                    atoms.append(Atom("", "o", start, start))
                side = "sub" if token == "_" or (script and script[1]) else "sup"
                setattr(atoms[-1], side, (*getattr(atoms[-1], side), *argument))
                atoms[-1].end = self.end
            else:
                start, element = self.tokens[-1].start(), self.element(depth)
                anchor = token == "{" and not element and self.is_at("^", "_")
                if anchor and not (atoms and (atoms[-1].kind not in "os" or atoms[-1].base in ")]}|")):
                    element = [Atom("", "o", start, self.end)]
                atoms += element
        return atoms

    def is_at(self, *tokens: str) -> bool:
        return bool(self.tokens) and self.tokens[-1][0] in tokens

    def take(self) -> re.Match[str]:
        self.end, self.last = self.tokens[-1].end(), self.tokens[-1][0]
        return self.tokens.pop()

    def element(self, depth: int, skip: bool = False) -> list[Atom]:
        if skip:
            self.take()
        if not self.tokens or (self.tokens[-1][0] == "}" and depth):
            return []
        match = self.take()
        token = match[0]
        opener = re.search(r"\\(?:left|[bB]igg?l?)\s*$", match.string[max(0, match.start() - 8) : match.start()])
        if token == "}" or (depth > MAX_DEPTH and token[0] in "{\\"):
            return []
        if _SPACE.fullmatch(token):
            return [Atom(" ", "s", *match.span())]
        if token == "{":
            atoms = self.sequence(depth + 1)
            if self.tokens:
                self.take()
        elif token[0] == "\\" and (applied := self.apply(token[1:], depth + 1)) is not None:
            atoms = applied
        else:
            atoms = [Atom(*_character(token), *match.span())]
        if atoms:
            atoms[0].start, atoms[-1].end = match.start() - len(opener[0] if opener else ""), self.end
        return atoms

    def apply(self, name: str, depth: int) -> list[Atom] | None:
        """The result of a macro that takes arguments, or None for any other."""
        font = _SWITCHES.get(name) or _SAME_FONT.get(name, name)
        if name in ("frac", "dfrac", "tfrac", "nicefrac", "sfrac"):
            return [Atom(f"{_bracket(self.element(depth))}/{_bracket(self.element(depth))}", "q", 0, 0)]
        if name in ("accentset", "overset", "stackrel"):
            mark, atoms = render(self.element(depth)), self.element(depth)
            for atom in atoms:
                atom.base += "\u0307" if mark in ".·•∙" else "\u030a" * (mark == "∘")
            return atoms
        if name == "prescript":
            sup, sub = tuple(self.element(depth)), tuple(self.element(depth))
            return [Atom("", "o", self.end, self.end, sub, sup), *self.element(depth)]
        if name in _FENCES and self.is_at("{", "\\uparrow", "\\downarrow"):
            start, inner = self.end, self.element(depth)
            return [Atom(_FENCES[name][0], "o", start, start), *inner, Atom(_FENCES[name][1], "o", self.end, self.end)]
        if name == "sqrt":
            return [Atom(f"√{_bracket(self.element(depth))}", "q", 0, 0)]
        if not (font in _FONTS or font in _UPRIGHT or name in _PLAIN or name in _ACCENTS):
            return None
        atoms = self.sequence(depth) if name in _SWITCHES else self.element(depth)
        for atom in atoms:
            if atom.kind in "lu" and font in _FONTS:
                atom.base = _in_font(font, atom.base)
            elif atom.kind == "l" and font in _UPRIGHT:
                atom.kind = "u"
            if atom.kind in "lum" and name in _ACCENTS:
                atom.base += _ACCENTS[name]
        return atoms


@lru_cache(maxsize=8192)
def parse(tex: str) -> tuple[Atom, ...]:
    return tuple(_Parser(tex).sequence(0))


_RAISED = str.maketrans("0123456789+-∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻°")
_SMALL = {
    mark: {unicodedata.normalize("NFKC", small).replace("−", "-"): small for small in alphabet}
    for mark, alphabet in (
        ("^", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ"),
        ("_", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"),
    )
}


def _prescript(mark: str, text: str) -> str:
    """In small letters where Unicode has them, since `^tσ` would not show where the script ends."""
    small = _SMALL[mark]
    return "".join(map(small.__getitem__, text)) if set(text) <= small.keys() else f"{mark}({text})"


def _bracket(atoms: list[Atom]) -> str:
    text = render(atoms)
    return f"({text})" if any(atom.kind == "q" or atom.base in "+-/" for atom in atoms) else text


def render(atoms: Sequence[Atom]) -> str:
    """Atoms as one line of Unicode."""
    parts = []
    for atom, following in zip(atoms, [*atoms[1:], None], strict=False):
        text = atom.base.lstrip("\\")
        sub, sup = render(atom.sub), render(atom.sup)
        if not text and following and following.kind in "lum" and not re.fullmatch("[∘°'*]+", sup):
            text, sub, sup = _prescript("^", sup) + _prescript("_", sub), "", ""
        if sub:
            text += f"_{sub}"
        if sup:
            text += sup.translate(_RAISED) if re.fullmatch(r"[-+∘'*0-9°]+", sup) else f"^{sup}"
        if following and following.kind != "o" and (atom.kind in "fq" or (atom.kind == "l" and (sub or "^" in text))):
            text += " "
        elif following and following.kind == "u" and following.start > atom.end and atom.kind in "ud":
            text += " "  # between the words of \text{…}
        parts.append(text)
    return unicodedata.normalize("NFC", re.sub(" +", " ", "".join(parts)).strip())
