"""Finding Octave's program, or saying how to get it."""

import glob
import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from ngml.installation import require
from ngml.parity.errors import OctaveNotFoundError

_INSTALL = {
    "darwin": "brew install octave",
    "win32": "winget install GNU.Octave",
    "linux": "apt-get install --no-install-recommends octave libopenblas0-pthread "
    "(Debian, Ubuntu) or dnf install octave (Fedora)",
}
# Where installers put Octave without always adding it to PATH. {NAME} is an environment variable.
_PLACES = {
    "win32": (
        "{PROGRAMFILES}/GNU Octave/Octave-*/mingw*/bin/octave-cli.exe",
        "{LOCALAPPDATA}/Programs/GNU Octave/Octave-*/mingw*/bin/octave-cli.exe",
        "{SYSTEMDRIVE}/Octave/Octave-*/mingw*/bin/octave-cli.exe",
    ),
    "darwin": (
        "/opt/homebrew/bin/octave-cli",
        "/usr/local/bin/octave-cli",
        "/opt/local/bin/octave-cli",
        "/Applications/Octave*.app/Contents/Resources/usr/bin/octave-cli",
    ),
    "linux": (
        "/home/linuxbrew/.linuxbrew/bin/octave-cli",
        "/snap/bin/octave",
        "{FLATPAK_USER_DIR}/exports/bin/org.octave.Octave",
        "{HOME}/.local/share/flatpak/exports/bin/org.octave.Octave",
        "/var/lib/flatpak/exports/bin/org.octave.Octave",
    ),
}


def find_octave() -> str | None:
    """Return the path of the Octave that a session would start, or None if there is none.

    That is OCTAVE_EXECUTABLE if it is set, or else `octave-cli` or `octave` on PATH, or else the
    newest in an installer's usual place.
    """
    if chosen := os.environ.get("OCTAVE_EXECUTABLE"):
        found = shutil.which(chosen)
    else:
        found = shutil.which("octave-cli") or shutil.which("octave") or _installed()
    return str(Path(found).absolute()) if found else None


def _installed() -> str | None:
    settings, found = {name: glob.escape(value) for name, value in os.environ.items()}, []
    for place in _PLACES.get(sys.platform, ()):
        with suppress(KeyError):
            found += glob.glob(place.format_map(settings))  # noqa: PTH207
    return max(found, key=_version, default=None)


def _version(path: str) -> list[int]:
    folder = re.search(r"Octave-([\d.]+)", path)
    return [int(part) for part in re.findall(r"\d+", folder[1])] if folder else []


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
