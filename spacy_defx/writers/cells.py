"""Short texts that several writers show."""

import re
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..result import Result

# Control characters, line separators, overrides of the writing direction, and what UTF-8 cannot encode.
UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    r"""One line, in which an unprintable character reads as its escape, such as `\x1b`."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def where(result: "Result", item: dict[str, Any]) -> str:
    """The place of a mention, a definition or a term. Files are named only as far as it takes to tell them apart."""
    if result.source is None:
        return f"offset {item['start']}"
    place = result.source.place(item["start"], item["end"])
    if len(result.source.files) == 1:
        return f"line {place.line}"
    name = PurePath(place.file).name
    is_clear = sum(file.endswith(name) for file in result.source.files) == 1
    return f"{name if is_clear else place.file}:{place.line}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
