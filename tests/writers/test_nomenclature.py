import shutil
import subprocess

import pytest

from spacy_defx.writers import render


def nomenclature(*results):
    return "".join(render("latex", results))


def compile_with(engine, folder, *results):
    """The log of a run without errors."""
    if not shutil.which(engine):
        pytest.skip(f"needs {engine}")
    (folder / "out.tex").write_text(nomenclature(*results), "utf-8")
    command = [engine, "-draftmode", "-no-shell-escape", "-halt-on-error", "-interaction=batchmode", "out.tex"]
    status = subprocess.run(command, cwd=folder, capture_output=True, timeout=120).returncode
    log = (folder / "out.log").read_text("utf-8", errors="replace")
    assert status == 0, log[-1500:]
    return log


@pytest.mark.parametrize(
    ("spelling", "tex"),
    [
        (r"\dot m_\text{in}", r"\dot{m}_{\mathrm{in}}"),
        ("T_in", "T_{in}"),
        (r"\bm{\sigma}'", r"\boldsymbol{\sigma}^{\prime}"),
        (r"\frac{dT_{in}}{dx}", r"\frac{dT_{in}}{dx}"),
        (r"\mathcal L", r"\mathcal{L}"),
        (r"\input{x}", r"\mathrm{input}x"),
    ],
)
def test_symbols_are_rebuilt(make, spelling, tex):
    assert f"\n${tex}$ & size &" in nomenclature(make(f"${spelling}$ size", {spelling: [("size", None)]}))


def test_prose_is_escaped(make):
    phrase = r"50% of α at x_0 \input{y}"
    row = r"50\% of $\alpha$ at $x_{0}$ \textbackslash{}input\{y\} & m\textsuperscript{2} \\"
    assert row in nomenclature(make(f"$x$ {phrase}", {"x": [(phrase, "m²")]}))


def test_any_text_compiles(tmp_path, make, english, jumbled):
    codes = [*range(0x400), *range(0x1D00, 0x2400), *range(0x25A0, 0x25B4), *range(0x27E8, 0x27EA)]
    codes += range(0x1D400, 0x1D800, 3)
    runs = ["".join(map(chr, codes[start : start + 40])) for start in range(0, len(codes), 40)]
    runs += ["x^{" * 300, r"\frac{" * 300 + "x" + "}{y}" * 300, "x" + "\u0302" * 300, "x_a_b^c^d'"]
    results = [make(f"${run}$", {run: [(run, None)]}) for run in runs]
    assert "Missing character" not in compile_with("pdflatex", tmp_path, english, make(""), *results, *jumbled)


def test_pdflatex_says_what_japanese_needs(tmp_path, japanese):
    assert "Japanese needs lualatex" in compile_with("pdflatex", tmp_path, japanese)


def test_lualatex_sets_japanese(tmp_path, english, japanese):
    if not shutil.which("kpsewhich") or subprocess.run(["kpsewhich", "luatexja.sty"], capture_output=True).returncode:
        pytest.skip("needs luatexja")
    log = compile_with("lualatex", tmp_path, english, japanese)
    assert "Japanese needs" not in log
    assert "Missing character" not in log
