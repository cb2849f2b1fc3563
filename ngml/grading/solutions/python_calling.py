"""One call of a learner's Python function, and what went wrong with it in plain words."""

import builtins
import inspect
import io
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from ngml.grading.solutions.files import place
from ngml.grading.solutions.python_loading import UNSET
from ngml.grading.solutions.solution import Answer, Limits, Solution, answer_of
from ngml.parity.testing.attempts import attempt

_LONGEST = 400  # characters of an exception's message


class FunctionSolution(Solution):
    """A function of this process, as in a notebook. Only its printing is limited."""

    language = "python"

    def __init__(self, function: Callable[..., Any]) -> None:
        code = getattr(inspect.unwrap(function), "__code__", None)
        super().__init__(Path(code.co_filename if code else repr(function)), Limits())
        self._function = function

    def _call(self, args: tuple[Any, ...], outputs: int, seconds: float) -> Answer:
        return call(self._function, args, outputs, self.limits, str(self.file))


def call(
    function: Callable[..., Any], args: tuple[Any, ...], outputs: int, limits: Limits, file: str
) -> Answer:
    """Call the function, which is in `file`, on copies of `args`."""
    with unattended(limits.output):
        tried = attempt(function, args)
    if tried.error is not None:
        return failure(tried.error, file)
    result = tried.result
    several = isinstance(result, list) and len(result) == outputs > 1
    values = result if several or isinstance(result, tuple) else (result,)
    return answer_of(values[:outputs], tried.changed)


def own_frames(error: BaseException, file: str) -> list[tuple[FrameType, int]]:
    """Return the frames and lines that an exception passed in `file`, or in any module loaded."""
    return [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if UNSET in frame.f_globals or frame.f_code.co_filename == file
    ]


def failure(error: BaseException, file: str) -> Answer:
    """Describe an exception, at the last line of the learner's that it passed."""
    frames = own_frames(error, file)
    where = place(frames[-1][0].f_code.co_filename, frames[-1][1]) if frames else place(file, None)
    unset = frames[-1][0].f_globals.get(UNSET, {}) if frames else {}
    match error:
        case NotImplementedError():
            return Answer(todo=True)
        case NameError(name=name) if isinstance(unset.get(name), BaseException):
            cause = unset.pop(name)  # taken out meanwhile, as `x = x + 1` is its own cause
            answer = failure(cause, file)
            unset[name] = cause
            return answer
        case NameError(name=name) if name in unset:
            what = (
                f"it uses {name}, a variable of the script around it ({unset[name]}), which is "
                "not run: work it out from the function's arguments"
            )
        case SyntaxError():
            what, where = f"syntax error: {error.msg}", place(error.filename or file, error.lineno)
        case _Refused():
            what = str(error)
        case SystemExit():
            what = "it called exit() instead of returning"
        case MemoryError():
            what = f"it ran out of memory. {error}".strip(". ")
        case _:
            what = f"{type(error).__name__}: {' '.join(str(error).split())[:_LONGEST]}"
    return Answer(error=f"{what.removesuffix(': ')} ({where})")


class _Refused(SystemExit):
    """Ends a call, even from within `except Exception`."""


class _Sink(io.TextIOBase):
    def __init__(self, limit: int) -> None:
        self._limit, self._size = limit, 0

    def write(self, text: str) -> int:
        self._size += len(text)
        if self._size > self._limit:
            raise _Refused(f"it printed more than {self._limit:,} characters")
        return len(text)


def _no_input(prompt: object = "") -> str:
    raise _Refused("it called input(), and nobody is there to answer")


@contextmanager
def unattended(most_output: int) -> Iterator[None]:
    sink: Any = _Sink(most_output)
    ask = builtins.input
    vars(builtins)["input"] = _no_input
    try:
        with (
            redirect_stdout(sink),
            redirect_stderr(sink),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            yield
    finally:
        vars(builtins)["input"] = ask
