"""A model on disk: model.json, and its arrays in an .npz file that the JSON names. No pickle."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from ngml.errors import InputError
from ngml.report.folder import OutputFolder
from ngml.report.jsontext import to_json
from ngml.report.page import INDEX, page_files
from ngml.system.arrays import ArrayFormat
from ngml.workflow.encoding import Column
from ngml.workflow.kinds import KINDS
from ngml.workflow.model import Model
from ngml.workflow.targets import Target

FORMAT = 1
DESCRIPTION = "model.json"
_ARRAYS = ArrayFormat("model", FORMAT)
_PLAIN = ("kind", "chosen", "test", "diagnosis", "rows", "seed")


def claim(folder: Path, force: bool) -> OutputFolder:
    """Raise unless a model may be written here. Call it before long work, too."""
    if (folder / DESCRIPTION).exists() and not force:
        raise InputError(f"{folder} already holds a model. Name another folder, or use --force.")
    output = OutputFolder(folder, "fit")
    output.check(DESCRIPTION, INDEX)
    return output


def _name_for(content: bytes) -> str:
    return f"arrays-{hashlib.sha256(content).hexdigest()[:16]}.npz"


def save(model: Model, folder: Path, force: bool) -> None:
    """Write the arrays under a new name, then swap model.json: a crash leaves one whole model."""
    arrays = {k: v for k, v in model.parameters.items() if isinstance(v, np.ndarray)}
    packed = _ARRAYS.pack(arrays)
    description = {
        "format": FORMAT,
        **{name: getattr(model, name) for name in _PLAIN},
        "header": model.header,
        "target": asdict(model.target),
        "columns": [asdict(column) for column in model.columns],
        "settings": {k: v for k, v in model.parameters.items() if k not in arrays},
        "arrays": _name_for(packed),
    }
    files = {_name_for(packed): packed, DESCRIPTION: to_json(description).encode()}
    files |= page_files(model.page) if model.summary else {}
    claim(folder, force).write(files)


def load(folder: str | Path) -> Model:
    """Open a saved model."""
    folder = Path(folder)
    if not (folder / DESCRIPTION).is_file():
        raise InputError(f"there is no model in {folder}: `ngml fit … --out {folder}` makes one")
    try:
        saved = json.loads((folder / DESCRIPTION).read_bytes())
        if saved["format"] <= FORMAT:
            file = folder / Path(saved["arrays"]).name
            if _name_for(file.read_bytes()) != saved["arrays"] or saved["kind"] not in KINDS:
                raise ValueError("its arrays or its kind were changed")
            with _ARRAYS.opened(file) as (arrays, _):
                parameters = saved["settings"] | arrays
            return Model(
                columns=[Column(**column) for column in saved["columns"]],
                header=saved.get("header", []),
                target=Target(**saved["target"]),
                parameters=parameters,
                **{name: saved[name] for name in _PLAIN},
            )
    except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"the model in {folder} is damaged ({error}). Fit it again.") from error
    raise InputError(
        f"the model in {folder} has format {saved['format']}, and this ngml reads up to {FORMAT}. "
        "Install a newer ngml."
    )
