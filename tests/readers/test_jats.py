import pytest

from spacy_defx.errors import DefxError

TEX = r"<tex-math><![CDATA[\documentclass{minimal}\begin{document}$$a<b$$\end{document}]]></tex-math>"
CASES = {
    "front and back": (
        "<front><article-meta><article-id>1</article-id><title-group><article-title>Pumps</article-title></title-group>"
        "<abstract><p>Short.</p></abstract></article-meta></front><back><ref-list><ref>Doe</ref></ref-list></back>",
        "Pumps\n\nShort.",
    ),
    "display": (
        f"<p>So</p><disp-formula><label>(1)</label><alternatives>{TEX}<mml:math><mml:mi>a</mml:mi></mml:math>"
        "</alternatives></disp-formula><p>where <italic>a</italic><sub>1</sub> is &alpha;.</p>",
        "So $$a<b$$ where $a_{1}$ is α.",
    ),
    "typeset formula": ("<p><inline-formula><italic>k</italic><sup>2</sup></inline-formula></p>", "$k^{2}$"),
    "citations": ('<p>Slow [<xref ref-type="bibr">1</xref>–<xref ref-type="bibr">3</xref>].</p>', "Slow."),
    "floats": ("<p>One<fig><label>1</label><caption><p>Head</p></caption></fig> two.</p>", "One two.\n\nHead"),
    "definitions": (
        "<def-list><def-item><term><italic>h</italic></term><def><p>head</p></def></def-item></def-list>",
        "$h$\thead",
    ),
}


@pytest.mark.parametrize(("content", "text"), CASES.values(), ids=CASES)
def test_prose(read_as, content, text):
    assert read_as("xml", f"<article>{content}</article>").text == text


@pytest.mark.parametrize("encoding", ["iso-8859-1", "utf-16", "shift_jis"])
def test_the_declared_encoding(read_as, encoding):
    source = read_as("xml", f'<?xml version="1.0" encoding="{encoding}"?><article>5 ° x</article>'.encode(encoding))
    assert (source.text, source.written(4, 5)) == ("5 ° x", "x")


def test_a_plain_entity(read_as):
    source = read_as("xml", '<!DOCTYPE article [<!ENTITY p "pump">]><article>A &p;.</article>')
    assert (source.text, source.written(2, 6)) == ("A pump.", "&p;")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE article [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><article>&b;</article>', "other entities"),
        ('<!DOCTYPE article [<!ENTITY a SYSTEM "other.txt">]><article>&a;</article>', "outside the file"),
        ("<article><p></article>", "not well-formed"),
        ("<project/>", "not a JATS article"),
    ],
)
def test_refusals(read_as, content, cause):
    with pytest.raises(DefxError, match=f"paper.xml.*{cause}"):
        read_as("xml", content)


def test_pictures_of_formulas_are_reported_once(read_as):
    source = read_as("xml", f"<article>{'<disp-formula><graphic/></disp-formula>' * 2}</article>")
    assert source.warnings == [f"{source.name}:1: a formula that is only a picture is left out (2 times)"]
