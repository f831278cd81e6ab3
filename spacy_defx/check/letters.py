"""The letters of a formula, each with its scripts and the part that it plays there."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..notation.atoms import Atom, parse, render
from ..notation.items import RELATIONS, is_chemical, split
from ..notation.units import is_unit

_QUOTIENT = re.compile(r"\\(?:[dtsc]?frac|nicefrac|sqrt)(?![A-Za-z])")
_NEXT_COLUMN = r"&(?=(?:[^&=\\]|\\[^\\])++&\s*=)"  # a &= 1 & b &= 2
_ROW_BREAK = re.compile(rf"\\q?quad\b|\\begin\{{\w*cases\}}|\\text\w*\s*\{{\s*(?:and|where|with)\s*\}}|{_NEXT_COLUMN}")
_COLUMNS = r"\{(?:[lcr|\d *]|[@pmb]?\{[^{}]*\})++\}"
_NOT_MATH = re.compile(
    rf":label:.*|\\\\\[[^\[\]]*\]|\\begin\{{array\}}\s*(?:\[\w\]\s*)?{_COLUMNS}"
    r"|\\begin\{\w+\*?\}\s*(?:\[\w\]|\{[lcr|\d ]+\})"
)
_GROUPS = re.compile(r"\*?(?:\s*\[[^\[\]]*\])?(?:\s*\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\})*+\})*+")
_EQUALS = set("=≡≔≜≈≃:")
_LETTER = re.compile("[A-Za-zΑ-ω]")
_SHORT_WORDS = set("if in or at on to of is as ln lg tr id sh ch th pH".split())
_REACTION = re.compile(r"[⇌⇋⇄↔⟶⟷]|[A-Z]\S*\s?→")


class Letter(NamedTuple):
    """`role` is "subject" if the formula gives the letter's value or meaning, "doubtful" if the letter may be part of
    a name, a unit or an unknown macro's argument, and otherwise "use". `leads`: no relation precedes it in its row."""

    atom: Atom
    role: str
    leads: bool
    before: str
    after: str


def plain(base: str) -> str:
    """A letter without its font and accent."""
    return unicodedata.normalize("NFKD", base)[:1]


def _is_letter(atom: Atom) -> bool:
    return atom.kind in "lu" and bool(_LETTER.fullmatch(plain(atom.base)))


def _blanked(tex: str, pattern: re.Pattern[str], mark: str) -> str:
    return pattern.sub(lambda match: mark.ljust(len(match[0])), tex)


def read_formula(tex: str) -> tuple[Atom, ...]:
    """Atoms with fractions and roots opened up, at their places in `tex`."""
    for pattern, mark in ((_NOT_MATH, ";"), (_ROW_BREAK, ";"), (_QUOTIENT, "/")):
        tex = _blanked(tex, pattern, mark)
    return tuple(atom for atom in parse(tex) if atom.kind != "s" and (atom.base or atom.sub or atom.sup))


def _rows(atoms: Sequence[Atom]) -> Iterator[list[Atom]]:
    """Equations that stand side by side or one below the other."""
    row: list[Atom] = []
    depth, related = 0, False
    for atom in atoms:
        depth += (atom.base in ("(", "[")) - (atom.base in (")", "]"))
        related |= atom.base in RELATIONS
        if atom.base == ";" or (atom.base == "," and related and depth <= 0):
            yield row
            row, related = [], False
        else:
            row.append(atom)
    yield row


def _words(row: list[Atom], tex: str) -> Iterator[list[Atom]]:
    """Runs of Latin letters that are written without a gap."""
    word: list[Atom] = []
    for atom in row:
        latin = _is_letter(atom) and plain(atom.base).isascii()
        last = word[-1] if word else None
        touches = last and last.end == atom.start and tex[last.end - 1].isalpha() and tex[atom.start].isalpha()
        if last and not (latin and touches and not last.sub and not last.sup):
            yield word
            word = []
        if latin:
            word.append(atom)
    if word:
        yield word


