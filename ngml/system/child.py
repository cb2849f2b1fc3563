"""Call functions in a Python child process, which may hang, crash or exit without harm to us.

    with Child() as child:
        child.call(math.sqrt, 2.0, seconds=5)

The function and its arguments are pickled, so the function must be one that can be imported. What
it keeps in its module is still there at the next call.
"""

import io
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any, NoReturn, Self

import psutil

from ngml.errors import NgmlError
from ngml.system.sandbox import Sandbox
from ngml.system.scratch import Process, Scratch, Start, start_python

_STARTING = 60.0  # seconds for a child to take in a call and import its function
_POLL = 0.1  # seconds between checks that a silent child is alive
_PROGRESS, _RETURNED, _RAISED = b"p", b"r", b"e"  # the first byte of a child's message

_to_parent: IO[bytes]  # exists only in a child
_imposed: ContextVar[tuple[Sandbox | None, Start | None]] = ContextVar(
    "imposed", default=(None, None)
)


class ChildStoppedError(NgmlError):
    """A call gave no result, and its child is closed."""


class ChildTimeoutError(ChildStoppedError):
    """The call ran out of time."""


class ChildCrashError(ChildStoppedError):
    """The child crashed, exited or sent something that is no reply."""


class Child:
    """A Python process with a temporary `folder`. Closing it ends all that it started.

    It works in `cwd`, or else in its folder, and `env` changes its environment: None removes a
    variable. It may grow by `memory` bytes once its first function is imported. What it prints is
    dropped, or with `heard` goes to our standard error. A `sandbox` confines it and all that it
    starts, and always lets it write to its folder.

    Only a `trusted` child may return or raise instances of classes, since unpickling those can run
    any code, and only it may put off its deadline. Any other returns numbers, strings, bytes and
    Python's own containers, and an exception in it counts as a crash.
    """

    def __init__(
        self,
        *,
        cwd: Path | None = None,
        env: Mapping[str, str | None] | None = None,
        memory: int | None = None,
        heard: bool = False,
        trusted: bool = False,
        sandbox: Sandbox | None = None,
    ) -> None:
        self._scratch, self._trusted, self._owner = Scratch(), trusted, os.getpid()
        self.folder = self._scratch.folder
        imposed, start = _imposed.get()
        sandbox, start = imposed or sandbox, start or partial(_new_python, heard=heard)
        self._process = self._scratch.start(start, env or {}, cwd or self.folder)
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        if sandbox:
            sandbox = replace(sandbox, write=[self.folder, *(p.absolute() for p in sandbox.write)])
        self._requests.put(pickle.dumps((memory, sandbox, trusted)))
        # Threads use the pipes, since a pipe has no time-out on Windows.
        for work, *args in (
            (_write_all, self._process.stdin, self._requests),
            (_read_all, self._process.stdout, self._messages, self._requests),
        ):
            threading.Thread(target=work, args=args, daemon=True).start()

    @property
    def alive(self) -> bool:
        """False once it has ended, and in a fork of the process that started it."""
        if os.getpid() == self._owner and self._process.poll() is None:
            return True
        self.close()
        return False

    def call[T](
        self,
        function: Callable[..., T],
        *args: Any,
        seconds: float,
        on_progress: Callable[[Any], object] | None = None,
    ) -> T:
        """Return `function(*args)`, or raise what it raises.

        It has `seconds` from its start, and again from each of its calls of `progress`, whose notes
        go to `on_progress`. A time-out, a crash and Ctrl-C all close the child.
        """
        request = pickle.dumps((function, args))
        try:
            self._requests.put(request)
            kind, value = self._receive(_STARTING)
            while kind == _PROGRESS:
                note, allowed = value
                if on_progress and note is not None:
                    on_progress(note)
                kind, value = self._receive(allowed if self._trusted and allowed else seconds)
                if kind != _RETURNED and not self._trusted:
                    raise ChildCrashError("a child process sent something that is no reply")
        except BaseException:
            self.close()  # or a late reply would answer the next call
            raise
        if kind == _RAISED:
            raise value
        return value

    def close(self) -> None:
        """End the process and all that it started, and remove its folder."""
        self._scratch.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _receive(self, seconds: float) -> tuple[bytes, Any]:
        deadline, alive = time.monotonic() + seconds, True
        while True:
            with suppress(queue.Empty):
                message = self._messages.get(timeout=_POLL)
                break
            if not alive:  # but something that it started has kept its pipe open
                raise ChildCrashError("a child process crashed or exited")
            alive = self.alive  # if not, listen once more, so that a last message is not missed
            if alive and time.monotonic() > deadline:
                raise ChildTimeoutError(f"a child process took more than {seconds:g} s")
        reader = pickle.Unpickler if self._trusted else _PlainUnpickler
        try:
            return message[:1], reader(io.BytesIO(message[1:])).load()
        except Exception as error:
            raise ChildCrashError("a child process crashed or exited") from error


