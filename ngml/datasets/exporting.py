"""A flat folder of every course file, for Octave or for a class without a network."""

import os
import shutil
from pathlib import Path

from ngml.datasets.catalog import FILES, CourseFile
from ngml.datasets.dataset import load
from ngml.datasets.locate import DataNotFoundError, locate
from ngml.datasets.origins import origin_of, record_origin
from ngml.datasets.reading import read
from ngml.datasets.writing import write
from ngml.errors import InputError
from ngml.system.files import atomically


def export(directory: str | os.PathLike[str]) -> dict[str, str]:
    """Put every course file into `directory`, and return the origin of each by file name.

    What cannot be had is written as practice data. A file already there is kept.
    """
    folder = Path(directory).expanduser()
    try:
        for file in FILES.values():
            if not os.path.lexists(folder / file.name):
                with atomically(folder / file.name, replace=False) as draft:
                    origin = _write_copy(file, draft)
                    if origin != "course":
                        record_origin(draft, origin, folder)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error
    return {name: origin_of(folder / name) for name in FILES}


def _write_copy(file: CourseFile, target: Path) -> str:
    try:
        source, origin = locate(file)
    except DataNotFoundError:
        data = load(file.name, practice=True)
        write(target, data)
        return data.origin
    variables = read(file, source)  # a damaged file is refused, not passed on
    if target.suffix == ".txt" and file.shapes:
        write(target, variables)  # however the table was saved, Octave gets plain commas
    else:
        shutil.copyfile(source, target)
    return origin
