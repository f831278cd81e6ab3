"""A nomenclature, as a LaTeX document."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from ..result import Result
from .layout import lay_out_symbol
from .tex import math, prose

PREAMBLE = r"""% Compile with pdflatex. Japanese needs lualatex and the luatexja package.
\documentclass{article}
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,amssymb,array,longtable,iftex}
\ifluatex
  \IfFileExists{luatexja.sty}{\usepackage{luatexja}\newcommand{\japanese}[1]{##1}}{}
\else
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\fi
\providecommand{\japanese}[1]{\PackageWarning{defx}{Japanese needs lualatex and luatexja}[Japanese: use lualatex]}
\newcolumntype{L}[1]{>{\raggedright\arraybackslash}p{#1\linewidth}}
\begin{document}
\section*{Nomenclature}
"""


def _order(symbol: dict[str, Any]) -> tuple[bool, str, str]:
    """Latin letters, then Greek ones, whatever their font and accents."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", symbol["display"])))
    return not letters[:1].isascii(), letters.casefold(), symbol["display"]


def _lines(result: Result) -> Iterator[str]:
    yield rf"\subsection*{{{prose(result.id)}}}"
    rows, undefined = [], []
    for symbol in sorted(result.symbols, key=_order):
        name = f"${math(lay_out_symbol(symbol['symbol'])) or '{}'}$"
        for rank, definition in enumerate(symbol["definitions"]):
            rows.append(rf"{'' if rank else name} & {prose(definition['text'])} & {prose(definition['unit'] or '')} \\")
        if not symbol["definitions"]:
            undefined.append(rf"% {name} & & \\")
    if rows:
        yield from (r"\begin{longtable}{@{}L{.16}L{.58}L{.2}@{}}", *rows, r"\end{longtable}")
    else:
        yield "No definition found."
    if undefined:
        yield from ("% Rows for the symbols with no definition:", *undefined)


def write(results: Iterable[Result]) -> Iterator[str]:
    yield PREAMBLE
    for result in results:
        yield "\n" + "\n".join(_lines(result)) + "\n"
    yield "\n\\end{document}\n"
