"""Markdown, with the extensions of GitHub, MyST, Quarto, MkDocs and Zenn.

Formulas and other spans that are not Markdown are masked before parsing, as MathJax needs them to be, so that a
line that begins with a minus sign starts no list and a `|` ends no cell.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from . import rst
from .formulas import DELIMITED, scan
from .html import add_html, normalise
from .sphinx import DirectiveReader, role
from .traced import Lines, Traced
from .tree import Element, Node, Refusal, TreeBuilder, tex

MAX_NESTING = 100

_MAX_LINK_TEXT = 10_000
_MASK, _FILLER = "\ue000", "\ue001"
_SPANS = re.compile(
    DELIMITED
    + r"""
  | (?:\{(?P<role>[\w:+-]{1,40})\})?(?<!`)(?P<ticks>`{1,4})(?!`)
        (?P<code>(?:[^\n]|\n(?![ \t]*\n)){1,2000}?)(?<!`)(?P=ticks)(?!`)
  | (?P<citation>\[(?:[^][@\n]{0,40}[ ])?-?@\w[^][]{0,500}\](?!\() | \[\^[^][\s]+\](?!:)
        | (?<![\w/])@(?:fig|tbl|eq|sec|thm)[-:][\w-]+ | \\(?:eqref|ref|label|cite[pt]?)\{[^{}\n]*\}
        | (?<!!)\[\]\([^()\s]*\))
  | (?P<attributes>\{(?:[#.][a-zA-Z]|(?:width|height)=)[^{}\n]*\} | \{\{[<%][^{}\n]*[>%]\}\} | @\[\w+\]\([^()\s]*\)
        | \[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\])
  | \\[\\$`|]
    """,
    re.VERBOSE,
)
_DIRECTIVE = re.compile(r"\{([\w:-]+)\}")
_DIV_MARKER = re.compile(r":{3,}(?!:|\s*\{[\w:-]+\})")
_LABEL = re.compile(r" *\([\w:.-]+\) *$", re.M)

InlineRule = Callable[[StateInline, bool], bool]


def _div_marker(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Skip a line that opens or closes a Quarto or Zenn container, whose content is ordinary Markdown."""
    found = bool(_DIV_MARKER.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line]))
    if found and not silent:
        state.line = line + 1
    return found


def _unclosed_bracket(state: StateInline, silent: bool) -> bool:
    """Pass over a bracket that opens no link, which the link rules would try at every level of nesting."""
    at = state.pos
    if state.src[at] not in "![" or state.src.find("]", at, at + _MAX_LINK_TEXT) >= 0:
        return False
    if not silent:
        state.push("text", "", 0).content = state.src[at]
    state.pos += 1
    return True


