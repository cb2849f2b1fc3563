"""How a table writes its numbers, and when a point or a comma could mean two things."""

import re
from collections.abc import Sequence

from ngml.errors import InputError

NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
DOUBTFUL = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
"""A number whose one mark may stand for thousands or for decimals."""
EMPTY = frozenset(["", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "--", ".", "<na>"])
"""What a number column may hold for a missing value, in any letter case."""

Columns = dict[str, dict[int, str]]
"""The cells that are numbers: for each column's name, by line."""


def number_cells(rows: Sequence[tuple[int, Sequence[str]]], names: Sequence[str]) -> Columns:
    """Pick out the numbers from rows that are each a line and its cells."""
    return {
        name: {line: row[j] for line, row in rows if j < len(row) and NUMBER.fullmatch(row[j])}
        for j, name in enumerate(names)
    }


def decimal_mark(columns: Columns, separator: str) -> str:
    """Return "," if the numbers show that it is the decimal mark, and else "."."""
    cells = [cell for column in columns.values() for cell in column.values()]
    commas = [cell for cell in cells if "," in cell]
    # Where commas are decimal, as semicolons suggest too, 1.234 may well be over a thousand.
    if commas or separator == ";" or (separator != "," and any(map(_uneven, columns.values()))):
        refuse_thousands_points(columns)
    points = any("." in cell for cell in cells)
    return "." if points or all(map(DOUBTFUL.fullmatch, commas)) else ","


def _uneven(column: dict[int, str]) -> bool:
    """A program that writes decimals as 1.250 would write 980.000, not 980."""
    cells = column.values()
    return any(map(str.isdecimal, cells)) and any("." in c and c.endswith("0") for c in cells)


def refuse_thousands_points(columns: Columns) -> None:
    """Raise if every number that has a point, like 1.234, could be read in two ways."""
    pointed = [
        (cell, line, name)
        for name, column in columns.items()
        for line, cell in column.items()
        if "." in cell
    ]
    if pointed and all(DOUBTFUL.fullmatch(cell) for cell, _, _ in pointed):
        cell, line, name = pointed[0]
        raise in_doubt(cell, f"line {line} of column {name!r}")


def in_doubt(cell: str, place: str) -> InputError:
    """Return the error for a number that could be read in two ways."""
    return InputError(
        f"in {cell!r} on {place}, the {'comma' if ',' in cell else 'point'} may mark thousands or "
        "decimals. Save the file with commas between columns, decimal points, and no marks for "
        "thousands."
    )
