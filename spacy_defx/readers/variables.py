"""Variables typeset as text, such as an italic T with a subscript, become formulas."""

import re

from .mathml import to_latex
from .traced import Traced
from .tree import Element, Node, tex

_LETTER = "A-Za-zΑ-Ωα-ωϑϕϖϱϵµℓ"
_MARKS = "[\u0300-\u036f]*"
_NAME = re.compile(rf"[Δ∆]?(?:[{_LETTER}]{_MARKS}){{1,3}}['′*]*")
# Without a subscript: one letter, a differential, or two letters that are not an everyday word.
_SHORT_NAME = re.compile(
    rf"[Δ∆d]?[{_LETTER}]{_MARKS}['′*]*(?<!do)(?<!de)"
    rf"|(?!A[mnst]|B[ey]|Do|Go|[HMW]e|I[fnst]|My|No|O[fknrK]|[ST]o|U[ps]|NO)[A-ZΑ-Ωα-ω][{_LETTER}]"
)
_LAST_LETTER = re.compile(rf"(?<![{_LETTER}0-9])[Δ∆]?[{_LETTER}]\Z")
_WORD_PART = re.compile("[a-z]")
_NOT_A_SCRIPT = re.compile(r"st|nd|rd|th|[®™©†‡§]|[\s,–-]*")


def _is_script(node: Node) -> bool:
    if not isinstance(node, Element) or node.tag not in ("sub", "sup") or any(node.find("citation")):
        return False
    return node.tag == "sub" or node.text in "-–" or not _NOT_A_SCRIPT.fullmatch(node.text)


def _is_variable(element: Element, scripted: bool) -> bool:
    if element.tag not in ("i", "b"):
        return False
    if len(element.children) == 1 and element.elements:
        return _is_variable(element.elements[0], scripted)
    name = "".join(child.text for child in element.children if not _is_script(child)).strip()
    if scripted or any(map(_is_script, element.children)):
        return bool(_NAME.fullmatch(name))
    return element.tag == "i" and bool(_SHORT_NAME.fullmatch(name))


def _take(nodes: list[Node], pattern: re.Pattern[str]) -> list[Node]:
    """Cut a short match of `pattern` off the text that ends `nodes`."""
    last = nodes[-1] if nodes else None
    if isinstance(last, Traced) and (match := pattern.search(last.text, max(len(last) - 2, 0))):
        nodes[-1] = last[: match.start()]
        return [last.group(match)]
    return []


def _formula(nodes: list[Node]) -> list[Node]:
    """The formula, and the spaces that were typeset with it."""
    body = to_latex(nodes)
    if not body:
        return []
    text = "".join(node.text for node in nodes)
    whole = body
    if len(nodes) == 1 and isinstance(nodes[0], Element) and text == body.text:
        body = nodes[0].content
    before = [whole.replaced(" ")] if text[:1].isspace() else []
    after = [whole.after(" ")] if text[-1:].isspace() else []
    return [*before, tex(body, whole), *after]


def with_variables(children: list[Node]) -> list[Node]:
    """`children`, with variables, subscripts and superscripts as `tex` elements."""
    result: list[Node] = []
    index = 0
    while index < len(children):
        node, end = children[index], index + 1
        if isinstance(node, Traced):
            result.append(node)
            index = end
            continue
        while end < len(children) and _is_script(children[end]):
            end += 1
        scripts = children[index + 1 : end]
        following = children[end].text[:1] if end < len(children) and isinstance(children[end], Traced) else ""
        preceding = result[-1].text[-1:] if result and isinstance(result[-1], Traced) else ""
        if node.tag == "tex" and scripts:
            result.append(tex(Traced.join([node.content, to_latex(scripts)]), node, display=node.displayed))
        elif _is_variable(node, bool(scripts)) and (
            scripts or node.text != node.text.strip() or not _WORD_PART.search(preceding + following)
        ):
            result += _formula([*_take(result, re.compile(r"[Δ∆]\Z")), node, *scripts])
        elif _is_script(node):
            # A lone letter with a subscript is a variable; one that more letters follow is part of a chemical formula.
            lone = node.tag == "sub" and not (following.isascii() and following.isalpha())
            result += _formula([*(_take(result, _LAST_LETTER) if lone else []), node, *scripts])
        else:
            result.append(node)
            end = index + 1
        index = end
    return result
