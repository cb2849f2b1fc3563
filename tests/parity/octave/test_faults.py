"""Hangs, crashes and Ctrl-C end our own Octave, leave nothing behind, and spoil no later call."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from ngml.parity import Call, Octave, OctaveCrashError, OctaveTimeoutError


def assert_ends(pid):
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        with suppress(psutil.TimeoutExpired):
            process.wait(0.2)
        assert process.status() == psutil.STATUS_ZOMBIE  # an orphan that nobody has reaped yet


@contextmanager
def replaced(session):
    """Check that the block ends the session's Octave cleanly, and that another takes over."""
    pid, home = session.pid, Path(session.folder().call("pwd")).parent
    yield
    assert not psutil.pid_exists(pid)
    assert not home.exists()
    assert session.folder().call("plus", 1, 2) == 3


@pytest.mark.parametrize(
    ("body", "error", "message"),
    [
        ("while true, end", OctaveTimeoutError, "took more than 0.3 s"),
        ("while true, printf(blanks(999)); end", OctaveTimeoutError, "took more than"),
        ("y = fread(stdin);", OctaveTimeoutError, "took more than"),
        ("disp('bye'); exit(3);", OctaveCrashError, "called exit.*bye"),
        ("kill(getpid(), 9);", OctaveCrashError, "crashed"),
    ],
)
def test_the_call_that_stops_a_batch_is_named(session, write, body, error, message):
    folder = write(f=body)
    calls = [Call("pi"), Call("f"), Call("pi")]
    with replaced(session), pytest.raises(error, match=rf"f \(call 2 of 3\) .*{message}") as caught:
        session.folder(folder).call_many(calls, timeout=0.3 if error is OctaveTimeoutError else 30)
    assert caught.value.index == 1
    assert [file.name for file in folder.iterdir()] == ["f.m"]


def test_each_call_of_a_batch_has_its_own_time(library):
    outcomes = library.call_many([Call("builtin", ("pause", 0.15), nout=0)] * 8, timeout=1)
    assert sum(outcome.seconds for outcome in outcomes) > 1


def test_ctrl_c_ends_our_octave_and_its_children_only(session, library):
    child = library.call("system", "exec sleep 60", False, "async")
    with Octave() as bystander:
        pid = bystander.pid
        with replaced(session):
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            with pytest.raises(KeyboardInterrupt):
                library.call("eval", "while true, end", nout=0)
        assert_ends(int(child))
        assert bystander.folder().call("getpid") == pid
    assert not psutil.pid_exists(pid)


def test_an_octave_that_died_while_idle_is_replaced(session, library):
    pid = session.pid
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert library.call("getpid") != pid


@pytest.mark.usefixtures("session")
def test_a_program_starts_one_octave_and_leaves_no_trace(tmp_path):
    here, temp = tmp_path / 'a "quoted" café', tmp_path / "temp 'é'"
    here.mkdir()
    temp.mkdir()
    (here / "octave-workspace").write_text("the user's own")
    (here / "pi.m").write_text("function y = pi(), y = 3; end")
    code = """
import os, psutil
from ngml.parity import Octave
before = dict(os.environ), os.getcwd()
octave = Octave()
assert octave.folder().call("pi") > 3
assert [child.pid for child in psutil.Process().children()] == [octave.pid]
assert (dict(os.environ), os.getcwd()) == before
print(octave.pid)
"""
    env = {**os.environ, "TMPDIR": str(temp), "OCTAVE_PATH": str(here)}
    done = subprocess.run([sys.executable, "-c", code], cwd=here, env=env, capture_output=True)
    assert done.stderr == b""
    assert_ends(int(done.stdout))
    assert list(temp.iterdir()) == []
    assert (here / "octave-workspace").read_text() == "the user's own"
