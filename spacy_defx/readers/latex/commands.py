"""What the commands of LaTeX and of common packages leave of their arguments."""

from pylatexenc.latexwalker import get_default_latex_context_db

from .macros import Macro, template
from .tokens import names


def _all(words: str, spec: str, body: str = "") -> dict[str, Macro]:
    return dict.fromkeys(names(words), template(spec, body))


def _environments(words: str) -> set[str]:
    return {name + star for name in words.split() for star in ("", "*")}


DISPLAYS = _environments(
    """equation eqnarray align alignat xalignat flalign gather multline displaymath dmath dgroup IEEEeqnarray empheq
    numcases subnumcases subeqnarray"""
)
TABLES = _environments(
    """tabular tabularx tabulary longtable supertabular xtabular xltabular tabu longtabu tblr longtblr talltblr
    NiceTabular tabbing deluxetable"""
)
FLOATS = _environments(
    "figure table wrapfigure wraptable marginfigure margintable sidewaysfigure sidewaystable SCfigure algorithm"
)
VERBATIM = _environments(
    "verbatim Verbatim BVerbatim lstlisting minted comment filecontents spverbatim pycode luacode tcblisting CCSXML"
)
SKIPPED = _environments(
    """tikzpicture pgfpicture picture pspicture circuitikz tikzcd overpic asy forest thebibliography theindex alltt
    algorithmic"""
)
INLINE = _environments(
    """subequations linenomath small footnotesize scriptsize tiny large Large normalsize fleqn widetext sloppypar em
    otherlanguage CJK spacing singlespace onehalfspace doublespace samepage"""
)
# The arguments of environments. Any other one may have options in brackets.
ENVIRONMENT_ARGUMENTS = {
    **dict.fromkeys(DISPLAYS, ""),
    **dict.fromkeys(TABLES - {"tabbing"}, "[{"),
    **dict.fromkeys(("tabular*", "tabularx", "tabulary", "xltabular"), "{[{"),
    **dict.fromkeys(_environments("alignat xalignat IEEEeqnarray empheq"), "[{"),
    **dict.fromkeys(_environments("minipage subfigure subtable"), "[[[{"),
    **dict.fromkeys(_environments("wrapfigure wraptable"), "[{[{"),
    **dict.fromkeys(_environments("multicols spacing otherlanguage adjustbox addmargin labeling"), "[{"),
    **dict.fromkeys(_environments("textblock"), "{[("),
    **dict.fromkeys(_environments("list adjustwidth CJK"), "{{"),
}

_KNOWN = {
    spec.macroname: getattr(spec.args_parser, "argspec", "")
    for spec in get_default_latex_context_db().iter_macro_specs()
}
_CITATIONS = {
    "\\" + name: template(spec, "\\@cited") for name, spec in _KNOWN.items() if "cite" in name.lower()
} | _all(
    """parencite Parencite textcite Textcite autocite Autocite footcite footfullcite fullcite supercite smartcite
    sidecite citetitle citeonline onlinecite citeA citeN citeNP shortcite nocite upcite""",
    "*[[{",
    "\\@cited",
)
_REFERENCES = {
    **_all("ref pageref vref subref labelcref nameref", "*{", "1"),
    **_all("eqref", "*{", "(1)"),
    **_all("cref Cref autoref Autoref cpageref Cpageref Vref", "*{", "Ref. 1"),
    **_all("crefrange Crefrange", "*{{", "Ref. 1"),
}
_LAYOUT = {
    **_all("label index glsadd pagestyle thispagestyle bibliography bibliographystyle addbibresource", "[{"),
    **_all("includegraphics includepdf includesvg includestandalone lstinputlisting verbatiminput", "*[[{"),
    **_all("vspace enlargethispage", "*{"),
    **_all("hspace", "*{", " "),
    **_all("color", "[{"),
    **_all("textcolor colorbox", "[{+", "#3"),
    **_all("xspace protect", ""),
}
_ASIDES = {
    **_all("footnote footnotetext marginpar sidenote endnote tablefootnote", "[[+", "\\@aside{#3}"),
    **_all("marginnote", "[+[", "\\@aside{#2}"),
}

# In text and in math alike.
COMMON = {
    **{
        "\\" + name: template(_KNOWN[name])
        for name in ("setlength", "setcounter", "hypersetup", "definecolor", "providecolor", "colorlet", "pagecolor")
    },
    **_CITATIONS,
    **_REFERENCES,
    **_LAYOUT,
    **_ASIDES,
    **_all("relax NoValue BooleanTrue BooleanFalse empty @empty nonumber notag allowbreak nobreak strut qedhere", ""),
    **_all("begingroup endgroup global long unskip ignorespaces displaystyle textstyle mathstrut", ""),
    **_all("tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge IEEEeqnarraynumspace", ""),
    **_all("allowdisplaybreaks displaybreak pagebreak nopagebreak footnotemark IEEEnonumber IEEEyesnumber", "["),
    **_all("tag phantom hphantom vphantom noalign stepcounter refstepcounter mspace", "*{"),
    **_all("addtolength addtocounter settowidth numberwithin counterwithin counterwithout fontsize", "*{{"),
    **_all("rule", "[{{"),
    **_all("todo", "[+"),
    **_all("hyperref", "[+", "#2"),
    **_all("href hyperlink hypertarget foreignlanguage", "[{+", "#3"),
    **_all("texorpdfstring", "{{", "#1"),
    **_all("textsubscript", "{", "\\ensuremath{_{\\text{#1}}}"),
    **_all("textsuperscript", "{", "\\ensuremath{^{\\text{#1}}}"),
    **{f"\\{name}": template("", f"\\begin{{{name}}}") for name in DISPLAYS},
    **{f"\\end{name}": template("", f"\\end{{{name}}}") for name in DISPLAYS},
}

