"""Math as plain HTML, which needs no script and no font."""

from collections.abc import Callable
from functools import lru_cache
from html import escape
from itertools import groupby

from .cells import visible
from .layout import Box, is_word_gap, lay_out_symbol

Link = Callable[[Box], str | None]
_SPACED = set("=<>≤≥≠≈≡∼≃∝≔→⇒∈≪≫+-±×·⋅")
_SIGNS = {"-": "−", "'": "′", "*": "∗"}


def _base(box: Box, link: Link | None) -> str:
    if len(box.parts) == 2:
        above, below = (_row(part, link) for part in box.parts)
        return f'<span class="fraction"><span>{above}</span><span>{below}</span></span>'
    if box.parts:
        return f'√<span class="root">{_row(box.parts[0], link)}</span>'
    if box.base == ";" and box.end - box.start == len(r"\\"):
        return "<br>"
    text = escape(visible(_SIGNS.get(box.base, box.base)))
    return f"<i>{text}</i>" if box.kind == "l" and box.base < "\u2000" else text


def _box(box: Box, link: Link | None) -> str:
    html = _base(box, link)
    primes = all(mark.base == "'" for mark in box.sup)  # these characters are raised already
    if primes or [mark.base for mark in box.sup] == ["∘"]:
        html += "′" * len(box.sup) if primes else "°"
        sup = ""
    else:
        sup = f"<sup>{_row(box.sup, None, spaced=False)}</sup>"
    sub = f"<sub>{_row(box.sub, None, spaced=False)}</sub>" if box.sub else ""
    return html + (f'<span class="scripts">{sup}{sub}</span>' if sub and sup else sub + sup)


def _row(boxes: list[Box], link: Link | None, spaced: bool = True) -> str:
    pieces = []
    for index, box in enumerate(boxes):
        target = link(box) if link else None
        html, before = _box(box, None if target else link), boxes[index - 1]
        if index and spaced and box.base in _SPACED and before.base not in (*_SPACED, "(", "["):
            html = f" {html} "
        elif index and (is_word_gap(before, box) or (spaced and before.base in (",", ";"))):
            html = f" {html}"
        pieces.append((target, html))
    runs = [(target, "".join(html for _, html in run)) for target, run in groupby(pieces, key=lambda piece: piece[0])]
    return "".join(anchor(target, html) if target else html for target, html in runs).replace("</i><i>", "")


def anchor(target: str, html: str) -> str:
    return f'<a class="symbol" href="#{target}">{html}</a>'


def formula_html(boxes: list[Box], link: Link | None = None, display: bool = False) -> str:
    """`link` names the element that a box leads to, if any."""
    return f'<span class="math{" display" * display}">{_row(boxes, link)}</span>'


@lru_cache(maxsize=8192)
def symbol_html(spelling: str) -> str:
    boxes = lay_out_symbol(spelling)
    return formula_html(boxes) if boxes else escape(visible(spelling))
