"""Turn offsets into a pinned file back into the passage that was labelled.

Labels are offsets into the files as published. The readers change from release to release, so the corpus does not
depend on them: `mask` only rewrites each format's math delimiters and hides markup, character for character.
Changing it changes the labelled text, which each record's checksum detects.
"""

import re
from collections.abc import Callable

HIDDEN = "\0"
_Rule = tuple[str, Callable[[re.Match[str]], str]]


def _hide(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


def _keep(left: str = "", right: str = "") -> Callable[[re.Match[str]], str]:
    """Keep group 1 in place, and put `left` and `right` where the markup around it stood."""

    def replace(match: re.Match[str]) -> str:
        before, after = match.start(1) - match.start(), match.end() - match.end(1)
        return left.rjust(before, HIDDEN) + match[1] + right.ljust(after, HIDDEN)

    return replace


def _rst_display(match: re.Match[str]) -> str:
    body = match[2].rstrip()
    return match[1] + "$$" + body[2:-2].replace("$", " ") + "$$" + match[2][len(body) :]


_RULES: dict[str, list[_Rule]] = {
    ".tex": [(r"(?m)^[ \t]*%.*\n|(?<!\\)%.*", _hide)],
    ".rst": [
        (r"(?m)^( *)(\.\. math::.*\n(?:\1[ \t]+.*\n|[ \t\r]*\n)*)", _rst_display),
        (r":math:`([^`]+)`", _keep("$", "$")),
        (r"(?:\\ )?:sup:`([^`]+)`", _keep("$^{", "}$")),
        (r"(?:\\ )?:sub:`([^`]+)`", _keep("$_{", "}$")),
        (r"(?::[\w-]+)+:`([^`<]+)(?:<[^`>]*>)?`", _keep()),
        (r"``|\*\*", _hide),
    ],
    ".md": [
        (r"(?s)```\{?math\}?(.*?)```", _keep("$$", "$$")),
        (r"\{math\}`([^`]+)`", _keep("$", "$")),
        (r"\$`([^`]+)`\$", _keep("$", "$")),
        (r"\[([^\[\]$\n]*)\]\([^()\s]*\)", _keep()),
        (r"\{[\w:]+\}`([^`<]+)(?:<[^`>]*>)?`", _keep()),
        (r"<br ?/?>|<img[^>]*>|\*\*", _hide),
    ],
    ".adoc": [
        (r"(?s)(?:====\s+)?\[stem\]\s+\+{4,}(.*?)\+{4,}(?:\s+====(?!=))?", _keep("$$", "$$")),
        (r"stem:\[([^\]\n]+)\]", _keep("$", "$")),
    ],
}
_RULES[".py"] = _RULES[".rst"]  # for the docstrings
_RULES[".ipynb"] = [(r'\\([\\"])', _keep()), (r'\\n",?(\n) *"?', _keep()), *_RULES[".md"]]  # JSON's escapes first


def mask(text: str, path: str) -> str:
    """The file's text at unchanged offsets, with math between dollar signs and markup replaced by `HIDDEN`."""
    if path.endswith("wiki.md"):  # these pages write a link's spaces as underscores
        return text.replace("_", " ")
    for pattern, replace in _RULES.get(path[path.rfind(".") :], []):
        text = re.sub(pattern, replace, text)
    return text


def passage(masked: str, start: int, end: int) -> tuple[str, list[int]]:
    """The visible text between two offsets, and each of its characters' offset in the file."""
    offsets = [i for i in range(start, end) if masked[i] != HIDDEN]
    return "".join(masked[i] for i in offsets), offsets
