"""Child processes that run a user's code: their environment, and ending them."""

import contextlib
import os
import signal
import subprocess
import sys


def python_environment() -> dict[str, str]:
    """Return the environment for a Python with no display, no caches and a folder of its own."""
    env = {**os.environ, "MPLBACKEND": "Agg", "PYTHONDONTWRITEBYTECODE": "1"}
    if "PYTHONPATH" in env:
        paths = env["PYTHONPATH"].split(os.pathsep)
        env["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths))
    return env


def kill_tree(pid: int) -> None:
    """End a child that leads a process group of its own, and whatever it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
