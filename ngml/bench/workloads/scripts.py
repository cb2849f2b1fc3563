"""The 14 scripts as a whole."""

import json
import subprocess
import sys
from tempfile import TemporaryDirectory
from typing import Any

from ngml.bench.workload import InOctave, InPython, Workload
from ngml.course.published import PUBLISHED
from ngml.course.reference import Reference
from ngml.exercises import SCRIPTS, run_script


def command(*words: str) -> Any:
    """Run `ngml WORDS --json` in a new process and an empty folder, and return what it prints."""
    with TemporaryDirectory() as folder:
        line = [sys.executable, "-m", "ngml", *words, "--json"]
        return json.loads(subprocess.run(line, capture_output=True, cwd=folder).stdout)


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
    Workload(
        "scripts",
        "the 14 scripts without plots, reading their data included",
        tuple,
        {"ngml": InPython(_in_python), "octave": InOctave(_in_octave)},
        _matches,
        {"octave": 20},
    ),
    Workload(
        "run-all",
        "the command `ngml run all`, with start-up and every plot",
        tuple,
        {"ngml": InPython(_as_command)},
        _matches,
    ),
)
