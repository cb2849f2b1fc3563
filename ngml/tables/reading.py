"""A user's table as a DataFrame, whose index is each row's line in the file."""

import csv
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from ngml.algorithms.checks import as_dense
from ngml.errors import InputError
from ngml.tables.cells import as_labels, as_numbers
from ngml.tables.header import find_header
from ngml.tables.layout import SAMPLE_ROWS, Layout, sniff
from ngml.tables.notation import NUMBER, number_cells, refuse_thousands_points
from ngml.tables.text import Record, records

MOST_BYTES, MOST_SHEET_BYTES = 2_000_000_000, 200_000_000
_TOTAL = re.compile(r"(grand )?(totals?|totale|totaal|sum|summe|gesamt)\b", re.IGNORECASE)


def read_table(path: Path) -> pd.DataFrame:
    """Read CSV, TSV, the course's .txt, .xlsx or .mat. Rows with nothing in them are dropped."""
    if not path.is_file():
        raise InputError(f"{path} is a folder" if path.exists() else f"there is no file {path}")
    suffix = path.suffix.lower()
    limit = MOST_SHEET_BYTES if suffix == ".xlsx" else MOST_BYTES
    if path.stat().st_size > limit:
        raise InputError(f"{path} is over {limit / 1e9:g} GB. Use a sample, or CSV with --stream.")
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: save it as .xlsx or .csv")
    frame = {".xlsx": _read_sheet, ".mat": _read_mat}.get(suffix, _read_text)(path)
    frame = frame.dropna(how="all") if frame.shape[1] > 1 else _trimmed(frame)
    if frame.empty:
        raise InputError(f"{path} has no rows of data")
    if _ends_in_totals(frame):
        raise InputError(f"{path}: line {frame.index[-1]} holds the totals of the rest. Remove it.")
    return frame.rename_axis("line")


def _ends_in_totals(frame: pd.DataFrame) -> bool:
    """Say whether the last row holds sums: in every column of numbers, or beside "Total"."""

    def is_sum(name: str) -> bool:
        with suppress(InputError):
            values = np.nan_to_num(as_numbers(frame[name]))
            several = int(np.count_nonzero(values[:-1])) > 2
            return several and bool(np.isclose(values[:-1].sum(), values[-1], rtol=1e-3))
        return False

    last = as_labels(frame.iloc[-1])
    numbers = [name for name, cell in last.items() if NUMBER.fullmatch(cell)]
    if any(map(_TOTAL.match, last)):
        return any(map(is_sum, numbers))
    return len(frame) > 10 and len(numbers) > 1 and all(map(is_sum, numbers))


def _trimmed(frame: pd.DataFrame) -> pd.DataFrame:
    """In a table of one column, an empty line between others is a row with an empty cell."""
    return frame.loc[frame.first_valid_index() : frame.last_valid_index()]


def csv_options(layout: Layout) -> dict[str, Any]:
    """Return the arguments of `pandas.read_csv` for a layout. Only an empty cell is missing."""
    return {
        "sep": r"\s+" if layout.separator == " " else layout.separator,
        "encoding": layout.encoding,
        "decimal": "." if layout.separator == "," else layout.decimal,  # `cells` reads quoted ones
        "skiprows": layout.skip,
        "names": layout.names,
        "index_col": False,
        "dtype": dict.fromkeys(layout.verbatim, str),
        "keep_default_na": False,
        "na_values": [""],
        "skipinitialspace": True,
        "skip_blank_lines": False,
    }


@contextmanager
def about(path: Path, skip: int = 0) -> Iterator[None]:
    """Turn any objection into a message about the user's file, whose data follow `skip` lines."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)  # it would drop cells
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # mixed columns are read later
            yield
    except UnicodeError as error:
        raise InputError(f"{path} is not all in one encoding. Save it as UTF-8.") from error
    except pd.errors.ParserWarning as error:
        raise InputError(f"{path}: line {skip + 1} has more cells than the header") from error
    except ValueError as error:
        raise InputError(f"{path}: {str(error).rpartition('error: ')[2].strip()}") from error


def by_line(frame: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Index what pandas has read by line, and refuse a cell that has swallowed whole rows."""
    frame.index += layout.skip + 1
    least = 1 if layout.separator == "\t" else 10  # real text seldom holds a tab, but often a comma
    for _, column in frame.select_dtypes(exclude=["number", "bool"]).items():
        for line, cell in column[column.astype(str).str.contains("\n", regex=False)].items():
            breaks = cell.count("\n")
            if breaks >= least and 0 < cell.count(layout.separator) == breaks * (
                frame.shape[1] - 1
            ):
                raise InputError(
                    f'a quote (") on line {line} is not closed until line {line + breaks}, so the '
                    "rows between would be one cell. Remove it, or close it."
                )
    return frame.rename_axis("line")