def _with_span(rule: InlineRule) -> InlineRule:
    """Make a rule note where its last token stands. Plain text is verbatim, and is found from there."""

    def spanned(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > count and state.tokens[-1].type != "text":
            state.tokens[-1].meta["span"] = start, state.pos
        return matched

    return spanned


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
    for plugin in (front_matter_plugin, colon_fence_plugin, deflist_plugin, myst_block_plugin, admon_plugin):
        parser.use(plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.block.ruler.before("colon_fence", "div_marker", _div_marker, {"alt": ["paragraph", "blockquote", "list"]})
    parser.disable(["inline", "text_join", "fragments_join", "footnote_ref"])
    rules = parser.inline.ruler
    for name, rule in zip(rules.get_active_rules(), rules.getRules(""), strict=True):
        if name not in ("text", "emphasis", "strikethrough"):
            rules.at(name, _with_span(rule))
    rules.before("link", "unclosed_bracket", _unclosed_bracket)
    return parser


class _Reader(DirectiveReader):
    def __init__(self, tree: TreeBuilder) -> None:
        super().__init__(tree)
        self._masked: dict[int, tuple[int, Node]] = {}  # by offset in the file: each mask's length and meaning
        self._environment: dict = {}  # link definitions

    def blocks(self, text: Traced) -> None:
        lines = Lines(self._mask(text))
        tokens = _parser().parse(lines.source.text, self._environment)
        for index, token in enumerate(tokens):
            if token.level >= MAX_NESTING - 1:
                raise Refusal(f"lists and quotations are nested more than {MAX_NESTING // 2 - 1} levels deep")
            line = token.map[0] if token.map else 0
            if token.type == "inline":
                in_cell = tokens[index - 1].tag in ("td", "th")
                self._inline(lines.trace(token.content, line, ends_line=not in_cell))
            elif token.type == "html_block":
                add_html(lines.trace(token.content.rstrip("\n"), line, ends_line=True), self.tree)
            elif token.type in ("fence", "colon_fence"):
                self._fence(token, lines, line)
            elif token.type == "code_block" and not token.content.strip().strip(_MASK + _FILLER):
                self._inline(lines.trace(token.content.rstrip("\n"), line, ends_line=True))  # an indented formula
            elif token.type in ("code_block", "hr"):
                self.tree.add(Element("pre"))
            elif token.nesting > 0:
                self.tree.open(token.tag or "aside", lines.source.starts[min(lines.span(line, line)[0], len(text) - 1)])
            elif token.nesting < 0:
                self.tree.close(token.tag or "aside")

    def _mask(self, text: Traced) -> Traced:
        lines, parts, done = Lines(text), [], 0
        has_fences = any(mark in text.text for mark in ("```", "~~~", ":::", "---"))
        for token in _parser().parse(text.text) if has_fences else []:
            if token.type in ("fence", "colon_fence", "front_matter") and token.map:
                start, end = lines.span(*token.map)
                parts += [*self._mask_spans(text[done:start]), text.text[start:end]]
                done = end
        return Traced("".join([*parts, *self._mask_spans(text[done:])]), text.starts, text.ends)

    def _mask_spans(self, text: Traced) -> Iterator[str]:
        done = 0
        for match, formula in scan(text, _SPANS):
            (start, end), whole = match.span(), text.group(match)
            node: Node
            if formula:
                node = formula
                if re.search(r"(?m)^[ \t]*>[ \t>]*[^\n]*\Z", text.text[max(start - 200, 0) : start]):
                    formula.children = [formula.content.sub(r"\n[ \t]*>[ \t>]*", "\n")]
                if formula.displayed and (label := _LABEL.match(text.text, end)):
                    end = label.end()
            elif match["role"]:
                node = role(match["role"], text.group(match, "code"), whole)
            elif match["citation"] or match["attributes"]:
                node = Element("citation" if match["citation"] else "omitted", whole.start, whole.end)
            else:
                yield text.text[done:start] + self._mask_pipes(whole)
                done = end
                continue
            self._masked[whole.start] = end - start, node
            yield text.text[done:start] + _MASK.ljust(end - start, _FILLER)
            done = end
        yield text.text[done:]

    def _mask_pipes(self, code: Traced) -> str:
        for match in re.finditer(r"\\\|", code.text):
            self._masked[code.starts[match.start()]] = 2, code.group(match).replaced("|")
        return code.text.replace(r"\|", _MASK + _FILLER)

    def unmask(self, text: Traced) -> Iterator[tuple[int, int, Node]]:
        for match in re.finditer(_MASK, text.text):
            if entry := self._masked.get(text.starts[match.start()]):
                yield match.start(), match.start() + entry[0], entry[1]

    def _fence(self, token: Token, lines: Lines, line: int) -> None:
        info = token.info.strip()
        directive = _DIRECTIVE.match(info)
        if not directive and info != "math":
            self.tree.add(Element("pre"))
            return
        head = lines.trace(info, line, ends_line=True)
        body = lines.trace(token.content.rstrip("\n"), line + 1, ends_line=True)
        whole = Traced.join([head, body[-1:]])
        if not directive:
            self.tree.add(tex(body, whole, display=True))
        elif directive[1] == "eval-rst":
            rst.Reader(body, self.tree).read()
        else:
            self.directive(directive[1], head[directive.end() :], body, whole)

    def _inline(self, text: Traced) -> None:
        parser, position = _parser(), 0
        for token in parser.inline.parse(text.text, parser, self._environment, []):
            if "span" in token.meta:
                start, position = token.meta["span"]
            else:
                written = token.content if token.tag in ("", "a") else token.markup
                start = max(text.text.find(written, position), position)
                position = start + len(written)
            if piece := text[start:position]:
                self._add(token, piece)

    def _add(self, token: Token, piece: Traced) -> None:
        if token.type == "text":
            self.tree.add(piece)
        elif token.type == "text_special":
            self.tree.add(piece if piece.text == token.content else piece.replaced(token.content))
        elif token.type in ("softbreak", "hardbreak"):
            self.tree.add(piece.replaced("\n"))
        elif token.type == "code_inline":
            self.tree.add(piece[len(token.markup) : -len(token.markup)])
        elif token.type == "html_inline":
            add_html(piece, self.tree)
        elif token.type == "image":
            self.tree.open("float")
            self._inline(piece[2 : 2 + len(token.content)])
            self.tree.close("float")
        elif token.tag in ("em", "strong") and token.nesting > 0:
            self.tree.open(token.tag, piece.start)
        elif token.tag in ("em", "strong"):
            self.tree.close(token.tag, piece.end)


def parse(content: str, tree: TreeBuilder) -> Element:
    reader = _Reader(tree)
    reader.blocks(Traced.of_file(content))
    root = tree.finish()
    root.split(reader.unmask)
    normalise(root)
    return root
