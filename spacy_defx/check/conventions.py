"""Symbols that need no definition: constants, operators, indices, coordinates and statistics."""

import re
import unicodedata
from collections import defaultdict

from ..notation.atoms import Atom, render
from .letters import Letter, plain

INDICES = "ijklmnαβμν"
_ALWAYS = set("πeijΔΣΠ𝐈𝐢𝐣𝐤𝐞ℜℑℏ𝒪")
_COORDINATES = set("xyztrθφ")
_DIFFERENTIALS = ("d", "∂", "Δ", "δ")
_FUNCTIONS = set("fgOoΓδ")
_RANGES = re.compile(
    r"(?:∀|forall|(?<![^\W\d_])(?=.=[-\d]+,[\d,]*(?:…|⋯|\.\.|\d,)))([^\W\d_](?:,[^\W\d_])*)|(?<![\w^])([^\W\d_])∈"
)
_STATISTIC = re.compile(r"(?:[Rrχ](?:\^\{?2|²)|[pPr]\W{0,3}(?:[<>=≤]|\\[lg][et]q?)\W{0,3}0?\.\d|[nN]\W?\s?=\W{0,2}\d)")


class Conventions:
    """Learns from a document's formulas which letters are its indices and coordinates."""

    def __init__(self) -> None:
        self._bound: set[str] = set()
        self._carriers: dict[str, set[str]] = defaultdict(set)  # for each letter, those that have it as a script
        self._seen: set[str] = set()

    def learn(self, tex: str, atoms: tuple[Atom, ...], letters: list[Letter]) -> None:
        text = render(atoms).replace(" ", "")
        self._bound.update(*(every or member for every, member in _RANGES.findall(text)))
        self._bound.update(re.findall(r"\\underset\s*\{\s*([a-z])\b", tex))
        for atom in atoms:
            scripts = {script.base for script in (*atom.sub, *atom.sup) if script.kind == "l"}
            if atom.base in ("∑", "∏", "Σ", "⋃", "⋂", "lim", "max", "min"):
                self._bound |= scripts
            elif len(scripts) < 3 or scripts <= set(INDICES):
                for script in scripts:
                    self._carriers[script].add(atom.base)
        for letter in letters:
            name = plain(letter.atom.base)
            self._seen.add(name)
            argument = letter.before in ("(", ",") and letter.after in (")", ",")
            if (name in _COORDINATES and (argument or letter.before in _DIFFERENTIALS)) or (
                letter.before == "d" and re.search("[∫∬∭∮]", text) and name.islower()
            ):
                self._bound.add(name)

    def cover(self, letter: Letter, written: str) -> bool:
        """`written` is the text from the letter on."""
        atom, name = letter.atom, plain(letter.atom.base)
        labelled = any(script.kind in "lu" and script.base not in INDICES + "xyz" for script in atom.sub)
        if "DOUBLE-STRUCK" in unicodedata.name(atom.base[0]) or _STATISTIC.match(written.replace(r"\chi", "χ")):
            return True
        if name in "dDδ" and not atom.sub and (letter.after[:1].isalpha() or letter.after in ("/", "(", "[")):
            return True
        is_function = name in _FUNCTIONS or "SCRIPT" in unicodedata.name(atom.base[0])
        if (is_function and letter.after in ("(", "[")) or (name in "δε" and len(atom.sub) > 1 and not labelled):
            return True
        if name in _COORDINATES and not labelled:
            together = name in "xyz" and len(self._seen & set("xyz")) > 1
            return together or name in self._bound or bool(self._carriers[name])
        if atom.base[0] in _ALWAYS:
            return not labelled
        return not atom.sub and (atom.base in self._bound or (name in INDICES and len(self._carriers[atom.base]) > 1))
