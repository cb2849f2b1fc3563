"""An Octave session, and views of it that each see their own folders."""

import os
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ngml.errors import InputError, NgmlError
from ngml.parity.errors import (
    OctaveCrashError,
    OctaveNotFoundError,
    OctaveStoppedError,
    OctaveTimeoutError,
)
from ngml.parity.octave import bridge
from ngml.parity.octave.calls import Call, Outcome, read_reply, write_request
from ngml.parity.octave.executable import require_octave
from ngml.parity.octave.launch import command, landlock_for
from ngml.parity.octave.values import Cell, Handle
from ngml.system.child import Child, ChildStoppedError, ChildTimeoutError, imposed_sandbox
from ngml.system.sandbox import Sandbox

StrPath = str | os.PathLike[str]

_HOUSEKEEPING = 60.0  # seconds allowed, at least, for starting and for moving the data


class Octave:
    """A session that starts Octave at the first call, and again after a crash or a time-out.

    `timeout` is the seconds that each call may take. OCTAVE_EXECUTABLE chooses the program.
    A `sandbox` confines Octave and all that it starts.
    """

    def __init__(self, timeout: float = 60.0, *, sandbox: Sandbox | None = None) -> None:
        self.timeout = _checked_timeout(timeout)
        self._sandbox = sandbox
        self._child: Child | None = None  # the Python in which oct2py runs
        self._pid = 0
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End Octave and remove its files. A later call starts it afresh."""
        if self._child:
            self._child.close()

    @cached_property
    def version(self) -> str:
        """Octave's version, such as "7.3.0"."""
        return self.folder().call("OCTAVE_VERSION")

    @property
    def pid(self) -> int:
        """The id of Octave's process, which this starts if need be."""
        with self._lock:
            self._started()
            return self._pid

    def warm_up(self) -> Self:
        """Start Octave in the background. If that fails, the first call says why."""

        def start() -> None:
            with suppress(NgmlError), self._lock:
                self._started()

        threading.Thread(target=start, daemon=True).start()
        return self

    def folder(
        self, *paths: StrPath, env: Mapping[str, StrPath] | None = None, cwd: StrPath = ""
    ) -> Folder:
        """Return a view with only these folders, in this order, before Octave's own library.

        `env` sets environment variables for the view's calls, and `cwd` their working directory.
        """
        return Folder(self, paths, env or {}, cwd)

    def _started(self) -> Child:
        if self._child and self._child.alive and bridge.is_running(self._pid):
            return self._child
        self.close()
        executable = Path(require_octave())
        sandbox = imposed_sandbox() or self._sandbox
        self._child = child = Child(trusted=True, sandbox=landlock_for(executable, sandbox))
        try:
            words = command(executable, sandbox, child.folder)
            self._pid = child.call(bridge.start, words, child.folder, seconds=_HOUSEKEEPING)
        except ChildStoppedError as error:
            raise OctaveNotFoundError(f"{executable} did not start as Octave: {error}") from None
        except BaseException:
            child.close()
            raise
        return child

    def _exchange(self, request: list[bytes], labels: list[str], timeout: float | None) -> bytes:
        """Return the driver's reply. Any failure, Ctrl-C included, ends this Octave."""
        limit = self.timeout if timeout is None else _checked_timeout(timeout)
        overall, begun = max(limit, _HOUSEKEEPING), [len(labels)]
        with self._lock, ExitStack() as on_failure:
            child = on_failure.enter_context(self._started())
            sent, reply = child.folder / "request", child.folder / "reply"
            with sent.open("wb") as file:
                file.writelines(request)
            job = child.folder, self._pid, len(labels), limit
            try:
                child.call(bridge.serve, *job, seconds=overall, on_progress=begun.append)
            except ChildTimeoutError:
                what = f"took more than {limit if begun[-1] < len(labels) else overall:g} s"
                raise _blame(OctaveTimeoutError, what, labels, begun[-1]) from None
            except ChildStoppedError:
                raise _blame(OctaveCrashError, "crashed", labels, begun[-1]) from None
            except OctaveCrashError as error:
                raise _blame(OctaveCrashError, error.message, labels, begun[-1]) from None
            data = reply.read_bytes()
            sent.unlink()
            reply.unlink()
            on_failure.pop_all()
        return data


