"""Private copies of a learner's folders, in which their code may read and write."""

import shutil
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from ngml.datasets import load
from ngml.grading.solutions.files import MOST_FILES, read_text, size_of, walk
from ngml.grading.solutions.finding import Found
from ngml.grading.solutions.which_exercise import graded_name

_DEPTH = 2  # a folder's own files, and those of Data/ or private/
_MOST_COPIES = 1000
_MOST_BYTES = 2**25
_VOCAB = "vocab.txt"
_READ_VOCAB = {"processEmail", "emailFeatures"}


class Workspace:
    """Copies lie under `copies` at their full path, so that `..` leads where it did."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.copies = root / "copies"
        self._copied: set[Path] = set()
        self._with_vocab: set[Path] = set()

    def prepare(self, found: Found) -> tuple[Path, dict[str, str]]:
        """Return the folder in which to run a function, and its environment variables."""
        folder = found.file.parent
        copy = self.copy(folder)
        if found.name not in _READ_VOCAB:
            return copy, {}
        if folder not in self._with_vocab:
            self._with_vocab.add(folder)
            self._supply_vocab(folder)
        return copy, {"NGML_DATA": str(self._vocab.parent)}

    def copy(self, folder: Path) -> Path:
        """Copy a folder, once: its Octave code, and then its smallest files."""
        if folder not in self._copied:
            self._copied.add(folder)
            self._place(folder).mkdir(parents=True, exist_ok=True)
            sizes = {file: size_of(file) for file in islice(walk(folder, _DEPTH), MOST_FILES)}
            room: float = _MOST_BYTES
            for file in sorted(sizes, key=lambda f: (f.suffix != ".m", sizes[f]))[:_MOST_COPIES]:
                if sizes[file] <= room and not file.match("submit*.m"):
                    room -= sizes[file]
                    with suppress(OSError, ValueError):  # unreadable: the code meets that itself
                        self._copy_file(file)
        return self._place(folder)

    def _place(self, path: Path) -> Path:
        return self.copies / path.relative_to(path.anchor).as_posix().replace(":", "_")

    def _copy_file(self, file: Path) -> None:
        target = self._place(file)
        target.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix.lower() != ".m":
            shutil.copyfile(file, target)
            return
        source = read_text(file)
        # computecost.m serves as computeCost. A disk that ignores case says that both exist, and
        # keeps the spelling that is written first.
        name = graded_name(file.stem)
        if name and not any(file.parent.glob(f"{name}.m", case_sensitive=True)):
            target.with_name(f"{name}.m").write_text(source, encoding="utf-8")
        target.write_text(source, encoding="utf-8")

    @cached_property
    def _vocab(self) -> Path:
        """The grader's vocabulary as a file."""
        data = load("vocab", practice=True)
        file = self.root / "data" / _VOCAB
        file.parent.mkdir()
        file.write_text("".join(f"{i}\t{word}\n" for i, word in enumerate(data.words, 1)), "utf-8")
        return file

    def _supply_vocab(self, folder: Path) -> None:
        """Copy the vocabularies near a folder, and put ours wherever else the code may look."""
        nearby = [*folder.glob(f"*/{_VOCAB}"), *folder.parent.glob(f"*/{_VOCAB}")]
        usual = [folder / name / _VOCAB for name in (".", "..", "data", "Data", "../data")]
        for file in (*usual, *nearby):
            target = self._place(file)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file if size_of(file) < _MOST_BYTES else self._vocab, target)
