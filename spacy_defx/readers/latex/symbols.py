"""Commands that stand for characters, from pylatexenc's tables."""

import unicodedata

from pylatexenc.latex2text import get_default_latex_context_db
from pylatexenc.latex2text._defaultspecs import unicode_accents_list

from .tokens import names

_SPECS = list(get_default_latex_context_db().iter_macro_specs(["advanced-symbols", "latex-base"]))

SYMBOLS = {
    "\\" + spec.macroname: spec.simplify_repl
    for spec in _SPECS
    if isinstance(spec.simplify_repl, str) and "%" not in spec.simplify_repl and spec.macroname != "today"
} | {
    "\\%": "%",
    "\\$": "\\$",
    "\\textdollar": "\\$",
    "\\-": "",
    "\\S": "§",
    "\\P": "¶",
    "\\pounds": "£",
    "\\euro": "€",
    "\\copyright": "©",
    "\\degree": "°",
    "\\celsius": "°C",
    "\\textcelsius": "°C",
    "\\percent": "%",
    "\\textperiodcentered": "·",
    "\\textasciicircum": "^",
    "\\textunderscore": "_",
    "\\textless": "<",
    "\\textgreater": ">",
    "\\textbar": "|",
    "\\slash": "/",
    "\\hyp": "-",
    "\\TeX": "TeX",
    "\\LaTeX": "LaTeX",
    "\\LaTeXe": "LaTeX2e",
    "\\figurename": "Figure",
    "\\tablename": "Table",
    "\\chaptername": "Chapter",
    "\\appendixname": "Appendix",
}

GREEK = {name for name, text in SYMBOLS.items() if len(text) == 1 and "GREEK" in unicodedata.name(text, "")}
MATH_ONLY = {name for name in GREEK if not name.startswith("\\text")} | set(
    names("""dot ddot hat bar vec tilde overline widehat widetilde frac mathrm mathbf mathit mathcal mathbb mathsf
    mathscr bm boldsymbol nabla partial ell hbar""")
)
ACCENTS = {"\\" + name: mark for name, mark in unicode_accents_list if len(name) == 1}
