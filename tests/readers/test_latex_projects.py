"""LaTeX projects of several files."""

from pathlib import Path

import pytest

from spacy_defx.errors import DefxError
from spacy_defx.readers.latex import main_files, read_latex


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def read(name="p/main.tex", root="p"):
    return read_latex(Path(name), root=Path(root), encoding="utf-8")


def mains():
    return [path.name for path in main_files(sorted(Path("p").rglob("*.tex")), root=Path("p"), encoding="utf-8")]


def document(body, preamble="", kind="{book}"):
    return f"\\documentclass{kind}{preamble}\n\\begin{{document}}{body}\\end{{document}}"


def test_every_kind_of_include():
    write(
        {
            "p/main.tex": document(r"\def\d{ch}\input{./\d/a} \input b \include{章 c}\import{ch/}{d}\subfile{ch/f} G"),
            "p/ch/a.tex": "%\nA",
            "p/b.tex": "\ufeffB",
            "p/章 c.tex": "C",
            "p/ch/d.tex": r"D \subimport{sub/}{e}",
            "p/ch/sub/e.tex": "E",
            "p/ch/f.tex": document("F", kind="[../main]{subfiles}") + "no",
        }
    )
    source = read()
    assert (source.text, source.warnings) == ("A B\n\nC\n\nD E F\n\nG", [])
    assert source.place(0, 1) == (str(Path("p/ch/a.tex")), 2, 2, 3)


def test_macros_of_local_packages_and_classes():
    write(
        {
            "p/main.tex": document(r"$\a\b$ \[\input{eq}\]", r"\usepackage{amsmath, own}", "{thesis}"),
            "p/thesis.cls": r"\def\a{x}\def\b{z} no text $",
            "p/own.sty": r"\RequirePackage{own}\renewcommand\b{y}\endinput\def\b{z}",
            "p/eq.tex": r"\a=1",
        }
    )
    source = read()
    assert (source.text, source.warnings) == ("$xy$ $$x=1$$", [])


def test_a_subfile_alone_has_the_macros_of_its_main_file():
    write({"p/main.tex": document("no", r"\def\a{x}"), "p/s.tex": document(r"$\a$", kind="[main]{subfiles}")})
    assert read("p/s.tex").text == "$x$"


def test_missing_includes_and_cycles_are_warnings():
    write({"p/main.tex": "A\n\\input{gone} \\input{b}", "p/b.tex": r"B \input{main} C"})
    source = read()
    assert source.text == "A B C"
    assert source.warnings == [
        f"{Path('p/main.tex')}:2: included file gone not found",
        f"{Path('p/b.tex')}:1: main includes itself; the cycle is cut here",
    ]


@pytest.mark.parametrize("name", ["../other/b", "link", "folder/b", "ABSOLUTE"])
def test_includes_stay_in_the_root(name):
    name = name.replace("ABSOLUTE", Path("other/b").absolute().as_posix())
    write({"p/main.tex": rf"A \input{{{name}}}", "other/b.tex": "B"})
    Path("p/link.tex").symlink_to("../other/b.tex")
    Path("p/folder").symlink_to("../other")
    source = read()
    assert source.text == "A"
    assert name in source.warnings[0]
    assert "--root" in source.warnings[0]
    assert read(root=".").text == "A B"


def test_packages_stay_in_the_root():
    write({"p/main.tex": r"\usepackage{../own}$\a$", "own.sty": r"\def\a{x}"})
    source = read()
    assert source.text == r"$\a$"
    assert "--root" in source.warnings[0]


def test_an_undecodable_include_is_an_error():
    write({"p/main.tex": r"\input{b}", "p/b.tex": b"caf\xe9"})
    with pytest.raises(DefxError, match=r"b\.tex.*--encoding"):
        read()


def test_an_include_bomb_is_refused():
    write({f"p/{i}.tex": rf"\input{{{i + 1}}}" * 10 + "word " * 200 for i in range(9)} | {"p/9.tex": "word " * 999})
    with pytest.raises(DefxError, match="limit"):
        read("p/0.tex")


def test_main_files_are_the_documents_and_the_loose_fragments():
    write(
        {
            "p/main.tex": document("\\ch{a}\\subfile{s}\n%\\input{loose}\n", r"\newcommand\ch[1]{\input{ch/#1}}"),
            "p/ch/a.tex": "A",
            "p/s.tex": document("S", kind="[main]{subfiles}"),
            "p/loose.tex": r"L \input{leaf}",
            "p/leaf.tex": "M",
            "p/bad.tex": b"caf\xe9",
        }
    )
    assert mains() == ["bad.tex", "loose.tex", "main.tex"]


def test_editions_count_once_but_papers_that_share_macros_are_kept():
    write(
        {
            "p/print.tex": document(r"Printed \input{body}"),
            "p/web.tex": document(r"Web \input{body}"),
            "p/body.tex": "word " * 100,
            "p/x.tex": document("X", r"\input{macros}"),
            "p/y.tex": document("Y", r"\input{macros}"),
            "p/macros.tex": r"\def\a{x}",
        }
    )
    assert mains() == ["print.tex", "x.tex", "y.tex"]


def test_files_that_include_each_other_count_once():
    write({"p/a.tex": r"A \input{b}", "p/b.tex": r"B \input{a}"})
    assert mains() == ["a.tex"]
