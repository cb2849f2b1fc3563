"""The child runner, on real processes. The functions that the children run are in this file."""

import os
import signal
import subprocess
import sys
import threading
import time
from fractions import Fraction
from pathlib import Path

import psutil
import pytest

from ngml.system import child as runner
from ngml.system.child import Child, ChildCrashError, ChildTimeoutError, progress
from tests.shared import posix_only

SLEEP = [sys.executable, "-c", "import time; time.sleep(60)"]
KEPT = []


@pytest.fixture(autouse=True)
def _children_can_import_this_file(monkeypatch):
    top = Path(__file__).parents[__name__.count(".")]
    monkeypatch.setenv("PYTHONPATH", str(top), prepend=os.pathsep)


def running(pids):
    """Those of the processes that have not ended."""
    states = {p.pid: p.info["status"] for p in psutil.process_iter(["status"])}
    return [pid for pid in pids if states.get(pid, "zombie") != "zombie"]


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def remember(value):
    print("noise" * 100_000)
    KEPT.append(value + sys.stdin.read())
    return KEPT


def batch(durations):
    for number, seconds in enumerate(durations):
        progress(number)
        time.sleep(seconds)


def ask_for(seconds):
    progress(seconds=seconds)
    time.sleep(1)
    return "done"


def offspring():
    """A child; an orphan in a session of its own; and an orphan that has lost our variables."""
    bare = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
    pids = [os.getpid(), subprocess.Popen(SLEEP, start_new_session=True, env=bare).pid]
    for options in ["start_new_session=True", "env={}"][: 1 if sys.platform == "win32" else 2]:
        start = f"s.Popen({SLEEP}, stdout=s.DEVNULL, {options})"
        program = f"import subprocess as s; print({start}.pid)"
        pids.append(int(subprocess.check_output([sys.executable, "-c", program])))
    return pids


def fork_and_die():
    if os.fork():
        os._exit(1)
    time.sleep(60)


class Trap:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_child_keeps_its_state_whatever_it_prints_or_reads():
    with Child() as child:
        assert child.call(remember, "a", seconds=20) == ["a"]
        assert child.call(remember, "b", seconds=20) == ["a", "b"]
        assert Path(child.call(os.getcwd, seconds=20)) == child.folder
    assert not child.alive
    assert not child.folder.exists()


def test_variables_are_added_and_removed(monkeypatch):
    monkeypatch.setenv("OLD", "1")
    with Child(env={"NEW": "2", "OLD": None}) as child:
        assert [child.call(os.getenv, name, seconds=20) for name in ("NEW", "OLD")] == ["2", None]


def test_a_trusted_child_returns_objects_and_survives_exceptions():
    with Child(trusted=True) as child:
        with pytest.raises(ZeroDivisionError):
            child.call(Fraction, 1, 0, seconds=20)
        assert child.call(Fraction, 1, 3, seconds=20) == Fraction(1, 3)


def test_no_other_child_can_make_us_run_code(tmp_path):
    with Child() as child, pytest.raises(ChildCrashError):
        child.call(Trap, tmp_path / "sprung", seconds=20)
    assert not (tmp_path / "sprung").exists()
    with Child(trusted=True) as child:
        child.call(Trap, tmp_path / "sprung", seconds=20)
    assert (tmp_path / "sprung").exists()


def test_each_step_of_a_batch_has_its_own_deadline():
    notes = []
    with Child(trusted=True) as child, pytest.raises(ChildTimeoutError):
        child.call(batch, [0.4, 0.4, 0.4, 60], seconds=1, on_progress=notes.append)
    assert notes == [0, 1, 2, 3]


def test_only_a_trusted_child_can_put_off_its_deadline():
    with Child(trusted=True) as child:
        assert child.call(ask_for, 20, seconds=0.5) == "done"
    with Child() as child, pytest.raises(ChildCrashError):
        child.call(ask_for, 20, seconds=0.5)


@pytest.mark.parametrize(
    "death", [(os._exit, 0), (sys.exit, 3), pytest.param((fork_and_die,), marks=posix_only)]
)
def test_a_death_is_noticed_at_once(death):
    with Child() as child:
        with pytest.raises(ChildCrashError):
            child.call(*death, seconds=30)
        assert not child.alive
        with pytest.raises(ChildCrashError):
            child.call(os.getpid, seconds=30)


def test_a_child_that_does_not_read_cannot_block_us(monkeypatch):
    with Child() as child:
        psutil.Process(child.call(os.getpid, seconds=20)).suspend()
        monkeypatch.setattr(runner, "_STARTING", 0.3)
        with pytest.raises(ChildTimeoutError):
            child.call(len, bytes(10_000_000), seconds=20)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can cap memory")
def test_memory_is_capped():
    with Child(memory=2**26, trusted=True) as child:
        assert child.call(eval, "len(bytearray(2**25))", seconds=20) == 2**25
        with pytest.raises(MemoryError):
            child.call(eval, "len(bytearray(2**27))", seconds=20)


@pytest.mark.parametrize("crashed", [False, True])
def test_closing_ends_the_whole_family_and_no_one_else(crashed):
    threads = threading.active_count()
    with Child() as bystander, Child() as child:
        pids = child.call(offspring, seconds=20)
        assert running(pids) == pids
        if crashed:
            psutil.Process(pids.pop(1)).kill()  # it could not be traced once its parent had gone
            with pytest.raises(ChildCrashError):
                child.call(os._exit, 1, seconds=20)
        child.close()
        assert running(pids) == []
        assert bystander.call(abs, -1, seconds=20) == 1
    assert eventually(lambda: threading.active_count() <= threads)


@pytest.mark.parametrize(
    "ending",
    [
        "exit",
        "kill",
        pytest.param("SIGTERM", marks=posix_only),
        pytest.param("SIGINT", marks=posix_only),
    ],
)
def test_nothing_outlives_the_parent(ending, tmp_path):
    script, temporary = tmp_path / "parent.py", tmp_path / "tmp"
    temporary.mkdir()
    script.write_text(  # with no guard on __main__, which a child must not run again
        "import signal, sys, tempfile\n"
        "from ngml.system.child import Child\n"
        f"from {__name__} import offspring\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "Child().close()\n"
        "assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL\n"
        "child = Child()\n"
        "child.call(tempfile.mkdtemp, seconds=20)\n"
        "print(*child.call(offspring, seconds=20), flush=True)\n"
        "if sys.argv[1] != 'exit':\n"
        "    child.call(eval, 'sum(range(10**11))', seconds=60)\n"  # it never lets go of the GIL
    )
    command, env = [sys.executable, script, ending], os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as parent:
        pids = list(map(int, parent.stdout.readline().split()))
        assert len(pids) >= 3
        time.sleep(0.2)
        if ending == "kill":
            parent.kill()
        elif ending != "exit":
            parent.send_signal(getattr(signal, ending))
        status = parent.wait(20)
    if ending == "kill":
        eventually(lambda: not any(temporary.iterdir()))
    else:
        assert status == (0 if ending == "exit" else -getattr(signal, ending))
    assert (running(pids), list(temporary.iterdir())) == ([], [])


@posix_only
def test_a_fork_leaves_its_parents_child_alone():
    with Child() as child:
        if not (pid := os.fork()):
            os._exit(child.alive)
        assert os.waitpid(pid, 0)[1] == 0
        assert child.call(abs, -1, seconds=20) == 1
