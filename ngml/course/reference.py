"""The Octave reference, running on exactly the data that Python sees."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ngml.course.case import SEED, Args, Case, Input
from ngml.datasets import export
from ngml.installation import bundled
from ngml.parity import Call, Comparison, Folder, Octave, Outcome
from ngml.parity.testing.nearby import allow_for_rounding
from ngml.system.scratch import Scratch

_SCRIPT_SECONDS = 900  # ex6 trains 64 SVMs by simplified SMO


def reference_path(exercise: int) -> tuple[Path, Path]:
    """Return the folders that hold an exercise's Octave functions, in the order of search."""
    root = bundled("octave_reference")
    return root / f"ex{exercise}", root / "common"


def reference_file(exercise: int, name: str) -> Path | None:
    """Return the reference's .m file for a function; None for one of Octave's own."""
    files = (folder / f"{name}.m" for folder in reference_path(exercise))
    return next((file for file in files if file.exists()), None)


@dataclass(frozen=True)
class Reference:
    """`octave_reference/` in a session, with a flat folder of data."""

    octave: Octave
    data: Path

    def folder(self, exercise: int, *also: Path) -> Folder:
        """Return the functions of one exercise, and those of the folders `also`."""
        paths = *reference_path(exercise), *also
        return self.octave.folder(*paths, env={"NGML_DATA": str(self.data)})

    def outcomes(self, case: Case, inputs: Iterable[Input]) -> list[Outcome]:
        """Return what the reference gives for each input."""
        calls = [_call(case, given) for given in inputs]
        return self.folder(case.exercise).call_many(calls, timeout=_SCRIPT_SECONDS)

    def allow_for_rounding(
        self,
        case: Case,
        given: Input,
        outcome: Outcome,
        judge: Callable[[Sequence[Args | None]], Comparison],
    ) -> Comparison:
        """Return `judge`'s verdict, given the outputs for nudged arguments if it needs them."""
        ask, calls = self.folder(case.exercise).call_many, [_call(case, given)]
        return allow_for_rounding([judge(())], calls, [outcome], ask, lambda _, n: judge(n))[0]

    def figures(self, script: str) -> dict[str, Any]:
        """Run one of the 14 scripts, and return its figures."""
        exercise = int(script[2])
        file = reference_path(exercise)[0] / f"{script}.m"
        variables = self.folder(exercise).run_script(file, ["figures"], timeout=_SCRIPT_SECONDS)
        return variables["figures"]


def _call(case: Case, given: Input) -> Call:
    return Call(case.name, given.octave, case.outputs, SEED)


@contextmanager
def open_reference() -> Iterator[Reference]:
    """Start the reference, and end it afterwards."""
    with Octave() as octave, Scratch() as data:
        export(data.folder)
        yield Reference(octave, data.folder)
