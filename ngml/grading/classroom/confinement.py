"""What a student's code may see: the programs and data that it needs, and its own work."""

import os
import platform
import re
import site
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ngml.datasets.catalog import FILES
from ngml.datasets.locate import DataNotFoundError, locate
from ngml.datasets.settings import cache_folder, data_folder
from ngml.installation import bundled
from ngml.parity.octave.executable import find_octave
from ngml.parity.octave.no_graphics import no_graphics
from ngml.system.sandbox import Sandbox, always_readable, available, gaps, installed_under

# Any other variable might hold a password or a token.
_HARMLESS = re.compile(
    r"""PATH | HOME | USER | LOGNAME | LANG | LANGUAGE | LC_[A-Z]+ | TZ | (DY)?LD_LIBRARY_PATH
      | PYTHON(PATH|HOME|USERBASE|NOUSERSITE|UTF8|PYCACHEPREFIX) | XDG_CACHE_HOME | NUMBA_CACHE_DIR
      | NGML_(DATA|OFFLINE) | OCTAVE_(EXECUTABLE|HOME|EXEC_HOME)
      | SYSTEMROOT | SYSTEMDRIVE | WINDIR | COMSPEC | PATHEXT | USERNAME | USERPROFILE
      | (LOCAL)?APPDATA | PROGRAMFILES | PROCESSOR_ARCHITECTURE | FLATPAK_USER_DIR""",
    re.VERBOSE,
)
_UNCONFINED = "The students' code will run with your rights, and can read and change your files."


def warning(confined: bool, private: Sequence[Path]) -> str:
    """Return what the teacher must know before any student's code runs, if anything."""
    if not confined:
        return f"The sandbox is off. {_UNCONFINED}"
    if not available():
        lack = "This Linux has no Landlock" if sys.platform == "linux" else platform.system()
        return (
            f"There is no sandbox here ({lack}). {_UNCONFINED} Use a container or a spare account."
        )
    exposed = [each for each in private if any(map(each.is_relative_to, always_readable()))]
    if holes := gaps() + [f"read {each} (it lies among the system's files)" for each in exposed]:
        return f"The sandbox has gaps here. The students' code can {', and '.join(holes)}."
    return ""


def environment() -> dict[str, str | None]:
    """Return the changes to our environment for a process that runs students' code."""
    nltk_data = os.environ.get("NLTK_DATA") or str(Path.home() / "nltk_data")
    return {
        **dict.fromkeys(name for name in os.environ if not _HARMLESS.fullmatch(name)),
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        "JOBLIB_MULTIPROCESSING": "0",  # or scikit-learn's n_jobs fails for want of shared memory
        "NGML_CACHE": str(cache_folder().absolute()),  # a student has a home folder of their own
        "NLTK_DATA": nltk_data,
    }


def shared_sandbox(private: Sequence[Path]) -> Sandbox:
    """Return a sandbox with what all students need.

    A folder on Python's path is left out if it holds the home folder or one of the `private` ones,
    or is a clone of ngml, in which teachers keep all manner of things.
    """
    package = Path(__file__).resolve().parents[2]
    closed = [*private, Path.home().resolve()]
    installed = {
        Path(each).resolve() for each in (*site.getsitepackages(), site.getusersitepackages())
    }
    libraries = [
        folder
        for folder in (Path(each).resolve() for each in sys.path)
        if not any(each.is_relative_to(folder) for each in closed)
        if folder != package.parent or folder in installed
    ]
    words = map(Path, os.environ["NLTK_DATA"].split(os.pathsep))
    read = [package, *libraries, *_octave(), *words, *_course_files()]
    return Sandbox(read=read, browse=list(filter(None, (data_folder(), bundled("ex_data")))))


def _octave() -> list[Path]:
    if not (program := find_octave()):
        return []
    prefix = Path(program).resolve().parents[1]
    return [Path(program), *installed_under(prefix), prefix / "share/octave", no_graphics()]


def _course_files() -> list[Path]:
    """Not their whole folder, which may be the teacher's own copy of the course, solved."""
    found = []
    for file in FILES.values():
        with suppress(DataNotFoundError):
            path = locate(file).path
            found += [path, path.with_name("ngml-origins.txt")]
    return found
