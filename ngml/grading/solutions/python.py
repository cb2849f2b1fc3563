"""A learner's Python functions, run in a child process that is replaced when it dies."""

import contextlib
import json
import os
import pickle
import queue
import re
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from ngml.errors import NgmlError
from ngml.grading.solutions.finding import Found
from ngml.grading.solutions.solution import Answer, HangError, Limits, Solution
from ngml.grading.solutions.statements import place
from ngml.grading.solutions.worker import Request
from ngml.grading.solutions.workspace import Workspace
from ngml.parity.testing.json_format import decode
from ngml.system.child import kill_tree, python_environment

_STARTING = 60.0  # seconds for Python and NumPy to start
_LOADING = 15.0  # seconds, at least, for a function's imports
_GRACE = 2.0  # seconds for the worker to report its own time-out
_FRAME = re.compile(r'File "(.*)", line (\d+)')


class Child:
    """The worker, which starts at the first request."""

    def __init__(self, workspace: Workspace, limits: Limits) -> None:
        self.workspace, self.limits = workspace, limits
        self._hang = workspace.root / "hang"
        self._process: subprocess.Popen[bytes] | None = None
        self._loaded: dict[tuple[Path, int], Answer] = {}

    def close(self) -> None:
        """End the worker, and whatever it started."""
        process, self._process = self._process, None
        if process:
            kill_tree(process.pid)
            process.wait()
            with contextlib.suppress(OSError):
                self._requests.close()
        # A function that could not be loaded is not tried again.
        self._loaded = {key: answer for key, answer in self._loaded.items() if answer != Answer()}

    def ask(self, request: Request) -> Answer:
        """Load the function if need be, and call it."""
        key = request.file, request.index
        if key not in self._loaded:
            limits = replace(self.limits, seconds=max(self.limits.seconds, _LOADING))
            try:
                loaded = self._exchange(replace(request, args=None, limits=limits))
            except HangError as where:
                loaded = Answer(error=f"it did not load in {limits.seconds:g} s ({where})")
            self._loaded[key] = loaded
        return self._exchange(request) if self._loaded[key] == Answer() else self._loaded[key]

    def _start(self) -> None:
        program = "from ngml.grading.solutions.worker import main; main()"
        # One thread: the inputs are small, and each further one reserves memory.
        settings = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONBREAKPOINT": "0"}
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-c", program, self._hang],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.workspace.root,
            env=python_environment() | settings,
            start_new_session=True,
        )
        assert process.stdin
        self._requests = process.stdin
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=_relay, args=(process.stdout, self._replies), daemon=True).start()
        if not self._reply(_STARTING):
            raise NgmlError(f"{sys.executable} could not start a process to run the solutions")
        self.limits.cap_memory(process.pid)

    def _reply(self, seconds: float) -> bytes | None:
        """The worker's next line: empty if it has ended, None if it is silent."""
        try:
            return self._replies.get(timeout=seconds)
        except queue.Empty:
            return None

    def _exchange(self, request: Request) -> Answer:
        if not self._process:
            self._start()
        with contextlib.suppress(OSError):  # it has died, as its reply will show
            pickle.dump(request, self._requests)
            self._requests.flush()
        line = self._reply(request.limits.seconds + _GRACE)
        with contextlib.suppress(ValueError):
            reply = json.loads(line or "")
            outputs = tuple(map(decode, reply["outputs"]))
            return Answer(outputs, reply["error"], reply["todo"], tuple(reply["changed"]))
        self.close()
        stack = self._hang.read_text(errors="replace")
        if stack or line is None:
            raise HangError(_stopped_at(stack, request.file))
        return Answer(error=f"it crashed Python, or made it exit ({request.file.name})")


class PythonSolution(Solution):
    """A function in a Python file or a notebook."""

    language = "python"

    def __init__(self, found: Found, note: str, child: Child) -> None:
        super().__init__(found.file, child.limits, note)
        self._found, self._child = found, child

    def _call(self, args: tuple[Any, ...], outputs: int, seconds: float) -> Answer:
        folder, env = self._child.workspace.prepare(self._found)
        limits = replace(self.limits, seconds=seconds)
        copy = folder / self.file.name
        try:
            return self._child.ask(
                Request(self.file, self._found.index, copy, env, limits, args, outputs)
            )
        except (KeyboardInterrupt, NgmlError):
            self._child.close()  # or its late reply would answer the next request
            raise


def _relay(stream: IO[bytes], lines: "queue.SimpleQueue[bytes]") -> None:
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")


def _stopped_at(stack: str, file: Path) -> str:
    """The learner's innermost line in faulthandler's dump, which escapes all but ASCII."""
    folder = f"{file.parent}{os.sep}".encode("ascii", "backslashreplace").decode()
    for where, line in _FRAME.findall(stack):
        if where.startswith(folder) and os.sep not in (name := where.removeprefix(folder)):
            return place(name.encode().decode("unicode_escape"), line)
    return file.name
