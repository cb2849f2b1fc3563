"""The command `ngml grade`, with its start-up."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ngml.bench.workload import InPython, Workload
from ngml.bench.workloads.scripts import command
from ngml.installation import bundled

_EX1 = """\
import numpy as np

def warmUpExercise():
    return np.eye(5)

def computeCost(X, y, theta):
    return np.mean((X @ theta - y) ** 2) / 2

def gradientDescent(X, y, theta, alpha, num_iters):
    J_history = np.zeros(num_iters)
    for step in range(num_iters):
        theta = theta - alpha * (X @ theta - y) @ X / len(y)
        J_history[step] = computeCost(X, y, theta)
    return theta, J_history

def featureNormalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma

def normalEqn(X, y):
    return np.linalg.lstsq(X, y)[0]

computeCostMulti, gradientDescentMulti = computeCost, gradientDescent
"""


def _python_exercise(_: Any) -> Any:
    with TemporaryDirectory() as folder:
        Path(folder, "ex1.py").write_text(_EX1, encoding="utf-8")
        return command("grade", folder, "--seed", "0")


def _octave_course(_: Any) -> Any:
    return command("grade", str(bundled("octave_reference")), "--seed", "0")


def _points(_: Any, grades: Any) -> dict[str, float]:
    return {f"of {grades['possible']} points, earned": grades["points"]}


WORKLOADS = (
    Workload(
        "grade-python",
        "the command `ngml grade` on ex1 in Python, with start-up",
        tuple,
        {"ngml": InPython(_python_exercise)},
        _points,
    ),
    Workload(
        "grade-octave",
        "the command `ngml grade` on all eight exercises in Octave, with start-up",
        tuple,
        {"ngml": InPython(_octave_course, needs="oct2py")},
        _points,
    ),
)
