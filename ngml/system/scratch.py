"""A temporary folder, and the processes started in it, that go however this process ends."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Protocol, Self

import psutil

_PATIENCE = 5.0  # seconds for killed processes to go, and to let go of their files
# Its input ends when this process does, even if this process is killed outright.
_GUARD = """import sys
leaders = [int(pid) for pid in sys.stdin]
from ngml.system.scratch import Path, clear
clear(Path(sys.argv[1]), leaders)"""

_open: weakref.WeakSet[Scratch] = weakref.WeakSet()


class Process(Protocol):
    """A `subprocess.Popen`, or the like, that leads a session of its own."""

    @property
    def pid(self) -> int: ...
    @property
    def stdin(self) -> IO[bytes] | None: ...
    @property
    def stdout(self) -> IO[bytes] | None: ...
    def poll(self) -> int | None: ...


Start = Callable[[Mapping[str, str | None], Path], Process]
"""Starts a process, given the changes to its environment and its working folder."""


class Scratch:
    """A temporary `folder`. It goes on `close`, on collection, on SIGTERM and at exit.

    If this process is killed, a small guard process clears up in its place.
    """

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="ngml-", dir=_shared_with_octave())).resolve()
        self._processes: list[Process] = []
        self._guard = start_python(_GUARD, [str(self.folder)], {}, cwd=self.folder.parent)
        self._finish = weakref.finalize(
            self, _finish, self.folder, self._processes, self._guard, os.getpid()
        )
        _open.add(self)
        _replace_handler(signal.SIG_DFL, _terminated)

    def start(self, start: Start, env: Mapping[str, str | None], cwd: Path) -> Process:
        """Start a process that ends with the folder, as does whatever it starts."""
        temporary = self.folder / "tmp"
        temporary.mkdir(exist_ok=True)
        ours = dict.fromkeys(("TMPDIR", "TEMP", "TMP", _mark(self.folder)), str(temporary))
        process = start({**ours, **env}, cwd)
        self._processes.append(process)
        assert self._guard.stdin
        with suppress(OSError):  # someone has killed the guard
            os.write(self._guard.stdin.fileno(), b"%d\n" % process.pid)
        return process

    def close(self) -> None:
        """End the processes, and remove the folder."""
        self._finish()
        _open.discard(self)
        if not _open:
            _replace_handler(_terminated, signal.SIG_DFL)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def is_snap(program: str | Path) -> bool:
    """Say whether a program is a snap, all of which are links to their one launcher."""
    return Path(program).resolve().name == "snap"


def _shared_with_octave() -> Path | None:
    """A snap has a /tmp of its own. If Octave is one, return a folder that it does see."""
    octave = shutil.which(os.environ.get("OCTAVE_EXECUTABLE") or "octave") or "/snap/bin/octave"
    if not is_snap(octave) or not Path(tempfile.gettempdir()).is_relative_to("/tmp"):
        return None
    folder = Path.home() / "snap/octave/common"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def clear(folder: Path, leaders: Sequence[int]) -> None:
    """Kill the processes `leaders` and all that they started, then remove their folder."""
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        family = _family(folder, leaders) if leaders else set()
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        if not family:  # look again after a kill: one of them may just have started another
            shutil.rmtree(folder, ignore_errors=True)
            if not folder.exists():
                return
            _unlock(folder)
        time.sleep(0.002)


def _unlock(folder: Path) -> None:
    """What is read-only, such as a copy of a read-only installation, cannot be removed."""
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in (".", *folders, *files)):
            with suppress(OSError):
                if not path.is_symlink():
                    path.chmod(0o700)


def _mark(folder: Path) -> str:
    """The environment variable by which an orphan is known, even in a session of its own."""
    return folder.name.replace("-", "_").upper()


def _family(folder: Path, leaders: Sequence[int]) -> set[psutil.Process]:
    """The living processes that are in a leader's session or bear the mark, and their children."""
    family: set[psutil.Process] = set()
    since = psutil.Process().create_time() - 2  # older ones are not ours; the clock is coarse
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):  # it has ended, or is someone else's
            process = psutil.Process(pid)
            if process.create_time() < since:
                continue
            led = (pid if sys.platform == "win32" else os.getsid(pid)) in leaders
            if (led or _mark(folder) in process.environ()) and process.status() != "zombie":
                family |= {process, *process.children(recursive=True)}
    return family


def start_python(
    program: str, args: Sequence[str], settings: Mapping[str, str | None], **options: Any
) -> subprocess.Popen[bytes]:
    """Start a Python that has no display, leaves no caches and does not hear Ctrl-C."""
    env = {**os.environ, "MPLBACKEND": "Agg", "PYTHONDONTWRITEBYTECODE": "1"}
    if paths := env.get("PYTHONPATH"):  # its working folder is not ours
        env["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        [sys.executable, "-P", "-c", program, *args],
        stdin=subprocess.PIPE,
        env={name: value for name, value in {**env, **settings}.items() if value is not None},
        start_new_session=True,
        **{"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options},
    )


def _finish(
    folder: Path,
    processes: Sequence[Process],
    guard: subprocess.Popen[bytes],
    owner: int,
) -> None:
    if os.getpid() != owner:  # a fork leaves its parent's things alone
        return
    assert guard.stdin
    with guard.stdin:  # if the clearing is interrupted, the guard takes over
        clear(folder, [process.pid for process in processes])
        guard.kill()
    deadline = time.monotonic() + _PATIENCE
    while any(each.poll() is None for each in (*processes, guard)) and time.monotonic() < deadline:
        time.sleep(0.001)


def _replace_handler(old: Any, new: Any) -> None:
    """A program that handles SIGTERM itself keeps its handler. Only the main thread may set one."""
    main = threading.current_thread() is threading.main_thread()
    if main and signal.getsignal(signal.SIGTERM) is old:
        signal.signal(signal.SIGTERM, new)


def _terminated(*_: object) -> None:
    for scratch in list(_open):
        scratch.close()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.raise_signal(signal.SIGTERM)
