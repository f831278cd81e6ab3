"""Files in, prose out. Each format's parser is imported when a file needs it."""

import os
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from ..errors import DefxError
from ..source import Source, SourceBuilder
from .files import read_markup, read_text

__all__ = ["find_documents", "is_corpus", "is_document", "is_inside", "manual_of", "read_source"]

_FORMATS = {
    **dict.fromkeys((".tex", ".ltx"), "latex"),
    **dict.fromkeys((".md", ".markdown", ".myst", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".rst", ".rest"), "rst"),
    **dict.fromkeys((".xml", ".nxml", ".jats"), "jats"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".txt", ".text"), "text"),
}
_PANDOC = "convert it first: pandoc FILE -o FILE.md"
_OTHER_FORMATS = {
    ".pdf": ("PDF", "use the paper's LaTeX source, or its publisher's HTML or JATS XML"),
    ".docx": ("Word", _PANDOC),
    ".doc": ("Word", f"save it as .docx and {_PANDOC}"),
    ".odt": ("OpenDocument", _PANDOC),
    ".rtf": ("RTF", _PANDOC),
    ".epub": ("EPUB", _PANDOC),
    ".org": ("Org", _PANDOC),
    ".typ": ("Typst", _PANDOC),
    ".ipynb": ("A Jupyter notebook", _PANDOC),
    ".lyx": ("LyX", "export it as LaTeX first"),
    **dict.fromkeys((".adoc", ".asciidoc"), ("AsciiDoc", "convert it to HTML first: asciidoctor FILE")),
}
_CORPUS = ".jsonl"
_MANUAL_FILES = ("index.rst", "index.md", "index.qmd", "SUMMARY.md", "conf.py", "mkdocs.yml", "_toc.yml")
_LICENCE = re.compile(r"(?:(?:un)?licen[cs]e|copying|copyright)(?:[-.].*)?|notice", re.I)
_FIGURES = re.compile(r"fig|im(?:age|g)|plot|graphic|pic", re.I)


def _format(path: Path) -> str | None:
    return _FORMATS.get(path.suffix.lower())


def is_document(path: Path) -> bool:
    return _format(path) is not None


def is_corpus(path: Path) -> bool:
    return path.suffix.lower() == _CORPUS


def is_inside(path: Path, root: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root))


def manual_of(page: Path, root: Path | None) -> Path | None:
    """The folder of the manual that a Markdown or reST file is a page of, within `root` or else the file's folder."""
    if _format(page) not in ("markdown", "rst"):
        return None
    page = Path(os.path.realpath(page))
    folders = (folder for folder in reversed(page.parents) if is_inside(folder, root or page.parent))
    return next((folder for folder in folders if any(os.path.lexists(folder / name) for name in _MANUAL_FILES)), None)


def read_source(path: Path, *, root: Path | None = None, encoding: str = "utf-8") -> Source:
    """Read a document, or a folder that holds one. No file outside `root`, by default its folder, is opened."""
    if root and not is_inside(path, root):
        raise DefxError(f"{path}: leads outside {root}, so it is not read")
    if os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` raises on some names)
        return read_source(_only_document(path, root, encoding), root=root or path, encoding=encoding)
    name = _format(path)
    if name is None:
        raise DefxError(f"{path}: {_why_not(path)}")
    if name == "latex":
        from .latex import read_latex

        path = Path(os.path.realpath(path)) if not root and os.path.islink(path) else path  # noqa: PTH114
        return read_latex(path, root=root or path.parent, encoding=encoding)
    content = (read_markup if name in ("jats", "html") else read_text)(path, encoding)
    return _plain(path, content) if name == "text" else _marked_up(path, content, name)


def _why_not(path: Path) -> str:
    if not os.path.lexists(path):
        return "no such file or folder"
    if other := _OTHER_FORMATS.get(path.suffix.lower()):
        return f"{other[0]} is not read; {other[1]}"
    if is_corpus(path):
        return "a corpus, not one document; give it to `defx extract`"
    return "not a format that is read; use LaTeX (.tex), Markdown (.md), reST (.rst), JATS (.xml), HTML or text (.txt)"


def _only_document(folder: Path, root: Path | None, encoding: str) -> Path:
    found = list(find_documents(folder, root=root, encoding=encoding))
    documents = [path for path in found if _format(path)] or found
    if not documents:
        raise DefxError(f"{folder}: holds no document")
    if len(documents) > 1:
        raise DefxError(f"{folder}: holds {len(documents)} documents; name one, such as {documents[0]}")
    return documents[0]


def _plain(path: Path, content: str) -> Source:
    builder = SourceBuilder(str(path))
    builder.files[builder.name] = content
    builder.copy(builder.name, int(content.startswith("\ufeff")), len(content))
    return builder.build()


def _marked_up(path: Path, content: str, name: str) -> Source:
    from .prose import to_source
    from .tree import Refusal, TreeBuilder

    tree = TreeBuilder()
    try:
        root = import_module(f".{name}", __name__).parse(content, tree)
        return to_source(str(path), content, root, tree.warnings)
    except Refusal as error:
        raise DefxError(f"{path}: {error}") from error
    except RecursionError as error:
        raise DefxError(f"{path}: markup is nested too deeply") from error


def _refuse(message: str) -> None:
    raise DefxError(message)


def _candidates(
    folder: Path, root: Path, skip: Callable[[Path], bool], report: Callable[[str], None]
) -> Iterator[Path]:
    walk = os.walk(folder, onerror=lambda error: report(f"{error.filename}: cannot be read: {error.strerror}"))
    for parent, folders, files in walk:
        folders[:] = [name for name in folders if not name.startswith(".") and not skip(Path(parent, name))]
        yield from (Path(parent, name) for name in folders if not is_inside(Path(parent, name), root))
        for path in (Path(parent, name) for name in files if not name.startswith((".", "~$"))):
            is_licence = _format(path) != "latex" and _LICENCE.fullmatch(path.stem)
            if path.suffix.lower() in (*_FORMATS, *_OTHER_FORMATS, _CORPUS) and not is_licence:
                yield path


def find_documents(
    folder: Path,
    *,
    root: Path | None = None,
    encoding: str = "utf-8",
    skip: Callable[[Path], bool] = lambda _: False,
    report: Callable[[str], None] = _refuse,
) -> Iterator[Path]:
    """The documents and corpora under `folder`, sorted. `skip` picks subfolders to leave out, and `report` hears of
    those that cannot be read.

    Documents in formats that are not read, and links that leave `root` (by default `folder`), are among them, so that
    `read_source` can say so. Hidden files, licences and the parts, figures and output of a LaTeX project are not.
    """
    root = root or folder
    # A file and the links to it count once.
    candidates = sorted(_candidates(folder, root, skip, report), key=lambda p: (p.is_symlink(), p), reverse=True)
    paths = sorted({os.path.realpath(path): path for path in candidates}.values())
    latex = [path for path in paths if _format(path) == "latex" and is_inside(path, root)]
    parts: set[Path] = set()
    if latex:
        from .latex import main_files

        projects = {path.parent for path in latex}
        parts = set(latex) - set(main_files(latex, root=root, encoding=encoding))
        for path in (path for path in paths if path.suffix.lower() == ".pdf"):
            if projects.intersection(path.parents) or any(map(_FIGURES.match, path.relative_to(folder).parts[:-1])):
                parts.add(path)
    return (path for path in paths if path not in parts)
