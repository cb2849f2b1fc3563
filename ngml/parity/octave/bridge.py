"""All our use of oct2py. `start` and `serve` run in a child process, never in the user's.

oct2py starts an Octave on import, changes the environment, deletes a file in the current folder,
swallows Ctrl-C and has no true deadline. In a child that can be killed, none of that matters.

Octave and Python share the child's folder, `home`:

    request, reply   a batch of calls, and what came of them, in Octave's binary format
    progress         gains a byte as each call begins, and one more after the last
    output           what Octave prints
    work/            Octave's current folder
"""

import os
import shlex
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import psutil

from ngml.errors import InputError
from ngml.parity.errors import OctaveCrashError, OctaveNotFoundError
from ngml.system.child import progress

DRIVER = Path(__file__).resolve().parent / "driver"

_POLL = 0.02  # seconds between looks at a busy Octave
_MOST_OUTPUT = 2**20  # bytes: an endless loop that prints must not fill the disk
_BACKGROUND = ThreadPoolExecutor(1)  # waits for oct2py, while `serve` watches Octave


def start(command: list[str], home: Path) -> int:
    """Start Octave, and return the id of its process."""
    if set(home.as_posix()) & set('"\\'):  # oct2py writes this path into Octave code as it is
        raise InputError(
            f"oct2py cannot use {home.parent}, which has a quote or a backslash in its path. "
            "Set TMPDIR to another folder."
        )
    (home / "work").mkdir()
    os.chdir(home / "work")
    _configure(command, home)
    import oct2py

    if not hasattr(oct2py, "octave"):  # the Oct2Py that the import starts; a second costs time
        raise OctaveNotFoundError(
            f"{shlex.join(command)} did not start as Octave. Run it by hand to see why."
        )
    oct2py.octave.eval('addpath(getenv("NGML_DRIVER")); __ngml_start__();')
    if command[0] == "flatpak":  # its processes have other ids inside than outside
        family = psutil.Process().children(recursive=True)
        return next(each.pid for each in family if each.name().startswith("octave"))
    return int(oct2py.octave.feval("getpid"))


def serve(home: Path, pid: int, count: int, timeout: float) -> None:
    """Have Octave answer a request of `count` calls.

    Each call's place is reported as progress, with `timeout` seconds for it. After the last, the
    place is `count`.
    """
    from oct2py import octave

    begun, output = home / "progress", home / "output"
    for file in begun, output:
        file.unlink(missing_ok=True)
        file.touch()
    job = _BACKGROUND.submit(octave.feval, "__ngml_serve__", quiet=True)
    reported, busy = -1, True
    while busy:
        busy = not wait([job], _POLL).done and is_running(pid)
        if (place := begun.stat().st_size - 1) > reported:
            progress(place, timeout if place < count else None)
            reported = place
        if busy and output.stat().st_size > _MOST_OUTPUT:
            os.truncate(output, 0)
    if not is_running(pid):
        raise OctaveCrashError(f"crashed or called exit{_last_words(output)}")
    if not (home / "reply").exists():
        raise OctaveCrashError(f"gave no reply{_last_words(output)}")


def is_running(pid: int) -> bool:
    """Say whether Octave's process is still there."""
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _configure(command: list[str], home: Path) -> None:
    """Put our settings for oct2py and the driver in the environment, in place of the user's."""
    for name in list(os.environ):
        if name.upper().startswith("OCT2PY_") or name == "OCTAVE_PATH":
            del os.environ[name]
    program, *options = command
    if shlex.quote(program) != program:  # on Windows, oct2py cannot start a path that needs quotes
        os.environ["PATH"] = os.pathsep.join([str(Path(program).parent), *os.get_exec_path()])
        program = Path(program).name
    os.environ.update(
        # Options given here also reach the Octave that oct2py starts only to ask its version.
        OCTAVE_EXECUTABLE=shlex.join([program, *options, "--no-init-file", "--no-history"]),
        OCT2PY_LOAD_OCTAVERC="false",
        OCT2PY_BACKEND="disable",
        OCT2PY_TEMP_DIR=str(home),
        NGML_DRIVER=str(DRIVER),
        NGML_SESSION=home.as_posix(),
    )


def _last_words(output: Path) -> str:
    lines = output.read_text(encoding="utf-8", errors="replace").strip().splitlines()
    return f"; its last output was: {lines[-1][-200:]}" if lines else ""
