"""A learner's file or tree, opened for grading or for running an exercise."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from ngml.course.parts import parts_of
from ngml.errors import InputError, NgmlError
from ngml.grading.conventions.signatures import signature_of
from ngml.grading.solutions.files import source_files
from ngml.grading.solutions.finding import Copies, Found, find_functions, gradients_for
from ngml.grading.solutions.octave import OctaveRunner, OctaveSolution
from ngml.grading.solutions.python import PythonRunner, PythonSolution
from ngml.grading.solutions.solution import Limits, Solution
from ngml.grading.solutions.workspace import Workspace
from ngml.parity.octave.executable import require_octave
from ngml.system.scratch import Scratch


class Solutions:
    """The work found under `root`. `warnings` names the files that could not be read."""

    def __init__(
        self, root: Path, solutions: dict[tuple[int, str], list[Solution]], warnings: list[str]
    ) -> None:
        self.root, self._solutions, self.warnings = root, solutions, warnings
        self.exercises = sorted({exercise for exercise, _ in solutions})

    def copies(self, exercise: int) -> dict[str, list[Solution]]:
        """Return the learner's versions of each function of an exercise, the likeliest first."""
        return {name: each for (n, name), each in self._solutions.items() if n == exercise}


@contextmanager
def open_solutions(
    path: str | os.PathLike[str],
    limits: Limits = Limits(),  # noqa: B008
    with_octave: bool = True,
) -> Iterator[Solutions]:
    """Find the work in a file or a tree. Every process and copy ends with the block."""
    root, files, copies, gradients, warnings = _search(path)
    languages = {found.language for each in copies.values() for found in each}
    if "octave" in languages and with_octave:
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
        # One file's helpers lie beside it.
        modules = sorted({*(f for f in files if f.suffix.lower() != ".m"), *root.glob("*.py")})
        python = stack.enter_context(closing(PythonRunner(workspace, limits, modules)))
        octave = stack.enter_context(closing(OctaveRunner(workspace, limits, root, folders)))

        def solution(exercise: int, found: Found) -> Solution:
            case = parts_of(exercise, found.name)[0].case
            signature = signature_of(case)
            if found.language == "octave":
                return OctaveSolution(found, signature, exercise, octave)
            cost = PythonSolution(found, signature, python)
            if case.gradient is not None:
                near = gradients_for(found, len(signature.arguments), gradients)
                cost.gradients = [PythonSolution(each, signature, python) for each in near]
            return cost

        solutions = {
            key: [solution(key[0], found) for found in wanted]
            for key, each in copies.items()
            if (wanted := [found for found in each if with_octave or found.language == "python"])
        }
        yield Solutions(root, solutions, warnings)


def _search(
    path: str | os.PathLike[str],
) -> tuple[Path, list[Path], Copies, list[Found], list[str]]:
    given = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100  a link keeps its name
    root = given if given.is_dir() else given.parent
    files = source_files(given)
    copies, gradients, unread = find_functions(root, files)
    if not copies:
        raise (
            unread[0]
            if unread
            else InputError(
                f"found none of the course's graded functions, such as computeCost, in {path}. "
                "They must be in .py, .ipynb or .m files; `ngml start` writes starters."
            )
        )
    return root, files, copies, gradients, list(map(str, unread))
