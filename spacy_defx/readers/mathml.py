"""Presentation MathML, and formulas typeset as italic text, to LaTeX."""

import re
import unicodedata

from docutils.utils.math.unichar2tex import uni2tex_table

from .formulas import undelimited
from .traced import Traced
from .tree import Element, Node, tex

_CHARACTERS = {
    **uni2tex_table,
    **{ord(character): rf"\{character}" for character in "{}#%&_$"},
    **dict.fromkeys(map(ord, "\u2061\u2062\u2063\u2064\u200b\ufeff"), ""),
    **dict.fromkeys(map(ord, "\xa0\u2002\u2003\u2005\u2009\u200a\u202f\u205f"), " "),
    **str.maketrans({"\\": r"\backslash ", "−": "-", "–": "-", "′": "'", "″": "''", "µ": r"\mu ", "∆": r"\Delta "}),
    **str.maketrans({"*": "*", ":": ":", "|": "|", "~": r"\sim ", "^": r"\wedge ", "·": r"\cdot "}),
}
_OVER = {"hat": "^ˆ\u0302", "bar": "¯‾ˉ_―−-\u0304\u0305", "tilde": "~˜∼\u0303", "dot": "˙.·⋅\u0307", "ddot": "¨\u0308"}
_OVER |= {"vec": "→⇀\u20d7", "check": "ˇ\u030c", "breve": "˘\u0306", "overbrace": "⏞︷"}
_UNDER = {"underline": "_¯‾\u0332", "underbrace": "⏟︸"}
_ACCENTS = {
    tag: {mark: name for name, marks in table.items() for mark in marks}
    for tag, table in {"mover": _OVER, "munder": _UNDER}.items()
}
_FONTS = {"bold": "mathbf", "bold-italic": "boldsymbol", "double-struck": "mathbb", "script": "mathcal"}
_FONTS |= {"fraktur": "mathfrak", "monospace": "mathtt"}
_FUNCTION = re.compile(r"(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan|cot)h|cot|sec|csc|exp|log|ln|lim|max|min|det|sup|inf")
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_WRAPPERS = {"sub": "_{%s}", "sup": "^{%s}", "b": r"\mathbf{%s}", "msqrt": r"\sqrt{%s}"}
_WRAPPERS |= {"mtable": r"\begin{matrix}%s\end{matrix}"}
_SEPARATORS = {"mtable": r" \\ ", "mtr": " & ", "mlabeledtr": " & "}
_SILENT = {"annotation", "annotation-xml", "mphantom", "none", "omitted", "citation"}
_ATOM = re.compile(r"(?:\\[a-zA-Z]+ ?|[^\\])|\\[a-zA-Z]+\{[^{}]*\}|[^_^]*[])]")
_TEX_ENCODINGS = {"application/x-tex", "application/x-latex", "tex", "latex"}


def _characters(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_CHARACTERS)


def _token(element: Element) -> str:
    text = element.text.strip()
    latex = _characters(text)
    if font := _FONTS.get(element.attributes.get("mathvariant", "")):
        return rf"\{font}{{{latex}}}"
    if _FUNCTION.fullmatch(text):
        return rf"\{text} "
    if element.tag == "mtext" and re.fullmatch(r"[a-zA-Z][a-zA-Z0-9 ,.()/-]*", text):
        return rf"\text{{{element.text}}}"
    return rf"\mathrm{{{text}}}" if re.fullmatch(r"[a-zA-Z]{2,}", text) else latex


def _scripted(element: Element, parts: list[str]) -> str:
    base, *scripts = parts
    if accent := scripts and _ACCENTS.get(element.tag, {}).get(element.elements[1].text.strip()):
        return rf"\{accent}{{{base}}}"
    if not base or (re.search("[_^]", base) and not _ATOM.fullmatch(base)):
        base = f"{{{base}}}"
    marked = zip(_SCRIPTS[element.tag], scripts, strict=False)
    return base + "".join(s if mark == "^" and not s.strip("'") else f"{mark}{{{s}}}" for mark, s in marked)


def _multiscripts(element: Element, parts: list[str]) -> str:
    tags = [child.tag for child in element.elements]
    split = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
    after, before = (
        "".join(f"{'_^'[index % 2]}{{{script}}}" for index, script in enumerate(scripts) if script)
        for scripts in (parts[1:split], parts[split + 1 :])
    )
    return ("{}" + before if before else "") + parts[0] + after


def _convert(node: Node) -> str:
    if isinstance(node, Traced):
        return _characters(node.text)
    tag, attributes = node.tag, node.attributes
    if tag in _SILENT:
        return ""
    if tag == "tex":
        return node.text
    if tag in ("mi", "mn", "mo", "mtext", "ms"):
        return _token(node)
    if tag == "mspace":
        return " "
    children = node.elements if tag.startswith("m") and node.elements else node.children
    parts = [_convert(child) for child in children[tag == "mlabeledtr" :]]
    if tag in _SCRIPTS and parts:
        return _scripted(node, parts)
    if tag == "mmultiscripts" and parts:
        return _multiscripts(node, parts)
    if tag == "mfrac" and len(parts) == 2:
        return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
    if tag == "mroot" and len(parts) == 2:
        return rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
    if tag == "mfenced":
        inside = _characters(attributes.get("separators", ",")[:1]).join(parts)
        return _characters(attributes.get("open", "(")) + inside + _characters(attributes.get("close", ")"))
    wrapper = _WRAPPERS.get(tag, "%s")
    if font := tag == "mstyle" and _FONTS.get(attributes.get("mathvariant", "")):
        wrapper = rf"\{font}{{%s}}"
    return wrapper % _SEPARATORS.get(tag, "").join(parts)


def to_latex(nodes: list[Node]) -> Traced:
    """LaTeX that stands for all of `nodes`."""
    latex = re.sub(r"(\\[a-zA-Z]+) +(?![ a-zA-Z])", r"\1", "".join(map(_convert, nodes)))
    return Traced.standing_for(latex, nodes[0].start, nodes[-1].end)


def from_mathml(math: Element) -> Element:
    """The formula in a `math` element: its author's LaTeX if that is there, else a conversion."""
    sources = [
        note for note in math.find("annotation") if note.attributes.get("encoding", "").lower() in _TEX_ENCODINGS
    ]
    body = undelimited(sources[0].content) if sources else None
    return tex(body or to_latex([math]), math, display=math.displayed)
