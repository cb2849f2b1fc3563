"""The course's 14 scripts. `run_script("ex2")` runs one and returns its report.

Each script is a module with a `TITLE` and `run(ex, report, rng)`. It reaches the course's functions
only through the namespace `ex`, so it runs on anyone's implementation of them.

An extra script shows a topic that had lectures but no exercise. It is a module named in `EXTRAS`,
with a `TITLE` and `run(report, rng, **options)`, and has no published figures.
"""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

import numpy as np

from ngml.course.published import PUBLISHED
from ngml.errors import InputError
from ngml.exercises.record import Report

SCRIPTS = tuple(PUBLISHED)
EXTRAS = ("large_scale", "photo_ocr")


def select(names: Iterable[str]) -> list[str]:
    """Return the scripts meant by these names, once each. "all" is the 14; "ex1.m" is ex1."""
    chosen: list[str] = []
    for given in names:
        name = given.lower().removesuffix(".m")
        chosen += SCRIPTS if name == "all" else [_known(name)]
    return list(dict.fromkeys(chosen))


def empty_report(name: str) -> Report:
    """Return the report of a script that has not begun."""
    return Report(name, import_module(f"ngml.exercises.{_known(name)}").TITLE)


def run_script(
    name: str, *, seed: int = 0, functions: Any = None, report: Report | None = None, **options: Any
) -> Report:
    """Run a script, drawing nothing yet. `functions` stands in for its module `ngml.exN`.

    Pass a `report` to keep what was recorded even if the script raises an error. `options` are
    those of an extra script.
    """
    script = import_module(f"ngml.exercises.{_known(name)}")
    report, rng = report or empty_report(name), np.random.default_rng(seed)
    if name in EXTRAS:
        script.run(report, rng, **options)
        return report
    if functions is None:
        functions = import_module(f"ngml.{name.partition('_')[0]}")
    script.run(functions, report, rng, **options)
    return report


def _known(name: str) -> str:
    if name not in SCRIPTS + EXTRAS:
        choices = ", ".join(SCRIPTS + EXTRAS)
        raise InputError(f"there is no script {name!r}. Choose from {choices} or all.")
    return name
