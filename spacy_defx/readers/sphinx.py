"""The roles and directives that reStructuredText and MyST Markdown share."""

import re
from abc import ABC, abstractmethod

from .traced import Traced
from .tree import Element, Node, Refusal, TreeBuilder, tex

MAX_DIRECTIVE_DEPTH = 20

_SCRIPTS = {"sub": "sub", "subscript": "sub", "sup": "sup", "superscript": "sup", "emphasis": "i"}
_UNREAD_ROLE = re.compile(r"(?:foot)?cite.*|raw.*|fa[bsr]?|octicon")
_LABEL_ROLE = re.compile(r"(?:.*:)?(?:eq|numref|ref|doc|num)")
_TITLED = re.compile(r"(.*?\S)\s?<[^<>]+>", re.S)

_CODE = re.compile(
    r"code.*|sourcecode|literalinclude|parsed-literal|doctest|test.*|ipython.*|jupyter.*|plot|mermaid|graphviz|dot"
    r"|tikz|uml|python|r|julia|ojs|bash|sh|sql"
)
_UNREAD = re.compile(
    r"auto.*|doxygen.*|(?:py:)?(?:current)?module|raw|image|toctree|index|contents|(?:foot)?bibliography|highlight"
    r"|tabularcolumns|role|default-.*|meta|sectnum|(?:section|module|code)author|youtube|video|rst-class|cssclass"
)
_UNREAD_ARGUMENT = re.compile(r"(?:sub)?figure.*|only|container|class|ifconfig|grid|tab-set|version.*|deprecated|.+:.+")
_OPTIONS = re.compile(r"---\n(?:.*\n)*?---(?:\n|\Z)|(?::[\w -]*:(?:[ \t].*)?(?:\n|\Z)(?:[ \t]+\S.*(?:\n|\Z))*)*")
_OPTION = re.compile(r"^:([\w -]+):[ \t]*(.*(?:\n[ \t]+\S.*)*)", re.M)


def role(name: str, body: Traced, whole: Traced) -> Node:
    """What the role `name` makes of `body`. A reference without a title of its own is left out, like a citation."""
    name = name.lower()
    if name == "math":
        return tex(body, whole)
    if name in _SCRIPTS:
        return Element(_SCRIPTS[name], whole.start, whole.end, children=[body])
    if body.text.endswith(">") and (titled := _TITLED.fullmatch(body.text)) and not _UNREAD_ROLE.fullmatch(name):
        return body.group(titled, 1).sub(r" ?(?:%s|\{number\})", "")
    if _UNREAD_ROLE.fullmatch(name) or _LABEL_ROLE.fullmatch(name):
        return Element("citation", whole.start, whole.end)
    return body.strip("~")


def _dedented(text: Traced) -> Traced:
    margin = min(map(len, re.findall(r"^([ \t]*)\S", text.text, re.M)), default=0)
    return text.sub(rf"(?m)^[ \t]{{1,{margin}}}", "") if margin else text


class DirectiveReader(ABC):
    """Reads directives without running them, so that none of them opens a file."""

    def __init__(self, tree: TreeBuilder) -> None:
        self.tree = tree
        self._depth = 0

    @abstractmethod
    def blocks(self, text: Traced) -> None:
        """Add `text`, which is in the reader's format, to the tree."""

    def _within(self, tag: str, text: Traced) -> Element:
        element = self.tree.open(tag, text.start if text else 0)
        self.blocks(text)
        self.tree.close(tag)
        return element

    def directive(self, name: str, argument: Traced, block: Traced, whole: Traced) -> None:
        """Add a directive: `argument` is the rest of its first line, and `block` its options and content."""
        self._depth += 1
        if self._depth > MAX_DIRECTIVE_DEPTH:
            raise Refusal(f"directives are nested more than {MAX_DIRECTIVE_DEPTH} levels deep")
        block = _dedented(block)
        head = _OPTIONS.match(block.text)
        split = head.end() if head else 0
        options = {match[1]: block.group(match, 2) for match in _OPTION.finditer(block.text, 0, split)}
        self._run(name.lower(), argument.strip(), options, _dedented(block[split:]), whole)
        self._depth -= 1

    def _run(self, name: str, argument: Traced, options: dict[str, Traced], body: Traced, whole: Traced) -> None:
        text = Traced.join([argument, argument.after("\n"), body]) if argument else body
        if name == "math":
            self.tree.add(tex(text.sub(r"(?m)^ *:(?:label|name|no-?wrap):.*", ""), whole, display=True))
        elif name == "include" or (name == "csv-table" and options.keys() & {"file", "url"}):
            file = options.get("file") or options.get("url") or argument
            self.tree.warnings.append((whole.start, f"{file.text.strip()} is not inserted here"))
        elif _CODE.fullmatch(name):
            self.tree.add(Element("pre"))
        elif name in ("csv-table", "list-table", "table", "rubric"):
            self._within("h2" if name == "rubric" else "caption", argument)
            if name == "csv-table":
                self._csv(options.get("header", body[:0]), ",")
                self._csv(body, options["delim"].text.strip() if "delim" in options else ",")
            elif name == "list-table":
                _as_table(self._within("table", body))
            else:
                self._within("table", body)
        elif _UNREAD_ARGUMENT.fullmatch(name) and not _UNREAD.fullmatch(name):
            self._within("figure" if "figure" in name else "div", body)
        elif name in ("admonition", "topic", "sidebar", "dropdown", "margin", "tab-item", "card", "details"):
            self._within("caption", argument)
            self._within("aside", body)
        elif not _UNREAD.fullmatch(name):
            self._within("aside", text)

    def cell(self, text: Traced) -> None:
        self._within("td", text)

    def _csv(self, text: Traced, delimiter: str) -> None:
        """Split rows here, because the `csv` module reports no offsets."""
        mark = re.escape({"tab": "\t", "space": " "}.get(delimiter, delimiter[:1] or ","))
        field = rf' *(?:"(?P<quoted>(?:[^"]|"")*)" *|(?P<bare>[^{mark}\n]*))(?P<end>{mark}|\n|\Z)'
        self.tree.open("tr")
        for match in re.finditer(field, text.text):
            self.cell(text.group(match, "bare" if match["quoted"] is None else "quoted").sub('""', '"').strip())
            if match["end"] == "\n":
                self.tree.close("tr")
                self.tree.open("tr")
        self.tree.close("tr")


def _as_table(table: Element) -> None:
    """A list of lists becomes rows of cells."""
    for row in list(table.find("li")):
        lists = row.elements
        if len(lists) == 1 and lists[0].tag == "ul":
            row.tag, row.children = "tr", lists[0].children
