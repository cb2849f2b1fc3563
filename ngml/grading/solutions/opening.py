"""A learner's file or tree, opened for grading or for running an exercise."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NoReturn

from ngml.errors import InputError, NgmlError
from ngml.grading.solutions.files import source_files
from ngml.grading.solutions.finding import Copies, Found, find_functions
from ngml.grading.solutions.octave import OctaveRunner, OctaveSolution
from ngml.grading.solutions.python import PythonRunner, PythonSolution
from ngml.grading.solutions.python_calling import failure
from ngml.grading.solutions.python_loading import load_function
from ngml.grading.solutions.solution import Limits, Solution
from ngml.grading.solutions.workspace import Workspace
from ngml.parity.octave.executable import require_octave
from ngml.system.scratch import Scratch


class Solutions:
    """The work found. `warnings` names the files that could not be read."""

    def __init__(self, solutions: dict[tuple[int, str], Solution], warnings: list[str]) -> None:
        self._solutions = solutions
        self.exercises = sorted({exercise for exercise, _ in solutions})
        self.warnings = warnings

    def find(self, exercise: int, name: str) -> Solution | None:
        """Return the learner's version of a graded function, if they have one."""
        return self._solutions.get((exercise, name))


@contextmanager
def open_solutions(path: str | os.PathLike[str], limits: Limits = Limits()) -> Iterator[Solutions]:  # noqa: B008
    """Find the work in a file or a tree. Every process and copy ends with the block."""
    root, files, copies, warnings = _search(path)
    languages = {found.language for each in copies.values() for found in each}
    if "octave" in languages:
        try:
            require_octave()
        except NgmlError:
            if "python" not in languages:
                raise
            for each in copies.values():
                each.sort(key=lambda found: found.untouched or found.language == "octave")
    with Scratch() as scratch, ExitStack() as stack:
        workspace = Workspace(scratch.folder)
        folders = {f.parent for f in files if f.suffix == ".m"}
        python = stack.enter_context(closing(PythonRunner(workspace, limits)))
        octave = stack.enter_context(closing(OctaveRunner(workspace, limits, root, folders)))
        solutions: dict[tuple[int, str], Solution] = {
            (exercise, name): PythonSolution(each[0], _note(each, root), python)
            if each[0].language == "python"
            else OctaveSolution(each[0], _note(each, root), exercise, octave)
            for (exercise, name), each in copies.items()
        }
        yield Solutions(solutions, warnings)


def load_functions(path: str | os.PathLike[str], exercise: int) -> dict[str, Callable[..., Any]]:
    """Return the learner's Python functions for an exercise, loaded in this process.

    One that cannot be loaded says why when it is called, as an `InputError`.
    """
    _, _, copies, _ = _search(path)
    python = {
        name: [found for found in each if found.language == "python"]
        for (number, name), each in copies.items()
        if number == exercise
    }
    return {name: _load(each[0]) for name, each in python.items() if each}


def _search(path: str | os.PathLike[str]) -> tuple[Path, list[Path], Copies, list[str]]:
    given = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100  a link keeps its name
    root = given if given.is_dir() else given.parent
    files = source_files(given)
    copies, unread = find_functions(root, files)
    if not copies:
        raise (
            unread[0]
            if unread
            else InputError(
                f"found none of the course's graded functions, such as computeCost, in {path}. "
                "They must be in .py, .ipynb or .m files; `ngml start` writes starters."
            )
        )
    return root, files, copies, list(map(str, unread))


def _note(copies: list[Found], root: Path) -> str:
    taken = copies[0]
    if taken.imported_from:
        return f"{taken.file.name} imports it from {taken.imported_from}"
    count = sum(not found.imported_from for found in copies)
    if count == 1:
        return ""
    return f"{count} copies found; graded the one in {taken.file.relative_to(root).as_posix()}"


def _load(found: Found) -> Callable[..., Any]:
    try:
        return load_function(found.file, found.index)
    except (Exception, SystemExit) as error:
        message = f"{found.name} cannot be loaded: {failure(error, str(found.file)).error}"

    def broken(*args: Any, **options: Any) -> NoReturn:
        raise InputError(message)

    return broken
