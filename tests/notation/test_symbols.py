import random

import pytest

from spacy_defx.notation.formulas import find_formulas
from spacy_defx.notation.mentions import find_mentions
from spacy_defx.notation.spelling import clean_prose, symbol_key, to_unicode
from spacy_defx.words import sentences


def symbols(text):
    return [text[m.start : m.end] for m in find_mentions(text, list(find_formulas(text))) if m.certain]


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"$w_c$, \(\Delta H_r\) and $C_A(t)$", ["w_c", r"\Delta H_r", "C_A(t)"]),
        (r"$k_1, k_2$ with $T_0 = 300$ K and $x \in X$", ["k_1", "k_2", "T_0", "x"]),
        (r"for $0 < \alpha < 1$ at $(x, y)$", [r"\alpha", "x", "y"]),
        (r"the wavelength $(\lambda_z)$, $(x)_i$ and $[A]$", [r"\lambda_z", "(x)_i", "[A]"]),
        (r"$\dot{m}_\mathrm{in}$ and $\left<u\right>$", [r"\dot{m}_\mathrm{in}", r"\left<u\right>"]),
        (r"U$_\text{mf}$ of CO$_2$ in m$^2$", [r"U$_\text{mf}$"]),
        (r"$3.5$, $\mathrm{kg}$, 10 $m^2$, $\mathrm{H_2O}$, $a + b$, $\times$, 5 $\mu$m", []),
        (r"$$q = h A$$ and \begin{equation} y = x \end{equation}", []),
        (r"$^{t}\sigma$, ${}^{0}_{t}S$, ${^A}R_B$", [r"^{t}\sigma", "{}^{0}_{t}S", "{^A}R_B"]),
        (r"$\prescript{a}{b}{X}$ and $^0T_1, {}^1T_2$", [r"\prescript{a}{b}{X}", "^0T_1", "{}^1T_2"]),
        (r"$^{235}U$, ${}^{3}\mathrm{He}$, $^{14}$C, 5 $^\circ$C, $^\circ C$, $^{o}C$, see$^{a}$, m$^2 s$", []),
        (r"$SC1$, $Q*$, $\mathbf{CC}_j$ and $z_\up{surf}$", ["SC1", "Q*", r"\mathbf{CC}_j", r"z_\up{surf}"]),
        (r"$a \le x < b$, $u, v \in V$ and $\forall i \in I$", ["a", "x", "u", "v", "i"]),
        (r"$\|x - y\|_2$, $\{x_i : i > 0\}$, $\ket{\psi}$", [r"\|x - y\|_2", r"\{x_i : i > 0\}", r"\ket{\psi}"]),
        (r"$dP/dV$, $\frac{\partial f}{\partial u}$", ["dP/dV", r"\frac{\partial f}{\partial u}"]),
        (r"$A \vec{x}$, $\sin x$ and $a/b$", []),
        (r"$\si{\kelvin}$, $T = \SI{3}{\kelvin}$, $b~(\si{\meter})$, $u~[\mathrm{m/s}]$", ["T", "b", "u"]),
        (r"$v\,(m/s)$, $U~\left(\frac{W}{K}\right)$, $k(h/S)$, $K\,(N-2)$", ["v", "U", "k(h/S)", r"K\,(N-2)"]),
        (r"$f(m)$, $O(m^2)$ and $x(\mathrm{t})$", ["f(m)", "O(m^2)", r"x(\mathrm{t})"]),
        ("It costs $5 and $10, and $q$ is the flux.", ["q"]),
        ("A stray $ sign. Here $q$ is the flux.", ["q"]),
        ("$q is never closed\n\nbut $T$ is", ["T"]),
        (r"\$5 for $n$ items", ["n"]),
        ("where ρ is the density, Cp is the heat capacity and T_in is the inlet temperature", ["ρ", "Cp", "T_in"]),
        ("where a and b are the radii. The velocity v rises.", ["a", "b", "v"]),
        ("A film of 5 μm at 300 K is shown in Appendix B, as J. Smith and I found.", []),
        ("It is built with C++ on every system.", []),
        ("It runs on Linux, Mac OS X and Windows.", []),
        ("ここでvは切削速度である。", ["v"]),
    ],
)
def test_the_item_rule(text, expected):
    assert symbols(text) == expected


@pytest.mark.parametrize(
    "spellings",
    [
        ["x_i", "x_{i}", "{x}_{ i }", "xᵢ", r"x_\mathrm{i}"],
        [r"\rho_s", "ρ_s", r"\rho_{\text{s}}", "ρs"],
        [r"\mathbf{x}", r"\bm x", r"{\bf x}", r"\boldsymbol{x}"],
        ["a_i^j", "a^j_i"],
        [r"\dot{m}_f", r"\dot{m_f}", r"\dot m_f", "ṁ_f"],
        ["T_in", "T_{in}"],
        ["^0_tS", "{}_{t}^{0}S", r"\prescript{0}{t}{S}", "{^0_t}S"],
    ],
)
def test_spellings_of_one_symbol(spellings):
    assert len(set(map(symbol_key, spellings))) == 1


def test_different_symbols():
    spellings = ["x", "X", r"\mathbf{x}", r"\hat{x}", "x'", "x_i", "x^i", r"\alpha", r"\bm{\alpha}", r"\mathcal{X}"]
    assert len(set(map(symbol_key, spellings))) == len(spellings)


def test_unicode_forms():
    assert [to_unicode(tex) for tex in (r"\rho_s", r"\sigma^2", "T_in", r"\frac{a}{b+c}")] == [
        "ρ_s",
        "σ²",
        "T_in",
        "a/(b+c)",
    ]
    assert [to_unicode(tex) for tex in ("{}^{0}_{t}S", "{^A}R_B", r"^{t+\tau}x")] == ["⁰ₜS", "ᴬR_B", "^(t+τ)x"]
    assert clean_prose(r"\emph{flux} of CO$_2$~\cite{a} in species $k$") == "flux of CO₂ in species k"


def test_any_text_gives_ordered_mentions_and_loses_no_letter():
    rng = random.Random(0)
    parts = [
        *"${}_^\\ ,.=()\n",
        "$$",
        r"\(",
        r"\)",
        r"\[",
        r"\]",
        r"\frac",
        r"\left",
        r"\bm",
        "x",
        "ρ",
        "₁",
        "は",
        " é ",
        "\0",
    ]
    for _ in range(3000):
        text = "".join(rng.choices(parts, k=rng.randrange(30))) + "\n\nlast"
        formulas = list(find_formulas(text))
        mentions = find_mentions(text, formulas)
        edges = [edge for mention in mentions for edge in mention[:2]]
        assert edges == sorted(edges) and all(m.start < m.end <= len(text) for m in mentions), text
        words = [word for sentence in sentences(text, formulas, mentions) for word in sentence]
        edges = [edge for word in words for edge in word[:2]]
        assert edges == sorted(edges) and words[-1].end == len(text), text
        assert isinstance(clean_prose(text), str)


@pytest.mark.parametrize(
    "text", ["$" + "{" * 5000 + "x$", "$" + "x_" * 5000 + "$", "$" + r"\hat" * 5000 + " x$", r"\[" * 50000]
)
def test_deep_nesting_is_ordinary_input(text):
    assert symbols(text + "\n\nHere $q$ is the flux.")[-1] == "q"
