"""The process that imports the port and calls it. `port.py` starts it and reads its findings."""

import faulthandler
import importlib
import importlib.util
import os
import pickle
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from ngml.parity.script.replay import replay
from ngml.parity.script.results import Finding, Status
from ngml.parity.testing.attempts import attempt

_PATIENCE = 30.0  # seconds for a call, which may have to compile first, on top of 100 × Octave's


def main() -> None:
    """Write None once the port is imported, or why it is not; then a finding for each task."""
    port, home, tasks, timeout, scratch = pickle.load(sys.stdin.buffer)
    with (scratch / "findings").open("wb", 0) as findings, (scratch / "hang").open("w") as hang:

        def allow(seconds: float) -> None:
            limit = min(timeout, _PATIENCE + 100 * seconds)
            faulthandler.dump_traceback_later(limit, exit=True, file=hang)

        sys.argv = [str(port)]
        sys.path.insert(0, str(home))
        allow(timeout)
        loaded = attempt(_import, [port])
        pickle.dump(loaded.error and _describe(loaded.error), findings)
        for task in [] if loaded.error else tasks:
            if function := _namesake(loaded.result, task.name):
                finding = replay(task, function, allow)
            else:
                finding = Finding(Status.NOT_PORTED, "the port has no function of this name")
            pickle.dump(finding, findings)
    os._exit(0)  # a thread that the port left running must not keep us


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


def _describe(error: BaseException) -> str:
    """Name a failed import's exception, and the line of the port that led to it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.name == "<module>"]
    place = f" ({Path(frames[0].filename).name}, line {frames[0].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def _namesake(module: ModuleType, name: str) -> Any:
    """The function of this name, or else of this name in snake_case."""

    def plain(text: str) -> str:
        return text.replace("_", "").lower()

    names = [name, *(other for other in reversed(dir(module)) if plain(other) == plain(name))]
    return next(filter(callable, (getattr(module, each, None) for each in names)), None)


if __name__ == "__main__":
    main()