class Folder:
    """A view of a session: see `Octave.folder`. By default, calls run in a private folder.

    Going in, a 1-D array or a list of numbers is a column, every number is a double (but see
    `Typed`), a dict or dataclass is a struct, None is [], and another list or a tuple is a cell.
    Coming back, an array keeps Octave's shape, 1×1 is a Python scalar, a struct is a dict, and a
    cell or struct array is a list.
    """

    def __init__(
        self,
        octave: Octave,
        paths: Sequence[StrPath],
        env: Mapping[str, StrPath],
        cwd: StrPath = "",
    ) -> None:
        self.octave = octave
        self.cwd = cwd and Path(cwd).resolve()
        self.paths = tuple(Path(path).resolve() for path in paths)
        self.env = {name: str(value) for name, value in env.items()}
        self._check_paths()

    def call(
        self,
        name: str | Handle,
        *args: Any,
        nout: int = 1,
        seed: int | None = None,
        timeout: float | None = None,
    ) -> Any:
        """Return a function's output: a tuple if `nout` > 1, None if it is 0.

        `seed` runs `rand('state', seed)` first. A failure raises `OctaveError`.
        """
        (outcome,) = self.call_many([Call(name, args, nout, seed)], timeout)
        if outcome.error:
            raise outcome.error
        return outcome.outputs if nout > 1 else next(iter(outcome.outputs), None)

    def call_many(self, calls: Sequence[Call], timeout: float | None = None) -> list[Outcome]:
        """Make the calls in order, in one trip to Octave. Each has `timeout` seconds.

        A call's error goes in its outcome. A time-out or a crash raises instead, with the place of
        the call that did it as the error's `index`.
        """
        calls = list(calls)
        if not calls:
            return []
        return self._send(calls, [call.label for call in calls], timeout, self.paths)

    def run_script(
        self, path: StrPath, variables: Sequence[str] | None = None, timeout: float | None = None
    ) -> dict[str, Any]:
        """Run a script in a workspace of its own, and return these variables (by default, all).

        A relative path is looked for in the view's folders, then in Python's working directory.
        """
        found = [file for folder in (*self.paths, Path()) if (file := folder / path).is_file()]
        if not found:
            raise InputError(f"there is no script {os.fspath(path)}")
        script = found[0].resolve()
        names = [variables] if isinstance(variables, str) else variables
        call = Call("__ngml_script__", (script,) if names is None else (script, Cell(names)))
        (outcome,) = self._send([call], [script.name], timeout, (*self.paths, script), fresh=True)
        if outcome.error:
            raise outcome.error
        return outcome.outputs[0]

    def _send(
        self,
        calls: list[Call],
        labels: list[str],
        timeout: float | None,
        own_code: Sequence[Path],
        fresh: bool = False,
    ) -> list[Outcome]:
        self._check_paths()
        view = {
            "folders": Cell(self.paths),
            "key": "" if fresh else self._key(),
            "env": self.env,
            "cwd": self.cwd,
        }
        reply = self.octave._exchange(write_request(calls, view), labels, timeout)
        return read_reply(reply, calls, own_code)

    def _check_paths(self) -> None:
        for path in self.paths:
            if not path.is_dir():
                raise InputError(f"there is no folder {path}")
            if os.pathsep in str(path):
                raise InputError(f"Octave's path cannot hold {path}: it has {os.pathsep!r} in it")

    def _key(self) -> str:
        """Name this view and the state of its code; Octave misses an edit within one second."""
        stamps = [
            (entry.name, entry.stat().st_mtime_ns, entry.stat().st_size)
            for path in self.paths
            for folder in (path, path / "private")
            if folder.is_dir()
            for entry in os.scandir(folder)
            if entry.name.endswith(".m") and entry.is_file()
        ]
        return str(hash((self.paths, *self.env.items(), *stamps)))


def _blame(
    kind: type[OctaveStoppedError], what: str, labels: Sequence[str], place: int
) -> OctaveStoppedError:
    """Name the call at this place of its batch. Past the last, no call was running."""
    if place == len(labels):
        return kind(f"Octave {what}")
    number = f" (call {place + 1} of {len(labels)})" if len(labels) > 1 else ""
    error = kind(f"{labels[place]}{number} {what}")
    error.index = place
    return error


def _checked_timeout(timeout: float) -> float:
    if not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError(f"timeout: expected a positive number of seconds; got {timeout!r}")
    return timeout
