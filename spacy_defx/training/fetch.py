"""Fills `assets/public` with the files that `assets/sources.json` pins."""

import hashlib
import json
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import urlopen

from ..errors import DefxError
from ..files import write_atomically
from ..readers.files import MAX_BYTES, read_text

DEFAULT_ORIGIN = "https://raw.githubusercontent.com"
TIMEOUT = 60  # seconds of silence from the server


def _address(origin: str, source: dict[str, Any], name: str) -> str:
    path = source.get("upstream_paths", {}).get(name, name)
    return f"{origin.rstrip('/')}/{source['repo']}/{source['commit']}/{quote(path)}"


def _content(place: Path | str) -> bytes:
    """An answer without end is cut off, and then fails its checksum."""
    try:
        with place.open("rb") if isinstance(place, Path) else urlopen(place, timeout=TIMEOUT) as stream:
            return stream.read(MAX_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise DefxError(f"{place}: cannot be fetched: {cause}") from error


def matches(content: bytes, checksum: str) -> bool:
    return hashlib.sha256(content).hexdigest() == checksum


def _is_in_place(target: Path, checksum: str, place: Path | str) -> bool:
    """A wrong file is removed, so that training cannot read it, unless a link makes it the origin's own file."""
    if not target.is_file():
        return False
    if matches(_content(target), checksum):
        return True
    if not (isinstance(place, Path) and place.resolve() == target.resolve()):
        target.unlink()
    return False


def _copy(place: Path | str, target: Path, checksum: str) -> None:
    content = _content(place)
    if not matches(content, checksum):
        raise DefxError(f"{place}: its sha256 is not the one in sources.json, so it was not kept")
    write_atomically(target, [content])


def fetch(assets: Path, origin: str) -> None:
    """`origin` is a base URL, or a folder laid out like `assets/public`. Files that are already right are skipped."""
    remote = origin.lower().startswith(("http://", "https://"))
    folder = Path(origin).expanduser()
    if not remote and not (origin and folder.is_dir()):
        raise DefxError(f"{origin}: neither a folder nor an http(s) address")
    left_out = []
    for key, source in json.loads(read_text(assets / "sources.json")).items():
        fetched = present = 0
        for name, checksum in source["files"].items():
            target = assets / "public" / key / name
            place = _address(origin, source, name) if remote else folder / key / name
            if _is_in_place(target, checksum, place):
                present += 1
            elif "derived" in source and (remote or not Path(place).exists()):
                left_out.append(f"{key}/{name}")
            else:
                _copy(place, target, checksum)
                fetched += 1
        if fetched or present:
            print(f"{key}: {fetched} fetched, {present} already there", flush=True)
    if left_out:
        print(f"Left out: {', '.join(left_out)}.")
        print("These are derived files with no address. To add them, fetch from a local folder that holds them.")
