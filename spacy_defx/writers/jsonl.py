"""One JSON record a line."""

import json
from collections.abc import Iterable, Iterator

from ..glossary.term_tree import TermTree
from ..result import Result
from .cells import UNPRINTABLE


def write(results: Iterable[Result]) -> Iterator[str]:
    for result in results:
        line = json.dumps(result.record | {"term_tree": TermTree([result]).roots()}, ensure_ascii=False)
        yield UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"
