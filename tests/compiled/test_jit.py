"""The cache of compiled loops never runs stale code, and never stops a call."""

import os
import shutil
import subprocess
import sys

import pytest

from ngml.compiled import jit
from tests.shared import posix_only

CALLEE = "from .jit import inlined\n\n@inlined\ndef step(x):\n    return x + {}\n"
CALLER = """from .callee import step
from .jit import compiled

@compiled()
def loop(x):
    return 10 * step(x)
"""


@pytest.fixture
def call(tmp_path):
    """Return what a new process gets from a loop whose callee lies in another file."""
    (tmp_path / "loops").mkdir()
    shutil.copy(jit.__file__, tmp_path / "loops")
    (tmp_path / "loops" / "callee.py").write_text(CALLEE.format(1))
    (tmp_path / "loops" / "caller.py").write_text(CALLER)

    def run(before=""):
        code = f"from loops.caller import loop; {before}print(loop(1))"
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True)
        assert done.stderr == ""
        return int(done.stdout)

    return run


def written(folder):
    return {file: file.stat().st_mtime_ns for file in folder.rglob("*.nb?")}


def test_a_second_process_compiles_nothing_until_a_callee_changes(call, tmp_path):
    assert call() == 20
    files = written(tmp_path)
    assert (call(), len(files), written(tmp_path)) == (20, 2, files)
    (tmp_path / "loops" / "callee.py").write_text(CALLEE.format(2))
    assert call() == 30


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("*.nbi", lambda content: b""),
        ("*.nbc", lambda content: content[:100]),
        (
            "*.nbc",
            lambda content: content[:150] + bytes(600) + content[750:],
        ),  # machine code
    ],
)
def test_a_damaged_cache_is_made_anew(call, tmp_path, pattern, damage):
    call()
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(broken := damage(file.read_bytes()))
    assert call() == 20
    assert file.read_bytes() != broken


def test_a_cache_that_cannot_be_made_is_done_without(call, tmp_path):
    (tmp_path / "cache").touch()
    assert call() == 20
    assert not written(tmp_path)


@posix_only
def test_a_full_disk_is_done_without(call, tmp_path):
    assert call("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10));") == 20
    assert not written(tmp_path)
    assert call() == 20


def test_numba_can_be_switched_off(call, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert call() == 20
    assert not written(tmp_path)
