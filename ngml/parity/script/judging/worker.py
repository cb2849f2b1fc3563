"""The child process that runs the port, which may print, hang, crash or exit."""

import sys
import time
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Self

from ngml.errors import InputError
from ngml.parity.octave.executable import require_octave
from ngml.parity.octave.launch import landlock_for
from ngml.parity.octave.session import Octave
from ngml.parity.script.judging.inquiry import Bench, Inquiry, Limits
from ngml.parity.script.mirror import Mirror
from ngml.parity.script.original.capture import Run
from ngml.parity.script.original.rerun import Rerun
from ngml.parity.script.port.deadline import Deadline
from ngml.parity.script.port.namesakes import Port
from ngml.parity.script.port.tracing import source_of
from ngml.parity.script.results import Finding, Status
from ngml.parity.script.task import Task
from ngml.system.child import Child, ChildStoppedError, ChildTimeoutError
from ngml.system.sandbox import Sandbox

# In the child:
_port: Port
_octave: Octave
_run: Run
_bench: Bench


class Worker:
    """A child that has imported the port. After a crash, the next function gets a new one."""

    def __init__(self, port: Path | str, mirror: Mirror, folder: Path, limits: Limits) -> None:
        self._port, self._mirror, self._folder, self._limits = port, mirror, folder, limits
        self._child: Child | None = None
        self._has_run = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._child:
            self._child.close()

    def start(self) -> Child:
        """Import the port, unless that is done. The child's Octave starts meanwhile."""
        if self._child and self._child.alive:
            return self._child
        env = {"NUMBA_CACHE_DIR": str(self._mirror.root.parent / "numba")}
        sandbox, patience = self._mirror.sandbox, max(self._limits.timeout, 60)
        self._child = Child(
            cwd=self._mirror.copy_of(self._folder),
            env=env,
            trusted=True,
            sandbox=landlock_for(Path(require_octave()), sandbox),  # it starts an Octave
        )
        self._has_run = False
        try:
            self._child.call(_load, self._port, Path.cwd(), sandbox, seconds=patience)
        except ChildStoppedError as error:
            raise InputError(f"cannot import {self._port}: it {_stopped(error)}") from None
        return self._child

    def judge(self, run: Run, number: int, task: Task, comparing: float, varying: float) -> Finding:
        """Return the finding on the function of this number. See `Inquiry.conduct`."""
        child = self.start()
        if not self._has_run:
            child.call(_take, run.without_idle_files(), self._limits, seconds=60)
            self._has_run = True
        so_far: list[Finding] = []
        try:
            return child.call(
                _judge, number, task, comparing, varying, seconds=60, on_progress=so_far.append
            )
        except ChildStoppedError as error:
            if so_far:
                return replace(so_far[-1], remark=f"on a varied input, Python {_stopped(error)}")
            return Finding(Status.DIFFERING, f"Python {_stopped(error)}", 1, inf)
        except Exception as error:  # even reading what the port returned can raise
            fault = f"the comparison failed with {type(error).__name__}: {error}"
            if so_far:
                return replace(
                    so_far[-1], reason=f"{so_far[-1].reason}; after that, {fault}".lstrip("; ")
                )
            return Finding(Status.NOT_COMPARABLE, fault)


def _stopped(error: Exception) -> str:
    late = isinstance(error, ChildTimeoutError)
    return "did not finish in time (see --timeout)" if late else "crashed or exited"


def _load(port: Path | str, home: Path, sandbox: Sandbox) -> None:
    global _port, _octave
    _octave = Octave(sandbox=sandbox).warm_up()
    sys.argv = [str(port)]
    _port = Port(port, home)


def _take(run: Run, limits: Limits) -> None:
    global _run, _bench
    _run, _bench = run, Bench(_port, Rerun(_octave, run), Deadline(), limits)


def _judge(number: int, task: Task, comparing: float, varying: float) -> Finding:
    started = time.monotonic()
    function = next(each for each in _run.functions if each.number == number)
    try:
        ported = _port.namesake(task.options.python or function.name, function.within)
    except InputError as error:  # a module of the port's that is imported only now
        return Finding(Status.DIFFERING, str(error), 0, inf)
    samples = _run.samples(function)
    if ported is None:
        has_result = any(each.has_result for each in samples) if samples else bool(task.outputs)
        reason = f"the port has no function {task.options.python or 'of this name'}"
        return Finding(Status.NOT_PORTED, reason, has_result=has_result)
    inquiry = Inquiry(_bench, function, task, ported)
    finding = inquiry.conduct(samples, started + comparing, started + varying)
    return replace(finding, python=source_of(ported))
