"""The files of a learner's tree, and their text."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ngml.errors import InputError
from ngml.tables.text import decode

MOST_FILES = 20_000
_LARGEST = {".py": 2**21, ".m": 2**21, ".ipynb": 2**27}  # bytes; a notebook holds its pictures
_LARGEST_SCRIPT = 2**17
_SKIPPED = {"lib", "__macosx", "__pycache__", "node_modules", "site-packages"}
_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")


def source_files(path: Path) -> list[Path]:
    """Return the Python files, notebooks and Octave files at or under `path`."""
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    if path.is_dir():
        entries = list(islice(walk(path), MOST_FILES + 1))
        if len(entries) > MOST_FILES:
            raise InputError(
                f"{path} holds more than {MOST_FILES:,} files: name the folder of the solutions"
            )
        return sorted(filter(_is_source, entries))
    if path.suffix.lower() not in _LARGEST:
        raise InputError(f"{path} is not a .py, .ipynb or .m file, or a folder of them")
    if not _is_source(path):
        raise InputError(
            f"{path} is too large: the limit is {_LARGEST[path.suffix.lower()] >> 20} MB"
        )
    return [path]


def walk(root: Path, depth: float = float("inf")) -> Iterator[Path]:
    """Yield files and folders, nearest first, unless they are hidden or not the learner's."""
    folders, seen = deque([(root, 1)]), {root.resolve()}
    while folders:
        folder, level = folders.popleft()
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                path = folder / entry.name
                if entry.name.startswith("."):
                    continue
                if os.path.isdir(entry):  # noqa: PTH112  False, not an error, if it is forbidden
                    real = path.resolve()
                    if real in seen or real in root.parents or _is_foreign(path):
                        continue
                    seen.add(real)
                    if level < depth:
                        folders.append((path, level + 1))
                yield path


def size_of(file: Path) -> float:
    """Return a regular file's size in bytes; for anything else, infinity."""
    with suppress(OSError):
        if file.is_file():
            return file.stat().st_size
    return float("inf")


def place(where: str, *lines: int | str | None) -> str:
    """Return "ex1.py, line 3", or "ex1.ipynb, cell 2, lines 3 and 5"."""
    *first, last = [str(line) for line in lines if line] or [""]
    numbers = f"s {', '.join(first)} and {last}" if first else f" {last}"
    return Path(where).name + (f", line{numbers}" if last else "")


def read_text(file: Path) -> str:
    """Return a source file's text, with plain line ends."""
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from error
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def scripts_in(folder: Path) -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each Python file in a folder that is small and can be read."""
    for file in sorted(folder.glob("*.py")):
        with suppress(InputError):
            if size_of(file) < _LARGEST_SCRIPT:
                yield file.name, read_text(file)


def _is_source(file: Path) -> bool:
    return file.suffix.lower() in _LARGEST and size_of(file) <= _LARGEST[file.suffix.lower()]


def _is_foreign(folder: Path) -> bool:
    marked = any(os.path.lexists(folder / mark) for mark in _ENVIRONMENT)
    return marked or folder.name.lower() in _SKIPPED
