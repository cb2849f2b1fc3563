"""Finding a course file: the user's folder, the checkout, the cache, a download, a rebuild."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ngml.datasets import digits
from ngml.datasets.catalog import FILES, CourseFile, lookup, same_files
from ngml.datasets.download import DownloadError, download
from ngml.datasets.origins import origin_of
from ngml.datasets.settings import cache_folder, data_folder, is_offline
from ngml.errors import NgmlError
from ngml.installation import bundled

_DEPTH = 5  # levels searched: course/week2/machine-learning-ex1/ex1/data/ is within reach


class DataNotFoundError(NgmlError, FileNotFoundError):
    """A course file is not on this computer and could not be downloaded."""


class Found(NamedTuple):
    """Where a file is, and whether it is "course", "rebuilt" or exported "practice" data."""

    path: Path
    origin: str


def path(name: str) -> Path:
    """Return the path of a course file, downloading it first if need be."""
    return locate(lookup(name)).path


def locate(file: CourseFile) -> Found:
    """Find or fetch `file`, or raise an error that says how to get it."""
    names = same_files(file.name)
    if found := _search([file.name, *names]):
        return Found(found, origin_of(found))
    original, cache = FILES[names[0]], cache_folder()
    reason = "downloads are off (--offline or NGML_OFFLINE)"
    try:
        if not is_offline():
            try:
                return Found(download(original, cache), "course")
            except DownloadError as error:
                reason = f"the download failed ({error})"
        if original.name == digits.NAME and (rebuilt := _rebuilt_digits(cache)):
            return Found(rebuilt, "rebuilt")
    except OSError as error:
        reason = f"the cache {cache} cannot be written ({error.strerror}; set NGML_CACHE)"
    raise DataNotFoundError(_how_to_get(original.name, file.name, reason))


def _search(names: list[str]) -> Path | None:
    for root in filter(None, (data_folder(), bundled("ex_data"))):
        if found := _search_tree(root, names):
            return found
    return next(filter(Path.is_file, (cache_folder() / name for name in names)), None)


def _search_tree(root: Path, names: list[str]) -> Path | None:
    """The shallowest file of the first name that occurs, in any letter case."""
    for name in dict.fromkeys(names):
        for entry in _walk(root):
            if entry.name.lower() == name.lower() and entry.is_file():
                return entry
    return None


def _walk(root: Path) -> Iterator[Path]:
    """Yield what lies under `root`, level by level, but for hidden and unreadable folders."""
    folders = [root]
    for _ in range(_DEPTH):
        entries: list[Path] = []
        for folder in folders:
            with suppress(OSError):
                entries += [folder / name for name in sorted(e.name for e in folder.iterdir())]
        yield from entries
        folders = [entry for entry in entries if not entry.name.startswith(".")]


def _rebuilt_digits(cache: Path) -> Path | None:
    target = cache / "rebuilt" / digits.NAME  # apart, so that a later download takes over
    if not target.is_file() and (mnist := digits.mnist_file()):
        digits.rebuild(mnist, target)
    return target if target.is_file() else None


def _how_to_get(original: str, name: str, reason: str) -> str:
    folder = data_folder()
    message = (
        f"{name} was not found{f' in {folder}' if folder else ''}, and {reason}. "
        "Run `ngml data` when online, or name a folder that holds it with --data or NGML_DATA."
    )
    if original == digits.NAME:
        message += ' The digits can also be rebuilt: in a clone, pip install ".[digits]".'
    return message