@contextmanager
def every_child(sandbox: Sandbox | None = None, start: Start | None = None) -> Iterator[None]:
    """Put each `Child` that the block starts in `sandbox`, and have `start` make its process."""
    before = _imposed.set((sandbox, start))
    try:
        yield
    finally:
        _imposed.reset(before)


def imposed_sandbox() -> Sandbox | None:
    """Return the sandbox of the `every_child` block that we are in, if any."""
    return _imposed.get()[0]


def progress(note: Any = None, seconds: float | None = None) -> None:
    """In a trusted child: send a note, and start the clock again, with `seconds` if given."""
    _write(_to_parent, _PROGRESS + pickle.dumps((note, seconds)))


def cap_memory(pid: int, more: int) -> None:
    """Let a process grow by `more` bytes and no further. Only Linux can enforce that."""
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError, psutil.Error):  # it has ended, or has a lower cap
            most = psutil.Process(pid).memory_info().data + more
            resource.prlimit(0 if pid == os.getpid() else pid, resource.RLIMIT_DATA, (most, most))


def serve() -> NoReturn:
    """The child's whole life. Its pipes are moved out of the way of `input` and `print`."""
    global _to_parent
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _to_parent = replies
    memory, sandbox, trusted = pickle.loads(_read(requests))
    if sandbox:
        sandbox.enter(host=trusted)
    while request := _read(requests):
        try:
            function, args = pickle.loads(request)
            if memory:
                cap_memory(os.getpid(), memory)
                memory = None
            progress()
            reply = _RETURNED + pickle.dumps(function(*args))
        except Exception as error:
            reply = _RAISED + pickle.dumps(error)
        _write(replies, reply)
    os._exit(0)  # a thread that was left running must not keep us


def _new_python(env: Mapping[str, str | None], cwd: Path, heard: bool) -> Process:
    program, errors = "from ngml.system.child import serve; serve()", subprocess.DEVNULL
    return start_python(
        program, [], env, cwd=cwd, stdout=subprocess.PIPE, stderr=None if heard else errors
    )


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def _write(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8) + message)
    pipe.flush()


def _read(pipe: IO[bytes]) -> bytes:
    """The next message, which is empty at the end."""
    return pipe.read(int.from_bytes(pipe.read(8)))


def _write_all(pipe: IO[bytes], requests: queue.SimpleQueue[bytes]) -> None:
    with suppress(OSError), pipe:  # the child has died, as the reader will find
        while request := requests.get():
            _write(pipe, request)


def _read_all(
    pipe: IO[bytes], messages: queue.SimpleQueue[bytes], requests: queue.SimpleQueue[bytes]
) -> None:
    with suppress(OSError, MemoryError, OverflowError), pipe:  # stray bytes, read as a length
        while message := _read(pipe):
            messages.put(message)
    messages.put(b"")
    requests.put(b"")
