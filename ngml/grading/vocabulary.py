"""One vocabulary for both sides of `processEmail`, with or without the course's data."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ngml.course.cases.common import data
from ngml.grading.solutions.solution import Solution
from ngml.system.scratch import Scratch

_FILE = "vocab.txt"


@contextmanager
def shared_vocabulary(readers: Sequence[Solution]) -> Iterator[None]:
    """Let ngml's `getVocabList`, here and in child processes, read what the learner's `readers` do.

    That is the learner's own file if there is one; else the course's; else the practice one.
    """
    own = next(filter(None, (_vocabulary_near(each.file) for each in readers)), None)
    if not readers or (own is None and data("vocab").origin != "practice"):
        yield
        return
    before = os.environ.get("NGML_DATA", "")
    with Scratch() as scratch:
        words = own.read_bytes() if own else data("vocab").text.encode()
        (scratch.folder / _FILE).write_bytes(words)
        os.environ["NGML_DATA"] = str(scratch.folder)
        try:
            yield
        finally:
            os.environ["NGML_DATA"] = before


def _vocabulary_near(file: Path) -> Path | None:
    """Return the vocab.txt beside a learner's file, or in a folder there such as Data/."""
    # A cell of a running notebook is no file, and its code reads from the current folder.
    folder = file.parent if os.path.isfile(file) else Path()  # noqa: PTH113  any name will do
    found = (each for place in (".", "*", "../[dD]ata") for each in folder.glob(f"{place}/{_FILE}"))
    return next(filter(Path.is_file, found), None)
