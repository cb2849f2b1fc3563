"""Where one test gets Octave's answers from, and the files that the test leaves."""

import hashlib
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from ngml.errors import InputError
from ngml.parity.errors import OctaveNotFoundError, ParityError
from ngml.parity.octave.calls import Call, Outcome
from ngml.parity.octave.session import Folder
from ngml.parity.testing.json_format import save_input
from ngml.parity.testing.recording import Recording, Sources, hash_sources


class Answers:
    """The source of Octave's answers for one test, in the mode live, record or replay."""

    def __init__(self, item: pytest.Item, mode: str) -> None:
        self._item, self._mode = item, mode
        name = ".".join(node.name for node in item.listchain() if _is_inside_file(node))
        self._path = item.path.parent / "recordings" / item.path.stem / _file_name(name)
        self._recording = Recording.open(self._path) if mode == "replay" else Recording(self._path)
        self._sources: dict[tuple[Path, ...], Sources] = {}

    def settle(self, args: Sequence[Any]) -> Sequence[Any]:
        """Return the arguments for both sides: in a replay, exactly the recorded ones."""
        return self._recording.settle(args) if self._mode == "replay" else args

    def ask(self, folder: Folder, calls: Sequence[Call], timeout: float | None) -> list[Outcome]:
        """Return Octave's outcome for each call."""
        if self._mode == "replay":
            return self._recording.replay(calls, self._sources_of(folder))
        try:
            outcomes = folder.call_many(calls, timeout)
        except OctaveNotFoundError as error:
            if not self._path.exists():
                raise
            hint = "This test has a recording, which --parity-mode=replay uses instead."
            raise OctaveNotFoundError(f"{error} {hint}") from None
        if self._mode == "record" and calls:
            self._recording.add(calls, outcomes, self._sources_of(folder), folder.octave.version)
        return outcomes

    def finish(self, failure: BaseException | None) -> None:
        """Write the recording, and the input of each check that failed the test."""
        if self._mode == "record":
            self._recording.save(complete=failure is None)
        for number, error in enumerate(_failed_checks(failure)):
            name = _file_name(f"{self._item.nodeid}{f'-{number}' if number else ''}")
            try:
                path = self._inputs_folder() / name
                save_input(path, error.inputs)
            except (OSError, InputError) as problem:  # must not hide the failure itself
                error.add_note(f"The input could not be saved: {problem}")
            else:
                error.add_note(f"To replay it: args = ngml.parity.load_input({str(path)!r})")

    def _sources_of(self, folder: Folder) -> Sources:
        if folder.paths not in self._sources:
            self._sources[folder.paths] = hash_sources(folder.paths)
        return self._sources[folder.paths]

    def _inputs_folder(self) -> Path:
        if cache := getattr(self._item.config, "cache", None):
            return cache.mkdir("parity")
        return Path(tempfile.mkdtemp(prefix="ngml-parity-"))


def _is_inside_file(node: Any) -> bool:
    return isinstance(node, pytest.Class | pytest.Item)


def _file_name(test: str) -> str:
    """A name of its own for each test, even where the file system ignores letter case."""
    safe = re.sub(r"[^a-z0-9_.]+", "-", test.lower())[-80:].strip("-.")
    mark = "" if safe == test else "-" + hashlib.sha256(ascii(test).encode()).hexdigest()[:8]
    return f"{safe}{mark}.json"


def _failed_checks(failure: BaseException | None) -> Iterator[ParityError]:
    if isinstance(failure, BaseExceptionGroup):
        for each in failure.exceptions:
            yield from _failed_checks(each)
    elif isinstance(failure, ParityError) and failure.inputs:
        yield failure
