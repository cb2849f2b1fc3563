"""Waiting for a learner to save."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from time import sleep

_SUFFIXES = {".py", ".ipynb", ".m"}
_SECONDS = 0.3


def saves(path: Path) -> Iterator[None]:
    """Yield at once, and then whenever code at `path` has changed, even during the last grading."""
    seen = None
    while True:
        if (now := _state(path)) != seen:
            seen = now
            yield
        sleep(_SECONDS)


def _state(path: Path) -> dict[Path, tuple[int, int]]:
    state = {}
    # One file's helpers lie beside it.
    for file in path.rglob("*") if path.is_dir() else path.parent.glob("*"):
        if file.suffix in _SUFFIXES:
            with suppress(OSError):  # an editor may replace the file at this moment
                status = file.stat()
                state[file] = status.st_mtime_ns, status.st_size
    return state
