"""The 14 scripts: each as a whole process, and all together."""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ngml.bench.workload import LIMIT_SECONDS, InOctave, InPython, Workload
from ngml.course.published import PUBLISHED
from ngml.course.reference import Reference, reference_path
from ngml.datasets import export
from ngml.errors import NgmlError
from ngml.exercises import SCRIPTS, run_script
from ngml.parity import find_octave
from ngml.parity.octave import launch


def run_program(*line: str, **env: str) -> bytes:
    """Run a program in an empty folder, and return what it prints."""
    env = os.environ | env | {"PYTHONDONTWRITEBYTECODE": ""}  # an installation has its bytecode
    with TemporaryDirectory() as folder:
        done = subprocess.run(line, capture_output=True, cwd=folder, env=env, timeout=LIMIT_SECONDS)
    if not done.stdout:
        raise NgmlError(done.stderr.decode(errors="replace").strip())
    return done.stdout


def command(*words: str) -> Any:
    """Run `ngml WORDS --json` in a new process, and return what it prints."""
    return json.loads(run_program(sys.executable, "-m", "ngml", *words, "--json"))


def _exported() -> Any:
    """Return a folder of data for both languages, which lasts as long as the returned value."""
    folder = TemporaryDirectory(prefix="ngml-data-")
    export(folder.name)
    return folder


def _whole_process(name: str) -> Workload:
    script = reference_path(int(name[2]))[0] / f"{name}.m"
    octave = launch.command(Path(find_octave() or "octave"))
    sides = {
        "ngml": (sys.executable, "-m", "ngml", "run", name, "--no-plots"),
        "imports": (sys.executable, "-c", "import scipy.io, scipy.optimize; print()"),
        "octave": (*octave, "--no-init-file", "--quiet", str(script)),
    }
    return Workload(
        f"script-{name}",
        "the whole process, without plots",
        _exported,
        {side: InPython(partial(_timed_process, line)) for side, line in sides.items()},
        lambda *_: {},
        {"octave": 2},
        floor="imports",
    )


def _timed_process(line: tuple[str, ...], data: Any) -> bytes:
    return run_program(*line, NGML_DATA=data.name)


def _in_python(_: Any) -> dict[str, dict[str, Any]]:
    reports = {name: run_script(name).figures for name in SCRIPTS}
    return {name: {key: f.value for key, f in figures.items()} for name, figures in reports.items()}


def _in_octave(reference: Reference, _: Any) -> tuple[float, dict[str, dict[str, Any]]]:
    reference.folder(1).call("tic", nout=0)
    figures = {name: reference.figures(name) for name in SCRIPTS}
    return reference.folder(1).call("toc"), figures


def _as_command(_: Any) -> dict[str, dict[str, Any]]:
    scripts = command("run", "all")["scripts"]
    return {each["name"]: {f["name"]: f["value"] for f in each["figures"]} for each in scripts}


def _matches(_: Any, figures: dict[str, dict[str, Any]]) -> dict[str, float]:
    pairs = [(due, figures[name][key]) for name in SCRIPTS for key, due in PUBLISHED[name].items()]
    return {f"of {len(pairs)} figures, matched": sum(due.accepts(got) for due, got in pairs)}


WORKLOADS = (
    *map(_whole_process, SCRIPTS),
    Workload(
        "scripts",
        "the 14 scripts without plots, reading their data included",
        tuple,
        {"ngml": InPython(_in_python), "octave": InOctave(_in_octave)},
        _matches,
        {"octave": 2},
    ),
    Workload(
        "run-all",
        "the command `ngml run all`, with start-up and every plot",
        tuple,
        {"ngml": InPython(_as_command)},
        _matches,
    ),
)
