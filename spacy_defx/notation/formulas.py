"""Find the math in a text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n\s*|\r[ \t]*\r\s*|\u2029")

_ENVIRONMENTS = "equation|align|alignat|flalign|eqnarray|gather|multline|displaymath|dmath"
_NO_BLANK_LINE = r"(?!\n[ \t\r]*\n)"
# No body may hold its own opener, so that unclosed ones cost linear time.
_FORMULA = re.compile(
    rf"""\\[\\$]
    | \$\$ (?P<dollars> (?:[^$]|\$(?!\$)){{1,20000}}+ ) \$\$
    | \\\[ (?P<brackets> (?:[^\\]|\\[^\[\]])*+ ) \\\]
    | \\begin\{{(?P<name>(?:{_ENVIRONMENTS})\*?)\}}
      (?P<environment> (?:(?!\\(?:begin|end)\{{(?P=name)\}}).)*+ ) \\end\{{(?P=name)\}}
    | \\\( (?P<parentheses> (?:{_NO_BLANK_LINE}(?:[^\\]|\\[^()]))++ ) \\\)
    | \$ (?P<dollar> (?:{_NO_BLANK_LINE}(?:[^\\$]|\\.))++ ) \$""",
    re.VERBOSE | re.DOTALL,
)
_GROUP = re.compile(r"\{[^{}]*\}")
_PROSE = re.compile(
    r"\s(?:the|and|is|are|of|for|to|with|per|where|or|in)\s|(?<![\\A-Za-z])[A-Za-z]{3,}+[.,]?\s+[A-Za-z]{3}|[ぁ-ん。]"
)
_PRICE = re.compile(r"\d[\d.,]*[kKM]?(?:[-–/]|[.,;]?\s+(?:[A-Za-z]+\s+)*)")


class Formula(NamedTuple):
    """`start:end` includes the delimiters, and `left:right` does not."""

    start: int
    left: int
    right: int
    end: int
    display: bool


def _is_stray(match: re.Match[str]) -> bool:
    """Whether a dollar sign opens no math: what follows it is a price, or prose."""
    body, after = match[match.lastgroup or 0], match.string[match.end() : match.end() + 1]
    if match.lastgroup == "dollars":
        return bool(PARAGRAPH_BREAK.search(body.strip()) and _PROSE.search(_GROUP.sub("", body)))
    if match.lastgroup != "dollar":
        return False
    if _PROSE.search(_GROUP.sub("", body)) or (after.isdigit() and _PRICE.fullmatch(body)):
        return True
    # The closing sign may look like an opening one, and leave an odd number behind it.
    if body[-1].isspace() and not body[0].isspace() and after.strip():
        rest = PARAGRAPH_BREAK.split(match.string[match.end() : match.end() + 2000])[0]
        return len(re.findall(r"(?<!\\)\$", rest)) % 2 == 1 or bool(_PRICE.fullmatch(body))
    return False


def find_formulas(text: str) -> Iterator[Formula]:
    position = 0
    while match := _FORMULA.search(text, position):
        position = match.end()
        if match.lastgroup is None:
            continue
        if _is_stray(match):
            position = match.start(match.lastgroup)
        else:
            display = match.lastgroup in ("dollars", "brackets", "environment")
            yield Formula(match.start(), *match.span(match.lastgroup), match.end(), display)


def paragraphs(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for gap in PARAGRAPH_BREAK.finditer(text):
        yield start, gap.start()
        start = gap.end()
    yield start, len(text)


def formula_at(formulas: list[Formula], offset: int) -> Formula | None:
    index = bisect_right(formulas, offset, key=lambda formula: formula.start) - 1
    return formulas[index] if index >= 0 and offset < formulas[index].end else None
