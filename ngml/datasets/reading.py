"""Reading a course file, and checking that it holds what its name promises."""

from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from ngml.datasets.catalog import FILES, LISTS, CourseFile
from ngml.errors import InputError
from ngml.tables.matrix import read_matrix
from ngml.tables.text import decode

_IMPOSTORS = {
    (b"<!doctype html", b"<html"): "it is a web page, saved in place of the raw file",
    (b"version https://git-lfs",): "it is a Git LFS pointer (`git lfs pull` fetches the file)",
}


def read(file: CourseFile, path: Path) -> dict[str, Any]:
    """Return the variables at `path`. They are kept until the file changes: do not alter them."""
    status = path.stat()
    return _read(file.name, path, (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=len(FILES))
def _read(name: str, path: Path, _version: tuple[int, int]) -> dict[str, Any]:
    try:
        return _parse(FILES[name], path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(
            f"{path} is not a usable {name}: {str(error).rstrip('.')}. "
            "Mend it, or move it away and run `ngml data` for a fresh copy."
        ) from error


def _parse(file: CourseFile, content: bytes) -> dict[str, Any]:
    if not content:
        raise ValueError("it is empty")
    for starts, fault in _IMPOSTORS.items():
        if content[:200].lstrip().lower().startswith(starts):
            raise ValueError(fault)
    if not file.name.endswith(".txt"):
        return _checked(file, _arrays(file, content))
    if file.shapes:
        table = read_matrix(content, width=int(file.shapes["X"][1]) + 1)
        return _checked(file, {"X": table[:, :-1], "y": table[:, -1]})
    text = decode(content)
    return {"text": text} | (
        {LISTS[file.name]: _numbered_items(text)} if file.name in LISTS else {}
    )


def _arrays(file: CourseFile, content: bytes) -> dict[str, Any]:
    try:
        if file.name.endswith(".png"):
            from PIL import Image

            return {"A": np.asarray(Image.open(BytesIO(content)).convert("RGB"))}
        from scipy.io import loadmat

        return loadmat(BytesIO(content))
    except ImportError:
        raise
    except Exception as error:  # on damaged bytes, these readers raise errors of many kinds
        hint = " (in Octave or MATLAB, save with -v7)" if file.name.endswith(".mat") else ""
        raise ValueError(f"it is cut short, damaged or in another format{hint}") from error


def _numbered_items(text: str) -> list[str]:
    items: list[str] = []
    for line in filter(str.strip, text.splitlines()):
        number, *item = line.split(maxsplit=1)
        if number != str(len(items) + 1) or not item:
            raise ValueError(f"expected {len(items) + 1} and then its entry, but got {line!r:.60}")
        items.append(item[0].strip())
    if not items:
        raise ValueError("it is empty")
    return items


def _checked(file: CourseFile, stored: dict[str, Any]) -> dict[str, Any]:
    """Return the variables, with vectors flat, once their shapes and values are right."""
    variables = {}
    sizes: dict[str, int] = {}
    for name, shape in file.shapes.items():
        if name not in stored:
            raise ValueError(f"it has no variable {name}")
        array = np.asarray(stored[name])
        if array.dtype.kind not in "biuf" or not array.size or not np.isfinite(array).all():
            raise ValueError(f"{name} should be a full array of finite numbers")
        if len(shape) < 2 and array.size == max(array.shape):
            array = array.ravel() if shape or array.size > 1 else array.reshape(())
        found = dict(zip(shape, array.shape, strict=False))
        due = tuple(
            sizes.setdefault(n, found.get(n, 1)) if isinstance(n, str) else n for n in shape
        )
        if array.shape != due:
            raise ValueError(f"{name} should have shape {due}, not {array.shape}")
        if file.holds_labels(name) and not np.isin(array, file.labels).all():
            raise ValueError(
                f"{name} should hold labels from {file.labels[0]} to {file.labels[-1]}"
            )
        variables[name] = array
    return variables
