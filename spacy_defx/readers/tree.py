"""The tree that every markup reader builds, so that prose is made from it in one place.

Tags are HTML's, with a few more: `tex` holds LaTeX, `formula` holds the parts of one formula (either is displayed
if `display` is "block"), `citation` marks where one stood, `float` is read after its paragraph, `omitted` is not read.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from .traced import Traced

MAX_DEPTH = 200


class Refusal(Exception):
    """Why a document cannot be read. `read_source` adds the file's name."""


@dataclass(slots=True)
class Element:
    tag: str
    start: int = 0
    end: int = 0
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element | Traced"] = field(default_factory=list)

    @property
    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    @property
    def text(self) -> str:
        return "".join([child.text for child in self.children])

    @property
    def displayed(self) -> bool:
        return self.attributes.get("display") == "block"

    @property
    def content(self) -> Traced:
        return Traced.join([child if isinstance(child, Traced) else child.content for child in self.children])

    def find(self, *tags: str) -> Iterator["Element"]:
        """The outermost descendants with one of these tags."""
        for child in self.elements:
            if child.tag in tags:
                yield child
            elif child.tag != "omitted":
                yield from child.find(*tags)

    def split(self, finder: Callable[[Traced], Iterable[tuple[int, int, "Node"]]], *, skip: str = "") -> None:
        """Replace the stretches that `finder` reports in each run of text, except within the tags in `skip`."""
        children: list[Node] = []
        for child in self.children:
            if isinstance(child, Element):
                if child.tag not in skip.split():
                    child.split(finder, skip=skip)
                children.append(child)
                continue
            done = 0
            for start, end, node in finder(child):
                children += [child[done:start], node]
                done = end
            children.append(child[done:])
        self.children = _merged(children)


Node = Element | Traced


def tex(body: Traced, whole: Node, *, display: bool = False) -> Element:
    """The formula `body`, which is written as `whole`."""
    return Element("tex", whole.start, whole.end, {"display": "block"} if display else {}, [body])


def _merged(children: list[Node]) -> list[Node]:
    merged: list[Node] = []
    for is_text, group in groupby(filter(None, children), lambda child: isinstance(child, Traced)):
        run = list(group)
        merged += [Traced.join(n for n in run if isinstance(n, Traced))] if is_text and len(run) > 1 else run
    return merged


class TreeBuilder:
    """Builds a tree from a parser's events, whether or not they are balanced."""

    def __init__(self) -> None:
        self.stack = [Element("div")]
        self.warnings: list[tuple[int, str]] = []  # each with its offset in the file

    def add(self, node: Node) -> None:
        self.stack[-1].children.append(node)

    def open(self, tag: str, start: int = 0, attributes: dict[str, str] | None = None) -> Element:
        if len(self.stack) > MAX_DEPTH:
            raise Refusal(f"markup is nested more than {MAX_DEPTH} levels deep")
        element = Element(tag, start, start, attributes or {})
        self.add(element)
        self.stack.append(element)
        return element

    def close(self, tag: str, end: int = 0) -> None:
        """Close the innermost open `tag`, if there is one, and everything in it."""
        for depth in range(len(self.stack) - 1, 0, -1):
            if self.stack[depth].tag == tag:
                self._close_to(depth, end)
                return

    def _close_to(self, depth: int, end: int) -> None:
        while len(self.stack) > depth:
            element = self.stack.pop()
            element.children = _merged(element.children)
            element.end = max(end, element.start, *(child.end for child in element.children[-1:]))

    def finish(self) -> Element:
        root = self.stack[0]
        self._close_to(0, 0)
        return root
