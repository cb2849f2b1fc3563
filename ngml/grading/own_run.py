"""An exercise's script on a learner's Python functions, in a child process of its own."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from ngml.errors import InputError, NgmlError
from ngml.exercises import empty_report, run_script
from ngml.exercises.record import Authors, Report
from ngml.grading.own_functions import namespace
from ngml.grading.solutions.opening import load_functions
from ngml.grading.solutions.python_calling import failure, own_frames
from ngml.report.blocks import Plot
from ngml.report.drawing import to_png
from ngml.system.child import Child, ChildCrashError, ChildTimeoutError

MEMORY = 4 << 30  # bytes
OUTPUT = 10_000  # characters


def check_solutions(path: Path) -> None:
    """Raise an error unless there is Python code at `path`."""
    if not path.exists():
        raise InputError(f"there is no {path}. `ngml start {path}` writes starter files there.")
    files = path.rglob("*") if path.is_dir() else [path]
    if not any(file.suffix.lower() in (".py", ".ipynb") for file in files):
        raise InputError(
            f"{path} holds no Python file or notebook, and --solutions runs Python only. "
            "`ngml grade` takes Octave too."
        )


def run_own(name: str, path: Path, *, seed: int, draw: bool, seconds: float) -> Report:
    """Run a script on the functions at `path`. Whatever they do ends up in the report."""
    try:
        with Child(cwd=Path.cwd(), memory=MEMORY, heard=True, trusted=True) as child:
            return child.call(_run, name, path, seed, draw, seconds=seconds)
    except ChildTimeoutError:
        error = (
            f"it ran for more than {seconds:g} s. Look for an endless loop, or allow more with "
            "--time-limit."
        )
    except ChildCrashError:
        error = "your code ended its process, or crashed it."
    report = empty_report(name)
    report.authors = Authors(error=error)
    return report


def _run(name: str, path: Path, seed: int, draw: bool) -> Report:
    """In the child: run the script, and draw its plots."""
    sys.stdout = sys.stderr = _Chatter()
    exercise, report = int(name[2]), empty_report(name)
    authors = report.authors = Authors()
    with threadpool_limits(1), _noting_errors(authors, path):
        functions = namespace(exercise, load_functions(path, exercise), authors)
        run_script(name, seed=seed, functions=functions, report=report)

    def drawn(plot: Plot) -> Plot | None:
        with _noting_errors(authors, path):
            return replace(plot, draw=id, picture=to_png(plot))  # a closure cannot be sent
        return None

    report.replace_plots(drawn if draw else lambda plot: None)
    return report


class _Chatter(io.TextIOBase):
    """Passes the first `OUTPUT` characters on to standard error."""

    room = OUTPUT

    def write(self, text: str) -> int:
        if self.room >= 0:
            cut = "\n[further output is left out]\n" * (len(text) > self.room)
            os.write(2, (text[: self.room] + cut).encode(errors="replace"))
            self.room -= len(text)
        return len(text)


@contextmanager
def _noting_errors(authors: Authors, path: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # exit() too
        authors.error = authors.error or _one_line(error, path, authors)


def _one_line(error: BaseException, path: Path, authors: Authors) -> str:
    """Say what went wrong, at the last line of the learner's that was running."""
    if frames := own_frames(error, ""):
        return f"in {frames[-1][0].f_code.co_name}: {failure(error, '').error}"
    text = " ".join(str(error).split())
    if isinstance(error, NgmlError):
        return text
    text = f"{type(error).__name__}: {text}".removesuffix(": ")
    if authors.yours:
        return f"the script could not use your results ({text}). Try: ngml grade {path}"
    return text
