"""Hangs, crashes and Ctrl-C end our own Octave, leave nothing behind, and spoil no later call."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from ngml.parity import Call, Octave, OctaveCrashError, OctaveTimeoutError, find_octave
from tests.shared import posix_only

HOLD_THE_TERMINAL = 'trap "" HUP; exec 3<&0; sleep 60 &'  # so that oct2py cannot see Octave go


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE  # an orphan, not yet reaped
    return True


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


@contextmanager
def replaced(session):
    """Check that the block ends the session's Octave cleanly, and that another takes over."""
    pid, home = session.pid, Path(session.folder().call("pwd")).parent
    yield
    assert has_ended(pid)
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
        (f"system('{HOLD_THE_TERMINAL}'); exit(1);", OctaveCrashError, "called exit"),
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


def test_endless_printing_does_not_fill_the_disk(library):
    chatter = "for k = 1:100, puts(blanks(2^18)); builtin('pause', 0.005); end"  # 26 MB
    library.call("eval", f"{chatter}, assert(stat('../output').size < 2^24)", nout=0)


def test_ctrl_c_ends_our_octave_and_its_children_only(session, library):
    child = library.call("system", "exec sleep 60", False, "async")
    with Octave() as bystander:
        pid = bystander.pid
        with replaced(session):
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            with pytest.raises(KeyboardInterrupt):
                library.call("eval", "while true, end", nout=0)
        assert has_ended(int(child))
        assert bystander.folder().call("getpid") == pid
    assert has_ended(pid)


def test_an_octave_that_died_while_idle_is_replaced(session, library):
    pid = session.pid
    os.kill(pid, signal.SIGKILL)
    assert soon(lambda: has_ended(pid))
    assert library.call("getpid") != pid


@pytest.mark.usefixtures("session")
def test_a_program_starts_one_octave_and_leaves_no_trace(tmp_path):
    here, temp = tmp_path / 'a "quoted" café', tmp_path / "temp 'é'"
    here.mkdir()
    temp.mkdir()
    (here / "octave-workspace").write_text("the user's own")
    (here / "pi.m").write_text("function y = pi(), y = 3; end")
    code = """
import os, psutil, sys
from ngml.parity import Octave
before = dict(os.environ), os.getcwd()
octave = Octave()
assert octave.folder().call("pi") > 3
family = psutil.Process().children(recursive=True)
assert [each.pid for each in family if "octave" in each.name()] == [octave.pid]
assert "oct2py" not in sys.modules
assert (dict(os.environ), os.getcwd()) == before
print(octave.pid)
"""
    (here / ".octaverc").write_text("mkdir(tilde_expand('~/was-read'));")
    (here / ".local" / "share" / "octave").mkdir(parents=True)  # where its history would go
    (here / "octave-cli").symlink_to(find_octave())
    files = sorted(here.rglob("*"))
    env = {**os.environ, "TMPDIR": str(temp), "OCTAVE_PATH": str(here), "HOME": str(here)}
    env |= {"OCTAVE_EXECUTABLE": str(here / "octave-cli"), "OCT2PY_TIMEOUT": "0.000001"}
    done = subprocess.run([sys.executable, "-c", code], cwd=here, env=env, capture_output=True)
    assert done.stderr == b""
    assert has_ended(int(done.stdout))
    assert list(temp.iterdir()) == []
    assert (here / "octave-workspace").read_text() == "the user's own"
    assert sorted(here.rglob("*")) == files


@pytest.mark.usefixtures("session")
@pytest.mark.parametrize("sign", ["SIGINT", "SIGTERM", "SIGKILL"])
@posix_only
def test_a_program_that_is_stopped_takes_its_busy_octave_along(tmp_path, sign):
    sign = signal.Signals[sign]
    code = """
from ngml.parity import Octave
octave = Octave()
print(octave.pid, flush=True)
octave.folder().call("eval", "mkdir busy; while true, end", nout=0)
"""
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", code], env=env, stdout=subprocess.PIPE) as program:
        pid = int(program.stdout.readline())
        assert soon(lambda: any(tmp_path.glob("*/work/busy")))
        program.send_signal(sign)
    assert program.returncode == -sign
    assert soon(lambda: has_ended(pid) and not any(tmp_path.iterdir()))
