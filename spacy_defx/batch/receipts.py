"""What an output folder remembers: for each job, a digest of all that decides its result, and the files written."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

from ..files import write_atomically

FOLDER = ".defx"
_MEANT_FOR_EDITING = ".ann"  # corrections made in brat are kept


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _model_folder(model: str | None) -> Path:
    """As in `spacy.load`, an installed package comes before a folder of the same name."""
    if model is None:
        return Path(__file__).parent.parent / "bundled"
    with suppress(PackageNotFoundError, ValueError):
        if model.isidentifier() and version(model) and (spec := find_spec(model)) and spec.origin:
            return Path(spec.origin).parent
    return Path(model)


def software_digest(model: str | None) -> str:
    """Changes with the package's version and with the content of the model's files."""
    folder = _model_folder(model)
    is_model = model is None or (folder / "meta.json").is_file()
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"] if is_model else []
    return digest([version("spacy-defx"), [(path.relative_to(folder), _file_digest(path)) for path in sorted(files)]])


class Receipt:
    def __init__(self, output: Path, job: object) -> None:
        name = digest(job)
        self.output, self.path = output, output / FOLDER / name[:2] / name[2:]
        try:
            self.key, files = json.loads(self.path.read_bytes())
            self.files = {name: value for name, value in dict(files).items() if self._is_own(Path(name))}
        except (OSError, ValueError, TypeError):
            self.key, self.files = None, {}

    @staticmethod
    def _is_own(name: Path) -> bool:
        return not name.anchor and ".." not in name.parts

    def _is_intact(self, name: str) -> bool:
        path = self.output / name
        return path.is_file() and (path.suffix == _MEANT_FOR_EDITING or _file_digest(path) == self.files[name])

    def covers(self, key: str) -> bool:
        return key == self.key and all(map(self._is_intact, self.files))

    def discard(self) -> None:
        for name in self.files:
            (self.output / name).unlink(missing_ok=True)
        self.path.unlink()

    def store(self, key: str | None, files: Mapping[str, bytes]) -> None:
        """Replace the job's files. Until all are written, the receipt lists old and new, and covers nothing."""
        digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        if self.files or len(files) > 1:
            self._write(None, self.files | digests)
        for name, content in files.items():
            write_atomically(self.output / name, [content])
        for name in self.files.keys() - files.keys():
            (self.output / name).unlink(missing_ok=True)
        self._write(key, digests)

    def _write(self, key: str | None, files: dict[str, str]) -> None:
        write_atomically(self.path, [json.dumps([key, files]).encode()])
