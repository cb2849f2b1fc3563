"""A note beside exported files of which are not the course's, so that none passes for it."""

from pathlib import Path

from ngml.datasets.download import checksum
from ngml.system.files import write_file

_NOTE = "ngml-origins.txt"


def record_origin(file: Path, origin: str, folder: Path) -> None:
    """Note in `folder` where these bytes came from. A file put in their place is not affected."""
    note = folder / _NOTE
    earlier = note.read_bytes() if note.is_file() else b""
    write_file(note, earlier + f"{file.name} {origin} {checksum(file.read_bytes())}\n".encode())


def origin_of(file: Path) -> str:
    """Return "course", unless the note beside the file says otherwise."""
    note = file.with_name(_NOTE)
    if note.is_file():
        text, mark = note.read_text(encoding="latin-1"), checksum(file.read_bytes())
        for origin in ("practice", "rebuilt"):
            if f"{origin} {mark}" in text:
                return origin
    return "course"