def _read_text(path: Path) -> pd.DataFrame:
    with path.open("rb") as file, about(path):
        layout = sniff(file)
    with about(path, layout.skip):
        frame = by_line(pd.read_csv(path, **csv_options(layout)), layout)
        if frame.loc[frame.iloc[:, -1].isna()].notna().any(axis=None):
            _refuse_short_rows(path, layout)
    return frame


def _refuse_short_rows(path: Path, layout: Layout) -> None:
    """pandas fills a short row at its end, though the cell may be missing anywhere."""
    due = max(j for j, name in enumerate(layout.names, 1) if name != f"column {j}" or j == 1)
    # `csv` stops at a very long cell, which pandas has read.
    with path.open(encoding=layout.encoding, newline="") as file, suppress(csv.Error):
        for line, cells in records(file, layout.separator):
            if len(cells) < due and line > layout.skip and any(cells):
                found = layout.separator.join(cells)
                raise InputError(f"line {line} has {len(cells)} of the {due} cells: {found!r:.60}")


def _read_sheet(path: Path) -> pd.DataFrame:
    try:
        sheets = pd.read_excel(
            path,
            None,
            header=None,
            dtype=object,
            keep_default_na=False,
            na_values=[""],
            engine="openpyxl",
        )
    except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"{path} is not a readable .xlsx file") from error
    frame = max(sheets.values(), key=lambda sheet: sheet.size).dropna(axis=1, how="all")
    frame.index += 1
    sample = list(enumerate(frame.head(SAMPLE_ROWS).fillna("").to_numpy().tolist(), 1))
    with about(path):
        start, names = find_header([Record(n, [str(c).strip() for c in row]) for n, row in sample])
        # Only a number that was typed as text can be in doubt.
        typed = [(n, [c if isinstance(c, str) else "" for c in row]) for n, row in sample[start:]]
        refuse_thousands_points(number_cells(typed, names))
    frame.columns = names
    return frame.iloc[start:].infer_objects()


def _read_mat(path: Path) -> pd.DataFrame:
    """Set side by side the variables that have as many rows as X, or else as the largest."""
    from scipy.io import loadmat

    try:
        variables = loadmat(path)
    except Exception as error:  # SciPy raises many kinds for files that it does not know
        raise InputError(
            f"{path} is not a .mat file of version 5 to 7. In Octave or MATLAB, save it again with "
            "save('-v7', 'data.mat', 'X', 'y')."
        ) from error
    arrays = {
        name: as_dense(value)
        for name, value in variables.items()
        if not name.startswith("__")
        and value.ndim == 2
        and value.dtype.kind in "biuf"
        and all(value.shape)
    }
    if not arrays:
        raise InputError(f"{path} holds no matrix of numbers")
    if {"Y", "R"} <= arrays.keys() and arrays["Y"].shape == arrays["R"].shape:  # as in ex8
        items, users = arrays["R"].nonzero()
        ratings = {"user": users + 1, "item": items + 1, "rating": arrays["Y"][items, users]}
        return pd.DataFrame(ratings, range(1, users.size + 1))
    if all(name.endswith("test") for name in arrays):  # as in spamTest.mat
        arrays = {name.removesuffix("test"): array for name, array in arrays.items()}
    m = len(arrays.get("X", max(arrays.values(), key=np.size)))
    parts = [
        pd.DataFrame(
            array.reshape(m, -1).astype(float),
            range(1, m + 1),
            [name] if array.size == m else [f"{name}{j + 1}" for j in range(array.shape[1])],
        )
        for name, array in arrays.items()
        # Xval and ytest hold other examples, even where there are as many of them.
        if m in (len(array), array.size) and not name.endswith(("val", "test"))
    ]
    if not parts:
        raise InputError(f"{path} holds only validation or test variables. Save them as X and y.")
    return pd.concat(parts, axis=1)
