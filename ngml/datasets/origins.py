"""A note beside exported files of which are not the course's, so that none passes for it."""

from pathlib import Path

from ngml.datasets.download import checksum

_NOTE = "ngml-origins.txt"


def record_origin(file: Path, origin: str, folder: Path) -> None:
    """Note in `folder` where these bytes came from. A file put in their place is not affected."""
    with (folder / _NOTE).open("a", encoding="ascii") as note:
        note.write(f"{file.name} {origin} {checksum(file.read_bytes())}\n")


def origin_of(file: Path) -> str:
    """Return "course", unless the note beside the file says otherwise."""
    note = file.with_name(_NOTE)
    if note.is_file():
        text, mark = note.read_text(encoding="latin-1"), checksum(file.read_bytes())
        for origin in ("practice", "rebuilt"):
            if f"{origin} {mark}" in text:
                return origin
    return "course"
