"""reStructuredText, with Sphinx's roles and directives.

Docutils sees every directive as a comment, so it runs none, and its global registries stay as they are.
"""

import re
from html.entities import html5
from types import SimpleNamespace

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser, languages, states
from docutils.parsers.rst.directives import unicode_code
from docutils.utils import new_document

from .sphinx import DirectiveReader, role
from .traced import Lines, Traced
from .tree import Element, Refusal, TreeBuilder

MAX_PARAGRAPH = 20_000
MAX_SUBSTITUTED = 1_000_000
MAX_SUBSTITUTION_DEPTH = 20

_MASK = "\x01"  # takes the place of a directive's second colon
_NAME = r"[^\W_][\w.:+-]{0,80}?"
_MARKER = re.compile(rf"(\.\. +(?:\|[^|\n]+\| +)?{_NAME} ?:):(?!\S)")
_DIRECTIVE = re.compile(rf"(?P<name>{_NAME}) ?:{_MASK}(?P<argument>.*)\n?")
_SUBSTITUTION = re.compile(r"^( *)\.\. +\|([^|\n]+)\| +([\w-]+)::(.*(?:\n\1 +[^:\s].*)*)", re.M)
_ROLE = re.compile(r"(?::(?P<before>[^`\s]+):)?`(?P<body>.+)`(?::(?P<after>[^`\s]+):)?", re.S)
_TAGS = {"section": "section", "bullet_list": "ul", "enumerated_list": "ul", "list_item": "li", "table": "table"}
_TAGS |= {"row": "tr", "entry": "td", "definition_list": "dl", "field_list": "dl", "definition": "dd"}
_TAGS |= {"field_body": "dd", "footnote": "aside", "block_quote": "div", "option_list_item": "li"}
_LEAVES = {"paragraph": "p", "title": "h2", "term": "dt", "field_name": "dt", "line": "p", "attribution": "p"}


class _NoInliner(states.Inliner):
    """Leaves a block's text whole, to be traced before its inline markup is read."""

    def init_customizations(self, settings: object) -> None:
        pass

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(self, text: str, *_context: object) -> tuple[list, list]:  # type: ignore[override]
        return [nodes.Text(text)], []


def _uninterpreted(written: str, *_role: object) -> tuple[list, list]:
    return [nodes.inline(written)], []


def _unescaped(text: Traced) -> Traced:
    return text.sub(r"\\[\s\S]?", lambda match: match[0][1:].strip())


def _expand_tabs(text: Traced) -> Traced:
    column, done = 0, 0

    def spaces(match: re.Match[str]) -> str:
        nonlocal column, done
        column += match.start() - done
        done = match.end()
        width = 8 - column % 8
        column = 0
        return "\n" if match[0] == "\n" else " " * width

    return text.sub(r"[\t\n]", spaces) if "\t" in text.text else text


