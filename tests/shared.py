"""Where tests find their material. What lies in ../shared is not ours to redistribute."""

import json
import sys
from pathlib import Path

import pytest

from ngml.datasets import load
from ngml.parity import find_octave

SHARED = Path(__file__).parents[2] / "shared"
OBJECTIVES = Path(__file__).parent / "course" / "objectives"


def shared_file(name):
    """Return the path of a file in ../shared, or skip the test."""
    if not (SHARED / name).exists():
        pytest.skip(f"../shared/{name} is not there")
    return SHARED / name


def course_answers():
    """Return what the course's own Octave code gave on small inputs."""
    return json.loads(shared_file("course_answers.json").read_text(encoding="utf-8"))


def needs_course_data(*names):
    """Skip the test unless each of these files is the course's own."""
    for name in names:
        if load(name, practice=True).origin == "practice":
            pytest.skip(f"published figures need the course's {name}; `ngml data` fetches it")


def needs_octave():
    """Skip the test unless Octave is installed."""
    if find_octave() is None:
        pytest.skip("Octave is not installed; `python make.py octave` installs it")


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it tests what only Linux has")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals, fork or links")
