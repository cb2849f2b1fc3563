"""A private copy of a script's folder, and of the neighbours that its code names."""

import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ngml.errors import InputError
from ngml.parity.octave.file_watch import FileLog, stand_ins
from ngml.parity.testing.staleness import callable_files
from ngml.system.sandbox import Sandbox

MOST_FILES = 20_000
MOST_BYTES = 2 * 1024**3
_NOT_OCTAVE = {"node_modules", "__pycache__"}
_UP = re.compile(r"(?<!\.)\.\.(?!\.)")


@dataclass(frozen=True)
class Mirror:
    """Copies lie under `root` at their full path, so that `..` leads where it did.

    On Windows, C:/a is root/C/a, and //server/share/a is root/UNC/server/share/a.

    The folder that holds `root` must be scratch: code may write there freely.
    """

    root: Path

    @property
    def guard(self) -> tuple[Path, dict[str, Any]]:
        """The folder and the environment for a view of Octave that works in the filled mirror.

        There, any path into a copied folder leads to the copy, and a change anywhere else is made
        to a new copy, which later reads see.
        """
        return stand_ins(), self._log.env | {"NGML_MIRROR": self.root.as_posix()}

    @property
    def sandbox(self) -> Sandbox:
        """The backstop for what `guard` cannot redirect: a shell command, or Python."""
        return Sandbox(write=[self.root.parent])

    def files_read(self) -> list[Path]:
        """The user's files that guarded code has read, other than by calling them."""
        files = (Path(self.restore(str(file))) for file in self._log.read())
        own = (file for file in files if not file.is_relative_to(self.root.parent))
        return [file for file in dict.fromkeys(own) if file.is_file()]

    def copy_of(self, path: Path) -> Path:
        drive = path.drive.replace("\\\\", "UNC/").removesuffix(":")
        return self.root / drive / path.relative_to(path.anchor)

    def redirect(self, text: str) -> str:
        """Return the place in the mirror of a full path. For any other text, return nothing."""
        with suppress(OSError, ValueError, RuntimeError):
            if (path := Path(text).expanduser()).is_absolute() and not self.tidy(text):
                return self.copy_of(path.resolve()).as_posix() + "/" * text.endswith(("/", os.sep))
        return ""

    def tidy(self, name: str) -> str:
        """Return a path within the mirror without any "..", and nothing for a path outside."""
        path = Path(os.path.normpath(name))
        return path.as_posix() if path.is_relative_to(self.root) else ""

    def code_outside(self) -> list[Path]:
        """The user's folders of Octave code that guarded code entered, but that have no copy."""
        outside = (
            each for each in self._log.entered() if not each.is_relative_to(self.root.parent)
        )
        return [each for each in outside if each != stand_ins() and any(callable_files(each))]

    def restore(self, text: str) -> str:
        """Make a message name the user's files instead of their copies."""
        root = "[/\\\\]".join(map(re.escape, self.root.as_posix().split("/")))
        if not self.root.drive:
            return re.sub(root, "", text)
        shared = re.sub(root + r"([/\\])UNC(?=[/\\])", r"\1", text)
        return re.sub(root + r"[/\\]([A-Za-z])\b", r"\1:", shared)

    def fill(self, folder: Path, *others: Path) -> dict[Path, str]:
        """Copy the data. Return the .m files' sources, which the caller is to `write`."""
        listing = _Listing(self.root)
        for top in folder, *others:
            if not any(top.is_relative_to(each) for each in listing.tops):
                listing.add(top)
        while neighbours := _named_neighbours(folder, listing):
            for neighbour in neighbours:
                listing.add(neighbour)
        for path in listing.folders:
            self.copy_of(path).mkdir(parents=True, exist_ok=True)
        for path in listing.data:
            self._copy(path)
        self._note_places([*listing.tops, *listing.links])
        return listing.sources

    def write(self, path: Path, source: str) -> None:
        self.copy_of(path).write_bytes(source.encode("latin-1"))

    def _copy(self, path: Path) -> None:
        """A link stays one, so that the file has one content under both its names."""
        real = path.resolve() if path.is_symlink() else path
        self.copy_of(real).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(real, self.copy_of(real))
        if real != path:
            self.copy_of(path).symlink_to(self.copy_of(real))

    def _note_places(self, copied: list[Path]) -> None:
        """Tell `__ngml_redirect__.m` the real places that have a copy. The first to fit counts."""
        links_last = sorted(copied, key=lambda path: path != path.resolve())
        pairs = [(path.resolve(), self.copy_of(path)) for path in links_last]
        texts = (os.fsencode(path.as_posix()) + b"\0" for pair in pairs for path in pair)
        self._beside("places").write_bytes(b"".join(texts))
        self._beside("taken").mkdir(exist_ok=True)

    @property
    def _log(self) -> FileLog:
        return FileLog(self._beside("log"))

    def _beside(self, what: str) -> Path:
        return self.root.with_name(f"{self.root.name}.{what}")


def octave_sources(folder: Path) -> dict[Path, str]:
    """Return the source of each .m file under a folder, as a mirror would have it."""
    listing = _Listing(folder / "no" / "mirror")
    listing.add(folder)
    return listing.sources


class _Listing:
    """What is to be copied. Sources are read as Latin-1, which keeps every byte as it is."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.tops: list[Path] = []
        self.links: list[Path] = []
        self.folders: list[Path] = []
        self.data: list[Path] = []
        self.sources: dict[Path, str] = {}
        self.count = self.size = 0

    def add(self, top: Path) -> None:
        self.tops.append(top)
        self._visit(top, ())

    def _visit(self, path: Path, above: tuple[Path, ...]) -> None:
        self.count += 1
        if not os.access(path, os.R_OK):
            return
        if path.is_dir():
            real = path.resolve()
            loops = any(folder.is_relative_to(real) for folder in above)
            if loops or real == self.root.parent or (above and (path / "pyvenv.cfg").exists()):
                return
            self.folders.append(path)
            for entry in sorted(path.iterdir()):
                if not (entry.is_dir() and (entry.name[0] == "." or entry.name in _NOT_OCTAVE)):
                    self._visit(entry, (*above, real))
        elif path.is_file():
            self.size += path.stat().st_size
            if path.suffix != ".m":
                self.data.append(path)
            elif self.size <= MOST_BYTES:
                self.sources[path] = path.read_bytes().decode("latin-1")
        if path.is_symlink() and (path.is_dir() or path.suffix == ".m"):
            self.links.append(path)
        if self.count > MOST_FILES or self.size > MOST_BYTES:
            raise InputError(
                f"the script runs in a copy of {self.tops[-1]}, which is too large: the limits are "
                f"{MOST_FILES:,} files and {MOST_BYTES >> 30} GB. Move the script, with what it "
                "needs, to a folder of its own."
            )


def _named_neighbours(folder: Path, listing: _Listing) -> list[Path]:
    """What the code names in the folders that it climbs to, by `..` or by `fileparts`."""
    code = "\n".join(listing.sources.values())
    levels = max(
        len(_UP.findall(line)) + max(line.count("fileparts") - 1, "fileparts" in line)
        for line in code.split("\n")
    )
    return [
        entry
        for parent in folder.parents[:levels]
        if os.access(parent, os.R_OK)
        for entry in parent.iterdir()
        if entry not in listing.tops
        and not folder.is_relative_to(entry)
        and (name := _as_source(entry.name)) in code
        and re.search(rf"""(?:['"]/?|\.\.[/\\]){re.escape(name)}['"/\\;\s]""", code)
    ]


def _as_source(text: str) -> str:
    return os.fsencode(text).decode("latin-1")
