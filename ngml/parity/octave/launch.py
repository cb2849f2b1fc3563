"""The command that starts an Octave, which may be a flatpak or a snap.

Each of those two runs in a container, with a /tmp of its own. Landlock would stop the container
from starting, so a flatpak is confined by its own means, and a snap by the system's rules for it.
"""

import tempfile
from pathlib import Path

from ngml.errors import InputError
from ngml.system.sandbox import Sandbox, available
from ngml.system.scratch import is_snap

FLATPAK = "org.octave.Octave"


def command(executable: Path, sandbox: Sandbox | None = None, *own: Path) -> list[str]:
    """Return the words that start this Octave. Despite a `sandbox`, it may write under `own`."""
    if executable.name != FLATPAK:
        return [executable.as_posix()]
    places = ["/tmp", tempfile.gettempdir()]
    if sandbox:
        places = [f"{place}:ro" for place in ("host", *places)]
        places += map(str, (*own, *sandbox.write))
    shared = (f"--filesystem={place}" for place in places)
    return ["flatpak", "run", "--command=octave-cli", *shared, FLATPAK]


def landlock_for(executable: Path, sandbox: Sandbox | None) -> Sandbox | None:
    """Return the sandbox for the process that starts this Octave."""
    kind = "flatpak" if executable.name == FLATPAK else "snap" * is_snap(executable)
    if kind and sandbox and sandbox.read is not None and available():
        raise InputError(
            f"{executable} is a {kind}, which cannot start in ngml's sandbox. "
            "Install your distribution's own Octave."
        )
    return None if kind else sandbox
