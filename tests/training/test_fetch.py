import hashlib
import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from spacy_defx.errors import DefxError
from spacy_defx.training.fetch import fetch

FILES = {"papers/one/a.tex": b"first", "papers/one/sub/図 #1.md": b"second\r\n", "made/c.txt": b"third"}
FIRST, SECOND = "/o/r/abc/src/a.tex", "/o/r/abc/sub/%E5%9B%B3%20%231.md"


def checksums(source):
    names = (name for name in FILES if name.startswith(source))
    return {name.removeprefix(f"{source}/"): hashlib.sha256(FILES[name]).hexdigest() for name in names}


def contents(assets):
    public = assets / "public"
    return {path.relative_to(public).as_posix(): path.read_bytes() for path in public.rglob("*") if path.is_file()}


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def assets(tmp_path):
    pinned = {"repo": "o/r", "commit": "abc"}
    sources = {
        "papers/one": pinned | {"files": checksums("papers/one"), "upstream_paths": {"a.tex": "src/a.tex"}},
        "made": pinned | {"files": checksums("made"), "derived": "the prose of a page"},
    }
    return fill(tmp_path / "assets", {"sources.json": json.dumps(sources).encode()})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.wfile.write(self.server.answers.get(self.path, b"HTTP/1.0 404 Not Found\r\n\r\n"))


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.origin, server.asked = f"http://127.0.0.1:{server.server_port}/", []
        server.answers = {FIRST: b"HTTP/1.0 200 OK\r\n\r\nfirst", SECOND: b"HTTP/1.0 200 OK\r\n\r\nsecond\r\n"}
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_download_says_which_files_it_left_out(assets, server, capsys):
    fetch(assets, server.origin)
    assert server.asked == [FIRST, SECOND]
    assert contents(assets) == {name: content for name, content in FILES.items() if name != "made/c.txt"}
    assert "Left out: made/c.txt" in capsys.readouterr().out


def test_only_wrong_files_are_fetched_again(assets, server, capsys):
    fill(assets / "public", FILES | {"papers/one/a.tex": b"edited"})
    fetch(assets, server.origin)
    assert server.asked == [FIRST] and contents(assets) == FILES
    assert "Left out" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"HTTP/1.0 200 OK\r\n\r\nother", "sha256"),
        (b"HTTP/1.0 200 OK\r\nContent-Length: 5\r\n\r\nfi", "sha256"),
        (b"HTTP/1.0 404 Not Found\r\n\r\n", "404"),
        (b"nonsense\r\n", "cannot be fetched"),
        (b"", "cannot be fetched"),
    ],
)
def test_a_failed_download_leaves_no_bad_file(assets, server, answer, cause):
    fill(assets / "public", {"papers/one/a.tex": b"edited"})
    server.answers[FIRST] = answer
    with pytest.raises(DefxError, match=f"a.tex.*{cause}") as error:
        fetch(assets, server.origin)
    assert contents(assets) == {} and "\n" not in str(error.value)


def test_a_local_folder_also_gives_derived_files(assets, tmp_path):
    fetch(assets, str(fill(tmp_path / "copy", FILES)))
    assert contents(assets) == FILES


def test_a_wrong_local_folder_is_named(assets, tmp_path):
    with pytest.raises(DefxError, match="nowhere: neither a folder"):
        fetch(assets, str(tmp_path / "nowhere"))
    with pytest.raises(DefxError, match="a.tex: cannot be fetched"):
        fetch(assets, str(tmp_path))


def test_the_origin_keeps_its_own_wrong_file(assets, tmp_path):
    origin = fill(tmp_path / "copy", {"papers/one/a.tex": b"edited"})
    (assets / "public").symlink_to(origin)
    with pytest.raises(DefxError, match="a.tex.*sha256"):
        fetch(assets, str(origin))
    assert (origin / "papers/one/a.tex").read_bytes() == b"edited"
