"""HTML, with math as MathML, as LaTeXML and KaTeX write it, or between MathJax's delimiters."""

import re
from html import unescape
from html.parser import HTMLParser

from .formulas import find_delimited, undelimited
from .mathml import from_mathml
from .prose import HEADINGS
from .traced import Lines, Traced
from .tree import Element, TreeBuilder, tex

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
# End tags that HTML lets authors leave out: a start tag ends the first set's elements, within the second set's.
_IMPLIED = {
    "li": ({"li"}, {"ul", "ol"}),
    "tr": ({"tr"}, {"table"}),
    "body": ({"head"}, set()),
    "option": ({"option"}, {"select"}),
    **dict.fromkeys(("dt", "dd"), ({"dt", "dd"}, {"dl"})),
    **dict.fromkeys(("td", "th"), ({"td", "th"}, {"table"})),
    **dict.fromkeys(("p", "div", "ul", "ol", "dl", "pre", *HEADINGS), ({"p"}, {"td", "th", "li", "dd", "div", "span"})),
}
_OMITTED = "title script style template noscript nav svg button select textarea iframe rt rp mjx-math"
_OMITTED_CLASSES = """ltx_bibliography ltx_authors ltx_dates ltx_page_footer ltx_page_header ltx_page_logo ltx_note_mark
    ltx_note_type ltx_tag_note ltx_ERROR katex-html MathJax_Preview MathJax MathJax_SVG MathJax_CHTML headerlink eqno
    references ref-list reflist csl-bib-body mw-editsection doc-bibliography doc-backlink navigation"""
_CITATION_CLASSES = "ltx_cite xref-bibr bibr ref-tip footnote-reference footnote-ref doc-biblioref doc-noteref citation"
_BY_TAG = {"em": "i", "var": "i", "strong": "b", "tt": "code", "kbd": "code", "samp": "code"}
_BY_TAG |= dict.fromkeys(_OMITTED.split(), "omitted")
_BY_CLASS = {  # and by role
    **dict.fromkeys(_OMITTED_CLASSES.split(), "omitted"),
    **dict.fromkeys(_CITATION_CLASSES.split(), "citation"),
    **{"ltx_font_italic": "i", "html-italic": "i", "ltx_listing": "pre", "ltx_note": "float", "ltx_p": "p"},
    **{"ltx_tr": "tr", "ltx_eqn_table": "span"},
}
_REFERENCE = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[a-zA-Z][a-zA-Z0-9]{1,31});?")
_ALTTEXT = re.compile(r"""\salttext\s*=\s*(["'])(.*?)\1""", re.S | re.I)
_CITATION_LINK = re.compile(r"#.*(?:bib|ref|cit)|#(?:B|CR|R)\d", re.I)


def _unescaped(text: Traced) -> Traced:
    return text.sub(_REFERENCE, lambda match: unescape(match[0]))


class _Parser(HTMLParser):
    """Takes text from the source, between one piece of markup and the next, so that it keeps its offsets."""

    def __init__(self, source: Traced, tree: TreeBuilder) -> None:
        super().__init__()
        self.source, self.tree, self.lines = source, tree, Lines(source)
        self.text_start: int | None = None

    def end_text(self) -> int:
        line, column = self.getpos()
        position = self.lines.span(line - 1, line)[0] + column
        if self.text_start is not None:
            text = self.source[self.text_start : position]
            self.tree.add(text if self.tree.stack[-1].tag == "script" else _unescaped(text))
            self.text_start = None
        return position

    def handle_data(self, data: str) -> None:
        self.text_start = self.end_text()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        position = self.end_text()
        written = self.source[position : position + len(self.get_starttag_text() or "<")]
        tag = tag.rpartition(":")[2]
        ended, scope = _IMPLIED.get(tag, (set(), set()))
        for element in reversed(self.tree.stack if ended else []):
            if element.tag in ended:
                self.tree.close(element.tag)
            if element.tag in ended or element.tag in scope:
                break
        element = self.tree.open(tag, written.start, {name: value or "" for name, value in attrs})
        if tag in _VOID:
            self.tree.close(tag, written.end)
        match = _ALTTEXT.search(written.text) if tag == "math" else None
        # Producers other than LaTeXML may put spoken words or a picture's name there.
        if match and ("ltx_Math" in element.attributes.get("class", "") or re.search(r"[\\^]|_\{", match[2])):
            body = _unescaped(written.group(match, 2))
            self.tree.add(Element("annotation", written.start, written.end, {"encoding": "tex"}, [body]))

    def handle_endtag(self, tag: str) -> None:
        end = self.source.text.find(">", self.end_text())
        self.tree.close(tag.rpartition(":")[2], self.source.ends[end])

    def handle_comment(self, data: str) -> None:
        self.end_text()

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Read `<![` as browsers do. Some versions of the base class raise on it."""
        return self.parse_bogus_comment(i)


def add_html(source: Traced, tree: TreeBuilder) -> None:
    """Add a page, or a fragment whose tags need not balance."""
    parser = _Parser(source, tree)
    parser.feed(source.text)  # `close` would take quadratic time over unfinished tags
    rest = source[parser.end_text() :]
    if rest.text.startswith("<"):
        tree.warnings.append((rest.start, "a tag or comment is never closed; what follows is read as text"))
    tree.add(_unescaped(rest))


def _tag(element: Element, classes: list[str]) -> str:
    if "ltx_tag" in classes and not any(element.find("math")):
        return "omitted"
    link = element.attributes.get("href", "")[:200]
    if element.tag == "a" and _CITATION_LINK.search(link) and re.fullmatch(r"\[?\d+\]?", element.text.strip()):
        return "citation"
    if element.tag == "tr":
        cells = " ".join(cell.attributes.get("class", "") for cell in element.elements)
        return "p" if "ltx_intertext" in cells else "formula" if "ltx_eqn_cell" in cells else "tr"
    known = [_BY_CLASS[name] for name in classes if name in _BY_CLASS]
    return known[0] if known and element.tag not in ("sub", "sup", *HEADINGS) else _BY_TAG.get(element.tag, element.tag)


def normalise(parent: Element) -> None:
    """Give HTML's elements the tags that `prose` knows."""
    for index, element in enumerate(parent.children):
        if isinstance(element, Traced):
            continue
        kind = element.attributes.get("type", "")
        classes = f"{element.attributes.get('class', '')} {element.attributes.get('role', '')}".split()
        if element.tag == "math":
            parent.children[index] = from_mathml(element)
        elif element.tag == "script" and kind.startswith("math/tex"):
            parent.children[index] = tex(undelimited(element.content), element, display="display" in kind)
        else:
            element.tag = _tag(element, classes)
            if element.tag == "formula":
                element.attributes["display"] = "block"
            normalise(element)


def parse(content: str, tree: TreeBuilder) -> Element:
    add_html(Traced.of_file(content), tree)
    root = tree.finish()
    normalise(root)
    root.split(find_delimited, skip="tex code pre omitted")
    return root
