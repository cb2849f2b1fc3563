"""The one file of arrays, in which ngml saves all that it has learnt.

It is NumPy's .npz, with no pickle. Beside the arrays, an entry named "settings" holds JSON:
`{"format": "ngml detector", "version": 2}`, and any plain values that belong with the arrays.
"""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ngml.errors import InputError


class ArrayFormat(NamedTuple):
    """A kind of array file, and the newest version of it, which is the one that is written.

    Version 1 of some kinds had no settings. Such a file is known by its array `first_mark`.
    """

    name: str
    version: int
    first_mark: str | None = None

    def pack(self, arrays: Mapping[str, Any], **settings: Any) -> bytes:
        """Return the file's bytes, which are the same for the same contents."""
        header = json.dumps({"format": f"ngml {self.name}", "version": self.version, **settings})
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, settings=header, **arrays)
        return file.getvalue()

    @contextmanager
    def opened(self, path: Path) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        """Yield the arrays and the settings. If the block cannot use them, the file is damaged."""
        damaged = InputError(f"{path} is not a saved {self.name}, or is damaged")
        try:
            file = path.open("rb")
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        try:
            with file, np.load(file, allow_pickle=False) as stored:
                arrays = dict(stored)
            settings = self._take_settings(arrays)
            newer = settings["version"] > self.version
        except Exception as error:  # on foreign bytes, NumPy and zipfile raise many kinds
            raise damaged from error
        if newer:
            raise InputError(
                f"{path} is version {settings['version']} of a saved {self.name}, and this ngml "
                f"reads up to {self.version}. Install a newer ngml."
            )
        try:
            yield arrays, settings
        except (LookupError, TypeError, ValueError) as error:
            raise damaged from error

    def _take_settings(self, arrays: dict[str, Any]) -> dict[str, Any]:
        if "settings" not in arrays:
            return {"version": int(arrays.pop(self.first_mark)) if self.first_mark else 1}
        settings = json.loads(arrays.pop("settings").item())
        if settings["format"] != f"ngml {self.name}":
            raise ValueError(f"it holds {settings['format']}")
        return settings
