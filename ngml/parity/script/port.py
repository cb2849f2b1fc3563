"""The user's Python code, run in a process of its own: it may print, hang, crash or exit."""

import contextlib
import pickle
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ngml.errors import InputError
from ngml.parity.script.replay import Task
from ngml.parity.script.results import Finding, Status
from ngml.system.child import python_environment


class Port:
    """A .py file, or the name of a module that is installed or in the working directory."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.home = Path.cwd()
        self.target: Path | str = name
        top = name.partition(".")[0]
        self.installed = False
        if name.endswith(".py") and Path(name).is_file():
            self.target = Path(name).resolve()
        elif name.endswith(".py") or not all(map(str.isidentifier, name.split("."))):
            raise InputError(f"--port: there is no Python file {name}")
        elif not (Path(top).is_dir() or Path(f"{top}.py").is_file()):
            self.installed = True
            if not find_spec(top):
                raise InputError(f"--port: there is no module {name}")

    def replay(
        self, tasks: Sequence[Task], folder: Path, scratch: Path, timeout: float
    ) -> list[Finding]:
        """Return a finding for each task. The port's working directory is `folder`."""
        findings: list[Finding] = []
        while True:
            written = self._work(tasks[len(findings) :], folder, scratch, timeout)
            hung = written is not None and (scratch / "hang").stat().st_size > 0
            stop = "did not finish in time (see --timeout)" if hung else "crashed or exited"
            if not written or written[0]:
                why = written[0] if written else f"it {stop}"
                raise InputError(f"--port: cannot import {self.name}: {why}")
            findings += written[1:]
            if len(findings) < len(tasks):
                findings.append(Finding(Status.DIFFERING, f"Python {stop}", 1, float("inf")))
            if len(findings) == len(tasks):
                return findings

    def _work(
        self, tasks: Sequence[Task], folder: Path, scratch: Path, timeout: float
    ) -> list[Any] | None:
        env = python_environment()
        if not self.installed:
            env["NUMBA_CACHE_DIR"] = str(scratch / "numba")  # or it would go beside the port
        file = scratch / "findings"
        file.unlink(missing_ok=True)
        subprocess.run(
            [sys.executable, "-P", "-m", "ngml.parity.script.worker"],
            input=pickle.dumps((self.target, self.home, tasks, timeout, scratch)),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=env,
        )
        if not file.exists():
            return None
        written = []
        with file.open("rb") as stream, contextlib.suppress(EOFError):
            while True:
                written.append(pickle.load(stream))
        return written
