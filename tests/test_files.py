import os

import pytest

from spacy_defx.errors import DefxError
from spacy_defx.files import write_atomically


def test_chunks_are_joined_in_a_new_folder(tmp_path):
    write_atomically(tmp_path / "new" / "out", [b"a", b"b"])
    assert [path.read_bytes() for path in (tmp_path / "new").iterdir()] == [b"ab"]


def test_a_failure_leaves_the_earlier_file_and_nothing_else(tmp_path):
    def chunks():
        yield b"new"
        raise KeyboardInterrupt

    (tmp_path / "out").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "out", chunks())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_links_and_permissions_are_kept(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", [b"new"])
    assert (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(tmp_path / "pipe", [b"new"])
    assert os.read(reader, 10) == b"new"
    os.close(reader)


@pytest.mark.parametrize("name", ["file/out", "", "x" * 300])
def test_an_impossible_path_is_named(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(DefxError, match=f"{name}: cannot be written"):
        write_atomically(tmp_path / name, [b"new"])
