"""Bytes as text, and text as records of cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

_COMMENT = re.compile(r"(?<![^\r\n])[ \t]*[#%]+(?!\S)[^\r\n]*")  # a line, but not #DIV/0!


class Record(NamedTuple):
    """A row of a file: the line that it ends on, from 1, and its cells, trimmed."""

    line: int
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        return bool(self.cells and _COMMENT.match(self.cells[0]))


def encoding_of(content: bytes) -> str | None:
    """Return the encoding of text in UTF-8, UTF-16 or Windows-1252, or None for anything else."""
    # Valid UTF-8 is never an accident, yet by its letters alone "£" may look more like "Â£".
    with suppress(UnicodeDecodeError):
        content.decode()
        return "utf-8-sig"
    from charset_normalizer import from_bytes

    found = from_bytes(content, cp_isolation=["utf_16", "cp1252"], threshold=float("inf")).best()
    return found.encoding if found else None


def decode(content: bytes) -> str:
    """Return any bytes as text."""
    return content.decode(encoding_of(content) or "latin-1")


def without_comments(text: str) -> str:
    """Empty each line that starts with "# " or "% ". Among words, such a line could be a row."""
    return _COMMENT.sub("", text)


def records(lines: Iterable[str], separator: str) -> Iterator[Record]:
    """Split lines, with their ends kept, into cells. The separator " " stands for any spacing."""
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for cells in reader:
        yield Record(reader.line_num, [cell.strip() for cell in cells])
