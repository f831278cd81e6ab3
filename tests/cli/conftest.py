from typing import NamedTuple

import pytest

from spacy_defx.cli import run


class Ran(NamedTuple):
    status: int
    out: str
    errors: list[str]


@pytest.fixture
def defx(tmp_path, monkeypatch, capsys):
    """Run a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = run(list(arguments))
        out, errors = capsys.readouterr()
        return Ran(status, out, errors.splitlines())

    return call


@pytest.fixture
def write(tmp_path):
    def write(name, content="The wall loses $q A$, where $q$ is the heat flux.\n"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def contents(tmp_path):
    """Every file under a folder, hidden ones too."""

    def contents(name):
        files = [path for path in (tmp_path / name).rglob("*") if path.is_file()]
        return {path.relative_to(tmp_path / name).as_posix(): path.read_bytes() for path in files}

    return contents


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr("spacy_defx.batch.extractor.Extractor.nlp", property(lambda _: pytest.fail("model loaded")))
