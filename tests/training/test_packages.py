import hashlib
import io
import json
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from spacy_defx.errors import DefxError
from spacy_defx.training.manuals import paragraphs
from spacy_defx.training.packages import fetch_packages

MODULE = '''x = "not $this$"


def flux():
    r"""Here :math:`\\rho` is the density.

    .. math::
        q = 1

    >>> flux()
    """
'''
CELLS = [
    {"cell_type": "code", "source": ["print('$no$')\n"]},
    {"cell_type": "markdown", "source": ['The "viscosity" $\\nu$\n', "is low.\n", "\n", "So is $k$."]},
]
FILES = {"src/a.py": MODULE, "docs/b.ipynb": json.dumps({"cells": CELLS}, indent=1), "plain.md": "No math.", "c.c": "$"}


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    (page := tmp_path / "index/demo").mkdir(parents=True)
    with tarfile.open(page / "demo-1.0.tar.gz", "w:gz") as archive:
        for name, text in FILES.items():
            member = tarfile.TarInfo(f"demo-1.0/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=page.parent)) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def pin(tmp_path, name="demo", **changes):
    checksum = hashlib.sha256((tmp_path / "index/demo/demo-1.0.tar.gz").read_bytes()).hexdigest()
    package = {"archive": "demo-1.0.tar.gz", "sha256": checksum} | changes
    (tmp_path / "packages.json").write_text(json.dumps({name: package}))


def test_a_packages_prose_is_fetched_once_and_read(tmp_path, index, capsys):
    pin(tmp_path)
    fetch_packages(tmp_path, index)
    fetch_packages(tmp_path, index)
    assert capsys.readouterr().out == "demo: fetched\n"
    files = sorted(path for path in (tmp_path / "public").rglob("*") if path.is_file())
    assert [[text for _, _, text in paragraphs(path)] for path in files] == [
        ['The "viscosity" $\\nu$\nis low.', "So is $k$."],
        ["Here $\\rho$ is the density."],
    ]


@pytest.mark.parametrize(
    "change, message",
    [({"sha256": "0"}, "sha256"), ({"archive": "demo-2.tar.gz"}, "cannot be"), ({"name": "other"}, "cannot be")],
)
def test_nothing_is_kept_of_a_wrong_or_missing_archive(tmp_path, index, change, message):
    pin(tmp_path, **change)
    with pytest.raises(DefxError, match=message):
        fetch_packages(tmp_path, index)
    assert not list((tmp_path / "public/packages").iterdir())
