"""`ngml start`, and the helpers that it supplies."""

import json
import runpy
import subprocess

import numpy as np
import pytest
from typer.testing import CliRunner

from ngml import ex4, ex5, ex6, ex7, ex8
from ngml.cli import app
from ngml.course.parts import PARTS
from ngml.grading import supplied
from ngml.grading.starters import write_starters
from ngml.parity import find_octave
from tests.shared import needs_octave


@pytest.mark.parametrize("octave", [False, True])
def test_starters_are_all_todo(tmp_path, octave):
    if octave:
        needs_octave()
    write_starters(tmp_path, octave)
    parts = json.loads(CliRunner().invoke(app, ["grade", str(tmp_path), "--json"]).stdout)["parts"]
    assert [part["status"] for part in parts] == ["todo"] * len(PARTS)


def test_work_is_kept(tmp_path):
    (tmp_path / "ex2.py").write_text("mine")
    written, kept = write_starters(tmp_path)
    assert (len(written), kept) == (7, [tmp_path / "ex2.py"])
    assert kept[0].read_text() == "mine"


def test_helpers_call_the_learners_functions(tmp_path):
    write_starters(tmp_path)
    X = np.eye(2)
    for number, helper, args in [
        (4, "checkNNGradients", ()),
        (5, "trainLinearReg", (X, [1, 2], 0)),
        (7, "runkMeans", (X, X, 1)),
        (8, "checkCostFunction", ()),
    ]:
        with pytest.raises(NotImplementedError):
            runpy.run_path(str(tmp_path / f"ex{number}.py"))[helper](*args)


def test_helpers_give_ngmls_results_on_ngmls_functions():
    X = np.random.default_rng(0).normal(size=(20, 2))
    assert supplied.checkNNGradients(ex4.nnCostFunction, 3) == ex4.checkNNGradients(3)
    assert supplied.checkCostFunction(ex8.cofiCostFunc, 1, 0) == ex8.checkCostFunction(1, 0)
    theta = supplied.trainLinearReg(ex5.linearRegCostFunction, X, X[:, 0] ** 2, 1)
    assert theta == pytest.approx(ex5.trainLinearReg(X, X[:, 0] ** 2, 1))
    centroids, _ = supplied.runkMeans(ex7.findClosestCentroids, ex7.computeCentroids, X, X[:3], 4)
    assert centroids == pytest.approx(ex7.runkMeans(X, X[:3], 4)[0])


@pytest.mark.parametrize("power", [1, 2])
def test_svm_follows_the_learners_kernel_gaussian_or_not(power):
    def kernel(a, b):
        return np.exp(-np.sum(np.abs(a - b) ** power))

    X = np.random.default_rng(0).normal(size=(20, 2))
    model = supplied.svmTrain(X, X[:, 0] > 0, 1, kernel)
    assert (model.kernelFunction is kernel) == (power == 1)
    assert model.kernelFunction(X[0], X[1]) == pytest.approx(kernel(X[0], X[1]))
    assert model.b == pytest.approx(ex6.svmTrain(X, X[:, 0] > 0, 1, kernel).b, abs=1e-2)


def test_octave_reuses_an_earlier_exercises_function(tmp_path):
    needs_octave()
    write_starters(tmp_path, octave=True)
    code = "function p = predict(A, B, X)\n  p = 14 * sigmoid(X);\nend\n"
    (tmp_path / "ex3" / "predict.m").write_text(code)
    command = [find_octave(), "--eval", "disp(predict(1, 1, 0))"]
    result = subprocess.run(command, cwd=tmp_path / "ex4", capture_output=True, text=True)
    assert result.stdout.strip() == "7"
