"""The process that runs learners' Python. It reads pickled requests, and answers in JSON lines."""

import faulthandler
import json
import os
import pickle
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ngml.grading.solutions.calling import call, failure, unattended
from ngml.grading.solutions.loading import load_function
from ngml.grading.solutions.solution import Answer, Limits
from ngml.parity.testing.json_format import encode


@dataclass(frozen=True)
class Request:
    """A call of the function that statement `index` of `file` defines. No `args`: only load it."""

    file: Path
    index: int
    copy: Path
    env: dict[str, str]
    limits: Limits
    args: tuple[Any, ...] | None = None
    outputs: int = 0


def main() -> None:
    """Answer until the requests end. On a time-out, write the stack to a file and exit."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    functions: dict[tuple[Path, int], Callable[..., Any]] = {}
    with Path(sys.argv.pop()).open("w") as hang:
        print("{}", file=replies, flush=True)
        while requests.peek(1):
            request: Request = pickle.load(requests)
            faulthandler.dump_traceback_later(request.limits.seconds, exit=True, file=hang)
            answer = _serve(request, functions)
            faulthandler.cancel_dump_traceback_later()
            reply = vars(answer) | {"outputs": list(map(encode, answer.outputs))}
            print(json.dumps(reply), file=replies, flush=True)
    os._exit(0)  # a thread that the learner left running must not keep us


def _serve(request: Request, functions: dict[tuple[Path, int], Callable[..., Any]]) -> Answer:
    key, file, before = (request.file, request.index), str(request.file), dict(os.environ)
    os.chdir(request.copy.parent)
    os.environ.update(request.env)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002  learners draw from the global stream, and grades must repeat
    try:
        if request.args is not None:
            return call(functions[key], request.args, request.outputs, request.limits, file)
        with unattended(request.limits.output):
            functions[key] = load_function(*key, request.copy)
        return Answer()
    except (Exception, SystemExit) as error:
        return failure(error, file)
    finally:
        for name in request.env:
            os.environ[name] = before.get(name, "")