class Reader(DirectiveReader):
    def __init__(self, text: Traced, tree: TreeBuilder) -> None:
        super().__init__(tree)
        self._text = _expand_tabs(text.sub("[\x01\v\f\x1c-\x1e\x85\u2028\u2029]", " "))
        self._substitutions = {
            match[2].lower(): (match[3], match[4]) for match in _SUBSTITUTION.finditer(self._text.text)
        }
        self._substituted = 0
        self._default_role = ""
        self._settings = settings = get_default_settings(Parser)
        settings.report_level = settings.halt_level = 5
        settings.file_insertion_enabled = settings.raw_enabled = False
        settings.line_length_limit = len(self._text) + 1
        self._inliner = states.Inliner()
        self._inliner.init_customizations(settings)
        self._inliner.interpreted = _uninterpreted  # type: ignore[method-assign, assignment]
        self._inliner.implicit_dispatch = []  # addresses stay plain text
        self._memo = SimpleNamespace(document=new_document("", settings), language=languages.get_language("en"))

    def read(self) -> None:
        self.blocks(Traced(_MARKER.sub(rf"\1{_MASK}", self._text.text), self._text.starts, self._text.ends))

    def blocks(self, text: Traced) -> None:
        if text.text.strip():
            document = new_document("", self._settings)
            Parser(inliner=_NoInliner()).parse(text.text, document)
            _Walk(self, Lines(text)).children(document)

    def cell(self, text: Traced) -> None:
        if "\n" in text.text or _MASK in text.text:
            super().cell(text)
        else:
            self.leaf("td", text)

    def leaf(self, tag: str, text: Traced) -> None:
        self.tree.open(tag, text.start if text else 0)
        self._inline(text.sub(_MASK, ":"), 0)
        self.tree.close(tag)

    def comment(self, text: Traced) -> None:
        if match := _DIRECTIVE.match(text.text):
            if match["name"] == "default-role":
                self._default_role = match["argument"].strip()
            self.directive(match["name"], text.group(match, "argument"), text[match.end() :], text)

    def _inline(self, text: Traced, depth: int) -> None:
        if len(text) > MAX_PARAGRAPH:
            raise Refusal(f"a paragraph is longer than the limit of {MAX_PARAGRAPH:,} characters")
        if not re.search("[*`|_]", text.text):
            self.tree.add(_unescaped(text))
            return
        position = done = 0
        for node in self._inliner.parse(text.text, 1, self._memo, self._memo.document)[0]:  # type: ignore[arg-type]
            if isinstance(node, nodes.Text):
                position += len(node)
            elif isinstance(node, nodes.Element) and (node.children or not isinstance(node, nodes.target)):
                start = text.text.find(node.rawsource, position)
                if start < 0 or not node.rawsource:
                    continue
                before = text[done:start]
                if node.rawsource.startswith((":sub", ":sup")):  # the space is there only because roles need one
                    before = before[: len(before.text.rstrip())]
                self.tree.add(_unescaped(before))
                position = done = start + len(node.rawsource)
                self._markup(node, text[start:done], depth)
        self.tree.add(_unescaped(text[done:]))

    def _markup(self, node: nodes.Element, written: Traced, depth: int) -> None:
        if written.text.startswith("|") and len(written) > 2:
            self._substitute(written, depth)
        elif isinstance(node, nodes.inline) and (match := _ROLE.fullmatch(written.text)):
            name, body = match["before"] or match["after"] or self._default_role, written.group(match, "body")
            self.tree.add(role(name or "emphasis", body if name == "math" else _unescaped(body), written))
        elif isinstance(node, nodes.emphasis | nodes.strong):
            tag = "i" if isinstance(node, nodes.emphasis) else "b"
            self.tree.add(Element(tag, written.start, written.end, children=[_unescaped(written.strip("*"))]))
        elif isinstance(node, nodes.footnote_reference | nodes.citation_reference):
            self.tree.add(Element("citation", written.start, written.end))
        elif isinstance(node, nodes.literal):
            self.tree.add(written[2:-2])
        elif "`" in written.text and len(written) > 2:
            self.tree.add(role("link", _unescaped(written.strip("_").strip("`")), written))
        else:
            self.tree.add(written.strip("_"))

    def _substitute(self, written: Traced, depth: int) -> None:
        name = written.strip("_")[1:-1]
        kind, value = self._substitutions.get(name.text.lower(), ("", ""))
        self._substituted += len(value) + len(written)
        if self._substituted > MAX_SUBSTITUTED or depth > MAX_SUBSTITUTION_DEPTH:
            raise Refusal(f"the substitution {written.text} expands without end, or past the limit")
        if kind == "replace":
            self._inline(written.replaced(value.strip()), depth + 1)
        elif kind == "unicode":
            self.tree.add(written.replaced("".join(map(_character, value.partition(" .. ")[0].split()))))
        elif not kind:  # docutils' own include files define the entities of HTML
            character = html5.get(f"{name.text};") if len(name) > 1 else None
            self.tree.add(written.replaced(character) if character else written)


def _character(code: str) -> str:
    try:
        return re.sub("[\0\ud800-\udfff]", "\ufffd", unicode_code(code))
    except ValueError:
        return code


class _Walk:
    """Goes through a doctree and its lines in step. Only paragraphs know their own first line."""

    def __init__(self, reader: Reader, lines: Lines) -> None:
        self.reader, self.tree, self.lines = reader, reader.tree, lines
        self.line = 0
        self.in_table = False

    def children(self, parent: nodes.Element) -> None:
        first = last = self.line
        for node in parent.children:
            if isinstance(parent, nodes.row):
                self.line = first
            if isinstance(node, nodes.Element):
                self._node(node)
            last = max(last, self.line)
        self.line = last

    def _trace(self, node: nodes.Element, text: str) -> Traced:
        is_paragraph = isinstance(node, nodes.paragraph)
        line = node.line - 1 if is_paragraph and node.line else self.lines.search(text, self.line)
        self.line = line + text.count("\n")
        return self.lines.trace(text, line, ends_line=is_paragraph and not self.in_table)

    def _node(self, node: nodes.Element) -> None:
        name = type(node).__name__
        if name in _LEAVES:
            self.reader.leaf(_LEAVES[name], self._trace(node, node.rawsource if name == "term" else node.astext()))
        elif name == "comment":
            self.reader.comment(self._trace(node, node.rawsource))
        elif name in ("literal_block", "doctest_block"):
            self._trace(node, node.rawsource)
            self.tree.add(Element("pre"))
        elif name == "citation":
            for paragraph in node.findall(nodes.paragraph):
                self._trace(paragraph, paragraph.rawsource)
        elif name == "system_message":
            self._error(node)
        elif name in _TAGS:
            outer, self.in_table = self.in_table, self.in_table or name == "table"
            start = min(self.lines.span(self.line, self.line)[0], len(self.lines.source) - 1)
            self.tree.open(_TAGS[name], self.lines.source.starts[start])
            self.children(node)
            self.tree.close(_TAGS[name])
            self.in_table = outer
        else:
            self.children(node)

    def _error(self, message: nodes.Element) -> None:
        """Keep the text of a block that docutils gives up on, such as a malformed table."""
        for block in message.findall(nodes.literal_block) if message["level"] >= 3 else []:
            if text := self._trace(block, block.astext()):
                cause = message.children[0].astext().partition("\n")[0].rstrip(".")
                self.tree.warnings.append((text.start, f"{cause}; read line by line"))
                for line in text.lines():
                    if re.search(r"\w", line.text):
                        self.reader.leaf("li", line)


def parse(content: str, tree: TreeBuilder) -> Element:
    Reader(Traced.of_file(content), tree).read()
    return tree.finish()
