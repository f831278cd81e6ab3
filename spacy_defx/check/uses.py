"""Every occurrence of a symbol, also inside expressions and equations, and whether it may be a definition."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..notation.atoms import Atom, render
from ..notation.items import RELATIONS, find_subject
from ..notation.spelling import clean_prose, symbol_key, to_unicode
from ..notation.units import is_unit
from ..result import Result
from .conventions import INDICES, Conventions
from .layout import Layout
from .letters import Letter, find_letters, plain, read_formula
from .wording import is_attribute, may_define

MAX_OPERANDS = 2  # "the aspect ratio L/D" explains both letters; "the term kA/L" explains none
_LOOKALIKES = str.maketrans("ɛɑɣɸɩ", "εαγφι")
_LONE_LOOKALIKE = re.compile(rf"(?<!\w)[{''.join(map(chr, _LOOKALIKES))}](?!\w)")
_ACRONYM = re.compile(r"\b[A-Z]{2}\b")
_IN_SERIES = re.compile(r"(?:[\s~,、，と・/]|and|or|および|及び|\.\.\.|…|[(\[][^()\[\]]{1,20}[)\]]){0,12}")
_BEFORE_UNIT = re.compile(r"(?:\d\$?[\s~]?|[°/]|\bin\s|\[)$")


class Use(NamedTuple):
    """`letter` has no font or accent. `label` is the subscript without its indices. `explains`: the wording or an
    equation may define the symbol here. `counts`: it is surely a symbol, and one that needs a definition."""

    start: int
    display: str
    letter: str
    label: str
    explains: bool
    counts: bool


class _Piece(NamedTuple):
    """A formula, or a symbol outside math. `tex` starts at `left`."""

    start: int
    end: int
    left: int
    tex: str
    display: bool = False
    bare: bool = False


def _pieces(result: Result, layout: Layout) -> list[_Piece]:
    text = result.text.translate(_LOOKALIKES)
    mentions = {(m["start"], m["end"]) for symbol in result.symbols for m in symbol["mentions"]}
    mentions |= {match.span() for match in _LONE_LOOKALIKE.finditer(result.text)}
    pieces = [_Piece(a, b, a, symbol_key(text[a:b]), bare=True) for a, b in mentions if not layout.in_formula(a)]
    for start, left, right, end, display in layout.formulas:
        if not re.match(r"\s*(?:\{\})?[_^]", text[left:right]):  # the scripts of a word, as in CO$_2$
            pieces.append(_Piece(start, end, left, text[left:right], display))
    return sorted(pieces)


def _series(text: str, pieces: list[_Piece]) -> Iterator[list[_Piece]]:
    """Pieces that share their wording, as in "$a$, $b$ and $c$ are constants"."""
    run: list[_Piece] = []
    for piece in pieces:
        gap = text[run[-1].end : piece.start] if run else ""
        if run and (piece.display or run[-1].display or "\n\n" in gap or not _IN_SERIES.fullmatch(gap)):
            yield run
            run = []
        run.append(piece)
    if run:
        yield run


def _is_doubtful(text: str, piece: _Piece, has_math: bool) -> bool:
    """Whether a piece may be a unit, or a letter or name in the prose."""
    if piece.bare and (len(piece.tex.partition("_")[0]) > 2 or (has_math and piece.tex.isascii())):
        return True
    unit = clean_prose(text[piece.start : piece.end]).strip("[]()")
    if unit in ("μ", "Δ", "δ") and text[piece.end : piece.end + 1].isalpha():
        return True
    placed = _BEFORE_UNIT.search(text, max(0, piece.start - 4), piece.start)
    return not piece.display and is_unit(unit) and bool(placed or len(unit) > 1)


def _display(atom: Atom) -> str:
    is_power = all(script.kind in "do" and script.base not in "'*∘" for script in atom.sup)
    return render([replace(atom, sup=()) if is_power else atom])


def _label(atom: Atom) -> str:
    parts = "".join(map(plain, render(atom.sub))).split(",")
    return "".join(c for part in parts if set(filter(str.isalpha, part)) - set(INDICES) for c in part if c.isalpha())


def _names(result: Result, layout: Layout) -> set[str]:
    """Pairs of letters that the document treats as one word."""
    acronyms = (match for match in _ACRONYM.finditer(result.text) if not layout.in_formula(match.start()))
    equations = (result.text[formula.left : formula.right] for formula in layout.formulas if formula.display)
    subjects = {to_unicode(tex[slice(*span)])[:2] for tex in equations if (span := find_subject(tex))}
    return {match[0] for match in acronyms} | subjects | {symbol["display"][:2] for symbol in result.symbols}


def _named(letters: list[Letter]) -> list[Letter]:
    """The letters that words about a formula are about: those before a relation, unless they form a long expression."""
    if len(letters) == 2 and (letters[1].before, letters[1].after) == ("=", ""):  # "let z = h denote the top"
        return letters
    named = [letter for letter in letters if letter.leads or {letter.before, letter.after} <= RELATIONS]
    operands = [letter for letter in named if letter.atom.base not in "dΔ" and "," not in (letter.before, letter.after)]
    return named if len(operands) <= MAX_OPERANDS else []


def _is_worded(text: str, piece: _Piece, run: list[_Piece], letters: list[Letter]) -> bool:
    valued = any(letter.after in RELATIONS for letter in letters)
    count = any(letter.atom.base in "nNmMK" for letter in letters)
    spans = {(run[0].start, run[-1].end), (piece.start, piece.end)}
    return not piece.display and any(may_define(text, *span, valued=valued, count=count) for span in spans)


def find_uses(result: Result, layout: Layout) -> list[Use]:
    """In reading order."""
    text, conventions, names = result.text, Conventions(), _names(result, layout)
    found: list[tuple[Use, Letter]] = []
    for run in _series(text, _pieces(result, layout)):
        for piece in run:
            atoms = read_formula(piece.tex)
            letters = list(find_letters(piece.tex, atoms, names))
            conventions.learn(piece.tex, atoms, letters)
            worded = _is_worded(text, piece, run, letters)
            named = {letter.atom.start for letter in _named(letters)} if worded else set()
            doubtful = _is_doubtful(text, piece, bool(layout.formulas))
            doubtful |= not piece.display and is_attribute(text, run[-1].start, run[-1].end)
            for letter in letters:
                atom = letter.atom
                start = piece.start if piece.bare else piece.left + atom.start
                explains = letter.role == "subject" or atom.start in named
                counts = letter.role != "doubtful" and not doubtful
                found.append((Use(start, _display(atom), plain(atom.base), _label(atom), explains, counts), letter))
    return sorted(
        use._replace(counts=use.counts and not conventions.cover(letter, text[use.start : use.start + 24]))
        for use, letter in found
    )
