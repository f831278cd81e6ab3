"""JATS XML, the format of journal articles."""

import re
from html.entities import html5
from xml.parsers import expat

from .formulas import undelimited
from .mathml import from_mathml, to_latex
from .traced import Traced
from .tree import Element, Node, Refusal, TreeBuilder, tex

MAX_ENTITY = 200

_ROOTS = {"article", "pmc-articleset", "book", "book-part", "book-part-wrapper"}
_TAGS = {
    "i": "italic",
    "b": "bold",
    "br": "break",
    "h2": "title article-title subtitle book-title",
    "p": "attrib verse-line",
    "div": "disp-quote disp-formula-group statement",
    "section": "sec abstract trans-abstract app ack notes glossary back sub-article",
    "li": "list-item kwd term-head def-head",
    "dl": "def-list",
    "dt": "term",
    "dd": "def",
    "pre": "preformat code",
    "float": "fig table-wrap boxed-text fn supplementary-material",
    "citation": "element-citation mixed-citation nlm-citation",
    "omitted": "ref-list journal-meta processing-meta object-id label alt-title alt-text long-desc permissions",
}
_RENAMED = {name: tag for tag, names in _TAGS.items() for name in names.split()}
_METADATA = {"article-meta", "front-stub", "book-meta", "book-part-meta"}
_READ_METADATA = {"title-group", "book-title-group", "abstract", "trans-abstract", "kwd-group"}
_FORMULAS = ("inline-formula", "disp-formula")
_REFERENCE = re.compile(r"&[^;]*;|\r\n?")


class _Parser:
    """Expat, with offsets in characters. It is given no way to load a DTD or an external entity."""

    def __init__(self, content: str, tree: TreeBuilder) -> None:
        self.content, self.data, self.tree = content, content.encode(errors="surrogatepass"), tree
        self._bytes = self._characters = 0
        self._in_cdata = False
        self.expat = parser = expat.ParserCreate("utf-8")
        parser.UseForeignDTD(True)  # so that entities from the DTD, such as &alpha;, are reported as skipped
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_NEVER)
        parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.SkippedEntityHandler = self._skipped
        parser.EntityDeclHandler = self._declared
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._cdata

    def _position(self) -> int:
        index = self.expat.CurrentByteIndex
        self._characters += len(self.data[self._bytes : index].decode())
        self._bytes = index
        return self._characters

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.tree.open(name.rpartition(":")[2], self._position(), attributes)

    def _end(self, name: str) -> None:
        at = self._position()
        end = self.content.find(">", at) + 1 if self.content.startswith(f"</{name}", at) else at
        self.tree.close(name.rpartition(":")[2], end)

    def _cdata(self) -> None:
        self._in_cdata = not self._in_cdata

    def _text(self, text: str) -> None:
        at = self._position()
        match = None if self._in_cdata and text != "\n" else _REFERENCE.match(self.content, at)
        self.tree.add(Traced.standing_for(text, *match.span()) if match else Traced.verbatim(text, at))

    def _skipped(self, name: str, is_parameter: bool) -> None:
        if is_parameter:
            return
        if f"{name};" not in html5:
            self.tree.warnings.append((self._position(), f"unknown entity &{name}; is kept as written"))
        self._text(html5.get(f"{name};", f"&{name};"))

    def _declared(self, name: str, is_parameter: bool, value: str | None, *origin: str | None) -> None:
        is_picture = origin[-1] is not None
        if value is None and not (is_parameter or is_picture):
            raise Refusal(f"the entity &{name}; points outside the file")
        if value and not is_parameter and (len(value) > MAX_ENTITY or re.search("<|&[^#]", value)):
            raise Refusal(f"the entity &{name}; holds markup, other entities or more than {MAX_ENTITY} characters")


def _formula(element: Element, tree: TreeBuilder) -> Element:
    """Of a formula's alternative forms, take LaTeX, then MathML, then typeset text."""
    display = element.tag == "disp-formula" or element.displayed
    parts = [tex(body, source) for source in element.find("tex-math") if (body := undelimited(source.content))]
    parts = parts or [from_mathml(math) for math in element.find("math")]
    if not parts:
        _normalise(element, tree)
        parts = [tex(to_latex([element]), element)]
        if not parts[0].text.strip():
            tree.warnings.append((element.start, "a formula that is only a picture is left out"))
    children: list[Node] = [*parts]
    if len(parts) == 1:
        return tex(parts[0].content, element, display=display)
    return Element("formula", element.start, element.end, {"display": "block"} if display else {}, children)


def _normalise(parent: Element, tree: TreeBuilder) -> None:
    for index, element in enumerate(parent.children):
        if isinstance(element, Traced):
            continue
        if element.tag in _FORMULAS:
            parent.children[index] = _formula(element, tree)
        elif element.tag == "math":
            parent.children[index] = from_mathml(element)
        elif element.tag == "tex-math":
            parent.children[index] = tex(undelimited(element.content), element)
        elif parent.tag in _METADATA and element.tag not in _READ_METADATA:
            element.tag = "omitted"
        elif element.tag == "xref" and element.attributes.get("ref-type") in ("bibr", "fn", "table-fn"):
            element.tag = "citation"
        else:
            is_symbol = element.tag == "label" and parent.tag == "li" and element.elements
            element.tag = "dt" if is_symbol else _RENAMED.get(element.tag, element.tag)
            if element.tag != "omitted":
                _normalise(element, tree)


def parse(content: str, tree: TreeBuilder) -> Element:
    if content.strip("\ufeff \t\r\n"):
        parser = _Parser(content, tree)
        try:
            parser.expat.Parse(parser.data, True)
        except expat.ExpatError as error:
            raise Refusal(f"not well-formed XML: {error}") from error
    root = tree.finish()
    for element in root.elements:
        if element.tag not in _ROOTS:
            raise Refusal(f"not a JATS article (its root element is <{element.tag}>); convert it to JATS or HTML")
    _normalise(root, tree)
    return root
