import pytest

EQUATION = """<p>So</p><table class="ltx_eqn_table"><tr class="ltx_eqn_row">
<td class="ltx_eqn_cell"><math class="ltx_Math" alttext="a%\n_1"><mi>a</mi></math></td>
<td class="ltx_eqn_cell"><math class="ltx_Math" alttext="&lt;b"><mi>b</mi></math></td>
<td class="ltx_eqn_cell"><span class="ltx_tag">(1)</span></td></tr></table><p>where it holds.</p>"""
KATEX = """<span class="katex"><math><semantics><mi>ρ</mi><annotation encoding="application/x-tex">\\varrho</annotation>
</semantics></math><span class="katex-html">ρ</span></span>"""
CASES = {
    "page": (
        "<title>T</title><style>p{}</style><nav>Up</nav><h1>A</h1><p>B&nbsp;&amp;\n C<p>D<pre>e</pre>",
        "A\n\nB & C\n\nD",
    ),
    "latexml": (EQUATION, "So $$a_1 <b$$ where it holds."),
    "katex": (KATEX, r"$\varrho$"),
    "spoken alttext": ('<math alttext="upper T"><mi>T</mi></math>', "$T$"),
    "mathjax": (
        r'\(a\) <code>\(b\)</code> <script type="math/tex">c<d</script> $5 \[e=1\]',
        r"$a$ \(b\) $c<d$ \$5 $$e=1$$",
    ),
    "variables": (
        "Δ<i>T</i><sub>0</sub>, <i>ρ<sub>s</sub></i>, <i>Re</i>, q<sub>e</sub>",
        r"$\Delta T_{0}$, $\rho_{s}$, $Re$, $q_{e}$",
    ),
    "not variables": ("<i>in</i> <i>t</i>he 1<sup>st</sup> H<sub>2</sub>O", "in the 1st H$_{2}$O"),
    "rows": ("<table><tr><td>a<td><p>b<p>c<tr><td>d<td>e</table><dl><dt>f<dd><p>g</dl>", "a\tb c\n\nd\te\n\nf\tg"),
    "citations": (
        'Slow [<a href="#ref1">1</a>]<cite class="ltx_cite">Doe</cite>.<ul class="references"><li>Doe</ul>',
        "Slow.",
    ),
}
MATHML = {
    "<msubsup><mi>ρ</mi><mi>max</mi><mn>2</mn></msubsup>": r"\rho_{\max}^{2}",
    "<msub><mover><mi>m</mi><mo>˙</mo></mover><mi>in</mi></msub>": r"\dot{m}_{\mathrm{in}}",
    "<mfrac><mi>a</mi><msqrt><mi>π</mi><mo>&#x2062;</mo><mi>b</mi></msqrt></mfrac>": r"\frac{a}{\sqrt{\pi b}}",
    '<mi mathvariant="bold">u</mi><mfenced><mi>x</mi><mi>t</mi></mfenced>': r"\mathbf{u}(x,t)",
    "<msup><mi>u</mi><mo>′</mo></msup><mo>−</mo><mroot><mi>a</mi><mn>3</mn></mroot>": r"u'-\sqrt[3]{a}",
    "<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>": "{}^{14}C",
}


@pytest.mark.parametrize(("content", "text"), CASES.values(), ids=CASES)
def test_prose(read_as, content, text):
    assert read_as("html", content).text == text


@pytest.mark.parametrize(("mathml", "latex"), MATHML.items())
def test_mathml(read_as, mathml, latex):
    assert read_as("html", f"<math>{mathml}</math>").text == f"${latex}$"


def test_a_typeset_variable_stands_for_its_markup(read_as):
    assert read_as("html", "At <i>T</i><sub>0</sub>.").written(4, 9) == "<i>T</i><sub>0</sub>"


def test_the_declared_encoding_wins(read_as):
    assert read_as("html", '<meta charset="Shift_JIS">流量'.encode("cp932"), encoding="cp1252").text == "流量"


def test_an_unclosed_comment_is_reported(read_as):
    source = read_as("html", "One\n<!-- two")
    assert "two" in source.text
    assert ":2: " in source.warnings[0]
