"""Fills `assets/public/packages` with the documentation of the Python packages that `assets/packages.json` pins."""

import json
import re
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import DefxError
from ..files import write_atomically
from ..readers.files import read_text
from .fetch import TIMEOUT, matches
from .manuals import SUFFIXES

_MATH = re.compile(rb":math:`|\{math\}`|\$|\\\(")


def _download(index: str | None, name: str, archive: Path) -> None:
    try:
        from pypi_simple import PYPI_SIMPLE_ENDPOINT, NoSuchProjectError, PyPISimple
    except ImportError as error:
        raise DefxError('This step needs the extra "rebuild": pip install -e ".[rebuild]"') from error
    try:
        with PyPISimple(index or PYPI_SIMPLE_ENDPOINT) as client:
            offered = {file.filename: file for file in client.get_project_page(name, timeout=TIMEOUT).packages}
            client.download_package(
                offered[archive.name], archive, verify=False, timeout=TIMEOUT
            )  # we have our own sum
    except (OSError, KeyError, NoSuchProjectError) as error:
        raise DefxError(f"{archive.name}: cannot be fetched: {error!r}") from error


def _unpack(archive: Path, folder: Path) -> None:
    """Only documents with math are kept, and nothing is built or run."""
    with tarfile.open(archive) as files:
        for member in files:
            if member.isfile() and member.name.endswith(SUFFIXES) and (stream := files.extractfile(member)):
                name = tarfile.data_filter(member, str(folder)).name.partition("/")[2]
                if _MATH.search(content := stream.read()):
                    write_atomically(folder / name, [content])


def fetch_packages(assets: Path, index: str | None) -> None:
    """`index` is a package index's address. A package's folder appears only when it is complete."""
    root = assets / "public/packages"
    root.mkdir(parents=True, exist_ok=True)
    for name, package in json.loads(read_text(assets / "packages.json")).items():
        if (root / name).is_dir():
            continue
        with TemporaryDirectory(dir=root, prefix=".") as temporary:
            archive, folder = Path(temporary, package["archive"]), Path(temporary, name)
            _download(index, name, archive)
            if not matches(archive.read_bytes(), package["sha256"]):
                raise DefxError(f"{archive.name}: its sha256 is not the one in packages.json, so it was not kept")
            folder.mkdir()
            _unpack(archive, folder)
            folder.rename(root / name)
        print(f"{name}: fetched", flush=True)
