"""Finding Octave's program, or saying how to get it."""

import os
import shutil
import sys
from pathlib import Path

from ngml.installation import require
from ngml.parity.errors import OctaveNotFoundError

_INSTALL = {
    "darwin": "brew install octave",
    "win32": "winget install GNU.Octave",
    "linux": "apt-get install --no-install-recommends octave libopenblas0-pthread "
    "(Debian, Ubuntu) or dnf install octave (Fedora)",
}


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


def _how_to_get_octave() -> str:
    if chosen := os.environ.get("OCTAVE_EXECUTABLE"):
        return f"OCTAVE_EXECUTABLE is {chosen!r}, which is not a program. Correct it or unset it."
    command = _INSTALL.get(sys.platform, "your system's package manager")
    return (
        f"Octave is not installed, or not on PATH. Get it with {command}, "
        "or set OCTAVE_EXECUTABLE to its octave-cli."
    )