_BLOCKS = {
    **_all("part chapter section subsection subsubsection paragraph subparagraph", "*[{", "\\@break#3\\@break"),
    **_all("addpart addchap addsec bmhead frametitle", "*[{", "\\@break#3\\@break"),
    **_all("title Title subtitle caption subcaption tablecaption topcaption", "*[+", "\\@aside{#3}"),
    **_all("captionof", "*{[+", "\\@aside{#4}"),
    **_all("maketitle tableofcontents listoffigures listoftables", "", "\\@break"),
    **_all("printbibliography printindex printnomenclature printglossary printglossaries", "[", "\\@break"),
    **_all("nomunit", "{", "\\@cell#1"),
}

TEXT = {
    **_BLOCKS,
    **_all("abstract keyword keywords", "+", "\\@aside{#1}"),
    **_all("author Author date address affiliation affil institute email ead thanks AuthorNames", "*[+"),
    **_all("graphicspath lstset sisetup tikzset pgfplotsset geometry newgeometry usetikzlibrary urlstyle", "+"),
    **_all("pagenumbering selectlanguage markright linespread setstretch typeout includeonly hyphenation", "{"),
    **_all("arabic roman Roman alph Alph value usecounter ding cline hhline fontfamily fontseries fontshape", "{"),
    **_all("theoremstyle epsfig epsfbox chemfig special usebox newsavebox newlength setchapterstyle pagelayout", "{"),
    **_all("captionsetup setlist fancyhead fancyfoot fancyhf rowcolor cellcolor arrayrulecolor qrcode tikz", "*[{"),
    **_all("setchapterpreamble setchapterimage chapterimage", "[+"),
    **_all("markboth PassOptionsToPackage addtocontents inputminted pdfbookmark sbox savebox", "[{{"),
    **_all("addcontentsline crefname Crefname specialrule rowcolors", "{{{"),
    **_all("newcounter", "{["),
    **_all("newtheorem", "*{[{["),
    **_all("newcolumntype", "{[+"),
    **_all("toprule midrule bottomrule addlinespace", "["),
    **_all("cmidrule", "[({"),
    **_all("multicolumn", "{{+", "#3"),
    **_all("multirow", "[{[{[+", "#6"),
    **_all("makecell thead shortstack", "*[+", "\\begin{tabular}{c}#3\\end{tabular}"),
    **_all("parbox", "[[[{+", "#5"),
    **_all("makebox framebox", "([[+", "#4"),
    **_all("raisebox scalebox rotatebox adjustbox", "[{[[", ""),
    **_all("resizebox fcolorbox", "*[{{"),
    **_all("subfloat subfigure", "[[", "\\@aside{#1}"),
    **_all("enquote", "*+", "“#2”"),
    **_all("ruby", "[{{", "#2"),
    **_all("addto", "{+", "\\ifstrequal{#1}{\\captionsenglish}{#2}{}"),
    **_all("url", "{", "#1"),
    **_all("newline hfill hfil quad qquad enspace enskip thinspace space nobreakspace and sep dotfill", "", "~"),
    **_all("linebreak", "[", "~"),
    **_all("par newpage clearpage cleardoublepage", "", "\\@par"),
}

MATH = {
    **_all("$", "", "\\mathdollar"),
    **_all("par", "", "\n\n"),
    **_all("intertext shortintertext", "+", "\\end{displaymath}#1\\begin{displaymath}"),
    **_all("lefteqn smash mathllap mathrlap mathclap", "[{", "{#2}"),
    **_all("raisebox scalebox", "{[[{", "\\text{#4}"),
    **_all("resizebox", "*{{{", "\\text{#4}"),
}

BOUNDARIES = {*_BLOCKS, "\\item", "\\@break", "\\@par", "\\@cell", "\\@endaside"}  # no math reaches past these
# Users redefine these to change how they look, which leaves their meaning as it is.
FIXED = {
    *BOUNDARIES,
    *_CITATIONS,
    *_LAYOUT,
    *_ASIDES,
    *names("ref eqref cref Cref autoref par input include begin end ensuremath \\ [ ] ( )"),
    *(f"\\begin{{{name}}}" for name in DISPLAYS | TABLES | FLOATS | VERBATIM | SKIPPED),
    *names("document abstract itemize enumerate description", "\\begin{%s}"),
}
