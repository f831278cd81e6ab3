"""siunitx quantities as readable text."""

import re

from .atoms import macro_text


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
    calorie=cal torr=Torr atmosphere=atm
    angstrom=Å bar=bar barn=b bel=B decibel=dB knot=kn neper=Np percent=% byte=B um=µm us=µs ug=µg uL=µL ul=µl umol=µmol
    uA=µA uV=µV uW=µW uJ=µJ kohm=kΩ Mohm=MΩ Omega=Ω AA=Å psi=psi %=%
    textcelsius=°C euro=€ slash=/"""
)
_POWERS = _table("square=2 cubic=3 squared=2 cubed=3")
_FONTS = set("mathrm text textrm rm mbox ensuremath mathit textnormal ! left right cancel highlight".split())
NAMES = {*_UNITS, *_PREFIXES, *_POWERS, "\\per", "\\of"}
SUPERSCRIPTS = str.maketrans("0123456789+-−.", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻·")
_PART = re.compile(
    r"\\(?P<command>tothe|raiseto|of)\s*\{(?P<value>[^{}]*)\}|\^(?:\{(?P<group>[-+−\d.]*)\}|(?P<power>-?\d+))"
    r"|(?P<name>\\[A-Za-z]+|\\.)|(?P<joint>[.~\s·]+)|[{}$^]|(?P<literal>\d+\.\d+|.)"
)
_ARGUMENT = r"\s?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_OPTIONS = r"(?:\s?\[[^\[\]]{0,200}\])?"
CALL = re.compile(
    rf"\\(?:(?P<range>(?:SI|qty)range){_OPTIONS}(?P<low>{_ARGUMENT})|(?:SI|qty)(?:list)?|(?P<bare>si|unit|num|ang))"
    rf"{_OPTIONS}(?P<first>{_ARGUMENT})(?(bare)|(?P<second>{_ARGUMENT}))"
)


def unit_text(latex: str) -> str:
    """`\\watt\\per\\meter\\squared\\per\\kelvin` is W/(m²·K)."""
    above: list[str] = []
    below: list[str] = []
    side, per, power, joined = above, False, "", False  # `joined`: the last factor goes on
    for part in _PART.finditer(re.sub(r"\^\{?\\circ(?:\{\})?\}?", "°", latex)):
        name, literal = part["name"], part["literal"]
        exponent = part["group"] or part["power"] or part["value"] or _POWERS.get(name)
        if name == "\\per":
            per, joined = True, False
        elif name in ("\\square", "\\cubic") or (per and name in _POWERS) or part["command"] == "raiseto":
            power = exponent or ""
        elif exponent and side:
            side[-1] += f"({exponent})" if part["command"] == "of" else exponent.translate(SUPERSCRIPTS)
        elif part["joint"] or name in ("\\cdot", "\\textperiodcentered", "\\,", "\\;", "\\ "):
            joined = joined and bool(side) and side[-1].endswith((*"/(°µ",))
        elif literal or (name and name[1:] not in _FONTS):
            text = literal or _PREFIXES.get(name) or _UNITS.get(name) or macro_text(name[1:]) or name[1:]
            if not side or not (joined or text in "/)"):
                side, per = below if per else above, False
                side.append("")
            side[-1] += text
            joined = bool(literal) or name in _PREFIXES
            if not joined:
                side[-1], power = side[-1] + power.translate(SUPERSCRIPTS), ""
    divisor = "·".join(below) if len(below) < 2 else f"({'·'.join(below)})"
    return f"{'·'.join(above) or '1'}/{divisor}" if below else "·".join(above).replace("·%", " %")


def _number(latex: str) -> str:
    text = re.sub(r"\\([A-Za-z]+|.)", lambda match: macro_text(match[1]) or "", latex)
    return re.sub(
        r"(?<![A-Za-z])[eEdD]\+?(-?)0*(\d+)|\^(-?\d+)",
        lambda m: ("" if m[3] else "×10" if m.start() else "10") + (m[3] or m[1] + m[2]).translate(SUPERSCRIPTS),
        re.sub(r"[\s{}$\\~]", "", text).replace("+-", "±").replace("x", "×"),
    )


def quantity_text(command: str, numbers: list[str], unit: str) -> str:
    """What a command prints, given its arguments as LaTeX."""
    values = [_number(value) for number in numbers for value in number.split(";")]
    if command == "\\ang":
        text = "".join(value + mark for value, mark in zip(values, "°′″", strict=False) if value)
    elif len(values) > 1:
        text = ", ".join(values[:-1]) + (" to " if command.endswith("range") else " and ") + values[-1]
    else:
        text = "".join(values)
    unit = unit_text(unit)
    return (text + ("" if unit == "°" else " ") + unit).strip()


def call_text(call: re.Match[str]) -> str:
    """What a match of `CALL` prints."""
    command = "\\" + (call["range"] or call["bare"] or "SI")
    arguments = [argument.strip()[1:-1] for argument in call.group("low", "first", "second") if argument]
    unit = "" if command in ("\\num", "\\ang") else arguments.pop()
    return quantity_text(command, arguments, unit)
