"""What the child process does: run one script, draw its plots, and send the report."""

import io
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

from threadpoolctl import threadpool_limits

from ngml.errors import NgmlError
from ngml.exercises import empty_report, run_script
from ngml.exercises.record import Authors
from ngml.grading.own_run.namespace import namespace
from ngml.grading.solutions import load_functions
from ngml.report.blocks import Plot
from ngml.report.drawing import to_png

MEMORY = 4 << 30  # bytes
OUTPUT = 10_000  # characters


def serve(sender: Connection, name: str, path: Path, seed: int, draw: bool) -> None:
    """Send the report of one script."""
    _confine()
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
    sender.send(report)


def _confine() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends this process
    os.environ["MPLBACKEND"] = "agg"  # plt.show() must not wait
    os.dup2(2, 1)
    sys.stdout = sys.stderr = _Chatter()
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= soft <= MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, hard))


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
    text = " ".join(str(error).split())
    if not isinstance(error, NgmlError):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename in authors.files:
            return f"{Path(frame.filename).name}, line {frame.lineno}, in {frame.name}: {text}"
    if authors.yours and not isinstance(error, NgmlError):
        return f"the script could not use your results ({text}). Try: ngml grade {path}"
    return text
