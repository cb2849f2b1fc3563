"""CSV in which no text can become a formula."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

# A cell may start after any of these, depending on the separator that the spreadsheet assumes.
_FORMULA = re.compile(r"""(^|[,;\t\r\n])(?=[\s"]*[-=+@＝＋－＠])""")


def csv_text(rows: Iterable[Iterable[Any]], newline: str = "\r\n") -> str:
    """Write rows, with an apostrophe before text that could start a formula. Numbers stay so."""
    text = io.StringIO()
    csv.writer(text, lineterminator=newline).writerows(
        [_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()
