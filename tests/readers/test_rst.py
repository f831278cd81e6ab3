import pytest

from spacy_defx.errors import DefxError

CASES = {
    "markup": ("Pumps\n=====\n\nA **big** `pump <u>`_ ``a*b``\nruns\\!", "Pumps\n\nA big pump a*b runs!"),
    "code": ("One::\n\n   x\n\n.. code-block:: c\n\n   y\n\n.. comment\n\n.. _t: http://a\n\nTwo", "One:\n\nTwo"),
    "roles": ("In :ref:`Pumps <p>` (:eq:`e`) :cite:`d` :odd:`word` costs $5.", r"In Pumps word costs \$5."),
    "scripts": (
        r"kg m\ :sup:`-2` s :sup:`-1`, *T*\ :sub:`0`, :math:`x`\ :sub:`i`",
        "kg m$^{-2}$ s$^{-1}$, $T_{0}$, $x_{i}$",
    ),
    "where": ("So\n\n.. math::\n\t:label: e\n\n\ta\n\n\tb\n\nwhere :math:`\\rho` is.", r"So $$a b$$ where $\rho$ is."),
    "late label": (".. math:: a\n   + b\n   :label: e", "$$a + b$$"),
    "indented where": (".. math:: a\n\nwhere\n   :math:`a` is area.", "$$a$$ where $a$ is area."),
    "definitions": (":math:`h`\n   head\n\n   More.\n\n:b: width", "$h$\thead\n\nMore.\n\nb\twidth"),
    "csv-table": ('.. csv-table::\n   :header: "A", B\n\n   ":math:`a,b`", "x ""y"""', 'A\tB\n\n$a,b$\tx "y"'),
    "list-table": (".. list-table::\n\n   * - :math:`a`\n     - area", "$a$\tarea"),
    "grid": ("+------+-------------+\n| 面積 | .. math:: a |\n+------+-------------+", "面積\t$$a$$"),
    "substitutions": ("|r| at |d|\n\n.. |r| replace:: :math:`r`\n.. |d| unicode:: U+B0", "$r$ at °"),
    "default role": (".. default-role:: math\n\n`\\eta_p`", r"$\eta_p$"),
    "directives": (".. note:: One\n   two\n\n.. figure:: a.png\n   :width: 1\n\n   Head", "One two\n\nHead"),
    "citations": ("Flow [Doe]_ slows.\n\n.. [Doe] A book.", "Flow slows."),
}


@pytest.mark.parametrize(("content", "text"), CASES.values(), ids=CASES)
def test_prose(read_as, content, text):
    assert read_as("rst", content).text == text


def test_no_file_is_inserted(read_as, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("secret")
    source = read_as("rst", f".. include:: {other}\n\n.. raw:: html\n   :file: {other}\n\nText")
    assert source.text == "Text"
    assert source.warnings == [f"{source.name}:1: {other} is not inserted here"]


def test_a_malformed_table_keeps_its_text(read_as):
    source = read_as("rst", "=== ===\nlong word\nb   c\n=== ===\n")
    assert "long word" in source.text
    assert "Malformed table" in source.warnings[0]


def test_equal_cells_keep_their_own_places(read_as):
    content = "+---+---+\n| a | a |\n|   |   |\n| a | a |\n+---+---+\n"
    source = read_as("rst", content)
    starts = [source.place(i, i + 1).start for i, character in enumerate(source.text) if character == "a"]
    assert starts == [12, 32, 16, 36]


def test_recursive_substitution(read_as):
    with pytest.raises(DefxError, match="paper.rst.*substitution"):
        read_as("rst", "|a|\n\n.. |a| replace:: |a| |a|")
