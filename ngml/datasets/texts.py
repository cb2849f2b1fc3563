"""The course's functions that read its text files (ex6 and ex8)."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ngml.algorithms.text import word_indices
from ngml.datasets.catalog import FILES
from ngml.datasets.dataset import load
from ngml.datasets.locate import DataNotFoundError, path
from ngml.errors import InputError
from ngml.tables.text import decode


def getVocabList() -> list[str]:
    """Return the 1,899 stems of the spam vocabulary (ex6). Word i is at [i − 1]."""
    return load("vocab").words


def loadMovieList() -> list[str]:
    """Return the 1,682 movie titles (ex8). Movie i is at [i − 1]."""
    return load("movie_ids").titles


def readFile(filename: str | os.PathLike[str]) -> str:
    """Return the text of the file at this path or, failing that, of the course file so named."""
    file = Path(filename)
    if not file.exists() and str(file) in FILES:
        file = path(str(file))
    try:
        return decode(file.read_bytes())
    except FileNotFoundError:
        raise DataNotFoundError(f"there is no file {file}") from None
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from error


def processEmail(email_contents: str, *, vocab: Sequence[str] | None = None) -> np.ndarray:
    """Return the vocabulary index, from 1, of each known word of an e-mail, in order (ex6).

    `vocab` is a list of stems; by default the course's.
    """
    return word_indices(email_contents, getVocabList() if vocab is None else vocab)
