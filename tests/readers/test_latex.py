"""What one LaTeX file reads as."""

import random
import re

import pytest

from spacy_defx.errors import DefxError
from spacy_defx.readers.latex import read_latex


@pytest.fixture
def read(tmp_path):
    def read(latex):
        path = tmp_path / "a.tex"
        path.write_bytes(latex.encode())
        return read_latex(path, root=tmp_path, encoding="utf-8")

    return read


PROSE = [
    ("One  two\n three.\n \n\nFour.", "One two three.\n\nFour."),
    ("\ufeffOne\r\ntwo\xa0three\r\n\r\nFour\r\rFive", "One two three\n\nFour\n\nFive"),
    ("流れの\n速度 $u$ と 圧力", "流れの速度 $u$ と 圧力"),
    ("flu% no\n  id\n% nor this\nflows % x\n\nNext", "fluid flows\n\nNext"),
    (r"P\'eclet, Schr\"{o}der, na\"\i ve, \c c, Wei\ss e, {\AA}", "Péclet, Schröder, naïve, ç, Weiße, Å"),
    ("Pe\u0301clet", "Péclet"),
    (r"1--2---``a'' `b' Ohm's 5\% \$3 a~b \& \textdegree C", "1–2—“a” ‘b’ Ohm's 5% \\$3 a b & °C"),
    (r"\textbf{a} ({\bf b}) \emph{c} \textcolor{red}{d} \unheardof[x]{e}", "a (b) c d e"),
    (r"Flow~\cite[p.~2]{k}, heat (\citep{k}) and\index{x}\label{y} mass \parencite{k}.", "Flow, heat and mass."),
    (r"\ref{a} \eqref{b} \cref{c}", "1 (1) Ref. 1"),
    (r"\section*[s]{Heat}\label{h} Text\footnote{Note.} goes on.", "Heat\n\nText goes on.\n\nNote."),
    (r"A \begin{figure}[h]\includegraphics[width=2cm]{f}\caption{Rig}\end{figure} b", "A b\n\nRig"),
    (r"a\vskip 2mm plus 1pt b \parindent=0pt c\\[2ex]d \floatsetup{x=y} e", "a b c d e"),
    (
        r"\href{http://x.example/a%20b}{A link} and \url{http://x.example/~a%20b} too",
        "A link and http://x.example/~a%20b too",
    ),
    ("a\n\\begin{lstlisting}\ncost = $1 { 5% \\end{lstlisting} $b$ c", "a $b$ c"),
    (r"a \verb|$%{| b \lstinline{$x} c", "a b c"),
    (r"\lstnewenvironment{code}{}{}a \begin{code}$ %\end{code} b", "a b"),
    (r"\newenvironment{pic}{\begin{tikzpicture}}{\end{tikzpicture}}a \begin{pic}\node{$x$};\end{pic} b", "a b"),
    (r"a \begin{comment}x\end{comment}\begin{thebibliography}{9}\bibitem{k} K\end{thebibliography}", "a"),
    (r"a \iffalse x \ifx\a\b y\fi $z \iff w$ \else b \fi c \if0 x \fi", "a b c"),
    (r"\newif\iflong \iflong x\else a\fi \longtrue\iflong b\else y\fi", "a b"),
    (r"\ifthenelse{\equal{a}{b}}{x}{y} \ifx\nothing\undefined z\fi", "y z"),
    (
        r"\documentclass{book}\title{Heat}\author{Me}junk $\begin{document}\begin{abstract}A\end{abstract}"
        r"B\end{document}C",
        "Heat\n\nA\n\nB",
    ),
    (r"\SI{300}{\kelvin}, \si{\watt\per\meter\squared\per\kelvin}, \si{kg.m^{-3}}", "300 K, W/(m²·K), kg·m⁻³"),
    (r"\num{1.5e-3}, \qtyrange{1}{2}{\kilo\pascal}, \ang{30}, \si{\per\second}", "1.5×10⁻³, 1 to 2 kPa, 30°, 1/s"),
    (r"\DeclareSIUnit\atm{atm}\SI{2}{\cubic\meter\atm} \si{W/(m^2 K)}", "2 m³·atm W/(m²·K)"),
    (r"\ce{CO2 + H2O -> H+ + HCO3^-}", "CO2 + H2O → H+ + HCO3⁻"),
    (r"\newacronym{c}{COP}{gain}\newglossaryentry{f}{name={fin},description={x}}\gls{c} \Glspl{f}", "COP Fins"),
]
MATH = [
    (r"U$_\text{mf}$ CO$_2$ $A_c $(m$^2$) \(x\)", r"U$_\text{mf}$ CO$_2$ $A_c$(m$^2$) $x$"),
    (r"U\textsubscript{mf}", r"U$_{\text{mf}}$"),
    ("$a % no\n\t+ \\color{red}b\\label{x}$$c$", "$a + b$ $c$"),
    (r"$T=\SI{300}{\kelvin}$ $\si{\meter\squared}$", r"$T=300\,\mathrm{K}$ $\mathrm{m²}$"),
    (r"$\text{if $x$ is} \mbox{\boldmath$u$} \$$", r"$\text{if }x\text{ is} \boldsymbol{u} \mathdollar$"),
    ("is\n\n\\begin{equation}\\label{e}\nx\n\\end{equation}\n\n\\noindent where $x$", "is $$x$$ where $x$"),
    ("\\[x\\]\n\nここで $x$\n\n$$y$$\n\nNext", "$$x$$ ここで $x$ $$y$$\n\nNext"),
    ("\\begin{alignat}{2}a&=b\\nonumber\\\\\n\nc\\intertext{so}d\\end{alignat}", r"$$a&=b\\ c$$ so $$d$$"),
    (r"\def\be{\begin{equation}}\def\ee{\end{equation}}a \be x \ee b", "a $$x$$ b"),
    (r"\newenvironment{eq}[1][1]{\equation #1+}{\endequation}\begin{eq}x\end{eq} b", "$$1+x$$ b"),
    (r"\newcommand{\keff}{\ensuremath{k_e}\xspace}\keff is $\keff^2$", "$k_e$ is $k_e^2$"),
    (r"\def\keff{k_e}\def\r{\ifmmode\rho\else$\rho$\fi}\keff{} \r{} $\r u$", r"$k_e$ $\rho$ $\rho u$"),
    (r"\newcommand\p[2][n]{#2^{#1}}$\p{x}\p[2]y$", "$x^{n}y^{2}$"),
    (r"\let\old\vec\renewcommand{\vec}[1]{\old{\bm{#1}}}$\vec u$", r"$\vec{\bm{u}}$"),
    (r"\def\a{\alpha}\def\pt(#1,#2){#1+#2}$\a\pt(x,y)$", r"$\alpha x+y$"),
    (r"\DeclareMathOperator*{\tr}{tr}\DeclarePairedDelimiter\abs||$\tr\abs*{A}$", r"$\operatorname{tr}|A|$"),
    (r"\NewDocumentCommand\T{s o m}{#3\IfValueT{#2}{_#2}\IfBooleanT{#1}{'}}$\T{a}\T*[i]{b}$", "$ab_i'$"),
    (r"\def\new#1#2{\expandafter\def\csname #1\endcsname##1{#2_##1}}\new{T}{t}$\T0$", "$t_0$"),
    (r"\def\x{a}\providecommand\x{b}\renewcommand\section{\@startsection}\section{$\x$}c", "$a$\n\nc"),
    ("$a\\ \n b$ \\url{\\a$\\b} \\qtyrange{1}{}{m}", r"$a\ b$ a%24b 1 to m"),
    (r"\[x\footnote{Note.}\] b", "$$x$$ b\n\nNote."),
]
ROWS = [
    (
        r"A\begin{tabular}{l|p{2cm}}\hline $a$ & b \\[1ex] & \makecell{c\\d} \\ \end{tabular}E",
        "A\n\n$a$\tb\n\n\tc d\n\nE",
    ),
    (r"\begin{symbols}$a$ & b \\ $c$ & d\end{symbols}", "$a$\tb\n\n$c$\td"),
    (r"A\nomenclature[g]{$\rho$}{Density\nomunit{\si{kg/m^3}}} b.", "A b.\n\n$\\rho$\tDensity\tkg/m³"),
    (
        r"where\begin{description}\item[$a$] area\\ of it \item plain\end{description}",
        "where\n\n$a$\tarea of it\n\nplain",
    ),
    (r"\newglossaryentry{r}{name=\ensuremath{r},description={radius, inner}}\gls{r}", "$r$\tradius, inner\n\n$r$"),
    (r"\glsxtrnewsymbol[description=area]{a}{A_c}$\gls{a}$", "$A_c$\tarea\n\n$A_c$"),
    (r"\newglossaryentry{v}{name=speed,symbol={$v$}}\glssymbol{v}", "$v$\tspeed\n\n$v$"),
]


