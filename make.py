"""ngml's tasks, on Windows, macOS and Linux alike: `python make.py run`, `python make.py test`.

They need only Python, and build the environments that they use.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OLDEST, NEWEST = (3, 14), "3.15"
WINDOWS = sys.platform == "win32"
# By package manager. Without OpenBLAS, Octave is many times slower.
INSTALL_OCTAVE = {
    "apt-get": [
        "apt-get update",
        "env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "
        "octave libopenblas0-pthread",
    ],
    "dnf": ["dnf install -y octave"],
    "pacman": ["pacman -S --noconfirm octave"],
    "brew": ["brew install octave"],
    "winget": ["winget install --exact --id GNU.Octave"],
}
# The oldest macOS that matters, since a wheel for it serves the later ones too.
SYSTEMS = {
    "x86_64-pc-windows-msvc": {},
    "aarch64-apple-darwin": {"MACOSX_DEPLOYMENT_TARGET": "13.0"},
    "x86_64-apple-darwin": {"MACOSX_DEPLOYMENT_TARGET": "13.0"},
    "x86_64-manylinux_2_28": {},
    "aarch64-manylinux_2_28": {},
}
TASKS: dict[str, Callable[[], None]] = {}


def task(function: Callable[[], None]) -> Callable[[], None]:
    TASKS[function.__name__.replace("_", "-")] = function
    return function


def call(*command: str | Path, **settings: str) -> None:
    """Run a program in the checkout, and stop if it fails."""
    if status := subprocess.call(command, cwd=ROOT, env=os.environ | settings):
        sys.exit(status)


def python_in(environment: str) -> Path:
    return ROOT / environment / ("Scripts/python.exe" if WINDOWS else "bin/python")


def python(extra: str = "dev") -> Path:
    """Return the Python of .venv, with ngml and this extra installed."""
    program, installed = python_in(".venv"), ROOT / ".venv" / f".{extra}"
    if not program.exists():
        call(sys.executable, "-m", "venv", ".venv")
    changed = (ROOT / "pyproject.toml").stat().st_mtime
    if not installed.exists() or installed.stat().st_mtime < changed:
        print("Installing ngml in .venv. The first time, this takes a few minutes.", flush=True)
        call(program, "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]")
        installed.touch()
    return program


def uv(*arguments: str | Path, **settings: str) -> None:
    call(python(), "-m", "uv", "--quiet", *arguments, **settings)


def test_apart(environment: str, version: str | Path, *resolution: str) -> None:
    octave()
    uv("venv", "--clear", "--python", version, environment)
    uv("pip", "install", "--python", environment, *resolution, "--editable", ".[dev]")
    call(python_in(environment), "-m", "pytest")


@task
def run() -> None:
    """Run the 14 scripts, and write ngml-report/index.html."""
    call(python("digits"), "-m", "ngml", "run", "all")


@task
def test() -> None:
    """Run every test, live parity with Octave included."""
    octave()
    call(python(), "-m", "pytest")


@task
def lint() -> None:
    """Run ruff on all code, and mypy on the source."""
    for tool in "ruff check .", "ruff format --check .", "mypy":
        call(python(), "-m", *tool.split())


@task
def test_lowest() -> None:
    """Run every test with the lowest versions that pyproject.toml allows."""
    test_apart(".venv-lowest", python(), "--resolution", "lowest-direct")


@task
def test_newest() -> None:
    """Run every test on the newest Python, which uv downloads if it is missing."""
    test_apart(".venv-newest", NEWEST)


@task
def test_octave10() -> None:
    """Run every test on conda-forge's Octave 10. It needs micromamba."""
    home = ROOT / ".octave10"
    if not home.exists():
        call("micromamba", "create", "-yq", "--prefix", home, "-c", "conda-forge", "octave=10")
    program = str(home / "bin/octave-cli")
    call(python(), "-m", "pytest", OCTAVE_HOME=str(home), OCTAVE_EXECUTABLE=program)


@task
def test_windows() -> None:
    """Run the commands and the tests on Windows' own Python, under Wine. It needs Debian."""
    call("bash", ".ci/try-windows", python(), "all")


@task
def wheel_test() -> None:
    """Install the wheel afresh, and use it outside the checkout."""
    octave()
    call("bash", ".ci/try-wheel", python())


@task
def resolve() -> None:
    """Check that every dependency has a wheel for each system and each Python."""
    for system, settings in SYSTEMS.items():
        for version in ".".join(map(str, OLDEST)), NEWEST:
            print(system, version, flush=True)
            uv(
                *("pip", "install", "--dry-run", "--only-binary", ":all:", "--target", "build/no"),
                *("--python-platform", system, "--python-version", version, "-r", "pyproject.toml"),
                *(f"--extra={extra}" for extra in ("parity", "vision", "digits", "cluster")),
                **settings,
            )


@task
def benchmark() -> None:
    """Run the benchmarks, which a plain test run leaves out."""
    octave()
    call(python(), "-m", "pytest", "tests/benchmarks")


@task
def docs() -> None:
    """Rewrite docs/functions.md from the docstrings."""
    call(python(), "docs/functions.py")


@task
def octave() -> None:
    """Install Octave with the system's package manager, unless it is there."""
    look = "from ngml.parity import find_octave; raise SystemExit(not find_octave())"
    if subprocess.call([python(), "-c", look], cwd=ROOT) == 0:
        return
    manager = next(filter(shutil.which, INSTALL_OCTAVE), None)
    if manager is None:
        sys.exit("Octave is missing. Get it from https://octave.org/download and try again.")
    as_root = [] if manager in ("brew", "winget") or os.geteuid() == 0 else ["sudo"]
    for line in INSTALL_OCTAVE[manager]:
        command = [*as_root, *line.split()]
        print("Octave is missing; running:", *command, flush=True)
        if not shutil.which(command[0]) or subprocess.call(command):
            sys.exit("That failed. Run it yourself, or ask an administrator, and then try again.")


def main(names: list[str]) -> None:
    if sys.version_info < OLDEST:
        sys.exit("ngml needs Python {}.{} or later: run make.py with that one.".format(*OLDEST))
    if not names or set(names) - set(TASKS):
        listed = (f"  {name:14} {function.__doc__}" for name, function in TASKS.items())
        sys.exit("\n".join(["Usage: python make.py TASK...", "", *listed]))
    if (data := ROOT.parent / "shared/ex_data").is_dir():
        os.environ.setdefault("NGML_DATA", str(data))
    for name in names:
        TASKS[name]()


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except FileNotFoundError as error:
        sys.exit(f"This task needs {error.filename or 'a program'}, which is not installed.")
