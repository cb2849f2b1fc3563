"""The user's Python code, run in a child process: it may print, hang, crash or exit."""

import importlib.util
import sys
import traceback
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from ngml.errors import InputError
from ngml.parity.script.replay import Task, replay
from ngml.parity.script.results import Finding, Status
from ngml.parity.testing.attempts import attempt
from ngml.system.child import Child, ChildStoppedError, ChildTimeoutError, progress

_PATIENCE = 30.0  # seconds for a call, which may have to compile first, on top of 100 × Octave's

_module: ModuleType  # the port, in the child


class Port:
    """A .py file, or the name of a module that is installed or in the working directory."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.target: Path | str = name
        top = name.partition(".")[0]
        self.installed = False
        if name.endswith(".py") and Path(name).is_file():
            self.target = Path(name).resolve()
        elif name.endswith(".py") or not all(map(str.isidentifier, name.split("."))):
            raise InputError(f"--port: there is no Python file {name}")
        elif not (Path(top).is_dir() or Path(f"{top}.py").is_file()):
            self.installed = True
            if not importlib.util.find_spec(top):
                raise InputError(f"--port: there is no module {name}")

    def replay(
        self, tasks: Sequence[Task], folder: Path, scratch: Path, timeout: float
    ) -> list[Finding]:
        """Return a finding for each task. The port's working directory is `folder`."""
        # numba's cache would go beside the port.
        env = {} if self.installed else {"NUMBA_CACHE_DIR": str(scratch / "numba")}
        waiting, findings = deque(tasks), []
        while True:
            with Child(cwd=folder, env=env, trusted=True) as child:
                try:
                    fault = child.call(_load, self.target, Path.cwd(), seconds=timeout)
                except ChildStoppedError as error:
                    fault = f"it {_stopped(error)}"
                if fault:
                    raise InputError(f"--port: cannot import {self.name}: {fault}")
                try:
                    while waiting:
                        findings.append(
                            child.call(_replay, waiting.popleft(), timeout, seconds=timeout)
                        )
                except Exception as error:  # even reading what the port returned can raise
                    reason = f"Python {_stopped(error)}"
                    findings.append(Finding(Status.DIFFERING, reason, 1, float("inf")))
            if not waiting:
                return findings


def _stopped(error: Exception) -> str:
    late = isinstance(error, ChildTimeoutError)
    return "did not finish in time (see --timeout)" if late else "crashed or exited"


def _load(port: Path | str, home: Path) -> str:
    """In the child: import the port, or return the exception and the line that led to it."""
    global _module
    sys.argv = [str(port)]
    sys.path.insert(0, str(home))
    loaded = attempt(_import, [port])
    _module, error = loaded.result, loaded.error
    if error is None:
        return ""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.name == "<module>"]
    place = f" ({Path(frames[0].filename).name}, line {frames[0].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def _import(port: Path | str) -> ModuleType:
    if isinstance(port, str):
        return importlib.import_module(port)
    # As the member of a package, the file may import its neighbours in either way.
    sys.path.insert(0, str(port.parent))
    package = sys.modules["_port"] = ModuleType("_port")
    package.__path__ = [str(port.parent)]
    spec = importlib.util.spec_from_file_location("_port._module", port)
    if not (spec and spec.loader):
        raise ImportError(port)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _replay(task: Task, timeout: float) -> Finding:
    """In the child: judge one function, with a deadline for each of its calls."""
    if function := _namesake(_module, task.name):
        return replay(task, function, lambda s: progress(seconds=min(timeout, _PATIENCE + 100 * s)))
    return Finding(Status.NOT_PORTED, "the port has no function of this name")


def _namesake(module: ModuleType, name: str) -> Any:
    """The function of this name, or else of this name in snake_case."""

    def plain(text: str) -> str:
        return text.replace("_", "").lower()

    names = [name, *(other for other in reversed(dir(module)) if plain(other) == plain(name))]
    return next(filter(callable, (getattr(module, each, None) for each in names)), None)
