"""The temporary folder. `test_child.py` tries the processes that end with it."""

import os
import signal
import sys
import tempfile
from pathlib import Path

import pytest

from ngml.system.scratch import Scratch, clear


def test_the_folder_goes_when_it_is_forgotten():
    folder = Scratch().folder
    assert not folder.exists()


def test_a_programs_own_handler_of_sigterm_is_kept():
    before = signal.signal(signal.SIGTERM, print)
    try:
        with Scratch():
            assert signal.getsignal(signal.SIGTERM) is print
        assert signal.getsignal(signal.SIGTERM) is print
    finally:
        signal.signal(signal.SIGTERM, before)


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork and links")
def test_read_only_contents_go_and_what_a_link_leads_to_is_untouched():
    if pid := os.fork():
        assert os.waitpid(pid, 0)[1] == 0
        return
    status = 1
    try:
        if os.getuid() == 0:  # nothing is read-only to root
            os.setuid(65534)
        with tempfile.TemporaryDirectory(dir="/tmp") as name:
            outside, locked = Path(name, "outside"), Path(name, "scratch", "locked")
            outside.touch(0o400)
            locked.mkdir(parents=True)
            (locked / "link").symlink_to(outside)
            locked.chmod(0o500)
            clear(locked.parent, [])
            status = locked.parent.exists() or outside.stat().st_mode & 0o777 != 0o400
    finally:
        os._exit(status)
