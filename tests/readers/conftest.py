import pytest

from spacy_defx.readers import read_source


@pytest.fixture
def read_as(tmp_path):
    """Read text or bytes as a file with the given extension."""

    def read(extension, content, **options):
        path = tmp_path / f"paper.{extension}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_source(path, **options)

    return read
