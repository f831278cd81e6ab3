"""siunitx and mhchem as readable text."""

import re

from ...notation.siunitx import NAMES, SUPERSCRIPTS, quantity_text
from .macros import Expander, Handler
from .symbols import SYMBOLS
from .tokens import COMMAND, OPEN, PRIMITIVE, TEXT, Token, names


def _literal(expander: Expander, tokens: list[Token]) -> str:
    """`tokens` as LaTeX, with the user's macros expanded but for those that share a unit's name."""
    units = (NAMES, expander.units)
    kept = [t.made(PRIMITIVE, t.text) if t.kind == COMMAND and any(t.text in u for u in units) else t for t in tokens]
    return "".join(
        f"{t.text}{{}}" if t.kind in (COMMAND, PRIMITIVE) and t.text not in ("\\tothe", "\\raiseto", "\\of") else t.text
        for t in expander.expanded(kept)
    )


def _plain(latex: str) -> str:
    """A formula without its markup."""
    latex = re.sub(r"\\[A-Za-z]+|\\.", lambda match: SYMBOLS.get(match[0], ""), latex)
    return " ".join(re.sub(r"[{}$\\]", "", latex).replace("~", " ").split())


def _put(expander: Expander, call: Token, text: str) -> None:
    text = " ".join(re.sub(r"[{}$\\]", "", text).split())
    if text and expander.in_math:
        number = found[0] if (found := re.match(r"[-+]?[\d.]+(?: |$)", text)) else ""
        unit = re.sub("[%&#]", r"\\\g<0>", text[len(number) :])
        latex = number + (f"\\mathrm{{{unit}}}" if unit else "")
        expander.stream.push([call.made(TEXT, latex.replace(" ", "\\,"))])
    elif text:
        expander.stream.push([call.made(TEXT, text)])


def _declared(expander: Expander, tokens: list[Token]) -> str:
    """A unit as LaTeX, with the units that the user declared written out."""
    latex = _literal(expander, tokens)
    expander.stream.afford(expander.stream.last, latex.count("\\") * max(map(len, expander.units.values()), default=0))
    return re.sub(r"\\[A-Za-z]+", lambda match: expander.units.get(match[0], match[0]), latex)


def _quantity(expander: Expander, command: Token) -> None:
    stream, name = expander.stream, command.text
    if name == "\\qty" and stream.peek().text[:1] in ("(", "|"):  # the physics package's brackets
        return
    stream.optional()
    count = 0 if name in ("\\si", "\\unit") else 2 if name.endswith("range") else 1
    numbers = [stream.argument() for _ in range(count)]
    if name == "\\qty" and stream.peek().kind != OPEN:
        stream.push(command.braced(numbers[0]))
        return
    if name == "\\SI":
        stream.optional()
    tokens = [] if name.startswith(("\\num", "\\ang")) else stream.argument()
    call = stream.call(command)
    values = [_literal(expander, number) for number in numbers]
    _put(expander, call, quantity_text(name, values, _declared(expander, tokens)))


def _declare(expander: Expander, command: Token) -> None:
    expander.stream.optional()
    name = expander.stream.command_name()
    expander.stream.optional()
    latex = _declared(expander, expander.stream.argument())
    expander.units[name] = latex + " "


def _chemistry(expander: Expander, command: Token) -> None:
    expander.stream.optional()
    tokens = expander.stream.argument()
    call = expander.stream.call(command)
    text = _plain(_literal(expander, tokens))
    for arrow, symbol in (("<=>", "⇌"), ("<->", "↔"), ("->", "→"), ("<-", "←"), ("_", "")):
        text = text.replace(arrow, symbol)
    _put(expander, call, re.sub(r"\^(\d*[-+]?)", lambda match: match[1].translate(SUPERSCRIPTS), text))


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(names("SI si num qty unit ang SIrange qtyrange numrange SIlist qtylist numlist"), _quantity),
    "\\DeclareSIUnit": _declare,
    **dict.fromkeys(names("ce ch cee"), _chemistry),
}
