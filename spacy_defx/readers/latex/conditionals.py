"""Conditionals. Where the outcome depends on typesetting, the first branch is read."""

import re

from .macros import NO_VALUE, TRUE, Expander, Handler, template
from .tokens import COMMAND, END, OPEN, PRIMITIVE, TEXT, Token, names, spelled

_NUMBER = re.compile(r"(\d{1,9}) ?([<=>]) ?(\d{1,9})")
_COMPARISON = re.compile(r"[-\d. ]*[<=>][-\d. ]*(?:pt|cm|mm|em|ex|in)?")
_FALSE = names("iffalse ifdraft ifvmode ifinner ifvoid ifeof")
_TEX = _FALSE + names(
    """if ifx iftrue ifmmode ifdefined ifcsname ifnum ifdim ifodd ifcase ifcat ifhmode ifhbox ifvbox ifpdf ifxetex
    ifluatex ifPDFTeX ifXeTeX ifLuaTeX"""
)


def _opens(expander: Expander, name: str) -> bool:
    """Whether a command needs a \\fi. Those of ifthen and etoolbox take their branches as arguments instead."""
    if name in _TEX or name in expander.flags:
        return True
    unknown = name != "\\iff" and name not in expander.macros and name not in HANDLERS
    return name.startswith("\\if") and unknown and expander.stream.peek().kind != OPEN


def _skip(expander: Expander, command: Token, *, to_else: bool) -> None:
    stream = expander.stream
    depth = 0
    while (token := stream.next()).kind != END:
        if token.kind not in (COMMAND, PRIMITIVE):
            continue
        if token.text == "\\newif":
            stream.single()
        elif token.text == "\\fi":
            if not depth:
                return
            depth -= 1
        elif token.text == "\\else" and to_else and not depth:
            expander.open_conditionals += 1
            return
        elif token.text.startswith("\\if"):
            depth += _opens(expander, token.text)
    stream.back(token)
    stream.warn(command, f"{command.text} has no \\fi; the rest of the file is skipped")


def _meaning(expander: Expander, token: Token) -> str | None:
    """What \\ifx compares. None stands for a command without a definition."""
    if macro := expander.macros.get(token.text):
        return macro.latex
    if token.text in ("\\empty", "\\@empty"):
        return ""
    return token.text if token.kind != COMMAND or token.text in expander.standard[False] else None


def _outcome(expander: Expander, name: str) -> bool:
    stream = expander.stream
    if name == "\\ifmmode":
        return expander.in_math
    if name == "\\ifdefined":
        return _meaning(expander, stream.single()) is not None
    if name == "\\ifcsname":
        return "\\" + expander.name(stream.until("\\endcsname")) in expander.macros
    if name == "\\if" and stream.match(re.compile("0(?!0)")):  # the idiom `\\if0 … \\fi`
        return False
    if name in ("\\if", "\\ifx", "\\ifcat"):
        return _meaning(expander, stream.single()) == _meaning(expander, stream.single())
    if name in ("\\ifnum", "\\ifdim"):
        stream.skip_spaces()
        left = expander.name([stream.next()]) if stream.peek().kind == COMMAND else ""
        if found := _NUMBER.fullmatch((left + stream.match(_COMPARISON)).strip()):
            difference = int(found[1]) - int(found[3])
            return {"<": difference < 0, "=": difference == 0, ">": difference > 0}[found[2]]
    return name not in _FALSE


def _if(expander: Expander, command: Token) -> None:
    if _outcome(expander, command.text):
        expander.open_conditionals += 1
    else:
        _skip(expander, command, to_else=True)


def _else(expander: Expander, command: Token) -> None:
    if expander.open_conditionals:
        expander.open_conditionals -= 1
        _skip(expander, command, to_else=False)


def _fi(expander: Expander, command: Token) -> None:
    expander.open_conditionals = max(0, expander.open_conditionals - 1)


def _newif(expander: Expander, command: Token) -> None:
    name = expander.stream.command_name()
    expander.flags[name] = False
    expander.macros[name] = template("", "\\iffalse")
    for value in ("true", "false"):
        expander.macros[f"\\{name[3:]}{value}"] = setter = template("", f"\\let\\flag\\if{value}")
        setter.body[1] = command.made(COMMAND, name)


def _set_boolean(expander: Expander, command: Token) -> None:
    name = expander.name(expander.stream.argument())
    value = expander.name(expander.stream.argument()) if command.text.startswith("\\set") else command.text
    expander.flags["\\if" + name] = value.endswith("true")


def _test(expander: Expander, tokens: list[Token]) -> bool:
    """The outcome of an \\ifthenelse test."""
    stream = expander.stream
    stream.push([*tokens, stream.last.made(END, "")])
    negated = stream.take("\\not") or stream.take("\\NOT")
    name = stream.single().text
    first, second = expander.name(stream.argument()), expander.name(stream.argument())
    while stream.next().kind != END:
        pass
    outcomes = {
        "\\equal": first == second,
        "\\isempty": not first,
        "\\boolean": expander.flags.get("\\if" + first, False),
    }
    return outcomes.get(name, not negated) != negated


def _choose(expander: Expander, command: Token) -> None:
    """A conditional whose branches are arguments."""
    stream, name = expander.stream, command.text
    test = [] if name == "\\@ifstar" else stream.argument()
    other = stream.argument() if name == "\\ifstrequal" else []
    ending = re.search("(?:TF|T|F)$", name)
    branches = {letter: stream.argument(long=True) for letter in (ending[0] if ending else "TF")}
    if name == "\\ifthenelse":
        outcome = _test(expander, test)
    elif name == "\\@ifstar":
        outcome = stream.take("*")
    elif name == "\\@ifnextchar":
        stream.skip_spaces()
        after = stream.peek()
        outcome = spelled(test) == (after.text[0] if after.kind == TEXT else after.text)
    elif name == "\\IfFileExists":
        outcome = expander.includes.find(expander.name(test)) is not None
    elif name == "\\@ifundefined":
        outcome = "\\" + expander.name(test) not in expander.macros
    elif name in ("\\ifdef", "\\ifundef"):
        outcome = (spelled(test) in expander.macros) == (name == "\\ifdef")
    elif name in ("\\iftoggle", "\\ifbool"):
        outcome = expander.flags.get("\\if" + expander.name(test), False)
    elif name.startswith("\\IfBoolean"):
        outcome = spelled(test) == TRUE
    elif "Value" in name:
        outcome = (spelled(test) == NO_VALUE) == name.startswith("\\IfNo")
    else:
        outcome = spelled(test) == spelled(other)
    stream.push(branches.get("T" if outcome else "F", []))


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_TEX, _if),
    "\\else": _else,
    "\\fi": _fi,
    "\\newif": _newif,
    **dict.fromkeys(names("setboolean setbool settoggle toggletrue togglefalse booltrue boolfalse"), _set_boolean),
    **dict.fromkeys(names("ifthenelse ifstrequal ifstrempty ifblank ifdef ifundef iftoggle ifbool"), _choose),
    **dict.fromkeys(names("@ifstar @ifnextchar @ifundefined IfFileExists"), _choose),
    **{f"\\If{test}{ending}": _choose for test in ("Boolean", "Value", "NoValue") for ending in ("TF", "T", "F")},
}
