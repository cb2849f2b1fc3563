"""A table's column as numbers or as labels."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from ngml.algorithms.checks import Array
from ngml.errors import InputError
from ngml.tables.notation import EMPTY, in_doubt

_DATE = r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([T ]\d.*)?|\d\d?:\d\d(:[\d.]+)?"
_LOOKS_NUMERIC = r"[-+−($€£¥ ]*[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?[-%$€£)\s]*"
_WITH_UNIT = r"[-+−]?\d[\d.,]*( [^\W\d]{1,6}[23]?| ?(°[CF]?|[kmc]?[gm]|ml|m?s))"
_SPACED = r"[-+]?[1-9]\d{0,2}([\s'’]\d{3})+([.,]\d+)?"
_THOUSANDS = r"[-+]?[1-9]\d{0,2}([.,]\d{3})+"
_GROUPED = {  # both marks are present, so neither is in doubt
    r"[-+]?[1-9]\d{0,2}(,\d{3})+\.\d+": ",",
    r"[-+]?[1-9]\d{0,2}(\.\d{3})+,\d+": ".",
}


def place(column: pd.Series, position: int) -> str:
    """Say where a cell is: "line 7 of column 'age'"."""
    unit = "line" if column.index.name == "line" else "row"
    return f"{unit} {column.index[position]} of column {column.name!r}"


def _text(value: Any) -> str:
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value).strip()


def as_labels(column: pd.Series) -> pd.Series:
    """Return each cell as text, with 3.0 as "3" and "" for an empty one."""
    codes, values = pd.factorize(column)
    texts = np.array([*map(_text, values), ""], dtype=object)
    return pd.Series(texts[codes], column.index, name=column.name, dtype=object)


def kind_of(column: pd.Series) -> str:
    """Return "number", "date" or "text", by what most of the filled cells look like."""
    if is_bool_dtype(column) or isinstance(column.dtype, pd.CategoricalDtype):
        return "text"
    if is_datetime64_any_dtype(column):
        return "date"
    if is_numeric_dtype(column):
        return "number"
    cells = as_labels(column.iloc[:: len(column) // 20_000 + 1])
    cells = cells[~cells.str.casefold().isin(EMPTY)]
    if cells.str.fullmatch(_DATE).mean() > 0.5:
        return "date"
    if cells.str.fullmatch(r"\d+").all() and cells.str.match(r"0\d").any():
        return "text"  # codes, such as 01234
    if cells[cells.str.fullmatch(_WITH_UNIT)].nunique() > max(10, cells.nunique() / 2):
        return "number"  # to be refused as one: "12 kg" is no category
    return "number" if cells.str.fullmatch(_LOOKS_NUMERIC).mean() >= 0.5 else "text"


def as_numbers(column: pd.Series, advice: str = "") -> Array:
    """Return a column as floats, with NaN for a missing value. Any other word is an error."""
    if is_numeric_dtype(column) and column.dtype.kind != "c":
        numbers, wrong = column.to_numpy(float, na_value=np.nan), False
    else:
        cells = as_labels(column).str.replace("−", "-")
        spaced = cells.str.fullmatch(_SPACED)
        cells[spaced] = cells[spaced].str.replace(r"[\s'’]", "", regex=True)
        missing = cells.str.casefold().isin(EMPTY)
        numbers = pd.to_numeric(_with_points(cells.mask(missing, "")), errors="coerce")
        numbers = numbers.to_numpy(float, na_value=np.nan)
        wrong = np.isnan(numbers) & ~missing.to_numpy()
    if (wrong := wrong | (np.abs(numbers) > 1e150)).any():
        at = int(wrong.argmax())
        raise InputError(
            f"{place(column, at)} holds {_text(column.iloc[at])!r:.40}, which is not a "
            f"plain, finite number. Correct it or empty the cell{advice}."
        )
    return numbers


def _with_points(cells: pd.Series) -> pd.Series:
    """Rewrite decimal commas and thousands marks, where the column leaves no doubt of them."""
    with_comma = cells.str.contains(",", regex=False)
    if not with_comma.any():
        return cells
    for pattern, mark in _GROUPED.items():
        if cells.str.fullmatch(pattern).any():
            grouped = cells.str.match(rf"[-+]?[1-9]\d{{0,2}}({re.escape(mark)}\d{{3}})+($|[.,])")
            plain = cells.mask(grouped, cells.str.replace(mark, "", regex=False))
            if mark == ",":
                return plain
            cells = plain
    at = int(with_comma.argmax())
    if cells[with_comma].str.fullmatch(_THOUSANDS).all():
        raise in_doubt(cells.iloc[at], place(cells, at))
    # Beside decimal points, a comma is a slip, and is reported as one.
    return cells if cells.str.contains(".", regex=False).any() else cells.str.replace(",", ".")