@pytest.mark.parametrize(("latex", "text"), PROSE + MATH + ROWS)
def test_text(read, latex, text):
    source = read(latex)
    assert (source.text, source.warnings) == (text, [])


@pytest.mark.parametrize(
    ("latex", "part", "written"),
    [
        (r"$\cp T$", "c_p", r"\cp"),
        (r"$\cp T$", "p", r"\cp"),
        (r"$\dot{m}_\fuel = 1$", r"\dot{m}_\mathrm{f}", r"\dot{m}_\fuel"),
        (r"$2\vec{u} + 1$", r"\mathbf{u}", r"\vec{u}"),
        (r"$\of{m} + 1$", "m_f", r"\of{m}"),
        (r"$\half{T_w}$", "T_w", "T_w"),
        (r"so \cp{} is", "c_p", r"\cp"),
        ("the P\\'eclet\r\n  number", "Péclet number", "P\\'eclet\r\n  number"),
        (r"a\footnote{wall heat} b", "heat", "heat"),
    ],
)
def test_written(read, latex, part, written):
    macros = r"\def\cp{c_p}\def\fuel{\mathrm{f}}\def\vec#1{\mathbf{#1}}\def\of#1{#1_f}\def\half#1{\frac{#1}{2}}"
    source = read(f"{macros}\n{latex}")
    start = source.text.index(part)
    assert source.written(start, start + len(part)) == written
    assert source.place(start, start + len(part)).line == 2


