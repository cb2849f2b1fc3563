"""Where a table's data start, past any titles, and which line names its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ngml.errors import InputError
from ngml.tables.notation import EMPTY, NUMBER
from ngml.tables.text import Record

_FIELD = re.compile(r"# (name|type|rows|columns|ndims): ")  # as Octave's `save` writes them


def find_header(rows: Sequence[Record]) -> tuple[int, list[str]]:
    """Return the index of the first row of data, and the names: "1", "2", … if there are none."""
    filled = [row for row in rows if any(row.cells)]
    if not filled:
        raise InputError("it is empty")
    filled = [row for row in filled if not row.is_comment] or filled
    width = Counter(len(row.cells) for row in filled).most_common(1)[0][0]
    usual = sorted(sum(map(bool, row.cells)) for row in filled)[len(filled) // 2]
    # Of several comments, only the last may hold the names.
    first = next(
        (
            i
            for i, (row, below) in enumerate(zip(rows, [*rows[1:], Record(0, [])], strict=True))
            if not (row.is_comment and below.is_comment) and not _is_title(row, width, usual)
        ),
        0,
    )
    top, body = rows[first].cells, [row.cells for row in rows[first + 1 :] if any(row.cells)]
    top = [""] * (width - len(top)) + top  # R writes no name over its row names
    if not _is_header(top, body, rows[first].line):
        # With no header between, a short line of numbers is no title but a row that was cut.
        cut = [i for i in range(first) if _is_numbers(rows[i].cells)]
        return min(cut, default=first), [str(j + 1) for j in range(width)]
    names = [name or f"column {j + 1}" for j, name in enumerate(top)]
    if twice := [name for name, count in Counter(map(str.casefold, names)).items() if count > 1]:
        raise InputError(f"two columns are named {twice[0]!r}. Rename one.")
    return first + 1, names


def _is_title(row: Record, width: int, usual: int) -> bool:
    """Say whether a line is neither names nor data. Rows have `usual` of `width` cells filled."""
    cells, length = list(filter(None, row.cells)), len(row.cells)
    if not cells or (row.is_comment and (length != width or _FIELD.match(" ".join(cells)))):
        return True
    words = not any(map(NUMBER.fullmatch, cells))
    over_row_names = length == width and not row.cells[0] and all(row.cells[1:])
    return length < width - 1 or (len(cells) <= usual / 2 and words and not over_row_names)


def _is_numbers(cells: list[str]) -> bool:
    return len(cells) > 1 and all(map(NUMBER.fullmatch, cells))


def _is_header(top: list[str], body: list[list[str]], line: int) -> bool:
    """A header has words above numbers, or words that do not come again, or numbers in order."""
    if not body:  # a file of one line is one example, if it has a number
        return not any(map(NUMBER.fullmatch, top))
    columns = [[row[j] for row in body if j < len(row) and row[j]] for j in range(len(top))]
    numeric = [2 * sum(bool(NUMBER.fullmatch(c)) for c in cells) > len(cells) for cells in columns]
    if not any(cell and numbers for cell, numbers in zip(top, numeric, strict=True)):
        return not any(cell in cells for cell, cells in zip(top, columns, strict=True))
    figures = [j for j, cell in enumerate(top) if numeric[j] and NUMBER.fullmatch(cell)]
    words = [
        cell
        for j, cell in enumerate(top)
        if numeric[j] and not NUMBER.fullmatch(cell)
        if cell.casefold().lstrip("+-") not in {*EMPTY, "inf"}
    ]
    if len(words) >= max(len(figures), 1) or _are_names(top, figures, body):
        return True
    if words:
        raise InputError(
            f"line {line} has both numbers and {words[0]!r:.40} above columns of numbers. "
            "If it is a row, correct that cell; if it is the header, put a letter in each name."
        )
    return False


def _are_names(top: list[str], figures: list[int], body: list[list[str]]) -> bool:
    """Say whether these numbers name their columns, as 0, 1, 2, years or wavelengths do."""

    def steps(row: Sequence[str]) -> set[float]:
        try:
            values = [float(row[j].replace(",", ".")) for j in figures]
        except (IndexError, ValueError):
            return set()
        return {b - a for a, b in pairwise(values)}

    def is_whole(row: Sequence[str]) -> bool:
        return all(j < len(row) and row[j].isdecimal() for j in figures)

    def is_years(row: Sequence[str]) -> bool:
        return is_whole(row) and all(1900 <= int(row[j]) <= 2100 for j in figures)

    if min(steps(top), default=0) <= 0 or not body:
        return False
    if len(figures) >= 8 and not any(min(steps(row), default=0) > 0 for row in body):
        return True
    if is_years(top):
        return not any(map(is_years, body))
    counts = is_whole(top) and steps(top) == {1} and top[figures[0]] == "0"
    return counts and (len(figures) > 3 or 2 * sum(map(is_whole, body)) < len(body))
