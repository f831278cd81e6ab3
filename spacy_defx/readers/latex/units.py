"""siunitx and mhchem as readable text."""

import re

from .macros import Expander, Handler
from .symbols import SYMBOLS
from .tokens import COMMAND, OPEN, PRIMITIVE, TEXT, Token, names


def _table(pairs: str) -> dict[str, str]:
    return {"\\" + name: text for name, text in (pair.split("=") for pair in pairs.split())}


_PREFIXES = _table(
    """yocto=y zepto=z atto=a femto=f pico=p nano=n micro=µ milli=m centi=c deci=d deca=da deka=da hecto=h kilo=k mega=M
    giga=G tera=T peta=P exa=E zetta=Z yotta=Y kibi=Ki mebi=Mi gibi=Gi mu=µ textmu=µ upmu=µ circ=° textdegree=°"""
)
_UNITS = _table(
    """ampere=A candela=cd kelvin=K kilogram=kg gram=g metre=m meter=m mole=mol second=s becquerel=Bq degreeCelsius=°C
    celsius=°C coulomb=C farad=F gray=Gy hertz=Hz henry=H joule=J katal=kat lumen=lm lux=lx newton=N ohm=Ω pascal=Pa
    radian=rad siemens=S sievert=Sv steradian=sr tesla=T volt=V watt=W weber=Wb day=d degree=° hectare=ha hour=h litre=L
    liter=L arcminute=′ minute=min arcsecond=″ tonne=t astronomicalunit=au atomicmassunit=u dalton=Da electronvolt=eV
    angstrom=Å bar=bar barn=b bel=B decibel=dB knot=kn neper=Np percent=% byte=B um=µm us=µs ug=µg uL=µL ul=µl umol=µmol
    uA=µA uV=µV uW=µW uJ=µJ kohm=kΩ Mohm=MΩ Omega=Ω AA=Å psi=psi %=%"""
)
_POWERS = _table("square=2 cubic=3 squared=2 cubed=3")
_FONTS = names("mathrm text textrm rm mbox ensuremath mathit textnormal ! left right cancel highlight")
_SUPERSCRIPTS = str.maketrans("0123456789+-−.", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻·")
_PART = re.compile(
    r"\\(?P<command>tothe|raiseto|of)\s*\{(?P<value>[^{}]*)\}|\^(?:\{(?P<group>[-+−\d.]*)\}|(?P<power>-?\d+))"
    r"|(?P<name>\\[A-Za-z]+|\\.)|(?P<joint>[.~\s·]+)|[{}$^]|(?P<literal>\d+\.\d+|.)"
)


def _literal(expander: Expander, tokens: list[Token]) -> str:
    """`tokens` as LaTeX, with the user's macros expanded but for those that share a unit's name."""
    units = (_UNITS, _PREFIXES, _POWERS, expander.units, ("\\per", "\\of"))
    kept = [t.made(PRIMITIVE, t.text) if t.kind == COMMAND and any(t.text in u for u in units) else t for t in tokens]
    return "".join(
        f"{t.text}{{}}" if t.kind in (COMMAND, PRIMITIVE) and t.text not in ("\\tothe", "\\raiseto", "\\of") else t.text
        for t in expander.expanded(kept)
    )


def _unit(latex: str) -> str:
    """`\\watt\\per\\meter\\squared\\per\\kelvin` is W/(m²·K)."""
    above: list[str] = []
    below: list[str] = []
    side, per, power, joined = above, False, "", False  # `joined`: the last factor goes on
    for part in _PART.finditer(re.sub(r"\^\{?\\circ(?:\{\})?\}?", "°", latex)):
        name, literal = part["name"], part["literal"]
        exponent = part["group"] or part["power"] or part["value"] or _POWERS.get(name)
        if name == "\\per":
            per, joined = True, False
        elif name in ("\\square", "\\cubic") or part["command"] == "raiseto":
            power = exponent or ""
        elif exponent and side:
            side[-1] += f"({exponent})" if part["command"] == "of" else exponent.translate(_SUPERSCRIPTS)
        elif part["joint"] or name in ("\\cdot", "\\,", "\\;", "\\ "):
            joined = joined and bool(side) and side[-1].endswith((*"/(°µ",))
        elif literal or (name and name not in _FONTS):
            text = literal or _PREFIXES.get(name) or _UNITS.get(name) or SYMBOLS.get(name) or name[1:]
            if not side or not (joined or text in "/)"):
                side, per = below if per else above, False
                side.append("")
            side[-1] += text
            joined = bool(literal) or name in _PREFIXES
            if not joined:
                side[-1], power = side[-1] + power.translate(_SUPERSCRIPTS), ""
    divisor = "·".join(below) if len(below) < 2 else f"({'·'.join(below)})"
    return f"{'·'.join(above) or '1'}/{divisor}" if below else "·".join(above).replace("·%", " %")


def _plain(latex: str) -> str:
    """Numbers and formulas without their markup."""
    latex = re.sub(r"\\[A-Za-z]+|\\.", lambda match: SYMBOLS.get(match[0], ""), latex)
    return " ".join(re.sub(r"[{}$\\]", "", latex).replace("~", " ").split())


def _number(latex: str) -> str:
    text = _plain(latex).replace(" ", "").replace("+-", "±").replace("x", "×")
    return re.sub(
        r"(?<![A-Za-z])[eEdD]\+?(-?)0*(\d+)|\^(-?\d+)",
        lambda m: ("" if m[3] else "×10" if m.start() else "10") + (m[3] or m[1] + m[2]).translate(_SUPERSCRIPTS),
        text,
    )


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
    values = [_number(value) for number in numbers for value in _literal(expander, number).split(";")]
    unit = _unit(_declared(expander, tokens))
    if name == "\\ang":
        text = "".join(value + mark for value, mark in zip(values, "°′″", strict=False) if value)
    elif len(values) > 1:
        text = ", ".join(values[:-1]) + (" to " if count == 2 else " and ") + values[-1]
    else:
        text = "".join(values)
    _put(expander, call, text + ("" if unit == "°" else " ") + unit)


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
    _put(expander, call, re.sub(r"\^(\d*[-+]?)", lambda match: match[1].translate(_SUPERSCRIPTS), text))


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(names("SI si num qty unit ang SIrange qtyrange numrange SIlist qtylist numlist"), _quantity),
    "\\DeclareSIUnit": _declare,
    **dict.fromkeys(names("ce ch cee"), _chemistry),
}
