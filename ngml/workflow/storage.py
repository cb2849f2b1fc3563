"""A model on disk: model.json, and its arrays in an .npz file that the JSON names. No pickle."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ngml.errors import InputError
from ngml.report.folder import OutputFolder
from ngml.report.jsontext import to_json
from ngml.report.page import INDEX
from ngml.system.arrays import ArrayFormat

FORMAT = 1
DESCRIPTION = "model.json"
_ARRAYS = ArrayFormat("model", FORMAT)


def claim(folder: Path, force: bool) -> OutputFolder:
    """Raise unless a model may be written here. Call it before long work, too."""
    if (folder / DESCRIPTION).exists() and not force:
        raise InputError(f"{folder} already holds a model. Name another folder, or use --force.")
    output = OutputFolder(folder, "fit")
    output.check(DESCRIPTION, INDEX)
    return output


def _name_for(content: bytes) -> str:
    return f"arrays-{hashlib.sha256(content).hexdigest()[:16]}.npz"


def write(
    folder: Path,
    description: Mapping[str, Any],
    parameters: Mapping[str, Any],
    page: Mapping[str, bytes],
    force: bool,
) -> None:
    """Write the arrays under a new name, then swap model.json: a crash leaves one whole model."""
    arrays = {k: v for k, v in parameters.items() if isinstance(v, np.ndarray)}
    settings = {k: v for k, v in parameters.items() if k not in arrays}
    packed = _ARRAYS.pack(arrays)
    name = _name_for(packed)
    text = to_json({"format": FORMAT, **description, "settings": settings, "arrays": name})
    claim(folder, force).write({name: packed, DESCRIPTION: text.encode(), **page})


@contextmanager
def opened(folder: Path) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Yield the description and the parameters. If the block cannot use them, they are damaged."""
    if not (folder / DESCRIPTION).is_file():
        raise InputError(f"there is no model in {folder}: `ngml fit … --out {folder}` makes one")
    try:
        saved = json.loads((folder / DESCRIPTION).read_bytes())
        if saved["format"] <= FORMAT:
            file = folder / Path(saved["arrays"]).name
            if _name_for(file.read_bytes()) != saved["arrays"]:
                raise ValueError("its arrays were changed")
            with _ARRAYS.opened(file) as (arrays, _):
                parameters = saved["settings"] | arrays
            yield saved, parameters
            return
    except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"the model in {folder} is damaged ({error}). Fit it again.") from error
    raise InputError(
        f"the model in {folder} has format {saved['format']}, and this ngml reads up to {FORMAT}. "
        "Install a newer ngml."
    )
