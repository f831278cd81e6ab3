"""The commands with which users define macros and environments."""

import re

from .commands import FIXED
from .macros import Expander, Handler, Macro, Parameter, parameters
from .tokens import COMMAND, END, OPEN, PAR, PARAMETER, PRIMITIVE, SPACE, Token, lex, spelled

_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_XPARSE = re.compile(rf"[>=]{_GROUP}|([mvos])|O{_GROUP}|t(.)|[dr](.)(.)|[DR](.)(.){_GROUP}|[+! ]|(.)")


def _define(expander: Expander, command: Token, name: str, macro: Macro) -> None:
    """Keep the standard meaning where the new one is about typesetting, which is out of this reader's reach."""
    standard = name in expander.standard[False]
    if not name or name in FIXED or (standard and any(t.kind == COMMAND and "@" in t.text for t in macro.body)):
        return
    if not command.text.lower().startswith("\\provide") or not (standard or name in expander.macros):
        expander.macros[name] = macro


def _latex_parameters(expander: Expander) -> list[Parameter]:
    count = spelled(expander.stream.optional() or [])
    default = expander.stream.optional()
    result = parameters("+" * int(count)) if re.fullmatch("[0-9]", count) else []
    if result and default is not None:
        result[0] = Parameter("[", ("[", "]"), default)
    return result


def _xparse_parameters(expander: Expander) -> list[Parameter] | None:
    """None if the specification has a kind of argument that is not supported."""
    result = []
    for match in _XPARSE.finditer(spelled(expander.stream.argument())):
        _, letter, default, flag, opener, closer, opener_, closer_, default_, other = match.groups()
        if other:
            return None
        if letter:
            result += parameters({"o": "[", "s": "*"}.get(letter, "+"))
        elif flag:
            result.append(Parameter("*", (flag,)))
        elif opener:
            result.append(Parameter("[", (opener, closer)))
        elif opener_:
            result.append(Parameter("[", (opener_, closer_), list(lex(default_))))
        elif default is not None:
            result.append(Parameter("[", ("[", "]"), list(lex(default))))
    return result


def _parameters(expander: Expander, command: Token) -> list[Parameter] | None:
    return _xparse_parameters(expander) if "Document" in command.text else _latex_parameters(expander)


def _command(expander: Expander, command: Token) -> None:
    expander.stream.take("*")
    name = expander.stream.command_name()
    found = _parameters(expander, command)
    body = expander.stream.argument(long=True)
    if found is not None:
        _define(expander, command, name, Macro(found, body))


def _environment(expander: Expander, command: Token) -> None:
    expander.stream.take("*")
    name = expander.name(expander.stream.argument())
    found = _parameters(expander, command)
    begin, end = expander.stream.argument(long=True), expander.stream.argument(long=True)
    if command.text == "\\lstnewenvironment" or any(t.text in ("\\verbatim", "\\comment") for t in begin):
        expander.listings.add(name)
    elif found is not None and f"\\begin{{{name}}}" not in FIXED:
        expander.macros[f"\\begin{{{name}}}"] = Macro(found, begin)
        expander.macros[f"\\end{{{name}}}"] = Macro([], end)


def _listing(expander: Expander, command: Token) -> None:
    expander.listings.add(expander.name(expander.stream.argument()))
    if command.text == "\\DefineVerbatimEnvironment":
        expander.stream.argument()
        expander.stream.argument()


def _def(expander: Expander, command: Token) -> None:
    stream = expander.stream
    name = stream.single()
    stream.skip_spaces()
    delimiters: list[list[str]] = [[]]  # before the first parameter, and after each one
    while stream.peek().kind not in (OPEN, PAR, END):
        token = stream.next()
        if token.kind == PARAMETER:
            delimiters.append([])
        else:
            delimiters[-1].append(" " if token.kind == SPACE else token.text)
    body = stream.argument(long=True)
    if command.text in ("\\edef", "\\xdef") and name.text in expander.macros:
        old = expander.macros[name.text].body
        stream.afford(command, len(old) * sum(token.text == name.text for token in body))
        body = [each for token in body for each in (old if token.text == name.text else [token])]
    found = [Parameter("u", tuple(marks)) if marks else Parameter("+") for marks in delimiters[1:]]
    if name.kind == COMMAND:
        _define(expander, command, name.text, Macro(found, body, prefix=delimiters[0]))


def _let(expander: Expander, command: Token) -> None:
    name = expander.stream.single()
    expander.stream.take("=")
    value = expander.stream.single()
    if name.kind != COMMAND or value.kind == END:
        return
    if value.text in ("\\iftrue", "\\iffalse"):
        expander.flags[name.text] = value.text == "\\iftrue"
    if value.text in ("\\relax", "\\undefined", "\\@undefined"):
        expander.macros.pop(name.text, None)
    else:
        alias = Macro([], [value.made(PRIMITIVE, value.text) if value.kind == COMMAND else value], is_alias=True)
        _define(expander, command, name.text, expander.macros.get(value.text, alias))


def _operator(expander: Expander, command: Token) -> None:
    expander.stream.take("*")
    name = expander.stream.command_name()
    body = [command.made(PRIMITIVE, "\\operatorname"), *command.braced(expander.stream.argument())]
    _define(expander, command, name, Macro([], body))


def _delimiters(expander: Expander, command: Token) -> None:
    name = expander.stream.command_name()
    left, right = expander.stream.argument(), expander.stream.argument()
    _define(expander, command, name, Macro(parameters("*[{"), [*left, command.made(PARAMETER, "#3"), *right]))


def _csname(expander: Expander, command: Token) -> None:
    name = expander.name(expander.stream.until("\\endcsname"))
    expander.stream.push([expander.stream.call(command).made(COMMAND, "\\" + name)])


def _expandafter(expander: Expander, command: Token) -> None:
    stream = expander.stream
    held = []
    while command.text == "\\expandafter" and (first := stream.single()).kind != END:
        held.append(first)
        if (command := stream.single()).kind == END:
            break
        if command.text == "\\csname":
            _csname(expander, command)
        elif command.kind == COMMAND and command.text in expander.macros:
            expander.expand(command, expander.macros[command.text])
        elif command.text != "\\expandafter":
            stream.back(command)
    stream.push(held)


def _computed_environment(expander: Expander, command: Token) -> None:
    name = expander.name(expander.stream.argument())
    expander.stream.push([expander.stream.call(command).made(COMMAND, f"{command.text}{{{name}}}")])


_VERBS = ("New", "Renew", "Provide", "Declare")
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand"), _command),
    **dict.fromkeys(("\\newrobustcmd", "\\renewrobustcmd"), _command),
    **{f"\\{verb}{kind}DocumentCommand": _command for verb in _VERBS for kind in ("", "Expandable")},
    **dict.fromkeys(("\\newenvironment", "\\renewenvironment", "\\lstnewenvironment"), _environment),
    **{f"\\{verb}DocumentEnvironment": _environment for verb in _VERBS},
    **dict.fromkeys(("\\DefineVerbatimEnvironment", "\\excludecomment"), _listing),
    **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), _def),
    **dict.fromkeys(("\\begin", "\\end"), _computed_environment),
    "\\let": _let,
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _delimiters,
    "\\csname": _csname,
    "\\expandafter": _expandafter,
}