@pytest.mark.parametrize(
    "broken", ["$x", "$$x", r"\[x", r"\begin{align}x", r"\cite{x", r"\footnote{x", r"\def\a{x", r"$\text{x$"]
)
def test_an_open_delimiter_ends_with_its_paragraph(read, broken):
    source = read(f"One {broken} two\n\nThree $y$ {{four}}.")
    assert source.text.endswith("\n\nThree $y$ four.")
    assert re.search(r"a\.tex:1: .* not closed", source.warnings[0])


@pytest.mark.parametrize("latex", [r"\iffalse x", r"\begin{verbatim} x", r"\documentclass{book} x"])
def test_skipping_to_the_end_is_reported(read, latex):
    source = read(latex)
    assert not source.text
    assert "a.tex:1: " in source.warnings[0]


@pytest.mark.parametrize("macro", [r"\def\a{\a}", r"\def\a{\a\a}", r"\def\a{\b}\def\b{\a}", r"\def\a#1{\a{#1}}"])
def test_a_recursive_macro_is_left_out(read, macro):
    source = read(macro + r"One \a{} two")
    assert source.text == "One two"
    assert "deep" in source.warnings[0]


@pytest.mark.parametrize(
    "latex",
    [
        r"\def\a#1{\a{#1#1}}\a{words}",
        r"\def\a{words}" + r"\edef\a{\a\a}" * 60,
        r"\DeclareSIUnit\a{words}" + r"\DeclareSIUnit\a{\a\a}" * 60,
        r"\def\a#1{#1#1#1#1}" + r"\a{" * 30 + "many more words" + "}" * 30,
        r"\footnote{" * 5000 + "}" * 5000,
        r"\si{" * 100 + "}" * 100,
    ],
    ids=range(6),
)
def test_bombs_are_refused(read, latex):
    with pytest.raises(DefxError, match=r"a\.tex:1: "):
        read(latex)


def test_deep_braces_and_long_words(read):
    assert read("{" * 5000 + "a" + "}" * 5000).text == "a"
    assert read("$" + "{" * 5000 + "a" + "}" * 5000 + "$").text.count("{") == 5000
    assert read("a" * 1_000_000).text == "a" * 1_000_000


def test_any_mixture_keeps_the_contract(read):
    cases = PROSE + MATH + ROWS
    pieces = [piece for latex, _ in cases for piece in re.findall(r"\\\w+(?:\{\w+\})?|\\.|\w+|\s+|.", latex)]
    rng = random.Random(0)
    for _ in range(400):
        latex = "".join(rng.choices(pieces, k=rng.randint(1, 60)))
        source = read(latex)
        for paragraph in source.text.split("\n\n"):
            assert not re.search(r"^ | $|  |[\r\n]", paragraph), latex
            assert "$" not in re.sub(r"\\\$|\$\$[^$\t]+\$\$|\$[^$\t]+\$", "", paragraph), latex
        for offset in range(len(source.text)):
            place = source.place(offset, offset + 1)
            assert 0 <= place.start <= place.end <= len(latex), latex
