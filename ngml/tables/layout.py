"""How to read a text table: its encoding, separator, header and decimal mark."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import BinaryIO, NamedTuple

from ngml.errors import InputError
from ngml.tables.header import find_header
from ngml.tables.notation import NUMBER, decimal_mark, number_cells
from ngml.tables.text import Record, encoding_of, records, without_comments

SAMPLE_BYTES, SAMPLE_ROWS = 1 << 20, 500
_SEPARATORS = (",", "\t", ";", "|", " ")


class Layout(NamedTuple):
    """A table's data start after `skip` lines.

    `verbatim` names the columns to keep as text: as numbers they would lose leading zeros or
    last digits.
    """

    encoding: str
    separator: str
    skip: int
    names: list[str]
    verbatim: list[str]
    decimal: str


def sniff(file: BinaryIO, numbers: int | None = None) -> Layout:
    """Find a table's layout from its start, or raise an error that says what is in doubt.

    If each row is known to hold `numbers` numbers and nothing else, less has to be guessed.
    """
    encoding, text = _sample(file)
    text = without_comments(text) if numbers else text
    splits = {separator: _first_records(text, separator) for separator in _SEPARATORS}
    separator = max(splits, key=lambda each: _fitness(splits[each], each, numbers))
    rows = splits[separator]
    if numbers:
        start = _first_numbers(rows, separator, numbers)
        names = [str(j + 1) for j in range(numbers)]
    else:
        start, names = find_header(rows)
        if separator == "," and start and len(rows[start - 1].cells) == 1 and names == ["1", "2"]:
            _refuse_split_decimals(rows[start:])
    columns = number_cells(rows[start:], names)
    verbatim = [
        name
        for name, column in columns.items()
        if any(re.fullmatch(r"0\d+|\d{16,}", cell) for cell in column.values())
    ]
    skip = rows[start - 1].line if start else 0
    return Layout(encoding, separator, skip, names, verbatim, decimal_mark(columns, separator))


def _sample(file: BinaryIO) -> tuple[str, str]:
    """Return the file's encoding, and its first whole lines."""
    sample = file.read(SAMPLE_BYTES)
    if len(sample) == SAMPLE_BYTES:
        end = sample.rfind(b"\n") + 1 or SAMPLE_BYTES
        sample = sample[: end + end % 2 * (b"\0" in sample)]  # UTF-16 comes in pairs of bytes
    encoding = encoding_of(sample)
    if encoding is None or "\0" in (text := sample.decode(encoding)):
        raise InputError("it is not a table of text in UTF-8, UTF-16 or Windows-1252")
    return encoding, text


def _first_records(text: str, separator: str) -> list[Record]:
    found: list[Record] = []
    with suppress(csv.Error):  # an unclosed quote: with the wrong separator, or to report later
        found.extend(islice(records(io.StringIO(text, newline=""), separator), SAMPLE_ROWS))
    return found


def _fitness(split: list[Record], separator: str, numbers: int | None) -> tuple[float, ...]:
    """The right separator gives most rows one width, and leaves the most cells as numbers."""
    rows = [row.cells for row in split if any(row.cells) and not row.is_comment]
    if numbers:
        filled = (list(filter(None, row)) for row in rows)
        return (sum(len(row) == numbers and all(map(NUMBER.fullmatch, row)) for row in filled),)
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    cells = [cell for row in rows for cell in row if cell]
    share = sum(bool(NUMBER.fullmatch(cell)) for cell in cells) / max(len(cells), 1)
    # Spaces also stand between words, and beside other separators.
    spaced = share > 0.8 or (share >= 0.4 and not any("," in cell for cell in cells))
    even = width > 1 and count >= 0.6 * len(rows) and (separator != " " or spaced)
    # Semicolons or tabs on every row are no accident; commas may be decimal ones.
    return even, (separator in "\t;|") + share / 2 if even else 0


def _first_numbers(rows: list[Record], separator: str, width: int) -> int:
    """Return the index of the first row with a number. "Data of exercise 1" is a title, though."""
    for i, row in enumerate(rows):
        found = [bool(NUMBER.fullmatch(cell)) for cell in row.cells]
        sentence = separator == " " and len(found) > width and not found[0]
        if any(found) and not sentence:
            return i
    return len(rows)


def _refuse_split_decimals(rows: list[Record]) -> None:
    if all(NUMBER.fullmatch(",".join(row.cells)) for row in rows if row.cells):
        raise InputError(
            "it may be one column with decimal commas, or two columns below a title. "
            "Use decimal points, or name both columns."
        )
