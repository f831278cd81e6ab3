"""The commands that bring in other files."""

import re

from .macros import Expander, Handler
from .tokens import PRIMITIVE, TEXT, Token, names

_BARE_NAME = re.compile(r"\S+")


def _include(expander: Expander, command: Token) -> None:
    stream = expander.stream
    stream.optional()
    name = stream.match(_BARE_NAME) or expander.name(stream.argument())
    if command.text in ("\\include", "\\subfile", "\\subfileinclude"):
        stream.push([command.made(PRIMITIVE, "\\@break")])
    if command.text == "\\InputIfFileExists":
        found, missing = stream.argument(long=True), stream.argument(long=True)
        if not expander.includes.find(name):
            stream.push(missing)
            return
        stream.push(found)
    opened = expander.includes.include(command, name.strip('"'), moves=command.text.startswith("\\subfile"))
    if opened and command.text == "\\include":
        stream.push([command.made(PRIMITIVE, "\\@break")])


def _import(expander: Expander, command: Token) -> None:
    expander.stream.take("*")
    folder, name = (expander.name(expander.stream.argument()) for _ in range(2))
    expander.includes.include(command, f"{folder.rstrip('/')}/{name}" if folder else name, moves=True)


def _packages(expander: Expander, command: Token) -> None:
    stream = expander.stream
    stream.optional()
    packages = [name for each in expander.name(stream.argument()).split(",") if (name := each.strip())]
    stream.optional()
    if len(packages) == 1:
        expander.includes.load(command, packages[0], ".cls" if "Class" in command.text else ".sty")
    else:
        stream.push([token for name in packages for token in (command, *command.braced([command.made(TEXT, name)]))])


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(names("input include subfile subfileinclude loadglsentries InputIfFileExists"), _include),
    **dict.fromkeys(names("import subimport inputfrom subinputfrom includefrom subincludefrom"), _import),
    **dict.fromkeys(names("usepackage RequirePackage LoadClass LoadClassWithOptions"), _packages),
}
