"""The course's three best-known results, from Octave and from the port, with plain oct2py."""

import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

from ngml import ex2, ex3
from ngml.datasets import load
from tests.shared import needs_course_data, needs_octave

REFERENCE = Path(__file__).parents[1] / "octave_reference"


def accuracy(predicted, y):
    return 100 * np.mean(np.ravel(predicted) == y)


def test_one_vs_all_reads_94_9_percent_of_the_digits(octave):
    needs_course_data("ex3data1")
    digits = load("ex3data1")
    X, y = digits.X, digits.y

    octave.addpath("ex3", "common")
    in_octave = octave.predictOneVsAll(octave.oneVsAll(X, y, 10, 0.1), X)
    in_python = ex3.predictOneVsAll(ex3.oneVsAll(X, y, 10, 0.1), X)

    # Training stops after 50 steps, short of the optimum, where rounding alone moves a few digits.
    assert accuracy(in_octave, y) == pytest.approx(94.9, abs=0.3)
    assert accuracy(in_python, y) == pytest.approx(94.9, abs=0.3)


def test_the_network_reads_97_5_percent_of_the_digits(octave):
    needs_course_data("ex3data1", "ex3weights")
    digits, weights = load("ex3data1"), load("ex3weights")

    octave.addpath("ex3", "common")
    in_octave = octave.predict(weights.Theta1, weights.Theta2, digits.X)
    in_python = ex3.predict(weights.Theta1, weights.Theta2, digits.X)

    assert round(accuracy(in_octave, digits.y), 1) == 97.5
    assert round(accuracy(in_python, digits.y), 1) == 97.5
    assert in_python.tolist() == in_octave.ravel().tolist()


def test_regularised_logistic_regression_sorts_83_percent_of_the_microchips(octave):
    needs_course_data("ex2data2")
    chips = load("ex2data2")
    (x1, x2), y, start = chips.X.T, chips.y, np.zeros(28)

    octave.addpath("ex2", "common")
    X = octave.mapFeature(x1, x2)
    octave.push(["X", "y"], [X, y])
    cost = octave.get_pointer("@(theta) costFunctionReg(theta, X, y, 1);", expr=True)
    in_octave = octave.predict(octave.minimise(cost, start), X)  # minimise.m calls fminunc

    X = ex2.mapFeature(x1, x2)
    options = ex2.optimset("GradObj", "on", "MaxIter", 400)
    theta, _, _ = ex2.fminunc(lambda theta: ex2.costFunctionReg(theta, X, y, 1), start, options)
    in_python = ex2.predict(theta, X)

    assert round(accuracy(in_octave, y)) == 83
    assert round(accuracy(in_python, y)) == 83
    assert in_python.tolist() == in_octave.ravel().tolist()


@pytest.fixture
def octave(tmp_path, monkeypatch):
    """A new Octave in a copy of the reference: oct2py may delete files in its current folder."""
    needs_octave()
    monkeypatch.chdir(shutil.copytree(REFERENCE, tmp_path / "reference"))
    with monkeypatch.context() as starting:
        starting.setenv("HOME", str(tmp_path))  # away from the user's .octaverc and history
        starting.setenv("TERM", "dumb")  # oct2py sets this, and would leave it set
        import oct2py

        oct2py.octave.exit()  # the import starts an Octave of its own
        session = oct2py.Oct2Py(oned_as="column", timeout=300)
    usual = signal.signal(signal.SIGINT, lambda *_: pytest.exit("Ctrl-C"))  # oct2py swallows it
    with session:
        yield session
    signal.signal(signal.SIGINT, usual)
