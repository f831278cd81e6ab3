"""brat's standoff files."""

import re
from typing import TYPE_CHECKING, Any

from .cells import visible

if TYPE_CHECKING:
    from ..result import Result

BRAT_CONFIG = {
    "annotation.conf": """[entities]
SYMBOL
DEFINITION
TERM

[relations]
Defines\tArg1:DEFINITION, Arg2:SYMBOL
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
""",
    # A label that annotation.conf does not list is drawn with the defaults, as long as nothing is validated.
    "visual.conf": """[labels]
SYMBOL | Symbol | Sym
DEFINITION | Definition | Def
TERM | Term

[drawing]
SPAN_DEFAULT\tfgColor:black, bgColor:#bfe8dd, borderColor:darken
ARC_DEFAULT\tcolor:black, arrowHead:triangle-5
SYMBOL\tbgColor:#cdd8ff
DEFINITION\tbgColor:#ffdf9e
""",
    "tools.conf": """[options]
Tokens\ttokenizer:whitespace
Sentences\tsplitter:newline
Validation\tvalidate:none

[search]

[annotators]

[disambiguators]

[normalization]
""",
}

# An annotation is one line of tab-separated fields, so a span is cut wherever Python sees a line end or a tab.
_FRAGMENT = re.compile(r"\S(?:[^\t\n-\r\x1c-\x1e\x85\u2028\u2029]*\S)?")


def brat_files(result: "Result") -> dict[str, str]:
    """The contents of a document's `.txt` and `.ann` files."""
    text = re.sub("[\ud800-\udfff]", "\ufffd", result.text)
    spans: dict[str, str] = {}
    links: list[str] = []

    def mark(label: str, item: dict[str, Any]) -> str | None:
        fragments = list(_FRAGMENT.finditer(text, item["start"], item["end"]))
        offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
        line = f"{label} {offsets}\t{' '.join(fragment[0] for fragment in fragments)}"
        return spans.setdefault(line, f"T{len(spans) + 1}") if fragments else None

    for symbol in result.symbols:
        mentions = [mark("SYMBOL", mention) for mention in symbol["mentions"]]
        for definition in symbol["definitions"]:
            phrase, mention = mark("DEFINITION", definition), mentions[definition["mention"]]
            if phrase and mention:
                number = len(links) + 1
                note = visible(definition["text"] + (f" [{definition['unit']}]" if definition["unit"] else ""))
                links.append(
                    f"R{number}\tDefines Arg1:{phrase} Arg2:{mention}\t\n#{number}\tAnnotatorNotes {mention}\t{note}\n"
                )
    for term in result.terms:
        mark(re.sub(r"[^\w-]", "_", term["label"]) or "TERM", term)
    return {".txt": text, ".ann": "".join([*(f"{name}\t{line}\n" for line, name in spans.items()), *links])}
