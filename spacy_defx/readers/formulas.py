"""LaTeX in other formats: finding it between delimiters, and making it fit to stand between dollar signs."""

import re
from collections.abc import Iterator

from .traced import Traced
from .tree import Element, tex

_ENVIRONMENT = r"(?:equation|displaymath|align|alignat|flalign|gather|multline|eqnarray)\*?"
_INNER = r"(?:aligned|gathered|split|cases|array|[pbvBV]?matrix)"
_NEWLINE = r"\n(?![ \t]*\n)"
# No body runs past another opening delimiter of its kind, which keeps the search linear.
DELIMITED = rf"""
    \$\$(?P<dollars>(?:[^$\\\n]|\\[\s\S]|\$(?!\$)|{_NEWLINE})+|[^$`]+)\$\$
  | \$`(?P<github>[^`]+)`\$
  | \$(?P<dollar>(?:[^$`\\\n]|\\[^$\n]|\\\$(?=[^$\n]{{0,80}}\}})|\n(?![ \t]*(?:\n|[-*+\#|][ ])))+)\$
  | \\\\?\((?P<parentheses>(?:[^\\\n]|\\(?!\\?[()]).|{_NEWLINE})+)\\\\?\)
  | \\\\?\[(?P<brackets>(?:[^\\\n]|\\(?!\\\]|[][])[\s\S]|{_NEWLINE})+)\\\\?\]
  | (?P<environment>\\begin\{{(?P<name>{_ENVIRONMENT}|{_INNER})\}}
        (?:(?!\\(?:begin|end)\{{(?P=name)\}})[\s\S])*\\end\{{(?P=name)\}})
"""
_IN_TEXT = re.compile(DELIMITED + r"| \\[\\$]", re.VERBOSE)
_BODIES = ("dollars", "github", "dollar", "parentheses", "brackets", "environment")
_NOTATION = re.compile(r"\\[a-zA-Z]|[_^=]")
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
_NOT_NOTATION = re.compile(
    rf"\\(?:(?:re)?newcommand|def|DeclareMathOperator)\*?\{{?\\[a-zA-Z]+\}}?(?:\[\d\]|#\d)*{_GROUP}|"
    rf"\\(?:label|tag\*?)\{{[^{{}}]*\}}|\\(?:nonumber|notag|displaystyle)(?![a-zA-Z])"
    rf"|\\(?:begin|end)\{{{_ENVIRONMENT}\}}(?:(?<=at\}})\{{\d\}}|(?<=at\*\}})\{{\d\}})?"
)
_SPECIAL = re.compile(r"\\[\s\S]?|\$|%.*\n?")


def _is_math(kind: str, body: str, following: str) -> bool:
    """Tell formulas from prices and from escaped brackets."""
    if kind == "brackets" and "`" in body:
        return False
    if kind not in ("dollar", "brackets") or _NOTATION.search(body):
        return True
    if kind == "brackets":
        return body != body.strip()
    if body[0].isdigit() and following.isdigit():
        return False
    return body == body.strip() or bool(re.search(r"[a-zA-Zα-ω]", body) and not re.search(r"[^\W\d]{3}|\|", body))


def scan(text: Traced, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], Element | None]]:
    """The matches of a pattern that includes `DELIMITED`, each with its formula if it is one."""
    position = 0
    while match := pattern.search(text.text, position):
        position = match.end()
        kind = next((name for name in _BODIES if match[name]), None)
        if kind is None:
            yield match, None
        elif _is_math(kind, match[kind], text.text[position : position + 1]):
            display = kind in ("dollars", "brackets", "environment")
            yield match, tex(text.group(match, kind), text.group(match), display=display)
        else:
            position = match.start(kind)


def find_delimited(text: Traced) -> Iterator[tuple[int, int, Element]]:
    """The formulas that MathJax would find."""
    return ((*match.span(), formula) for match, formula in scan(text, _IN_TEXT) if formula)


def undelimited(body: Traced) -> Traced:
    """A formula without the delimiters, or the whole LaTeX document, that a publisher has put around it."""
    start, end = body.text.find(r"\begin{document}"), body.text.rfind(r"\end{document}")
    body = (body[start + len(r"\begin{document}") : end] if 0 <= start < end else body).strip()
    return body[2:-2] if (body.text[:2], body.text[-2:]) in ((r"\(", r"\)"), (r"\[", r"\]")) else body


def _plain(match: re.Match[str]) -> str:
    if match[0].startswith("%"):  # without a line end it is a per cent sign that lacks its backslash
        return "" if match[0].endswith("\n") else r"\%" + match[0][1:].replace("$", "")
    return {"$": " ", r"\$": r"\textdollar "}.get(match[0], match[0])


def tidy(body: Traced) -> Traced:
    """A formula on one line, without comments, labels, macro definitions, numbering environments and dollar signs."""
    body = body.sub(_SPECIAL, _plain).sub(_NOT_NOTATION, " ").sub(r"\s+", " ")
    return body[: len(body.text.rstrip("\\ "))].strip()
