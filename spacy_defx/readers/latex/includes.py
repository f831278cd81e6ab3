"""Finds the files that a document includes, inside its project's folder."""

import os
from pathlib import Path

from ..files import read_text
from .stream import Stream
from .tokens import Token

MAX_INCLUDES = 10_000
MAX_INCLUDE_DEPTH = 50


class Includes:
    """Opens the main file, and then each included file, in a stream."""

    def __init__(self, main: Path, root: Path, encoding: str) -> None:
        self.stream = Stream()
        self.root = root
        self._encoding = encoding
        self._main = main
        self._real = {str(main): os.path.realpath(main)}  # of every file so far
        self._folders = {str(main): main.parent}  # where each file's includes are looked for first
        self._count = 0
        self.stream.open(str(main), read_text(main, encoding))

    def _inside(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.root))

    def _candidates(self, name: str, suffix: str) -> list[Path]:
        folders = [self._folders[self.stream.file], self._main.parent, Path(self.stream.file).parent, self.root]
        names = [name] if name.lower().endswith(suffix) else [name + suffix, name + suffix.upper(), name]
        return [Path(os.path.normpath(folder / each)) for folder in dict.fromkeys(folders) for each in names]

    def find(self, name: str, suffix: str = ".tex") -> Path | None:
        """The file inside the project that `name` stands for."""
        self._count += 1
        if self._count > MAX_INCLUDES:
            self.stream.refuse(self.stream.last, f"more than {MAX_INCLUDES} includes")
        # Unlike `Path.is_file`, `os.path.isfile` accepts names that are too long for the file system.
        return next((p for p in self._candidates(name, suffix) if os.path.isfile(p) and self._inside(p)), None)  # noqa: PTH113

    def _warn_outside(self, command: Token, name: str) -> None:
        self.stream.warn(
            command, f"{name} is outside {self.root} and is not read; name the project's folder with --root"
        )

    def include(self, command: Token, name: str, *, moves: bool = False) -> bool:
        """Read a file next, or warn. With `moves`, its own includes are relative to its folder."""
        path = self.find(name)
        if path is None:
            first = self._candidates(name, ".tex")[0]
            if self._inside(first) and self._inside(first.parent / Path(name).name):
                self.stream.warn(command, f"included file {name} not found")
            else:
                self._warn_outside(command, name)
            return False
        reading = [self.stream.file, *(frame.file for frame in self.stream.outer[1:])]
        if os.path.realpath(path) in map(self._real.get, reading):
            self.stream.warn(command, f"{name} includes itself; the cycle is cut here")
            return False
        self._open(command, path, path.parent if moves else self._folders[self.stream.file])
        return True

    def load(self, command: Token, name: str, suffix: str) -> None:
        """Read a package or class next, if it is the project's own and has not been read."""
        name = name.removesuffix(suffix) + suffix
        path = self.find(name, suffix)
        if path is None and any(os.path.lexists(each) for each in self._candidates(name, suffix)):
            self._warn_outside(command, name)
        if path is not None and str(path) not in self.stream.files:
            self._open(command, path, self._folders[self.stream.file])

    def _open(self, command: Token, path: Path, folder: Path) -> None:
        if len(self.stream.outer) > MAX_INCLUDE_DEPTH:
            self.stream.refuse(command, f"includes are nested more than {MAX_INCLUDE_DEPTH} deep")
        file = str(path)
        self._real[file], self._folders[file] = os.path.realpath(path), folder
        self.stream.open(file, self.stream.files.get(file) or read_text(path, self._encoding))
