"""One running Octave: handing it a request, watching it work, and ending it.

oct2py starts Octave and owns its terminal. We read that terminal ourselves, because oct2py's own
wait has no real deadline, keeps all that is printed, and swallows Ctrl-C.
"""

import atexit
import contextlib
import os
import re
import shutil
import sys
import tempfile
import time
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ngml.parity.errors import OctaveCrashError, OctaveStoppedError, OctaveTimeoutError
from ngml.parity.octave.executable import start_oct2py
from ngml.system.child import kill_tree

# The driver prints the number of each call as it begins, and 0 after the last call.
_MARK = re.compile("\x1engml (\\d+|done)\x1f")
_COMMAND = 'try, {}; catch, disp(lasterr()); end, printf("\\036ngml done\\037\\n"); fflush(1);'
_PROMPT = re.compile("PEXPECT_PROMPT.")
_KEPT = 2000  # characters of Octave's latest output
_POLL = 0.1  # seconds between checks that a silent Octave is alive
_HOUSEKEEPING = 60.0  # seconds allowed, at least, for starting and for moving the data


class Process:
    """An Octave with a private folder. Both end on `close`, on collection, or when Python exits."""

    def __init__(self) -> None:
        self._owner = os.getpid()
        self._cleanup = contextlib.ExitStack()
        self.close = weakref.finalize(self, _close, self._cleanup, self._owner)
        try:
            self._home = Path(tempfile.mkdtemp(prefix="ngml-octave-")).resolve()
            self._cleanup.callback(shutil.rmtree, self._home, ignore_errors=True)
            (self._home / "work").mkdir()
            session = start_oct2py(self._home)
            self._cleanup.callback(_kill, session)
            atexit.unregister(session._engine.repl.terminate)  # slower, and spares the children
            self._terminal = session._engine.repl.child
            self.pid: int = self._terminal.pid
            self._run('addpath(getenv("NGML_DRIVER")); __ngml_start__()', [], _HOUSEKEEPING)
        except BaseException:
            self.close()
            raise

    @property
    def usable(self) -> bool:
        """False once it has ended, and in a forked copy of the Python that started it."""
        return self.close.alive and os.getpid() == self._owner and self._running()

    def exchange(self, request: list[bytes], labels: Sequence[str], timeout: float) -> bytes:
        """Return the driver's reply. Any failure here, Ctrl-C included, ends this Octave."""
        sent, reply = self._home / "request", self._home / "reply"
        try:
            with sent.open("wb") as file:
                file.writelines(request)
            printed = self._run("__ngml_serve__()", labels, timeout)
            if not reply.exists():
                raise OctaveCrashError(f"Octave gave no reply{_last_words(printed)}")
            data = reply.read_bytes()
            sent.unlink()
            reply.unlink()
        except BaseException:
            self.close()
            raise
        return data

    def _running(self) -> bool:
        if sys.platform == "win32":
            return self._terminal.proc.poll() is None
        return self._terminal.isalive()

    def _run(self, code: str, labels: Sequence[str], timeout: float) -> str:
        """Run our own code, giving each call `timeout` seconds. Return the last of its output."""
        self._terminal.sendline(_COMMAND.format(code))
        printed, number, since = "", 0, time.monotonic()
        while (chunk := self._read()) is not None:
            *earlier, printed = _MARK.split(printed + chunk)
            if earlier:
                if earlier[-1] == "done":
                    return earlier[-2]
                number, since = int(earlier[-1]), time.monotonic()
            printed = printed[-_KEPT:]
            limit = timeout if number else max(timeout, _HOUSEKEEPING)
            if time.monotonic() - since > limit:
                raise _blame(OctaveTimeoutError, f"took more than {limit:g} s", number, labels)
        what = f"crashed or called exit{_last_words(printed)}"
        raise _blame(OctaveCrashError, what, number, labels)

    def _read(self) -> str | None:
        """Return what Octave prints next: "" if it is silent, None if it has ended."""
        from pexpect import EOF, TIMEOUT

        try:
            chunk = self._terminal.read_nonblocking(65536, _POLL)
        except TIMEOUT:
            return "" if self._running() else None
        except EOF:
            return None
        if not chunk:
            time.sleep(0.001)  # on Windows the read does not wait
        return chunk


def _blame(
    kind: type[OctaveStoppedError], what: str, number: int, labels: Sequence[str]
) -> OctaveStoppedError:
    if not number:
        return kind(f"Octave {what}")
    place = f" (call {number} of {len(labels)})" if len(labels) > 1 else ""
    error = kind(f"{labels[number - 1]}{place} {what}")
    error.index = number - 1
    return error


def _last_words(printed: str) -> str:
    lines = _PROMPT.sub("", printed).strip().splitlines()
    return f"; its last output was: {lines[-1][-200:]}" if lines else ""


def _close(cleanup: contextlib.ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's Octave alone
        cleanup.close()


def _kill(session: Any) -> None:
    """End Octave and what it started. Killed outright, it cannot dump `octave-workspace`."""
    repl = session._engine.repl
    kill_tree(repl.child.pid)
    if sys.platform != "win32":
        repl.child.ptyproc.delayafterclose = 0
    repl.child.wait()
    session.exit()
