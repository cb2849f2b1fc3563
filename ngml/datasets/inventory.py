"""What `ngml data` does: fetch every file that is missing, and say what is where."""

from dataclasses import dataclass
from pathlib import Path

from ngml.datasets.catalog import FILES, CourseFile
from ngml.datasets.locate import DataNotFoundError, locate
from ngml.datasets.reading import read
from ngml.errors import InputError
from ngml.report.blocks import Block, Notice, Table, Text, Verdict


@dataclass(frozen=True)
class Entry:
    """One file. Its status is its origin, or else "missing" or "damaged" with the problem."""

    name: str
    exercise: int
    status: str
    path: Path | None = None
    problem: str | None = None

    @property
    def ok(self) -> bool:
        return self.status in ("course", "rebuilt")


def take_stock() -> list[Entry]:
    """Find or fetch each file, and check that it can be read."""
    return [_entry(file) for file in FILES.values()]


def describe(entries: list[Entry]) -> list[Block]:
    """A table of the files, the folders that they are in, and what is wrong."""
    folders = list(dict.fromkeys(entry.path.parent for entry in entries if entry.path))
    marks = {folder: f"[{number}]" for number, folder in enumerate(folders, start=1)}
    rows = [
        (e.name, e.exercise, Verdict(e.ok, e.status), marks[e.path.parent] if e.path else "")
        for e in entries
    ]
    missing = [entry for entry in entries if entry.status == "missing"]
    explained = [entry for entry in entries if entry.status == "damaged"] + missing[:1]
    ready = sum(entry.ok for entry in entries)
    return [
        Table(("File", "Exercise", "Status", "Folder"), rows),
        *(Text(f"{mark} {folder}") for folder, mark in marks.items()),
        *(Text(str(entry.problem)) for entry in explained),
        *([Notice("`ngml run` uses practice data in place of missing files.")] if missing else []),
        Verdict(ready == len(entries), f"{ready} of {len(entries)} files are ready"),
    ]


def _entry(file: CourseFile) -> Entry:
    try:
        path, origin = locate(file)
    except DataNotFoundError as error:
        return Entry(file.name, file.exercise, "missing", problem=str(error))
    try:
        read(file, path)
    except InputError as error:
        return Entry(file.name, file.exercise, "damaged", path, str(error))
    return Entry(file.name, file.exercise, origin, path)
