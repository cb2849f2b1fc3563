"""Where a user's table starts, and how its cells are written."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from charset_normalizer import from_bytes

from ngml.errors import InputError

NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_SAMPLE_BYTES = 1 << 20
_SEPARATORS = (",", "\t", ";", "|", " ")


@dataclass(frozen=True)
class Layout:
    """How to read a text table. Its data start after `skip` lines."""

    encoding: str
    separator: str
    skip: int
    names: list[str]
    verbatim: list[str]
    """Columns to keep as text, since as numbers they would lose leading zeros or last digits."""
    decimal: str


def sniff(path: Path) -> Layout:
    """Find a text table's layout from its first megabyte."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:  # end on a whole line, also in UTF-16
        end = sample.rfind(b"\n") + 1 or _SAMPLE_BYTES
        sample = sample[: end + end % 2 * (b"\0" in sample)]
    found = from_bytes(
        sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=float("inf")
    ).best()
    if found is None or "\0" in str(found):
        raise InputError(f"{path} is not a table. Give a .csv, .tsv, .txt, .xlsx or .mat file.")
    splits = {separator: _records(str(found), separator) for separator in _SEPARATORS}
    separator = max(splits, key=lambda each: _fitness(splits[each], each))
    ends, rows = [end for end, _ in splits[separator]], [cells for _, cells in splits[separator]]
    start, names = find_header(rows, path)
    under_one_name = start and len(rows[start - 1]) == 1 and names == ["1", "2"]
    if (
        separator == ","
        and under_one_name
        and all(NUMBER.fullmatch(",".join(row)) for row in rows[start:] if row)
    ):
        raise InputError(
            f"{path} may be one column with decimal commas, or two columns below a title. "
            "Use decimal points, or name both columns."
        )
    numbers = [cell for row in rows[start:] for cell in row if NUMBER.fullmatch(cell)]
    commas = [cell for cell in numbers if "," in cell]
    # Where commas are decimal, as semicolons suggest too, 1.234 may well be over a thousand.
    if commas or separator == ";":
        refuse_thousands_points(rows[start:], names)
    points = separator == "," or any("." in cell for cell in numbers)
    continental = not points and not all(map(_DOUBTFUL.fullmatch, commas))
    verbatim = [
        name
        for j, name in enumerate(names)
        if any(re.fullmatch(r"0\d+|\d{16,}", row[j]) for row in rows[start:] if j < len(row))
    ]
    encoding = "utf-8-sig" if found.encoding in ("utf_8", "ascii") else found.encoding
    skip = ends[start - 1] if start else 0
    return Layout(encoding, separator, skip, names, verbatim, "," if continental else ".")


def refuse_thousands_points(rows: Sequence[Sequence[str]], names: Sequence[str]) -> None:
    """Raise if every number that has a point, like 1.234, could be read in two ways."""
    pointed = [cell for row in rows for cell in row if "." in cell and NUMBER.fullmatch(cell)]
    if pointed and all(map(_DOUBTFUL.fullmatch, pointed)):
        name = next(
            n for row in rows for n, cell in zip(names, row, strict=False) if cell == pointed[0]
        )
        raise InputError(
            f"in {pointed[0]!r} in column {name!r}, the point may mark thousands or decimals. Save "
            "the file with commas between columns and no marks for thousands."
        )


def _records(text: str, separator: str) -> list[tuple[int, list[str]]]:
    """Return the first records, each with the line that it ends on."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    records = []
    try:
        for cells, _ in zip(reader, range(500), strict=False):
            cells = [cell.strip() for cell in cells]
            records.append(
                (reader.line_num, cells[:-1] if separator == " " and cells[-1:] == [""] else cells)
            )
    except csv.Error:  # an unclosed quote: with the wrong separator, or for pandas to report
        pass
    return records


def _fitness(records: list[tuple[int, list[str]]], separator: str) -> tuple[bool, float, int]:
    """The right separator gives most rows one width, and leaves the most cells as whole numbers."""
    rows = [cells for _, cells in records if any(cells)]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    cells = [cell for row in rows for cell in row if cell]
    numbers = sum(bool(NUMBER.fullmatch(cell)) for cell in cells) / max(len(cells), 1)
    # Spaces also stand between words, and beside other separators.
    spaced = numbers > 0.8 or (numbers >= 0.4 and not any("," in cell for cell in cells))
    even = width > 1 and count >= 0.6 * len(rows) and (separator != " " or spaced)
    # Semicolons or tabs on every row are no accident; commas may be decimal ones.
    return even, (separator in "\t;|") + numbers / 2 if even else 0, -_SEPARATORS.index(separator)


def find_header(rows: Sequence[Sequence[str]], path: Path) -> tuple[int, list[str]]:
    """Return the first row of data, past any titles and the header, and the columns' names."""
    filled = [sum(map(bool, row)) for row in rows]
    if not any(filled):
        raise InputError(f"{path} is empty")
    used = Counter(len(row) for row in rows if any(row)).most_common(1)[0][0]
    usual = sorted(filter(None, filled))[sum(map(bool, filled)) // 2]

    def is_title(row: Sequence[str]) -> bool:
        cells = list(filter(None, row))
        words = not any(map(NUMBER.fullmatch, cells))
        over_row_names = len(row) == used and not row[0] and all(row[1:])
        narrow = len(row) < used - 1 or (len(cells) <= usual / 2 and words and not over_row_names)
        return (
            not cells
            or narrow
            or (cells[0][:1] in "#%" and cells[0][1:2] in "# " and len(row) != used)
        )

    first = next((i for i, row in enumerate(rows) if not is_title(row)), 0)
    top, body = list(rows[first]), [row for row in rows[first + 1 :] if any(row)]
    top = [""] * (used - len(top)) + top  # R writes no name over its row names
    if not _is_header(top, body, f"{path}: line {first + 1}"):
        return first, [str(j + 1) for j in range(used)]
    names = [name or f"column {j + 1}" for j, name in enumerate(top)]
    if twice := [name for name, count in Counter(map(str.casefold, names)).items() if count > 1]:
        raise InputError(f"{path} has two columns named {twice[0]!r}. Rename one.")
    return first + 1, names


def _is_header(top: list[str], body: list[Sequence[str]], place: str) -> bool:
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
            f"{place} has both numbers and {words[0]!r:.40} above columns of numbers. If it is a "
            "row, correct that cell; if it is the header, put a letter in each name."
        )
    return False


def _are_names(top: list[str], figures: list[int], body: list[Sequence[str]]) -> bool:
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


EMPTY = frozenset(["", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "--", ".", "<na>"])
"""What a number column may hold for a missing value, in any letter case."""
