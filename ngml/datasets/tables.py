"""The course's small text tables, as they come or as a spreadsheet or Octave saves them again."""

import csv
import re

import numpy as np

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_COMMENT = re.compile(r"[#%]+(\s|$)")  # but not a spreadsheet's #DIV/0!
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

Rows = dict[int, list[str]]  # the cells of each line, by line number


def parse_table(text: str, width: int) -> np.ndarray:
    """Return the rows of `width` numbers that follow any title or header."""
    lines = text.replace("−", "-").splitlines()

    def fits(cells: list[str]) -> bool:
        return len(cells) == width and all(map(_NUMBER.fullmatch, cells))

    # The width is known, so the separator is the one that gives the most rows of that width.
    splits = {separator: _split(lines, separator) for separator in ",;\t| "}
    separator = max(splits, key=lambda s: sum(map(fits, splits[s].values())))
    rows: Rows = {}
    for number, cells in splits[separator].items():
        if fits(cells):
            rows[number] = cells
        elif rows or _is_damaged_row(cells, width, separator):
            raise ValueError(
                f"line {number} should hold {width} numbers: {lines[number - 1]!r:.60}"
            )
    if not rows:
        raise ValueError(f"it has no rows of {width} numbers")
    _refuse_ambiguity(rows, marks="," if separator in ", " else ",.")
    return np.array([[cell.replace(",", ".") for cell in row] for row in rows.values()], float)


def _split(lines: list[str], separator: str) -> Rows:
    """Split each line that is neither empty nor a comment, dropping empty cells at its ends."""
    rows = {}
    for number, line in enumerate(lines, start=1):
        line = line.strip().strip(separator)
        if line and not _COMMENT.match(line):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if any(cells := [cell.strip() for cell in cells]):
                rows[number] = cells
    return rows


def _is_damaged_row(cells: list[str], width: int, separator: str) -> bool:
    """Tell a faulty first row from a title or header, which has no number for a cell."""
    is_sentence = separator == " " and len(cells) > width and not _NUMBER.fullmatch(cells[0])
    return not is_sentence and any(map(_NUMBER.fullmatch, cells))


def _refuse_ambiguity(rows: Rows, marks: str) -> None:
    """399,900 is a decimal only if some other number in its column shows that the mark is one."""
    for column in zip(*rows.values(), strict=True):
        for mark in marks:
            marked = {line: cell for line, cell in zip(rows, column, strict=True) if mark in cell}
            if marked and all(map(_THOUSANDS.fullmatch, marked.values())):
                line, cell = next(iter(marked.items()))
                raise ValueError(
                    f"in {cell!r} on line {line}, {mark!r} may mark thousands or decimals; "
                    "save it with commas between columns and no marks for thousands"
                )
