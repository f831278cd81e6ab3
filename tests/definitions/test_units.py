import pytest

from spacy_defx.definitions.findings import Definition, Findings
from spacy_defx.definitions.units import find_unit
from spacy_defx.notation.formulas import find_formulas
from spacy_defx.notation.mentions import find_mentions


def unit(marked):
    """The unit of the first symbol, whose definition stands between « and »."""
    text = marked.replace("«", "").replace("»", "")
    formulas = list(find_formulas(text))
    mentions = find_mentions(text, formulas)
    definition = Definition(mentions[0], marked.index("«"), marked.index("»") - 1, 1.0)
    return find_unit(Findings(text, formulas, mentions, [definition]), definition)


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"$q$ is the «flux» (\si{\watt\per\meter\squared}).", "W/m²"),
        (r"$q$ is the «flux» in $\unit[per-mode=symbol]{\kilo\gram\per\second}$.", "kg/s"),
        (r"The «temperature» $T = \SI{300}{\kelvin}$ is low.", "K"),
        (r"The «pressure» $p$ is \qty{1.5e3}{\kilo\pascal}.", "kPa"),
        (r"The «speed» $v$ was \SIrange{1}{2}{m.s^{-1}}.", "m·s⁻¹"),
        (r"The «gap» $d$ was \SIlist{1;2;3}{\micro\meter}.", "µm"),
        (r"The «temperature» $T$ was \SI{25}{\degreeCelsius}.", "°C"),
        (r"$\rho$ is the «density». [kg/m$^3$]", "kg/m³"),
        (r"$\rho$ is the «density». $\left[\mathrm{kg\,m^{-3}}\right]$", "kg m⁻³"),
        (r"The «thickness» $b = z_1 - z_0 = 1 \text{ [m]}$", "m"),
        (r"The «velocity» $u(x, t)~[\mathrm{m/s}]$ is known.", "m/s"),
        (r"The «volume» $b~(\si{\meter\cubed})$ is known.", "m³"),
        (r"The «viscosity» $\mu$ is about $1.8 \cdot 10^{-5}$~Pa\,s.", "Pa s"),
        (r"The «size» $d = 3\,\up{mm}$ is small.", "mm"),
        (r"The «density» $\rho = 900 kg m^{-3}$ is low.", "kg m⁻³"),
        (r"The «time» $t$ is of the order of $10^{-3}$ s.", "s"),
        (r"$h$ is the «depth», with a value of 3 cm.", "cm"),
        (r"$h$ is the «depth», ranging from 3 to 5 cm.", "cm"),
        (r"The «viscosity» $\nu$ of the washed product was 4.3 mm²/s.", "mm²/s"),
        (r"$K$ is the «toughness» (MPa m$^{1/2}$).", "MPa m^1/2"),
        (r"$n$ is the «roughness» (s m$^{-1/3}$).", "s m^-1/3"),
        (r"$k$ is the «rate» (mol L–1 s–1).", "mol L–1 s–1"),
        (r"$\rho$ is the «density» (kg/m\textsuperscript{3}).", "kg/m³"),
        (r"$K$ is the «conductivity» (L/T).", "L/T"),
        (r"$\rho$ is the «density» [M L^-3].", "M L^-3"),
        (r"$\rho$ is the «density» [ML$^{-3}$].", "ML⁻³"),
        (r"$A$ is the «uptake» ($\mu$mol CO$_2$ m$^{-2}$ s$^{-1}$).", "μmol CO₂ m⁻² s⁻¹"),
        ("- $T$, the «temperature» (in K)\n- $p$, the pressure (in Pa)", "K"),
        ("- $T$, the «temperature» in K\n- $p$, the pressure in Pa", "K"),
        ("$T$ is the «temperature» in K\n$p$ is the pressure in Pa", "K"),
        ("$T$ is the «temperature», and we set $T = 300$ K.", "K"),
        ("The «coefficients» $K_t$ and $K_r$ (N/mm) are fitted.", "N/mm"),
        ("$a$ and $b$ are the «inner radius» and the outer radius (mm).", "mm"),
        ("$q_r$ is «rain», $E$ is evaporation and $R$ is runoff (all in mm/s).", "mm/s"),
        ("The «mass» $M$ of the Earth, in kg, is known.", "kg"),
        ("The «hour angle» $h$ in degrees follows from it.", "degrees"),
        (r"The «line width» $w = 2\pi \times 6.0$ MHz is small.", "MHz"),
        ("The «molar mass» ($M$, 0.018, kg/mol) is fixed.", "kg/mol"),
        ("The «gain» $k = 1$ p.u. is enough.", "p.u."),
        ("$L$ is the «length» in $m$.", "m"),
        ("$L$ is the «length» (m), $m$ is the mass, and $m$ is fixed.", "m"),
        (r"The «period» $T = 2\pi/(E_2 - E_1) \approx 12$ fs is short.", "fs"),
        (r"The «frequency» $f = 9\,192\,631.8(4)$ Hz is known.", "Hz"),
        (r"The «loss coefficient» $U\,\left(\frac{W}{K}\right)$ is fitted.", "W/K"),
        (r"The «length» $L$ is about $\upright 3~mm$.", "mm"),
        (r"The «energy» $E = \SI{9}{\kilo\calorie\per\mole}$ is low.", "kcal/mol"),
        ("$q$ は«熱流束»を表し、単位は W/m$^2$ である。", "W/m²"),
        ("$L$ は«長さ»［m］である。", "m"),
        ("$L$ は«長さ»〔m〕である。", "m"),
        ("$L$ は«長さ»（単位：mm）である。", "mm"),
        ("$L$ は«長さ» (単位: m) である。", "m"),
    ],
)
def test_units(text, expected):
    assert unit(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "$n$ is the «count» and $m$ is the mass (kg).",
        "The «ratio» $r$ was measured at 300 K for 5 min.",
        "The «ratio» $r$ increased by 5%.",
        "$r$ is the «ratio». (A) The first case.",
        "$r$ is the «ratio».\n\nNow $r$ (m) is the radius.",
        "The «velocity» ($U, V$) is known.",
        "The «position» $(x, y)$ is known.",
        "Let $b$ be the «other edges» in $W$, where $W$ is a walk.",
        "$f$ is the «effect of the depth $h$ (m) on growth».",
        "Let $a$ be a «point» in $C(X)$.",
        r"Let $a$ be a «point» in $\mathcal{F}$.",
        "The «best case» $a$ ($F = 0.9$) is kept.",
        "The «time» $t = 3T/4$ is late.",
        "The «state» $v$ (psi0) is given.",
        "$M$ は«融解量»で、$S$ は塩分量(単位は%)である。",
    ],
)
def test_no_unit(text):
    assert unit(text) is None


@pytest.mark.parametrize("filler", ["(", "() ", "1,", "is ", "m ", "mx ", r"\SI{", "$x$, ", r"\si{\per}"])
def test_repetitive_text_has_no_unit(filler):
    assert unit("$x$ is the «length» " + filler * 3000) is None
