"""Entries of nomencl, glossaries and acronym: rows for the symbols, and text for the commands that use them."""

import re

from .macros import Expander, Handler, is_bare_math
from .stream import Stream
from .tokens import COMMAND, DOLLAR, END, OPEN, PRIMITIVE, TEXT, Token, names, spelled

# For each command that uses an entry, the fields that it prefers to the entry's text.
_USES = {
    **dict.fromkeys(names("gls glstext glsentrytext acrshort glsxtrshort glsentryshort ac acs"), "text"),
    **dict.fromkeys(names("glspl glsplural glsentryplural acrshortpl glsxtrshortpl acp acsp"), "plural"),
    **dict.fromkeys(names("acrlong glsxtrlong glsentrylong acl acrlongpl aclp"), "long"),
    **dict.fromkeys(names("acrfull glsxtrfull glsentryfull glsfirst acf"), "first"),
    **dict.fromkeys(names("glssymbol glsentrysymbol"), "symbol"),
    **dict.fromkeys(names("glsdesc glsentrydesc"), "description"),
    **dict.fromkeys(names("glsname glsentryname"), "name"),
}


def _fields(stream: Stream, tokens: list[Token] | None) -> dict[str, list[Token]]:
    """The values of `key=value, key={value}`."""
    fields = {}
    stream.push([*(tokens or []), stream.last.made(TEXT, ","), stream.last.made(END, "")])
    while (key := stream.until("=")) is not None:
        stream.skip_spaces()
        value = stream.argument(long=True) if stream.peek().kind == OPEN else []
        fields[spelled(key).rpartition(",")[2].strip()] = value + (stream.until(",") or [])
    while stream.next().kind != END:
        pass
    return fields


def _as_math(command: Token, tokens: list[Token]) -> list[Token]:
    if is_bare_math(tokens) or re.fullmatch("[A-Za-z]", spelled(tokens)):
        return [command.made(PRIMITIVE, "\\ensuremath"), *command.braced(tokens)]
    return tokens


def _is_math(expander: Expander, tokens: list[Token]) -> bool:
    text = spelled(tokens)
    if macro := expander.macros.get(text):
        tokens, text = macro.body, macro.latex
    marked = any(token.kind == DOLLAR for token in tokens[:2]) or text.startswith(("\\ensuremath", "\\("))
    return marked or is_bare_math(tokens)


def _row(expander: Expander, command: Token, symbol: list[Token], *cells: list[Token]) -> None:
    row = _as_math(command, symbol)
    for cell in filter(None, cells):
        row = [*row, command.made(PRIMITIVE, "\\@cell"), *cell]
    expander.stream.push([command.made(PRIMITIVE, "\\@aside"), *command.braced(row)])


def _nomenclature(expander: Expander, command: Token) -> None:
    stream = expander.stream
    stream.optional()
    symbol, cells = stream.argument(), [stream.argument()]
    while len(cells) < 3 and stream.peek().kind == OPEN:  # the unit and the note of nomentbl
        cells.append(stream.argument())
    _row(expander, command, symbol, *cells)


def _entry(expander: Expander, command: Token) -> None:
    stream = expander.stream
    options = stream.optional()
    key = expander.name(stream.argument())
    if command.text == "\\glsxtrnewsymbol":
        fields = {"name": _as_math(command, stream.argument())} | _fields(stream, options)
    else:
        fields = _fields(stream, stream.argument(long=True))
    if command.text == "\\longnewglossaryentry":
        fields["description"] = stream.argument(long=True)
    expander.entries[key] = fields
    name, symbol, description = (fields.get(field, []) for field in ("name", "symbol", "description"))
    unit = fields.get("unit") or fields.get("user1") or []
    if _is_math(expander, name) or (not symbol and "symbol" in spelled(fields.get("type", []))):
        _row(expander, command, name, description, unit or symbol)
    elif symbol:
        _row(expander, command, symbol, description or name, unit)


def _acronym(expander: Expander, command: Token) -> None:
    stream = expander.stream
    fields = _fields(stream, stream.optional())
    key = stream.argument()
    short = (stream.optional() or key) if command.text in ("\\acro", "\\acrodef", "\\newacro") else stream.argument()
    long = stream.argument()
    first = [*long, command.made(COMMAND, "\\ "), command.made(TEXT, "("), *short, command.made(TEXT, ")")]
    expander.entries[expander.name(key)] = {"name": short, "long": long, "first": first} | fields


def _use(expander: Expander, command: Token) -> None:
    stream, field = expander.stream, _USES[command.text.lower()]
    stream.take("*")
    stream.optional()
    key = stream.argument()
    call = stream.call(command)
    fields = expander.entries.get(expander.name(key), {})
    tokens = call.stamp(fields.get(field) or fields.get("text") or fields.get("name") or key)
    if field == "plural" and field not in fields:
        tokens.append(call.made(TEXT, "s"))
    if command.text[1].isupper() and tokens and tokens[0].kind == TEXT:
        tokens[0].text = tokens[0].text[0].upper() + tokens[0].text[1:]
    stream.push([call.made(PRIMITIVE, "\\ensuremath"), *call.braced(tokens)] if is_bare_math(tokens) else tokens)


def _link(expander: Expander, command: Token) -> None:
    expander.stream.optional()
    expander.stream.argument()


HANDLERS: dict[str, Handler] = {
    "\\nomenclature": _nomenclature,
    **dict.fromkeys(names("newglossaryentry storeglosentry longnewglossaryentry glsxtrnewsymbol"), _entry),
    **dict.fromkeys(names("newacronym newabbreviation acro acrodef newacro"), _acronym),
    **dict.fromkeys([*_USES, *("\\" + name[1:].capitalize() for name in _USES), "\\GLS"], _use),
    **dict.fromkeys(names("glslink glsdisp"), _link),
}
