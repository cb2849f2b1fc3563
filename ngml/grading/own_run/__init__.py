"""An exercise script on a learner's Python functions, in a child process of its own."""

import multiprocessing
from pathlib import Path

from ngml.errors import InputError
from ngml.exercises import empty_report
from ngml.exercises.record import Authors, Report
from ngml.grading.own_run.child import serve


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
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=serve, args=(sender, name, path, seed, draw))
    child.start()
    sender.close()
    try:
        if receiver.poll(seconds):
            return receiver.recv()
        error = (
            f"it ran for more than {seconds:g} s. Look for an endless loop, or allow more with "
            "--time-limit."
        )
    except EOFError:
        error = "your code ended its process, or crashed it."
    finally:
        child.kill()
        child.join()
        receiver.close()
    report = empty_report(name)
    report.authors = Authors(error=error)
    return report
