"""The item rule: which parts of a formula name one quantity."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from .atoms import Atom, parse, render
from .siunitx import CALL
from .units import is_unit

RELATIONS = set("=<>≤≥≈≃≅∼≡≠∈∉⊂⊆≪≫∝→↦≔:⩽⩾≲≳≜≦≧⊃⊇⊊∋←")
_ORDER = set("<≤⩽≪≲≦>≥")
_CHAIN = _ORDER | set("=≡≈⊂⊆")
_SHAPES = {"(": "(", "[": "(", "{": "(", "⟨": "(", ")": ")", "]": ")", "}": ")", "⟩": ")", "|": "|", "‖": "|"}
_SHAPES |= {"": "", "∇": "l"}
_SHAPES |= {"*": "*", "∗": "*", "↑": "*", "↓": "*", "∂": "l"}
_NAME = r"(?:(?:l{1,20}|l?u{1,20})d{0,3}|[lu]?m{1,3}[ld]?)\*?"
# A name or a norm, a ket or a bracketed name, then its arguments. What brackets hold is "x" unless it is one name.
_SYMBOL = re.compile(rf"(?:{_NAME}|\({_NAME}\)|\|[^|]+[|)])(?:\((?:x|{_NAME})\)){{0,2}}\|?")
_DERIVATIVE = re.compile(r"([∂d])[²³]? ?[^\W\d][^/+=()]{0,20}/ ?\1 ?[^\W\d][^/+=()]{0,20}")
_ISOTOPE = re.compile(
    r"(?:[¹²³⁴-⁹][⁰¹²³⁴-⁹]{1,2}ᵐ?[₀-₉]* ?[A-Z][a-z]?|[¹²³⁴-⁹][₀-₉]? ?(?:He?|Li|Be))(?![a-z]|_[a-z]).*"
)
_CLOSING_BRACKET = re.compile(r"(?:\\left)?[(\[]((?:[^()\[\]]|\([^()]*\))+?)(?:\\right)?[)\]]\s*$")
_SET_APART = re.compile(r"(?:~|\\[,;: ]|\\q?quad)\s*$")
_ELEMENTS = "H|He|Li|Be|B|C|N|O|F|Ne|Na|Mg|Al|Si|P|S|Cl|Ar|K|Ca|Ti|Cr|Mn|Fe|Co|Ni|Cu|Zn|Br|Zr|Ag|I|Ba|Pt|Pb|U"
_ELEMENTS += "|Mo|Nb|Sn|Au|Pd|Cd|Hg|Ga|Ge|Sr|Cs|Ce|Gd|Yb|Xe|Kr|Sb|Hf|Ru|Rh"
_COMPOUND = re.compile(rf"(?:(?:{_ELEMENTS})(?:_?(?:\d+|x) ?)?)+[²³]?[⁺⁻]?")


def is_element(text: str) -> bool:
    return text in _ELEMENTS.split("|")


def is_chemical(text: str) -> bool:
    """Whether Unicode text is a formula of several elements with a count or a charge, or a common gas."""
    several = len(re.findall("[A-Z]", text)) > 1 and re.search(r"[\d⁺⁻]", text)
    numbered = re.fullmatch(r"[A-Z]+(?:1|(?<![OHF])\d+)", text)  # a name such as SC1
    return bool(_COMPOUND.fullmatch(text) and not numbered and (several or text in ("O_2", "CO", "OH", "NO")))


def split(atoms: Sequence[Atom], separators: set[str]) -> Iterator[tuple[list[Atom], str]]:
    """The runs between separators that stand outside brackets, each with the separator that ends it."""
    run: list[Atom] = []
    depth = 0
    for atom in atoms:
        depth += {"(": 1, ")": -1}.get(_SHAPES.get(atom.base, ""), 0)
        if depth <= 0 and atom.base in separators:
            yield run, atom.base
            run = []
        elif atom.kind != "s":
            run.append(atom)
    yield run, ""


def _shape(atoms: Sequence[Atom]) -> str:
    """One character for each atom, with the contents of brackets cut down to a name or "x"."""
    levels = [""]
    for atom in atoms:
        mark = _SHAPES.get(atom.base, atom.kind.replace("s", ""))
        if mark == "(":
            levels.append("")
        elif mark == ")" and len(levels) > 1:
            inner = levels.pop()
            levels[-1] += f"({inner if re.fullmatch(_NAME, inner) else 'x'})"
        else:
            levels[-1] += mark
    return "(".join(levels)


def _is_product(atoms: Sequence[Atom]) -> bool:
    """Whether the letters before the first bracket are factors, as in `a_i b` or `ρg`, rather than one name."""
    name = list(takewhile(lambda atom: _SHAPES.get(atom.base) != "(", atoms[1:]))
    name = [atom for atom in (atoms[0], *name) if atom.kind in "lum"]
    styled = all(not atom.base.isascii() and unicodedata.normalize("NFKC", atom.base).isascii() for atom in name)
    mixed = (
        any(not atom.base.isascii() and atom.kind != "m" for atom in name[1:])
        and name[0].base[0] not in "Δδd\\"
        and not styled
    )
    return mixed or any(atom.sub or atom.sup for atom in name[:-1])


def _is_collection(atoms: Sequence[Atom]) -> bool:
    """A set, an indexed family or an average: one pair of braces or angle brackets around everything."""
    return atoms[0].base in ("{", "⟨") and _shape(atoms) == "(x)"


def certainty(atoms: Sequence[Atom]) -> bool | None:
    """True for a symbol; False for an expression, which is one only if the text defines it; None for anything else."""
    if not any(atom.kind in "lumq" for atom in atoms):
        return None
    text = render(atoms)
    upright = all(atom.kind != "l" or atom.base in "μΩ" for atom in atoms) and any(a.kind == "u" for a in atoms)
    powered = re.search("^[a-z]+[²³⁻]|^[a-zA-Z]{1,3}/[a-z]", text) and not re.match("[dlght][²³]|d./d|dm/", text)
    measure = re.sub(r"^[-+]?[\d.,]+\s*(?:[×·⋅]\s*10\S*)?\s*", "", text)
    if is_chemical(text) or (is_unit(measure) and (powered or measure != text or (upright and not text.isupper()))):
        return None
    if not re.search(r"[^\W\d²³¹⁰-⁹]", text) or _ISOTOPE.fullmatch(text) or re.match("[ᵒ°] ?[CFK]", text):
        return None
    if len(atoms) > 80:
        return False
    shape = _shape(atoms)
    named = _SYMBOL.fullmatch(shape) and (shape[0] == "|" or not _is_product(atoms))
    return bool(named or _is_collection(atoms) or _DERIVATIVE.fullmatch(text))


def _members(atoms: list[Atom]) -> list[list[Atom]]:
    """The symbols of a tuple or a set, or the one in an aside: "the wavelength $(λ)$"."""
    if len(atoms) < 3 or (_SHAPES.get(atoms[0].base), _SHAPES.get(atoms[-1].base)) != ("(", ")"):
        return []
    members = [next(split(member, {"="}))[0] for member, _ in split(atoms[1:-1], {","})]
    aside = atoms[0].base == "(" and not (atoms[-1].sub or atoms[-1].sup)
    return [member for member in members if certainty(member)] if len(members) > 1 or aside else []


def _holds_unit(bracket: re.Match[str]) -> bool:
    r"""Italic letters are arguments, as in `k(h/S)`, unless the quotient is set apart, as in `v\,(m/s)`."""
    if CALL.fullmatch(bracket[1].strip()):
        return True
    inner = parse(bracket[1])
    if not is_unit(text := render(inner)):
        return False
    if any(atom.kind == "u" for atom in inner):
        return len(inner) > 1 or "[" in bracket[0]
    return bool(re.search("[/⁻]", text) and _SET_APART.search(bracket.string, 0, bracket.start()))


def _without_unit(tex: str) -> str:
    """TeX with its siunitx calls and a closing bracketed unit blanked out, so that offsets stay as they are."""
    bracket = _CLOSING_BRACKET.search(tex[-120:])
    if bracket and _holds_unit(bracket):
        tex = tex[: -len(bracket[0])]
    return CALL.sub(lambda call: "0".ljust(len(call[0])), re.sub(r"(?<=[A-Za-z]{2})/$", "", tex))


@lru_cache(maxsize=8192)
def find_items(tex: str) -> tuple[tuple[int, int, bool], ...]:
    """(start, end, certain) for the whole formula, each member of a list, the left side of each relation, and
    each symbol inside a chain of relations."""
    items: list[list[Atom]] = []
    for part, _ in split(parse(_without_unit(tex)), {",", ";", "∀", "∃"}):
        while part and part[-1].base == ".":
            part.pop()
        sides = list(split(part, RELATIONS))
        bounded = len(sides) > 1 and sides[0][1] in _ORDER and certainty(sides[0][0]) is None
        for index, (side, sign) in enumerate(sides):
            linked = index and {sides[index - 1][1], sign} <= _CHAIN and certainty(side)
            items += _members(side) or ([side] if index == bounded or linked else [])
    return tuple((item[0].start, item[-1].end, sure) for item in items if (sure := certainty(item)) is not None)


def find_subject(tex: str) -> tuple[int, int] | None:
    """The symbol that a display equation gives a value, if its left side is one."""
    sign = re.search(r"=|\\(?:equiv|approx|coloneqq)", tex[:300])
    if not sign:
        return None
    side = next(split(parse(re.sub(r":label:.*|math::", lambda m: " " * len(m[0]), tex[: sign.start()])), {":"}))[0]
    return (side[0].start, side[-1].end) if certainty(side) else None
