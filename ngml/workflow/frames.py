"""Whatever holds a user's data, as a DataFrame with named columns."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ngml.algorithms.checks import as_dense
from ngml.datasets.user_table import read_table
from ngml.errors import InputError


def as_frame(data: Any, width: int = 1) -> pd.DataFrame:
    """Read a path; number an array's columns from 1. A flat array is one row if `width` > 1."""
    if isinstance(data, str | os.PathLike):
        return read_table(Path(data))
    if not isinstance(data, pd.DataFrame | dict):
        array = as_dense(data)
        array = array if isinstance(array, np.ndarray) else np.array(array, dtype=object)
        if array.ndim not in (1, 2):
            raise InputError(f"data: expected a table, an array or a path; got shape {array.shape}")
        array = array if array.ndim == 2 else array[None] if width > 1 else array[:, None]
        data = pd.DataFrame(array, columns=range(1, array.shape[1] + 1), copy=False).infer_objects()
    frame = pd.DataFrame(data).rename(columns=lambda name: str(name).strip())
    if frame.columns.has_duplicates:
        raise InputError(f"two columns are named {frame.columns[frame.columns.duplicated()][0]!r}")
    return frame


def column_named(wanted: Any, names: Iterable[str]) -> str:
    """Return the column so named, in any letter case, or raise an error that lists them."""
    names, wanted = list(names), str(wanted).strip()
    if wanted in names:
        return wanted
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    if len(alike) == 1 or (not alike and wanted == "last"):
        return (alike or names)[-1]
    listed = names if len(names) <= 60 else [*names[:30], "…", *names[-30:]]
    raise InputError(f"there is no column {wanted!r}. The columns are: {', '.join(listed)}")
