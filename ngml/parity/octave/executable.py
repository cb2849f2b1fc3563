"""Finding Octave, and starting it through oct2py without oct2py's side effects."""

import contextlib
import io
import os
import shlex
import shutil
import sys
import threading
from functools import cached_property
from pathlib import Path
from typing import Any

from ngml.installation import require
from ngml.parity.errors import OctaveNotFoundError

DRIVER = Path(__file__).resolve().parent / "driver"

_INSTALL = {
    "darwin": "brew install octave",
    "win32": "winget install GNU.Octave",
    "linux": "apt-get install --no-install-recommends octave libopenblas0-pthread "
    "(Debian, Ubuntu) or dnf install octave (Fedora)",
}
_STARTING = threading.Lock()  # starting borrows this process's environment and working directory


def find_octave() -> str | None:
    """Return the path of the Octave that a session would start, or None if there is none.

    That is OCTAVE_EXECUTABLE if it is set, and otherwise `octave-cli` or `octave` on PATH.
    """
    chosen = os.environ.get("OCTAVE_EXECUTABLE")
    found = shutil.which(chosen) if chosen else shutil.which("octave-cli") or shutil.which("octave")
    return str(Path(found).absolute()) if found else None


def require_octave() -> str:
    """Return Octave's path, or raise an error that says how to get it, or oct2py."""
    executable = find_octave()
    if executable is None:
        raise OctaveNotFoundError(_how_to_get_octave())
    require("oct2py", "parity")
    return executable


def start_oct2py(home: Path) -> Any:
    """Return a new `Oct2Py` whose Octave works in `home/work` and keeps its files in `home`."""
    from unittest import mock

    executable = require_octave()
    with _STARTING, mock.patch.dict(os.environ):  # octave_kernel sets TERM and leaves it so
        oct2py = _import_oct2py()
        os.environ.pop("OCTAVE_PATH", None)
        os.environ.update(NGML_DRIVER=str(DRIVER), NGML_SESSION=str(home), TMPDIR=str(home))

        class Engine(oct2py.core.OctaveEngine):  # type: ignore[name-defined]
            def _validate_executable(self, executable: str) -> str:
                return ""  # the original starts a further Octave, only to ask its version

            def _get_temp_dir(self) -> str:
                return str(home)  # the original's stays until Python exits

            def _cleanup(self) -> None:
                pass  # the original deletes any octave-workspace in the user's own folder

        # octave_kernel writes the working directory into code, and would run the .m files there.
        with (
            contextlib.chdir(home / "work"),
            mock.patch.object(oct2py.core, "OctaveEngine", Engine),
        ):
            try:
                return oct2py.Oct2Py(
                    executable=shlex.quote(Path(executable).as_posix()),
                    temp_dir=str(home),
                    load_octaverc=False,
                    extra_cli_options="--no-history",
                )
            except oct2py.Oct2PyError as error:
                raise OctaveNotFoundError(
                    f"{executable} did not start as Octave. Run it by hand to see why."
                ) from error


def _how_to_get_octave() -> str:
    if chosen := os.environ.get("OCTAVE_EXECUTABLE"):
        return f"OCTAVE_EXECUTABLE is {chosen!r}, which is not a program. Correct it or unset it."
    command = _INSTALL.get(sys.platform, "your system's package manager")
    return (
        f"Octave is not installed, or not on PATH. Get it with {command}, "
        "or set OCTAVE_EXECUTABLE to its octave-cli."
    )


def _import_oct2py() -> Any:
    """Import oct2py, but put off the Octave that it starts on import until someone uses it."""
    from unittest import mock

    if "oct2py" in sys.modules:
        return sys.modules["oct2py"]
    from octave_kernel import kernel

    with (
        mock.patch.object(kernel, "OctaveEngine", side_effect=OSError),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        import oct2py
    vars(oct2py.core).update(OctaveEngine=kernel.OctaveEngine)
    vars(oct2py).update(octave=_DefaultSession())
    return oct2py


class _DefaultSession:
    """Stands in for `oct2py.octave`, which other code in this process may still want."""

    @cached_property
    def _session(self) -> Any:
        return sys.modules["oct2py"].Oct2Py()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # a probe by inspect, doctest or the like must start nothing
            raise AttributeError(name)
        return getattr(self._session, name)
