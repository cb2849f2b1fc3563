"""The files that a learner starts from, in Python or in Octave."""

import os
from pathlib import Path

from ngml.errors import InputError
from ngml.grading.starters.octave import octave_files
from ngml.grading.starters.python import python_files
from ngml.system.files import write_file


def write_starters(folder: Path, octave: bool = False) -> tuple[list[Path], list[Path]]:
    """Write the starters that `folder` lacks. Return the files written, and those kept."""
    make = octave_files if octave else python_files
    files = {Path(folder, name): text for n in range(1, 9) for name, text in make(n).items()}
    for parent in {parent for file in files for parent in file.parents}:
        if os.path.lexists(parent) and not parent.is_dir():
            raise InputError(f"{parent} is a file, not a folder. Move it, or name another folder.")
    written, kept = [], []
    for file, text in files.items():
        try:
            write_file(file, text, replace=False)
            written.append(file)
        except FileExistsError:
            kept.append(file)
    return written, kept