def _is_unit(atoms: list[Atom], tex: str) -> bool:
    r"""With or without the spaces between the atoms, as in `J\,kg^{-1}`."""
    gaps = ["", *(" " if tex[a.end : b.start].strip() else "" for a, b in pairwise(atoms))]
    spaced = "".join(gap + render([atom]) for gap, atom in zip(gaps, atoms, strict=True))
    return any(is_unit(text.strip("[](). ")) for text in (render(atoms), spaced))


def _doubtful(row: list[Atom], tex: str, names: set[str]) -> set[int]:
    """The starts of the atoms that may be no symbols."""
    found = {atom.start for atom in row if atom.kind == "u"}
    for word in _words(row, tex):
        name = "".join(plain(atom.base) for atom in word)
        is_name = name in names or name in _SHORT_WORDS or name.istitle() or is_chemical(render(word))
        if len(word) == 2 and is_name:
            found.update(atom.start for atom in word)
    hidden = 0
    for index, atom in enumerate(row):
        if atom.kind == "m" and (macro := re.search(r"\\[A-Za-z]+", tex[atom.start : atom.end])):
            arguments = _GROUPS.match(tex, atom.start + macro.end())
            hidden = max(hidden, arguments.end() if arguments else 0)
        rest = row[index + 1 : index + 14]
        measure = atom.kind == "d" or atom.base in ("°", "∘") or render(atom.sup) == "∘"
        if rest and len(rest) < 13 and (measure or rest[0].base == "[") and _is_unit(rest, tex):
            hidden = len(tex)
        elif atom.start < hidden or (atom.base == "μ" and rest and rest[0].kind == "u"):
            found.add(atom.start)
        if is_chemical(render(row[index : index + 2])):
            found.update(other.start for other in row[index : index + 2])
    return found


def _alone(side: list[Atom]) -> list[Atom]:
    """The symbols of an equation's side, unless it is an expression."""
    name = side[: next((i for i, atom in enumerate(side) if i and atom.base == "("), len(side))]
    letters = [atom for atom in name if _is_letter(atom) and atom.base not in "Δδ"] or list(filter(_is_letter, name))
    is_product = len(letters) > 1 and not any(atom.base == "," or atom.kind == "m" for atom in name)
    return [] if is_product or any(atom.base in ("+", "-", "/", "∇") for atom in name) else letters


def _subjects(row: list[Atom]) -> Iterator[Atom]:
    """The symbols that an equation defines: each stands alone on its side, and equals a value or an expression."""
    for (left, sign), (right, _) in pairwise(split(row, RELATIONS)):
        if sign in _EQUALS:
            yield from _alone(left)
        if sign in "≡≜":
            yield from _alone(right)


def find_letters(tex: str, atoms: tuple[Atom, ...], names: set[str]) -> Iterator[Letter]:
    """`names` are the document's words of two letters, which are not products."""
    reaction = _REACTION.search(render(atoms))
    for row in _rows(atoms):
        doubtful = _doubtful(row, tex, names)
        spelled = {atom.start for word in _words(row, tex) if len(word) > 2 for atom in word}
        sign = next((index for index, atom in enumerate(row) if atom.base in RELATIONS), len(row))
        subjects = {atom.start for atom in _subjects(row)}
        for index, atom in enumerate(row):
            following = row[index + 1 : index + 7]
            if _is_letter(atom) and atom.start not in spelled:
                glossed = len(following) == 6 and re.match("is|[：:]|[ぁ-ヿ一-鿿]", render(following))
                role = "doubtful" if atom.start in doubtful or reaction else "use"
                role = "subject" if atom.start in subjects or (glossed and role == "use") else role
                before, after = row[index - 1].base if index else "", following[0].base if following else ""
                yield Letter(atom, role, index < sign, before, after)
            if atom.base in ("e", "0") and atom.sup and atom.sup[0].start > atom.start:  # e^{-E/RT}, 10^{a}
                yield from (letter._replace(leads=False) for letter in find_letters(tex, atom.sup, names))
