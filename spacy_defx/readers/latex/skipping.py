"""Passes over what leaves no text: code, pictures, lengths and settings."""

import re

from .commands import SKIPPED
from .macros import Expander
from .stream import Stream
from .tokens import COMMAND, END, OPEN, PRIMITIVE, Token, names, spelled

LENGTH = re.compile(r"[-+]?(?:\d{1,9}(?:\.\d*)?|\.\d+) ?(?:true)?(?:pt|cm|mm|em|ex|in|bp|pc|mu|zw|zh|fil+)\b")
_ASSIGNMENT = re.compile(rf"(?:= ?|to )?{LENGTH.pattern}(?: (?:plus|minus) {LENGTH.pattern})*|=-?\d+")
_SPACING = re.compile(rf"\*?\[ ?(?:{LENGTH.pattern} ?\]|[-+]?[\d.]*$)|\*")
_SETTING = re.compile(r"\\(?:set[a-z]{4,}|\w*(?:setup|style|options|label|path)|\w{3,}set)", re.IGNORECASE)
_KEY = re.compile(r"[\w .-]*=|\S*[:/]\S*$")
_FONTS = names("bf it rm sf tt sc sl em bfseries itshape rmfamily sffamily ttfamily scshape upshape normalfont")


def drop_unknown(stream: Stream, command: Token) -> None:
    """Drop the options, lengths and settings of a command without a definition. Other text in braces stays."""
    if stream.peek().text.startswith("["):
        stream.optional()
    if _SETTING.fullmatch(command.text) and stream.peek().kind == OPEN:
        argument = stream.argument()
        if not _KEY.match(spelled(argument)):
            stream.push(argument)
    elif stream.peek().kind == OPEN:
        stream.next()  # braces mean nothing in prose
        if LENGTH.fullmatch(stream.peek().text):
            stream.next()
    elif not stream.match(_ASSIGNMENT) and command.text in _FONTS:
        stream.skip_spaces()


def drop_line_spacing(stream: Stream) -> None:
    """Drop the `*` and the `[2mm]` of a line break. Other brackets start the next line."""
    found = stream.match(_SPACING)
    if "[" in found and "]" not in found:
        stream.until("]")


def skip_environment(expander: Expander, begin: Token, name: str) -> None:
    """Pass over code, a picture or a bibliography, whose end may stand in a macro."""
    stream, macros, closer = expander.stream, expander.macros, f"\\end{{{name}}}"
    if name not in SKIPPED and not begin.depth and not stream.rereads:
        depth = 0 if stream.skip_past(begin, closer) else 1
    else:
        depth = 1
        while depth and (token := stream.next()).kind != END:
            if token.kind in (COMMAND, PRIMITIVE):
                depth += (token.text == begin.text) - (token.text == closer)
                if token.text in macros and closer in macros[token.text].latex:
                    stream.last = token
                    expander.expand(token, macros[token.text])
    if depth:
        stream.warn(begin, f"{begin.text} has no {closer}; the rest of the file is skipped")
