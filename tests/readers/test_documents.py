import random
import re

import pytest

from spacy_defx.errors import DefxError
from spacy_defx.readers import find_documents, read_source
from spacy_defx.readers.files import MAX_BYTES

EXTENSIONS = ["md", "rst", "html", "xml", "txt"]
# In each block, every @ becomes a word that occurs nowhere else.
BLOCKS = {
    "md": ["# @", "@ *@* &amp; 😀\n@\\* $@$", "> - @\n>   [@](u) @", "|@|@|\n|-|-|\n|\\| @|`@`|", "$$\n@\n+ @\n$$",
           "```{note} @\n@\n```", "<div>\n@ &lt; @\n</div>", "@\n:\t@"],
    "rst": ["@\n==========", "@ *@* \\* 😀\n:math:`@` @", "-\t@\n\n\t@", ".. math::\n\n   @\n   @", "@\n   @",
            '.. csv-table:: @\n\n   "@ "" @", @', "====== ======\n@  @\n====== ======", ".. note::\n\n   .. tip:: @"],
    "html": ["<p>@ &amp;\n<b>@</b> 😀 @", "<!-- é -->\\(@\\)", "<table><tr><td>@<td>@</table>",
             '<math class="ltx_Math"\nalttext="&lt; @"></math>'],
    "xml": ["<p>@ &amp;\n<bold>@</bold> 😀&#233; @</p>", "<p><![CDATA[& @\n@]]> &mu; @</p>", "<tex-math>@</tex-math>"],
    "txt": ["@  $@$\n\t@"],
}  # fmt: skip
MARKUP = r"""
$ $$ \( \) \[ \] \ \$ % ` `` ``` ```{math} ```{note} ::: {sub} * ** _ | |a| [ ] ![ ](u) [^a] : :: - > # & &amp;
&#0; &#10; a x_1 流 <i> </i> <sub> </sub> <math> </math> <msub> <mi> <tr> <td> <dt> <dd> <p> </p> <h1> <!-- --> <br>
" :math:` :sub:` .. math:: csv-table:: note:: replace:: === +---+ \begin{align} \end{align} \label{a} [@a] , !!!
"""
PIECES = MARKUP.split()
PIECES += [" ", "\n", "\n\n", "\n   ", "\t", "\r\n"] * 6 + ["\r", "\f", "\u2028", "\ue000", "\xad", "\ufeff"]


def wrapped(extension, content):
    return f"<article>{content}</article>" if extension == "xml" else content


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("seed", range(5))
def test_every_word_keeps_its_place(read_as, extension, seed):
    numbers = iter(range(1000, 9999))
    blocks = random.Random(seed).choices(BLOCKS[extension], k=25)
    clean = wrapped(extension, re.sub("@", lambda _: f"w{next(numbers)}", "\n\n".join(blocks)))
    texts = []
    for content in (clean, "\ufeff" + clean.replace("\n", "\r\n")):
        source = read_as(extension.upper(), content)
        words = list(re.finditer(r"w\d+", source.text))
        assert sorted(word[0] for word in words) == re.findall(r"w\d+", content)
        for word in words:
            start = content.index(word[0])
            assert source.place(*word.span())[1:] == (content.count("\n", 0, start) + 1, start, start + 5)
        texts.append(source.text.replace("\r", "") if extension == "txt" else source.text)
    assert texts[0] == texts[1]


@pytest.mark.parametrize("extension", ["md", "rst", "html"])
def test_any_text_gives_well_formed_prose(read_as, extension):
    generator = random.Random(0)
    for _ in range(300):
        content = "".join(generator.choices(PIECES, k=generator.randint(1, 30)))
        source = read_as(extension, content)
        assert all(0 <= start <= end <= len(content) for _, _, start, end in source.segments), repr(content)
        for paragraph in source.text.split("\n\n"):
            rest = re.sub(r"\\[\\$]|\$\$[^$\t]+\$\$|\$[^$\t]+\$", "x", paragraph)
            assert not re.search(r"[$\n\r\0]|  ", rest), repr(content)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_empty_binary_and_undecodable_files(read_as, extension):
    assert read_as(extension, "").text == read_as(extension, "\ufeff").text == ""
    content = wrapped(extension, "café")
    for data in (b"\0\1\2", content.encode("cp1252"), wrapped(extension, "tea").encode("utf-16-le")):
        with pytest.raises(DefxError, match=f"paper.{extension}.*--encoding"):
            read_as(extension, data)
    assert read_as(extension, content.encode("cp1252"), encoding="cp1252").text == "café"


@pytest.mark.parametrize(
    ("extension", "content"),
    [
        ("md", ">" * 5000 + " a"),
        ("md", "```{note}\n" * 500),
        ("rst", "- " * 5000 + "a"),
        ("rst", ".. note:: " * 500),
        ("html", "<b>" * 5000),
        ("xml", "<article>" * 5000),
    ],
    ids=range(6),
)
def test_deep_nesting(read_as, extension, content):
    with pytest.raises(DefxError, match=f"paper.{extension}.*nested"):
        read_as(extension, content)


def test_files_that_are_refused(read_as, tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    (tmp_path / "a.pdf").touch()
    (tmp_path / "a.png").touch()
    causes = {
        "big.txt": "limit",
        "gone.md": "cannot be read",
        "gone": "no such",
        "a.pdf": "PDF.*LaTeX",
        "a.png": "format",
    }
    for name, cause in causes.items():
        with pytest.raises(DefxError, match=f"{name}.*{cause}"):
            read_source(tmp_path / name)
    with pytest.raises(DefxError, match="unknown encoding"):
        read_as("txt", "a", encoding="nonesuch")


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Text")


def found(folder):
    return [path.relative_to(folder).as_posix() for path in find_documents(folder)]


def test_finding_documents(tmp_path):
    make(tmp_path, "b/流 量.MD", "a.jsonl", "c.pdf", "d.png", "LICENSE.txt", ".e.md", ".git/f.md")
    assert found(tmp_path) == ["a.jsonl", "b/流 量.MD", "c.pdf"]
    assert read_source(tmp_path / "b").text == "Text"
    make(tmp_path, "g.txt")
    with pytest.raises(DefxError, match="2 documents"):
        read_source(tmp_path)


def test_a_latex_project_is_one_document(tmp_path):
    make(tmp_path, "thesis/part.tex", "thesis/main.pdf", "thesis/art/a.pdf", "other.pdf")
    (tmp_path / "thesis/main.tex").write_text(r"\documentclass{book}\begin{document}\input{part}\end{document}")
    assert found(tmp_path) == ["other.pdf", "thesis/main.tex"]
    assert read_source(tmp_path / "thesis").text.strip() == "Text"


def test_links_that_leave_the_folder_are_refused(tmp_path):
    make(tmp_path, "in/z.md", "out/a.md")
    folder = tmp_path / "in"
    for name, target in {"a.md": "out/a.md", "b": "out", "loop": "in", "same.md": "in/z.md"}.items():
        (folder / name).symlink_to(tmp_path / target)
    assert found(folder) == ["a.md", "b", "z.md"]
    for name in ("a.md", "b"):
        with pytest.raises(DefxError, match="outside"):
            read_source(folder / name, root=folder)
    assert read_source(folder / "a.md").text == "Text"
