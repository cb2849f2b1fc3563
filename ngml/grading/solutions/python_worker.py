"""What the child process does with a learner's Python. It answers in plain data."""

import faulthandler
import os
import random
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from ngml.grading.solutions.python_calling import Callee, failure, unattended
from ngml.grading.solutions.python_loading import load_function
from ngml.grading.solutions.solution import Answer, Limits, Target
from ngml.parity.testing.json_format import encode

_callees: dict[tuple[Path, int], Callee] = {}
_stack: IO[str]


@dataclass(frozen=True)
class Request:
    """A call of the function that statement `index` of `file` defines. No `args`: only load it.

    `copy` is the file's copy. Loading needs the `folders` that hold the learner's Python. Only if
    that `mentions_ngml` is a call watched for work that it hands over.
    """

    file: Path
    index: int
    copy: Path
    mentions_ngml: bool
    env: dict[str, str]
    limits: Limits
    target: Target
    args: tuple[Any, ...] | None = None
    outputs: int = 0
    folders: tuple[Path, ...] = ()


def begin(stack: Path) -> None:
    """Name the file in which a call that runs out of time leaves its stack, before it exits."""
    global _stack
    _stack = stack.open("w")


def serve(request: Request) -> dict[str, Any]:
    """Return the fields of the `Answer`, with the outputs encoded."""
    before = {name: os.environ.get(name, "") for name in request.env}
    os.chdir(request.copy.parent)
    os.environ.update(request.env)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002  learners draw from the global stream, and grades must repeat
    faulthandler.dump_traceback_later(request.limits.seconds, exit=True, file=_stack)
    answer = _answer(request)
    faulthandler.cancel_dump_traceback_later()
    os.environ.update(before)
    return vars(answer) | {"outputs": encode(answer.outputs)}


def sources(request: Request) -> list[tuple[Any, ...]]:
    """Return the fields of each `Source` of a function that is loaded."""
    return list(map(astuple, _callees[request.file, request.index].sources()))


def _answer(request: Request) -> Answer:
    key, file = (request.file, request.index), str(request.file)
    try:
        if request.args is not None:
            return _callees[key].answer(
                request.target, request.args, request.outputs, request.limits
            )
        with unattended(request.limits.output):
            function = load_function(*key, request.folders, request.copy)
        _callees[key] = Callee(function, file, request.mentions_ngml)
        return Answer()
    except (Exception, SystemExit) as error:
        return failure(error, file)
