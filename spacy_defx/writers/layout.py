"""Math as a tree to typeset: the notation's atoms, with fractions and roots opened up."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..notation.atoms import Atom, parse
from ..notation.spelling import symbol_key

MAX_DEPTH = 8  # a deeper fraction is set on one line
_COMMAND = re.compile(r"\\(?:[a-z]*frac|(?P<root>sqrt))(?![A-Za-z])\s*")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OPENING = re.compile(r"\s*\{")


class Box(NamedTuple):
    """An atom. `parts` holds a fraction's numerator and denominator, or what stands under a root."""

    base: str
    kind: str
    start: int
    end: int
    sub: list["Box"]
    sup: list["Box"]
    parts: list[list["Box"]]


def _group(tex: str, position: int) -> tuple[int, int] | None:
    """The inside of the braces that open at `position`."""
    if opening := _OPENING.match(tex, position):
        depth = 1
        for brace in _BRACE.finditer(tex, opening.end()):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                return opening.end(), brace.start()
    return None


def _arguments(tex: str, atom: Atom) -> list[tuple[int, int]]:
    command = _COMMAND.search(tex, atom.start, atom.end)
    first = _group(tex, command.end()) if command else None
    if not command or not first:
        return []
    if command["root"]:
        return [first]
    second = _group(tex, first[1] + 1)
    return [first, second] if second else []


def _boxes(atoms: Iterable[Atom], tex: str, offset: int, depth: int) -> list[Box]:
    boxes = []
    for atom in atoms:
        arguments = _arguments(tex, atom) if atom.kind == "q" and depth < MAX_DEPTH else []
        parts = [_boxes(parse(tex[a:b]), tex[a:b], offset + a, depth + 1) for a, b in arguments]
        sub, sup = (_boxes(script, tex, offset, depth + 1) if script else [] for script in (atom.sub, atom.sup))
        base = atom.base.removeprefix("\\") if atom.kind == "m" else atom.base
        boxes.append(Box(base, atom.kind, offset + atom.start, offset + atom.end, sub, sup, parts))
    return boxes


def lay_out(tex: str, offset: int = 0) -> list[Box]:
    """A formula without its delimiters, which starts at `offset` in its text."""
    return _boxes(parse(tex), tex, offset, 0)


def lay_out_symbol(spelling: str) -> list[Box]:
    """A symbol, which may be written without TeX, as `T_in` or `ρs`."""
    return lay_out(spelling if re.search(r"[\\{]", spelling) else symbol_key(spelling))


def is_word_gap(before: Box, after: Box) -> bool:
    r"""Whether a space belongs between two boxes: after `\sin`, or between the words of `\text{…}`."""
    return (before.kind == "f" and after.kind != "o") or (before.kind == after.kind == "u" and after.start > before.end)
